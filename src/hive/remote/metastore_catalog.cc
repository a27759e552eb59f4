#include "hive/remote/metastore_catalog.h"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "hive/remote/metastore_constraints.h"
#include "hive/remote/metastore_records.h"
#include "hive/remote/metastore_steps.h"
#include "hive/remote/metastore_tenants.h"

namespace ladle::hive {
namespace {

using Names = std::vector<std::string>;
using thrift::String;
using thrift::Value;

// A statement that has asked for this many partitions one by one is likely to ask for thousands.
constexpr int kMostSingleRequests = 4;

Names Project(std::span<const Partition> partitions, const auto& part) {
  Names texts;
  texts.reserve(partitions.size());
  for (const Partition& partition : partitions) texts.push_back(std::invoke(part, partition));
  return texts;
}

class MetastoreCatalog final : public Catalog {
 public:
  MetastoreCatalog(MetastoreClient client, const FileSystems& file_systems)
      : client_(std::move(client)), file_systems_(file_systems) {}

  Result<Names> ListDatabases() override { return client_.DatabaseNames(); }

  Result<std::optional<Database>> FindDatabase(std::string_view name) override {
    ARROW_ASSIGN_OR_RAISE(const auto record, client_.GetDatabase(name));
    if (!record) return std::nullopt;
    return records::ToDatabase(*record, file_systems_);
  }

  Result<Names> ListTables(std::string_view database) override {
    return client_.TableNames(database);
  }

  Result<std::optional<Table>> FindTable(std::string_view database,
                                         std::string_view name) override {
    if (name.empty()) return std::nullopt;
    std::optional<Table>& table = known_[fmt::format("{}.{}", database, name)].table;
    if (table) return table;
    ARROW_ASSIGN_OR_RAISE(const auto record, client_.GetTable(database, name));
    if (record) table = records::ToTable(*record, file_systems_);
    return table;
  }

  Result<Names> ListViews(std::string_view database) override {
    return client_.ViewNames(database);
  }

  Result<Names> ListFunctions(std::string_view database) override {
    return client_.FunctionNames(database);
  }

  // Releases differ in how they say that there is none.
  Result<std::optional<StoredFunction>> FindFunction(std::string_view database,
                                                     std::string_view name) override {
    ARROW_ASSIGN_OR_RAISE(const Names names, ListFunctions(database));
    if (!std::ranges::binary_search(names, name)) return std::nullopt;
    ARROW_ASSIGN_OR_RAISE(const Value reply,
                          client_.Call("get_function", {{1, String(database)}, {2, String(name)}}));
    return records::ToFunction(reply[0]);
  }

  Result<Names> ListPartitions(const Table& table) override {
    Known& known = known_[table.FullName()];
    ARROW_RETURN_NOT_OK(LearnNames(table, known));
    return *known.names;
  }

  Result<std::vector<Partition>> FindPartitions(const Table& table,
                                                std::span<const std::string> names) override {
    if (table.partition_keys.empty()) return std::vector<Partition>();
    if (names.size() != 1) return Fetch(table, names);
    Known& known = known_[table.FullName()];
    if (!names[0].empty() && !known.partitions.contains(names[0]))
      ARROW_RETURN_NOT_OK(LearnPartition(table, names[0], known));
    const std::optional<Partition>& found = known.partitions[names[0]];
    return found ? std::vector{*found} : std::vector<Partition>();
  }

  Result<std::vector<Tenant>> TenantsOf(std::string_view location) override {
    ARROW_ASSIGN_OR_RAISE(const Location directory, file_systems_.Resolve(location));
    return tenants_.Find(directory);
  }

  Result<std::vector<Tenant>> TenantsUnder(std::string_view location) override {
    ARROW_ASSIGN_OR_RAISE(const Location directory, file_systems_.Resolve(location));
    ARROW_ASSIGN_OR_RAISE(const auto entries, directory.List());
    if (std::ranges::none_of(entries, &Entry::is_directory)) return std::vector<Tenant>();
    return tenants_.Find(directory);
  }

