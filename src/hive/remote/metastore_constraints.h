// A metastore keeps constraints apart from their tables, with a record for each column of each.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "base/status.h"
#include "hive/catalog/table.h"
#include "hive/remote/metastore_client.h"

namespace ladle::hive {

Result<std::vector<Constraint>> GetConstraints(const MetastoreClient& client,
                                               const std::string& database,
                                               const std::string& table);

// What takes a table from the constraints `before` to its own, for the detail of a step.
nlohmann::json ConstraintChanges(std::span<const Constraint> before, const Table& table);

// It can be repeated.
Status ApplyConstraintChanges(const MetastoreClient& client, const nlohmann::json& changes);

}  // namespace ladle::hive
