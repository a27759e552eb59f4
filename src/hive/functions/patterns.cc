// LIKE, and the functions that take a regular expression.
#include <algorithm>

#include "base/characters.h"
#include "base/regex.h"
#include "base/strings.h"
#include "hive/functions/literals.h"
#include "hive/functions/ordered_map.h"
#include "hive/functions/signature.h"
#include "values/digits.h"

namespace ladle::hive {
namespace {

using Text = std::string_view;
using LastRegex = LastCompiled<Regex>;

// A backslash escapes only % and _. As in Hive, _ does not match a line break.
bool IsLike(Text text, Text pattern) {
  size_t t = 0;
  size_t p = 0;
  // Where to go on from if the latest % has to take more.
  size_t retry_t = 0;
  size_t retry_p = Text::npos;
  while (t < text.size()) {
    const Text rest = pattern.substr(p);
    const bool is_escaped = rest.starts_with("\\%") || rest.starts_with("\\_");
    if (rest.starts_with('%')) {
      retry_p = ++p;
      retry_t = t;
    } else if (rest.starts_with('_') && text[t] != '\n' && text[t] != '\r') {
      t = SkipCharacters(text, t, 1);
      ++p;
    } else if (!rest.empty() && rest[is_escaped ? 1 : 0] == text[t]) {
      ++t;
      p += is_escaped ? 2 : 1;
    } else if (retry_p != Text::npos) {
      t = retry_t = SkipCharacters(text, retry_t, 1);
      p = retry_p;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('%', p) == Text::npos;
}

Result<Expression> Like(Call& call) {
  if (call[1].constant && call[1].constant->find_first_of("_\\") == std::string::npos) {
    return Compose(Type::Of(Kind::kBoolean), "({} LIKE {})", {call[0], call[1]});
  }
  return Computed<Kind::kBoolean, IsLike>(call);
}

// The first pattern that is NULL, or that settles the answer, ends the search.
Result<Expression> LikeSome(Call& call) {
  const bool settles = call.name == "likeany";
  for (size_t i = 0; i < call.size(); ++i) {
    // A bare NULL, though, makes the answer NULL wherever it stands.
    if (call[i].type.kind == Kind::kNull)
      return Derived(Type::Of(Kind::kBoolean), "CAST(NULL AS BOOLEAN)", call.arguments);
    ARROW_RETURN_NOT_OK(Fit(call, i, Takes::kText));
  }
  return call.Compute(Kind::kBoolean, [=](Inputs inputs, Output& output, size_t rows) {
    for (size_t row = 0; row < rows; ++row) {
      std::optional<bool> answer = !settles;
      for (size_t i = 1; i < inputs.size() && answer == !settles; ++i) {
        const bool is_null = inputs[0].IsNull(row) || inputs[i].IsNull(row);
        answer = is_null ? std::optional<bool>()
                         : IsLike(inputs[0].Get<Text>(row), inputs[i].Get<Text>(row));
      }
      answer ? output.Set(row, *answer) : output.SetNull(row);
    }
    return Status::OK();
  });
}

Result<Regex*> Search(LastRegex& last, Text pattern, Text text) {
  ARROW_ASSIGN_OR_RAISE(Regex * regex, last.Get(pattern));
  regex->Start(text);
  return regex;
}

Result<Expression> Rlike(Call& call) {
  ARROW_ASSIGN_OR_RAISE(auto last, LastRegex::For(call[1]));
  const auto matches = [last](Text text, Text pattern) mutable -> Result<bool> {
    if (pattern.empty()) return false;  // Hive's own rule.
    ARROW_ASSIGN_OR_RAISE(Regex * regex, Search(last, pattern, text));
    return regex->Find();
  };
  return call.Compute(Kind::kBoolean, RowByRow(matches), call.FailsUnlessConstant(1));
}

Result<Expression> RegexpExtract(Call& call) {
  call.Default(2, BigintLiteral(1));
  ARROW_ASSIGN_OR_RAISE(auto last, LastRegex::For(call[1]));
  const auto extract = [last](Text text, Text pattern,
                              int64_t group) mutable -> Result<std::optional<Text>> {
    ARROW_ASSIGN_OR_RAISE(Regex * regex, Search(last, pattern, text));
    ARROW_ASSIGN_OR_RAISE(const bool found, regex->Find());
    if (!found) return Text();
    if (group < 0 || std::cmp_greater(group, regex->group_count())) {
      return Error("regexp_extract: {} has no group {}; the whole match is group 0", Shown(pattern),
                   group);
    }
    return regex->Group(group);
  };
  return call.Compute(Kind::kString, RowByRow(extract), call.FailsUnlessConstant(1));
}

// What follows a $: as many digits as name a group, or {name}.
std::optional<size_t> TakeGroup(const Regex& regex, Text& rest) {
  if (const size_t close = rest.find('}'); rest.starts_with('{') && close != Text::npos) {
    const Text name = rest.substr(1, close - 1);
    rest.remove_prefix(close + 1);
    return regex.GroupNamed(name);
  }
  std::optional<size_t> group;
  for (; !rest.empty() && IsDigit(rest.front()); rest.remove_prefix(1)) {
    const size_t longer = group.value_or(0) * 10 + (rest.front() - '0');
    if (longer > regex.group_count()) break;
    group = longer;
  }
  return group;
}

Status AppendReplacement(const Regex& regex, Text replacement, std::string& out) {
  for (Text rest = replacement; !rest.empty();) {
    const char c = rest.front();
    rest.remove_prefix(1);
    if (c != '$' && c != '\\') {
      out += c;
    } else if (c == '\\' && !rest.empty()) {
      out += rest.front();
      rest.remove_prefix(1);
    } else if (const auto group = TakeGroup(regex, rest)) {
      out += regex.Group(*group).value_or("");
    } else {
      return Error(
          "regexp_replace: in the replacement {}, a $ must name a group of the pattern, and a "
          "backslash must escape something",
          Shown(replacement));
    }
  }
  return Status::OK();
}

// Calls visit(before, match) for each match, and returns the text after the last one.
template <typename Visit>
Result<Text> ForEachMatch(Regex& regex, Text text, Visit visit) {
  regex.Start(text);
  while (true) {
    ARROW_ASSIGN_OR_RAISE(const bool found, regex.Find());
    if (!found) return text;
    const Text match = *regex.Group(0);
    const Text before(text.begin(), match.begin());
    ARROW_RETURN_NOT_OK(visit(before, match));
    text.remove_prefix(before.size() + match.size());
  }
}

Result<Expression> RegexpReplace(Call& call) {
  ARROW_ASSIGN_OR_RAISE(auto last, LastRegex::For(call[1]));
  const auto replace = [last, out = std::string()](Text text, Text pattern,
                                                   Text replacement) mutable -> Result<Text> {
    ARROW_ASSIGN_OR_RAISE(Regex * regex, last.Get(pattern));
    out.clear();
    ARROW_ASSIGN_OR_RAISE(const Text rest, ForEachMatch(*regex, text, [&](Text before, Text) {
                            return AppendReplacement(*regex, replacement, out += before);
                          }));
    return Text(out += rest);
  };
  return call.Compute(Kind::kString, RowByRow(replace), call.FailsUnlessConstant(1));
}

// As Java's split() with a negative limit: an empty match at the start gives no piece.
Status SplitInto(LastRegex& last, Text pattern, Text text, std::vector<Text>& pieces) {
  ARROW_ASSIGN_OR_RAISE(Regex * regex, last.Get(pattern));
  pieces.clear();
  ARROW_ASSIGN_OR_RAISE(const Text rest, ForEachMatch(*regex, text, [&](Text before, Text match) {
                          if (match.end() != text.begin()) pieces.push_back(before);
                          return Status::OK();
                        }));
  pieces.push_back(rest);
  return Status::OK();
}

Result<Expression> Split(Call& call) {
  ARROW_ASSIGN_OR_RAISE(auto last, LastRegex::For(call[1]));
  const auto split = [last, pieces = std::vector<Text>()](Inputs inputs, Output& output,
                                                          size_t rows) mutable {
    for (size_t row = 0; row < rows; ++row) {
      if (inputs[0].IsNull(row) || inputs[1].IsNull(row)) {
        output.SetNull(row);
        continue;
      }
      ARROW_RETURN_NOT_OK(
          SplitInto(last, inputs[1].Get<Text>(row), inputs[0].Get<Text>(row), pieces));
      size_t item = output.SetItems(row, pieces.size()).first;
      for (const Text piece : pieces) output.child(0).Set(item++, piece);
    }
    return Status::OK();
  };
  return call.Compute(Type::List(Type::Of(Kind::kString)), split, call.FailsUnlessConstant(1));
}

class MapSplitter {
 public:
  MapSplitter(LastRegex between_pairs, LastRegex within_pair)
      : between_pairs_(std::move(between_pairs)), within_pair_(std::move(within_pair)) {}

  Status operator()(Inputs inputs, Output& output, size_t rows) {
    for (size_t row = 0; row < rows; ++row) {
      map_.Clear();
      // NULL gives an empty map.
      if (std::ranges::none_of(inputs, [&](const Input& input) { return input.IsNull(row); })) {
        ARROW_RETURN_NOT_OK(
            Fill(inputs[0].Get<Text>(row), inputs[1].Get<Text>(row), inputs[2].Get<Text>(row)));
      }
      size_t item = output.SetItems(row, map_.entries().size()).first;
      for (const auto& [key, value] : map_.entries()) {
        output.child(0).Set(item, key);
        value ? output.child(1).Set(item, *value) : output.child(1).SetNull(item);
        ++item;
      }
    }
    return Status::OK();
  }

 private:
  Status Fill(Text text, Text pair_delimiter, Text key_delimiter) {
    ARROW_RETURN_NOT_OK(SplitInto(between_pairs_, pair_delimiter, text, pairs_));
    while (!text.empty() && !pairs_.empty() && pairs_.back().empty()) pairs_.pop_back();
    for (const Text pair : pairs_) {
      ARROW_RETURN_NOT_OK(SplitInto(within_pair_, key_delimiter, pair, parts_));
      map_.Put(parts_[0],
               parts_.size() == 1 ? std::optional<Text>() : Text(parts_[1].begin(), pair.end()));
    }
    return Status::OK();
  }

  LastRegex between_pairs_;
  LastRegex within_pair_;
  std::vector<Text> pairs_;
  std::vector<Text> parts_;
  OrderedMap<std::optional<Text>> map_;
};

Result<Expression> StrToMap(Call& call) {
  call.Default(1, StringLiteral(","));
  call.Default(2, StringLiteral(":"));
  ARROW_ASSIGN_OR_RAISE(auto between_pairs, LastRegex::For(call[1]));
  ARROW_ASSIGN_OR_RAISE(auto within_pair, LastRegex::For(call[2]));
  const Type text = Type::Of(Kind::kString);
  return call.Compute(Type::Map(text, text),
                      MapSplitter(std::move(between_pairs), std::move(within_pair)),
                      call.FailsUnlessConstant(1));
}

}  // namespace

Signatures PatternSignatures() {
  using enum Takes;
  return {
      {"like",
       {kText, kText},
       Like,
       "s like pattern",
       "`%` matches any text and `_` one character, unless they follow a backslash"},
      {"likeany",
       {kPrimitive, kPrimitive, Repeated(kPrimitive)},
       LikeSome,
       "s like any (pattern, ...)",
       "Whether one of the patterns matches"},
      {"likeall",
       {kPrimitive, kPrimitive, Repeated(kPrimitive)},
       LikeSome,
       "s like all (pattern, ...)",
       "Whether all of the patterns match"},
      {"rlike regexp",
       {kText, kText},
       Rlike,
       "s rlike pattern",
       "Whether the regular expression is found anywhere"},
      {"regexp_extract",
       {kText, kText, Optional(kInt)},
       RegexpExtract,
       "regexp_extract(s, pattern[, group])",
       "A group of the first match, 1 by default; `''` if nothing matches"},
      {"regexp_replace",
       {kText, kText, kText},
       RegexpReplace,
       "regexp_replace(s, pattern, replacement)",
       "Replaces every match. `$1` and `${name}` are groups"},
      {"split",
       {kText, kText},
       Split,
       "split(s, pattern)",
       "An array of what lies between the matches, with any empty items at the end"},
      {"str_to_map",
       {kString, Optional(kString), Optional(kString)},
       StrToMap,
       "str_to_map(s[, between_pairs[, within_pair]])",
       "A map. Both delimiters are patterns, `,` and `:` by default. NULL gives an empty map"},
  };
}

}  // namespace ladle::hive
