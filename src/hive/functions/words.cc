// The functions that look at a string's characters and words.
#include <algorithm>
#include <array>
#include <numeric>
#include <unordered_map>

#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include "base/strings.h"
#include "hive/functions/code_points.h"
#include "hive/functions/signature.h"

namespace ladle::hive {
namespace {

using Text = std::string_view;

Result<Expression> Chr(Call& call) {
  ARROW_ASSIGN_OR_RAISE(Expression code, call.functions.Call("floor", {call[0]}));
  ARROW_ASSIGN_OR_RAISE(call[0], call.functions.Cast(code, Type::Of(Kind::kInt64)));
  return call.Compute(Kind::kString, RowByRow([out = std::string()](int64_t value) mutable {
                        out.clear();
                        if (value >= 0) AppendCodePoint(static_cast<int32_t>(value % 256), out);
                        return Text(out);
                      }));
}

Result<Expression> Initcap(Call& call) {
  ARROW_ASSIGN_OR_RAISE(
      call[0], call.functions.Call("lower", {NativeCast(call[0], Type::Of(Kind::kString))}));
  const auto capitalise = [out = std::string()](Text text) mutable {
    out.clear();
    for (bool starts_word = true; !text.empty();) {
      const Text character = TakeCharacter(text);
      const int32_t code = CodePointOf(character);
      if (starts_word && u_totitle(code) != code) {
        AppendCodePoint(u_totitle(code), out);
      } else {
        out += character;
      }
      starts_word = u_isWhitespace(code) != 0;
    }
    return Text(out);
  };
  return call.Compute(Kind::kString, RowByRow(capitalise));
}

class Soundex {
 public:
  std::optional<Text> operator()(Text text) {
    // The digit of each letter. A vowel parts two equal digits, and an H or a W does not.
    constexpr Text kDigits = "0123012-02245501262301-202";
    code_.clear();
    char last = '0';
    while (!text.empty() && code_.size() < 4) {
      const int32_t character = CodePointOf(TakeCharacter(text));
      if (u_isalpha(character) == 0) continue;
      const int32_t letter = character == U'ß' ? 'S' : u_toupper(character);
      if (letter > 'Z') return std::nullopt;
      const char digit = kDigits[letter - 'A'];
      if (code_.empty()) {
        code_ += static_cast<char>(letter);
      } else if (digit > '0' && digit != last) {
        code_ += digit;
      }
      if (digit != '-') last = digit;
    }
    if (!code_.empty()) code_.resize(4, '0');
    return code_;
  }

 private:
  std::string code_;
};

class Levenshtein {
 public:
  int32_t operator()(Text a, Text b) {
    b_.clear();
    while (!b.empty()) b_.push_back(CodePointOf(TakeCharacter(b)));
    costs_.resize(b_.size() + 1);
    std::iota(costs_.begin(), costs_.end(), 0);
    while (!a.empty()) {
      const int32_t character = CodePointOf(TakeCharacter(a));
      int32_t diagonal = costs_[0]++;
      int32_t left = costs_[0];
      for (size_t i = 0; i < b_.size(); ++i) {
        const int32_t above = costs_[i + 1];
        left = std::min(std::min(left, above) + 1, diagonal + (character == b_[i] ? 0 : 1));
        costs_[i + 1] = left;
        diagonal = above;
      }
    }
    return costs_.back();
  }

 private:
  std::vector<int32_t> b_;
  std::vector<int32_t> costs_;
};

class Translator {
 public:
  Text operator()(Text text, Text from, Text to) {
    if (from != from_ || to != to_) Prepare(from, to);
    out_.clear();
    while (!text.empty()) {
      const Text character = TakeCharacter(text);
      if (!may_change_[static_cast<uint8_t>(character[0])]) {
        character.size() == 1 ? out_ += character[0] : out_ += character;
        continue;
      }
      const auto change = changes_.find(CodePointOf(character));
      out_ += change == changes_.end() ? character : change->second;
    }
    return out_;
  }

 private:
  void Prepare(Text from, Text to) {
    from_ = from;
    to_ = to;
    changes_.clear();
    may_change_ = {};
    while (!from.empty()) {
      may_change_[static_cast<uint8_t>(from[0])] = true;
      changes_.emplace(CodePointOf(TakeCharacter(from)), to.empty() ? to : TakeCharacter(to));
    }
  }

  std::string from_;
  std::string to_;
  std::array<bool, 256> may_change_{};  // By a character's first byte.
  std::unordered_map<int32_t, std::string> changes_;
  std::string out_;
};

template <Kind kResult, typename Functor>
Result<Expression> Stateful(Call& call) {
  return call.Compute(kResult, RowByRow(Functor()));
}

// Sentences and words end where Java's BreakIterator ends them, which is not where ICU's does.
class SentenceSplitter {
 public:
  Status operator()(Inputs inputs, size_t row, Output& output) {
    words_.clear();
    ends_.clear();
    for (auto text = inputs[0].Get<Text>(row); !text.empty(); ends_.push_back(words_.size())) {
      for (Text sentence = TakeSentence(text); !sentence.empty();) {
        const Text word = TakeWord(sentence);
        if (u_isalnum(CodePointOf(word)) != 0) words_.push_back(word);
      }
    }
    size_t sentence = output.SetItems(row, ends_.size()).first;
    size_t word = 0;
    for (const size_t end : ends_) {
      size_t item = output.child(0).SetItems(sentence++, end - word).first;
      while (word < end) output.child(0).child(0).Set(item++, words_[word++]);
    }
    return Status::OK();
  }

