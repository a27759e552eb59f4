// The lines of a file of bad rows, as a Source. engine/bad_row.h writes them.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "engine/connector.h"
#include "values/rules.h"

namespace ladle::dataset {

struct MendedRows {
  std::string name;  // For messages.
  std::string text;  // All of the file. Its first line is passed over.
  // Gives the columns, from any that the Sink declares.
  std::function<Schema(const std::optional<Schema>&)> choose_columns;
};

std::unique_ptr<Source> MakeSource(MendedRows rows, Rules rules);

}  // namespace ladle::dataset
