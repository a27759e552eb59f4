#include "hive/remote/server_url.h"

#include <algorithm>
#include <array>
#include <random>

#include "base/strings.h"
#include "net/trust_store.h"
#include "net/zookeeper.h"
#include "values/numbers.h"

namespace ladle::hive {
namespace {

using Host = ServerUrl::Host;
using Pairs = std::vector<std::pair<std::string, std::string>>;

constexpr int kUsualPort = 10000;
constexpr int kZooKeeperPort = 2181;
constexpr std::string_view kHeader = "http.header.";
constexpr std::string_view kCookie = "http.cookie.";

// Removes the first `mark` and what follows from `text`, and returns what followed.
std::string_view CutAt(std::string_view& text, char mark) {
  const size_t at = text.find(mark);
  const std::string_view rest = at == text.npos ? "" : text.substr(at + 1);
  text = text.substr(0, at);
  return rest;
}

Result<Pairs> PairsOf(std::string_view list) {
  Pairs pairs;
  for (std::string_view name : SplitOn(list, ';')) {
    if (Trim(name).empty()) continue;
    if (name.find('=') == name.npos)
      return Error("a part is not NAME=VALUE; in a value, write ; ? and # as %3B, %3F and %23");
    const std::string_view value = CutAt(name, '=');
    pairs.emplace_back(Trim(name), PercentDecodeIfEncoded(value));
  }
  return pairs;
}

Result<Host> HostOf(std::string_view text, int usual_port) {
  const size_t colon = text.ends_with(']') ? text.npos : text.rfind(':');
  const auto port = colon == text.npos ? usual_port : ParseInteger(text.substr(colon + 1));
  std::string_view name = text.substr(0, colon);
  if (name.starts_with('[') && name.ends_with(']')) name = name.substr(1, name.size() - 2);
  if (!port || *port < 1 || *port > UINT16_MAX || name.empty() ||
      name.find_first_of("@= ") != name.npos) {
    return Error("expected HOST:PORT after {}", kServerScheme);
  }
  return Host{ToLower(name), static_cast<int>(*port)};
}

Result<ServerUrl> ParseAlone(std::string_view text) {
  if (text == "ladle:") return ServerUrl();
  if (!text.starts_with(kServerScheme))
    return Error("expected {}HOST:PORT/DATABASE, or no host for Ladle's own engine", kServerScheme);
  text.remove_prefix(kServerScheme.size());
  ServerUrl url;
  ARROW_ASSIGN_OR_RAISE(const Pairs variables, PairsOf(CutAt(text, '#')));
  for (const auto& [name, value] : variables) url.settings["hivevar:" + name] = value;
  ARROW_ASSIGN_OR_RAISE(const Pairs settings, PairsOf(CutAt(text, '?')));
  for (const auto& [name, value] : settings) url.settings[name] = value;
  ARROW_ASSIGN_OR_RAISE(const Pairs options, PairsOf(CutAt(text, ';')));
  for (const auto& [name, value] : options) {
    const bool keeps_case = name.starts_with(kHeader) || name.starts_with(kCookie);
    url.options[keeps_case ? name : ToLower(name)] = Secret(value);
  }
  url.database = PercentDecodeIfEncoded(CutAt(text, '/'));
  if (url.database.find('=') != url.database.npos) return Error("put a ; before the first option");
  if (text.empty()) return url;
  const bool is_zookeeper = url.options.contains("servicediscoverymode");
  for (const std::string_view one : SplitOn(text, ',')) {
    ARROW_ASSIGN_OR_RAISE(url.hosts.emplace_back(),
                          HostOf(Trim(one), is_zookeeper ? kZooKeeperPort : kUsualPort));
  }
  return url;
}

std::string AddressOf(const Host& host) {
  return thrift::Endpoint{.host = host.name, .port = host.port}.Address();
}

std::string AuthorityOf(const ServerUrl& url) {
  return fmt::to_string(fmt::join(std::views::transform(url.hosts, AddressOf), ","));
}

// Which of `choices` the option is. The first, if it is not given.
Result<size_t> Choice(const ServerUrl& url, std::string_view name,
                      std::initializer_list<std::string_view> choices) {
  const std::string& typed = url.Option(ToLower(name));
  const auto* found = std::ranges::find_if(choices, [&](std::string_view choice) {
    return typed.empty() || EqualsIgnoringCase(typed, choice);
  });
  if (found != choices.end()) return found - choices.begin();
  return Error("{}={} is not supported in a URL; use {}", name, typed,
               fmt::join(std::span(choices), " or "));
}

Result<thrift::HttpRoute> RouteOf(const ServerUrl& url) {
  std::string_view path = url.Option("httppath");
  while (path.starts_with('/')) path.remove_prefix(1);
  thrift::HttpRoute route = {.path = url.options.contains("httppath") ? std::string(path)
                                                                      : "cliservice"};
  for (const auto& [name, value] : url.options) {
    if (!name.starts_with(kHeader) && !name.starts_with(kCookie)) continue;
    if ((name + value.Reveal()).find_first_of("\r\n") != name.npos)
      return Error("a header or a cookie in the URL has a line break; remove it");
    (name.starts_with(kHeader) ? route.headers : route.cookies)[name.substr(kHeader.size())] =
        value;
  }
  return route;
}

Status ChooseLogin(const ServerUrl& url, thrift::Endpoint& endpoint) {
  ARROW_ASSIGN_OR_RAISE(
      const size_t auth,
      Choice(url, "auth", {"none", "noSasl", "kerberos", "ldap", "pam", "custom"}));
  ARROW_ASSIGN_OR_RAISE(const size_t level,
                        Choice(url, "saslQop", {"auth", "auth-int", "auth-conf"}));
  const bool has_no_sasl = auth == 1;
  if (has_no_sasl && !endpoint.http) return Status::OK();
  if (!has_no_sasl && !url.Option("principal").empty()) {
    endpoint.login = net::KerberosLogin{url.Option("principal"), url.keytab,
                                        static_cast<net::Protection>(1 << level)};
    return Status::OK();
  }
  if (url.keytab || auth == 2 || level > 0)
    return Error(
        "Kerberos needs the server's principal in the URL, as ;principal=hive/_HOST@REALM");
  // The server refuses an empty name or password even where it checks neither.
  const auto or_anonymous = [&](std::string_view name) {
    return url.Option(name).empty() ? "anonymous" : url.Option(name);
  };
  endpoint.login = net::PasswordLogin{or_anonymous("user"), Secret(or_anonymous("password"))};
  return Status::OK();
}

// Hive's driver takes 0 for no limit.
Result<std::chrono::milliseconds> TimeoutOf(const ServerUrl& url, std::string_view name,
                                            std::chrono::milliseconds otherwise) {
  ARROW_ASSIGN_OR_RAISE(const int64_t count, url.Number(name, otherwise.count()));
  return std::chrono::milliseconds(count == 0 || count > INT32_MAX ? INT32_MAX : count);
}

Result<thrift::Endpoint> EndpointOf(const ServerUrl& url, const Host& host) {
  thrift::Endpoint endpoint = {
      .name = "HiveServer2",
      .host = host.name,
      .port = host.port,
      .remedy = "check that it runs there, and the URL's transportMode, httpPath, ssl and login"};
  ARROW_RETURN_NOT_OK(Choice(url, "twoWay", {"false"}));
  ARROW_ASSIGN_OR_RAISE(const size_t is_http, Choice(url, "transportMode", {"binary", "http"}));
  if (is_http != 0) {
    ARROW_ASSIGN_OR_RAISE(endpoint.http, RouteOf(url));
  }
  ARROW_ASSIGN_OR_RAISE(const size_t has_tls, Choice(url, "ssl", {"false", "true"}));
  if (has_tls != 0) endpoint.tls.emplace();
  if (has_tls != 0 && !url.Option("ssltruststore").empty()) {
    ARROW_ASSIGN_OR_RAISE(
        endpoint.tls,
        net::ReadTrustStore(url.Option("ssltruststore"), Secret(url.Option("truststorepassword"))));
  }
  ARROW_RETURN_NOT_OK(ChooseLogin(url, endpoint));
  ARROW_ASSIGN_OR_RAISE(endpoint.connect_timeout,
                        TimeoutOf(url, "connectTimeout", endpoint.connect_timeout));
  ARROW_ASSIGN_OR_RAISE(endpoint.call_timeout,
                        TimeoutOf(url, "socketTimeout", endpoint.call_timeout));
  return endpoint;
}

// A server registers as HOST:PORT, or with a list of its settings. The URL's own options win.
Result<thrift::Endpoint> Registered(ServerUrl url, std::string_view entry) {
  constexpr auto kOptions = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"transport.mode", "transportmode"},
       {"thrift.http.path", "httppath"},
       {"use.SSL", "ssl"},
       {"thrift.sasl.qop", "saslqop"},
       {"authentication.kerberos.principal", "principal"}});
  std::string address(entry);
  if (const Result<Pairs> pairs = PairsOf(entry); pairs.ok()) {
    std::map<std::string, std::string> all(pairs->begin(), pairs->end());
    const auto setting = [&](std::string_view name) {
      return all[fmt::format("hive.server2.{}", name)];
    };
    for (const auto& [name, option] : kOptions) {
      if (option != "saslqop" || setting("authentication") == "KERBEROS")
        url.Default(option, Secret(setting(name)));
    }
    if (setting("authentication") == "NOSASL") url.Default("auth", Secret("noSasl"));
    const bool is_http = EqualsIgnoringCase(url.Option("transportmode"), "http");
    address =
        setting("thrift.bind.host") + ":" + setting(is_http ? "thrift.http.port" : "thrift.port");
  }
  const Result<Host> host = HostOf(address, kUsualPort);
  if (!host.ok())
    return Error("ZooKeeper has no address for this transport; remove the URL's transportMode");
  return EndpointOf(url, *host);
}

