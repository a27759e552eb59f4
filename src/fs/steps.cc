#include "fs/steps.h"

#include "base/confinement.h"
#include "fs/disk.h"
#include "fs/mover.h"
#include "fs/remote_commit.h"
#include "values/numbers.h"

namespace ladle {
namespace {

using Json = nlohmann::json;
using Kind = FileStep::Kind;

constexpr const char* kPreparatory = "is_preparatory";

Status Check(const FileStep& step, const FileSystems& file_systems) {
  if (step.kind == Kind::kRemove || step.kind == Kind::kReplace)
    ARROW_RETURN_NOT_OK(file_systems.CheckRemovable(step.to));
  if (step.has_source() && step.from.IsLocal())
    ARROW_RETURN_NOT_OK(CheckReachable(step.from.path, Touch::kRemove));
  if (step.has_source() && step.to.IsLocal()) ARROW_RETURN_NOT_OK(CheckReachable(step.to.path));
  // A remote commit checks its steps side by side.
  return step.to.IsLocal() ? CheckStep(step) : Status::OK();
}

}  // namespace

Step MoveStep(const Location& from, const Location& to) {
  return FileStep{.kind = Kind::kMove, .from = from, .to = to}.Stored();
}

Step ReplaceStep(const Location& staged, const Location& target) {
  const std::string inode = staged.IsLocal() ? staged.Stat().ValueOr(Entry()).identity : "";
  return FileStep{.kind = Kind::kReplace,
                  .from = staged,
                  .to = target,
                  .inode = ParseUnsigned(inode).value_or(0)}
      .Stored();
}

Step GraftStep(const Location& staged, const Location& target) {
  return FileStep{.kind = Kind::kGraft, .from = staged, .to = target}.Stored();
}

std::vector<Step> AppendSteps(const Location& staged, const Location& target,
                              std::string_view base_name) {
  const FileStep append = {
      .kind = Kind::kAppend, .from = staged, .to = target, .base_name = std::string(base_name)};
  // The second can fail half way, which a commit's first step must not.
  return {MakeDirectoryStep(target), append.Stored()};
}

Step RemoveStep(const Location& target) {
  return FileStep{.kind = Kind::kRemove, .to = target}.Stored();
}

Step MakeDirectoryStep(const Location& target) {
  return FileStep{.kind = Kind::kMakeDirectory, .to = target}.Stored();
}

Step Preparatory(Step step) {
  step.detail[kPreparatory] = true;
  return step;
}

bool IsPreparatory(const Step& step) {
  const auto kind = FileStep::Kinds().find(step.kind);
  return step.detail.contains(kPreparatory) ||
         (kind != FileStep::Kinds().end() && kind->second == Kind::kMakeDirectory);
}

void AddFileStepHandlers(const FileSystems& file_systems, Journal& journal, Resolver resolve) {
  if (!resolve)
    resolve = [&file_systems](const std::string& url) { return file_systems.Resolve(url); };
  for (const auto& [name, kind] : FileStep::Kinds()) {
    const auto check = [&file_systems, resolve, name](const Json& detail) -> Status {
      ARROW_ASSIGN_OR_RAISE(const FileStep step, FileStep::Of({name, detail}, resolve));
      return Check(step, file_systems);
    };
    const auto apply = [&journal, resolve, name](const Json& detail) -> Status {
      ARROW_ASSIGN_OR_RAISE(const FileStep step, FileStep::Of({name, detail}, resolve));
      if (step.kind != Kind::kMove) return Mover().Apply(step);
      return Mover({.guard = journal.store->LockFile("move")}).Apply(step);
    };
    journal.handlers[name] = {check, apply, /*atomic=*/kind == Kind::kMove, PlacesIn};
  }
  AddStagingStepHandlers(resolve, journal);
  AddRemoteCommits(resolve, journal);
}

}  // namespace ladle
