#include "files/text/dump_forms.h"

#include <algorithm>
#include <charconv>

#include "values/numbers.h"

namespace ladle::text {

template <typename T>
char* PrintAsMySql(char* out, T value) {
  constexpr int kMostPlainDigits = 15;
  char* const end = std::to_chars(out, out + kPrintRoom, value, std::chars_format::scientific).ptr;
  char* const mark = std::find(out, end, 'e');
  if (mark == end) return end;
  const int64_t exponent = ParseInteger({mark + 1, end}).value_or(0);
  const auto digits = std::count_if(out, mark, [](char c) { return c >= '0'; });
  if (exponent < -kMostPlainDigits || (exponent >= kMostPlainDigits && digits <= exponent + 1)) {
    return PrintInteger(mark + 1, exponent);
  }
  if (digits > exponent + 1)
    return std::to_chars(out, out + kPrintRoom, value, std::chars_format::fixed).ptr;
  // The fixed form of a large float would have digits that do not identify it.
  return std::fill_n(std::remove(out, mark, '.'), exponent + 1 - digits, '0');
}

template char* PrintAsMySql(char* out, float value);
template char* PrintAsMySql(char* out, double value);

char* PutDumpEscaped(char* out, std::string_view text) {
  for (const char byte : text) {
    const bool is_escaped = byte == '\\' || (byte <= '\'' && kDumpEscaped.find(byte) != text.npos);
    const size_t control = is_escaped ? kMySqlControls.find(byte) : text.npos;
    if (is_escaped) *out++ = '\\';
    *out++ = control == text.npos ? byte : kMySqlLetters[control];
  }
  return out;
}

bool HasPostgresForm(const Column& column) {
  return column.type.kind == Kind::kBinary || column.declared == "money";
}

std::string_view FromPostgresForm(const Column& column, std::string_view text, Scratch& scratch) {
  char* out = scratch.Reserve(2 * text.size());
  if (column.type.kind != Kind::kBinary) {
    if (!text.starts_with('$') && !text.starts_with("-$")) return text;
    return scratch.Keep(
        std::ranges::copy_if(text, out, [](char c) { return c != '$' && c != ','; }).out);
  }
  if (!text.starts_with("\\x") || text.size() % 2 != 0) return text;
  for (size_t at = 2; at < text.size(); at += 2) {
    if (at > 2) *out++ = ' ';
    out += text.copy(out, 2, at);
  }
  return scratch.Keep(out);
}

}  // namespace ladle::text
