// A SQL database, as the rest of Ladle sees it. Each folder below this one implements it.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/status.h"
#include "engine/connector.h"
#include "engine/validation.h"
#include "engine/write_mode.h"
#include "values/rules.h"

namespace ladle {

struct TableName {
  std::string schema;  // Empty for the connection's own.
  // As typed. If no table has this name and it has a dot, it is taken as schema.table.
  std::string name;
};

// Asks for values in the words of the server's own dump, as Sqoop's --direct writes them.
struct DumpSpec {
  std::string true_text = "TRUE";  // PostgreSQL's.
  std::string false_text = "FALSE";
  bool in_utc = true;  // For MySQL's TIMESTAMP.
};

struct TableInput {
  TableName table;
  std::vector<std::string> columns;   // Empty for all. Matched without regard to case.
  std::string where;                  // SQL, or empty.
  std::optional<DumpSpec> dump = {};  // The columns then keep the table's order.
  // The widest range of the split column in one split, in seconds for a date. 0 is no limit.
  int64_t split_limit = 0;
};

struct QueryInput {
  std::string sql;  // May hold $CONDITIONS, and end in a semicolon.
};

// Reads only what has come since an earlier run.
struct IncrementalSpec {
  // The check column grows with each new row, or holds the time of each row's last change.
  enum class Mode { kAppend, kLastModified };

  Mode mode = Mode::kAppend;
  std::string column;
  std::optional<std::string> last_value;  // As typed, or an earlier Increment's watermark.
  // Whether the next run will merge its rows by a key, and so read the latest ones again.
  bool will_merge = false;
  // Whether this run does, so that reading a row again does no harm.
  bool merges = false;
  // Whether the next run is sure to go on from this one's watermark.
  bool is_saved = false;
  // How long to wait for open transactions.
  std::chrono::seconds patience{60};
};

class Connection;
struct Origin;

struct ReadSpec {
  std::variant<TableInput, QueryInput> input;
  // The column to divide by, where the database has no better way. May be empty.
  std::string split_by;
  // Gives the lowest and highest key to read. May be empty.
  std::string boundary_query;
  // Whether rows whose key is NULL are read despite that.
  bool keeps_null_keys = false;
  // Whether a table with no primary key gives one split, however many are wanted.
  bool one_split_without_key = false;
  // Columns to read as kString, in the server's own words.
  std::vector<std::string> columns_as_text;
  std::optional<IncrementalSpec> incremental;
  // Whether columns have their true types, where Sqoop takes them for others.
  bool faithful = false;
  // Is told how the rows are defined, as they are pinned. May be null.
  Origin* origin = nullptr;
};

// A load is one connection, which takes rows more slowly than one thread makes them. A second
// thread bridges the ends of files, and any more would only hold memory.
inline constexpr int kMostLoadThreads = 2;

struct LoadSpec {
  enum class Mode { kInsert, kUpdate, kUpsert };

  TableName table;
  std::vector<std::string> columns;  // Those that the rows have, in order. Empty for all.
  Mode mode = Mode::kInsert;
  // What an update or upsert matches rows by. An upsert without one uses the primary key.
  std::vector<std::string> key;

  // Only inserts have these. Whether `table` is a procedure, which is called for each row.
  bool calls = false;
  // An empty table that the rows pass through, and whether to empty it first.
  std::optional<TableName> staging = {};
  bool clear_staging = false;

  // Those of `columns` that the table gains if it lacks them.
  Schema gained = {};

  Validation validation = Validation::kNone;
  // Is called last in the transaction, and can stop its commit. May be empty.
  std::function<Status(Connection&)> before_commit = {};
};

// A table as `copy` writes it: created if it is missing, and filled by the columns' names.
struct TargetSpec {
  TableName name;
  WriteMode mode = WriteMode::kCreate;
  // The primary key of a new table, and what an upsert matches rows by. May be empty.
  std::vector<std::string> key;
  int writers = 1;  // The most at once.
  // Is called just before what makes the rows visible, and can stop that. May be empty.
  std::function<Status()> before_commit = {};
  bool evolves = false;  // Whether a table that exists gains the columns that it lacks.
};

// Receives what a statement gives, in the server's own words.
class ResultVisitor {
 public:
  struct Heading {
    std::string label;
    int64_t display_size = 0;  // As the JDBC driver reports it.
  };

  virtual ~ResultVisitor() = default;
  virtual Status BeginRows(const std::vector<Heading>& headings) = 0;
  virtual Status Row(const std::vector<std::optional<std::string_view>>& cells) = 0;
  virtual Status EndRows() = 0;
  virtual Status Updated(int64_t rows) = 0;
};

class Database;

struct AllTablesSpec {
  std::string schema;  // Empty for the connection's own.
  std::vector<std::string> excluded;
  int connections = 1;  // The most that read, for all tables together.
  // Names, or patterns with * and ?, of which each must match a table. Empty for all.
  std::vector<std::string> wanted = {};
};

struct PinnedTables {
  std::vector<std::string> names;
  std::vector<std::string> skipped;  // Those of the excluded that exist.
  // Its Sources read those tables as they were at one point in time, side by side if need be.
  // It does nothing else. Null if there are no `names`.
  std::unique_ptr<Database> database;
};

// Holds an address and a login; it connects when it is used. It must outlive what it makes.
class Database {
 public:
  virtual ~Database() = default;

  virtual std::unique_ptr<Source> MakeSource(ReadSpec spec, Rules rules) = 0;

  // Takes one snapshot of the tables that ListTables() gives, and holds it until the result is
  // destroyed or `stop` is requested.
  virtual Result<PinnedTables> PinAll(const AllTablesSpec& spec, const Rules& rules,
                                      std::stop_token stop) = 0;

  // The sink takes rows of any types, and converts them to those of its columns by position.
  virtual std::unique_ptr<Sink> MakeSink(LoadSpec spec, Rules rules) = 0;

  // `origin` must outlive the sink, and be filled before that is prepared.
  virtual std::unique_ptr<Sink> MakeSink(TargetSpec spec, Origin& origin, Rules rules) = 0;

  // For what is done around a load. See sql/witness.h.
  virtual Result<std::unique_ptr<Connection>> ConnectToLoad(std::stop_token stop) = 0;
  // How a task reaches the same database, with the password and the files that this machine has
  // for it: a parcel of Opening. See shared.h.
  virtual Result<Parcel> Share(std::stop_token /*stop*/) {
    return Status::NotImplemented("only this machine can reach the database");
  }

  // Runs a user's SQL, and commits it.
  virtual Status Evaluate(const std::string& sql, ResultVisitor& visitor, std::stop_token stop) = 0;

  virtual Result<std::vector<std::string>> ListTables(const std::string& schema) = 0;
  virtual Result<std::vector<std::string>> ListDatabases() = 0;
  // What ListTables() takes, without the server's own. None where Ladle cannot tell.
  virtual Result<std::vector<std::string>> ListSchemas() = 0;
};

}  // namespace ladle
