// What statements would do to the catalog, kept in memory. A statement that is rehearsed takes no
// lock, sees no data files and no rows, starts no program, and changes nothing but this.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "hive/catalog/catalog.h"

namespace ladle::hive {

class Rehearsal {
 public:
  // `real` as it would be by now. It is only read.
  std::unique_ptr<Catalog> Over(std::unique_ptr<Catalog> real);

  // Applies the steps that such a catalog gave, and passes over all others.
  void Commit(std::span<const Step> steps);

 private:
  class Overlay;

  using FullName = std::pair<std::string, std::string>;
  // Nothing stands for what was dropped.
  template <typename Key, typename Value>
  using Changes = std::map<Key, std::optional<Value>>;

  struct ChangedTable {
    Table table;
    std::optional<Table> origin;  // The real table whose partitions it still has.
    Changes<std::string, Partition> partitions;
    // What ALTER TABLE has done to the columns of the origin's partitions.
    bool has_cascaded = false;
    std::vector<Field> earlier_columns;
  };

  Step Defer(std::function<void()> change);
  ChangedTable& Touch(const Table& table);

  std::vector<std::function<void()>> deferred_;
  Changes<std::string, Database> databases_;
  std::set<std::string, std::less<>> emptied_;  // Dropped once, though perhaps created again.
  Changes<FullName, ChangedTable> tables_;
  Changes<FullName, StoredFunction> functions_;
};

}  // namespace ladle::hive
