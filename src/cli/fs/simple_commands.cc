// -mkdir, -cat, -rm and -test.
#include <algorithm>

#include "cli/fs/shell.h"
#include "engine/run.h"
#include "fs/steps.h"

namespace ladle::fs_shell {
namespace {

Status MakeDirectory(const Shell& shell, const std::string& typed) {
  ARROW_ASSIGN_OR_RAISE(const Item item, shell.Look(typed));
  if (item.is_directory()) return shell.Has("p") ? Status::OK() : item.Problem("File exists");
  if (item.exists()) return item.Problem("Is not a directory");
  Item above = item;
  while (!above.exists()) {
    const Location parent = above.location.Parent();
    ARROW_ASSIGN_OR_RAISE(above, Item::Look(parent, parent.url));
    if (!above.exists() && !shell.Has("p")) return above.Missing();
  }
  if (!above.is_directory()) return Error("Parent path is not a directory: {}", above.shown);
  return item.location.MakeDirectory();
}

Status RemoveMatches(Shell& shell, const std::string& typed) {
  const Result<std::vector<Item>> matches = shell.Expand(typed);
  if (matches.status().IsKeyError() && shell.Has("f")) return Status::OK();
  ARROW_RETURN_NOT_OK(matches);
  std::vector<Step> steps;
  std::string report;
  for (const Item& item : *matches) {
    if (item.is_directory() && !item.is_link && !shell.Has("r") && !shell.Has("R")) {
      shell.Check(item.Problem("Is a directory"));
    } else {
      steps.push_back(RemoveStep(item.location));
      report += fmt::format("Deleted {}\n", item.shown);
    }
  }
  // The step refuses the root, and removes a link rather than what it leads to.
  ARROW_RETURN_NOT_OK(Run(shell.workspace().journal).Commit(steps));
  return Print(report);
}

bool Passes(const Shell& shell, const Item& item) {
  if (shell.Has("d")) return item.is_directory();
  if (shell.Has("f")) return !item.is_directory();
  if (shell.Has("s")) return item.size() > 0;
  if (shell.Has("z")) return item.size() == 0;
  return true;
}

}  // namespace

void MakeDirectories(Shell& shell) {
  for (const std::string& typed : shell.paths()) shell.Check(MakeDirectory(shell, typed));
}

void Concatenate(Shell& shell) {
  shell.ForEachMatch([](const Item& file) { return ReadPieces(file, Print); });
}

void Remove(Shell& shell) {
  for (const std::string& typed : shell.paths()) shell.Check(RemoveMatches(shell, typed));
}

void Test(Shell& shell) {
  const std::string& typed = shell.paths().front();
  const Result<std::vector<Item>> matches = shell.Expand(typed);
  // Hadoop says that a path is missing only if it is a pattern.
  if (!matches.status().IsKeyError() || HasWildcard(typed)) shell.Check(matches.status());
  if (!matches.ok() ||
      !std::ranges::all_of(*matches, [&](const Item& item) { return Passes(shell, item); })) {
    shell.FailSilently();
  }
}

}  // namespace ladle::fs_shell
