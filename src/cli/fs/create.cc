// -mkdir, -touch and -touchz.
#include "cli/fs/commands.h"
#include "cli/fs/destination.h"
#include "cli/fs/forms.h"

namespace ladle::fs_shell {
namespace {

Status MakeDirectory(const Shell& shell, const Item& item) {
  if (item.is_directory()) return shell.Has("p") ? Status::OK() : item.Problem("File exists");
  if (item.exists()) return item.Problem("Is not a directory");
  Item above = item;
  while (!above.exists() && !above.location.IsRoot()) {
    const Location parent = above.location.Parent();
    ARROW_ASSIGN_OR_RAISE(above, Item::Look(parent, parent.url));
    if (!above.exists() && !shell.Has("p")) return above.Missing();
  }
  if (above.exists() && !above.is_directory()) {
    return Error("{} (is not a directory)", above.location.UrlPath());
  }
  return item.location.MakeDirectory();
}

// Calls `work` for what each pattern matches, and for each other path, whether it exists or not.
Status ForEachName(Shell& shell, const Work& work) {
  shell.SettleTogether(shell.operands());
  for (const std::string& typed : shell.operands()) {
    if (IsPattern(typed)) {
      for (const Item& match : shell.ExpandAll({&typed, 1})) shell.Check(work(match));
    } else {
      const Result<Item> item = shell.Look(typed);
      shell.Check(item.ok() ? work(*item) : item.status());
    }
  }
  return Status::OK();
}

Status WriteEmpty(const Item& file) {
  ARROW_RETURN_NOT_OK(CheckDestination(file, file.shown, 1));
  ARROW_ASSIGN_OR_RAISE(const OutputFile out, file.location.Create());
  return out->Close();
}

}  // namespace

Status MakeDirectories(Shell& shell) {
  shell.SettleTogether(shell.operands());
  for (const std::string& typed : shell.operands()) {
    const Result<Item> item = shell.Look(typed);
    shell.Check(item.ok() ? MakeDirectory(shell, *item) : item.status());
  }
  return Status::OK();
}

Status Touch(Shell& shell) {
  const std::optional<std::string> typed = shell.ValueOf("t");
  const std::optional<int64_t> time = typed ? ParseLocalTime(*typed, "%Y%m%d:%H%M%S") : NowNanos();
  if (!time) {
    return shell.Misuse(
        Error("Unable to parse the specified timestamp {}. The expected format is yyyyMMdd:HHmmss",
              *typed));
  }
  const bool both = shell.Has("a") == shell.Has("m");
  return ForEachName(shell, [&](const Item& item) -> Status {
    if (!item.exists() && shell.Has("c")) return Status::OK();
    const bool sets_times = item.exists() || typed.has_value();
    if (sets_times && item.attributes() == nullptr) {
      return item.Problem("An object's time cannot be set");
    }
    if (!item.exists()) ARROW_RETURN_NOT_OK(WriteEmpty(item));
    if (!sets_times) return Status::OK();
    return item.attributes()->SetTimes(item.location, both || shell.Has("m") ? *time : -1,
                                       both || shell.Has("a") ? *time : -1);
  });
}

Status TouchEmpty(Shell& shell) {
  return ForEachName(shell, [](const Item& item) {
    if (item.is_directory()) return item.Problem("Is a directory");
    return item.size() > 0 ? item.Problem("Not a zero-length file") : WriteEmpty(item);
  });
}

}  // namespace ladle::fs_shell
