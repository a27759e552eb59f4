// Failures that carry Hive's error number, which scripts see, modulo 256, as the exit code.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/status.h"

namespace ladle::hive {

// Both count from 1. A column is a character, not a byte.
struct Position {
  int line = 1;
  int column = 1;
};

enum class ErrorCode {
  kFailedCommand = 1,
  kFailedJob = 2,
  kNoSuchTable = 10001,
  kNoSuchField = 10002,  // Also a column that its table's alias does not have.
  kNoSuchColumn = 10004,
  kNoSuchPartition = 10006,
  kAmbiguousColumn = 10007,
  kAmbiguousAlias = 10008,
  kNoSuchAlias = 10009,
  kNoSuchFunction = 10011,
  kWrongArguments = 10014,
  kWrongArgumentCount = 10015,
  kNotInGroupBy = 10025,
  kKeyIsColumn = 10035,
  kDuplicateColumn = 10036,
  kNoColumns = 10043,
  kWrongColumnCount = 10044,
  kNoBuckets = 10060,
  kWrongBucket = 10061,
  kNoSuchDatabase = 10072,
  kMisplacedTableFunction = 10081,
  kWrongAliasCount = 10083,
  kViewAsTarget = 10090,
  kMisplacedAggregate = 10128,
  kIsView = 10131,
  kNotManaged = 10146,
  kSetNotInGroupBy = 10213,
  kNoSuchProperty = 10215,
  kIsNoView = 10218,
  kWrongPartitionValue = 10248,
  kNeedsServer = 10265,  // Hive's for a transactional table in a session without transactions.
  kWrongConstraint = 10326,
  kOther = 40000,  // Parse errors, and all that Hive has no number for.
};

// Gives a failure its number, unless it has one.
Status Numbered(ErrorCode code, const Status& failure);

// "line 3:14: " and the message.
Status ErrorAt(Position at, ErrorCode code, std::string_view message);

// For valid HiveQL that Ladle cannot run. `what` names it, as in "TABLESAMPLE".
Status NotSupported(Position at, std::string_view what);

// Nothing for a failure that was given no number.
std::optional<int> ErrorNumber(const Status& failure);

// The end of a message about an unknown name: `; did you mean "total"?`, or nothing.
std::string DidYouMean(std::string_view typed, std::span<const std::string> known);

}  // namespace ladle::hive
