#include "cli/hive/session_commands.h"

#include <algorithm>
#include <cstdio>

#include "base/child_process.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "hive/embedded/known_settings.h"

namespace ladle::hive_cli {

std::pair<std::string, std::string_view> TakeWord(std::string_view text) {
  const size_t end = std::min(text.find_first_of(" \t\r\n"), text.size());
  return {ToLower(text.substr(0, end)), Trim(text.substr(end))};
}

void WarnIfUnknown(std::string_view name) {
  if (const auto doubt = hive::DoubtAbout(name)) fmt::println(stderr, "WARNING: {}", *doubt);
}

Result<Assignment> ParseAssignment(std::string_view argument) {
  const size_t equals = argument.find('=');
  const std::string_view name = Trim(argument.substr(0, equals));
  const std::string_view value = equals == argument.npos ? "" : Trim(argument.substr(equals + 1));
  if (name.empty() || name.find_first_of(" \t\n") != name.npos) {
    return Error("SET takes NAME or NAME=VALUE; is a semicolon missing?");
  }
  // Hive would take the next statement for part of the value, and never run it.
  const bool is_hadoops = name.starts_with("hive.") || name.starts_with("mapred");
  if (is_hadoops && value.find('\n') != value.npos) {
    return Error("the value of {} goes on to the next line; is a semicolon missing?", name);
  }
  return Assignment{name, equals == argument.npos ? std::nullopt : std::optional(value)};
}

Result<std::vector<std::string>> Set(hive::Configuration& configuration,
                                     std::string_view argument) {
  if (argument.empty() || argument == "-v") return configuration.DescribeAll();
  ARROW_ASSIGN_OR_RAISE(const Assignment setting, ParseAssignment(argument));
  if (!setting.value) return std::vector{configuration.Describe(setting.name)};
  WarnIfUnknown(setting.name);
  ARROW_RETURN_NOT_OK(configuration.Set(setting.name, *setting.value));
  return std::vector<std::string>();
}

bool IsAboutResources(std::string_view word) {
  return word == "add" || word == "delete" || word == "list";
}

Result<std::vector<std::string>> ManageResources(hive::Warehouse& warehouse, std::string_view word,
                                                 std::string_view argument) {
  const auto [kind, paths] = TakeWord(argument);
  if (kind == "archive" || kind == "archives")
    return Error("ADD ARCHIVE is not supported; unpack it, and ADD FILE its directory");
  const bool is_jar = kind == "jar" || kind == "jars";
  if ((paths.empty() && word == "add") || (!is_jar && kind != "file" && kind != "files"))
    return Error("{} takes FILE or JAR{}", ToUpper(word), word == "add" ? ", and then paths" : "");
  if (is_jar) {
    // A statement that needs what a jar holds is refused when it comes.
    if (word == "add")
      fmt::println(stderr, "WARNING: ADD JAR has no effect, as Ladle runs no Java");
  } else if (word == "list") {
    if (!paths.empty()) return Error("LIST FILES takes nothing after it");
    return warehouse.AddedFiles();
  } else if (word == "delete") {
    for (const std::string& path : paths.empty() ? warehouse.AddedFiles() : SplitWords(paths))
      warehouse.ForgetFile(path);
  } else {
    for (const std::string& path : SplitWords(paths)) ARROW_RETURN_NOT_OK(warehouse.AddFile(path));
  }
  return std::vector<std::string>();
}

Result<bool> ResetOrQuit(hive::Configuration& configuration, std::string_view word,
                         std::string_view argument) {
  if (!argument.empty()) return Error("{} takes nothing after it", ToUpper(word));
  if (word == "reset") configuration.Reset();
  return word != "reset";
}

int RunDfs(const hive::Configuration& configuration, std::string_view argument) {
  std::vector<std::string> words = SplitWords(argument);
  for (const auto& [name, value] : configuration.FileSystemSettings()) {
    words.insert(words.begin(), {"-D", fmt::format("{}={}", name, value)});
  }
  return FsCommand(words);
}

}  // namespace ladle::hive_cli
