#include "base/charsets.h"

#include "base/strings.h"

namespace ladle {

ByteOrderMark FindByteOrderMark(std::string_view start) {
  ByteOrderMark mark;
  start = start.substr(0, 5);
  // UTF-7's mark is also ordinary text.
  if (IsAscii(start.substr(0, 3))) return mark;
  UErrorCode error = U_ZERO_ERROR;
  mark.charset = ucnv_detectUnicodeSignature(start.data(), static_cast<int32_t>(start.size()),
                                             &mark.size, &error);
  return mark;
}

bool NamesUtf8(const char* charset) { return ucnv_compareNames(charset, "UTF-8") == 0; }

icu::LocalUConverterPointer OpenStrictDecoder(const char* charset) {
  UErrorCode error = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter(ucnv_open(charset, &error));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &error);
  return converter;
}

}  // namespace ladle
