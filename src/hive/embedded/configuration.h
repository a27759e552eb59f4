// A session's settings and variables.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"

namespace ladle::hive {

// HIVE_CONF_DIR, or conf in HIVE_HOME.
std::optional<std::filesystem::path> ConfigurationDirectory();

// Whether a setting says how to reach the metastore.
bool IsOfMetastore(std::string_view name);

// A name is as SET spells it: a setting's, alone or after hiveconf:, or one after hivevar:,
// system: or env:.
class Configuration {
 public:
  using Values = std::map<std::string, std::string, std::less<>>;

  // Reads hive-site.xml, if there is one. `overrides` replace its settings. Given `wanted`, it
  // passes over the file's other settings, and so refuses none of them.
  static Result<Configuration> Load(const Values& overrides,
                                    bool (*wanted)(std::string_view) = nullptr);

  Status Set(std::string_view name, std::string_view value);
  std::optional<std::string> Find(std::string_view name) const;
  // Goes back to the settings that Load() gave. Variables stay.
  void Reset() { settings_ = initial_settings_; }

  // The settings that are not as hive-site.xml has them.
  Values Overrides() const;

  // What SET prints for one name, and for all that were set. Neither shows a password.
  std::string Describe(std::string_view name) const;
  std::vector<std::string> DescribeAll() const;

  // Those that Hadoop's file systems read.
  Values FileSystemSettings() const;

  // For a setting that has a default in known_settings.cc.
  std::string Text(std::string_view name) const;
  bool Flag(std::string_view name) const;
  int64_t Count(std::string_view name) const;

  // Replaces each ${name} that has a value.
  Result<std::string> Substitute(std::string_view text) const;

 private:
  Result<std::string> Expand(std::string text) const;

  Values settings_;
  Values site_settings_;
  Values initial_settings_;
  Values variables_;  // With their prefixes.
};

}  // namespace ladle::hive
