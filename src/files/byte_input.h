// What the readers and writers of containers share: Avro, SequenceFile and Sqoop's large objects.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include <arrow/io/interfaces.h>

#include "base/status.h"
#include "files/data_file.h"

namespace ladle {

// The most that a block or a record may hold, also after decompression.
inline constexpr int64_t kMostBlockBytes = int64_t{1} << 30;

Status RowTooLarge();

// In a header of Ladle's: the zone on whose clock Java's numbers for dates and times were made.
inline constexpr const char* kZoneKey = "ladle.time.zone";

// Containers put the same random bytes between their blocks, so that a reader can start anywhere.
inline constexpr int64_t kMarkerBytes = 16;
std::string NewMarker();

// Reads a file forwards through a buffer. A view lasts until the next call. Failures name the file.
class ByteInput {
 public:
  // Moves past `magic`. `format` is for messages: "an Avro file".
  static Result<ByteInput> Open(const DataFile& file, std::string_view format,
                                std::string_view magic);

  int64_t offset() const { return offset_; }
  bool at_end() const { return offset_ >= file_.size; }
  void Seek(int64_t offset) { offset_ = offset; }

  // Stays where it is. Gives fewer bytes only at the end of the file.
  Result<std::string_view> Peek(int64_t size);
  Result<std::string_view> Take(int64_t size);
  // All that can be had without reading, from a place that Peek() or Take() has just covered.
  std::string_view Buffered() const {
    return {buffer_.get() + (offset_ - buffered_from_),
            static_cast<size_t>(buffered_until_ - offset_)};
  }

  // `take` removes an integer from the front of its argument, and returns it as an optional.
  template <typename TakeInteger>
  Result<int64_t> TakeNumber(TakeInteger take) {
    ARROW_ASSIGN_OR_RAISE(std::string_view bytes, Peek(kLongestNumber));
    const int64_t size = std::ssize(bytes);
    const auto number = take(bytes);
    if (!number) return size < kLongestNumber ? CutShort() : Damaged("a number is malformed");
    offset_ += size - std::ssize(bytes);
    return int64_t{*number};
  }

  // Takes a size in that way, and then so many bytes.
  template <typename TakeInteger>
  Result<std::string_view> TakeSized(TakeInteger take) {
    ARROW_ASSIGN_OR_RAISE(const int64_t size, TakeNumber(take));
    return Take(size);
  }

  // From the end of a header, whose last bytes are `marker`, to the first block of `range`. That is
  // the first to follow a marker which ends at or after the range's beginning.
  Status EnterRange(const FileRange& range, std::string_view marker);

  Status Damaged(std::string_view problem) const;
  Status CutShort() const;

 private:
  static constexpr int64_t kLongestNumber = 10;

  // Moves past the next `marker`, or to the end of the file. Looks no further than `limit` needs.
  Status SkipPast(std::string_view marker, int64_t limit);

  DataFile file_;
  std::string format_;
  std::shared_ptr<arrow::io::RandomAccessFile> input_;
  std::unique_ptr<char[]> buffer_;
  int64_t capacity_ = 0;
  int64_t buffered_from_ = 0;
  int64_t buffered_until_ = 0;
  int64_t offset_ = 0;
};

}  // namespace ladle
