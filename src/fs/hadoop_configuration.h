// Hadoop's XML files of settings.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"

namespace ladle {

using Properties = std::map<std::string, std::string, std::less<>>;

// Reads a file such as hive-site.xml, and those it includes. Its values replace those in
// `properties`, except that an empty one sets nothing. No variable is expanded.
Status ReadHadoopConfiguration(const std::filesystem::path& file, Properties& properties);

// Those of the named files that exist in HADOOP_CONF_DIR, or else under HADOOP_HOME. A later value
// replaces an earlier one, unless that is final. No variable is expanded.
Result<Properties> ReadSiteFiles(const std::vector<std::string_view>& names);

// Replaces ${KEY}, ${env.NAME}, ${env.NAME:-DEFAULT}, ${user.name} and ${user.home} in each value.
// As in Hadoop, one that stands for nothing stays as it is.
Properties ExpandVariables(const Properties& properties, std::string_view user);

std::string TextOf(const Properties& properties, std::string_view key,
                   std::string_view otherwise = "");
// Its pieces between commas, trimmed, without the empty ones.
std::vector<std::string> ListOf(const Properties& properties, std::string_view key);
// Not negative. It may end in k, m, g or t, for a power of 1024.
Result<int64_t> NumberOf(const Properties& properties, std::string_view key, int64_t otherwise);

}  // namespace ladle
