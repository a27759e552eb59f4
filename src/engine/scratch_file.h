#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

#include "base/status.h"

namespace ladle {

// TMPDIR, or else Ladle's home.
std::filesystem::path ScratchFolder(const std::filesystem::path& home);

// A local file for rows that wait. It has no name, so not even a kill leaves it behind. It is
// created when it is first written. Thread-safe.
class ScratchFile {
 public:
  struct Block {
    int64_t offset = 0;
    size_t size = 0;
  };

  // A failure says "cannot `purpose` in `directory`".
  ScratchFile(std::filesystem::path directory, std::string purpose)
      : directory_(std::move(directory)), purpose_(std::move(purpose)) {}
  ~ScratchFile();
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;

  Result<Block> Append(std::string_view bytes);
  Status Read(int64_t offset, std::span<char> room) const;

 private:
  Status Failure() const;

  std::filesystem::path directory_;
  std::string purpose_;
  std::mutex mutex_;
  int descriptor_ = -1;
  int64_t size_ = 0;
};

}  // namespace ladle
