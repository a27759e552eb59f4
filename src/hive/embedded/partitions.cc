#include "hive/embedded/partitions.h"

#include <algorithm>
#include <utility>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "hive/analysis/analyse.h"
#include "hive/catalog/partition_name.h"
#include "hive/functions/literals.h"
#include "query/sql_text.h"
#include "values/batch.h"

namespace ladle::hive::embedded {
namespace {

Result<size_t> IndexOfKey(const Table& table, const PartitionTerm& term) {
  const std::vector<std::string> names = NamesOf(table.partition_keys);
  const auto found = std::ranges::find(names, term.key);
  if (found != names.end()) return found - names.begin();
  return ErrorAt(term.at, ErrorCode::kOther,
                 names.empty() ? fmt::format("{} is not partitioned; remove the PARTITION clause",
                                             table.FullName())
                               : fmt::format("{} is not a partition key of {}, which has {}",
                                             term.key, table.FullName(), fmt::join(names, ", ")));
}

// So that hour='01' and hour=1 name one partition.
Result<std::string> SpelledValue(const Context& context, const PartitionTerm& term,
                                 const Field& key) {
  const std::string& typed = *term.value;
  if (typed.empty()) {
    return ErrorAt(term.at, ErrorCode::kOther,
                   fmt::format("the value of {} is empty; is a variable unset?", key.name));
  }
  if (key.type == Type::Of(Kind::kString) || typed == kDefaultPartition) return typed;
  ARROW_ASSIGN_OR_RAISE(const Expression text, KeyText(context, StringLiteral(typed), key));
  const Result<std::optional<std::string>> spelled = context.functions.ConstantOf(text);
  if (spelled.ok() && *spelled != kDefaultPartition) return **spelled;
  return ErrorAt(term.at, ErrorCode::kWrongPartitionValue,
                 fmt::format("{} does not fit the partition key {}, which is {}", Shown(typed),
                             key.name, ToString(key.type)));
}

// As in Hive, a string key reads as the default partition's own name.
Result<Expression> KeyValue(const Context& context, std::string_view text_sql, const Field& key) {
  const std::string sql =
      key.type == Type::Of(Kind::kString)
          ? std::string(text_sql)
          : fmt::format("nullif({}, {})", text_sql, query::SqlString(kDefaultPartition));
  return context.functions.Cast({.type = Type::Of(Kind::kString), .sql = sql}, key.type);
}

Result<std::string> ComparisonSql(const Context& context, const Table& table,
                                  const PartitionTerm& term) {
  ARROW_ASSIGN_OR_RAISE(const size_t index, IndexOfKey(table, term));
  const Field& key = table.partition_keys[index];
  if (!term.value) return ErrorAt(term.at, ErrorCode::kOther, key.name + " needs a value");
  ARROW_ASSIGN_OR_RAISE(const std::string text, SpelledValue(context, term, key));
  ARROW_ASSIGN_OR_RAISE(Expression value, KeyValue(context, query::SqlString(text), key));
  ARROW_ASSIGN_OR_RAISE(
      Expression test, context.functions.Call(
                           term.comparison == "=" ? "<=>" : term.comparison,
                           {{.type = key.type, .sql = PartitionKeyName(index)}, std::move(value)}));
  return std::move(test.sql);
}

class OneBatch final : public Reader {
 public:
  explicit OneBatch(Batch batch) : batch_(std::move(batch)) {}

  Result<Batch> Next() override { return std::exchange(batch_, nullptr); }
  std::string Locate(int64_t /*row*/) override { return "a partition's name"; }

