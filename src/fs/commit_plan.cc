#include "fs/commit_plan.h"

#include <algorithm>
#include <map>
#include <set>

#include "fs/batches.h"
#include "fs/removal_check.h"
#include "fs/staging.h"

namespace ladle {
namespace {

using Kind = FileStep::Kind;

bool IsUnder(const Location& place, const Location& directory) {
  return place.Child("").url.starts_with(directory.Child("").url);
}

// Claims the entry of the desk's directory that holds all the targets, or else all the directory.
void AddClaim(const Location& desk, std::vector<FileStep> steps, const Run& run,
              Publication& publication) {
  std::set<std::string> tops;
  for (const FileStep& step : steps) tops.insert(TopOf(desk.Parent(), step.to));
  const Location file = ClaimFile(desk.Parent(), tops.size() == 1 ? *tops.begin() : "");
  const auto same = std::ranges::find(publication.targets, file.url,
                                      [](const Claimed& one) { return one.claim.file.url; });
  if (same != publication.targets.end()) {
    std::ranges::move(steps, std::back_inserter(same->steps));
    return;
  }
  publication.targets.push_back({{file, HolderName(run.id()), desk.Name()}, std::move(steps)});
}

// What a step's own staging directory is, if a claim there can cover it.
std::optional<Location> DeskFor(const FileStep& step) {
  if (!step.has_source()) return std::nullopt;
  std::optional<Location> staging = StagingDirectoryOf(step.from);
  return staging && IsUnder(step.to, staging->Parent()) ? staging : std::nullopt;
}

// One file that takes a free name, or another file's.
Result<bool> IsOneCall(const FileStep& step) {
  if (step.kind != Kind::kMove && step.kind != Kind::kReplace) return false;
  ARROW_ASSIGN_OR_RAISE(const auto entries, StatEach(std::vector{step.from, step.to}));
  return entries[0].is_file() && !entries[1].is_directory();
}

// How each remote step is to be done, by its index in the commit.
class Sorter {
 public:
  void Add(size_t index, FileStep step) {
    if (step.kind == Kind::kRemove) removed_.insert(step.to.url);
    steps_.emplace(index, std::move(step));
  }

  // Takes the steps that come out of staging.
  Result<Publication> TakeStaged(const Run& run) {
    Publication publication;
    if (steps_.size() == 1) {
      ARROW_ASSIGN_OR_RAISE(const bool is_one_call, IsOneCall(steps_.begin()->second));
      if (is_one_call) return publication;
    }
    std::map<std::string, std::pair<Location, std::vector<FileStep>>> desks;
    std::erase_if(steps_, [&](const auto& indexed) {
      const std::optional<Location> desk = DeskFor(indexed.second);
      if (!desk) return false;
      desks[desk->url].first = *desk;
      desks[desk->url].second.push_back(indexed.second);
      return true;
    });
    for (auto& [url, desk] : desks) AddClaim(desk.first, std::move(desk.second), run, publication);
    return publication;
  }

  // Takes the removals of directories that go file by file, and tells where the first one was.
  Result<Publication> TakeSlowRemovals(Run& run, Publication& staged, size_t& position) {
    std::erase_if(steps_, [&](const auto& indexed) { return IsNeedless(indexed.second); });
    std::vector<size_t> indexes;
    std::vector<Location> places;
    for (const auto& [index, step] : steps_) {
      if (step.kind != Kind::kRemove || step.to.file_system->has_renames()) continue;
      indexes.push_back(index);
      places.push_back(step.to);
    }
    ARROW_ASSIGN_OR_RAISE(const auto entries, StatEach(places));
    std::map<std::string, std::vector<FileStep>> siblings;
    for (size_t i = 0; i < places.size(); ++i) {
      if (!entries[i].is_directory()) continue;
      if (siblings.empty()) position = indexes[i];
      siblings[places[i].Parent().url].push_back(std::move(steps_.extract(indexes[i]).mapped()));
    }
    Publication publication;
    for (auto& [url, steps] : siblings) {
      const bool has_staging = std::ranges::any_of(
          staged.targets, [&](const Claimed& one) { return one.claim.directory().url == url; });
      ARROW_ASSIGN_OR_RAISE(const Location desk, MakeStagingDirectory(steps[0].to, run));
      // There the two might need one and the same claim.
      AddClaim(desk, std::move(steps), run, has_staging ? staged : publication);
    }
    return publication;
  }

