// What a connector implements. Planning reads, dividing by keys, ordering loads, updating and
// upserting are built on this once, for all databases.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "base/status.h"
#include "sql/database.h"
#include "sql/dialect.h"
#include "sql/loader.h"
#include "sql/table.h"
#include "values/batch.h"
#include "values/rules.h"

namespace ladle {

// A value in the server's own words, or its bytes if it is binary. Nothing is NULL.
using Cell = std::optional<std::string>;
using Rows = std::vector<std::vector<Cell>>;

// The result of one SELECT. Its connection does nothing else until the end; if that is neither
// reached nor skipped to, it is closed after the stream is destroyed. Neither should wait for the
// remaining rows.
class RowStream {
 public:
  virtual ~RowStream() = default;

  // As Reader::Next(). A refusal carries its row within the batch that was being made.
  virtual Result<Batch> Next() = 0;

  // From now on gives batches as Origin::is_verbatim says.
  virtual Status GiveVerbatim() { return Status::NotImplemented("verbatim rows"); }

  // After such a refusal, another value of that row, if it is at hand, to name the row by its key.
  virtual Cell RefusedRowValue(size_t /*column*/) { return std::nullopt; }

  // Passes over any rows that are left, also after a failure, so that the connection and its
  // snapshot can serve another table. Not needed where destroying the stream does that.
  virtual Status SkipRest() { return Status::OK(); }
};

class Connection;
struct LoadPlan;

// Opens another connection in a snapshot, in place of one that broke. It talks to none of the
// others, so any thread may call it. Null if none of them holds the snapshot any more.
using Rejoin = std::function<Result<std::unique_ptr<Connection>>(std::stop_token stop)>;

struct SharedSnapshot {
  // More connections that see just what the first sees.
  std::vector<std::unique_ptr<Connection>> others;
  // If there are none although some were wanted: "the user may not lock it". Empty if the
  // table is too small to divide.
  std::string why_alone;
  // Whether the first connection can then read range after range, to fill each part file.
  bool divisible_alone = false;
  bool divisible_at_a_cost = false;  // If not, whether it could by one more pass over the table.
  // SQL that every row read must satisfy, where the snapshot alone lets later rows in. May be
  // empty.
  std::string condition;
  // Whether, after one connection has failed, another may read its range again.
  bool survives = false;
  Rejoin rejoin;  // Empty if the server has no such thing.
};

// The rows of an incremental read, among which a transaction that is still open may add some.
struct OpenRows {
  const Table* table = nullptr;  // Null for a query.
  std::string relation;          // What follows FROM: the table, or the query under a name.
  SqlColumn column;
  std::string condition;
  // Whether the bound is the column's greatest value, rather than the time.
  bool counts_up = false;
  std::chrono::seconds patience{};
};

// One session, used by one thread at a time. Destroying it rolls back.
class Connection {
 public:
  virtual ~Connection() = default;

  // From now on calls give up soon after `stop` is requested, even while the server works or waits
  // for a lock. The connection is then only fit to be destroyed.
  void Watch(std::stop_token stop) { stop_ = std::move(stop); }

  // Gives the job's zone, before any table or query is described.
  virtual Status UseZone(const TimeZone& /*zone*/) { return Status::OK(); }

  // How a task logs in as this one did: a parcel of Opening. See shared.h.
  virtual Result<Parcel> ShareLogin() {
    return Status::NotImplemented("only this machine can reach the database");
  }

  // Lives as long as the connection.
  virtual const Dialect& dialect() const = 0;

  // Runs one statement, whose result is small. After a failure the connection is still usable.
  virtual Result<Rows> Query(const std::string& sql) = 0;
  Status Execute(const std::string& sql) { return Query(sql).status(); }
  // Where the server can get them all at once, it needs no more of the client to run them.
  virtual Status ExecuteScript(std::span<const std::string> statements) {
    for (const std::string& sql : statements) ARROW_RETURN_NOT_OK(Execute(sql));
    return Status::OK();
  }

  // As in Database.
  virtual Status Evaluate(const std::string& sql, ResultVisitor& visitor) = 0;
  virtual Result<std::vector<std::string>> ListTables(const std::string& schema) = 0;
  virtual Result<std::vector<std::string>> ListDatabases() = 0;
  virtual Result<std::vector<std::string>> ListSchemas() { return std::vector<std::string>(); }

  // Takes the name as it is, dots included. Nothing if there is no such table, view or schema.
  virtual Result<std::optional<Table>> DescribeTable(const TableName& name) = 0;

  // Reading.

  // Whether the server may be showing another's data, some time late. Comes before any transaction.
  virtual Result<bool> IsReplica() { return false; }

  // Waits until the transactions that are writing `rows` now have ended. If rows may still come,
  // says why and what to do. Comes before any transaction.
  virtual Result<std::optional<std::string>> AwaitWriters(const OpenRows& /*rows*/,
                                                          Summary& summary) {
    summary.Note("Open transactions cannot be seen here, so rows that one adds may be missed.");
    return std::nullopt;
  }

  // Starts the transaction in which a user's query is read.
  virtual Status BeginRead() = 0;

  // Starts the transaction in which `table` is read, on this connection and on up to `others` new
  // ones. From then on the table cannot be altered or swapped, so it is described once more.
  virtual Result<SharedSnapshot> BeginSnapshot(const Table& table, int others) = 0;

  // How a task joins that snapshot: a parcel of Joining. It holds while this connection lives.
  virtual Result<Parcel> ShareSnapshot() {
    return Status::NotImplemented("no other process can join this database's snapshot");
  }

