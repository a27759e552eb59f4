#pragma once

#include <string>

#include <unicode/ucnv.h>

#include "base/status.h"
#include "files/format.h"
#include "files/text/bytes.h"
#include "values/rules.h"

namespace ladle::serde {

// A table's serialization.encoding. Whole rows are converted, since the second byte of a character
// may be that of a delimiter. For one thread.
class Charset {
 public:
  // Refuses one in which lines cannot be found by their bytes, such as UTF-16.
  static Result<Charset> Open(const HiveText& format, const Rules& rules);

  // Bytes that mean nothing become U+FFFD, and are counted. An export refuses them.
  Status ToUtf8(text::Cells rows, text::Scratch& scratch);
  // Refuses a character that the encoding lacks.
  Status FromUtf8(text::Cells rows, text::Scratch& scratch);

 private:
  std::string name_;
  bool is_strict_ = false;
  Rules rules_;
  // The first stops where the second puts a substitute.
  icu::LocalUConverterPointer exact_;
  icu::LocalUConverterPointer lenient_;
};

}  // namespace ladle::serde
