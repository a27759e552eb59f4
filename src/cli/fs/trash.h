// Hadoop's trash: .Trash/Current in the user's home, with each path as it was; and beside that,
// what was current at earlier times.
#pragma once

#include "base/status.h"
#include "cli/fs/shell.h"

namespace ladle::fs_shell {

class Trash {
 public:
  // That of the file system which holds `place`.
  static Result<Trash> Of(const Shell& shell, const Location& place);

  // If not, what is removed is gone.
  bool Takes(const Item& item) const;
  Status Take(const Item& item) const;

  // Removes what has been there for its time, or else `everything`, and starts the time of the
  // rest.
  Status Expunge(bool everything) const;

 private:
  Trash(const Shell& shell, Location root) : shell_(&shell), root_(std::move(root)) {}

  Result<Location> MakeRoomFor(const Item& item) const;

  const Shell* shell_;
  Location root_;
  double minutes_ = 0;
  bool is_servers_ = false;
};

}  // namespace ladle::fs_shell
