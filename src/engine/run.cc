#include "engine/run.h"

#include <algorithm>
#include <random>
#include <ranges>
#include <thread>

#include <unistd.h>

#include "base/confinement.h"
#include "base/interrupt.h"
#include "engine/half_done.h"
#include "engine/other_runs.h"
#include "engine/subjects.h"

namespace ladle {
namespace {

// Does nothing, and holds what Run::About() was given.
constexpr std::string_view kAbout = "about";
constexpr std::chrono::milliseconds kCommitPoll(20);
constexpr int kLivenessPolls = 50;

// A file's name need not be UTF-8, which JSON text insists on and CBOR does not.
std::string Encode(const std::vector<Step>& steps) {
  if (steps.empty()) return "";
  nlohmann::json list = nlohmann::json::array();
  for (const Step& step : steps) list.push_back({{"kind", step.kind}, {"detail", step.detail}});
  std::string bytes;
  nlohmann::json::to_cbor(list, bytes);
  return bytes;
}

std::vector<Step> Decode(const std::string& bytes) {
  std::vector<Step> steps;
  if (bytes.empty()) return steps;
  for (const nlohmann::json& step : nlohmann::json::from_cbor(bytes)) {
    steps.push_back({step.at("kind"), step.at("detail")});
  }
  return steps;
}

Result<const StepHandler*> HandlerOf(const Journal& journal, const Step& step) {
  const auto found = journal.handlers.find(step.kind);
  if (found != journal.handlers.end()) return &found->second;
  return Error("this Ladle does not know the step {:?}; use the release that recorded it",
               step.kind);
}

Subjects SubjectsOf(const Journal& journal, const std::vector<Step>& steps) {
  Subjects subjects;
  for (const Step& step : steps) {
    const auto handler = journal.handlers.find(step.kind);
    if (step.kind == kAbout) {
      subjects.Add(step.detail.get<std::vector<std::string>>());
    } else if (handler != journal.handlers.end() && handler->second.subjects) {
      subjects.Add(handler->second.subjects(step.detail));
    }
  }
  return subjects;
}

Status Check(const Journal& journal, const std::vector<Step>& steps) {
  for (const Step& step : steps) {
    ARROW_ASSIGN_OR_RAISE(const StepHandler* handler, HandlerOf(journal, step));
    if (handler->check) ARROW_RETURN_NOT_OK(handler->check(step.detail));
  }
  return Status::OK();
}

Status Apply(const Journal& journal, const Step& step, Claims* claims = nullptr) {
  if (step.kind == kAbout) return Status::OK();
  if (claims != nullptr) {
    if (const std::optional<Status> applied = claims->Apply(step)) return *applied;
  }
  ARROW_ASSIGN_OR_RAISE(const StepHandler* handler, HandlerOf(journal, step));
  return handler->apply(step.detail);
}

Result<std::unique_ptr<Lock>> LockCommits(const Journal& journal, Lock::Mode mode) {
  return Lock::Take(journal.store->LockFile("commit"), mode);
}

std::filesystem::path AliveFile(const Journal& journal, std::string_view run_id) {
  return journal.store->LockFile(fmt::format("run-{}", run_id));
}

// Null if the run lives. Another command may be looking at a dead one too, so it asks again.
Result<std::unique_ptr<Lock>> TakeIfDead(const Journal& journal, std::string_view run_id,
                                         int polls) {
  for (;; --polls) {
    ARROW_ASSIGN_OR_RAISE(auto lock, Lock::TryTake(AliveFile(journal, run_id)));
    if (lock != nullptr || polls == 0) return lock;
    std::this_thread::sleep_for(kCommitPoll);
  }
}

Status RecordSteps(Store& store, std::string_view run_id, const std::vector<Step>& steps) {
  return store.Transact([&] {
    return store.Execute(
        "UPDATE intents SET steps = CAST(? AS BLOB), steps_done = 0 WHERE run_id = ?",
        {Encode(steps), run_id});
  });
}

// Needs the commit lock, or for a remote commit the run's own. Counts `done` up as it goes.
Status ApplyFrom(const Journal& journal, std::string_view run_id, const std::vector<Step>& steps,
                 size_t& done, Claims* claims = nullptr) {
  Store& store = *journal.store;
  while (done < steps.size()) {
    const Status applied = Apply(journal, steps[done], claims);
    if (applied == CalledOff()) break;
    ARROW_RETURN_NOT_OK(applied);
    if (++done == steps.size()) break;
    ARROW_RETURN_NOT_OK(store.Transact([&] {
      return store.Execute("UPDATE intents SET steps_done = ? WHERE run_id = ?",
                           {std::to_string(done), run_id});
    }));
  }
  return RecordSteps(store, run_id, {});
}

// What the store has of a run.
struct Intent {
  std::string run_id;
  std::vector<Step> steps;  // None, unless its commit is open.
  size_t done = 0;
  std::vector<Step> clean_up;
};

// Of all runs, or of one.
Result<std::vector<Intent>> ReadIntents(const Journal& journal, std::string_view run_id = "") {
  ARROW_ASSIGN_OR_RAISE(
      const auto rows,
      journal.store->Query(
          "SELECT run_id, steps, steps_done, clean_up FROM intents WHERE ? IN ('', run_id)",
          {run_id}));
  std::vector<Intent> intents;
  intents.reserve(rows.size());
  for (const Store::Row& row : rows) {
    intents.push_back(
        {row[0], Decode(row[1]), row[1].empty() ? 0 : std::stoul(row[2]), Decode(row[3])});
  }
  return intents;
}

Result<std::vector<Intent>> OpenLocalCommits(const Journal& journal) {
  ARROW_ASSIGN_OR_RAISE(auto intents, ReadIntents(journal));
  std::erase_if(intents, [&](const Intent& intent) {
    return intent.steps.empty() || SubjectsOf(journal, intent.steps).is_remote();
  });
  return intents;
}

Status Finish(const Journal& journal, std::vector<Intent> intents) {
  const ReachScope checked_by_their_runs(Reach::kAll);
  for (Intent& intent : intents) {
    if (intent.steps.empty()) continue;
    ARROW_RETURN_NOT_OK(At("an earlier command's commit cannot be finished until this is put right",
                           ApplyFrom(journal, intent.run_id, intent.steps, intent.done)));
  }
  return Status::OK();
}

// Needs the commit lock, under which any open local commit has lost its owner.
Status FinishOpenCommits(const Journal& journal) {
  ARROW_ASSIGN_OR_RAISE(auto commits, OpenLocalCommits(journal));
  return Finish(journal, std::move(commits));
}

Result<bool> HasReceipts(const Journal& journal, std::string_view run_id) {
  ARROW_ASSIGN_OR_RAISE(
      const auto rows,
      journal.store->Query("SELECT 1 FROM resumable_receipts WHERE run_id = ? LIMIT 1", {run_id}));
  return !rows.empty();
}

// Needs the run's own lock. On a failure the record stays, for the next command to try again.
Status CleanUp(const Journal& journal, std::string_view run_id) {
  const ReachScope own_litter(Reach::kAll);
  ARROW_ASSIGN_OR_RAISE(const bool can_be_resumed, HasReceipts(journal, run_id));
  if (can_be_resumed) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const auto intents, ReadIntents(journal, run_id));
  for (const Intent& intent : intents) {
    if (!intent.steps.empty()) return Status::OK();  // Its commit still needs what was staged.
    for (const Step& step : std::views::reverse(intent.clean_up))
      ARROW_RETURN_NOT_OK(Apply(journal, step));
  }
  unlink(AliveFile(journal, run_id).c_str());
  ARROW_RETURN_NOT_OK(journal.store->Execute(
      "DELETE FROM resumable WHERE run_id = ? AND state = 'open'", {run_id}));
  return journal.store->Execute("DELETE FROM intents WHERE run_id = ?", {run_id});
}

// If the run lives, it `waits` for its commit or leaves it alone.
Status RecoverRun(const Journal& journal, std::string_view run_id, bool waits,
                  const std::stop_token& stop) {
  // Holding its lock even for a moment would make it seem alive.
  ARROW_ASSIGN_OR_RAISE(const bool can_be_resumed, HasReceipts(journal, run_id));
  if (can_be_resumed) return Status::OK();
  while (true) {
    ARROW_ASSIGN_OR_RAISE(const auto dead, Lock::TryTake(AliveFile(journal, run_id)));
    ARROW_ASSIGN_OR_RAISE(auto intents, ReadIntents(journal, run_id));
    if (dead != nullptr) {
      // A local commit needs the commit lock, and so is left to Recover().
      if (!intents.empty() && SubjectsOf(journal, intents[0].steps).is_remote())
        ARROW_RETURN_NOT_OK(Finish(journal, std::move(intents)));
      // Litter that cannot be removed is no reason to stop this command.
      std::ignore = CleanUp(journal, run_id);
      return Status::OK();
    }
    if (!waits || intents.empty() || intents[0].steps.empty()) return Status::OK();
    ARROW_RETURN_NOT_OK(CheckStop(stop));
    std::this_thread::sleep_for(kCommitPoll);
  }
}

// Publishes what a run has staged, in one step. Such commits are never half done, so they go side
// by side, and wait for the disk together.
Status ApplyAlone(const Journal& journal, const StepHandler& handler, const Step& step) {
  ARROW_ASSIGN_OR_RAISE(const auto lock, HoldCommits(journal));
  if (handler.check) ARROW_RETURN_NOT_OK(handler.check(step.detail));
  Status applied = handler.apply(step.detail);
  if (!IsHalfDone(applied)) return applied;
  return Error("{}; the data was published, but a power cut could undo that", applied.message());
}

}  // namespace

