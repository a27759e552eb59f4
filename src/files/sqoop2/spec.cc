#include "files/sqoop2/spec.h"

#include "values/numbers.h"

namespace ladle::sqoop2_files {

Watermark Watermark::Parse(std::string_view text) {
  const size_t space = text.find(' ');
  return {ParseInteger(text.substr(0, space)), std::string(text.substr(space + 1))};
}

std::string Watermark::Text() const { return fmt::format("{} {}", *newest_millis, *seen); }

}  // namespace ladle::sqoop2_files
