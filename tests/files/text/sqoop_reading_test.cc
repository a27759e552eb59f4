#include "files/text/records.h"
#include "tests/files/text_folder.h"
#include "values/limits.h"

namespace ladle {
namespace {

using namespace std::string_literals;
using std::nullopt;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

using SqoopReading = TextFolder;

const Schema kPeople = {{.name = "id", .type = Type::Of(Kind::kInt32)},
                        {.name = "full_name", .type = Type::Of(Kind::kString)}};
const SqoopText kQuoted = {.encloser = "\""};

TEST_F(SqoopReading, GivesTheSameRowsHoweverTheFileWasSaved) {
  const TextRows rows = {{"1", "a"}, {"2", "b"}};
  for (const char* content : {"1,a\n2,b\n", "1,a\n2,b", "1,a\r\n2,b\r\n", "\uFEFF1,a\n2,b\n",
                              "\uFEFF\"1\",\"a\"\r\n2,\"b\""}) {
    EXPECT_EQ(Must(Read(content, kQuoted, kPeople)), rows) << content;
  }
  for (const char* content : {"1,a;2,b;", "1,a;2,b;\n", "1,a;\r\n2,b;\r\n"}) {
    EXPECT_EQ(Must(Read(content, SqoopText{.record_delimiter = ";"}, kPeople)), rows) << content;
  }
}

TEST_F(SqoopReading, KeepsLineBreaksAndQuotesInsideFields) {
  EXPECT_EQ(Must(Read("1,\"a\r\n\"\"b\"\"\"\n2,c\"d\n3,e\rf\n", kQuoted, kPeople)),
            (TextRows{{"1", "a\r\n\"b\""}, {"2", "c\"d"}, {"3", "e\rf"}}));
  EXPECT_EQ(Must(Read("1,a\\\nb\\,\\n\\\\\n", SqoopText{.escape = "\\"}, kPeople)),
            (TextRows{{"1", "a\nb,n\\"}}));
}

TEST_F(SqoopReading, KeepsNulAndRefusesOtherEncodings) {
  EXPECT_EQ(Must(Read("1,a\0b\n"s, SqoopText(), kPeople)), (TextRows{{"1", "a\0b"s}}));
  EXPECT_THAT(FailureOf(Read("1,a\n2,caf\xe9\n", SqoopText(), kPeople)),
              AllOf(HasSubstr("data line 2: column full_name"), HasSubstr("UTF-8")));
  for (const std::string& content : {"\xff\xfe"
                                     "1\0,\0a\0\n\0"s,
                                     "1\0,\0a\0\n\0"s,
                                     "\0"
                                     "1\0,\0a\0\n"s}) {
    EXPECT_THAT(FailureOf(Read(content, SqoopText(), kPeople)), HasSubstr("is UTF-16"));
  }
}

TEST_F(SqoopReading, TakesAQuotedMarkerAsTextUnlessEveryFieldIsQuoted) {
  EXPECT_EQ(Must(Read("null,\"null\"\n,null\n\"\",\n", kQuoted, kPeople)),
            (TextRows{{nullopt, "null"}, {nullopt, nullopt}, {nullopt, ""}}));
  EXPECT_EQ(
      Must(Read("\"null\",\"null\"\n", SqoopText{.encloser = "\"", .enclose_all = true}, kPeople)),
      (TextRows{{nullopt, nullopt}}));
}

TEST_F(SqoopReading, KnowsTheMarkerBothPlainAndAsSqoopEscapesIt) {
  const SqoopText format = {.escape = "\\", .null_string = "\\N", .null_non_string = "\\N"};
  EXPECT_EQ(Must(Read("\\N,\\N\n\\\\N,\\\\N\n1,null\n", format, kPeople)),
            (TextRows{{nullopt, nullopt}, {nullopt, nullopt}, {"1", "null"}}));
}

TEST_F(SqoopReading, RefusesHivesMarkerUnlessSomeMarkerIsDeclared) {
  for (const char* content : {"1,\\N\n", "\\N,a\n"}) {
    EXPECT_THAT(FailureOf(Read(content, SqoopText(), kPeople)), HasSubstr("--input-null-string"));
  }
  const TextRows as_text = {{"1", "\\N"}};
  EXPECT_EQ(Must(Read("1,\\N\n", SqoopText{.null_string = "null"}, kPeople)), as_text);
  rules.allowed = {Loss::kNullMarker};
  EXPECT_EQ(Must(Read("1,\\N\n", SqoopText(), kPeople)), as_text);
}

TEST_F(SqoopReading, KeepsEmptyBinaryApartFromNull) {
  EXPECT_EQ(Must(Read("\nnull\n00 ff\n", SqoopText(), ColumnsOf({Type::Of(Kind::kBinary)}))),
            (TextRows{{""}, {nullopt}, {"00 ff"}}));
}

TEST_F(SqoopReading, NamesTheLineAndTheLikelyRemedy) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"1\ta\n", R"(line 1: "1\ta" has 1 field for 2 columns; it seems to need )"
                 R"(--input-fields-terminated-by '\t')"},
      {"1\001a,b,c\n", R"(--input-fields-terminated-by '\001')"},
      {"1,a\n\n2,b\n", "line 2: the line is blank"},
      {"ID,\"Full Name\"\n1,a\n", "line 1: the line is a header"},
      {"key,who\n1,a\n", "if the line is a header, remove it"},
      {"Report\n1,a\n", "if it is a title"},
      {"1,a\n2,\"b,c\"\n", "--input-optionally-enclosed-by"},
      {"\"1\",\"a\"\n", "--input-optionally-enclosed-by"},
      {"1,a\\,b\n", "--input-escaped-by"},
      {"1,a,\n", "remove the delimiter at its end"},
      {"1,a\r2,b\r", R"(--input-lines-terminated-by '\r')"},
      {"1,a\n2,b,c\n", "line 2: \"2,b,c\" has 3 fields for 2 columns; a value may hold"},
      {"\x1f\x8b\x08", "a name that ends in .gz"},
  };
  for (const auto& [content, message] : cases) {
    EXPECT_THAT(FailureOf(Read(content, SqoopText(), kPeople)), HasSubstr(message));
  }
  EXPECT_THAT(FailureOf(Read("x\ry\r", SqoopText(), StringColumns(1))),
              HasSubstr("--input-lines-terminated-by"));
}

