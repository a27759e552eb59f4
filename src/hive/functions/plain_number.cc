#include "hive/functions/plain_number.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "values/numbers.h"

namespace ladle::hive {

void PlainNumber::Set(double value, bool exactly) {
  constexpr int kAmpleDigits = 50;
  constexpr auto kForm = std::chars_format::scientific;
  is_negative_ = std::signbit(value);
  char room[kPrintRoom];
  const std::string_view text(
      room, exactly ? std::to_chars(room, std::end(room), std::abs(value), kForm, kAmpleDigits).ptr
                    : std::to_chars(room, std::end(room), std::abs(value), kForm).ptr);
  const size_t e = text.rfind('e');
  digits_.assign(1, text[0]);
  if (e > 1) digits_ += text.substr(2, e - 2);
  point_ = *ParseInteger(text.substr(e + 1)) + 1;
  DropLastZeros();
}

void PlainNumber::Set(Int128 value, int scale) {
  is_negative_ = value < 0;
  char room[kPrintRoom];
  digits_.assign(room, PrintDecimal(room, is_negative_ ? -value : value, 0));
  point_ = std::ssize(digits_) - scale;
  DropLastZeros();
}

void PlainNumber::DropLastZeros() {
  digits_.resize(digits_.find_last_not_of('0') + 1);
  if (is_zero()) point_ = 0;
}

char PlainNumber::DigitAt(int64_t index) const {
  return index >= 0 && index < std::ssize(digits_) ? digits_[index] : '0';
}

bool PlainNumber::IsTie(int64_t places) const {
  return DigitAt(point_ + places) == '5' && point_ + places + 1 == std::ssize(digits_);
}

void PlainNumber::Round(int64_t places, bool half_even) {
  const int64_t kept = point_ + places;
  if (kept >= std::ssize(digits_)) return;
  const bool goes_up =
      half_even && IsTie(places) ? DigitAt(kept - 1) % 2 == 1 : DigitAt(kept) >= '5';
  digits_.resize(std::max<int64_t>(kept, 0));
  if (!goes_up) return DropLastZeros();
  digits_.resize(digits_.find_last_not_of('9') + 1);
  if (digits_.empty()) {
    digits_ = "1";
    ++point_;
  } else {
    ++digits_.back();
  }
}

void PlainNumber::AppendWhole(int64_t least_digits, int64_t group, std::string& out) const {
  for (int64_t left = std::max(point_, least_digits); left > 0; --left) {
    out += DigitAt(point_ - left);
    if (group > 0 && left > 1 && (left - 1) % group == 0) out += ',';
  }
}

void PlainNumber::AppendFraction(int64_t least_digits, std::string& out) const {
  const int64_t count = std::max(std::ssize(digits_) - point_, least_digits);
  if (count > 0) out += '.';
  for (int64_t i = 0; i < count; ++i) out += DigitAt(point_ + i);
}

}  // namespace ladle::hive
