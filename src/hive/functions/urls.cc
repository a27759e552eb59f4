// The parts of a URL, as java.net.URL finds them.
#include <algorithm>
#include <array>

#include "base/strings.h"
#include "hive/functions/generators.h"
#include "hive/functions/signature.h"
#include "values/numbers.h"

namespace ladle::hive {
namespace {

using Text = std::string_view;
using MaybeText = std::optional<Text>;

// Takes all that follows the first `mark`, and the mark.
MaybeText CutAfter(char mark, Text& text) {
  const size_t at = text.find(mark);
  if (at == Text::npos) return std::nullopt;
  return std::exchange(text, text.substr(0, at)).substr(at + 1);
}

class Url {
 public:
  static std::optional<Url> Parse(Text text) {
    // Java takes only those that it can open.
    static constexpr std::array<Text, 6> kProtocols = {"http", "https",  "ftp",
                                                       "file", "mailto", "netdoc"};
    text = Trim(text);
    const MaybeText after = CutAfter(':', text);
    const auto* const protocol =
        std::ranges::find_if(kProtocols, [&](Text each) { return EqualsIgnoringCase(each, text); });
    if (!after || protocol == kProtocols.end()) return std::nullopt;
    Url url;
    url.protocol_ = *protocol;
    url.path_ = *after;
    url.ref_ = CutAfter('#', url.path_);
    url.query_ = CutAfter('?', url.path_);
    if (!url.path_.starts_with("//") || url.path_.starts_with("////")) return url;
    url.authority_ = url.path_.substr(2, url.path_.find('/', 2) - 2);
    url.path_.remove_prefix(2 + url.authority_->size());
    return url.ReadHost(*url.authority_) ? std::optional(url) : std::nullopt;
  }

  MaybeText Part(Text name) const {
    if (name == "HOST") return host_;
    if (name == "PATH") return path_;
    if (name == "QUERY") return query_;
    if (name == "REF") return ref_;
    if (name == "PROTOCOL") return protocol_;
    if (name == "AUTHORITY") return authority_;
    if (name == "USERINFO") return user_;
    if (name == "FILE") return query_ ? Text(path_.begin(), query_->end()) : path_;
    return std::nullopt;
  }

  MaybeText Parameter(Text key) const {
    for (MaybeText rest = query_; rest;) {
      Text pair = *rest;
      rest = CutAfter('&', pair);
      if (pair.starts_with(key) && pair.substr(key.size()).starts_with('='))
        return pair.substr(key.size() + 1);
    }
    return std::nullopt;
  }

 private:
  bool ReadHost(Text authority) {
    Text host = authority;
    if (const MaybeText after = CutAfter('@', authority)) {
      if (after->find('@') != Text::npos) return true;
      user_ = authority;
      host = *after;
    }
    const size_t bracket = host.starts_with('[') ? host.find(']') : 0;
    if (bracket == Text::npos) return false;
    host_ = host.substr(0, host.find(':', bracket));
    const Text port = host.substr(std::min(host_.size() + 1, host.size()));
    const int64_t number = port.empty() ? 0 : ParseInteger(port).value_or(INT64_MAX);
    return number >= -1 && number <= INT32_MAX;
  }

  Text protocol_;
  MaybeText authority_;
  MaybeText user_;
  Text host_;
  Text path_;
  MaybeText query_;
  MaybeText ref_;
};

MaybeText UrlPart(Text text, Text name) {
  const auto url = Url::Parse(text);
  return url ? url->Part(name) : std::nullopt;
}

MaybeText UrlParameter(Text text, Text name, Text key) {
  const auto url = Url::Parse(text);
  return url && name == "QUERY" ? url->Parameter(key) : std::nullopt;
}

Result<Expression> ParseUrl(Call& call) {
  return call.size() == 2 ? Computed<Kind::kString, UrlPart>(call)
                          : Computed<Kind::kString, UrlParameter>(call);
}

Result<Expression> ParseUrlTuple(Call& call) {
  return Tuple(call, [](Text text, std::span<const Text> names, std::span<MaybeText> values) {
    constexpr Text kPrefix = "QUERY:";
    const auto url = Url::Parse(text);
    for (size_t i = 0; url && i < names.size(); ++i) {
      values[i] = names[i].starts_with(kPrefix) ? url->Parameter(names[i].substr(kPrefix.size()))
                                                : url->Part(names[i]);
    }
  });
}

}  // namespace

Signatures UrlSignatures() {
  using enum Takes;
  return {
      {"parse_url",
       {kText, kText, Optional(kText)},
       ParseUrl,
       "parse_url(url, part[, key])",
       "The `'HOST'`, `'PATH'`, `'QUERY'`, `'REF'`, `'PROTOCOL'`, `'FILE'`, `'AUTHORITY'` or "
       "`'USERINFO'`, or one key's value in the query. NULL for a protocol that Java lacks"},
      {"parse_url_tuple",
       {kString, kString, Repeated(kString)},
       ParseUrlTuple,
       "parse_url_tuple(url, part, ...)",
       "One row, with a column for each part. `'QUERY:k'` is the value of a key",
       FunctionKind::kTable},
  };
}

}  // namespace ladle::hive
