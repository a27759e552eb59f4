// Finds the commits that are under way at a place, or were cut off there, and sees them ended.
#pragma once

#include <span>
#include <stop_token>
#include <vector>

#include "engine/run.h"
#include "fs/claim.h"

namespace ladle {

struct Reach {
  // What a command reads or changes, with the files directly in each.
  std::vector<Location> places;
  // Those of them that it reads or changes at any depth.
  std::vector<Location> trees = {};
};

// The places that the claims in a listing of `directory` are about.
std::vector<Location> ClaimedAmong(const Location& directory, std::span<const Entry> entries);

// For a glob, with what it would match once no commit is half done.
Result<Reach> ReachOfPattern(const Location& pattern, bool recursive);

// The claims on the remote places, and on the directories above them.
Result<std::vector<Claim>> FindClaims(const Reach& reach);

// Call it before looking at what a place holds. It waits for the commits that have begun there, on
// any host, and finishes those of dead runs. Returns whether other homes had any.
Result<bool> Settle(const Journal& journal, const Reach& reach, const std::stop_token& stop = {});

// The part of that which takes only Ladle's own store.
Status SettleOwn(const Journal& journal, std::span<const Location> places,
                 const std::stop_token& stop = {});

}  // namespace ladle
