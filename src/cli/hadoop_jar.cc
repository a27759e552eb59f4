// `hadoop jar`, for the one job that Sqoop scripts run with it: indexing .lzo files.
#include <algorithm>
#include <array>
#include <cstdio>

#include "base/strings.h"
#include "cli/commands.h"
#include "files/input_paths.h"
#include "files/lzo_index.h"
#include "jobs/workspace.h"

namespace ladle {
namespace {

constexpr auto kIndexers = std::to_array<std::string_view>(
    {"com.hadoop.compression.lzo.LzoIndexer", "com.hadoop.compression.lzo.DistributedLzoIndexer"});

// Properties name a queue or size a task, except for the one that says where paths are.
Result<std::vector<std::string>> PathsAmong(Arguments words, FileSystems& file_systems) {
  std::vector<std::string> paths;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (word->empty()) return Error("a path is empty; is a variable of the script unset?");
    if (!word->starts_with('-')) {
      paths.push_back(*word);
      continue;
    }
    if (!word->starts_with("-D")) return Error("{}: Ladle does not take this option", *word);
    const bool apart = *word == "-D" && word + 1 != words.end();
    const std::string setting = apart ? *++word : word->substr(2);
    if (const size_t equals = setting.find('='); equals != setting.npos) {
      file_systems.Configure({{setting.substr(0, equals), setting.substr(equals + 1)}});
    }
  }
  if (paths.empty()) return Error("name the .lzo files or the directories to index");
  return paths;
}

Status Index(Arguments words) {
  ARROW_ASSIGN_OR_RAISE(const auto workspace, Workspace::Open());
  ARROW_ASSIGN_OR_RAISE(const auto paths, PathsAmong(words, workspace->file_systems));
  for (const std::string& path : paths) {
    ARROW_ASSIGN_OR_RAISE(const Location typed, workspace->file_systems.Resolve(path));
    ARROW_ASSIGN_OR_RAISE(auto files, FindInputFiles(typed, /*recursive=*/true));
    std::erase_if(files,
                  [](const DataFile& file) { return !file.location.path.ends_with(".lzo"); });
    for (const DataFile& file : files) ARROW_RETURN_NOT_OK(WriteLzoIndex(file.location));
    fmt::println(stderr, "Indexed {} .lzo file(s) at {}", files.size(), typed.url);
  }
  return Status::OK();
}

}  // namespace

int HadoopJarCommand(Arguments arguments) {
  // The jar itself is never opened.
  const bool is_indexer = arguments.size() >= 2 && std::ranges::count(kIndexers, arguments[1]) > 0;
  const Status outcome =
      is_indexer ? Index(arguments.subspan(2))
                 : Error(
                       "cannot run {}. This is Ladle, which runs no Java, and stands in only for "
                       "{} and {}",
                       arguments.empty() ? "a jar" : Shown(arguments[arguments.size() > 1 ? 1 : 0]),
                       kIndexers[0], kIndexers[1]);
  if (!outcome.ok()) fmt::println(stderr, "hadoop jar: {}", outcome.message());
  return outcome.ok() ? 0 : 1;
}

}  // namespace ladle
