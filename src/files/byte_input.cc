#include "files/byte_input.h"

#include <algorithm>
#include <cstring>
#include <random>

namespace ladle {
namespace {

constexpr int64_t kReadBytes = int64_t{128} * 1024;

}  // namespace

Status RowTooLarge() {
  return Error("a row is over this format's limit of {} MiB", kMostBlockBytes >> 20);
}

std::string NewMarker() {
  std::random_device random;
  std::string marker(kMarkerBytes, '\0');
  std::ranges::generate(marker, [&] { return static_cast<char>(random()); });
  return marker;
}

Result<ByteInput> ByteInput::Open(const DataFile& file, std::string_view format,
                                  std::string_view magic) {
  ByteInput input;
  input.file_ = file;
  input.format_ = format;
  ARROW_ASSIGN_OR_RAISE(input.input_, file.location.Open());
  ARROW_ASSIGN_OR_RAISE(const std::string_view head, input.Peek(std::ssize(magic)));
  if (!magic.starts_with(head)) {
    return Error("{} is not {}; move it out of the directory", file.location.url, format);
  }
  ARROW_RETURN_NOT_OK(input.Take(std::ssize(magic)));
  return input;
}

Result<std::string_view> ByteInput::Peek(int64_t size) {
  size = std::min(size, file_.size - offset_);
  if (size <= 0) return std::string_view("");
  if (offset_ < buffered_from_ || offset_ + size > buffered_until_) {
    const int64_t wanted = std::min(size + kReadBytes, file_.size - offset_);
    const bool overlaps = offset_ >= buffered_from_ && offset_ < buffered_until_;
    const int64_t kept = overlaps ? buffered_until_ - offset_ : 0;
    const char* const kept_bytes = buffer_.get() + (overlaps ? offset_ - buffered_from_ : 0);
    std::unique_ptr<char[]> outgrown;
    if (wanted > capacity_) {
      capacity_ = wanted + kReadBytes;
      outgrown = std::exchange(buffer_, std::make_unique_for_overwrite<char[]>(capacity_));
    }
    if (kept > 0) std::memmove(buffer_.get(), kept_bytes, kept);
    buffered_from_ = buffered_until_ = offset_;
    ARROW_ASSIGN_OR_RAISE(const int64_t read,
                          At(file_.location.url,
                             input_->ReadAt(offset_ + kept, wanted - kept, buffer_.get() + kept)));
    if (kept + read < wanted) {
      return Error("{} became shorter while it was read; try again", file_.location.url);
    }
    buffered_until_ += wanted;
  }
  return std::string_view(buffer_.get() + (offset_ - buffered_from_), size);
}

Result<std::string_view> ByteInput::Take(int64_t size) {
  if (size < 0) return Damaged("a size is negative");
  if (size > file_.size - offset_) return CutShort();
  if (size > kMostBlockBytes) {
    return Damaged(fmt::format("a block is over the limit of {} MiB", kMostBlockBytes >> 20));
  }
  ARROW_ASSIGN_OR_RAISE(const std::string_view bytes, Peek(size));
  offset_ += size;
  return bytes;
}

Status ByteInput::SkipPast(std::string_view marker, int64_t limit) {
  while (offset_ < limit) {
    ARROW_ASSIGN_OR_RAISE(const std::string_view bytes, Peek(kReadBytes));
    if (const size_t found = bytes.find(marker); found != bytes.npos) {
      offset_ += static_cast<int64_t>(found + marker.size());
      return Status::OK();
    }
    if (std::ssize(bytes) < kReadBytes) break;
    offset_ += kReadBytes - std::ssize(marker) + 1;
  }
  offset_ = file_.size;
  return Status::OK();
}

Status ByteInput::EnterRange(const FileRange& range, std::string_view marker) {
  if (range.begin <= offset_) return Status::OK();
  offset_ = range.begin - std::ssize(marker);
  return SkipPast(marker, range.end);
}

Status ByteInput::Damaged(std::string_view problem) const {
  return Error("{} cannot be read as {}: near byte {}, {}; the file may be damaged",
               file_.location.url, format_, offset_, problem);
}

Status ByteInput::CutShort() const {
  return Error("{} ends where {} cannot, so it is cut short or damaged; copy it again",
               file_.location.url, format_);
}

}  // namespace ladle
