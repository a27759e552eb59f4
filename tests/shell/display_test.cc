#include "shell/display.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "shell/forms.h"
#include "tests/support/status.h"

namespace ladle::shell {
namespace {

using namespace sqoop2;
using testing::EndsWith;

TEST(Table, CentresHeadersWithTheOddSpaceOnTheRight) {
  const std::vector<Row> rows = {{"crème", "x"}};
  EXPECT_EQ(Table({"Id", "Name"}, rows),
            "+-------+------+\n|  Id   | Name |\n+-------+------+\n| crème | x    |\n"
            "+-------+------+\n");
  EXPECT_EQ(Table({"Id"}, {}), "+----+\n| Id |\n+----+\n+----+\n");
}

TEST(Printable, LeavesATerminalNothingToObey) {
  EXPECT_EQ(Printable("é\t\x1b[2J\u009b\r\n"), "é\t\\x1b[2J\\x9b\\x0d\n");
}

TEST(ProgressLine, ShowsAPercentageOnceThereIsOne) {
  EXPECT_THAT(ProgressLine({.state = RunState::kBooting}),
              EndsWith(": BOOTING  - Progress is not available\n"));
  EXPECT_THAT(ProgressLine({.state = RunState::kRunning, .progress = 0.5}),
              EndsWith(": RUNNING  - 50.00 %\n"));
}

RC_GTEST_PROP(ValueText, OfATimeIsReadBackAsThatTime, ()) {
  const int64_t millis = *rc::gen::inRange<int64_t>(-9'000'000'000'000, 9'000'000'000'000);
  const Input input = {.type = InputType::kDateTime, .value = millis};
  RC_ASSERT(Must(ParseValue(input, ValueText(input))) == input.value);
}

}  // namespace
}  // namespace ladle::shell
