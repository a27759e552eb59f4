#include "cli/fs/destination.h"

#include <algorithm>
#include <filesystem>
#include <utility>
#include <vector>

#include "engine/run.h"
#include "fs/batches.h"
#include "fs/steps.h"

namespace ladle::fs_shell {

Result<Item> FindDestination(const Shell& shell, const std::string& typed, Side side) {
  if (side == Side::kLocal || !IsPattern(typed)) return shell.Look(typed, side);
  ARROW_ASSIGN_OR_RAISE(std::vector<Item> matches, shell.Expand(typed));
  if (matches.size() > 1) return Item{.shown = typed}.Problem("Too many matches");
  return std::move(matches.front());
}

Status CheckDestination(const Item& destination, const std::string& typed, size_t sources) {
  if (destination.is_directory()) return Status::OK();
  if (destination.exists()) {
    return sources > 1 ? destination.Problem("Is not a directory") : Status::OK();
  }
  if (sources > 1) return destination.Missing();
  ARROW_ASSIGN_OR_RAISE(const Item parent, Item::Look(destination.location.Parent(), typed));
  if (parent.is_directory() && !typed.ends_with('/') && !typed.ends_with("/.")) return Status::OK();
  return parent.Problem(fmt::format("No such file or directory: `{}'", destination.location.url));
}

Item FindAmong(const std::vector<Item>& children, const Item& directory, const std::string& name) {
  const auto found = std::ranges::lower_bound(
      children, name, {}, [](const Item& child) -> const std::string& { return child.entry.name; });
  return found != children.end() && found->entry.name == name ? *found
                                                              : directory.Child({.name = name});
}

Result<std::vector<Item>> TargetsOf(const Shell& shell, std::span<const Item> sources,
                                    const Item& destination) {
  if (!destination.is_directory()) return std::vector(sources.size(), destination);
  std::vector<Location> places;
  for (const Item& source : sources) {
    places.push_back(destination.location.Child(source.location.Name()));
  }
  if (AnyRemote(places)) ARROW_RETURN_NOT_OK(shell.Settle({places}));
  ARROW_ASSIGN_OR_RAISE(std::vector<Entry> entries, StatEach(places));
  std::vector<Item> targets;
  for (size_t i = 0; i < places.size(); ++i) {
    entries[i].name = places[i].Name();
    targets.push_back(destination.Child(std::move(entries[i])));
  }
  return targets;
}

Status Rename(const Shell& shell, const Item& source, const Location& target) {
  ARROW_RETURN_NOT_OK(shell.workspace().file_systems.CheckRemovable(source.location));
  if (!target.IsLocal() && target.file_system->has_renames()) return source.location.MoveTo(target);
  return Run(shell.workspace().journal).Commit({MoveStep(source.location, target)});
}

bool IsWithin(const Location& inner, const Location& outer) {
  if (!inner.IsLocal() || !outer.IsLocal()) {
    return inner.url == outer.url || inner.url.starts_with(outer.Child("").url);
  }
  std::error_code ignored;  // The copy itself reports a path that cannot be reached.
  const std::filesystem::path relative =
      std::filesystem::weakly_canonical(inner.path, ignored)
          .lexically_relative(std::filesystem::weakly_canonical(outer.path, ignored));
  return !relative.empty() && *relative.begin() != "..";
}

}  // namespace ladle::fs_shell
