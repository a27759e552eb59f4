// Each table is planned and read as in any import, over stand-ins for connections. A stand-in
// borrows one of the snapshot's real connections for a statement at a time.
#include "sql/all_tables.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <utility>

#include <fnmatch.h>

#include "base/interrupt.h"
#include "base/strings.h"
#include "sql/lookup.h"
#include "sql/unfinished_table.h"

namespace ladle {
namespace {

// Thread-safe.
class Pool {
 public:
  Pool(SharedSnapshot snapshot, std::stop_token stop)
      : connections_(std::move(snapshot.others)),
        survives_(snapshot.survives),
        stop_(std::move(stop)) {
    for (const auto& connection : connections_) idle_.push_back(connection.get());
  }

  int size() const { return static_cast<int>(connections_.size()); }
  // For what takes no talk with the server.
  const Connection& any() const { return *connections_[0]; }
  bool survives() const { return survives_; }
  bool is_stopped() const { return stop_.stop_requested(); }

  Result<Connection*> Borrow(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, stop, [this] { return !idle_.empty() || lost_ == size(); });
    ARROW_RETURN_NOT_OK(CheckStop(stop));
    ARROW_RETURN_NOT_OK(CheckStop(stop_));
    if (idle_.empty()) {
      return Error("the snapshot went with its last connection: {}", last_loss_.message());
    }
    Connection* connection = idle_.back();
    idle_.pop_back();
    return connection;
  }

  void GiveBack(Connection* connection, const Status& outcome) {
    const Status kept = is_stopped() ? CheckStop(stop_) : connection->EndTurn(outcome);
    const std::scoped_lock lock(mutex_);
    if (kept.ok()) {
      idle_.push_back(connection);
    } else {
      ++lost_;
      last_loss_ = outcome & kept;
    }
    changed_.notify_all();
  }

 private:
  std::vector<std::unique_ptr<Connection>> connections_;
  bool survives_;
  std::stop_token stop_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::vector<Connection*> idle_;
  int lost_ = 0;
  Status last_loss_;
};

class BorrowedStream final : public RowStream {
 public:
  BorrowedStream(Pool& pool, Connection* connection, std::unique_ptr<RowStream> stream)
      : pool_(pool), connection_(connection), stream_(std::move(stream)) {}

  // Hanging up would be quicker, but a snapshot cannot always be joined again.
  ~BorrowedStream() override {
    if (!pool_.is_stopped()) outcome_ = stream_->SkipRest() & outcome_;
    stream_.reset();
    pool_.GiveBack(connection_, outcome_);
  }

  Result<Batch> Next() override {
    Result<Batch> batch = stream_->Next();
    outcome_ = batch.status();
    return batch;
  }

  Status GiveVerbatim() override { return stream_->GiveVerbatim(); }
  Cell RefusedRowValue(size_t column) override { return stream_->RefusedRowValue(column); }

 private:
  Pool& pool_;
  Connection* connection_;
  std::unique_ptr<RowStream> stream_;
  Status outcome_;
};

Status OnlyTables() { return Error("a snapshot of all tables can only read those tables"); }

// Serves one table: the first that it finds.
class StandIn final : public Connection {
 public:
  explicit StandIn(std::shared_ptr<Pool> pool, std::optional<Table> table = std::nullopt)
      : pool_(std::move(pool)), table_(std::move(table)) {}

  const Dialect& dialect() const override { return pool_->any().dialect(); }

  std::string ReadExpression(const SqlColumn& column) const override {
    return pool_->any().ReadExpression(column);
  }

  std::string DumpExpression(SqlColumn& column, const DumpSpec& dump) const override {
    return pool_->any().DumpExpression(column, dump);
  }

  Result<Rows> Query(const std::string& sql) override {
    return Borrowing([&](Connection& real) { return real.Query(sql); });
  }

  Result<std::optional<Table>> DescribeTable(const TableName& name) override {
    if (table_) return table_;
    ARROW_RETURN_NOT_OK(Borrowing([&](Connection& real) -> Result<bool> {
      ARROW_ASSIGN_OR_RAISE(table_, real.DescribeTable(name));
      // Another table whose name is much the same would be no substitute.
      if (!table_) return Error("it was dropped or renamed after the import began");
      ARROW_ASSIGN_OR_RAISE(survey_, real.Survey(*table_));
      return true;
    }));
    return table_;
  }

  Result<SharedSnapshot> BeginSnapshot(const Table& /*table*/, int others) override {
    SharedSnapshot snapshot = std::move(survey_);
    for (int i = 0; snapshot.divisible_alone && i < std::min(others, pool_->size() - 1); ++i)
      snapshot.others.push_back(std::make_unique<StandIn>(pool_, table_));
    snapshot.survives = pool_->survives() && snapshot.why_alone.empty();
    snapshot.rejoin = [pool = pool_, table = table_](const std::stop_token& /*stop*/) {
      return Result<std::unique_ptr<Connection>>(std::make_unique<StandIn>(pool, table));
    };
    return snapshot;
  }

  Result<Parcel> ShareSnapshot() override {
    return Borrowing([&](Connection& real) {
      real.TurnTo(*table_);
      return real.ShareSnapshot();
    });
  }

