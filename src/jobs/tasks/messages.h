// What the coordinator and a task say to each other. They take turns:
//
//   task: its version                     coordinator: an Order with an errand
//   task: a Question, any number of times coordinator: a Status, and the Question back
//   task: the errand's Outcome            coordinator: the next Order, or a last one with no errand
#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/parcel.h"

namespace ladle {

// Comes a few times a second, so that each end finds out if the other has gone. A failure in reply
// stops the errand.
struct Pulse {
  int64_t rows = 0;
};

// Is answered once --max-rate allows so much.
struct Charge {
  int64_t amount = 0;
};

// As SplitOptions::on_bad_rows.
struct BadRows {
  int split = 0;
  int64_t rows = 0;
  size_t bytes = 0;
};

// As MergeSpec::new_rows.
struct Merged {
  int64_t new_rows = 0;
};

// Before a writer whose rows mingle with those of others is finished, as that commits them.
struct MayFinish {};

// After the last file is closed. Unless the answer is yes, the task removes what it wrote, since
// the coordinator may have cleaned up already. If it is, the coordinator has yet to.
struct MayKeep {};

// As LoadSpec::before_commit.
struct MayCommit {
  std::optional<std::string> transaction;  // Its name, if the server has such.
  std::vector<std::string> statements;     // Set by the answer: what else it is to do.
};

using Question = std::variant<Pulse, Charge, BadRows, Merged, MayFinish, MayKeep, MayCommit>;

struct Outcome {
  Status status;
  std::string answer;  // Packed.
  std::vector<std::string> notes;
  std::map<std::string, int64_t> counts;
};

using Report = std::variant<Question, Outcome>;

struct Order {
  std::optional<Parcel> errand;
  Status verdict = {};  // With no errand: how the task is to end.
};

using Errand = Result<std::string>(const std::stop_token& stop);

// `Work` has a type Answer, and gives one when it is called with the task's Desk and a stop token.
template <typename Work>
struct ErrandOf {
  Work work;

  Result<std::string> operator()(Site& site, const std::stop_token& stop) {
    ARROW_ASSIGN_OR_RAISE(const typename Work::Answer answer, work(*site.desk, stop));
    return Pack(answer);
  }
};

}  // namespace ladle
