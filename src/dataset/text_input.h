#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <unicode/ucnv.h>

#include "base/status.h"
#include "files/data_file.h"
#include "files/text/window.h"

namespace ladle::dataset {

// A piece of a file's text, as UTF-8 with no byte-order mark, that moves forward through it.
class TextInput {
 public:
  // A mark beats `encoding`. An `offset` other than 0 must be one that can_seek() vouched for.
  // If it `passes_faults`, text that should be UTF-8 is given as it is, for its rows to be judged.
  static Result<TextInput> Open(const DataFile& file, const std::string& encoding, int64_t offset,
                                bool passes_faults = false);

  // Padded. It ends before any bytes that cannot be decoded.
  std::string_view text() const { return text_; }
  bool is_last() const { return is_last_; }
  bool is_utf8() const { return converter_.isNull() != 0; }
  // Whether offset() counts the file's own bytes.
  bool can_seek() const { return is_utf8() && !is_compressed_; }
  int64_t offset() const { return window_.offset() + mark_bytes_; }

  // Drops the first `count` bytes and reads more. What is left starts on `line`, for a failure.
  Status Advance(size_t count, int64_t line);

 private:
  void Validate(size_t known_bytes);
  void Decode();

  std::string url_;
  std::string encoding_;
  bool is_compressed_ = false;
  bool passes_faults_ = false;
  text::Window window_;
  int32_t mark_bytes_ = 0;  // At the window's start.
  icu::LocalUConverterPointer converter_;
  std::u16string units_;
  std::string decoded_;
  std::string_view text_;
  bool is_last_ = false;
  bool is_stuck_ = false;
};

// Counts LF, CRLF and CR.
int64_t CountLineEnds(std::string_view text);

}  // namespace ladle::dataset
