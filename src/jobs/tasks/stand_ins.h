// The Source and the Sink that the coordinator has in place of those that lodge in a task.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "engine/parcel.h"
#include "jobs/tasks/lodger.h"
#include "sql/origin.h"

namespace ladle {

using MakingSource = Result<std::unique_ptr<Source>>();
using MakingSink = Result<std::unique_ptr<Sink>>();

// Each stand-in has the task unwrap `making` when it is first used. The task has one end of each
// kind at a time, and `lodger` must outlive them.
std::unique_ptr<Source> StandInSource(Lodger& lodger, Result<Parcel> making);

struct SinkHooks {
  // For a Sink that is made with the Desk's Origin: this process's, which is sent unless a lodging
  // Source has filled that one. May be null.
  Origin* origin = nullptr;
  // Answers MayCommit. May be empty.
  std::function<Status(MayCommit&)> before_commit = {};
  // Whether nothing is visible until that has been answered.
  bool asks_first = false;
};

std::unique_ptr<Sink> StandInSink(Lodger& lodger, Result<Parcel> making, SinkHooks hooks);

}  // namespace ladle
