#include "tests/files/random_rows.h"
#include "tests/files/text_folder.h"

namespace ladle {
namespace {

using testing::HasSubstr;
using RcFiles = TextFolder;

TEST_F(RcFiles, GiveEveryRowOnceWhereverTheyAreCut) {
  const Schema schema = StringColumns(2);
  const auto writer = Must(OpenFileWriter(At("large"), RcFile(), Codec::kLz4, schema, rules));
  TextRows keys;
  for (int i = 0; i < 20; ++i) {
    keys.push_back({std::to_string(i)});
    Must(writer->Write(*BatchOf(schema, {{keys[i][0], std::string(1 << 20, 'x')}})));
  }
  const DataFile file = {At("large"), Must(writer->Finish()).bytes};
  TextRows read;
  int filled = 0;
  for (int64_t begin = 0, step = 13; begin < file.size; begin += step, step += step / 8) {
    const TextRows more = Must(Read({file, begin, begin + step}, RcFile(), StringColumns(1)));
    read.insert(read.end(), more.begin(), more.end());
    filled += more.empty() ? 0 : 1;
  }
  EXPECT_EQ(read, keys);
  EXPECT_GT(filled, 5);
}

TEST_F(RcFiles, GiveNullForColumnsThatTheyLack) {
  const std::string content = Must(Write(RcFile(), StringColumns(1), {{""}, {std::nullopt}}));
  EXPECT_EQ(Must(Read(content, RcFile(), StringColumns(2))),
            (TextRows{{"", std::nullopt}, {std::nullopt, std::nullopt}}));
}

TEST_F(RcFiles, NameTheRowThatIsOfAnotherSerde) {
  const Schema schema = ColumnsOf({Type::Of(Kind::kInt32)});
  const std::string content = Must(Write(RcFile{.is_binary = false}, schema, {{"1"}, {"123"}}));
  EXPECT_THAT(FailureOf(Read(content, RcFile(), schema)), HasSubstr("/data row 2: column a"));
}

TEST_F(RcFiles, AreNamedIfCutAndSurviveAnyChangedByte) {
  Random random(2);  // NOLINT(bugprone-random-generator-seed): the same on every run.
  const Type text = Type::Of(Kind::kString);
  const Schema schema = ColumnsOf(
      {text, Type::Decimal(20, 2), Type::Of(Kind::kTimestamp),
       Type::Map(Type::Of(Kind::kInt32), Type::Struct(ColumnsOf({text, Type::List(text)})))});
  const auto read = [&](std::string_view content) {
    const DataFile file = Put(content);
    return ReadBatches({file, 0, file.size}, RcFile(), schema, {0, 1, 2, 3}).status();
  };
  const Batch rows = RandomBatch(random, schema, 20);
  const size_t header_bytes = Must(Write(RcFile(), schema, rows->Slice(0, 0))).size();
  const std::string whole = Must(Write(RcFile(), schema, rows));
  Must(read(whole));
  for (size_t at = 1; at < whole.size(); ++at) {
    if (at != header_bytes)
      EXPECT_THAT(read(whole.substr(0, at)).message(), HasSubstr("/data")) << at;
    std::string damaged = whole;
    damaged[at] = static_cast<char>(damaged[at] ^ (1 + random() % 255));
    if (const Status status = read(damaged); !status.ok()) {
      EXPECT_THAT(status.message(), HasSubstr("/data")) << at;
    }
  }
}

}  // namespace
}  // namespace ladle
