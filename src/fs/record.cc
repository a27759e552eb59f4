#include "fs/record.h"

#include <algorithm>
#include <set>

#include "base/strings.h"
#include "fs/file_systems.h"
#include "fs/mover.h"
#include "fs/whole_file.h"

namespace ladle {
namespace {

using Json = nlohmann::json;
using Kind = FileStep::Kind;

constexpr int kStickyBit = 01000;
// An object store gives some times in whole seconds.
constexpr int64_t kSecondNanos = 1'000'000'000;

Result<Location> Within(const Claim& claim, const std::string& name) {
  if (name.empty()) return claim.directory();
  const auto leads_astray = [](std::string_view part) {
    return part.empty() || part == "." || part == ".." || part.find('\0') != part.npos;
  };
  if (std::ranges::any_of(SplitOn(name, '/'), leads_astray))
    return Error("it names the path {}", Shown(name));
  return claim.directory().Child(name);
}

// Data may come only out of staging, and go only where the claim's name says.
Status CheckConfined(const Claim& claim, std::span<const FileStep> steps) {
  const bool claims_all = claim.file.url == ClaimFile(claim.directory()).url;
  std::set<std::string> tops = {claim.desk_name};
  for (const FileStep& step : steps) {
    const std::string top = TopOf(claim.directory(), step.to);
    const bool only_adds = step.kind == Kind::kGraft || step.kind == Kind::kAppend;
    const bool is_claimed =
        claims_all ? !top.empty() || only_adds
                   : !top.empty() && ClaimFile(claim.directory(), top).url == claim.file.url;
    if (!is_claimed) return Error("it would change {}", step.to.url);
    tops.insert(top);
    if (!step.has_source()) continue;
    const std::string staging = TopOf(claim.directory(), step.from);
    if (!staging.starts_with(kStagingPrefix) || step.from.Parent().url == claim.directory().url)
      return Error("it would move {}", step.from.url);
    tops.insert(staging);
    if (!top.empty()) continue;
    ARROW_ASSIGN_OR_RAISE(const auto scions, step.from.List());
    for (const Entry& scion : scions) tops.insert(scion.name);
  }
  for (const std::string& top : tops) {
    const Location place = claim.directory().Child(top);
    ARROW_ASSIGN_OR_RAISE(const bool has_say, top.empty() ? true : HasSayOver(claim, place));
    if (!has_say) return Error("it is {}'s, and {} is not", claim.owner, place.url);
  }
  return Status::OK();
}

struct Record {
  std::vector<FileStep> steps;
  int64_t written_nanos = 0;  // By the server's clock.
};

// Nothing unless it was written whole, as no step begins before that.
Result<std::optional<Record>> ReadRecord(const Claim& claim, const Takeover& takeover) {
  const Location file = NoteIn(claim.desk(), kRecordNote);
  ARROW_ASSIGN_OR_RAISE(const Entry entry, file.Stat());
  if (entry.size == 0) return std::nullopt;
  ARROW_ASSIGN_OR_RAISE(const std::string text, ReadWhole(file));
  const Json list = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (list.is_discarded()) return std::nullopt;
  if (takeover.trusted) return Record{*takeover.trusted, entry.modified_nanos};
  const auto steps =
      FileStepsOf(list, [&](const std::string& name) { return Within(claim, name); });
  const Status confined = steps.ok() ? CheckConfined(claim, *steps) : steps.status();
  if (confined.ok()) return Record{*steps, entry.modified_nanos};
  return Error("its record is not followed, as {}; remove {}", confined.message(), claim.file.url);
}

// Whether the step has yet to remove a directory, in which some other program has written since.
Result<bool> IsOvertaken(const FileStep& step, int64_t since_nanos) {
  if (step.kind == Kind::kReplace) {
    ARROW_ASSIGN_OR_RAISE(const Entry staged, step.from.Stat());
    ARROW_ASSIGN_OR_RAISE(const Entry old, PlaceForOld(step.from).Stat());
    if (!staged.exists() || old.exists()) return false;
  } else if (step.kind != Kind::kRemove) {
    return false;
  }
  ARROW_ASSIGN_OR_RAISE(const Entry target, step.to.Stat());
  if (!target.is_directory()) return false;
  ARROW_ASSIGN_OR_RAISE(const auto files, step.to.ListTree());
  if (!step.to.file_system->has_renames()) since_nanos += kSecondNanos;
  return std::ranges::any_of(files, [&](const Entry& file) {
    return file.modified_nanos > since_nanos && file.name.find(kStagingPrefix) == std::string::npos;
  });
}

Result<std::vector<FileStep>> StillWanted(const Record& record) {
  std::vector<FileStep> steps;
  for (const FileStep& step : record.steps) {
    ARROW_ASSIGN_OR_RAISE(const bool is_overtaken, IsOvertaken(step, record.written_nanos));
    if (!is_overtaken) steps.push_back(step);
  }
  return steps;
}

Status Close(const Claim& claim, Hold& hold) {
  ARROW_RETURN_NOT_OK(hold.Release());
  // Only now, as the desk tells how far the steps have got. Litter is no reason to stop.
  std::ignore = claim.desk().Remove();
  return Status::OK();
}

// The note tells the first host that its watermark must stay, so the desk is left for it.
Status CallOff(const Claim& claim, Hold& hold) {
  if (!claim.is_signed()) return Close(claim, hold);
  ARROW_RETURN_NOT_OK(hold.Check());
  ARROW_RETURN_NOT_OK(WriteWhole(NoteIn(claim.desk(), kCalledOffNote), ""));
  return hold.Release();
}

Status TakeOver(const Claim& claim, const Takeover& takeover, Hold& hold) {
  ARROW_ASSIGN_OR_RAISE(const Entry called_off, NoteIn(claim.desk(), kCalledOffNote).Stat());
  if (called_off.exists()) return hold.Release();
  ARROW_ASSIGN_OR_RAISE(std::optional<Record> record, ReadRecord(claim, takeover));
  const bool is_late = !record && takeover.goes_on && takeover.trusted;
  if (is_late) {
    ARROW_ASSIGN_OR_RAISE(const Entry claimed, claim.file.Stat());
    record = {*takeover.trusted, claimed.modified_nanos};
  }
  if (!record) return CallOff(claim, hold);
  ARROW_ASSIGN_OR_RAISE(const std::vector<FileStep> steps, StillWanted(*record));
  if (steps.empty()) return CallOff(claim, hold);
  if (is_late) ARROW_RETURN_NOT_OK(WriteRecord(claim, steps));
  ARROW_RETURN_NOT_OK(Mover({.fence = [&] { return hold.Check(); }}).Apply(steps));
  return Close(claim, hold);
}

}  // namespace

Status WriteRecord(const Claim& claim, std::span<const FileStep> steps) {
  const Json list = ToJson(steps, claim.directory().Child("").url);
  try {
    return WriteWhole(NoteIn(claim.desk(), kRecordNote), list.dump());
  } catch (const Json::type_error&) {
    return Error("a name under {} is not UTF-8, which a server needs", claim.directory().url);
  }
}

Result<bool> HasSayOver(const Claim& claim, const Location& place) {
  const std::string top = TopOf(claim.directory(), place);
  if (top.empty()) return true;
  ARROW_ASSIGN_OR_RAISE(const Entry directory, claim.directory().Stat());
  if ((directory.permissions & kStickyBit) == 0 || directory.owner == claim.owner) return true;
  ARROW_ASSIGN_OR_RAISE(const Entry entry, claim.directory().Child(top).Stat());
  return !entry.exists() || entry.owner == claim.owner;
}

Result<bool> SettleClaim(const Claim& claim, const Takeover& takeover, Hold::Lease lease,
                         const std::stop_token& stop) {
  const auto hold = Hold::Inherit(claim, takeover.is_known_dead, lease, stop);
  const Status settled =
      hold.ok() && *hold != nullptr ? TakeOver(claim, takeover, **hold) : hold.status();
  if (settled.IsCancelled()) return settled;
  ARROW_RETURN_NOT_OK(At(
      fmt::format("cannot finish the commit{} that was cut off in {}",
                  claim.owner.empty() ? "" : " of the user " + claim.owner, claim.directory().url),
      settled));
  ARROW_ASSIGN_OR_RAISE(const Entry called_off, NoteIn(claim.desk(), kCalledOffNote).Stat());
  return called_off.exists();
}

}  // namespace ladle
