#include "jobs/resume/keeper.h"

#include <algorithm>
#include <utility>

#include "base/version.h"
#include "engine/other_runs.h"
#include "engine/sieve.h"
#include "jobs/resume/identity.h"
#include "jobs/resume/staged_files.h"

namespace ladle {
namespace {

using State = KeptRun::State;

// Without --resume, a job keeps nothing until it has shown itself to be a big one, or a slow one.
constexpr int64_t kBigJobBytes = int64_t{16} << 20;
constexpr std::chrono::seconds kBigJobTime(1);
constexpr std::chrono::seconds kSlowJobTime(60);

// Tasks of the killed run may still be writing, under the numbers of their attempts.
constexpr int kAttemptsPerRun = 1000;

// A saved job or a scheduler's script cannot easily leave the flag out.
std::string Remedy(const KeptRun& run) {
  return fmt::format("start over: leave out --resume, or first run ladle resumable --discard {}",
                     run.id);
}

bool Loads(const JobSpec& spec) {
  return std::holds_alternative<DatabaseOutput>(spec.to) ||
         std::holds_alternative<DatabaseTarget>(spec.to);
}

bool Matters(const KeptRun& run) { return run.receipts > 0 || run.state != State::kOpen; }

// Scripts remove their directories before they import them again.
bool IsTargetGone(const Attempt& attempt) {
  const FileSystems& file_systems = attempt.workspace.file_systems;
  const auto* directory = std::get_if<DirectoryOutput>(&attempt.spec.to);
  const auto* files = std::get_if<dataset::TargetSpec>(&attempt.spec.to);
  if (directory == nullptr && files == nullptr) return false;
  const Result<Location> place = directory != nullptr ? file_systems.Resolve(directory->path)
                                                      : file_systems.ResolveLocal(files->path);
  const Result<Entry> entry = place.Map([](const Location& found) { return found.Stat(); });
  return entry.ok() && !entry->exists();
}

Status IsRunning(const KeptRun& run) {
  return Error("--resume: another command is writing {} now; wait for it, or stop it", run.target);
}

Status CannotResume(const KeptRun& run, std::string_view why) {
  return Error("--resume: since the run of {} was cut off, {}; undo that, or {}", run.started, why,
               Remedy(run));
}

}  // namespace

Keeper::Keeper(const Attempt& attempt, const JobControl& control, Run& run)
    : attempt_(attempt),
      control_(control),
      run_(run),
      resumes_(attempt.spec.running.resume),
      runs_(*attempt.workspace.store) {}

Result<std::optional<Transferred>> Keeper::Begin() {
  if (run_.is_rehearsal()) return std::nullopt;
  ARROW_ASSIGN_OR_RAISE(own_,
                        Identify(attempt_.spec, control_, attempt_.workspace, attempt_.rules.zone));
  if (!own_) return std::nullopt;
  ARROW_ASSIGN_OR_RAISE(const auto others, runs_.List(own_->job));
  if (others.empty() && !resumes_) return std::nullopt;
  const Journal& journal = run_.journal();
  // An unfinished commit decides whether its run has published.
  for (const KeptRun& other : others)
    ARROW_RETURN_NOT_OK(SettleRun(journal, other.id, attempt_.stop));
  if (resumes_)
    source_files_ = StampOfSourceFiles(attempt_.spec, attempt_.workspace, attempt_.stop);

  ARROW_ASSIGN_OR_RAISE(auto turn, runs_.TakeTurn());
  ARROW_ASSIGN_OR_RAISE(const std::optional<KeptRun> earlier, FindEarlier());
  if (earlier) return GoOnFrom(*earlier);
  if (resumes_) {
    ARROW_RETURN_NOT_OK(Announce(run_));
    own_->id = run_.id();
    ARROW_RETURN_NOT_OK(runs_.Add(*own_));
    is_listed_ = true;
  }
  turn.reset();
  // Their room may be needed.
  for (const KeptRun& other : others)
    ARROW_RETURN_NOT_OK(SettleRun(journal, other.id, attempt_.stop));
  return std::nullopt;
}

// Forgets the job's dead runs, unless one is to be resumed.
Result<std::optional<KeptRun>> Keeper::FindEarlier() {
  ARROW_ASSIGN_OR_RAISE(auto others, runs_.List(own_->job));
  std::vector<KeptRun> dead;
  for (KeptRun& other : others) {
    const bool is_same = resumes_ && other.command == own_->command;
    ARROW_ASSIGN_OR_RAISE(const bool is_alive, IsAlive(run_.journal(), other.id, is_same));
    if (is_alive && is_same) return IsRunning(other);
    if (!is_alive) dead.push_back(std::move(other));
  }
  if (resumes_) {
    for (const KeptRun& other : dead) {
      if (Matters(other) && other.release != Version()) {
        return Error("--resume: Ladle {} began the run of {}; go on with that release, or {}",
                     other.release, other.started, Remedy(other));
      }
      if (Matters(other) && other.command == own_->command &&
          !(other.state == State::kPublished && IsTargetGone(attempt_)))
        return other;
    }
    for (const KeptRun& other : dead) {
      if (other.receipts > 0 || other.state == State::kCommitting)
        return CannotResume(other, Differences(other.command, own_->command));
    }
  }
  for (const KeptRun& other : dead) {
    ARROW_RETURN_NOT_OK(runs_.Forget(other.id));
    if (other.receipts == 0) continue;
    Tell(
        fmt::format("The run of {} was cut off with {} of {} splits done. Without --resume, those "
                    "are discarded.",
                    other.started, other.receipts, other.splits));
  }
  return std::nullopt;
}

Result<std::optional<Transferred>> Keeper::GoOnFrom(const KeptRun& earlier) {
  if (earlier.state == State::kCommitting) {
    return Error(
        "--resume: the run of {} ended as it committed, so {} has all of its rows or none; look "
        "there, and if it has none, {}",
        earlier.started, earlier.target, Remedy(earlier));
  }
  ARROW_ASSIGN_OR_RAISE(plan_, runs_.PlanOf(earlier.id));
  if (earlier.state == State::kPublished) {
    // To succeed would tell a script that today's files are loaded.
    if (!source_files_ || source_files_ != plan_.source_files) {
      return Error(
          "--resume: the run of {} had published {}, but its input may not be this one; to load "
          "this too, {}",
          earlier.started, earlier.target, Remedy(earlier));
    }
    ARROW_RETURN_NOT_OK(control_.series.empty() ? runs_.Forget(earlier.id)
                                                : runs_.JoinSeries(earlier.id, control_.series));
    attempt_.rules.summary->Note(fmt::format(
        "Nothing was left to resume: the run of {} had published {}, as of its own point in time.",
        earlier.started, earlier.target));
    if (attempt_.spec.running.max_bad_rows > 0)
      attempt_.rules.summary->Note("If that run set rows aside, they are in its file of bad rows.");
    return Transferred{.increment = plan_.increment, .was_done = true};
  }
  ARROW_ASSIGN_OR_RAISE(const bool is_taken, run_.TakeOver(earlier.id));
  if (!is_taken) return IsRunning(earlier);
  own_->id = earlier.id;
  earlier_ = earlier;
  is_listed_ = true;
  kept_ = found_ = earlier.receipts;
  return std::nullopt;
}

void Keeper::Adjust(PinRequest& request) const {
  const JobSpec& spec = attempt_.spec;
  request.for_resuming = resumes_ && !Loads(spec) && spec.merge_key.empty() &&
                         !std::holds_alternative<hbase::PutSpec>(spec.to);
  request.increment = plan_.increment;
}

std::string Keeper::ObstacleOf(const Bookmark& mark, const Stage& stage) const {
  const JobSpec& spec = attempt_.spec;
  if (Loads(spec)) return "a load that is cut off is rolled back";
  if (!spec.merge_key.empty() || std::holds_alternative<MergeInput>(spec.from))
    return "a merge must see all keys at once";
  if (stage.staging == Stage::Staging::kLasting) return mark.obstacle;
  if (std::holds_alternative<dataset::TargetSpec>(spec.to))
    return "its target is written in one piece; copy to a directory, without --partition-by";
  return "its target keeps no splits";
}

Result<Resumption::Work> Keeper::Divide(Snapshot& snapshot, const Sink& sink, const Stage& stage,
                                        int readers) {
  const bool is_lasting = stage.staging == Stage::Staging::kLasting;
  const Bookmark mark = is_lasting ? snapshot.Mark() : Bookmark();
  const std::string obstacle = ObstacleOf(mark, stage);
  if (earlier_ && !obstacle.empty())
    return CannotResume(*earlier_, "this has changed: " + obstacle);
  if (own_ && obstacle.empty()) sink_ = &sink;
  Fingerprints input = sink_ != nullptr ? InputOf(mark, snapshot.schema(), stage) : Fingerprints();
  if (earlier_) return Resume(snapshot, mark, input);

  Work work;
  const bool is_fine = resumes_ && obstacle.empty();
  ARROW_ASSIGN_OR_RAISE(work.splits,
                        is_fine ? snapshot.DivideFinely(readers) : snapshot.Divide(readers));
  plan_ = {.input = std::move(input), .increment = snapshot.increment()};
  plan_.source_files = source_files_;
  if (sink_ != nullptr) plan_.splits = work.splits;
  if (is_listed_) ARROW_RETURN_NOT_OK(runs_.SetPlan(own_->id, plan_));
  if (resumes_ && !is_fine) {
    Tell(fmt::format("--resume: this job always starts over, since {}.", obstacle));
  } else if (resumes_ && !run_.is_rehearsal()) {
    Tell(fmt::format(
        "--resume: nothing was kept of an earlier run, so this one starts afresh.{}",
        mark.caveat.empty()
            ? ""
            : " An import needs the flag from its first run on, to be sure of key ranges."));
  }
  return work;
}

Result<Resumption::Work> Keeper::Resume(Snapshot& snapshot, const Bookmark& mark,
                                        const Fingerprints& input) {
  if (input != plan_.input) return CannotResume(*earlier_, Differences(plan_.input, input));
  ARROW_RETURN_NOT_OK(runs_.CountResumption(own_->id));
  ARROW_ASSIGN_OR_RAISE(auto receipts, runs_.ReceiptsOf(own_->id));
  Work work = {.first_attempt = (earlier_->resumed + 1) * kAttemptsPerRun};
  ARROW_ASSIGN_OR_RAISE(
      work.done, KeepWhole(std::move(receipts), *sink_, run_, attempt_.workspace.file_systems));
  for (const Split& split : plan_.splits) {
    if (!std::ranges::binary_search(work.done, split.index, {}, &Receipt::split))
      work.splits.push_back(split);
  }
  snapshot.Adopt(work.splits);
  finished_ = kept_ = found_ = static_cast<int>(work.done.size());

  std::string note = fmt::format("Resumed the run of {}, which had done {} of {} splits.",
                                 earlier_->started, found_, plan_.splits.size());
  if (const int spoilt = earlier_->receipts - found_; spoilt > 0)
    note += fmt::format(" The files of {} more were gone or changed.", spoilt);
  if (!mark.caveat.empty() && found_ > 0 && !work.splits.empty()) {
    note += fmt::format(" The result joins {} points in time. {}",
                        earlier_->resumed == 0 ? "two" : "two or more", mark.caveat);
  }
  attempt_.rules.summary->Note(std::move(note));
  return work;
}

bool Keeper::IsWorthKeeping() const {
  const auto time = std::chrono::steady_clock::now() - start_;
  const bool is_long = time >= (bytes_ >= kBigJobBytes ? kBigJobTime : kSlowJobTime);
  return is_listed_ || (is_long && std::cmp_less(finished_, plan_.splits.size()));
}

// A receipt that cannot be kept only costs a later run its split.
void Keeper::Keep(const Receipt& receipt) {
  if (sink_ == nullptr) return;
  std::unique_lock lock(mutex_);
  ++finished_;
  bytes_ += receipt.bytes;
  unrecorded_.push_back(receipt);
  if (!IsWorthKeeping()) return;
  std::vector<Receipt> due = std::exchange(unrecorded_, {});
  lock.unlock();
  std::vector<KeptReceipt> stamped;
  for (Receipt& each : due) {
    const auto stamp = StampOfStaged(sink_->StagedFiles(each), attempt_.workspace.file_systems);
    if (stamp.ok()) stamped.push_back({std::move(each), *stamp});
  }
  lock.lock();
  std::ignore = Record(stamped);
}

Status Keeper::Record(const std::vector<KeptReceipt>& receipts) {
  if (!store_) ARROW_RETURN_NOT_OK(Store::Open(attempt_.workspace.settings.home).Value(&store_));
  KeptRuns runs(*store_);
  if (!is_listed_) {
    own_->id = run_.id();
    ARROW_RETURN_NOT_OK(
        store_->Transact([&] { return runs.Add(*own_) & runs.SetPlan(own_->id, plan_); }));
    is_listed_ = true;
  }
  for (const KeptReceipt& receipt : receipts) {
    ARROW_RETURN_NOT_OK(runs.AddReceipt(own_->id, receipt));
    ++kept_;
  }
  return Status::OK();
}

Result<std::vector<Step>> Keeper::BeginPublishing() {
  if (!is_listed_) return std::vector<Step>();
  ARROW_RETURN_NOT_OK(runs_.DropReceipts(own_->id));
  kept_ = 0;
  return std::vector{KeptRuns::PublishedStep(own_->id)};
}

Status Keeper::BeforeCommit() {
  is_committing_ = is_listed_;
  return is_listed_ ? runs_.SetState(own_->id, State::kCommitting) : Status::OK();
}

// What cannot be written here is put right by the next run of the job, or by age.
std::string Keeper::End(const Status& outcome) {
  if (!is_listed_) return "";
  if (outcome.ok()) {
    std::ignore = resumes_ && !control_.series.empty() ? runs_.JoinSeries(own_->id, control_.series)
                                                       : runs_.Forget(own_->id);
    return "";
  }
  const bool was_cut_off = outcome.IsCancelled() || IsTransient(outcome);
  // Each of these is sure to have committed nothing.
  if (is_committing_ && (was_cut_off || IsRolledBack(outcome)))
    std::ignore = runs_.Forget(own_->id);
  // With no split left to do, another run would only fail alike.
  const bool has_work = std::cmp_less(finished_, plan_.splits.size());
  if (!was_cut_off && !(resumes_ && has_work)) {
    std::ignore = runs_.DropReceipts(own_->id);
    kept_ = 0;
  }
  if (kept_ == 0 || (earlier_ && finished_ == 0)) return "";
  return fmt::format(
      "{} of {} splits are kept, and the same command with --resume goes on from them", kept_,
      plan_.splits.size());
}

void Keeper::Tell(const std::string& notice) const {
  if (control_.on_notice) control_.on_notice(notice);
}

}  // namespace ladle