 private:
  Batch batch_;
};

// A row for each name: the texts of its keys, and then its index. As SQL they would take far
// longer to parse than to filter.
query::Scan ScanOfKeys(std::span<const std::string> names, size_t key_count) {
  Schema schema(key_count, {.type = Type::Of(Kind::kString)});
  schema.push_back({.type = Type::Of(Kind::kInt64)});
  BatchBuilder builder(schema);
  builder.Start(std::ssize(names));
  for (int64_t row = 0; row < std::ssize(names); ++row) {
    const std::vector<std::string> values = PartitionValues(names[row]);
    for (size_t i = 0; i < key_count; ++i) builder[i].SetBytes(row, values[i]);
    builder[key_count].Set(row, row);
  }
  const auto open = [batch = builder.Finish(std::ssize(names))](
                        const std::vector<int>& wanted) -> Result<std::unique_ptr<Reader>> {
    ARROW_ASSIGN_OR_RAISE(Batch columns, batch->SelectColumns(wanted));
    return std::make_unique<OneBatch>(std::move(columns));
  };
  return {.schema = std::move(schema), .parts = {{.open = open}}, .rows = std::ssize(names)};
}

}  // namespace

Result<KeyValues> ValuesOf(const Context& context, const Table& table, const PartitionSpec& spec) {
  KeyValues values(table.partition_keys.size());
  for (const PartitionTerm& term : spec) {
    ARROW_ASSIGN_OR_RAISE(const size_t index, IndexOfKey(table, term));
    if (std::ranges::count(spec, term.key, &PartitionTerm::key) > 1) {
      return ErrorAt(term.at, ErrorCode::kOther, fmt::format("{} is given twice", term.key));
    }
    if (!term.value) continue;
    ARROW_ASSIGN_OR_RAISE(values[index], SpelledValue(context, term, table.partition_keys[index]));
  }
  if (spec.empty() || spec.size() == values.size()) return values;
  return ErrorAt(spec[0].at, ErrorCode::kOther,
                 fmt::format("the PARTITION clause must have every key of {}: {}", table.FullName(),
                             fmt::join(NamesOf(table.partition_keys), ", ")));
}

Result<Expression> KeyText(const Context& context, const Expression& value, const Field& key) {
  Functions& functions = context.functions;
  ARROW_ASSIGN_OR_RAISE(const Expression typed,
                        functions.Assign(value, {.name = key.name, .type = key.type}));
  ARROW_ASSIGN_OR_RAISE(Expression text, functions.Cast(typed, Type::Of(Kind::kString)));
  // A cast spells booleans in capitals, and a partition's name does not.
  if (key.type.kind == Kind::kBoolean) text.sql = fmt::format("lower({})", text.sql);
  text.sql =
      fmt::format("coalesce(nullif({}, ''), {})", text.sql, query::SqlString(kDefaultPartition));
  text.constant.reset();
  return text;
}

Result<Place> PlaceOf(const Context& context, const Table& table, const PartitionSpec& spec) {
  ARROW_ASSIGN_OR_RAISE(const KeyValues given, ValuesOf(context, table, spec));
  if (LacksValues(given)) {
    return Numbered(ErrorCode::kOther,
                    Error("{} is partitioned; give each key a value: PARTITION ({}=...)",
                          table.FullName(), fmt::join(NamesOf(table.partition_keys), "=..., ")));
  }
  return PlaceNamed(context, table, PartitionWith(table, given));
}

Result<std::vector<std::string>> KeysSql(const Context& context, const Table& table,
                                         std::span<const std::string> names,
                                         std::string_view index_sql) {
  std::vector<std::vector<std::string>> texts(table.partition_keys.size());
  for (const std::string& name : texts.empty() ? names.first(0) : names) {
    const std::vector<std::string> values = PartitionValues(name);
    for (size_t i = 0; i < texts.size(); ++i) texts[i].push_back(query::SqlString(values[i]));
  }
  std::vector<std::string> keys;
  for (size_t i = 0; i < texts.size(); ++i) {
    ARROW_ASSIGN_OR_RAISE(const Expression value,
                          KeyValue(context, "spelled", table.partition_keys[i]));
    // The list is a constant, so each value is converted once.
    keys.push_back(fmt::format("list_transform([{}]::VARCHAR[], lambda spelled: {})[{} + 1]",
                               fmt::join(texts[i], ", "), value.sql, index_sql));
  }
  return keys;
}

Result<std::vector<std::string>> PartitionsWhere(const Context& context, const Table& table,
                                                 const std::string& condition) {
  ARROW_ASSIGN_OR_RAISE(std::vector<std::string> names, context.catalog.ListPartitions(table));
  if (condition.empty() || names.empty()) return names;
  std::vector<std::string> keys(table.partition_keys.size());
  for (size_t i = 0; i < keys.size(); ++i) {
    ARROW_ASSIGN_OR_RAISE(const Expression value,
                          KeyValue(context, fmt::format("c{}", i), table.partition_keys[i]));
    keys[i] = fmt::format("{} AS {}", value.sql, PartitionKeyName(i));
  }
  ARROW_ASSIGN_OR_RAISE(const std::string from, context.scans.Add(ScanOfKeys(names, keys.size())));
  std::vector<std::string> chosen;
  // Not by the context, as a rehearsal needs these rows too.
  ARROW_ASSIGN_OR_RAISE(
      const auto rows,
      QueryRows::Start(
          context.functions.session(),
          fmt::format("SELECT place FROM (SELECT c{} AS place, {} FROM {}) WHERE {} ORDER BY 1",
                      keys.size(), fmt::join(keys, ", "), from, condition),
          {{.name = "index", .type = Type::Of(Kind::kInt64)}}, context.stop));
  ARROW_RETURN_NOT_OK(rows->ForEach([&](const arrow::RecordBatch& batch) {
    const ColumnView indexes(*batch.column_data(0));
    for (int64_t row = 0; row < indexes.rows(); ++row) {
      chosen.push_back(std::move(names[indexes.Get<int64_t>(row)]));
    }
    return Status::OK();
  }));
  return chosen;
}

Result<std::vector<std::string>> PartitionsMatching(const Context& context, const Table& table,
                                                    const PartitionSpec& spec) {
  std::vector<std::string> tests;
  for (const PartitionTerm& term : spec) {
    ARROW_ASSIGN_OR_RAISE(tests.emplace_back(), ComparisonSql(context, table, term));
  }
  return PartitionsWhere(context, table, fmt::to_string(fmt::join(tests, " AND ")));
}

Status NoSuchPartition(const Table& table, const PartitionSpec& spec) {
  return ErrorAt(spec[0].at, ErrorCode::kNoSuchPartition,
                 fmt::format("Partition not found: none of {} matches", table.FullName()));
}

Result<std::vector<Partition>> RequirePartitions(const Context& context, const Table& table,
                                                 const PartitionSpec& spec) {
  ARROW_ASSIGN_OR_RAISE(const auto names, PartitionsMatching(context, table, spec));
  if (table.partition_keys.empty()) return std::vector<Partition>{{.storage = table.storage}};
  if (names.empty() && !spec.empty()) return NoSuchPartition(table, spec);
  return context.catalog.FindPartitions(table, names);
}

Result<Partition> RequirePartition(const Context& context, const Table& table,
                                   const PartitionSpec& spec) {
  ARROW_ASSIGN_OR_RAISE(Place place, PlaceOf(context, table, spec));
  if (!place.is_new) return std::move(place.partition);
  // Its name may spell a value in another way, as hour=02 does.
  ARROW_ASSIGN_OR_RAISE(auto alike, RequirePartitions(context, table, spec));
  return std::move(alike[0]);
}

}  // namespace ladle::hive::embedded
