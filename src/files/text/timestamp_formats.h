#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/status.h"

namespace ladle::text {

// A table's timestamp.formats: Joda's patterns, and "millis". For one thread.
class TimestampFormats {
 public:
  static Result<std::unique_ptr<TimestampFormats>> Make(std::span<const std::string> patterns);
  virtual ~TimestampFormats() = default;

  // By the first that takes all of `text`. As in Hive, a time with an offset is shown in UTC, and
  // a fraction is cut to milliseconds.
  virtual std::optional<int64_t> Parse(std::string_view text) = 0;

  // Refuses a timestamp in the usual form that a pattern would take for another.
  Status CheckReadsBack(int64_t row, std::string_view column, std::string_view printed);
};

}  // namespace ladle::text
