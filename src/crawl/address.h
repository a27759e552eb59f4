#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "net/http.h"

namespace ladle::crawl {

// An http or https URL in one spelling, with no login and no fragment.
struct Address {
  std::string origin;  // https://example.com, with the port if that is not the scheme's own.
  std::string path;    // With the query.
  // The host and any such port, without a leading www., so that the usual redirects stay on it.
  std::string site;

  // Nothing for what is not such a URL, as mailto:ann@example.com.
  static std::optional<Address> Parse(const std::string& url);
  // Where a link on this page leads.
  std::optional<Address> Follow(std::string_view link) const;

  std::string url() const { return origin + path; }
  // For messages: without any key or token that its query has.
  std::string shown() const;
};

// The login inside a URL. Empty if it has none.
HttpAuthorization LoginIn(const std::string& url);

}  // namespace ladle::crawl
