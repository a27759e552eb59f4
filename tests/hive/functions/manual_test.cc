#include <fstream>
#include <string>

#include <gmock/gmock.h>

#include "base/strings.h"
#include "hive/functions/signature.h"
#include "tests/hive/cases/samples.h"

namespace ladle::hive {
namespace {

std::string Cell(std::string_view text) {
  return fmt::to_string(fmt::join(SplitOn(text, '|'), "\\|"));
}

std::string TableOf(const Topic& topic) {
  std::string table = "| function | what it gives |\n|---|---|\n";
  for (const Signature& signature : topic.signatures) {
    std::string names = fmt::format("`{}`", signature.usage);
    const std::vector<std::string_view> all = SplitOn(signature.names, ' ');
    for (const std::string_view name : std::span(all).subspan(1))
      names += fmt::format(", `{}`", name);
    table += fmt::format("| {} | {} |\n", Cell(names), Cell(signature.summary));
  }
  return table;
}

std::string TableOfLeftOut() {
  std::map<std::string_view, std::vector<std::string_view>> by_reason;
  const std::string listed = ReadWholeFile("tests/hive/cases/show_functions.out");
  for (const std::string_view name : SplitOn(listed, '\n')) {
    if (const auto reason = WhyLeftOut(name)) by_reason[*reason].push_back(name);
  }
  std::string table = "| function | why |\n|---|---|\n";
  for (const auto& [reason, names] : by_reason)
    table += fmt::format("| `{}` | {} |\n", fmt::join(names, "`, `"), reason);
  return table;
}

// The table ends its section. The prose above it is written by hand.
void PutTable(std::string_view title, const std::string& table, std::string& page) {
  const size_t heading = page.find(fmt::format("\n## {}\n", title));
  ASSERT_NE(heading, std::string::npos) << title;
  const size_t end = std::min(page.find("\n## ", heading + 1), page.size());
  const size_t begin = std::min(page.find("| function |", heading), end);
  page.replace(begin, end - begin, table);
}

TEST(HiveFunctionTable, IsWhatTheManualLists) {
  const std::string page = ReadWholeFile("docs/hive-functions.md");
  std::string renewed = page;
  for (const Topic& topic : Topics()) PutTable(topic.title, TableOf(topic), renewed);
  PutTable("Left out", TableOfLeftOut(), renewed);
  if (renewed == page) return;
  std::ofstream("build/hive-functions.md") << renewed;
  FAIL() << "the manual is out of date; run: cp build/hive-functions.md docs/";
}

}  // namespace
}  // namespace ladle::hive
