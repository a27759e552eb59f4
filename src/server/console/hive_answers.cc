// The Hive catalog.
#include <algorithm>

#include "base/secret_names.h"
#include "hive/catalog/storage.h"
#include "hive/embedded/catalog_context.h"
#include "server/console/question.h"
#include "server/console/sample.h"

namespace ladle::server {
namespace {

using hive::embedded::CatalogSession;
using nlohmann::json;

Result<std::shared_ptr<CatalogSession>> OpenSession(const Question& question) {
  const Workspace& workspace = question.workspace;
  return CatalogSession::Open(workspace.settings, workspace.file_systems, workspace.journal,
                              Rules(), {}, question.stop);
}

json FieldsJson(const std::vector<hive::Field>& fields) {
  json all = json::array();
  for (const hive::Field& field : fields) {
    all.push_back({{"name", field.name}, {"type", field.TypeText()}, {"comment", field.comment}});
  }
  return all;
}

json TableJson(const hive::Table& table) {
  json properties = json::object();
  for (const auto* some : {&table.storage.serde_properties, &table.properties}) {
    for (const auto& [name, value] : *some) {
      if (!IsSecretName(name)) properties[name] = value;
    }
  }
  const std::string_view kind = table.external ? "External table" : "Managed table";
  return {{"kind", table.view ? "View" : kind},
          {"view", table.view ? table.view->original : ""},
          {"columns", FieldsJson(table.columns)},
          {"partition_keys", FieldsJson(table.partition_keys)},
          {"location", table.storage.location},
          {"serde", table.storage.serde},
          {"owner", table.owner},
          {"created", table.created_seconds * 1000},
          {"properties", std::move(properties)}};
}

}  // namespace

Result<json> ListHiveDatabases(const Question& question) {
  ARROW_ASSIGN_OR_RAISE(const auto session, OpenSession(question));
  ARROW_ASSIGN_OR_RAISE(const auto names, session->context().catalog.ListDatabases());
  return json(names);
}

Result<json> ListHiveTables(const Question& question) {
  ARROW_ASSIGN_OR_RAISE(const auto session, OpenSession(question));
  ARROW_RETURN_NOT_OK(session->context().RequireDatabase(question["database"]));
  ARROW_ASSIGN_OR_RAISE(const auto names,
                        session->context().catalog.ListTables(question["database"]));
  return json(names);
}

Result<json> DescribeHiveTable(const Question& question) {
  ARROW_ASSIGN_OR_RAISE(const auto session, OpenSession(question));
  const hive::TableName name = {.database = question["database"], .table = question["table"]};
  ARROW_ASSIGN_OR_RAISE(const hive::Table table, session->context().RequireTable(name));
  std::vector<std::string> partitions;
  if (!table.partition_keys.empty()) {
    ARROW_ASSIGN_OR_RAISE(partitions, session->context().catalog.ListPartitions(table));
  }
  json answer = TableJson(table);
  answer["partition_count"] = partitions.size();
  partitions.resize(std::min(partitions.size(), kQueryRows));
  answer["partitions"] = partitions;
  return answer;
}

Result<std::optional<Description>> DescribeByTable(const Question& question, const Location& file) {
  ARROW_ASSIGN_OR_RAISE(const auto session, OpenSession(question));
  hive::Catalog& catalog = session->context().catalog;
  ARROW_ASSIGN_OR_RAISE(const std::optional<Format> format, hive::FindFormat(catalog, file));
  ARROW_ASSIGN_OR_RAISE(const auto tenants, catalog.TenantsOf(file.Parent().url));
  for (const hive::Tenant& tenant : tenants) {
    if (!format || tenant.location != file.Parent().url) continue;
    ARROW_ASSIGN_OR_RAISE(const auto table, catalog.FindTable(tenant.database, tenant.table));
    if (table) return Description{*format, hive::SchemaOf(table->columns)};
  }
  return std::nullopt;
}

}  // namespace ladle::server
