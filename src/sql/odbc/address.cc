#include "sql/odbc/address.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include <fmt/ranges.h>

#include "base/confinement.h"
#include "base/strings.h"
#include "sql/url.h"

namespace ladle::odbc {
namespace {

bool TakePrefix(std::string_view& text, std::string_view prefix) {
  const bool found = EqualsIgnoringCase(text.substr(0, prefix.size()), prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

bool IsMadeOf(std::string_view text, std::string_view punctuation) {
  return std::ranges::all_of(text, [&](unsigned char c) {
    return std::isalnum(c) != 0 || punctuation.find(static_cast<char>(c)) != std::string_view::npos;
  });
}

// What a JDBC URL and the rest of a login say, besides where the server is.
struct Properties {
  std::optional<std::string> user;
  std::optional<std::string> password;
  Parameters rest;

  void TakeCredentials() {
    for (const char* name : {"user", "username"}) {
      if (auto found = rest.Take(name)) user = std::move(found);
    }
    if (auto found = rest.Take("password")) password = std::move(found);
  }

  void Merge(const Attributes& written, const Login& login) {
    for (const std::string& name : written.Names()) rest.Add(name, Secret(*written.Get(name)));
    TakeCredentials();
    if (login.user) user = login.user;
    if (login.password) password = login.password->Reveal();
    for (const auto& [name, value] : login.parameters) rest.Add(name, value);
    TakeCredentials();
    if (!password && login.default_password) password = login.default_password->Reveal();
  }

  void AddCredentials(Attributes& attributes) const {
    if (user) attributes.Set("UID", *user);
    if (password) attributes.Set("PWD", *password);
  }
};

// The driver whose name has the first of `words` that any has. Of several, the last by name, which
// is the newest.
Result<std::string> ChooseDriver(Parameters& parameters, std::span<const std::string> drivers,
                                 std::initializer_list<std::string_view> words,
                                 std::string_view wanted) {
  if (std::optional<std::string> named = parameters.Take("odbcDriver")) return *std::move(named);
  for (const std::string_view word : words) {
    std::string best;
    for (const std::string& driver : drivers) {
      if (ToLower(driver).find(word) != std::string::npos) best = std::max(best, driver);
    }
    if (!best.empty()) return best;
  }
  return Error(
      "this URL needs {}, and odbcinst.ini lists {}; install one, or give its name or path in the "
      "connection parameter odbcDriver",
      wanted, drivers.empty() ? "no driver" : fmt::format("only {}", fmt::join(drivers, ", ")));
}

Result<Attributes> ParseConnectionString(std::string_view text, const Login& login) {
  // A name alone is a data source of odbc.ini.
  const bool is_name = !text.empty() && IsMadeOf(text, " ._-");
  ARROW_ASSIGN_OR_RAISE(Attributes attributes,
                        Attributes::Parse((is_name ? "DSN=" : "") + std::string(text)));
  const auto replace = [&](const char* name, std::initializer_list<const char*> synonyms,
                           const std::string& value) {
    for (const char* synonym : synonyms) attributes.Take(synonym);
    attributes.Set(name, value);
  };
  if (login.user) replace("UID", {"user", "username"}, *login.user);
  if (login.password) replace("PWD", {"password"}, login.password->Reveal());
  for (const auto& [name, value] : login.parameters) {
    if (!IsMadeOf(name, " ._-")) return Error("--connection-param-file has a malformed name");
    attributes.Set(name, value.Reveal());
  }
  if (login.default_password && !attributes.Get("PWD") && !attributes.Get("password")) {
    attributes.Set("PWD", login.default_password->Reveal());
  }
  if (!attributes.Get("DSN") && !attributes.Get("Driver") && !attributes.Get("FileDSN")) {
    return Error("the connection string must have a DSN=NAME or a Driver=NAME");
  }
  return attributes;
}

constexpr auto kHarmlessOnOracle = std::to_array<std::string_view>(
    {"defaultRowPrefetch", "defaultBatchValue", "oracle.jdbc.defaultRowPrefetch",
     "oracle.jdbc.defaultLobPrefetchSize", "oracle.jdbc.ReadTimeout", "oracle.net.CONNECT_TIMEOUT",
     "oracle.jdbc.timezoneAsRegion", "oracle.jdbc.fanEnabled", "v$session.program"});

// What follows the @, as Oracle's own client takes it.
Result<std::string> OracleService(std::string_view place) {
  if (place.starts_with('(') && place.ends_with(')')) return std::string(place);
  if (place.empty() || !IsMadeOf(place, "._-:/[],$#")) {
    return Error(
        "the connection URL must be jdbc:oracle:thin:@HOST:PORT:SID, @//HOST:PORT/SERVICE, "
        "@(DESCRIPTION=...) or @ALIAS");
  }
  const size_t sid = place.rfind(':');
  const size_t port = sid == place.npos || sid == 0 ? place.npos : place.rfind(':', sid - 1);
  if (place.find('/') != place.npos || port == place.npos || place.find(']', port) != place.npos) {
    return std::string(place);
  }
  // Only JDBC has a short form for a SID.
  std::string host(place.substr(0, port));
  std::erase_if(host, [](char c) { return c == '[' || c == ']'; });
  return fmt::format(
      "(DESCRIPTION=(ADDRESS=(PROTOCOL=TCP)(HOST={})(PORT={}))(CONNECT_DATA=(SID={})))", host,
      place.substr(port + 1, sid - port - 1), place.substr(sid + 1));
}

// thin:[USER/PASSWORD]@PLACE[?NAME=VALUE&...]
Result<Attributes> ParseOracle(std::string_view text, const Login& login,
                               std::span<const std::string> drivers) {
  const size_t colon = text.find(':');
  // A password may hold an @, and where there is no login, so may the place or a parameter.
  const size_t at = text.find('@') == colon + 1 ? colon + 1 : text.rfind('@');
  if (at == text.npos || colon > at) return OracleService("").status();
  Properties properties;
  if (const std::string_view who = text.substr(colon + 1, at - colon - 1); who.size() > 1) {
    const size_t slash = who.find('/');
    properties.user = who.substr(0, slash);
    if (slash != who.npos) {
      const std::string_view password = who.substr(slash + 1);
      const bool quoted =
          password.size() > 1 && password.starts_with('"') && password.back() == '"';
      properties.password = quoted ? password.substr(1, password.size() - 2) : password;
    }
  }
  text.remove_prefix(at + 1);
  const size_t question = std::min(text.find('?'), text.size());
  std::string written(text.substr(std::min(question + 1, text.size())));
  std::ranges::replace(written, '&', ';');
  ARROW_ASSIGN_OR_RAISE(const Attributes parameters, Attributes::Parse(written));
  properties.Merge(parameters, login);
  ARROW_ASSIGN_OR_RAISE(const std::string service, OracleService(Trim(text.substr(0, question))));

  const Result<std::string> driver =
      ChooseDriver(properties.rest, drivers, {"oracle"}, "the ODBC driver of Oracle's client");
  ARROW_RETURN_NOT_OK(properties.rest.RefuseRest(kHarmlessOnOracle));
  ARROW_RETURN_NOT_OK(driver);
  Attributes attributes;
  attributes.Set("Driver", *driver);
  attributes.Set("DBQ", service);
  properties.AddCredentials(attributes);
  return attributes;
}

constexpr auto kHarmlessOnSqlServer = std::to_array<std::string_view>(
    {"loginTimeout", "socketTimeout", "queryTimeout", "packetSize", "responseBuffering",
     "selectMethod", "sendStringParametersAsUnicode", "sendTimeAsDatetime", "workstationID",
     "useCursors", "useLOBs", "useNTLMv2", "connectRetryCount", "connectRetryInterval",
     "authenticationScheme", "disableStatementPooling"});

// JDBC's name, then that of Microsoft's ODBC driver, then FreeTDS's if it has one.
constexpr auto kSqlServerParameters = std::to_array<std::array<std::string_view, 3>>({
    {"databaseName", "Database", "Database"},
    {"database", "Database", "Database"},
    {"applicationName", "APP", "APP"},
    {"appName", "APP", "APP"},
    {"applicationIntent", "ApplicationIntent", "ApplicationIntent"},
    {"serverSpn", "ServerSPN", "ServerSPN"},
    {"authentication", "Authentication", ""},
    {"failoverPartner", "Failover_Partner", ""},
    {"hostNameInCertificate", "HostNameInCertificate", ""},
});

struct SqlServerPlace {
  std::string host;
  std::optional<std::string> instance;
  std::optional<std::string> port;
};

// HOST[\INSTANCE][:PORT], each of which a parameter may give instead.
Result<SqlServerPlace> ParseSqlServerPlace(std::string_view text, Parameters& parameters) {
  SqlServerPlace place;
  if (const size_t colon = text.rfind(':'); colon != text.npos && !text.ends_with(']')) {
    place.port = text.substr(colon + 1);
    text = text.substr(0, colon);
  }
  if (const size_t slash = text.find('\\'); slash != text.npos) {
    place.instance = text.substr(text.rfind('\\') + 1);
    text = text.substr(0, slash);
  }
  place.host = parameters.Take("serverName").value_or(std::string(text));
  if (place.host.empty()) place.host = "localhost";
  for (const char* name : {"instanceName", "instance"}) {
    if (auto instance = parameters.Take(name)) place.instance = std::move(instance);
  }
  for (const char* name : {"portNumber", "port"}) {
    if (auto port = parameters.Take(name)) place.port = std::move(port);
  }
  const std::string port = place.port.value_or("1433");
  if (!IsMadeOf(place.host, "._-:[]") || !IsMadeOf(place.instance.value_or(""), "_$#-") ||
      port.empty() || port.find_first_not_of("0123456789") != port.npos) {
    return Error(
        "the connection URL must be jdbc:sqlserver://HOST\\INSTANCE:PORT;NAME=VALUE;NAME=VALUE");
  }
  // As in JDBC, a port beats an instance.
  if (place.port) place.instance.reset();
  if (!place.instance) place.port = port;
  return place;
}

Status AddSqlServerSecurity(Parameters& parameters, bool free_tds, Attributes& attributes) {
  std::optional<std::string> encrypt = parameters.Take("encrypt");
  ARROW_ASSIGN_OR_RAISE(std::optional<bool> trusting,
                        parameters.TakeBoolean("trustServerCertificate"));
  // jTDS checks a certificate only for ssl=authenticate.
  if (const std::optional<std::string> ssl = parameters.Take("ssl")) {
    encrypt = EqualsIgnoringCase(*ssl, "off") ? "false" : "true";
    trusting = !EqualsIgnoringCase(*ssl, "authenticate");
  }
  const std::string level = ToLower(encrypt.value_or(""));
  if (encrypt && level != "true" && level != "false" && level != "strict") {
    return Error("the connection parameter encrypt must be true, false or strict");
  }
  const auto word = [](bool yes) { return yes ? "yes" : "no"; };
  ARROW_ASSIGN_OR_RAISE(const auto integrated, parameters.TakeBoolean("integratedSecurity"));
  if (integrated) attributes.Set("Trusted_Connection", word(*integrated));
  ARROW_ASSIGN_OR_RAISE(const auto subnets, parameters.TakeBoolean("multiSubnetFailover"));
  if (!free_tds) {
    if (encrypt) attributes.Set("Encrypt", level == "strict" ? "strict" : word(level == "true"));
    if (trusting) attributes.Set("TrustServerCertificate", word(*trusting));
    if (subnets) attributes.Set("MultiSubnetFailover", word(*subnets));
  } else if (encrypt && level != "false") {
    if (level == "strict" || trusting != true) {
      return Error(
          "FreeTDS would not check the server's certificate; install Microsoft's ODBC driver, or "
          "write encrypt=true;trustServerCertificate=true");
    }
    attributes.Set("Encryption", "require");
  }
  return Status::OK();
}

// //PLACE[/DATABASE][;NAME=VALUE...], where only jTDS has the database in the path.
Result<Attributes> ParseSqlServer(std::string_view text, const Login& login,
                                  std::span<const std::string> drivers) {
  if (!TakePrefix(text, "//")) return Error("the connection URL has no // before the host");
  const size_t end = std::min(text.find(';'), text.size());
  ARROW_ASSIGN_OR_RAISE(const Attributes written, Attributes::Parse(text.substr(end)));
  text = text.substr(0, end);
  Properties properties;
  Parameters& parameters = properties.rest;
  if (const size_t slash = text.find('/'); slash != text.npos) {
    if (text.find_first_of("@=?") != text.npos) {
      return Error("the connection URL must have a semicolon before each parameter");
    }
    parameters.Add("databaseName", Secret(std::string(text.substr(slash + 1))));
    text = text.substr(0, slash);
  }
  properties.Merge(written, login);
  ARROW_ASSIGN_OR_RAISE(const SqlServerPlace place, ParseSqlServerPlace(text, parameters));
  ARROW_ASSIGN_OR_RAISE(
      const std::string driver,
      ChooseDriver(parameters, drivers, {"for sql server", "freetds", "sql server"},
                   "Microsoft's ODBC Driver for SQL Server, or FreeTDS"));
  const bool free_tds = ToLower(driver).find("tds") != std::string::npos;

  Attributes attributes;
  attributes.Set("Driver", driver);
  if (place.instance) {
    attributes.Set("Server", place.host + "\\" + *place.instance);
  } else if (free_tds) {
    attributes.Set("Server", place.host);
    attributes.Set("Port", *place.port);
  } else {
    attributes.Set("Server", fmt::format("tcp:{},{}", place.host, *place.port));
  }
  if (free_tds) {
    attributes.Set("ClientCharset", "UTF-8");
    const std::optional<std::string> domain = parameters.Take("domain");
    if (domain && properties.user) properties.user = *domain + "\\" + *properties.user;
  }
  attributes.Set("APP", "ladle");
  for (const auto& names : kSqlServerParameters) {
    const std::string_view name = names[free_tds ? 2 : 1];
    if (name.empty()) continue;
    if (const auto value = parameters.Take(names[0])) attributes.Set(name, *value);
  }
  ARROW_RETURN_NOT_OK(AddSqlServerSecurity(parameters, free_tds, attributes));
  ARROW_RETURN_NOT_OK(parameters.RefuseRest(kHarmlessOnSqlServer));
  properties.AddCredentials(attributes);
  return attributes;
}

Result<Attributes> ParseUrl(const Login& login, std::span<const std::string> drivers) {
  std::string_view text = Trim(login.url.Reveal());
  if (TakePrefix(text, "odbc:")) return ParseConnectionString(text, login);
  if (TakePrefix(text, "jdbc:oracle:")) return ParseOracle(text, login, drivers);
  if (TakePrefix(text, "jdbc:sqlserver:") || TakePrefix(text, "jdbc:jtds:sqlserver:")) {
    return ParseSqlServer(text, login, drivers);
  }
  return Error("the connection URL is none that ODBC takes");
}

// A driver is a library, and what its attributes make it open or run cannot be known. So the caller
// of a server gets installed drivers only, and only the attributes that say where a database is.
Status Confine(const Login& login, const Attributes& attributes,
               std::span<const std::string> drivers) {
  if (CurrentReach() == Reach::kAll) return Status::OK();
  if (const auto driver = attributes.Get("Driver")) {
    if (std::ranges::count(drivers, *driver) == 0)
      return CheckUnconfined("ODBC drivers by path, and any that odbcinst.ini does not list");
    if (ToLower(*driver).find("sqlite") != std::string::npos)
      return CheckUnconfined("SQLite through ODBC, which jdbc:sqlite: does without");
  }
  constexpr auto kPlain = std::to_array<std::string_view>(
      {"database", "driver", "dsn", "encrypt", "host", "password", "port", "pwd", "server",
       "servername", "sslmode", "trustservercertificate", "uid", "user", "username"});
  const bool is_as_typed = ToLower(Trim(login.url.Reveal())).starts_with("odbc:");
  for (const std::string& written : attributes.Names()) {
    const std::string name = ToLower(written);
    const std::string value = ToLower(*attributes.Get(written));
    if (is_as_typed &&
        (std::ranges::count(kPlain, name) == 0 || (name == "database" && attributes.Get("DSN")))) {
      return CheckUnconfined(
          "ODBC attributes beyond a DSN, or a driver and an address, and a login");
    }
    // Oracle's descriptors can start a program, and name files.
    for (const char* word : {"beq", "program", "wallet", "ifile", "extproc"}) {
      if (name == "dbq" && value.find(word) != value.npos)
        return CheckUnconfined("an Oracle address that names a program or a file");
    }
  }
  return Status::OK();
}

}  // namespace

Result<Address> ParseAddress(Login login, std::span<const std::string> drivers) {
  Address address;
  Wishes& wishes = address.wishes;
  std::erase_if(login.parameters, [&](const auto& parameter) {
    const auto& [name, value] = parameter;
    if (name == kTableHints) wishes.table_hints = value.Reveal();
    if (name == kSessionTimeZone) wishes.session_time_zone = value.Reveal();
    if (name == kRelaxedIsolation) wishes.relaxed_isolation = value.Reveal() == "true";
    return name == kTableHints || name == kSessionTimeZone || name == kRelaxedIsolation;
  });
  if (!IsMadeOf(wishes.table_hints, " ,_()=")) {
    return Error("--table-hints: {} is not a list of hints", Shown(wishes.table_hints));
  }
  ARROW_ASSIGN_OR_RAISE(address.attributes, ParseUrl(login, drivers));
  if (const std::optional<std::string> dialect = address.attributes.Take("LadleDialect")) {
    wishes.standard_dialect = EqualsIgnoringCase(*dialect, "standard");
    if (!wishes.standard_dialect) return Error("the attribute LadleDialect can only be standard");
  }
  if (const std::optional<std::string> arrays = address.attributes.Take("LadleArrays")) {
    wishes.arrays = EqualsIgnoringCase(*arrays, "yes");
    if (!*wishes.arrays && !EqualsIgnoringCase(*arrays, "no"))
      return Error("the attribute LadleArrays must be yes or no");
  }
  ARROW_RETURN_NOT_OK(Confine(login, address.attributes, drivers));
  return address;
}

}  // namespace ladle::odbc
