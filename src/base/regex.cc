#include "base/regex.h"

#include <string>
#include <vector>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <simdutf.h>

#include "base/characters.h"
#include "base/java_pattern.h"
#include "base/strings.h"

namespace ladle {
namespace {

template <typename T, void (*Free)(T*)>
using Owned = std::unique_ptr<T, std::integral_constant<decltype(Free), Free>>;

// Only the pages that a match touches take memory.
constexpr size_t kLeastStackBytes = size_t{32} << 10;
constexpr size_t kMostStackBytes = size_t{64} << 20;

PCRE2_SPTR Bytes(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.data()); }

std::string Explain(int error) {
  std::string message(256, '\0');
  const int size = pcre2_get_error_message(error, reinterpret_cast<PCRE2_UCHAR*>(message.data()),
                                           message.size());
  message.resize(std::max(size, 0));
  return message;
}

}  // namespace

struct Regex::Code {
  std::string pattern;
  std::optional<std::string> plain;  // Found faster without PCRE2.
  Owned<pcre2_code, pcre2_code_free> compiled;
  uint32_t group_count = 0;
};

struct Regex::Search {
  // Puts U+FFFD for each stray byte, as Java does, but remembers where everything was.
  void Mend() {
    mended.clear();
    text_offsets.clear();
    for (size_t at = 0; at < text.size();) {
      const size_t valid = simdutf::validate_utf8_with_errors(&text[at], text.size() - at).count;
      mended += text.substr(at, valid);
      for (const size_t end = at + valid; at < end; ++at) text_offsets.push_back(at);
      if (at == text.size()) break;
      mended += "\uFFFD";
      text_offsets.resize(mended.size(), at++);
    }
    text_offsets.push_back(text.size());
    subject = mended;
  }

  Owned<pcre2_match_data, pcre2_match_data_free> match;
  Owned<pcre2_jit_stack, pcre2_jit_stack_free> stack;
  Owned<pcre2_match_context, pcre2_match_context_free> context;
  size_t* groups = nullptr;  // In `match`: pairs of offsets in the subject.

  std::string_view text;
  std::string_view subject;  // The text, or `mended`.
  std::string mended;
  std::vector<size_t> text_offsets;  // For each offset in `mended`.
  size_t next = 0;
};

Result<Regex> Regex::Compile(std::string_view pattern) {
  auto code = std::make_shared<Code>(Code{.pattern = std::string(pattern)});
  code->plain = AsPlainText(pattern);
  if (code->plain) return Regex(std::move(code));

  const std::string place = "the regular expression " + Shown(pattern);
  ARROW_ASSIGN_OR_RAISE(const std::string translated, At(place, ToPcre(pattern)));
  const Owned<pcre2_compile_context, pcre2_compile_context_free> context(
      pcre2_compile_context_create(nullptr));
  pcre2_set_newline(context.get(), PCRE2_NEWLINE_ANYCRLF);
  pcre2_set_compile_extra_options(context.get(), PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES);
  int error = 0;
  size_t offset = 0;
  code->compiled.reset(pcre2_compile(Bytes(translated), translated.size(),
                                     PCRE2_UTF | PCRE2_ALT_EXTENDED_CLASS | PCRE2_NEVER_BACKSLASH_C,
                                     &error, &offset, context.get()));
  if (code->compiled == nullptr) return Error("{}: {}", place, Explain(error));
  // Where the system forbids it, PCRE2 interprets the pattern.
  pcre2_jit_compile(code->compiled.get(), PCRE2_JIT_COMPLETE);
  pcre2_pattern_info(code->compiled.get(), PCRE2_INFO_CAPTURECOUNT, &code->group_count);
  return Regex(std::move(code));
}

Regex::Regex(std::shared_ptr<const Code> code)
    : code_(std::move(code)), search_(std::make_unique<Search>()) {}

Regex::Regex(const Regex& other) : Regex(other.code_) {}

Regex& Regex::operator=(Regex other) noexcept {
  code_.swap(other.code_);
  search_.swap(other.search_);
  return *this;
}

Regex::~Regex() = default;

size_t Regex::group_count() const { return code_->group_count; }

std::optional<size_t> Regex::GroupNamed(std::string_view name) const {
  if (code_->plain) return std::nullopt;
  const int number =
      pcre2_substring_number_from_name(code_->compiled.get(), Bytes(std::string(name)));
  return number < 0 ? std::nullopt : std::optional<size_t>(number);
}

void Regex::Start(std::string_view text) {
  Search& search = *search_;
  if (search.match == nullptr) [[unlikely]] {
    search.match.reset(pcre2_match_data_create(code_->group_count + 1, nullptr));
    search.groups = pcre2_get_ovector_pointer(search.match.get());
    search.context.reset(pcre2_match_context_create(nullptr));
    search.stack.reset(pcre2_jit_stack_create(kLeastStackBytes, kMostStackBytes, nullptr));
    pcre2_jit_stack_assign(search.context.get(), nullptr, search.stack.get());
  }
  search.text = search.subject = text;
  search.next = 0;
  if (!code_->plain && !IsUtf8(text)) search.Mend();
}

Result<bool> Regex::Find() {
  Search& search = *search_;
  const std::string_view subject = search.subject;
  if (search.next > subject.size()) return false;
  if (code_->plain) {
    search.groups[0] = subject.find(*code_->plain, search.next);
    if (search.groups[0] == std::string_view::npos) return false;
    search.groups[1] = search.groups[0] + code_->plain->size();
  } else {
    const int outcome =
        pcre2_match(code_->compiled.get(), Bytes(subject), subject.size(), search.next,
                    PCRE2_NO_UTF_CHECK, search.match.get(), search.context.get());
    if (outcome == PCRE2_ERROR_NOMATCH) return false;
    if (outcome < 0) {
      return Error("the regular expression {} is too much work for {}: {}; simplify it",
                   Shown(code_->pattern), Shown(search.text), Explain(outcome));
    }
  }
  search.next = search.groups[1];
  if (search.groups[0] == search.next) {
    search.next = std::max(search.next + 1, SkipCharacters(subject, search.next, 1));
  }
  return true;
}

std::optional<std::string_view> Regex::Group(size_t index) const {
  const Search& search = *search_;
  size_t begin = search.groups[2 * index];
  size_t end = search.groups[2 * index + 1];
  if (begin == PCRE2_UNSET) return std::nullopt;
  if (search.subject.data() != search.text.data()) {
    begin = search.text_offsets[begin];
    end = search.text_offsets[end];
  }
  return search.text.substr(begin, end - begin);
}

}  // namespace ladle
