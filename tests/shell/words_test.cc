#include "shell/words.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "tests/support/home.h"
#include "tests/support/status.h"

namespace ladle::shell {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

RC_GTEST_PROP(Quoted, GivesTheWordBack, ()) {
  const auto word =
      *rc::gen::container<std::string>(rc::gen::elementOf(std::string("\\\"'$ {}tn\n")));
  RC_ASSERT(Must(ExpandedWords(Quoted(word))) == std::vector{word});
}

// The first line's words are what Sqoop 1.99.7 made of it.
TEST(ExpandedWords, UnescapeTwiceAsSqoopDoes) {
  ScratchHome home;
  home.Set("LADLE_WORD", "a ${b}");
  EXPECT_THAT(Must(ExpandedWords(R"("\\\\N" "\\${CONDITIONS}" "${System.env.LADLE_WORD}" "it's")")),
              ElementsAre("\\N", "${CONDITIONS}", "a ${b}", "it's"));
  EXPECT_THAT(Must(ExpandedWords(R"x(\N a\tb ${CONDITIONS} '' "${System.getenv('LADLE_WORD')}")x")),
              ElementsAre("\\N", "a\\tb", "${CONDITIONS}", "", "a ${b}"));
}

TEST(ExpandedWords, RefuseWhatTheyCannotEvaluate) {
  EXPECT_THAT(FailureOf(ExpandedWords("${1+1}")), HasSubstr("System.env.NAME"));
  EXPECT_THAT(FailureOf(ExpandedWords("${System.env.LADLE_UNSET}")), HasSubstr("LADLE_UNSET"));
  EXPECT_THAT(FailureOf(ExpandedWords("'a")), HasSubstr("quote"));
}

TEST(Masked, HidesEveryKindOfPassword) {
  for (const char* line : {"--link-linkConfig-password hidden", "--truststore-password=hidden",
                           "--password -hidden", "--password 'a hidden", "--password a hidden",
                           "--url jdbc:x://me:hidden@localhost/d", "--map a=b&password=hidden"}) {
    EXPECT_THAT(Masked(line), Not(HasSubstr("hidden")));
  }
  EXPECT_EQ(Masked("a  --password 'x y' --name 'n'"), "a  --password ******** --name 'n'");
}

Result<Given> Parse(std::string_view line, bool allows_rest = false) {
  const std::vector<Option> options = {{'n', "name", Takes::kRequiredValue},
                                       {'a', "all"},
                                       {0, "flag", Takes::kBoolean},
                                       {0, "password", Takes::kValue}};
  return ParseOptions(options, Must(ExpandedWords(line)), allows_rest);
}

TEST(ParseOptions, TakesOneDashOrTwo) {
  for (const char* line : {"-n x", "--n x", "-name x", "--name=x", "-name=x"}) {
    EXPECT_EQ(Must(Parse(line))["name"], "x");
  }
  EXPECT_EQ(Must(Parse("--flag -n -1"))["flag"], "true");
  EXPECT_EQ(Must(Parse("--flag false -n x"))["flag"], "false");
  EXPECT_THAT(Must(Parse("-n x -- -n y", true)).rest, ElementsAre("-n", "y"));
  EXPECT_THAT(Must(Parse("-n x --other y", true)).rest, ElementsAre("--other", "y"));
}

TEST(ParseOptions, SaysWhatIsWrong) {
  EXPECT_THAT(FailureOf(Parse("")), HasSubstr("Missing required option: n"));
  EXPECT_THAT(FailureOf(Parse("-n -a")), HasSubstr("Missing argument for option: n"));
  EXPECT_THAT(FailureOf(Parse("--nane x")), HasSubstr("encountered: --nane; is it --name?"));
  EXPECT_THAT(FailureOf(Parse("-n x -n y")), HasSubstr("twice"));
  EXPECT_THAT(FailureOf(Parse("-n x --all=no")), HasSubstr("takes no value"));
  EXPECT_THAT(FailureOf(Parse("--password a hidden")), Not(HasSubstr("hidden")));
}

}  // namespace
}  // namespace ladle::shell
