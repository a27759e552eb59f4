// A reader of columns takes a little of each in turn, and on a server each turn is a round trip.
#pragma once

#include "base/status.h"
#include "files/data_file.h"

namespace ladle {

// A remote file is fetched in large pieces, and ends at the size that it was listed with.
Result<InputFile> OpenColumnar(const DataFile& file);

}  // namespace ladle
