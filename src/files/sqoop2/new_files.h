// Which files of a directory an incremental read takes.
#pragma once

#include <vector>

#include "files/sqoop2/spec.h"
#include "fs/file_system.h"

namespace ladle::sqoop2_files {

// Leaves the new ones in `files`, which are all of a directory's, and gives the next watermark.
//
// Time alone would miss files: one that is moved in, as by a commit, keeps the time at which it was
// written. So once a run has seen the directory, a file is new unless it was there with the same
// size and time, under its name or, with the same identity, under one that has gone.
Watermark KeepNewFiles(std::vector<Entry>& files, const Watermark& last);

}  // namespace ladle::sqoop2_files
