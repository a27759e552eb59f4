// Links with the names of the programs that Ladle stands in for.
#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

#include <fmt/ranges.h>
#include <unistd.h>

#include "base/status.h"
#include "cli/commands.h"
#include "cli/sqoop/command.h"

namespace ladle {
namespace {

namespace stdfs = std::filesystem;

constexpr std::string_view kUsage =
    "usage: ladle shims DIR\n\n"
    "Creates links to this program in DIR, named sqoop, sqoop-import, ..., sqoop2-server, "
    "sqoop2-shell, hive, beeline, hadoop and hdfs.";

std::vector<std::string> ShimNames() {
  std::vector<std::string> names = {"beeline", "hadoop",        "hdfs",        "hive",
                                    "sqoop",   "sqoop2-server", "sqoop2-shell"};
  for (const std::string& tool : sqoop::ToolNames()) names.push_back("sqoop-" + tool);
  return names;
}

// A link to a copy of Ladle counts, even if that copy is gone.
bool IsInTheWay(const stdfs::path& shim, const stdfs::path& program) {
  if (!stdfs::is_symlink(shim)) return stdfs::exists(shim);
  const stdfs::path target = stdfs::read_symlink(shim);
  return target != program && target.filename() != "ladle";
}

Status MakeShims(const stdfs::path& directory) try {
  const stdfs::path program = stdfs::read_symlink("/proc/self/exe");
  const std::vector<std::string> names = ShimNames();
  std::vector<std::string> in_the_way = names;
  std::erase_if(in_the_way,
                [&](const std::string& name) { return !IsInTheWay(directory / name, program); });
  if (!in_the_way.empty()) {
    return Error("{} has other files named {}; move them away first. Nothing was changed",
                 directory.native(), fmt::join(in_the_way, ", "));
  }
  stdfs::create_directories(directory);
  // By a rename, so that a script that is running never finds a name missing.
  const stdfs::path fresh = directory / fmt::format(".ladle-shim-{}", getpid());
  for (const std::string& name : names) {
    stdfs::create_symlink(program, fresh);
    stdfs::rename(fresh, directory / name);
  }
  fmt::println("Linked to {} in {}: {}", program.native(), directory.native(),
               fmt::join(names, " "));
  return Status::OK();
} catch (const stdfs::filesystem_error& failure) {
  return Error("cannot write in {}: {}", directory.native(), failure.code().message());
}

}  // namespace

int ShimsCommand(Arguments arguments) {
  const bool help = arguments.size() == 1 && (arguments[0] == "--help" || arguments[0] == "-h");
  if (arguments.size() != 1 || arguments[0].empty() || arguments[0].starts_with('-')) {
    fmt::println(help ? stdout : stderr, "{}", kUsage);
    return help ? 0 : 1;
  }
  const Status made = MakeShims(arguments[0]);
  if (!made.ok()) fmt::println(stderr, "shims: {}", made.message());
  return made.ok() ? 0 : 1;
}

}  // namespace ladle
