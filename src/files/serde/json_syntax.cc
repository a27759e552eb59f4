#include "files/serde/json_syntax.h"

#include <algorithm>

#include <fmt/format.h>
#include <unicode/unistr.h>

#include "base/strings.h"
#include "values/digits.h"

namespace ladle::serde {
namespace {

// From after its opening quote.
void TakeString(std::string_view& rest, char quote, std::string& out) {
  out += '"';
  while (!rest.empty()) {
    const bool is_escaped = rest[0] == '\\' && rest.size() > 1;
    const char c = rest[is_escaped ? 1 : 0];
    rest.remove_prefix(is_escaped ? 2 : 1);
    if (c == quote && !is_escaped) {
      out += '"';
      return;
    }
    if (static_cast<uint8_t>(c) < ' ') {
      out += fmt::format("\\u{:04x}", c);
      continue;
    }
    if (c == '"' || (is_escaped && c != '\'')) out += '\\';
    out += c;
  }
}

}  // namespace

bool IsJsonAtom(std::string_view token) {
  const char* at = token.begin();
  const auto take = [&](char a, char b) {
    const bool is_there = at != token.end() && (*at == a || *at == b);
    at += is_there ? 1 : 0;
    return is_there;
  };
  const auto take_digits = [&] {
    const char* const begin = at;
    while (at != token.end() && IsDigit(*at)) ++at;
    return at != begin;
  };
  take('-', '-');
  if (!take('0', '0') && !take_digits())
    return token == "null" || token == "true" || token == "false";
  if (take('.', '.') && !take_digits()) return false;
  if (!take('e', 'E')) return at == token.end();
  take('+', '-');
  return take_digits() && at == token.end();
}

std::string MendJson(std::string_view line) {
  constexpr std::string_view kPunctuation = "{}[],:\"";
  std::string utf8;
  icu::UnicodeString::fromUTF8(line).toUTF8String(utf8);
  std::string out;
  for (std::string_view rest = Trim(utf8); !rest.empty(); rest = Trim(rest)) {
    const char c = rest[0];
    if (c == '"' || c == '\'') {
      rest.remove_prefix(1);
      TakeString(rest, c, out);
    } else if (kPunctuation.find(c) != kPunctuation.npos) {
      if ((c == '}' || c == ']') && out.ends_with(',')) out.pop_back();
      out += c;
      rest.remove_prefix(1);
    } else {
      const size_t size = std::min(rest.find_first_of(kPunctuation), rest.size());
      const std::string word(Trim(rest.substr(0, size)));
      rest.remove_prefix(size);
      const std::string atom = ToLower(word);
      out += IsJsonAtom(atom) && !rest.starts_with(':') ? atom : '"' + word + '"';
    }
  }
  return out;
}

}  // namespace ladle::serde
