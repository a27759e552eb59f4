#include "cli/fs/forms.h"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace ladle::fs_shell {
namespace {

int Changed(int permissions, std::string_view mode, bool is_directory = false) {
  return Mode::Parse(mode).value().Apply(permissions, is_directory);
}

TEST(Mode, AppliesClausesInOrder) {
  EXPECT_EQ(Changed(0644, "a=r,u+wx,o-r"), 0740);
  EXPECT_EQ(Changed(0755, "+t,o-r"), 01751);
  EXPECT_EQ(Changed(01777, "750"), 0750);
}

TEST(Mode, GivesCapitalXOnlyToWhatCanBeEnteredOrRun) {
  EXPECT_EQ(Changed(0600, "a+X"), 0600);
  EXPECT_EQ(Changed(0700, "a+X"), 0711);
  EXPECT_EQ(Changed(0600, "a+X", /*is_directory=*/true), 0711);
}

TEST(Mode, RefusesWhatHadoopDoes) {
  for (const char* text : {"", "75", "2755", "888", "u", "u+", "u+s", "z+r", "u+r,,g+r"}) {
    EXPECT_FALSE(Mode::Parse(text)) << text;
  }
}

RC_GTEST_PROP(Mode, LettersAndDigitsSayTheSame, ()) {
  const int before = *rc::gen::inRange(0, 02000);
  const int wanted = *rc::gen::inRange(0, 01000);
  const std::string letters = PermissionLetters(wanted);
  std::string mode = "a-rwxt";
  for (size_t i = 0; i < letters.size(); ++i) {
    if (letters[i] != '-') mode += fmt::format(",{}+{}", "ugo"[i / 3], letters[i]);
  }
  RC_ASSERT(Changed(before, mode) == wanted);
  RC_ASSERT(Changed(before, fmt::format("{:03o}", wanted)) == wanted);
}

}  // namespace
}  // namespace ladle::fs_shell
