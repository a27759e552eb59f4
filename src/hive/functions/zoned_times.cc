// The functions that need a time zone, which is the session's unless they name one.
#include "hive/functions/calendar.h"
#include "hive/functions/date_pattern.h"
#include "hive/functions/literals.h"
#include "hive/functions/signature.h"
#include "hive/functions/text_forms.h"

namespace ladle::hive {
namespace {

using Text = std::string_view;
using LastPattern = LastCompiled<DatePattern>;

Expression DefaultPattern() { return StringLiteral("yyyy-MM-dd HH:mm:ss"); }

int64_t Now(const Call& call) {
  return TimeZone(call.functions.zone()).ToWallClock(call.functions.statement_instant());
}

// Of a kernel that keeps the session's zone, and takes a pattern second.
Traits ZonedTraits(const Call& call) {
  Traits traits = call.FailsUnlessConstant(1);
  traits.variant += call.functions.zone().Name();
  return traits;
}

Result<Expression> CurrentTimestamp(Call& call) { return TimestampLiteral(Now(call)); }
Result<Expression> CurrentDate(Call& call) { return DateLiteral(DayOf(Now(call))); }

Result<Expression> FromUnixtime(Call& call) {
  call.Default(1, DefaultPattern());
  ARROW_ASSIGN_OR_RAISE(auto last, LastPattern::For(call[1]));
  const auto format = [last, zone = call.functions.zone()](
                          int64_t seconds, Text text) mutable -> Result<std::optional<Text>> {
    constexpr int64_t kFurthest = kFurthestDay * 86'400;
    if (seconds < -kFurthest || seconds > kFurthest) return std::nullopt;
    ARROW_ASSIGN_OR_RAISE(DatePattern * pattern, last.Get(text));
    const int64_t instant = seconds * kMicrosPerSecond;
    const int64_t wall_clock = zone.ToWallClock(instant);
    return pattern->Format(wall_clock, wall_clock - instant);
  };
  return call.Compute(Kind::kString, RowByRow(format), ZonedTraits(call));
}

Result<Expression> DateFormat(Call& call) {
  ARROW_ASSIGN_OR_RAISE(const std::string text, call.Constant(1));
  auto compiled = DatePattern::Compile(text);
  // Alone among these functions, Hive's gives NULL for a bad pattern.
  if (!compiled.ok()) {
    return Compose(call[1].type, "(CASE WHEN {} IS NULL THEN CAST(NULL AS VARCHAR) END)",
                   {call[0]});
  }
  const bool shows_zone = text.find_first_of("zZX") != std::string::npos;
  const auto format = [=, pattern = *compiled,
                       zone = call.functions.zone()](int64_t wall_clock) mutable {
    return pattern.Format(wall_clock, shows_zone ? wall_clock - zone.ToInstant(wall_clock) : 0);
  };
  call.arguments.pop_back();
  return call.Compute(Kind::kString, RowByRow(format),
                      {.variant = call.functions.zone().Name() + " " + text});
}

Result<Expression> ParsedUnixTimestamp(Call& call) {
  call.Default(1, DefaultPattern());
  ARROW_ASSIGN_OR_RAISE(auto last, LastPattern::For(call[1]));
  const auto parse = [last, zone = call.functions.zone(), year = ToCivil(DayOf(Now(call))).year](
                         Text text, Text pattern_text) mutable -> Result<std::optional<int64_t>> {
    ARROW_ASSIGN_OR_RAISE(const DatePattern* pattern, last.Get(pattern_text));
    ARROW_ASSIGN_OR_RAISE(const auto instant, pattern->Parse(text, zone, year));
    return instant ? std::optional(*instant / kMicrosPerSecond) : std::nullopt;
  };
  return call.Compute(Kind::kInt64, RowByRow(parse), ZonedTraits(call));
}

Result<Expression> UnixTimestamp(Call& call) {
  if (call.size() == 0) return BigintLiteral(call.functions.statement_instant() / kMicrosPerSecond);
  if (call[0].type.kind == Kind::kString) return ParsedUnixTimestamp(call);
  ARROW_RETURN_NOT_OK(Fit(call, 0, Takes::kTimestamp));
  call.arguments.resize(1);  // There is nothing for a pattern to parse.
  return call.Compute(Kind::kInt64, RowByRow([zone = call.functions.zone()](int64_t time) mutable {
                        return FloorDivide(zone.ToInstant(time), kMicrosPerSecond);
                      }),
                      ZonedTraits(call));
}

struct JavaZone {
  // Java takes a name that it does not know for UTC.
  static Result<JavaZone> Compile(Text name) {
    return JavaZone{TimeZone::Named(name).ValueOrElse(TimeZone::Utc)};
  }

  TimeZone zone;
};

Result<Expression> ShiftZone(Call& call) {
  ARROW_ASSIGN_OR_RAISE(call[0], call.functions.Cast(call[0], Type::Of(Kind::kTimestamp)));
  const auto shift = [from_utc = call.name == "from_utc_timestamp",
                      last = LastCompiled<JavaZone>()](int64_t time,
                                                       Text name) mutable -> Result<int64_t> {
    ARROW_ASSIGN_OR_RAISE(JavaZone * named, last.Get(name));
    return from_utc ? named->zone.ToWallClock(time) : named->zone.ToInstant(time);
  };
  return call.Compute(Kind::kTimestamp, RowByRow(shift));
}

}  // namespace

Signatures ZonedTimeSignatures() {
  using enum Takes;
  return {
      {"current_timestamp",
       {},
       CurrentTimestamp,
       "current_timestamp()",
       "The time at which the statement started"},
      {"current_date", {}, CurrentDate, "current_date()", "The day on which the statement started"},
      {"from_unixtime",
       {kBigint, Optional(kString)},
       FromUnixtime,
       "from_unixtime(seconds[, pattern])",
       "Seconds since 1970 as text, by default `yyyy-MM-dd HH:mm:ss`"},
      {"date_format",
       {kTimestamp, kString},
       DateFormat,
       "date_format(d, pattern)",
       "The time as text. The pattern must be a constant"},
      {"unix_timestamp",
       {Optional(kPrimitive), Optional(kString)},
       UnixTimestamp,
       "unix_timestamp([d[, pattern]])",
       "The seconds since 1970, of now by default. A string is read as `yyyy-MM-dd HH:mm:ss` by "
       "default, and text after that is ignored"},
      {"to_unix_timestamp",
       {kPrimitive, Optional(kString)},
       UnixTimestamp,
       "to_unix_timestamp(d[, pattern])",
       "As `unix_timestamp`"},
      {"from_utc_timestamp",
       {kPrimitive, kString},
       ShiftZone,
       "from_utc_timestamp(t, zone)",
       "A time in UTC as the zone's clocks show it. As in Hive, an unknown zone is UTC"},
      {"to_utc_timestamp",
       {kPrimitive, kString},
       ShiftZone,
       "to_utc_timestamp(t, zone)",
       "A time on the zone's clocks as UTC's show it"},
  };
}

}  // namespace ladle::hive
