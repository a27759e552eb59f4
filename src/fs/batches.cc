#include "fs/batches.h"

#include <algorithm>
#include <map>

#include "base/parallel.h"

namespace ladle {
namespace {

constexpr size_t kLeastWorthListing = 16;

}  // namespace

bool AnyRemote(std::span<const Location> places) {
  return !std::ranges::all_of(places, &Location::IsLocal);
}

Result<std::vector<Entry>> StatEach(std::span<const Location> places) {
  std::map<std::string, std::vector<size_t>> siblings;
  for (size_t i = 0; i < places.size(); ++i) siblings[places[i].Parent().url].push_back(i);
  std::vector<std::span<const size_t>> calls;
  for (const auto& [url, indexes] : siblings) {
    if (indexes.size() >= kLeastWorthListing && !places[indexes[0]].IsLocal()) {
      calls.emplace_back(indexes);
    } else {
      for (const size_t& index : indexes) calls.emplace_back(&index, 1);
    }
  }
  std::vector<Entry> entries(places.size());
  ARROW_RETURN_NOT_OK(ForEachIndex(calls.size(), AnyRemote(places), [&](size_t call) -> Status {
    const Location& first = places[calls[call][0]];
    if (calls[call].size() == 1) return first.Stat().Value(&entries[calls[call][0]]);
    ARROW_ASSIGN_OR_RAISE(const std::vector<Entry> listed, first.Parent().List());
    for (const size_t index : calls[call]) {
      const std::string name = places[index].Name();
      const auto found = std::ranges::lower_bound(listed, name, {}, &Entry::name);
      entries[index] = found != listed.end() && found->name == name ? *found : Entry{.name = name};
    }
    return Status::OK();
  }));
  return entries;
}

}  // namespace ladle
