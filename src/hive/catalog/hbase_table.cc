#include "hive/catalog/hbase_table.h"

#include <algorithm>

#include "base/strings.h"
#include "hive/catalog/storage.h"

namespace ladle::hive {
namespace {

constexpr std::string_view kPackage = "org.apache.hadoop.hive.hbase.";
constexpr std::string_view kKey = ":key";

std::optional<std::string> PropertyOf(const Table& table, std::string_view key) {
  return FindProperty(table, table.storage, key);
}

// Each may be cut short, down to its first letter.
Result<bool> IsBinary(std::string_view storage, bool otherwise) {
  if (storage == "-") return otherwise;
  for (const std::string_view name : {"binary", "string"}) {
    if (!storage.empty() && name.starts_with(storage)) return name == "binary";
  }
  return Error("{} is not a storage; write #b for binary, or #s for string", Shown(storage));
}

Result<HBaseMapping::Entry> ReadEntry(std::string_view typed, const Type& type, bool is_binary,
                                      bool takes_patterns) {
  const size_t hash = typed.find('#');
  std::string_view cell = typed.substr(0, hash);
  if (cell != kKey && (cell.starts_with(':') || std::ranges::count(cell, ':') != 1))
    return Error("expected :key, FAMILY:QUALIFIER or FAMILY:");
  const bool is_prefix = takes_patterns && cell.ends_with(".*");
  const bool is_map = is_prefix || cell.ends_with(':');
  if (is_prefix) cell.remove_suffix(2);
  if (is_map ? type.kind != Kind::kMap || type.children[0].type.kind != Kind::kString ||
                   IsNested(type.children[1].type.kind)
             : IsNested(type.kind)) {
    return Error("a cell takes a plain type, and a family a map from strings to one; not {}",
                 ToString(type));
  }
  if (hash != typed.npos) {
    // A map has one for its keys first, which makes no difference to a string.
    const std::string_view storage = typed.substr(hash + 1);
    ARROW_ASSIGN_OR_RAISE(is_binary, IsBinary(storage.substr(storage.find(':') + 1), is_binary));
  }
  return HBaseMapping::Entry{std::string(cell == kKey ? "" : cell), is_binary};
}

}  // namespace

bool IsInHBase(const Table& table) {
  return PropertyOf(table, "storage_handler") == fmt::format("{}HBaseStorageHandler", kPackage);
}

Status DeclareInHBase(Table& table) {
  if (!table.partition_keys.empty())
    return Error("a table in HBase has no partitions; make those keys columns");
  table.storage.serde = fmt::format("{}HBaseSerDe", kPackage);
  table.storage.input_format = fmt::format("{}HiveHBaseTableInputFormat", kPackage);
  table.storage.output_format = fmt::format("{}HiveHBaseTableOutputFormat", kPackage);
  return Status::OK();
}

Result<HBaseMapping> MappingOf(const Table& table) {
  for (const char* key : {"hbase.composite.key.class", "hbase.composite.key.factory",
                          "hbase.put.timestamp", "hbase.mapping.prefix.hide"}) {
    if (PropertyOf(table, key)) return Error("the property {} is not supported; leave it out", key);
  }
  const std::optional<std::string> typed = PropertyOf(table, "hbase.columns.mapping");
  if (!typed) return Error("a table in HBase needs hbase.columns.mapping in its SERDEPROPERTIES");
  std::vector<std::string_view> entries = SplitOn(*typed, ',');
  for (std::string_view& entry : entries) entry = Trim(entry);
  const auto keys = std::ranges::count_if(
      entries, [](std::string_view entry) { return entry.substr(0, entry.find('#')) == kKey; });
  if (keys == 0) entries.insert(entries.begin(), kKey);
  if (keys > 1 || entries.size() < 2 || entries.size() != table.columns.size()) {
    return Error(
        "hbase.columns.mapping needs one :key, and a cell for each other column; it has {} "
        "entries with the key, and {} has {} columns",
        entries.size(), table.FullName(), table.columns.size());
  }

  HBaseMapping mapping = {
      .table = PropertyOf(table, "hbase.table.name")
                   .value_or(table.database == "default" ? table.name : table.FullName())};
  ARROW_ASSIGN_OR_RAISE(
      const bool is_binary,
      IsBinary(PropertyOf(table, "hbase.table.default.storage.type").value_or("-"), false));
  const bool takes_patterns = PropertyOf(table, "hbase.columns.mapping.regex.matching") != "false";
  for (size_t i = 0; i < entries.size(); ++i) {
    ARROW_ASSIGN_OR_RAISE(
        mapping.entries.emplace_back(),
        At(fmt::format("hbase.columns.mapping has {} for the column {}", Shown(entries[i]),
                       table.columns[i].name),
           ReadEntry(entries[i], table.columns[i].type, is_binary, takes_patterns)));
  }
  return mapping;
}

}  // namespace ladle::hive
