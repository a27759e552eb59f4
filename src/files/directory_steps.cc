#include "files/directory_steps.h"

namespace ladle {
namespace {

using Json = nlohmann::json;

// Only the process that made it compares it, since recovery checks nothing.
Result<size_t> Fingerprint(const Location& directory) {
  ARROW_ASSIGN_OR_RAISE(const auto entries, ListEntries(directory, /*recursive=*/true));
  std::string stamps;
  for (const Entry& entry : entries) stamps += StampOf(entry);
  return std::hash<std::string>()(stamps);
}

}  // namespace

Result<Step> UnchangedStep(const Location& directory) {
  ARROW_ASSIGN_OR_RAISE(const size_t fingerprint, Fingerprint(directory));
  return Step{"unchanged", {{"path", directory.url}, {"fingerprint", fingerprint}}};
}

Result<std::vector<Entry>> ListEntries(const Location& directory, bool recursive) {
  ARROW_ASSIGN_OR_RAISE(auto entries, recursive ? directory.ListTree() : directory.List());
  std::erase_if(entries, [](const Entry& entry) {
    return entry.name.find(kStagingPrefix) != std::string::npos;
  });
  return entries;
}

std::string StampOf(const Entry& file) {
  return fmt::format("{}/{}/{}", file.name, file.size, file.modified_nanos);
}

void AddDirectoryStepHandlers(const FileSystems& file_systems, Journal& journal) {
  const auto check_unchanged = [&file_systems](const Json& detail) -> Status {
    ARROW_ASSIGN_OR_RAISE(const Location directory,
                          file_systems.Resolve(detail.at("path").get_ref<const std::string&>()));
    ARROW_ASSIGN_OR_RAISE(const size_t fingerprint, Fingerprint(directory));
    if (fingerprint == detail.at("fingerprint").get<size_t>()) return Status::OK();
    return Transient(Error("{} was changed while it was being merged; try again", directory.url));
  };
  journal.handlers["unchanged"] = {.check = check_unchanged,
                                   .apply = [](const Json&) { return Status::OK(); }};
}

}  // namespace ladle
