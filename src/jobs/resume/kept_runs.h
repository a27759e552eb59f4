// What the store keeps of runs for --resume. A run's staging stays as long as it has receipts here.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "engine/connector.h"

namespace ladle {

// A hash for each part of a command, or of its input, by the name that a message gives the part.
using Fingerprints = std::map<std::string, uint64_t>;

struct KeptRun {
  enum class State {
    kOpen,
    kCommitting,  // A database has been asked to commit, or was about to be.
    kPublished,
  };

  std::string id;
  std::string job;           // Runs with the same one stand for each other.
  std::string target;        // For people.
  std::string release = {};  // No other reads the command, the plan or the receipts.
  Fingerprints command;
  State state = State::kOpen;
  int splits = 0;
  int receipts = 0;
  int resumed = 0;           // How often.
  std::string started = {};  // In local time.
};

struct KeptPlan {
  Fingerprints input;
  std::optional<Increment> increment;
  std::vector<Split> splits;
  std::optional<uint64_t> source_files = {};  // As StampOfSourceFiles() gives.
};

struct KeptReceipt {
  Receipt receipt;
  uint64_t stamp = 0;  // Of its files.
};

// For one thread.
class KeptRuns {
 public:
  explicit KeptRuns(Store& store) : store_(store) {}

  // Held while it is decided what becomes of a dead run.
  Result<std::unique_ptr<Lock>> TakeTurn();

  // Of one job, or of all. The oldest comes first.
  Result<std::vector<KeptRun>> List(std::string_view job = "");
  Result<KeptPlan> PlanOf(std::string_view id);
  Result<std::vector<KeptReceipt>> ReceiptsOf(std::string_view id);

  Status Add(const KeptRun& run);
  Status SetPlan(std::string_view id, const KeptPlan& plan);
  Status AddReceipt(std::string_view id, const KeptReceipt& kept);
  // These two are on disk when they return.
  Status CountResumption(std::string_view id);
  Status SetState(std::string_view id, KeptRun::State state);

  Status DropReceipts(std::string_view id);
  Status Forget(std::string_view id);

  // A command of several jobs remembers those that are published, until all are.
  Status JoinSeries(std::string_view id, std::string_view series);
  // One that `replaces` its targets remembers them only if it was cut off. Otherwise a job that
  // fails every night would keep the others from being brought up to date.
  Status EndSeries(std::string_view series, const Status& outcome, bool replaces);

  // Does so before any other host takes their staging for abandoned.
  Status ForgetOld();

  // Makes a run kPublished as part of its commit.
  static Step PublishedStep(std::string_view id);
  static void AddStepHandler(Journal& journal);

 private:
  Store& store_;
};

}  // namespace ladle
