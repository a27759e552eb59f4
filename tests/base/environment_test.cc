#include "base/environment.h"

#include <cstdlib>

#include <gtest/gtest.h>
#include <unistd.h>

#include "base/strings.h"

namespace ladle {
namespace {

TEST(SetEnvironmentVariable, LeavesTheListThatAnotherThreadMayBeReading) {
  SetEnvironmentVariable("LADLE_TEST_VARIABLE", "old");
  char** const before = environ;
  for (int i = 0; i < 100; ++i) SetEnvironmentVariable("LADLE_TEST_VARIABLE", std::to_string(i));
  EXPECT_EQ(EnvironmentVariable("LADLE_TEST_VARIABLE"), "99");
  char** last = before;
  while (last[1] != nullptr) ++last;
  EXPECT_STREQ(*last, "LADLE_TEST_VARIABLE=old");
  unsetenv("LADLE_TEST_VARIABLE");
  EXPECT_FALSE(EnvironmentVariable("LADLE_TEST_VARIABLE"));
}

}  // namespace
}  // namespace ladle
