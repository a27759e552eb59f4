#include "hive/embedded/warehouse.h"

#include <algorithm>
#include <filesystem>
#include <utility>
#include <variant>

#include "fs/steps.h"
#include "hive/embedded/additions.h"
#include "hive/embedded/catalog_choice.h"
#include "hive/embedded/context.h"
#include "hive/embedded/delegate.h"
#include "hive/embedded/rehearsal.h"
#include "hive/embedded/statements.h"
#include "hive/syntax/lexer.h"
#include "hive/syntax/quoting.h"
#include "query/optimizer.h"
#include "query/scan.h"
#include "query/session.h"
#include "store/lock.h"
#include "values/batch.h"

namespace ladle::hive {
namespace {

constexpr int kMostAttempts = 10;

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

// Refuses what would mean something else in the server's session, on the server's machine.
Status CheckDelegable(std::string_view text, const Status& failure) {
  ARROW_ASSIGN_OR_RAISE(const std::vector<Token> tokens, Tokenize(text));
  const auto has = [&](std::string_view first, std::string_view second) {
    return std::ranges::adjacent_find(tokens, [&](const Token& a, const Token& b) {
             return a.sort == Token::Sort::kWord && a.text == first && b.text == second;
           }) != tokens.end();
  };
  if (has("create", "temporary") || has("local", "directory")) return failure;
  if (!has("local", "inpath")) return Status::OK();
  return Error(
      "only HiveServer2 can run this, and it cannot read this machine's files; copy them to the "
      "cluster with fs -put, and leave out LOCAL");
}

// The server's session does not have those.
bool CallsTemporaryFunction(std::string_view text, const embedded::Additions& additions) {
  const std::vector<Token> tokens = Tokenize(text).ValueOr(std::vector<Token>());
  return std::ranges::adjacent_find(tokens, [&](const Token& name, const Token& next) {
           return additions.temporary_functions.contains(name.text) && next.text == "(";
         }) != tokens.end();
}

// The server would take the name for that of another table.
bool NamesTemporaryTable(std::string_view text, const embedded::TemporaryTables& tables) {
  return std::ranges::any_of(Tokenize(text).ValueOr(std::vector<Token>()), [&](const Token& token) {
    return tables.Has(token.text).ValueOr(true);
  });
}

}  // namespace

struct Warehouse::Engine {
  Engine(SpillDirectory directory, const Surroundings& surroundings)
      : spill(std::move(directory)),
        session({.temp_directory = spill.path}),
        temporaries(surroundings.journal, surroundings.rehearsal) {}

  Status LimitMemory(int64_t megabytes) {
    if (std::exchange(memory_megabytes, megabytes) == megabytes) return Status::OK();
    return session.Execute(megabytes == 0 ? "RESET memory_limit"
                                          : fmt::format("SET memory_limit = '{}MiB'", megabytes));
  }

  Status Optimize(bool wanted) {
    if (std::exchange(optimizes, wanted) == wanted) return Status::OK();
    return session.Execute(fmt::format("SET disabled_optimizers = '{}'",
                                       wanted ? query::FaultyPasses() : query::AllPasses()));
  }