Result<std::vector<std::string>> AskZooKeeper(const ServerUrl& url, const std::stop_token& stop) {
  std::string path = url.Option("zookeepernamespace");
  if (path.empty()) path = "hiveserver2";
  if (!path.starts_with('/')) path.insert(0, "/");
  ARROW_ASSIGN_OR_RAISE(const auto timeout,
                        TimeoutOf(url, "connectTimeout", thrift::Endpoint().connect_timeout));
  Status failure;
  for (const Host& host : url.hosts) {
    auto entries = net::ReadZooKeeperChildren(host.name, host.port, path, {timeout, stop});
    if (entries.ok() && entries->empty()) {
      return Error(
          "ZooKeeper at {} lists no server in {}; check zooKeeperNamespace, and that HiveServer2 "
          "runs",
          AddressOf(host), path);
    }
    if (entries.ok() || entries.status().IsCancelled()) return entries;
    failure = Error("ZooKeeper at {}: {}; check that it runs there, or name HiveServer2's own host",
                    AddressOf(host), entries.status().message());
  }
  return failure;
}

}  // namespace

Result<ServerUrl> ServerUrl::Parse(std::string_view text, const Settings& settings) {
  ARROW_ASSIGN_OR_RAISE(ServerUrl url, At("HiveServer2's URL", ParseAlone(Trim(text))));
  for (const auto& [address, target] : settings.hive_servers) {
    const Result<ServerUrl> mapped = ParseAlone(address);
    if (!mapped.ok() || AuthorityOf(*mapped) != AuthorityOf(url)) continue;
    ARROW_ASSIGN_OR_RAISE(ServerUrl other, At("[hive-servers]", ParseAlone(target)));
    // How to reach one server says nothing of another.
    for (const char* kept : {"user", "password", "initfile"})
      other.Default(kept, Secret(url.Option(kept)));
    if (!url.database.empty()) other.database = url.database;
    for (const auto& [name, value] : url.settings) other.settings[name] = value;
    return other;
  }
  return url;
}

