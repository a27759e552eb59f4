#include "cli/hive/script.h"

#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "base/child_process.h"

namespace ladle::hive_cli {
namespace {

using ::testing::ElementsAre;
using Texts = std::vector<std::string>;

Texts Divided(const Texts& lines) {
  Script script;
  Texts texts;
  for (const std::string& line : lines) {
    for (const Piece& piece : script.Add(line)) texts.push_back(piece.text);
  }
  if (const auto last = script.Finish()) texts.push_back(last->text);
  return texts;
}

TEST(Script, EndsNoStatementInsideAStringANameOrAComment) {
  for (const std::string text :
       {R"(a ';\';')", R"(a '";')", "a `;`", "a -- it's;\n", "a /* ; */"}) {
    EXPECT_THAT(Divided({text + ";b"}), ElementsAre(text, "b"));
  }
}

TEST(Script, DropsWhatStandsBetweenStatements) {
  EXPECT_THAT(Divided({" ;; -- a;\n", "/* b\n", "; */ c;\n", "-- d"}), ElementsAre("c"));
}

TEST(Script, TakesACommandLiterally) {
  EXPECT_THAT(Divided({"dfs -rm /a/*; !ls --all; SET x=it's; set y=a\\;b -- why;\n", ";z"}),
              ElementsAre("dfs -rm /a/*", "!ls --all", "SET x=it's", "set y=a;b \n", "z"));
}

TEST(Script, CountsLinesAndCharacters) {
  const std::vector<Piece> pieces = Script().Add("a;\n'é'; b;");
  ASSERT_EQ(pieces.size(), 3);
  EXPECT_EQ(pieces[2].at.line, 2);
  EXPECT_EQ(pieces[2].at.column, 6);
}

RC_GTEST_PROP(Script, GivesTheSameStatementsWholeOrByLines, ()) {
  const auto word = rc::gen::element<std::string>("a", " ", ";", "'", "\"", "`", "\\", "--", "/*",
                                                  "*/", "set ", "!", "\r");
  Texts lines;
  std::string whole;
  for (const Texts& words :
       *rc::gen::container<std::vector<Texts>>(rc::gen::container<Texts>(word))) {
    whole += lines.emplace_back(fmt::format("{}\n", fmt::join(words, "")));
  }
  RC_ASSERT(Divided(lines) == Divided({whole}));
}

TEST(SplitWords, KeepsQuotedSpaces) {
  EXPECT_THAT(SplitWords(" -put 'a b'c \"\"\n it's"), ElementsAre("-put", "a bc", "", "it's"));
}

}  // namespace
}  // namespace ladle::hive_cli
