#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "engine/run.h"
#include "hive/catalog/table.h"

namespace ladle::hive {

// A database, a table or a partition, with the directory that it claims.
struct Tenant {
  std::string location;
  std::string database;
  std::string table;      // Empty for a database.
  std::string partition;  // Empty for a database or a table.
};

// The files of a table or of a partition, which a commit changes.
struct Rewrite {
  std::string database;
  std::string table;
  std::string partition;  // Empty for a table without keys.
  bool is_new = false;    // Whether the commit adds the partition.
  bool overwrite = false;
};

struct Alteration {
  bool cascade = false;          // Whether the partitions get the table's new columns.
  bool allows_any_type = false;  // A metastore otherwise lets a column's type only widen.
};

// Lists are in name order. For one thread.
class Catalog {
 public:
  virtual ~Catalog() = default;

  virtual Result<std::vector<std::string>> ListDatabases() = 0;
  virtual Result<std::optional<Database>> FindDatabase(std::string_view name) = 0;
  virtual Result<std::vector<std::string>> ListTables(std::string_view database) = 0;
  virtual Result<std::optional<Table>> FindTable(std::string_view database,
                                                 std::string_view name) = 0;
  // ListTables() has them too.
  virtual Result<std::vector<std::string>> ListViews(std::string_view database) = 0;
  // Whether the name is that of one of this session's own tables.
  virtual Result<bool> IsTemporary(std::string_view /*database*/, std::string_view /*name*/) {
    return false;
  }
  virtual Result<std::vector<std::string>> ListFunctions(std::string_view database) = 0;
  virtual Result<std::optional<StoredFunction>> FindFunction(std::string_view database,
                                                             std::string_view name) = 0;
  // Names are cheap, so choose among them before asking for whole partitions.
  virtual Result<std::vector<std::string>> ListPartitions(const Table& table) = 0;
  // Leaves out those that do not exist.
  virtual Result<std::vector<Partition>> FindPartitions(const Table& table,
                                                        std::span<const std::string> names) = 0;
  // Those whose directory is `location` or lies under it. A metastore may miss some.
  virtual Result<std::vector<Tenant>> TenantsOf(std::string_view location) = 0;
  // The same, but it may give none if `location` has no subdirectory.
  virtual Result<std::vector<Tenant>> TenantsUnder(std::string_view location) {
    return TenantsOf(location);
  }
  // That takes a metastore several calls, so FindTable() may leave them out.
  virtual Status LoadConstraints(Table& /*table*/) { return Status::OK(); }
  // Answers may be remembered until this is called.
  virtual void Forget() {}

  // A change is a step, to be committed together with those that change files. The steps check
  // nothing: a Put replaces what has that name, and a Drop takes along what is inside.
  virtual Step Put(const Database& database) const = 0;
  virtual Step Put(const Table& table) const = 0;
  virtual Step Put(const Table& table, std::span<const Partition> partitions) const = 0;
  // Partitions that are stored as the table is, each in the directory of its name under the
  // table's.
  virtual Step PutUsual(const Table& table, std::span<const std::string> partitions) const = 0;
  virtual Step Put(const StoredFunction& function) const = 0;
  // These change what exists. A table may get another name, and its partitions go with it.
  virtual Step Alter(const Database& database) const = 0;
  virtual Step Alter(const Table& before, const Table& after, Alteration how) const = 0;
  virtual Step Alter(const Table& table, std::span<const Partition> partitions) const = 0;
  virtual Step Drop(const StoredFunction& function) const = 0;
  virtual Step Drop(const Database& database) const = 0;
  virtual Step Drop(const Table& table) const = 0;
  virtual Step Drop(const Table& table, std::span<const Partition> partitions) const = 0;

  // For a step of Put(table) that comes before the table's files: what removes the table again if
  // the commit is called off, and does nothing otherwise.
  virtual std::optional<Step> Retraction(const Step& /*put*/) const { return std::nullopt; }
  // Has the last word on all the steps of a commit, which it may put in another order and add to.
  virtual std::vector<Step> Arrange(std::vector<Step> steps,
                                    std::span<const Rewrite> /*rewrites*/) const {
    return steps;
  }
};

}  // namespace ladle::hive
