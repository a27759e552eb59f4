// The commands that a session of Hive has besides HiveQL, for both hive and beeline.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"
#include "hive/embedded/configuration.h"
#include "hive/embedded/warehouse.h"

namespace ladle::hive_cli {

// The first word in lower case, and the rest.
std::pair<std::string, std::string_view> TakeWord(std::string_view text);

// Says so if a setting's name is unknown.
void WarnIfUnknown(std::string_view name);

// What follows SET.
struct Assignment {
  std::string_view name;
  std::optional<std::string_view> value;
};
Result<Assignment> ParseAssignment(std::string_view argument);

// Each takes what follows its own word. SET returns the lines to show, and dfs its exit code.
Result<std::vector<std::string>> Set(hive::Configuration& configuration, std::string_view argument);
int RunDfs(const hive::Configuration& configuration, std::string_view argument);

// ADD, DELETE or LIST, of files or jars. Returns the lines to show.
bool IsAboutResources(std::string_view word);
Result<std::vector<std::string>> ManageResources(hive::Warehouse& warehouse, std::string_view word,
                                                 std::string_view argument);

// RESET, QUIT or EXIT. Returns whether the session ends.
Result<bool> ResetOrQuit(hive::Configuration& configuration, std::string_view word,
                         std::string_view argument);

}  // namespace ladle::hive_cli
