// What a commit can ask of this machine's disks, and of no server. For a remote place the checks
// pass, and there is nothing to sync.
#pragma once

#include "fs/file_system.h"

namespace ladle {

// Location::Stat(), but a local place that cannot be reached is missing. CheckWritable() then names
// the directory that is at fault.
Result<Entry> Look(const Location& place);

Result<Location> NearestExisting(Location place);

// Makes a directory's list of names, or a file, survive a power cut.
Status Sync(const Location& place);

// Location::MakeDirectory(), with the syncs.
Status MakeDurableDirectory(const Location& directory);

// Whether entries can be made in `directory`, once it and its parents have been.
Status CheckWritable(const Location& directory);

// Whether a rename can take `from`, which exists, into the directory of `to`.
Status CheckReach(const Location& from, const Location& to);

// Swaps two places in one call. False if their file system cannot.
Result<bool> Exchange(const Location& staged, const Location& target);

}  // namespace ladle
