// Transfers are tried against real servers, in tests/e2e/s3 and tests/e2e/hdfs.
#include "net/http.h"

#include <netinet/in.h>
#include <rapidcheck/gtest.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/strings.h"
#include "tests/support/status.h"

namespace ladle {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class MuteServer : public testing::Test {
 protected:
  MuteServer() {
    sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    if (bind(socket_, generic, size) != 0 || listen(socket_, 4) != 0) Must(SystemError("listen"));
    getsockname(socket_, generic, &size);
    server_ = fmt::format("127.0.0.1:{}", ntohs(address.sin_port));
  }
  ~MuteServer() override { close(socket_); }

  std::string Url() const { return fmt::format("http://ann:hunter2@{}/?token=hunter2", server_); }

  const int socket_ = socket(AF_INET, SOCK_STREAM, 0);
  std::string server_;
};

TEST_F(MuteServer, IsNamedWithoutTheRestOfItsUrl) {
  HttpClient client({.stall_timeout = std::chrono::milliseconds(1)});
  const Status failure = client.Send({.url = Url()}).status();
  EXPECT_THAT(FailureOf(failure), AllOf(HasSubstr(server_ + " did not"), Not(HasSubstr("hunter"))));
  EXPECT_TRUE(IsTransient(failure));
}

TEST_F(MuteServer, IsLeftWhenTheTokenStops) {
  std::stop_source stop;
  const std::jthread stopper([&] {
    const int connection = accept(socket_, nullptr, nullptr);
    stop.request_stop();
    for (char byte = 0; read(connection, &byte, 1) > 0;) {
    }
    close(connection);
  });
  HttpClient client({.stall_timeout = {}});
  EXPECT_TRUE(client.Send({.url = Url(), .stop = stop.get_token()}).status().IsCancelled());
}

TEST_F(MuteServer, GetsNoHeaderWithALineBreak) {
  EXPECT_THAT(FailureOf(HttpClient().Send({.url = Url(), .headers = {{"Name", "a\r\nOther: b"}}})),
              HasSubstr("line break"));
}

TEST(HttpServerOf, TakesOnlyHttpAndHttps) {
  EXPECT_EQ(Must(HttpServerOf("https://host/path")), "host:443");
  EXPECT_THAT(FailureOf(HttpServerOf("file:///data")), HasSubstr("must start with http"));
}

RC_GTEST_PROP(PercentEncode, IsUndoneByDecoding, (const std::string& text)) {
  const std::string encoded = PercentEncode(text);
  RC_ASSERT(IsAscii(encoded) && encoded.find_first_of("/?&=+;# ") == encoded.npos);
  RC_ASSERT(*PercentDecode(encoded) == text);
}

}  // namespace
}  // namespace ladle
