#pragma once

#include <cstdint>
#include <string>

#include "base/status.h"
#include "fs/file_system.h"

namespace ladle {

// A file as it was listed. A reader that opens files long after that keeps one of each, so as
// never to mix the files of a directory with those that have replaced them.
class FileVersion {
 public:
  // Of a file that was not listed. Any other passes for it.
  FileVersion() = default;
  FileVersion(const Location& file, const Entry& entry);

  // A log that has only grown passes, as it is read up to where it ended.
  Status CheckUnchanged(const Location& file, const Entry& now) const;

  // Differs for a file that has grown, too.
  std::string Stamp() const;

 private:
  friend void Carry(class Archive& archive, FileVersion& version);

  bool is_listed_ = false;
  std::string identity_;
  int64_t size_ = 0;
  int64_t modified_ = 0;
};

}  // namespace ladle
