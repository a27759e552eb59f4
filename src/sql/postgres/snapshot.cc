#include "sql/postgres/snapshot.h"

#include <algorithm>
#include <ranges>

#include <fmt/ranges.h>

#include "engine/failures.h"
#include "sql/postgres/dialect.h"

namespace ladle::postgres {
namespace {

constexpr std::string_view kBegin = "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY";
constexpr std::string_view kSavepoint = "SAVEPOINT pinned";
constexpr int kFirstWithPartitionRoot = 120'000;
// Before it, LOCK wants a right on each child too.
constexpr int kFirstWithFamilyLocks = 130'000;

// What to put before the name of the table `oid` in a LOCK, on those servers.
constexpr std::string_view kOnlyIfDenied = R"(
CASE WHEN EXISTS (
  WITH RECURSIVE family(member) AS (
    SELECT oid::oid UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = member)
  SELECT FROM family WHERE NOT has_table_privilege(member, 'SELECT')) THEN 'ONLY ' ELSE '' END)";

// All that this session has read, but for the catalog, beside how the snapshot sees it.
constexpr std::string_view kLocked =
    "pg_locks l LEFT JOIN pg_class c ON c.oid = l.relation "
    "WHERE pid = pg_backend_pid() AND l.relation >= 16384";

// TRUNCATE and some kinds of ALTER give a table a new file, which older snapshots see as empty.
constexpr std::string_view kRewritten =
    "relkind IN ('r', 'm') AND relfilenode <> pg_relation_filenode(l.relation)";

// Locks what the relation is made of: views, materialized views and partitions too.
std::string Touch(const Relation& relation) {
  return fmt::format("SELECT FROM {} LIMIT 0", relation.qualified);
}

// Empty if there is none.
Result<std::string> FindLocked(Session& session, std::string_view condition) {
  ARROW_ASSIGN_OR_RAISE(
      const Reply reply,
      session.Run(fmt::format("SELECT l.relation::regclass FROM {} AND ({})", kLocked, condition)));
  return std::string(reply.rows() > 0 ? reply.Text(0, 0) : "");
}

Status Changed(std::string_view table) {
  return SnapshotIsGone(
      Error("table {} was replaced or attached as it was read; try again", table));
}

Status LockAndPin(Session& session, const Relation& relation) {
  // Only LOCK waits before the snapshot is taken. What it cannot reach may change during the wait.
  const bool lockable =
      relation.is_table() && relation.may_select_all &&
      (relation.is_childless_table() || session.version() >= kFirstWithFamilyLocks);
  const std::string lock =
      lockable ? fmt::format("LOCK {} IN ACCESS SHARE MODE;", relation.qualified) : "";
  for (int tries_left = 5;;) {
    ARROW_RETURN_NOT_OK(session.RunScript(fmt::format("{}; {} {}", kBegin, lock, Touch(relation))));
    if (lockable) return Status::OK();
    ARROW_ASSIGN_OR_RAISE(
        const std::string changed,
        FindLocked(session, fmt::format("{} OR c.oid IS NULL OR relname <> (pg_identify_object("
                                        "'pg_class'::regclass, l.relation, 0)).name",
                                        kRewritten)));
    if (changed.empty()) return Status::OK();
    if (--tries_left == 0) return Changed(changed);
    ARROW_RETURN_NOT_OK(session.Run("ROLLBACK"));
  }
}

// `lock` is SQL, and `then` too.
Status Join(Session& session, const Exported& snapshot, std::string_view lock,
            std::string_view then = "") {
  // The lock would be queued behind any ALTER that is itself waiting for the leader.
  return session
      .RunScript(fmt::format("{}; SET TRANSACTION SNAPSHOT {}; SET LOCAL lock_timeout = '1s'; {}; "
                             "SET LOCAL lock_timeout TO DEFAULT; {}",
                             kBegin, Literal(snapshot.id), lock, then))
      .status();
}

}  // namespace

Result<Relation> BeginSnapshot(Session& session, const Relation& relation) {
  ARROW_RETURN_NOT_OK(LockAndPin(session, relation));
  ARROW_ASSIGN_OR_RAISE(std::optional<Relation> pinned, FindRelation(session, relation.qualified));
  if (!pinned) return Changed(relation.name);
  return *std::move(pinned);
}

