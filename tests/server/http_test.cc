#include "server/http.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "server/server.h"
#include "sqoop2/wire.h"
#include "tests/support/status.h"

namespace ladle::server {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

RC_GTEST_PROP(Request, KeepsAnyNameWhole, (const std::string& name)) {
  const std::string once = sqoop2::FormEncode(name);
  const Request request =
      Must(Request::Of("GET", fmt::format("/job/x{}/?n={}&n=2", sqoop2::FormEncode(once), once)));
  RC_ASSERT(Match("/job/*", request.path) == std::vector{"x" + once});
  RC_ASSERT(request.Query("n") == name);
}

TEST(Request, RefusesAStrayPercentSign) {
  EXPECT_THAT(Request::Of("GET", "/a?b=%").status().message(), HasSubstr("%25"));
}

TEST(Request, CountsOnlyBracketsOutsideStringsAsNesting) {
  const auto nested = [](int depth, std::string_view inner) {
    return Request{.body = fmt::format(R"({{"a": {}{}{}}})", std::string(depth - 1, '['), inner,
                                       std::string(depth - 1, ']'))};
  };
  EXPECT_TRUE(nested(kMaxJsonDepth, R"("\"[[[")").Json().ok());
  EXPECT_FALSE(nested(kMaxJsonDepth, R"("\\", [])").Json().ok());
}

TEST(Match, TakesOneSegmentForEachStar) {
  EXPECT_THAT(Match("/a/*/c", {"a", "b", "c"}).value(), ElementsAre("b"));
  EXPECT_FALSE(Match("/a/*", {"a"}));
  EXPECT_FALSE(Match("/a/*", {"a", "b", "c"}));
  EXPECT_TRUE(Match("/", {}));
}

TEST(Checked, WantsTlsBeyondLoopback) {
  for (const char* address : {"localhost", "127.0.0.2", "::1"})
    EXPECT_TRUE(Checked({.bind = address}).ok());
  for (const char* address : {"0.0.0.0", "::"}) {
    EXPECT_THAT(Checked({.bind = address}).status().message(), HasSubstr("in clear"));
    EXPECT_TRUE(Checked({.bind = address, .allow_plain_http = true}).ok());
  }
}

}  // namespace
}  // namespace ladle::server
