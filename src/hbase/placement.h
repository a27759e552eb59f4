// Which cell each column of the rows goes to.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/status.h"
#include "hbase/gateway.h"
#include "hbase/spec.h"
#include "values/type.h"

namespace ladle::hbase {

struct Placement {
  struct Place {
    size_t column = 0;
    std::string cell;
    bool is_map = false;  // As in Binding.
  };

  std::vector<size_t> key;
  std::vector<Place> places;
  // Where a row's key is also stored if it has no other value, as a row with no cell is no row.
  std::optional<std::string> spare_cell;

  std::vector<std::string> Families() const;
};

// `primary_key` is the source's, and `present` the families of a table that exists. Both may be
// empty. Refuses a column that is unknown, nested or left out, and two for one cell.
Result<Placement> Place(const Schema& rows, const PutSpec& spec,
                        std::span<const std::string> primary_key, std::span<const Family> present);

}  // namespace ladle::hbase
