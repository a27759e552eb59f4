#include "engine/merge_source.h"

#include <map>

#include <rapidcheck/gtest.h>

#include "tests/engine/rows_source.h"
#include "tests/support/home.h"
#include "values/printer.h"

namespace ladle {
namespace {

using testing::HasSubstr;

Result<TextRows> Merged(const Schema& schema, const TextRows& older, const TextRows& newer,
                        MergeSpec spec = {}) {
  const ScratchHome home;
  spec.key = "a";
  spec.old_name = "old";
  spec.new_name = "new";
  spec.scratch = home.folder();
  const auto source = MakeMergeSource(std::make_unique<RowsSource>(schema, older),
                                      std::make_unique<RowsSource>(schema, newer), spec, {});
  ARROW_ASSIGN_OR_RAISE(const auto snapshot, source->Pin({}));
  ARROW_ASSIGN_OR_RAISE(const auto reader, source->Read({}, {}));
  TextRows rows;
  while (true) {
    ARROW_ASSIGN_OR_RAISE(const Batch batch, reader->Next());
    if (batch == nullptr) return rows;
    for (int64_t row = 0; row < batch->num_rows(); ++row) {
      TextRow& cells = rows.emplace_back(schema.size());
      for (int i = 0; i < batch->num_columns(); ++i) {
        const ColumnView column(*batch->column_data(i));
        if (!column.IsNull(row)) cells[i] = ValueText(schema[i].type, column, row);
      }
    }
  }
}

TextRow SomeRow(int key) {
  const auto or_null = [](const std::string& text) {
    return *rc::gen::inRange(0, 4) == 0 ? std::nullopt : std::optional(text);
  };
  // Around the size that no longer fits a byte.
  const size_t size = *rc::gen::element(0, 1, 253, 254, 255, 256, 70'000);
  return {std::to_string(key), or_null(std::string(size, 'x')),
          or_null(*rc::gen::element<std::string>("true", "false")),
          or_null(fmt::format("{}.25", *rc::gen::inRange(1, 1000)))};
}

RC_GTEST_PROP(MergeSource, GivesTheNewestRowOfEachKeyInAnyAmountOfMemory, ()) {
  const Schema schema = ColumnsOf({Type::Of(Kind::kInt32), Type::Of(Kind::kString),
                                   Type::Of(Kind::kBoolean), Type::Decimal(20, 2)});
  std::map<std::string, TextRow> newest;
  std::array<TextRows, 2> sides;
  for (TextRows& side : sides) {
    for (const int key : *rc::gen::scale(0.3, rc::gen::unique<std::vector<int>>(rc::gen::resize(
                                                  100, rc::gen::inRange(-50, 50))))) {
      newest[std::to_string(key)] = side.emplace_back(SomeRow(key));
    }
  }
  TextRows expected;
  for (const auto& [key, row] : newest) expected.push_back(row);
  const size_t memory_bytes = *rc::gen::element(1, 2000, 1 << 24);
  RC_ASSERT(Must(Merged(schema, sides[0], sides[1], {.memory_bytes = memory_bytes})) == expected);
}

TEST(MergeSource, RefusesAKeyThatOneSideHasTwiceHoweverFarApart) {
  TextRows rows;
  for (int i = 0; i < 100; ++i) rows.push_back({std::to_string(i % 99)});
  const MergeSpec small = {.memory_bytes = 500};
  EXPECT_THAT(FailureOf(Merged(StringColumns(1), rows, {{"0"}}, small)),
              HasSubstr(R"(old has two rows with a = "0")"));
  EXPECT_THAT(FailureOf(Merged(StringColumns(1), {{"0"}}, rows, small)),
              HasSubstr(R"(new has two rows with a = "0")"));
}

TEST(MergeSource, TakesANumberWithMoreZerosForTheSameKey) {
  const Schema schema = ColumnsOf({Type::Of(Kind::kNumeric)});
  EXPECT_EQ(Must(Merged(schema, {{"1.5"}, {"10"}, {"100"}}, {{"1.50"}, {"10.0"}})),
            (TextRows{{"1.50"}, {"10.0"}, {"100"}}));
}

}  // namespace
}  // namespace ladle
