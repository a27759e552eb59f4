#include "files/serde/charset.h"

#include <optional>

#include <unicode/ucnv_cb.h>

#include "base/charsets.h"
#include "base/strings.h"
#include "values/rejection.h"
#include "values/unread.h"

namespace ladle::serde {
namespace {

constexpr size_t kMostGrowth = 4;

enum class Direction { kToUtf8, kFromUtf8 };

std::optional<std::string_view> Convert(UConverter* converter, Direction direction,
                                        std::string_view row, text::Scratch& scratch) {
  const auto size = static_cast<int32_t>(row.size());
  const auto room = static_cast<int32_t>(kMostGrowth * row.size() + 1);
  char* out = scratch.Reserve(room);
  UErrorCode status = U_ZERO_ERROR;
  out += direction == Direction::kToUtf8
             ? ucnv_toAlgorithmic(UCNV_UTF8, converter, out, room, row.begin(), size, &status)
             : ucnv_fromAlgorithmic(converter, UCNV_UTF8, out, room, row.begin(), size, &status);
  return U_FAILURE(status) != 0 ? std::nullopt : std::optional(scratch.Keep(out));
}

// ICU's own substitute is 0x1A in some encodings, and Java's is U+FFFD in all.
void Substitute(const void* /*context*/, UConverterToUnicodeArgs* arguments, const char* /*bytes*/,
                int32_t /*size*/, UConverterCallbackReason reason, UErrorCode* status) {
  if (reason > UCNV_IRREGULAR) return;
  *status = U_ZERO_ERROR;
  ucnv_cbToUWriteUChars(arguments, u"\uFFFD", 1, 0, status);
}

}  // namespace

Result<Charset> Charset::Open(const HiveText& format, const Rules& rules) {
  Charset charset;
  charset.name_ = format.encoding;
  charset.is_strict_ = format.strict && !rules.allowed.Has(Loss::kInvalidText);
  charset.rules_ = rules;
  UErrorCode status = U_ZERO_ERROR;
  charset.exact_ = OpenStrictDecoder(format.encoding.c_str());
  charset.lenient_.adoptInstead(ucnv_open(format.encoding.c_str(), &status));
  UConverter* exact = charset.exact_.getAlias();
  ucnv_setFromUCallBack(exact, UCNV_FROM_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  ucnv_setToUCallBack(charset.lenient_.getAlias(), Substitute, nullptr, nullptr, nullptr, &status);
  if (U_FAILURE(status) != 0) {
    return Error("serialization.encoding = {} is unknown; use a name such as GBK or ISO-8859-1",
                 Shown(format.encoding));
  }
  constexpr std::string_view kAscii = "\001\t\r\n +,09AZ\\az{|~";
  text::Scratch scratch;
  if (Convert(exact, Direction::kFromUtf8, kAscii, scratch) != kAscii ||
      ucnv_getType(exact) == UCNV_ISO_2022) {
    return Error("serialization.encoding = {} does not extend ASCII; convert the files with iconv",
                 Shown(format.encoding));
  }
  return charset;
}

Status Charset::ToUtf8(text::Cells rows, text::Scratch& scratch) {
  int64_t mended = 0;
  for (std::string_view& text : rows) {
    if (IsAscii(text)) continue;
    if (const auto converted = Convert(exact_.getAlias(), Direction::kToUtf8, text, scratch)) {
      text = *converted;
      continue;
    }
    if (const int64_t row = &text - rows.data(); is_strict_) {
      ARROW_RETURN_NOT_OK(Reject(row, /*column=*/"", "encoding", [&] {
        return AboutRow(row, Error("the line is not {}; correct serialization.encoding (--allow {} "
                                   "loads it as Hive shows it)",
                                   name_, NameOf(Loss::kInvalidText)));
      }));
    }
    ++mended;
    text = Convert(lenient_.getAlias(), Direction::kToUtf8, text, scratch).value_or(text);
  }
  if (mended > 0) Unread::Note(Loss::kInvalidText, "bytes that are not {}", name_);
  rules_.summary->Count("Lines with bytes that are not " + name_, mended);
  return Status::OK();
}

Status Charset::FromUtf8(text::Cells rows, text::Scratch& scratch) {
  for (std::string_view& text : rows) {
    if (IsAscii(text)) continue;
    if (const auto converted = Convert(exact_.getAlias(), Direction::kFromUtf8, text, scratch)) {
      text = *converted;
      continue;
    }
    const int64_t row = &text - rows.data();
    ARROW_RETURN_NOT_OK(Reject(row, /*column=*/"", "encoding", [&] {
      return AboutRow(row, Error("{} has a character that {} lacks; declare another "
                                 "serialization.encoding, such as UTF-8",
                                 Shown(text), name_));
    }));
  }
  return Status::OK();
}

}  // namespace ladle::serde
