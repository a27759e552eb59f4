#include "cli/fs/trash.h"

#include <algorithm>
#include <cstdio>

#include "base/strings.h"
#include "cli/fs/destination.h"
#include "cli/fs/forms.h"
#include "fs/remote.h"
#include "values/numbers.h"

namespace ladle::fs_shell {
namespace {

constexpr std::string_view kCurrent = "Current";
constexpr const char* kCheckpointFormat = "%y%m%d%H%M%S";

// As Hadoop's log has it.
void Log(std::string_view message) {
  const int64_t now = NowNanos();
  std::ignore = Flush();
  fmt::println(stderr, "{},{:03} INFO fs.TrashPolicyDefault: {}",
               LocalTimeText(now, "%Y-%m-%d %H:%M:%S"), now / 1'000'000 % 1000, message);
}

Result<Location> HomeOn(const Shell& shell, Location place) {
  if (place.url.starts_with("file:")) {
    return shell.workspace().file_systems.ResolveLocal(EnvironmentVariable("HOME").value_or("."));
  }
  while (!place.IsRoot()) place = place.Parent();
  const FileSystems& file_systems = shell.workspace().file_systems;
  return file_systems.Resolve(
      place.url +
      HomePathOn(place, file_systems.configuration(), shell.workspace().settings.user).substr(1));
}

// A name that is taken gets the time after it. A directory will do, if it `may_be_shared`.
Result<Item> FreeName(const Location& wanted, bool may_be_shared) {
  for (Location place = wanted;;
       place = wanted.Parent().Child(fmt::format("{}{}", wanted.Name(), NowNanos() / 1'000'000))) {
    ARROW_ASSIGN_OR_RAISE(Item item, Item::Look(place, place.url));
    if (!item.exists() || (may_be_shared && item.is_directory() && !item.entry.is_link))
      return item;
  }
}

// What others could not read where it was, they must not find in the trash.
Status MakePrivate(const Item& directory) {
  if (directory.exists()) return Status::OK();
  ARROW_RETURN_NOT_OK(directory.location.MakeDirectory());
  if (directory.attributes() == nullptr) return Status::OK();
  return directory.attributes()->SetPermissions(directory.location, 0700);
}

}  // namespace

Result<Trash> Trash::Of(const Shell& shell, const Location& place) {
  ARROW_ASSIGN_OR_RAISE(const Location home, HomeOn(shell, place));
  Trash trash(shell, home.Child(".Trash"));
  const std::string interval =
      TextOf(shell.workspace().file_systems.configuration(), "fs.trash.interval", "0");
  trash.minutes_ = ParseFloating<double>(interval).value_or(-1);
  if (!(trash.minutes_ >= 0)) {
    return Error("fs.trash.interval is {}; give a number of minutes", Shown(interval));
  }
  if (Attributes* attributes = place.file_system->attributes()) {
    ARROW_ASSIGN_OR_RAISE(trash.is_servers_, attributes->ServerKeepsTrash(place));
  }
  return trash;
}

bool Trash::Takes(const Item& item) const {
  return (is_servers_ || minutes_ > 0) && !(item.location.url + "/").starts_with(root_.url + "/");
}

Result<Location> Trash::MakeRoomFor(const Item& item) const {
  ARROW_ASSIGN_OR_RAISE(Item place, Item::Look(root_, root_.url));
  const std::string path = fmt::format("{}{}", kCurrent, item.location.UrlPath());
  const std::vector<std::string_view> names = SplitOn(path, '/');
  for (size_t i = 0; i < names.size(); ++i) {
    ARROW_RETURN_NOT_OK(MakePrivate(place));
    ARROW_ASSIGN_OR_RAISE(place, FreeName(place.location.Child(names[i]), i + 1 < names.size()));
  }
  return place.location;
}

Status Trash::Take(const Item& item) const {
  ARROW_RETURN_NOT_OK(shell_->workspace().file_systems.CheckRemovable(item.location));
  if (!item.entry.is_link && IsWithin(root_, item.location)) {
    return Error(
        "Cannot move \"{}\" to the trash, as it contains the trash. Consider using -skipTrash "
        "option",
        item.location.url);
  }
  const Result<Location> place = MakeRoomFor(item);
  if (const Status moved = place.ok() ? Rename(*shell_, item, *place) : place.status();
      !moved.ok()) {
    return Error("Failed to move to trash: {}: {}. Consider using -skipTrash option",
                 item.location.url, moved.message());
  }
  Log(fmt::format("Moved: '{}' to trash at: {}", item.location.url, place->url));
  return Status::OK();
}

Status Trash::Expunge(bool everything) const {
  ARROW_ASSIGN_OR_RAISE(const Item root, Item::Look(root_, root_.url));
  if (!root.is_directory()) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const std::vector<Item> parts, shell_->ChildrenOf(root));
  const int64_t now = NowNanos();
  for (const Item& part : parts) {
    const std::string& name = part.entry.name;
    // A second one of the same second has a number after it.
    const std::optional<int64_t> made =
        ParseLocalTime(name.substr(0, name.find('-')), kCheckpointFormat);
    // A server's own interval comes before the client's, and the server removes by it.
    const bool is_due = made && !is_servers_ && static_cast<double>(now - *made) > minutes_ * 60e9;
    if (is_due || (everything && (made || name == kCurrent))) {
      ARROW_RETURN_NOT_OK(part.location.Remove());
      Log(fmt::format("Deleted trash checkpoint: {}", part.location.UrlPath()));
    } else if (name == kCurrent) {
      const std::string time = LocalTimeText(now, kCheckpointFormat);
      std::string checkpoint = time;
      for (int number = 1; FindAmong(parts, root, checkpoint).exists(); ++number) {
        checkpoint = fmt::format("{}-{}", time, number);
      }
      ARROW_RETURN_NOT_OK(Rename(*shell_, part, root_.Child(checkpoint)));
      Log(fmt::format("Created trash checkpoint: {}", root_.Child(checkpoint).UrlPath()));
    }
  }
  return Status::OK();
}

}  // namespace ladle::fs_shell
