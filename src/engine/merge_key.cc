#include "engine/merge_key.h"

#include <ranges>
#include <utility>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "values/hive_delimiters.h"
#include "values/numbers.h"
#include "values/printer.h"
#include "values/rejection.h"

namespace ladle {

Result<size_t> FindMergeKey(const Schema& columns, std::string_view name) {
  if (const std::optional<size_t> key = FindColumn(columns, name)) return *key;
  return Error("there is no column {} to merge by; --merge-key takes one of {}", Shown(name),
               fmt::join(columns | std::views::transform(&Column::name), ", "));
}

std::string KeyPhrase(const Column& key, std::string_view text) {
  return fmt::format("{} = {}", key.name,
                     IsNumber(key.type.kind) ? std::string(text) : Shown(text));
}

Status RepeatedKey(std::string_view rows, const Column& key, std::string_view text) {
  return Error("{} has two rows with {}; name a column that is unique with --merge-key", rows,
               KeyPhrase(key, text));
}

KeyPrinter::KeyPrinter(Column key, std::optional<std::string> break_replacement)
    : key_(std::move(key)), break_replacement_(std::move(break_replacement)) {}

Result<std::span<const std::string_view>> KeyPrinter::Print(const ColumnView& column) {
  keys_.resize(column.rows());
  for (int64_t row = 0; row < column.rows(); ++row) {
    if (column.IsNull(row)) {
      ARROW_RETURN_NOT_OK(
          Reject({row, key_.name, std::nullopt, "cannot be the key of a row",
                  "merge by a column that every row has a value for", std::nullopt}));
    }
    if (HasBytes(key_.type.kind)) keys_[row] = column.Bytes(row);
  }
  if (!HasBytes(key_.type.kind)) {
    text_.resize(keys_.size() * kPrintRoom);
    PrintColumn(text_.data(), key_.type, column, keys_);
  }
  if (key_.type.kind == Kind::kNumeric) DropFinalZeros();
  if (key_.type.kind == Kind::kString && break_replacement_) ReplaceBreaks();
  return std::span<const std::string_view>(keys_);
}

// 1.50 is still the same key after its column has gained a digit.
void KeyPrinter::DropFinalZeros() {
  for (std::string_view& key : keys_) {
    if (key.find('.') == std::string_view::npos) continue;
    key = key.substr(0, key.find_last_not_of('0') + 1);
    if (key.ends_with('.')) key.remove_suffix(1);
  }
}

void KeyPrinter::ReplaceBreaks() {
  replaced_.resize(keys_.size());
  for (size_t row = 0; row < keys_.size(); ++row) {
    replaced_[row] = ReplaceHiveDelimiters(keys_[row], *break_replacement_);
    keys_[row] = replaced_[row];
  }
}

}  // namespace ladle
