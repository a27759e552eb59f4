#include "cli/fs/forms.h"

#include <array>
#include <chrono>
#include <cmath>
#include <ctime>

#include <fmt/format.h>

#include "base/strings.h"
#include "values/datetime.h"

namespace ladle::fs_shell {
namespace {

constexpr int kSticky = 01000;
constexpr int kExecute = 0111;
constexpr int64_t kNanosPerSecond = 1'000'000'000;

bool IsMadeOf(std::string_view text, std::string_view letters) {
  return text.find_first_not_of(letters) == text.npos;
}

// The bits of those of `letters` that `text` has.
int BitsOf(std::string_view text, std::string_view letters, std::array<int, 4> bits) {
  int all = 0;
  for (const char letter : text) {
    if (const size_t at = letters.find(letter); at != letters.npos) all |= bits[at];
  }
  return all;
}

}  // namespace

std::string PermissionLetters(int permissions) {
  std::string letters = "rwxrwxrwx";
  for (int bit = 0; bit < 9; ++bit) {
    if ((permissions >> bit & 1) == 0) letters[8 - bit] = '-';
  }
  if ((permissions & kSticky) != 0) letters[8] = letters[8] == 'x' ? 't' : 'T';
  return letters;
}

std::string SizeText(int64_t bytes, bool readable) {
  if (!readable || std::abs(bytes) < 1024) return std::to_string(bytes);
  if (bytes < 0) return "-" + SizeText(-bytes, readable);
  int64_t unit = 1024;
  const char* letter = "KMGTPE";
  const auto tenths = [&] { return std::llround(10.0 * bytes / unit); };
  for (; tenths() >= 10'240; unit *= 1024) ++letter;
  if (bytes % unit == 0) return fmt::format("{} {}", bytes / unit, *letter);
  return fmt::format("{}.{} {}", tenths() / 10, tenths() % 10, *letter);
}

int64_t NowNanos() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

std::string LocalTimeText(int64_t nanos, const char* format) {
  const time_t seconds = FloorDivide(nanos, kNanosPerSecond);
  std::tm fields{};
  localtime_r(&seconds, &fields);
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format, &fields)};
}

std::optional<int64_t> ParseLocalTime(const std::string& text, const char* format) {
  std::tm fields{};
  const char* end = strptime(text.c_str(), format, &fields);
  if (end == nullptr || *end != '\0') return std::nullopt;
  fields.tm_isdst = -1;
  const time_t seconds = std::mktime(&fields);
  if (seconds < 0 || seconds > INT64_MAX / kNanosPerSecond) return std::nullopt;
  return seconds * kNanosPerSecond;
}

std::optional<Mode> Mode::Parse(std::string_view text) {
  Mode mode;
  std::string_view digits = Trim(text);
  if (digits.starts_with('+')) digits.remove_prefix(1);
  if (IsMadeOf(digits, "01234567") &&
      (digits.size() == 3 || (digits.size() == 4 && digits < "2"))) {
    mode.clauses_ = {
        {.cleared = kPermissionBits, .set = std::stoi(std::string(digits), nullptr, 8)}};
    return mode;
  }
  for (const std::string_view piece : SplitOn(text, ',')) {
    const std::optional<Clause> clause = ParseClause(Trim(piece));
    if (!clause) return std::nullopt;
    mode.clauses_.push_back(*clause);
  }
  return mode;
}

std::optional<Mode::Clause> Mode::ParseClause(std::string_view text) {
  const size_t sign = text.find_first_not_of("ugoa");
  if (sign == text.npos || !IsMadeOf(text.substr(sign, 1), "+-=")) return std::nullopt;
  const std::string_view letters = text.substr(sign + 1);
  if (letters.empty() || !IsMadeOf(letters, "rwxXt")) return std::nullopt;
  const int whose = BitsOf(sign == 0 ? "a" : text.substr(0, sign), "ugoa",
                           {0700, 0070, 0007 | kSticky, kPermissionBits});
  const int bits = whose & BitsOf(letters, "rwxt", {0444, 0222, kExecute, kSticky});
  const int maybe = letters.find('X') != letters.npos ? whose & kExecute : 0;
  if (text[sign] == '-') return Clause{.cleared = bits, .cleared_if_executable = maybe};
  return Clause{.cleared = text[sign] == '=' ? whose : 0, .set = bits, .set_if_executable = maybe};
}

int Mode::Apply(int permissions, bool is_directory) const {
  const int executable = is_directory || (permissions & kExecute) != 0 ? kExecute : 0;
  permissions &= kPermissionBits;
  for (const Clause& clause : clauses_) {
    permissions &= ~(clause.cleared | (clause.cleared_if_executable & executable));
    permissions |= clause.set | (clause.set_if_executable & executable);
  }
  return permissions;
}

}  // namespace ladle::fs_shell
