#include "cli/fs/copier.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "base/interrupt.h"
#include "base/parallel.h"
#include "cli/fs/destination.h"
#include "fs/s3/s3.h"
#include "fs/steps.h"

namespace ladle::fs_shell {
namespace {

// A large file fills many buffers on its way to a server, so those go one at a time.
constexpr int64_t kLargeBytes = int64_t{4} << 20;

// A server replaces a file in one call, so that needs no commit. On this machine a commit is what
// makes the name durable.
bool IsPublishedAlone(const Location& target, bool is_directory) {
  return !is_directory && !target.IsLocal();
}

}  // namespace

Status Fill(const OutputFile& file, const Contents& contents) {
  Status written = contents([&](std::string_view piece) { return file->Write(piece); });
  if (written.ok()) return file->Close();
  std::ignore = file->Abort();
  return written;
}

Copier::Copier(Shell& shell, Options options)
    : shell_(shell), options_(std::move(options)), run_(shell.workspace().journal) {}

Status Copier::Add(const Item& source, const Item& target) {
  if (source.is_directory() && IsWithin(target.location, source.location)) {
    return Error("`{}' to `{}': is a subdirectory of itself", source.shown, target.shown);
  }
  return Merge(source, target);
}

Status Copier::Add(Contents contents, const Item& target) {
  ARROW_ASSIGN_OR_RAISE(Unit * unit, Stage(target, /*is_directory=*/false));
  parts_.push_back({{.target = target.location}, unit, unit->staged, std::move(contents)});
  return Status::OK();
}

Status Copier::Merge(const Item& source, const Item& target) {
  if (!source.is_directory() || !target.exists()) {
    ARROW_ASSIGN_OR_RAISE(Unit * unit, Stage(target, source.is_directory()));
    unit->outcome = Plan(source, unit->staged, target.location, *unit);
    return Status::OK();
  }
  if (!target.is_directory()) {
    return target.Problem(options_.replaces_files ? "Is not a directory" : "File exists");
  }
  parts_.push_back({.copied = {source, target.location, IsBehindLink()}});
  ARROW_ASSIGN_OR_RAISE(const std::vector<Item> present, shell_.ChildrenOf(target));
  return ForEachChild(source, [&](const Item& child) {
    shell_.Check(Merge(child, FindAmong(present, target, child.entry.name)));
    return Status::OK();
  });
}

Result<Location> Copier::StagingBeside(const Location& target) {
  const std::string served = target.Parent().url;
  if (!staging_.contains(served)) {
    ARROW_ASSIGN_OR_RAISE(Location made, MakeStagingDirectory(target, run_));
    staging_.emplace(served, std::move(made));
  }
  return staging_.at(served);
}

// New names are kept apart, so that one step can publish them all.
Result<Location> Copier::StagingFor(const Item& target) {
  ARROW_ASSIGN_OR_RAISE(const Location staging, StagingBeside(target.location));
  Location directory = staging.Child(target.exists() ? "replacing" : "new");
  if (made_.insert(directory.url).second) ARROW_RETURN_NOT_OK(directory.MakeDirectory());
  return directory;
}

Result<Copier::Unit*> Copier::Stage(const Item& target, bool is_directory) {
  if (target.is_directory()) return target.Problem("Is a directory");
  if (target.exists() && !options_.replaces_files) return target.Problem("File exists");
  // A rename would replace a device or a pipe rather than write to it.
  if (target.exists() && !target.entry.is_file() && !target.entry.is_link) {
    return target.Problem("Is not a regular file; use -cat");
  }
  const Location& place = target.location;
  Location staged = place;
  // An object appears only once it is whole.
  if (is_directory || place.file_system->has_renames()) {
    ARROW_ASSIGN_OR_RAISE(const Location staging, StagingFor(target));
    staged = staging.Child(place.Name());
  }
  return &units_.emplace_back(std::move(staged), place, is_directory, target.exists());
}

Status Copier::Plan(const Item& source, const Location& staged, const Location& target,
                    Unit& unit) {
  ARROW_RETURN_NOT_OK(CheckStop(options_.stop));
  parts_.push_back({{source, target, IsBehindLink()}, &unit, staged});
  if (!source.is_directory()) return Status::OK();
  ARROW_RETURN_NOT_OK(staged.MakeDirectory());
  return ForEachChild(source, [&](const Item& child) {
    return Plan(child, staged.Child(child.entry.name), target.Child(child.entry.name), unit);
  });
}

bool Copier::IsBehindLink() const {
  return std::ranges::any_of(entered_, [](const Item* above) { return above->entry.is_link; });
}

Status Copier::ForEachChild(const Item& directory, const Work& work) {
  const auto is_same = [&](const Item* above) {
    return above->entry.identity == directory.entry.identity;
  };
  if (directory.entry.is_link && std::ranges::any_of(entered_, is_same)) {
    return directory.Problem("Is a link to a directory that holds it");
  }
  ARROW_ASSIGN_OR_RAISE(const std::vector<Item> children, shell_.ChildrenOf(directory));
  entered_.push_back(&directory);
  Status status;
  for (const Item& child : children) {
    // Reading a pipe that nobody writes to would never end.
    status = child.entry.kind == Entry::Kind::kOther ? child.Problem("Is not a regular file")
                                                     : work(child);
    if (!status.ok()) break;
  }
  entered_.pop_back();
  return status;
}

Status Copier::Write(const Part& file) const {
  ARROW_RETURN_NOT_OK(CheckStop(options_.stop));
  const Item& source = file.copied.source;
  if (source.entry.is_file()) {
    ARROW_RETURN_NOT_OK(source.location.CopyTo(file.staged, options_.stop));
  } else {
    ARROW_ASSIGN_OR_RAISE(const OutputFile out, file.staged.Create());
    ARROW_RETURN_NOT_OK(
        Fill(out, source.exists() ? std::bind_front(ReadAll, source) : file.contents));
  }
  const Unit& unit = *file.unit;
  if (!IsPublishedAlone(unit.target, unit.is_directory) || unit.staged.url == unit.target.url) {
    return Status::OK();
  }
  if (!options_.replaces_files) {
    ARROW_ASSIGN_OR_RAISE(const Item now, Item::Look(unit.target, unit.target.url));
    if (now.exists()) return now.Problem("File exists");
  }
  return unit.staged.MoveTo(unit.target);
}

Status Copier::WriteAll(const std::vector<const Part*>& files, bool is_parallel) {
  std::mutex outcomes;
  return ForEachIndex(files.size(), is_parallel, [&](size_t i) {
    Status& outcome = files[i]->unit->outcome;
    if (const std::scoped_lock lock(outcomes); !outcome.ok()) return Status::OK();
    const Status written = Write(*files[i]);
    const std::scoped_lock lock(outcomes);
    outcome &= written;
    return CheckStop(options_.stop);
  });
}

Status Copier::Publish() {
  std::vector<Step> steps;
  std::map<std::string, std::vector<const Unit*>> added;  // By their staging directory.
  for (const Unit& unit : units_) {
    if (!shell_.Check(unit.outcome) || IsPublishedAlone(unit.target, unit.is_directory)) continue;
    if (unit.replaces) {
      steps.push_back(ReplaceStep(unit.staged, unit.target));
    } else {
      added[unit.staged.Parent().url].push_back(&unit);
    }
  }
  const bool is_all_whole = std::ranges::all_of(units_, &Status::ok, &Unit::outcome);
  for (const auto& [url, units] : added) {
    // One step for many names is much faster, but would take a failed copy along.
    if (units.size() > 1 && is_all_whole) {
      steps.push_back(MakeDirectoryStep(units[0]->target.Parent()));
      steps.push_back(GraftStep(units[0]->staged.Parent(), units[0]->target.Parent()));
    } else {
      for (const Unit* unit : units) steps.push_back(MoveStep(unit->staged, unit->target));
    }
  }
  return run_.Commit(steps, options_.stop);
}

Result<std::vector<Copier::Copied>> Copier::Finish() {
  std::vector<const Part*> small;
  std::vector<const Part*> large;
  for (const Part& part : parts_) {
    const Item& source = part.copied.source;
    if (!source.is_directory()) (source.size() < kLargeBytes ? small : large).push_back(&part);
  }
  for (const Part& part : parts_) {
    const Item& source = part.copied.source;
    if (source.is_directory() || part.staged.url != part.unit->target.url) continue;
    if (source.entry.is_file() && source.size() < kLargeBytes) continue;
    // A policy may allow no other name.
    const Result<Location> staging = StagingBeside(part.staged);
    if (staging.ok()) s3::NoteUploadOf(part.staged, *staging);
  }
  ARROW_RETURN_NOT_OK(WriteAll(small, options_.is_parallel));
  ARROW_RETURN_NOT_OK(WriteAll(large, /*is_parallel=*/false));
  ARROW_RETURN_NOT_OK(CheckStop(options_.stop));
  ARROW_RETURN_NOT_OK(Publish());
  std::vector<Copied> copied;
  for (Part& part : parts_) {
    if (part.unit == nullptr || part.unit->outcome.ok()) copied.push_back(std::move(part.copied));
  }
  return copied;
}

}  // namespace ladle::fs_shell
