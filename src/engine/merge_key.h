// The key of a merge, which is compared by its text.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "values/batch.h"
#include "values/type.h"

namespace ladle {

Result<size_t> FindMergeKey(const Schema& columns, std::string_view name);

// "id = 7"
std::string KeyPhrase(const Column& key, std::string_view text);

// `rows` is what messages call those that have it: a URL, "table orders".
Status RepeatedKey(std::string_view rows, const Column& key, std::string_view text);

// For one thread.
class KeyPrinter {
 public:
  // As MergeSpec::key_break_replacement.
  KeyPrinter(Column key, std::optional<std::string> break_replacement);

  // One for each row, valid as long as `column` and until the next call. Rejects NULL.
  Result<std::span<const std::string_view>> Print(const ColumnView& column);

 private:
  void DropFinalZeros();
  void ReplaceBreaks();

  Column key_;
  std::optional<std::string> break_replacement_;
  std::vector<std::string_view> keys_;
  std::string text_;
  std::vector<std::string> replaced_;
};

}  // namespace ladle
