// USE, SHOW and DESCRIBE.
#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "hive/embedded/description.h"
#include "hive/embedded/listing.h"
#include "hive/embedded/partitions.h"
#include "hive/embedded/statements.h"

namespace ladle::hive::embedded {
namespace {

// Hive words the comment so, even where the column has one.
constexpr auto kColumnComment = "from deserializer";

Result<Field> FindField(const Table& table, std::span<const std::string> path) {
  std::vector<Field> fields = FieldsToFill(table, KeyValues(table.partition_keys.size()));
  for (;; path = path.subspan(1)) {
    const auto found = std::ranges::find(fields, path[0], &Field::name);
    if (found == fields.end())
      return Error("cannot find field {} in {}{}", path[0], table.FullName(),
                   DidYouMean(path[0], NamesOf(fields)));
    Field field = *found;
    if (path.size() == 1) return field;
    fields.clear();
    for (const Column& child : field.type.children) fields.push_back({child.name, child.type, ""});
  }
}

// Ladle keeps no statistics of columns, so their cells are empty.
Status ShowFormatted(Context& context, const Field& field) {
  const std::initializer_list<const char*> headers = {
      "col_name",    "data_type",   "min",       "max",        "num_nulls", "distinct_count",
      "avg_col_len", "max_col_len", "num_trues", "num_falses", "bitvector", "comment"};
  std::vector<std::string> cells;
  for (const std::string_view header : headers) {
    cells.push_back(Padded(header == "bitvector" ? "bitVector" : header));
    cells.push_back(Padded(header == "col_name"    ? field.name
                           : header == "data_type" ? field.TypeText()
                           : header == "comment"   ? kColumnComment
                                                   : ""));
    cells.insert(cells.end(), headers.size() - 2, " ");
  }
  return Show(context, headers, cells);
}

Status DescribeColumn(Context& context, const Table& table, const DescribeTable& statement) {
  ARROW_ASSIGN_OR_RAISE(const Field field, FindField(table, statement.column));
  if (statement.detail == DescribeTable::Detail::kFormatted) return ShowFormatted(context, field);
  Table shown = {.columns = {field}};
  if (field.type.kind == Kind::kStruct) {
    shown.columns.clear();
    for (const Column& child : field.type.children)
      shown.columns.push_back({child.name, child.type, ""});
  }
  for (Field& column : shown.columns) column.comment = kColumnComment;
  return Show(context, {"col_name", "data_type", "comment"},
              Describe(shown, nullptr, DescribeTable::Detail::kPlain));
}

}  // namespace

Status Execute(Context& context, const Use& statement) {
  ARROW_RETURN_NOT_OK(SettleCatalog(context));
  ARROW_RETURN_NOT_OK(context.RequireDatabase(statement.database));
  context.database = statement.database;
  return Status::OK();
}

Status Execute(Context& context, const ShowDatabases& statement) {
  ARROW_RETURN_NOT_OK(SettleCatalog(context));
  ARROW_ASSIGN_OR_RAISE(auto names, context.catalog.ListDatabases());
  KeepMatching(statement.pattern, names);
  return Show(context, {"database_name"}, names);
}

Status Execute(Context& context, const ShowTables& statement) {
  ARROW_RETURN_NOT_OK(SettleCatalog(context));
  const std::string& database = statement.database.empty() ? context.database : statement.database;
  // If its server is down, the list is as it was before that commit.
  std::ignore = RecoverRemote(context.journal, std::vector{SubjectOf(database)}, context.stop);
  ARROW_RETURN_NOT_OK(context.RequireDatabase(database));
  ARROW_ASSIGN_OR_RAISE(auto names, statement.only_views ? context.catalog.ListViews(database)
                                                         : context.catalog.ListTables(database));
  KeepMatching(statement.pattern, names);
  return Show(context, {"tab_name"}, names);
}

Status Execute(Context& context, const ShowPartitions& statement) {
  ARROW_RETURN_NOT_OK(SettleCatalog(context));
  ARROW_ASSIGN_OR_RAISE(const Table table, context.RequireTable(statement.name));
  if (table.partition_keys.empty()) {
    return Error("Table {} is not a partitioned table", table.FullName());
  }
  ARROW_ASSIGN_OR_RAISE(const auto names, PartitionsMatching(context, table, statement.partition));
  return Show(context, {"partition"}, names);
}

Status Execute(Context& context, const DescribeDatabase& statement) {
  ARROW_RETURN_NOT_OK(SettleCatalog(context));
  ARROW_ASSIGN_OR_RAISE(const Database database, context.RequireDatabase(statement.name));
  const bool has_properties = statement.extended && !database.properties.empty();
  const std::vector<std::string> cells = {database.name,
                                          database.comment,
                                          database.location,
                                          database.owner,
                                          database.owner_is_role ? "ROLE" : "USER",
                                          has_properties ? JavaText(database.properties) : ""};
  return Show(context, {"db_name", "comment", "location", "owner_name", "owner_type", "parameters"},
              cells);
}

Status Execute(Context& context, const DescribeTable& statement) {
  ARROW_RETURN_NOT_OK(SettleCatalog(context));
  ARROW_ASSIGN_OR_RAISE(Table table, context.RequireTable(statement.name));
  std::optional<Partition> partition;
  if (!statement.partition.empty())
    ARROW_RETURN_NOT_OK(RequirePartition(context, table, statement.partition).Value(&partition));
  if (!statement.column.empty()) {
    if (partition && !partition->columns.empty()) table.columns = partition->columns;
    return DescribeColumn(context, table, statement);
  }
  if (statement.detail == DescribeTable::Detail::kFormatted)
    ARROW_RETURN_NOT_OK(context.catalog.LoadConstraints(table));
  return Show(context, {"col_name", "data_type", "comment"},
              Describe(table, partition ? &*partition : nullptr, statement.detail));
}

}  // namespace ladle::hive::embedded
