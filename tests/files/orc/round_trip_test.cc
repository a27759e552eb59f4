#include <arrow/array.h>
#include <arrow/json/from_string.h>
#include <arrow/table.h>

#include "tests/files/random_rows.h"
#include "tests/files/text_folder.h"

namespace ladle {
namespace {

using testing::HasSubstr;

constexpr Orc kHive = {.hive_table = true};

using OrcFiles = TextFolder;

TEST_F(OrcFiles, KeepAnyRowsOfAnyType) {
  constexpr auto kCodecs =
      std::to_array({Codec::kNone, Codec::kDeflate, Codec::kSnappy, Codec::kLz4, Codec::kZstd});
  Random random(1);  // NOLINT(bugprone-random-generator-seed): the same on every run.
  for (int round = 0; round < 80; ++round) {
    const Schema schema =
        ColumnsOf({RandomType(random, 3), RandomType(random, 1), RandomType(random, 0)});
    // Past a row index's stride of 10,000, once in a while.
    const Batch rows = RandomBatch(random, schema, round % 27 == 0 ? 11'000 : 4 + random() % 200)
                           ->Slice(random() % 4);
    const DataFile file = Put(Must(Write(kHive, schema, rows, kCodecs[round % kCodecs.size()])));
    const std::vector<int> wanted = round % 2 == 0 ? std::vector{0, 1, 2} : std::vector{2, 0};
    const auto read = Must(arrow::Table::FromRecordBatches(
        Must(ReadBatches({file, 0, file.size}, kHive, schema, wanted))));
    Must(read->ValidateFull());
    ASSERT_TRUE(Must(read->CombineChunksToBatch())->Equals(*Must(rows->SelectColumns(wanted))))
        << round << ToString(Type::Struct(schema));
  }
}

TEST_F(OrcFiles, LeaveOutThePartsThatArrowKeepsUnderANull) {
  const Type number = Type::Of(Kind::kInt32);
  const Schema schema =
      ColumnsOf({Type::List(number), Type::Struct(ColumnsOf({Type::List(number)}))});
  arrow::ArrayDataVector columns;
  for (const auto* json : {"[[1], [2, 3], [4]]", "[[[1]], [[2, 3]], [[4]]]"}) {
    const auto type = ToArrow(schema[columns.size()].type);
    columns.push_back(Must(arrow::json::ArrayFromJSONString(type, json))->data());
    columns.back()->buffers[0] = arrow::Buffer::FromString("\5");
    columns.back()->null_count = 1;
  }
  const Batch rows = arrow::RecordBatch::Make(ToArrow(schema), 3, columns);
  const DataFile file = Put(Must(Write(kHive, schema, rows)));
  EXPECT_TRUE(Must(ReadBatches({file, 0, file.size}, kHive, schema, {0, 1}))[0]->Equals(*rows));
}

TEST_F(OrcFiles, GiveEveryRowOnceWhereverTheyAreCutAndInSmallBatchesIfRowsAreLarge) {
  const Schema schema = StringColumns(2);
  const auto writer = Must(OpenFileWriter(At("large"), Orc(), Codec::kNone, schema, rules));
  TextRows keys;
  for (int i = 0; i < 20; ++i) {
    keys.push_back({std::to_string(i)});
    Must(writer->Write(*BatchOf(schema, {{keys[i][0], std::string(1 << 20, 'x')}})));
  }
  const DataFile file = {At("large"), Must(writer->Finish()).bytes};
  TextRows read;
  int filled = 0;
  for (int64_t begin = 0, step = file.size / 7; begin < file.size; begin += step) {
    const TextRows more = Must(Read({file, begin, begin + step}, Orc(), StringColumns(1)));
    read.insert(read.end(), more.begin(), more.end());
    filled += more.empty() ? 0 : 1;
  }
  EXPECT_EQ(read, keys);
  EXPECT_GT(filled, 1);
  EXPECT_GE(Must(ReadBatches({file, 0, file.size}, Orc(), schema, {1})).size(), 10);
}

TEST_F(OrcFiles, AreNamedIfCutAnywhereAndSurviveAnyChangedByte) {
  Random random(2);  // NOLINT(bugprone-random-generator-seed): the same on every run.
  const Type text = Type::Of(Kind::kString);
  const Schema schema = ColumnsOf(
      {text, Type::Decimal(20, 2), Type::Of(Kind::kTimestamp),
       Type::Map(Type::Of(Kind::kInt32), Type::Struct(ColumnsOf({text, Type::List(text)})))});
  const auto read = [&](std::string_view content) {
    const DataFile file = Put(content);
    return ReadBatches({file, 0, file.size}, kHive, schema, {0, 1, 2, 3}).status();
  };
  const std::string whole = Must(Write(kHive, schema, RandomBatch(random, schema, 20)));
  Must(read(whole));
  for (size_t at = 1; at < whole.size(); ++at) {
    EXPECT_THAT(read(whole.substr(0, at)).message(), HasSubstr("/data")) << at;
    std::string damaged = whole;
    damaged[at] = static_cast<char>(damaged[at] ^ (1 + random() % 255));
    if (const Status status = read(damaged); !status.ok()) {
      EXPECT_THAT(status.message(), HasSubstr("/data")) << at;
    }
  }
}

TEST_F(OrcFiles, KeepTheYearMonthAndDayOfJulianDates) {
  const Schema schema = ColumnsOf({Type::Of(Kind::kDate), Type::Of(Kind::kTimestamp)});
  const TextRow modern = {"1582-10-15", "2020-01-02 03:04:05.5"};
  std::string file = Must(Write(Orc(), schema, {{"1000-01-06", "1582-10-14 01:02:03"}, modern}));
  // Adds the calendar to the end of the footer. The postscript starts with the footer's length.
  const size_t postscript = file.size() - 1 - file.back();
  file[postscript + 1] += 2;
  file.insert(postscript, "\x58\x01");
  EXPECT_EQ(Must(Read(file, Orc(), schema)),
            (TextRows{{"1000-01-01", "1582-10-04 01:02:03.0"}, modern}));
}

TEST_F(OrcFiles, RefuseTheOneSecondThatWouldReadBackWrong) {
  const Schema schema = ColumnsOf({Type::Of(Kind::kTimestamp)});
  const TextRows kept = {
      {"1969-12-31 23:59:58.999999"}, {"1969-12-31 23:59:59.000999"}, {"1970-01-01 00:00:00.5"}};
  EXPECT_EQ(Must(Read(Must(Write(Orc(), schema, kept)), Orc(), schema)), kept);
  for (const char* time : {"1969-12-31 23:59:59.001", "1969-12-31 23:59:59.999999"}) {
    EXPECT_THAT(FailureOf(Write(Orc(), schema, {kept[0], {time}})), HasSubstr("row 1: column a"));
  }
}

}  // namespace
}  // namespace ladle
