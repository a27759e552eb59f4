#include "base/settings.h"

#include <map>
#include <ranges>

#include <fmt/ranges.h>
#include <fnmatch.h>
#include <pwd.h>
#include <sys/stat.h>
#include <toml++/toml.h>
#include <unistd.h>

#include "base/hbase_settings.h"
#include "base/hive_function_settings.h"
#include "base/server_settings.h"
#include "base/spark_settings.h"
#include "base/strings.h"
#include "base/user.h"

namespace ladle {
namespace {

constexpr std::string_view kAllTables = "*";
constexpr std::string_view kFileName = "settings.toml";

Result<std::filesystem::path> MakeHome(const passwd* account) {
  std::filesystem::path home;
  if (const auto chosen = EnvironmentVariable("LADLE_HOME")) {
    home = *chosen;
  } else if (const auto own = EnvironmentVariable("HOME"); own || account != nullptr) {
    home = std::filesystem::path(own ? *own : account->pw_dir) / ".ladle";
  } else {
    return Error("this user has no home directory; set LADLE_HOME");
  }
  std::error_code error;
  if (std::filesystem::create_directories(home, error)) chmod(home.c_str(), S_IRWXU);
  std::filesystem::path absolute = error ? home : std::filesystem::canonical(home, error);
  if (error) {
    return Error("cannot use {} as Ladle's home: {}; set LADLE_HOME to a folder that you can write",
                 home.string(), error.message());
  }
  return absolute;
}

// `tables` is a glob, and `kinds` a list of names.
Status AddAllowance(std::string_view tables, const toml::node& kinds, Settings& settings) {
  const std::string line = fmt::format("line {}", kinds.source().begin.line);
  const toml::array* names = kinds.as_array();
  if (names == nullptr || (!names->empty() && !names->is_homogeneous(toml::node_type::string))) {
    return Error(
        "{}: expected a list of kinds, such as [\"delimiters\"]; put a table name that "
        "has a dot in quotes",
        line);
  }
  Allowances allowed;
  for (const toml::node& name : *names) {
    ARROW_RETURN_NOT_OK(At(line, allowed.Add(name.as_string()->get())));
  }
  settings.allowances.emplace_back(tables, allowed);
  return Status::OK();
}

Status AddFileSystem(std::string_view address, const toml::node& url, Settings& settings) {
  if (!url.is_string()) {
    return Error(R"(line {}: expected a URL in quotes, such as "ladle:/")",
                 url.source().begin.line);
  }
  settings.file_systems.emplace_back(address, url.as_string()->get());
  return Status::OK();
}

Status AddMetastore(std::string_view url, const toml::node& folder, Settings& settings) {
  const std::string path = folder.value_or(std::string());
  if (path != "ladle:" && !path.starts_with('/')) {
    return Error(R"(line {}: expected "ladle:" for this home, or a folder's whole path in quotes)",
                 folder.source().begin.line);
  }
  settings.metastores.emplace_back(url, path == "ladle:" ? settings.home.native() : path);
  return Status::OK();
}

Status AddHiveServer(std::string_view address, const toml::node& url, Settings& settings) {
  const std::string target = url.value_or(std::string());
  if ((address != "default" && address != "hive" && !address.starts_with("jdbc:hive2://")) ||
      (target != "ladle:" && !target.starts_with("jdbc:hive2://"))) {
    return Error(
        R"(line {}: expected "jdbc:hive2://HOST:PORT" = "ladle:", or another jdbc:hive2:// URL)",
        url.source().begin.line);
  }
  settings.hive_servers.emplace_back(address, target);
  return Status::OK();
}

Status CheckHBase(std::string_view key, const toml::node& url, Settings& /*settings*/) {
  if (key == "gateway" && url.value_or(std::string()).starts_with("hbase://")) return Status::OK();
  return Error(R"(line {}: expected gateway = "hbase://HOST:PORT")", url.source().begin.line);
}

Status CheckHiveFunction(std::string_view /*key*/, const toml::node& value,
                         Settings& /*settings*/) {
  if (!value.value_or(std::string()).empty()) return Status::OK();
  return Error(
      "line {}: expected a function's name, or a macro's parameters and body, in quotes; a key "
      "that has a "
      "dot needs quotes too",
      value.source().begin.line);
}

Status AddKerberos(std::string_view key, const toml::node& value, Settings& settings) {
  const std::string text = value.value_or(std::string());
  if (key == "principal" && !text.empty()) {
    settings.keytab.principal = text;
  } else if (key == "keytab" && text.starts_with('/')) {
    settings.keytab.file = text;
  } else {
    return Error(R"(line {}: expected principal = "NAME@REALM" or keytab = "/WHOLE/PATH")",
                 value.source().begin.line);
  }
  return Status::OK();
}

// Empty for anything but a string, a whole number or a truth value.
std::string TextOf(const toml::node& value) {
  if (value.is_integer()) return std::to_string(value.as_integer()->get());
  if (value.is_boolean()) return value.as_boolean()->get() ? "true" : "false";
  return value.value_or(std::string());
}

Status SetForServer(std::string_view key, const toml::node& value, ServerSettings& server) {
  if (const toml::array* list = value.as_array(); list != nullptr && key == "roots") {
    for (const toml::node& root : *list) ARROW_RETURN_NOT_OK(SetForServer(key, root, server));
    return Status::OK();
  }
  const std::string text = TextOf(value);
  const std::string line = fmt::format("line {}", value.source().begin.line);
  ARROW_RETURN_NOT_OK(At(line, server.Set(key, text)));
  if ((key.starts_with("root") || key.starts_with("tls-")) && !text.starts_with('/'))
    return Error("{}: expected a whole path in quotes", line);
  return Status::OK();
}

Status CheckServer(std::string_view key, const toml::node& value, Settings& /*settings*/) {
  ServerSettings server;
  return SetForServer(key, value, server);
}

Status SetForSpark(std::string_view key, const toml::node& value, SparkSettings& spark) {
  const std::string text = value.value_or(std::string());
  const int64_t number = value.value_exact<int64_t>().value_or(-1);
  const toml::array* list = value.as_array();
  if (key == "master" && !text.empty()) {
    spark.master = text;
  } else if (key == "submit" && text.starts_with('/')) {
    spark.submit = text;
  } else if (key == "port" && number >= 0 && number <= UINT16_MAX) {
    spark.port = static_cast<int>(number);
  } else if (key == "wait-seconds" && number > 0 && number <= INT32_MAX) {
    spark.wait = std::chrono::seconds(number);
  } else if (key == "except-jobs" && list != nullptr &&
             (list->empty() || list->is_homogeneous(toml::node_type::string))) {
    for (const toml::node& name : *list) spark.except_jobs.push_back(name.as_string()->get());
  } else {
    return Error(
        R"(line {}: expected master = "URL", submit = "/WHOLE/PATH", port = N, wait-seconds = N or )"
        R"(except-jobs = ["NAME"]; Spark's own settings go under [spark-conf])",
        value.source().begin.line);
  }
  return Status::OK();
}

Status CheckSpark(std::string_view key, const toml::node& value, Settings& /*settings*/) {
  SparkSettings spark;
  return SetForSpark(key, value, spark);
}

Status CheckSparkConf(std::string_view key, const toml::node& value, Settings& /*settings*/) {
  const auto line = value.source().begin.line;
  if (key == "spark.master" || key == "spark.submit.deployMode")
    return Error("line {}: Ladle sets {} itself; the master goes under [spark]", line, key);
  if (key.starts_with("spark.") && (value.is_string() || !TextOf(value).empty()))
    return Status::OK();
  return Error(R"(line {}: expected a name and a value in quotes, such as "spark.cores.max" = "8")",
               line);
}

Status ReadFile(const std::filesystem::path& file, Settings& settings) {
  toml::table document;
  try {
    document = toml::parse_file(file.native());
  } catch (const toml::parse_error& error) {
    return Error("line {}: {}", error.source().begin.line, error.description());
  }
  const std::map<std::string_view, decltype(&AddAllowance)> adders = {
      {"allow", AddAllowance},
      {"file-systems", AddFileSystem},
      {"hbase", CheckHBase},
      {"hive-servers", AddHiveServer},
      {"kerberos", AddKerberos},
      {"metastores", AddMetastore},
      {"server", CheckServer},
      {"spark", CheckSpark},
      {"spark-conf", CheckSparkConf},
      {"hive-classes", CheckHiveFunction},
      {"hive-functions", CheckHiveFunction}};
  for (const auto& [name, section] : document) {
    if (!adders.contains(name.str()) || !section.is_table()) {
      return Error("line {}: unknown setting {}; the sections are [{}]",
                   section.source().begin.line, Shown(name.str()),
                   fmt::join(std::views::keys(adders), "], ["));
    }
    const auto add = adders.at(name.str());
    for (const auto& [key, value] : *section.as_table()) {
      ARROW_RETURN_NOT_OK(add(key.str(), value, settings));
    }
  }
  if (!settings.keytab.principal.empty() && settings.keytab.file.empty())
    return Error("[kerberos] has a principal but no keytab; add one, or remove both and run kinit");
  return Status::OK();
}

// KIND or KIND:TABLES, with commas between them.
Status ReadVariable(std::string_view text, Settings& settings) {
  for (const std::string_view entry : SplitOn(text, ',')) {
    const size_t colon = entry.find(':');
    Allowances allowed;
    ARROW_RETURN_NOT_OK(allowed.Add(entry.substr(0, colon)));
    settings.allowances.emplace_back(
        colon == entry.npos ? kAllTables : Trim(entry.substr(colon + 1)), allowed);
  }
  return Status::OK();
}

// For the sections that Settings does not keep. Empty if there is no file.
Result<toml::table> ReadDocument(const Settings& settings) try {
  const auto file = settings.home / kFileName;
  if (access(file.c_str(), F_OK) != 0) return toml::table();
  return toml::parse_file(file.native());
} catch (const toml::parse_error& error) {
  return Error("{}: {}", kFileName, error.description());
}

}  // namespace

Result<Settings> Settings::Load() {
  Settings settings;
  const passwd* account = getpwuid(geteuid());
  ARROW_ASSIGN_OR_RAISE(settings.home, MakeHome(account));
  settings.user = HadoopUser();
  if (const auto file = settings.home / kFileName; access(file.c_str(), F_OK) == 0) {
    ARROW_RETURN_NOT_OK(At(file.native(), ReadFile(file, settings)));
  }
  if (const auto text = EnvironmentVariable("LADLE_ALLOW")) {
    ARROW_RETURN_NOT_OK(At("LADLE_ALLOW", ReadVariable(*text, settings)));
  }
  return settings;
}

Result<std::string> ReadHBaseGateway(const Settings& settings) {
  ARROW_ASSIGN_OR_RAISE(const toml::table document, ReadDocument(settings));
  return document["hbase"]["gateway"].value_or(std::string());
}

Result<HiveFunctionSettings> ReadHiveFunctionSettings(const Settings& settings) {
  HiveFunctionSettings functions = {.file = settings.home / kFileName};
  ARROW_ASSIGN_OR_RAISE(const toml::table document, ReadDocument(settings));
  if (const toml::table* section = document["hive-classes"].as_table()) {
    for (const auto& [key, value] : *section)
      functions.classes.emplace(key.str(), value.value_or(std::string()));
  }
  if (const toml::table* section = document["hive-functions"].as_table()) {
    for (const auto& [key, value] : *section)
      functions.names.emplace(ToLower(key.str()), value.value_or(std::string()));
  }
  return functions;
}

Result<ServerSettings> ReadServerSettings(const Settings& settings) {
  ServerSettings server;
  ARROW_ASSIGN_OR_RAISE(const toml::table document, ReadDocument(settings));
  if (const toml::table* section = document["server"].as_table()) {
    for (const auto& [key, value] : *section)
      ARROW_RETURN_NOT_OK(SetForServer(key.str(), value, server));
  }
  return server;
}

Result<SparkSettings> ReadSparkSettings(const Settings& settings) {
  SparkSettings spark;
  ARROW_ASSIGN_OR_RAISE(const toml::table document, ReadDocument(settings));
  if (const toml::table* section = document["spark"].as_table()) {
    for (const auto& [key, value] : *section)
      ARROW_RETURN_NOT_OK(SetForSpark(key.str(), value, spark));
  }
  if (const toml::table* section = document["spark-conf"].as_table()) {
    for (const auto& [key, value] : *section) spark.conf.emplace(key.str(), TextOf(value));
  }
  return spark;
}

Allowances Settings::AllowedFor(std::string_view table) const {
  const std::string name(table);
  Allowances allowed;
  for (const auto& [tables, kinds] : allowances) {
    if (fnmatch(tables.c_str(), name.c_str(), FNM_CASEFOLD) == 0) allowed.Add(kinds);
  }
  return allowed;
}

}  // namespace ladle
