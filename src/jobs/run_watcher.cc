#include "jobs/run_watcher.h"

#include <csignal>

#include <nlohmann/json.hpp>
#include <unistd.h>

namespace ladle {
namespace {

constexpr std::chrono::milliseconds kInterval(400);

}  // namespace

void Samples::Add(Sample sample) {
  if (last_is_between_) kept_.pop_back();
  if (kept_.size() == kMost) {
    for (size_t i = 0; i < kMost / 2; ++i) kept_[i] = kept_[2 * i];
    kept_.resize(kMost / 2);
    stride_ *= 2;
  }
  kept_.push_back(sample);
  last_is_between_ = count_++ % stride_ != 0;
}

RunWatcher::RunWatcher(std::filesystem::path home, std::string run_id, Meter& meter,
                       bool is_awaited)
    : home_(std::move(home)), run_id_(std::move(run_id)), meter_(meter) {
  if (is_awaited) {
    meter.on_begin = [this] {
      const std::scoped_lock lock(mutex_);
      has_news_ = true;
      wake_up_.notify_one();
    };
  }
  thread_ = std::jthread([this](const std::stop_token& finished) { Watch(finished); });
}

void RunWatcher::Finish(Store& store) {
  thread_ = {};
  stops_passed_on_ = std::numeric_limits<int64_t>::max();
  if (!samples_.kept().empty()) std::ignore = Report(store);
}

void RunWatcher::Watch(const std::stop_token& finished) {
  std::unique_ptr<Store> store;
  while (true) {
    {
      std::unique_lock lock(mutex_);
      wake_up_.wait_for(lock, finished, kInterval, [&] { return std::exchange(has_news_, false); });
    }
    if (finished.stop_requested()) return;
    // A run is not to fail because its progress cannot be shown.
    if (store == nullptr) store = Store::Open(home_).ValueOr(nullptr);
    if (store != nullptr) std::ignore = Report(*store);
  }
}

Status RunWatcher::Report(Store& store) {
  const int64_t rows = meter_.rows_read;
  samples_.Add({(std::chrono::steady_clock::now() - start_) / std::chrono::milliseconds(1), rows});
  ARROW_ASSIGN_OR_RAISE(
      const auto run,
      store.Query("UPDATE runs SET rows_read = CASE WHEN ? THEN ? END, "
                  "rows_expected = NULLIF(?, '0') WHERE id = ? RETURNING stop_requests",
                  {meter_.has_begun ? "1" : "0", std::to_string(rows),
                   std::to_string(meter_.rows_expected), run_id_}));
  if (!run.empty() && std::stoll(run[0][0]) > stops_passed_on_) {
    // Requests that came together, as from a double click, are one.
    stops_passed_on_ = std::stoll(run[0][0]);
    kill(getpid(), SIGTERM);
  }
  return store.Execute(
      "INSERT INTO run_details (run_id, samples) VALUES (?, ?) "
      "ON CONFLICT DO UPDATE SET samples = excluded.samples",
      {run_id_, nlohmann::json(samples_.kept()).dump()});
}

}  // namespace ladle
