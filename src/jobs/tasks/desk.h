#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "engine/parcel.h"
#include "jobs/tasks/messages.h"
#include "sql/database.h"
#include "sql/origin.h"

namespace ladle {

// What a task keeps from one errand to the next.
struct Desk {
  // What each Site starts as.
  Site site;
  // Gives the coordinator's answer. Thread-safe.
  std::function<Result<Question>(const Question&)> ask;
  std::atomic<int64_t> rows = 0;  // For the next Pulse.

  // The rest is for the ends that lodge here. See lodger.h.
  std::vector<std::unique_ptr<Database>> databases;
  Origin origin;
  Journal journal;  // Empty, as such ends stage nothing that a step would undo.
  std::optional<Run> run;
  std::unique_ptr<Sink> sink;
  std::unique_ptr<Source> source;
  std::unique_ptr<Snapshot> snapshot;
};

}  // namespace ladle
