// -chmod, -chown, -chgrp and -setrep.
#include <algorithm>
#include <cctype>
#include <limits>

#include "base/strings.h"
#include "cli/fs/commands.h"
#include "cli/fs/forms.h"
#include "values/numbers.h"

namespace ladle::fs_shell {
namespace {

// As with Hadoop, a script that sets these goes on where there are none.
Status ChangeWhereKept(Shell& shell, std::string_view what, const Work& change) {
  return shell.ForEachOrUnder([&](const Item& item) {
    if (item.attributes() != nullptr) return change(item);
    shell.Note(fmt::format("objects have no {}, so nothing was changed", what));
    return Status::OK();
  });
}

bool IsName(std::string_view text) {
  return std::ranges::all_of(text, [](uint8_t c) {
    return std::isalnum(c) != 0 ||
           std::string_view("-_./@").find(static_cast<char>(c)) != std::string_view::npos;
  });
}

Status SetOwners(Shell& shell, const std::string& owner, const std::string& group) {
  return ChangeWhereKept(shell, "owners", [&](const Item& item) {
    // Even naming the owner that it has may take more rights.
    const std::string new_owner = owner == item.entry.owner ? "" : owner;
    const std::string new_group = group == item.entry.group ? "" : group;
    if (new_owner.empty() && new_group.empty()) return Status::OK();
    return item.attributes()->SetOwner(item.location, new_owner, new_group);
  });
}

}  // namespace

Status ChangeMode(Shell& shell) {
  const std::string typed = shell.TakeOperand();
  const std::optional<Mode> mode = Mode::Parse(typed);
  if (!mode) {
    return shell.Misuse(Error("chmod : mode '{}' does not match the expected pattern.", typed));
  }
  return ChangeWhereKept(shell, "permissions", [&](const Item& item) {
    const int permissions = mode->Apply(item.entry.permissions, item.is_directory());
    if (permissions == (item.entry.permissions & kPermissionBits)) return Status::OK();
    return item.attributes()->SetPermissions(item.location, permissions);
  });
}

Status ChangeOwner(Shell& shell) {
  const std::string typed = shell.TakeOperand();
  const std::vector<std::string_view> names = SplitOn(Trim(typed), ':');
  if (names.size() > 2 || !std::ranges::all_of(names, IsName)) {
    return shell.Misuse(Error("'{}' does not match expected pattern for [owner][:group].", typed));
  }
  if (std::ranges::all_of(names, &std::string_view::empty)) {
    return shell.Misuse(Error("'{}' does not specify owner or group.", typed));
  }
  return SetOwners(shell, std::string(names[0]), std::string(names.size() > 1 ? names[1] : ""));
}

Status ChangeGroup(Shell& shell) {
  const std::string typed = shell.TakeOperand();
  if (Trim(typed).empty() || !IsName(Trim(typed))) {
    return shell.Misuse(Error("'{}' does not match expected pattern for group", typed));
  }
  return SetOwners(shell, "", std::string(Trim(typed)));
}

Status SetReplication(Shell& shell) {
  const std::optional<int64_t> copies = ParseInteger(shell.TakeOperand());
  if (!copies || *copies > std::numeric_limits<int16_t>::max()) {
    return shell.Misuse(Error("Illegal replication, a positive integer expected"));
  }
  if (*copies < 1) return shell.Misuse(Error("replication must be >= 1"));
  const Work set = [&](const Item& item) {
    if (item.is_directory()) return Status::OK();
    if (item.attributes() == nullptr || item.location.IsLocal()) {
      shell.Note("only HDFS keeps replicas, so nothing was changed");
      return Status::OK();
    }
    ARROW_RETURN_NOT_OK(
        item.attributes()->SetReplication(item.location, static_cast<int>(*copies)));
    if (shell.Has("w"))
      shell.Note("-w: Ladle cannot count replicas; HDFS makes them in its own time");
    return Print(fmt::format("Replication {} set: {}\n", *copies, item.shown));
  };
  return shell.ForEachMatch([&](const Item& top) { return shell.Walk(top, set); });
}

}  // namespace ladle::fs_shell
