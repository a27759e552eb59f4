#pragma once

#include <cstdint>
#include <string>

#include "values/decimal.h"

namespace ladle::hive {

// A number's decimal digits, to be rounded and laid out. Setting it anew costs no allocation.
class PlainNumber {
 public:
  // Of a finite value: the digits that it prints, or with `exactly` so many that a tie is one.
  void Set(double value, bool exactly = false);
  void Set(Int128 value, int scale);

  bool is_negative() const { return is_negative_; }
  bool is_zero() const { return digits_.empty(); }
  // The digits before the point; 0 or less for a fraction.
  int64_t point() const { return point_; }
  void MovePoint(int64_t places) { point_ += is_zero() ? 0 : places; }

  bool IsTie(int64_t places) const;
  void Round(int64_t places, bool half_even);

  // With a comma between groups of so many digits, unless that is 0.
  void AppendWhole(int64_t least_digits, int64_t group, std::string& out) const;
  // With its point, if there are digits.
  void AppendFraction(int64_t least_digits, std::string& out) const;

 private:
  char DigitAt(int64_t index) const;
  void DropLastZeros();

  bool is_negative_ = false;
  std::string digits_;  // No zero is at either end.
  int64_t point_ = 0;
};

}  // namespace ladle::hive
