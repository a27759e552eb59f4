#include "hbase/placement.h"

#include <algorithm>
#include <ranges>
#include <set>

#include <fmt/ranges.h>

#include "base/strings.h"

namespace ladle::hbase {
namespace {

using Manner = PutSpec::Manner;

constexpr auto kUsualFamily = "cf";

Result<size_t> Find(const Schema& rows, const std::string& name) {
  if (const std::optional<size_t> found = FindColumn(rows, name)) return *found;
  return Error("there is no column {} to write to HBase; the rows have {}", Shown(name),
               fmt::join(rows | std::views::transform(&Column::name), ", "));
}

Result<std::vector<size_t>> KeyOf(const Schema& rows, const PutSpec& spec,
                                  std::span<const std::string> primary_key) {
  const std::vector<std::string>& given = spec.table.layout.key;
  std::vector<size_t> key;
  for (const std::string& name : given.empty() ? primary_key : std::span(given)) {
    ARROW_ASSIGN_OR_RAISE(key.emplace_back(), Find(rows, name));
  }
  if (!key.empty()) return key;
  if (spec.manner == Manner::kCopy)
    return Error("the rows have no primary key; name the columns of the row key with --key");
  return Error("Could not determine the row-key column; name it with --hbase-row-key");
}

// The family of a column that has no binding.
Result<std::string> FamilyFor(const Column& column, const Layout& layout,
                              std::span<const Family> present) {
  if (layout.families.size() > 1) {
    return Error("only one --family can take the remaining columns; list those of {} or of {}",
                 layout.families[0], layout.families[1]);
  }
  if (!layout.families.empty()) return layout.families[0];
  if (layout.bindings.empty() && present.size() <= 1)
    return present.empty() ? kUsualFamily : present[0].name;
  return Error(
      "the column {} is in no family; list it in one, add --family NAME for all that remain, or "
      "leave it out with --columns",
      column.name);
}

Status Check(const Schema& rows, const Placement& placement) {
  std::set<std::string_view> cells;
  std::vector<size_t> flat = placement.key;
  for (const Placement::Place& place : placement.places) {
    ARROW_RETURN_NOT_OK(CheckFamilyName(FamilyOf(place.cell)));
    if (!cells.insert(place.cell).second)
      return Error("two columns would go to the cell {}; give one another name", Shown(place.cell));
    if (!place.is_map) flat.push_back(place.column);
  }
  for (const size_t column : flat) {
    if (!IsNested(rows[column].type.kind)) continue;
    return Error("the column {} is {}, and a cell holds one value; leave it out, or make it text",
                 rows[column].name, TypeName(rows[column]));
  }
  return Status::OK();
}

}  // namespace

std::vector<std::string> Placement::Families() const {
  std::set<std::string> names;
  for (const Place& place : places) names.emplace(FamilyOf(place.cell));
  return {names.begin(), names.end()};
}

Result<Placement> Place(const Schema& rows, const PutSpec& spec,
                        std::span<const std::string> primary_key, std::span<const Family> present) {
  const Layout& layout = spec.table.layout;
  const bool copies = spec.manner == Manner::kCopy;
  Placement placement;
  auto& places = placement.places;
  ARROW_ASSIGN_OR_RAISE(placement.key, KeyOf(rows, spec, primary_key));
  for (const Binding& binding : layout.bindings) {
    ARROW_ASSIGN_OR_RAISE(const size_t column, Find(rows, binding.column));
    places.push_back({column, binding.cell, binding.is_map});
  }

  // The parts of a key cannot be told apart again.
  const bool stores_key =
      spec.stores_key || (copies && (placement.key.size() > 1 || rows.size() == 1));
  const bool names_cells = copies && layout.bindings.empty() && layout.families.empty();
  for (size_t column = 0; column < rows.size(); ++column) {
    const std::string& name = rows[column].name;
    const bool is_key = std::ranges::count(placement.key, column) > 0;
    if ((is_key && !stores_key) ||
        std::ranges::count(places, column, &Placement::Place::column) > 0)
      continue;
    if (names_cells && name.find(':') != name.npos) {
      places.push_back({column, name});
    } else if (is_key && layout.families.empty() && !places.empty()) {
      places.push_back({column, fmt::format("{}:{}", FamilyOf(places[0].cell), name)});
    } else {
      ARROW_ASSIGN_OR_RAISE(const std::string family, FamilyFor(rows[column], layout, present));
      places.push_back({column, fmt::format("{}:{}", family, name)});
    }
  }
  if (places.empty()) {
    return Error(
        "all the columns are in the row key, and a row needs a cell; add -D "
        "sqoop.hbase.add.row.key=true");
  }
  ARROW_RETURN_NOT_OK(Check(rows, placement));

  const std::string spare =
      fmt::format("{}:{}", FamilyOf(places[0].cell), rows[placement.key[0]].name);
  if (copies && std::ranges::count(places, spare, &Placement::Place::cell) == 0)
    placement.spare_cell = spare;
  return placement;
}

}  // namespace ladle::hbase
