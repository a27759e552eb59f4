#include "hive/embedded/warehouse.h"

#include <filesystem>
#include <utility>
#include <variant>

#include "fs/steps.h"
#include "hive/embedded/catalog_choice.h"
#include "hive/embedded/context.h"
#include "hive/embedded/statements.h"
#include "query/scan.h"
#include "query/session.h"
#include "store/lock.h"

namespace ladle::hive {
namespace {

// A directory for what outgrows memory, under Ladle's home. It belongs to whoever holds its lock.
struct SpillDirectory {
  std::filesystem::path path;
  std::unique_ptr<Lock> lock;
};

// Also empties those that killed sessions left.
Result<SpillDirectory> ClaimSpillDirectory(const Settings& settings, const Store& store) {
  SpillDirectory claimed;
  for (int slot = 0;; ++slot) {
    const std::string name = fmt::format("spill-{}", slot);
    std::error_code reported_on_use;
    const bool was_used = std::filesystem::exists(store.LockFile(name), reported_on_use);
    if (claimed.lock != nullptr && !was_used) return claimed;
    ARROW_ASSIGN_OR_RAISE(auto lock, Lock::TryTake(store.LockFile(name)));
    if (lock == nullptr) continue;
    const std::filesystem::path path = settings.home / "spill" / std::to_string(slot);
    std::filesystem::remove_all(path, reported_on_use);
    if (claimed.lock == nullptr) claimed = {path, std::move(lock)};
  }
}

}  // namespace

struct Warehouse::Engine {
  explicit Engine(SpillDirectory directory)
      : spill(std::move(directory)), session({.temp_directory = spill.path}) {}

  Status LimitMemory(int64_t megabytes) {
    if (std::exchange(memory_megabytes, megabytes) == megabytes) return Status::OK();
    return session.Execute(megabytes == 0 ? "RESET memory_limit"
                                          : fmt::format("SET memory_limit = '{}MiB'", megabytes));
  }

  // They keep their connections until a SET changes them.
  const FileSystems& FileSystemsWith(const Configuration::Values& settings,
                                     const FileSystems& usual) {
    if (settings.empty()) return usual;
    if (std::exchange(file_system_settings, settings) != settings) {
      file_systems = usual;
      file_systems.Configure({settings.begin(), settings.end()});
    }
    return file_systems;
  }

  Configuration::Values file_system_settings;
  FileSystems file_systems;
  SpillDirectory spill;
  query::Session session;
  query::Scans scans{session};
  int64_t memory_megabytes = 0;
};

Warehouse::Warehouse(const Surroundings& surroundings) : surroundings_(surroundings) {}

Warehouse::~Warehouse() = default;

Status Warehouse::Execute(const Statement& statement, Results& results,
                          std::shared_ptr<Summary> summary, std::stop_token stop) {
  const Configuration& configuration = surroundings_.configuration;
  if (engine_ == nullptr) {
    ARROW_ASSIGN_OR_RAISE(SpillDirectory spill, ClaimSpillDirectory(surroundings_.settings,
                                                                    *surroundings_.journal.store));
    engine_ = std::make_unique<Engine>(std::move(spill));
  }
  FileSystems file_systems =
      engine_->FileSystemsWith(configuration.FileSystemSettings(), surroundings_.file_systems);
  // The steps must reach the files as the statement does.
  Journal journal = surroundings_.journal;
  AddFileStepHandlers(file_systems, journal);
  ARROW_RETURN_NOT_OK(engine_->LimitMemory(configuration.Count("ladle.query.memory.mb")));
  ARROW_ASSIGN_OR_RAISE(
      const auto catalog,
      embedded::OpenCatalog(surroundings_.settings, configuration, file_systems, journal, stop));
  const Rules rules = {.allowed = surroundings_.allowed, .summary = std::move(summary)};
  Functions functions(engine_->session, rules.zone);
  embedded::Context context = {{.settings = surroundings_.settings,
                                .configuration = configuration,
                                .file_systems = file_systems,
                                .journal = journal,
                                .catalog = *catalog,
                                .database = database_,
                                .rules = rules,
                                .stop = std::move(stop)},
                               functions,
                               engine_->scans,
                               results};
  Status status =
      std::visit([&](const auto& one) { return embedded::Execute(context, one); }, statement);
  engine_->scans.Clear();
  return status;
}

}  // namespace ladle::hive
