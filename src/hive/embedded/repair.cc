// MSCK REPAIR TABLE.
#include <algorithm>
#include <utility>
#include <vector>

#include "base/interrupt.h"
#include "base/strings.h"
#include "hive/catalog/partition_name.h"
#include "hive/embedded/change.h"
#include "hive/embedded/statements.h"

namespace ladle::hive::embedded {
namespace {

// Adds the partitions under `directory`, whose path has given the first keys their `values`.
Status AddFound(const Context& context, const Table& table, const Location& directory,
                const std::vector<std::string>& values, std::vector<Partition>& found) {
  if (values.size() == table.partition_keys.size()) {
    found.push_back({PartitionName(table.partition_keys, values), table.storage});
    found.back().storage.location = directory.url;
    return Status::OK();
  }
  ARROW_RETURN_NOT_OK(CheckStop(context.stop));
  const std::string start = table.partition_keys[values.size()].name + "=";
  ARROW_ASSIGN_OR_RAISE(const auto entries, directory.List());
  for (const Entry& entry : entries) {
    if (!entry.is_directory() || HoldsNoRows(entry.name)) continue;
    std::vector<std::string> longer = values;
    longer.push_back(PartitionValues(entry.name)[0]);
    const Location child = directory.Child(entry.name);
    if (ToLower(entry.name).starts_with(start) && !longer.back().empty() && IsUtf8(longer.back())) {
      ARROW_RETURN_NOT_OK(AddFound(context, table, child, longer, found));
    } else if (EqualsIgnoringCase(context.configuration.Text("hive.msck.path.validation"),
                                  "throw")) {
      return Error("{} is not named {}VALUE; rename it, or set hive.msck.path.validation=skip",
                   child.url, start);
    }
  }
  return Status::OK();
}

}  // namespace

Status Execute(Context& context, const RepairTable& statement) {
  ARROW_ASSIGN_OR_RAISE(const auto change, Change::ToTable(context, statement.name));
  ARROW_ASSIGN_OR_RAISE(const Table table, context.RequireTable(statement.name, Access::kAlter));
  if (table.partition_keys.empty()) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const Location root, context.file_systems.Resolve(table.storage.location));
  std::vector<Partition> found;
  ARROW_RETURN_NOT_OK(AddFound(context, table, root, {}, found));
  std::ranges::stable_sort(found, {}, &Partition::name);
  const auto twin = std::ranges::adjacent_find(found, {}, &Partition::name);
  if (twin != found.end()) {
    return Error("{} and {} are both the partition {}; move the files of one into the other",
                 twin[0].storage.location, twin[1].storage.location, twin->name);
  }
  ARROW_ASSIGN_OR_RAISE(const auto known, context.catalog.ListPartitions(table));
  std::erase_if(found, [&](const Partition& partition) {
    return std::ranges::binary_search(known, partition.name);
  });
  if (!found.empty()) change->Add(context.catalog.Put(table, found));
  context.results.Report(
      fmt::format("Added {} partition(s) to {}", found.size(), table.FullName()));
  return change->Commit();
}

}  // namespace ladle::hive::embedded
