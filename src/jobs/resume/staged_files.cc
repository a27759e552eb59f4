#include "jobs/resume/staged_files.h"

#include <set>

#include "base/parallel.h"
#include "fs/file_version.h"
#include "fs/staging.h"
#include "jobs/resume/identity.h"

namespace ladle {
namespace {

bool IsWithin(Location file, const Location& staging, const std::set<std::string>& urls) {
  for (; file.url != staging.url; file = file.Parent()) {
    if (urls.contains(file.url)) return true;
  }
  return false;
}

}  // namespace

Result<uint64_t> StampOfStaged(std::span<const std::string> urls, const FileSystems& file_systems) {
  std::string stamps;
  for (const std::string& url : urls) {
    ARROW_ASSIGN_OR_RAISE(const Location place, file_systems.Resolve(url));
    ARROW_ASSIGN_OR_RAISE(const Entry entry, place.Stat());
    stamps += url;
    if (entry.is_file()) stamps += FileVersion(place, entry).Stamp();
    if (!entry.is_directory()) continue;
    ARROW_ASSIGN_OR_RAISE(const auto files, place.ListTree());
    for (const Entry& file : files) stamps += file.name + FileVersion(place, file).Stamp();
  }
  return Fingerprint(stamps);
}

Result<std::vector<Receipt>> KeepWhole(std::vector<KeptReceipt> kept, const Sink& sink,
                                       const Run& run, const FileSystems& file_systems) {
  const auto resolve = [&](const std::string& url) { return file_systems.Resolve(url); };
  ARROW_ASSIGN_OR_RAISE(const auto directories, StagingDirectoriesOf(run, resolve));
  const bool is_remote = !directories.empty() && !directories[0].IsLocal();
  std::vector<uint64_t> stamps(kept.size());
  ARROW_RETURN_NOT_OK(ForEachIndex(kept.size(), is_remote, [&](size_t i) {
    return StampOfStaged(sink.StagedFiles(kept[i].receipt), file_systems).Value(&stamps[i]);
  }));
  std::vector<Receipt> whole;
  std::set<std::string> needed;
  for (size_t i = 0; i < kept.size(); ++i) {
    if (stamps[i] != kept[i].stamp) continue;
    for (std::string& url : sink.StagedFiles(kept[i].receipt)) needed.insert(std::move(url));
    whole.push_back(std::move(kept[i].receipt));
  }
  for (const Location& staging : directories) {
    ARROW_ASSIGN_OR_RAISE(const auto entries, staging.ListTree());
    for (const Entry& entry : entries) {
      const Location file = staging.Child(entry.name);
      if (!IsWithin(file, staging, needed)) ARROW_RETURN_NOT_OK(file.Remove());
    }
  }
  return whole;
}

}  // namespace ladle
