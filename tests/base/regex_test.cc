#include "base/regex.h"

#include "tests/support/status.h"

namespace ladle {
namespace {

// Which of a few characters the class has.
std::string Members(std::string_view members) {
  Regex regex = Must(Regex::Compile(fmt::format("^{}$", members)));
  std::string found;
  for (const char& c : std::string_view("abcdeB1^&")) {
    regex.Start({&c, 1});
    if (Must(regex.Find())) found += c;
  }
  return found;
}

TEST(Regex, IntersectsClassesInAPatternWithAnchors) {
  EXPECT_EQ(Members("[a-z&&[^ae]]"), "bcd");
  EXPECT_EQ(Members("[a-d&&b-e&&[^c]]"), "bd");
  EXPECT_EQ(Members("[1[a-c&&c-e]]"), "c1");
  EXPECT_EQ(Members("[^a-d&&b-e]"), "aeB1^&");
  EXPECT_EQ(Members(R"([\w&&\D&&^a])"), "a");
  EXPECT_EQ(Members("(?i)[a-c&&[^a]]"), "bcB");
  EXPECT_EQ(Members("[&&ab&&]"), "ab");
  EXPECT_FALSE(Regex::Compile("[&&]a]").ok());
}

}  // namespace
}  // namespace ladle
