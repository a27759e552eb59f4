// One file of rows, in any format.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/status.h"
#include "engine/connector.h"
#include "files/format.h"
#include "fs/file_systems.h"
#include "fs/file_version.h"
#include "values/rules.h"

namespace ladle {

struct DataFile {
  Location location;
  int64_t size = 0;
  // Whether its directory has side files of large objects, if a listing has shown that.
  std::optional<bool> has_lobs_beside = std::nullopt;
  FileVersion version = {};
};

// Fails if another file has taken the place of any since they were listed.
Status CheckUnchanged(std::span<const DataFile> files);

// The records that start from byte `begin` to before `end`. In a file of blocks, those that start
// in the blocks that do.
struct FileRange {
  DataFile file;
  int64_t begin = 0;
  int64_t end = 0;
};

// As messages name it: "text", "Parquet", ...
std::string_view NameOf(const Format& format);

// Whether it is one of Sqoop's, whose large objects may be in side files.
bool HasSideFiles(const Format& format);

// Whether readers pass over an entry of this name, such as _SUCCESS.
bool HoldsNoRows(std::string_view name);

// The files that hold rows, in name order: `path` itself if it is a file, else those directly in
// it whose names start with neither _ nor a dot. A subdirectory that is not hidden is an error,
// unless `recursive`.
Result<std::vector<DataFile>> ListDataFiles(const Location& path, bool recursive);
// For a path that has been looked at.
Result<std::vector<DataFile>> ListDataFiles(const Location& path, const Entry& info,
                                            bool recursive);

// Cuts files into ranges of about `range_bytes`, in order, where the format and codec allow it.
// An empty file has none.
std::vector<FileRange> DivideFiles(const std::vector<DataFile>& files, const Format& format,
                                   int64_t range_bytes);

// Reads the columns of `schema` whose indexes are `wanted`, in that order; with none, the batches
// have only their row counts. Text and SequenceFiles match columns by position; a text file's
// extension names its codec. The others match them by name, and convert them to the schema's types.
Result<std::unique_ptr<Reader>> OpenFileReader(const FileRange& range, const Format& format,
                                               const Schema& schema, std::vector<int> wanted,
                                               const Rules& rules);

// Such as "", ".gz" or ".parquet".
std::string FileExtension(const Format& format, Codec codec);

// How many such files fit in memory while they are written, if that sets a limit.
std::optional<int> MostFileWriters(const Format& format, Codec codec, const Schema& schema);

// Writes a new file. It is on disk once Finish() returns, whose receipt has its name as `staged`.
Result<std::unique_ptr<Writer>> OpenFileWriter(const Location& file, const Format& format,
                                               Codec codec, const Schema& schema,
                                               const Rules& rules);

}  // namespace ladle
