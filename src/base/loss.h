// The changes of value that Ladle refuses unless the user allows them by name.
#pragma once

#include <bitset>
#include <initializer_list>
#include <string_view>

#include "base/status.h"

namespace ladle {

// docs/allowances.md says what each one lets through.
enum class Loss {
  kDelimiters,    // A delimiter or line break inside a value of unprotected text.
  kNullMarker,    // Text that equals the NULL marker; or an undeclared \N in a file.
  kFieldCount,    // Too many or too few fields on a line.
  kBooleans,      // A boolean that is neither true nor false.
  kOddDates,      // A date or time that is not on the calendar or the clock.
  kFractions,     // Digits of a second that the target drops.
  kInvalidText,   // Bytes that are not valid in their character set.
  kPartialLoad,   // A load that cannot be undone if it fails.
  kLateRows,      // Rows that an incremental import may pass over, as they are not committed yet.
  kMixedFiles,    // Files appended to others that have another format or other columns.
  kRepeatedHour,  // An instant that a clock shows for the second time, kept without its offset.
};

// As `--allow` spells it.
std::string_view NameOf(Loss loss);

class Allowances {
 public:
  Allowances() = default;
  Allowances(std::initializer_list<Loss> losses);

  // Adds a list of names that commas separate.
  Status Add(std::string_view names);
  void Add(const Allowances& others) { allowed_ |= others.allowed_; }
  bool Has(Loss loss) const { return allowed_[static_cast<size_t>(loss)]; }

 private:
  std::bitset<32> allowed_;
};

}  // namespace ladle
