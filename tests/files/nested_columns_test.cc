#include <arrow/table.h>

#include "tests/files/random_rows.h"
#include "tests/files/text_folder.h"

namespace ladle {
namespace {

using testing::HasSubstr;

struct Case {
  std::string name;
  Format format;
  // Text cannot tell an array of one empty string, or of one NULL, from other values.
  bool may_refuse = false;
};

class AnyFormat : public TextFolder, public testing::WithParamInterface<Case> {};

TEST_P(AnyFormat, GivesBackAnyRowsThatItTakesWhereverTheFileIsCut) {
  const auto& [name, format, may_refuse] = GetParam();
  const bool has_lines = NameOf(format) == "text";
  Random random(3);  // NOLINT(bugprone-random-generator-seed): the same on every run.
  int kept = 0;
  for (int round = 0; round < 60; ++round) {
    const Schema schema =
        ColumnsOf({RandomType(random, 3), RandomType(random, 1), RandomType(random, 0)});
    const Batch rows = RandomBatch(random, schema, round % 29 == 1 ? 5000 : 4 + random() % 20)
                           ->Slice(random() % 4);
    const Codec codec = has_lines || round % 2 == 0 ? Codec::kNone : Codec::kSnappy;
    const Result<std::string> content = Write(format, schema, rows, codec);
    if (!content.ok() && may_refuse) {
      EXPECT_THAT(content.status().message(), HasSubstr("would read back as"));
      continue;
    }
    const DataFile file = Put(Must(content));
    const std::vector<int> wanted = round % 3 == 0 ? std::vector{2, 0} : std::vector{0, 1, 2};
    const int64_t cut = 1 + random() % (file.size - 1);
    std::vector<Batch> batches = Must(ReadBatches({file, 0, cut}, format, schema, wanted));
    for (const Batch& batch : Must(ReadBatches({file, cut, file.size}, format, schema, wanted)))
      batches.push_back(batch);
    const auto read = Must(arrow::Table::FromRecordBatches(batches));
    Must(read->ValidateFull());
    ASSERT_TRUE(Must(read->CombineChunksToBatch())->Equals(*Must(rows->SelectColumns(wanted))))
        << round << ToString(Type::Struct(schema));
    ++kept;
  }
  EXPECT_GE(kept, 20);
}

INSTANTIATE_TEST_SUITE_P(
    NestedColumns, AnyFormat,
    testing::Values(
        Case{"Text", HiveText(), true}, Case{"Sequence", HiveText{.in_sequence_file = true}, true},
        Case{"MultiDelimited", HiveText{.serde = MultiDelimitedRows{"|+|"}}, true},
        Case{"Gbk", HiveText{.encoding = "GBK"}, true}, Case{"Json", HiveText{.serde = JsonRows()}},
        Case{"Openx", HiveText{.serde = JsonRows{.is_openx = true}}},
        Case{"JsonInSequence", HiveText{.in_sequence_file = true, .serde = JsonRows()}},
        Case{"Columnar", RcFile{.is_binary = false}, true}, Case{"BinaryColumnar", RcFile(), true},
        Case{"Parquet", Parquet{.hive_timestamps = true}}),
    [](const auto& each) { return each.param.name; });

}  // namespace
}  // namespace ladle
