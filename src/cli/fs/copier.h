// Copies files out of sight, several at a time, and gives each its name once it is whole.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include "base/status.h"
#include "cli/fs/shell.h"
#include "engine/run.h"

namespace ladle::fs_shell {

// Hands over the bytes of a new file.
using Contents = std::function<Status(const TakePiece&)>;

// Closes the file, or abandons it if the contents fail.
Status Fill(const OutputFile& file, const Contents& contents);

// No two of one Copier's copies may have the same target.
class Copier {
 public:
  struct Options {
    bool replaces_files = false;
    bool is_parallel = true;
    std::stop_token stop;
  };

  // A file or a directory, at any depth, that has been copied.
  struct Copied {
    Item source;
    Location target;
    bool is_behind_link = false;
  };

  Copier(Shell& shell, Options options);

  // These two only plan. As in Hadoop, a directory is merged into one that exists.
  Status Add(const Item& source, const Item& target);
  Status Add(Contents contents, const Item& target);

  // Copies and publishes, once. The shell is told of each copy that fails, of which nothing is
  // left. In the result, a directory comes before what it holds.
  Result<std::vector<Copied>> Finish();

 private:
  // What appears whole or not at all: a file, or a directory that is new.
  struct Unit {
    Location staged;
    Location target;
    bool is_directory = false;
    bool replaces = false;
    Status outcome = {};
  };

  struct Part {
    Copied copied;
    Unit* unit = nullptr;  // Null for a directory that is merged.
    Location staged;
    Contents contents = {};  // Empty where there is a source.
  };

  Status Merge(const Item& source, const Item& target);
  Result<Location> StagingBeside(const Location& target);
  Result<Location> StagingFor(const Item& target);
  Result<Unit*> Stage(const Item& target, bool is_directory);
  Status Plan(const Item& source, const Location& staged, const Location& target, Unit& unit);
  bool IsBehindLink() const;
  Status ForEachChild(const Item& directory, const Work& work);
  Status WriteAll(const std::vector<const Part*>& files, bool is_parallel);
  Status Write(const Part& file) const;
  Status Publish();

  Shell& shell_;
  Options options_;
  Run run_;
  std::map<std::string, Location> staging_;  // By the URL of the directory that each serves.
  std::set<std::string> made_;               // The URLs of the directories in those.
  std::deque<Unit> units_;
  std::vector<Part> parts_;
  std::vector<const Item*> entered_;
};

}  // namespace ladle::fs_shell
