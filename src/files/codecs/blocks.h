// The codecs that know only single blocks, and the framing that Hadoop puts around those.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "files/codecs/packer.h"

namespace ladle::codecs {

struct BlockCodec {
  std::string_view name;
  // Needs PackedRoom(). Returns the size.
  size_t (*pack)(std::string_view plain, char* out);
  // Returns the size. Nothing if `packed` is damaged or does not fit.
  std::optional<size_t> (*unpack)(std::string_view packed, std::span<char> out);
};

extern const BlockCodec kSnappy;
extern const BlockCodec kLz4;
extern const BlockCodec kLzo;

// The most that any of them makes of `plain_bytes`.
constexpr size_t PackedRoom(size_t plain_bytes) { return plain_bytes + plain_bytes / 6 + 128; }

// Hadoop's readers take a block into a buffer of 256 KiB, whether plain or compressed.
inline constexpr size_t kBlockBytes = size_t{128} * 1024;
// On reading. This is also the lzop program's limit.
inline constexpr size_t kLargestBlockBytes = size_t{64} << 20;

// Memory that is used again and never cleared.
class Room {
 public:
  // What it held may be lost.
  std::span<char> Take(size_t size);

 private:
  std::unique_ptr<char[]> bytes_;
  size_t capacity_ = 0;
};

// Fails unless it can fill `out`.
Status ReadExactly(arrow::io::InputStream& raw, std::span<char> out, std::string_view codec);

std::unique_ptr<Packer> HadoopPacker(const BlockCodec& codec);
std::unique_ptr<Unpacker> HadoopUnpacker(const BlockCodec& codec, Input raw);

// The plain size that a block of snappy records. Nothing if it could not hold so much.
std::optional<size_t> SnappySize(std::string_view packed);

}  // namespace ladle::codecs
