#include "hive/catalog/store_catalog.h"

#include <algorithm>
#include <utility>

#include <nlohmann/json.hpp>

#include "hive/catalog/store_records.h"

namespace ladle::hive {
namespace {

using Json = nlohmann::json;
using stored::StorageText;
using stored::Text;

constexpr std::string_view kDefaultDatabase = "default";

Json Identify(const Table& table) { return {{"database", table.database}, {"table", table.name}}; }

class StoreCatalog final : public Catalog {
 public:
  StoreCatalog(Store& store, std::string warehouse)
      : store_(store), warehouse_(std::move(warehouse)) {}

  Result<std::vector<std::string>> ListDatabases() override {
    return Names("SELECT name FROM hive_databases UNION SELECT ? ORDER BY 1", {kDefaultDatabase});
  }

  Result<std::optional<Database>> FindDatabase(std::string_view name) override {
    ARROW_ASSIGN_OR_RAISE(
        const auto rows,
        store_.Query("SELECT location, definition FROM hive_databases WHERE name = ?", {name}));
    const bool is_default = name == kDefaultDatabase;
    if (rows.empty() && !is_default) return std::nullopt;
    Database database = {std::string(name),
                         is_default ? warehouse_ : rows[0][0],
                         "Default Hive database",
                         "public",
                         {},
                         /*owner_is_role=*/true};
    if (!rows.empty()) stored::Read(rows[0][1], database);
    return database;
  }

  Result<std::vector<std::string>> ListTables(std::string_view database) override {
    return Names("SELECT name FROM hive_tables WHERE database_name = ? ORDER BY 1", {database});
  }

  Result<std::optional<Table>> FindTable(std::string_view database,
                                         std::string_view name) override {
    ARROW_ASSIGN_OR_RAISE(const auto rows,
                          store_.Query("SELECT location, storage, definition FROM hive_tables "
                                       "WHERE database_name = ? AND name = ?",
                                       {database, name}));
    if (rows.empty()) return std::nullopt;
    Table table{.database = std::string(database),
                .name = std::string(name),
                .storage = {.location = rows[0][0]}};
    ARROW_RETURN_NOT_OK(stored::Read(rows[0][1], rows[0][2], table));
    return table;
  }

  Result<std::vector<std::string>> ListViews(std::string_view database) override {
    return Names(
        "SELECT name FROM hive_tables WHERE database_name = ? AND definition ->> 'kind' = 'view' "
        "ORDER BY 1",
        {database});
  }

  Result<std::vector<std::string>> ListFunctions(std::string_view database) override {
    return Names("SELECT name FROM hive_functions WHERE database_name = ? ORDER BY 1", {database});
  }

  Result<std::optional<StoredFunction>> FindFunction(std::string_view database,
                                                     std::string_view name) override {
    ARROW_ASSIGN_OR_RAISE(
        const auto rows,
        store_.Query("SELECT definition FROM hive_functions WHERE database_name = ? AND name = ?",
                     {database, name}));
    if (rows.empty()) return std::nullopt;
    StoredFunction function{.database = std::string(database), .name = std::string(name)};
    stored::Read(rows[0][0], function);
    return function;
  }

  Result<std::vector<std::string>> ListPartitions(const Table& table) override {
    return Names(
        "SELECT name FROM hive_partitions WHERE database_name = ? AND table_name = ? ORDER BY 1",
        {table.database, table.name});
  }

  Result<std::vector<Partition>> FindPartitions(const Table& table,
                                                std::span<const std::string> names) override {
    ARROW_ASSIGN_OR_RAISE(
        const auto rows,
        store_.Query("SELECT name, location, storage FROM hive_partitions "
                     "WHERE database_name = ? AND table_name = ? "
                     "AND name IN (SELECT value FROM json_each(?)) ORDER BY 1",
                     {table.database, table.name, Text(std::vector(names.begin(), names.end()))}));
    std::vector<Partition> partitions;
    partitions.reserve(rows.size());
    for (const Store::Row& row : rows) {
      partitions.push_back({row[0], {.location = row[1]}});
      ARROW_RETURN_NOT_OK(stored::Read(row[2], table, partitions.back()));
    }
    return partitions;
  }

