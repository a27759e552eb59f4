#include "files/avro/container.h"

#include <algorithm>
#include <array>
#include <utility>

#include <arrow/util/crc32.h>

#include "base/strings.h"
#include "files/avro/encoding.h"
#include "files/codec.h"

namespace ladle::avro {
namespace {

constexpr const char* kCodecKey = "avro.codec";
constexpr size_t kChecksumBytes = 4;

struct CodecName {
  Codec codec;
  std::string_view name;
};

constexpr auto kCodecs = std::to_array<CodecName>({{Codec::kNone, "null"},
                                                   {Codec::kDeflate, "deflate"},
                                                   {Codec::kSnappy, "snappy"},
                                                   {Codec::kBzip2, "bzip2"},
                                                   {Codec::kZstd, "zstandard"}});

// It follows each block of Snappy.
std::string ChecksumOf(std::string_view plain) {
  const uint32_t sum = __builtin_bswap32(arrow::internal::crc32(0, plain.data(), plain.size()));
  return {reinterpret_cast<const char*>(&sum), kChecksumBytes};
}

Result<std::string_view> AvroNameOf(Codec codec) {
  const auto* known = std::ranges::find(kCodecs, codec, &CodecName::codec);
  if (known != kCodecs.end()) return known->name;
  return Error("Avro has no codec {}; use deflate, snappy, bzip2 or zstd", NameOf(codec));
}

}  // namespace

Result<Codec> CodecFor(std::string_view name) {
  if (name == "null") return Codec::kNone;
  ARROW_ASSIGN_OR_RAISE(const Codec codec, CodecNamed(name));
  ARROW_RETURN_NOT_OK(AvroNameOf(codec));
  return codec;
}

Result<BlockReader> BlockReader::Open(const FileRange& range) {
  BlockReader reader;
  reader.end_ = range.end;
  ARROW_ASSIGN_OR_RAISE(reader.input_, ByteInput::Open(range.file, "an Avro file", kMagic));
  ARROW_RETURN_NOT_OK(reader.ReadHeader());
  const std::string codec = reader.Note(kCodecKey);
  const auto* known = std::ranges::find(kCodecs, codec.empty() ? "null" : codec, &CodecName::name);
  if (known == kCodecs.end()) {
    return Error("{} has the codec {}; Ladle reads Avro with deflate, snappy, bzip2 or zstandard",
                 range.file.location.url, Shown(codec));
  }
  reader.codec_ = known->codec;
  ARROW_RETURN_NOT_OK(reader.input_.EnterRange(range, reader.marker_));
  return reader;
}

Status BlockReader::ReadHeader() {
  while (true) {
    ARROW_ASSIGN_OR_RAISE(int64_t count, input_.TakeNumber(TakeLong));
    if (count == 0) break;
    // A negative count comes with a size in bytes.
    if (count < 0) ARROW_RETURN_NOT_OK(input_.TakeNumber(TakeLong));
    for (; count != 0; count += count < 0 ? 1 : -1) {
      ARROW_ASSIGN_OR_RAISE(const std::string_view key, input_.TakeSized(TakeLong));
      std::string& value = metadata_[std::string(key)];
      ARROW_ASSIGN_OR_RAISE(value, input_.TakeSized(TakeLong));
    }
  }
  ARROW_ASSIGN_OR_RAISE(marker_, input_.Take(kMarkerBytes));
  return Status::OK();
}

std::optional<std::string> BlockReader::FindNote(const std::string& key) const {
  const auto found = metadata_.find(key);
  return found == metadata_.end() ? std::nullopt : std::optional(found->second);
}

Result<int64_t> BlockReader::Next(std::string& records) {
  ARROW_ASSIGN_OR_RAISE(const int64_t count, input_.TakeNumber(TakeLong));
  ARROW_ASSIGN_OR_RAISE(std::string_view packed, input_.TakeSized(TakeLong));
  const size_t before = records.size();
  std::string_view checksum;
  if (codec_ == Codec::kSnappy) {
    checksum = packed.substr(packed.size() - std::min(packed.size(), kChecksumBytes));
    packed.remove_suffix(checksum.size());
  }
  const Status unpacked = DecompressBlock(codec_, Framing::kBare, packed, kMostBlockBytes, records);
  if (!unpacked.ok()) return Damaged(unpacked.message());
  const std::string_view plain = std::string_view(records).substr(before);
  if (codec_ == Codec::kSnappy && checksum != ChecksumOf(plain)) {
    return Damaged("a block does not match its checksum");
  }
  if (count < 0 || count > std::ssize(plain) || (count == 0 && !plain.empty())) {
    return Damaged("a block cannot hold the number of records that it claims");
  }
  ARROW_ASSIGN_OR_RAISE(const std::string_view marker, input_.Take(kMarkerBytes));
  if (marker != marker_) return Damaged("a block does not end with the file's marker");
  return count;
}

Result<BlockWriter> BlockWriter::Open(const Location& file, Metadata metadata, Codec codec) {
  ARROW_ASSIGN_OR_RAISE(const std::string_view codec_name, AvroNameOf(codec));
  if (codec != Codec::kNone) metadata[kCodecKey] = codec_name;
  BlockWriter writer;
  writer.codec_ = codec;
  writer.marker_ = NewMarker();
  writer.receipt_.staged = file.Name();
  std::string header(kMagic);
  AppendLong(header, std::ssize(metadata));
  for (const auto& [key, value] : metadata) {
    AppendBytes(header, key);
    AppendBytes(header, value);
  }
  AppendLong(header, 0);
  ARROW_ASSIGN_OR_RAISE(writer.out_, file.Create());
  ARROW_RETURN_NOT_OK(writer.out_->Write(header + writer.marker_));
  return writer;
}

Status BlockWriter::Write(int64_t count, std::string_view records) {
  if (std::ssize(records) > kMostBlockBytes) return RowTooLarge();
  if (codec_ != Codec::kNone) {
    packed_.clear();
    ARROW_RETURN_NOT_OK(CompressBlock(codec_, Framing::kBare, records, packed_));
    if (codec_ == Codec::kSnappy) packed_ += ChecksumOf(records);
    records = packed_;
  }
  std::string sizes;
  AppendLong(sizes, count);
  AppendLong(sizes, std::ssize(records));
  for (const std::string_view piece : {std::string_view(sizes), records, {marker_}}) {
    ARROW_RETURN_NOT_OK(out_->Write(piece));
  }
  receipt_.rows += count;
  return Status::OK();
}

Result<Receipt> BlockWriter::Finish() {
  ARROW_ASSIGN_OR_RAISE(receipt_.bytes, out_->Tell());
  ARROW_RETURN_NOT_OK(out_->Close());
  return receipt_;
}

}  // namespace ladle::avro
