#include <algorithm>

#include "base/strings.h"
#include "files/codec.h"
#include "files/sequence/container.h"
#include "files/writables.h"
#include "values/batch.h"

namespace ladle::sequence {
namespace {

using writables::TakeFixed;
using writables::TakeVint;

constexpr size_t kGatheredBytes = kBatchBytes / 2;
constexpr size_t kGatheredValues = size_t{16} * 1024;
// A record starts with its size and that of its key.
constexpr int64_t kSizesBytes = 2 * sizeof(int32_t);

}  // namespace

Result<ValueReader> ValueReader::Open(const FileRange& range) {
  ValueReader reader;
  reader.range_ = range;
  ARROW_ASSIGN_OR_RAISE(reader.input_, ByteInput::Open(range.file, "a SequenceFile", kMagic));
  ARROW_RETURN_NOT_OK(reader.ReadHeader());
  ARROW_RETURN_NOT_OK(reader.input_.EnterRange(range, reader.marker_));
  reader.is_done_ = reader.input_.offset() >= range.end;
  return reader;
}

Result<std::string_view> ValueReader::TakeSized() { return input_.TakeSized(TakeVint); }

Status ValueReader::ReadHeader() {
  ARROW_ASSIGN_OR_RAISE(header_.key_class, TakeSized());
  ARROW_ASSIGN_OR_RAISE(header_.value_class, TakeSized());
  ARROW_ASSIGN_OR_RAISE(const std::string_view flags, input_.Take(2));
  has_blocks_ = flags[1] != 0;
  if (flags[0] != 0) {
    ARROW_ASSIGN_OR_RAISE(const std::string_view name, TakeSized());
    ARROW_ASSIGN_OR_RAISE(header_.codec, At(range_.file.location.url, CodecNamed(name)));
  }
  ARROW_ASSIGN_OR_RAISE(int64_t notes, input_.TakeNumber(TakeFixed<int32_t>));
  for (; notes > 0; --notes) {
    ARROW_ASSIGN_OR_RAISE(const std::string_view key, TakeSized());
    std::string& value = header_.metadata[std::string(key)];
    ARROW_ASSIGN_OR_RAISE(value, TakeSized());
  }
  ARROW_ASSIGN_OR_RAISE(marker_, input_.Take(kMarkerBytes));
  return Status::OK();
}

Result<std::span<const std::string_view>> ValueReader::Next(size_t most) {
  first_row_ += std::ssize(values_);
  values_.clear();
  if (given_ == ends_.size()) ARROW_RETURN_NOT_OK(Gather());
  const size_t start = given_ == 0 ? 0 : ends_[given_ - 1];
  for (size_t begin = start;
       given_ < ends_.size() && values_.size() < most && begin - start < kBatchBytes;
       begin = ends_[given_++]) {
    values_.emplace_back(bytes_.data() + begin, ends_[given_] - begin);
  }
  return std::span<const std::string_view>(values_);
}

Status ValueReader::Gather() {
  bytes_.clear();
  ends_.clear();
  keys_.clear();
  key_bytes_ = 0;
  given_ = 0;
  while (!is_done_ && !input_.at_end() && bytes_.size() + key_bytes_ < kGatheredBytes &&
         ends_.size() < kGatheredValues) {
    ARROW_ASSIGN_OR_RAISE(std::string_view next, input_.Peek(sizeof(int32_t)));
    ARROW_RETURN_NOT_OK(TakeFixed<int32_t>(next) == -1 ? PassMarker()
                        : has_blocks_                  ? ReadBlock()
                                                       : ReadRecords());
  }
  bytes_.append(ColumnBuilder::kPadding, '\0');
  return Status::OK();
}

Status ValueReader::PassMarker() {
  ARROW_ASSIGN_OR_RAISE(const std::string_view found, input_.Take(sizeof(int32_t) + kMarkerBytes));
  if (!found.ends_with(marker_)) return input_.Damaged("a marker is not the file's");
  if (has_blocks_ && input_.at_end()) return input_.CutShort();
  is_done_ = input_.offset() >= range_.end;
  return Status::OK();
}

// Reads one record, and those after it that are in the buffer anyway.
Status ValueReader::ReadRecords() {
  const int64_t start = input_.offset();
  ARROW_ASSIGN_OR_RAISE(const int64_t first_size, input_.TakeNumber(TakeFixed<int32_t>));
  if (first_size < 0) return input_.Damaged("a size is negative");
  input_.Seek(start);
  ARROW_RETURN_NOT_OK(input_.Take(kSizesBytes + first_size));
  input_.Seek(start);
  const std::string_view buffered = input_.Buffered();
  std::string_view rest = buffered;
  while (bytes_.size() < kGatheredBytes) {
    std::string_view after = rest;
    const std::optional<int32_t> size = TakeFixed<int32_t>(after);
    const std::optional<int32_t> key_size = TakeFixed<int32_t>(after);
    const std::optional<std::string_view> record = writables::TakeRun(after, size);
    if (!key_size || !record) break;
    if (*key_size < 0 || key_size > size) return input_.Damaged("a key is longer than its record");
    if (header_.codec == Codec::kNone) {
      bytes_ += record->substr(*key_size);
    } else {
      ARROW_RETURN_NOT_OK(Unpack(record->substr(*key_size), bytes_));
    }
    ends_.push_back(bytes_.size());
    if (keeps_keys_) key_bytes_ += keys_.emplace_back(record->substr(0, *key_size)).size();
    rest = after;
  }
  input_.Seek(start + (rest.data() - buffered.data()));
  return Status::OK();
}

// After its count come the sizes of the keys, the keys, the sizes of the values, and the values.
Status ValueReader::ReadBlock() {
  ARROW_ASSIGN_OR_RAISE(const int64_t count, input_.TakeNumber(TakeVint));
  if (keeps_keys_) {
    std::string keys;
    std::vector<size_t> ends;
    ARROW_RETURN_NOT_OK(ReadRuns(count, keys, ends));
    key_bytes_ += keys.size();
    size_t begin = 0;
    for (const size_t end : ends) {
      keys_.push_back(keys.substr(begin, end - begin));
      begin = end;
    }
  } else {
    ARROW_RETURN_NOT_OK(TakeSized());
    ARROW_RETURN_NOT_OK(TakeSized());
  }
  return ReadRuns(count, bytes_, ends_);
}

// Adds the keys of a block, or its values.
Status ValueReader::ReadRuns(int64_t count, std::string& bytes, std::vector<size_t>& ends) {
  std::string unpacked_sizes;
  size_t end = bytes.size();
  for (std::string* out : {&unpacked_sizes, &bytes}) {
    ARROW_ASSIGN_OR_RAISE(const std::string_view packed, TakeSized());
    ARROW_RETURN_NOT_OK(Unpack(packed, *out));
  }
  std::string_view sizes = unpacked_sizes;
  for (; count > 0; --count) {
    const int64_t size = TakeVint(sizes).value_or(-1);
    if (size < 0 || std::cmp_greater(size, bytes.size() - end)) break;
    ends.push_back(end += size);
  }
  if (count == 0 && sizes.empty() && end == bytes.size()) return Status::OK();
  return input_.Damaged("a block does not hold the records that it claims");
}

Status ValueReader::Unpack(std::string_view packed, std::string& out) const {
  const Status done =
      DecompressBlock(header_.codec, Framing::kHadoop, packed, kMostBlockBytes, out);
  return done.ok() ? done : input_.Damaged(done.message());
}

std::string ValueReader::Locate(int64_t row) const {
  const std::string& url = range_.file.location.url;
  Result<ValueReader> before = Open({range_.file, 0, range_.begin});
  while (before.ok() && before->Gather().ok()) {
    if (before->ends_.empty()) return fmt::format("{} row {}", url, first_row_ + row + 1);
    row += std::ssize(before->ends_);
  }
  return url;
}

}  // namespace ladle::sequence
