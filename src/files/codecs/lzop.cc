#include "files/codecs/lzop.h"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <string>
#include <utility>

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include "base/unaligned.h"
#include "files/codecs/blocks.h"
#include "files/codecs/streams.h"

namespace ladle::codecs {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kName = "lzop";
constexpr std::string_view kMagic = "\x89LZO\0\r\n\x1a\n"sv;

// The header's flags.
constexpr uint32_t kPlainAdler = 0x1;
constexpr uint32_t kPackedAdler = 0x2;
constexpr uint32_t kExtraField = 0x40;
constexpr uint32_t kPlainCrc = 0x100;
constexpr uint32_t kPackedCrc = 0x200;
constexpr uint32_t kMultipart = 0x400;
constexpr uint32_t kFilter = 0x800;
constexpr uint32_t kHeaderCrc = 0x1000;

// All after the magic but its checksum. Hadoop refuses versions later than these.
constexpr std::string_view kHeader =
    "\x10\x10\x20\x60\x09\x40"  // The versions of the program and library, and the least to read
                                // it.
    "\x01\x05"                  // LZO1X-1, and its usual level.
    "\x03\0\0\x01"              // Made on Unix; kPlainAdler.
    "\0\0\x81\xa4"              // A regular file, rw-r--r--.
    "\0\0\0\0\0\0\0\0"          // No time.
    "\0"sv;                     // No name.
constexpr size_t kNeededVersionAt = 4;
constexpr size_t kMethodAt = 6;
constexpr size_t kFlagsAt = 8;

uint32_t Adler(std::string_view bytes) {
  return isal_adler32(1, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
}

uint32_t Crc(std::string_view bytes) {
  return crc32_gzip_refl(0, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
}

class LzopWriter final : public Packer {
 public:
  Status Add(std::string_view plain, bool is_last, const Emit& emit) override {
    if (!std::exchange(started_, true)) {
      std::string header = std::string(kMagic).append(kHeader).append(sizeof(uint32_t), '\0');
      StoreBigEndian<uint32_t>(&header[kMagic.size() + kHeader.size()], Adler(kHeader));
      ARROW_RETURN_NOT_OK(emit(header));
    }
    for (size_t done = 0; done < plain.size(); done += kBlockBytes) {
      ARROW_RETURN_NOT_OK(emit(Block(plain.substr(done, kBlockBytes))));
    }
    return is_last ? emit("\0\0\0\0"sv) : Status::OK();
  }

 private:
  std::string_view Block(std::string_view plain) {
    constexpr size_t kHeaderBytes = 3 * sizeof(uint32_t);
    char* const block = room_.Take(kHeaderBytes + PackedRoom(plain.size())).data();
    size_t size = kLzo.pack(plain, block + kHeaderBytes);
    // Equal sizes say that the block is stored as it is.
    if (size >= plain.size()) size = plain.copy(block + kHeaderBytes, plain.size());
    StoreBigEndian<uint32_t>(
        StoreBigEndian<uint32_t>(StoreBigEndian<uint32_t>(block, plain.size()), size),
        Adler(plain));
    return {block, kHeaderBytes + size};
  }

  Room room_;
  bool started_ = false;
};

struct BlockHeader {
  size_t plain_bytes = 0;
  size_t packed_bytes = 0;
  size_t own_bytes = 0;
  // Those that the flags promise, in the order plain Adler, plain CRC, packed Adler, packed CRC.
  uint32_t flags = 0;
  std::array<char, 4 * sizeof(uint32_t)> checksums{};

  bool Vouches(std::string_view plain, std::string_view packed) const {
    const char* next = checksums.data();
    const auto holds = [&](uint32_t flag, uint32_t (*sum)(std::string_view), std::string_view of) {
      return (flags & flag) == 0 ||
             LoadBigEndian<uint32_t>(std::exchange(next, next + sizeof(uint32_t))) == sum(of);
    };
    return holds(kPlainAdler, Adler, plain) && holds(kPlainCrc, Crc, plain) &&
           holds(kPackedAdler, Adler, packed) && holds(kPackedCrc, Crc, packed);
  }
};

// Reads all but the blocks' data, which the caller must read or pass over.
class Headers {
 public:
  explicit Headers(arrow::io::InputStream& raw) : raw_(raw) {}

  // Nothing at the end of the last member.
  Result<std::optional<BlockHeader>> Next() {
    BlockHeader block;
    while (block.plain_bytes == 0) {
      if (!flags_) ARROW_RETURN_NOT_OK(StartMember());
      if (!flags_) return std::nullopt;
      ARROW_ASSIGN_OR_RAISE(block.plain_bytes, ReadWord());
      if (block.plain_bytes == 0) flags_.reset();
    }
    ARROW_ASSIGN_OR_RAISE(block.packed_bytes, ReadWord());
    if (block.plain_bytes > kLargestBlockBytes || block.packed_bytes > block.plain_bytes) {
      return Invalid(kName);
    }
    block.flags = *flags_ & (kPlainAdler | kPlainCrc);
    if (block.packed_bytes < block.plain_bytes)
      block.flags |= *flags_ & (kPackedAdler | kPackedCrc);
    const size_t checksum_bytes = std::popcount(block.flags) * sizeof(uint32_t);
    ARROW_RETURN_NOT_OK(ReadExactly(raw_, {block.checksums.data(), checksum_bytes}, kName));
    block.own_bytes = 2 * sizeof(uint32_t) + checksum_bytes;
    return block;
  }

 private:
  Result<uint32_t> ReadWord() {
    std::array<char, sizeof(uint32_t)> word{};
    ARROW_RETURN_NOT_OK(ReadExactly(raw_, word, kName));
    return LoadBigEndian<uint32_t>(word.data());
  }

  // Leaves `flags_` unset at the end of the file.
  Status StartMember() {
    std::string header(kMagic.size(), '\0');
    ARROW_ASSIGN_OR_RAISE(const int64_t count, raw_.Read(std::ssize(header), header.data()));
    if (std::exchange(has_member_, true) && count == 0) return Status::OK();
    if (!kMagic.starts_with(header.substr(0, count))) return Invalid(kName);

    header.resize(kHeader.size());
    ARROW_RETURN_NOT_OK(ReadExactly(raw_, header, kName));
    const uint32_t flags = LoadBigEndian<uint32_t>(&header[kFlagsAt]);
    const int method = header[kMethodAt];  // NOLINT(bugprone-signed-char-misuse): just 1 to 3 pass.
    if ((flags & (kFilter | kMultipart | kExtraField)) != 0 || method < 1 || method > 3 ||
        header.compare(kNeededVersionAt, 2, "\x10\x40") > 0) {
      return Status::IOError("the lzop header asks for a filter or method that Hadoop lacks too");
    }
    header.resize(kHeader.size() + static_cast<uint8_t>(header.back()));  // The name.
    ARROW_RETURN_NOT_OK(ReadExactly(raw_, std::span(header).subspan(kHeader.size()), kName));
    ARROW_ASSIGN_OR_RAISE(const uint32_t checksum, ReadWord());
    if (checksum != ((flags & kHeaderCrc) != 0 ? Crc(header) : Adler(header))) {
      return Status::IOError("the lzop header fails its checksum");
    }
    flags_ = flags;
    return Status::OK();
  }

  arrow::io::InputStream& raw_;
  std::optional<uint32_t> flags_;  // Of the member that we are inside.
  bool has_member_ = false;
};

Status PassOver(const BlockHeader& block, arrow::io::RandomAccessFile& file) {
  ARROW_ASSIGN_OR_RAISE(const int64_t position, file.Tell());
  return file.Seek(position + static_cast<int64_t>(block.packed_bytes));
}

class LzopReader final : public Unpacker {
 public:
  explicit LzopReader(Input raw) : raw_(std::move(raw)), headers_(*raw_) {}

  // Before the first Next(). `file` is what this reads.
  Status Skip(size_t text_bytes, arrow::io::RandomAccessFile& file) {
    while (true) {
      ARROW_ASSIGN_OR_RAISE(const auto block, headers_.Next());
      if (!block) return Status::OK();
      if (text_bytes < block->plain_bytes) {
        ARROW_ASSIGN_OR_RAISE(ahead_, Unpack(*block));
        ahead_.remove_prefix(text_bytes);
        return Status::OK();
      }
      text_bytes -= block->plain_bytes;
      ARROW_RETURN_NOT_OK(PassOver(*block, file));
    }
  }

  Result<std::string_view> Next() override {
    if (!ahead_.empty()) return std::exchange(ahead_, {});
    ARROW_ASSIGN_OR_RAISE(const auto block, headers_.Next());
    return block ? Unpack(*block) : ""sv;
  }

 private:
  Result<std::string_view> Unpack(const BlockHeader& block) {
    const std::span<char> stored = packed_.Take(block.packed_bytes);
    ARROW_RETURN_NOT_OK(ReadExactly(*raw_, stored, kName));
    const std::string_view packed(stored.data(), stored.size());
    std::string_view plain = packed;
    if (block.packed_bytes < block.plain_bytes) {
      const std::span<char> room = plain_.Take(block.plain_bytes);
      if (kLzo.unpack(packed, room) != room.size()) return Invalid(kName);
      plain = {room.data(), room.size()};
    }
    if (!block.Vouches(plain, packed)) return Status::IOError("an lzop block fails its checksum");
    return plain;
  }

  Input raw_;
  Headers headers_;
  Room packed_;
  Room plain_;
  std::string_view ahead_;
};

// Calls `visit(position, text_bytes)` for each block, until it returns false.
template <typename Visit>
Status ForEachBlock(arrow::io::RandomAccessFile& file, Visit visit) {
  ARROW_RETURN_NOT_OK(file.Seek(0));
  for (Headers headers(file);;) {
    ARROW_ASSIGN_OR_RAISE(const auto block, headers.Next());
    ARROW_ASSIGN_OR_RAISE(const int64_t data_position, file.Tell());
    if (!block || !visit(data_position - static_cast<int64_t>(block->own_bytes),
                         static_cast<int64_t>(block->plain_bytes))) {
      return Status::OK();
    }
    ARROW_RETURN_NOT_OK(PassOver(*block, file));
  }
}

}  // namespace

std::unique_ptr<Packer> LzopPacker() { return std::make_unique<LzopWriter>(); }

std::unique_ptr<Unpacker> LzopUnpacker(Input raw) {
  return std::make_unique<LzopReader>(std::move(raw));
}

Result<std::vector<int64_t>> LzopBlockPositions(arrow::io::RandomAccessFile& file) {
  std::vector<int64_t> positions;
  ARROW_RETURN_NOT_OK(ForEachBlock(file, [&](int64_t start, int64_t /*text_bytes*/) {
    positions.push_back(start);
    return true;
  }));
  return positions;
}

Result<int64_t> LzopTextBefore(arrow::io::RandomAccessFile& file, int64_t position) {
  int64_t total = 0;
  ARROW_RETURN_NOT_OK(ForEachBlock(file, [&](int64_t start, int64_t text_bytes) {
    if (start < position) total += text_bytes;
    return start < position;
  }));
  return total;
}

Result<Input> ReadLzopFrom(const std::shared_ptr<arrow::io::RandomAccessFile>& file,
                           int64_t text_offset) {
  ARROW_RETURN_NOT_OK(file->Seek(0));
  auto reader = std::make_unique<LzopReader>(file);
  ARROW_RETURN_NOT_OK(reader->Skip(text_offset, *file));
  return StreamOf(std::move(reader), file);
}

}  // namespace ladle::codecs