  Result<std::vector<Tenant>> TenantsOf(std::string_view location) override {
    // What lies under "a" sorts from "a/" to before "a0".
    const std::string_view stem = location.substr(0, location.size() - location.ends_with('/'));
    ARROW_ASSIGN_OR_RAISE(const auto rows,
                          store_.Query(R"sql(
        SELECT * FROM (
          SELECT ?3 AS location, ?4, '', ''
          UNION ALL SELECT location, name, '', '' FROM hive_databases
          UNION ALL SELECT location, database_name, name, '' FROM hive_tables
          UNION ALL SELECT location, database_name, table_name, name FROM hive_partitions)
        WHERE location >= ?2 AND location < ?2 || '0'
          AND (location = ?1 OR location >= ?2 || '/'))sql",
                                       {location, stem, warehouse_, kDefaultDatabase}));
    std::vector<Tenant> tenants;
    tenants.reserve(rows.size());
    for (const Store::Row& row : rows) tenants.push_back({row[0], row[1], row[2], row[3]});
    return tenants;
  }

  Step Put(const Database& database) const override {
    return {"put_database",
            {{"database", database.name},
             {"location", database.name == kDefaultDatabase ? "" : database.location},
             {"definition", stored::DefinitionText(database)}}};
  }

  Step Put(const Table& table) const override {
    Json detail = Identify(table);
    detail["location"] = table.storage.location;
    detail["storage"] = StorageText(table.storage);
    detail["definition"] = stored::DefinitionText(table);
    return {"put_table", std::move(detail)};
  }

  Step Put(const Table& table, std::span<const Partition> partitions) const override {
    Json detail = Identify(table);
    Json& list = detail["partitions"] = Json::array();
    for (const Partition& partition : partitions) {
      list.push_back({{"name", partition.name},
                      {"location", partition.storage.location},
                      {"storage", StorageText(partition)}});
    }
    return {"put_partitions", std::move(detail)};
  }

  Step PutUsual(const Table& table, std::span<const std::string> partitions) const override {
    const std::string& location = table.storage.location;
    Json detail = Identify(table);
    detail["prefix"] = location.ends_with('/') ? location : location + "/";
    detail["storage"] = StorageText(table.storage);
    detail["partitions"] = std::vector(partitions.begin(), partitions.end());
    return {"put_usual_partitions", std::move(detail)};
  }

  Step Put(const StoredFunction& function) const override {
    return {"put_function",
            {{"database", function.database},
             {"function", function.name},
             {"definition", stored::DefinitionText(function)}}};
  }

  Step Alter(const Database& database) const override { return Put(database); }

  Step Alter(const Table& before, const Table& after, Alteration how) const override {
    Json detail = Put(after).detail;
    detail["before"] = Identify(before);
    detail["cascade"] = how.cascade;
    if (!how.cascade && before.columns != after.columns)
      detail["earlier_columns"] = stored::ColumnsText(before.columns);
    return {"alter_table", std::move(detail)};
  }

  Step Alter(const Table& table, std::span<const Partition> partitions) const override {
    return Put(table, partitions);
  }

  Step Drop(const StoredFunction& function) const override {
    return {"drop_function", {{"database", function.database}, {"function", function.name}}};
  }

  Step Drop(const Database& database) const override {
    return {"drop_database", {{"database", database.name}}};
  }

  Step Drop(const Table& table) const override { return {"drop_table", Identify(table)}; }

  Step Drop(const Table& table, std::span<const Partition> partitions) const override {
    Json detail = Identify(table);
    Json& names = detail["partitions"] = Json::array();
    for (const Partition& partition : partitions) names.push_back(partition.name);
    return {"drop_partitions", std::move(detail)};
  }

 private:
  Result<std::vector<std::string>> Names(std::string_view sql, Store::Parameters parameters) {
    ARROW_ASSIGN_OR_RAISE(auto rows, store_.Query(sql, parameters));
    std::vector<std::string> names;
    names.reserve(rows.size());
    for (Store::Row& row : rows) names.push_back(std::move(row[0]));
    return names;
  }

