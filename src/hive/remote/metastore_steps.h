// The steps by which a commit changes a metastore. None of them removes a file.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/run.h"
#include "hive/catalog/catalog.h"
#include "hive/remote/metastore_client.h"

namespace ladle::hive {

class MetastoreSteps {
 public:
  explicit MetastoreSteps(const MetastoreAddress& address) : address_(address) {}

  // Both fail if another command has taken the name meanwhile.
  Step Create(const Database& database) const;
  Step Create(const Table& table) const;
  // Nothing for a step of another catalog.
  std::optional<Step> Retract(const Step& creation) const;
  // `locations` has one for each name, or none if they are the usual ones.
  Step Add(const Table& table, std::span<const std::string> partitions,
           std::span<const std::string> locations) const;
  Step Create(const StoredFunction& function) const;
  Step Alter(const Database& database) const;
  Step Alter(const Table& before, const Table& after, Alteration how) const;
  Step Alter(const Table& table, std::span<const Partition> partitions) const;
  Step Drop(const StoredFunction& function) const;
  Step Drop(const Database& database) const;
  Step Drop(const Table& table) const;
  Step Drop(const Table& table, std::span<const std::string> partitions) const;

  // A commit can be called off only at its first step, so that becomes the one that the metastore
  // might refuse. Statistics go before any file changes, and partitions appear only once filled.
  std::vector<Step> Arrange(std::vector<Step> steps, std::span<const Rewrite> rewrites) const;

 private:
  Step Make(const char* kind, nlohmann::json detail) const;

  const MetastoreAddress& address_;
};

void AddMetastoreStepHandlers(Journal& journal);

}  // namespace ladle::hive
