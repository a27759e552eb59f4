// One point in time for several connections.
//
// MySQL cannot hand a snapshot on. But transactions that start while nobody can write to a table
// all see the same rows of it.
#include <algorithm>
#include <future>
#include <utility>

#include <fmt/ranges.h>

#include "sql/mysql/connection.h"
#include "sql/mysql/errors.h"

namespace ladle::mysql {
namespace {

// A table within both is read sooner than more connections are opened.
constexpr int64_t kSmallTableRows = 1000;
constexpr int64_t kSmallTableBytes = 1 << 20;

// Until a transaction has used a table, a RENAME can silently put another in its place.
Status Touch(Session& session, std::span<const std::string> tables) {
  constexpr size_t kTablesAtOnce = 100;
  for (size_t at = 0; at < tables.size(); at += kTablesAtOnce) {
    const auto some = tables.subspan(at, std::min(kTablesAtOnce, tables.size() - at));
    ARROW_RETURN_NOT_OK(session.Execute(fmt::format(
        "(SELECT 1 FROM {} LIMIT 0)", fmt::join(some, " LIMIT 0) UNION ALL (SELECT 1 FROM "))));
  }
  return Status::OK();
}

// Empty if it has snapshots.
std::string WhyNoSnapshot(const NativeTable& native) {
  if (native.engine == "InnoDB") return "";
  return native.is_view() ? "it is a view" : native.engine + " tables have no snapshots";
}

bool SeemsSmall(const Table& table) {
  return table.estimated_rows <= kSmallTableRows &&
         NativeOf(table).estimated_bytes <= kSmallTableBytes;
}

// One address can lead to several servers.
Result<Rows> Identify(Session& session) {
  return session.Query("SELECT @@hostname, @@port, @@server_id");
}

std::string WhyNotShared(const Status& failure) {
  switch (FailureIn(failure)) {
    case Failure::kDenied:
      return "the user lacks the LOCK TABLES right, which lets connections share a snapshot";
    case Failure::kLockWait:
      return "it was too busy for the brief lock that lets connections share a snapshot";
    default:
      return failure.message();
  }
}

// `locker` gives up its lock when it is destroyed, if not before.
Status StartTogether(Session& locker, std::span<Session* const> readers,
                     std::span<const std::string> tables) {
  ARROW_ASSIGN_OR_RAISE(const Rows server, Identify(locker));
  // The lock waits for open writers, and a reader behind any DDL that waits for the lock.
  constexpr std::string_view kBriefly = "SET lock_wait_timeout = 1";
  ARROW_RETURN_NOT_OK(locker.Execute(kBriefly));
  for (Session* reader : readers) {
    ARROW_ASSIGN_OR_RAISE(const Rows readers_server, Identify(*reader));
    if (readers_server != server) return Error("its address leads to more than one server");
    ARROW_RETURN_NOT_OK(reader->Execute(kBriefly));
  }
  ARROW_RETURN_NOT_OK(
      locker.Execute(fmt::format("LOCK TABLES {} READ", fmt::join(tables, " READ, "))));
  for (Session* reader : readers) {
    ARROW_RETURN_NOT_OK(reader->Execute("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY"));
    ARROW_RETURN_NOT_OK(Touch(*reader, tables));
  }
  // That this works shows that the lock was held throughout.
  return locker.Execute("UNLOCK TABLES");
}

}  // namespace

// The statistics may be from before the table was filled. This also touches it.
Result<bool> MySqlConnection::IsSmall(const Table& table) {
  ARROW_ASSIGN_OR_RAISE(const Rows more, Query(fmt::format("SELECT 1 FROM {} {}", table.sql,
                                                           dialect_.OneRowAfter(kSmallTableRows))));
  return more.empty();
}

Result<SharedSnapshot> MySqlConnection::OpenUnderLock(std::span<const std::string> tables,
                                                      int others) {
  // One more holds the lock, since starting a transaction would release it.
  std::vector<std::future<Result<std::unique_ptr<MySqlConnection>>>> openings(others + 1);
  for (auto& opening : openings) {
    opening = std::async(std::launch::async, [this] {
      return Open(options_, std::span(&session_.endpoint(), 1), Purpose::kRead, stop());
    });
  }
  std::vector<std::unique_ptr<MySqlConnection>> opened;
  Status refused;
  for (auto& opening : openings) {
    auto connection = opening.get();
    refused &= connection.status();
    if (connection.ok()) opened.push_back(*std::move(connection));
  }
  if (opened.size() < 2) return refused.WithDetail(nullptr);

  const std::unique_ptr<MySqlConnection> locker = std::move(opened.back());
  opened.pop_back();
  std::vector<Session*> readers{&session_};
  for (const auto& connection : opened) readers.push_back(&connection->session_);
  ARROW_RETURN_NOT_OK(StartTogether(locker->session_, readers, tables));

  SharedSnapshot snapshot = {.survives = true};
  for (auto& connection : opened) {
    ARROW_RETURN_NOT_OK(connection->session_.Execute("SET lock_wait_timeout = DEFAULT"));
    snapshot.others.push_back(std::move(connection));
  }
  return snapshot;
}

Result<SharedSnapshot> MySqlConnection::BeginSnapshot(const Table& table, int others) {
  SharedSnapshot alone = {.why_alone = WhyNoSnapshot(NativeOf(table))};
  if (alone.why_alone.empty() && others > 0) {
    if (SeemsSmall(table)) {
      ARROW_RETURN_NOT_OK(BeginRead());
      ARROW_ASSIGN_OR_RAISE(const bool small, IsSmall(table));
      if (small) return SharedSnapshot{.divisible_alone = true};
      ARROW_RETURN_NOT_OK(session_.Execute("ROLLBACK"));
    }
    Result<SharedSnapshot> shared = OpenUnderLock({&table.sql, 1}, others);
    ARROW_RETURN_NOT_OK(session_.Execute("SET lock_wait_timeout = DEFAULT"));
    if (shared.ok()) return shared;
    alone.why_alone = WhyNotShared(shared.status());
    // Dividing by anything else takes another pass over the table.
    alone.divisible_at_a_cost = true;
    alone.divisible_alone =
        !table.primary_key.empty() && IsInteger(table.columns[table.primary_key[0]].type.kind);
  }
  // The snapshot is taken at the first read, when the table can no longer be swapped.
  ARROW_RETURN_NOT_OK(BeginRead());
  ARROW_RETURN_NOT_OK(Touch(session_, {&table.sql, 1}));
  return alone;
}

Result<SharedSnapshot> MySqlConnection::BeginSnapshotOfAll(std::span<const TableName> tables,
                                                           int others) {
  std::vector<std::string> readable;
  for (const auto& [schema, name] : tables)
    readable.push_back((schema.empty() ? "" : dialect_.Quote(schema) + ".") + dialect_.Quote(name));
  // Such as a view of a table that is gone. Reading it will say what is wrong.
  if (!Touch(session_, readable).ok()) {
    std::erase_if(readable,
                  [&](const std::string& sql) { return !Touch(session_, {&sql, 1}).ok(); });
  }
  ARROW_RETURN_NOT_OK(session_.Execute("ROLLBACK"));  // In case autocommit is off.
  SharedSnapshot alone;
  if (others > 0 && !readable.empty()) {
    Result<SharedSnapshot> shared = OpenUnderLock(readable, others);
    ARROW_RETURN_NOT_OK(session_.Execute("SET lock_wait_timeout = DEFAULT"));
    if (shared.ok()) return shared;
    alone.why_alone = WhyNotShared(shared.status());
  }
  ARROW_RETURN_NOT_OK(BeginRead());
  ARROW_RETURN_NOT_OK(Touch(session_, readable));
  return alone;
}

Result<SharedSnapshot> MySqlConnection::Survey(const Table& table) {
  SharedSnapshot snapshot = {.why_alone = WhyNoSnapshot(NativeOf(table))};
  if (!snapshot.why_alone.empty()) return snapshot;
  ARROW_ASSIGN_OR_RAISE(const bool small, SeemsSmall(table) ? IsSmall(table) : false);
  snapshot.divisible_alone = !small;
  return snapshot;
}

Status MySqlConnection::EndTurn(const Status& outcome) {
  if (outcome.ok() || IsTransient(outcome)) return outcome;
  return session_.Execute("DO 0");  // Some failures close the session.
}

}  // namespace ladle::mysql
