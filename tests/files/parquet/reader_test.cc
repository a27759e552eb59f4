#include <fstream>

#include <arrow/array/concatenate.h>
#include <arrow/array/util.h>
#include <arrow/scalar.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/column_writer.h>
#include <parquet/file_writer.h>

#include "files/directory.h"
#include "files/parquet/int96.h"
#include "tests/files/parquet/fixture.h"

namespace ladle {
namespace {

using testing::HasSubstr;

class ParquetReading : public ParquetTest {
 protected:
  // Has Arrow write a column, and reads it as `wanted`.
  Result<Texts> Through(const std::shared_ptr<arrow::DataType>& stored, std::string_view json,
                        const Type& wanted, parquet::WriterProperties::Builder properties = {}) {
    WriteWithArrow({"c"}, {FromJson(stored, json)}, std::move(properties));
    return Read({Named("c", wanted)});
  }

  // One required column c with one value, for what Arrow's own writer never makes.
  template <typename Physical>
  void WriteRaw(const std::shared_ptr<const parquet::LogicalType>& logical, int length,
                Physical::c_type value, const std::string& created_by = "other",
                const std::shared_ptr<arrow::KeyValueMetadata>& notes = nullptr) {
    using parquet::schema::GroupNode;
    const auto leaf = parquet::schema::PrimitiveNode::Make("c", parquet::Repetition::REQUIRED,
                                                           logical, Physical::type_num, length);
    const auto root = GroupNode::Make("schema", parquet::Repetition::REQUIRED, {leaf});
    const auto writer = parquet::ParquetFileWriter::Open(
        Must(arrow::io::FileOutputStream::Open(file_.path)),
        std::static_pointer_cast<GroupNode>(root),
        parquet::WriterProperties::Builder().created_by(created_by)->build(), notes);
    static_cast<parquet::TypedColumnWriter<Physical>*>(writer->AppendRowGroup()->NextColumn())
        ->WriteBatch(1, nullptr, nullptr, &value);
    writer->Close();
  }

