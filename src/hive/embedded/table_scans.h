// The tables of the catalog, as a statement's queries read them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/status.h"
#include "files/data_file.h"
#include "hive/analysis/analyse.h"
#include "hive/embedded/context.h"

namespace ladle::hive::embedded {

// Analyse all of a statement's queries under one HoldCommits(), so that they see one point in time.
class TableScans final : public Tables {
 public:
  explicit TableScans(const Context& context) : context_(context) {}

  Result<TableShape> Find(const TableName& name) override;
  Result<std::string> Scan(const TableShape& shape, const std::string& condition) override;

  // Files are read by name, long after they were listed. This passes on how a query ended, unless
  // another command has replaced one of them since, so that its rows may be of two points in time.
  Status Vouch(const Status& outcome) const;

 private:
  Result<std::vector<Partition>> PartitionsToRead(const Table& table,
                                                  const std::string& condition) const;
  // The partitions have the columns of `table`.
  Result<std::string> ScanAlike(const Table& table, std::span<const Partition> partitions);

  const Context& context_;
  std::vector<DataFile> listed_;
};

}  // namespace ladle::hive::embedded
