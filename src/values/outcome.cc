#include "values/outcome.h"

#include "values/datetime.h"
#include "values/rejection.h"

namespace ladle {
namespace {

std::optional<Loss> LossOf(Outcome outcome) {
  switch (outcome) {
    case Outcome::kNotABoolean:
    case Outcome::kNumberForBoolean:
      return Loss::kBooleans;
    case Outcome::kOffCalendar:
    case Outcome::kOddDate:
    case Outcome::kSkippedHour:
      return Loss::kOddDates;
    case Outcome::kRepeatedHour:
      return Loss::kRepeatedHour;
    case Outcome::kFinerThanMillis:
      return Loss::kFractions;
    case Outcome::kInvalidText:
      return Loss::kInvalidText;
    default:
      return std::nullopt;
  }
}

// Then no user declared the type, and no table can be widened.
bool IsNarrowedBySqoop(const Column& column) { return column.sqoop_kind == column.type.kind; }

std::string_view FormOf(Kind kind) {
  if (IsNumber(kind)) return "a number";
  switch (kind) {
    case Kind::kBinary:
      return "hex pairs such as 00 0a ff";
    case Kind::kDate:
      return "a date in the form 2020-12-31";
    case Kind::kTime:
      return "a time in the form 23:59:59";
    default:
      return "a timestamp in the form 2020-12-31 23:59:59";
  }
}

}  // namespace

Outcome ToWallClock(int64_t instant, TimeZone& zone, int64_t& shown) {
  shown = zone.ToWallClock(instant);
  const bool reads_back = !IsOrdinaryTimestamp(shown) || zone.ToInstant(shown) == instant;
  return reads_back ? Outcome::kExact : Outcome::kRepeatedHour;
}

Outcome ToInstant(int64_t shown, TimeZone& zone, int64_t& instant) {
  instant = zone.ToInstant(shown);
  const bool reads_back = !IsOrdinaryTimestamp(shown) || zone.ToWallClock(instant) == shown;
  return reads_back ? Outcome::kExact : Outcome::kSkippedHour;
}

bool Tally::Accept(Outcome outcome) {
  if (outcome >= Outcome::kMalformed) return false;
  if (outcome == Outcome::kRounded && IsNarrowedBySqoop(column_)) return false;
  if (const auto loss = LossOf(outcome); loss && !rules_.allowed.Has(*loss)) return false;
  ++counts_[static_cast<size_t>(outcome)];
  return true;
}

Status Tally::Reject(Outcome outcome, int64_t row, std::optional<std::string_view> value) const {
  // NaN has a remedy of its own.
  const std::array kind = {static_cast<char>(outcome), static_cast<char>(value == "NaN")};
  return ladle::Reject(row, column_.name, {kind.data(), kind.size()},
                       [&] { return Refuse(outcome, row, value); });
}

Status Tally::Refuse(Outcome outcome, int64_t row, std::optional<std::string_view> value) const {
  const auto refuse = [&](std::string problem, std::string remedy) {
    return ladle::Refuse(
        {row, column_.name, value, std::move(problem), std::move(remedy), LossOf(outcome)});
  };
  const auto map_to = [&](std::string_view java_type) {
    return fmt::format("keep it with --map-column-java {}={}", column_.name, java_type);
  };
  const std::string type = TypeName(column_);
  switch (outcome) {
    case Outcome::kNotABoolean:
      return refuse("is neither true nor false", "correct it");
    case Outcome::kNumberForBoolean:
      return refuse("is neither true (1) nor false (0)", map_to("Integer"));
    case Outcome::kOffCalendar:
      return refuse("is not on the calendar or the clock", "correct it");
    case Outcome::kOddDate:
      return refuse("is not a day of the years 1 to 9999", map_to("String"));
    case Outcome::kFinerThanMillis:
      return refuse("is finer than the milliseconds that Sqoop's types hold",
                    "keep it with --native-types");
    case Outcome::kInvalidText:
      return refuse("is not valid UTF-8", "convert the data to UTF-8");
    case Outcome::kRepeatedHour:
      return refuse(fmt::format("falls in the hour that the clocks of {} repeat, and without its "
                                "offset would read back as the earlier time",
                                rules_.zone.Name()),
                    "run with TZ=UTC");
    case Outcome::kSkippedHour:
      return refuse(fmt::format("is a time that the clocks of {} skip", rules_.zone.Name()),
                    "set TZ to the zone that it is meant in");
    case Outcome::kMalformed:
      return refuse(fmt::format("is not {}", FormOf(column_.type.kind)),
                    "correct it, or check the order of the columns and the NULL marker");
    case Outcome::kHasFraction:
      return refuse(fmt::format("has a fraction, which {} cannot hold", type),
                    "round it, or use a decimal column");
    case Outcome::kHasTimeOfDay:
      return refuse(fmt::format("has a time of day, which {} cannot hold", type),
                    "use a timestamp column");
    case Outcome::kIsNull:
      return refuse("is not allowed", "give it a value, or drop NOT NULL");
    default:
      if (value == "NaN" && column_.type.kind == Kind::kDecimal) {
        return refuse(fmt::format("is not a number, which {} must be", type), map_to("String"));
      }
      if (IsNarrowedBySqoop(column_)) {
        return refuse(fmt::format("does not fit {}", type), map_to("java.math.BigDecimal"));
      }
      return refuse(fmt::format("does not fit {}", type), "widen the column");
  }
}

void Tally::Report() const {
  for (size_t i = 1; i < counts_.size(); ++i) {
    if (counts_[i] == 0) continue;
    const auto outcome = static_cast<Outcome>(i);
    if (outcome == Outcome::kRepeatedHour) {
      rules_.summary->Count(column_.name,
                            "times in the hour that the clocks repeat, which without their offset "
                            "read back as the earlier one (TZ=UTC keeps them)",
                            counts_[i]);
    } else if (const auto loss = LossOf(outcome)) {
      CountAllowed(rules_, *loss, column_.name, counts_[i]);
    } else {
      const std::string_view verb = outcome == Outcome::kCut ? "cut" : "rounded";
      rules_.summary->Count(column_.name, fmt::format("values {} to {}", verb, TypeName(column_)),
                            counts_[i]);
    }
  }
}

}  // namespace ladle
