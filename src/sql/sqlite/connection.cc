#include "sql/sqlite/connection.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/ranges.h>

#include "sql/key_ranges.h"
#include "sql/patience.h"
#include "sql/sqlite/catalog.h"
#include "sql/sqlite/definer.h"
#include "sql/sqlite/evaluate.h"
#include "sql/sqlite/insert.h"
#include "sql/sqlite/row_stream.h"
#include "values/numbers.h"

namespace ladle::sqlite {
namespace {

constexpr const char* kResultTable = "temp.ladle_result";
constexpr int kSnapshotTries = 3;

class SqliteDialect final : public Dialect {
 public:
  Lexis lexis() const override { return {.backticks = true, .brackets = true}; }
  const Definer& definer() const override { return TheDefiner(); }

  std::string StringLiteral(std::string_view text) const override {
    if (text.find('\0') == std::string_view::npos) return Dialect::StringLiteral(text);
    return fmt::format("CAST({} AS TEXT)", BinaryLiteral(text));
  }

  // SQLite makes itself an index for a join, but scans the table for each row of a NOT EXISTS.
  std::string Unmatched(const Table& table, const SqlColumn& key, std::string_view rows,
                        std::string_view match) const override {
    return fmt::format("(SELECT r.* FROM {} AS r LEFT JOIN {} AS t ON {} WHERE t.{} IS NULL) AS r",
                       rows, table.sql, match, Quote(key.name));
  }

  std::string SelectNow() const override { return "SELECT strftime('%Y-%m-%d %H:%M:%f')"; }

  // Times are text, with a space or a T, and with as many digits as their writer liked.
  std::string InOrder(const SqlColumn& column, std::string_view value) const override {
    if (!IsTemporal(column.type.kind)) return std::string(value);
    return fmt::format(
        "(replace({0}, 'T', ' ') || substr('0000-00-00 00:00:00.000000', length({0}) + 1))", value);
  }
};

class SqliteConnection final : public Connection {
 public:
  explicit SqliteConnection(Address address) : address_(std::move(address)) {}

  Status Open(bool create) {
    return Session::Open(address_, create, [this] { return stop().stop_requested(); })
        .Value(&session_);
  }

  const Dialect& dialect() const override { return dialect_; }

  Result<Rows> Query(const std::string& sql) override {
    // A user's query that DescribeQuery() has run already.
    return session_->Query(ReadQuery(sql, {}));
  }

  Status Evaluate(const std::string& sql, ResultVisitor& visitor) override {
    return sqlite::Evaluate(*session_, dialect_, sql, visitor);
  }

  Result<std::vector<std::string>> ListTables(const std::string& schema) override {
    return sqlite::ListTables(*session_, dialect_, schema);
  }

  Result<std::vector<std::string>> ListDatabases() override {
    ARROW_RETURN_NOT_OK(Execute("PRAGMA schema_version"));  // Fails unless it is a database.
    return std::vector<std::string>{"main"};
  }

  Result<std::optional<Table>> DescribeTable(const TableName& name) override {
    ARROW_ASSIGN_OR_RAISE(auto table, sqlite::DescribeTable(*session_, dialect_, name));
    if (!table) return table;
    ARROW_ASSIGN_OR_RAISE(const Rows journal, Query("PRAGMA journal_mode"));
    table->transactional = journal.at(0).at(0) != "off";
    if (reading_) {
      std::vector<std::string> names;
      for (const SqlColumn& column : table->columns) names.push_back(dialect_.Quote(column.name));
      ARROW_RETURN_NOT_OK(InspectUntyped(*session_, table->sql, names, table->columns));
    }
    return table;
  }

  // There is one writer at a time, so it has ended once anyone has committed.
  Result<std::optional<std::string>> AwaitWriters(const OpenRows& rows, Summary& summary) override {
    if (sqlite3_db_readonly(session_->handle(), "main") != 0)
      return Connection::AwaitWriters(rows, summary);
    ARROW_ASSIGN_OR_RAISE(const Rows before, Query("PRAGMA data_version"));
    const auto has_ended = [&]() -> Result<bool> {
      ARROW_ASSIGN_OR_RAISE(const Rows now, Query("PRAGMA data_version"));
      return now != before ? true : session_->HasNoWriter();
    };
    ARROW_ASSIGN_OR_RAISE(const bool ended, PollUntil(rows.patience, stop(), has_ended));
    if (ended) return std::nullopt;
    return StillOpen(rows.patience);
  }

  Status BeginRead() override {
    reading_ = true;
    ARROW_RETURN_NOT_OK(Execute("BEGIN"));
    return Execute("SELECT 1 FROM sqlite_schema LIMIT 1");  // The first read fixes what is seen.
  }

