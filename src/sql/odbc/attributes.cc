#include "sql/odbc/attributes.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/secret_names.h"
#include "base/strings.h"
#include "sql/dialect.h"

namespace ladle::odbc {
namespace {

Status Malformed(std::string_view problem) {
  return Error(
      "the connection string {}; write it as NAME=VALUE;NAME=VALUE, with braces around a value "
      "that holds a semicolon",
      problem);
}

// `text` starts after the opening brace.
Result<std::string> TakeBraced(std::string_view& text) {
  std::string value;
  while (true) {
    const size_t brace = text.find('}');
    if (brace == std::string_view::npos) return Malformed("has a { with no }");
    value += text.substr(0, brace);
    text.remove_prefix(brace + 1);
    if (!text.starts_with('}')) return value;
    value += '}';
    text.remove_prefix(1);
  }
}

}  // namespace

Result<Attributes> Attributes::Parse(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) return Malformed("holds a NUL character");
  Attributes attributes;
  while (!(text = Trim(text)).empty()) {
    if (text.starts_with(';')) {
      text.remove_prefix(1);
      continue;
    }
    const size_t equals = text.find_first_of("=;");
    if (equals == 0 || equals == std::string_view::npos || text[equals] != '=') {
      return Malformed("has a part that is not NAME=VALUE");
    }
    Entry entry{.name = std::string(Trim(text.substr(0, equals)))};
    text = Trim(text.substr(equals + 1));
    entry.braced = text.starts_with('{');
    if (entry.braced) {
      text.remove_prefix(1);
      ARROW_ASSIGN_OR_RAISE(std::string value, TakeBraced(text));
      entry.value = Secret(std::move(value));
      text = Trim(text);
      if (!text.empty() && text[0] != ';') return Malformed("has more after a }");
    } else {
      const std::string_view value = text.substr(0, text.find(';'));
      entry.value = Secret(std::string(Trim(value)));
      text.remove_prefix(value.size());
      // The server's messages would show it as a part of this value.
      const std::string lower = ToLower(value);
      const bool runs_on =
          lower.find("pwd=") != lower.npos || lower.find("password=") != lower.npos;
      if (runs_on && !IsSecretName(entry.name))
        return Malformed("has no semicolon before a password");
    }
    attributes.Put(std::move(entry));
  }
  return attributes;
}

void Attributes::Put(Entry entry) {
  const auto same = std::ranges::find_if(
      entries_, [&](const Entry& other) { return EqualsIgnoringCase(other.name, entry.name); });
  (same == entries_.end() ? entries_.emplace_back() : *same) = std::move(entry);
}

void Attributes::Set(std::string_view name, std::string_view value) {
  // Not every driver knows braces, so only a value that would otherwise be misread gets them.
  const bool braced = value.find_first_of(";{}") != std::string_view::npos || Trim(value) != value;
  Put({std::string(name), Secret(std::string(value)), braced});
}

std::optional<std::string> Attributes::Get(std::string_view name) const {
  for (const Entry& entry : entries_) {
    if (EqualsIgnoringCase(entry.name, name)) return entry.value.Reveal();
  }
  return std::nullopt;
}

std::optional<std::string> Attributes::Take(std::string_view name) {
  std::optional<std::string> value = Get(name);
  std::erase_if(entries_, [&](const Entry& entry) { return EqualsIgnoringCase(entry.name, name); });
  return value;
}

std::vector<std::string> Attributes::Names() const {
  std::vector<std::string> names;
  names.reserve(entries_.size());
  for (const Entry& entry : entries_) names.push_back(entry.name);
  return names;
}

Secret Attributes::Text() const {
  std::string text;
  for (const Entry& entry : entries_) {
    std::string value = entry.value.Reveal();
    if (entry.braced) value = "{" + Enclosed(value, '}').substr(1);
    text += fmt::format("{}{}={}", text.empty() ? "" : ";", entry.name, value);
  }
  return Secret(std::move(text));
}

std::string Attributes::Redact(std::string message) const {
  constexpr std::string_view kHidden = "***";
  constexpr size_t kShortSecret = 6;
  const auto hide = [&](std::string_view secret) {
    const auto in_word = [&](size_t at) {
      return at < message.size() && std::isalnum(static_cast<unsigned char>(message[at])) != 0;
    };
    for (size_t at = 0; !secret.empty() && (at = message.find(secret, at)) != message.npos; ++at) {
      // Gaps in the driver's own words would give a short secret away.
      if (secret.size() < kShortSecret && (in_word(at - 1) || in_word(at + secret.size())))
        continue;
      message.replace(at, secret.size(), kHidden);
      at += kHidden.size() - 1;
    }
  };
  for (const Entry& entry : entries_) {
    if (!IsSecretName(entry.name)) continue;
    hide(entry.value.Reveal());
    // A driver that knows no braces takes the pieces for attributes, and may complain of each.
    for (const std::string_view piece : SplitOn(entry.value.Reveal(), ';')) {
      for (const std::string_view half : SplitOn(piece, '=')) hide(half);
    }
  }
  return message;
}

}  // namespace ladle::odbc
