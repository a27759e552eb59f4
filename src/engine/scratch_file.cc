#include "engine/scratch_file.h"

#include <cerrno>

#include <unistd.h>

#include "base/nameless_file.h"
#include "base/strings.h"

namespace ladle {

std::filesystem::path ScratchFolder(const std::filesystem::path& home) {
  return EnvironmentVariable("TMPDIR").value_or(home);
}

ScratchFile::~ScratchFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

Result<ScratchFile::Block> ScratchFile::Append(std::string_view bytes) {
  const std::scoped_lock lock(mutex_);
  if (descriptor_ < 0) descriptor_ = OpenNamelessFile(directory_);
  if (descriptor_ < 0) return Failure();
  const Block block = {size_, bytes.size()};
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return Failure();
    if (count <= 0) continue;
    bytes.remove_prefix(count);
    size_ += count;
  }
  return block;
}

Status ScratchFile::Read(int64_t offset, std::span<char> room) const {
  while (!room.empty()) {
    const ssize_t count = pread(descriptor_, room.data(), room.size(), offset);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return Failure();
    offset += count;
    room = room.subspan(count);
  }
  return Status::OK();
}

Status ScratchFile::Failure() const {
  return SystemError(fmt::format("cannot {} in {}, which needs room for all the rows", purpose_,
                                 directory_.string()));
}

}  // namespace ladle
