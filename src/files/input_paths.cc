#include "files/input_paths.h"

namespace ladle {
namespace {

Result<std::vector<Location>> FindPaths(const Location& typed) {
  // A name that exists is meant as it stands, even if it looks like a glob.
  ARROW_ASSIGN_OR_RAISE(const auto info, typed.Stat());
  if (info.exists()) return std::vector{typed};
  ARROW_ASSIGN_OR_RAISE(std::vector<Location> paths, Glob(typed));
  std::erase_if(paths, [](const Location& path) { return HoldsNoRows(path.Name()); });
  if (paths.empty()) {
    return Error(
        "Input path does not exist: {}{}", typed.url,
        typed.url.starts_with("file:") ? "" : "; for a folder of this machine, write file:///PATH");
  }
  return paths;
}

}  // namespace

Result<std::vector<DataFile>> FindInputFiles(const Location& typed, bool recursive) {
  ARROW_ASSIGN_OR_RAISE(const std::vector<Location> paths, FindPaths(typed));
  std::vector<DataFile> files;
  for (const Location& path : paths) {
    ARROW_ASSIGN_OR_RAISE(const auto found, ListDataFiles(path, recursive));
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

}  // namespace ladle
