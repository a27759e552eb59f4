// Sqoop's flags, in the one table that parsing and help both read.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "cli/running_flags.h"
#include "fs/hadoop_configuration.h"

namespace ladle::sqoop {

struct Occasion;

// What was typed, before it is understood. A flag that takes no value holds the empty string.
struct Options : RunningFlags {
  using Value = std::optional<std::string>;

  Value connect, username, password, prompt, password_file, connection_param_file, help, verbose;
  Value table, query, columns, where, split_by, boundary_query, split_limit, num_mappers;
  Value autoreset_to_one_mapper, target_dir, warehouse_dir, delete_target_dir;
  Value as_textfile, as_parquetfile, compress, compression_codec, native_types, map_column_java;
  Value append, incremental, check_column, last_value, merge_key, new_data, onto, jar_file, bindir;
  Value as_orcfile, as_avrodatafile, as_sequencefile, inline_lob_limit, outdir, package_name;
  Value class_name, allow, export_dir, update_key, update_mode;
  Value call, staging_table, clear_staging_table, direct, direct_split_size, dry_run, check;
  Value validate, validator, validation_threshold, validation_failurehandler;
  Value fields_terminated_by, lines_terminated_by, enclosed_by, optionally_enclosed_by, escaped_by;
  Value mysql_delimiters, null_string, null_non_string, hive_drop_import_delims,
      hive_delims_replacement;
  Value input_fields_terminated_by, input_lines_terminated_by, input_enclosed_by;
  Value input_optionally_enclosed_by, input_escaped_by, input_null_string, input_null_non_string;
  Value password_alias, exclude_tables, create, exec, list, show, remove, adopt, meta_connect;
  Value relaxed_isolation;

  Value hive_import, hive_table, hive_database, hive_overwrite, create_hive_table, map_column_hive;
  Value hive_partition_key, hive_partition_value, external_table_dir;
  Value hs2_url, hs2_user, hs2_password, hs2_keytab;
  Value hcatalog_table, hcatalog_database, hcatalog_partition_keys, hcatalog_partition_values;
  Value create_hcatalog_table, drop_and_create_hcatalog_table, hcatalog_storage_stanza;
  Value hcatalog_external_table;
  Value hbase_table, column_family, hbase_row_key, hbase_create_table, hbase_bulkload,
      hbase_null_mode;

  Properties properties;             // Of -D, -conf, -fs and sqoop-site.xml.
  Properties typed_properties;       // The same without sqoop-site.xml.
  Properties connection_parameters;  // What a saved job's --connection-param-file held.
  std::vector<std::string> extra;    // The words after --.
  Occasion* occasion = nullptr;      // Set while a tool runs.
};

// Which tools take a flag, as bits.
enum Tools : unsigned {
  kNoTools = 0,
  kImport = 1,
  kExport = 2,
  kEval = 4,
  kListing = 8,
  kMerge = 16,
  kJob = 32,
  kEveryTable = 64,
  kImportAllTables = kImport | kEveryTable,
  kCreateHiveTable = 1024,
  kTransfers = kImport | kExport,
  kIntoHive = kImport | kCreateHiveTable,
  kAllTools = kTransfers | kEval | kListing | kCreateHiveTable,
};

struct Flag {
  std::string_view name;
  std::string_view value;  // What help calls the value. Empty if it takes none.
  unsigned tools = 0;
  // Null for a flag that cannot change a result, and so is only accepted.
  Options::Value Options::* field = nullptr;
  std::string_view help = {};
  char letter = 0;
};

std::span<const Flag> Flags();

bool Takes(Tools tool, const Flag& flag);

// Those that are given, by their long names.
Properties FlagsOf(const Options& options);
Status SetFlag(std::string_view name, const std::string& value, Tools tool, Options& options);

// Refuses a flag that Sqoop has, and this release does not.
Status CheckBuilt(std::string_view name);

}  // namespace ladle::sqoop
