// -put and -get. Files are copied into a hidden directory, and renamed once they are whole.
#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "cli/fs/destination.h"
#include "cli/fs/shell.h"
#include "engine/run.h"
#include "fs/steps.h"

namespace ladle::fs_shell {
namespace {

using TakePiece = std::function<Status(std::string_view)>;

Status WriteFile(const Location& file, const std::function<Status(const TakePiece&)>& read) {
  ARROW_ASSIGN_OR_RAISE(const auto out, file.Create());
  ARROW_RETURN_NOT_OK(read([&](std::string_view piece) { return out->Write(piece); }));
  return out->Close();
}

// Stages copies, to publish them together. No two may have one target.
class Copier {
 public:
  explicit Copier(Shell& shell) : shell_(shell), run_(shell.workspace().journal) {}

  Status Copy(const Item& source, const Item& target) {
    if (source.is_directory() && IsWithin(target.location, source.location)) {
      return Error("`{}' to `{}': is a subdirectory of itself", source.shown, target.shown);
    }
    return Stage(source, target);
  }

  Status CopyStandardInput(const Item& target) {
    return StageAs(target, [](const Location& staged) {
      return WriteFile(staged, [](const TakePiece& take) { return ReadPieces(stdin, "-", take); });
    });
  }

  Status Publish() { return run_.Commit(steps_); }

 private:
  // As in Hadoop, a directory is merged into one that exists.
  Status Stage(const Item& source, const Item& target) {
    if (!source.is_directory() || !target.exists()) {
      return StageAs(target, [&](const Location& staged) { return CopyTree(source, staged); });
    }
    if (!target.is_directory()) return target.Problem("Is not a directory");
    return ForEachChild(source, [&](const Item& child) {
      ARROW_ASSIGN_OR_RAISE(const Item inside, target.Child(child.location.Name()));
      shell_.Check(Stage(child, inside));
      return Status::OK();
    });
  }

  Status StageAs(const Item& target, const std::function<Status(const Location&)>& write) {
    if (target.is_directory()) return target.Problem("Is a directory");
    if (target.exists() && !shell_.Has("f")) return target.Problem("File exists");
    // A rename would replace a device or a pipe rather than write to it.
    if (target.exists() && !S_ISREG(target.facts->st_mode) && !S_ISLNK(target.facts->st_mode)) {
      return target.Problem("Is not a regular file; use -cat");
    }
    const std::string directory = target.location.Parent().path;
    if (!staging_.contains(directory)) {
      ARROW_ASSIGN_OR_RAISE(Location made, MakeStagingDirectory(target.location, run_));
      staging_.emplace(directory, std::move(made));
    }
    const Location staged = staging_.at(directory).Child(target.location.Name());
    ARROW_RETURN_NOT_OK(write(staged));
    steps_.push_back(target.exists() ? ReplaceStep(staged, target.location)
                                     : MoveStep(staged, target.location));
    return Status::OK();
  }

  Status CopyTree(const Item& source, const Location& copy) {
    if (!source.is_directory()) {
      return WriteFile(copy, [&](const TakePiece& take) { return ReadPieces(source, take); });
    }
    if (IsWithin(copy, source.location)) return source.Problem("Leads to the copy itself");
    ARROW_RETURN_NOT_OK(copy.MakeDirectory());
    return ForEachChild(source, [&](const Item& child) {
      return CopyTree(child, copy.Child(child.location.Name()));
    });
  }

  Status ForEachChild(const Item& directory, const std::function<Status(const Item&)>& work) {
    const std::pair identity(directory.facts->st_dev, directory.facts->st_ino);
    if (std::ranges::count(entered_, identity) > 0) {
      return directory.Problem("Is a link to a directory that holds it");
    }
    ARROW_ASSIGN_OR_RAISE(const std::vector<Item> children, directory.Children());
    entered_.push_back(identity);
    Status status;
    for (const Item& child : children) {
      const mode_t mode = child.facts->st_mode;
      // Reading a pipe that nobody writes to would never end.
      status =
          S_ISREG(mode) || S_ISDIR(mode) ? work(child) : child.Problem("Is not a regular file");
      if (!status.ok()) break;
    }
    entered_.pop_back();
    return status;
  }

  Shell& shell_;
  Run run_;
  std::map<std::string, Location> staging_;  // By the directory that it serves.
  std::vector<Step> steps_;
  std::vector<std::pair<dev_t, ino_t>> entered_;
};

Result<std::vector<Item>> FindSources(const Shell& shell, const std::string& typed, Side side) {
  if (side == Side::kDefault) return shell.Expand(typed);
  // As in Hadoop, local wildcards are left to the user's shell.
  ARROW_ASSIGN_OR_RAISE(Item item, shell.Look(typed, side));
  if (!item.exists()) return item.Missing();
  return std::vector{std::move(item)};
}

Status CopyEach(Shell& shell, std::span<const Item> sources, const Item& destination) {
  while (!sources.empty()) {
    // A source with the name of an earlier one must find that one in place.
    Copier copier(shell);
    std::set<std::string> names;
    for (; !sources.empty() && names.insert(sources[0].location.Name()).second;
         sources = sources.subspan(1)) {
      const Result<Item> target =
          destination.is_directory() ? destination.Child(sources[0].location.Name()) : destination;
      shell.Check(target.ok() ? copier.Copy(sources[0], *target) : target.status());
    }
    ARROW_RETURN_NOT_OK(copier.Publish());
  }
  return Status::OK();
}

Status CopyAll(Shell& shell, Side from, Side to) {
  std::vector<std::string> paths = shell.paths();
  if (paths.size() == 1) paths.emplace_back(".");
  const std::string typed = std::move(paths.back());
  paths.pop_back();
  ARROW_ASSIGN_OR_RAISE(const Item destination, FindDestination(shell, typed, to));
  if (from == Side::kLocal && paths == std::vector<std::string>{"-"}) {
    ARROW_RETURN_NOT_OK(CheckDestination(destination, typed, 1));
    Copier copier(shell);
    ARROW_RETURN_NOT_OK(copier.CopyStandardInput(destination));
    return copier.Publish();
  }

  std::vector<Item> sources;
  size_t missing = 0;
  for (const std::string& path : paths) {
    const Result<std::vector<Item>> found = FindSources(shell, path, from);
    if (shell.Check(found.status())) {
      sources.insert(sources.end(), found->begin(), found->end());
    } else {
      ++missing;
    }
  }
  if (sources.empty()) return Status::OK();
  ARROW_RETURN_NOT_OK(CheckDestination(destination, typed, sources.size() + missing));
  return CopyEach(shell, sources, destination);
}

}  // namespace

void Put(Shell& shell) { shell.Check(CopyAll(shell, Side::kLocal, Side::kDefault)); }

void Get(Shell& shell) { shell.Check(CopyAll(shell, Side::kDefault, Side::kLocal)); }

}  // namespace ladle::fs_shell
