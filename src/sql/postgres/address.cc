#include "sql/postgres/address.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "base/confinement.h"
#include "base/pinned_path.h"
#include "base/strings.h"
#include "net/authorities.h"
#include "sql/url.h"

namespace ladle::postgres {
namespace {

constexpr int kDefaultPort = 5432;

// These tune the JDBC driver, or its logs. Ladle always lets the server decide a string's type, and
// keeps all connections of a job on one host.
constexpr auto kHarmless = std::to_array<std::string_view>(
    {"adaptiveFetch", "adaptiveFetchMaximum", "adaptiveFetchMinimum", "allowEncodingChanges",
     "assumeMinServerVersion", "autosave", "binaryTransfer", "binaryTransferDisable",
     "binaryTransferEnable", "cancelSignalTimeout", "cleanupSavepoints",
     "databaseMetadataCacheFields", "databaseMetadataCacheFieldsMiB", "defaultRowFetchSize",
     "disableColumnSanitiser", "escapeSyntaxCallMode", "groupStartupParameters", "gsslib",
     "gssResponseTimeout", "hideUnprivilegedObjects", "hostRecheckSeconds", "jaasLogin",
     "loadBalanceHosts", "loggerFile", "loggerLevel", "loglevel", "logServerErrorDetail",
     "logUnclosedConnections", "maxResultBuffer", "maxSendBufferSize", "preferQueryMode",
     "preparedStatementCacheQueries", "preparedStatementCacheSizeMiB", "prepareThreshold",
     "protocolVersion", "quoteReturningIdentifiers", "readOnlyMode", "receiveBufferSize",
     "reWriteBatchedInserts", "sendBufferSize", "sslResponseTimeout", "stringtype", "tcpKeepAlive",
     "tcpNoDelay", "unknownLength",
     // People copy these from MySQL's URLs, and the driver passes over them.
     "autoReconnect", "characterEncoding", "charSet", "rewriteBatchedStatements", "useUnicode"});

// The driver's parameters that libpq has too, under these names.
constexpr auto kSameMeaning = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"ApplicationName", "application_name"},
    {"channelBinding", "channel_binding"},
    {"kerberosServerName", "krbsrvname"},
    {"sslcert", "sslcert"},
    {"sslkey", "sslkey"},
    {"sslNegotiation", "sslnegotiation"},
    {"sslpassword", "sslpassword"},
    {"sslrootcert", "sslrootcert"},
});

// Gives the value in lower case.
Result<std::optional<std::string>> TakeChoice(Parameters& parameters, std::string_view name,
                                              std::initializer_list<std::string_view> choices) {
  const std::optional<std::string> value = parameters.Take(name);
  if (!value) return std::nullopt;
  if (std::ranges::any_of(choices, [&](auto choice) { return EqualsIgnoringCase(*value, choice); }))
    return ToLower(*value);
  return Error("the connection parameter {} must be one of {}", name,
               fmt::join(std::span(choices), ", "));
}

Status TakeTls(Parameters& parameters, Address& address) {
  ARROW_ASSIGN_OR_RAISE(const auto ssl, parameters.TakeBoolean("ssl"));
  ARROW_ASSIGN_OR_RAISE(const auto named_mode, TakeChoice(parameters, "sslmode",
                                                          {"disable", "allow", "prefer", "require",
                                                           "verify-ca", "verify-full"}));
  ARROW_ASSIGN_OR_RAISE(
      const auto factory,
      TakeChoice(
          parameters, "sslfactory",
          {"org.postgresql.ssl.LibPQFactory", "org.postgresql.ssl.jdbc4.LibPQFactory",
           "org.postgresql.ssl.NonValidatingFactory", "org.postgresql.ssl.DefaultJavaSSLFactory"}));
  std::string mode = named_mode.value_or(ssl.value_or(false) ? "verify-full" : "prefer");
  if (factory && factory->ends_with(".nonvalidatingfactory")) {
    if (named_mode && mode.starts_with("verify")) {
      return Error("sslmode={} checks the server, which that sslfactory forbids; drop one", mode);
    }
    if (mode == "verify-full") mode = "require";
  } else if (factory && factory->ends_with(".defaultjavasslfactory") && mode != "disable") {
    // The machine's authorities stand in for Java's. libpq trusts those only along with the name.
    address.keywords.emplace("sslrootcert", Secret("system"));
    mode = "verify-full";
  }
  // Unlike the driver, libpq checks the server in every mode if it finds ~/.postgresql/root.crt.
  if (!mode.starts_with("verify")) address.keywords.emplace("sslrootcert", Secret("/dev/null/-"));
  address.keywords["sslmode"] = Secret(mode);
  if (const auto roots = address.keywords.find("sslrootcert"); mode == "verify-full" &&
                                                               roots != address.keywords.end() &&
                                                               roots->second.Reveal() == "system") {
    roots->second = Secret(TrustedAuthoritiesFile());
  }

  if (const auto key = address.keywords.find("sslkey");
      key != address.keywords.end() &&
      (key->second.Reveal().ends_with(".p12") || key->second.Reveal().ends_with(".pfx"))) {
    return Error(
        "sslkey cannot be a PKCS #12 file; extract sslkey and sslcert with openssl pkcs12");
  }
  ARROW_ASSIGN_OR_RAISE(const auto gss, TakeChoice(parameters, "gssEncMode",
                                                   {"disable", "allow", "prefer", "require"}));
  address.keywords["gssencmode"] = Secret(!gss || *gss == "allow" ? "disable" : *gss);
  return Status::OK();
}

