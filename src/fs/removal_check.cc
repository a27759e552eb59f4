#include "fs/removal_check.h"

#include <set>
#include <string>
#include <tuple>

#include "fs/attributes.h"
#include "fs/batches.h"
#include "fs/denied.h"
#include "fs/staging.h"

namespace ladle {
namespace {

constexpr int kStickyBit = 01000;

// Writes beside `place`, since only the server knows the user's groups. Gives its name for the
// user.
Result<std::string> TryBeside(const Location& place, Run& run) {
  ARROW_ASSIGN_OR_RAISE(const Location trial, MakeStagingDirectory(place, run));
  ARROW_ASSIGN_OR_RAISE(const Entry made, trial.Stat());
  ARROW_RETURN_NOT_OK(trial.Remove());
  return made.owner;
}

Status TryRights(const Location& place, const Entry& entry, Run& run) {
  ARROW_ASSIGN_OR_RAISE(const std::string user, TryBeside(place, run));
  ARROW_ASSIGN_OR_RAISE(const Entry parent, place.Parent().Stat());
  Attributes* attributes = place.file_system->attributes();
  if (attributes != nullptr && (parent.permissions & kStickyBit) != 0 && user != parent.owner &&
      user != entry.owner) {
    // That leaves the superuser, who alone may also do this, which changes nothing.
    ARROW_RETURN_NOT_OK(attributes->SetPermissions(place, entry.permissions & ~kHasAclBit));
  }
  if (!entry.is_directory()) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const auto children, place.List());
  return children.empty() ? Status::OK() : TryBeside(place.Child(children[0].name), run).status();
}

}  // namespace

Status CheckRemovalRights(std::span<const Location> places, Run& run) {
  ARROW_ASSIGN_OR_RAISE(const auto entries, StatEach(places));
  // One stands for all that are alike, as a table's partitions mostly are.
  std::set<std::tuple<std::string, std::string, int>> tried;
  for (size_t i = 0; i < places.size(); ++i) {
    const Entry& entry = entries[i];
    if (!entry.exists() || !tried.emplace(entry.owner, entry.group, entry.permissions).second)
      continue;
    const Status outcome = TryRights(places[i], entry, run);
    if (IsDenied(outcome)) return At("cannot remove " + places[i].url, outcome);
  }
  return Status::OK();
}

}  // namespace ladle
