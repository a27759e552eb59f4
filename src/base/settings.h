#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/keytab.h"
#include "base/loss.h"
#include "base/status.h"

namespace ladle {

// What holds for every command: the environment, and settings.toml in Ladle's home.
struct Settings {
  // LADLE_HOME, or ~/.ladle. Absolute. Only its owner can enter one that Ladle created.
  std::filesystem::path home;
  // HADOOP_USER_NAME, or the login name.
  std::string user;
  // Pairs of a glob on table names and what it allows.
  std::vector<std::pair<std::string, Allowances>> allowances;
  // Pairs of an address such as hdfs://master:8020 and the URL of the directory that stands for it.
  std::vector<std::pair<std::string, std::string>> file_systems;
  // Pairs of a URL of --meta-connect and the folder of the store that stands for it.
  std::vector<std::pair<std::string, std::filesystem::path>> metastores;
  // Pairs of an address such as jdbc:hive2://master:10000 and the URL that stands for it.
  std::vector<std::pair<std::string, std::string>> hive_servers;
  // Its file is empty if the settings name none.
  Keytab keytab;

  static Result<Settings> Load();

  // A query has the empty name, which only allowances for all tables cover.
  Allowances AllowedFor(std::string_view table) const;
};

}  // namespace ladle
