#include "fs/unclaimed.h"

#include <algorithm>

#include "base/parallel.h"
#include "fs/batches.h"
#include "fs/file_version.h"
#include "fs/mover.h"

namespace ladle {
namespace {

using Json = nlohmann::json;
using Kind = FileStep::Kind;

// By the index of a step that moves file by file: the time of the newest one.
constexpr const char* kNewest = "newest";

// Of what each step would remove, move or replace.
Result<std::vector<std::string>> StampsOf(std::span<const FileStep> steps) {
  std::vector<Location> places;
  for (const FileStep& step : steps) {
    places.push_back(step.has_source() ? step.from : step.to);
    places.push_back(step.to);
  }
  ARROW_ASSIGN_OR_RAISE(const auto entries, StatEach(places));
  std::vector<std::string> stamps(steps.size());
  for (size_t i = 0; i < places.size(); ++i)
    stamps[i / 2] += FileVersion(places[i], entries[i]).Stamp();
  return stamps;
}

// A file that is moved by itself has no name here.
Result<std::vector<Entry>> FilesOf(const Location& place) {
  ARROW_ASSIGN_OR_RAISE(Entry entry, place.Stat());
  if (!entry.is_file()) return place.ListTree();
  entry.name.clear();
  return std::vector{std::move(entry)};
}

// What has changed at its two ends may be its own work.
Status FinishMove(const FileStep& move, int64_t newest_nanos) {
  ARROW_ASSIGN_OR_RAISE(const auto files, FilesOf(move.from));
  ARROW_RETURN_NOT_OK(InParallel(files.size(), [&](size_t i) -> Status {
    if (files[i].modified_nanos > newest_nanos) return Status::OK();
    const std::string& name = files[i].name;
    const Location from = name.empty() ? move.from : move.from.Child(name);
    const Location to = name.empty() ? move.to : move.to.Child(name);
    ARROW_ASSIGN_OR_RAISE(const Entry copy, to.Stat());
    if (!copy.exists()) return from.MoveTo(to);
    return copy.size == files[i].size ? from.Remove() : Status::OK();
  }));
  ARROW_ASSIGN_OR_RAISE(const auto others, FilesOf(move.from));
  // For the empty directories.
  return others.empty() ? Mover().Apply(move) : Status::OK();
}

}  // namespace

Result<Json> RecordUnclaimed(std::span<const FileStep> steps) {
  ARROW_ASSIGN_OR_RAISE(const auto stamps, StampsOf(steps));
  Json record = {{"steps", ToJson(steps)}, {"stamps", stamps}, {kNewest, Json::object()}};
  for (size_t i = 0; i < steps.size(); ++i) {
    if (steps[i].kind != Kind::kMove || steps[i].to.file_system->has_renames()) continue;
    ARROW_ASSIGN_OR_RAISE(const auto files, FilesOf(steps[i].from));
    if (!files.empty()) {
      record[kNewest][std::to_string(i)] =
          std::ranges::max(files, {}, &Entry::modified_nanos).modified_nanos;
    }
  }
  return record;
}

Status FinishUnclaimed(const Json& record, const Resolver& resolve) {
  ARROW_ASSIGN_OR_RAISE(const auto steps, FileStepsOf(record.at("steps"), resolve));
  ARROW_ASSIGN_OR_RAISE(const std::vector<std::string> stamps, StampsOf(steps));
  const Json newest = record.value(kNewest, Json::object());
  std::vector<FileStep> wanted;
  for (size_t i = 0; i < steps.size(); ++i) {
    if (const auto time = newest.find(std::to_string(i)); time != newest.end()) {
      ARROW_RETURN_NOT_OK(Mover().Apply(std::exchange(wanted, {})));
      ARROW_RETURN_NOT_OK(FinishMove(steps[i], *time));
    } else if (steps[i].kind == Kind::kMakeDirectory || record.at("stamps").at(i) == stamps[i]) {
      wanted.push_back(steps[i]);
    }
  }
  return Mover().Apply(wanted);
}

}  // namespace ladle
