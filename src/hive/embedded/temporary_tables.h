// The tables that only one session sees. They are in the store, under databases whose names no
// statement can have, and belong to a run that lasts as long as the session. So they go when it
// ends, or after a kill at the next command.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "base/status.h"
#include "engine/run.h"
#include "fs/file_systems.h"
#include "hive/catalog/catalog.h"

namespace ladle::hive {
class Rehearsal;
}

namespace ladle::hive::embedded {

class TemporaryTables {
 public:
  // Both must outlive them. `rehearsal` may be null.
  TemporaryTables(const Journal& journal, Rehearsal* rehearsal);

  // Call it before a step puts such a table in the database.
  Status Admit(const std::string& database);

  // The URL of a new directory for one.
  Result<std::string> NewLocation(const FileSystems& file_systems);

  // Whether any database has one of that name.
  Result<bool> Has(const std::string& name) const;

  // A catalog in which they hide the tables of their names in `shared`.
  std::unique_ptr<Catalog> Over(std::unique_ptr<Catalog> shared);

 private:
  class Overlay;

  std::string Hidden(std::string_view database) const;

  Run run_;
  std::unique_ptr<Catalog> own_;
  std::set<std::string, std::less<>> databases_;
  int locations_ = 0;
};

}  // namespace ladle::hive::embedded
