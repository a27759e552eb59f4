// The target of INSERT OVERWRITE DIRECTORY. All that it holds is removed, and a variable without a
// value easily makes it one of the directories above the one that was meant.
#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include <pwd.h>
#include <unistd.h>

#include "base/strings.h"
#include "hive/catalog/storage.h"
#include "hive/embedded/definitions.h"
#include "hive/embedded/insert.h"

namespace ladle::hive::embedded {
namespace {

using Path = std::filesystem::path;

constexpr auto kSystemTrees = std::to_array<std::string_view>(
    {"/bin", "/boot", "/etc", "/lib", "/lib64", "/proc", "/sbin", "/sys", "/usr/bin",
     "/usr/include", "/usr/lib", "/usr/lib64", "/usr/sbin", "/usr/share"});
constexpr auto kSharedFolders = std::to_array<std::string_view>(
    {"/dev/shm", "/home", "/media", "/mnt", "/opt", "/root", "/run", "/srv", "/tmp", "/usr/local",
     "/var/lib", "/var/log", "/var/tmp"});

Path Real(const Path& path) {
  std::error_code unreadable;
  const Path real = std::filesystem::weakly_canonical(path, unreadable);
  return unreadable ? path : real;
}

// Also true of the directory itself.
bool Holds(const Path& directory, const Path& path) {
  return (path / "").native().starts_with((directory / "").native());
}

// What a directory of this machine is, if it must stay.
std::string_view ValueOfLocal(const Path& directory, const Settings& settings) {
  const Path own = Real(settings.home);
  if (Holds(directory, own) || Holds(own, directory)) return "has Ladle's own files";
  const passwd* user = getpwuid(getuid());
  for (const std::string& home : {EnvironmentVariable("HOME").value_or("/"),
                                  std::string(user == nullptr ? "/" : user->pw_dir)}) {
    if (Holds(directory, Real(home)) || directory.parent_path() == "/home")
      return "is or holds a home directory";
  }
  if (Holds(directory, Real("."))) return "is or holds the working directory";
  const auto is_held = [&](std::string_view path) { return Holds(directory, path); };
  const auto holds_it = [&](std::string_view path) { return Holds(path, directory); };
  const bool is_systems =
      std::ranges::any_of(kSharedFolders, is_held) || std::ranges::any_of(kSystemTrees, holds_it);
  return is_systems ? "belongs to the system" : "";
}

std::string_view ValueOfHadoops(const Path& directory) {
  if (directory == "/user" || directory.parent_path() == "/user")
    return "is or holds a home directory";
  return directory == "/tmp" || directory == "/tmp/hive" ? "belongs to the system" : "";
}

// Filling the very directory of an external table is a common way to load it.
Status CheckTenants(const Context& context, const Location& directory) {
  ARROW_ASSIGN_OR_RAISE(const auto tenants, context.catalog.TenantsOf(directory.url));
  for (const Tenant& tenant : tenants) {
    ARROW_ASSIGN_OR_RAISE(const auto table,
                          context.catalog.FindTable(tenant.database, tenant.table));
    // A temporary table may hide the tenant, and then says nothing of it.
    const bool is_hidden = table && table->is_temporary && table->storage.location != directory.url;
    if (table && table->external && !is_hidden && tenant.location == directory.url) continue;
    if (!table) {
      return Error("overwriting {} would remove the database {}; choose another directory",
                   directory.url, tenant.database);
    }
    return Error(
        "overwriting {} would remove the files of {}; choose another directory, or use INSERT "
        "OVERWRITE TABLE",
        directory.url, table->FullName());
  }
  return Status::OK();
}

Result<Location> Locate(const Context& context, const OutputDirectory& typed) {
  const FileSystems& file_systems = context.file_systems;
  if (Trim(typed.path).empty()) return Error("the directory's name is empty; is a variable unset?");
  if (typed.path.find("${") != std::string::npos)
    return Error("a variable in {} has no value", Shown(typed.path));
  ARROW_ASSIGN_OR_RAISE(Location directory, typed.local ? file_systems.ResolveLocal(typed.path)
                                                        : file_systems.Resolve(typed.path));
  std::string_view value;
  if (directory.url.starts_with("file:")) {
    // The catalog may know it by either name. It is what a link leads to that gets the files.
    ARROW_RETURN_NOT_OK(CheckTenants(context, directory));
    ARROW_ASSIGN_OR_RAISE(directory, file_systems.ResolveLocal(Real(directory.path).native()));
    value = ValueOfLocal(directory.path, context.settings);
  } else if (directory.file_system->has_renames()) {
    value = ValueOfHadoops(directory.UrlPath());
  }
  if (!value.empty()) {
    return Error("refusing to overwrite {}, which {}; name a directory for just these rows",
                 directory.url, value);
  }
  ARROW_RETURN_NOT_OK(file_systems.CheckRemovable(directory));
  ARROW_RETURN_NOT_OK(CheckTenants(context, directory));
  ARROW_ASSIGN_OR_RAISE(const Entry present, directory.Stat());
  if (present.exists() && !present.is_directory())
    return Error("{} is a file; name a directory", directory.url);
  return directory;
}

}  // namespace

Result<Destination> DestinationFor(const Context& context, const OutputDirectory& directory,
                                   const AnalysedQuery& query) {
  Table table = {.database = "default", .name = "directory", .external = true};
  // These are Hive's names, which show in the formats that have any.
  for (const Column& column : query.columns)
    table.columns.push_back(
        {fmt::format("_col{}", table.columns.size()), Storable(column.type), ""});
  ARROW_ASSIGN_OR_RAISE(table.storage, StoredAs("textfile"));
  ARROW_RETURN_NOT_OK(Declare(context, directory.storage, table.storage));
  ARROW_RETURN_NOT_OK(context.Beyond(FormatOf(table, table.storage).status()));
  ARROW_ASSIGN_OR_RAISE(const Location place, Locate(context, directory));
  table.storage.location = place.url;
  return Destination{.table = std::move(table), .overwrite = true, .is_directory = true};
}

}  // namespace ladle::hive::embedded
