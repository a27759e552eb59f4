#include "files/nested_columns.h"

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

#include <arrow/array/array_base.h>
#include <arrow/compute/api_vector.h>
#include <arrow/datum.h>
#include <arrow/type.h>
#include <arrow/util/bitmap_builders.h>

#include "values/printer.h"

namespace ladle {

Elements ElementsOf(const arrow::ArrayData& data, Kind kind) {
  Elements elements = {.offsets = std::vector<int32_t>(data.length + 1)};
  std::vector<int32_t>& offsets = elements.offsets;
  const arrow::ArrayData& parent = kind == Kind::kMap ? *data.child_data[0] : data;
  int64_t first = 0;
  if (kind == Kind::kStruct) {
    std::iota(offsets.begin(), offsets.end(), 0);
    first = data.offset;
  } else if (data.length > 0) {
    const auto* stored = data.GetValues<int32_t>(1);
    for (size_t i = 0; i < offsets.size(); ++i) offsets[i] = stored[i] - stored[0];
    first = stored[0] + (kind == Kind::kMap ? parent.offset : 0);
  }
  for (const ColumnData& child : parent.child_data)
    elements.children.push_back(child->Slice(first, offsets.back()));
  return elements;
}

Result<ColumnData> MakeNested(const Type& type, std::span<const uint8_t> is_valid,
                              Elements elements) {
  const std::shared_ptr<arrow::DataType> arrow_type = ToArrow(type);
  arrow::BufferVector buffers(1);
  ARROW_ASSIGN_OR_RAISE(buffers[0], arrow::internal::BytesToBits(is_valid));
  if (type.kind == Kind::kMap) {
    elements.children = {arrow::ArrayData::Make(
        arrow_type->field(0)->type(), elements.offsets.back(), {nullptr}, elements.children, 0)};
  }
  if (type.kind != Kind::kStruct)
    buffers.push_back(arrow::Buffer::FromVector(std::move(elements.offsets)));
  return arrow::ArrayData::Make(arrow_type, std::ssize(is_valid), std::move(buffers),
                                std::move(elements.children));
}

Result<ColumnData> TakeRows(const ColumnData& data, std::vector<int32_t> rows) {
  if (rows.empty()) return data->Slice(0, 0);
  const int64_t count = std::ssize(rows);
  const ColumnData indexes = arrow::ArrayData::Make(
      arrow::int32(), count, {nullptr, arrow::Buffer::FromVector(std::move(rows))}, 0);
  ARROW_ASSIGN_OR_RAISE(const arrow::Datum taken, arrow::compute::Take(data, indexes));
  return taken.array();
}

std::vector<int32_t> UsableEntries(const Type& key_type, const arrow::ArrayData& keys,
                                   RepeatedKey repeated, std::span<int32_t> offsets) {
  const ColumnView view(keys);
  std::vector<std::string> printed(HasBytes(key_type.kind) ? 0 : keys.length);
  std::vector<std::pair<std::string_view, int32_t>> entries;
  std::vector<std::pair<int32_t, int32_t>> winners;  // After the first entry with their key.
  std::vector<int32_t> usable;
  for (int32_t entry = 0; int32_t& end : offsets) {
    entries.clear();
    for (; entry < end; ++entry) {
      if (view.IsNull(entry)) continue;
      if (!printed.empty()) printed[entry] = ValueText(key_type, view, entry);
      entries.emplace_back(printed.empty() ? view.Bytes(entry) : printed[entry], entry);
    }
    std::ranges::sort(entries);
    winners.clear();
    for (size_t i = 0; i < entries.size(); ++i) {
      if (i == 0 || entries[i].first != entries[i - 1].first) {
        winners.emplace_back(entries[i].second, entries[i].second);
      } else if (repeated == RepeatedKey::kLastWins) {
        winners.back().second = entries[i].second;
      }
    }
    std::ranges::sort(winners);
    for (const auto& [place, winner] : winners) usable.push_back(winner);
    end = static_cast<int32_t>(usable.size());
  }
  return usable;
}

Status DropUnusableEntries(const Type& type, Elements& elements) {
  if (type.kind != Kind::kMap) return Status::OK();
  const std::vector<int32_t> usable = UsableEntries(type.children[0].type, *elements.children[0],
                                                    RepeatedKey::kLastWins, elements.offsets);
  if (std::ssize(usable) == elements.children[0]->length) return Status::OK();
  for (ColumnData& child : elements.children) {
    ARROW_ASSIGN_OR_RAISE(child, TakeRows(child, usable));
  }
  return Status::OK();
}

}  // namespace ladle
