#include "cli/copy/side.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/strings.h"
#include "cli/copy/login.h"
#include "cli/copy/side_kinds.h"
#include "fs/url.h"
#include "jobs/secrets.h"
#include "values/numbers.h"

namespace ladle::copy {
namespace {

constexpr int kUsualReaders = 4;
constexpr int kMostReaders = 256;

Side::Kind KindOf(std::string_view text) {
  const size_t colon = text.find(':');
  const std::string scheme = colon == text.npos ? "" : ToLower(text.substr(0, colon));
  if (IsDatabaseScheme(scheme)) return Side::Kind::kDatabase;
  if (scheme == "hive") return Side::Kind::kHive;
  return scheme == "hbase" ? Side::Kind::kHBase : Side::Kind::kFiles;
}

// Taken for a path, it would be shown with its password, or even created.
bool IsMistypedLogin(std::string_view typed) {
  constexpr auto kServers = std::to_array<std::string_view>(
      {"maria", "mssql", "mysq", "oracle", "pgsql", "postg", "psql", "sql"});
  const std::string text = ToLower(typed);
  if (text.starts_with('/') || text.starts_with('.')) return false;
  const Url url = Url::Parse(text);
  if (std::ranges::any_of(kServers, [&](auto server) { return url.scheme.starts_with(server); }))
    return true;
  const size_t password = text.find("password=");
  if (password != text.npos &&
      (password == 0 || std::strchr(" ?&;", text[password - 1]) != nullptr))
    return true;
  const size_t at = text.find('@');
  if (!url.scheme.empty() || at == text.npos) return false;
  const std::string_view login = std::string_view(text).substr(0, at);
  const size_t slashes = login.find("//");
  const size_t start = slashes == login.npos ? 0 : slashes + 2;
  return login.find(':', start) < login.find('/', start);
}

}  // namespace

Result<Side> ParseSide(const std::string& text, Side::Place place, const Options& options) {
  if (text.empty()) return Error("a side is empty; is a variable of the script unset?");
  Side side = {.kind = KindOf(text), .text = text};
  if (side.kind == Side::Kind::kFiles && IsMistypedLogin(text)) {
    return Error(
        "the {} side looks like a database, but starts with none of postgresql://, mysql://, "
        "sqlite:, jdbc: and odbc:; if it is a path, start it with ./",
        place == Side::Place::kFirst ? "first" : "second");
  }
  side.shown = MaskedFlag(side.kind == Side::Kind::kFiles ? "path" : "connect", text);
  if (side.kind == Side::Kind::kDatabase) {
    ARROW_ASSIGN_OR_RAISE(side.login, LoginOf(side, place, options));
  }
  return side;
}

std::string Labelled(const Side& side, const std::string& table) {
  const bool has_tables = side.kind != Side::Kind::kFiles && !table.empty();
  return has_tables ? fmt::format("{} table {}", side.shown, table) : side.shown;
}

Result<JobSpec> JobOf(const Options& options) {
  const int64_t readers =
      options.parallel ? ParseInteger(*options.parallel).value_or(0) : kUsualReaders;
  if (readers < 1 || readers > kMostReaders)
    return Error("--parallel must be a number from 1 to {}", kMostReaders);
  JobSpec job = {.typing = {.native_decimals = true, .native_types = true},
                 .splits = static_cast<int>(readers)};
  for (const std::string& kinds : options.allow) ARROW_RETURN_NOT_OK(job.allowed.Add(kinds));
  ARROW_ASSIGN_OR_RAISE(job.running, RunningOf(options));
  if (options.dry_run) job.mode = JobSpec::Mode::kDryRun;
  if (options.check) job.mode = JobSpec::Mode::kCheck;
  return job;
}

Status SetSource(const Side& side, const Options& options, Workspace& /*workspace*/, JobSpec& job) {
  if (options.query && (options.columns || options.where))
    return Error("--columns and --where go with --table; write them into the --query");
  switch (side.kind) {
    case Side::Kind::kDatabase:
      return SetDatabaseSource(side, options, job);

    case Side::Kind::kHive:
      return SetHiveSource(side, options, job);

    case Side::Kind::kHBase:
      return SetHBaseSource(side, options, job);

    case Side::Kind::kFiles:
      break;
  }
  return SetFilesSource(side, options, job);
}

Status SetTarget(const Side& side, const Options& options, Workspace& /*workspace*/, JobSpec& job) {
  switch (side.kind) {
    case Side::Kind::kDatabase:
      return SetDatabaseTarget(side, options, job);

    case Side::Kind::kHive:
      return SetHiveTarget(side, options, job);

    case Side::Kind::kHBase:
      return SetHBaseTarget(side, options, job);

    case Side::Kind::kFiles:
      break;
  }
  return SetFilesTarget(side, options, job);
}

Result<std::string> SourceTable(const Options& options) {
  if (options.tables.size() + (options.query ? 1 : 0) == 1)
    return options.query ? "" : options.tables[0];
  return Error("say what to read, with either one --table or a --query");
}

Result<std::string> TargetTable(const Options& options) {
  if (options.to_table) return *options.to_table;
  if (options.tables.size() == 1) return options.tables[0];
  return Error("name the target's table with --to-table");
}

}  // namespace ladle::copy
