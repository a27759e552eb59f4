// Changes to what a metastore has: the detail of each step, and what carries it out. Each edits the
// record that the metastore then holds, and so keeps all that Ladle does not know of.
#pragma once

#include <span>

#include <nlohmann/json.hpp>

#include "base/status.h"
#include "hive/catalog/catalog.h"
#include "hive/remote/metastore_client.h"

namespace ladle::hive {

nlohmann::json TableAlteration(const Table& before, const Table& after, Alteration how);
nlohmann::json PartitionsAlteration(const Table& table, std::span<const Partition> partitions);

// The first takes the database's `record`.
Status ApplyAlterDatabase(const MetastoreClient& client, const nlohmann::json& detail);
Status ApplyAlterTable(const MetastoreClient& client, const nlohmann::json& detail);
Status ApplyAlterPartitions(const MetastoreClient& client, const nlohmann::json& detail);

}  // namespace ladle::hive
