#include "hive/remote/metastore_constraints.h"

#include <algorithm>
#include <array>
#include <utility>

#include "hive/remote/metastore_records.h"

namespace ladle::hive {
namespace {

using Json = nlohmann::json;
using Sort = Constraint::Sort;
using thrift::String;
using thrift::Struct;
using thrift::Value;

// The numbers of a record's fields, or 0 for one that it lacks. The table and the column follow the
// database, and whether it is validated and relied on follow `enforced`.
struct Layout {
  std::string_view get;
  std::string_view add;
  int catalog = 0;
  int database = 0;
  int position = 0;
  int expression = 0;
  int name = 0;
  int enforced = 0;
};

// In the order of Constraint::Sort.
constexpr auto kLayouts = std::to_array<Layout>({
    {"get_primary_keys", "add_primary_key", 9, 1, 4, 0, 5, 6},
    {"get_foreign_keys", "add_foreign_key", 15, 4, 7, 0, 10, 12},
    {"get_unique_constraints", "add_unique_constraint", 1, 2, 5, 0, 6, 7},
    {"get_not_null_constraints", "add_not_null_constraint", 1, 2, 0, 0, 5, 6},
    {"get_default_constraints", "add_default_constraint", 1, 2, 0, 5, 6, 7},
    {"get_check_constraints", "add_check_constraint", 1, 2, 0, 5, 6, 7},
});

constexpr std::string_view kCatalog = "hive";

Value RequestFor(Sort sort, const std::string& database, const std::string& table) {
  const int first = sort == Sort::kPrimaryKey ? 1 : sort == Sort::kForeignKey ? 3 : 2;
  Value request = Struct();
  request.Edit(first) = String(database);
  request.Edit(first + 1) = String(table);
  request.Edit(first == 2 ? 1 : first + 2) = String(kCatalog);
  return request;
}

void AddRecord(Sort sort, const Value& record, std::vector<Constraint>& constraints) {
  const Layout& layout = kLayouts[static_cast<size_t>(sort)];
  const std::string& name = record[layout.name].text();
  auto known = std::ranges::find(constraints, name, &Constraint::name);
  if (known == constraints.end()) {
    known = constraints.insert(known, {.sort = sort,
                                       .name = name,
                                       .expression = record[layout.expression].text(),
                                       .is_enforced = record[layout.enforced].integer() != 0,
                                       .is_relied_on = record[layout.enforced + 2].integer() != 0});
  }
  if (const Value& column = record[layout.database + 2]; !column.text().empty())
    known->columns.push_back(column.text());
  if (sort != Sort::kForeignKey) return;
  known->parent_database = record[1].text();
  known->parent_table = record[2].text();
  known->parent_columns.push_back(record[3].text());
}

Value RequestToAdd(const Table& table, const Constraint& constraint) {
  const Layout& layout = kLayouts[static_cast<size_t>(constraint.sort)];
  std::vector<Value> records(std::max<size_t>(constraint.columns.size(), 1), Struct());
  for (size_t i = 0; i < records.size(); ++i) {
    Value& record = records[i];
    record.Edit(layout.catalog) = String(kCatalog);
    record.Edit(layout.database) = String(table.database);
    record.Edit(layout.database + 1) = String(table.name);
    if (!constraint.columns.empty())
      record.Edit(layout.database + 2) = String(constraint.columns[i]);
    if (layout.position != 0) record.Edit(layout.position) = thrift::I32(static_cast<int>(i) + 1);
    if (layout.expression != 0) record.Edit(layout.expression) = String(constraint.expression);
    record.Edit(layout.name) = String(constraint.name);
    record.Edit(layout.enforced) = thrift::Bool(constraint.is_enforced);
    record.Edit(layout.enforced + 2) = thrift::Bool(constraint.is_relied_on);
    if (constraint.sort != Sort::kForeignKey) continue;
    record.Edit(1) = String(constraint.parent_database);
    record.Edit(2) = String(constraint.parent_table);
    record.Edit(3) = String(constraint.parent_columns[i]);
  }
  return Struct({{1, thrift::List(thrift::Type::kStruct, std::move(records))}});
}

bool Has(std::span<const Constraint> constraints, const std::string& name) {
  return std::ranges::count(constraints, name, &Constraint::name) > 0;
}

}  // namespace

Result<std::vector<Constraint>> GetConstraints(const MetastoreClient& client,
                                               const std::string& database,
                                               const std::string& table) {
  std::vector<Constraint> constraints;
  for (size_t i = 0; i < kLayouts.size(); ++i) {
    const auto sort = static_cast<Sort>(i);
    const Result<Value> reply =
        client.Call(kLayouts[i].get, {{1, RequestFor(sort, database, table)}});
    if (reply.status().IsNotImplemented()) break;  // The rest came with a later release.
    ARROW_RETURN_NOT_OK(reply);
    for (const Value& record : (*reply)[0][1].items()) AddRecord(sort, record, constraints);
  }
  return constraints;
}

Json ConstraintChanges(std::span<const Constraint> before, const Table& table) {
  Json changes = Json::array();
  const auto add = [&](const Constraint& constraint, std::string_view method, Value request) {
    changes.push_back({{"database", table.database},
                       {"table", table.name},
                       {"name", constraint.name},
                       {"adds", Has(table.constraints, constraint.name)},
                       {"method", method},
                       {"request", records::Pack(std::move(request))}});
  };
  for (const Constraint& old : before) {
    if (Has(table.constraints, old.name)) continue;
    add(old, "drop_constraint",
        Struct({{1, String(table.database)}, {2, String(table.name)}, {3, String(old.name)}}));
  }
  for (const Constraint& own : table.constraints) {
    if (!Has(before, own.name))
      add(own, kLayouts[static_cast<size_t>(own.sort)].add, RequestToAdd(table, own));
  }
  return changes;
}

Status ApplyConstraintChanges(const MetastoreClient& client, const Json& changes) {
  if (changes.empty()) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const auto present,
                        GetConstraints(client, changes[0].at("database"), changes[0].at("table")));
  for (const Json& change : changes) {
    if (Has(present, change.at("name")) == change.at("adds").get<bool>()) continue;
    ARROW_ASSIGN_OR_RAISE(const Value request, records::Unpack(change.at("request")));
    ARROW_RETURN_NOT_OK(client.Call(change.at("method").get<std::string>(), {{1, request}}));
  }
  return Status::OK();
}

}  // namespace ladle::hive
