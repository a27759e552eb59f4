// Any file as text, for people and for pipes.
#pragma once

#include "base/status.h"
#include "files/data_file.h"
#include "fs/pieces.h"

namespace ladle {

// As `hadoop fs -text` shows it. Text is decompressed, Avro is in its JSON encoding, and a
// SequenceFile has a key and a value on each line. Parquet and ORC, which Hadoop does not decode,
// have a JSON object for each row. What is none of these is given as it is.
Status Display(const DataFile& file, const TakePiece& take);

}  // namespace ladle
