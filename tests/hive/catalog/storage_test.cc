#include "hive/catalog/storage.h"

#include <gmock/gmock.h>

#include "tests/support/status.h"

namespace ladle::hive {
namespace {

using testing::HasSubstr;

Result<Format> TextWith(Properties of_serde, Properties of_table = {}) {
  Storage storage = Must(StoredAs("TextFile"));
  storage.serde_properties = std::move(of_serde);
  return FormatOf({.properties = std::move(of_table)}, storage);
}

char DelimiterOf(const std::string& written) {
  return std::get<HiveText>(Must(TextWith({{"field.delim", written}}))).field_delimiter;
}

TEST(FormatOf, ReadsADelimiterAsHiveDoes) {
  EXPECT_EQ(DelimiterOf("||"), '|');
  EXPECT_EQ(DelimiterOf("9"), '\t');
  EXPECT_EQ(DelimiterOf("t"), 't');
  EXPECT_EQ(DelimiterOf("-2"), '\xFE');
  EXPECT_EQ(DelimiterOf("þ"), '\xFE');
  EXPECT_EQ(DelimiterOf(""), '\001');
}

TEST(FormatOf, LetsTheTableOverrideItsSerde) {
  const Format format = Must(TextWith({{"serialization.null.format", "a"}, {"escape.delim", "\\"}},
                                      {{"serialization.null.format", ""}}));
  EXPECT_TRUE(format == Format(HiveText{.escape = '\\', .null_marker = ""}));
}

TEST(FormatOf, RefusesWhatItCannotHonour) {
  EXPECT_THAT(FailureOf(TextWith({{"serialization.encoding", "UTF-32"}})), HasSubstr("UTF-32"));
  EXPECT_THAT(FailureOf(TextWith({}, {{"line.delim", ";"}})), HasSubstr("line.delim"));
  EXPECT_THAT(FailureOf(TextWith({}, {{"skip.header.line.count", "-1"}})), HasSubstr("number"));
  EXPECT_THAT(FailureOf(StoredAs("kudu")), HasSubstr("KUDU is not supported"));
}

}  // namespace
}  // namespace ladle::hive
