#include "fs/claim.h"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <limits>

#include <unistd.h>

#include "base/interrupt.h"
#include "base/local_file.h"
#include "base/strings.h"
#include "engine/run.h"
#include "fs/file_systems.h"
#include "fs/whole_file.h"
#include "values/numbers.h"

namespace ladle {
namespace {

constexpr std::string_view kClaim = "claim";
constexpr std::string_view kUnknown = "unknown-";
constexpr size_t kLongestName = 200;
constexpr int64_t kLargestFile = 1024;
constexpr int kMostHeirs = 100;
constexpr int kSignsPerLease = 10;
constexpr int kLooksPerLease = 100;

std::chrono::nanoseconds SinceBoot() {
  timespec now = {};
  clock_gettime(CLOCK_BOOTTIME, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

// The same for all processes that see each other's ids. Empty if that cannot be told.
const std::string& Machine() {
  static const std::string machine = [] {
    std::error_code error;
    const std::string space = std::filesystem::read_symlink("/proc/self/ns/pid", error);
    const Result<std::string> boot = ReadSmallFile("/proc/sys/kernel/random/boot_id");
    if (error || !boot.ok()) return std::string();
    return fmt::format("{:016x}", std::hash<std::string>()(*boot + space));
  }();
  return machine;
}

bool HasEndedHere(std::string_view holder) {
  const std::vector<std::string_view> words = SplitOn(holder, '-');
  if (Machine().empty() || words.size() != 3 || words[0] != Machine()) return false;
  const uint64_t id = ParseUnsigned(words[1]).value_or(0);
  return id > 0 && id <= std::numeric_limits<pid_t>::max() &&
         kill(static_cast<pid_t>(id), 0) != 0 && errno == ESRCH;
}

bool IsPlain(std::string_view word) {
  return !word.empty() && word.size() <= kLongestName &&
         word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-.") == word.npos;
}

std::string StampOf(const Entry& file) {
  return fmt::format("{}/{}/{}", file.identity, file.size, file.modified_nanos);
}

// A claim, or an heir's declaration.
struct Signature {
  std::string holder;
  std::string desk_name;
  std::string owner;
};

// ReadWhole() would refuse garbage that looks like UTF-16.
Result<std::string> BytesOf(const Location& file) {
  ARROW_ASSIGN_OR_RAISE(const InputFile input, file.Open());
  ARROW_ASSIGN_OR_RAISE(const auto bytes, input->ReadAt(0, kLargestFile, /*may_be_short=*/true));
  return bytes->ToString();
}

// One that is unfinished or garbled has a holder all the same, who gives no sign of life.
Result<std::optional<Signature>> ReadSignature(const Location& file) {
  ARROW_ASSIGN_OR_RAISE(const Entry entry, file.Stat());
  if (!entry.exists()) return std::nullopt;
  const bool is_readable = entry.is_file() && entry.size > 0 && entry.size <= kLargestFile;
  const Result<std::string> text = is_readable ? BytesOf(file) : std::string();
  if (!text.ok()) {
    ARROW_ASSIGN_OR_RAISE(const Entry later, file.Stat());
    if (StampOf(later) == StampOf(entry)) return text.status();
    return ReadSignature(file);
  }
  const std::vector<std::string_view> lines = SplitOn(*text, '\n');
  if (lines.size() == 3 && IsPlain(lines[0]) && IsPlain(lines[1]) &&
      lines[1].starts_with(kStagingPrefix)) {
    return Signature{std::string(lines[0]), std::string(lines[1]), entry.owner};
  }
  const std::string unknown =
      fmt::format("{}{:016x}", kUnknown, std::hash<std::string>()(file.Name() + StampOf(entry)));
  return Signature{unknown, std::string(kStagingPrefix) + unknown, entry.owner};
}

// A request that is sent again can find the file that it has made.
Result<bool> Sign(const Location& file, const std::string& holder, const Claim& claim) {
  ARROW_ASSIGN_OR_RAISE(const bool is_new,
                        file.CreateNew(fmt::format("{}\n{}\n", holder, claim.desk_name)));
  if (is_new) return true;
  ARROW_ASSIGN_OR_RAISE(const auto found, ReadSignature(file));
  return found && found->holder == holder;
}

Location HeirFile(const Claim& claim, const std::string& holder) {
  return NoteIn(claim.desk(), "heir-of-" + holder);
}

Location SignOfLife(const Claim& claim, const std::string& holder) {
  return NoteIn(claim.desk(), "alive-" + holder);
}

Result<bool> Stands(const Claim& claim) {
  ARROW_ASSIGN_OR_RAISE(const auto found, ReadSignature(claim.file));
  return found && found->holder == claim.holder;
}

// The holder, or the last of its heirs.
Result<std::string> LatestHolder(const Claim& claim) {
  std::string holder = claim.holder;
  for (int count = 0; count < kMostHeirs; ++count) {
    ARROW_ASSIGN_OR_RAISE(const auto heir, ReadSignature(HeirFile(claim, holder)));
    if (!heir) return holder;
    holder = heir->holder;
  }
  return Error("{} has been taken over {} times; remove it", claim.file.url, kMostHeirs);
}

Result<std::string> LatestSign(const Claim& claim, const std::string& holder) {
  ARROW_ASSIGN_OR_RAISE(const Entry sign, SignOfLife(claim, holder).Stat());
  // A holder that has stepped back may have made the claim again.
  ARROW_ASSIGN_OR_RAISE(const Entry file, claim.file.Stat());
  return holder + StampOf(sign) + StampOf(file);
}

}  // namespace

Location ClaimFile(const Location& directory, std::string_view name) {
  size_t size = std::min(name.size(), kLongestName);
  while (size > 1 && size < name.size() && (name[size] & 0xC0) == 0x80) --size;
  return directory.Child(fmt::format("{}{}{}{}", kStagingPrefix, kClaim, name.empty() ? "" : "-",
                                     name.substr(0, size)));
}

std::optional<std::string> ClaimedName(std::string_view file_name) {
  const std::string whole = fmt::format("{}{}", kStagingPrefix, kClaim);
  if (file_name == whole) return "";
  if (!file_name.starts_with(whole + "-")) return std::nullopt;
  return std::string(file_name.substr(whole.size() + 1));
}

std::string TopOf(const Location& directory, const Location& place) {
  const std::string base = directory.Child("").url;
  if (!place.url.starts_with(base)) return "";
  return place.url.substr(base.size(), place.url.find('/', base.size()) - base.size());
}

Location NoteIn(const Location& staging, std::string_view name) {
  return staging.Child(fmt::format("{}{}", kStagingPrefix, name));
}

std::string HolderName(std::string_view run_id) {
  return fmt::format("{}-{}-{}", Machine(), getpid(), run_id);
}

Result<std::optional<Claim>> Claim::Read(const Location& file) {
  ARROW_ASSIGN_OR_RAISE(const auto found, ReadSignature(file));
  if (!found) return std::nullopt;
  return Claim{file, found->holder, found->desk_name, found->owner};
}

bool Claim::is_signed() const { return !holder.starts_with(kUnknown); }

Hold::Hold(Claim claim, std::string name, Lease lease)
    : claim_(std::move(claim)), name_(std::move(name)), lease_(lease), renewed_(SinceBoot()) {}

// An heir that gives up need not be waited for.
Hold::~Hold() {
  renewer_ = {};
  if (heir_file_) std::ignore = heir_file_->Remove();
}

Result<std::unique_ptr<Hold>> Hold::Take(const Claim& claim, Lease lease) {
  auto hold = std::make_unique<Hold>(claim, claim.holder, lease);
  ARROW_ASSIGN_OR_RAISE(const bool is_won, Sign(claim.file, claim.holder, claim));
  if (!is_won) return nullptr;
  hold->KeepAlive();
  return hold;
}

// It times the silence itself, so the clocks of the hosts need not agree.
Result<std::unique_ptr<Hold>> Hold::Inherit(const Claim& claim, bool is_known_dead, Lease lease,
                                            const std::stop_token& stop) {
  std::string seen;
  std::chrono::nanoseconds seen_at = {};
  for (;; std::this_thread::sleep_for(lease / kLooksPerLease)) {
    ARROW_RETURN_NOT_OK(CheckStop(stop));
    ARROW_ASSIGN_OR_RAISE(bool stands, Stands(claim));
    if (!stands) return nullptr;
    ARROW_ASSIGN_OR_RAISE(const std::string holder, LatestHolder(claim));
    ARROW_ASSIGN_OR_RAISE(std::string sign, LatestSign(claim, holder));
    if (std::exchange(seen, sign) != sign) seen_at = SinceBoot();
    const bool is_dead = (is_known_dead && holder == claim.holder) || HasEndedHere(holder) ||
                         SinceBoot() - seen_at >= lease;
    if (!is_dead) continue;

    auto hold = std::make_unique<Hold>(claim, HolderName(NewRunId()), lease);
    ARROW_RETURN_NOT_OK(claim.desk().MakeDirectory());
    ARROW_ASSIGN_OR_RAISE(const bool is_won, Sign(HeirFile(claim, holder), hold->name_, claim));
    if (!is_won) continue;
    hold->heir_file_ = HeirFile(claim, holder);
    // A holder that wakes gives a sign and then looks for an heir, so one of the two steps back.
    ARROW_ASSIGN_OR_RAISE(sign, LatestSign(claim, holder));
    ARROW_ASSIGN_OR_RAISE(stands, Stands(claim));
    if (sign != seen || !stands) continue;
    hold->KeepAlive();
    return hold;
  }
}

void Hold::KeepAlive() {
  renewer_ = std::jthread([this](const std::stop_token& stop) {
    while (Pause(lease_ / kSignsPerLease, stop).ok()) {
      const std::scoped_lock lock(mutex_);
      std::ignore = Renew();  // Check() tells, if it matters.
    }
  });
}

// Needs the mutex.
Status Hold::Renew() {
  const std::chrono::nanoseconds begun = SinceBoot();
  const auto check_own = [&]() -> Status {
    ARROW_ASSIGN_OR_RAISE(const Entry heir, HeirFile(claim_, name_).Stat());
    ARROW_ASSIGN_OR_RAISE(const bool stands, Stands(claim_));
    if (stands && !heir.exists()) return Status::OK();
    return Error("this command was silent for so long that another took over {}", claim_.file.url);
  };
  // First too, so as not to write at a desk that an heir has removed.
  ARROW_RETURN_NOT_OK(check_own());
  ARROW_RETURN_NOT_OK(WriteWhole(SignOfLife(claim_, name_), ""));
  ARROW_RETURN_NOT_OK(check_own());
  renewed_ = begun;
  return Status::OK();
}

Status Hold::Check() {
  const std::scoped_lock lock(mutex_);
  return SinceBoot() - renewed_ < lease_ / 2 ? Status::OK() : Renew();
}

Status Hold::Release() {
  ARROW_RETURN_NOT_OK(Check());
  renewer_ = {};
  ARROW_RETURN_NOT_OK(claim_.file.Remove());
  heir_file_.reset();
  return Status::OK();
}

}  // namespace ladle
