#pragma once

#include <cstring>
#include <string_view>

#include "dataset/records.h"
#include "files/byte_buffer.h"
#include "files/text/bytes.h"

namespace ladle::dataset {

// Goes through the fields of records that ScanRecord() has made plain, each with LF after it. It
// takes out their quotes in place. The caller knows how many fields there are.
class Fields {
 public:
  struct Field {
    std::string_view text;  // Padded.
    bool is_quoted = false;
  };

  Fields(ByteBuffer& records, const Dialect& dialect)
      : end_(records.Reserve(0)), at_(end_ - records.size()), dialect_(dialect) {}

  Field Next() {
    if (*at_ == dialect_.quote && dialect_.quote != kNoCharacter) return {NextQuoted(), true};
    const std::string_view field(at_, text::FindEither({at_, end_}, dialect_.separator, '\n'));
    at_ += field.size() + 1;
    return {field};
  }

 private:
  std::string_view NextQuoted() {
    const char quote = dialect_.quote;
    char* const begin = ++at_;
    for (char* out = begin;;) {
      const size_t size = text::FindEither({at_, end_}, quote, quote);
      if (out != at_) std::memmove(out, at_, size);
      out += size;
      // Past the quote, and past its double or the end of the field.
      at_ += size + 2;
      if (at_[-1] != quote) return {begin, out};
      *out++ = quote;
    }
  }

  char* end_;
  char* at_;
  Dialect dialect_;
};

}  // namespace ladle::dataset
