// The commands that copy: -put, -get, -cp, -moveFromLocal, -getmerge and -appendToFile.
#include <algorithm>
#include <ranges>
#include <set>
#include <span>
#include <utility>

#include "base/interrupt.h"
#include "cli/fs/commands.h"
#include "cli/fs/copier.h"
#include "cli/fs/destination.h"
#include "cli/fs/forms.h"
#include "fs/same_place.h"

namespace ladle::fs_shell {
namespace {

enum class Sources { kKept, kRemoved };

Status Preserve(const Copier::Copied& copy) {
  Attributes* attributes = copy.target.file_system->attributes();
  if (attributes == nullptr) return Status::OK();
  const Entry& was = copy.source.entry;
  ARROW_RETURN_NOT_OK(attributes->SetTimes(copy.target, was.modified_nanos,
                                           was.accessed_nanos > 0 ? was.accessed_nanos : -1));
  if (copy.source.attributes() == nullptr) return Status::OK();
  ARROW_RETURN_NOT_OK(attributes->SetPermissions(copy.target, was.permissions & kPermissionBits));
  // Even naming the owner that it has may take more rights.
  ARROW_ASSIGN_OR_RAISE(const Entry now, copy.target.Stat());
  if (now.owner == was.owner && now.group == was.group) return Status::OK();
  return attributes->SetOwner(copy.target, was.owner, was.group);
}

// Leaves what was not copied, and what is only reached through a link.
Status RemoveSource(const Copier::Copied& copy) {
  const Item& source = copy.source;
  if (copy.is_behind_link) return Status::OK();
  if (source.is_directory() && !source.entry.is_link) {
    ARROW_ASSIGN_OR_RAISE(const std::vector<Entry> left, source.location.List());
    if (!left.empty()) return Status::OK();
  }
  // A link in the target's tree may lead back, so that the copy is the source.
  if (IsWithin(copy.target, source.location)) return Status::OK();
  return source.location.Remove();
}

Status CheckMovable(const Shell& shell, const Item& source, const Item& target) {
  if (!source.is_directory() && IsWithin(target.location, source.location)) {
    return Error("`{}' to `{}': are identical", source.shown, target.shown);
  }
  if (source.entry.kind == Entry::Kind::kOther) return source.Problem("Is not a regular file");
  return shell.workspace().file_systems.CheckRemovable(source.location);
}

Status CopyEach(Shell& shell, std::span<const Item> sources, const Item& destination,
                Sources fate) {
  Copier::Options options = {.replaces_files = shell.Has("f"),
                             .is_parallel = shell.ValueOf("t") != "1"};
  // A read from a pipe would not notice the request to stop.
  std::optional<InterruptScope> interrupts;
  if (std::ranges::none_of(sources, [](auto& s) { return s.entry.kind == Entry::Kind::kOther; })) {
    options.stop = interrupts.emplace().token();
  }
  while (!sources.empty()) {
    // A source with the name of an earlier one must find that one in place.
    std::set<std::string> names;
    const auto repeated = std::ranges::find_if(
        sources, [&](const Item& source) { return !names.insert(source.location.Name()).second; });
    const std::span<const Item> batch(sources.begin(), repeated);
    sources = sources.subspan(batch.size());

    ARROW_ASSIGN_OR_RAISE(const std::vector<Item> targets, TargetsOf(shell, batch, destination));
    Copier copier(shell, options);
    for (size_t i = 0; i < batch.size(); ++i) {
      if (fate == Sources::kKept || shell.Check(CheckMovable(shell, batch[i], targets[i]))) {
        shell.Check(copier.Add(batch[i], targets[i]));
      }
    }
    ARROW_ASSIGN_OR_RAISE(const std::vector<Copier::Copied> copies, copier.Finish());
    for (const Copier::Copied& copy : std::views::reverse(copies)) {
      if (shell.Has("p")) shell.Check(Preserve(copy));
      if (fate == Sources::kRemoved) shell.Check(RemoveSource(copy));
    }
  }
  return Status::OK();
}

Status WriteOne(Shell& shell, Contents contents, const Item& target, bool replaces) {
  Copier copier(shell, {.replaces_files = replaces});
  ARROW_RETURN_NOT_OK(copier.Add(std::move(contents), target));
  return copier.Finish().status();
}

Status CopyAll(Shell& shell, Side from, Side to, Sources fate = Sources::kKept) {
  std::vector<std::string> paths = shell.operands();
  if (paths.size() == 1) paths.emplace_back(".");
  const std::string typed = std::move(paths.back());
  paths.pop_back();
  ARROW_ASSIGN_OR_RAISE(const Item destination, FindDestination(shell, typed, to));
  if (from == Side::kLocal && paths == std::vector<std::string>{"-"}) {
    // Only for this source does Hadoop create the missing directories.
    if (!destination.exists() && !typed.ends_with('/'))
      ARROW_RETURN_NOT_OK(destination.location.Parent().MakeDirectory());
    ARROW_RETURN_NOT_OK(CheckDestination(destination, typed, 1));
    ARROW_ASSIGN_OR_RAISE(const Item target,
                          destination.is_directory() ? destination.LookInside("-") : destination);
    return WriteOne(shell, ReadStandardInput, target, shell.Has("f"));
  }
  const std::vector<Item> sources = shell.ExpandAll(paths, from);
  if (sources.empty()) return Status::OK();
  ARROW_RETURN_NOT_OK(CheckDestination(destination, typed, std::max(sources.size(), paths.size())));
  return CopyEach(shell, sources, destination, fate);
}

std::span<const std::string> AllButLast(const Shell& shell) {
  return std::span(shell.operands()).first(shell.operands().size() - 1);
}

}  // namespace

Status Put(Shell& shell) { return CopyAll(shell, Side::kLocal, Side::kDefault); }

Status Get(Shell& shell) { return CopyAll(shell, Side::kDefault, Side::kLocal); }

Status Copy(Shell& shell) { return CopyAll(shell, Side::kDefault, Side::kDefault); }

Status MoveFromLocal(Shell& shell) {
  return CopyAll(shell, Side::kLocal, Side::kDefault, Sources::kRemoved);
}

Status GetMerged(Shell& shell) {
  ARROW_ASSIGN_OR_RAISE(const Item target, shell.Look(shell.operands().back(), Side::kLocal));
  if (target.is_directory()) return target.Problem("Is a directory");
  std::vector<Item> files;
  for (const Item& source : shell.ExpandAll(AllButLast(shell))) {
    ARROW_ASSIGN_OR_RAISE(const std::vector<Item> inside,
                          source.is_directory() ? shell.ChildrenOf(source) : std::vector{source});
    std::ranges::remove_copy_if(inside, std::back_inserter(files), &Item::is_directory);
  }
  // What an earlier run left among the sources would be merged into itself.
  const auto is_target = [&](const Item& file) {
    return IsSamePlace(file.location, target.location);
  };
  if (target.exists() && files.size() > 1) std::erase_if(files, is_target);
  if (shell.failed()) return Status::OK();
  const Contents merged = [&](const TakePiece& take) {
    for (const Item& file : files) {
      if (file.size() == 0 && shell.Has("skip-empty-file")) continue;
      ARROW_RETURN_NOT_OK(ReadAll(file, take));
      if (shell.Has("nl")) ARROW_RETURN_NOT_OK(take("\n"));
    }
    return Status::OK();
  };
  // Scripts merge to their standard output by this name.
  if (target.location.url == "file:/dev/stdout") return merged(Print);
  return WriteOne(shell, merged, target, /*replaces=*/true);
}

Status Append(Shell& shell) {
  const std::span<const std::string> paths = AllButLast(shell);
  if (paths.empty()) return Error("missing destination argument");
  const std::string& typed = shell.operands().back();
  ARROW_ASSIGN_OR_RAISE(const Item target, FindDestination(shell, typed, Side::kDefault));
  if (target.is_directory()) return target.Problem("Is a directory");
  ARROW_RETURN_NOT_OK(CheckDestination(target, typed, 1));
  const bool is_piped = paths.size() == 1 && paths[0] == "-";
  const std::vector<Item> files =
      shell.ExpandAll(paths.first(is_piped ? 0 : paths.size()), Side::kLocal);
  for (const Item& file : files) {
    if (file.is_directory()) return file.Problem("Is a directory");
    // It would never end.
    if (IsWithin(target.location, file.location)) return file.Problem("Is the file to append to");
  }
  if (shell.failed()) return Status::OK();
  const Contents added = [&](const TakePiece& take) {
    for (const Item& file : files) ARROW_RETURN_NOT_OK(ReadAll(file, take));
    return is_piped ? ReadStandardInput(take) : Status::OK();
  };
  if (!target.exists()) return WriteOne(shell, added, target, /*replaces=*/false);
  if (target.attributes() == nullptr) return target.Problem("An object cannot be appended to");
  ARROW_ASSIGN_OR_RAISE(const OutputFile out, target.attributes()->Append(target.location));
  return Fill(out, added);
}

}  // namespace ladle::fs_shell
