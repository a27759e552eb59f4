#include "files/text/timestamp_formats.h"

#include <cctype>
#include <limits>
#include <utility>
#include <vector>

#include <unicode/gregocal.h>
#include <unicode/smpdtfmt.h>

#include "base/strings.h"
#include "values/datetime.h"
#include "values/numbers.h"
#include "values/rejection.h"

namespace ladle::text {
namespace {

// Joda and ICU agree on these letters, but for Y, which to Joda is a plain year.
Result<icu::UnicodeString> ToIcu(std::string pattern) {
  constexpr std::string_view kLetters = "GyYMdDEaHhKkmsSzZ";
  bool is_quoted = false;
  for (char& c : pattern) {
    if (c == '\'') is_quoted = !is_quoted;
    if (is_quoted || c < 0 || std::isalpha(c) == 0) continue;
    if (kLetters.find(c) == kLetters.npos) {
      return Error("the letter {} in timestamp.formats is not supported; put text in single quotes",
                   c);
    }
    if (c == 'Y') c = 'y';
  }
  return icu::UnicodeString::fromUTF8(pattern);
}

class IcuFormats final : public TimestampFormats {
 public:
  Status Add(const std::string& pattern) {
    auto& format = formats_.emplace_back();
    if (EqualsIgnoringCase(pattern, "millis")) return Status::OK();
    ARROW_ASSIGN_OR_RAISE(const icu::UnicodeString translated, ToIcu(pattern));
    UErrorCode status = U_ZERO_ERROR;
    format = std::make_unique<icu::SimpleDateFormat>(translated, icu::Locale::getUS(), status);
    if (calendar_ == nullptr) {
      calendar_ = std::make_unique<icu::GregorianCalendar>(*icu::TimeZone::getGMT(), status);
      calendar_->setGregorianChange(std::numeric_limits<UDate>::lowest(), status);
      calendar_->setLenient(0);
    }
    if (U_FAILURE(status) != 0) return Error("{}: {}", Shown(pattern), u_errorName(status));
    format->setLenient(0);
    return Status::OK();
  }

  std::optional<int64_t> Parse(std::string_view text) override {
    for (const auto& format : formats_) {
      const std::optional<int64_t> millis =
          format == nullptr ? ParseInteger(text.substr(0, text.find('.'))) : ParseBy(*format, text);
      int64_t micros = 0;
      if (millis && !__builtin_mul_overflow(*millis, 1000, &micros) && IsOrdinaryTimestamp(micros))
        return micros;
    }
    return std::nullopt;
  }

 private:
  std::optional<int64_t> ParseBy(const icu::SimpleDateFormat& format, std::string_view text) {
    const auto units = icu::UnicodeString::fromUTF8(text);
    calendar_->clear();
    calendar_->setTimeZone(*icu::TimeZone::getGMT());
    icu::ParsePosition position;
    format.parse(units, *calendar_, position);
    if (text.empty() || position.getIndex() != units.length()) return std::nullopt;
    UErrorCode status = U_ZERO_ERROR;
    const UDate millis = calendar_->getTime(status);
    return U_FAILURE(status) != 0 ? std::nullopt : std::optional(static_cast<int64_t>(millis));
  }

  std::vector<std::unique_ptr<icu::SimpleDateFormat>> formats_;  // Null for "millis".
  std::unique_ptr<icu::GregorianCalendar> calendar_;
};

}  // namespace

Result<std::unique_ptr<TimestampFormats>> TimestampFormats::Make(
    std::span<const std::string> patterns) {
  auto formats = std::make_unique<IcuFormats>();
  for (const std::string& pattern : patterns) ARROW_RETURN_NOT_OK(formats->Add(pattern));
  return formats;
}

Status TimestampFormats::CheckReadsBack(int64_t row, std::string_view column,
                                        std::string_view printed) {
  const std::optional<int64_t> micros = Parse(printed);
  char room[kPrintRoom];
  if (!micros || printed == std::string_view(room, PrintTimestamp(room, *micros)))
    return Status::OK();
  return Reject({row, column, printed, "would read back as another time by timestamp.formats",
                 "drop the pattern that takes it, or store it as Parquet", std::nullopt});
}

}  // namespace ladle::text
