#include <utility>

#include "files/codec.h"
#include "files/rcfile/container.h"
#include "files/writables.h"
#include "values/numbers.h"

namespace ladle::rcfile {

using writables::TakeFixed;
using writables::TakeVint;

// A negative number says how often the size before it comes again.
bool FieldCursor::Take(text::Cells cells) {
  for (std::string_view& cell : cells) {
    if (repeats_ > 0) {
      --repeats_;
    } else {
      const std::optional<int64_t> number = TakeVint(sizes_);
      if (!number || *number == -1) return false;
      *number < 0 ? repeats_ = ~*number - 1 : size_ = *number;
    }
    const std::optional<std::string_view> field = writables::TakeRun(fields_, size_);
    if (!field) return false;
    cell = *field;
  }
  return true;
}

Result<GroupReader> GroupReader::Open(const FileRange& range) {
  GroupReader reader;
  reader.range_ = range;
  ARROW_ASSIGN_OR_RAISE(reader.input_, ByteInput::Open(range.file, "an RCFile", kMagic));
  ARROW_RETURN_NOT_OK(reader.ReadHeader());
  ARROW_RETURN_NOT_OK(reader.input_.EnterRange(range, reader.marker_));
  reader.next_group_ = reader.input_.offset();
  reader.is_done_ = reader.next_group_ >= range.end;
  return reader;
}

Status GroupReader::ReadHeader() {
  ARROW_ASSIGN_OR_RAISE(const int64_t is_compressed, input_.TakeNumber(TakeFixed<int8_t>));
  if (is_compressed != 0) {
    ARROW_ASSIGN_OR_RAISE(const std::string_view name, input_.TakeSized(TakeVint));
    ARROW_ASSIGN_OR_RAISE(codec_, At(range_.file.location.url, CodecNamed(name)));
  }
  ARROW_ASSIGN_OR_RAISE(int64_t notes, input_.TakeNumber(TakeFixed<int32_t>));
  std::optional<uint64_t> count;
  for (; notes > 0; --notes) {
    ARROW_ASSIGN_OR_RAISE(const std::string_view key, input_.TakeSized(TakeVint));
    const bool is_count = key == kColumnCountKey;
    ARROW_ASSIGN_OR_RAISE(const std::string_view value, input_.TakeSized(TakeVint));
    if (is_count) count = ParseUnsigned(value);
  }
  if (!count) return Damaged("the header has no count of columns");
  column_count_ = *count;
  ARROW_ASSIGN_OR_RAISE(marker_, input_.Take(kMarkerBytes));
  return Status::OK();
}

Result<int64_t> GroupReader::Next() {
  for (input_.Seek(next_group_); !is_done_ && !input_.at_end(); input_.Seek(next_group_)) {
    ARROW_ASSIGN_OR_RAISE(const int64_t record_bytes, input_.TakeNumber(TakeFixed<int32_t>));
    if (record_bytes != -1) {
      ARROW_ASSIGN_OR_RAISE(const int64_t rows, ReadKey(record_bytes));
      if (rows > 0) return rows;
      continue;
    }
    ARROW_ASSIGN_OR_RAISE(const std::string_view found, input_.Take(kMarkerBytes));
    if (found != marker_) return Damaged("a marker is not the file's");
    if (input_.at_end()) return input_.CutShort();
    next_group_ = input_.offset();
    is_done_ = next_group_ >= range_.end;
  }
  return 0;
}

Result<int64_t> GroupReader::ReadKey(int64_t record_bytes) {
  ARROW_ASSIGN_OR_RAISE(const int64_t plain_bytes, input_.TakeNumber(TakeFixed<int32_t>));
  ARROW_ASSIGN_OR_RAISE(const int64_t packed_bytes, input_.TakeNumber(TakeFixed<int32_t>));
  ARROW_RETURN_NOT_OK(Unpack(packed_bytes, plain_bytes, key_));
  std::string_view key = key_;
  const int64_t rows = TakeVint(key).value_or(-1);
  next_group_ = input_.offset();
  const int64_t end = next_group_ + record_bytes - plain_bytes;
  for (columns_.clear(); columns_.size() < column_count_;) {
    const int64_t packed = TakeVint(key).value_or(-1);
    const int64_t plain = TakeVint(key).value_or(-1);
    const std::optional<std::string_view> sizes = writables::TakeText(key);
    if (!sizes || packed < 0 || packed > end - next_group_) break;
    columns_.push_back({next_group_, packed, plain, *sizes});
    next_group_ += packed;
  }
  if (rows < 0 || !std::in_range<int32_t>(rows) || columns_.size() < column_count_ ||
      next_group_ != end) {
    return Damaged("a group's key makes no sense");
  }
  if (end > range_.file.size) return input_.CutShort();
  return rows;
}

Status GroupReader::Unpack(int64_t packed_bytes, int64_t plain_bytes, std::string& out) {
  ARROW_ASSIGN_OR_RAISE(const std::string_view packed, input_.Take(packed_bytes));
  out.clear();
  if (codec_ == Codec::kNone) {
    out = packed;
  } else if (plain_bytes != 0) {
    const Status done = DecompressBlock(codec_, Framing::kHadoop, packed, kMostBlockBytes, out);
    if (!done.ok()) return Damaged(done.message());
  }
  return std::ssize(out) == plain_bytes ? Status::OK() : Damaged("a part has not its stated size");
}

Status GroupReader::Load(size_t column, FieldCursor& cursor) {
  const Stored& stored = columns_[column];
  input_.Seek(stored.offset);
  ARROW_RETURN_NOT_OK(Unpack(stored.packed_bytes, stored.plain_bytes, cursor.bytes_));
  cursor.bytes_.append(text::kPadding, '\0');
  cursor.fields_ = std::string_view(cursor.bytes_).substr(0, stored.plain_bytes);
  cursor.sizes_ = stored.sizes;
  cursor.size_ = -1;
  cursor.repeats_ = 0;
  return Status::OK();
}

std::string GroupReader::Locate(int64_t row) const {
  const std::string& url = range_.file.location.url;
  for (Result<GroupReader> before = Open({range_.file, 0, range_.begin}); before.ok();) {
    const Result<int64_t> rows = before->Next();
    if (!rows.ok()) break;
    if (*rows == 0) return fmt::format("{} row {}", url, row + 1);
    row += *rows;
  }
  return url;
}

}  // namespace ladle::rcfile
