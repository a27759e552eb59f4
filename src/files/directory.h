// A directory of part files, as a Source and as a Sink.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "base/status.h"
#include "engine/connector.h"
#include "files/data_file.h"
#include "files/directory_options.h"
#include "files/format.h"
#include "fs/file_systems.h"
#include "values/rules.h"

namespace ladle {

// Gives the Sink's columns, or those of them whose indexes are `wanted`. Its splits keep the files'
// order.
std::unique_ptr<Source> MakeFilesSource(const std::vector<DataFile>& files, Format format,
                                        Rules rules, std::optional<std::vector<int>> wanted = {});

// Tells the formats apart by content. `text` is the answer for text, and for no files.
Result<Format> DetectFormat(const std::vector<DataFile>& files, Format text);

struct DirectoryTarget : DirectoryOptions {
  Location directory;
  // Sqoop's merge writes from a reducer, whose file has -r- in its name.
  bool is_merged = false;
  // Sees the columns before any row is staged. Refuses them, or gives steps to follow the
  // directory's own. May be empty.
  std::function<Result<std::vector<Step>>(const Schema& columns)> admit;
  // Whether the files are Parquet with Sqoop's types, which Sqoop could export.
  bool is_kite_dataset = false;
};

std::unique_ptr<Sink> MakeDirectorySink(DirectoryTarget target, Rules rules);

}  // namespace ladle
