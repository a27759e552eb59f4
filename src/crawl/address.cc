#include "crawl/address.h"

#include <memory>

#include <curl/curl.h>

#include "base/secret_names.h"
#include "base/strings.h"

namespace ladle::crawl {
namespace {

class ParsedUrl {
 public:
  // A second call takes its text as a link from the first.
  bool Set(const std::string& text) {
    return curl_url_set(url_.get(), CURLUPART_URL, text.c_str(), 0) == CURLUE_OK;
  }

  std::string Part(CURLUPart part, unsigned flags = 0) const {
    char* text = nullptr;
    curl_url_get(url_.get(), part, &text, flags);
    const std::unique_ptr<char, decltype(&curl_free)> owned(text, &curl_free);
    return text != nullptr ? text : "";
  }

  std::optional<Address> ToAddress() const {
    const std::string scheme = Part(CURLUPART_SCHEME);
    if (scheme != "http" && scheme != "https") return std::nullopt;
    std::string site = ToLower(Part(CURLUPART_HOST));
    if (const auto port = Part(CURLUPART_PORT, CURLU_NO_DEFAULT_PORT); !port.empty())
      site += ":" + port;
    Address address = {.origin = fmt::format("{}://{}", scheme, site),
                       .path = Part(CURLUPART_PATH),
                       .site = site.starts_with("www.") ? site.substr(4) : site};
    if (const auto query = Part(CURLUPART_QUERY); !query.empty()) address.path += "?" + query;
    return address;
  }

 private:
  std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> url_{curl_url(), &curl_url_cleanup};
};

// As browsers do, it drops line breaks, and encodes spaces and letters beyond ASCII.
std::string Cleaned(std::string_view link) {
  std::string kept(Trim(link));
  std::erase_if(kept, [](char c) { return c == '\t' || c == '\n' || c == '\r'; });
  return PercentEncode(kept, "!#$%&'()*+,/:;=?@[]|");
}

}  // namespace

std::optional<Address> Address::Parse(const std::string& url) {
  ParsedUrl parsed;
  return parsed.Set(Cleaned(url)) ? parsed.ToAddress() : std::nullopt;
}

std::optional<Address> Address::Follow(std::string_view link) const {
  const std::string relative = Cleaned(link.substr(0, link.find('#')));
  if (relative.empty()) return *this;
  ParsedUrl parsed;
  return parsed.Set(url()) && parsed.Set(relative) ? parsed.ToAddress() : std::nullopt;
}

std::string Address::shown() const {
  const size_t query = path.find('?');
  if (query == path.npos) return url();
  std::string text = origin + path.substr(0, query);
  char separator = '?';
  for (const std::string_view pair : SplitOn(std::string_view(path).substr(query + 1), '&')) {
    const std::string_view name = pair.substr(0, pair.find('='));
    text += std::exchange(separator, '&');
    text += IsSecretName(name) ? fmt::format("{}=********", name) : std::string(pair);
  }
  return text;
}

HttpAuthorization LoginIn(const std::string& url) {
  ParsedUrl parsed;
  const std::string user =
      parsed.Set(Cleaned(url)) ? parsed.Part(CURLUPART_USER, CURLU_URLDECODE) : "";
  if (user.empty()) return {};
  return BasicAuthorization(user, Secret(parsed.Part(CURLUPART_PASSWORD, CURLU_URLDECODE)));
}

}  // namespace ladle::crawl
