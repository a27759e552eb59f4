// hbase://HOST[:PORT][/TABLE][?NAME=VALUE&...]
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/status.h"
#include "net/thrift.h"

namespace ladle::hbase {

struct Address {
  thrift::Endpoint endpoint;
  std::optional<bool> framed;  // Unless it is to be found out.
  // The server's limits, which it does not tell.
  size_t most_cell_bytes = size_t{10} << 20;
  size_t most_frame_bytes = size_t{2} << 20;
  std::string table;  // May be empty.
};

Result<Address> ParseUrl(std::string_view url);

// Some names would make the gateway fail without saying why.
Status CheckTableName(std::string_view name);
Status CheckFamilyName(std::string_view name);

inline std::string_view FamilyOf(std::string_view cell) { return cell.substr(0, cell.find(':')); }
inline std::string_view QualifierOf(std::string_view cell) {
  return cell.substr(cell.find(':') + 1);
}

}  // namespace ladle::hbase
