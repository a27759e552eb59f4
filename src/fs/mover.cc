#include "fs/mover.h"

#include <algorithm>

#include "base/parallel.h"
#include "engine/half_done.h"
#include "fs/batches.h"
#include "fs/disk.h"
#include "fs/part_name.h"
#include "fs/whole_file.h"

namespace ladle {
namespace {

using Kind = FileStep::Kind;

constexpr std::string_view kSuccessMarker = "_SUCCESS";

bool HasRenames(const Location& place) { return place.file_system->has_renames(); }

Status InTheWay(const Location& from, const Location& to) {
  return Error("{} already exists, and is in the way of {}", to.url, from.url);
}

Result<std::vector<int64_t>> PartNumbers(const Location& directory, std::string_view base_name) {
  ARROW_ASSIGN_OR_RAISE(const auto entries, directory.List());
  std::vector<int64_t> numbers;
  for (const Entry& entry : entries) {
    if (const auto part = PartName::Of(entry.name, base_name))
      numbers.push_back(static_cast<int64_t>(part->number));
  }
  return numbers;
}

// An entry of a staged tree, and where it is to go.
struct Scion {
  Location from;
  Location to;
  bool is_directory = false;
  bool is_blocked = false;  // Whether something is there.
  bool is_empty = false;    // Known only of a stock.
};

struct GraftPlan {
  std::vector<Scion> stocks;  // The directories that are not renamed, parents first.
  std::vector<Scion> scions;
};

Result<std::vector<Scion>> ChildrenOf(const Scion& stock) {
  ARROW_ASSIGN_OR_RAISE(const auto entries, stock.from.List());
  std::vector<Scion> children;
  children.reserve(entries.size());
  for (const Entry& entry : entries)
    children.push_back(
        {stock.from.Child(entry.name), stock.to.Child(entry.name), entry.is_directory()});
  return children;
}

Status Renumber(const FileStep& append, std::span<Scion> scions) {
  ARROW_ASSIGN_OR_RAISE(const int64_t shift, append.shift ? *append.shift : ShiftOf(append));
  for (Scion& scion : scions) {
    const std::string name = scion.from.Name();
    if (const auto part = PartName::Of(name, append.base_name)) {
      scion.to = append.to.Child(fmt::format(
          "{}{:05}{}", part->before, static_cast<int64_t>(part->number) + shift, part->extension));
    }
  }
  return Status::OK();
}

// Goes down a level at a time, so that the calls of each go side by side. To be `file_by_file` is
// to go into every directory, and not to look at the target.
Result<GraftPlan> PlanGraft(const FileStep& step, bool file_by_file) {
  GraftPlan plan = {.stocks = {{step.from, step.to}}};
  for (size_t begin = 0; begin < plan.stocks.size();) {
    const std::span<Scion> level = std::span(plan.stocks).subspan(begin);
    std::vector<std::vector<Scion>> children(level.size());
    ARROW_RETURN_NOT_OK(ForEachIndex(level.size(), !step.to.IsLocal(), [&](size_t i) -> Status {
      ARROW_ASSIGN_OR_RAISE(children[i], ChildrenOf(level[i]));
      level[i].is_empty = children[i].empty();
      return Status::OK();
    }));
    if (begin == 0 && step.kind == Kind::kAppend) ARROW_RETURN_NOT_OK(Renumber(step, children[0]));
    begin = plan.stocks.size();

    std::vector<Scion> found;
    for (auto& some : children) std::ranges::move(some, std::back_inserter(found));
    std::vector<Entry> present(found.size());
    if (!file_by_file) {
      std::vector<Location> targets;
      std::ranges::transform(found, std::back_inserter(targets), &Scion::to);
      ARROW_ASSIGN_OR_RAISE(present, StatEach(targets));
    }
    for (size_t i = 0; i < found.size(); ++i) {
      found[i].is_blocked = present[i].exists();
      const bool is_stock = found[i].is_directory && (file_by_file || present[i].is_directory());
      (is_stock ? plan.stocks : plan.scions).push_back(std::move(found[i]));
    }
  }
  return plan;
}

Status CheckGraft(const FileStep& step) {
  ARROW_ASSIGN_OR_RAISE(const GraftPlan plan, PlanGraft(step, /*file_by_file=*/false));
  for (const Scion& scion : plan.scions) {
    if (scion.is_blocked) return Error("{} already exists", scion.to.url);
    ARROW_RETURN_NOT_OK(CheckReach(scion.from, scion.to));
  }
  return Status::OK();
}

Status CheckRemove(const Location& target, const Entry& present) {
  if (present.is_directory() && !present.is_link) ARROW_RETURN_NOT_OK(CheckWritable(target));
  return present.exists() ? CheckWritable(target.Parent()) : Status::OK();
}

Status CheckDirectory(const Location& target, const Entry& present) {
  if (present.is_directory()) return Status::OK();
  ARROW_RETURN_NOT_OK(CheckWritable(target));
  return present.exists() ? Error("cannot write in {}: Not a directory", target.url) : Status::OK();
}

// Syncs each directory of a tree.
Status SyncTree(const Location& directory) {
  if (!directory.IsLocal()) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const auto entries, directory.List());
  for (const Entry& entry : entries) {
    if (entry.is_directory()) ARROW_RETURN_NOT_OK(SyncTree(directory.Child(entry.name)));
  }
  return Sync(directory);
}

}  // namespace

