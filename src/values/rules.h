// How a job treats a value that cannot go where it is sent.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/loss.h"
#include "base/status.h"
#include "base/summary.h"
#include "values/time_zone.h"

namespace ladle {

// Every connector of a job gets a copy.
struct Rules {
  Allowances allowed;
  // Where an instant meets a wall-clock time, such as in a text file.
  TimeZone zone = TimeZone::Local();
  std::shared_ptr<Summary> summary = std::make_shared<Summary>();
  // Whether the job goes on past rows that are refused, so that each must be judged by Ladle.
  bool sets_rows_aside = false;
};

// Reads: column total: "1234567.89" does not fit decimal(8,2); widen the column
struct Refusal {
  int64_t row = 0;  // Within the batch. Whoever knows where that row came from adds the place.
  std::string_view column;
  std::optional<std::string_view> value;  // Nothing is NULL.
  std::string problem;
  std::string remedy;
  std::optional<Loss> loss;  // The allowance that would let it through.
};

// Only words the failure. To refuse a value, call Reject() of rejection.h, which a check can pass.
Status Refuse(const Refusal& refusal);

// Marks any failure as being about one row of a batch.
Status AboutRow(int64_t row, const Status& failure);
std::optional<int64_t> RowOf(const Status& status);

// Counts, in the summary, values that an allowance let through.
void CountAllowed(const Rules& rules, Loss loss, std::string_view column, int64_t count);

}  // namespace ladle
