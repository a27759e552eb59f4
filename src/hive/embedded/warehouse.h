// Runs HiveQL in this process, over Ladle's own catalog or a metastore.
#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/record_batch.h>

#include "base/loss.h"
#include "base/settings.h"
#include "base/status.h"
#include "base/summary.h"
#include "engine/run.h"
#include "fs/file_systems.h"
#include "hive/embedded/configuration.h"
#include "hive/syntax/statement.h"
#include "values/type.h"

namespace ladle::hive {

class Rehearsal;

namespace embedded {
struct Additions;
class Attempt;
class Delegate;
}  // namespace embedded

// Takes the rows of a query, a SHOW or a DESCRIBE.
class Results {
 public:
  virtual ~Results() = default;

  // The columns have the names that a header shows. `constants` is for PrintRows().
  virtual Status Start(const Schema& columns, std::vector<bool> constants) = 0;
  virtual Status Write(const arrow::RecordBatch& batch) = 0;

  // Says where data went. It holds only if the statement goes on to succeed.
  virtual void Report(std::string line) = 0;
};

// One session. For one thread.
class Warehouse {
 public:
  // All of these must outlive the warehouse.
  struct Surroundings {
    const Settings& settings;
    const FileSystems& file_systems;
    const Journal& journal;
    const Configuration& configuration;
    Allowances allowed;              // Besides those of the settings.
    Rehearsal* rehearsal = nullptr;  // If set, statements are only rehearsed.
  };

  explicit Warehouse(const Surroundings& surroundings);
  ~Warehouse();

  // Makes all of the statement's changes, or none. A failure may carry Hive's error number.
  Status Execute(const Statement& statement, Results& results,
                 const std::shared_ptr<Summary>& summary, const std::stop_token& stop);

  // The same for `text`, of which `parsed` is the outcome. With a metastore, what Ladle cannot
  // parse or do goes to HiveServer2, if the settings name one. A rehearsal of that fails as
  // NotImplemented.
  Status Run(std::string_view text, const Result<Statement>& parsed, Results& results,
             const std::shared_ptr<Summary>& summary, const std::stop_token& stop);

  // ADD FILE. A bare path is on this machine.
  Status AddFile(std::string_view typed);
  // LIST FILES and DELETE FILE.
  std::vector<std::string> AddedFiles() const;
  void ForgetFile(std::string_view path);

  const std::string& database() const { return database_; }

 private:
  struct Engine;

  Status Try(const Statement& statement, embedded::Attempt& attempt,
             std::shared_ptr<Summary> summary, std::stop_token stop);

  Surroundings surroundings_;
  std::string database_ = "default";
  std::unique_ptr<embedded::Additions> additions_;
  std::unique_ptr<Engine> engine_;
  std::unique_ptr<embedded::Delegate> delegate_;
};

}  // namespace ladle::hive
