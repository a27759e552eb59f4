#include "hive/embedded/change.h"

#include <algorithm>
#include <chrono>
#include <iterator>
#include <thread>
#include <utility>

#include <arrow/buffer.h>

#include "base/interrupt.h"
#include "fs/steps.h"

namespace ladle::hive::embedded {
namespace {

constexpr std::chrono::milliseconds kLockRetry(20);
constexpr int64_t kCopyBytes = int64_t{512} * 1024;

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

Status Delivery::CopyIn(const Location& file, const std::string& name) {
  ARROW_ASSIGN_OR_RAISE(const auto in, file.Open());
  ARROW_ASSIGN_OR_RAISE(const auto out, staged_.Child(ClaimName(name)).Create());
  ARROW_ASSIGN_OR_RAISE(const auto buffer, arrow::AllocateBuffer(kCopyBytes));
  while (true) {
    ARROW_RETURN_NOT_OK(CheckStop(change_->context_.stop));
    ARROW_ASSIGN_OR_RAISE(const int64_t size,
                          At(file.url, in->Read(kCopyBytes, buffer->mutable_data())));
    if (size == 0) return out->Close();
    ARROW_RETURN_NOT_OK(out->Write(buffer->data(), size));
  }
}

void Delivery::MoveIn(const Location& file) {
  change_->moves_.push_back(
      MoveStep(file, (overwrite_ ? staged_ : directory_).Child(ClaimName(file.Name()))));
}

Status Delivery::Adopt(const Location& file, const std::string& name) {
  // Another staging directory may be on another device.
  if (!file.url.starts_with(staging_.url + "/")) return CopyIn(file, name);
  return file.MoveTo(staged_.Child(ClaimName(name)));
}

// Every statement takes its locks in one order, so none waits for another in a circle.
Result<std::unique_ptr<Change>> Change::ToTables(const CatalogContext& context,
                                                 std::span<const TableName> tables) {
  std::set<std::string> database_locks;
  std::set<std::string> table_locks;
  for (const TableName& name : tables) {
    database_locks.insert(LockName("database", context.DatabaseOf(name)));
    table_locks.insert(LockName("table", context.DatabaseOf(name) + "." + name.table));
  }
  auto change = std::make_unique<Change>(context);
  for (const std::string& name : database_locks) {
    ARROW_ASSIGN_OR_RAISE(change->locks_.emplace_back(),
                          Lock::Take(context.journal.store->LockFile(name), Lock::Mode::kShared));
  }
  for (const std::string& name : table_locks) ARROW_RETURN_NOT_OK(change->Monopolise(name));
  // The statement that had the locks may have been killed in the middle of its commit.
  ARROW_RETURN_NOT_OK(HoldCommits(context.journal));
  return change;
}

Result<std::unique_ptr<Change>> Change::ToDatabase(const CatalogContext& context,
                                                   const std::string& database) {
  auto change = std::make_unique<Change>(context);
  ARROW_RETURN_NOT_OK(change->Monopolise(LockName("database", database)));
  ARROW_RETURN_NOT_OK(HoldCommits(context.journal));
  return change;
}

// Tries again and again, since Ctrl-C could not end a wait inside the system call.
Status Change::Monopolise(const std::string& lock_name) {
  while (true) {
    ARROW_ASSIGN_OR_RAISE(auto lock, Lock::TryTake(context_.journal.store->LockFile(lock_name)));
    if (lock != nullptr) {
      locks_.push_back(std::move(lock));
      return Status::OK();
    }
    ARROW_RETURN_NOT_OK(CheckStop(context_.stop));
    std::this_thread::sleep_for(kLockRetry);
  }
}

Result<Change::Staging*> Change::StagingOf(const Location& served, bool renews) {
  if (!staging_.contains(served.url)) {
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

Result<Delivery> Change::Deliver(const Table& table, const Place& place, bool overwrite) {
  const std::string& url = place.partition.storage.location;
  const auto [entry, is_first] = overwritten_.try_emplace(url, overwrite);
  if (!is_first && (overwrite || entry->second)) {
    return Error("the statement overwrites {} and also writes to it again; use UNION ALL", url);
  }
  rewrites_.push_back({table.database, table.name, place.partition.name, place.is_new, overwrite});
  if (place.is_new) {
    NewPartitions& created = created_[table.FullName()];
    if (created.names.empty()) created.table = table;
    created.names.push_back(place.partition.name);
  }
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
  if (!is_under) served = empties ? directory.Parent() : directory;
  ARROW_ASSIGN_OR_RAISE(Staging * staging, StagingOf(served));
  delivery.staging_ = staging->directory;

  ARROW_ASSIGN_OR_RAISE(const auto info, directory.Stat());
  if (empties && (!is_under || info.exists())) {
    delivery.staged_ = staging->directory.Child(std::to_string(replacements_.size()));
    ARROW_RETURN_NOT_OK(delivery.staged_.MakeDirectory());
    replacements_.push_back(ReplaceStep(delivery.staged_, directory));
    return Status::OK();
  }
  staging->is_used = true;
  delivery.staged_ = staging->tree();
  if (is_under)
    delivery.staged_ = staging->tree().Child(directory.url.substr(served.url.size() + 1));
  ARROW_RETURN_NOT_OK(delivery.staged_.MakeDirectory());
  ARROW_ASSIGN_OR_RAISE(delivery.names_, NamesIn(delivery.staged_));
  if (is_renewed) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(std::set<std::string> present, NamesIn(directory));
  delivery.names_.merge(present);
  return Status::OK();
}

std::vector<Step> Change::TakeSteps() {
  std::vector<Step> steps = std::move(moves_);
  std::ranges::move(replacements_, std::back_inserter(steps));
  for (const auto& [url, staging] : staging_) {
    if (staging.renews) {
      steps.push_back(ReplaceStep(staging.tree(), staging.served));
    } else if (staging.is_used) {
      steps.push_back(MakeDirectoryStep(staging.served));
      steps.push_back(GraftStep(staging.tree(), staging.served));
    }
  }
  std::ranges::move(steps_, std::back_inserter(steps));
  for (const auto& [name, created] : created_) {
    steps.push_back(context_.catalog.PutUsual(created.table, created.names));
  }
  return context_.catalog.Arrange(std::move(steps), rewrites_);
}

Status Change::Commit() {
  ARROW_RETURN_NOT_OK(CheckStop(context_.stop));
  return run_->Commit(TakeSteps());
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

Result<std::set<std::string>> NamesIn(const Location& directory) {
  ARROW_ASSIGN_OR_RAISE(const auto entries, directory.List());
  std::set<std::string> names;
  for (const Entry& entry : entries) names.insert(entry.name);
  return names;
}

}  // namespace ladle::hive::embedded