 private:
  using Test = bool (*)(int32_t code);

  static bool IsAmong(int32_t code, std::u32string_view set) { return set.find(code) != set.npos; }
  static bool IsOfKind(int32_t code, uint32_t mask) { return (U_GET_GC_MASK(code) & mask) != 0; }
  static UScriptCode ScriptOf(int32_t code) {
    UErrorCode error = U_ZERO_ERROR;
    return uscript_getScript(code, &error);
  }
  static bool IsUnspaced(int32_t code) {
    const UScriptCode script = code < 0x3000 ? USCRIPT_COMMON : ScriptOf(code);
    return script == USCRIPT_HAN || script == USCRIPT_HIRAGANA || script == USCRIPT_KATAKANA;
  }
  static bool IsLetter(int32_t c) {
    return IsOfKind(c, U_GC_L_MASK | U_GC_M_MASK) && !IsUnspaced(c);
  }
  static bool IsNumeral(int32_t c) { return IsOfKind(c, U_GC_N_MASK); }
  static bool IsStop(int32_t c) { return IsAmong(c, U"!?。！？"); }
  static bool IsPeriod(int32_t c) { return IsAmong(c, U".．"); }
  static bool IsCloser(int32_t c) {
    return IsAmong(c, U"\"'") || IsOfKind(c, U_GC_PE_MASK | U_GC_PF_MASK);
  }

  template <typename Predicate>
  static bool TakeOne(Text& text, Predicate test) {
    if (text.empty() || !test(CodePointOf(text))) return false;
    TakeCharacter(text);
    return true;
  }

  template <typename Predicate>
  static bool TakeAll(Text& text, Predicate test) {
    const size_t before = text.size();
    while (TakeOne(text, test)) {
    }
    return text.size() < before;
  }

  // Runs of one kind, with a single joiner between each two.
  static bool TakeJoined(Text& text, Test is_part, Test is_joiner) {
    if (!TakeAll(text, is_part)) return false;
    for (Text rest = text; TakeOne(rest, is_joiner) && TakeAll(rest, is_part);) text = rest;
    return true;
  }

  static Text TakeSentence(Text& text) {
    const Text all = text;
    while (!text.empty()) {
      const int32_t code = CodePointOf(TakeCharacter(text));
      if (!IsStop(code) && !IsPeriod(code)) continue;
      TakeAll(text,
              [&](int32_t c) { return IsPeriod(c) || IsCloser(c) || (IsStop(code) && IsStop(c)); });
      const bool has_space = TakeAll(text, u_isWhitespace);
      const int32_t next = CodePointOf(text);
      if (IsStop(code) || (has_space && u_isalpha(next) != 0 && u_islower(next) == 0)) break;
    }
    return all.substr(0, all.size() - text.size());
  }

  static Text TakeWord(Text& text) {
    const Text all = text;
    const int32_t first = CodePointOf(text);
    const auto take_letters = [&] {
      return TakeJoined(text, IsLetter, [](int32_t c) {
        return IsAmong(c, U"\"'.") || IsOfKind(c, U_GC_PD_MASK | U_GC_PC_MASK);
      });
    };
    if (IsUnspaced(first)) {
      TakeAll(text, [&](int32_t c) { return ScriptOf(c) == ScriptOf(first); });
    } else if (take_letters() || IsNumeral(first) || TakeOne(text, [](int32_t c) {
                 return IsAmong(c, U"#.") || IsOfKind(c, U_GC_SC_MASK);
               })) {
      while (TakeJoined(text, IsNumeral, [](int32_t c) { return IsAmong(c, U"\"',."); })) {
        if (TakeOne(text, [](int32_t c) { return IsAmong(c, U"%&¢‰"); }) || !take_letters()) break;
      }
    } else {
      TakeCharacter(text);
    }
    return all.substr(0, all.size() - text.size());
  }

  std::vector<Text> words_;
  std::vector<size_t> ends_;  // Of each sentence, in `words_`.
};

Result<Expression> Sentences(Call& call) {
  if (call.size() > 1 && call[1].constant == "th") return Error("sentences cannot split Thai");
  call.arguments.resize(1);  // Java's rules are the same for every other language.
  return call.Compute(Type::List(Type::List(Type::Of(Kind::kString))), EachRow(SentenceSplitter()));
}

}  // namespace

Signatures WordSignatures() {
  using enum Takes;
  return {
      {"chr",
       {kNumber},
       Chr,
       "chr(n)",
       "The character of Latin-1 with the code `n % 256`; `''` if `n` is negative"},
      {"initcap",
       {kString},
       Initcap,
       "initcap(s)",
       "With a capital at the start and after each space, and small letters elsewhere"},
      {"translate",
       {kString, kString, kString},
       Stateful<Kind::kString, Translator>,
       "translate(s, from, to)",
       "Replaces each character of `from` with the one at its place in `to`, or with nothing"},
      {"levenshtein",
       {kString, kString},
       Stateful<Kind::kInt32, Levenshtein>,
       "levenshtein(a, b)",
       "The fewest characters to add, drop or change to make one of the other"},
      {"soundex",
       {kString},
       Stateful<Kind::kString, Soundex>,
       "soundex(s)",
       "The code for how a name sounds; NULL for letters that English lacks"},
      {"sentences",
       {kText, Optional(kText), Optional(kText)},
       Sentences,
       "sentences(s[, language[, country]])",
       "An array of sentences, each an array of words. Thai is refused"},
  };
}

}  // namespace ladle::hive
