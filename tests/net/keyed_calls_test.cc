#include "net/keyed_calls.h"

#include <atomic>
#include <vector>

#include "net/tls.h"
#include "tests/support/status.h"

namespace ladle::net {
namespace {

constexpr const char* kHost = "127.0.0.1";

class KeyedCalls : public testing::Test {
 protected:
  void Echo(Channel& channel, const std::stop_token& stop) {
    ++served_;
    const Patience patience = {patience_.silence, stop};
    while (true) {
      const Result<std::string_view> message = channel.Receive(patience);
      if (!message.ok() || !channel.Send(*message, patience).ok()) return;
    }
  }

  std::string Ask(Channel& channel, std::string_view message) {
    Must(channel.Send(message, patience_));
    return std::string(Must(channel.Receive(patience_)));
  }

  const Patience patience_ = {std::chrono::minutes(2), {}};
  const Secret key_ = Must(NewTlsKey());
  std::atomic<int> served_ = 0;
  std::unique_ptr<KeyedListener> listener_ = Must(KeyedListener::Open(
      kHost, 0, key_, [this](Channel& channel, const auto& stop) { Echo(channel, stop); }));
};

TEST_F(KeyedCalls, CarryWholeMessages) {
  const auto channel = Must(Call(kHost, listener_->port(), key_, {}));
  for (const size_t size : {0, 1, 16'384, 3'000'000, 5}) {
    const std::string message(size, static_cast<char>(size));
    EXPECT_TRUE(Ask(*channel, message) == message) << size;
  }
}

TEST_F(KeyedCalls, ServeNoCallerWithAnotherKeyOrNone) {
  EXPECT_FALSE(Call(kHost, listener_->port(), Must(NewTlsKey()), {}).ok());
  auto plain = Must(Dial(kHost, listener_->port(), patience_));
  EXPECT_FALSE(StartTls(std::move(plain), kHost, {}, patience_).ok());
  listener_.reset();
  EXPECT_EQ(served_, 0);
}

TEST_F(KeyedCalls, HangUpOnTheOldestOfTooManyStrangersAndOnNoOneElse) {
  const auto early = Must(Call(kHost, listener_->port(), key_, {}));
  EXPECT_EQ(Ask(*early, "a"), "a");
  std::vector<std::unique_ptr<Channel>> silent(KeyedListener::kMostStrangers + 1);
  for (auto& stranger : silent) stranger = Must(Dial(kHost, listener_->port(), patience_));

  EXPECT_THAT(silent[0]->Receive(patience_).status().message(), testing::HasSubstr("closed"));
  EXPECT_EQ(Ask(*Must(Call(kHost, listener_->port(), key_, {})), "b"), "b");
  EXPECT_EQ(Ask(*early, "c"), "c");
}

TEST_F(KeyedCalls, EndWithTheListener) {
  const auto channel = Must(Call(kHost, listener_->port(), key_, {}));
  EXPECT_EQ(Ask(*channel, "a"), "a");
  listener_.reset();
  EXPECT_FALSE(channel->Receive(patience_).ok());
}

}  // namespace
}  // namespace ladle::net
