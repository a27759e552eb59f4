#include "fs/staging.h"

#include <algorithm>
#include <chrono>

#include "base/parallel.h"
#include "fs/attributes.h"
#include "fs/batches.h"
#include "fs/discarding.h"
#include "fs/disk.h"
#include "fs/mover.h"
#include "fs/record.h"
#include "fs/steps.h"
#include "fs/whole_file.h"

namespace ladle {
namespace {

using Json = nlohmann::json;

constexpr const char* kGiveBack = "give_back";
constexpr std::string_view kBorrowedNote = "borrowed";
constexpr std::chrono::days kAbandonedAfter(7);

bool IsLongUntouched(const Entry& entry) {
  return std::chrono::nanoseconds(entry.modified_nanos) <
         std::chrono::system_clock::now().time_since_epoch() - kAbandonedAfter;
}

Status RemoveIfAbandoned(const Location& staging) {
  ARROW_ASSIGN_OR_RAISE(const auto files, staging.ListTree());
  const auto has = [&](std::string_view note) {
    return std::ranges::count(files, NoteIn(staging, note).Name(), &Entry::name) > 0;
  };
  // An object store does not tell how old an empty directory is.
  if (files.empty() && !staging.file_system->has_renames()) return Status::OK();
  if (!std::ranges::all_of(files, IsLongUntouched) || has(kBorrowedNote)) return Status::OK();
  if (!has(kCalledOffNote)) return staging.Remove();
  ARROW_ASSIGN_OR_RAISE(const auto entries, staging.List());
  for (const Entry& entry : entries) {
    if (entry.name != NoteIn(staging, kCalledOffNote).Name())
      ARROW_RETURN_NOT_OK(staging.Child(entry.name).Remove());
  }
  return Status::OK();
}

// A run's own home removes its staging. This is for homes that are gone, such as a container's.
void SweepAbandoned(const Location& directory) {
  const auto entries = directory.List().ValueOr(std::vector<Entry>());
  // A commit may need any of them.
  if (std::ranges::any_of(entries,
                          [](const Entry& one) { return ClaimedName(one.name).has_value(); }))
    return;
  for (const Entry& entry : entries) {
    if (!entry.is_directory() || !entry.name.starts_with(kStagingPrefix)) continue;
    const bool may_be_old = !directory.file_system->has_renames() || IsLongUntouched(entry);
    if (may_be_old) std::ignore = RemoveIfAbandoned(directory.Child(entry.name));
  }
}

Status GiveBack(std::span<const FileStep> moves) {
  std::vector<Location> borrowed;
  std::ranges::transform(moves, std::back_inserter(borrowed), &FileStep::to);
  ARROW_ASSIGN_OR_RAISE(const auto entries, StatEach(borrowed));
  std::vector<FileStep> back;
  for (size_t i = 0; i < moves.size(); ++i) {
    if (entries[i].exists()) back.push_back({.from = moves[i].to, .to = moves[i].from});
  }
  return Mover().Apply(back);
}

}  // namespace

Result<Location> MakeStagingDirectory(const Location& target, Run& run) {
  ARROW_RETURN_NOT_OK(CheckWritable(target.Parent()));
  ARROW_ASSIGN_OR_RAISE(const Location parent, NearestExisting(target.Parent()));
  const std::string name = fmt::format("{}{}-{}", kStagingPrefix, run.id(), run.NextNumber());
  // A run that is taken over may have begun when fewer of the parents existed.
  for (Location up = parent; !run.clean_up().empty(); up = up.Parent()) {
    Location earlier = up.Child(name);
    if (std::ranges::count(run.clean_up(), RemoveStep(earlier).detail, &Step::detail) > 0) {
      ARROW_RETURN_NOT_OK(earlier.MakeDirectory());
      return earlier;
    }
    if (up.IsRoot()) break;
  }
  Location staging = parent.Child(name);
  if (run.is_rehearsal()) {
    staging.file_system = MakeDiscardingFileSystem();
    return staging;
  }
  if (!parent.IsLocal()) SweepAbandoned(parent);
  ARROW_RETURN_NOT_OK(run.CleanUpWith(RemoveStep(staging)));
  ARROW_RETURN_NOT_OK(At("cannot write in " + parent.url, staging.MakeDirectory()));
  return staging;
}

Result<std::vector<Location>> StagingDirectoriesOf(const Run& run, const Resolver& resolve) {
  std::vector<Location> directories;
  for (const Step& step : run.clean_up()) {
    if (!FileStep::Kinds().contains(step.kind)) continue;
    ARROW_ASSIGN_OR_RAISE(FileStep removal, FileStep::Of(step, resolve));
    if (removal.to.Name().starts_with(kStagingPrefix)) directories.push_back(std::move(removal.to));
  }
  return directories;
}

std::optional<Location> StagingDirectoryOf(const Location& place) {
  for (Location up = place.Parent(); !up.IsRoot(); up = up.Parent()) {
    if (up.Name().starts_with(kStagingPrefix)) return up;
  }
  return std::nullopt;
}

Status Imitate(const Location& model, const Location& staged) {
  Attributes* attributes = staged.file_system->attributes();
  if (attributes == nullptr || staged.IsLocal()) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const Entry wanted, model.Stat());
  if (!wanted.is_directory()) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const Entry found, staged.Stat());
  // A server may have ACLs turned off.
  const auto acl_of = [&](const Location& place) {
    return attributes->AclOf(place).ValueOr(std::vector<std::string>());
  };
  const std::vector<std::string> acl = acl_of(model);
  const bool differs = acl != acl_of(staged);
  if (differs) ARROW_RETURN_NOT_OK(attributes->ChangeAcl(staged, AclChange::kRemoveAll, {}));
  if (differs && !acl.empty())
    ARROW_RETURN_NOT_OK(attributes->ChangeAcl(staged, AclChange::kModify, acl));
  int permissions = wanted.permissions;
  // Only a member can give a group. Another group must then get no more than everyone does.
  if (found.group != wanted.group && !attributes->SetOwner(staged, "", wanted.group).ok() &&
      acl.empty()) {
    permissions = (permissions & ~0070) | ((permissions & 0007) << 3);
  }
  if (!differs && permissions == found.permissions) return Status::OK();
  return attributes->SetPermissions(staged, permissions);
}

Status Borrow(std::span<const FileStep> moves, Run& run) {
  if (moves.empty()) return Status::OK();
  const std::optional<Location> staging = StagingDirectoryOf(moves[0].to);
  if (!staging) return Error("{} is not staged; this is a fault in Ladle", moves[0].to.url);
  ARROW_RETURN_NOT_OK(WriteWhole(NoteIn(*staging, kBorrowedNote), ""));
  ARROW_RETURN_NOT_OK(run.CleanUpWith({kGiveBack, ToJson(moves)}));
  return InParallel(moves.size(), [&](size_t i) { return moves[i].from.MoveTo(moves[i].to); });
}

void AddStagingStepHandlers(const Resolver& resolve, Journal& journal) {
  journal.handlers[kGiveBack] = {.apply = [resolve](const Json& detail) -> Status {
                                   ARROW_ASSIGN_OR_RAISE(const auto moves,
                                                         FileStepsOf(detail, resolve));
                                   return GiveBack(moves);
                                 },
                                 .subjects = PlacesIn};
}

}  // namespace ladle
