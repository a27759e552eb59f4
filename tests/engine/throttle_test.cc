#include "engine/throttle.h"

#include <queue>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace ladle {
namespace {

using Clock = Throttle::Clock;
using Seconds = std::chrono::duration<double>;

Clock::time_point After(double seconds) {
  return Clock::time_point(std::chrono::duration_cast<Clock::duration>(Seconds(seconds)));
}

TEST(ParseRate, ReadsRowsAndBytes) {
  const auto is = [](double per_second, Rate::Unit unit) {
    return testing::FieldsAre(per_second, unit);
  };
  EXPECT_THAT(*ParseRate("5000"), is(5000, Rate::Unit::kRows));
  EXPECT_THAT(*ParseRate("20 Rows/s"), is(20, Rate::Unit::kRows));
  EXPECT_THAT(*ParseRate("20MB"), is(20e6, Rate::Unit::kBytes));
  EXPECT_THAT(*ParseRate("0.5kib/s"), is(512, Rate::Unit::kBytes));
}

TEST(ParseRate, RefusesWhatCouldMeanEither) {
  for (const char* text : {"", "0", "-5", "0.5", "10k", "10M", "MB", "1,000", "1.2.3", "10Mbit"})
    EXPECT_FALSE(ParseRate(text).ok()) << text;
}

TEST(Throttle, MakesUpForNoMoreThanASecondOfAStall) {
  Throttle throttle(100);
  EXPECT_DOUBLE_EQ(throttle.Charge(50, After(0)).count(), 0.5);
  EXPECT_DOUBLE_EQ(throttle.Charge(100, After(60)).count(), 0);
  EXPECT_DOUBLE_EQ(throttle.Charge(100, After(60)).count(), 1);
}

RC_GTEST_PROP(Throttle, KeepsAllReadersTogetherToTheRate, ()) {
  const int rate = *rc::gen::inRange(1, 100'000);
  const auto batches = *rc::gen::container<std::vector<int>>(rc::gen::inRange(1, 10'000));
  std::priority_queue<double, std::vector<double>, std::greater<>> readers_free_at;
  for (int i = *rc::gen::inRange(1, 9); i > 0; --i) readers_free_at.push(0);
  Throttle throttle(rate);
  double total = 0;
  for (const int rows : batches) {
    const double now = readers_free_at.top();
    const double passed_at = now + throttle.Charge(rows, After(now)).count();
    total += rows;
    RC_ASSERT(std::abs(passed_at - total / rate) < 1e-3);
    readers_free_at.pop();
    readers_free_at.push(passed_at);
  }
}

}  // namespace
}  // namespace ladle
