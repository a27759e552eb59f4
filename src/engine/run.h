// All or nothing across files and the catalog, through an intent record in the store.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "base/status.h"
#include "store/lock.h"
#include "store/store.h"

namespace ladle {

// One change, as a plain value that a later process can carry out. Kinds and their details are
// stored, so they are part of the store's format.
struct Step {
  std::string kind;
  nlohmann::json detail;
};

struct StepHandler {
  // Whether the step can be done now. It runs under the commit lock before any step of the commit
  // is applied, so it sees none of their effects. May be empty.
  std::function<Status(const nlohmann::json&)> check;
  // Does the step. After a crash it is called again, even if it had been done in whole or in part;
  // but never once the next step has begun.
  std::function<Status(const nlohmann::json&)> apply;
  // Whether a crash leaves it done or not done. A commit of one such step needs no record.
  bool atomic = false;
  // What the step changes: a place on a server (hdfs://host/a, thrift://host), one on this machine
  // (file:/a), or a name (job:7). A commit with one on a server is *remote*: only commands about
  // its subjects wait for it or finish it, so a server that is down holds up no others. May be
  // empty.
  std::function<std::vector<std::string>(const nlohmann::json&)> subjects = {};
};

// What `apply` returns after a crash if another host has called the step off meanwhile. The
// rest of the commit is dropped.
Status CalledOff();

// Keeps other hosts away from the targets of one remote commit.
class Claims {
 public:
  virtual ~Claims() = default;

  // The steps to record, in place of those that were given and checked.
  virtual Result<std::vector<Step>> Plan() = 0;
  // Called for each of those in turn. Nothing for a step that is left to its handler.
  virtual std::optional<Status> Apply(const Step& step) = 0;
  // After a step has failed, whether it is too late to call the commit off.
  virtual bool has_begun() const = 0;
  // If the commit `is_left_open`, its recovery still needs the claims whose steps are not done.
  virtual void Release(bool is_left_open) = 0;
};

class Run;

// Ladle's store, and a handler for each kind of step.
struct Journal {
  Store* store = nullptr;
  std::map<std::string, StepHandler, std::less<>> handlers;
  // Waits until the targets of a remote commit's steps are free.
  std::function<Result<std::unique_ptr<Claims>>(Run&, const std::vector<Step>&, std::stop_token)>
      claim;
  // How long a commit on another host may give no sign of life before it counts as dead.
  std::chrono::milliseconds lease = std::chrono::seconds(20);
};

// Unique, and fit for a file name.
std::string NewRunId();

// One job or one statement that changes data. For one thread.
class Run {
 public:
  // A rehearsal changes nothing. Its Sink is prepared and written to, but never published; a
  // staging directory keeps nothing, and a database is sent no rows.
  enum class Mode { kReal, kRehearsal };

  explicit Run(const Journal& journal, Mode mode = Mode::kReal);
  // Applies the clean-up steps, unless a commit is left unfinished.
  ~Run();
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  const std::string& id() const { return id_; }
  const Journal& journal() const { return journal_; }
  bool is_rehearsal() const { return mode_ == Mode::kRehearsal; }

  // Records a step to apply when the run ends, however it ends: after a kill, the next command
  // applies it. Call this before staging what the step removes. The latest is applied first.
  Status CleanUpWith(Step step);

  // Goes on with the run `id` in place of this one, which has staged nothing. False if that lives.
  Result<bool> TakeOver(const std::string& id);

  // Those given to CleanUpWith(), also before a TakeOver().
  const std::vector<Step>& clean_up() const { return clean_up_; }

  // Counts from 0, so that a run that is taken over gives its things the same names again.
  int NextNumber() { return numbers_++; }

  // Adds to the subjects that the commit's steps have.
  void About(std::string subject) { subjects_.push_back(std::move(subject)); }

  // Checks all steps, records them and applies them in order, under a lock that keeps out other
  // commits. Once they are recorded, they will be applied, if not here then by the next command.
  // At most once.
  Status Commit(const std::vector<Step>& steps, const std::stop_token& stop = {});

 private:
  Status Register();
  Status CommitRemote(const std::vector<Step>& steps, bool has_local_places,
                      const std::stop_token& stop);
  Status RecordAndApply(const std::vector<Step>& steps, Claims* claims);

  const Journal& journal_;
  Mode mode_;
  std::string id_;
  std::vector<Step> clean_up_;
  std::vector<std::string> subjects_;
  std::unique_ptr<Lock> alive_;
  bool is_left_open_ = false;
  int numbers_ = 0;
};

// Finishes the commits of dead runs and cleans up after them, where that takes no server. Every
// command starts with this.
Status Recover(const Journal& journal);

// Finishes, or waits for, the remote commits that have one of `subjects`, or one above or under it.
// Also does what it can for other dead runs that need only the servers of `subjects`.
Status RecoverRemote(const Journal& journal, std::span<const std::string> subjects,
                     const std::stop_token& stop = {});

// Whether a dead run has left a commit unfinished.
Result<bool> HasUnfinishedCommit(Store& store);

// While the result lives no local commit is half done, so a reader can take a whole picture of the
// catalog and its files. Hold it briefly, and never across a Commit() of this thread.
Result<std::unique_ptr<Lock>> HoldCommits(const Journal& journal);

}  // namespace ladle
