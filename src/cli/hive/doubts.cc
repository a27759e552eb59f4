#include "cli/hive/doubts.h"

#include <algorithm>
#include <initializer_list>
#include <vector>

#include "base/strings.h"
#include "cli/hive/script.h"
#include "hive/syntax/error.h"

namespace ladle::hive_cli {
namespace {

bool IsAmong(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool HasNumber(const Status& failure, std::initializer_list<hive::ErrorCode> codes) {
  return std::ranges::any_of(codes, [&](hive::ErrorCode code) {
    return hive::ErrorNumber(failure) == static_cast<int>(code);
  });
}

}  // namespace

Subject SubjectOf(std::string_view statement) {
  const std::vector<std::string> words = NamesIn(statement);
  if (words.size() < 2 || !IsAmong(words[0], {"create", "alter", "drop", "use"})) return {};
  const auto bare = [](const std::string& name) { return name.substr(name.rfind('.') + 1); };
  const auto kind =
      words[0] == "use" ? words.begin() : std::ranges::find_if(words, [](const auto& word) {
        return IsAmong(word, {"table", "view", "database", "schema", "function", "macro"});
      });
  if (kind == words.end()) return {};
  const auto name = std::find_if_not(kind + 1, words.end(), [](const auto& word) {
    return IsAmong(word, {"if", "not", "exists"});
  });
  if (name == words.end()) return {};
  Subject subject = {words[0], bare(*name), "", IsAmong(*kind, {"use", "database", "schema"})};
  if (subject.verb != "alter") return subject;
  if (words.end() - name > 3 && name[1] == "rename") subject.new_name = bare(name[3]);
  const bool reshapes = std::none_of(name + 1, words.end(), [](const auto& word) {
    return IsAmong(word, {"partition", "set", "unset"});
  });
  return reshapes ? subject : Subject();
}

void Doubts::Add(const Subject& of_refused) {
  for (const std::string& name : {of_refused.name, of_refused.new_name}) {
    if (!name.empty()) names_[name] = of_refused.is_database;
  }
}

void Doubts::Clear(const Subject& of_accepted) {
  if (of_accepted.verb == "create" && !of_accepted.is_database) names_.erase(of_accepted.name);
}

bool Doubts::Explain(std::string_view statement, bool is_parsed, const Status& failure) const {
  using enum hive::ErrorCode;
  if (!is_parsed) return false;
  const auto says = [&](std::string_view words) {
    return failure.message().find(words) != std::string::npos;
  };
  const auto names_one = [&](std::string_view text, bool counts_databases) {
    for (const std::string& name : NamesIn(text)) {
      for (const std::string_view part : SplitOn(name, '.')) {
        const auto found = names_.find(std::string(part));
        if (found != names_.end() && (counts_databases || !found->second)) return true;
      }
    }
    return false;
  };
  if (HasNumber(failure, {kNoSuchTable, kNoSuchDatabase, kNoSuchFunction}) ||
      says("already exists")) {
    // What follows the semicolon is advice, such as the nearest name.
    return names_one(SplitOn(failure.message(), ';')[0], /*counts_databases=*/true);
  }
  const bool is_of_columns =
      HasNumber(failure, {kNoSuchColumn, kNoSuchField, kWrongColumnCount}) || says("has no column");
  return is_of_columns && names_one(statement, /*counts_databases=*/false);
}

}  // namespace ladle::hive_cli
