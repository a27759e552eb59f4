// One point in time for all readers of a table, and where PostgreSQL's snapshots fall short of it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sql/postgres/catalog.h"
#include "sql/postgres/session.h"

namespace ladle::postgres {

// Starts a transaction whose snapshot is no older than its locks on the relation, and gives the
// relation as that snapshot sees it.
Result<Relation> BeginSnapshot(Session& session, const Relation& relation);

// Why other sessions would not see the same rows even in the same snapshot. Empty if they would.
Result<std::string> WhyUnshareable(Session& session, const Relation& relation);

// A table that the transaction has touched and whose policies apply to this user, or else nothing.
Result<std::string> FindRowSecurity(Session& session);

// A snapshot, as long as the transaction that gave it out lasts.
struct Exported {
  std::string id;
  // On a standby, the virtual id of that transaction. See CheckGuarded().
  std::string guardian;
};

// `is_of_all` is for a session of BeginSnapshotOfAll() or JoinSnapshotOfAll().
Result<Exported> Export(Session& session, bool is_of_all);

// Starts a transaction in that snapshot. Fails rather than wait for a lock.
Status JoinSnapshot(Session& session, const Exported& snapshot, const Relation& relation);

// A standby that is to remove old rows waits for the sessions that need them, and cancels those.
// But it lists them only once, and so misses any that joins later. What such a session has read is
// right only if the `guardian` is still there afterwards.
Status CheckGuarded(Session& session, const std::string& guardian);

// The statement that locks those of `tables` that this user may lock. Empty if there are none.
Result<std::string> LockStatement(Session& session, std::span<const TableName> tables);

// As BeginSnapshot() and JoinSnapshot(), for the tables of that statement.
Status BeginSnapshotOfAll(Session& session, const std::string& lock);
Status JoinSnapshotOfAll(Session& session, const Exported& snapshot, const std::string& lock);

// Takes such a session back to just after it began: a failure is forgotten, and later locks go.
Status ReturnToSnapshot(Session& session);

// Keeps out the rows of a table that is attached after the snapshot began. Empty if there is no
// need or no way.
std::string FamilyCondition(const Relation& relation);

// Fails, as transient, if something that was read had changed in a way that snapshots do not hide.
// `relation` is as described within the snapshot.
Status CheckUnchanged(Session& session, const Relation& relation);

// Conditions on where rows are stored, which share out tables of so many `pages` evenly. The last
// is open, so that the sizes need not be right.
std::vector<std::string> PageRanges(std::span<const int64_t> pages, int wanted);

}  // namespace ladle::postgres