  const Type text_ = Type::Of(Kind::kString);
  const Type timestamp_ = Type::Of(Kind::kTimestamp);
};

TEST_F(ParquetReading, ReadsNumbersOfEveryWidth) {
  EXPECT_EQ(Must(Through(arrow::int8(), "[-128, null]", text_)), (Texts{"-128", "NULL"}));
  EXPECT_EQ(Must(Through(arrow::uint16(), "[65535]", text_)), Texts{"65535"});
  EXPECT_EQ(Must(Through(arrow::uint32(), "[4294967295]", text_)), Texts{"4294967295"});
  EXPECT_EQ(Must(Through(arrow::uint64(), "[18446744073709551615]", Type::Decimal(20, 0))),
            Texts{"18446744073709551615"});
  EXPECT_EQ(Must(Through(arrow::float16(), "[1.5]", text_)), Texts{"1.5"});
}

TEST_F(ParquetReading, ReadsDecimalsHoweverStored) {
  parquet::WriterProperties::Builder as_integers;
  as_integers.enable_store_decimal_as_integer();
  for (const int precision : {5, 15, 30}) {
    const auto type = arrow::decimal128(precision, 2);
    EXPECT_EQ(Must(Through(type, R"(["-123.40"])", text_)), Texts{"-123.40"});
    EXPECT_EQ(Must(Through(type, R"(["-123.40"])", text_, as_integers)), Texts{"-123.40"});
  }
  const std::string wide = "-" + std::string(40, '9') + ".0000000001";
  EXPECT_EQ(Must(Through(arrow::decimal256(60, 10), fmt::format(R"(["{}", "0.0000000001"])", wide),
                         text_)),
            (Texts{wide, "0.0000000001"}));
  const std::string padded = std::string(19, '\xFF') + '\x85';
  WriteRaw<parquet::ByteArrayType>(parquet::LogicalType::Decimal(9, 2), -1,
                                   std::string_view(padded));
  EXPECT_EQ(Must(Read({Named("c", text_)})), Texts{"-1.23"});
}

TEST_F(ParquetReading, ReadsTimesInEveryUnit) {
  using arrow::TimeUnit;
  for (const auto unit : {TimeUnit::MILLI, TimeUnit::MICRO, TimeUnit::NANO}) {
    EXPECT_EQ(Must(Through(arrow::timestamp(unit), R"(["1960-01-02 03:04:05.678"])", timestamp_)),
              Texts{"1960-01-02 03:04:05.678"});
  }
  const Type time = Type::Of(Kind::kTime);
  EXPECT_EQ(Must(Through(arrow::time32(TimeUnit::MILLI), "[3600001]", time)),
            Texts{"01:00:00.001"});
  EXPECT_EQ(Must(Through(arrow::time64(TimeUnit::NANO), "[1000]", time)), Texts{"00:00:00.000001"});
  rules_.zone = Must(TimeZone::Named("Asia/Shanghai"));
  EXPECT_EQ(Must(Through(arrow::timestamp(TimeUnit::MILLI, "UTC"), "[0]", timestamp_)),
            Texts{"1970-01-01 08:00:00.0"});
}

TEST_F(ParquetReading, NeverDropsNanosecondsSilently) {
  const auto nanos = arrow::timestamp(arrow::TimeUnit::NANO);
  EXPECT_EQ(Must(Through(nanos, "[-1]", timestamp_)), Texts{"1969-12-31 23:59:59.999999"});
  EXPECT_THAT(rules_.summary->TakeLines(),
              testing::ElementsAre(HasSubstr("cut to microseconds: 1")));
  EXPECT_THAT(FailureOf(Read({Named("c", text_)})), HasSubstr("\".999999999\" is a fraction"));
  rules_.allowed = {Loss::kFractions};
  EXPECT_EQ(Must(Read({Named("c", text_)})), Texts{"1969-12-31 23:59:59.999999"});
}

TEST_F(ParquetReading, ReadsBytesAsTheTargetNeedsThem) {
  EXPECT_EQ(Must(Through(arrow::binary(), R"(["zoë"])", text_)), Texts{"zoë"});
  EXPECT_EQ(Must(Through(arrow::fixed_size_binary(2), R"(["ab"])", Type::Of(Kind::kBinary))),
            Texts{"61 62"});
  WriteRaw<parquet::FLBAType>(
      parquet::LogicalType::UUID(), 16,
      parquet::FLBA(reinterpret_cast<const uint8_t*>("\xFF\x01stuvwxyz012345")));
  EXPECT_EQ(Must(Read({Named("c", text_)})), Texts{"ff017374-7576-7778-797a-303132333435"});
}

TEST_F(ParquetReading, TakesSqoopsStringsAndMillisecondsForDecimalsAndDates) {
  EXPECT_EQ(Must(Through(arrow::utf8(), R"(["12.5"])", Type::Decimal(5, 2))), Texts{"12.50"});
  EXPECT_EQ(Must(Through(arrow::int64(), "[1577923200000]", Type::Of(Kind::kDate))),
            Texts{"2020-01-02"});
}

TEST_F(ParquetReading, ReadsTheEncodingsOfVersionTwo) {
  for (const auto encoding :
       {parquet::Encoding::DELTA_BYTE_ARRAY, parquet::Encoding::DELTA_LENGTH_BYTE_ARRAY}) {
    parquet::WriterProperties::Builder properties;
    properties.disable_dictionary()->encoding(encoding)->compression(arrow::Compression::ZSTD);
    properties.data_page_version(parquet::ParquetDataPageVersion::V2);
    EXPECT_EQ(Must(Through(arrow::utf8(), R"(["abc", null, "abd"])", text_, properties)),
              (Texts{"abc", "NULL", "abd"}));
  }
}

// Hive 3.1.3 at +08:00 stores 2024-02-01 06:30:00 as 22:30 of the day before, with this footer.
TEST_F(ParquetReading, ShowsInt96AsHiveDoes) {
  constexpr uint64_t kNanos = uint64_t{22 * 3600 + 1800} * 1'000'000'000;
  const parquet::Int96 value = {
      {static_cast<uint32_t>(kNanos), kNanos >> 32, 19'753 + kJulianDayOf1970}};
  const auto shown = [&](const std::string& created_by, const std::string& key) {
    WriteRaw<parquet::Int96Type>(parquet::LogicalType::None(), -1, value, created_by,
                                 arrow::key_value_metadata({key}, {"Asia/Shanghai"}));
    return Must(Read({Named("c", timestamp_)})).at(0);
  };
  rules_.zone = Must(TimeZone::Named("Europe/Paris"));
  EXPECT_EQ(shown("parquet-mr version 1.10.0", "writer.time.zone"), "2024-02-01 06:30:00.0");
  EXPECT_EQ(Must(ReadParquetFooter(File(), rules_.zone)).clocks.int96_zone->Name(),
            "Asia/Shanghai");
  EXPECT_EQ(shown("parquet-mr version 1.10.0", "other"), "2024-01-31 23:30:00.0");
  EXPECT_EQ(shown("impala version 3.4.0", "other"), "2024-01-31 22:30:00.0");
  EXPECT_FALSE(Must(ReadParquetFooter(File(), rules_.zone)).clocks.int96_zone.has_value());
}

TEST_F(ParquetReading, MatchesColumnsByNameAndIgnoresTheRest) {
  const auto number = [](std::string_view json) { return FromJson(arrow::int32(), json); };
  WriteWithArrow({"tags", "firstname", "ID", "___id", "__id"},
                 {FromJson(arrow::list(arrow::utf8()), R"([["a"]])"), number("[1]"), number("[2]"),
                  number("[3]"), number("[4]")});
  EXPECT_EQ(Must(Read({Named("id", text_), Named("First Name", text_)})), Texts{"2|1"});
  EXPECT_EQ(Must(Read({Named("_id", text_), Named("__id", text_)})), Texts{"4|3"});
  EXPECT_THAT(
      FailureOf(Read({Named("firstnam", text_)})),
      HasSubstr("part.parquet: no field for the column firstnam (the nearest is firstname)"));
  EXPECT_THAT(FailureOf(Read({Named("first name", text_), Named("firstname", text_)})),
              HasSubstr("matches both the columns"));
  EXPECT_THAT(FailureOf(Read({Named("tags", text_)})),
              HasSubstr("column tags: lists, maps and structs"));
  EXPECT_EQ(Must(Must(Open({}))->Next())->num_rows(), 1);
}

TEST_F(ParquetReading, PrefersTheExactNameAndNeverGuesses) {
  WriteWithArrow({"ID", "Id"}, {FromJson(arrow::int32(), "[1]"), FromJson(arrow::int32(), "[2]")});
  EXPECT_EQ(Must(Read({Named("Id", text_), Named("ID", text_)})), Texts{"2|1"});
  EXPECT_THAT(FailureOf(Read({Named("id", text_)})), HasSubstr("the fields ID and Id both match"));
}

TEST_F(ParquetReading, LocatesAValueThatDoesNotFit) {
  parquet::WriterProperties::Builder properties;
  properties.max_row_group_length(2);
  WriteWithArrow({"c"}, {FromJson(arrow::int32(), "[1, 2, 3, 300]")}, properties);
  const auto reader = Must(Open({Named("c", Type::Of(Kind::kInt8))}));
  Must(reader->Next());
  const Status failure = reader->Next().status();
  EXPECT_THAT(failure.message(), HasSubstr("column c: \"300\" does not fit"));
  EXPECT_THAT(reader->Locate(*RowOf(failure)), testing::EndsWith("/part.parquet row 4"));
}

TEST_F(ParquetReading, KeepsBatchesSmallWhenADictionaryHidesTheirSize) {
  const std::string large(20'000, 'x');
  const auto column = Must(
      arrow::Concatenate({Must(arrow::MakeArrayOfNull(arrow::utf8(), 50'000)),
                          Must(arrow::MakeArrayFromScalar(arrow::StringScalar(large), 1000))}));
  WriteWithArrow({"c"}, {column});
  const auto reader = Must(Open({Named("c", text_)}));
  size_t bytes = 0;
  while (const Batch batch = Must(reader->Next())) {
    const size_t batch_bytes = ColumnView(*batch->column_data()[0]).AllBytes().size();
    EXPECT_LE(batch_bytes, kBatchBytes + large.size());
    bytes += batch_bytes;
  }
  EXPECT_EQ(bytes, 1000 * large.size());
}

TEST_F(ParquetReading, HasFewerReadersAtOnceForLargerColumns) {
  const auto most_readers = [&](size_t value_bytes) {
    const auto value = FromJson(arrow::utf8(), fmt::format(R"(["{:{}}"])", "", value_bytes));
    WriteWithArrow({"a", "b", "c", "d"}, {value, value, value, value});
    const auto source = MakeFilesSource({File()}, Parquet(), rules_);
    return Must(source->Pin({.sink_schema = Schema{Named("a", text_)}}))->most_readers();
  };
  EXPECT_GT(most_readers(1), 64);
  EXPECT_THAT(most_readers(size_t{2} << 20), testing::Optional(testing::Lt(8)));
}

TEST_F(ParquetReading, NamesAFileThatIsCutShort) {
  WriteWithArrow({"c"}, {FromJson(arrow::int32(), "[1, 2, 3]")});
  for (int64_t size = File().size - 1; size >= 0; --size) {
    std::filesystem::resize_file(file_.path, size);
    EXPECT_THAT(FailureOf(Read({Named("c", text_)})),
                HasSubstr("part.parquet cannot be read as Parquet"));
  }
}

TEST_F(ParquetReading, SurvivesDamageToAnyByte) {
  const Schema schema = {Named("a", text_), Named("b", Type::Decimal(20, 2))};
  Must(Write(schema,
             {FromJson(arrow::utf8(), R"(["x", null, "x", "x", "yy"])"),
              FromJson(arrow::decimal128(20, 2), R"(["1.00", "2.00", null, null, "3.00"])")}));
  std::fstream file(file_.path, std::ios::in | std::ios::out | std::ios::binary);
  int noticed = 0;
  for (int64_t at = 0; at < File().size; ++at) {
    const int byte = file.seekg(at).get();
    for (const int bits : {0x01, 0x08, 0xFF}) {
      file.seekp(at).put(static_cast<char>(byte ^ bits)).flush();
      const Result<Texts> rows = Read(schema);
      if (rows.ok()) {
        EXPECT_EQ(rows->size(), 5) << "byte " << at;
      } else if (!RowOf(rows.status())) {
        EXPECT_THAT(FailureOf(rows), HasSubstr("part.parquet"));
        ++noticed;
      }
    }
    file.seekp(at).put(static_cast<char>(byte));
  }
  EXPECT_GT(noticed, 100);
}

}  // namespace
}  // namespace ladle
