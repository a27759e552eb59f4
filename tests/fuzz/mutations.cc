#include "tests/fuzz/mutations.h"

#include <array>
#include <string_view>
#include <vector>

namespace ladle::fuzz {
namespace {

using namespace std::string_view_literals;

constexpr auto kExtremes = std::to_array({
    "\0"sv,
    "\xFF"sv,
    "\x7F\xFF\xFF\xFF"sv,
    "\xFF\xFF\xFF\x7F"sv,
    "\x80\0\0\0"sv,
    "\x3F\0\0\0"sv,
    "\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF"sv,
    "\xFE\xFF\xFF\xFF\x03"sv,  // Avro's and Thrift's numbers of varying length.
    "\xFE\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x01"sv,
    "\x8C\x3F\xFF\xFF\xFF"sv,  // Hadoop's.
    "\x88\x7F\xFF\xFF\xFF\xFF\xFF\xFF\xFF"sv,
    "2147483647"sv,
    "-2147483648"sv,
    "9223372036854775807"sv,
    "-9223372036854775808"sv,
    "99999999999999999999999999999999999999999"sv,
    "e999999999"sv,
});

struct Brackets {
  size_t open;
  size_t close;
};

// Inner ones come before those around them.
std::vector<Brackets> BracketsIn(std::string_view text) {
  std::vector<Brackets> pairs;
  std::vector<size_t> open;
  for (size_t i = 0; i < text.size(); ++i) {
    if ("([{<"sv.find(text[i]) != text.npos) open.push_back(i);
    if (")]}>"sv.find(text[i]) == text.npos || open.empty()) continue;
    pairs.push_back({open.back(), i});
    open.pop_back();
  }
  return pairs;
}

std::string Repeated(std::string_view piece, size_t count) {
  std::string text;
  while (count-- > 0) text += piece;
  return text;
}

}  // namespace

std::string Damaged(std::string input, Random& random) {
  for (uint64_t changes = 1 + random() % 2; changes > 0 && !input.empty(); --changes) {
    const size_t at = random() % input.size();
    const size_t other = random() % input.size();
    const size_t size = 1 + random() % 8;
    const std::string_view extreme = kExtremes[random() % kExtremes.size()];
    switch (random() % 8) {
      case 0:
        input.resize(at);
        break;
      case 1:
        input.erase(at, size);
        break;
      case 2:
        input.insert(at, input.substr(other, size));
        break;
      case 3:
        input.replace(at, 1, extreme);
        break;
      case 4:
        input.replace(at, extreme.size(), extreme);
        break;
      case 5:
        input[at] = input[other];
        break;
      default:
        input[at] = static_cast<char>(input[at] ^ 1 << (size - 1));
    }
  }
  return input;
}

std::string Swollen(const std::string& input, size_t bytes, Random& random) {
  if (input.empty()) return input;
  const std::vector<Brackets> pairs = BracketsIn(input);
  if (pairs.empty() || random() % 2 == 0) {
    const size_t at = random() % input.size();
    const std::string piece = input.substr(at, 1 + random() % 8);
    return std::string(input).insert(at, Repeated(piece, bytes / piece.size()));
  }
  // What lies between the outer pair and an inner one is repeated, or else the brackets alone.
  const size_t index = random() % pairs.size();
  const Brackets outer = pairs[index];
  const bool has_inner = index > 0 && pairs[index - 1].open > outer.open && random() % 2 == 0;
  const Brackets inner = has_inner ? pairs[index - 1] : Brackets{outer.open + 1, outer.close - 1};
  const std::string before = input.substr(outer.open, inner.open - outer.open);
  const std::string after = input.substr(inner.close + 1, outer.close - inner.close);
  const size_t count = bytes / (before.size() + after.size());
  return std::string(input)
      .insert(inner.close + 1, Repeated(after, count))
      .insert(outer.open, Repeated(before, count));
}

}  // namespace ladle::fuzz
