#include "sql/postgres/writers.h"

#include <set>
#include <vector>

#include <fmt/ranges.h>

#include "sql/patience.h"
#include "sql/postgres/dialect.h"

namespace ladle::postgres {
namespace {

// The sequences of the columns of one name in some tables: those they own, and their defaults'.
constexpr std::string_view kSequences = R"(
SELECT s.seqrelid, s.seqrelid::regclass, s.seqcache
FROM pg_attribute a, LATERAL (
  SELECT objid FROM pg_depend
  WHERE classid = 'pg_class'::regclass AND refclassid = classid
    AND refobjid = a.attrelid AND refobjsubid = a.attnum
  UNION
  SELECT refobjid FROM pg_attrdef f JOIN pg_depend ON objid = f.oid
  WHERE classid = 'pg_attrdef'::regclass AND refclassid = 'pg_class'::regclass
    AND adrelid = a.attrelid AND adnum = a.attnum
) AS used JOIN pg_sequence s ON s.seqrelid = used.objid
WHERE a.attrelid = ANY ('{{{}}}') AND a.attname = {})";

constexpr std::string_view kWriters = R"(
SELECT virtualtransaction FROM pg_locks
WHERE mode = 'RowExclusiveLock' AND relation = ANY ('{{{}}}')
  AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))";

Result<std::set<std::string>> FirstColumn(Session& session, const std::string& select) {
  ARROW_ASSIGN_OR_RAISE(const Reply reply, session.Run(select));
  std::set<std::string> values;
  for (int row = 0; row < reply.rows(); ++row) values.emplace(reply.Text(row, 0));
  return values;
}

// Planning a SELECT locks them, through views and down to partitions.
Result<std::set<std::string>> TablesUnder(Session& session, const std::string& relation) {
  ARROW_RETURN_NOT_OK(session.Run("BEGIN READ ONLY"));
  ARROW_RETURN_NOT_OK(session.Run(fmt::format("SELECT FROM {} LIMIT 0", relation)));
  ARROW_ASSIGN_OR_RAISE(
      auto tables,
      FirstColumn(session,
                  "SELECT c.oid FROM pg_locks JOIN pg_class c ON c.oid = relation "
                  "WHERE pid = pg_backend_pid() AND c.oid >= 16384 AND relkind IN ('r', 'p')"));
  ARROW_RETURN_NOT_OK(session.Run("ROLLBACK"));
  return tables;
}

// A standby sees none of the primary's locks; only that some transaction, of any table, is open.
Result<std::optional<std::string>> AwaitPrimary(Session& session, const OpenRows& rows,
                                                const std::stop_token& stop) {
  // A snapshot ends with the latest transaction that is over. Open ones may have later ids, and
  // age() counts up to the first that the standby has not heard of.
  ARROW_ASSIGN_OR_RAISE(const Reply next,
                        session.Run("SELECT xmax + age((xmax % 4294967296)::text::xid) "
                                    "FROM txid_snapshot_xmax(txid_current_snapshot()) AS xmax"));
  const auto have_ended = [&]() -> Result<bool> {
    ARROW_ASSIGN_OR_RAISE(const Reply oldest,
                          session.Run("SELECT txid_snapshot_xmin(txid_current_snapshot())"));
    return oldest.Number(0, 0) >= next.Number(0, 0);
  };
  ARROW_ASSIGN_OR_RAISE(const bool ended, PollUntil(rows.patience, stop, have_ended));
  if (ended) return std::nullopt;
  return fmt::format(
      "a transaction is still open on the primary after {} s, and a standby cannot tell what it "
      "writes to; run again once that has ended",
      rows.patience.count());
}

}  // namespace

Result<bool> IsStandby(Session& session) {
  ARROW_ASSIGN_OR_RAISE(const Reply standby, session.Run("SELECT pg_is_in_recovery()"));
  return standby.Flag(0, 0);
}

Result<std::optional<std::string>> AwaitWriters(Session& session, const OpenRows& rows,
                                                const std::stop_token& stop) {
  ARROW_ASSIGN_OR_RAISE(std::set<std::string> watched, TablesUnder(session, rows.relation));
  ARROW_ASSIGN_OR_RAISE(
      const Reply sequences,
      session.Run(fmt::format(kSequences, fmt::join(watched, ","), Literal(rows.column.name))));
  std::optional<std::string> why;
  for (int row = 0; row < sequences.rows(); ++row) {
    // A transaction that has drawn a key may not have touched the table yet.
    watched.emplace(sequences.Text(row, 0));
    if (sequences.Number(row, 2) == 1) continue;
    why = fmt::format("sessions draw {0} keys ahead from {1}; run ALTER SEQUENCE {1} CACHE 1",
                      sequences.Number(row, 2), sequences.Text(row, 1));
  }

  ARROW_ASSIGN_OR_RAISE(const bool is_standby, IsStandby(session));
  if (is_standby) return why ? why : AwaitPrimary(session, rows, stop);
  std::optional<std::set<std::string>> open;
  const auto have_ended = [&]() -> Result<bool> {
    ARROW_ASSIGN_OR_RAISE(const auto writers,
                          FirstColumn(session, fmt::format(kWriters, fmt::join(watched, ","))));
    if (!open) open = writers;
    std::erase_if(*open, [&](const std::string& writer) { return !writers.contains(writer); });
    return open->empty();
  };
  ARROW_ASSIGN_OR_RAISE(const bool ended, PollUntil(rows.patience, stop, have_ended));
  return ended ? why : StillOpen(rows.patience);
}

}  // namespace ladle::postgres
