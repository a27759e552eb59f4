#include "query/session.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "query/distinct_values.h"
#include "query/errors.h"
#include "query/function.h"
#include "query/handles.h"
#include "query/join_filters.h"
#include "query/optimizer.h"
#include "query/result_reader.h"
#include "query/sql_text.h"

namespace ladle::query {
namespace {

// With less, the threads of a sort that spills hold all memory between them, and it fails.
constexpr int64_t kLeastBytesPerThread = int64_t{128} << 20;

// A folder that only its owner can enter, since what spills there is the user's data.
class SpillFolder {
 public:
  SpillFolder() = default;
  SpillFolder(const SpillFolder&) = delete;
  SpillFolder& operator=(const SpillFolder&) = delete;
  ~SpillFolder() {
    std::error_code ignored;
    if (!path_.empty()) std::filesystem::remove_all(path_, ignored);
  }

  Result<std::string> MakeIn(const std::filesystem::path& parent) {
    if (!path_.empty()) return path_;
    std::error_code reported_below;
    std::filesystem::create_directories(parent, reported_below);
    std::string path = parent / "ladle-spill-XXXXXX";
    if (mkdtemp(path.data()) == nullptr) {
      return SystemError("cannot make a temporary folder in " + parent.string());
    }
    return path_ = path;
  }

 private:
  std::string path_;
};

}  // namespace

struct Session::State {
  std::mutex mutex;  // The input of a TRANSFORM is queried on a thread of its own.
  SessionOptions options;
  SpillFolder spill_folder;
  Owned<duckdb_database, duckdb_close> database;
  Owned<duckdb_connection, duckdb_disconnect> connection;
  std::map<std::string, std::string> sql_names;  // By all that sets a function apart.
  std::vector<std::pair<std::string, Function>> unregistered;

  Status Open() {
    ARROW_ASSIGN_OR_RAISE(const std::string spill, spill_folder.MakeIn(options.temp_directory));
    std::map<std::string, std::string> settings = {
        {"autoinstall_known_extensions", "false"},
        {"autoload_known_extensions", "false"},
        {"disabled_optimizers", FaultyPasses()},
        // It would keep pieces of files that no later query asks for, or under a path that by then
        // is another file's.
        {"enable_external_file_cache", "false"},
        {"temp_directory", spill},
    };
    if (options.memory_limit_bytes) {
      settings["memory_limit"] = fmt::format("{}B", *options.memory_limit_bytes);
      const int64_t cores = std::max(1U, std::thread::hardware_concurrency());
      settings["threads"] = std::to_string(
          std::clamp<int64_t>(*options.memory_limit_bytes / kLeastBytesPerThread, 1, cores));
    }
    duckdb_config config = nullptr;
    duckdb_create_config(&config);
    const Owned<duckdb_config, duckdb_destroy_config> owned_config(config);
    for (const auto& [name, value] : settings) {
      if (duckdb_set_config(config, name.c_str(), value.c_str()) == DuckDBError) {
        return Error("the query engine refuses {} = {}", name, value);
      }
    }

    duckdb_database opened = nullptr;
    char* message = nullptr;
    if (duckdb_open_ext(nullptr, &opened, config, &message) == DuckDBError) {
      const std::unique_ptr<char, decltype(&duckdb_free)> owned_message(message, duckdb_free);
      return Reword(message);
    }
    database.reset(opened);
    duckdb_connection connected = nullptr;
    if (duckdb_connect(opened, &connected) == DuckDBError) {
      return Error("cannot connect to the query engine");
    }
    connection.reset(connected);
    GuardOptimizer(connected);
    KeepJoinFiltersSafe(connected);
    return RegisterDistinctValues(connected);
  }

  Status MakeReady() {
    const std::scoped_lock lock(mutex);
    if (connection == nullptr) ARROW_RETURN_NOT_OK(Open());
    while (!unregistered.empty()) {
      auto [name, function] = std::move(unregistered.back());
      unregistered.pop_back();
      ARROW_RETURN_NOT_OK(Register(connection.get(), name, std::move(function)));
    }
    return Status::OK();
  }
};

Session::Session(SessionOptions options) : state_(std::make_unique<State>()) {
  state_->options = std::move(options);
  state_->unregistered.emplace_back(
      kBytesAsText, Function{.parameters = {Type::Of(Kind::kBinary)},
                             .result = Type::Of(Kind::kString),
                             .kernel = RowByRow([](std::string_view bytes) { return bytes; })});
}

Session::~Session() = default;

Result<std::unique_ptr<Reader>> Session::Query(const std::string& sql, const Schema& schema,
                                               std::stop_token stop) {
  ARROW_RETURN_NOT_OK(state_->MakeReady());
  return StartQuery(state_->database.get(), sql, schema, std::move(stop));
}

Status Session::Execute(const std::string& sql, std::stop_token stop) {
  ARROW_ASSIGN_OR_RAISE(const auto reader, Query(sql, {}, std::move(stop)));
  while (true) {
    ARROW_ASSIGN_OR_RAISE(const Batch batch, reader->Next());
    if (batch == nullptr) return Status::OK();
  }
}

std::string Session::Define(Function function) {
  std::string key = function.name + " " + ToString(function.result);
  for (const Type& type : function.parameters) key += " " + ToString(type);
  key += "\n" + function.variant;
  const std::scoped_lock lock(state_->mutex);
  const auto [entry, is_new] = state_->sql_names.try_emplace(
      std::move(key), fmt::format("{}_{}", function.name, state_->sql_names.size()));
  if (is_new) state_->unregistered.emplace_back(entry->second, std::move(function));
  return SqlName(entry->second);
}

Result<duckdb_connection> Session::Connection() {
  ARROW_RETURN_NOT_OK(state_->MakeReady());
  return state_->connection.get();
}

}  // namespace ladle::query
