#include "cli/sqoop/hbase_flags.h"

#include "cli/sqoop/hive_flags.h"
#include "cli/sqoop/log.h"
#include "cli/sqoop/option_values.h"
#include "hbase/address.h"

namespace ladle::sqoop {
namespace {

constexpr std::string_view kLogger = "tool.ImportTool";

}  // namespace

Status CheckHBaseFlags(const Options& options) {
  if (options.hbase_table.has_value() != options.column_family.has_value())
    return Error("Both --hbase-table and --column-family must be set together");
  if (!options.hbase_table) {
    if (options.hbase_bulkload)
      return Error("Can't run import with --hbase-bulkload without --hbase-table");
    if (options.hbase_row_key || options.hbase_create_table || options.hbase_null_mode)
      Log(Level::kWarning, kLogger, "The HBase flags have no effect without --hbase-table.");
    return Status::OK();
  }
  if (options.as_avrodatafile || options.as_sequencefile || options.as_parquetfile ||
      options.as_orcfile)
    return Error("Can't run HBase import with file layout; drop the --as-* flag");
  if (options.direct) return Error("Direct import is incompatible with HBase; drop --direct");
  if (UsesHive(options)) {
    return Error(
        "an import goes to HBase or to Hive; import into HBase, and give Hive a table that is "
        "STORED BY its handler");
  }
  if (options.hbase_null_mode && options.hbase_null_mode != "ignore" &&
      options.hbase_null_mode != "delete")
    return Error("--hbase-null-incremental-mode is ignore or delete");
  ARROW_RETURN_NOT_OK(hbase::CheckTableName(*options.hbase_table));
  return hbase::CheckFamilyName(*options.column_family);
}

Status SetHBaseOutput(const Options& options, JobSpec& spec) {
  hbase::PutSpec put = {
      .table = {.name = *options.hbase_table, .layout = {.families = {*options.column_family}}},
      .manner = hbase::PutSpec::Manner::kSqoop,
      .creates = options.hbase_create_table.has_value(),
      .stores_key = IsOn(Property(options, {"sqoop.hbase.add.row.key"}), false),
      .nulls_delete = options.hbase_null_mode != "ignore"};
  std::vector<std::string>& key = put.table.layout.key;
  ARROW_ASSIGN_OR_RAISE(key, NameList("hbase-row-key", options.hbase_row_key));
  if (key.empty() && options.split_by) key = {*options.split_by};
  spec.to = std::move(put);

  // A put replaces the cells of its key, so each run is a merge.
  spec.merge_key.clear();
  if (auto& incremental = std::get<DatabaseInput>(spec.from).read.incremental)
    incremental->will_merge = incremental->mode == IncrementalSpec::Mode::kLastModified;
  if (options.hbase_bulkload) {
    Log(Level::kInfo, kLogger,
        "--hbase-bulkload: the Thrift gateway takes no HFiles, so the same cells go as puts.");
  }
  return Status::OK();
}

}  // namespace ladle::sqoop
