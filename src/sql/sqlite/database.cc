#include "sql/sqlite/database.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include <fmt/ranges.h>

#include "base/confinement.h"
#include "base/strings.h"
#include "sql/sqlite/connection.h"
#include "sql/url.h"

namespace ladle {
namespace {

// SQLite ignores a value that it does not know, so each lists those that it does.
constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kPragmas{{
    {"foreign_keys", "true false on off yes no 1 0"},
    {"case_sensitive_like", "true false on off yes no 1 0"},
    {"recursive_triggers", "true false on off yes no 1 0"},
    {"journal_mode", "delete truncate persist memory wal off"},
    {"synchronous", "off normal full extra 0 1 2 3"},
    {"temp_store", "default file memory 0 1 2"},
}};

constexpr std::array<std::string_view, 7> kHarmless{
    "cache",     "shared_cache", "cache_size",      "mmap_size",
    "page_size", "locking_mode", "transaction_mode"};

// For a server's caller, with no links left in it.
Result<std::string> ReachableDatabase(std::string_view path) {
  if (path.empty() || path == ":memory:" || CurrentReach() == Reach::kAll) return std::string(path);
  const bool is_uri = path.starts_with("file:");
  if (is_uri) path.remove_prefix(path.starts_with("file:///") ? 7 : 5);
  ARROW_ASSIGN_OR_RAISE(std::string real, ReachableDestination(path, Touch::kOpen));
  if (!is_uri) return real;
  // SQLite has its own way with escapes, fragments and hosts in a URI.
  if (path.starts_with("//") || real.find_first_of("%#?") != real.npos)
    return CheckUnconfined("a file: URI with a host or an escape, which a plain path does without");
  return "file:" + real;
}

Result<sqlite::Address> ParseAddress(const Login& login) {
  ARROW_ASSIGN_OR_RAISE(JdbcUrl url, ParseJdbcFileUrl(login));
  ARROW_ASSIGN_OR_RAISE(url.database, ReachableDatabase(url.database));
  Parameters& parameters = url.parameters;
  sqlite::Address address{.path = url.database, .may_create = login.may_create};
  if (login.may_create && (address.path.empty() || address.path == ":memory:"))
    return Error("the rows would be kept nowhere; name a file, as in sqlite:orders.db");

  ARROW_ASSIGN_OR_RAISE(const auto timeout, parameters.TakeNumber("busy_timeout"));
  if (timeout) address.busy_timeout = std::chrono::milliseconds(*timeout);
  ARROW_ASSIGN_OR_RAISE(const auto flags, parameters.TakeNumber("open_mode"));
  const std::string mode = parameters.Take("mode").value_or("rw");
  if (mode != "ro" && mode != "rw" && mode != "rwc") {
    return Error("the connection parameter mode must be ro, rw or rwc");
  }
  address.read_only = mode == "ro" || (flags.value_or(0) & SQLITE_OPEN_READONLY) != 0;
  if (address.path.starts_with("file:") && parameters.Take("immutable") == "1") {
    address.path += "?immutable=1";
  }

  for (const auto& [name, choices] : kPragmas) {
    const std::optional<std::string> value = parameters.Take(name);
    if (!value) continue;
    const std::vector<std::string_view> words = SplitOn(choices, ' ');
    if (std::ranges::count(words, ToLower(*value)) == 0) {
      return Error("the connection parameter {} must be one of {}", name, fmt::join(words, ", "));
    }
    address.pragmas.push_back(fmt::format("PRAGMA {} = {}", name, *value));
  }
  ARROW_RETURN_NOT_OK(parameters.RefuseRest(kHarmless));
  return address;
}

// Removes a file that was missing, if nothing has been stored in it.
class NewFile {
 public:
  explicit NewFile(std::string path) : path_(std::move(path)) {}
  NewFile(const NewFile&) = delete;
  NewFile& operator=(const NewFile&) = delete;
  ~NewFile() {
    std::error_code ignored;
    if (std::filesystem::file_size(path_, ignored) == 0 &&
        !std::filesystem::exists(path_ + "-journal", ignored))
      std::filesystem::remove(path_, ignored);
  }

 private:
  std::string path_;
};

}  // namespace

Result<std::unique_ptr<Database>> OpenSqlite(const Login& login) {
  ARROW_ASSIGN_OR_RAISE(const sqlite::Address parsed, ParseAddress(login));
  std::error_code ignored;
  const bool is_new = parsed.may_create && !std::filesystem::exists(parsed.path, ignored);
  return MakeDatabase([parsed, file = is_new ? std::make_shared<NewFile>(parsed.path) : nullptr](
                          Purpose purpose, std::stop_token stop) {
    sqlite::Address address = parsed;
    // Off in SQLite unless asked for. A load is checked, as on any server; a user's own SQL keeps
    // SQLite's way, since with foreign keys on a DELETE or a DROP would cascade.
    address.pragmas.insert(address.pragmas.begin(),
                           fmt::format("PRAGMA foreign_keys = {}", purpose == Purpose::kLoad));
    return sqlite::OpenConnection(address, purpose, std::move(stop));
  });
}

}  // namespace ladle
