#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "engine/resumption.h"
#include "jobs/ends.h"
#include "jobs/resume/kept_runs.h"

namespace ladle {

// Keeps the receipts of one attempt at a job, and with --resume goes on from those of an earlier
// one.
class Keeper final : public Resumption {
 public:
  // All three must outlive it.
  Keeper(const Attempt& attempt, const JobControl& control, Run& run);

  // Comes before the ends are opened. Takes over the run that is resumed, or discards it. Gives a
  // result only if that run has published.
  Result<std::optional<Transferred>> Begin();

  void Adjust(PinRequest& request) const override;
  Result<Work> Divide(Snapshot& snapshot, const Sink& sink, const Stage& stage,
                      int readers) override;
  void Keep(const Receipt& receipt) override;
  Result<std::vector<Step>> BeginPublishing() override;

  // For a database, whose commit is no step of the run's.
  Status BeforeCommit();

  // Comes before the run is destroyed. Says what is left for --resume, if anything is.
  std::string End(const Status& outcome);

  // Whether the next attempt will have less to do than this one had.
  bool has_advanced() const { return resumes_ && kept_ > found_; }

 private:
  Result<std::optional<KeptRun>> FindEarlier();
  Result<std::optional<Transferred>> GoOnFrom(const KeptRun& earlier);
  Result<Work> Resume(Snapshot& snapshot, const Bookmark& mark, const Fingerprints& input);
  std::string ObstacleOf(const Bookmark& mark, const Stage& stage) const;
  bool IsWorthKeeping() const;
  Status Record(const std::vector<KeptReceipt>& receipts);
  void Tell(const std::string& notice) const;

  const Attempt& attempt_;
  const JobControl& control_;
  Run& run_;
  const bool resumes_;  // Whether --resume was given.
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  KeptRuns runs_;
  std::optional<KeptRun> own_;      // Nothing if no such job is ever kept.
  std::optional<KeptRun> earlier_;  // The run that is taken over.
  KeptPlan plan_;
  std::optional<uint64_t> source_files_;  // As they are now, if that was needed.
  const Sink* sink_ = nullptr;            // Null unless receipts are of use.
  bool is_committing_ = false;

  // Writers may be using the workspace's store, so receipts go through another connection to it.
  std::mutex mutex_;
  std::unique_ptr<Store> store_;
  bool is_listed_ = false;
  std::vector<Receipt> unrecorded_;
  int64_t bytes_ = 0;
  int finished_ = 0;  // Counts of splits, those that were found among them.
  int kept_ = 0;
  int found_ = 0;
};

}  // namespace ladle
