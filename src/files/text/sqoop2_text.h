#pragma once

#include <string>

namespace ladle::text {

// The CSV of Sqoop 2, of which only the NULL marker can be chosen.
struct Sqoop2Text {
  std::string null_marker;
  // Whether there is one column, whose values are whole lines as they are written.
  bool is_lines = false;
};

}  // namespace ladle::text
