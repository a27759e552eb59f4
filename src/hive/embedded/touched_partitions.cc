#include "hive/embedded/touched_partitions.h"

#include <fmt/ranges.h>

#include "hive/catalog/partition_name.h"
#include "hive/embedded/insert.h"
#include "hive/embedded/rewrite_check.h"
#include "query/sql_text.h"
#include "values/batch.h"

namespace ladle::hive::embedded {

Result<std::vector<std::string>> FindTouched(const Context& context, const Table& table,
                                             const std::string& survey) {
  const size_t keys = table.partition_keys.size();
  Schema schema(keys, {.name = "key", .type = Type::Of(Kind::kString)});
  schema.push_back({.name = "changes", .type = Type::Of(Kind::kBoolean)});
  schema.push_back({.name = "matches", .type = Type::Of(Kind::kInt64)});
  std::vector<std::string> touched;
  if (survey.empty()) return touched;
  ARROW_RETURN_NOT_OK(context.ForEachBatch(survey, schema, [&](const arrow::RecordBatch& batch) {
    const auto column = [&](size_t index) { return ColumnView(*batch.column_data()[index]); };
    for (int64_t row = 0; row < batch.num_rows(); ++row) {
      if (const auto matches = column(keys + 1).Get<int64_t>(row); matches > 1) {
        return Error(
            "Cardinality Violation in Merge statement: {} rows of the source match one row of {}; "
            "keep one of them, say with row_number()",
            matches, table.FullName());
      }
      if (!column(keys).Boolean(row)) continue;
      std::vector<std::string> texts;
      while (texts.size() < keys)
        texts.push_back(query::SqlString(column(texts.size()).Bytes(row)));
      touched.push_back(fmt::format("[{}]", fmt::join(texts, ", ")));
    }
    return Status::OK();
  }));
  return touched;
}

// By the keys' values and not by names, since hour=02 and hour=2 hold the same hour.
Result<std::string> ConditionFor(const Context& context, const Table& table,
                                 const std::vector<std::string>& touched) {
  std::vector<std::string> texts;
  for (const Field& key : table.partition_keys) {
    ARROW_ASSIGN_OR_RAISE(
        const Expression text,
        KeyText(context, {.type = key.type, .sql = PartitionKeyName(texts.size())}, key));
    texts.push_back(text.sql);
  }
  if (texts.empty()) return "";
  return fmt::format("[{}] IN (SELECT unnest([{}]))", fmt::join(texts, ", "),
                     fmt::join(touched, ", "));
}

std::string WithTouched(const std::string& rows, const std::string& sql) {
  return fmt::format("SELECT * FROM (WITH touched AS NOT MATERIALIZED ({}) SELECT * FROM ({}))",
                     rows, sql);
}

Status CheckTouched(const Context& context, const Table& table,
                    const std::vector<std::string>& names, const std::string& remaining) {
  ARROW_ASSIGN_OR_RAISE(auto partitions, context.catalog.FindPartitions(table, names));
  if (table.partition_keys.empty()) partitions = {{.storage = table.storage}};
  for (const Partition& partition : partitions) {
    Status sound = CheckRewritable(context, table, partition);
    if (sound.ok()) continue;
    TableScans tables(context);
    ARROW_ASSIGN_OR_RAISE(const std::string rows, tables.ScanPartitions(table, {partition}));
    ARROW_ASSIGN_OR_RAISE(const int64_t kept, CountOf(context, WithTouched(rows, remaining)));
    if (kept > 0) return sound;
  }
  return Status::OK();
}

Result<std::map<std::string, std::string>> SpellingsOf(const Context& context, const Table& table,
                                                       const std::vector<std::string>& names) {
  std::map<std::string, std::string> spellings;
  const std::vector<Field>& keys = table.partition_keys;
  if (keys.empty() || names.empty()) return spellings;
  ARROW_ASSIGN_OR_RAISE(std::vector<std::string> items, KeysSql(context, table, names, "place"));
  for (size_t i = 0; i < keys.size(); ++i) {
    ARROW_ASSIGN_OR_RAISE(const Expression text,
                          KeyText(context, {.type = keys[i].type, .sql = items[i]}, keys[i]));
    items[i] = text.sql;
  }
  auto name = names.begin();
  const auto take = [&](const arrow::RecordBatch& batch) {
    for (int64_t row = 0; row < batch.num_rows(); ++row, ++name) {
      std::vector<std::string> texts;
      for (const auto& column : batch.column_data())
        texts.emplace_back(ColumnView(*column).Bytes(row));
      const auto [entry, is_new] = spellings.emplace(PartitionName(keys, texts), *name);
      if (is_new) continue;
      return Error(
          "the partitions {} and {} of {} have the same value, so their rows cannot be told apart; "
          "move the files into one, and drop the other",
          entry->second, *name, table.FullName());
    }
    return Status::OK();
  };
  ARROW_RETURN_NOT_OK(context.ForEachBatch(
      fmt::format("SELECT {} FROM range({}) AS places(place) ORDER BY place",
                  fmt::join(items, ", "), names.size()),
      Schema(keys.size(), {.name = "key", .type = Type::Of(Kind::kString)}), take));
  return spellings;
}

}  // namespace ladle::hive::embedded
