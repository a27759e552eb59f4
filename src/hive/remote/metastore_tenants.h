// Finds whose a directory is. A metastore has no index for that, and fetching 100,000 tables takes
// many minutes. So this looks at all tables only while they fit in one batch, and otherwise at
// those that are named like a directory on the path or just beneath it, as nearly all are. It takes
// a partition to be at its usual place.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/status.h"
#include "fs/file_systems.h"
#include "hive/catalog/catalog.h"
#include "hive/remote/metastore_client.h"

namespace ladle::hive {

// It remembers what it has fetched, so use it for one statement or job.
class TenantFinder {
 public:
  TenantFinder(const MetastoreClient& client, const FileSystems& file_systems)
      : client_(client), file_systems_(file_systems) {}

  Result<std::vector<Tenant>> Find(const Location& directory);

 private:
  using TablesByDatabase = std::map<std::string, std::vector<std::string>>;

  struct Candidate {
    Tenant tenant;
    bool has_keys = false;
    std::optional<std::vector<std::string>> partitions;
  };

  Status Survey();
  Status LookUp(std::set<std::string> names);
  Status Fetch(const std::vector<std::string>& databases, const TablesByDatabase& tables);
  Status AddPartitions(Candidate& table, const std::string& url, std::vector<Tenant>& tenants);

  const MetastoreClient& client_;
  const FileSystems& file_systems_;
  std::optional<std::vector<std::string>> databases_;
  bool has_surveyed_ = false;
  bool knows_all_ = false;
  std::set<std::string> looked_up_;
  std::map<std::string, Candidate> candidates_;  // By full name.
};

}  // namespace ladle::hive
