// Links and jobs in the store. docs/sqoop2-connectors.md has their format.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "jobs/workspace.h"
#include "sqoop2/model.h"

namespace ladle::sqoop2 {

// A job with all that its run needs, secrets included. While it lives, nobody else can run, change
// or delete that job.
struct ClaimedJob {
  Job job;
  Link from;
  Link to;
  // What the last run of NEW_FILES found in the directory.
  std::optional<std::string> seen_files;
  std::unique_ptr<Lock> lock;
};

// For one thread, and cheap to make. Failures have the codes of model.h: a name that is not there
// is kNoSuchEntity, and forms that are not the connector's are kInvalidRequest.
//
// Of what is posted only the name, the forms, and the connector or the links count; and `enabled`,
// on creation, and a job's update date, on an update. Nothing is saved if the validation has an
// error. Links come out without secrets.
class Repository {
 public:
  explicit Repository(Workspace& workspace) : workspace_(workspace), store_(*workspace.store) {}

  // In the order of their creation.
  Result<std::vector<Link>> Links();
  Result<Link> FindLink(std::string_view name);
  // These two try to connect to a database, which may take some seconds.
  Result<Validation> CreateLink(const Link& posted, std::string_view user);
  // May rename it. Keeps the secrets that were left out, unless the address has changed.
  Result<Validation> UpdateLink(std::string_view name, const Link& posted, std::string_view user);
  Status EnableLink(std::string_view name, bool enabled);
  Status DeleteLink(std::string_view name);

  // With its secrets, so only for connecting.
  Result<Link> WholeLink(std::string_view name);
  // What CreateLink() would save, or UpdateLink() of `name` if there is one. Only for connecting.
  Result<Link> WholeLink(const Link& posted, std::optional<std::string_view> name);

  Result<std::vector<Job>> Jobs();
  Result<Job> FindJob(std::string_view name);
  Result<Validation> CreateJob(const Job& posted, std::string_view user);
  Status EnableJob(std::string_view name, bool enabled);
  // These two fail with kJobInUse while it runs. An update may rename it, and give it other links.
  Result<Validation> UpdateJob(std::string_view name, const Job& posted, std::string_view user);
  Status DeleteJob(std::string_view name);

  // The job, unless it or one of its links is disabled.
  Result<Job> FindJobToStart(std::string_view name);
  // Also fails with kAlreadyRunning.
  Result<ClaimedJob> Claim(std::string_view name);
  // Finishes the commit of a run that was killed, and gives `claimed` the watermark after that.
  Status CatchUp(ClaimedJob& claimed);

 private:
  Result<Validation> SaveLink(const Link& link, std::string_view user);
  Result<Validation> SaveJob(const Job& job, bool keeps_seen_files, std::string_view user);
  Result<Job> Declared(const Job& posted);
  Result<std::unique_ptr<Lock>> LockJob(const Job& job, ErrorCode if_running);
  Status SettleLastRun(const Job& job);

  Workspace& workspace_;
  Store& store_;
};

}  // namespace ladle::sqoop2
