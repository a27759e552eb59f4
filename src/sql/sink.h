#pragma once

#include <functional>
#include <memory>
#include <span>

#include "engine/connector.h"
#include "sql/connection.h"

namespace ladle {

// What else a load's connection does. Each may be empty.
struct LoadHooks {
  // Gives the table, in place of looking for it.
  std::function<Result<Table>(Connection&)> find;
  bool is_begun_by_find = false;
  // In the transaction, before the first row and after the last.
  std::function<Status(Connection&)> before = {};
  std::function<Status(Connection&, const LoadPlan&)> after = {};
};

// An existing table as a Sink. Its writers convert and encode on their own threads, and one more
// thread sends their rows, in the order of the splits, into one transaction that Publish() commits.
// `connect` must outlive it.
std::unique_ptr<Sink> MakeSqlSink(const Connect& connect, LoadSpec spec, Rules rules,
                                  LoadHooks hooks = {});

// Connection::Fit() for each column.
Result<Batch> FitAll(const Connection& connection, const arrow::RecordBatch& batch,
                     std::span<const SqlColumn> targets, const Rules& rules);

}  // namespace ladle
