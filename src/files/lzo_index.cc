#include "files/lzo_index.h"

#include <vector>

#include <arrow/util/endian.h>

#include "files/codecs/lzop.h"
#include "fs/whole_file.h"

namespace ladle {

Status WriteLzoIndex(const Location& file) {
  ARROW_ASSIGN_OR_RAISE(const auto input, file.Open());
  ARROW_ASSIGN_OR_RAISE(std::vector<int64_t> positions,
                        At(file.url, codecs::LzopBlockPositions(*input)));
  for (int64_t& position : positions) position = arrow::bit_util::ToBigEndian(position);
  return ReplaceWhole(
      file.Parent().Child(file.Name() + ".index"),
      {reinterpret_cast<const char*>(positions.data()), positions.size() * sizeof(int64_t)});
}

}  // namespace ladle
