#include "base/confinement.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <utility>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "base/strings.h"

namespace ladle {
namespace {

namespace stdfs = std::filesystem;

constexpr const char* kVariable = "LADLE_CONFINEMENT";
constexpr int kMostLinks = 40;

struct Process {
  std::atomic<Reach> reach = Reach::kAll;
  Confinement confinement;

  Process() {
    const auto inherited = EnvironmentVariable(kVariable);
    if (!inherited) return;
    const auto given = nlohmann::json::parse(*inherited);
    confinement = {
        .home = given.at("home"), .hidden = given.at("hidden"), .roots = given.at("roots")};
    reach = given.at("owner") ? Reach::kOwner : Reach::kRoots;
  }
};

Process& ThisProcess() {
  static Process process;
  return process;
}

thread_local const Reach* thread_reach = nullptr;

bool IsWithin(const stdfs::path& inner, const stdfs::path& outer) {
  return std::ranges::mismatch(outer, inner).in1 == outer.end();
}

// Where opening or creating `file` would lead. Unlike weakly_canonical(), it follows a link to what
// is not there yet, and one that comes after a missing name and "..".
Result<stdfs::path> Destination(const stdfs::path& file, int& links) {
  stdfs::path real = "/";
  for (const stdfs::path& name : file.relative_path()) {
    if (name.empty() || name == ".") continue;
    real = name == ".." ? real.parent_path() : real / name;
    // Its links lead to open files, whatever they say.
    if (real == "/proc") break;
    std::error_code is_no_link;
    const stdfs::path target = stdfs::read_symlink(real, is_no_link);
    if (is_no_link == std::errc::filename_too_long) return Error("the path is too long");
    if (is_no_link) continue;
    if (++links > kMostLinks) return Error("there are too many links on the way");
    ARROW_ASSIGN_OR_RAISE(real, Destination(real.parent_path() / target, links));
  }
  return real;
}

}  // namespace

Reach ReachOf(std::string_view caller) {
  return caller.empty() || caller.starts_with(kTokenCallerPrefix) ? Reach::kRoots : Reach::kOwner;
}

void ConfineProcess(Confinement confinement) {
  ThisProcess().confinement = std::move(confinement);
  ThisProcess().reach = Reach::kRoots;
}

void NarrowProcessTo(std::string_view caller) {
  if (ThisProcess().reach == Reach::kOwner) ThisProcess().reach = ReachOf(caller);
}

std::vector<std::string> ChildEnvironment(std::string_view caller) {
  const Confinement& confinement = ThisProcess().confinement;
  const nlohmann::json given = {{"home", confinement.home},
                                {"hidden", confinement.hidden},
                                {"roots", confinement.roots},
                                {"owner", ReachOf(caller) == Reach::kOwner}};
  return {fmt::format("{}={}", kVariable, given.dump())};
}

ReachScope::ReachScope(Reach reach) : reach_(reach), outer_(std::exchange(thread_reach, &reach_)) {}

ReachScope::~ReachScope() { thread_reach = outer_; }

Reach CurrentReach() {
  return thread_reach != nullptr ? *thread_reach : ThisProcess().reach.load();
}

std::vector<stdfs::path> ConfinementRoots() { return ThisProcess().confinement.roots; }

Status CheckUnconfined(std::string_view what) {
  if (CurrentReach() == Reach::kAll) return Status::OK();
  return Error("the server refuses {}; use Ladle's command line for that", what);
}

bool IsUnderARoot(const stdfs::path& file) {
  return std::ranges::any_of(ThisProcess().confinement.roots,
                             [&](const stdfs::path& root) { return IsWithin(file, root); });
}

Status CheckReachable(const stdfs::path& file, Touch touch) {
  return CurrentReach() == Reach::kAll ? Status::OK() : ReachableDestination(file, touch).status();
}

Result<stdfs::path> ReachableDestination(const stdfs::path& file, Touch touch, LastLink last) {
  const Reach reach = CurrentReach();
  if (reach == Reach::kAll) return file;
  if (file.native().find('\0') != std::string::npos)
    return Error("the path {} has a NUL in it", Shown(file.native()));
  int links = 0;
  std::error_code error;
  const stdfs::path whole = stdfs::absolute(file, error);
  if (error) return Error("cannot find {}: {}", Shown(file.native()), error.message());
  const bool keeps_last = last == LastLink::kKeep && whole.filename() != "..";
  Result<stdfs::path> found = Destination(keeps_last ? whole.parent_path() : whole, links);
  if (!found.ok()) return At(Shown(file.native()), found.status());
  if (keeps_last) *found /= whole.filename();

  const auto holds_it = [&](const stdfs::path& place) { return IsWithin(*found, place); };
  const auto is_under_it = [&](const stdfs::path& place) { return IsWithin(place, *found); };
  const auto& [home, hidden, roots] = ThisProcess().confinement;
  const stdfs::path embedded = home / "fs";
  if (holds_it(embedded)) return found;
  if (touch == Touch::kLook && is_under_it(embedded)) return found;
  // /proc has the environment and the memory of the server.
  if (holds_it(home) || holds_it("/proc") || std::ranges::any_of(hidden, holds_it) ||
      (touch == Touch::kRemove &&
       (is_under_it(home) || std::ranges::any_of(hidden, is_under_it)))) {
    return Error(
        "the server keeps its own files to itself, and {} leads to them; choose another path",
        file.native());
  }
  if (reach == Reach::kOwner || IsUnderARoot(*found)) return found;
  if (touch == Touch::kLook && std::ranges::any_of(roots, is_under_it)) return found;
  std::vector<std::string_view> names;
  names.reserve(roots.size());
  for (const stdfs::path& root : roots) names.emplace_back(root.native());
  return Error(
      "a token reaches local files only under the server's roots ({}), and {} is outside them; "
      "the server's owner can add one with --root",
      roots.empty() ? "it has none" : fmt::format("{}", fmt::join(names, ", ")), file.native());
}

}  // namespace ladle
