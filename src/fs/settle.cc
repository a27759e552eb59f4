#include "fs/settle.h"

#include <algorithm>
#include <map>

#include "base/parallel.h"
#include "fs/batches.h"
#include "fs/denied.h"
#include "fs/file_systems.h"
#include "fs/glob.h"
#include "fs/record.h"

namespace ladle {
namespace {

using Places = std::map<std::string, Location>;

bool Add(Places& places, const Location& place) { return places.emplace(place.url, place).second; }

std::vector<Location> Listed(const Places& places) {
  std::vector<Location> list;
  for (const auto& [url, place] : places) list.push_back(place);
  return list;
}

// The user can always remove one, as the last way out of a commit that cannot be finished.
bool IsClaim(const Location& place) { return ClaimedName(place.Name()).has_value(); }

Status AddClaimFilesUnder(const Location& tree, std::vector<Location>& files) {
  ARROW_ASSIGN_OR_RAISE(const Entry top, tree.Stat());
  if (!top.is_directory()) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const auto entries, tree.ListTree());
  for (const Entry& entry : entries) {
    // Not one that is itself in a staging directory.
    const size_t last = entry.name.rfind('/') + 1;
    if (entry.name.find(kStagingPrefix) == last && ClaimedName(entry.name.substr(last)))
      files.push_back(tree.Child(entry.name));
  }
  return Status::OK();
}

Result<std::vector<Entry>> StatWhereAllowed(std::span<const Location> files) {
  Result<std::vector<Entry>> entries = StatEach(files);
  if (!IsDenied(entries.status())) return entries;
  entries = std::vector<Entry>(files.size());
  ARROW_RETURN_NOT_OK(InParallel(files.size(), [&](size_t i) {
    const Status looked = files[i].Stat().Value(&(*entries)[i]);
    return IsDenied(looked) ? Status::OK() : looked;
  }));
  return entries;
}

Result<std::vector<Location>> FindClaimFiles(const Reach& reach) {
  Places possible;
  for (const Location& place : reach.places) {
    if (place.IsLocal() || IsClaim(place)) continue;
    for (Location up = place; Add(possible, ClaimFile(up)); up = up.Parent())
      Add(possible, ClaimFile(up.Parent(), up.Name()));
  }
  const std::vector<Location> candidates = Listed(possible);
  // A bucket's policy may keep the user out of the directories above.
  ARROW_ASSIGN_OR_RAISE(const auto entries, StatWhereAllowed(candidates));
  Places found;
  for (size_t i = 0; i < candidates.size(); ++i) {
    if (entries[i].exists()) Add(found, candidates[i]);
  }
  std::vector<std::vector<Location>> under(reach.trees.size());
  ARROW_RETURN_NOT_OK(ForEachIndex(under.size(), AnyRemote(reach.trees), [&](size_t i) {
    return reach.trees[i].IsLocal() ? Status::OK() : AddClaimFilesUnder(reach.trees[i], under[i]);
  }));
  for (const auto& files : under) {
    for (const Location& file : files) Add(found, file);
  }
  return Listed(found);
}

Result<bool> Concerns(const Claim& claim, const Reach& reach) {
  const std::string name = *ClaimedName(claim.file.Name());
  if (!name.empty()) return HasSayOver(claim, claim.directory().Child(name));
  const std::string inside = claim.directory().Child("").url;
  bool is_above_any = false;
  for (const Location& place : reach.places) {
    if (!place.Child("").url.starts_with(inside)) continue;
    is_above_any = true;
    ARROW_ASSIGN_OR_RAISE(const bool has_say, HasSayOver(claim, place));
    if (has_say) return true;
  }
  return !is_above_any;
}

}  // namespace

std::vector<Location> ClaimedAmong(const Location& directory, std::span<const Entry> entries) {
  std::vector<Location> places;
  for (const Entry& entry : entries) {
    if (const auto name = ClaimedName(entry.name))
      places.push_back(name->empty() ? directory : directory.Child(*name));
  }
  return places;
}

Result<Reach> ReachOfPattern(const Location& pattern, bool recursive) {
  Reach reach = {.places = {pattern}};
  if (pattern.IsLocal()) return reach;
  Location fixed = pattern;
  while (HasWildcard(fixed.UrlPath())) fixed = fixed.Parent();
  // The calls below would hide that the server is down.
  if (fixed.url != pattern.url) ARROW_RETURN_NOT_OK(fixed.Stat());
  for (Location level = pattern; HasWildcard(level.UrlPath()); level = level.Parent()) {
    // What is wrong with the pattern is for its reader to say.
    for (const GlobMatch& match : GlobEntries(level).ValueOr(std::vector<GlobMatch>())) {
      if (match.entry.is_directory()) reach.places.push_back(match.location);
    }
    for (const Location& parent : Glob(level.Parent()).ValueOr(std::vector<Location>())) {
      const auto entries = parent.List().ValueOr(std::vector<Entry>());
      std::ranges::move(ClaimedAmong(parent, entries), std::back_inserter(reach.places));
    }
    if (recursive && level.url == pattern.url) reach.trees = reach.places;
  }
  if (recursive && reach.trees.empty()) reach.trees = {pattern};
  return reach;
}

Result<std::vector<Claim>> FindClaims(const Reach& reach) {
  ARROW_ASSIGN_OR_RAISE(const std::vector<Location> files, FindClaimFiles(reach));
  std::vector<Claim> claims;
  for (const Location& file : files) {
    ARROW_ASSIGN_OR_RAISE(std::optional<Claim> claim, Claim::Read(file));
    if (!claim) continue;
    ARROW_ASSIGN_OR_RAISE(const bool concerns, Concerns(*claim, reach));
    if (concerns) claims.push_back(std::move(*claim));
  }
  return claims;
}

Status SettleOwn(const Journal& journal, std::span<const Location> places,
                 const std::stop_token& stop) {
  std::vector<std::string> urls;
  for (const Location& place : places) {
    if (!IsClaim(place)) urls.push_back(place.url);
  }
  return RecoverRemote(journal, urls, stop);
}

Result<bool> Settle(const Journal& journal, const Reach& reach, const std::stop_token& stop) {
  ARROW_RETURN_NOT_OK(SettleOwn(journal, reach.places, stop));
  ARROW_ASSIGN_OR_RAISE(const std::vector<Claim> claims, FindClaims(reach));
  bool has_any = false;
  for (const Claim& claim : claims) {
    // Until there is a record, the target is as it was.
    ARROW_ASSIGN_OR_RAISE(const Entry record, NoteIn(claim.desk(), kRecordNote).Stat());
    if (record.size == 0) continue;
    has_any = true;
    ARROW_RETURN_NOT_OK(SettleClaim(claim, {}, journal.lease, stop));
  }
  return has_any;
}

}  // namespace ladle