Status TakeTimeouts(Parameters& parameters, Address& address) {
  ARROW_ASSIGN_OR_RAISE(const auto connect, parameters.TakeNumber("connectTimeout"));
  ARROW_ASSIGN_OR_RAISE(const auto login, parameters.TakeNumber("loginTimeout"));
  ARROW_ASSIGN_OR_RAISE(const auto silence, parameters.TakeNumber("socketTimeout"));
  if (connect || login) address.connect_timeout = std::chrono::seconds(*std::max(connect, login));
  address.silence_timeout = std::chrono::seconds(silence.value_or(0));
  return Status::OK();
}

Status TakeCandidates(JdbcUrl& url, Address& address) {
  ARROW_ASSIGN_OR_RAISE(const auto type,
                        TakeChoice(url.parameters, "targetServerType",
                                   {"any", "primary", "master", "secondary", "slave",
                                    "preferPrimary", "preferSecondary", "preferSlave"}));
  const auto add_all = [&](const char* role) {
    for (const Endpoint& endpoint : url.endpoints) {
      address.candidates.push_back({endpoint.host, endpoint.port.value_or(kDefaultPort), role});
    }
  };
  const std::string wanted = type.value_or("any");
  // The driver tells the two apart by whether they take writes.
  if (wanted.ends_with("primary") || wanted == "master") add_all("read-write");
  if (wanted.ends_with("secondary") || wanted.ends_with("slave")) add_all("read-only");
  if (wanted == "any" || wanted.starts_with("prefer")) add_all("any");
  return Status::OK();
}

// What the caller of a server may not have libpq use.
Status Confine(const JdbcUrl& url, Address& address) {
  for (const char* keyword : {"sslcert", "sslkey", "sslrootcert"}) {
    const auto found = address.keywords.find(keyword);
    if (found == address.keywords.end() || found->second.Reveal() == "system") continue;
    const std::string& path = found->second.Reveal();
    if (path.find(':') != path.npos)
      ARROW_RETURN_NOT_OK(CheckUnconfined("a key from an OpenSSL engine"));
    if (path.empty()) continue;
    ARROW_ASSIGN_OR_RAISE(
        std::string pinned,
        At(fmt::format("the connection parameter {}", keyword), PinForGood(path)));
    found->second = Secret(std::move(pinned));
  }
  if (CurrentReach() != Reach::kRoots) return Status::OK();
  // A token is not to log in as the server's owner: by a socket, PGPASSWORD, or a file in the home.
  for (const Endpoint& endpoint : url.endpoints) {
    if (endpoint.host.find_first_of("/@,") != std::string::npos)
      return Error("a token cannot connect by a Unix socket; name a host and a port");
  }
  address.keywords.emplace("password", Secret());
  address.keywords.emplace("passfile", Secret("/dev/null/-"));
  address.keywords.emplace("sslcert", Secret("/dev/null/-"));
  address.keywords.emplace("sslkey", Secret("/dev/null/-"));
  return Status::OK();
}

}  // namespace

Result<Address> ParseAddress(const Login& login) {
  ARROW_ASSIGN_OR_RAISE(JdbcUrl url, ParseJdbcUrl(login));
  Address address;
  // An empty keyword keeps libpq from taking it from a variable that is meant for psql.
  address.keywords = {{"client_encoding", Secret()},
                      {"dbname", Secret(url.database)},
                      {"hostaddr", Secret()},
                      {"user", Secret(url.user.value_or(""))}};
  if (url.password) address.keywords["password"] = *url.password;
  for (const auto& [parameter, keyword] : kSameMeaning) {
    if (auto value = url.parameters.Take(parameter)) {
      address.keywords[std::string(keyword)] = Secret(*std::move(value));
    }
  }
  ARROW_RETURN_NOT_OK(Confine(url, address));
  ARROW_RETURN_NOT_OK(TakeTls(url.parameters, address));
  ARROW_RETURN_NOT_OK(TakeTimeouts(url.parameters, address));
  ARROW_RETURN_NOT_OK(TakeCandidates(url, address));
  address.options = url.parameters.Take("options").value_or("");
  // A name of the connection's own would beat one among the options.
  if (address.options.find("application_name") == std::string::npos)
    address.keywords.emplace("fallback_application_name", Secret("ladle"));
  address.search_path = url.parameters.Take("currentSchema");
  ARROW_ASSIGN_OR_RAISE(const auto read_only, url.parameters.TakeBoolean("readOnly"));
  address.read_only = read_only.value_or(false);
  ARROW_RETURN_NOT_OK(url.parameters.RefuseRest(kHarmless));
  return address;
}

Secret ConnectionString(const Address& address, const Candidate& candidate) {
  std::string text;
  const auto add = [&](std::string_view keyword, std::string_view value) {
    text += fmt::format("{}='", keyword);
    for (const char c : value) {
      if (c == '\'' || c == '\\') text += '\\';
      text += c;
    }
    text += "' ";
  };
  add("host", candidate.host);
  add("port", std::to_string(candidate.port));
  add("target_session_attrs", candidate.role);
  add("options", address.options);
  for (const auto& [keyword, value] : address.keywords) add(keyword, value.Reveal());
  return Secret(std::move(text));
}

}  // namespace ladle::postgres
