#include "fs/file_version.h"

#include "base/archive.h"

namespace ladle {
namespace {

constexpr int64_t kSecondNanos = 1'000'000'000;

}  // namespace

// An object store gives a time in whole seconds, except in a listing.
FileVersion::FileVersion(const Location& file, const Entry& entry)
    : is_listed_(entry.exists()),
      identity_(entry.identity),
      size_(entry.size),
      modified_(entry.modified_nanos / (file.file_system->has_renames() ? 1 : kSecondNanos)) {}

Status FileVersion::CheckUnchanged(const Location& file, const Entry& now) const {
  const FileVersion later(file, now);
  if (!is_listed_ || (later.is_listed_ && later.identity_ == identity_ &&
                      (later.modified_ == modified_ || later.size_ > size_))) {
    return Status::OK();
  }
  return Error("{} was replaced or removed while it was being read; try again", file.url);
}

std::string FileVersion::Stamp() const {
  return fmt::format("{}/{}/{}/{};", is_listed_, identity_, size_, modified_);
}

void Carry(Archive& archive, FileVersion& version) {
  auto& [is_listed, identity, size, modified] = version;
  CarryAll(archive, is_listed, identity, size, modified);
}

}  // namespace ladle
