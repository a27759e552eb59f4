#include "hive/embedded/change.h"

#include <algorithm>
#include <chrono>
#include <iterator>
#include <thread>
#include <utility>

#include "base/interrupt.h"
#include "base/parallel.h"
#include "fs/settle.h"
#include "fs/steps.h"
#include "fs/url.h"
#include "hive/catalog/statistics.h"
#include "hive/embedded/rehearsal.h"

namespace ladle::hive::embedded {
namespace {

constexpr std::chrono::milliseconds kLockRetry(20);

// Whether a rename does what LOAD DATA asks for.
bool CanRename(const Location& file, const Location& directory) {
  return IsSameFileSystem(file, directory) && file.file_system->has_renames();
}

// Any name may be asked for, also one that no file can have.
std::string LockName(std::string_view kind, std::string_view name) {
  return fmt::format("hive-{}-{:016x}", kind, std::hash<std::string_view>()(name));
}

}  // namespace

std::string Delivery::ClaimName(const std::string& name) {
  const size_t dot = std::min(name.rfind('.'), name.size());
  std::string claimed = name;
  for (int copy = 1; !names_.insert(claimed).second; ++copy) {
    claimed = fmt::format("{}_copy_{}{}", name.substr(0, dot), copy, name.substr(dot));
  }
  return claimed;
}

Status Delivery::Prepare() {
  ARROW_RETURN_NOT_OK(staged_.MakeDirectory());
  // Hive empties the directory, which so keeps who may read it.
  if (replaces_) return Imitate(directory_, staged_);
  ARROW_ASSIGN_OR_RAISE(names_, NamesIn(staged_));
  if (is_renewed_) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(std::set<std::string> present, NamesIn(directory_));
  names_.merge(present);
  return Status::OK();
}

// The same file has two URLs if it is on the embedded file system.
bool Delivery::Overwrites(const Location& file) const {
  return overwrite_ && file.file_system == directory_.file_system &&
         file.path.starts_with(directory_.path + "/");
}

Status Delivery::Fetch(const Incoming& incoming, const Location& staged) const {
  // Another staging directory may be on another device.
  if (incoming.manner == Manner::kAdopt && incoming.file.url.starts_with(staging_.url + "/"))
    return incoming.file.MoveTo(staged);
  if (incoming.name.find('/') != std::string::npos && staged.file_system->has_renames())
    ARROW_RETURN_NOT_OK(staged.Parent().MakeDirectory());
  return incoming.file.CopyTo(staged, change_->context_.stop);
}

// Every statement takes its locks in one order, so none waits for another in a circle.
Result<std::unique_ptr<Change>> Change::ToTables(const CatalogContext& context,
                                                 std::span<const TableName> tables, Extent extent) {
  const Store& store = *context.journal.store;
  auto change = std::make_unique<Change>(context);
  if (context.rehearsal != nullptr) return change;
  std::set<std::string> databases;
  for (const TableName& name : tables) {
    const std::string& database = context.DatabaseOf(name);
    ARROW_ASSIGN_OR_RAISE(const bool is_private, context.catalog.IsTemporary(database, name.table));
    if (is_private) continue;
    databases.insert(database);
    change->table_locks_[database + "." + name.table] = nullptr;
    change->subjects_.push_back(SubjectOf(database, name.table));
  }
  for (const std::string& name : databases) {
    ARROW_ASSIGN_OR_RAISE(
        change->locks_.emplace_back(),
        Lock::Take(store.LockFile(LockName("database", name)), Lock::Mode::kShared));
  }
  for (auto& [name, lock] : change->table_locks_) {
    ARROW_ASSIGN_OR_RAISE(lock, TableLock::Open(store.LockFile(LockName("table", name))));
    ARROW_RETURN_NOT_OK(change->WaitUntil(
        std::bind_front(&TableLock::TryDefinition, lock.get(), extent == Extent::kWhole)));
    if (extent == Extent::kRows) change->shared_.insert(name);
  }
  ARROW_RETURN_NOT_OK(change->Await());
  return change;
}

Result<std::unique_ptr<Change>> Change::ToDatabase(const CatalogContext& context,
                                                   const std::string& database) {
  auto change = std::make_unique<Change>(context);
  if (context.rehearsal != nullptr) return change;
  std::unique_ptr<Lock>& lock = change->locks_.emplace_back();
  ARROW_RETURN_NOT_OK(change->WaitUntil([&]() -> Result<bool> {
    ARROW_ASSIGN_OR_RAISE(
        lock, Lock::TryTake(context.journal.store->LockFile(LockName("database", database))));
    return lock != nullptr;
  }));
  change->subjects_.push_back(SubjectOf(database));
  ARROW_RETURN_NOT_OK(change->Await());
  return change;
}

// It gets all or none.
Result<bool> Change::TryClaim(std::span<const Partitions> wanted) {
  for (const auto& [table, names] : wanted) {
    if (!shared_.contains(table)) continue;
    TableLock& lock = *table_locks_.at(table);
    ARROW_ASSIGN_OR_RAISE(const bool is_taken,
                          names ? lock.TryPartitions(*names) : lock.TryAllPartitions());
    if (is_taken) continue;
    for (const auto& [name, each] : table_locks_) ARROW_RETURN_NOT_OK(each->ReleasePartitions());
    return false;
  }
  return true;
}

Status Change::Claim(std::span<const Partitions> wanted) {
  const auto is_shared = [&](const Partitions& some) { return shared_.contains(some.table); };
  if (std::ranges::none_of(wanted, is_shared)) return Status::OK();
  ARROW_RETURN_NOT_OK(WaitUntil([&] { return TryClaim(wanted); }));
  for (const auto& [table, names] : wanted) {
    if (!names) shared_.erase(table);
  }
  context_.catalog.Forget();
  return Await();
}

// The statement that had the locks may have been killed in the middle of its commit.
Status Change::Await() {
  ARROW_RETURN_NOT_OK(HoldCommits(context_.journal));
  return RecoverRemote(context_.journal, subjects_, context_.stop);
}

// Tries again and again, since Ctrl-C could not end a wait inside the system call.
Status Change::WaitUntil(const std::function<Result<bool>()>& attempt) const {
  while (true) {
    ARROW_ASSIGN_OR_RAISE(const bool has_succeeded, attempt());
    if (has_succeeded) return Status::OK();
    ARROW_RETURN_NOT_OK(CheckStop(context_.stop));
    std::this_thread::sleep_for(kLockRetry);
  }
}

Result<Change::Staging*> Change::StagingOf(const Location& served, bool renews) {
  if (!staging_.contains(served.url)) {
    ARROW_RETURN_NOT_OK(Settle(context_.journal, {{served}}, context_.stop));
    // It is inside the directory, unless that is to go.
    ARROW_ASSIGN_OR_RAISE(Location made,
                          MakeStagingDirectory(renews ? served : served.Child("files"), *run_));
    const Staging staging = {served, std::move(made), renews};
    ARROW_RETURN_NOT_OK(staging.tree().MakeDirectory());
    staging_.emplace(served.url, staging);
  }
  return &staging_.at(served.url);
}

Result<Location> Change::StagingFor(const Table& table) {
  ARROW_ASSIGN_OR_RAISE(const Location root, context_.file_systems.Resolve(table.storage.location));
  ARROW_ASSIGN_OR_RAISE(const Staging* staging, StagingOf(root));
  return staging->directory;
}

Status Change::Renew(const Table& table) {
  ARROW_ASSIGN_OR_RAISE(const Location root, context_.file_systems.Resolve(table.storage.location));
  return StagingOf(root, /*renews=*/true).status();
}

Status Change::CheckEmptiable(const Location& directory) const {
  ARROW_RETURN_NOT_OK(context_.file_systems.CheckRemovable(directory));
  ARROW_ASSIGN_OR_RAISE(const auto bystander,
                        FindBystander(context_, directory, [](const Tenant&) { return false; }));
  if (!bystander) return Status::OK();
  return Error("emptying {} would also remove the files of {}; give each a LOCATION of its own",
               directory.url, *bystander);
}

// A metastore's steps see to the statistics of its tables.
void Change::Record(const Table& table, const Place& place, bool overwrite) {
  const std::string& name = place.partition.name;
  if (table.is_in_metastore)
    rewrites_.push_back({table.database, table.name, name, place.is_new, overwrite});
  if (name.empty()) {
    if (table.is_in_metastore || !HasStatistics(table.properties)) return;
    Table after = table;
    DropStatistics(after.properties);
    Add(context_.catalog.Alter(table, after, {}));
    return;
  }
  const bool is_outdated = place.has_new_storage || !place.partition.columns.empty() ||
                           (!table.is_in_metastore && HasStatistics(place.partition.properties));
  if (!place.is_new && !is_outdated) return;
  Delivered& delivered = delivered_[table.FullName()];
  if (delivered.table.name.empty()) delivered.table = table;
  if (place.is_new) {
    delivered.created.push_back(name);
    return;
  }
  Partition& renewed = delivered.renewed.emplace_back(place.partition);
  renewed.columns.clear();
  DropStatistics(renewed.properties);
}

Result<Delivery> Change::Deliver(const Table& table, const Place& place, bool overwrite) {
  const std::string& url = place.partition.storage.location;
  const auto [entry, is_first] = overwritten_.try_emplace(url, overwrite);
  if (!is_first && (overwrite || entry->second)) {
    return Error("the statement overwrites {} and also writes to it again; use UNION ALL", url);
  }
  Record(table, place, overwrite);
  Delivery delivery;
  delivery.change_ = this;
  delivery.overwrite_ = overwrite;
  ARROW_ASSIGN_OR_RAISE(delivery.directory_, context_.file_systems.Resolve(url));
  ARROW_RETURN_NOT_OK(Stage(table, delivery));
  return delivery;
}

// All the partitions under a table's directory share one staging directory there.
Status Change::Stage(const Table& table, Delivery& delivery) {
  const Location& directory = delivery.directory_;
  ARROW_ASSIGN_OR_RAISE(Location served, context_.file_systems.Resolve(table.storage.location));
  const bool is_renewed = staging_.contains(served.url) && staging_.at(served.url).renews;
  const bool empties = delivery.overwrite_ && !is_renewed;
  if (empties) ARROW_RETURN_NOT_OK(CheckEmptiable(directory));
  const bool is_under = directory.url.starts_with(served.url + "/");
  if (!is_under && empties)
    ARROW_RETURN_NOT_OK(Settle(context_.journal, {{directory}}, context_.stop));
  if (!is_under) served = empties ? directory.Parent() : directory;
  ARROW_ASSIGN_OR_RAISE(Staging * staging, StagingOf(served));
  delivery.staging_ = staging->directory;
  delivery.is_renewed_ = is_renewed;

  // On a server, another host may yet create the directory.
  delivery.replaces_ =
      empties && (!is_under || !directory.IsLocal() || directory.Stat().ValueOr(Entry()).exists());
  if (delivery.replaces_) {
    if (!is_under) ARROW_RETURN_NOT_OK(Imitate(directory, staging->directory));
    delivery.staged_ = staging->directory.Child(std::to_string(replacements_.size()));
    replacements_.emplace_back(delivery.staged_, directory);
    return Status::OK();
  }
  staging->is_used = true;
  delivery.staged_ = staging->tree();
  if (is_under)
    delivery.staged_ = staging->tree().Child(directory.url.substr(served.url.size() + 1));
  return Status::OK();
}

Status Change::Gather(std::span<Delivery* const> deliveries) {
  if (context_.rehearsal != nullptr) return Status::OK();
  Reach reach;
  for (const Delivery* delivery : deliveries) {
    if (!staging_.contains(delivery->directory_.url)) reach.places.push_back(delivery->directory_);
  }
  ARROW_RETURN_NOT_OK(Settle(context_.journal, reach, context_.stop));
  const bool is_remote = std::ranges::any_of(
      deliveries, [](const Delivery* delivery) { return !delivery->staged_.IsLocal(); });
  ARROW_RETURN_NOT_OK(ForEachIndex(deliveries.size(), is_remote,
                                   [&](size_t i) { return deliveries[i]->Prepare(); }));

  std::vector<std::function<Status()>> fetches;
  for (Delivery* delivery : deliveries) {
    std::vector<FileStep> borrowed;
    for (const Delivery::Incoming& incoming : delivery->incoming_) {
      const Location& file = incoming.file;
      const std::string name = delivery->ClaimName(incoming.name);
      const Location staged = delivery->staged_.Child(name);
      const bool leaves = incoming.manner == Delivery::Manner::kMove;
      const bool is_renamed = leaves && CanRename(file, staged);
      if (is_renamed && file.IsLocal()) {
        moves_.push_back(
            MoveStep(file, delivery->overwrite_ ? staged : delivery->directory_.Child(name)));
      } else if (is_renamed && !file.url.starts_with(delivery->directory_.url + "/")) {
        // Now, since the record beside the table may not reach outside it.
        borrowed.push_back({.from = file, .to = staged});
      } else {
        fetches.emplace_back(
            [delivery, &incoming, staged] { return delivery->Fetch(incoming, staged); });
        if (leaves && !delivery->Overwrites(file)) Add(RemoveStep(file));
      }
    }
    ARROW_RETURN_NOT_OK(Borrow(borrowed, *run_));
  }
  return ForEachIndex(fetches.size(), is_remote, [&](size_t i) { return fetches[i](); });
}

std::vector<Step> Change::TakeSteps() {
  std::vector<Step> steps = std::move(moves_);
  for (const std::string& subject : subjects_) run_->About(subject);
  for (const auto& [staged, target] : replacements_) steps.push_back(ReplaceStep(staged, target));
  for (const auto& [url, staging] : staging_) {
    if (staging.renews) {
      steps.push_back(ReplaceStep(staging.tree(), staging.served));
    } else if (staging.is_used) {
      steps.push_back(MakeDirectoryStep(staging.served));
      steps.push_back(GraftStep(staging.tree(), staging.served));
    }
  }
  std::ranges::move(steps_, std::back_inserter(steps));
  for (const auto& [name, delivered] : delivered_) {
    const auto& [table, created, renewed] = delivered;
    if (!created.empty()) steps.push_back(context_.catalog.PutUsual(table, created));
    if (!renewed.empty()) steps.push_back(context_.catalog.Alter(table, renewed));
  }
  return context_.catalog.Arrange(std::move(steps), rewrites_);
}

Status Change::Commit() {
  ARROW_RETURN_NOT_OK(CheckStop(context_.stop));
  if (context_.rehearsal == nullptr) return run_->Commit(TakeSteps(), context_.stop);
  context_.rehearsal->Commit(TakeSteps());
  return Status::OK();
}

Result<std::optional<std::string>> FindBystander(const CatalogContext& context,
                                                 const Location& directory,
                                                 const std::function<bool(const Tenant&)>& is_own) {
  ARROW_ASSIGN_OR_RAISE(const auto tenants, context.catalog.TenantsUnder(directory.url));
  for (const Tenant& tenant : tenants) {
    if (is_own(tenant)) continue;
    if (tenant.table.empty()) return "the database " + tenant.database;
    if (tenant.location == directory.url) continue;
    return fmt::format("{}.{}{}{}", tenant.database, tenant.table,
                       tenant.partition.empty() ? "" : " partition ", tenant.partition);
  }
  return std::nullopt;
}

bool IsOf(const Table& table, const Tenant& tenant) {
  return tenant.database == table.database && tenant.table == table.name;
}

bool IsSameFileSystem(const Location& one, const Location& other) {
  return Url::Parse(one.url).scheme == Url::Parse(other.url).scheme &&
         one.file_system == other.file_system;
}

Result<std::set<std::string>> NamesIn(const Location& directory) {
  ARROW_ASSIGN_OR_RAISE(const auto entries, directory.List());
  std::set<std::string> names;
  for (const Entry& entry : entries) names.insert(entry.name);
  return names;
}

}  // namespace ladle::hive::embedded
