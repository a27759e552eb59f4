#include "jobs/schedules.h"

#include <rapidcheck/gtest.h>

#include "tests/support/status.h"

namespace ladle {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr int64_t kHour = 3600;
constexpr int64_t kDay = 24 * kHour;
constexpr int64_t kNewYear = 1'704'067'200;  // 2024-01-01 00:00 UTC.

Schedule Hourly(Schedule::State state = {.next_at = kNewYear}) {
  return {.cron = "0 * * * *", .zone = "UTC", .retries = 2, .state = state};
}

PastRun RunThat(std::string outcome, bool changed_nothing = true) {
  return {.id = 7, .outcome = std::move(outcome), .changed_nothing = changed_nothing};
}

TEST(NextTimes, AreThoseOfTheZone) {
  EXPECT_THAT(Must(NextTimes("30 2 * * *", "Asia/Shanghai", kNewYear, 2)).times,
              ElementsAre(kNewYear + 18 * kHour + 1800, kNewYear + kDay + 18 * kHour + 1800));
}

TEST(NextTimes, HaveEachDayOnceWhenTheClocksChange) {
  // In Berlin, 02:30 was skipped on 31 March 2024 and repeated on 27 October.
  const int64_t spring = kNewYear + 90 * kDay;
  EXPECT_THAT(Must(NextTimes("30 2 * * *", "Europe/Berlin", spring - kHour, 2)).times,
              ElementsAre(spring + kHour, spring + kDay + 1800));
  const int64_t autumn = kNewYear + 300 * kDay;
  EXPECT_THAT(Must(NextTimes("30 2 * * *", "Europe/Berlin", autumn - kHour, 2)).times,
              ElementsAre(autumn + 1800, autumn + kDay + kHour + 1800));
  // The scheduler asks again from wherever it is, which may be within the repeated hour.
  EXPECT_THAT(Must(NextTimes("30 2 * * *", "Europe/Berlin", autumn + kHour + 60, 1)).times,
              ElementsAre(autumn + kDay + kHour + 1800));
}

TEST(NextTimes, HaveEachHourWhenTheClocksGoBack) {
  const int64_t autumn = kNewYear + 300 * kDay;
  EXPECT_THAT(Must(NextTimes("0 * * * *", "Europe/Berlin", autumn - 1, 3)).times,
              ElementsAre(autumn, autumn + kHour, autumn + 2 * kHour));
}

TEST(NextTimes, TakeWhatACrontabTakes) {
  for (const char* cron : {"@daily", "0 0 * * mon-fri", "0  0\t*/1 jan *", " 0 0 * * 2 "})
    EXPECT_THAT(Must(NextTimes(cron, "UTC", kNewYear, 1)).times, ElementsAre(kNewYear + kDay));
}

TEST(NextTimes, SayWhatIsWrong) {
  for (const char* cron :
       {"", "daily", "61 * * * *", "* * *", "0 0 30 2 *", "@reboot", "０ * * * *"})
    EXPECT_THAT(NextTimes(cron, "UTC", kNewYear, 1).status().message(), HasSubstr("30 2 * * *"));
  for (const char* zone : {"", "Mars/Olympus", "../UTC"})
    EXPECT_THAT(NextTimes("@daily", zone, kNewYear, 1).status().message(), HasSubstr("time zone"));
}

TEST(TakeTurn, StartsARunAtItsTimeAndNotBefore) {
  EXPECT_FALSE(TakeTurn(Hourly(), std::nullopt, kNewYear - 1).starts_run);
  const Turn turn = TakeTurn(Hourly(), std::nullopt, kNewYear);
  EXPECT_TRUE(turn.starts_run);
  EXPECT_EQ(turn.state.next_at, kNewYear + kHour);
}

TEST(TakeTurn, MakesUpForMissedTimesWithOneRunOrNone) {
  Schedule schedule = Hourly();
  const int64_t back = kNewYear + kDay + 600;
  for (const bool catches_up : {true, false}) {
    schedule.catches_up = catches_up;
    const Turn turn = TakeTurn(schedule, std::nullopt, back);
    EXPECT_EQ(turn.starts_run, catches_up);
    EXPECT_EQ(turn.state.next_at, kNewYear + kDay + kHour);
  }
  EXPECT_TRUE(TakeTurn(schedule, std::nullopt, kNewYear + kDay + 5).starts_run);
}

TEST(TakeTurn, WaitsOrSkipsWhileTheJobRuns) {
  Schedule schedule = Hourly();
  EXPECT_EQ(TakeTurn(schedule, RunThat("running"), kNewYear).state.next_at, kNewYear);
  schedule.catches_up = false;
  EXPECT_EQ(TakeTurn(schedule, RunThat("queued"), kNewYear).state.next_at, kNewYear + kHour);
}

TEST(TakeTurn, RetriesAfterTheDelay) {
  Schedule schedule = Hourly({.next_at = kNewYear + kHour, .run_id = 7, .retries_left = 1});
  schedule.state = TakeTurn(schedule, RunThat("failed"), kNewYear).state;
  EXPECT_FALSE(TakeTurn(schedule, RunThat("failed"), kNewYear + 59).starts_run);
  const Turn turn = TakeTurn(schedule, RunThat("failed"), kNewYear + 60);
  EXPECT_TRUE(turn.starts_run);
  EXPECT_EQ(turn.state.retries_left, 0);
}

TEST(TakeTurn, DoesNotRepeatARunThatWasStoppedOrMayHavePublished) {
  Schedule schedule = Hourly({.next_at = kNewYear + kHour, .run_id = 7, .retries_left = 2});
  schedule.retry_delay_seconds = 0;
  PastRun stopped = RunThat("interrupted");
  EXPECT_TRUE(TakeTurn(schedule, stopped, kNewYear).starts_run);
  stopped.was_asked_to_stop = true;
  for (const PastRun& run :
       {stopped, RunThat("killed", false), RunThat("failed", false), RunThat("succeeded")}) {
    const Turn turn = TakeTurn(schedule, run, kNewYear);
    EXPECT_FALSE(turn.starts_run);
    EXPECT_EQ(turn.state.run_id, 0);
  }
}

RC_GTEST_PROP(TakeTurn, NeverOverlapsAndStartsNoMoreThanTheTimesAndRetriesAllow, ()) {
  Schedule schedule = Hourly();
  schedule.catches_up = *rc::gen::arbitrary<bool>();
  std::optional<PastRun> latest;
  int64_t now = kNewYear;
  int64_t started = 0;
  for (int step = 0; step < 60; ++step) {
    const Turn turn = TakeTurn(schedule, latest, now);
    schedule.state = turn.state;
    if (turn.starts_run) {
      if (latest) RC_ASSERT(latest->is_over());
      latest = RunThat("running");
      schedule.state.run_id = latest->id = ++started;
    } else if (latest && !latest->is_over()) {
      latest->outcome = *rc::gen::element<std::string>("running", "failed", "failed", "succeeded");
    }
    RC_ASSERT(started >= 1);
    RC_ASSERT(started <= (1 + (now - kNewYear) / kHour) * (1 + schedule.retries));
    now += *rc::gen::weightedElement<int64_t>({{9, 1}, {9, 70}, {1, kHour}});
  }
}

}  // namespace
}  // namespace ladle