TEST_F(SqoopReading, RefusesAnEmptyRowUnlessItCouldBeData) {
  EXPECT_THAT(FailureOf(Read("1,a\n,\r\n", SqoopText(), kPeople)),
              HasSubstr("line 2: the line has no values"));
  EXPECT_THAT(FailureOf(Read("1\n\n2\n", SqoopText(), {kPeople[0]})),
              HasSubstr("line 2: the line has no values"));
  EXPECT_EQ(Must(Read(",\n", SqoopText{.null_non_string = ""}, kPeople)),
            (TextRows{{nullopt, ""}}));
  EXPECT_EQ(Must(Read(",\n", SqoopText(), StringColumns(2))), (TextRows{{"", ""}}));
}

TEST_F(SqoopReading, RefusesBrokenQuoting) {
  EXPECT_THAT(FailureOf(Read("1,\"a\nb\"\n2,\"c\n3,d\n", kQuoted, kPeople)),
              AllOf(HasSubstr("line 3: field 2 opens"), HasSubstr("never closed")));
  EXPECT_THAT(FailureOf(Read("1,\"a\"b\n", kQuoted, kPeople)),
              HasSubstr("line 1: field 2 has no delimiter"));
  EXPECT_THAT(FailureOf(Read("1,a\\", SqoopText{.escape = "\\"}, kPeople)), HasSubstr("cut short"));
  EXPECT_THAT(
      FailureOf(Read("\"1\",a\n", SqoopText{.encloser = "\"", .enclose_all = true}, kPeople)),
      HasSubstr("does not start with the encloser"));
}

TEST_F(SqoopReading, StopsAtTheLimitOnARecord) {
  DataFile file = Put("1,a\n2,\"b");
  file.size = 2 * kLongestRecord;
  std::filesystem::resize_file(file.location.path, file.size);
  EXPECT_THAT(FailureOf(Read({file, 0, file.size}, kQuoted, kPeople)),
              HasSubstr("line 2: the record is longer than the limit of 512 MiB"));
}

TEST_F(SqoopReading, PadsAndCutsLinesAsSqoopWhenThatIsAllowed) {
  rules.allowed = {Loss::kFieldCount};
  EXPECT_EQ(Must(Read("1\n2,b,c\n\n", SqoopText(), kPeople)),
            (TextRows{{"1", nullopt}, {"2", "b"}, {nullopt, nullopt}}));
  EXPECT_THAT(rules.summary->TakeLines(),
              ElementsAre("Lines whose missing fields are NULL: 2",
                          "Lines whose surplus fields were dropped: 1"));
}

TEST_F(SqoopReading, CountsLinesFromTheStartOfTheFileInALaterRange) {
  std::string content;
  for (int line = 1; line <= 100'000; ++line) content += line == 99'000 ? "x,y\n" : "1,abc\n";
  const DataFile file = Put(content);
  EXPECT_THAT(FailureOf(Read({file, 300'001, file.size}, SqoopText(), kPeople)),
              HasSubstr("data line 99000: column id: \"x\""));
}

TEST_F(SqoopReading, NoticesAFileThatShrank) {
  DataFile file = Put("1,a\n");
  file.size += 4;
  EXPECT_THAT(FailureOf(Read({file, 0, file.size}, SqoopText(), kPeople)),
              HasSubstr("became shorter"));
}

}  // namespace
}  // namespace ladle