Result<std::string> WhyUnshareable(Session& session, const Relation& relation) {
  if (relation.sort == Relation::kMaterialized || relation.is_childless_table()) return "";
  ARROW_ASSIGN_OR_RAISE(const std::string foreign, FindLocked(session, "relkind = 'f'"));
  if (!foreign.empty()) return fmt::format("no snapshot reaches the foreign table {}", foreign);
  // A view's parsed form tells whether it picks among equal rows, or calls what is not immutable.
  ARROW_ASSIGN_OR_RAISE(const std::string view, FindLocked(session, R"(
relkind = 'v' AND EXISTS (
  SELECT FROM pg_rewrite WHERE ev_class = c.oid AND ev_type = '1' AND (
    ev_action::text ~ ':limit(Count|Offset) [{]|:has(DistinctOn|WindowFuncs) true|TABLESAMPLE|SQLVALUE'
    OR EXISTS (SELECT FROM regexp_matches(ev_action::text, ':funcid ([0-9]+)', 'g') AS calls(id)
               JOIN pg_proc p ON p.oid = id[1]::oid WHERE provolatile <> 'i'))))"));
  return view.empty() ? "" : fmt::format("the view {} may give other rows each time", view);
}

Result<std::string> FindRowSecurity(Session& session) {
  return FindLocked(session, "relrowsecurity AND row_security_active(c.oid)");
}

Result<Exported> Export(Session& session, bool is_of_all) {
  // A savepoint forbids exporting.
  if (is_of_all) ARROW_RETURN_NOT_OK(session.Run(fmt::format("RELEASE {}", kSavepoint)));
  ARROW_ASSIGN_OR_RAISE(
      const Reply reply,
      session.Run("SELECT pg_export_snapshot(), (SELECT virtualtransaction FROM pg_locks "
                  "WHERE pg_is_in_recovery() AND pid = pg_backend_pid() LIMIT 1)"));
  if (is_of_all) ARROW_RETURN_NOT_OK(session.Run(std::string(kSavepoint)));
  return Exported{std::string(reply.Text(0, 0)), std::string(reply.Text(0, 1))};
}

Status JoinSnapshot(Session& session, const Exported& snapshot, const Relation& relation) {
  return Join(session, snapshot, Touch(relation));
}

Status CheckGuarded(Session& session, const std::string& guardian) {
  if (guardian.empty()) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(
      const Reply found,
      session.Run(
          "SELECT FROM pg_locks WHERE granted AND mode = 'ExclusiveLock' AND virtualxid = " +
          Literal(guardian)));
  if (found.rows() > 0) return Status::OK();
  return SnapshotIsGone(Error(
      "the standby has ended the session that held the snapshot; turn hot_standby_feedback on"));
}

Result<std::string> LockStatement(Session& session, std::span<const TableName> tables) {
  std::vector<std::string> names;
  for (const TableName& table : tables) names.push_back(Literal(SqlName(table)));
  ARROW_ASSIGN_OR_RAISE(
      const Reply reply,
      session.Run(fmt::format("SELECT 'LOCK ' || string_agg({} || oid::regclass::text, ', ') || ' "
                              "IN ACCESS SHARE MODE' "
                              "FROM unnest(ARRAY[{}]) AS name, to_regclass(name) AS oid "
                              "WHERE has_table_privilege(oid, 'SELECT')",
                              session.version() < kFirstWithFamilyLocks ? kOnlyIfDenied : "''",
                              fmt::join(names, ", "))));
  return std::string(reply.Text(0, 0));
}

Status BeginSnapshotOfAll(Session& session, const std::string& lock) {
  // The first query takes the snapshot.
  return session.RunScript(fmt::format("{}; {}; SELECT 1; {}", kBegin, lock, kSavepoint)).status();
}

Status JoinSnapshotOfAll(Session& session, const Exported& snapshot, const std::string& lock) {
  return Join(session, snapshot, lock, kSavepoint);
}

// A lock that one session kept on an index would let a REINDEX queue up in front of the next
// session, and both would wait for ever.
Status ReturnToSnapshot(Session& session) {
  return session.RunScript(fmt::format("ROLLBACK TO {}", kSavepoint)).status();
}

std::string FamilyCondition(const Relation& relation) {
  if (relation.is_childless_table() || !relation.is_table() || !relation.may_select_all) return "";
  return fmt::format("tableoid = ANY ('{{{}}}')", fmt::join(relation.family, ","));
}

Status CheckUnchanged(Session& session, const Relation& relation) {
  std::string condition(kRewritten);
  if (FamilyCondition(relation).empty() && session.version() >= kFirstWithPartitionRoot) {
    condition +=
        " OR relkind = 'r' AND NOT relispartition AND pg_partition_root(c.oid) IS NOT NULL";
  }
  ARROW_ASSIGN_OR_RAISE(const std::string changed, FindLocked(session, condition));
  return changed.empty() ? Status::OK() : Changed(changed);
}

std::vector<std::string> PageRanges(std::span<const int64_t> pages, int wanted) {
  // A range takes its pages from each of the tables.
  const auto pages_before = [&](int64_t bound) {
    int64_t sum = 0;
    for (const int64_t size : pages) sum += std::min(size, bound);
    return sum;
  };
  const int64_t end = std::ranges::max(pages);
  std::vector<std::string> ranges(1);
  int64_t bound = 0;
  for (int piece = 1; piece < wanted && bound + 1 < end; ++piece) {
    const int64_t share = pages_before(end) * piece / wanted;
    const auto later = std::views::iota(bound + 1, end);
    bound = *std::ranges::lower_bound(later.begin(), later.end() - 1, share, {}, pages_before);
    ranges.back() += fmt::format("{}ctid < '({},0)'", piece > 1 ? " AND " : "", bound);
    ranges.push_back(fmt::format("ctid >= '({},0)'", bound));
  }
  return ranges;
}

}  // namespace ladle::postgres
