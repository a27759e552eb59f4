// What Ladle makes of each of Hive's and Hadoop's settings.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"

namespace ladle::hive {

// The name under which a setting is kept, which differs for Hadoop's older spellings.
std::string_view CurrentName(std::string_view name);

// For the settings that Ladle applies, or holds at one value.
std::optional<std::string_view> DefaultOf(std::string_view name);

// Refuses a value that would change a result in a way that Ladle does not.
Status CheckSetting(std::string_view name, std::string_view value);

// Those that Ladle knows by their whole name.
std::vector<std::string> SettingNames();

// A warning, for a name under hive. or ladle. that Ladle has not heard of.
std::optional<std::string> DoubtAbout(std::string_view name);

}  // namespace ladle::hive
