#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/transfer.h"
#include "jobs/tasks/messages.h"

namespace ladle {

// The errand that moves rows.
struct SplitWork {
  using Answer = std::vector<Receipt>;

  Stage stage;
  Parcel writing;
  std::optional<Schema> summed;  // As in SplitOptions.
  bool sets_rows_aside = false;
  int attempt = 0;
  int most_at_once = 1;
  // These two go together.
  std::vector<Split> splits = {};
  std::vector<Parcel> readings = {};

  // For `plan`, with no split yet.
  static Result<SplitWork> For(const PlannedTransfer& plan);

  // Reads `parts` as one split, with the index of the first.
  Status Add(std::span<const Split> parts, Source& source);

  Result<Answer> operator()(Desk& desk, const std::stop_token& stop) const;
};

// Answers what any such errand asks for the job as a whole. Anything else gets a yes.
Status AnswerFor(const PlannedTransfer& plan, const Pace& pace, const Question& question);

}  // namespace ladle
