// The rows that are expected of given lines are those that Hive 3.1.3's classes gave.
#include "tests/files/random_rows.h"
#include "tests/files/text_folder.h"

namespace ladle {
namespace {

using testing::Contains;
using testing::HasSubstr;
using Serdes = TextFolder;

constexpr std::nullopt_t kNull = std::nullopt;
const HiveText kCsv = {.serde = CsvRows()};

TEST_F(Serdes, SplitCsvByOpenCsvsRules) {
  const auto lines = R"(
a, "b,c" ,d
ab"c"d,e"f,g
"a"b,"""",""
\\a,"\\a",a\\b
a\,b,\"x
\N,,"a\"b",surplus)";
  EXPECT_EQ(Must(Read(lines, kCsv, StringColumns(3))), (TextRows{{kNull, kNull, kNull},
                                                                 {"a", "b,c\" ", "d"},
                                                                 {"abc\"d", kNull, kNull},
                                                                 {"ab", "\"", ""},
                                                                 {"a", "\\a", "a\\b"},
                                                                 {"a", "b", kNull},
                                                                 {"N", "", "a\"b"}}));
  EXPECT_THAT(rules.summary->TakeLines(), Contains(HasSubstr("a quote is not closed")));
  Must(Read("a;b", kCsv, StringColumns(2)));
  EXPECT_THAT(rules.summary->TakeLines(), Contains(HasSubstr("lack the table's field delimiter")));
  const HiveText strict = {.strict = true, .serde = CsvRows()};
  EXPECT_THAT(FailureOf(Read("a,b\na,\"b\nc\"", strict, StringColumns(2))),
              HasSubstr("/data line 2: a quote is not closed"));
}

TEST_F(Serdes, ReadBackAnyTextThatTheyTake) {
  const std::vector<std::string> pieces = {"a", " ", ",", "\"", "'", "\\", "|", "，", "“", "億"};
  Random random(5);  // NOLINT(bugprone-random-generator-seed): the same on every run.
  for (const auto& [format, least] : std::vector<std::pair<HiveText, int>>{
           {kCsv, 200},
           {{.serde = CsvRows{"|", "'", "\\", false}}, 200},
           {{.serde = CsvRows{"，", "“"}}, 200},
           {{.serde = MultiDelimitedRows{"||"}}, 50},
           {{.field_delimiter = '|', .escape = '\\', .encoding = "GBK"}, 200},
           {{.field_delimiter = ',', .last_column_takes_rest = true}, 50},
           {{.serde = RegexRows{"([^,]*),(.*)", false, true, "%s,%2$s"}}, 50}}) {
    int kept = 0;
    for (int round = 0; round < 200; ++round) {
      TextRows rows = {{"", ""}};
      for (int i = 0; i < 6; ++i) *rows[0][random() % 2] += pieces[random() % pieces.size()];
      const Result<std::string> content = Write(format, StringColumns(2), rows);
      if (!content.ok()) continue;
      ASSERT_EQ(Must(Read(*content, format, StringColumns(2))), rows) << *content;
      ++kept;
    }
    EXPECT_GE(kept, least);
  }
}

TEST_F(Serdes, RefuseNullAndLineBreaksInCsv) {
  EXPECT_THAT(FailureOf(Write(kCsv, StringColumns(1), {{"a\nb"}})), HasSubstr("line break"));
  EXPECT_THAT(FailureOf(Write(kCsv, StringColumns(1), {{kNull}})), HasSubstr("null-marker"));
}

TEST_F(Serdes, MatchWholeLinesAndConvertGroupsAsJavaDoes) {
  const HiveText format = {.serde =
                               RegexRows{.pattern = R"(x(\S+) (\w+)|(y))", .ignores_case = true}};
  const Schema schema =
      ColumnsOf({Type::Of(Kind::kInt32), Type::Of(Kind::kBoolean), Type::Of(Kind::kString)});
  EXPECT_EQ(
      Must(Read("X+6 TRUE\nx5.9 no\ny\nyy", format, schema)),
      (TextRows{{"6", "true", kNull}, {kNull, "false", kNull}, {kNull, kNull, "y"}, TextRow(3)}));
  EXPECT_THAT(rules.summary->TakeLines(), Contains(HasSubstr("input.regex does not match")));
  EXPECT_THAT(FailureOf(Read("y", format, StringColumns(2))), HasSubstr("3 groups for 2 columns"));
}

TEST_F(Serdes, TryTheTablesTimestampFormatsFirst) {
  const HiveText format = {.timestamp_formats = {"YYYY/MM/dd", "dd MMM yy HH:mm:ss.SSSSSS",
                                                 "millis", "yyyy-MM-dd'T'HH:mm:ssZ"}};
  const auto lines = R"(2020/1/2
2020/02/30
02 Jan 20 03:04:05.123456
1600000000123.5
2020-01-02T03:04:05+08:00
1500/01/02
2020-01-02 03:04:05)";
  EXPECT_EQ(Must(Read(lines, format, ColumnsOf({Type::Of(Kind::kTimestamp)}))),
            (TextRows{{"2020-01-02 00:00:00.0"},
                      {kNull},
                      {"2020-01-02 03:04:05.123"},
                      {"2020-09-13 12:26:40.123"},
                      {"2020-01-01 19:04:05.0"},
                      {"1500-01-02 00:00:00.0"},
                      {"2020-01-02 03:04:05.0"}}));
}

TEST_F(Serdes, RefuseATimestampThatAPatternWouldMisread) {
  const Schema schema = ColumnsOf({Type::Of(Kind::kTimestamp)});
  for (HiveText format : {HiveText(), HiveText{.serde = JsonRows()}}) {
    format.timestamp_formats = {"yyyy-dd-MM HH:mm:ss"};
    EXPECT_THAT(FailureOf(Write(format, schema,
                                {{"2020-01-31 00:00:00"}, {kNull}, {"2020-01-02 00:00:00"}})),
                HasSubstr("row 2"));
  }
}

TEST_F(Serdes, DecodeALineBeforeTheySplitIt) {
  HiveText gbk = {.field_delimiter = '|', .encoding = "GBK"};
  EXPECT_EQ(Must(Read("\x83||\x81", gbk, StringColumns(2))), (TextRows{{"億", "\uFFFD"}}));
  EXPECT_THAT(FailureOf(Write(gbk, StringColumns(1), {{"a"}, {"😀"}})), HasSubstr("row 1"));
  gbk.strict = true;
  EXPECT_THAT(FailureOf(Read("a\n\x81", gbk, StringColumns(1))), HasSubstr("line 2"));
}

}  // namespace
}  // namespace ladle