  Store& store_;
  std::string warehouse_;
};

// Each kind of step is some statements, whose one parameter is the step's detail.
const std::map<std::string, std::vector<const char*>>& StepStatements() {
  static const std::map<std::string, std::vector<const char*>> statements = {
      {"put_database",
       {"REPLACE INTO hive_databases "
        "VALUES (?1 ->> 'database', ?1 ->> 'location', ?1 ->> 'definition')"}},
      {"put_table",
       {"REPLACE INTO hive_tables VALUES (?1 ->> 'database', ?1 ->> 'table', ?1 ->> 'location', "
        "?1 ->> 'storage', ?1 ->> 'definition')"}},
      {"alter_table",
       {"UPDATE hive_tables SET database_name = ?1 ->> 'database', name = ?1 ->> 'table', "
        "location = ?1 ->> 'location', storage = ?1 ->> 'storage', definition = ?1 ->> "
        "'definition' "
        "WHERE database_name = ?1 ->> '$.before.database' AND name = ?1 ->> '$.before.table'",
        "UPDATE hive_partitions SET database_name = ?1 ->> 'database', table_name = ?1 ->> "
        "'table', "
        "storage = CASE WHEN ?1 ->> 'cascade' THEN json_remove(storage, '$.columns') "
        "WHEN ?1 ->> 'earlier_columns' IS NULL THEN storage "
        "ELSE json_insert(storage, '$.columns', json(?1 ->> 'earlier_columns')) END "
        "WHERE database_name = ?1 ->> '$.before.database' "
        "AND table_name = ?1 ->> '$.before.table'"}},
      {"put_function",
       {"REPLACE INTO hive_functions "
        "VALUES (?1 ->> 'database', ?1 ->> 'function', ?1 ->> 'definition')"}},
      {"drop_function",
       {"DELETE FROM hive_functions "
        "WHERE database_name = ?1 ->> 'database' AND name = ?1 ->> 'function'"}},
      {"put_partitions",
       {"REPLACE INTO hive_partitions SELECT ?1 ->> 'database', ?1 ->> 'table', value ->> 'name', "
        "value ->> 'location', value ->> 'storage' FROM json_each(?1, '$.partitions')"}},
      {"put_usual_partitions",
       {"REPLACE INTO hive_partitions SELECT ?1 ->> 'database', ?1 ->> 'table', value, "
        "(?1 ->> 'prefix') || value, ?1 ->> 'storage' FROM json_each(?1, '$.partitions')"}},
      {"drop_database",
       {"DELETE FROM hive_partitions WHERE database_name = ?1 ->> 'database'",
        "DELETE FROM hive_tables WHERE database_name = ?1 ->> 'database'",
        "DELETE FROM hive_functions WHERE database_name = ?1 ->> 'database'",
        "DELETE FROM hive_databases WHERE name = ?1 ->> 'database'"}},
      {"drop_table",
       {"DELETE FROM hive_partitions "
        "WHERE database_name = ?1 ->> 'database' AND table_name = ?1 ->> 'table'",
        "DELETE FROM hive_tables "
        "WHERE database_name = ?1 ->> 'database' AND name = ?1 ->> 'table'"}},
      {"drop_partitions",
       {"DELETE FROM hive_partitions "
        "WHERE database_name = ?1 ->> 'database' AND table_name = ?1 ->> 'table' "
        "AND name IN (SELECT value FROM json_each(?1, '$.partitions'))"}},
  };
  return statements;
}

}  // namespace

std::unique_ptr<Catalog> MakeStoreCatalog(Store& store, std::string warehouse) {
  return std::make_unique<StoreCatalog>(store, std::move(warehouse));
}

void AddCatalogStepHandlers(Journal& journal) {
  for (const auto& [kind, statements] : StepStatements()) {
    journal.handlers[kind].apply = [store = journal.store, &statements](const Json& detail) {
      return store->Transact([&] {
        for (const char* sql : statements) ARROW_RETURN_NOT_OK(store->Execute(sql, {Text(detail)}));
        return Status::OK();
      });
    };
  }
}

}  // namespace ladle::hive
