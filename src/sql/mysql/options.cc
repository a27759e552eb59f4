#include "sql/mysql/options.h"

#include <algorithm>
#include <fstream>
#include <initializer_list>
#include <utility>

#include <fmt/ranges.h>

#include "base/local_file.h"
#include "base/pinned_path.h"
#include "base/strings.h"
#include "sql/dialect.h"

namespace ladle::mysql {
namespace {

constexpr int kDefaultPort = 3306;

// clang-format off
constexpr std::string_view kHarmless[] = {
    // Text always travels whole, whatever encoding is named.
    "characterEncoding", "characterSetResults", "useUnicode",
    // Dates and times keep their wall-clock values, whatever zone is named.
    "cacheDefaultTimeZone", "noDatetimeStringSync", "noTimezoneConversionForTimeType",
    "preserveInstants", "useJDBCCompliantTimezoneShift", "useLegacyDatetimeCode",
    "useSSPSCompatibleTimezoneShift", "useTimezone",
    // These choose Java classes and JDBC metadata, which do not reach the files.
    "databaseTerm", "generateSimpleParameterMetadata", "nullCatalogMeansCurrent",
    "nullDatabaseMeansCurrent", "nullNamePatternMatchesAll", "permitMysqlScheme", "remarks",
    "transformedBitIsBoolean", "treatMysqlDatetimeAsTimestamp", "useInformationSchema",
    "useOldAliasMetadataBehavior", "yearIsDateType",
    // A job that loses its connection starts over.
    "autoReconnect", "autoReconnectForPools", "failOverReadOnly", "initialTimeout",
    "maxReconnects", "retriesAllDown",
    // Ladle does none of what these permit.
    "allowLoadLocalInfileInPath", "allowUrlInLocalInfile", "autoDeserialize",
    // A PEM file needs neither.
    "clientCertificateKeyStorePassword", "clientCertificateKeyStoreType",
    "trustCertificateKeyStorePassword", "trustCertificateKeyStoreType",
    // Tuning and logging.
    "alwaysSendSetIsolation", "cacheCallableStmts", "cachePrepStmts", "cacheResultSetMetadata",
    "cacheServerConfiguration", "defaultFetchSize",
    "dontTrackOpenResources", "dumpQueriesOnException", "elideSetAutoCommits",
    "enableQueryTimeouts", "interactiveClient", "logger", "logSlowQueries", "maintainTimeStats",
    "maxAllowedPacket", "netTimeoutForStreamingResults", "prepStmtCacheSize",
    "prepStmtCacheSqlLimit", "profileSQL", "rewriteBatchedStatements", "tcpKeepAlive",
    "tcpNoDelay", "tcpRcvBuf", "tcpSndBuf", "useBulkStmts", "useCompression", "useConfigs",
    "useCursorFetch", "useLocalSessionState", "useLocalTransactionState", "useReadAheadInput",
    "useServerPrepStmts", "useUnbufferedInput",
};
// clang-format on

template <typename T>
using Choices = std::initializer_list<std::pair<std::string_view, T>>;

template <typename T>
Status TakeChoice(Parameters& parameters, std::string_view name, Choices<T> choices, T& chosen) {
  const std::optional<std::string> word = parameters.Take(name);
  if (!word) return Status::OK();
  std::vector<std::string_view> words;
  for (const auto& [spelling, value] : choices) {
    if (EqualsIgnoringCase(*word, spelling)) {
      chosen = value;
      return Status::OK();
    }
    words.push_back(spelling);
  }
  return Error("the connection parameter {} must be one of {}", name, fmt::join(words, ", "));
}

Status TakeFlag(Parameters& parameters, std::string_view name, bool& flag) {
  ARROW_ASSIGN_OR_RAISE(const std::optional<bool> value, parameters.TakeBoolean(name));
  flag = value.value_or(flag);
  return Status::OK();
}

// `names` are the spellings of one parameter.
Status TakePemFile(Parameters& parameters, std::initializer_list<std::string_view> names,
                   std::string& path) {
  for (const std::string_view name : names) {
    const std::optional<std::string> value = parameters.Take(name);
    if (!value) continue;
    const std::string given = value->substr(value->starts_with("file://") ? 7
                                            : value->starts_with("file:") ? 5
                                                                          : 0);
    ARROW_ASSIGN_OR_RAISE(path,
                          At(fmt::format("the connection parameter {}", name), PinForGood(given)));
    std::ifstream file(path);
    if (!file) return SystemError(fmt::format("the connection parameter {}: {}", name, given));
    bool is_pem = false;
    for (std::string line; !is_pem && std::getline(file, line);) {
      is_pem = line.starts_with("-----BEGIN ");
    }
    if (!is_pem) {
      return Error(
          "the connection parameter {}: {} is not a PEM file; convert a Java key store with "
          "`keytool -exportcert -rfc` or `openssl pkcs12 -nodes`",
          name, given);
    }
  }
  return Status::OK();
}

Status TakeServerKey(Parameters& parameters, std::string& key) {
  std::string path;
  ARROW_RETURN_NOT_OK(TakePemFile(parameters, {"serverRSAPublicKeyFile"}, path));
  return path.empty() ? Status::OK() : ReadSmallFile(path).Value(&key);
}

// The flags that came before sslMode. MariaDB's driver reads more into useSSL than MySQL's does.
Result<TlsMode> TakeOldTlsFlags(Parameters& parameters, bool mariadb_driver) {
  ARROW_ASSIGN_OR_RAISE(const std::optional<bool> use, parameters.TakeBoolean("useSSL"));
  bool require = false;
  bool verify = false;
  bool trust = false;
  bool any_host = false;
  ARROW_RETURN_NOT_OK(TakeFlag(parameters, "requireSSL", require));
  ARROW_RETURN_NOT_OK(TakeFlag(parameters, "verifyServerCertificate", verify));
  ARROW_RETURN_NOT_OK(TakeFlag(parameters, "trustServerCertificate", trust));
  ARROW_RETURN_NOT_OK(TakeFlag(parameters, "disableSslHostnameVerification", any_host));
  if (use == false) {
    if (require) return Error("useSSL=false contradicts requireSSL=true; remove one of them");
    return TlsMode::kDisabled;
  }
  if (mariadb_driver && use == true) {
    if (trust && !verify) return TlsMode::kRequired;
    return any_host ? TlsMode::kVerifyCa : TlsMode::kVerifyIdentity;
  }
  if (verify) return TlsMode::kVerifyCa;
  return require ? TlsMode::kRequired : TlsMode::kPreferred;
}

Status TakeTls(JdbcUrl& url, TlsOptions& tls) {
  Parameters& parameters = url.parameters;
  ARROW_ASSIGN_OR_RAISE(tls.mode, TakeOldTlsFlags(parameters, url.scheme.starts_with("mariadb")));
  ARROW_RETURN_NOT_OK(TakeChoice<TlsMode>(parameters, "sslMode",
                                          {{"DISABLED", TlsMode::kDisabled},
                                           {"PREFERRED", TlsMode::kPreferred},
                                           {"REQUIRED", TlsMode::kRequired},
                                           {"VERIFY_CA", TlsMode::kVerifyCa},
                                           {"VERIFY_IDENTITY", TlsMode::kVerifyIdentity},
                                           {"disable", TlsMode::kDisabled},
                                           {"trust", TlsMode::kRequired},
                                           {"verify-ca", TlsMode::kVerifyCa},
                                           {"verify-full", TlsMode::kVerifyIdentity}},
                                          tls.mode));
  ARROW_RETURN_NOT_OK(TakePemFile(
      parameters, {"trustCertificateKeyStoreUrl", "serverSslCert", "sslCa"}, tls.ca_file));
  ARROW_RETURN_NOT_OK(TakePemFile(parameters, {"clientCertificateKeyStoreUrl"}, tls.client_file));
  for (const char* name : {"enabledTLSProtocols", "enabledSslProtocolSuites", "tlsVersions"}) {
    tls.versions = parameters.Take(name).value_or(tls.versions);
  }
  // The library would take a list with no version that it knows for no limit.
  if (!tls.versions.empty() && tls.versions.find("TLSv1.2") == std::string::npos &&
      tls.versions.find("TLSv1.3") == std::string::npos) {
    return Error("the URL's list of TLS versions must include TLSv1.2 or TLSv1.3");
  }
  return Status::OK();
}

// Commas and semicolons separate them, except within quotes or parentheses.
std::vector<std::string> SplitAssignments(std::string_view text) {
  std::vector<std::string> assignments(1);
  char quote = 0;
  int depth = 0;
  for (const char c : text) {
    if (quote != 0) {
      if (c == quote) quote = 0;
    } else if (c == '\'' || c == '"') {
      quote = c;
    } else if (c == '(' || c == ')') {
      depth += c == '(' ? 1 : -1;
    } else if (depth == 0 && (c == ',' || c == ';')) {
      assignments.emplace_back();
      continue;
    }
    assignments.back() += c;
  }
  std::erase_if(assignments, [](const std::string& one) { return Trim(one).empty(); });
  return assignments;
}

// NAME:VALUE,NAME:VALUE
void TakeAttributes(Parameters& parameters, Options& options) {
  const std::string typed = parameters.Take("connectionAttributes").value_or("");
  if (typed == "none") options.attributes.clear();
  for (const std::string_view pair : SplitOn(typed, ',')) {
    const size_t colon = pair.find(':');
    if (colon == pair.npos) continue;
    options.attributes[std::string(Trim(pair.substr(0, colon)))] = Trim(pair.substr(colon + 1));
  }
}

Status TakeSession(Parameters& parameters, Options& options) {
  TakeAttributes(parameters, options);
  options.session_variables = SplitAssignments(parameters.Take("sessionVariables").value_or(""));
  options.collation = parameters.Take("connectionCollation").value_or("");

  std::string zone = parameters.Take("serverTimezone").value_or("");
  zone = parameters.Take("connectionTimeZone").value_or(zone);
  bool set_zone = false;
  ARROW_RETURN_NOT_OK(TakeFlag(parameters, "forceConnectionTimeZoneToSession", set_zone));
  if (!set_zone || zone == "SERVER") return Status::OK();
  if (zone.empty() || zone == "LOCAL" || zone.find('\\') != std::string::npos) {
    return Error(
        "forceConnectionTimeZoneToSession needs a zone that the server knows; add one such as "
        "connectionTimeZone=%2B08:00");
  }
  // A server without zone tables knows only offsets.
  if (zone.starts_with("UTC") || zone.starts_with("GMT")) {
    zone = zone.size() == 3 ? "+00:00" : zone.substr(3);
    if (zone.find(':') == std::string::npos) zone += ":00";
  }
  options.session_variables.push_back("time_zone = " + Enclosed(zone, '\''));
  return Status::OK();
}

Status TakeTimeouts(Parameters& parameters, Options& options) {
  ARROW_ASSIGN_OR_RAISE(const auto connect, parameters.TakeNumber("connectTimeout"));
  ARROW_ASSIGN_OR_RAISE(const auto silence, parameters.TakeNumber("socketTimeout"));
  if (connect > 0) options.connect_timeout = std::chrono::milliseconds(*connect);
  if (silence > 0) options.silence_timeout = std::chrono::milliseconds(*silence);
  return Status::OK();
}

}  // namespace

Result<Options> ParseOptions(const Login& login) {
  ARROW_ASSIGN_OR_RAISE(JdbcUrl url, ParseJdbcUrl(login));
  if (url.scheme != "mysql" && url.scheme != "mariadb") {
    return Error("jdbc:{}: URLs are not supported; use jdbc:mysql://HOST,HOST/DATABASE",
                 url.scheme);
  }
  Options options{.endpoints = url.endpoints,
                  .database = url.database,
                  .user = url.user.value_or(""),
                  .password = url.password.value_or(Secret())};
  for (Endpoint& endpoint : options.endpoints) endpoint.port = endpoint.port.value_or(kDefaultPort);

  Parameters& parameters = url.parameters;
  ARROW_RETURN_NOT_OK(TakeTls(url, options.tls));
  ARROW_RETURN_NOT_OK(TakeServerKey(parameters, options.server_key));
  ARROW_RETURN_NOT_OK(TakeSession(parameters, options));
  ARROW_RETURN_NOT_OK(TakeTimeouts(parameters, options));
  ARROW_RETURN_NOT_OK(TakeChoice<ZeroDates>(parameters, "zeroDateTimeBehavior",
                                            {{"CONVERT_TO_NULL", ZeroDates::kNull},
                                             {"convertToNull", ZeroDates::kNull},
                                             {"EXCEPTION", ZeroDates::kRefuse},
                                             {"ROUND", ZeroDates::kFirstDay}},
                                            options.zero_dates));
  const std::pair<std::string_view, bool*> flags[] = {
      {"allowLoadLocalInfile", &options.may_load_data},
      {"allowLocalInfile", &options.may_load_data},
      {"allowMultiQueries", &options.several_statements},
      {"allowPublicKeyRetrieval", &options.may_fetch_server_key},
      {"createDatabaseIfNotExist", &options.create_database},
      {"jdbcCompliantTruncation", &options.strict},
      {"tinyInt1isBit", &options.tinyint1_is_boolean},
      {"useAffectedRows", &options.count_changed_rows},
  };
  for (const auto& [name, flag] : flags) ARROW_RETURN_NOT_OK(TakeFlag(parameters, name, *flag));
  ARROW_RETURN_NOT_OK(parameters.RefuseRest(kHarmless));
  return options;
}

}  // namespace ladle::mysql
