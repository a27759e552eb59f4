// What is at a target's path, and what the mode makes of it.
#pragma once

#include <cstdint>
#include <optional>

#include "base/status.h"
#include "dataset/spec.h"
#include "dataset/text_writer.h"
#include "fs/file_system.h"
#include "values/rules.h"

namespace ladle::dataset {

struct Target {
  enum class Shape { kStream, kFile, kDirectory };

  Location place;
  TargetSpec spec;
  Shape shape = Shape::kStream;
  Entry present;

  // The rest is about the rows that are appended to.
  std::optional<Schema> columns;  // Without the keys. Those of CSV have only their names.
  TextStyle style;
  uint64_t first_part = 0;
};

// Refuses a place that the mode must not touch, and files that new ones would not go with.
Result<Target> InspectTarget(const Location& place, TargetSpec spec, const Rules& rules);

// The files of a directory are named so, then a dash and a number.
inline constexpr std::string_view kPartName = "part";

}  // namespace ladle::dataset
