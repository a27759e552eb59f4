#include "sql/mysql/connection.h"

#include <random>
#include <utility>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "sql/load_plan.h"
#include "sql/mysql/errors.h"
#include "sql/mysql/evaluate.h"
#include "sql/mysql/fit.h"
#include "sql/mysql/loaders.h"
#include "sql/mysql/row_stream.h"
#include "values/numbers.h"

namespace ladle::mysql {
namespace {

// A slow target must not get a job cut off, nor a limit meant for people at a prompt. A comment
// with a version is read only by servers that know the variable. Sizes are otherwise a day old.
// A statement's rows are all at hand when it is sent, so only a stall makes the server wait to
// read.
constexpr std::string_view kPatience =
    "net_read_timeout = 120, net_write_timeout = 86400, wait_timeout = 604800, "
    "sql_big_selects = 1, sql_safe_updates = 0 /*!50708 , max_execution_time = 0 */ "
    "/*!80003 , information_schema_stats_expiry = 0 */ /*M!100102 , max_statement_time = 0 */ "
    "/*M!100300 , idle_transaction_timeout = 0, idle_readonly_transaction_timeout = 0, "
    "idle_write_transaction_timeout = 0 */";

// What neither the server's settings nor the URL's may change.
std::string Essentials(Purpose purpose, const Options& options) {
  std::string sql = "NAMES utf8mb4";
  if (options.collation.starts_with("utf8mb4")) {
    sql += " COLLATE " + Enclosed(options.collation, '`');
  }
  sql += ", sql_select_limit = 18446744073709551615";
  if (purpose == Purpose::kLoad) {
    sql +=
        ", sql_notes = 1, sql_mode = CONCAT(REPLACE(@@sql_mode, 'EMPTY_STRING_IS_NULL', ''), "
        "',STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO')";
  } else if (purpose == Purpose::kEvaluate) {
    sql += ", autocommit = 0";
    // As Connector/J does.
    if (options.strict) sql += ", sql_mode = CONCAT(@@sql_mode, ',STRICT_TRANS_TABLES')";
  }
  return sql;
}

// `version` is such as 5.7.44-log or 10.11.6-MariaDB.
bool IsTooOld(std::string_view version) {
  const std::vector<std::string_view> parts = SplitOn(version, '.');
  if (parts.size() < 2) return false;
  const auto major = ParseInteger(parts[0]);
  const auto minor = ParseInteger(parts[1]);
  if (!major || !minor) return false;
  using Release = std::pair<int64_t, int64_t>;
  return Release(*major, *minor) < (*major == 10 ? Release(10, 2) : Release(5, 7));
}

Status CheckVersion(Session& session) {
  if (!IsTooOld(session.announced_version())) return Status::OK();
  // A proxy announces a version of its own.
  ARROW_ASSIGN_OR_RAISE(const Rows rows, session.Query("SELECT VERSION()"));
  const std::string version = rows.at(0).at(0).value_or("");
  if (!IsTooOld(version)) return Status::OK();
  return Error("the server's version is {}, and Ladle needs MySQL 5.7 or MariaDB 10.2, or later",
               version);
}

unsigned long ClientFlags(Purpose purpose, const Options& options) {
  unsigned long flags = CLIENT_MULTI_RESULTS;
  if (purpose == Purpose::kLoad && options.may_load_data) flags |= CLIENT_LOCAL_FILES;
  if (purpose == Purpose::kEvaluate && options.several_statements) flags |= CLIENT_MULTI_STATEMENTS;
  if (purpose == Purpose::kEvaluate && !options.count_changed_rows) flags |= CLIENT_FOUND_ROWS;
  return flags;
}

}  // namespace

MySqlConnection::MySqlConnection(std::shared_ptr<const Options> options, Purpose purpose)
    : options_(std::move(options)),
      purpose_(purpose),
      session_(*options_, stop()),
      catalog_(session_) {}

Result<std::unique_ptr<MySqlConnection>> MySqlConnection::Open(
    std::shared_ptr<const Options> options, std::span<const Endpoint> endpoints, Purpose purpose,
    std::stop_token stop) {
  std::unique_ptr<MySqlConnection> connection(new MySqlConnection(std::move(options), purpose));
  connection->Watch(std::move(stop));
  Status failures;
  for (const Endpoint& endpoint : endpoints) {
    Status status = connection->LogIn(endpoint);
    if (status.IsCancelled()) return status;
    if (status.ok()) {
      ARROW_RETURN_NOT_OK(connection->Configure());
      return connection;
    }
    failures = failures.ok() ? status : Error("{}. Then {}", failures.message(), status.message());
  }
  return failures;
}

Status MySqlConnection::LogIn(const Endpoint& endpoint) {
  const unsigned long flags = ClientFlags(purpose_, *options_);
  Status status = session_.Open(endpoint, options_->database, flags);
  if (!options_->create_database || FailureIn(status) != Failure::kNoTable) return status;
  const std::string name = dialect_.Quote(options_->database);
  ARROW_RETURN_NOT_OK(session_.Open(endpoint, "", flags));
  ARROW_RETURN_NOT_OK(session_.Execute("CREATE DATABASE IF NOT EXISTS " + name));
  return session_.Execute("USE " + name);
}

Status MySqlConnection::Configure() {
  ARROW_RETURN_NOT_OK(session_.WatchForStalls());
  ARROW_RETURN_NOT_OK(CheckVersion(session_));
  const bool transfers = purpose_ == Purpose::kRead || purpose_ == Purpose::kLoad;
  std::string set = transfers ? fmt::format("SET {}, ", kPatience) : "SET ";
  // These get a statement of their own, so that the next one sees their sql_mode.
  if (const auto& variables = options_->session_variables; !variables.empty()) {
    const Status status = session_.Execute(fmt::format("{}{}", set, fmt::join(variables, ", ")));
    ARROW_RETURN_NOT_OK(At("the URL's session variables", status));
    set = "SET ";
  }
  ARROW_RETURN_NOT_OK(session_.Execute(set + Essentials(purpose_, *options_)));
  dialect_ = MySqlDialect(session_.escapes_with_backslashes());
  if (!transfers) return Status::OK();
  // Under a weaker level the server ignores a request for a snapshot, and a search for a key that
  // is missing does not keep others from adding it.
  return session_.Execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ");
}

Status MySqlConnection::ConvertText(bool to_utf8) {
  if (converts_text_ == to_utf8) return Status::OK();
  ARROW_RETURN_NOT_OK(session_.Execute(to_utf8 ? "SET character_set_results = utf8mb4"
                                               : "SET character_set_results = NULL"));
  converts_text_ = to_utf8;
  return Status::OK();
}

Result<Rows> MySqlConnection::Query(const std::string& sql) {
  ARROW_RETURN_NOT_OK(ConvertText(true));
  ARROW_ASSIGN_OR_RAISE(Rows rows, session_.Query(sql));
  if (purpose_ == Purpose::kLoad && rows.empty() && session_.affected_rows() > 0) {
    ARROW_RETURN_NOT_OK(session_.CheckWarnings());
  }
  return rows;
}

Status MySqlConnection::ExecuteScript(std::span<const std::string> statements) {
  ARROW_RETURN_NOT_OK(session_.AllowScripts());
  return session_.Execute(fmt::to_string(fmt::join(statements, "; ")));
}

Status MySqlConnection::Evaluate(const std::string& sql, ResultVisitor& visitor) {
  return mysql::Evaluate(session_, sql, visitor);
}

Result<std::vector<std::string>> MySqlConnection::ListTables(const std::string& schema) {
  return catalog_.ListTables(schema);
}

Result<std::vector<std::string>> MySqlConnection::ListDatabases() {
  return catalog_.ListDatabases();
}

Result<std::vector<std::string>> MySqlConnection::ListSchemas() {
  ARROW_ASSIGN_OR_RAISE(std::vector<std::string> names, ListDatabases());
  for (const char* own : {"information_schema", "mysql", "performance_schema", "sys"})
    std::erase(names, own);
  return names;
}

Result<std::optional<Table>> MySqlConnection::DescribeTable(const TableName& name) {
  ARROW_RETURN_NOT_OK(ConvertText(true));
  ARROW_ASSIGN_OR_RAISE(std::optional<Table> table, catalog_.DescribeTable(name));
  if (table && purpose_ == Purpose::kLoad && NativeOf(*table).is_view()) {
    ARROW_ASSIGN_OR_RAISE(table->transactional, catalog_.IsTransactionalView(*table));
  }
  return table;
}

Status MySqlConnection::BeginRead() { return session_.Execute("START TRANSACTION READ ONLY"); }

Result<std::vector<SqlColumn>> MySqlConnection::DescribeQuery(const std::string& query) {
  return catalog_.DescribeQuery(query);
}

std::string MySqlConnection::ReadExpression(const SqlColumn& column) const {
  const std::string name = dialect_.Quote(column.name);
  // A view's BIT may be computed. See IsAmbiguousBit().
  return NativeOf(column)->family == Family::kBit ? "CAST(" + name + " AS UNSIGNED)" : name;
}

// Binary and BIT columns stay as they are, since Sqoop damages what mysqldump writes for them.
std::string MySqlConnection::DumpExpression(SqlColumn& column, const DumpSpec& dump) const {
  const NativeType& native = *NativeOf(column);
  const Kind kind = column.type.kind;
  if (native.family != Family::kBit) column.sqoop_kind.reset();
  if (IsTemporal(kind)) ReadAsText(column);
  if (IsNumber(kind) && (IsFloating(kind) ? native.scale.has_value()
                                          : native.zerofill || native.family == Family::kYear)) {
    ReadAsText(column);
    column.type = Type::Of(Kind::kNumeric);
  }
  if (native.family != Family::kTimestamp || !dump.in_utc) return ReadExpression(column);
  // CONVERT_TZ() cannot tell the two halves of a repeated hour apart.
  return fmt::format(
      "IF(UNIX_TIMESTAMP({0}) > 0, CAST(CAST(TIMESTAMP '1970-01-01 00:00:00' + "
      "INTERVAL UNIX_TIMESTAMP({0}) SECOND AS DATETIME({1})) AS CHAR), CAST({0} AS CHAR))",
      dialect_.Quote(column.name), native.scale.value_or(0));
}

Result<std::unique_ptr<RowStream>> MySqlConnection::Stream(const std::string& select,
                                                           std::span<const SqlColumn> columns,
                                                           const Rules& rules) {
  ARROW_RETURN_NOT_OK(ConvertText(false));
  return StreamRows(session_, catalog_, select, columns, rules);
}

Status MySqlConnection::BeginLoad(const Table& /*table*/, std::span<const SqlColumn> /*key*/) {
  return session_.Execute("START TRANSACTION");
}

Result<ColumnData> MySqlConnection::Fit(ColumnData data, const SqlColumn& column,
                                        const Rules& rules) const {
  return FitToColumn(std::move(data), column, rules);
}

Result<std::unique_ptr<Loader>> MySqlConnection::StartInsert(const Table& table,
                                                             std::span<const SqlColumn> columns,
                                                             const Rules& /*rules*/) {
  return mysql::StartInsert(session_, table, columns);
}

Result<std::unique_ptr<Loader>> MySqlConnection::StartByKey(const LoadPlan& plan,
                                                            const Rules& rules) {
  if (!plan.CanInsertOrUpdate()) return nullptr;
  return StartUpsert(session_, plan.table, plan.columns, plan.key, *rules.summary);
}

Result<std::optional<Table>> MySqlConnection::DescribeProcedure(const TableName& name) {
  return catalog_.DescribeProcedure(name);
}

// In a plain transaction a COMMIT inside the procedure would keep the rows so far. XA forbids it.
Result<std::unique_ptr<Loader>> MySqlConnection::StartCalls(const Table& procedure,
                                                            std::span<const SqlColumn> columns,
                                                            const Rules& rules) {
  if (rules.allowed.Has(Loss::kPartialLoad)) {
    ARROW_RETURN_NOT_OK(session_.Execute("SET autocommit = 0"));
  } else {
    std::random_device random;
    xa_name_ = fmt::format("'ladle-{:08x}{:08x}'", random(), random());
    // Otherwise the procedure could use no temporary table.
    ARROW_RETURN_NOT_OK(session_.Execute("/*!80029 SET xa_detach_on_prepare = OFF */"));
    ARROW_RETURN_NOT_OK(session_.Execute("XA START " + xa_name_));
  }
  return mysql::StartCalls(session_, dialect_, procedure, columns);
}

Status MySqlConnection::Commit() {
  if (xa_name_.empty()) return session_.Commit();
  ARROW_RETURN_NOT_OK(session_.Execute("XA END " + xa_name_));
  return session_.Commit("XA COMMIT " + xa_name_ + " ONE PHASE");
}

}  // namespace ladle::mysql
