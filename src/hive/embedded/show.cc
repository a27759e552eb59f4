// USE, SHOW and DESCRIBE.
#include <algorithm>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <fnmatch.h>

#include "base/strings.h"
#include "hive/embedded/description.h"
#include "hive/embedded/partitions.h"
#include "hive/embedded/statements.h"
#include "values/batch.h"

namespace ladle::hive::embedded {
namespace {

// `cells` has the rows one after the other.
Status Show(Context& context, std::initializer_list<const char*> headers,
            std::span<const std::string> cells) {
  Schema schema;
  for (const char* name : headers)
    schema.push_back({.name = name, .type = Type::Of(Kind::kString)});
  ARROW_RETURN_NOT_OK(context.results.Start(schema, {}));
  if (cells.empty()) return Status::OK();
  const int64_t rows = std::ssize(cells) / std::ssize(schema);
  BatchBuilder builder(schema);
  builder.Start(rows);
  for (size_t i = 0; i < cells.size(); ++i) {
    builder[i % schema.size()].SetBytes(static_cast<int64_t>(i / schema.size()), cells[i]);
  }
  return context.results.Write(*builder.Finish(rows));
}

// In Hive's patterns | separates choices, * is any text and a dot any character. Later releases
// spell the second %, which no name holds.
void KeepMatching(const std::optional<std::string>& pattern, std::vector<std::string>& names) {
  if (!pattern) return;
  std::string globs = ToLower(*pattern);
  for (size_t at = 0; (at = globs.find(".*", at)) != globs.npos;) globs.erase(at, 1);
  std::ranges::replace(globs, '%', '*');
  std::ranges::replace(globs, '.', '?');
  std::erase_if(names, [&](const std::string& name) {
    return std::ranges::none_of(SplitOn(globs, '|'), [&](std::string_view glob) {
      return fnmatch(std::string(Trim(glob)).c_str(), name.c_str(), 0) == 0;
    });
  });
}

// A commit that a kill left open is finished first. Each look-up is then one read of the catalog.
Status Settle(const Context& context) { return HoldCommits(context.journal).status(); }

}  // namespace

Status Execute(Context& context, const Use& statement) {
  ARROW_RETURN_NOT_OK(Settle(context));
  ARROW_RETURN_NOT_OK(context.RequireDatabase(statement.database));
  context.database = statement.database;
  return Status::OK();
}

Status Execute(Context& context, const ShowDatabases& statement) {
  ARROW_RETURN_NOT_OK(Settle(context));
  ARROW_ASSIGN_OR_RAISE(auto names, context.catalog.ListDatabases());
  KeepMatching(statement.pattern, names);
  return Show(context, {"database_name"}, names);
}

Status Execute(Context& context, const ShowTables& statement) {
  ARROW_RETURN_NOT_OK(Settle(context));
  const std::string& database = statement.database.empty() ? context.database : statement.database;
  // If its server is down, the list is as it was before that commit.
  std::ignore = RecoverRemote(context.journal, std::vector{SubjectOf(database)}, context.stop);
  ARROW_RETURN_NOT_OK(context.RequireDatabase(database));
  ARROW_ASSIGN_OR_RAISE(auto names, context.catalog.ListTables(database));
  KeepMatching(statement.pattern, names);
  return Show(context, {"tab_name"}, names);
}

Status Execute(Context& context, const ShowPartitions& statement) {
  ARROW_RETURN_NOT_OK(Settle(context));
  ARROW_ASSIGN_OR_RAISE(const Table table, context.RequireTable(statement.name));
  if (table.partition_keys.empty()) {
    return Error("Table {} is not a partitioned table", table.FullName());
  }
  ARROW_ASSIGN_OR_RAISE(const auto names, PartitionsMatching(context, table, statement.partition));
  return Show(context, {"partition"}, names);
}

Status Execute(Context& context, const DescribeDatabase& statement) {
  ARROW_RETURN_NOT_OK(Settle(context));
  ARROW_ASSIGN_OR_RAISE(const Database database, context.RequireDatabase(statement.name));
  const std::vector<std::string> cells = {database.name,
                                          database.comment,
                                          database.location,
                                          database.owner,
                                          database.name == "default" ? "ROLE" : "USER",
                                          ""};
  return Show(context, {"db_name", "comment", "location", "owner_name", "owner_type", "parameters"},
              cells);
}

Status Execute(Context& context, const DescribeTable& statement) {
  ARROW_RETURN_NOT_OK(Settle(context));
  ARROW_ASSIGN_OR_RAISE(const Table table, context.RequireTable(statement.name));
  return Show(context, {"col_name", "data_type", "comment"}, Describe(table, statement.detail));
}

}  // namespace ladle::hive::embedded
