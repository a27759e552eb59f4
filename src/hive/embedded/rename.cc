// The statements that give a table or partitions another name, and move their directories to suit.
#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "fs/settle.h"
#include "fs/steps.h"
#include "hive/catalog/storage.h"
#include "hive/embedded/definitions.h"
#include "hive/embedded/partitions.h"
#include "hive/embedded/statements.h"

namespace ladle::hive::embedded {
namespace {

// False if they are on different file systems. Then the files stay, and only the name changes.
Result<bool> MoveDirectory(const Context& context, const std::string& from_url,
                           const std::string& to_url,
                           const std::function<bool(const Tenant&)>& is_own, Change& change) {
  ARROW_ASSIGN_OR_RAISE(const Location from, context.file_systems.Resolve(from_url));
  ARROW_ASSIGN_OR_RAISE(const Location to, context.file_systems.Resolve(to_url));
  if (from.url == to.url || !IsSameFileSystem(from, to)) return false;
  if (to.url.starts_with(from.url + "/"))
    return Error("{} cannot move into {}, which is inside it", from.url, to.url);
  ARROW_RETURN_NOT_OK(context.file_systems.CheckRemovable(from));
  ARROW_RETURN_NOT_OK(Settle(context.journal, {{from, to}, {from}}, context.stop));
  ARROW_ASSIGN_OR_RAISE(const Entry in_the_way, to.Stat());
  if (in_the_way.exists() && context.rehearsal == nullptr)
    return Error("{} already exists; remove it, or choose another name", to.url);
  ARROW_ASSIGN_OR_RAISE(const auto bystander, FindBystander(context, from, is_own));
  if (bystander) {
    return Error("moving {} would also move the files of {}; give each a LOCATION of its own",
                 from.url, *bystander);
  }
  ARROW_ASSIGN_OR_RAISE(const Entry present, from.Stat());
  change.Add(present.exists() ? MoveStep(from, to) : MakeDirectoryStep(to));
  return true;
}

// As in Hive, only a managed table that is in its usual directory moves. Gives the new one.
Result<std::string> DirectoryAfter(const Context& context, const Table& before,
                                   const Table& after) {
  ARROW_ASSIGN_OR_RAISE(const Database to, context.RequireDatabase(after.database));
  if (before.external || before.view || before.is_temporary) return before.storage.location;
  ARROW_ASSIGN_OR_RAISE(const Database from, context.RequireDatabase(before.database));
  ARROW_ASSIGN_OR_RAISE(const Location usual,
                        context.file_systems.Resolve(from.location + "/" + before.name));
  if (usual.url != before.storage.location) return before.storage.location;
  ARROW_ASSIGN_OR_RAISE(const Location next,
                        context.file_systems.Resolve(to.location + "/" + after.name));
  if (IsSameFileSystem(usual, next)) return next.url;
  return Error("the database {} is on another file system; use CREATE TABLE LIKE and INSERT",
               to.name);
}

Status MoveFiles(const Context& context, const Table& before, const Table& after, Change& change) {
  const std::string& old = before.storage.location;
  const auto is_own = [&](const Tenant& tenant) { return IsOf(before, tenant); };
  ARROW_RETURN_NOT_OK(MoveDirectory(context, old, after.storage.location, is_own, change));
  ARROW_ASSIGN_OR_RAISE(const auto names, context.catalog.ListPartitions(before));
  ARROW_ASSIGN_OR_RAISE(auto partitions, context.catalog.FindPartitions(before, names));
  std::erase_if(partitions, [&](const Partition& one) {
    return !(one.storage.location + "/").starts_with(old + "/");
  });
  for (Partition& partition : partitions)
    partition.storage.location.replace(0, old.size(), after.storage.location);
  if (!partitions.empty()) change.Add(context.catalog.Alter(after, partitions));
  return Status::OK();
}

// Each of `partitions` becomes the one of `to` that has the name at its place in `names`.
Status Transfer(const Context& context, const Table& from, const std::vector<Partition>& partitions,
                const Table& to, const std::vector<std::string>& names, bool moves_files,
                Change& change) {
  std::vector<Partition> arrived = partitions;
  for (size_t i = 0; i < arrived.size(); ++i) {
    ARROW_ASSIGN_OR_RAISE(const Place place, PlaceNamed(context, to, names[i]));
    if (!place.is_new) return Error("Partition {} of {} already exists", names[i], to.FullName());
    arrived[i].name = names[i];
    if (!moves_files) continue;
    std::string& url = arrived[i].storage.location;
    const auto is_own = [&](const Tenant& tenant) {
      return IsOf(from, tenant) && tenant.partition == partitions[i].name;
    };
    ARROW_ASSIGN_OR_RAISE(
        const bool has_moved,
        MoveDirectory(context, url, place.partition.storage.location, is_own, change));
    if (has_moved) url = place.partition.storage.location;
  }
  // A metastore gives a new partition the table's format.
  change.Add(context.catalog.Put(to, arrived));
  change.Add(context.catalog.Alter(to, arrived));
  change.Add(context.catalog.Drop(from, partitions));
  return change.Commit();
}

bool HaveSameFields(const std::vector<Field>& some, const std::vector<Field>& others) {
  return std::ranges::equal(some, others, [](const Field& a, const Field& b) {
    return a.name == b.name && a.TypeText() == b.TypeText();
  });
}

}  // namespace

Status Execute(Context& context, const RenameTable& statement) {
  ARROW_RETURN_NOT_OK(CheckName("table", statement.to.table));
  ARROW_ASSIGN_OR_RAISE(const auto change,
                        Change::ToTables(context, std::array{statement.name, statement.to}));
  ARROW_ASSIGN_OR_RAISE(const Table before,
                        TableToAlter(context, statement.name, statement.is_view));
  ARROW_ASSIGN_OR_RAISE(const auto rival, context.FindEntry(statement.to));
  if (rival) return Error("Table {} already exists", rival->FullName());
  Table after = before;
  after.database = context.DatabaseOf(statement.to);
  after.name = statement.to.table;
  // A metastore would otherwise move the directory itself.
  ARROW_ASSIGN_OR_RAISE(after.storage.location, DirectoryAfter(context, before, after));
  if (after.is_temporary) ARROW_RETURN_NOT_OK(context.temporaries.Admit(after.database));
  change->Add(context.catalog.Alter(before, after, {}));
  if (after.storage.location != before.storage.location)
    ARROW_RETURN_NOT_OK(MoveFiles(context, before, after, *change));
  return change->Commit();
}

Status Execute(Context& context, const RenamePartition& statement) {
  ARROW_ASSIGN_OR_RAISE(const auto change, Change::ToTable(context, statement.name));
  ARROW_ASSIGN_OR_RAISE(const Table table, TableToAlter(context, statement.name));
  ARROW_ASSIGN_OR_RAISE(const Partition old, RequirePartition(context, table, statement.partition));
  ARROW_ASSIGN_OR_RAISE(const Place next, PlaceOf(context, table, statement.to));
  return Transfer(context, table, {old}, table, {next.partition.name}, !table.external, *change);
}

Status Execute(Context& context, const ExchangePartitions& statement) {
  ARROW_ASSIGN_OR_RAISE(const auto change,
                        Change::ToTables(context, std::array{statement.name, statement.source}));
  ARROW_ASSIGN_OR_RAISE(const Table to, TableToAlter(context, statement.name));
  ARROW_ASSIGN_OR_RAISE(const Table from, TableToAlter(context, statement.source));
  if (!HaveSameFields(from.columns, to.columns) ||
      !HaveSameFields(from.partition_keys, to.partition_keys)) {
    return Error("{} and {} must have the same columns and partition keys; use INSERT",
                 from.FullName(), to.FullName());
  }
  if (from.is_temporary != to.is_temporary)
    return Error("only one of the tables is temporary; use INSERT");
  ARROW_ASSIGN_OR_RAISE(const auto partitions,
                        RequirePartitions(context, from, statement.partition));
  for (const Partition& partition : partitions) {
    if (FormatOf(from, partition.storage) == FormatOf(to, partition.storage)) continue;
    return Error("the properties of {} would make it read {} in another way; use INSERT",
                 to.FullName(), partition.name);
  }
  std::vector<std::string> names;
  std::ranges::transform(partitions, std::back_inserter(names), &Partition::name);
  return Transfer(context, from, partitions, to, names, /*moves_files=*/true, *change);
}

}  // namespace ladle::hive::embedded