  // What the steps that are left would remove.
  std::vector<Location> Removals() const {
    std::vector<Location> places;
    for (const auto& [index, step] : steps_) {
      if (step.kind == Kind::kRemove) places.push_back(step.to);
    }
    return places;
  }

  // Null if it has been taken.
  const FileStep* Find(size_t index) const {
    const auto found = steps_.find(index);
    return found == steps_.end() ? nullptr : &found->second;
  }

 private:
  // Whether it removes what goes with a directory above it.
  bool IsNeedless(const FileStep& step) const {
    for (Location up = step.to; step.kind == Kind::kRemove && !up.IsRoot();) {
      up = up.Parent();
      if (removed_.contains(up.url)) return true;
    }
    return false;
  }

  std::map<size_t, FileStep> steps_;
  std::set<std::string> removed_;
};

}  // namespace

Result<std::vector<CommitPart>> PlanCommit(const std::vector<Step>& steps, const Resolver& resolve,
                                           Run& run) {
  Sorter sorter;
  std::vector<bool> is_remote(steps.size());
  size_t first_of_files = steps.size();
  for (size_t i = 0; i < steps.size(); ++i) {
    if (!FileStep::Kinds().contains(steps[i].kind)) continue;
    first_of_files = std::min(first_of_files, i);
    ARROW_ASSIGN_OR_RAISE(FileStep step, FileStep::Of(steps[i], resolve));
    is_remote[i] = !step.to.IsLocal();
    if (is_remote[i]) sorter.Add(i, std::move(step));
  }
  ARROW_ASSIGN_OR_RAISE(Publication staged, sorter.TakeStaged(run));
  size_t first_removal = 0;
  ARROW_ASSIGN_OR_RAISE(const Publication removals,
                        sorter.TakeSlowRemovals(run, staged, first_removal));
  // By the time a removal is refused, a catalog has forgotten the table for good.
  if (std::ranges::count(is_remote, false) > 0)
    ARROW_RETURN_NOT_OK(CheckRemovalRights(sorter.Removals(), run));

  std::vector<CommitPart> parts;
  for (size_t i = 0; i < steps.size(); ++i) {
    if (i == first_of_files && !staged.targets.empty()) parts.emplace_back(staged);
    if (i == first_removal && !removals.targets.empty()) parts.emplace_back(removals);
    if (!is_remote[i]) parts.emplace_back(steps[i]);
    if (const FileStep* step = sorter.Find(i)) {
      if (parts.empty() || !std::holds_alternative<Unclaimed>(parts.back()))
        parts.emplace_back(Unclaimed());
      std::get<Unclaimed>(parts.back()).push_back(*step);
    }
  }
  return parts;
}

Result<Reach> ReachOf(std::span<FileStep* const> steps) {
  Reach reach;
  for (const FileStep* step : steps) {
    reach.places.push_back(step->to);
    if (step->has_source() && !StagingDirectoryOf(step->from)) reach.places.push_back(step->from);
    if (step->kind == Kind::kGraft || step->kind == Kind::kAppend) {
      ARROW_ASSIGN_OR_RAISE(const auto files, step->from.ListTree());
      std::set<std::string> directories;
      for (const Entry& file : files) {
        if (const size_t slash = file.name.rfind('/'); slash != std::string::npos)
          directories.insert(file.name.substr(0, slash));
      }
      for (const std::string& name : directories) reach.places.push_back(step->to.Child(name));
    } else if (step->kind == Kind::kReplace ||
               (step->kind == Kind::kRemove && !step->to.file_system->has_renames())) {
      reach.trees.push_back(step->to);
    }
  }
  return reach;
}

}  // namespace ladle
