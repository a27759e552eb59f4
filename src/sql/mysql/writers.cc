// Waits for the transactions that are writing some rows.
//
// A plain user cannot list them. But a locking read waits for their rows, and a dirty read shows
// those.
#include <map>
#include <utility>

#include <fmt/ranges.h>

#include "sql/key_ranges.h"
#include "sql/mysql/connection.h"
#include "sql/mysql/errors.h"
#include "sql/patience.h"

namespace ladle::mysql {
namespace {

// Below REPEATABLE READ a locking read at once lets go of each row that does not match, so with
// this it keeps no writer waiting. The server cannot know beforehand that it is never true.
std::string Never(const Dialect& dialect, const Table& table) {
  // Naming every column keeps it from stopping at an index, whose entry a change need not lock.
  std::vector<std::string> sizes;
  sizes.reserve(table.columns.size());
  for (const SqlColumn& column : table.columns)
    sizes.push_back(fmt::format("LENGTH({})", dialect.Quote(column.name)));
  return fmt::format("IF(RAND() < 0, COALESCE({}, 1), 0)", fmt::join(sizes, ", "));
}

// Also ends the transaction that a server without autocommit has started.
Status Isolate(Connection& connection, std::string_view level) {
  ARROW_RETURN_NOT_OK(connection.Execute("ROLLBACK"));
  return connection.Execute(fmt::format("SET SESSION TRANSACTION ISOLATION LEVEL {}", level));
}

bool EndsJob(const Status& status) {
  return status.IsCancelled() || FailureIn(status) == Failure::kLost;
}

// One pass that proves that nobody is writing there. Old servers take neither spelling.
Result<bool> IsQuiet(Connection& connection, const OpenRows& rows) {
  ARROW_RETURN_NOT_OK(Isolate(connection, "READ COMMITTED"));
  for (const std::string_view lock : {"FOR SHARE", "LOCK IN SHARE MODE"}) {
    const Status status = connection.Execute(
        fmt::format("SELECT 1 FROM {} WHERE {} AND {} {} NOWAIT", rows.relation, rows.condition,
                    Never(connection.dialect(), *rows.table), lock));
    if (status.ok()) return true;
    if (EndsJob(status)) return status;
  }
  return false;
}

// A dirty read finds the rows, and each is then locked by its key. A locking scan would also wait
// for every later row in its way, and on a busy table never catch up.
Result<bool> AwaitRowLocks(Connection& connection, const OpenRows& rows,
                           const std::stop_token& stop) {
  std::vector<std::string> same_key;
  same_key.reserve(rows.table->primary_key.size());
  for (const size_t index : rows.table->primary_key) {
    same_key.push_back(fmt::format("ladle_row.{0} = {1}.{0}",
                                   connection.dialect().Quote(rows.table->columns[index].name),
                                   rows.relation));
  }
  ARROW_RETURN_NOT_OK(Isolate(connection, "READ UNCOMMITTED"));
  // A row that was waited for stays locked until the statement ends, so that must be soon.
  ARROW_RETURN_NOT_OK(connection.Execute("SET innodb_lock_wait_timeout = 1"));
  return PollUntil(rows.patience, stop, [&]() -> Result<bool> {
    const Status status = connection.Execute(fmt::format(
        "SELECT SUM((SELECT COUNT(*) FROM {0} AS ladle_row WHERE {1} AND {2} "
        "LOCK IN SHARE MODE)) FROM {0} WHERE {3}",
        rows.relation, AllOf(same_key), Never(connection.dialect(), *rows.table), rows.condition));
    ARROW_RETURN_NOT_OK(connection.Execute("ROLLBACK"));
    if (status.ok()) return true;
    const Failure failure = FailureIn(status);
    if (failure == Failure::kLockWait || failure == Failure::kConflict) return false;
    return status;
  });
}

// Takes no lock. The values are summed up in many groups, and a group is settled once a dirty read
// has seen what a later, clean one does. So rows that others keep removing do not hold it up.
Result<bool> AwaitCommits(Connection& connection, const OpenRows& rows,
                          const std::stop_token& stop) {
  using Groups = std::map<Cell, std::vector<Cell>>;
  const auto look = [&](std::string_view level) -> Result<Groups> {
    ARROW_RETURN_NOT_OK(Isolate(connection, level));
    ARROW_ASSIGN_OR_RAISE(
        const Rows sums,
        connection.Query(fmt::format(
            "SELECT CRC32({0}) % 1021, COUNT(*), SUM(CRC32({0})) FROM {1} WHERE {2} GROUP BY 1",
            connection.dialect().Quote(rows.column.name), rows.relation, rows.condition)));
    Groups groups;
    for (const std::vector<Cell>& sum : sums) groups[sum[0]] = sum;
    return groups;
  };
  std::optional<Groups> open;
  return PollUntil(rows.patience, stop, [&]() -> Result<bool> {
    ARROW_ASSIGN_OR_RAISE(Groups dirty, look("READ UNCOMMITTED"));
    ARROW_ASSIGN_OR_RAISE(Groups clean, look("READ COMMITTED"));
    if (!open) open = dirty;
    std::erase_if(*open,
                  [&](const auto& group) { return dirty[group.first] == clean[group.first]; });
    return open->empty();
  });
}

Result<bool> Await(Connection& connection, const OpenRows& rows, const std::stop_token& stop) {
  // The locks of a read do not reach through every view or query.
  if (rows.table == nullptr || NativeOf(*rows.table).is_view())
    return AwaitCommits(connection, rows, stop);
  if (!rows.table->transactional) return true;
  ARROW_ASSIGN_OR_RAISE(const bool is_quiet, IsQuiet(connection, rows));
  if (is_quiet) return true;
  // Sums would be upset by the many rows that changes move past the bound.
  if (!rows.counts_up && !rows.table->primary_key.empty()) {
    Result<bool> ended = AwaitRowLocks(connection, rows, stop);
    if (FailureIn(ended.status()) != Failure::kDenied) return ended;
  }
  return AwaitCommits(connection, rows, stop);
}

}  // namespace

// A user with only SELECT cannot ask about replication itself.
Result<bool> MySqlConnection::IsReplica() {
  ARROW_ASSIGN_OR_RAISE(const Rows rows, Query("SELECT 1 FROM DUAL WHERE CONCAT(@@read_only) NOT "
                                               "IN ('0', 'OFF') OR @@innodb_read_only"));
  return !rows.empty();
}

Result<std::optional<std::string>> MySqlConnection::AwaitWriters(const OpenRows& rows,
                                                                 Summary& summary) {
  ARROW_ASSIGN_OR_RAISE(const bool is_replica, IsReplica());
  if (is_replica) {
    summary.Note(
        "This server is read-only. A replica cannot see the transactions that are open on its "
        "source, so rows that one adds below the bound may be missed.");
  }
  ARROW_ASSIGN_OR_RAISE(const bool ended, Await(*this, rows, stop()));
  ARROW_RETURN_NOT_OK(Isolate(*this, "REPEATABLE READ"));
  if (ended) return std::nullopt;
  return StillOpen(rows.patience);
}

}  // namespace ladle::mysql