  Result<std::vector<std::string>> PhysicalRanges(const Table& table, int wanted) override {
    return Borrowing([&](Connection& real) { return real.PhysicalRanges(table, wanted); });
  }

  Result<std::unique_ptr<RowStream>> Stream(const std::string& select,
                                            std::span<const SqlColumn> columns,
                                            const Rules& rules) override {
    ARROW_ASSIGN_OR_RAISE(Connection * real, pool_->Borrow(stop()));
    real->TurnTo(*table_);
    Result<std::unique_ptr<RowStream>> stream = real->Stream(select, columns, rules);
    if (stream.ok()) return std::make_unique<BorrowedStream>(*pool_, real, *std::move(stream));
    pool_->GiveBack(real, stream.status());
    return stream;
  }

  Status Evaluate(const std::string& /*sql*/, ResultVisitor& /*visitor*/) override {
    return OnlyTables();
  }
  Result<std::vector<std::string>> ListTables(const std::string& /*schema*/) override {
    return OnlyTables();
  }
  Result<std::vector<std::string>> ListDatabases() override { return OnlyTables(); }
  Status BeginRead() override { return OnlyTables(); }
  Result<std::vector<SqlColumn>> DescribeQuery(const std::string& /*query*/) override {
    return OnlyTables();
  }
  Status BeginLoad(const Table& /*table*/, std::span<const SqlColumn> /*key*/) override {
    return OnlyTables();
  }
  Result<std::unique_ptr<Loader>> StartInsert(const Table& /*table*/,
                                              std::span<const SqlColumn> /*columns*/,
                                              const Rules& /*rules*/) override {
    return OnlyTables();
  }

 private:
  template <typename Work>
  std::invoke_result_t<Work, Connection&> Borrowing(const Work& work) {
    ARROW_ASSIGN_OR_RAISE(Connection * real, pool_->Borrow(stop()));
    auto result = work(*real);
    pool_->GiveBack(real, result.status());
    return result;
  }

  std::shared_ptr<Pool> pool_;
  std::optional<Table> table_;
  SharedSnapshot survey_;
};

// In the order of the patterns. Only a name that matches nothing may have another letter case.
Result<std::vector<std::string>> Matching(const std::vector<std::string>& names,
                                          std::span<const std::string> patterns) {
  std::vector<std::string> chosen;
  for (const std::string& pattern : patterns) {
    bool matched = false;
    for (const int flags : {0, FNM_CASEFOLD}) {
      if (matched) break;
      for (const std::string& name : names) {
        if (name.starts_with(kUnfinishedPrefix) ||
            fnmatch(pattern.c_str(), name.c_str(), flags) != 0)
          continue;
        matched = true;
        if (std::ranges::count(chosen, name) == 0) chosen.push_back(name);
      }
    }
    if (matched) continue;
    const std::optional<std::string> nearest = Nearest(pattern, names);
    return Error("no table matches {}{}", Shown(pattern),
                 nearest ? fmt::format("; did you mean {}?", Shown(*nearest)) : "");
  }
  return chosen;
}

}  // namespace

Result<SharedSnapshot> Connection::BeginSnapshotOfAll(std::span<const TableName> tables,
                                                      int others) {
  Status failure;
  for (const TableName& name : tables) {
    const Result<FoundTable> found = FindTable(*this, name);
    if (found.ok()) return BeginSnapshot(found->table, others);
    failure &= found.status();
  }
  return failure;
}

Result<PinnedTables> PinAllTables(const Connect& connect, const AllTablesSpec& spec,
                                  const Rules& rules, const std::stop_token& stop) {
  ARROW_ASSIGN_OR_RAISE(auto first, connect(Purpose::kRead, stop));
  ARROW_RETURN_NOT_OK(first->UseZone(rules.zone));
  ARROW_ASSIGN_OR_RAISE(std::vector<std::string> names, first->ListTables(spec.schema));
  if (!spec.wanted.empty()) {
    ARROW_ASSIGN_OR_RAISE(names, Matching(names, spec.wanted));
  }
  PinnedTables pinned;
  std::vector<TableName> tables;
  for (const std::string& name : names) {
    const bool excluded = std::ranges::find(spec.excluded, name) != spec.excluded.end();
    (excluded ? pinned.skipped : pinned.names).push_back(name);
    if (!excluded) tables.push_back({spec.schema, name});
  }
  if (tables.empty()) return pinned;

  ARROW_ASSIGN_OR_RAISE(SharedSnapshot snapshot,
                        first->BeginSnapshotOfAll(tables, spec.connections - 1));
  if (spec.connections > 1 && snapshot.others.empty() && !snapshot.why_alone.empty()) {
    rules.summary->Note(
        fmt::format("All tables are read on one connection: {}.", snapshot.why_alone));
  }
  snapshot.others.push_back(std::move(first));
  pinned.database = MakeDatabase(
      [pool = std::make_shared<Pool>(std::move(snapshot), stop)](
          Purpose /*purpose*/, std::stop_token table_stop) -> Result<std::unique_ptr<Connection>> {
        auto connection = std::make_unique<StandIn>(pool);
        connection->Watch(std::move(table_stop));
        return connection;
      });
  return pinned;
}

}  // namespace ladle
