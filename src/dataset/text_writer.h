// Writes CSV and JSON Lines.
#pragma once

#include <memory>
#include <optional>

#include "base/status.h"
#include "dataset/spec.h"
#include "engine/connector.h"
#include "files/data_file.h"
#include "values/rules.h"

namespace ladle::dataset {

struct TextStyle {
  // The file starts with this one's text, in the place of a header.
  std::optional<DataFile> continued;
  bool has_crlf = false;
};

// As OpenFileWriter().
Result<std::unique_ptr<Writer>> OpenTextWriter(const Location& file, const TargetSpec& spec,
                                               const TextStyle& style, const Schema& schema,
                                               const Rules& rules);

}  // namespace ladle::dataset
