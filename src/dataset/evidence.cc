#include "dataset/evidence.h"

#include <algorithm>

#include "base/strings.h"
#include "dataset/moments.h"
#include "values/usual_forms.h"

namespace ladle::dataset {
namespace {

// Outside these years, another spelling than ISO's is more likely the number of a part.
constexpr int kFirstLikelyYear = 1800;
constexpr int kLastLikelyYear = 2200;
constexpr int kShortPrecision = 18;
constexpr int kMonths = 12;
// One settles the type. The rest only tell whether it is worth a remark.
constexpr int kEnoughTexts = 100;

size_t DigitsAtStart(std::string_view text) {
  return std::ranges::find_if_not(text, IsDigit) - text.begin();
}

bool FitsMicros(const ClockTime& time) { return time.IsOnClock() && time.nanos % 1000 == 0; }

}  // namespace

void Evidence::Add(const CellColumn& column, std::string_view url, std::span<const int64_t> lines,
                   bool empty_is_null) {
  if (guess_ == Guess::kNothing && !is_dated_) return;
  const auto place = [&](size_t row) {
    return lines.empty() ? std::string(url) : PlaceOf(url, lines[row]);
  };
  for (size_t row = 0; row < column.cells.size() && (texts_ < kEnoughTexts || is_dated_); ++row) {
    const std::string_view text = column.cells[row];
    if (text.empty() && (text::IsNull(text) || empty_is_null)) continue;
    const Form form = column.forms.empty() ? Form::kUntold : column.forms[row];
    const Shape shape = text.empty() ? kText
                        : is_dated_  ? MomentShape(Trim(text))
                                     : ShapeOf(text, form);
    shapes_ |= shape;
    if (shape == kText && !is_dated_) {
      if (texts_++ == 0) obstacle_ = fmt::format("{} in {}", Shown(text), place(row));
      if (form == Form::kUntold && LooksLikeValue(text)) shapes_ |= kLookalike;
    }
    if (!doubt_.empty() && doubt_place_.empty()) doubt_place_ = place(row);
  }
}

void Evidence::Add(const Evidence& other) {
  shapes_ |= other.shapes_;
  whole_digits_ = std::max(whole_digits_, other.whole_digits_);
  least_scale_ = std::min(least_scale_, other.least_scale_);
  most_scale_ = std::max(most_scale_, other.most_scale_);
  has_day_first_ |= other.has_day_first_;
  has_month_first_ |= other.has_month_first_;
  if (obstacle_.empty()) obstacle_ = other.obstacle_;
  if (!doubt_.empty()) return;
  doubt_ = other.doubt_;
  doubt_place_ = other.doubt_place_;
}

Evidence::Shape Evidence::ShapeOf(std::string_view text, Form form) {
  if (form == Form::kNested) return kNested;
  if (form == Form::kBoolean) return kBoolean;
  if (form == Form::kNumber) return NumberShape(text, /*is_json=*/true);
  if (form == Form::kUntold) {
    if (const Shape shape = NumberShape(text, /*is_json=*/false); shape != kText) return shape;
    if (text == "true" || text == "false") return kBoolean;
  }
  return guess_ == Guess::kAll ? MomentShape(text) : kText;
}

// A number that would be printed as it is written. In JSON, its value is all that counts.
Evidence::Shape Evidence::NumberShape(std::string_view text, bool is_json) {
  const bool is_negative = text[0] == '-';
  const std::string_view size = text.substr(is_negative ? 1 : 0);
  const size_t whole = DigitsAtStart(size);
  if (whole == 0 || (size[0] == '0' && whole > 1)) return kText;
  if (is_negative && size.find_first_not_of("0.,") == size.npos) return kText;
  const char point = spelling_.decimal_comma && !is_json ? ',' : '.';
  const size_t scale =
      whole < size.size() && size[whole] == point ? DigitsAtStart(size.substr(whole + 1)) : 0;
  if (whole + (scale == 0 ? 0 : scale + 1) < size.size())
    return is_json && ToPlainNumber(text) ? kExponent : kText;
  const bool is_integer = scale == 0 && (whole <= kShortPrecision || ParseInteger(text));
  // Such a run of digits is a card's or an account's number.
  if (scale == 0 && !is_integer && !is_json) return kText;
  whole_digits_ = std::max(whole_digits_, whole);
  least_scale_ = std::min(least_scale_, scale);
  most_scale_ = std::max(most_scale_, scale);
  return is_integer ? kInteger : kFraction;
}

Evidence::Shape Evidence::MomentShape(std::string_view text) {
  if (usual::Date(text)) return kDate;
  if (usual::Timestamp(text, kMaxFractionDigits)) return kTimestamp;
  const std::optional<Moment> moment = ReadMoment(text);
  if (!moment) {
    // Without its seconds it may be a score, or minutes and seconds.
    const bool has_seconds = text.size() >= 8 && text[2] == ':' && text[5] == ':';
    const std::optional<ClockTime> time = has_seconds ? ReadClock(text) : std::nullopt;
    return time && FitsMicros(*time) ? kTime : kText;
  }
  const CivilDate date = moment->date;
  const bool is_swapped = moment->needs_order && date.month > kMonths;
  if (!IsOnCalendar(moment->DateIn(is_swapped ? DateOrder::kMonthFirst : DateOrder::kDayFirst)))
    return kText;
  if (moment->needs_order) {
    has_day_first_ |= date.day > kMonths;
    has_month_first_ |= is_swapped;
    if (doubt_.empty() && date.day != date.month && std::max(date.day, date.month) <= kMonths)
      doubt_ = text;
  }
  const bool is_iso = text.size() >= 10 && text[4] == '-' && text[7] == '-' && date.year > 0;
  const bool is_likely = date.year >= kFirstLikelyYear && date.year <= kLastLikelyYear;
  if (moment->is_doubtful || (!is_iso && !is_likely)) return kText;
  if (!moment->time) return kDate;
  // No type keeps an offset.
  if (!FitsMicros(*moment->time) || moment->offset_minutes.value_or(0) != 0) return kText;
  return moment->offset_minutes ? kInstant : kTimestamp;
}

Type Evidence::NumberType() const {
  const size_t digits = whole_digits_ + most_scale_;
  // One scale for all would make 1.10 of 1.1.
  if ((shapes_ & kExponent) != 0 || least_scale_ != most_scale_ || digits > kMaxPrecision)
    return Type::Of(Kind::kNumeric);
  return Type::Decimal(digits <= kShortPrecision ? kShortPrecision : kMaxPrecision,
                       static_cast<int>(most_scale_));
}

Column Evidence::Conclusion() const {
  const auto of = [](Kind kind) { return Column{.type = Type::Of(kind)}; };
  if (has_day_first_ && has_month_first_ && spelling_.date_order == DateOrder::kUnknown)
    return of(Kind::kString);
  switch (shapes_) {
    case kInteger:
      return of(Kind::kInt64);
    case kBoolean:
      return of(Kind::kBoolean);
    case kDate:
      return of(Kind::kDate);
    case kTime:
      return of(Kind::kTime);
    case kTimestamp:
      return of(Kind::kTimestamp);
    case kInstant:
      return of(Kind::kInstant);
    case kNested:
      return {.type = Type::Of(Kind::kString), .declared = std::string(kJsonType)};
    default:
      const bool are_numbers = shapes_ != 0 && (shapes_ & ~(kInteger | kFraction | kExponent)) == 0;
      return are_numbers ? Column{.type = NumberType()} : of(Kind::kString);
  }
}

bool Evidence::LeadsToTheSame(const Evidence& other) const {
  const Column conclusion = Conclusion();
  if (conclusion != other.Conclusion()) return false;
  return !IsTemporal(conclusion.type.kind) ||
         Order("").ValueOr(DateOrder::kUnknown) == other.Order("").ValueOr(DateOrder::kUnknown);
}

std::string Evidence::Remark(std::string_view column) const {
  const Column conclusion = Conclusion();
  if (guess_ != Guess::kAll) return "";
  if (conclusion.type.kind == Kind::kNumeric)
    return fmt::format("Column {} keeps each number's own digits; --type can fix their scale.",
                       column);
  const bool has_values = (shapes_ & ~(kText | kNested)) != 0;
  if (conclusion.type.kind != Kind::kString || !has_values) return "";
  return fmt::format("Column {} is text, to keep {}; see --type, --null and --decimal-comma.",
                     column, obstacle_.empty() ? "values of several forms" : obstacle_);
}

Result<DateOrder> Evidence::Order(std::string_view column) const {
  if (spelling_.date_order != DateOrder::kUnknown) return spelling_.date_order;
  if (has_day_first_ != has_month_first_)
    return has_day_first_ ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
  // Where both orders are met, the reader then names a date that is not on the calendar.
  if (doubt_.empty()) return DateOrder::kDayFirst;
  return Error(
      "{}: column {}: day and month cannot be told apart in {}; say which is first with "
      "--date-order dmy or --date-order mdy{}",
      doubt_place_, column, Shown(doubt_), is_dated_ ? "" : ", or keep the text with --as-text");
}

bool LooksLikeValue(std::string_view text) {
  text = Trim(text);
  return (std::ranges::any_of(text, IsDigit) &&
          text.find_first_not_of("0123456789+-.,:") == text.npos) ||
         ReadMoment(text).has_value();
}

}  // namespace ladle::dataset
