#include "sql/postgres/errors.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <vector>

#include "base/strings.h"
#include "engine/failures.h"
#include "values/rules.h"

namespace ladle::postgres {
namespace {

struct Class {
  std::string_view state;  // Or its start.
  bool transient = false;
  std::string_view remedy;
};

constexpr auto kClasses = std::to_array<Class>({
    {"08P01", false, ""},
    {"08", true, ""},
    {"22003", false, "correct the value, or widen the column"},
    {"22P05", false, "use a database whose encoding is UTF8"},
    {"23503", false, "load the rows that it refers to first"},
    {"23505", false, "to replace rows that exist, use --update-key with --update-mode allowinsert"},
    {"25006", false, "connect to a server that takes writes, and make no changes in a query"},
    {"40001", true, "on a standby, turn hot_standby_feedback on"},
    {"40P01", true, ""},
    {"42501", false, "grant the right, or log in as a user who has it"},
    {"57P01", true, ""},
    {"57P02", true, ""},
    {"57P03", true, ""},
});

}  // namespace

std::string OneLine(std::string_view message) {
  constexpr size_t kMostBytes = 700;
  size_t end = std::min(message.size(), kMostBytes);
  while (end > 0 && end < message.size() && (message[end] & 0xC0) == 0x80) --end;
  std::vector<std::string_view> lines;
  for (std::string_view line : SplitOn(message.substr(0, end), '\n')) {
    line = Trim(line);
    if (!line.empty() && std::ranges::find(lines, line) == lines.end()) lines.push_back(line);
  }
  return fmt::format("{}{}", fmt::join(lines, " "), end < message.size() ? "..." : "");
}

Status ToStatus(const ServerError& error) {
  if (error.state.empty()) {
    return Transient(Error("lost the connection to PostgreSQL: {}", OneLine(error.message)));
  }
  const auto found = std::ranges::find_if(
      kClasses, [&](const Class& known) { return error.state.starts_with(known.state); });
  const Class kind = found == kClasses.end() ? Class{} : *found;
  std::string text = OneLine(error.message);
  if (!error.detail.empty()) text += ": " + OneLine(error.detail);
  text += fmt::format(" (SQLSTATE {})", error.state);
  const std::string_view remedy = kind.remedy.empty() ? error.hint : kind.remedy;
  if (!remedy.empty()) text += "; " + OneLine(remedy);
  Status failure = Status::Invalid(text);
  if (error.state == "40001") return SnapshotIsGone(failure);
  return kind.transient ? Transient(failure) : failure;
}

// No field holds the row. The context reads `COPY orders, line 5, column total: "x"`, and the words
// in it follow the server's language.
Status ToCopyStatus(const ServerError& error, std::string_view relation) {
  Status failure = ToStatus(error);
  const std::string start = fmt::format("COPY {}, ", relation);
  const size_t at = error.context.find(start);
  if (at == std::string_view::npos || IsTransient(failure)) return failure;
  std::string_view rest = error.context.substr(at + start.size());
  rest.remove_prefix(std::min(rest.find_first_of("0123456789"), rest.size()));
  int64_t line = 0;
  rest.remove_prefix(std::from_chars(rest.data(), rest.data() + rest.size(), line).ptr -
                     rest.data());
  if (line == 0) return failure;
  if (!rest.starts_with(", ")) return AboutRow(line - 1, failure);
  rest.remove_prefix(2);
  return AboutRow(line - 1, At(rest.substr(0, rest.find(": \"")), failure));
}

}  // namespace ladle::postgres
