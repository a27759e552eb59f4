#include "cli/rehearsal_report.h"

#include <algorithm>
#include <cstdio>
#include <vector>

#include "base/strings.h"

namespace ladle {
namespace {

using Lines = std::vector<std::string>;

std::string Counted(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string Section(std::string_view title, std::span<const std::string> lines) {
  std::string text = lines.empty() ? "" : fmt::format("\n{}:\n", title);
  for (const std::string& line : lines) text += fmt::format("  {}\n", line);
  return text;
}

// Each, and what it becomes if that is something else.
Lines Columns(const Schema& from, const Schema& to) {
  size_t name_width = 0;
  size_t type_width = 0;
  for (const Column& column : from) {
    name_width = std::max(name_width, CountCharacters(column.name));
    type_width = std::max(type_width, CountCharacters(TypeName(column)));
  }
  Lines lines;
  for (size_t i = 0; i < from.size(); ++i) {
    std::string& line = lines.emplace_back(
        fmt::format("{:{}}  {:{}}", from[i].name, name_width, TypeName(from[i]), type_width));
    const bool renamed = i < to.size() && to[i].name != from[i].name;
    if (renamed || (i < to.size() && to[i].type != from[i].type)) {
      line += fmt::format("  -> {}{}", renamed ? to[i].name + " " : "", TypeName(to[i]));
    }
    line.erase(line.find_last_not_of(' ') + 1);
  }
  return lines;
}

Lines Splits(const std::vector<Lines>& splits) {
  Lines lines;
  for (size_t i = 0; i < splits.size(); ++i) {
    if (splits[i].empty()) lines.push_back(fmt::format("{}  (empty)", i));
    for (const std::string& range : splits[i]) lines.push_back(fmt::format("{}  {}", i, range));
  }
  return lines;
}

Lines Refused(std::span<const Finding> findings) {
  Lines lines;
  for (const auto& [column, count, first] : findings) {
    lines.push_back(column.empty() ? Counted(count, "whole row")
                                   : fmt::format("column {}: {}", column, Counted(count, "value")));
    lines.push_back(fmt::format("  first: {}", first));
  }
  return lines;
}

}  // namespace

Status ReportRehearsal(const Rehearsal& rehearsal, std::span<const std::string> notes) {
  std::string text = "Source: " + rehearsal.source;
  if (rehearsal.estimated_rows && !rehearsal.rows)
    text += ", about " + Counted(*rehearsal.estimated_rows, "row");
  const std::optional<Increment>& increment = rehearsal.increment;
  const bool skipped = increment && !increment->has_news;
  text += fmt::format("\nTarget: {}\n", skipped ? "left as it is, since there are no new rows"
                                                : rehearsal.intention.target);
  if (!skipped && increment && increment->watermark)
    text += fmt::format("Next last value: {}\n", *increment->watermark);
  text += Section("Columns", Columns(rehearsal.columns, rehearsal.intention.columns));
  text += Section("Splits", Splits(rehearsal.splits));
  text += Section("SQL for the target", rehearsal.intention.statements);
  text += Section("Notes", notes);
  text += Section("Refused", Refused(rehearsal.findings));
  text += '\n';
  const std::string refused =
      rehearsal.refused_rows == 0 ? "none" : fmt::to_string(rehearsal.refused_rows);
  const bool passes = rehearsal.refused_rows <= rehearsal.max_bad_rows;
  if (rehearsal.rows) {
    text += fmt::format("{} {}, of which {} would be {}. ",
                        rehearsal.stopped.ok() ? "Checked" : "Stopped after",
                        Counted(*rehearsal.rows, "row"), refused,
                        passes && rehearsal.max_bad_rows > 0 ? "set aside" : "refused");
  }
  text += "Nothing was changed.\n";
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    return SystemError("cannot write to standard output");
  }
  ARROW_RETURN_NOT_OK(rehearsal.stopped);
  if (passes) return Status::OK();
  return Error("{} would be refused{}; the list is on standard output",
               Counted(rehearsal.refused_rows, "row"),
               rehearsal.max_bad_rows > 0 ? ", which is more than --max-bad-rows" : "");
}

}  // namespace ladle
