#include "sql/merge.h"

#include <algorithm>
#include <utility>

#include <fmt/ranges.h>

#include "sql/literal_loader.h"
#include "values/numbers.h"

namespace ladle {
namespace {

constexpr const char* kStagingTable = "ladle_incoming";
constexpr const char* kLastLinesTable = "ladle_last_lines";
constexpr const char* kLineColumn = "ladle_line";

// MySQL 5.7 has none.
Result<bool> HasWindowFunctions(Connection& connection) {
  const Status tried = connection.Query("SELECT ROW_NUMBER() OVER ()").status();
  if (tried.IsCancelled() || IsTransient(tried)) return tried;
  return tried.ok();
}

// Merges a relation that has the plan's columns and the line into the plan's table.
class Merger {
 public:
  Merger(Connection& connection, const LoadPlan& plan, const Rules& rules, bool has_windows)
      : connection_(connection),
        dialect_(connection.dialect()),
        plan_(plan),
        rules_(rules),
        has_windows_(has_windows) {
    std::vector<std::string> equalities;
    equalities.reserve(plan.key.size());
    for (const SqlColumn& column : plan.key) {
      equalities.push_back(fmt::format("t.{0} = r.{0}", dialect_.Quote(column.name)));
    }
    match_ = fmt::to_string(fmt::join(equalities, " AND "));
    for (const SqlColumn& column : plan.columns) {
      if (column.generated) continue;
      inserted_.push_back(column);
      if (std::ranges::count(plan.key, column.name, &SqlColumn::name) == 0) {
        updated_.push_back(column);
      }
    }
  }

  // Gives no rows, but the relation's types and collations. The outer join makes every column
  // nullable, and the constant makes the line a 64-bit integer.
  std::string Prototype(bool for_union) const {
    std::vector<std::string> columns;
    columns.reserve(plan_.columns.size());
    for (const SqlColumn& column : plan_.columns) {
      const std::string name = dialect_.Quote(column.name);
      const std::string value = "t." + name;
      columns.push_back((for_union ? dialect_.BesideLiterals(column, value) : value) + " AS " +
                        name);
    }
    return fmt::format(
        "SELECT {}, 9000000000000000000 AS {} FROM (SELECT 1 AS one) AS one "
        "LEFT JOIN {} AS t ON 1 = 0 WHERE 1 = 0",
        fmt::join(columns, ", "), kLineColumn, plan_.table.sql);
  }

  Status Merge(std::string_view rows) {
    if (plan_.mode == LoadSpec::Mode::kUpsert) ARROW_RETURN_NOT_OK(CountOverruled(rows));
    if (!has_windows_ && rows == kStagingTable) {
      ARROW_RETURN_NOT_OK(connection_.Execute(
          fmt::format("CREATE TEMPORARY TABLE {} AS {}", kLastLinesTable, LastNumbers(rows))));
    }
    const std::string last_lines = LastLines(rows);
    if (!updated_.empty()) ARROW_RETURN_NOT_OK(connection_.Execute(Update(last_lines)));
    if (plan_.mode == LoadSpec::Mode::kUpsert) return InsertUnmatched(rows, last_lines);
    ARROW_ASSIGN_OR_RAISE(const Rows count,
                          connection_.Query("SELECT COUNT(*) FROM " + Unmatched(rows)));
    unmatched_lines_ += ParseInteger(count.at(0).at(0).value_or("")).value_or(0);
    return Status::OK();
  }

  // Those of Merge() that change the table.
  std::vector<std::string> Statements(std::string_view rows) const {
    std::vector<std::string> statements;
    if (!updated_.empty()) statements.push_back(Update(LastLines(rows)));
    if (plan_.mode == LoadSpec::Mode::kUpsert) statements.push_back(Insert(LastLines(rows)));
    return statements;
  }

  void Report() const {
    if (unmatched_lines_ > 0) {
      rules_.summary->Count(kUnmatchedLines, unmatched_lines_);
    }
  }

 private:
  std::string Update(std::string_view last_lines) const {
    return dialect_.UpdateFrom(plan_.table, updated_, last_lines, match_);
  }

  std::string Insert(std::string_view last_lines) const {
    return fmt::format("{} SELECT {} FROM {} ORDER BY {}",
                       dialect_.InsertInto(plan_.table, inserted_), dialect_.QuoteAll(inserted_),
                       Unmatched(last_lines), kLineColumn);
  }

  std::string Unmatched(std::string_view rows) const {
    return dialect_.Unmatched(plan_.table, plan_.key[0], rows, match_);
  }

  Status InsertUnmatched(std::string_view rows, std::string_view last_lines) {
    // MariaDB refuses an insert that lacks a required column, even if it has no rows.
    ARROW_ASSIGN_OR_RAISE(const Rows any,
                          connection_.Query(fmt::format("SELECT 1 FROM {} {}", Unmatched(rows),
                                                        dialect_.OneRowAfter(0))));
    if (any.empty()) return Status::OK();
    return connection_.Execute(Insert(last_lines));
  }

  std::string CollatedKey() const {
    std::vector<std::string> keys;
    keys.reserve(plan_.key.size());
    for (const SqlColumn& column : plan_.key)
      keys.push_back(dialect_.Quote(column.name) + " " + column.collate_clause);
    return fmt::to_string(fmt::join(keys, ", "));
  }

  std::string KeyHasNull() const {
    std::vector<std::string> tests;
    tests.reserve(plan_.key.size());
    for (const SqlColumn& column : plan_.key)
      tests.push_back(dialect_.Quote(column.name) + " IS NULL");
    return fmt::format("({})", fmt::join(tests, " OR "));
  }