Status CalledOff() { return Error("another host has called the step off"); }

std::string NewRunId() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}", random(), random());
}

Run::Run(const Journal& journal, Mode mode) : journal_(journal), mode_(mode), id_(NewRunId()) {}

Run::~Run() {
  if (alive_ != nullptr) std::ignore = CleanUp(journal_, id_);
}

Status Run::Register() {
  if (alive_ != nullptr) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(alive_, Lock::Take(AliveFile(journal_, id_), Lock::Mode::kExclusive));
  return journal_.store->Execute(
      "INSERT INTO intents (run_id, clean_up) VALUES (?, CAST(? AS BLOB))",
      {id_, Encode(clean_up_)});
}

Result<bool> Run::TakeOver(const std::string& id) {
  ARROW_ASSIGN_OR_RAISE(auto alive, TakeIfDead(journal_, id, kLivenessPolls));
  if (alive == nullptr) return false;
  ARROW_ASSIGN_OR_RAISE(auto intents, ReadIntents(journal_, id));
  if (intents.empty()) return Error("the run {} has ended; try again", id);
  id_ = id;
  clean_up_ = std::move(intents[0].clean_up);
  alive_ = std::move(alive);
  return true;
}

Status Run::CleanUpWith(Step step) {
  clean_up_.push_back(std::move(step));
  if (alive_ == nullptr) return Register();
  return journal_.store->Execute("UPDATE intents SET clean_up = CAST(? AS BLOB) WHERE run_id = ?",
                                 {Encode(clean_up_), id_});
}

