#include "hive/functions/intervals.h"

#include <algorithm>
#include <array>

#include "base/strings.h"
#include "hive/functions/calendar.h"
#include "hive/functions/literals.h"
#include "hive/functions/signature.h"
#include "hive/functions/text_forms.h"
#include "values/numbers.h"

namespace ladle::hive {
namespace {

using Text = std::string_view;
using MaybeCount = std::optional<int64_t>;

constexpr int64_t kMicrosPerMinute = 60 * kMicrosPerSecond;
constexpr int64_t kMicrosPerHour = 60 * kMicrosPerMinute;

struct Unit {
  Text name;
  Interval counts;
  int64_t size;      // 0 for one that is written in several fields.
  int64_t per_next;  // How many make the next larger unit.
  Text example = "3";
};

constexpr auto kUnits = std::to_array<Unit>({
    {"year", Interval::kMonths, 12, INT64_MAX},
    {"month", Interval::kMonths, 1, 12},
    {"day", Interval::kMicroseconds, kMicrosPerDay, INT64_MAX},
    {"hour", Interval::kMicroseconds, kMicrosPerHour, 24},
    {"minute", Interval::kMicroseconds, kMicrosPerMinute, 60},
    {"second", Interval::kMicroseconds, kMicrosPerSecond, 60},
    {"year to month", Interval::kMonths, 0, 0, "1-6"},
    {"day to second", Interval::kMicroseconds, 0, 0, "1 12:30:00"},
});

const Unit* FindUnit(Text name) {
  const auto* const unit = std::ranges::find(kUnits, name, &Unit::name);
  return unit == kUnits.end() ? nullptr : unit;
}

MaybeCount Fitting(Int128 count) {
  return count > INT64_MIN && count <= INT64_MAX ? MaybeCount(count) : std::nullopt;
}

// y-m, or d h:m:s.f, after an optional sign.
MaybeCount ReadFields(Text text, Interval counts) {
  const int sign = text.starts_with('-') ? -1 : 1;
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const size_t gap = text.find(counts == Interval::kMonths ? '-' : ' ');
  const auto most = ParseUnsigned(text.substr(0, gap));
  if (!most || gap == Text::npos) return std::nullopt;
  text.remove_prefix(gap + 1);
  if (counts == Interval::kMonths) {
    const auto months = ParseUnsigned(text);
    return months && *months < 12 ? Fitting(sign * (Int128{*most} * 12 + *months)) : std::nullopt;
  }
  const auto time = TakeTime(text);
  if (!time || !time->IsOnClock() || !text.empty()) return std::nullopt;
  return Fitting(sign * (Int128{*most} * kMicrosPerDay + time->ToMicros()));
}

MaybeCount ReadAmount(Text text, const Unit& unit) {
  text = Trim(text);
  if (unit.size == 0) return ReadFields(text, unit.counts);
  if (unit.size == kMicrosPerSecond) {
    const Scaled micros = ParseDecimal(text, kMaxFractionDigits);
    return micros.ok() ? Fitting(micros.value) : std::nullopt;
  }
  const auto count = ParseInteger(text);
  return count ? Fitting(Int128{*count} * unit.size) : std::nullopt;
}

Result<int64_t> RequireAmount(Text text, const Unit& unit) {
  if (const MaybeCount count = ReadAmount(text, unit)) return *count;
  return Error("{} is no amount for INTERVAL ... {}, or is too large; write it like '{}'",
               Shown(text), ToUpper(unit.name), unit.example);
}

Result<Expression> MakeInterval(Call& call) {
  ARROW_ASSIGN_OR_RAISE(const std::string name, call.Constant(0));
  const Unit* unit = FindUnit(ToLower(name));
  if (unit == nullptr) return Error("an interval has no unit {}", Shown(name));
  call.arguments.erase(call.arguments.begin());
  const Type type = IntervalType(unit->counts);
  if (call[0].is_constant) {
    // Worked out now, so that DuckDB can fold the date that it leads to.
    ARROW_ASSIGN_OR_RAISE(const auto text, call.functions.ConstantOf(call[0]));
    if (!text) return NullLiteral(type);
    ARROW_ASSIGN_OR_RAISE(const int64_t count, RequireAmount(*text, *unit));
    return NativeCast(BigintLiteral(count), type);
  }
  return call.Compute(type, RowByRow([unit](Text text) { return RequireAmount(text, *unit); }),
                      {.variant = std::string(unit->name), .has_effects = true});
}

template <Interval kCounts>
Result<Expression> FromText(Call& call) {
  return call.Compute(IntervalType(kCounts),
                      RowByRow([](Text text) { return ReadFields(Trim(text), kCounts); }));
}

MaybeCount Shifted(int64_t micros, int64_t by) {
  const Int128 shifted = Int128{micros} + by;
  constexpr int64_t kFurthest = kFurthestDay * kMicrosPerDay;
  return shifted >= -kFurthest && shifted <= kFurthest ? MaybeCount(shifted) : std::nullopt;
}
MaybeCount Sum(int64_t a, int64_t b) { return Fitting(Int128{a} + b); }
MaybeCount Difference(int64_t a, int64_t b) { return Fitting(Int128{a} - b); }
MaybeCount AfterMonths(int64_t micros, int64_t months) {
  return MonthsLater(micros, months, /*keeps_end=*/false);
}

// The start of the unit that the function's name ends in.
Result<Expression> FloorOfTime(Call& call) {
  const Text unit = call.name.substr(call.name.find('_') + 1);
  return Compose(call[0].type, fmt::format("CAST(date_trunc('{}', {{}}) AS TIMESTAMP)", unit),
                 {call[0]});
}

}  // namespace

Result<Expression> TimeArithmetic(Call& call) {
  const auto is_moment = [](const Expression& value) {
    return value.type.kind == Kind::kDate || value.type.kind == Kind::kTimestamp;
  };
  const bool adds = call.name == "+";
  const Status impossible =
      Error("there is no {} {} {}; add an INTERVAL to a date or a timestamp, or use date_add",
            ToString(call[0].type), call.name, ToString(call[1].type));
  if (adds && is_moment(call[1])) std::swap(call[0], call[1]);
  const Type left = call[0].type;
  const Interval right = IntervalOf(call[1].type);
  const auto compute = [&](Text name, Type type, Kernel kernel) {
    return Apply(call.functions, name, call.arguments, std::move(type), std::move(kernel));
  };
  if (right != Interval::kNone && !adds) call[1] = Compose(call[1].type, "(-{})", {call[1]});
  if (right != Interval::kNone && IntervalOf(left) == right) {
    return compute("interval_sum", left, RowByRow<Sum>());
  }
  if (!is_moment(call[0])) return impossible;
  const Type timestamp = Type::Of(Kind::kTimestamp);
  ARROW_ASSIGN_OR_RAISE(call[0], call.functions.Cast(call[0], timestamp));
  if (right == Interval::kMicroseconds) return compute("shifted", timestamp, RowByRow<Shifted>());
  if (right == Interval::kMonths) {
    return call.functions.Cast(compute("shifted", timestamp, RowByRow<AfterMonths>()), left);
  }
  if (adds || !is_moment(call[1])) return impossible;
  ARROW_ASSIGN_OR_RAISE(call[1], call.functions.Cast(call[1], timestamp));
  return compute("elapsed", IntervalType(Interval::kMicroseconds), RowByRow<Difference>());
}

Result<Expression> IntervalField(Call& call) {
  const Unit* unit = FindUnit(call.name);
  if (unit->counts != IntervalOf(call[0].type)) {
    return Error("{} has no {}", ToString(call[0].type), call.name);
  }
  return call.Compute(Kind::kInt32, RowByRow([unit](int64_t count) {
                        return static_cast<int32_t>(count / unit->size % unit->per_next);
                      }));
}

char* PrintInterval(char* out, int64_t value, Interval counts) {
  if (value < 0) *out++ = '-';
  value = std::abs(value);
  if (counts == Interval::kMonths) return fmt::format_to(out, "{}-{}", value / 12, value % 12);
  return fmt::format_to(out, "{} {:02}:{:02}:{:02}.{:06}000", value / kMicrosPerDay,
                        value / kMicrosPerHour % 24, value / kMicrosPerMinute % 60,
                        value / kMicrosPerSecond % 60, value % kMicrosPerSecond);
}

Signatures IntervalSignatures() {
  using enum Takes;
  return {
      {"internal_interval",
       {kString, kText},
       MakeInterval,
       "interval amount unit",
       "The unit is one from `year` to `second`; or `year to month`, as in `'1-6'`; or `day to "
       "second`, as in `'1 12:30:00'`"},
      {"interval_year_month",
       {kString},
       FromText<Interval::kMonths>,
       "interval_year_month(s)",
       "The interval that `'1-6'` spells, or NULL"},
      {"interval_day_time",
       {kString},
       FromText<Interval::kMicroseconds>,
       "interval_day_time(s)",
       "The interval that `'1 12:30:00'` spells, or NULL"},
      {"floor_year",
       {kTimestamp},
       FloorOfTime,
       "floor_year(t)",
       "The timestamp at which the year starts"},
      {"floor_quarter", {kTimestamp}, FloorOfTime, "floor_quarter(t)", "The start of the quarter"},
      {"floor_month", {kTimestamp}, FloorOfTime, "floor_month(t)", "The start of the month"},
      {"floor_week",
       {kTimestamp},
       FloorOfTime,
       "floor_week(t)",
       "The start of the week, which is on Monday"},
      {"floor_day", {kTimestamp}, FloorOfTime, "floor_day(t)", "The start of the day"},
      {"floor_hour", {kTimestamp}, FloorOfTime, "floor_hour(t)", "The start of the hour"},
      {"floor_minute", {kTimestamp}, FloorOfTime, "floor_minute(t)", "The start of the minute"},
      {"floor_second", {kTimestamp}, FloorOfTime, "floor_second(t)", "The start of the second"},
  };
}

}  // namespace ladle::hive
