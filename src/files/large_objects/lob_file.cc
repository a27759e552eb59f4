#include "files/large_objects/lob_file.h"

#include <algorithm>

#include "files/writables.h"

namespace ladle {
namespace {

using writables::AppendVint;
using writables::TakeVint;

constexpr std::string_view kMagic = {"LOB\0", 4};
constexpr std::string_view kEncodingKey = "EntryEncoding";
constexpr size_t kEntriesPerSegment = 4096;

// After the marker, an object has its number, and each part of the index one of these.
enum Part { kSegment = -1, kFinale = -2, kTableOfSegments = -3 };

}  // namespace

Result<LobFileReader> LobFileReader::Open(const DataFile& file) {
  LobFileReader reader;
  ByteInput& input = reader.input_;
  ARROW_ASSIGN_OR_RAISE(input, ByteInput::Open(file, "a file of large objects", kMagic));
  ARROW_ASSIGN_OR_RAISE(reader.marker_, input.Take(kMarkerBytes));
  ARROW_ASSIGN_OR_RAISE(int64_t notes, input.TakeNumber(TakeVint));
  for (; notes > 0; --notes) {
    ARROW_ASSIGN_OR_RAISE(const std::string_view key, input.TakeSized(TakeVint));
    if (key == "CompressionCodec") {
      return Error("{} is compressed, as no import writes it, and Ladle cannot read that",
                   file.location.url);
    }
    const bool is_encoding = key == kEncodingKey;
    ARROW_ASSIGN_OR_RAISE(const auto value, input.TakeSized(writables::TakeFixed<int32_t>));
    if (is_encoding) reader.holds_text_ = value == "CLOB";
  }
  return reader;
}

Result<std::string_view> LobFileReader::Read(const LobReference& reference) {
  input_.Seek(reference.offset);
  ARROW_ASSIGN_OR_RAISE(const std::string_view marker, input_.Take(kMarkerBytes));
  if (marker != marker_) return input_.Damaged("no object starts where a row says");
  ARROW_ASSIGN_OR_RAISE(const int64_t number, input_.TakeNumber(TakeVint));
  ARROW_ASSIGN_OR_RAISE(int64_t size, input_.TakeNumber(TakeVint));
  if (number < 0 || size != reference.length) {
    return input_.Damaged("an object has not the length that its row says");
  }
  size = std::min(size, kMostBlockBytes);
  if (holds_text_) ARROW_RETURN_NOT_OK(SizeOfText(size).Value(&size));
  ARROW_ASSIGN_OR_RAISE(const std::string_view bytes, input_.Take(size + kMarkerBytes));
  if (!bytes.ends_with(marker_)) return input_.Damaged("an object does not end with a marker");
  return bytes.substr(0, size);
}

// Only the next marker tells it. The buffer is not left, since the text is about to be taken.
Result<int64_t> LobFileReader::SizeOfText(int64_t units) {
  const int64_t most = std::min(3 * units, kMostBlockBytes);
  for (int64_t size = units; true; size = std::min(size + size / 2 + 1, most)) {
    ARROW_ASSIGN_OR_RAISE(const std::string_view bytes, input_.Peek(size + kMarkerBytes));
    const size_t found = bytes.find(marker_, units);
    if (found != bytes.npos) return static_cast<int64_t>(found);
    if (size == most) return units;
  }
}

Result<LobFileWriter> LobFileWriter::Open(const Location& file, bool holds_text) {
  LobFileWriter writer;
  writer.marker_ = NewMarker();
  std::string header = std::string(kMagic) + writer.marker_;
  const auto note = [&](std::string_view key, std::string_view value) {
    writables::AppendText(header, key);
    writables::AppendInt(header, static_cast<int32_t>(value.size()));
    header += value;
  };
  std::string entries;
  AppendVint(entries, kEntriesPerSegment);
  AppendVint(header, 2);
  note("EntriesPerSegment", entries);
  note(kEncodingKey, holds_text ? "CLOB" : "BLOB");
  writer.starts_ = {std::ssize(header)};
  ARROW_ASSIGN_OR_RAISE(writer.out_, file.Create());
  ARROW_RETURN_NOT_OK(writer.out_->Write(header));
  return writer;
}

Result<int64_t> LobFileWriter::Add(std::string_view object, int64_t length) {
  if (std::ssize(object) > kMostBlockBytes - kMarkerBytes) return RowTooLarge();
  std::string head = marker_;
  AppendVint(head, std::ssize(starts_) - 1);
  AppendVint(head, length);
  ARROW_RETURN_NOT_OK(out_->Write(head));
  ARROW_RETURN_NOT_OK(out_->Write(object));
  const int64_t start = starts_.back();
  starts_.push_back(start + std::ssize(head) + std::ssize(object));
  return start;
}

// A segment has the sizes of its objects. The table has, for each segment, where it is, the number
// of its first object, and where its first and last objects are. The finale points to the table.
Status LobFileWriter::Finish() {
  const size_t objects = starts_.size() - 1;
  std::string index;
  const auto start_part = [&](Part part) {
    const int64_t offset = starts_.back() + std::ssize(index);
    index += marker_;
    AppendVint(index, part);
    return offset;
  };
  std::string table;
  AppendVint(table, static_cast<int64_t>((objects + kEntriesPerSegment - 1) / kEntriesPerSegment));
  for (size_t first = 0; first < objects; first += kEntriesPerSegment) {
    const size_t last = std::min(first + kEntriesPerSegment, objects) - 1;
    for (const int64_t number :
         {start_part(kSegment), static_cast<int64_t>(first), starts_[first], starts_[last]}) {
      AppendVint(table, number);
    }
    std::string sizes;
    for (size_t i = first; i <= last; ++i) AppendVint(sizes, starts_[i + 1] - starts_[i]);
    writables::AppendText(index, sizes);
  }
  const int64_t table_offset = start_part(kTableOfSegments);
  index += table;
  start_part(kFinale);
  AppendVint(index, table_offset);
  ARROW_RETURN_NOT_OK(out_->Write(index));
  return out_->Close();
}

}  // namespace ladle
