// The rows of one reply to a scan.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "engine/scratch_file.h"
#include "hbase/buffer.h"
#include "net/thrift_wire.h"

namespace ladle::hbase {

struct Cell {
  std::string_view name;  // family:qualifier
  std::string_view value;
  int64_t timestamp = 0;
};

struct Row {
  std::string_view key;
  std::span<const Cell> cells;  // The newest version of each, in HBase's order.
};

// Its memory is used again for each reply.
class Page {
 public:
  // Takes a list of TRowResult. Fails with a CapacityError before it holds more than `most_bytes`.
  void Receive(thrift::Input& input, size_t most_bytes);
  void Clear();

  std::span<const Row> rows() const { return rows_; }

  // All of it, to be kept in a file and loaded again.
  std::string_view packed() const { return packed_.view(); }
  Status Load(const ScratchFile& file, ScratchFile::Block block);

 private:
  void ReceiveRow(thrift::Input& input);
  void ReceiveString(thrift::Input& input);
  void Index();

  // For each row its key and its number of cells, and for each of those its name, its value and
  // its timestamp. A string follows its length.
  Buffer packed_;
  size_t most_bytes_ = 0;
  std::vector<Row> rows_;
  std::vector<Cell> cells_;
  std::vector<size_t> row_ends_;
};

}  // namespace ladle::hbase