Status Run::Commit(const std::vector<Step>& steps, const std::stop_token& stop) {
  if (steps.empty()) return Status::OK();
  if (is_rehearsal()) return Error("a rehearsal tried to commit; this is a fault in Ladle");
  if (const Subjects subjects = SubjectsOf(journal_, steps); subjects.is_remote())
    return CommitRemote(steps, subjects.has_local_places(), stop);
  ARROW_ASSIGN_OR_RAISE(const StepHandler* first, HandlerOf(journal_, steps[0]));
  const bool has_staged = alive_ != nullptr;
  if (has_staged && steps.size() == 1 && first->atomic)
    return ApplyAlone(journal_, *first, steps[0]);
  ARROW_RETURN_NOT_OK(Register());
  ARROW_ASSIGN_OR_RAISE(const auto lock, LockCommits(journal_, Lock::Mode::kExclusive));
  ARROW_RETURN_NOT_OK(FinishOpenCommits(journal_));
  ARROW_RETURN_NOT_OK(Check(journal_, steps));
  return RecordAndApply(steps, /*claims=*/nullptr);
}

// It can take minutes, so it does without the commit lock if it can.
Status Run::CommitRemote(const std::vector<Step>& steps, bool has_local_places,
                         const std::stop_token& stop) {
  ARROW_RETURN_NOT_OK(Register());
  std::unique_ptr<Lock> lock;
  if (has_local_places) {
    ARROW_ASSIGN_OR_RAISE(lock, LockCommits(journal_, Lock::Mode::kExclusive));
    ARROW_RETURN_NOT_OK(FinishOpenCommits(journal_));
  }
  ARROW_ASSIGN_OR_RAISE(const auto claims, journal_.claim(*this, steps, stop));
  const Status committed = [&]() -> Status {
    ARROW_RETURN_NOT_OK(Check(journal_, steps));
    ARROW_ASSIGN_OR_RAISE(std::vector<Step> planned, claims->Plan());
    if (!subjects_.empty()) planned.push_back({std::string(kAbout), subjects_});
    return RecordAndApply(planned, claims.get());
  }();
  claims->Release(is_left_open_);
  // Those who wait for the commit must not take it for a live one.
  if (is_left_open_) alive_.reset();
  return committed;
}

