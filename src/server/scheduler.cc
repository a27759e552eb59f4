#include "server/scheduler.h"

#include <chrono>

#include "base/interrupt.h"
#include "jobs/schedules.h"

namespace ladle::server {
namespace {

Status Attend(Schedule schedule, int64_t now, Store& store, Runner& runner) {
  ARROW_ASSIGN_OR_RAISE(const auto latest, CurrentRun(store, schedule.job));
  Turn turn = TakeTurn(schedule, latest, now);
  if (turn.state == schedule.state) return Status::OK();
  // The time is spent first, so that no crash makes it start two runs.
  ARROW_ASSIGN_OR_RAISE(const bool stands, SaveState(store, schedule, turn.state));
  if (!stands || !turn.starts_run) return Status::OK();
  const Schedule::State before = std::exchange(schedule.state, turn.state);
  const Result<int64_t> run_id =
      runner.Submit(store, {.job = schedule.job, .user = schedule.user, .is_scheduled = true});
  turn.state.run_id = run_id.ValueOr(0);
  ARROW_RETURN_NOT_OK(SaveState(store, schedule, run_id.ok() ? turn.state : before));
  return run_id.status();
}

Status AttendAll(Store& store, Runner& runner) {
  const int64_t now = SecondsNow();
  ARROW_ASSIGN_OR_RAISE(const auto schedules, ReadActiveSchedules(store, now));
  Status status;
  for (const Schedule& schedule : schedules) status &= Attend(schedule, now, store, runner);
  return status;
}

}  // namespace

Result<std::jthread> StartScheduler(const std::filesystem::path& home, Runner& runner) {
  ARROW_ASSIGN_OR_RAISE(std::unique_ptr<Store> opened, Store::Open(home));
  return std::jthread([store = std::move(opened), &runner](const std::stop_token& stop) {
    constexpr std::chrono::seconds kSecond(1);
    Status last;
    do {
      const Status status = AttendAll(*store, runner);
      if (!status.ok() && status != last) fmt::println(stderr, "schedules: {}", status.message());
      last = status;
    } while (
        Pause(kSecond - std::chrono::system_clock::now().time_since_epoch() % kSecond, stop).ok());
  });
}

}  // namespace ladle::server
