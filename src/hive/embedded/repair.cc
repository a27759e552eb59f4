// MSCK, and RECOVER PARTITIONS.
#include <algorithm>
#include <utility>
#include <vector>

#include "base/interrupt.h"
#include "base/strings.h"
#include "fs/batches.h"
#include "fs/settle.h"
#include "hive/catalog/partition_name.h"
#include "hive/embedded/change.h"
#include "hive/embedded/listing.h"
#include "hive/embedded/partitions.h"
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
    if (!entry.is_directory() || (HoldsNoRows(entry.name) && !entry.name.starts_with(start)))
      continue;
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

// Those whose directories are there, and which the catalog lacks.
Result<std::vector<Partition>> FindUnknown(const Context& context, const Table& table,
                                           const PartitionSpec& spec) {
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
    const std::vector<std::string> values = PartitionValues(partition.name);
    const auto differs = [&](const PartitionTerm& term) {
      const auto key = std::ranges::find(table.partition_keys, term.key, &Field::name);
      return term.value != values[key - table.partition_keys.begin()];
    };
    return std::ranges::binary_search(known, partition.name) || std::ranges::any_of(spec, differs);
  });
  return found;
}

Result<std::vector<Partition>> FindMissing(const Context& context, const Table& table,
                                           const std::vector<std::string>& names) {
  ARROW_ASSIGN_OR_RAISE(auto partitions, context.catalog.FindPartitions(table, names));
  Reach reach;
  for (const Partition& partition : partitions) {
    ARROW_ASSIGN_OR_RAISE(reach.places.emplace_back(),
                          context.file_systems.Resolve(partition.storage.location));
  }
  // A directory is missing for a moment while another host replaces it.
  ARROW_RETURN_NOT_OK(Settle(context.journal, reach, context.stop));
  ARROW_ASSIGN_OR_RAISE(const std::vector<Entry> entries, StatEach(reach.places));
  std::vector<Partition> missing;
  for (size_t i = 0; i < partitions.size(); ++i) {
    if (!entries[i].exists()) missing.push_back(std::move(partitions[i]));
  }
  return missing;
}

Status ShowDifferences(Context& context, const Table& table, const std::vector<Partition>& unknown,
                       const std::vector<Partition>& missing) {
  std::vector<std::string> lines;
  for (const auto& [title, partitions] :
       {std::pair("Partitions not in metastore:", &unknown),
        std::pair("Partitions missing from filesystem:", &missing)}) {
    if (partitions->empty()) continue;
    std::string& line = lines.emplace_back(title);
    for (const Partition& partition : *partitions)
      line += fmt::format("\t{}:{}", table.name, partition.name);
  }
  return Show(context, {"result"}, lines);
}

}  // namespace

Status Execute(Context& context, const RepairTable& statement) {
  ARROW_ASSIGN_OR_RAISE(const auto change, Change::ToTable(context, statement.name));
  ARROW_ASSIGN_OR_RAISE(const Table table, context.RequireTable(statement.name, Access::kAlter));
  ARROW_ASSIGN_OR_RAISE(const auto names, PartitionsMatching(context, table, statement.partition));
  if (table.partition_keys.empty()) return Status::OK();
  std::vector<Partition> unknown;
  std::vector<Partition> missing;
  if (statement.adds)
    ARROW_RETURN_NOT_OK(FindUnknown(context, table, statement.partition).Value(&unknown));
  if (statement.drops || statement.only_reports)
    ARROW_RETURN_NOT_OK(FindMissing(context, table, names).Value(&missing));
  if (statement.only_reports) return ShowDifferences(context, table, unknown, missing);
  if (!unknown.empty()) change->Add(context.catalog.Put(table, unknown));
  if (!missing.empty()) change->Add(context.catalog.Drop(table, missing));
  if (statement.adds)
    context.results.Report(
        fmt::format("Added {} partition(s) to {}", unknown.size(), table.FullName()));
  if (statement.drops)
    context.results.Report(
        fmt::format("Dropped {} partition(s) of {}", missing.size(), table.FullName()));
  return change->Commit();
}

}  // namespace ladle::hive::embedded
