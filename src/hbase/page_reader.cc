#include "hbase/page_reader.h"

#include <algorithm>
#include <optional>
#include <unordered_map>

#include <arrow/buffer.h>
#include <arrow/type.h>

#include "base/strings.h"
#include "hbase/address.h"
#include "values/parser.h"

namespace ladle::hbase {
namespace {

// A batch of a wide table must not be mostly NULLs' room.
constexpr size_t kMostFields = 256 * size_t{1024};

ColumnData BytesColumn(ColumnBuilder& builder, Fields fields) {
  const auto rows = std::ssize(fields);
  builder.Start(rows);
  for (int64_t row = 0; row < rows; ++row) {
    if (fields[row].data() == nullptr) {
      builder.SetNull(row);
    } else {
      builder.SetBytes(row, fields[row]);
    }
  }
  return builder.Finish(rows);
}

ColumnData MapColumn(const Pick& pick, std::span<const Row> rows) {
  std::vector<int32_t> offsets = {0};
  std::vector<std::string_view> qualifiers;
  std::vector<std::string_view> values;
  for (const Row& row : rows) {
    for (const Cell& cell : row.cells) {
      if (!cell.name.starts_with(pick.cell)) continue;
      qualifiers.push_back(QualifierOf(cell.name));
      values.push_back(cell.value);
    }
    offsets.push_back(static_cast<int32_t>(values.size()));
  }
  ColumnBuilder key_builder(pick.column.type.children[0].type);
  ColumnBuilder value_builder(pick.column.type.children[1].type);
  const auto type = ToArrow(pick.column.type);
  auto entries = arrow::ArrayData::Make(
      type->field(0)->type(), std::ssize(values), {nullptr},
      {BytesColumn(key_builder, qualifiers), BytesColumn(value_builder, values)}, /*null_count=*/0);
  return arrow::ArrayData::Make(type, std::ssize(rows),
                                {nullptr, arrow::Buffer::FromVector(std::move(offsets))},
                                {std::move(entries)}, /*null_count=*/0);
}

class PageReader final : public Reader {
 public:
  PageReader(const std::vector<Pick>& picks, const Rules& rules, std::function<Status(Page&)> next)
      : next_(std::move(next)) {
    Schema schema;
    columns_.reserve(picks.size());
    for (const Pick& pick : picks) {
      schema.push_back(pick.column);
      Output& output = columns_.emplace_back(pick);
      const Kind kind = pick.column.type.kind;
      if (kind == Kind::kMap) continue;
      if (kind == Kind::kString || kind == Kind::kBinary) {
        output.builder.emplace(pick.column.type);
      } else {
        output.parser.emplace(pick.column, rules, ColumnParser::kApplyOffsets);
      }
      const auto [found, is_new] = slot_of_.try_emplace(output.pick.cell, slots_.size());
      if (is_new) slots_.push_back({.cell = output.pick.cell});
      output.slot = found->second;
    }
    arrow_schema_ = ToArrow(schema);
    most_rows_ = std::max<size_t>(kMostFields / std::max<size_t>(picks.size(), 1), 1);
  }

  Result<Batch> Next() override {
    if (unread_.empty()) {
      ARROW_RETURN_NOT_OK(next_(page_));
      unread_ = page_.rows();
      if (unread_.empty()) return nullptr;
    }
    rows_ = unread_.first(std::min(unread_.size(), most_rows_));
    unread_ = unread_.subspan(rows_.size());
    Distribute();
    std::vector<ColumnData> columns;
    for (Output& output : columns_) {
      if (output.builder) {
        columns.push_back(BytesColumn(*output.builder, slots_[output.slot].fields));
      } else if (output.parser) {
        ARROW_ASSIGN_OR_RAISE(columns.emplace_back(),
                              output.parser->Parse(slots_[output.slot].fields));
      } else {
        columns.push_back(MapColumn(output.pick, rows_));
      }
    }
    return arrow::RecordBatch::Make(arrow_schema_, std::ssize(rows_), std::move(columns));
  }

  std::string Locate(int64_t row) override { return "row " + Shown(rows_[row].key); }

 private:
  struct Output {
    explicit Output(Pick own) : pick(std::move(own)) {}

    Pick pick;
    size_t slot = 0;
    std::optional<ColumnBuilder> builder;
    std::optional<ColumnParser> parser;
  };

  // What the rows have in one cell.
  struct Slot {
    std::string_view cell;
    std::vector<std::string_view> fields = {};
    size_t follower = 0;  // The slot of the cell that last came after this one.
  };

  void Distribute() {
    if (slots_.empty()) return;
    for (Slot& slot : slots_) {
      slot.fields.assign(rows_.size(), {});
      for (size_t i = 0; slot.cell.empty() && i < rows_.size(); ++i) slot.fields[i] = rows_[i].key;
    }
    // Rows mostly have the same cells, so the guess spares the search.
    Slot* last = slots_.data();
    for (size_t i = 0; i < rows_.size(); ++i) {
      for (const Cell& cell : rows_[i].cells) {
        if (slots_[last->follower].cell != cell.name) {
          const auto found = slot_of_.find(cell.name);
          if (found == slot_of_.end()) continue;
          last->follower = found->second;
        }
        last = &slots_[last->follower];
        last->fields[i] = cell.value;
      }
    }
  }

  std::function<Status(Page&)> next_;
  std::vector<Output> columns_;
  std::vector<Slot> slots_;
  std::unordered_map<std::string_view, size_t> slot_of_;
  std::shared_ptr<arrow::Schema> arrow_schema_;
  size_t most_rows_ = 0;
  Page page_;
  std::span<const Row> unread_;
  std::span<const Row> rows_;  // Of the latest batch.
};

}  // namespace

std::unique_ptr<Reader> MakePageReader(const std::vector<Pick>& picks, const Rules& rules,
                                       std::function<Status(Page&)> next) {
  return std::make_unique<PageReader>(picks, rules, std::move(next));
}

}  // namespace ladle::hbase
