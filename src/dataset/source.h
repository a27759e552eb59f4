// Files that name their columns, as a Source.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/status.h"
#include "dataset/evidence.h"
#include "dataset/spec.h"
#include "engine/connector.h"
#include "files/data_file.h"
#include "values/rules.h"

namespace ladle::dataset {

struct Listing {
  // What was typed: a file, a directory or a glob. Each key=value directory below it gives a
  // column.
  Location place;
  std::vector<DataFile> files;
};

// By the files' content where that tells, and otherwise as `asked`, or by their suffixes.
Result<FileKind> KindOfFiles(const std::vector<DataFile>& files, std::optional<FileKind> asked);

// The keys of the directories on the way to one of the files.
std::vector<std::string> KeysOf(const Location& place, const DataFile& file);

// It keeps its own columns, but takes the names of those that the Sink declares, and text takes
// their types. To `guess_early` is to choose the types of large CSV by its first rows, and to check
// the rest on their way.
// If it `flattens`, nested columns are JSON text; as they are for any flat column of the target.
Result<std::unique_ptr<Source>> MakeSource(Listing listing, SourceSpec spec, Guess guess,
                                           Rules rules, bool guess_early = false,
                                           bool flattens = false);

}  // namespace ladle::dataset
