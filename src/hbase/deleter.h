#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/status.h"
#include "hbase/gateway.h"
#include "hbase/mutations.h"

namespace ladle::hbase {

// Gathers deletes into calls.
class Deleter {
 public:
  Deleter(Gateway& gateway, std::string table) : gateway_(gateway), table_(std::move(table)) {}

  // Each name is a cell's, or a whole family's.
  Status Delete(std::string_view key, std::span<const std::string> names);
  Status Flush();

 private:
  Gateway& gateway_;
  std::string table_;
  Mutations call_;
};

// Deletes the rows one by one. Thrift 1 has no truncation, and a table
// that was created anew would lose its regions and most of its settings.
Status DeleteAllRows(Gateway& gateway, const std::string& table);

}  // namespace ladle::hbase
