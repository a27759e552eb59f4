#pragma once

#include <cstdint>

namespace ladle::hive {

// The generator that java.util.Random's documentation specifies.
class JavaRandom {
 public:
  explicit JavaRandom(int64_t seed) : state_((static_cast<uint64_t>(seed) ^ kMultiplier) & kMask) {}

  double NextDouble() {
    const uint64_t high = NextBits(26);
    return static_cast<double>((high << 27) + NextBits(27)) * 0x1p-53;
  }

 private:
  static constexpr uint64_t kMultiplier = 0x5DEECE66D;
  static constexpr uint64_t kMask = (uint64_t{1} << 48) - 1;

  uint64_t NextBits(int bits) {
    state_ = (state_ * kMultiplier + 11) & kMask;
    return state_ >> (48 - bits);
  }

  uint64_t state_;
};

}  // namespace ladle::hive
