// The file browser.
#include <algorithm>

#include "base/strings.h"
#include "files/directory.h"
#include "fs/settle.h"
#include "server/console/question.h"
#include "server/console/sample.h"
#include "sqoop2/link_probe.h"
#include "values/numbers.h"

namespace ladle::server {
namespace {

using nlohmann::json;

constexpr size_t kEntriesOnPage = 200;

Result<FileSystems> FileSystemsOf(const Question& question) {
  if (question["link"].empty()) return question.workspace.file_systems;
  ARROW_ASSIGN_OR_RAISE(const sqoop2::Link link, UseLink(question, question["link"]));
  return sqoop2::FileSystemsOf(link, question.workspace.settings);
}

Result<Location> PlaceOf(const Question& question, const FileSystems& file_systems) {
  const std::string path = question["path"];
  ARROW_ASSIGN_OR_RAISE(Location place, file_systems.Resolve(path.empty() ? "/" : path));
  ARROW_RETURN_NOT_OK(Settle(question.workspace.journal, {{place}}, question.stop));
  return place;
}

json EntryJson(const Entry& entry) {
  return {{"name", entry.name},   {"directory", entry.is_directory()},
          {"size", entry.size},   {"modified", entry.modified_nanos / 1'000'000},
          {"owner", entry.owner}, {"permissions", entry.permissions}};
}

// Directories come first.
Status AddEntries(const Question& question, const Location& directory, json& answer) {
  ARROW_ASSIGN_OR_RAISE(std::vector<Entry> entries, directory.List());
  const std::string filter = ToLower(question["filter"]);
  std::erase_if(entries, [&](const Entry& entry) {
    return entry.name.starts_with(kStagingPrefix) ||
           ToLower(entry.name).find(filter) == filter.npos;
  });
  std::ranges::stable_partition(entries, &Entry::is_directory);
  const auto from = ParseInteger(question["from"].empty() ? "0" : question["from"]);
  if (!from || *from < 0) return Error("from must be a whole number, from 0 up");
  json page = json::array();
  for (size_t i = *from; i < entries.size() && page.size() < kEntriesOnPage; ++i)
    page.push_back(EntryJson(entries[i]));
  answer.update(
      {{"entries", std::move(page)}, {"total", entries.size()}, {"page_size", kEntriesOnPage}});
  return Status::OK();
}

}  // namespace

Result<json> DescribePlace(const Question& question) {
  ARROW_ASSIGN_OR_RAISE(const FileSystems file_systems, FileSystemsOf(question));
  ARROW_ASSIGN_OR_RAISE(const Location place, PlaceOf(question, file_systems));
  ARROW_ASSIGN_OR_RAISE(const Entry entry, place.Stat());
  const std::string_view path = place.UrlPath();
  const Result<Location> bare = file_systems.Resolve(path);
  const bool is_default = bare.ok() && bare->url == place.url;
  json answer = {{"url", place.url},
                 {"path", path},
                 {"root", is_default ? "" : place.url.substr(0, place.url.size() - path.size())}};
  if (entry.exists()) answer["entry"] = EntryJson(entry);
  if (entry.is_directory()) ARROW_RETURN_NOT_OK(AddEntries(question, place, answer));
  return answer;
}

Result<json> PreviewFile(const Question& question) {
  ARROW_ASSIGN_OR_RAISE(const FileSystems file_systems, FileSystemsOf(question));
  ARROW_ASSIGN_OR_RAISE(const Location place, PlaceOf(question, file_systems));
  ARROW_ASSIGN_OR_RAISE(const Entry entry, place.Stat());
  if (!entry.is_file()) return Error("{} is not a regular file", place.url);
  const DataFile file = {.location = place, .size = entry.size, .version = {place, entry}};
  // It does not say its own types.
  if (std::holds_alternative<RcFile>(DetectFormat({file}, SqoopText()).ValueOr(Format()))) {
    ARROW_ASSIGN_OR_RAISE(const auto description, DescribeByTable(question, place));
    if (description) return SampleColumns(file, *description);
  }
  return SampleFile(file);
}

}  // namespace ladle::server
