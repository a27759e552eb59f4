// The last path of a command that copies or moves.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/status.h"
#include "cli/fs/shell.h"

namespace ladle::fs_shell {

Result<Item> FindDestination(const Shell& shell, const std::string& typed, Side side);

// Whether it can take that many sources.
Status CheckDestination(const Item& destination, const std::string& typed, size_t sources);

// The child of that name, from the directory's `children`. It need not exist.
Item FindAmong(const std::vector<Item>& children, const Item& directory, const std::string& name);

// Where each source goes: into the destination if that is a directory, and else in its place.
Result<std::vector<Item>> TargetsOf(const Shell& shell, std::span<const Item> sources,
                                    const Item& destination);

// To a name that is free, on the same file system. After a kill it is done or will be, or is not
// begun.
Status Rename(const Shell& shell, const Item& source, const Location& target);

// Whether `inner` is `outer` or lies in it, by whatever links either is reached.
bool IsWithin(const Location& inner, const Location& outer);

}  // namespace ladle::fs_shell
