// Most are kernels of our own, since DuckDB's assume UTF-8 and differ at the edges.
#include "base/strings.h"

#include <algorithm>

#include <unicode/bytestream.h>
#include <unicode/casemap.h>

#include "base/characters.h"
#include "hive/functions/literals.h"
#include "hive/functions/signature.h"
#include "hive/syntax/parser.h"

namespace ladle::hive {
namespace {

using Text = std::string_view;

int32_t Length(Text text) { return static_cast<int32_t>(CountCharacters(text)); }

// A varchar, if all have lengths and those add up to one that it can have.
Type JoinedType(std::span<const Expression> parts) {
  Type type = Type::Of(Kind::kString);
  for (const Expression& part : parts) {
    type.length += part.type.length;
    if (part.type.length == 0 || type.length > kMaxVarcharLength) return Type::Of(Kind::kString);
  }
  return type;
}

Result<Expression> Concat(Call& call) {
  const bool is_binary =
      call.size() > 0 && std::ranges::all_of(call.arguments, [](const Expression& argument) {
        return argument.type.kind == Kind::kBinary;
      });
  return call.Compute(is_binary ? Type::Of(Kind::kBinary) : JoinedType(call.arguments),
                      [joined = std::string()](Inputs inputs, Output& output, size_t rows) mutable {
                        for (size_t row = 0; row < rows; ++row) {
                          joined.clear();
                          auto input = inputs.begin();
                          for (; input != inputs.end() && !input->IsNull(row); ++input) {
                            joined += input->Get<Text>(row);
                          }
                          input == inputs.end() ? output.Set<Text>(row, joined)
                                                : output.SetNull(row);
                        }
                        return Status::OK();
                      });
}

// A NULL argument is skipped, but a NULL in an array is spelt out, and an empty array is a piece.
void JoinPieces(Inputs pieces, size_t row, Text separator, std::string& joined) {
  bool is_first = true;
  for (const Input& piece : pieces) {
    if (piece.IsNull(row)) continue;
    if (!std::exchange(is_first, false)) joined += separator;
    if (piece.type().kind != Kind::kList) {
      joined += piece.Get<Text>(row);
      continue;
    }
    const auto items = piece.Get<Items>(row);
    for (size_t item = items.first; item < items.end(); ++item) {
      if (item != items.first) joined += separator;
      joined += piece.child(0).IsNull(item) ? "null" : piece.child(0).Get<Text>(item);
    }
  }
}

Result<Expression> ConcatWs(Call& call) {
  for (size_t i = 1; i < call.size(); ++i) {
    const Type& type = call[i].type;
    const Kind kind = type.kind == Kind::kList ? type.children[0].type.kind : type.kind;
    if (kind != Kind::kString && kind != Kind::kNull) {
      return call.WrongType(i, "a string or an array of strings");
    }
  }
  return call.Compute(Kind::kString,
                      [joined = std::string()](Inputs inputs, Output& output, size_t rows) mutable {
                        for (size_t row = 0; row < rows; ++row) {
                          if (inputs[0].IsNull(row)) {
                            output.SetNull(row);
                            continue;
                          }
                          joined.clear();
                          JoinPieces(inputs.subspan(1), row, inputs[0].Get<Text>(row), joined);
                          output.Set<Text>(row, joined);
                        }
                        return Status::OK();
                      });
}

Text SomeBytes(Text bytes, int64_t position, int64_t count) {
  const int64_t skipped = position < 0 ? std::ssize(bytes) + position : std::max(position - 1, 0L);
  if (skipped < 0 || skipped > std::ssize(bytes) || count <= 0) return {};
  return bytes.substr(skipped, count);
}

Result<Expression> Substr(Call& call) {
  call.Default(2, BigintLiteral(INT32_MAX));
  if (call[0].type.kind == Kind::kBinary) return Computed<Kind::kBinary, SomeBytes>(call);
  return call.Compute(
      Kind::kString, RowByRow([](Text text, int64_t position, int64_t count) {
        const int64_t skipped = position < 0 ? Length(text) + position : std::max(position - 1, 0L);
        if (skipped < 0 || count <= 0) return Text();
        return FirstCharacters(text.substr(SkipCharacters(text, 0, skipped)), count);
      }));
}

Text SubstringIndex(Text text, Text delimiter, int64_t count) {
  if (count == 0 || delimiter.empty()) return {};
  // Occurrences may overlap.
  size_t at = count > 0 ? text.find(delimiter) : text.rfind(delimiter);
  for (int64_t seen = 1; seen < std::abs(count) && at != Text::npos; ++seen) {
    if (count > 0) {
      at = text.find(delimiter, at + 1);
    } else {
      at = at == 0 ? Text::npos : text.rfind(delimiter, at - 1);
    }
  }
  if (at == Text::npos) return text;
  return count > 0 ? text.substr(0, at) : text.substr(at + delimiter.size());
}

Result<Expression> Pad(Call& call) {
  const auto pad = [name = call.name, out = std::string()](
                       Text text, int64_t length,
                       Text filler) mutable -> Result<std::optional<Text>> {
    if (length < 0) return Error("{} cannot pad to the length {}", name, length);
    if (length > kLongestResultBytes / 4) return TooLong(name);
    const int64_t filler_length = Length(filler);
    if (filler_length == 0) return std::nullopt;
    int64_t missing = length - Length(text);
    if (missing <= 0) return FirstCharacters(text, length);
    const bool on_left = name == "lpad";
    out = on_left ? Text() : text;
    for (; missing > 0; missing -= filler_length) out += FirstCharacters(filler, missing);
    if (on_left) out += text;
    return Text(out);
  };
  // A constant length fails for every row or for none.
  return call.Compute(Kind::kString, RowByRow(pad), call.FailsUnlessConstant(1));
}

Result<Expression> Repeat(Call& call) {
  return call.Compute(
      Kind::kString,
      RowByRow([out = std::string()](Text text, int64_t times) mutable -> Result<Text> {
        if (std::ssize(text) * times > kLongestResultBytes) return TooLong("repeat");
        for (out.clear(); times > 0 && !text.empty(); --times) out += text;
        return Text(out);
      }),
      {.has_effects = true});
}

Result<Expression> Space(Call& call) {
  call.arguments.insert(call.arguments.begin(), StringLiteral(" "));
  return Repeat(call);
}

// ICU passes on bytes that are not UTF-8.
template <bool kUpper>
Result<Expression> ChangeCase(Call& call) {
  const Expression changed =
      call.Compute(Kind::kString, RowByRow([out = std::string()](Text text) mutable {
                     if (IsAscii(text)) {
                       out = text;
                       for (char& c : out) {
                         const bool changes = kUpper ? c >= 'a' && c <= 'z' : c >= 'A' && c <= 'Z';
                         c = static_cast<char>(changes ? c ^ 0x20 : c);
                       }
                       return Text(out);
                     }
                     out.clear();
                     icu::StringByteSink<std::string> sink(&out);
                     UErrorCode status = U_ZERO_ERROR;
                     kUpper ? icu::CaseMap::utf8ToUpper("", 0, text, sink, nullptr, status)
                            : icu::CaseMap::utf8ToLower("", 0, text, sink, nullptr, status);
                     return Text(out);
                   }));
  return call.functions.Cast(changed, JoinedType(call.arguments));
}

int32_t Find(Text text, Text wanted, int64_t position) {
  if (position < 1 || (position > 1 && position > Length(text))) return 0;
  if (wanted.empty()) return 1;
  const size_t at = text.find(wanted, SkipCharacters(text, 0, position - 1));
  return at == Text::npos ? 0 : Length(text.substr(0, at)) + 1;
}

Result<Expression> Instr(Call& call) {
  return call.Compute(Kind::kInt32,
                      RowByRow([](Text text, Text wanted) { return Find(text, wanted, 1); }));
}

Result<Expression> Locate(Call& call) {
  call.Default(2, BigintLiteral(1));
  call[2] = Compose(call[2].type, "coalesce({}, 0)", {call[2]});
  return call.Compute(Kind::kInt32, RowByRow([](Text wanted, Text text, int64_t position) {
                        return Find(text, wanted, position);
                      }));
}

// DuckDB counts a string's characters as Hive does, whatever its bytes are.
Result<Expression> LengthOf(Call& call) {
  const Text of_string = call.name == "octet_length" ? "strlen" : "length";
  const Text function = call[0].type.kind == Kind::kString ? of_string : "octet_length";
  return NativeCast(call.Native(Type::Of(Kind::kInt64), function), Type::Of(Kind::kInt32));
}

Text WithoutLeadingSpaces(Text text) {
  return text.substr(std::min(text.find_first_not_of(' '), text.size()));
}

Text WithoutSpacesAround(Text text) { return WithoutLeadingSpaces(WithoutTrailingSpaces(text)); }

Result<Expression> Replace(Call& call) {
  const auto replace = [out = std::string()](Text text, Text from, Text to) mutable {
    out.clear();
    size_t done = 0;
    for (size_t at = text.find(from); at != Text::npos;) {
      out.append(text.substr(done, at - done)).append(to);
      done = at + from.size();
      // The empty string is found before each character, and at the end.
      if (from.empty() && at == text.size()) break;
      at = text.find(from, from.empty() ? SkipCharacters(text, at, 1) : done);
    }
    return Text(out.append(text.substr(done)));
  };
  return call.Compute(Kind::kString, RowByRow(replace));
}

Result<Expression> Reverse(Call& call) {
  return call.Compute(Kind::kString, RowByRow([out = std::string()](Text text) mutable {
                        out.resize(text.size());
                        if (IsAscii(text)) {
                          std::ranges::reverse_copy(text, out.begin());
                          return Text(out);
                        }
                        while (!text.empty()) {
                          const size_t size = SkipCharacters(text, 0, 1);
                          text.copy(out.data() + text.size() - size, size);
                          text.remove_prefix(size);
                        }
                        return Text(out);
                      }));
}

// The first byte, with its sign.
int32_t Ascii(Text text) { return text.empty() ? 0 : static_cast<int8_t>(text[0]); }

int32_t FindInSet(Text wanted, Text set) {
  for (int32_t place = 1;; ++place) {
    const size_t comma = set.find(',');
    if (set.substr(0, comma) == wanted) return place;
    if (comma == Text::npos) return 0;
    set.remove_prefix(comma + 1);
  }
}

}  // namespace

Signatures StringSignatures() {
  using enum Takes;
  return {
      {"concat ||", {Repeated(kTextOrBytes)}, Concat, "concat(a, ...)", "Joins the arguments"},
      {"concat_ws",
       {kString, kAny, Repeated(kAny)},
       ConcatWs,
       "concat_ws(separator, a, ...)",
       "Joins strings and arrays of strings. Skips a NULL argument; a NULL in an array is `null`"},
      {"substr substring",
       {kTextOrBytes, kInt, Optional(kInt)},
       Substr,
       "substr(s, start[, length])",
       "A part. A negative start counts from the end, and 0 is 1"},
      {"substring_index",
       {kText, kText, kInt},
       Computed<Kind::kString, SubstringIndex>,
       "substring_index(s, delimiter, count)",
       "What comes before so many delimiters; or after them, counted from the end, if `count` is "
       "negative"},
      {"lpad",
       {kText, kInt, kText},
       Pad,
       "lpad(s, length, filler)",
       "Fills on the left, or cuts, to that length"},
      {"rpad",
       {kText, kInt, kText},
       Pad,
       "rpad(s, length, filler)",
       "Fills on the right, or cuts, to that length"},
      {"repeat", {kText, kInt}, Repeat, "repeat(s, n)", "`s`, `n` times"},
      {"space", {kInt}, Space, "space(n)", "`n` spaces"},
      {"lower lcase", {kText}, ChangeCase<false>, "lower(s)", "In small letters"},
      {"upper ucase", {kText}, ChangeCase<true>, "upper(s)", "In capitals"},
      {"instr", {kText, kText}, Instr, "instr(s, part)", "The position of the part, or 0"},
      {"locate",
       {kText, kText, Optional(kInt)},
       Locate,
       "locate(part, s[, start])",
       "The position of the part from `start` on, or 0"},
      {"length",
       {kStringOrBytes},
       LengthOf,
       "length(s)",
       "The number of a string's characters, or of a binary's bytes"},
      {"character_length char_length",
       {kStringOrBytes},
       Computed<Kind::kInt32, Length>,
       "character_length(s)",
       "The number of characters, also of a binary"},
      {"octet_length", {kStringOrBytes}, LengthOf, "octet_length(s)", "The number of bytes"},
      {"trim",
       {kString},
       Computed<Kind::kString, WithoutSpacesAround>,
       "trim(s)",
       "Without the spaces at either end"},
      {"ltrim",
       {kString},
       Computed<Kind::kString, WithoutLeadingSpaces>,
       "ltrim(s)",
       "Without the spaces at the start"},
      {"rtrim",
       {kString},
       Computed<Kind::kString, WithoutTrailingSpaces>,
       "rtrim(s)",
       "Without the spaces at the end"},
      {"replace",
       {kText, kText, kText},
       Replace,
       "replace(s, old, new)",
       "Replaces every occurrence"},
      {"reverse", {kText}, Reverse, "reverse(s)", "The characters backwards"},
      {"ascii",
       {kText},
       Computed<Kind::kInt32, Ascii>,
       "ascii(s)",
       "The first byte, with its sign"},
      {"find_in_set",
       {kText, kText},
       Computed<Kind::kInt32, FindInSet>,
       "find_in_set(s, list)",
       "The place of `s` among items that commas separate, or 0"},
  };
}

}  // namespace ladle::hive
