#include "sql/mysql/decoder.h"

#include "sql/mysql/wire.h"
#include "tests/sql/mysql/columns.h"
#include "values/decimal.h"
#include "values/numbers.h"

namespace ladle::mysql {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

std::string Sized(const std::string& value) {
  std::string bytes(9, '\0');
  bytes.resize(StoreSize(bytes.data(), value.size()) - bytes.data());
  return bytes + value;
}

template <typename T>
std::string Raw(T value) {
  return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

// Decodes rows of one column from the bytes of its values.
struct Decoding {
  explicit Decoding(const std::string& declared)
      : column(ColumnOfType(declared)), sent(*NativeOf(column)) {}

  Decoding& AsText() {
    column.as_text = true;
    column.type = Type::Of(Kind::kString);
    return *this;
  }

  Result<Texts> operator()(const Texts& values) {
    ARROW_ASSIGN_OR_RAISE(const auto decoder,
                          RowDecoder::Make({sent}, {&column, 1}, zero_dates, rules));
    for (const auto& value : values) decoder->Add(value ? "\0\0"s + *value : "\0\4"s);
    ARROW_ASSIGN_OR_RAISE(const Batch batch, decoder->Finish());
    return Printed(column.type, batch->column_data(0));
  }

  SqlColumn column;
  NativeType sent;
  ZeroDates zero_dates = ZeroDates::kNull;
  Rules rules;
};

TEST(MySqlDecoder, TakesADecimalOfAnOddScaleAsAnyNumber) {
  EXPECT_THAT(Must(Decoding("decimal(5,630)")({Sized("1.5")})), ElementsAre("1.5"));
}

TEST(MySqlDecoder, KeepsAnOddlySpeltTypeWithinBounds) {
  EXPECT_TRUE(ParseColumnType("enum").members.empty());
  EXPECT_EQ(ParseColumnType("datetime(99)").scale, 6);
  EXPECT_EQ(ParseColumnType("bit(99)").bits, 64);
}

TEST(MySqlDecoder, KeepsTheEndsOfEachInteger) {
  EXPECT_THAT(Must(Decoding("tinyint")({"\x80", {}, "\x7f"})),
              ElementsAre("-128", std::nullopt, "127"));
  EXPECT_THAT(Must(Decoding("tinyint unsigned")({"\xff"})), ElementsAre("255"));
  EXPECT_THAT(Must(Decoding("mediumint")({Raw(-8388608)})), ElementsAre("-8388608"));
  EXPECT_THAT(Must(Decoding("int unsigned")({Raw(-1)})), ElementsAre("4294967295"));
  EXPECT_THAT(Must(Decoding("bigint unsigned")({Raw(-1L)})), ElementsAre("18446744073709551615"));
  EXPECT_THAT(Must(Decoding("bit(12)")({Sized("\x01\x2c")})), ElementsAre("300"));
  EXPECT_THAT(Must(Decoding("bit(1)")({Sized("\x01"), Sized("0")})), ElementsAre("1", "0"));
}

TEST(MySqlDecoder, RefusesAnIntegerWiderThanAnnounced) {
  Decoding decode("tinyint");
  decode.sent = ParseColumnType("bigint");
  EXPECT_THAT(Must(decode({Raw(-128L)})), ElementsAre("-128"));
  const Result<Texts> result = decode({Raw(1L), Raw(128L)});
  EXPECT_THAT(FailureOf(result), HasSubstr("\"128\" is not the tinyint"));
  EXPECT_EQ(RowOf(result.status()), 1);
}

TEST(MySqlDecoder, RoundsFloatsWithAScaleAsTheServerPrintsThem) {
  EXPECT_THAT(Must(Decoding("double(10,2)")({Raw(1 + 0.14), Raw(1e20)})),
              ElementsAre("1.14", "1.0E20"));
  EXPECT_THAT(Must(Decoding("double")({Raw(1 + 0.14)})), ElementsAre("1.1400000000000001"));
  EXPECT_THAT(Must(Decoding("float")({Raw(1.2345678F)})), ElementsAre("1.2345678"));
}

RC_GTEST_PROP(MySqlDecoder, ReadsBackAnyDecimal, ()) {
  const int scale = *rc::gen::inRange(0, 10);
  const int64_t value = *rc::gen::resize(100, rc::gen::arbitrary<int64_t>()) >>
                        *rc::gen::resize(100, rc::gen::inRange(0, 64));
  char room[kPrintRoom];
  const std::string text(room, PrintDecimal(room, value, scale));
  RC_ASSERT(Must(Decoding(fmt::format("decimal(20,{})", scale))({Sized(text)})) == Texts{text});
}

TEST(MySqlDecoder, DropsZerofillUnlessTextIsWanted) {
  EXPECT_THAT(Must(Decoding("decimal(5,2) unsigned zerofill")({Sized("001.50")})),
              ElementsAre("1.50"));
  EXPECT_THAT(Must(Decoding("decimal(40,1) unsigned zerofill")({Sized("000.5")})),
              ElementsAre("0.5"));
  EXPECT_THAT(Must(Decoding("int(5) unsigned zerofill").AsText()({Raw(42)})), ElementsAre("00042"));
}

TEST(MySqlDecoder, ReadsEachLengthOfDateAndTime) {
  const Texts sent = {Sized("\xe4\x07\x01\x02"), Sized("\xe4\x07\x01\x02\x03\x04\x05"),
                      Sized("\xe4\x07\x01\x02\x03\x04\x05" + Raw(120'000)),
                      Sized("\xe4\x07\x00\x00"s)};
  EXPECT_THAT(Must(Decoding("datetime(3)")(sent)),
              ElementsAre("2020-01-02 00:00:00.0", "2020-01-02 03:04:05.0",
                          "2020-01-02 03:04:05.12", "2020-00-00 00:00:00.0"));
  EXPECT_THAT(Must(Decoding("datetime(3)").AsText()(sent)),
              ElementsAre("2020-01-02 00:00:00.000", "2020-01-02 03:04:05.000",
                          "2020-01-02 03:04:05.120", "2020-00-00 00:00:00.000"));
  EXPECT_THAT(Must(Decoding("time")({Sized(""), Sized("\x01" + Raw(34) + "\x16\x3b\x3b")})),
              ElementsAre("00:00:00", "-838:59:59"));
}

TEST(MySqlDecoder, TreatsZeroDatesAsTheUrlSays) {
  Decoding decode("date");
  EXPECT_THAT(Must(decode({Sized(""), Sized("")})), ElementsAre(std::nullopt, std::nullopt));
  EXPECT_THAT(decode.rules.summary->TakeLines(),
              ElementsAre("Column c: zero dates read as NULL: 2"));
  decode.zero_dates = ZeroDates::kFirstDay;
  EXPECT_THAT(Must(decode({Sized("")})), ElementsAre("0001-01-01"));
  decode.zero_dates = ZeroDates::kRefuse;
  EXPECT_THAT(FailureOf(decode({Sized("")})), HasSubstr("\"0000-00-00\" is a zero date"));
}

TEST(MySqlDecoder, KeepsTextOfEveryLength) {
  Texts texts;
  Texts sent;
  for (const size_t size : {0, 1, 63, 64, 65, 250, 251, 65'535, 65'536, 600'000}) {
    sent.push_back(Sized(*texts.emplace_back(std::string(size, 'a' + size % 26))));
  }
  EXPECT_TRUE(Must(Decoding("longtext")(sent)) == texts);
}

TEST(MySqlDecoder, RefusesACharacterThatSpansTwoValues) {
  Decoding decode("text");
  const Texts halves = {Sized("a\xc3"), Sized("\xa9")};
  EXPECT_THAT(FailureOf(decode(halves)), HasSubstr("is not valid utf8mb4 text"));
  decode.rules.allowed = {Loss::kInvalidText};
  EXPECT_THAT(Must(decode(halves)), ElementsAre("a\uFFFD", "\uFFFD"));
}

TEST(MySqlDecoder, NamesAnyValueOfARow) {
  const std::vector<SqlColumn> columns = {ColumnOfType("text"), ColumnOfType("date"),
                                          ColumnOfType("int")};
  const Rules rules;
  const auto decoder =
      Must(RowDecoder::Make({*NativeOf(columns[0]), *NativeOf(columns[1]), *NativeOf(columns[2])},
                            columns, ZeroDates::kNull, rules));
  decoder->Add("\0\x08"s + Sized("abc") + Raw(7));
  EXPECT_EQ(decoder->ValueAt(0, 0), "abc");
  EXPECT_EQ(decoder->ValueAt(0, 1), std::nullopt);
  EXPECT_EQ(decoder->ValueAt(0, 2), "7");
}

RC_GTEST_PROP(MySqlDecoder, ReadsAnyRunOfDates, ()) {
  Texts texts;
  Texts sent;
  for (int i = 0; i < 300; ++i) {
    // Years 64 apart share their places among the remembered months.
    const int year = 1900 + *rc::gen::element(0, 1, 64, 100, 128);
    const int month = *rc::gen::element(0, 1, 2, 12);
    const int day = *rc::gen::element(0, 1, 28, 29, 31);
    texts.emplace_back(fmt::format("{}-{:02}-{:02}", year, month, day));
    sent.emplace_back(Sized(Raw(year | month << 16 | day << 24)));
  }
  RC_ASSERT(Must(Decoding("date")(sent)) == texts);
}

TEST(MySqlDecoder, TakesOnlyWholePacketsOfRows) {
  const SqlColumn column = ColumnOfType("tinyint");
  const Rules rules;
  const auto decoder =
      Must(RowDecoder::Make({*NativeOf(column)}, {&column, 1}, ZeroDates::kNull, rules));
  const std::string row = "\3\0\0\7\0\0\5"s;
  for (size_t size = 0; size < row.size(); ++size) {
    EXPECT_EQ(decoder->AddPackets(row.substr(0, size)), 0);
  }
  EXPECT_EQ(decoder->AddPackets(row + row + "\1\0\0\7\xfe"s + row), 2 * row.size());
  decoder->Add("\0\0\6"s);
  EXPECT_THAT(Printed(column.type, Must(decoder->Finish())->column_data(0)),
              ElementsAre("5", "5", "6"));
}

RC_GTEST_PROP(MySqlDecoder, TakesARowOnlyIfItsLengthIsRight, (const std::string& bytes)) {
  const std::string declared = *rc::gen::element<std::string>("bigint", "decimal(9,2)", "bit(9)",
                                                              "datetime", "time", "blob", "double");
  const bool fixed = declared == "bigint" || declared == "double";
  const bool whole = fixed ? bytes.size() == 8
                           : !bytes.empty() && static_cast<uint8_t>(bytes[0]) + 1U == bytes.size();
  RC_ASSERT(whole || !Decoding(declared)({bytes}).ok());
}

}  // namespace
}  // namespace ladle::mysql
