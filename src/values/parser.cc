#include "values/parser.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/strings.h"
#include "values/constraints.h"
#include "values/datetime.h"
#include "values/digits.h"
#include "values/exact_time.h"
#include "values/numbers.h"
#include "values/outcome.h"
#include "values/padded.h"
#include "values/storage.h"
#include "values/usual_forms.h"

namespace ladle {
namespace {

Outcome ParseBoolean(std::string_view text, bool& value) {
  constexpr auto kTrue = std::to_array<std::string_view>({"true", "1", "t", "on", "yes"});
  constexpr auto kFalse = std::to_array<std::string_view>({"false", "0", "f", "off", "no"});
  const auto spells = [word = Trim(text)](std::string_view known) {
    return EqualsIgnoringCase(word, known);
  };
  value = std::ranges::any_of(kTrue, spells);
  if (value || std::ranges::any_of(kFalse, spells)) return Outcome::kExact;
  return ParseInteger(text) ? Outcome::kNumberForBoolean : Outcome::kNotABoolean;
}

Outcome OutcomeOf(Scaled::Outcome outcome) {
  switch (outcome) {
    case Scaled::kExact:
      return Outcome::kExact;
    case Scaled::kRounded:
      return Outcome::kRounded;
    case Scaled::kTooLarge:
      return Outcome::kOutOfRange;
    default:
      return Outcome::kMalformed;
  }
}

template <typename T>
Outcome ParseWhole(std::string_view text, T& value) {
  if (const auto plain = ParseInteger(text)) [[likely]] {
    value = static_cast<T>(*plain);
    return std::in_range<T>(*plain) ? Outcome::kExact : Outcome::kOutOfRange;
  }
  // Hive writes a whole double as 3.0 or 1.0E7.
  const Scaled number = ParseDecimal(text, 0);
  if (number.outcome == Scaled::kRounded) return Outcome::kHasFraction;
  value = static_cast<T>(number.value);
  return value == number.value ? OutcomeOf(number.outcome) : Outcome::kOutOfRange;
}

// Whether `text` has more significant digits than `value` kept. Both are near the same number.
template <typename T>
bool WasRounded(std::string_view text, T value) {
  constexpr size_t kSafeDigits = std::numeric_limits<T>::digits10;
  const bool few_digits =
      text.size() <= kSafeDigits || (text.size() == kSafeDigits + 1 && text.find('.') != text.npos);
  if (few_digits && std::isnormal(value)) return false;
  const auto significant = [](std::string_view number, std::array<char, kPrintRoom>& digits) {
    size_t count = 0;
    size_t without_last_zeros = 0;
    for (const char c : number.substr(0, number.find_first_of("eE"))) {
      if (!IsDigit(c) || (c == '0' && count == 0) || count == digits.size()) continue;
      digits[count++] = c;
      if (c != '0') without_last_zeros = count;
    }
    return std::string_view(digits.data(), without_last_zeros);
  };
  std::array<char, kPrintRoom> printed, written_digits, kept_digits;
  const std::string_view kept(printed.data(), PrintFloating(printed.data(), value));
  return significant(text, written_digits) != significant(kept, kept_digits);
}

template <typename T>
Outcome ParseReal(std::string_view text, T& value) {
  const std::optional<T> number = ParseFloating<T>(text);
  if (!number) return Outcome::kMalformed;
  value = *number;
  if (std::isinf(value) && text.find("Infinity") == text.npos) return Outcome::kOutOfRange;
  return WasRounded(text, value) ? Outcome::kRounded : Outcome::kExact;
}

Outcome CutFraction(ClockTime& time, int scale) {
  const int dropped = time.nanos == 0 ? 0 : time.nanos % static_cast<int>(kPowersOfTen[9 - scale]);
  time.nanos -= dropped;
  return dropped == 0 ? Outcome::kExact : Outcome::kCut;
}

// MySQL's times are spans, so a sign and more than 23 hours are the target's to judge.
Outcome ParseTime(std::string_view text, int scale, int64_t& value) {
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  std::optional<ClockTime> time = TakeTime(text);
  if (!time || !text.empty()) return Outcome::kMalformed;
  const Outcome outcome = CutFraction(*time, scale);
  value = negative ? -time->ToMicros() : time->ToMicros();
  return time->minute < 60 && time->second < 60 ? outcome : Outcome::kOffCalendar;
}

// Takes a date, and a time if one follows, from the front of `text`.
[[gnu::always_inline]] inline Outcome TakeTimestamp(std::string_view& text, int scale,
                                                    int64_t& value) {
  const std::optional<CivilDate> date = TakeDate(text);
  if (!date) return Outcome::kMalformed;
  std::optional<ClockTime> time = ClockTime();
  if (text.starts_with(' ') || text.starts_with('T')) {
    text.remove_prefix(1);
    time = TakeTime(text);
    if (!time) return Outcome::kMalformed;
  }
  const Outcome outcome = CutFraction(*time, scale);
  value = ToDays(*date) * kMicrosPerDay + time->ToMicros();
  // The arithmetic would take year 0 for 1 BC.
  return date->year != 0 && IsOnCalendar(*date) && time->IsOnClock() ? outcome
                                                                     : Outcome::kOffCalendar;
}

// Z, +08, +05:30 or -04:56:02, as microseconds.
std::optional<int64_t> ParseOffset(std::string_view text) {
  if (text == "Z") return 0;
  if (text[0] != '+' && text[0] != '-') return std::nullopt;
  int64_t unit = 3600 * kMicrosPerSecond;
  int64_t offset = 0;
  for (const std::string_view part : SplitOn(text.substr(1), ':')) {
    const std::optional<uint64_t> count = part.size() == 2 ? ParseUnsigned(part) : std::nullopt;
    if (!count || *count >= 60 || unit < kMicrosPerSecond) return std::nullopt;
    offset += static_cast<int64_t>(*count) * unit;
    unit /= 60;
  }
  return text[0] == '-' ? -offset : offset;
}

template <Kind kKind>
Outcome ParseMoment(std::string_view text, int scale, TimeZone& zone, Storage<kKind>& value) {
  int64_t micros = 0;
  const Outcome outcome =
      TakeTimestamp(text, kKind == Kind::kDate ? kMaxFractionDigits : scale, micros);
  if (outcome == Outcome::kMalformed) return outcome;
  if (kKind == Kind::kInstant && !text.empty()) {
    const std::optional<int64_t> offset = ParseOffset(text);
    value = micros - offset.value_or(0);
    return offset ? outcome : Outcome::kMalformed;
  }
  if (!text.empty()) return Outcome::kMalformed;
  if (kKind == Kind::kDate) {
    value = micros / kMicrosPerDay;
    return micros % kMicrosPerDay == 0 && outcome != Outcome::kCut ? outcome
                                                                   : Outcome::kHasTimeOfDay;
  }
  value = micros;
  if constexpr (kKind == Kind::kInstant) return std::max(outcome, ToInstant(micros, zone, value));
  return outcome;
}

template <Kind kKind>
Outcome ParseFixed(std::string_view text, int scale, TimeZone& zone, Storage<kKind>& value) {
  if constexpr (kKind == Kind::kBoolean) {
    return ParseBoolean(text, value);
  } else if constexpr (IsInteger(kKind)) {
    return ParseWhole(text, value);
  } else if constexpr (IsFloating(kKind)) {
    return ParseReal(text, value);
  } else if constexpr (kKind == Kind::kDecimal) {
    const Scaled number = ParseDecimal(text, scale);
    value = number.value;
    return OutcomeOf(number.outcome);
  } else if constexpr (kKind == Kind::kTime) {
    return ParseTime(text, scale, value);
  } else {
    return ParseMoment<kKind>(text, scale, zone, value);
  }
}

// The forms that PostgreSQL prints: infinity, 0044-03-15 BC, 12345-01-01.
template <Kind kKind>
Outcome ParseOddMoment(std::string_view text, int scale, Storage<kKind>& value) {
  using Limits = std::numeric_limits<Storage<kKind>>;
  value = text.starts_with('-') ? Limits::min() : Limits::max();
  if (text == "infinity" || text == "-infinity") return Outcome::kExact;
  const bool before_christ = text.ends_with(" BC");
  if (before_christ) text.remove_suffix(3);
  const size_t year_digits = text.find('-');
  if (year_digits < 4 || year_digits > 7) return Outcome::kMalformed;
  const auto written = static_cast<int64_t>(ParseUnsigned(text.substr(0, year_digits)).value_or(0));
  text.remove_prefix(year_digits);
  // No zone has rules for such years, so an instant must give its offset.
  const bool has_offset = text.find_first_of("+-Z", text.find(':')) != std::string_view::npos;
  if (written == 0 || (kKind == Kind::kInstant && !has_offset)) return Outcome::kMalformed;

  // The calendar repeats every 400 years.
  constexpr int64_t kCycle = 146'097 * (kKind == Kind::kDate ? 1 : kMicrosPerDay);
  const int64_t year = before_christ ? 1 - written : written;
  const int64_t cycles = FloorDivide(year - 2000, 400);
  TimeZone utc = TimeZone::Utc();
  const Outcome outcome =
      ParseMoment<kKind>(fmt::format("{}{}", year - cycles * 400, text), scale, utc, value);
  const Int128 moved = value + Int128{cycles} * kCycle;
  value = static_cast<Storage<kKind>>(moved);
  return value == moved ? outcome : Outcome::kOutOfRange;
}

// What only a column that takes odd values accepts.
template <Kind kKind>
[[gnu::cold]] Outcome ParseOdd(std::string_view text, int scale, Storage<kKind>& value) {
  if constexpr (kKind == Kind::kDecimal) {
    value = kDecimalNaN;
    return text == "NaN" ? Outcome::kExact : Outcome::kMalformed;
  } else if constexpr (IsTemporal(kKind) && kKind != Kind::kTime) {
    return ParseOddMoment<kKind>(text, scale, value);
  } else {
    return Outcome::kMalformed;
  }
}

// Whether ToPlainNumber() would give it back. It may also say no where that would.
bool IsPlainNumber(std::string_view text) {
  const bool negative = text.starts_with('-');
  text.remove_prefix(negative ? 1 : 0);
  if (text.empty() || !IsDigit(text.front()) || !IsDigit(text.back())) return false;
  if (text[0] == '0' && (negative || (text.size() > 1 && text[1] != '.'))) return false;
  size_t points = 0;
  size_t digits = 0;
  for (const char c : text) {
    points += c == '.' ? 1 : 0;
    digits += IsDigit(c) ? 1 : 0;
  }
  return points <= 1 && points + digits == text.size();
}

Outcome ParseNumeric(std::string_view text, int64_t row, ColumnBuilder& builder) {
  if (IsPlainNumber(text) || text == "NaN" || text == "Infinity" || text == "-Infinity") {
    builder.SetBytes(row, text);
    return Outcome::kExact;
  }
  const std::optional<std::string> plain = ToPlainNumber(text);
  if (!plain) return Outcome::kMalformed;
  builder.SetBytes(row, *plain);
  return Outcome::kExact;
}

Outcome ParseHexPairs(std::string_view text, int64_t row, ColumnBuilder& builder) {
  char* out = builder.ReserveBytes(row, text.size() / 2 + 1);
  for (const char* at = text.begin(); at != text.end();) {
    unsigned char byte = 0;
    const auto [end, error] = std::from_chars(at, text.end(), byte, 16);
    if (error != std::errc() || end - at > 2 || (end != text.end() && *end != ' ')) {
      return Outcome::kMalformed;
    }
    *out++ = static_cast<char>(byte);
    at = end == text.end() ? end : end + 1;
  }
  builder.EndBytes(row, out);
  return Outcome::kExact;
}

// The value of padded `text`, if it has the usual form and fits exactly.
template <Kind kKind>
[[gnu::always_inline]] inline std::optional<Storage<kKind>> ParseUsual(std::string_view text,
                                                                       int scale) {
  if constexpr (IsInteger(kKind)) {
    const std::optional<int64_t> value = usual::Decimal(text, 0);
    if (value && std::in_range<Storage<kKind>>(*value)) return value;
  } else if constexpr (kKind == Kind::kDecimal) {
    return usual::Decimal(text, scale);
  } else if constexpr (kKind == Kind::kDouble) {
    return usual::Double(text);
  } else if constexpr (kKind == Kind::kDate) {
    return usual::Date(text);
  } else if constexpr (kKind == Kind::kTimestamp) {
    return usual::Timestamp(text, scale);
  }
  return std::nullopt;
}

// `parse(text, row)` sets the row, unless it finds the text malformed.
template <typename ParseOne>
[[gnu::noinline]] Status ParseField(std::string_view text, int64_t row, ColumnBuilder& builder,
                                    Tally& tally, const ParseOne& parse) {
  Outcome outcome = parse(text, row);
  // People type spaces around numbers and dates.
  if (outcome == Outcome::kMalformed) outcome = parse(Trim(text), row);
  if (outcome == Outcome::kExact || tally.Accept(outcome)) return Status::OK();
  builder.SetNull(row);
  return tally.Reject(outcome, row, text);
}

// `take(text, row)` sets the row if that is quickly done, and says whether it did.
template <typename TakeOne, typename ParseOne>
Status ParseAll(Fields fields, ColumnBuilder& builder, Tally& tally, TakeOne take, ParseOne parse) {
  for (int64_t row = 0; row < std::ssize(fields); ++row) {
    const std::string_view text = fields[row];
    if (text.data() == nullptr) {
      builder.SetNull(row);
    } else if (!take(text, row)) {
      ARROW_RETURN_NOT_OK(ParseField(text, row, builder, tally, parse));
    }
  }
  return Status::OK();
}

// A point in time, for a column that has no zone.
[[gnu::cold]] Outcome ParseWithOffset(std::string_view text, int scale, TimeZone& zone,
                                      int64_t& value) {
  const Outcome outcome = ParseMoment<Kind::kInstant>(text, scale, zone, value);
  if (outcome == Outcome::kMalformed) return outcome;
  return std::max(outcome, ToWallClock(value, zone, value));
}

Status ParseColumn(Fields fields, bool padded, bool takes_offsets, const Column& column,
                   TimeZone& zone, ColumnBuilder& builder, Tally& tally) {
  const Type& type = column.type;
  if (HasBytes(type.kind)) {
    const auto take = [&builder, padded, is_string = type.kind == Kind::kString](
                          std::string_view text, int64_t row) {
      if (!is_string) return false;
      if (padded) {
        builder.EndBytes(row, CopyPadded(builder.ReserveBytes(row, text.size()), text));
      } else {
        builder.SetBytes(row, text);
      }
      return true;
    };
    const auto parse = type.kind == Kind::kBinary ? ParseHexPairs : ParseNumeric;
    return ParseAll(fields, builder, tally, take,
                    [&](std::string_view text, int64_t row) { return parse(text, row, builder); });
  }
  return VisitFixed(type.kind, [&]<Kind kKind>() {
    const auto take = [&builder, padded, scale = type.scale](std::string_view text, int64_t row) {
      const auto value = padded ? ParseUsual<kKind>(text, scale) : std::nullopt;
      if (value) builder.Set(row, *value);
      return value.has_value();
    };
    return ParseAll(fields, builder, tally, take, [&](std::string_view text, int64_t row) {
      Storage<kKind> value = {};
      Outcome outcome = ParseFixed<kKind>(text, type.scale, zone, value);
      if constexpr (kKind == Kind::kTimestamp) {
        if (outcome == Outcome::kMalformed && takes_offsets)
          outcome = ParseWithOffset(text, type.scale, zone, value);
      }
      if (outcome == Outcome::kMalformed && column.takes_odd_values) {
        outcome = ParseOdd<kKind>(text, type.scale, value);
      }
      kKind == Kind::kBoolean ? builder.SetBoolean(row, value != 0) : builder.Set(row, value);
      return outcome;
    });
  });
}

}  // namespace

std::optional<ExactTime> ParseExactTime(std::string_view text, Kind kind) {
  ExactTime time;
  const Outcome outcome = kind == Kind::kTime
                              ? ParseTime(text, kMaxFractionDigits, time.micros)
                              : TakeTimestamp(text, kMaxFractionDigits, time.micros);
  if (outcome != Outcome::kExact) return std::nullopt;
  if (kind == Kind::kTime || text.empty()) return time;
  const std::optional<int64_t> offset = ParseOffset(text);
  if (!offset) return std::nullopt;
  return ExactTime{.micros = time.micros - *offset, .has_offset = true};
}

ColumnParser::ColumnParser(Column column, Rules rules, Offsets offsets)
    : column_(std::move(column)),
      rules_(std::move(rules)),
      offsets_(offsets),
      builder_(column_.type) {}

Result<ColumnData> ColumnParser::Parse(Fields fields, bool padded) {
  builder_.Start(std::ssize(fields));
  Tally tally(column_, rules_);
  ARROW_RETURN_NOT_OK(ParseColumn(fields, padded, offsets_ == kApplyOffsets, column_, rules_.zone,
                                  builder_, tally));
  tally.Report();
  return Constrain(builder_.Finish(std::ssize(fields)), column_, rules_);
}

}  // namespace ladle
