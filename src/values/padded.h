// "Padded" text or room has ColumnBuilder::kPadding bytes after its end that may be touched.
#pragma once

#include <cstring>
#include <string_view>

#include "values/batch.h"

namespace ladle {

// Copies padded `text` to padded room, and returns its end there. The first `kUsualBytes` go
// whatever its length, which needs no call and no branch. The room may lie in the text's padding.
template <size_t kUsualBytes = ColumnBuilder::kPadding>
char* CopyPadded(char* out, std::string_view text) {
  std::memmove(out, text.data(), kUsualBytes);
  if (text.size() > kUsualBytes) [[unlikely]] {
    std::memmove(out + kUsualBytes, text.data() + kUsualBytes,
                 ColumnBuilder::kPadding - kUsualBytes);
    if (text.size() > ColumnBuilder::kPadding) std::memcpy(out, text.data(), text.size());
  }
  return out + text.size();
}

}  // namespace ladle
