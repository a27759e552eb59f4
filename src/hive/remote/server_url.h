// jdbc:hive2://HOST:PORT,.../DATABASE;OPTIONS?SETTINGS#VARIABLES
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "base/keytab.h"
#include "base/secret.h"
#include "base/settings.h"
#include "base/status.h"
#include "net/thrift.h"

namespace ladle::hive {

inline constexpr std::string_view kServerScheme = "jdbc:hive2://";

struct ServerUrl {
  struct Host {
    std::string name;
    int port;
  };

  std::vector<Host> hosts;  // None for the embedded engine.
  std::string database;     // May be empty.
  // By their names in lower case, but for what follows http.header. and http.cookie.
  std::map<std::string, Secret, std::less<>> options;
  // Hive's settings, and its variables after "hivevar:".
  std::map<std::string, std::string, std::less<>> settings;
  std::optional<Keytab> keytab;  // In place of the identity of the process.

  // Follows [hive-servers]. A failure never shows the text, which may hold a password.
  static Result<ServerUrl> Parse(std::string_view text, const Settings& settings);

  // Empty if it is not given.
  const std::string& Option(std::string_view name) const;
  // Not negative.
  Result<int64_t> Number(std::string_view name, int64_t otherwise) const;
  // Has no effect with an empty value, or if the URL has the option: as in JDBC, the URL wins.
  void Default(std::string_view name, const Secret& value);

  // Without options, settings and variables.
  std::string Shown() const;
};

// The URL that [hive-servers] has as its default.
std::optional<std::string> DefaultServerUrl(const Settings& settings);

// The servers to try, in order. Asks ZooKeeper, if the URL's hosts are its.
Result<std::vector<thrift::Endpoint>> EndpointsOf(const ServerUrl& url,
                                                  const std::stop_token& stop);

}  // namespace ladle::hive
