// Sqoop 2's SequenceFile, which has a line of text in each key and no values, as a stream of those
// lines. Each ends in a line feed.
#pragma once

#include <memory>

#include <arrow/io/interfaces.h>

#include "base/status.h"
#include "files/data_file.h"

namespace ladle::sequence {

Result<std::shared_ptr<arrow::io::InputStream>> ReadKeyLines(const DataFile& file);

// Once it is closed, Tell() gives the size of the file.
Result<OutputFile> WriteKeyLines(const Location& file, Codec codec);

}  // namespace ladle::sequence
