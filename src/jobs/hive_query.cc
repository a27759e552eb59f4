// A statement pushes its rows, and a Source is asked for them. So the statement has a thread.
#include "jobs/hive_query.h"

#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/interrupt.h"
#include "hive/embedded/catalog_context.h"
#include "hive/embedded/warehouse.h"
#include "hive/syntax/parser.h"
#include "sql/dialect.h"

namespace ladle {
namespace {

// Holds one batch, which the statement waits to have used before it makes the next.
class Handover final : public hive::Results {
 public:
  explicit Handover(std::stop_token abandoned) : abandoned_(std::move(abandoned)) {}

  Status Start(const Schema& columns, std::vector<bool> /*constants*/) override {
    const std::scoped_lock lock(mutex_);
    columns_ = columns;
    changed_.notify_all();
    return Status::OK();
  }

  Status Write(const arrow::RecordBatch& batch) override {
    std::unique_lock lock(mutex_);
    offered_ = batch.Slice(0);
    is_in_use_ = true;
    changed_.notify_all();
    changed_.wait(lock, abandoned_, [this] { return !is_in_use_; });
    return CheckStop(abandoned_);
  }

  void Report(std::string /*line*/) override {}

  void End(Status outcome) {
    const std::scoped_lock lock(mutex_);
    outcome_ = std::move(outcome);
    changed_.notify_all();
  }

  Result<Schema> AwaitColumns(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, stop, [this] { return columns_ || outcome_; });
    if (columns_) return *columns_;
    return CheckStop(stop) & outcome_.value_or(Status::OK()) & Error("the query gives no rows");
  }

  Result<Batch> Next(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    if (offered_ == nullptr) is_in_use_ = false;
    changed_.notify_all();
    changed_.wait(lock, stop, [this] { return offered_ != nullptr || outcome_; });
    ARROW_RETURN_NOT_OK(CheckStop(stop) & outcome_.value_or(Status::OK()));
    return std::exchange(offered_, nullptr);
  }

 private:
  std::stop_token abandoned_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<Schema> columns_;
  Batch offered_;
  bool is_in_use_ = false;
  std::optional<Status> outcome_;
};

class QueryReader final : public Reader {
 public:
  QueryReader(Handover& handover, std::stop_token stop)
      : handover_(handover), stop_(std::move(stop)) {}

  Result<Batch> Next() override {
    rows_before_ = rows_;
    ARROW_ASSIGN_OR_RAISE(Batch batch, handover_.Next(stop_));
    if (batch != nullptr) rows_ += batch->num_rows();
    return batch;
  }

  std::string Locate(int64_t row) override { return fmt::format("row {}", rows_before_ + row + 1); }

 private:
  Handover& handover_;
  std::stop_token stop_;
  int64_t rows_ = 0;
  int64_t rows_before_ = 0;
};

class QuerySnapshot final : public Snapshot {
 public:
  QuerySnapshot(Schema columns, std::string query)
      : columns_(std::move(columns)), query_(std::move(query)) {}

  const Schema& schema() const override { return columns_; }
  Result<std::vector<Split>> Divide(int /*wanted*/) override {
    return std::vector{Split{.ranges = {query_}}};
  }
  std::string Name() const override { return "the query"; }

 private:
  Schema columns_;
  std::string query_;
};

class QuerySource final : public Source {
 public:
  QuerySource(HiveTable place, std::string query, const Attempt& attempt)
      : place_(std::move(place)),
        query_(std::move(query)),
        file_systems_(attempt.workspace.file_systems),
        rules_(attempt.rules) {
    place_.settings["hive.resultset.use.unique.column.names"] = "false";
  }
  ~QuerySource() override { abandon_.request_stop(); }

  Result<std::unique_ptr<Snapshot>> Pin(const PinRequest& request) override {
    if (thread_.joinable()) return Error("a query is read only once; this is a fault in Ladle");
    thread_ = std::jthread([this] { handover_.End(Execute()); });
    ARROW_ASSIGN_OR_RAISE(Schema columns, handover_.AwaitColumns(request.stop));
    return std::make_unique<QuerySnapshot>(std::move(columns), query_);
  }

  Result<std::unique_ptr<Reader>> Read(const Split& /*split*/, std::stop_token stop) override {
    return std::make_unique<QueryReader>(handover_, std::move(stop));
  }

 private:
  Status Execute() try {
    ARROW_ASSIGN_OR_RAISE(const hive::Statement select, hive::Parse(query_));
    if (!std::holds_alternative<hive::SelectRows>(select)) return Error("--query must be a SELECT");
    ARROW_ASSIGN_OR_RAISE(const hive::Statement use,
                          hive::Parse("USE " + Enclosed(place_.database, '`')));
    // A store is for one thread.
    ARROW_ASSIGN_OR_RAISE(const auto workspace, Workspace::Open());
    const std::stop_token stop = abandon_.get_token();
    ARROW_ASSIGN_OR_RAISE(
        const auto session,
        hive::embedded::CatalogSession::Open(workspace->settings, file_systems_, workspace->journal,
                                             rules_, place_.settings, stop));
    hive::Warehouse warehouse({workspace->settings, file_systems_, workspace->journal,
                               session->context().configuration, rules_.allowed});
    ARROW_RETURN_NOT_OK(warehouse.Execute(use, handover_, rules_.summary, stop));
    return warehouse.Execute(select, handover_, rules_.summary, stop);
  } catch (const std::exception& error) {
    return Status::UnknownError(error.what());
  }

  HiveTable place_;
  std::string query_;
  FileSystems file_systems_;
  Rules rules_;
  std::stop_source abandon_;
  Handover handover_{abandon_.get_token()};
  std::jthread thread_;
};

}  // namespace

Result<std::unique_ptr<Source>> MakeHiveQuerySource(const HiveTable& place,
                                                    const std::string& query,
                                                    const Attempt& attempt) {
  return std::make_unique<QuerySource>(place, query, attempt);
}

}  // namespace ladle
