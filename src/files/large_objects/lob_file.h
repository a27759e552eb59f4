// Sqoop's file of large objects: a header, the objects, and an index. A marker starts each part.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/io/interfaces.h>

#include "base/status.h"
#include "files/byte_input.h"
#include "files/data_file.h"
#include "files/large_objects/reference.h"

namespace ladle {

class LobFileReader {
 public:
  static Result<LobFileReader> Open(const DataFile& file);

  // The object lasts until the next call.
  Result<std::string_view> Read(const LobReference& reference);

 private:
  // In bytes, of the text that starts here and has so many UTF-16 units.
  Result<int64_t> SizeOfText(int64_t units);

  ByteInput input_;
  std::string marker_;
  bool holds_text_ = false;
};

class LobFileWriter {
 public:
  static Result<LobFileWriter> Open(const Location& file, bool holds_text);

  // Returns where it starts. `length` is as in a reference.
  Result<int64_t> Add(std::string_view object, int64_t length);
  Status Finish();

 private:
  std::shared_ptr<arrow::io::OutputStream> out_;
  std::string marker_;
  std::vector<int64_t> starts_;  // Of each object, and of what follows the last.
};

}  // namespace ladle