const std::string& ServerUrl::Option(std::string_view name) const {
  static const Secret kNone;
  const auto found = options.find(name);
  return (found == options.end() ? kNone : found->second).Reveal();
}

Result<int64_t> ServerUrl::Number(std::string_view name, int64_t otherwise) const {
  const std::string& typed = Option(ToLower(name));
  const int64_t number = typed.empty() ? otherwise : ParseInteger(typed).value_or(-1);
  if (number < 0)
    return Error("{} in the URL must be a number, and is {}", name, ladle::Shown(typed));
  return number;
}

void ServerUrl::Default(std::string_view name, const Secret& value) {
  if (Option(name).empty() && !value.Reveal().empty()) options[std::string(name)] = value;
}

std::string ServerUrl::Shown() const {
  return fmt::format("{}{}{}{}", kServerScheme, AuthorityOf(*this), database.empty() ? "" : "/",
                     database);
}

std::optional<std::string> DefaultServerUrl(const Settings& settings) {
  for (const auto& [address, target] : settings.hive_servers) {
    if (address == "default") return target;
  }
  return std::nullopt;
}

Result<std::vector<thrift::Endpoint>> EndpointsOf(const ServerUrl& url,
                                                  const std::stop_token& stop) {
  std::vector<thrift::Endpoint> endpoints;
  ARROW_ASSIGN_OR_RAISE(const size_t is_discovered,
                        Choice(url, "serviceDiscoveryMode", {"none", "zooKeeper"}));
  if (is_discovered == 0) {
    for (const Host& host : url.hosts) {
      ARROW_ASSIGN_OR_RAISE(endpoints.emplace_back(), EndpointOf(url, host));
    }
    return endpoints;
  }
  ARROW_ASSIGN_OR_RAISE(auto entries, AskZooKeeper(url, stop));
  std::ranges::shuffle(entries, std::random_device());
  Status unfit;
  for (const std::string& entry : entries) {
    Result<thrift::Endpoint> endpoint = Registered(url, entry);
    unfit &= endpoint.status();
    if (endpoint.ok()) endpoints.push_back(std::move(*endpoint));
  }
  if (endpoints.empty()) return unfit;
  return endpoints;
}

}  // namespace ladle::hive
