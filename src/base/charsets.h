// Character sets other than UTF-8, through ICU.
#pragma once

#include <cstdint>
#include <string_view>

#include <unicode/ucnv.h>

namespace ladle {

struct ByteOrderMark {
  const char* charset = nullptr;  // Null if there is no mark.
  int32_t size = 0;
};

ByteOrderMark FindByteOrderMark(std::string_view start);

bool NamesUtf8(const char* charset);

// One that stops at bytes which are not text, and does not replace them. Null if there is no such
// character set.
icu::LocalUConverterPointer OpenStrictDecoder(const char* charset);

}  // namespace ladle
