// What a refusal keeps of the input, so that its row can be set aside as it came.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/status.h"

namespace ladle {

using TextOrNull = std::optional<std::string>;

// A row that could not be taken apart into its columns.
struct Original {
  using Fields = std::vector<TextOrNull>;

  std::vector<std::string> names;  // Of the columns that it was to fill, in order.
  // Its fields, without their quotes and escapes; or the line, if it has none that can be trusted.
  std::variant<Fields, std::string> text;
};

// `failure` must be about a row. One that has an Original keeps it.
Status WithOriginal(const Status& failure, Original original);

// Each is null if the failure has none, and lasts as long as that.
const Original* OriginalOf(const Status& failure);
const TextOrNull* RefusedValueOf(const Status& failure);

}  // namespace ladle
