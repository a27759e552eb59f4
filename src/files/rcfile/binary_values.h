// The fields of LazyBinaryColumnarSerDe. One of no bytes is NULL. Inside a field, each string and
// each nested value has its size in front, and the NULLs of a nested value are shown by bits.
#pragma once

#include <memory>
#include <string_view>

#include "base/status.h"
#include "files/text/decoder.h"

namespace ladle::rcfile {

// Stands for an empty string, but not for an empty varchar or binary.
inline constexpr std::string_view kEmptyString = "\xBF";

// In the first four bytes of a timestamp, says that more follow.
inline constexpr uint32_t kHasMore = uint32_t{1} << 31;

// Nanoseconds are stored with their nine digits in reverse.
constexpr int64_t ReverseNanos(int64_t digits) {
  int64_t reversed = 0;
  for (int i = 0; i < 9; ++i, digits /= 10) reversed = reversed * 10 + digits % 10;
  return reversed;
}

Result<std::unique_ptr<text::ColumnDecoder>> MakeBinaryDecoder(const Column& column,
                                                               const Rules& rules);

// Fills a cell for each row. Refuses a value that would read back as NULL.
Status EncodeBinary(const Column& column, const ColumnData& data, const Rules& rules,
                    text::Cells cells, text::Scratch& scratch);

}  // namespace ladle::rcfile
