// What the commands of `ladle fs` share.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "fs/attributes.h"
#include "fs/file_systems.h"
#include "fs/pieces.h"
#include "fs/settle.h"
#include "jobs/workspace.h"

namespace ladle::fs_shell {

// A path, and what was there when it was looked at.
struct Item {
  Location location;
  // In the form that the user typed: relative, absolute, or with a scheme.
  std::string shown;
  Entry entry;

  static Result<Item> Look(Location location, std::string shown);

  bool exists() const { return entry.exists(); }
  bool is_directory() const { return entry.is_directory(); }
  // Only a directory of this machine's own has one.
  int64_t size() const;
  // Null where files have no owners or permissions.
  Attributes* attributes() const { return location.file_system->attributes(); }

  // With what a listing said of it.
  Item Child(Entry child) const;
  Result<Item> LookInside(std::string_view name) const;

  // As Hadoop words it: `path': problem
  Status Problem(std::string_view problem) const;
  Status Missing() const { return Problem("No such file or directory"); }
};

// Where a bare path is.
enum class Side { kDefault, kLocal };

bool IsPattern(std::string_view typed);

// What followed a command's name.
struct Call {
  // By their names without the dash. Most have no value.
  std::map<std::string, std::string, std::less<>> options;
  std::vector<std::string> operands;
};

using Work = std::function<Status(const Item&)>;

// One call of one command. For one thread.
class Shell {
 public:
  Shell(const Workspace& workspace, std::string command, Call call);

  const Workspace& workspace() const { return workspace_; }
  const std::vector<std::string>& operands() const { return call_.operands; }
  // Removes the first, where that is no path.
  std::string TakeOperand();
  bool Has(std::string_view option) const { return call_.options.contains(option); }
  std::optional<std::string> ValueOf(std::string_view option) const;

  // Sees the commits there ended, so that the command finds old data or new.
  Status Settle(const Reach& reach) const;
  // Looking at a path settles it, but for many this takes far fewer calls.
  void SettleTogether(std::span<const std::string> paths, Side side = Side::kDefault);
  // In name order, without what commands are staging. It takes one listing.
  Result<std::vector<Item>> ChildrenOf(const Item& directory) const;

  // Takes wildcards as they are.
  Result<Item> Look(const std::string& typed, Side side = Side::kDefault) const;
  // What exists and matches. If nothing does, that is a KeyError. As in Hadoop, local wildcards are
  // left to the user's shell.
  Result<std::vector<Item>> Expand(const std::string& typed, Side side = Side::kDefault) const;
  // Reports those that match nothing.
  std::vector<Item> ExpandAll(std::span<const std::string> paths, Side side = Side::kDefault);

  // Calls `work` for what each operand matches. As in Hadoop, a failure does not stop the rest.
  Status ForEachMatch(const Work& work);
  // Calls `work` for the item and then for all under it. It does not follow the links there.
  Status Walk(const Item& item, const Work& work);
  // Walks if there is -R. Links on the way are left out, as a change would reach through them.
  Status ForEachOrUnder(const Work& change);

  // Prints a failure, and returns whether there was none.
  bool Check(const Status& status);
  // Says something once, without failing.
  void Note(std::string_view text);
  void FailSilently() { failed_ = true; }
  // Marks a failure as a wrong command line.
  Status Misuse(const Status& failure);

  bool failed() const { return failed_; }
  bool misused() const { return misused_; }

 private:
  Result<Location> Resolve(std::string_view typed, Side side) const;
  Result<std::string> Show(const Location& location, std::string_view typed, Side side) const;

  const Workspace& workspace_;
  std::string command_;
  Call call_;
  std::set<std::string> settled_;  // URLs.
  bool failed_ = false;
  bool misused_ = false;
  bool has_noted_ = false;
};

// To standard output. Flush() that before writing anywhere else.
Status Print(std::string_view text);
Status Flush();
// Whether nobody reads any more, so that going on is of no use.
bool OutputIsLost();

// The file may be a pipe of this machine.
Status ReadAll(const Item& file, const TakePiece& take);
Status ReadStandardInput(const TakePiece& take);

}  // namespace ladle::fs_shell
