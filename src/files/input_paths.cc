#include "files/input_paths.h"

#include <algorithm>

#include "base/parallel.h"
#include "fs/batches.h"
#include "fs/settle.h"

namespace ladle {
namespace {

using Listings = std::vector<std::vector<DataFile>>;

// For a directory to which some other program adds all the time.
constexpr int kMostListings = 4;

Result<std::vector<Location>> FindPaths(const Location& typed) {
  // A name that exists is meant as it stands, even if it looks like a glob.
  ARROW_ASSIGN_OR_RAISE(const auto info, typed.Stat());
  if (info.exists()) return std::vector{typed};
  ARROW_ASSIGN_OR_RAISE(std::vector<Location> paths, Glob(typed));
  std::erase_if(paths, [](const Location& path) {
    const std::string name = path.Name();
    return HoldsNoRows(name) &&
           (HoldsNoRows(name + "/") || !path.Stat().ValueOr(Entry()).is_directory());
  });
  if (paths.empty()) {
    return Error(
        "Input path does not exist: {}{}", typed.url,
        typed.url.starts_with("file:") ? "" : "; for a folder of this machine, write file:///PATH");
  }
  return paths;
}

Result<Listings> ListEach(std::span<const Location> paths, bool recursive) {
  ARROW_ASSIGN_OR_RAISE(const std::vector<Entry> entries, StatEach(paths));
  Listings listings(paths.size());
  ARROW_RETURN_NOT_OK(ForEachIndex(paths.size(), AnyRemote(paths), [&](size_t i) {
    if (!entries[i].exists()) return Status::OK();
    return ListDataFiles(paths[i], entries[i], recursive).Value(&listings[i]);
  }));
  return listings;
}

std::string StampOf(const Result<Listings>& listings) {
  if (!listings.ok()) return listings.status().message();
  std::string stamp;
  for (const std::vector<DataFile>& files : *listings) {
    for (const DataFile& file : files) stamp += file.location.url + file.version.Stamp();
  }
  return stamp;
}

// A reader takes no lock on a server, where it may have no right to write. Instead, two listings
// that agree are whole if no commit was half done at a moment between them.
Result<Listings> ListBetweenCommits(const Location& first,
                                    const std::function<Result<Listings>()>& list,
                                    const std::function<Result<bool>()>& settle) {
  ARROW_RETURN_NOT_OK(first.Stat());  // So as to wait only once for a server that is down.
  Result<Listings> listings = list();
  for (int count = 1;; ++count) {
    ARROW_ASSIGN_OR_RAISE(const bool met_commit, settle());
    const std::string before = StampOf(listings);
    listings = list();
    if (StampOf(listings) == before || (count >= kMostListings && !met_commit)) return listings;
  }
}

}  // namespace

Result<std::vector<DataFile>> FindInputFiles(const Location& typed, bool recursive,
                                             const Journal& journal, const std::stop_token& stop) {
  const auto list = [&]() -> Result<Listings> {
    ARROW_ASSIGN_OR_RAISE(const std::vector<Location> paths, FindPaths(typed));
    return ListEach(paths, recursive);
  };
  const auto settle = [&]() -> Result<bool> {
    ARROW_ASSIGN_OR_RAISE(const Reach reach, ReachOfPattern(typed, recursive));
    return Settle(journal, reach, stop);
  };
  ARROW_RETURN_NOT_OK(SettleOwn(journal, {&typed, 1}, stop));
  ARROW_ASSIGN_OR_RAISE(Listings listings,
                        typed.IsLocal() ? list() : ListBetweenCommits(typed, list, settle));
  std::vector<DataFile> files;
  for (auto& found : listings) std::ranges::move(found, std::back_inserter(files));
  return files;
}

Result<std::vector<DataFile>> FindFilesBy(
    const std::function<Result<std::vector<DataFile>>()>& list, const Location& directory,
    const Journal& journal, const std::stop_token& stop) {
  ARROW_RETURN_NOT_OK(SettleOwn(journal, {&directory, 1}, stop));
  if (directory.IsLocal()) return list();
  const auto listings = [&]() -> Result<Listings> {
    ARROW_ASSIGN_OR_RAISE(std::vector<DataFile> files, list());
    return Listings{std::move(files)};
  };
  const auto settle = [&] { return Settle(journal, {{directory}}, stop); };
  ARROW_ASSIGN_OR_RAISE(Listings found, ListBetweenCommits(directory, listings, settle));
  return std::move(found[0]);
}

Result<Listings> FindFilesIn(std::span<const Location> directories, bool recursive,
                             const Journal& journal, const std::stop_token& stop) {
  const auto list = [&] { return ListEach(directories, recursive); };
  ARROW_RETURN_NOT_OK(SettleOwn(journal, directories, stop));
  if (!AnyRemote(directories)) return list();
  Reach reach = {.places = {directories.begin(), directories.end()}};
  if (recursive) reach.trees = reach.places;
  return ListBetweenCommits(directories[0], list, [&] { return Settle(journal, reach, stop); });
}

}  // namespace ladle
