// `hadoop jar`, for the one job that Sqoop scripts run with it: indexing .lzo files.
#include <algorithm>
#include <array>
#include <cstdio>

#include "base/strings.h"
#include "cli/commands.h"
#include "cli/generic_options.h"
#include "files/input_paths.h"
#include "files/lzo_index.h"
#include "jobs/workspace.h"

namespace ladle {
namespace {

constexpr auto kIndexers = std::to_array<std::string_view>(
    {"com.hadoop.compression.lzo.LzoIndexer", "com.hadoop.compression.lzo.DistributedLzoIndexer"});

Status Index(Arguments words) {
  ARROW_ASSIGN_OR_RAISE(const auto workspace, Workspace::Open());
  ARROW_ASSIGN_OR_RAISE(const Properties properties, TakeGenericOptions(words));
  workspace->file_systems.Configure(properties);
  if (words.empty()) return Error("name the .lzo files or the directories to index");
  for (const std::string& path : words) {
    if (path.empty()) return Error("a path is empty; is a variable of the script unset?");
    if (path.starts_with('-')) return Error("{}: Ladle does not take this option here", path);
  }
  for (const std::string& path : words) {
    ARROW_ASSIGN_OR_RAISE(const Location typed, workspace->file_systems.Resolve(path));
    ARROW_ASSIGN_OR_RAISE(auto files,
                          FindInputFiles(typed, /*recursive=*/true, workspace->journal));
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