  // The transactions see the same if nothing was committed from before the first to the last.
  Result<SharedSnapshot> BeginSnapshot(const Table& /*table*/, int others) override {
    SharedSnapshot snapshot;
    for (int i = 0; i < others; ++i) {
      ARROW_ASSIGN_OR_RAISE(auto other, OpenConnection(address_, Purpose::kRead, stop()));
      snapshot.others.push_back(std::move(other));
    }
    for (int tries = 0; tries < kSnapshotTries; ++tries) {
      ARROW_ASSIGN_OR_RAISE(const Rows before, Query("PRAGMA data_version"));
      for (const auto& other : snapshot.others) ARROW_RETURN_NOT_OK(other->BeginRead());
      ARROW_RETURN_NOT_OK(BeginRead());
      ARROW_ASSIGN_OR_RAISE(const Rows after, Query("PRAGMA data_version"));
      if (before == after || others == 0) return snapshot;
      for (const auto& other : snapshot.others) ARROW_RETURN_NOT_OK(other->Execute("ROLLBACK"));
      ARROW_RETURN_NOT_OK(Execute("ROLLBACK"));
    }
    ARROW_RETURN_NOT_OK(BeginRead());
    return SharedSnapshot{.why_alone = "others kept committing while its readers were starting",
                          .divisible_alone = true};
  }

  Result<std::vector<std::string>> PhysicalRanges(const Table& table, int wanted) override {
    ARROW_ASSIGN_OR_RAISE(
        const Rows ends,
        Query(fmt::format("SELECT (SELECT MIN({0}) FROM {1}), (SELECT MAX({0}) FROM {1})", kRowId,
                          table.sql)));
    const auto end = [&](size_t i) { return ParseInteger(ends.at(0)[i].value_or("")).value_or(0); };
    SqlColumn row_id;
    row_id.name = kRowId;
    row_id.type = Type::Of(Kind::kInt64);
    row_id.nullable = false;
    return KeyRanges(dialect_, std::array{row_id}, EvenBoundaries(end(0), end(1), wanted));
  }

  // Only its values tell the type of an expression, and a query must run once, so its rows are kept
  // in a temporary table. The columns there have no types, which keeps each value as it is.
  Result<std::vector<SqlColumn>> DescribeQuery(const std::string& query) override {
    ARROW_ASSIGN_OR_RAISE(auto columns, sqlite::DescribeQuery(*session_, query));
    if (std::ranges::none_of(columns, IsUntyped)) return columns;
    std::vector<std::string> names(columns.size());
    for (size_t i = 0; i < names.size(); ++i) names[i] = fmt::format("c{}", i);
    ARROW_RETURN_NOT_OK(Execute(fmt::format("DROP TABLE IF EXISTS {}", kResultTable)));
    ARROW_RETURN_NOT_OK(
        Execute(fmt::format("CREATE TABLE {} ({})", kResultTable, fmt::join(names, ", "))));
    ARROW_RETURN_NOT_OK(Execute(fmt::format("INSERT INTO {} {}", kResultTable, query)));
    ARROW_RETURN_NOT_OK(InspectUntyped(*session_, kResultTable, names, columns));
    kept_query_ = query;
    return columns;
  }

  std::string ReadQuery(const std::string& query,
                        std::span<const SqlColumn> /*columns*/) const override {
    return query == kept_query_ ? fmt::format("SELECT * FROM {}", kResultTable) : query;
  }

  Result<std::unique_ptr<RowStream>> Stream(const std::string& select,
                                            std::span<const SqlColumn> columns,
                                            const Rules& rules) override {
    ARROW_ASSIGN_OR_RAISE(Statement statement, session_->Prepare(select));
    return StreamRows(*session_, std::move(statement), columns, rules);
  }

  Status BeginLoad(const Table& /*table*/, std::span<const SqlColumn> /*key*/) override {
    return Begin();
  }

  Status Begin() override {
    ARROW_RETURN_NOT_OK(Execute("BEGIN IMMEDIATE"));
    // Until the commit only a full cache waits for readers, and the job's own may be one.
    session_->WaitForLocks(false);
    return Execute("PRAGMA defer_foreign_keys = ON");  // A child may come before its parent.
  }

  Result<std::unique_ptr<Loader>> StartInsert(const Table& table,
                                              std::span<const SqlColumn> columns,
                                              const Rules& rules) override {
    const std::vector<char> marks(columns.size(), '?');
    ARROW_ASSIGN_OR_RAISE(
        Statement insert,
        session_->Prepare(fmt::format("{} VALUES ({})", dialect_.InsertInto(table, columns),
                                      fmt::join(marks, ", "))));
    return InsertRows(*session_, std::move(insert), columns, rules);
  }

  Status Commit() override {
    session_->WaitForLocks(true);
    return Execute("COMMIT");
  }

 private:
  Address address_;
  SqliteDialect dialect_;
  std::unique_ptr<Session> session_;
  bool reading_ = false;
  std::optional<std::string> kept_query_;
};

}  // namespace

Result<std::unique_ptr<Connection>> OpenConnection(const Address& address, Purpose purpose,
                                                   std::stop_token stop) {
  auto connection = std::make_unique<SqliteConnection>(address);
  connection->Watch(std::move(stop));
  ARROW_RETURN_NOT_OK(connection->Open(purpose == Purpose::kEvaluate ||
                                       (purpose == Purpose::kLoad && address.may_create)));
  return connection;
}

}  // namespace ladle::sqlite
