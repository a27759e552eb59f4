#include "verify/report.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "base/strings.h"

namespace ladle::verify {
namespace {

using Value = std::optional<std::string>;

// Of two long values, this much of what they share is shown before the place where they part.
constexpr size_t kContextBytes = 20;

std::string Counted(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string Show(const Column& column, const Value& value, size_t from = 0) {
  if (!value) return "NULL";
  const std::string shown = Shown(std::string_view(*value).substr(from));
  if (from > 0) return "..." + shown;
  const bool is_bare = IsNumber(column.type.kind) && !value->empty() && shown.ends_with('"') &&
                       value->find_first_not_of("-.0123456789") == value->npos;
  return is_bare ? *value : shown;
}

std::string Listed(const Schema& columns, const Difference::Row& row, size_t count) {
  std::vector<std::string> parts(count);
  for (size_t i = 0; i < count; ++i)
    parts[i] = fmt::format("{} = {}", columns[i].name, Show(columns[i], row[i]));
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string Change(const Column& column, const Value& a, const Value& b) {
  size_t from = a && b ? std::ranges::mismatch(*a, *b).in1 - a->begin() : 0;
  from = from > 2 * kContextBytes ? from - kContextBytes : 0;
  while (from > 0 && ((*a)[from] & 0xC0) == 0x80) --from;
  return fmt::format("  {}: {} in A, {} in B", column.name, Show(column, a, from),
                     Show(column, b, from));
}

void Describe(const Difference& difference, const Comparison& comparison,
              std::vector<std::string>& lines) {
  const Schema& columns = comparison.columns;
  const auto& [a, b] = difference.rows;
  if (a && b) {
    lines.push_back(fmt::format("Row with {}:", Listed(columns, *a, comparison.key_columns)));
    for (size_t i = 0; i < columns.size(); ++i) {
      if ((*a)[i] != (*b)[i]) lines.push_back(Change(columns[i], (*a)[i], (*b)[i]));
    }
  } else if (const auto& row = a ? a : b) {
    lines.push_back(
        fmt::format("Only in {}: {}", kLetters[a ? 0 : 1], Listed(columns, *row, columns.size())));
  }
}

std::string Verdict(const Comparison& comparison) {
  const std::string rows = Counted(comparison.rows[0], "row");
  if (comparison.examples.empty()) {
    return fmt::format("{}: {}, {}.",
                       comparison.IsSame() ? "Same" : "Different columns. The rest is the same",
                       rows, Counted(std::ssize(comparison.columns), "column"));
  }
  const std::string changed =
      comparison.key_columns > 0 ? fmt::format("{} changed, ", comparison.changed_rows) : "";
  return fmt::format("Different: A has {} and B has {}; {}{} only in A, {} only in B.", rows,
                     comparison.rows[1], changed, comparison.own_rows[0], comparison.own_rows[1]);
}

}  // namespace

std::vector<std::string> Report(const Comparison& comparison) {
  std::vector<std::string> lines;
  for (size_t side = 0; side < 2; ++side) {
    for (const std::string& name : comparison.own_columns[side])
      lines.push_back(fmt::format("Only in {}: column {}", kLetters[side], Shown(name)));
  }
  for (const Difference& example : comparison.examples) Describe(example, comparison, lines);
  lines.push_back(Verdict(comparison));
  return lines;
}

}  // namespace ladle::verify
