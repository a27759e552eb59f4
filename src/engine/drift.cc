#include "engine/drift.h"

#include <fmt/ranges.h>

namespace ladle {
namespace {

constexpr std::string_view kAhead = "Ahead of the rows, ";

// Types of one family differ as a matter of course between two systems.
Kind FamilyOf(Kind kind) {
  if (IsNumber(kind) || kind == Kind::kBoolean) return Kind::kNumeric;
  return IsTemporal(kind) && kind != Kind::kTime ? Kind::kTimestamp : kind;
}

std::string Gained(std::span<const std::string> columns, std::string_view table) {
  return fmt::format("{} gained the column{} {}", table, columns.size() == 1 ? "" : "s",
                     fmt::join(columns, ", "));
}

}  // namespace

Drift::Drift(const Schema& source, const Schema& table) {
  std::vector<bool> is_filled(table.size());
  for (size_t i = 0; i < source.size(); ++i) {
    const Column& column = source[i];
    const std::optional<size_t> index = FindColumn(table, column.name);
    if (!index) {
      added_.push_back(i);
      gained_.push_back(fmt::format("{} {}", column.name, TypeName(column)));
      continue;
    }
    is_filled[*index] = true;
    if (FamilyOf(column.type.kind) == FamilyOf(table[*index].type.kind)) continue;
    retyped_.push_back(
        fmt::format("{} from {} to {}", column.name, TypeName(table[*index]), TypeName(column)));
  }
  for (size_t i = 0; i < table.size(); ++i) {
    if (!is_filled[i]) missing_.push_back(fmt::format("{} {}", table[i].name, TypeName(table[i])));
  }
}

std::string Drift::Text() const {
  std::vector<std::string> parts;
  for (const auto& [title, list] :
       {std::pair("added", &gained_), {"missing", &missing_}, {"retyped", &retyped_}}) {
    if (!list->empty()) parts.push_back(fmt::format("{}: {}", title, fmt::join(*list, ", ")));
  }
  return fmt::format("The source differs from the table ({})", fmt::join(parts, "; "));
}

Status Drift::Explain(const Status& refusal) const {
  if (refusal.ok() || (added_.empty() && missing_.empty())) return refusal;
  return refusal.WithMessage(
      refusal.message(), refusal.message().ends_with('?') ? " " : ". ", Text(),
      missing_.empty() ? "; --evolve adds the new columns"
                       : "; --evolve adds columns only while none is missing");
}

Status Drift::CheckEvolvable(std::string_view table, bool needs_all) const {
  if (missing_.empty() || (added_.empty() && !needs_all)) return Status::OK();
  return Error("{}, and --evolve does not guess {}; alter {} yourself", Text(),
               added_.empty() ? "what to do without a column" : "whether a column was renamed",
               table);
}

void NoteGained(std::span<const std::string> columns, std::string_view table, Summary& summary) {
  if (!columns.empty()) summary.Note(fmt::format("With the rows, {}.", Gained(columns, table)));
}

void NoteGainedAhead(std::span<const std::string> columns, std::string_view table,
                     Summary& summary) {
  if (!columns.empty()) summary.Note(fmt::format("{}{}.", kAhead, Gained(columns, table)));
}

Status WithGainedAhead(const Status& failure, Summary& summary) {
  std::string notes;
  for (const std::string& line : summary.TakeLines()) {
    if (line.starts_with(kAhead)) notes += " " + line;
  }
  if (notes.empty()) return failure;
  return failure.WithMessage(failure.message(), ".", notes, " That stays, with NULL in each row");
}

}  // namespace ladle