Status Run::RecordAndApply(const std::vector<Step>& steps, Claims* claims) {
  ARROW_RETURN_NOT_OK(RecordSteps(*journal_.store, id_, steps));
  size_t done = 0;
  Status applied = ApplyFrom(journal_, id_, steps, done, claims);
  if (applied.ok()) return applied;
  // If nothing has changed yet, the commit can still be called off.
  const bool has_begun =
      IsHalfDone(applied) || (claims != nullptr ? claims->has_begun() : done > 0);
  if (!has_begun && RecordSteps(*journal_.store, id_, {}).ok()) return applied;
  is_left_open_ = true;
  // Only the store has not heard of it. After a failure, a script would add its rows again.
  if (done == steps.size()) return Status::OK();
  // It is no longer transient, as a job that started over would add its rows twice.
  return Error("{}; the commit is recorded, and the next command will finish it",
               applied.message());
}

Status Recover(const Journal& journal) {
  ARROW_ASSIGN_OR_RAISE(const auto intents, ReadIntents(journal));
  for (const Intent& intent : intents) {
    if (SubjectsOf(journal, intent.steps).is_remote()) continue;
    if (!intent.steps.empty()) {
      ARROW_ASSIGN_OR_RAISE(const auto lock, LockCommits(journal, Lock::Mode::kExclusive));
      ARROW_RETURN_NOT_OK(FinishOpenCommits(journal));
    }
    if (!SubjectsOf(journal, intent.clean_up).is_remote())
      ARROW_RETURN_NOT_OK(RecoverRun(journal, intent.run_id, /*waits=*/false, {}));
  }
  return Status::OK();
}

Status RecoverRemote(const Journal& journal, std::span<const std::string> subjects,
                     const std::stop_token& stop) {
  ARROW_ASSIGN_OR_RAISE(const auto intents, ReadIntents(journal));
  if (intents.empty()) return Status::OK();
  Subjects wanted;
  wanted.Add(subjects);
  for (const Intent& intent : intents) {
    Subjects its = SubjectsOf(journal, intent.steps);
    if (its.is_remote() && its.Overlap(wanted)) {
      ARROW_RETURN_NOT_OK(RecoverRun(journal, intent.run_id, /*waits=*/true, stop));
      continue;
    }
    its.Add(SubjectsOf(journal, intent.clean_up).all());
    if (its.is_remote() && its.NeedOnlyServersOf(wanted))
      std::ignore = RecoverRun(journal, intent.run_id, /*waits=*/false, stop);
  }
  return Status::OK();
}

Status Announce(Run& run) {
  return run.CleanUpWith({std::string(kAbout), nlohmann::json::array()});
}

Result<bool> IsAlive(const Journal& journal, std::string_view run_id, bool waits) {
  ARROW_ASSIGN_OR_RAISE(const auto intents, ReadIntents(journal, run_id));
  if (intents.empty()) return false;
  ARROW_ASSIGN_OR_RAISE(const auto dead, TakeIfDead(journal, run_id, waits ? kLivenessPolls : 0));
  return dead == nullptr;
}

Status SettleRun(const Journal& journal, std::string_view run_id, const std::stop_token& stop) {
  // It may have died in a local commit since this command began.
  ARROW_RETURN_NOT_OK(HoldCommits(journal));
  return RecoverRun(journal, run_id, /*waits=*/true, stop);
}

Result<bool> HasUnfinishedCommit(Store& store) {
  const Journal journal = {.store = &store};
  ARROW_ASSIGN_OR_RAISE(const auto lock, LockCommits(journal, Lock::Mode::kShared));
  ARROW_ASSIGN_OR_RAISE(const auto intents, ReadIntents(journal));
  return std::ranges::any_of(intents, [](const Intent& intent) { return !intent.steps.empty(); });
}

Result<std::unique_ptr<Lock>> HoldCommits(const Journal& journal) {
  ARROW_ASSIGN_OR_RAISE(auto lock, LockCommits(journal, Lock::Mode::kShared));
  ARROW_ASSIGN_OR_RAISE(const auto commits, OpenLocalCommits(journal));
  if (commits.empty()) return lock;
  lock.reset();
  ARROW_RETURN_NOT_OK(Recover(journal));
  return HoldCommits(journal);
}

}  // namespace ladle
