// Parquet has the codec LZO, which Arrow lacks. Its pages are in Hadoop's blocks.
#pragma once

#include <memory>

#include <parquet/column_reader.h>

namespace ladle {

// `packed` must take its pages for uncompressed. The result throws as libparquet does.
std::unique_ptr<parquet::PageReader> UnpackLzoPages(std::unique_ptr<parquet::PageReader> packed);

}  // namespace ladle
