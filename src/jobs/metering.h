#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "jobs/meter.h"
#include "jobs/run_job.h"

namespace ladle {

// Adds one job's progress, and then its outcome, to those of its run.
class Metering {
 public:
  explicit Metering(Meter& meter) : meter_(meter) {}

  // Each attempt starts the progress over.
  void Follow(TransferOptions& options);

  void Finish(const JobSpec& spec, const Result<JobResult>& result);

 private:
  using Clock = std::chrono::steady_clock;

  void Set(int64_t read, int64_t expected);

  Meter& meter_;
  int64_t read_ = 0;
  int64_t expected_ = 0;
  Clock::time_point start_ = Clock::now();
  std::optional<Clock::time_point> moving_since_;
  std::optional<Clock::time_point> publishing_since_;
};

}  // namespace ladle
