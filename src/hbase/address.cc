#include "hbase/address.h"

#include <algorithm>
#include <cctype>

#include "base/strings.h"
#include "values/numbers.h"

namespace ladle::hbase {
namespace {

constexpr std::string_view kScheme = "hbase://";
constexpr int kUsualPort = 9090;
constexpr int kLastPort = 65'535;
constexpr int kMostMegabytes = 64;
constexpr int kMostSeconds = 86'400;
constexpr std::chrono::seconds kGreetingTimeout(10);
// Longer than the gateway's own retries of a region that is moving.
constexpr std::chrono::minutes kUsualTimeout(5);

Result<int> Number(std::string_view name, std::string_view text, int most) {
  const int64_t number = ParseInteger(text).value_or(0);
  if (number >= 1 && number <= most) return static_cast<int>(number);
  return Error("the {} of an hbase: URL must be a number from 1 to {}", name, most);
}

Status SetHost(std::string_view authority, thrift::Endpoint& endpoint) {
  const size_t colon = authority.find(':', authority.starts_with('[') ? authority.find(']') : 0);
  std::string_view host = authority.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (host.empty()) return Error("the hbase: URL lacks the gateway's host");
  endpoint.host = host;
  endpoint.port = kUsualPort;
  if (colon == authority.npos) return Status::OK();
  return Number("port", authority.substr(colon + 1), kLastPort).Value(&endpoint.port);
}

Status SetTransport(std::string_view name, Address& address) {
  if (name == "framed" || name == "unframed") {
    address.framed = name == "framed";
  } else if (name == "http" || name == "https") {
    address.endpoint.http.emplace();
    if (name == "https") address.endpoint.tls.emplace();
  } else {
    return Error("the transport {} is none of framed, unframed, http and https", Shown(name));
  }
  return Status::OK();
}

Status SetParameter(std::string_view name, const std::string& value, Address& address) {
  thrift::Endpoint& endpoint = address.endpoint;
  if (name == "transport") return SetTransport(value, address);
  if (name == "principal" && !value.empty()) {
    endpoint.login = net::KerberosLogin{.service = value};
  } else if (name == "timeout") {
    ARROW_ASSIGN_OR_RAISE(const int seconds, Number(name, value, kMostSeconds));
    endpoint.connect_timeout = endpoint.call_timeout = std::chrono::seconds(seconds);
  } else if (name == "cell-mb" || name == "frame-mb") {
    ARROW_ASSIGN_OR_RAISE(const size_t megabytes, Number(name, value, kMostMegabytes));
    (name == "cell-mb" ? address.most_cell_bytes : address.most_frame_bytes) = megabytes << 20;
  } else {
    return Error(
        "the parameters of an hbase: URL are transport, principal, timeout, cell-mb and frame-mb, "
        "each with a value");
  }
  return Status::OK();
}

bool IsPlain(std::string_view name, std::string_view others) {
  return !name.empty() && std::ranges::all_of(name, [&](unsigned char c) {
    return c >= 0x80 || std::isalnum(c) != 0 || others.find(static_cast<char>(c)) != others.npos;
  });
}

}  // namespace

Result<Address> ParseUrl(std::string_view url) {
  if (!ToLower(url).starts_with(kScheme)) return Error("write HBase's URL as hbase://HOST:PORT");
  url.remove_prefix(kScheme.size());
  const size_t question = url.find('?');
  const std::string_view place = url.substr(0, question);
  if (place.find('@') != place.npos)
    return Error("the gateway takes no user or password; for Kerberos, add ?principal=NAME");

  Address address = {.endpoint = {.name = "the HBase gateway",
                                  .connect_timeout = kGreetingTimeout,
                                  .call_timeout = kUsualTimeout}};
  const size_t slash = place.find('/');
  ARROW_RETURN_NOT_OK(SetHost(place.substr(0, slash), address.endpoint));
  if (slash != place.npos) address.table = place.substr(slash + 1);
  if (question == url.npos) return address;
  for (const std::string_view parameter : SplitOn(url.substr(question + 1), '&')) {
    const size_t equals = std::min(parameter.find('='), parameter.size());
    const auto value = PercentDecode(parameter.substr(std::min(equals + 1, parameter.size())));
    ARROW_RETURN_NOT_OK(SetParameter(parameter.substr(0, equals), value.value_or(""), address));
  }
  return address;
}

Status CheckTableName(std::string_view name) {
  constexpr size_t kLongest = 255;
  const size_t colon = name.find(':');
  const std::string_view own = name.substr(colon + 1);
  if (name.size() <= kLongest && (colon == name.npos || IsPlain(name.substr(0, colon), "_")) &&
      IsPlain(own, "_-.") && own[0] != '-' && own[0] != '.') {
    return Status::OK();
  }
  return Error(
      "{} is not a name for an HBase table; use letters, digits and _ - . with any NAMESPACE: in "
      "front",
      Shown(name));
}

Status CheckFamilyName(std::string_view name) {
  constexpr size_t kLongest = 127;
  const auto is_barred = [](unsigned char c) {
    return c < ' ' || c >= 0x7F || c == ':' || c == '/' || c == '\\';
  };
  if (!name.empty() && name.size() <= kLongest && name[0] != '.' &&
      std::ranges::none_of(name, is_barred)) {
    return Status::OK();
  }
  return Error(R"({} is not a name for a column family; use ASCII with no : / \ or leading dot)",
               Shown(name));
}

}  // namespace ladle::hbase
