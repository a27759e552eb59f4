#include "hive/embedded/configuration.h"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <utility>

#include <pwd.h>
#include <unistd.h>

#include "base/confinement.h"
#include "base/secret_names.h"
#include "base/strings.h"
#include "fs/hadoop_configuration.h"
#include "hive/embedded/known_settings.h"
#include "values/numbers.h"

namespace ladle::hive {
namespace {

constexpr int kMostExpansions = 40;
constexpr size_t kMostExpandedMegabytes = 64;
constexpr size_t kMostReplacements = 100'000;  // Besides one for each byte of the text.

bool IsVariable(std::string_view name) {
  return name.starts_with("hivevar:") || name.starts_with("system:");
}

std::string_view SettingName(std::string_view name) {
  constexpr std::string_view kPrefix = "hiveconf:";
  return CurrentName(name.starts_with(kPrefix) ? name.substr(kPrefix.size()) : name);
}

// A name with no dot is a script's own, and its sort_key is no secret.
bool MayHoldSecret(std::string_view name, std::string_view value) {
  const std::string lower = ToLower(name);
  return lower.find("passw") != lower.npos || lower.find("secret") != lower.npos ||
         (lower.find('.') != lower.npos && IsSecretName(name)) || lower.ends_with("_pwd") ||
         ToLower(value).find("password=") != std::string::npos;
}

// The properties of Java's that scripts and hive-site.xml use.
Configuration::Values SystemProperties() {
  std::error_code ignored;
  Configuration::Values values = {{"system:java.io.tmpdir", "/tmp"},
                                  {"system:user.dir", std::filesystem::current_path(ignored)}};
  if (const auto home = EnvironmentVariable("HOME")) values["system:user.home"] = *home;
  if (const passwd* user = getpwuid(geteuid())) values["system:user.name"] = user->pw_name;
  return values;
}

}  // namespace

std::optional<std::filesystem::path> ConfigurationDirectory() {
  if (const auto directory = EnvironmentVariable("HIVE_CONF_DIR")) return *directory;
  if (const auto home = EnvironmentVariable("HIVE_HOME")) return *home + "/conf";
  return std::nullopt;
}

bool IsOfMetastore(std::string_view name) {
  return name.starts_with("hive.metastore.") || name.starts_with("metastore.");
}

Result<Configuration> Configuration::Load(const Values& overrides,
                                          bool (*wanted)(std::string_view)) {
  Configuration configuration;
  configuration.variables_ = SystemProperties();
  for (const auto& [name, value] : overrides) {
    ARROW_RETURN_NOT_OK(configuration.Set(name, value));
  }
  if (const auto directory = ConfigurationDirectory()) {
    const std::filesystem::path file = *directory / "hive-site.xml";
    // The site's own file may name the environment, which a server's caller may not.
    const bool is_confined = CurrentReach() != Reach::kAll;
    const ReachScope own(Reach::kAll);
    Values site;
    if (access(file.c_str(), F_OK) == 0) ARROW_RETURN_NOT_OK(ReadHadoopConfiguration(file, site));
    for (auto& [name, value] : site) {
      // As in Hadoop, an empty value in a file sets nothing.
      if (value.empty() || configuration.settings_.contains(SettingName(name))) continue;
      if (wanted != nullptr && !wanted(name)) continue;
      if (is_confined && value.find("${env:") != value.npos)
        value = configuration.Expand(value).ValueOr(value);
      ARROW_RETURN_NOT_OK(At(file.native(), configuration.Set(name, value)));
      configuration.site_settings_.emplace(SettingName(name), value);
    }
  }
  configuration.initial_settings_ = configuration.settings_;
  return configuration;
}

Status Configuration::Set(std::string_view name, std::string_view value) {
  if (name.starts_with("env:")) return Error("env:* variables can not be set");
  if (IsVariable(name)) {
    variables_[std::string(name)] = value;
    return Status::OK();
  }
  ARROW_RETURN_NOT_OK(CheckSetting(SettingName(name), value));
  settings_[std::string(SettingName(name))] = value;
  return Status::OK();
}

std::optional<std::string> Configuration::Find(std::string_view name) const {
  if (constexpr std::string_view kPrefix = "env:"; name.starts_with(kPrefix)) {
    if (CurrentReach() != Reach::kAll) return std::nullopt;
    const char* value = std::getenv(std::string(name.substr(kPrefix.size())).c_str());
    return value == nullptr ? std::nullopt : std::optional<std::string>(value);
  }
  const Values& values = IsVariable(name) ? variables_ : settings_;
  if (const auto found = values.find(SettingName(name)); found != values.end())
    return found->second;
  return std::optional<std::string>(DefaultOf(SettingName(name)));
}

Configuration::Values Configuration::Overrides() const {
  Values overrides;
  std::ranges::set_difference(settings_, site_settings_, std::inserter(overrides, overrides.end()));
  return overrides;
}

Configuration::Values Configuration::FileSystemSettings() const {
  Values values = settings_;
  std::erase_if(values, [](const auto& setting) {
    const auto& [name, value] = setting;
    return !(name.starts_with("fs.") || name.starts_with("dfs.")) || value.empty();
  });
  return values;
}

std::string Configuration::Describe(std::string_view name) const {
  std::optional<std::string> value = Find(name);
  if (!value) value = Find(fmt::format("hivevar:{}", name));
  if (!value) return fmt::format("{} is undefined", name);
  if (MayHoldSecret(SettingName(name), *value)) return fmt::format("{} is a hidden config", name);
  return fmt::format("{}={}", name, *value);
}

std::vector<std::string> Configuration::DescribeAll() const {
  std::vector<std::string> lines;
  for (const Values* values : {&settings_, &variables_}) {
    for (const auto& [name, value] : *values) lines.push_back(Describe(name));
  }
  return lines;
}

std::string Configuration::Text(std::string_view name) const {
  const std::string value = Find(name).value();
  return Expand(value).ValueOr(value);
}

bool Configuration::Flag(std::string_view name) const {
  return EqualsIgnoringCase(Text(name), "true");
}

int64_t Configuration::Count(std::string_view name) const {
  return ParseInteger(Text(name)).value();
}

Result<std::string> Configuration::Substitute(std::string_view text) const {
  return Flag("hive.variable.substitute") ? Expand(std::string(text)) : std::string(text);
}

// Pass after pass, as a value may name other variables, and a name may be built from one.
Result<std::string> Configuration::Expand(std::string text) const {
  size_t replacements_left = kMostReplacements + text.size();
  for (int pass = 0; pass <= kMostExpansions; ++pass) {
    std::string expanded;
    size_t copied = 0;
    for (size_t open = text.find("${"); open != text.npos; open = text.find("${", open + 2)) {
      const size_t close = text.find_first_of("}$ ", open + 2);
      if (close == text.npos || text[close] != '}') continue;
      const std::string name = text.substr(open + 2, close - open - 2);
      const bool has_prefix =
          IsVariable(name) || name.starts_with("hiveconf:") || name.starts_with("env:");
      if (name.starts_with("env:")) ARROW_RETURN_NOT_OK(CheckUnconfined("${env:}"));
      const auto value = Find(has_prefix ? name : "hivevar:" + name);
      if (!value) continue;
      if (name.starts_with("hiveconf:") && (MayHoldSecret(name, *value) || IsSecretName(name)))
        ARROW_RETURN_NOT_OK(CheckUnconfined("${hiveconf:} of a secret"));
      expanded.append(text, copied, open - copied).append(*value);
      copied = close + 1;
      if (--replacements_left == 0)
        return Error("the variables expand more than {} times; does one name itself?",
                     kMostReplacements);
      if (expanded.size() > kMostExpandedMegabytes << 20) {
        return Error("the variables expand to more than {} MB; does one name itself?",
                     kMostExpandedMegabytes);
      }
    }
    if (copied == 0) return text;
    text = std::move(expanded.append(text, copied));
  }
  return Error("variables name one another more than {} deep; does one name itself?",
               kMostExpansions);
}

}  // namespace ladle::hive
