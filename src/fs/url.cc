#include "fs/url.h"

#include <algorithm>
#include <cctype>

#include "base/strings.h"

namespace ladle {

Url Url::Parse(std::string_view text) {
  const size_t colon = text.find(":/");
  const auto in_scheme = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '+' || c == '-';
  };
  if (colon == text.npos || colon == 0 || !std::ranges::all_of(text.substr(0, colon), in_scheme)) {
    return {.path = text};
  }
  Url url = {.scheme = ToLower(text.substr(0, colon)), .path = text.substr(colon + 1)};
  if (url.path.starts_with("//")) {
    const size_t slash = std::min(url.path.find('/', 2), url.path.size());
    url.authority = url.path.substr(2, slash - 2);
    url.path = slash == url.path.size() ? "/" : url.path.substr(slash);
  }
  return url;
}

bool Url::MayHaveLogin() const {
  if (authority.find('@') != authority.npos) return true;
  // A slash in a password, as S3's often have, ends the authority early.
  const size_t colon = authority.find(':', authority.starts_with('[') ? authority.find(']') : 0);
  if (colon == authority.npos || path.find('@') == path.npos) return false;
  const std::string_view port = authority.substr(colon + 1);
  return port.size() < 2 || port.size() > 5 || port.find_first_not_of("0123456789") != port.npos;
}

std::string Url::Address() const { return fmt::format("{}://{}", scheme, ToLower(authority)); }

}  // namespace ladle
