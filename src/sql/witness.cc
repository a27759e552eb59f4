#include "sql/witness.h"

#include "engine/run.h"
#include "sql/definer.h"
#include "sql/lookup.h"

namespace ladle {

Witness Witness::For(const Connection& connection, const TableName& target) {
  if (connection.recalls_commits()) return {};
  // Oracle's names may have only 30 letters.
  return {.table = {WithSchema(target).schema, "ladle_commit_" + NewRunId()}};
}

Result<bool> Witness::Summon(Connection& connection) const {
  if (table.name.empty()) return true;
  const std::string sql = Qualified(connection.dialect(), table);
  Status made = connection.Execute(
      fmt::format("CREATE TABLE {} (id INTEGER NOT NULL PRIMARY KEY, commits INTEGER)", sql));
  if (made.ok()) made = connection.Execute(fmt::format("INSERT INTO {} VALUES (1, 0)", sql));
  if (IsTransient(made) || made.IsCancelled()) return made;
  if (!made.ok()) return false;
  ARROW_ASSIGN_OR_RAISE(const std::optional<Table> found, connection.DescribeTable(table));
  return found && found->transactional;
}

Status Witness::Sign(Connection& connection) {
  if (table.name.empty()) return connection.NameTransaction().Value(&signature);
  signature = table.name;
  return connection.Execute(
      fmt::format("UPDATE {} SET commits = 1", Qualified(connection.dialect(), table)));
}

Result<std::optional<bool>> Witness::SawCommit(Connection& connection) const {
  if (signature.empty()) return std::nullopt;
  if (table.name.empty()) return connection.WasCommitted(signature);
  ARROW_ASSIGN_OR_RAISE(const std::optional<Table> found, connection.DescribeTable(table));
  if (!found) return std::nullopt;
  // Unlike a SELECT, this waits for the row's lock.
  ARROW_RETURN_NOT_OK(
      connection.Execute(fmt::format("UPDATE {} SET commits = commits", found->sql)));
  ARROW_ASSIGN_OR_RAISE(const int64_t rows, CountRows(connection, *found, "commits = 1"));
  return rows > 0;
}

Status Witness::Dismiss(Connection& connection) const {
  if (table.name.empty()) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const std::optional<Table> found, connection.DescribeTable(table));
  return found ? connection.Execute("DROP TABLE " + found->sql) : Status::OK();
}

}  // namespace ladle
