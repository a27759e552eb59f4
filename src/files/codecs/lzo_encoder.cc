#include "files/codecs/lzo_encoder.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "base/unaligned.h"

namespace ladle::codecs {
namespace {

// The three forms of a copy reach this far back.
constexpr size_t kNear = 0x800;
constexpr size_t kMiddle = 0x4000;
constexpr size_t kFar = 0xBFFF;

constexpr int kHashBits = 13;
// The search loads whole words, and so leaves the last bytes to be literals.
constexpr size_t kTailBytes = 16;

// Literals and copies take turns, except that a copy may follow a copy.
class Instructions {
 public:
  explicit Instructions(char* out) : begin_(out), next_(out) {}

  // kTailBytes may be read from the start of `bytes`, unless they are the last.
  template <bool kAreLast>
  void Literals(std::string_view bytes) {
    constexpr size_t kMostAtStart = 238;
    const size_t count = bytes.size();
    if (count == 0) return;
    if (next_ == begin_ && count <= kMostAtStart) {
      Put(17 + count);
    } else if (count <= 3) {
      // Each copy has two bits to spare for this.
      next_[-2] = static_cast<char>(next_[-2] | count);
    } else {
      PutCount(0, count - 3, 15);
    }
    if (!kAreLast && count <= kTailBytes) {
      std::memcpy(next_, bytes.data(), kTailBytes);
    } else {
      std::memcpy(next_, bytes.data(), count);
    }
    next_ += count;
  }

  void Copy(size_t distance, size_t length) {
    if (distance <= kNear && length <= 8) {
      Put((length - 1) << 5 | ((distance - 1) & 7) << 2);
      return Put((distance - 1) >> 3);
    }
    const bool is_far = distance > kMiddle;
    distance -= is_far ? kMiddle : 1;
    is_far ? PutCount(16 | (distance >> 11 & 8), length - 2, 7) : PutCount(32, length - 2, 31);
    Put(distance << 2);
    Put(distance >> 6);
  }

  // The end mark is a far copy with no distance.
  size_t Finish() {
    for (const size_t byte : {17, 0, 0}) Put(byte);
    return next_ - begin_;
  }

 private:
  void Put(size_t byte) { *next_++ = static_cast<char>(byte); }

  // What the first byte has no room for follows it, with a zero for each 255.
  void PutCount(size_t code, size_t count, size_t room) {
    if (count <= room) return Put(code | count);
    Put(code);
    for (count -= room; count > 255; count -= 255) Put(0);
    Put(count);
  }

  char* begin_;
  char* next_;
};

// How many bytes from `later` on are the same as from `earlier` on. It stops near `limit`.
size_t CommonLength(const char* earlier, const char* later, const char* limit) {
  for (size_t length = 0;; length += sizeof(uint64_t)) {
    if (later + length >= limit) return length;
    if (const uint64_t difference =
            LoadBytes<uint64_t>(earlier + length) ^ LoadBytes<uint64_t>(later + length)) {
      return length + std::countr_zero(difference) / 8;
    }
  }
}

}  // namespace

size_t PackLzo(std::string_view plain, char* out) {
  Instructions instructions(out);
  const char* const text = plain.data();
  const size_t limit = plain.size() - std::min(plain.size(), kTailBytes);
  std::array<uint32_t, size_t{1} << kHashBits> last_seen{};
  size_t done = 0;
  for (size_t at = 1; at < limit;) {
    const auto word = LoadBytes<uint32_t>(text + at);
    uint32_t& slot = last_seen[word * 0x9E3779B1U >> (32 - kHashBits)];
    const size_t earlier = slot;
    slot = at;
    if (at - earlier > kFar || LoadBytes<uint32_t>(text + earlier) != word) {
      // Bytes that do not compress are passed over ever faster.
      at += 1 + (at - done) / 32;
      continue;
    }
    const size_t length = sizeof(word) + CommonLength(text + earlier + sizeof(word),
                                                      text + at + sizeof(word), text + limit);
    instructions.Literals<false>({text + done, at - done});
    instructions.Copy(at - earlier, length);
    done = at += length;
  }
  instructions.Literals<true>(plain.substr(done));
  return instructions.Finish();
}

}  // namespace ladle::codecs
