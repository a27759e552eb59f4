// GROUPING SETS, ROLLUP and CUBE.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "base/status.h"
#include "hive/analysis/context.h"
#include "hive/analysis/expressions.h"

namespace ladle::hive::analysis {

class GroupingSets {
 public:
  // With no `keys`, the sets bring their own.
  static Result<GroupingSets> Of(const Select& select, std::vector<const Node*> keys,
                                 const Scope& scope, Position at);

  // Gives each key a column of `rows_sql`, and passes it on to `grouping`, which then refers to
  // this.
  Status BindKeys(Context& context, const Place& place, std::string& rows_sql, Grouping& grouping);

  // Starts with a space.
  std::string ClauseSql() const;

  // A bit for each of `keys`, the first one's highest, that is set in the groups which leave it
  // out.
  Result<Expression> Absent(std::span<const Node> keys, const Scope& scope) const;
  // The same for all keys.
  Expression Id() const;

 private:
  std::vector<const Node*> keys_;
  std::vector<std::string> columns_;
  std::set<uint64_t> sets_;  // Each has the bit 1 << i if it has key i.
  bool has_idle_keys_ = false;
};

// grouping(a, ...) or grouping__id.
Result<Expression> BindGrouping(const Node& node, const Place& place);

}  // namespace ladle::hive::analysis
