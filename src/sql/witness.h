// Lets a later process find out whether a load was committed. Where the server does not remember,
// the load's transaction also changes a small table that is there for nothing else.
#pragma once

#include <optional>
#include <string>

#include "sql/connection.h"

namespace ladle {

// A plain value, to store before each call that could be cut off.
struct Witness {
  TableName table = {};  // It has no name where none is needed.
  // What the server calls the transaction, or the table's name. Empty if nothing can tell.
  std::string signature = {};

  static Witness For(const Connection& connection, const TableName& target);

  // Before the load, outside any transaction. False if the table cannot be had.
  Result<bool> Summon(Connection& connection) const;
  // Last in the load's transaction.
  Status Sign(Connection& connection);
  // Waits for the transaction's end. Nothing if it cannot tell.
  Result<std::optional<bool>> SawCommit(Connection& connection) const;
  // Safe to repeat.
  Status Dismiss(Connection& connection) const;
};

}  // namespace ladle
