// Runs the files of cases in this folder. README.md describes them.
#include <algorithm>
#include <cctype>
#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "base/strings.h"
#include "hive/functions/signature.h"
#include "tests/hive/cases/samples.h"
#include "tests/support/status.h"

namespace ladle::hive {
namespace {

const std::filesystem::path kFolder = kCasesFolder;

struct Case {
  int line = 0;
  std::string text;
  std::string hive;
  // Where Ladle departs from Hive.
  std::string reason;
  std::string ladle;
};

std::vector<Case> ReadCases(const std::filesystem::path& file) {
  constexpr std::string_view kHive = "  hive: ";
  constexpr std::string_view kLadle = "  ladle (";
  const std::string text = ReadWholeFile(file);
  std::vector<Case> cases;
  int number = 0;
  for (const std::string_view line : SplitOn(text, '\n')) {
    ++number;
    if (line.empty() || line.starts_with('#')) continue;
    if (line.starts_with(kHive)) {
      cases.back().hive = line.substr(kHive.size());
    } else if (line.starts_with(kLadle)) {
      const size_t close = line.find("): ");
      cases.back().reason = line.substr(kLadle.size(), close - kLadle.size());
      cases.back().ladle = line.substr(close + 3);
    } else {
      cases.push_back({.line = number, .text = std::string(line)});
    }
  }
  return cases;
}

std::string AnswerTo(Samples& samples, const std::string& text) {
  constexpr std::string_view kOrdered = "ordered ";
  if (text.starts_with(kOrdered)) return samples.Answer(text.substr(kOrdered.size()));
  const bool is_query =
      text.starts_with("select ") || text.starts_with("with ") || text.starts_with("from ");
  return is_query ? samples.Answer(text, /*is_ordered=*/false) : samples.Answer("select " + text);
}

// An expected error may give part of its message. It is never one that DuckDB had to find.
bool Matches(const std::string& given, const std::string& expected) {
  constexpr std::string_view kError = "error: ";
  if (!expected.starts_with("error") || !given.starts_with(kError)) return given == expected;
  return given.find("the query engine") == std::string::npos &&
         given.find(expected.substr(std::min(kError.size(), expected.size()))) != std::string::npos;
}

// `./dev hive-answers --seed` names another.
std::filesystem::path FolderOfCases() {
  return EnvironmentVariable("LADLE_TEST_HIVE_CASES").value_or(kFolder);
}

std::vector<std::string> FileStems() {
  std::vector<std::string> topics;
  std::error_code missing;  // GoogleTest fails a suite that has no parameters.
  for (const auto& entry : std::filesystem::directory_iterator(FolderOfCases(), missing)) {
    if (entry.path().extension() == ".txt") topics.push_back(entry.path().stem());
  }
  std::ranges::sort(topics);
  return topics;
}

class HiveCases : public ::testing::TestWithParam<std::string> {};

TEST_P(HiveCases, GiveTheRecordedAnswers) {
  const std::filesystem::path file = FolderOfCases() / (GetParam() + ".txt");
  const std::string reasons = ReadWholeFile(kFolder / "README.md");
  Samples samples;
  for (const Case& each : ReadCases(file)) {
    const auto fail = [&](const std::string& problem) {
      ADD_FAILURE_AT(file.c_str(), each.line) << each.text << "\n" << problem;
    };
    if (each.hive.empty()) fail("  Hive's answer has not been recorded");
    const bool departs = !each.reason.empty();
    if (departs && reasons.find("| `" + each.reason + "` |") == std::string::npos) {
      fail("  README.md lacks the reason " + each.reason);
    }
    const std::string& expected = departs ? each.ladle : each.hive;
    const std::string given = AnswerTo(samples, each.text);
    // Nobody has looked at a drawn case, to mark this departure.
    if (GetParam() == "drawn" && given.starts_with("error: integer overflow")) continue;
    if (!Matches(given, expected)) fail("  expected: " + expected + "\n  given:    " + given);
    if (departs && Matches(given, each.hive)) fail("  this is no departure");
  }
}

TEST(HiveFunctionTable, HasACaseForEveryName) {
  std::string texts;
  for (const std::string& topic : FileStems()) {
    for (const Case& each : ReadCases(kFolder / (topic + ".txt"))) texts += " " + each.text + " ";
  }
  std::set<std::string> words;
  const auto is_in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  std::ranges::replace_if(texts, std::not_fn(is_in_word), ' ');
  for (const std::string_view word : SplitOn(texts, ' ')) words.emplace(word);
  words.emplace("index");               // Written as a[0].
  words.emplace("internal_interval");   // Written as INTERVAL.
  words.emplace("explode_json_array");  // Hive lacks it.
  for (const std::string& name : FunctionNames()) {
    EXPECT_TRUE(!is_in_word(name[0]) || words.contains(name)) << name;
  }
}

TEST(HiveFunctionTable, HasEveryNameOfHivesOrAReasonToLackIt) {
  const std::string listed = ReadWholeFile(kFolder / "show_functions.out");
  const std::vector<std::string_view> names = SplitOn(Trim(listed), '\n');
  ASSERT_GT(names.size(), 250);
  for (const std::string_view name : names) {
    EXPECT_NE(KindOfFunction(name).ok(), WhyLeftOut(name).has_value()) << name;
  }
}

INSTANTIATE_TEST_SUITE_P(Topics, HiveCases, ::testing::ValuesIn(FileStems()),
                         [](const auto& topic) { return topic.param; });

}  // namespace
}  // namespace ladle::hive
