#pragma once

#include <array>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <filesystem>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "base/status.h"
#include "jobs/meter.h"
#include "store/store.h"

namespace ladle {

// Keeps a bounded number of evenly spread samples of a series, however long it grows.
class Samples {
 public:
  using Sample = std::array<int64_t, 2>;
  static constexpr size_t kMost = 200;

  void Add(Sample sample);
  // The last is always the latest.
  const std::vector<Sample>& kept() const { return kept_; }

 private:
  std::vector<Sample> kept_;
  int64_t count_ = 0;
  int64_t stride_ = 1;
  bool last_is_between_ = false;
};

// A thread that copies a run's meter into the history a few times a second, and passes requests to
// stop on to this process. A short run costs it nothing.
class RunWatcher {
 public:
  // If it `is_awaited`, the history learns at once that the run has begun.
  RunWatcher(std::filesystem::path home, std::string run_id, Meter& meter, bool is_awaited);

  // Ends the thread, and adds the last sample.
  void Finish(Store& store);

 private:
  void Watch(const std::stop_token& finished);
  Status Report(Store& store);

  const std::filesystem::path home_;
  const std::string run_id_;
  Meter& meter_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Samples samples_;
  int64_t stops_passed_on_ = 0;
  std::mutex mutex_;
  std::condition_variable_any wake_up_;
  bool has_news_ = false;
  std::jthread thread_;
};

}  // namespace ladle
