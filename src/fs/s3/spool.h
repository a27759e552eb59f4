#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string_view>
#include <vector>

#include "base/status.h"

namespace ladle::s3 {

// The bytes of one request, kept until the server has them. All spools of the process share a
// fixed amount of memory, and what does not fit goes to a nameless file in TMPDIR.
class Spool {
 public:
  Spool() = default;
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  ~Spool();

  // If the memory is all taken, this waits for as long as sealed spools hold some.
  Status Append(std::string_view bytes);
  // Says that it is complete, and will soon be sent and destroyed. It waits while many are.
  void Seal();

  int64_t size() const { return size_; }
  // From the start. The spool must outlive it.
  std::shared_ptr<std::iostream> Open() const;

 private:
  class Reader;

  Status Spill(std::string_view bytes);

  std::vector<std::unique_ptr<char[]>> blocks_;
  int overflow_ = -1;  // The descriptor of the file that has what follows the blocks.
  int64_t size_ = 0;
  bool is_sealed_ = false;
};

}  // namespace ladle::s3
