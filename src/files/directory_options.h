#pragma once

#include <cstdint>
#include <limits>
#include <string>

#include "files/format.h"

namespace ladle {

// How a directory of part files is written, wherever it is.
struct DirectoryOptions {
  Format format;
  Codec codec = Codec::kNone;
  // Whether to replace a directory that exists, rather than refuse it.
  bool replace = false;
  // Whether the files join those that are there, and go on from their numbers.
  bool append = false;
  // Split 3 is written to `base_name`-m-00003, with the format's extension.
  std::string base_name = "part";
  bool success_marker = true;
  // The length of the longest BLOB or CLOB that stays in its row, in one of Sqoop's formats.
  int64_t inline_lob_limit = std::numeric_limits<int64_t>::max();
  // Where on this machine an import leaves its Avro schema. May be empty.
  std::string code_directory;
  // For text: the size at which a split goes on in another file. 0 is no limit.
  int64_t file_bytes = 0;
};

}  // namespace ladle
