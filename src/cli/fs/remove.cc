// -rm, -rmdir and -expunge.
#include "cli/fs/commands.h"
#include "cli/fs/trash.h"
#include "engine/run.h"
#include "fs/steps.h"

namespace ladle::fs_shell {
namespace {

// On this machine that is a commit, so that a query sees all of a table's files or none. It removes
// a link rather than what that leads to.
Status RemoveForGood(Shell& shell, const std::vector<Item>& items) {
  std::vector<Step> steps;
  std::string report;
  for (const Item& item : items) {
    if (!shell.Check(shell.workspace().file_systems.CheckRemovable(item.location))) continue;
    const std::string line = fmt::format("Deleted {}\n", item.shown);
    if (item.location.IsLocal()) {
      steps.push_back(RemoveStep(item.location));
      report += line;
    } else if (shell.Check(item.location.Remove())) {
      report += line;
    }
  }
  ARROW_RETURN_NOT_OK(Run(shell.workspace().journal).Commit(steps));
  return Print(report);
}

Status RemoveMatches(Shell& shell, const std::string& typed) {
  const Result<std::vector<Item>> matches = shell.Expand(typed);
  if (matches.status().IsKeyError() && shell.Has("f")) return Status::OK();
  ARROW_RETURN_NOT_OK(matches);
  std::optional<Trash> trash;
  if (!shell.Has("skipTrash")) {
    ARROW_ASSIGN_OR_RAISE(trash, Trash::Of(shell, matches->front().location));
  }
  std::vector<Item> doomed;
  for (const Item& item : *matches) {
    if (item.is_directory() && !item.entry.is_link && !shell.Has("r") && !shell.Has("R")) {
      shell.Check(item.Problem("Is a directory"));
    } else if (trash && trash->Takes(item)) {
      shell.Check(trash->Take(item));
    } else {
      doomed.push_back(item);
    }
  }
  return RemoveForGood(shell, doomed);
}

}  // namespace

Status Remove(Shell& shell) {
  shell.SettleTogether(shell.operands());
  for (const std::string& typed : shell.operands()) shell.Check(RemoveMatches(shell, typed));
  return Status::OK();
}

Status RemoveDirectories(Shell& shell) {
  return shell.ForEachMatch([&](const Item& item) -> Status {
    if (!item.is_directory() || item.entry.is_link) return item.Problem("Is not a directory");
    ARROW_RETURN_NOT_OK(shell.workspace().file_systems.CheckRemovable(item.location));
    ARROW_ASSIGN_OR_RAISE(const std::vector<Entry> inside, item.location.List());
    if (inside.empty()) return item.location.Remove();
    return shell.Has("-ignore-fail-on-non-empty") ? Status::OK()
                                                  : item.Problem("Directory is not empty");
  });
}

Status Expunge(Shell& shell) {
  ARROW_ASSIGN_OR_RAISE(const Location place,
                        shell.workspace().file_systems.Resolve(shell.ValueOf("fs").value_or("/")));
  ARROW_ASSIGN_OR_RAISE(const Trash trash, Trash::Of(shell, place));
  return trash.Expunge(shell.Has("immediate"));
}

}  // namespace ladle::fs_shell