  // At most `wanted` conditions, of which each row satisfies exactly one, by where it is stored.
  virtual Result<std::vector<std::string>> PhysicalRanges(const Table& /*table*/, int /*wanted*/) {
    return std::vector<std::string>();
  }

  // The columns of a SELECT, without running it. Here and below a user's query has no semicolon
  // and no comment at its end, so it can be put in parentheses.
  virtual Result<std::vector<SqlColumn>> DescribeQuery(const std::string& query) = 0;

  // What to select in order to read a column of a table exactly.
  virtual std::string ReadExpression(const SqlColumn& column) const {
    return dialect().Quote(column.name);
  }
  // The same under --direct. Changes `column` to what is then read.
  virtual std::string DumpExpression(SqlColumn& column, const DumpSpec& /*dump*/) const {
    return ReadExpression(column);
  }
  // What to run in order to read the columns of a user's query exactly.
  virtual std::string ReadQuery(const std::string& query,
                                std::span<const SqlColumn> /*columns*/) const {
    return query;
  }

  // Runs a SELECT made by one of those two. Its batches have SchemaOf(columns), and `columns` and
  // `rules` outlive it.
  virtual Result<std::unique_ptr<RowStream>> Stream(const std::string& select,
                                                    std::span<const SqlColumn> columns,
                                                    const Rules& rules) = 0;

  // Reading many tables at one point in time. The defaults suit a database whose snapshot of any
  // table covers them all.

  // As BeginSnapshot(), for one or more tables. One that cannot be read is no failure yet.
  virtual Result<SharedSnapshot> BeginSnapshotOfAll(std::span<const TableName> tables, int others);

  // How a table that was described within that snapshot may be read. Gives no `others`, and
  // `divisible_alone` says whether to divide it at all.
  virtual Result<SharedSnapshot> Survey(const Table& /*table*/) {
    return SharedSnapshot{.divisible_alone = true};
  }

  // Says which of the tables the next Stream() reads.
  virtual void TurnTo(const Table& /*table*/) {}

  // Follows each use for one table, which had this `outcome`. Fails if the snapshot is lost.
  virtual Status EndTurn(const Status& outcome) {
    return IsTransient(outcome) ? outcome : Status::OK();
  }

  // Loading. The arguments outlive the loaders.

  // Starts the transaction. For an upsert, `key` is what it matches by, and the connection keeps
  // other writers from adding the same key meanwhile. Otherwise it is empty.
  virtual Status BeginLoad(const Table& table, std::span<const SqlColumn> key) = 0;

  // Starts it for a table that is yet to be created.
  virtual Status Begin() { return Execute("BEGIN"); }

  // Holds values that have the column's `type` to whatever else the server's type demands, on
  // whichever way they will be loaded. Thread-safe: it must not talk to the server.
  virtual Result<ColumnData> Fit(ColumnData data, const SqlColumn& /*column*/,
                                 const Rules& /*rules*/) const {
    return data;
  }

  // Inserts into `columns`, by the server's fastest way. The table may be a temporary copy of some
  // of a described table's columns. It then has only `name`, `sql` and `columns`, and its last
  // column is a kInt64 with no `native`.
  virtual Result<std::unique_ptr<Loader>> StartInsert(const Table& table,
                                                      std::span<const SqlColumn> columns,
                                                      const Rules& rules) = 0;

  // Whether that loader's chunks are just what a RowStream gives verbatim for `origin`, and the
  // server itself refuses any value that does not fit.
  virtual bool TakesVerbatim(const SqlColumn& /*origin*/, const SqlColumn& /*column*/) const {
    return false;
  }

  // Updates or upserts as `plan` says, by a way of the connector's own, which matches by the key
  // alone and lets the last of equal keys win. The loader takes just the plan's columns. Null if
  // there is none for this plan, and the rows are merged by an UPDATE and an INSERT.
  virtual Result<std::unique_ptr<Loader>> StartByKey(const LoadPlan& /*plan*/,
                                                     const Rules& /*rules*/) {
    return std::unique_ptr<Loader>();
  }

  // A procedure, as a table whose columns are its parameters. Nothing if there is none.
  virtual Result<std::optional<Table>> DescribeProcedure(const TableName& /*name*/) {
    return Error(
        "Ladle calls the procedures of PostgreSQL, MySQL and MariaDB; export to a --table");
  }

  // Starts the transaction, in place of BeginLoad(), and calls that procedure for each row.
  virtual Result<std::unique_ptr<Loader>> StartCalls(const Table& /*procedure*/,
                                                     std::span<const SqlColumn> /*columns*/,
                                                     const Rules& /*rules*/) {
    return Status::NotImplemented("calls");
  }

  // Is never interrupted. If the reply is lost, it finds out the outcome or says that it is
  // unknown.
  virtual Status Commit() { return Execute("COMMIT"); }

  // Whether the server remembers what became of a transaction, so that the next two work.
  virtual bool recalls_commits() const { return false; }
  // Of the one that is open, for any later connection to ask about.
  virtual Result<std::string> NameTransaction() { return Status::NotImplemented("names"); }
  // Its client must have given it up. Nothing if the server cannot tell.
  virtual Result<std::optional<bool>> WasCommitted(const std::string& /*transaction*/) {
    return std::nullopt;
  }

 protected:
  const std::stop_token& stop() const { return stop_; }

 private:
  std::stop_token stop_;
};

enum class Purpose { kRead, kLoad, kEvaluate, kList };

// Connects and logs in, or gives up soon after `stop` is requested. The result watches `stop`.
using Connect = std::function<Result<std::unique_ptr<Connection>>(Purpose, std::stop_token stop)>;

// What each connector's Open function returns.
std::unique_ptr<Database> MakeDatabase(Connect connect);

}  // namespace ladle
