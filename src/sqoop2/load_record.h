// A database commits by itself, just before the watermark moves. This keeps the two in step.
#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "jobs/workspace.h"
#include "sql/login.h"
#include "sql/witness.h"

namespace ladle::sqoop2 {

// What the store has of a job's latest load. It needs the job's lock.
class LoadRecord {
 public:
  LoadRecord(Workspace& workspace, int64_t job, Login login)
      : workspace_(workspace), job_(std::to_string(job)), login_(std::move(login)) {}

  // Before a load.
  Status Begin(const TableName& target, const std::stop_token& stop);
  // Last in its transaction. Until `save` is applied, or Settle() knows better, or the job is
  // updated, the job then refuses to run.
  Status MarkUnsure(Connection& connection, const Step& save, const std::string& last_value);
  // After it, in this process or a later one: moves the watermark if the rows have been committed
  // without it, and clears up. Tells whether they have, if it finds that out.
  Result<std::optional<bool>> Settle(const std::stop_token& stop);

 private:
  Result<std::unique_ptr<Connection>> Connect(const std::stop_token& stop);
  Status Write(const Step& save, const std::string& unsure_value);
  Status Change(std::string_view assignment);

  Workspace& workspace_;
  std::string job_;
  Login login_;
  std::unique_ptr<Database> database_;
  Witness witness_;
  bool can_sign_ = false;
};

}  // namespace ladle::sqoop2
