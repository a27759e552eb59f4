#include "crawl/robots.h"

#include <regex>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace ladle::crawl {
namespace {

TEST(Robots, TheLongestRuleWinsAndAllowWinsATie) {
  const Robots robots("User-agent: *\nDisallow: /a\nAllow: /a/b\nDisallow: /c\nAllow: /c\n");
  EXPECT_FALSE(robots.Allows("/a/x"));
  EXPECT_TRUE(robots.Allows("/a/b/x"));
  EXPECT_TRUE(robots.Allows("/c"));
  EXPECT_TRUE(robots.Allows("/"));
}

TEST(Robots, GroupsThatNameLadleReplaceThoseForAnyone) {
  const Robots robots(
      "User-agent: *\nDisallow: /all\nCrawl-delay: 9\n"
      "User-agent: other\nuser-AGENT: Ladle/1\nDisallow: /one\n"
      "User-agent: other\nDisallow: /theirs\n"
      "User-agent: *\nDisallow: /any\n"
      "User-agent: ladle\nDisallow: /two\nCrawl-delay: 0.5\n");
  for (const char* path : {"/all", "/theirs", "/any"}) EXPECT_TRUE(robots.Allows(path)) << path;
  for (const char* path : {"/one", "/two"}) EXPECT_FALSE(robots.Allows(path)) << path;
  EXPECT_EQ(robots.delay_seconds(), 0.5);
}

TEST(Robots, ReadsFilesAsPeopleSaveThem) {
  const Robots robots(
      "\xEF\xBB\xBFuser-agent : * # all\rDisallow:\r\n\r\n DISALLOW:/café # shop\r");
  EXPECT_FALSE(robots.Allows("/caf%C3%A9/menu"));
  EXPECT_TRUE(robots.Allows("/cafe"));
}

RC_GTEST_PROP(Robots, MatchesAsTheRegularExpressionOfItsPatternDoes, (bool is_anchored)) {
  const auto text = [](const std::string& letters) {
    return "/" + *rc::gen::resize(7, rc::gen::container<std::string>(rc::gen::elementOf(letters)));
  };
  const std::string pattern = text("ab*") + (is_anchored ? "$" : "");
  const std::string path = text("ab");
  const std::regex expression("^" + std::regex_replace(pattern, std::regex("\\*"), ".*"));
  RC_ASSERT(Robots("User-agent: *\nDisallow: " + pattern).Allows(path) !=
            std::regex_search(path, expression));
}

}  // namespace
}  // namespace ladle::crawl
