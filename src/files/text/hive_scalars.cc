#include "files/text/hive_scalars.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include <simdutf.h>

#include "base/characters.h"
#include "base/strings.h"
#include "values/datetime.h"
#include "values/decimal.h"
#include "values/numbers.h"
#include "values/unread.h"
#include "values/usual_forms.h"

namespace ladle::text {
namespace {

// Hive drops a fraction, so 5.9 is 5 and .5 is 0.
std::optional<int64_t> ParseWholePart(std::string_view text) {
  const size_t point = text.find('.');
  if (point == text.npos) return ParseInteger(text);
  if (text == "." || !std::ranges::all_of(text.substr(point + 1), IsDigit)) return std::nullopt;
  if (text.find_first_not_of('0', point + 1) != text.npos)
    Unread::Note({}, "the fraction of {} in a column of integers", text);
  const std::string_view whole = text.substr(0, point);
  return whole.empty() || whole == "-" || whole == "+" ? 0 : ParseInteger(whole);
}

// Not a function, so that its loop calls it directly.
template <typename T>
constexpr auto kParseWhole = [](std::string_view text) -> std::optional<T> {
  std::optional<int64_t> value = usual::Decimal(text, 0);
  if (!value) value = ParseWholePart(text);
  if (!value || !std::in_range<T>(*value)) return std::nullopt;
  return static_cast<T>(*value);
};

std::optional<Int128> ParseScaled(std::string_view text, const Type& type) {
  const std::optional<int64_t> plain = usual::Decimal(text, type.scale);
  Scaled scaled = plain ? Scaled{*plain} : ParseDecimal(text, type.scale);
  if (scaled.outcome == Scaled::kMalformed) scaled = ParseDecimal(Trim(text), type.scale);
  if (!scaled.ok() || !FitsPrecision(scaled.value, type.precision)) return std::nullopt;
  return scaled.value;
}

// Hive also takes a year of fewer than four digits.
std::optional<CivilDate> TakeEarlyDate(std::string_view& text) {
  const size_t digits = text.find('-');
  if (digits == 0 || digits >= 4) return std::nullopt;
  const std::string padded = std::string(4 - digits, '0').append(text);
  std::string_view rest = padded;
  const std::optional<CivilDate> date = TakeDate(rest);
  if (date) text.remove_prefix(text.size() - rest.size());
  return date;
}

// Fields roll over as in Hive, where the year before 1 also comes out as 1.
std::optional<int32_t> TakeDays(std::string_view& text) {
  std::optional<CivilDate> date = TakeDate(text);
  if (!date) date = TakeEarlyDate(text);
  if (!date) return std::nullopt;
  if (Unread::IsWatched() && (!IsOnCalendar(*date) || !IsOrdinaryDate(ToDays(*date))))
    Unread::Note(Loss::kOddDates, "a date that is not on the calendar");
  const int32_t days = ToDays(*date);
  const std::optional<int32_t> bent = IsOrdinaryDate(days) ? days : BendDate(days);
  return bent && IsOrdinaryDate(*bent) ? bent : std::nullopt;
}

std::optional<int32_t> ParseDate(std::string_view text) {
  if (const std::optional<int32_t> days = usual::Date(text)) return days;
  text = Trim(text);
  const std::optional<int32_t> days = TakeDays(text);
  if (days && ContainsAny(text, "123456789"))
    Unread::Note({}, "a time of day in a column of dates");
  return text.empty() || text[0] == ' ' ? days : std::nullopt;
}

// Hive decodes whatever has only Base64's characters, in either alphabet, up to the first =.
// Anything else is the value itself.
std::string DecodeIfBase64(std::string_view text) {
  const auto is_space = [](char c) {
    return std::string_view(" \t\r\n").find(c) != std::string_view::npos;
  };
  const auto is_base64 = [&](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || is_space(c) ||
           std::string_view("+/-_=").find(c) != std::string_view::npos;
  };
  if (!std::ranges::all_of(text, is_base64)) return std::string(text);
  if (text.size() % 4 != 0 || std::ranges::any_of(text, is_space))
    Unread::Note({}, "{} in a binary column, where a query takes it for Base64", Shown(text));
  std::string digits(text.substr(0, text.find('=')));
  std::erase_if(digits, is_space);
  if (digits.size() % 4 == 1) digits.pop_back();
  std::string bytes(digits.size(), '\0');
  bytes.resize(simdutf::base64_to_binary(digits.data(), digits.size(), bytes.data(),
                                         simdutf::base64_default_or_url)
                   .count);
  return bytes.empty() ? std::string(text) : bytes;
}

}  // namespace

bool IsHiveScalar(Kind kind) {
  return kind != Kind::kNull && kind != Kind::kUInt64 && kind != Kind::kNumeric &&
         kind != Kind::kTime && kind != Kind::kInstant && !IsNested(kind);
}

bool MeansNothing(std::string_view field) {
  return field.empty() || (field.size() == 4 && EqualsIgnoringCase(field, "null"));
}

std::optional<std::string_view> DecodeBase64(std::string_view text, Scratch& scratch) {
  char* out = scratch.Reserve(text.size());
  const simdutf::result decoded = simdutf::base64_to_binary(
      text.data(), text.size(), out, simdutf::base64_default, simdutf::strict);
  // The decoder passes over spaces, which would make Sqoop's hex pairs look like Base64.
  if (decoded.error != simdutf::SUCCESS || ContainsAny(text, " ")) return std::nullopt;
  return scratch.Keep(out + decoded.count);
}

LenientParser::LenientParser(Column column, Rules rules)
    : column_(std::move(column)), rules_(std::move(rules)), builder_(column_.type) {}

// `store` sets a row from its field, or returns false.
template <typename Store>
void LenientParser::StoreEach(Fields fields, Store store) {
  for (int64_t row = 0; row < std::ssize(fields); ++row) {
    const std::string_view field = fields[row];
    if (!IsNull(field) && store(row, field)) continue;
    builder_.SetNull(row);
    if (MeansNothing(field)) continue;
    ++unparsed_;
    if (Unread::IsWatched())
      Unread::Note({}, "{} in the column {}, which is {}", Shown(field), column_.name,
                   ToString(column_.type));
  }
}

template <typename ParseOne>
void LenientParser::ParseEach(Fields fields, ParseOne parse) {
  StoreEach(fields, [&](int64_t row, std::string_view field) {
    const auto value = parse(field);
    if (value) builder_.Set(row, *value);
    return value.has_value();
  });
}

void LenientParser::StoreStrings(Fields fields) {
  const Type& type = column_.type;
  StoreEach(fields, [&](int64_t row, std::string_view field) {
    if (type.length != 0) [[unlikely]] {
      const auto unpadded = [&](std::string_view text) {
        return type.padded ? WithoutTrailingSpaces(text) : text;
      };
      const size_t size = unpadded(field).size();
      field = unpadded(FirstCharacters(field, type.length));
      if (field.size() < size) ++cut_;
    }
    builder_.EndBytes(row, CopyPadded(builder_.ReserveBytes(row, field.size()), field));
    return true;
  });
}

std::optional<int64_t> LenientParser::ParseTimestamp(std::string_view text) {
  if (const auto micros = usual::Timestamp(text, kMaxFractionDigits)) return micros;
  text = Trim(text);
  const std::optional<int32_t> days = TakeDays(text);
  if (!days || text.empty() || (text[0] != ' ' && text[0] != 'T')) return std::nullopt;
  // Only ISO 8601's form may leave out the seconds.
  std::string with_seconds;
  if (text[0] == 'T' && std::ranges::count(text, ':') == 1) {
    with_seconds = std::string(text) + ":00";
    text = with_seconds;
  }
  text.remove_prefix(1);
  const std::optional<ClockTime> time = TakeTime(text);
  if (!time || !text.empty()) return std::nullopt;
  const int64_t micros = *days * kMicrosPerDay + time->ToMicros();
  if (!IsOrdinaryTimestamp(micros)) return std::nullopt;
  if (time->nanos % 1000 != 0) ++cut_;
  return micros;
}

ColumnData LenientParser::Parse(Fields fields) {
  builder_.Start(std::ssize(fields));
  switch (column_.type.kind) {
    case Kind::kBoolean:
      StoreEach(fields, [&](int64_t row, std::string_view field) {
        const bool is_true = EqualsIgnoringCase(field, "true");
        builder_.SetBoolean(row, is_true);
        return is_true || EqualsIgnoringCase(field, "false");
      });
      break;
    case Kind::kInt8:
      ParseEach(fields, kParseWhole<int8_t>);
      break;
    case Kind::kInt16:
      ParseEach(fields, kParseWhole<int16_t>);
      break;
    case Kind::kInt32:
      ParseEach(fields, kParseWhole<int32_t>);
      break;
    case Kind::kInt64:
      ParseEach(fields, kParseWhole<int64_t>);
      break;
    case Kind::kFloat:
      ParseEach(fields, ParseFloating<float>);
      break;
    case Kind::kDouble:
      ParseEach(fields, ParseFloating<double>);
      break;
    case Kind::kDecimal:
      ParseEach(fields, [&](std::string_view field) { return ParseScaled(field, column_.type); });
      break;
    case Kind::kDate:
      ParseEach(fields, ParseDate);
      break;
    case Kind::kTimestamp:
      ParseEach(fields, [&](std::string_view field) { return ParseTimestamp(field); });
      break;
    case Kind::kBinary:
      StoreEach(fields, [&](int64_t row, std::string_view field) {
        builder_.SetBytes(row, DecodeIfBase64(field));
        return true;
      });
      break;
    default:
      StoreStrings(fields);
  }
  if (unparsed_ != 0 || cut_ != 0) {
    const std::string type = ToString(column_.type);
    if (cut_ > 0) Unread::NoteCut(column_);
    rules_.summary->Count(column_.name, "fields read as NULL because they are not " + type,
                          std::exchange(unparsed_, 0));
    rules_.summary->Count(column_.name, "fields cut to fit " + type, std::exchange(cut_, 0));
  }
  return builder_.Finish(std::ssize(fields));
}

}  // namespace ladle::text
