// Moves large objects between rows and their side files, for any of Sqoop's formats.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "base/status.h"
#include "engine/connector.h"
#include "files/data_file.h"

namespace ladle {

// Whether it is a directory of side files.
bool HoldsLobs(const Entry& entry);

// Whether the directory of `file` has side files.
Result<bool> HasLobsBeside(const DataFile& file);

// Reads the `wanted` columns of `schema` through the reader that `open` makes for such a schema,
// and puts each object in the place of its reference.
Result<std::unique_ptr<Reader>> ReadWithLobs(
    const DataFile& file, const Schema& schema, std::span<const int> wanted, const Rules& rules,
    const std::function<Result<std::unique_ptr<Reader>>(const Schema&)>& open);

struct SideFiles {
  // Where they are staged. It is created for the first.
  Location directory;
  // Sets their names apart from those of every other writer, in any run.
  std::string writer_id;
  // The length of the longest object that stays in its row.
  int64_t inline_limit = 0;
};

// Hands the rows on to `rows`, with references for the objects that it moves out.
std::unique_ptr<Writer> WriteWithLobs(std::unique_ptr<Writer> rows, const Schema& schema,
                                      SideFiles side_files);

// Moves the side files of one writer, if it made any, to their place in the directory of the rows.
Status GatherSideFiles(const Location& staged, const Location& rows);

}  // namespace ladle
