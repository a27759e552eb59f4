#include "hive/embedded/evolution.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "engine/drift.h"
#include "hive/catalog/hbase_table.h"
#include "hive/catalog/serde_columns.h"
#include "hive/catalog/statistics.h"
#include "hive/catalog/storage.h"
#include "hive/embedded/definitions.h"
#include "hive/syntax/quoting.h"
#include "values/numbers.h"

namespace ladle::hive::embedded {
namespace {

constexpr const char* kWidths = "ladle.earlier.widths";

std::string WidthsText(const Table& table, std::set<size_t> more) {
  for (const size_t width : EarlierWidths(table)) more.insert(width);
  return fmt::to_string(fmt::join(more, ","));
}

// The rows' columns as a new table would have them, but for the names that this one has as they
// are.
Result<Schema> AsFields(const Schema& rows, const TableLoad& load, const Schema& fields) {
  ARROW_ASSIGN_OR_RAISE(const std::vector<ColumnDefinition> defined, load.columns_for(rows));
  Schema named = SchemaOf(FieldsOf(defined));
  for (size_t i = 0; i < rows.size(); ++i) {
    if (FindColumn(fields, rows[i].name)) named[i].name = ToLower(rows[i].name);
  }
  return named;
}

// Gives why the table's old rows would not read as before, or the new ones not at all.
std::string Obstacle(const Table& table, const std::vector<Field>& added) {
  if (!table.avro_schema.empty()) return "its columns are those of its Avro schema; change that";
  if (IsInHBase(table)) return "its columns are mapped to HBase's cells; alter it yourself";
  const Result<Format> format = FormatOf(table, table.storage);
  const auto* text = format.ok() ? std::get_if<HiveText>(&*format) : nullptr;
  if (text != nullptr && std::holds_alternative<RegexRows>(text->serde))
    return "its pattern has a group for each column; alter it yourself";
  if (text != nullptr && text->last_column_takes_rest)
    return "its last column takes the rest of each line; alter it yourself";
  for (const Field& field : added) {
    if (!IsParquet(table.storage) || SuitsParquet(field.name)) continue;
    return fmt::format("Hive cannot read a column {} in Parquet; rename it in a --query",
                       Shown(field.name));
  }
  return "";
}

Status Widen(const CatalogContext& context, const Evolution& evolution, Table& table) {
  table.columns.insert(table.columns.end(), evolution.added.begin(), evolution.added.end());
  for (const auto& [key, value] : evolution.properties) table.properties[key] = value;
  return ApplySerdeColumns(table, context.file_systems);
}

}  // namespace

Result<std::vector<std::string>> Evolution::Statements(const Table& table) const {
  std::vector<std::string> statements;
  if (added.empty()) return statements;
  const std::string alter =
      fmt::format("ALTER TABLE {}.{}", QuotedName(table.database), QuotedName(table.name));
  for (const auto& [key, value] : properties) {
    statements.push_back(
        fmt::format("{} SET TBLPROPERTIES ({}={})", alter, QuotedText(key), QuotedText(value)));
  }
  std::vector<std::string> columns;
  for (const Field& field : added) {
    if (field.name.find("${") != std::string::npos)
      return Error("Hive would take {} for a variable; rename it in a --query", Shown(field.name));
    columns.push_back(QuotedName(field.name) + " " + field.TypeText());
  }
  statements.push_back(fmt::format("{} ADD COLUMNS ({}){}", alter, fmt::join(columns, ", "),
                                   table.partition_keys.empty() ? "" : " CASCADE"));
  return statements;
}

Result<Evolution> SettleColumns(const CatalogContext& context, const Schema& rows, TableLoad& load,
                                TableTarget& target) {
  Table& table = target.table;
  const auto fits = [&] {
    return RowFitter::Make(rows, target, load.fitting, context.RulesFor(table)).status();
  };
  const Status refusal = fits();
  if (!load.columns_for || (refusal.ok() && !load.evolves))
    return refusal.ok() ? Result<Evolution>(Evolution()) : refusal;

  Schema fields = SchemaOf(table.columns);
  const Schema keys = SchemaOf(table.partition_keys);
  fields.insert(fields.end(), keys.begin(), keys.end());
  const Result<Schema> named = AsFields(rows, load, fields);
  if (!named.ok()) return load.evolves ? named.status() : refusal;
  std::erase_if(fields, [&](const Column& field) {
    return FindColumn(keys, field.name) && !FindColumn(*named, field.name);
  });
  const Drift drift(*named, fields);
  if (!load.evolves) return drift.Explain(refusal);
  ARROW_RETURN_NOT_OK(drift.CheckEvolvable(table.FullName(), !load.fitting.by_name));

  Evolution evolution;
  for (const Column& column : *named) load.fitting.names.push_back(column.name);
  for (const size_t i : drift.added())
    evolution.added.push_back({.name = (*named)[i].name, .type = (*named)[i].type});
  if (evolution.added.empty()) return evolution;
  ARROW_RETURN_NOT_OK(ApplySerdeColumns(table, context.file_systems));
  if (const std::string obstacle = Obstacle(table, evolution.added); !obstacle.empty())
    return Error("--evolve cannot add {} to {}: {}", evolution.added[0].name, table.FullName(),
                 obstacle);
  if (!IsParquet(table.storage) && !DescribesItself(table.storage))
    evolution.properties[kWidths] = WidthsText(table, {table.columns.size()});
  ARROW_RETURN_NOT_OK(Widen(context, evolution, table));
  ARROW_RETURN_NOT_OK(CheckShape(table));
  target.has_evolved = true;
  return evolution;
}

Status Evolve(const CatalogContext& context, const TableName& name, Evolution evolution,
              Change& change) {
  if (evolution.added.empty()) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(Table table, TableToAlter(context, name));
  ARROW_RETURN_NOT_OK(context.catalog.LoadConstraints(table));
  // All partitions get the table's columns, so that they show the new one if they are added to.
  ARROW_ASSIGN_OR_RAISE(const auto names, context.catalog.ListPartitions(table));
  ARROW_ASSIGN_OR_RAISE(const auto partitions, context.catalog.FindPartitions(table, names));
  std::set<size_t> widths = {table.columns.size()};
  for (const Partition& partition : partitions) {
    const std::vector<Field>& own = partition.columns;
    const auto is_same = [](const Field& a, const Field& b) {
      return a.name == b.name && a.type == b.type;
    };
    if (std::ranges::mismatch(own, table.columns, is_same).in1 != own.end()) {
      return Error(
          "--evolve would change how the partition {} of {} is read, as it has other columns than "
          "the table; alter the table yourself",
          partition.name, table.FullName());
    }
    if (!own.empty()) widths.insert(own.size());
    // Its format may differ from the table's.
    if (!IsParquet(partition.storage) && !DescribesItself(partition.storage))
      evolution.properties[kWidths];
  }
  if (evolution.properties.contains(kWidths))
    evolution.properties[kWidths] = WidthsText(table, std::move(widths));
  Table after = table;
  ARROW_RETURN_NOT_OK(Widen(context, evolution, after));
  DropStatistics(after.properties);
  change.Add(context.catalog.Alter(table, after, {.cascade = !table.partition_keys.empty()}));
  return Status::OK();
}

std::vector<size_t> EarlierWidths(const Table& table) {
  std::vector<size_t> widths;
  const auto found = table.properties.find(kWidths);
  if (found == table.properties.end()) return widths;
  for (const std::string_view text : SplitOn(found->second, ',')) {
    const size_t width = ParseUnsigned(text).value_or(0);
    if (width > 0 && width < table.columns.size()) widths.push_back(width);
  }
  return widths;
}

bool SuitsParquet(std::string_view name) { return name.find_first_of(" \t\n,;={}()") == name.npos; }

}  // namespace ladle::hive::embedded
