// The tables of the catalog, as a statement's queries read them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/status.h"
#include "files/data_file.h"
#include "hive/analysis/analyse.h"
#include "hive/embedded/context.h"
#include "hive/embedded/custom_functions.h"

namespace ladle::hive::embedded {

// Analyse all of a statement's queries under one HoldCommits(), so that they see one point in time.
class TableScans : public Tables {
 public:
  explicit TableScans(const Context& context)
      : context_(context), custom_functions_(context, *this) {}

  Result<TableShape> Find(const TableName& name) override;
  Result<std::string> Scan(const TableShape& shape, const std::string& condition) override;
  Result<std::string> ScanOutput(const ScriptRun& script) override;
  Result<int64_t> SizeOf(const TableShape& shape) override;
  Result<CustomFunctionPtr> FindFunction(const std::string& name,
                                         const std::string& database) override {
    return custom_functions_.Find(name, database);
  }
  std::vector<std::string> CustomFunctionNames() override {
    return custom_functions_.Names().ValueOr(std::vector<std::string>());
  }
  QuerySettings settings() const override;
  Status AboutView(const Status& failure) const override { return context_.Beyond(failure); }

  CustomFunctions& custom_functions() { return custom_functions_; }

  // Like Scan(), for partitions that have been found. Their locations may be files.
  Result<std::string> ScanPartitions(const Table& table, std::vector<Partition> partitions,
                                     bool with_file_name = false);

  // Local files are held open, but others are read by name, long after they were listed. This
  // passes on how a query ended, unless one has changed since, so that its rows may be of two
  // points in time.
  Status Vouch(const Status& outcome) const;

 private:
  Result<std::vector<Partition>> PartitionsToRead(const Table& table,
                                                  const std::string& condition) const;
  // The partitions have the columns of `table`.
  Result<std::string> ScanAlike(const Table& table, std::span<const Partition> partitions,
                                bool with_file_name);

  const Context& context_;
  CustomFunctions custom_functions_;
  std::vector<DataFile> listed_;
  bool runs_programs_ = false;
};

}  // namespace ladle::hive::embedded
