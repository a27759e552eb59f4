#include "files/directory_steps.h"

#include <algorithm>
#include <optional>

#include "files/part_name.h"
#include "fs/steps.h"

namespace ladle {
namespace {

using Json = nlohmann::json;

// Such as the directory of large objects, whose names the rows hold.
Status MoveUnderOwnName(const Location& from, bool is_directory, const Location& to,
                        const std::function<Status(const Json&)>& move) {
  if (!is_directory) return move(MoveStep(from, to).detail);
  ARROW_ASSIGN_OR_RAISE(const auto entries, ListEntries(from));
  for (const Entry& entry : entries) {
    const std::string name = entry.name;
    ARROW_RETURN_NOT_OK(
        MoveUnderOwnName(from.Child(name), entry.is_directory(), to.Child(name), move));
  }
  return Status::OK();
}

// After a crash it goes on with the files that are left.
Status Append(const Location& staged, const Location& target, std::string_view base_name,
              const std::function<Status(const Json&)>& move) {
  uint64_t next = 0;
  ARROW_ASSIGN_OR_RAISE(const auto present, ListEntries(target));
  for (const Entry& entry : present) {
    const std::string name = entry.name;
    if (const auto part = PartName::Of(name, base_name)) next = std::max(next, part->number + 1);
  }
  ARROW_ASSIGN_OR_RAISE(const auto entries, ListEntries(staged));
  for (const Entry& entry : entries) {
    const std::string name = entry.name;
    const std::optional<PartName> part = PartName::Of(name, base_name);
    const std::string renamed =
        part ? fmt::format("{}{:05}{}", part->before, next++, part->extension) : name;
    ARROW_RETURN_NOT_OK(
        MoveUnderOwnName(staged.Child(name), entry.is_directory(), target.Child(renamed), move));
  }
  return Status::OK();
}

// Only the process that made it compares it, since recovery checks nothing.
Result<size_t> Fingerprint(const Location& directory) {
  ARROW_ASSIGN_OR_RAISE(const auto entries, ListEntries(directory, /*recursive=*/true));
  std::string stamps;
  for (const Entry& entry : entries) stamps += StampOf(entry);
  return std::hash<std::string>()(stamps);
}

}  // namespace

std::vector<Step> AppendSteps(const Location& staged, const Location& target,
                              std::string_view base_name) {
  // The second can fail half way, which a commit's first step must not.
  return {MakeDirectoryStep(target),
          {"append", {{"from", staged.url}, {"to", target.url}, {"base_name", base_name}}}};
}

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
  const auto resolve = [&file_systems](const Json& detail, const char* key) {
    return file_systems.Resolve(detail.at(key).get_ref<const std::string&>());
  };
  const auto appending = [resolve](const std::function<Status(const Json&)>& move) {
    return [=](const Json& detail) -> Status {
      ARROW_ASSIGN_OR_RAISE(const Location from, resolve(detail, "from"));
      ARROW_ASSIGN_OR_RAISE(const Location to, resolve(detail, "to"));
      return Append(from, to, detail.at("base_name").get_ref<const std::string&>(), move);
    };
  };
  const StepHandler move = journal.handlers.at("move");
  journal.handlers["append"] = {.check = appending(move.check), .apply = appending(move.apply)};

  const auto check_unchanged = [resolve](const Json& detail) -> Status {
    ARROW_ASSIGN_OR_RAISE(const Location directory, resolve(detail, "path"));
    ARROW_ASSIGN_OR_RAISE(const size_t fingerprint, Fingerprint(directory));
    if (fingerprint == detail.at("fingerprint").get<size_t>()) return Status::OK();
    return Transient(Error("{} was changed while it was being merged; try again", directory.url));
  };
  journal.handlers["unchanged"] = {.check = check_unchanged,
                                   .apply = [](const Json&) { return Status::OK(); }};
}

}  // namespace ladle
