#include "files/codecs/blocks.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include <arrow/util/endian.h>
#include <lz4.h>
#include <snappy.h>

#include "base/crates.h"
#include "base/unaligned.h"
#include "files/codecs/lzo_encoder.h"

namespace ladle::codecs {
namespace {

size_t PackSnappy(std::string_view plain, char* out) {
  size_t size = 0;
  snappy::RawCompress(plain.data(), plain.size(), out, &size);
  return size;
}

std::optional<size_t> UnpackSnappy(std::string_view packed, std::span<char> out) {
  const std::optional<size_t> size = SnappySize(packed);
  if (!size || *size > out.size()) return std::nullopt;
  return snappy::RawUncompress(packed.data(), packed.size(), out.data()) ? size : std::nullopt;
}

std::optional<size_t> UnlessNegative(int64_t size) {
  return size < 0 ? std::nullopt : std::optional<size_t>(size);
}

size_t PackLz4(std::string_view plain, char* out) {
  return LZ4_compress_default(plain.data(), out, static_cast<int>(plain.size()),
                              static_cast<int>(PackedRoom(plain.size())));
}

std::optional<size_t> UnpackLz4(std::string_view packed, std::span<char> out) {
  return UnlessNegative(LZ4_decompress_safe(
      packed.data(), out.data(), static_cast<int>(packed.size()), static_cast<int>(out.size())));
}

std::optional<size_t> UnpackLzo(std::string_view packed, std::span<char> out) {
  return UnlessNegative(ladle_lzo_decompress(packed.data(), packed.size(), out.data(), out.size()));
}

// A block is its plain size and then pieces, each being its compressed size and its bytes. We
// write one piece to a block.
class FramingPacker final : public Packer {
 public:
  explicit FramingPacker(const BlockCodec& codec) : codec_(codec) {}

  Status Add(std::string_view plain, bool is_last, const Emit& emit) override {
    constexpr size_t kHeaderBytes = 2 * sizeof(uint32_t);
    is_empty_ &= plain.empty();
    // As Hadoop does, mark an empty file with an empty block.
    if (is_last && is_empty_) return emit({"\0\0\0", sizeof(uint32_t)});
    for (size_t done = 0; done < plain.size(); done += kBlockBytes) {
      const std::string_view piece = plain.substr(done, kBlockBytes);
      char* const block = room_.Take(kHeaderBytes + PackedRoom(piece.size())).data();
      const size_t size = codec_.pack(piece, block + kHeaderBytes);
      StoreBigEndian<uint32_t>(StoreBigEndian<uint32_t>(block, piece.size()), size);
      ARROW_RETURN_NOT_OK(emit({block, kHeaderBytes + size}));
    }
    return Status::OK();
  }

 private:
  const BlockCodec& codec_;
  Room room_;
  bool is_empty_ = true;
};

class FramingUnpacker final : public Unpacker {
 public:
  FramingUnpacker(const BlockCodec& codec, Input raw) : codec_(codec), raw_(std::move(raw)) {}

  Result<std::string_view> Next() override {
    std::array<char, sizeof(uint32_t)> word{};
    while (left_in_block_ == 0) {
      ARROW_ASSIGN_OR_RAISE(const int64_t count, raw_->Read(word.size(), word.data()));
      if (count == 0) return "";
      if (count < std::ssize(word)) return CutShort(codec_.name);
      left_in_block_ = LoadBigEndian<uint32_t>(word.data());
      if (left_in_block_ == kLz4FrameMagic || left_in_block_ == kSnappyFrameMagic) {
        return Status::IOError("the data is in ", codec_.name,
                               "'s own frames and not in Hadoop's blocks, so decompress it first");
      }
    }
    ARROW_RETURN_NOT_OK(ReadExactly(*raw_, word, codec_.name));
    const size_t size = LoadBigEndian<uint32_t>(word.data());
    if (size == 0 || size > kLargestBlockBytes) return Damaged();
    const std::span<char> packed = packed_.Take(size);
    ARROW_RETURN_NOT_OK(ReadExactly(*raw_, packed, codec_.name));

    const std::span<char> plain = plain_.Take(std::min(left_in_block_, kLargestBlockBytes));
    const size_t made = codec_.unpack({packed.data(), size}, plain).value_or(0);
    if (made == 0) return Damaged();
    left_in_block_ -= made;
    return std::string_view(plain.data(), made);
  }

 private:
  static constexpr size_t kLz4FrameMagic = 0x04224D18;
  static constexpr size_t kSnappyFrameMagic = 0xFF060000;

  Status Damaged() const {
    return Status::IOError("the data is not in Hadoop's ", codec_.name, " blocks");
  }

  const BlockCodec& codec_;
  Input raw_;
  Room packed_;
  Room plain_;
  size_t left_in_block_ = 0;
};

}  // namespace

const BlockCodec kSnappy = {"snappy", PackSnappy, UnpackSnappy};
const BlockCodec kLz4 = {"lz4", PackLz4, UnpackLz4};
const BlockCodec kLzo = {"lzo", PackLzo, UnpackLzo};

std::span<char> Room::Take(size_t size) {
  if (size > capacity_ || bytes_ == nullptr) {
    bytes_ = std::make_unique_for_overwrite<char[]>(size);
    capacity_ = size;
  }
  return {bytes_.get(), size};
}

Status ReadExactly(arrow::io::InputStream& raw, std::span<char> out, std::string_view codec) {
  ARROW_ASSIGN_OR_RAISE(const int64_t count, raw.Read(std::ssize(out), out.data()));
  return count == std::ssize(out) ? Status::OK() : CutShort(codec);
}

std::unique_ptr<Packer> HadoopPacker(const BlockCodec& codec) {
  return std::make_unique<FramingPacker>(codec);
}

std::unique_ptr<Unpacker> HadoopUnpacker(const BlockCodec& codec, Input raw) {
  return std::make_unique<FramingUnpacker>(codec, std::move(raw));
}

std::optional<size_t> SnappySize(std::string_view packed) {
  // Three bytes of snappy yield at most 64.
  constexpr size_t kBestRatio = 22;
  size_t size = 0;
  const bool has_size = snappy::GetUncompressedLength(packed.data(), packed.size(), &size);
  return has_size && size <= packed.size() * kBestRatio ? std::optional(size) : std::nullopt;
}

}  // namespace ladle::codecs
