// Saved jobs and their watermarks. docs/saved-jobs.md has their format.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "engine/run.h"
#include "fs/hadoop_configuration.h"
#include "jobs/workspace.h"

namespace ladle {

// A command line, as it was typed. Unlike a JobSpec, its meaning is the same in every release.
struct SavedJob {
  std::string name;
  std::string tool;
  Properties flags;  // By their long names. One that takes no value has the empty string.
  Properties properties;
  Properties connection_parameters;
  std::vector<std::string> extra;  // The words after --.
  bool asks_for_password = false;
  std::optional<std::string> last_value;

  bool operator==(const SavedJob& other) const = default;
};

// With a mask in the place of each secret.
SavedJob WithoutSecrets(SavedJob job);

// The right to run a job. While it lives, no other can be had for that job.
struct ClaimedJob {
  SavedJob job;
  std::string id;
  std::string folder;  // Of its store. Empty for the workspace's own.
  std::unique_ptr<Lock> lock;

  Step SaveWatermarkStep(const std::string& watermark) const;
};

class JobStore {
 public:
  // The workspace's own, or the one that its settings give for the URL of a Sqoop metastore.
  static Result<JobStore> Open(Workspace& workspace, const std::optional<std::string>& metastore);

  Result<std::vector<std::string>> Names();
  // Without its secrets, and so without need of the key. Nothing if there is none.
  Result<std::optional<SavedJob>> Find(std::string_view name);

  Status Create(const SavedJob& job);
  // These two fail if the job is running, or if there is none.
  Status Delete(std::string_view name);
  Result<ClaimedJob> Claim(std::string_view name);

 private:
  JobStore(Workspace& workspace, std::filesystem::path folder)
      : workspace_(&workspace), folder_(std::move(folder)) {}

  Store& store() const { return other_ ? *other_ : *workspace_->store; }
  // Leaves `job` empty.
  Result<ClaimedJob> LockJob(std::string_view name);
  Status SettleLastRun(const std::string& id);

  Workspace* workspace_;
  std::filesystem::path folder_;
  std::unique_ptr<Store> other_;
};

// `what` is "job" or "link".
Status CheckStoredName(std::string_view what, std::string_view name);

// Sets a FROM input of a Sqoop 2 job, and the files that it has seen. Any command may have to
// finish such a step, which is why it is here.
Step SaveSqoop2WatermarkStep(int64_t job, std::string_view input, const nlohmann::json& value,
                             std::string_view seen_files);
std::string SubjectOfSqoop2Job(int64_t job);

void AddSavedJobStepHandlers(Journal& journal);

}  // namespace ladle
