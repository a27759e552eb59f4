// The forms of SHOW that tell how one thing is defined.
#include <algorithm>
#include <ranges>
#include <utility>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "hive/embedded/definition_text.h"
#include "hive/embedded/description.h"
#include "hive/embedded/listing.h"
#include "hive/embedded/partitions.h"
#include "hive/embedded/statements.h"

namespace ladle::hive::embedded {
namespace {

constexpr int64_t kMilliNanos = 1'000'000;

Status ShowLines(Context& context, const char* header, std::string_view text) {
  const std::vector<std::string_view> lines = SplitOn(text, '\n');
  return Show(context, {header}, std::vector<std::string>(lines.begin(), lines.end()));
}

// Hive spells these types as Thrift does.
std::string ThriftText(const Type& type) {
  std::vector<std::string> parts;
  parts.reserve(type.children.size());
  for (const Column& child : type.children)
    parts.push_back((type.kind == Kind::kStruct ? child.name + ":" : "") + ThriftText(child.type));
  switch (type.kind) {
    case Kind::kBoolean:
      return "bool";
    case Kind::kInt8:
      return "byte";
    case Kind::kInt16:
      return "i16";
    case Kind::kInt32:
      return "i32";
    case Kind::kInt64:
      return "i64";
    case Kind::kList:
      return fmt::format("list<{}>", parts[0]);
    case Kind::kMap:
      return fmt::format("map<{}>", fmt::join(parts, ","));
    case Kind::kStruct:
      return fmt::format("struct<{}>", fmt::join(parts, ","));
    default:
      return ToString(type);
  }
}

std::string ThriftText(std::string_view name, const std::vector<Field>& fields) {
  std::vector<std::string> items;
  items.reserve(fields.size());
  for (const Field& field : fields)
    items.push_back((field.foreign_type.empty() ? ThriftText(field.type) : field.foreign_type) +
                    " " + field.name);
  return items.empty() ? "" : fmt::format("struct {} {{ {}}}", name, fmt::join(items, ", "));
}

Result<std::string> FilesText(const Context& context, const Storage& storage,
                              const std::vector<Partition>& partitions) {
  ARROW_ASSIGN_OR_RAISE(const Location top, context.file_systems.Resolve(storage.location));
  ARROW_ASSIGN_OR_RAISE(Entry latest, top.Stat());
  std::vector<int64_t> sizes;
  int64_t total = 0;
  for (const Partition& partition : partitions) {
    ARROW_ASSIGN_OR_RAISE(const Location directory,
                          context.file_systems.Resolve(partition.storage.location));
    ARROW_ASSIGN_OR_RAISE(const auto entries, directory.List());
    for (const Entry& entry : entries) {
      if (!entry.is_file()) continue;
      total += sizes.emplace_back(entry.size);
      latest.accessed_nanos = std::max(latest.accessed_nanos, entry.accessed_nanos);
      latest.modified_nanos = std::max(latest.modified_nanos, entry.modified_nanos);
    }
  }
  return fmt::format(
      "totalNumberFiles:{}\ntotalFileSize:{}\nmaxFileSize:{}\nminFileSize:{}\nlastAccessTime:{}"
      "\nlastUpdateTime:{}\n",
      sizes.size(), total, sizes.empty() ? 0 : std::ranges::max(sizes),
      sizes.empty() ? 0 : std::ranges::min(sizes), latest.accessed_nanos / kMilliNanos,
      latest.modified_nanos / kMilliNanos);
}

Result<std::string> ExtendedText(const Context& context, const Table& table,
                                 const PartitionSpec& spec) {
  ARROW_ASSIGN_OR_RAISE(const auto partitions, RequirePartitions(context, table, spec));
  const Storage& storage = spec.empty() ? table.storage : partitions[0].storage;
  ARROW_ASSIGN_OR_RAISE(const std::string files,
                        storage.location.empty() ? "" : FilesText(context, storage, partitions));
  return fmt::format(
      "tableName:{}\nowner:{}\nlocation:{}\ninputformat:{}\noutputformat:{}\ncolumns:{}"
      "\npartitioned:{}\npartitionColumns:{}\n{}",
      table.name, table.owner, storage.location.empty() ? "null" : storage.location,
      storage.input_format, storage.output_format, ThriftText("columns", table.columns),
      !table.partition_keys.empty(), ThriftText("partition_columns", table.partition_keys), files);
}

Result<Table> SettledTable(const Context& context, const TableName& name) {
  ARROW_RETURN_NOT_OK(SettleCatalog(context));
  return context.RequireTable(name);
}

}  // namespace

Status Execute(Context& context, const ShowCreateDatabase& statement) {
  ARROW_RETURN_NOT_OK(SettleCatalog(context));
  ARROW_ASSIGN_OR_RAISE(const Database database, context.RequireDatabase(statement.name));
  return ShowLines(context, "createdb_stmt", DefinitionText(database));
}

Status Execute(Context& context, const ShowCreateTable& statement) {
  ARROW_ASSIGN_OR_RAISE(const Table table, SettledTable(context, statement.name));
  return ShowLines(
      context, "createtab_stmt",
      DefinitionText(table, statement.name.database.empty() ? table.name : table.FullName()));
}

Status Execute(Context& context, const ShowColumns& statement) {
  ARROW_ASSIGN_OR_RAISE(const Table table, SettledTable(context, statement.name));
  std::vector<std::string> names =
      NamesOf(FieldsToFill(table, KeyValues(table.partition_keys.size())));
  KeepMatching(statement.pattern, names);
  std::ranges::sort(names);
  for (std::string& name : names) name = Padded(name);
  return Show(context, {"field"}, names);
}

Status Execute(Context& context, const ShowProperties& statement) {
  ARROW_ASSIGN_OR_RAISE(const Table table, SettledTable(context, statement.name));
  std::vector<std::string> cells;
  if (!statement.key) {
    for (const auto& [key, value] : table.properties) cells.insert(cells.end(), {key, value});
  } else if (table.properties.contains(*statement.key)) {
    cells = {table.properties.at(*statement.key), " "};
  } else {
    cells = {fmt::format("Table {} does not have property: {}", table.FullName(), *statement.key),
             " "};
  }
  return Show(context, {"prpt_name", "prpt_value"}, cells);
}

Status Execute(Context& context, const ShowTableExtended& statement) {
  ARROW_RETURN_NOT_OK(SettleCatalog(context));
  const std::string& database = statement.database.empty() ? context.database : statement.database;
  ARROW_RETURN_NOT_OK(context.RequireDatabase(database));
  ARROW_ASSIGN_OR_RAISE(auto names, context.catalog.ListTables(database));
  KeepMatching(statement.pattern, names);
  std::vector<std::string> texts;
  for (const std::string& name : names) {
    ARROW_ASSIGN_OR_RAISE(const Table table,
                          context.RequireTable({.database = database, .table = name}));
    ARROW_ASSIGN_OR_RAISE(texts.emplace_back(), ExtendedText(context, table, statement.partition));
  }
  if (texts.empty()) return Show(context, {"tab_name"}, {});
  return ShowLines(context, "tab_name", fmt::to_string(fmt::join(texts, "\n")));
}

}  // namespace ladle::hive::embedded
