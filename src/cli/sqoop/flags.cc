#include "cli/sqoop/flags.h"

#include <algorithm>
#include <array>

namespace ladle::sqoop {
namespace {

using O = Options;

// clang-format off
constexpr auto kFlags = std::to_array<Flag>({
  {"connect", "URL", kAllTools, &O::connect, "The database's jdbc: or odbc: URL"},
  {"username", "NAME", kAllTools, &O::username, "Log in as this user"},
  {"password", "TEXT", kAllTools, &O::password, "The password; or set LADLE_PASSWORD"},
  {"P", "", kAllTools, &O::prompt, "Ask for the password on the terminal"},
  {"password-file", "PATH", kAllTools, &O::password_file, "Read the password from a file"},
  {"password-alias", "NAME", kAllTools, &O::password_alias, "Read it from a Hadoop credential store"},
  {"connection-param-file", "FILE", kAllTools, &O::connection_param_file, "More URL parameters, as NAME=VALUE lines"},
  {"relaxed-isolation", "", kAllTools, &O::relaxed_isolation, "Never make writers wait for a read through ODBC"},

  {"table", "NAME", kTransfers | kCreateHiveTable, &O::table, "The table or view"},
  {"query", "SQL", kImport | kEval, &O::query, "The statement; for import, with $CONDITIONS", 'e'},
  {"columns", "A,B", kTransfers, &O::columns, "The files' columns, in order"},
  {"where", "SQL", kImport, &O::where, "Import only the rows that match"},
  {"num-mappers", "N", kTransfers, &O::num_mappers, "Most readers at once, and part files (4)", 'm'},
  {"split-by", "COLUMN", kImport, &O::split_by, "The column to divide the rows by"},
  {"boundary-query", "SQL", kImport, &O::boundary_query, "Gives the lowest and highest key to import"},
  {"split-limit", "N", kImport, &O::split_limit, "The widest range of the split column in one file"},
  {"autoreset-to-one-mapper", "", kImport, &O::autoreset_to_one_mapper, "One file for a table with no primary key"},

  {"target-dir", "PATH", kImport | kMerge, &O::target_dir, "The directory to create"},
  {"warehouse-dir", "PATH", kImport, &O::warehouse_dir, "Its parent; it is named after the table"},
  {"delete-target-dir", "", kImport, &O::delete_target_dir, "Replace it, once the import has succeeded"},
  {"as-textfile", "", kImport, &O::as_textfile, "Write text (the default)"},
  {"as-parquetfile", "", kImport, &O::as_parquetfile, "Write Parquet"},
  {"as-orcfile", "", kImport, &O::as_orcfile, "Write ORC"},
  {"as-avrodatafile", "", kImport, &O::as_avrodatafile, "Write Avro, and leave its schema in --outdir"},
  {"as-sequencefile", "", kImport, &O::as_sequencefile, "Write SequenceFiles"},
  {"inline-lob-limit", "N", kImport, &O::inline_lob_limit, "Put longer BLOBs and CLOBs in side files (16777216)"},
  {"native-types", "", kImport, &O::native_types, "Real decimals, dates and timestamps in Parquet and Avro"},
  {"compress", "", kImport, &O::compress, "Compress: gzip for text, snappy for Parquet", 'z'},
  {"compression-codec", "NAME", kImport, &O::compression_codec, "gzip, deflate, bzip2, snappy, lz4, zstd, lzo, lzop or none"},

  {"append", "", kImport, &O::append, "Add files to a directory that may exist"},
  {"incremental", "MODE", kImport, &O::incremental, "Import only what is new: append or lastmodified"},
  {"check-column", "COLUMN", kImport, &O::check_column, "The column that tells which rows are new"},
  {"last-value", "VALUE", kImport, &O::last_value, "Where the run before left off"},
  {"merge-key", "COLUMN", kImport | kMerge, &O::merge_key, "New rows replace the old ones with this key"},
  {"new-data", "PATH", kMerge, &O::new_data, "The newer files"},
  {"onto", "PATH", kMerge, &O::onto, "The older files"},

  {"exclude-tables", "A,B", kEveryTable, &O::exclude_tables, "The tables to leave out"},

  {"create", "JOB", kJob, &O::create, "Save the tool and the flags that follow --"},
  {"exec", "JOB", kJob, &O::exec, "Run it; flags after -- override its own"},
  {"list", "", kJob, &O::list, "Print the names of the saved jobs"},
  {"show", "JOB", kJob, &O::show, "Print its settings and its last value"},
  {"delete", "JOB", kJob, &O::remove, "Forget it"},
  {"adopt", "PATH", kJob, &O::adopt, "Take over the jobs in Sqoop's files, such as ~/.sqoop"},
  {"meta-connect", "URL", kJob, &O::meta_connect, "A metastore that settings.toml maps to a store"},

  {"export-dir", "PATH", kExport, &O::export_dir, "The file, directory or glob to export"},
  {"update-key", "A,B", kExport, &O::update_key, "Update the rows that match on these columns"},
  {"update-mode", "MODE", kExport, &O::update_mode, "updateonly (the default) or allowinsert"},
  {"call", "PROCEDURE", kExport, &O::call, "Call this for each row, instead of loading a table"},
  {"staging-table", "NAME", kExport, &O::staging_table, "An empty table that the rows pass through"},
  {"clear-staging-table", "", kExport, &O::clear_staging_table, "Delete its rows first"},

  {"direct", "", kTransfers, &O::direct, "Text in the forms of mysqldump or PostgreSQL's CSV"},
  {"direct-split-size", "BYTES", kImport, &O::direct_split_size, "With --direct on PostgreSQL, the size of each file"},
  {"dry-run", "", kTransfers | kMerge, &O::dry_run, "Print the plan, and change nothing"},
  {"check", "", kTransfers | kMerge, &O::check, "Also read every row, and list all that would be refused"},
  {"validate", "", kTransfers, &O::validate, "Compare the rows moved with the table's own count"},
  {"validator", "CLASS", kTransfers, &O::validator, "Only Sqoop's RowCountValidator"},
  {"validation-threshold", "CLASS", kTransfers, &O::validation_threshold, "Only Sqoop's AbsoluteValidationThreshold"},
  {"validation-failurehandler", "CLASS", kTransfers, &O::validation_failurehandler, "Sqoop's AbortOnFailureHandler or LogOnFailureHandler"},

  {"spark-master", "URL", kTransfers | kMerge, &O::spark_master, "Run the splits on this Spark cluster"},
  {"resume", "", kTransfers | kMerge, &O::resume, "Go on from where the same command was cut off"},
  {"max-rate", "RATE", kTransfers | kMerge, &O::max_rate, "The most rows a second, or bytes, as in 20MB"},
  {"max-bad-rows", "N", kTransfers | kMerge, &O::max_bad_rows, "Set up to N rows aside that do not parse or fit (0)"},
  {"bad-rows-file", "FILE", kTransfers | kMerge, &O::bad_rows_file, "Where those go"},
  {"load-bad-rows", "FILE", kImport | kExport | kMerge, &O::load_bad_rows, "Add the mended rows of such a file, in place of the source's"},
  {"evolve", "", kTransfers, &O::evolve, "Add the source's new columns to the target"},
  {"report", "FILE", kTransfers | kMerge, &O::report, "Write the outcome, counts, checksums and timings as JSON"},

  {"fields-terminated-by", "CHAR", kTransfers | kCreateHiveTable, &O::fields_terminated_by, "The field delimiter (,)"},
  {"lines-terminated-by", "CHAR", kTransfers | kCreateHiveTable, &O::lines_terminated_by, "The record delimiter (\\n)"},
  {"enclosed-by", "CHAR", kTransfers | kCreateHiveTable, &O::enclosed_by, "Enclose every field"},
  {"optionally-enclosed-by", "CHAR", kTransfers | kCreateHiveTable, &O::optionally_enclosed_by, "Enclose the fields that need it"},
  {"escaped-by", "CHAR", kTransfers | kCreateHiveTable, &O::escaped_by, "The escape character"},
  {"mysql-delimiters", "", kTransfers | kCreateHiveTable, &O::mysql_delimiters, "Commas, \\ to escape, optional ' to enclose"},
  {"null-string", "TEXT", kTransfers, &O::null_string, "NULL in a text column (null)"},
  {"null-non-string", "TEXT", kTransfers, &O::null_non_string, "NULL in any other column (null)"},
  {"hive-drop-import-delims", "", kIntoHive, &O::hive_drop_import_delims, "Drop \\n, \\r and \\001 from text"},
  {"hive-delims-replacement", "TEXT", kIntoHive, &O::hive_delims_replacement, "Replace them with this"},
  {"input-fields-terminated-by", "CHAR", kTransfers, &O::input_fields_terminated_by, "As above, for reading"},
  {"input-lines-terminated-by", "CHAR", kTransfers, &O::input_lines_terminated_by, "As above, for reading"},
  {"input-enclosed-by", "CHAR", kTransfers, &O::input_enclosed_by, "As above, for reading"},
  {"input-optionally-enclosed-by", "CHAR", kTransfers, &O::input_optionally_enclosed_by, "As above, for reading"},
  {"input-escaped-by", "CHAR", kTransfers, &O::input_escaped_by, "As above, for reading"},
  {"input-null-string", "TEXT", kTransfers, &O::input_null_string, "As above, for reading"},
  {"input-null-non-string", "TEXT", kTransfers, &O::input_null_non_string, "As above, for reading"},

  {"hive-import", "", kIntoHive, &O::hive_import, "Import into a Hive table, and create it if need be"},
  {"hive-table", "NAME", kIntoHive, &O::hive_table, "That table, if not named as --table"},
  {"hive-database", "NAME", kIntoHive, &O::hive_database, "Its database (default)"},
  {"hive-overwrite", "", kIntoHive, &O::hive_overwrite, "Replace its rows, or its partition's"},
  {"create-hive-table", "", kIntoHive, &O::create_hive_table, "Fail if it exists"},
  {"external-table-dir", "PATH", kIntoHive, &O::external_table_dir, "Create it as an external table there"},
  {"hive-partition-key", "KEY", kIntoHive | kExport, &O::hive_partition_key, "Its partition key"},
  {"hive-partition-value", "TEXT", kIntoHive | kExport, &O::hive_partition_value, "That key's value"},
  {"map-column-hive", "A=TYPE,...", kIntoHive | kExport, &O::map_column_hive, "Create columns with other Hive types"},
  {"hs2-url", "URL", kIntoHive | kExport, &O::hs2_url, "Reach it through this HiveServer2"},
  {"hs2-user", "NAME", kIntoHive | kExport, &O::hs2_user, "Log in there by this name"},
  {"hs2-password", "PASSWORD", kIntoHive | kExport, &O::hs2_password, "With this password"},
  {"hs2-keytab", "FILE", kIntoHive | kExport, &O::hs2_keytab, "Or with this keytab"},
  {"hcatalog-table", "NAME", kTransfers, &O::hcatalog_table, "A Hive table, whose columns match by name"},
  {"hcatalog-database", "NAME", kTransfers, &O::hcatalog_database, "Its database (default)"},
  {"hcatalog-partition-keys", "A,B", kTransfers, &O::hcatalog_partition_keys, "Partition keys that have one value"},
  {"hcatalog-partition-values", "X,Y", kTransfers, &O::hcatalog_partition_values, "Those values"},
  {"create-hcatalog-table", "", kImport, &O::create_hcatalog_table, "Create the table; fail if it exists"},
  {"drop-and-create-hcatalog-table", "", kImport, &O::drop_and_create_hcatalog_table, "Replace it, once the import has succeeded"},
  {"hcatalog-storage-stanza", "HQL", kImport, &O::hcatalog_storage_stanza, "What follows its columns, such as STORED AS"},
  {"hcatalog-external-table", "", kImport, &O::hcatalog_external_table, "Create it as an external table"},

  {"hbase-table", "NAME", kImport, &O::hbase_table, "Import into an HBase table"},
  {"column-family", "NAME", kImport, &O::column_family, "The family of its cells"},
  {"hbase-row-key", "A,B", kImport, &O::hbase_row_key, "The row key, if not --split-by or the primary key"},
  {"hbase-create-table", "", kImport, &O::hbase_create_table, "Create the table if it is missing"},
  {"hbase-bulkload", "", kImport, &O::hbase_bulkload, "Writes the same cells, as puts"},
  {"hbase-null-incremental-mode", "MODE", kImport, &O::hbase_null_mode, "A NULL does to its cell: delete (the default) or ignore"},

  {"map-column-java", "A=TYPE,...", kTransfers, &O::map_column_java, "Give columns other Java types"},
  {"jar-file", "FILE", kTransfers | kMerge, &O::jar_file, "Take the delimiters from what codegen wrote"},
  {"bindir", "DIR", kTransfers, &O::bindir, "Where an import or codegen leaves that file"},
  {"class-name", "NAME", kTransfers | kMerge, &O::class_name, "The name of the files' record or class"},
  {"package-name", "NAME", kTransfers, &O::package_name, "Its package"},
  {"outdir", "DIR", kTransfers, &O::outdir, "Where an import leaves its .avsc file (.)"},
  {"allow", "KIND,...", kTransfers, &O::allow, "Accept a kind of loss that would be refused"},
  {"verbose", "", kAllTools | kMerge | kJob, &O::verbose, "Log progress, also where there is no terminal"},
  {"help", "", kAllTools | kMerge | kJob, &O::help, "Print this list"},

  // These steer Java or Hadoop, or trade safety for a speed that Ladle has anyway.
  {"batch", "", kExport},
  {"connection-manager", "CLASS", kAllTools},
  {"delete-compile-dir", "", kAllTools},
  {"driver", "CLASS", kAllTools},
  {"escape-mapping-column-names", "BOOLEAN", kTransfers},
  {"fetch-size", "N", kImport},
  {"hadoop-home", "DIR", kAllTools},
  {"hadoop-mapred-home", "DIR", kAllTools},
  {"hcatalog-home", "DIR", kTransfers},
  {"hive-home", "DIR", kTransfers | kCreateHiveTable},
  {"mapreduce-job-name", "NAME", kTransfers},
  {"meta-password", "TEXT", kJob},
  {"meta-username", "NAME", kJob},
  {"metadata-transaction-isolation-level", "LEVEL", kAllTools},
  {"oracle-escaping-disabled", "BOOLEAN", kAllTools},
  {"parquet-configurator-implementation", "NAME", kTransfers},
  {"skip-dist-cache", "", kAllTools},
  {"temporary-rootdir", "DIR", kAllTools},
  {"throw-on-error", "", kAllTools},
});
// clang-format on

constexpr auto kForMainframes = std::to_array<std::string_view>(
    {"as-binaryfile", "buffersize", "dataset", "datasettype", "ftp-commands", "tape"});

// The flags of import that import-all-tables does not take.
constexpr auto kForOneTable = std::to_array<std::string_view>(
    {"boundary-query", "check-column", "class-name", "columns", "incremental", "last-value",
     "merge-key", "query", "split-by", "split-limit", "table", "target-dir", "where"});

bool IsAmong(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace

std::span<const Flag> Flags() { return kFlags; }

bool Takes(Tools tool, const Flag& flag) {
  return (flag.tools & tool) != 0 &&
         (tool != kImportAllTables || !IsAmong(kForOneTable, flag.name));
}

Properties FlagsOf(const Options& options) {
  Properties given;
  for (const Flag& flag : kFlags) {
    if (flag.field != nullptr && options.*flag.field)
      given.emplace(flag.name, *(options.*flag.field));
  }
  return given;
}

Status SetFlag(std::string_view name, const std::string& value, Tools tool, Options& options) {
  ARROW_RETURN_NOT_OK(CheckBuilt(name));
  const auto* flag = std::ranges::find(kFlags, name, &Flag::name);
  if (flag == kFlags.end() || !Takes(tool, *flag)) return Error("its tool takes no --{}", name);
  if (flag->field != nullptr) options.*flag->field = value;
  return Status::OK();
}

Status CheckBuilt(std::string_view name) {
  if (name.starts_with("accumulo-"))
    return Error("--{}: Ladle does not write to Accumulo; import into files or Hive", name);
  if (IsAmong(kForMainframes, name))
    return Error("--{}: Ladle does not read from mainframes; keep Sqoop for that", name);
  return Status::OK();
}

}  // namespace ladle::sqoop