  Status LoadConstraints(Table& table) override {
    return GetConstraints(client_, table.database, table.name).Value(&table.constraints);
  }

  void Forget() override { known_.clear(); }

  Step Put(const Database& database) const override { return steps_.Create(database); }
  Step Put(const Table& table) const override { return steps_.Create(table); }
  Step Put(const Table& table, std::span<const Partition> partitions) const override {
    const auto location = [](const Partition& partition) { return partition.storage.location; };
    return steps_.Add(table, Project(partitions, &Partition::name), Project(partitions, location));
  }
  Step PutUsual(const Table& table, std::span<const std::string> partitions) const override {
    return steps_.Add(table, partitions, {});
  }
  Step Put(const StoredFunction& function) const override { return steps_.Create(function); }
  Step Alter(const Database& database) const override { return steps_.Alter(database); }
  Step Alter(const Table& before, const Table& after, Alteration how) const override {
    return steps_.Alter(before, after, how);
  }
  Step Alter(const Table& table, std::span<const Partition> partitions) const override {
    return steps_.Alter(table, partitions);
  }
  Step Drop(const StoredFunction& function) const override { return steps_.Drop(function); }
  Step Drop(const Database& database) const override { return steps_.Drop(database); }
  Step Drop(const Table& table) const override { return steps_.Drop(table); }
  Step Drop(const Table& table, std::span<const Partition> partitions) const override {
    return steps_.Drop(table, Project(partitions, &Partition::name));
  }
  std::optional<Step> Retraction(const Step& put) const override { return steps_.Retract(put); }
  std::vector<Step> Arrange(std::vector<Step> steps,
                            std::span<const Rewrite> rewrites) const override {
    return steps_.Arrange(std::move(steps), rewrites);
  }

 private:
  struct Known {
    std::optional<Table> table;
    std::optional<Names> names;
    std::map<std::string, std::optional<Partition>> partitions;
    int single_requests = 0;
  };

  Status LearnNames(const Table& table, Known& known) const {
    if (known.names) return Status::OK();
    if (table.partition_keys.empty()) known.names.emplace();
    return known.names ? Status::OK()
                       : client_.PartitionNames(table.database, table.name).Value(&known.names);
  }

  Status LearnPartition(const Table& table, const std::string& name, Known& known) const {
    Names wanted = {name};
    if (++known.single_requests > kMostSingleRequests) {
      ARROW_RETURN_NOT_OK(LearnNames(table, known));
      const auto [first, last] = std::ranges::equal_range(*known.names, name);
      if (first == last) return Status::OK();
      const size_t size = client_.address().batch_size;
      const auto batch = client_.Batches(*known.names)[(first - known.names->begin()) / size];
      wanted.assign(batch.begin(), batch.end());
    }
    ARROW_ASSIGN_OR_RAISE(auto found, Fetch(table, wanted));
    for (Partition& partition : found) {
      std::optional<Partition>& slot = known.partitions[partition.name];
      slot = std::move(partition);
    }
    return Status::OK();
  }

  Result<std::vector<Partition>> Fetch(const Table& table,
                                       std::span<const std::string> names) const {
    std::vector<Partition> partitions;
    for (const auto batch : client_.Batches(names)) {
      ARROW_ASSIGN_OR_RAISE(const auto found,
                            client_.GetPartitions(table.database, table.name, batch));
      for (const Value& record : found)
        partitions.push_back(records::ToPartition(record, table, file_systems_));
    }
    std::ranges::sort(partitions, {}, &Partition::name);
    return partitions;
  }

  MetastoreClient client_;
  const FileSystems& file_systems_;
  MetastoreSteps steps_{client_.address()};
  TenantFinder tenants_{client_, file_systems_};
  std::map<std::string, Known> known_;  // By the table's full name.
};

}  // namespace

std::unique_ptr<Catalog> MakeMetastoreCatalog(MetastoreClient client,
                                              const FileSystems& file_systems) {
  return std::make_unique<MetastoreCatalog>(std::move(client), file_systems);
}

}  // namespace ladle::hive
