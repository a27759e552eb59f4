#include "base/retry.h"

#include "tests/support/status.h"

namespace ladle {
namespace {

using namespace std::chrono_literals;

TEST(Retrier, RepeatsWhatIsTransientUntilItSucceeds) {
  int attempts = 0;
  const auto third = [&]() -> Result<int> {
    return ++attempts < 3 ? Transient(Error("busy")) : Result<int>(attempts);
  };
  EXPECT_EQ(Must(Retrier(1h, "wait").Run(third)), 3);
}

TEST(Retrier, TriesALastingFailureOnce) {
  int attempts = 0;
  EXPECT_EQ(FailureOf(Retrier(1h, "wait").Run([&] { return Error("no {}", ++attempts); })), "no 1");
}

TEST(Retrier, GivesUpWithTheRemedyAndForGood) {
  const Status failure = Retrier(1ms, "wait").Run([] { return Transient(Error("busy")); });
  EXPECT_EQ(FailureOf(failure), "busy; wait");
  EXPECT_FALSE(IsTransient(failure));
}

}  // namespace
}  // namespace ladle