Status CheckStep(const FileStep& step) {
  ARROW_ASSIGN_OR_RAISE(const Entry present, Look(step.to));
  if (step.kind == Kind::kMakeDirectory) return CheckDirectory(step.to, present);
  if (step.kind == Kind::kRemove) return CheckRemove(step.to, present);
  if (step.kind == Kind::kMove && present.exists()) return Error("{} already exists", step.to.url);
  ARROW_ASSIGN_OR_RAISE(const Entry source, Look(step.from));
  if (!source.exists()) return Error("{} does not exist", step.from.url);
  if (step.kind == Kind::kGraft || step.kind == Kind::kAppend) {
    ARROW_RETURN_NOT_OK(CheckDirectory(step.to, present));
    return CheckGraft(step);
  }
  ARROW_RETURN_NOT_OK(CheckRemove(step.to, present));
  return CheckReach(step.from, step.to);
}

Result<int64_t> ShiftOf(const FileStep& append) {
  ARROW_ASSIGN_OR_RAISE(const auto present, PartNumbers(append.to, append.base_name));
  ARROW_ASSIGN_OR_RAISE(const auto staged, PartNumbers(append.from, append.base_name));
  return (present.empty() ? 0 : std::ranges::max(present) + 1) -
         (staged.empty() ? 0 : std::ranges::min(staged));
}

Location PlaceForOld(const Location& staged) {
  return staged.Parent().Child(staged.Name() + ".old");
}

Status Mover::Apply(const FileStep& step) {
  const Status done = Do(step);
  return !done.ok() && has_changed_here_ ? HalfDone(done) : done;
}

Status Mover::Do(const FileStep& step) {
  switch (step.kind) {
    case Kind::kMove:
      return Move(step.from, step.to);
    case Kind::kReplace:
      return Replace(step);
    case Kind::kGraft:
    case Kind::kAppend:
      return Graft(step);
    case Kind::kRemove:
      return Remove(step.to);
    case Kind::kMakeDirectory:
      return MakeDurableDirectory(step.to);
  }
  return Status::OK();
}

Status Mover::Apply(std::span<const FileStep> steps) {
  while (!steps.empty()) {
    const auto end = std::ranges::find_if(
        steps, [&](const FileStep& step) { return step.kind != steps[0].kind; });
    const size_t count = end - steps.begin();
    ARROW_RETURN_NOT_OK(
        ForEachIndex(count, !steps[0].to.IsLocal(), [&](size_t i) { return Apply(steps[i]); }));
    steps = steps.subspan(count);
  }
  return Status::OK();
}

// Each state on the way back is one from which the steps can still be finished.
Status Mover::Undo() {
  if (is_irreversible_) return Error("the changes cannot be undone");
  for (; !renamed_.empty(); renamed_.pop_back()) {
    ARROW_RETURN_NOT_OK(Fence());
    ARROW_RETURN_NOT_OK(renamed_.back().second.MoveTo(renamed_.back().first));
  }
  return Status::OK();
}

// A call that fails may have been carried out all the same, so these two look.
Status Mover::Rename(const Location& from, const Location& to) {
  ARROW_RETURN_NOT_OK(Fence());
  Status moved = from.MoveTo(to);
  if (from.IsLocal() && moved.ok()) has_changed_here_ = true;
  if (from.IsLocal()) return moved;
  const bool has_renames = HasRenames(from);
  if (!moved.ok()) {
    const Result<Entry> witness = (has_renames ? from : to).Stat();
    if (witness.ok() && witness->exists() == has_renames) return moved;
    if (!witness.ok()) is_irreversible_ = true;
  }
  if (!has_renames) is_irreversible_ = true;
  const std::scoped_lock lock(mutex_);
  if (!is_irreversible_) renamed_.emplace_back(from, to);
  return moved;
}

Status Mover::Remove(const Location& place) {
  if (place.IsLocal()) return place.Remove();
  ARROW_ASSIGN_OR_RAISE(const Entry present, place.Stat());
  if (!present.exists()) return Status::OK();
  // Other programs take the directory for whole while this is there.
  const bool is_piecemeal = present.is_directory() && !HasRenames(place);
  if (is_piecemeal) ARROW_RETURN_NOT_OK(Remove(place.Child(kSuccessMarker)));
  ARROW_RETURN_NOT_OK(Fence());
  Status removed = place.Remove();
  if (removed.ok() || is_piecemeal || !place.Stat().ValueOr(Entry()).exists())
    is_irreversible_ = true;
  return removed;
}

