#include "dataset/moments.h"

#include <algorithm>
#include <array>

#include "base/strings.h"
#include "values/decimal.h"
#include "values/digits.h"

namespace ladle::dataset {
namespace {

constexpr auto kMonths =
    std::to_array<std::string_view>({"january", "february", "march", "april", "may", "june", "july",
                                     "august", "september", "october", "november", "december"});

// Each Take moves past what it names, if that comes next.
class Cursor {
 public:
  explicit Cursor(std::string_view text) : rest_(text) {}

  bool at_end() const { return rest_.empty(); }
  size_t DigitsAhead() const { return std::ranges::find_if_not(rest_, IsDigit) - rest_.begin(); }

  bool Take(std::string_view word) {
    if (!EqualsIgnoringCase(rest_.substr(0, word.size()), word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  // Empty if it is none of them.
  std::string_view TakeOneOf(std::string_view characters) {
    if (at_end() || characters.find(rest_[0]) == characters.npos) return {};
    rest_.remove_prefix(1);
    return {rest_.data() - 1, 1};
  }

  bool TakeNumber(size_t least_digits, size_t most_digits, int& number) {
    const size_t count = std::min(DigitsAhead(), most_digits);
    if (count < least_digits) return false;
    number = 0;
    for (const char digit : rest_.substr(0, count)) number = number * 10 + (digit - '0');
    rest_.remove_prefix(count);
    return true;
  }

  bool TakeMonthName(int& month) {
    for (month = 1; const std::string_view name : kMonths) {
      if (Take(name) || Take(name.substr(0, 3))) return true;
      ++month;
    }
    return false;
  }

 private:
  std::string_view rest_;
};

bool TakeYearFirst(Cursor& text, Moment& moment) {
  auto& [year, month, day] = moment.date;
  const bool is_one_number = text.DigitsAhead() == 8;
  text.TakeNumber(4, 4, year);
  moment.is_doubtful = is_one_number;
  if (is_one_number) return text.TakeNumber(2, 2, month) && text.TakeNumber(2, 2, day);
  if (text.Take("年")) {
    return text.TakeNumber(1, 2, month) && text.Take("月") && text.TakeNumber(1, 2, day) &&
           text.Take("日");
  }
  const std::string_view mark = text.TakeOneOf("-/.");
  const size_t month_digits = text.DigitsAhead();
  if (mark.empty() || !text.TakeNumber(1, 2, month) || !text.Take(mark)) return false;
  moment.is_doubtful = mark == "." && month_digits + text.DigitsAhead() < 4;
  return text.TakeNumber(1, 2, day);
}

bool TakeDay(Cursor& text, Moment& moment) {
  auto& [year, month, day] = moment.date;
  if (text.DigitsAhead() >= 4) return TakeYearFirst(text, moment);
  if (text.DigitsAhead() == 0) {
    return text.TakeMonthName(month) && text.Take(" ") && text.TakeNumber(1, 2, day) &&
           (text.Take(", ") || text.Take(" ")) && text.TakeNumber(4, 4, year);
  }
  text.TakeNumber(1, 2, day);
  const std::string_view mark = text.TakeOneOf("-/. ");
  if (mark.empty()) return false;
  moment.needs_order = mark != " " && text.TakeNumber(1, 2, month);
  return (moment.needs_order || text.TakeMonthName(month)) && text.Take(mark) &&
         text.TakeNumber(4, 4, year);
}

std::optional<ClockTime> TakeClock(Cursor& text) {
  constexpr size_t kNanoDigits = 9;
  ClockTime time;
  if (!text.TakeNumber(1, 2, time.hour) || !text.Take(":") || !text.TakeNumber(2, 2, time.minute))
    return std::nullopt;
  if (text.Take(":")) {
    if (!text.TakeNumber(2, 2, time.second)) return std::nullopt;
    if (text.Take(".")) {
      const size_t digits = text.DigitsAhead();
      if (digits > kNanoDigits || !text.TakeNumber(1, digits, time.nanos)) return std::nullopt;
      time.nanos *= static_cast<int>(kPowersOfTen[kNanoDigits - digits]);
    }
  }
  const bool is_late = text.Take(" PM") || text.Take("PM");
  if (!is_late && !text.Take(" AM") && !text.Take("AM")) return time;
  if (time.hour < 1 || time.hour > 12) return std::nullopt;
  time.hour = time.hour % 12 + (is_late ? 12 : 0);
  return time;
}

std::optional<int> TakeOffset(Cursor& text) {
  text.Take(" ");
  if (text.Take("Z") || text.Take("UTC")) return 0;
  const std::string_view sign = text.TakeOneOf("+-");
  int hours = 0;
  int minutes = 0;
  if (sign.empty() || !text.TakeNumber(2, 2, hours)) return std::nullopt;
  if ((text.Take(":") || !text.at_end()) && (!text.TakeNumber(2, 2, minutes) || minutes >= 60))
    return std::nullopt;
  return (hours * 60 + minutes) * (sign == "-" ? -1 : 1);
}

}  // namespace

std::optional<Moment> ReadMoment(std::string_view text) {
  Cursor cursor(text);
  Moment moment;
  if (!TakeDay(cursor, moment)) return std::nullopt;
  if (cursor.at_end()) return moment;
  if (!cursor.Take(" ") && !cursor.Take("T") && !cursor.Take(", ")) return std::nullopt;
  moment.time = TakeClock(cursor);
  if (!moment.time) return std::nullopt;
  if (cursor.at_end()) return moment;
  moment.offset_minutes = TakeOffset(cursor);
  return moment.offset_minutes && cursor.at_end() ? std::optional(moment) : std::nullopt;
}

std::optional<ClockTime> ReadClock(std::string_view text) {
  Cursor cursor(text);
  const std::optional<ClockTime> time = TakeClock(cursor);
  return cursor.at_end() ? time : std::nullopt;
}

}  // namespace ladle::dataset
