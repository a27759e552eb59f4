#include "net/keyed_calls.h"

#include <algorithm>
#include <chrono>
#include <system_error>
#include <utility>

#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include "base/big_endian.h"
#include "base/interrupt.h"
#include "net/tls.h"

namespace ladle::net {
namespace {

using namespace std::chrono_literals;

constexpr auto kLongestGreeting = 15s;
constexpr int kMostGreetings = 5;
constexpr size_t kLengthBytes = 4;

// Each message follows its length.
class Framed final : public Channel {
 public:
  explicit Framed(std::unique_ptr<Channel> below) : below_(std::move(below)) {}

  Status Send(std::string_view message, const Patience& patience) override {
    if (message.size() > kMostMessageBytes) return MessageTooLarge();
    return below_->Send(WithLength(message), patience);
  }

  Result<std::string_view> Receive(const Patience& patience) override {
    received_.erase(0, std::exchange(given_, 0));
    ARROW_RETURN_NOT_OK(Fill(kLengthBytes, patience));
    std::string_view head = received_;
    const size_t size = TakeBigEndian(head, kLengthBytes);
    if (size > kMostMessageBytes) return MessageTooLarge();
    ARROW_RETURN_NOT_OK(Fill(kLengthBytes + size, patience));
    given_ = kLengthBytes + size;
    return std::string_view(received_).substr(kLengthBytes, size);
  }

 private:
  Status Fill(size_t size, const Patience& patience) {
    while (received_.size() < size) {
      ARROW_ASSIGN_OR_RAISE(const std::string_view bytes, below_->Receive(patience));
      received_ += bytes;
    }
    return Status::OK();
  }

  std::unique_ptr<Channel> below_;
  std::string received_;
  size_t given_ = 0;
};

Result<std::unique_ptr<Channel>> Greet(std::unique_ptr<Channel> plain, End end, const Secret& key,
                                       const std::stop_token& stop) {
  ARROW_ASSIGN_OR_RAISE(auto tls,
                        StartKeyedTls(std::move(plain), end, key, {kLongestGreeting, stop}));
  return std::make_unique<Framed>(std::move(tls));
}

Result<Descriptor> Listen(const std::string& host, int port) {
  addrinfo wanted = {};
  wanted.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  if (const int code = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &wanted, &found))
    return Status::IOError("cannot find the host: ", gai_strerror(code));
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> addresses(found, freeaddrinfo);
  // Of a name with both kinds of address, other hosts are surest to have IPv4's.
  const addrinfo* address = found;
  while (address != nullptr && address->ai_family != AF_INET) address = address->ai_next;
  if (address == nullptr) address = found;
  Descriptor listening(socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const int on = 1;
  if (setsockopt(listening.number(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on)) != 0 ||
      bind(listening.number(), address->ai_addr, address->ai_addrlen) != 0 ||
      listen(listening.number(), SOMAXCONN) != 0) {
    return SystemError("cannot listen");
  }
  return listening;
}

int PortOf(const Descriptor& socket) {
  // The port is at the same place in both kinds of address.
  sockaddr_in6 address = {};
  socklen_t size = sizeof(address);
  getsockname(socket.number(), reinterpret_cast<sockaddr*>(&address), &size);
  return ntohs(address.sin6_port);
}

}  // namespace

Result<std::unique_ptr<Channel>> Call(const std::string& host, int port, const Secret& key,
                                      const std::stop_token& stop) {
  for (int greeting = 1;; ++greeting) {
    ARROW_ASSIGN_OR_RAISE(auto plain, Dial(host, port, {kLongestGreeting, stop}));
    auto channel = Greet(std::move(plain), End::kClient, key, stop);
    if (channel.ok() || greeting == kMostGreetings) return channel;
    ARROW_RETURN_NOT_OK(Pause(greeting * 100ms, stop));
  }
}

Result<std::unique_ptr<KeyedListener>> KeyedListener::Open(const std::string& host, int port,
                                                           Secret key, Serve serve) {
  ARROW_ASSIGN_OR_RAISE(Descriptor socket, Listen(host, port));
  port = PortOf(socket);
  return std::unique_ptr<KeyedListener>(
      new KeyedListener(std::move(socket), port, std::move(key), std::move(serve)));
}

KeyedListener::KeyedListener(Descriptor socket, int port, Secret key, Serve serve)
    : socket_(std::move(socket)),
      port_(port),
      key_(std::move(key)),
      serve_(std::move(serve)),
      acceptor_([this](const std::stop_token& stop) { Accept(stop); }) {}

KeyedListener::~KeyedListener() {
  acceptor_.request_stop();
  shutdown(socket_.number(), SHUT_RDWR);
  acceptor_.join();
  for (Caller& caller : callers_) caller.thread.request_stop();
}

void KeyedListener::Accept(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    auto plain = Adopt(accept4(socket_.number(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
    MakeRoom();
    if (!plain.ok()) {
      // Out of descriptors, most likely.
      std::ignore = Pause(50ms, stop);
      continue;
    }
    Caller& caller = callers_.emplace_back();
    try {
      caller.thread = std::jthread(
          [this, &caller, channel = *std::move(plain)](const std::stop_token& ending) mutable {
            Answer(std::move(channel), caller, ending);
          });
    } catch (const std::system_error&) {
      callers_.pop_back();  // Out of threads. It calls again.
    }
  }
}

void KeyedListener::MakeRoom() {
  std::list<Caller> ended;  // Waited for once the lock is free.
  const std::scoped_lock lock(mutex_);
  size_t strangers = std::ranges::count(callers_, Caller::State::kStranger, &Caller::state);
  for (auto next = callers_.begin(); next != callers_.end();) {
    const auto caller = next++;
    if (caller->state == Caller::State::kStranger && strangers-- >= kMostStrangers)
      caller->state = Caller::State::kGone;
    if (caller->state == Caller::State::kGone) ended.splice(ended.end(), callers_, caller);
  }
}

void KeyedListener::Answer(std::unique_ptr<Channel> plain, Caller& caller,
                           const std::stop_token& stop) {
  const auto channel = Greet(std::move(plain), End::kServer, key_, stop);
  std::unique_lock lock(mutex_);
  if (channel.ok() && caller.state == Caller::State::kStranger) {
    caller.state = Caller::State::kKnown;
    lock.unlock();
    serve_(**channel, stop);
    lock.lock();
  }
  caller.state = Caller::State::kGone;
}

}  // namespace ladle::net
