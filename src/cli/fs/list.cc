// -ls.
#include <algorithm>
#include <span>

#include "cli/fs/commands.h"
#include "cli/fs/forms.h"

namespace ladle::fs_shell {
namespace {

class Lister {
 public:
  explicit Lister(Shell& shell) : shell_(shell) {}

  Status ListArgument(const Item& item) {
    return item.is_directory() && !shell_.Has("d") ? ListInside(item) : ListItems({&item, 1});
  }

 private:
  bool recursive() const { return shell_.Has("R") && !shell_.Has("d"); }

  int64_t TimeOf(const Item& item) const {
    return shell_.Has("u") ? item.entry.accessed_nanos : item.entry.modified_nanos;
  }

  Status ListInside(const Item& directory) {
    ARROW_ASSIGN_OR_RAISE(std::vector<Item> items, shell_.ChildrenOf(directory));
    if (!items.empty() && !recursive() && !shell_.Has("C")) {
      ARROW_RETURN_NOT_OK(Print(fmt::format("Found {} items\n", items.size())));
    }
    const bool by_time = shell_.Has("t");
    const int direction = shell_.Has("r") ? 1 : -1;
    if (by_time || shell_.Has("S")) {
      std::ranges::stable_sort(items, {}, [&](const Item& item) {
        return direction * (by_time ? TimeOf(item) : item.size());
      });
    } else if (shell_.Has("r")) {
      std::ranges::reverse(items);
    }
    return ListItems(items);
  }

  Status ListItems(std::span<const Item> items) {
    // As in Hadoop, columns grow with each directory and never shrink.
    for (const Item& item : items) {
      copies_width_ = std::max(copies_width_, std::to_string(item.entry.replication).size());
      owner_width_ = std::max(owner_width_, item.entry.owner.size());
      group_width_ = std::max(group_width_, item.entry.group.size());
      size_width_ = std::max(size_width_, std::to_string(item.size()).size());
    }
    for (const Item& item : items) {
      if (OutputIsLost()) break;
      ARROW_RETURN_NOT_OK(Print((shell_.Has("C") ? "" : Details(item)) + PathOf(item) + '\n'));
      // A link may lead back to where it is.
      if (recursive() && item.is_directory() && !item.entry.is_link) shell_.Check(ListInside(item));
    }
    return Status::OK();
  }

  std::string PathOf(const Item& item) const {
    std::string path = item.shown;
    if (shell_.Has("q")) {
      std::ranges::replace_if(path, [](uint8_t byte) { return byte < ' ' || byte == 0x7F; }, '?');
    }
    return path;
  }

  std::string Details(const Item& item) const {
    const Entry& entry = item.entry;
    return fmt::format(
        "{}{}{}{:>{}} {:{}} {:{}} {:>{}} {} ", item.is_directory() ? 'd' : '-',
        PermissionLetters(entry.permissions), (entry.permissions & kHasAclBit) != 0 ? '+' : ' ',
        item.is_directory() ? "-" : std::to_string(entry.replication), copies_width_, entry.owner,
        owner_width_, entry.group, group_width_, SizeText(item.size(), shell_.Has("h")),
        size_width_, LocalTimeText(TimeOf(item), "%Y-%m-%d %H:%M"));
  }

  Shell& shell_;
  size_t copies_width_ = 3;
  size_t owner_width_ = 0;
  size_t group_width_ = 0;
  size_t size_width_ = 10;
};

}  // namespace

Status List(Shell& shell) {
  Lister lister(shell);
  return shell.ForEachMatch([&](const Item& item) { return lister.ListArgument(item); });
}

}  // namespace ladle::fs_shell
