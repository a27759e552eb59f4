// -mv.
#include <algorithm>
#include <vector>

#include "cli/fs/commands.h"
#include "cli/fs/destination.h"

namespace ladle::fs_shell {
namespace {

Status MoveOne(const Shell& shell, const Item& source, const Item& destination) {
  // The embedded file system is a folder of the local one, so a rename reaches from one to the
  // other.
  if (source.location.file_system != destination.location.file_system) {
    return source.Problem("Does not match target filesystem");
  }
  ARROW_ASSIGN_OR_RAISE(const std::vector<Item> targets,
                        TargetsOf(shell, {&source, 1}, destination));
  const Item& target = targets.front();
  if (target.exists()) return target.Problem("File exists");
  if (!source.entry.is_link && IsWithin(target.location, source.location)) {
    return Error("`{}' to `{}': is a subdirectory of itself", source.shown, target.shown);
  }
  return Rename(shell, source, target.location);
}

}  // namespace

Status Move(Shell& shell) {
  const std::span<const std::string> paths = shell.operands();
  ARROW_ASSIGN_OR_RAISE(const Item destination,
                        FindDestination(shell, paths.back(), Side::kDefault));
  const std::vector<Item> sources = shell.ExpandAll(paths.first(paths.size() - 1));
  if (sources.empty()) return Status::OK();
  ARROW_RETURN_NOT_OK(
      CheckDestination(destination, paths.back(), std::max(sources.size(), paths.size() - 1)));
  for (const Item& source : sources) shell.Check(MoveOne(shell, source, destination));
  return Status::OK();
}

}  // namespace ladle::fs_shell