  // They keep their connections until a SET changes them.
  FileSystems FileSystemsWith(const Configuration::Values& settings, const FileSystems& usual) {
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
  embedded::TemporaryTables temporaries;
  int64_t memory_megabytes = 0;
  bool optimizes = true;
};

Warehouse::Warehouse(const Surroundings& surroundings)
    : surroundings_(surroundings), additions_(std::make_unique<embedded::Additions>()) {}

Warehouse::~Warehouse() = default;

Status Warehouse::Execute(const Statement& statement, Results& results,
                          const std::shared_ptr<Summary>& summary, const std::stop_token& stop) {
  for (int count = 1;; ++count) {
    embedded::Attempt attempt(results);
    Status status = Try(statement, attempt, summary, stop);
    if (status.ok()) return attempt.Finish();
    if (!attempt.may_start_over() || count == kMostAttempts) return status;
  }
}

Status Warehouse::Try(const Statement& statement, embedded::Attempt& attempt,
                      std::shared_ptr<Summary> summary, std::stop_token stop) {
  const Configuration& configuration = surroundings_.configuration;
  if (engine_ == nullptr) {
    ARROW_ASSIGN_OR_RAISE(SpillDirectory spill, ClaimSpillDirectory(surroundings_.settings,
                                                                    *surroundings_.journal.store));
    additions_->scratch = spill.path;
    engine_ = std::make_unique<Engine>(std::move(spill), surroundings_);
  }
  FileSystems file_systems =
      engine_->FileSystemsWith(configuration.FileSystemSettings(), surroundings_.file_systems);
  // The steps must reach the files as the statement does.
  Journal journal = surroundings_.journal;
  AddFileStepHandlers(file_systems, journal);
  ARROW_RETURN_NOT_OK(engine_->LimitMemory(configuration.Count("ladle.query.memory.mb")));
  ARROW_RETURN_NOT_OK(engine_->Optimize(configuration.Flag("ladle.query.optimize")));
  ARROW_ASSIGN_OR_RAISE(
      auto shared_catalog,
      embedded::OpenCatalog(surroundings_.settings, configuration, file_systems, journal, stop));
  Rehearsal* rehearsal = surroundings_.rehearsal;
  if (rehearsal != nullptr) shared_catalog = rehearsal->Over(std::move(shared_catalog));
  const auto catalog = engine_->temporaries.Over(std::move(shared_catalog));
  const Rules rules = {.allowed = surroundings_.allowed, .summary = std::move(summary)};
  Functions functions(engine_->session, rules.zone);
  functions.UseDatabase(database_);
  embedded::Context context = {{.settings = surroundings_.settings,
                                .configuration = configuration,
                                .file_systems = file_systems,
                                .journal = journal,
                                .catalog = *catalog,
                                .database = database_,
                                .rules = rules,
                                .stop = std::move(stop),
                                .rehearsal = rehearsal},
                               functions,
                               engine_->scans,
                               attempt,
                               engine_->temporaries,
                               *additions_};
  Status status =
      std::visit([&](const auto& one) { return embedded::Execute(context, one); }, statement);
  engine_->scans.Clear();
  return status;
}

Status Warehouse::AddFile(std::string_view typed) {
  ARROW_ASSIGN_OR_RAISE(Location file, surroundings_.file_systems.ResolveLocal(typed));
  ARROW_ASSIGN_OR_RAISE(const Entry entry, file.Stat());
  if (entry.kind == Entry::Kind::kMissing || file.IsRoot())
    return Error("cannot add {}: there is no such file", file.url);
  additions_->files.insert_or_assign(file.Name(), file);
  return Status::OK();
}

std::vector<std::string> Warehouse::AddedFiles() const {
  std::vector<std::string> paths;
  paths.reserve(additions_->files.size());
  for (const auto& [name, file] : additions_->files)
    paths.push_back(file.url.starts_with("file:") ? file.path : file.url);
  return paths;
}

// No two of them have the same name.
void Warehouse::ForgetFile(std::string_view path) {
  while (path.ends_with('/')) path.remove_suffix(1);
  additions_->files.erase(std::string(path.substr(path.rfind('/') + 1)));
}

Status Warehouse::Run(std::string_view text, const Result<Statement>& parsed, Results& results,
                      const std::shared_ptr<Summary>& summary, const std::stop_token& stop) {
  Status own = parsed.ok() ? Execute(*parsed, results, summary, stop) : parsed.status();
  const bool lacks_function = ErrorNumber(own) == static_cast<int>(ErrorCode::kNoSuchFunction);
  if ((parsed.ok() && !NeedsServer(own) && !lacks_function) ||
      !embedded::HasDelegate(surroundings_.settings, surroundings_.configuration))
    return own;
  ARROW_RETURN_NOT_OK(CheckDelegable(text, own));
  if (engine_ != nullptr && NamesTemporaryTable(text, engine_->temporaries)) return own;
  if (CallsTemporaryFunction(text, *additions_)) return own;
  if (surroundings_.rehearsal != nullptr) return Status::NotImplemented(own.message());
  if (delegate_ == nullptr) {
    delegate_ =
        std::make_unique<embedded::Delegate>(surroundings_.settings, surroundings_.configuration);
  }
  ARROW_RETURN_NOT_OK(delegate_->Run("USE " + QuotedName(database_), stop));
  ARROW_ASSIGN_OR_RAISE(const auto result, delegate_->Run(text, stop));
  results.Report("The statement ran on HiveServer2");
  return embedded::PassOn(*result, results);
}

}  // namespace ladle::hive
