// What Avro files and both kinds of SequenceFile promise alike.
#include <random>

#include "files/avro/columns.h"
#include "files/java_clock.h"
#include "files/writables.h"
#include "tests/files/text_folder.h"
#include "values/datetime.h"

namespace ladle {
namespace {

using testing::HasSubstr;
using Random = std::mt19937_64;

struct Sample {
  Type type;
  std::vector<std::string> values;
};

const std::vector<Sample>& Samples() {
  static const std::vector<Sample> samples = {
      {Type::Of(Kind::kBoolean), {"true", "false"}},
      {Type::Of(Kind::kInt8), {"-128", "127"}},
      {Type::Of(Kind::kInt32), {"0", "-2147483648", "2147483647", "64", "-65"}},
      {Type::Of(Kind::kInt64), {"-9223372036854775808", "9223372036854775807"}},
      {Type::Of(Kind::kFloat), {"1.1", "-0.0", "NaN"}},
      {Type::Of(Kind::kDouble), {"4.9E-324", "-Infinity"}},
      {Type::Decimal(38, 2),
       {"0.00", "1.28", "-1.29", "92233720368547758.07", "-" + std::string(36, '9') + ".99"}},
      {Type::Of(Kind::kString), {"", "a\n,é😀", std::string(127, 'x'), std::string(300, 'y')}},
      {Type::Of(Kind::kBinary), {"", "00 ff 0a"}},
      {Type::Of(Kind::kDate),
       {"0001-01-01", "1582-10-04", "1582-10-15", "1900-01-01", "9999-12-31"}},
      {Type::Of(Kind::kTimestamp),
       {"0001-01-01 00:00:00.0", "1969-12-31 23:59:59.999", "9999-12-31 23:59:59.999"}},
  };
  return samples;
}

struct Table {
  Schema schema;
  TextRows rows;
};

Table RandomTable(Random& random, size_t rows) {
  std::vector<const Sample*> samples(1 + random() % 8);
  std::vector<Type> types;
  for (const Sample*& sample : samples) {
    sample = &Samples()[random() % Samples().size()];
    types.push_back(sample->type);
  }
  Table table = {ColumnsOf(types), TextRows(rows)};
  for (TextRow& row : table.rows) {
    for (const Sample* sample : samples) {
      const size_t choice = random() % (sample->values.size() + 1);
      row.push_back(choice == 0 ? std::nullopt : std::optional(sample->values[choice - 1]));
    }
  }
  return table;
}

class Containers : public TextFolder, public testing::WithParamInterface<Format> {};

TEST_P(Containers, GiveBackRandomRowsWithEachCodec) {
  Random random(1);  // NOLINT(bugprone-random-generator-seed): the same cases on every run.
  rules.zone = Must(TimeZone::Named("America/Sao_Paulo"));
  for (int round = 0; round < 12; ++round) {
    for (const Codec codec :
         {Codec::kNone, Codec::kDeflate, Codec::kSnappy, Codec::kBzip2, Codec::kZstd}) {
      const auto [schema, rows] = RandomTable(random, round * round);
      EXPECT_EQ(Must(Read(Must(Write(GetParam(), schema, rows, codec)), GetParam(), schema)), rows);
    }
  }
}

TEST_P(Containers, GiveEachRowOnceWhereverTheyAreDivided) {
  const Schema schema = StringColumns(1);
  TextRows rows;
  for (int i = 0; i < 40; ++i) rows.push_back({fmt::format("{:50000}", i)});
  for (const Codec codec : {Codec::kNone, Codec::kZstd}) {
    const std::string content = Must(Write(GetParam(), schema, rows, codec));
    const DataFile file = Put(content);
    // The places near the last marker, and a few others.
    const std::string marker = content.substr(content.size() - 16);
    const size_t last = std::holds_alternative<Avro>(GetParam())
                            ? content.rfind(marker, content.size() - 17)
                            : content.rfind("\xFF\xFF\xFF\xFF") + 4;
    std::vector<int64_t> cuts = {0, 1, 30, file.size / 3, file.size - 1, file.size};
    for (int64_t near = -5; near < 20; ++near) cuts.push_back(static_cast<int64_t>(last) + near);
    std::ranges::sort(cuts);
    TextRows read;
    for (size_t i = 1; i < cuts.size(); ++i) {
      std::ranges::move(Must(Read({file, cuts[i - 1], cuts[i]}, GetParam(), schema)),
                        std::back_inserter(read));
    }
    EXPECT_TRUE(read == rows) << read.size();
  }
}

TEST_P(Containers, NameTheFileIfTheyRefuseRandomDamage) {
  Random random(2);  // NOLINT(bugprone-random-generator-seed): the same cases on every run.
  int refused = 0;
  for (int round = 0; round < 20; ++round) {
    const auto [schema, rows] = RandomTable(random, 20);
    const std::string whole =
        Must(Write(GetParam(), schema, rows, round % 4 == 0 ? Codec::kSnappy : Codec::kNone));
    for (int trial = 0; trial < 50; ++trial) {
      std::string damaged = whole;
      damaged[random() % damaged.size()] = static_cast<char>(random());
      if (trial % 5 == 0) damaged.resize(1 + random() % damaged.size());
      const Result<TextRows> read = Read(damaged, GetParam(), schema);
      if (read.ok()) continue;
      EXPECT_THAT(FailureOf(read), HasSubstr("/data"));
      ++refused;
    }
  }
  EXPECT_GT(refused, 300);
}

INSTANTIATE_TEST_SUITE_P(Formats, Containers,
                         testing::Values(Avro{.import = {.class_name = "t"}},
                                         Avro{.import = {.class_name = "t", .native_types = true}},
                                         SequenceFile{"t"}, HiveText{.in_sequence_file = true}));

using SequenceFiles = TextFolder;

TEST_F(SequenceFiles, KeepTheScaleOfEachNumber) {
  const Schema schema = ColumnsOf({Type::Of(Kind::kNumeric)});
  const TextRows rows = {{"1.500"},
                         {"-7"},
                         {"0." + std::string(50, '0') + "1"},
                         {"-0.0" + std::string(60, '3')},
                         {std::string(70, '9')}};
  const SequenceFile format = {"t"};
  EXPECT_EQ(Must(Read(Must(Write(format, schema, rows)), format, schema)), rows);
}

TEST(Writables, HaveHadoopsIntegers) {
  using namespace std::string_literals;
  for (const auto& [value, bytes] : std::map<int64_t, std::string>{{127, "\x7F"},
                                                                   {-112, "\x90"},
                                                                   {128, "\x8F\x80"},
                                                                   {256, "\x8E\1\0"s},
                                                                   {-113, "\x87\x70"}}) {
    std::string written;
    writables::AppendVint(written, value);
    EXPECT_EQ(written, bytes);
    std::string_view rest = written;
    EXPECT_EQ(writables::TakeVint(rest), value);
  }
}

TEST(JulianDates, KeepTheirYearMonthAndDay) {
  // As java.sql.Date.valueOf() gives them.
  EXPECT_EQ(FromJulianDate(-719'164), kFirstDate);
  EXPECT_EQ(FromJulianDate(-141'428), ToDays({1582, 10, 4}));
  EXPECT_EQ(FromJulianDate(-141'427), ToDays({1582, 10, 15}));
}

TEST(AvroSchemas, GiveNoDefaultThatItsTypeCannotHold) {
  const auto suits = [](std::string_view type, std::string_view value) {
    const auto record = Must(avro::ParseSchema(fmt::format(
        R"({{"type":"record","name":"r","fields":[{{"name":"a","type":"{}","default":{}}}]}})",
        type, value)));
    return avro::EncodeDefault(record->parts[0]).ok();
  };
  EXPECT_TRUE(suits("int", "-2147483648"));
  EXPECT_FALSE(suits("int", "2147483648"));
  EXPECT_TRUE(suits("long", "9223372036854775807"));
  EXPECT_FALSE(suits("long", "9223372036854775808"));
}

TEST(AvroSchemas, RefuseDefaultsThatMultiply) {
  std::string type =
      R"({"type":"record","name":"r0","fields":[{"name":"a","type":"int","default":1}]})";
  for (int i = 1; i < 20; ++i) {
    type =
        fmt::format(R"({{"type":"record","name":"r{}","fields":[{{"name":"a",)"
                    R"("default":[{{}},{{}},{{}},{{}}],"type":{{"type":"array","items":{}}}}}]}})",
                    i, type);
  }
  EXPECT_THAT(FailureOf(avro::EncodeDefault(Must(avro::ParseSchema(type))->parts[0])),
              HasSubstr("more than 200000 values"));
}

TEST(AvroSchemas, PastALimitAreRefused) {
  std::string deep = R"("int")";
  // Each level doubles the number of columns.
  std::string wide = R"({"type":"record","name":"r0","fields":[{"name":"a","type":"int"}]})";
  for (int i = 1; i < 70; ++i) {
    deep = fmt::format(R"({{"type":"array","items":{}}})", deep);
    if (i > 25) continue;
    wide = fmt::format(R"({{"type":"record","name":"r{}","fields":[{{"name":"a","type":{}}},)"
                       R"({{"name":"b","type":"r{}"}}]}})",
                       i, wide, i - 1);
  }
  EXPECT_THAT(FailureOf(avro::ParseSchema(deep)), HasSubstr("nested deeper than 64"));
  EXPECT_THAT(FailureOf(avro::ParseSchema(wide)), HasSubstr("more than 200000 parts"));
}

}  // namespace
}  // namespace ladle