Status Mover::Move(const Location& from, const Location& to) {
  ARROW_ASSIGN_OR_RAISE(const Entry source, Look(from));
  // It was moved before a crash, or someone has removed it since.
  if (!source.exists()) {
    if (!to.IsLocal()) return Status::OK();
    ARROW_ASSIGN_OR_RAISE(const Location directory, NearestExisting(to.Parent()));
    return Sync(directory);
  }
  if (!HasRenames(from)) {
    if (!source.is_directory()) return Rename(from, to);
    ARROW_RETURN_NOT_OK(Graft({.kind = Kind::kGraft, .from = from, .to = to}));
    return from.Remove();
  }
  ARROW_RETURN_NOT_OK(MakeDurableDirectory(to.Parent()));
  if (source.is_directory() && !source.is_link) ARROW_RETURN_NOT_OK(Sync(from));
  std::unique_ptr<Lock> lock;
  if (!options_.guard.empty())
    ARROW_RETURN_NOT_OK(Lock::Take(options_.guard, Lock::Mode::kExclusive).Value(&lock));
  ARROW_ASSIGN_OR_RAISE(const Entry present, Look(to));
  if (present.exists()) return InTheWay(from, to);
  ARROW_RETURN_NOT_OK(Rename(from, to));
  lock.reset();
  return Sync(to.Parent());
}

// With renames, what was there ends up in the staging directory, and goes with it.
Status Mover::Replace(const FileStep& step) {
  const Location& staged = step.from;
  const Location& target = step.to;
  // In this order, so that what is found at the target is not the staged data itself.
  ARROW_ASSIGN_OR_RAISE(const Entry present, Look(target));
  ARROW_ASSIGN_OR_RAISE(const Entry source, Look(staged));
  if (!source.exists()) return Move(staged, target);
  if (!target.IsLocal() && source.is_file() && present.is_file()) {
    is_irreversible_ = true;
    return Rename(staged, target);
  }
  if (!HasRenames(target)) {
    ARROW_ASSIGN_OR_RAISE(const Entry emptied, PlaceForOld(staged).Stat());
    if (!emptied.exists()) {
      ARROW_RETURN_NOT_OK(Remove(target));
      ARROW_RETURN_NOT_OK(WriteWhole(PlaceForOld(staged), ""));
    }
    return Move(staged, target);
  }
  if (!present.exists()) return Move(staged, target);
  // A second exchange would bring the old data back.
  if (target.IsLocal() && present.identity == std::to_string(step.inode))
    return Sync(target.Parent());
  ARROW_RETURN_NOT_OK(Sync(staged));
  ARROW_ASSIGN_OR_RAISE(const bool is_exchanged, Exchange(staged, target));
  if (is_exchanged) has_changed_here_ = true;
  return is_exchanged ? Sync(target.Parent()) : SwapByRenames(staged, target, present);
}

// The record covers the moment between the two. The first cannot be done twice, even by a process
// that wakes after another has finished for it: its place is taken then, or its directory gone.
Status Mover::SwapByRenames(const Location& staged, const Location& target, const Entry& present) {
  const Location old = PlaceForOld(staged);
  ARROW_ASSIGN_OR_RAISE(const Entry earlier, Look(old));
  if (earlier.exists()) {
    // Another program has made the directory again, since a crash.
    if (!present.is_directory()) return InTheWay(staged, target);
    ARROW_ASSIGN_OR_RAISE(const auto entries, target.List());
    if (!entries.empty()) return InTheWay(staged, target);
    ARROW_RETURN_NOT_OK(Remove(target));
  } else {
    ARROW_RETURN_NOT_OK(Rename(target, old));
    ARROW_RETURN_NOT_OK(Sync(target.Parent()));
  }
  Status moved = Move(staged, target);
  if (!moved.ok() && target.IsLocal() && Move(old, target).ok()) has_changed_here_ = false;
  return moved;
}

// The syncs come in two rows, in each of which the first does the work of all.
Status Mover::Graft(const FileStep& step) {
  ARROW_ASSIGN_OR_RAISE(const Entry source, Look(step.from));
  if (!source.exists()) return Status::OK();
  const bool has_renames = HasRenames(step.to);
  if (has_renames) ARROW_RETURN_NOT_OK(MakeDurableDirectory(step.to));
  ARROW_RETURN_NOT_OK(SyncTree(step.from));
  ARROW_ASSIGN_OR_RAISE(GraftPlan plan, PlanGraft(step, /*file_by_file=*/!has_renames));
  const auto rename = [&](std::span<const Scion> scions) {
    return ForEachIndex(scions.size(), !step.to.IsLocal(), [&](size_t i) {
      const Scion& scion = scions[i];
      return scion.is_blocked ? InTheWay(scion.from, scion.to) : Rename(scion.from, scion.to);
    });
  };
  const auto markers = std::ranges::stable_partition(
      plan.scions, [](const Scion& scion) { return scion.to.Name() != kSuccessMarker; });
  ARROW_RETURN_NOT_OK(rename({plan.scions.begin(), markers.begin()}));
  for (const Scion& stock : plan.stocks) {
    if (stock.is_empty && !has_renames) ARROW_RETURN_NOT_OK(stock.to.MakeDirectory());
  }
  ARROW_RETURN_NOT_OK(rename(markers));
  for (const Scion& stock : plan.stocks) ARROW_RETURN_NOT_OK(Sync(stock.to));
  return Status::OK();
}

}  // namespace ladle
