#include "hive/embedded/place.h"

#include <algorithm>
#include <climits>
#include <utility>

#include "base/strings.h"
#include "files/input_paths.h"
#include "hive/catalog/access.h"
#include "hive/catalog/partition_name.h"
#include "hive/catalog/storage.h"

namespace ladle::hive::embedded {
namespace {

Status CheckPartitionName(std::string_view name) {
  if (!IsUtf8(name)) return Error("the partition {} is not UTF-8", Shown(name));
  for (const std::string_view level : SplitOn(name, '/')) {
    if (level.size() <= NAME_MAX) continue;
    return Error("the partition {} is longer than the {} bytes that a directory's name may have",
                 Shown(level), NAME_MAX);
  }
  return Status::OK();
}

}  // namespace

bool LacksValues(const KeyValues& keys) {
  return std::ranges::any_of(keys, [](const auto& key) { return !key; });
}

Result<size_t> IndexOfColumn(const Table& table, const std::string& name) {
  const std::vector<std::string> names = NamesOf(table.columns);
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return found - names.begin();
  if (std::ranges::count(table.partition_keys, name, &Field::name) > 0)
    return Error("{} is a partition key of {}, and not one of its columns", name, table.FullName());
  return Error("{} has no column {}{}", table.FullName(), name, DidYouMean(name, names));
}

std::vector<Field> FieldsToFill(const Table& table, const KeyValues& keys) {
  std::vector<Field> fields = table.columns;
  for (size_t i = 0; i < keys.size(); ++i) {
    if (!keys[i]) fields.push_back(table.partition_keys[i]);
  }
  return fields;
}

std::string PartitionWith(const Table& table, const KeyValues& keys,
                          std::span<const std::string> supplied) {
  std::vector<std::string> values;
  for (auto next = supplied.begin(); const auto& fixed : keys) {
    values.push_back(fixed ? *fixed : *next++);
  }
  return PartitionName(table.partition_keys, values);
}

Result<Place> UsualPlace(const CatalogContext& context, const Table& table, std::string name) {
  if (name.empty()) return Place{{.storage = table.storage}};
  ARROW_RETURN_NOT_OK(CheckPartitionName(name));
  Partition partition = {std::move(name), table.storage};
  ARROW_ASSIGN_OR_RAISE(const Location root, context.file_systems.Resolve(table.storage.location));
  partition.storage.location = root.Child(partition.name).url;
  return Place{std::move(partition), /*is_new=*/true};
}

Result<Place> PlaceNamed(const CatalogContext& context, const Table& table, std::string name) {
  ARROW_ASSIGN_OR_RAISE(Place usual, UsualPlace(context, table, std::move(name)));
  if (!usual.is_new) return usual;
  ARROW_ASSIGN_OR_RAISE(auto found,
                        context.catalog.FindPartitions(table, {&usual.partition.name, 1}));
  if (found.empty()) return usual;
  return Place{std::move(found[0])};
}

Result<Format> FormatToRead(const CatalogContext& context, const Table& table,
                            const Partition& partition) {
  ARROW_RETURN_NOT_OK(CheckReadable(table, partition));
  ARROW_ASSIGN_OR_RAISE(Format format, FormatOf(table, partition.storage));
  if (auto* orc = std::get_if<Orc>(&format)) {
    orc->by_position |= context.configuration.Flag("orc.force.positional.evolution");
  }
  return format;
}

Result<std::vector<std::vector<DataFile>>> FilesIn(const CatalogContext& context,
                                                   std::span<const Partition> partitions) {
  std::vector<Location> directories;
  for (const Partition& partition : partitions) {
    ARROW_ASSIGN_OR_RAISE(directories.emplace_back(),
                          context.file_systems.Resolve(partition.storage.location));
  }
  if (context.rehearsal != nullptr) return std::vector<std::vector<DataFile>>(directories.size());
  return FindFilesIn(
      directories,
      context.configuration.Flag("mapreduce.input.fileinputformat.input.dir.recursive"),
      context.journal, context.stop);
}

Result<std::vector<DataFile>> FilesIn(const CatalogContext& context, const Storage& storage) {
  const Partition partition = {.storage = storage};
  ARROW_ASSIGN_OR_RAISE(auto listings, FilesIn(context, {&partition, 1}));
  return std::move(listings[0]);
}

}  // namespace ladle::hive::embedded