  // With no unique index on the key, Sqoop on MySQL would have inserted each of these.
  Status CountOverruled(std::string_view rows) {
    ARROW_ASSIGN_OR_RAISE(const Rows sum, connection_.Query(fmt::format(
                                              "SELECT SUM(n - 1) FROM (SELECT COUNT(*) AS n FROM "
                                              "{} AS s WHERE NOT {} GROUP BY {}) AS g",
                                              rows, KeyHasNull(), CollatedKey())));
    const int64_t lines = ParseInteger(sum.at(0).at(0).value_or("")).value_or(0);
    if (lines > 0) rules_.summary->Count("Lines overruled by a later one with the same key", lines);
    return Status::OK();
  }

  // The last line of each key, and every line with a NULL in its key, which equals no other.
  std::string LastLines(std::string_view rows) const {
    if (has_windows_) {
      return fmt::format(
          "(SELECT * FROM (SELECT s.*, ROW_NUMBER() OVER (PARTITION BY {} ORDER BY {} DESC) "
          "AS ladle_rank FROM {} AS s) AS ranked WHERE ladle_rank = 1 OR {})",
          CollatedKey(), kLineColumn, rows, KeyHasNull());
    }
    // A statement of MySQL's can name a temporary table only once. With DISTINCT and LIMIT the
    // server stores each relation, and makes itself an index for the join.
    const std::string numbers = rows == kStagingTable
                                    ? fmt::format("SELECT DISTINCT * FROM {}", kLastLinesTable)
                                    : LastNumbers(rows);
    return fmt::format(
        "(SELECT s.* FROM {} AS s JOIN ({}) AS l ON s.{} = l.ladle_last LIMIT 9000000000000000000)",
        rows, numbers, kLineColumn);
  }

  // Selects the numbers of those lines.
  std::string LastNumbers(std::string_view rows) const {
    return fmt::format(
        "SELECT MAX({0}) AS ladle_last FROM {1} AS s GROUP BY {2}, CASE WHEN {3} THEN {0} END",
        kLineColumn, rows, CollatedKey(), KeyHasNull());
  }

  Connection& connection_;
  const Dialect& dialect_;
  const LoadPlan& plan_;
  const Rules& rules_;
  bool has_windows_;
  std::string match_;
  std::vector<SqlColumn> inserted_;
  std::vector<SqlColumn> updated_;
  int64_t unmatched_lines_ = 0;
};

// Loads all rows into a temporary table by the server's fastest way, and merges them once.
class StagedMerge final : public Loader {
 public:
  StagedMerge(Merger merger, std::vector<SqlColumn> columns)
      : merger_(std::move(merger)),
        staging_{.name = kStagingTable, .sql = kStagingTable, .columns = std::move(columns)} {}

  Status Start(Connection& connection, const Rules& rules) {
    return connection.StartInsert(staging_, staging_.columns, rules).Value(&insert_);
  }

  std::unique_ptr<Encoder> MakeEncoder() const override { return insert_->MakeEncoder(); }
  Status Send(const Chunk& chunk) override { return insert_->Send(chunk); }

  Status Finish() override {
    ARROW_RETURN_NOT_OK(insert_->Finish());
    ARROW_RETURN_NOT_OK(merger_.Merge(staging_.sql));
    merger_.Report();
    return Status::OK();
  }

 private:
  Merger merger_;
  Table staging_;
  std::unique_ptr<Loader> insert_;
};

// For a user who may not create temporary tables: writes the rows into the statements themselves.
class InlineMerge final : public LiteralLoader {
 public:
  InlineMerge(Merger merger, const Dialect& dialect, std::vector<SqlColumn> columns)
      : LiteralLoader(dialect, std::move(columns), {" UNION ALL SELECT "}),
        merger_(std::move(merger)) {}

  Status Finish() override {
    ARROW_RETURN_NOT_OK(LiteralLoader::Finish());
    merger_.Report();
    return Status::OK();
  }

 private:
  Status Store(const std::string& rows) override {
    return merger_.Merge("(" + merger_.Prototype(/*for_union=*/true) + rows + ")");
  }

  Merger merger_;
};

}  // namespace

Result<std::unique_ptr<Loader>> StartMerge(Connection& connection, const LoadPlan& plan,
                                           const Rules& rules) {
  ARROW_ASSIGN_OR_RAISE(const bool has_windows, HasWindowFunctions(connection));
  Merger merger(connection, plan, rules, has_windows);
  std::vector<SqlColumn> columns = plan.columns;
  SqlColumn& line = columns.emplace_back();
  line.name = kLineColumn;
  line.type = Type::Of(Kind::kInt64);

  // Trying is the only sure way to learn whether the user may.
  ARROW_RETURN_NOT_OK(connection.Execute("SAVEPOINT ladle"));
  const Status created = connection.Execute(fmt::format(
      "CREATE TEMPORARY TABLE {} AS {}", kStagingTable, merger.Prototype(/*for_union=*/false)));
  if (created.IsCancelled() || IsTransient(created)) return created;
  if (!created.ok()) {
    if (!connection.Execute("ROLLBACK TO SAVEPOINT ladle").ok()) return created;
    return std::make_unique<InlineMerge>(std::move(merger), connection.dialect(),
                                         std::move(columns));
  }
  auto staged = std::make_unique<StagedMerge>(std::move(merger), std::move(columns));
  ARROW_RETURN_NOT_OK(staged->Start(connection, rules));
  return staged;
}

std::vector<std::string> DescribeMerge(Connection& connection, const LoadPlan& plan,
                                       const Rules& rules) {
  return Merger(connection, plan, rules, HasWindowFunctions(connection).ValueOr(true))
      .Statements(kStagingTable);
}

}  // namespace ladle
