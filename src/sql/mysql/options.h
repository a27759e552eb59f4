// What a jdbc:mysql: or jdbc:mariadb: URL asks for.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/secret.h"
#include "base/status.h"
#include "sql/login.h"
#include "sql/url.h"

namespace ladle::mysql {

// From the weakest to the strongest.
enum class TlsMode { kDisabled, kPreferred, kRequired, kVerifyCa, kVerifyIdentity };

struct TlsOptions {
  TlsMode mode = TlsMode::kPreferred;
  std::string ca_file;      // Empty for the system's authorities.
  std::string client_file;  // A certificate and its key. May be empty.
  std::string versions;     // "TLSv1.2,TLSv1.3", or empty for any.
};

// What 0000-00-00 is read as.
enum class ZeroDates { kNull, kRefuse, kFirstDay };

struct Options {
  std::vector<Endpoint> endpoints;  // To try in order. Each has a port.
  std::string database;
  std::string user;
  Secret password;

  TlsOptions tls;
  // Without TLS, a password may have to be encrypted with the server's RSA key.
  std::string server_key;  // In PEM. May be empty.
  bool may_fetch_server_key = false;

  std::chrono::milliseconds connect_timeout = std::chrono::seconds(20);
  std::optional<std::chrono::milliseconds> silence_timeout;

  // What performance_schema.session_connect_attrs shows.
  std::map<std::string, std::string> attributes = {{"program_name", "ladle"}};

  bool create_database = false;
  std::string collation;                       // Of literals. Empty for the server's choice.
  std::vector<std::string> session_variables;  // Each is SQL: name=value.

  bool tinyint1_is_boolean = true;
  ZeroDates zero_dates = ZeroDates::kNull;
  bool may_load_data = true;

  // These three only concern a user's own statements.
  bool several_statements = false;
  bool count_changed_rows = false;
  bool strict = true;
};

Result<Options> ParseOptions(const Login& login);

}  // namespace ladle::mysql
