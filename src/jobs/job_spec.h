// What a front end makes of what the user typed. A plain value.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "base/loss.h"
#include "base/secret.h"
#include "crawl/spec.h"
#include "dataset/spec.h"
#include "files/directory_options.h"
#include "files/format.h"
#include "files/sqoop2/spec.h"
#include "hbase/spec.h"
#include "jobs/running.h"
#include "jobs/sqoop_types.h"
#include "sql/database.h"
#include "sql/login.h"

namespace ladle {

struct DatabaseInput {
  Login login;
  ReadSpec read;
};

struct FilesInput {
  std::string path;  // A file, a directory or a glob, as typed.
  bool recursive = false;
  // How to read them if they are text. Where these are silent, a Hive table's definition speaks.
  SqoopText text;
  bool field_delimiter_given = false;
};

// Two sets of files, of which the new wins where both have a key.
struct MergeInput {
  std::string old_path;  // Each is a file, a directory or a glob, as typed.
  std::string new_path;
  std::string key;
  // What both hold. PlanMerge() finds these out.
  Format format;
  Schema columns;
};

struct DatabaseOutput {
  Login login;
  LoadSpec load;
  // Whether the rows have columns of their own, which fill those of the same names.
  bool by_name = false;
};

// Such a Sink declares the columns of a table that exists, but takes any of them, by name. So a
// Source that is given to it keeps its own columns, and may take their types from those.
struct DatabaseTarget {
  Login login;
  TargetSpec table;
};

struct DirectoryOutput : DirectoryOptions {
  std::string path;  // As typed.
};

// Its names are in lower case.
struct HiveTable {
  std::string database;
  std::string name;
  std::vector<std::pair<std::string, std::string>> partition;  // Keys, each with its one value.
  std::map<std::string, std::string, std::less<>> settings;    // They beat hive-site.xml.
};

struct HiveServer {
  Secret url;
  std::string user;  // Empty for that of the process. With a keytab, its principal.
  Secret password;
  std::optional<std::string> keytab;
  bool chooses_database = false;  // Whether the URL's database beats the table's.
};

struct HiveInput {
  HiveTable table;
  std::optional<HiveServer> server;  // It reads the table, if Ladle cannot.
};

struct HiveOutput {
  // Sqoop's three: --hive-import, --hcatalog-table and create-hive-table.
  enum class Manner { kLoad, kHCatalog, kDefinition };
  enum class Creation { kNever, kIfMissing, kOnly, kAnew };

  HiveTable table;
  // It creates and loads the table, in place of the catalog. For kHCatalog, only if Ladle cannot.
  std::optional<HiveServer> server;
  Manner manner = Manner::kLoad;
  Creation creation = Creation::kIfMissing;
  bool overwrite = false;
  // What the flags say of files, which counts only where a table that exists is silent. The path is
  // where Sqoop would have kept them on their way, and may be empty.
  DirectoryOutput files;
  SqoopText text;
  bool is_uncompressed = false;  // Whether that was asked for.

  // For a table that the job creates.
  bool external = false;
  std::optional<std::string> location;
  std::vector<std::pair<std::string, Type>> mapped;
  std::string stanza;  // HiveQL to follow the columns.
};

// A Hive table or query with its own columns, whatever the target has.
struct HiveRows {
  HiveTable table;                   // Of a query, only the database and the settings.
  std::vector<std::string> columns;  // Empty for all.
  std::string where;                 // These two are HiveQL, or empty.
  std::string query;
};

// As a DatabaseTarget. An upsert's key is the job's merge key.
struct HiveTarget {
  HiveTable table;
  WriteMode mode = WriteMode::kCreate;
};

struct JobSpec {
  std::variant<DatabaseInput, CrawlSpec, FilesInput, HiveInput, HiveRows, MergeInput,
               dataset::SourceSpec, hbase::ScanSpec, sqoop2_files::SourceSpec>
      from;
  std::variant<DatabaseOutput, DatabaseTarget, DirectoryOutput, HiveOutput, HiveTarget,
               dataset::TargetSpec, hbase::PutSpec, sqoop2_files::TargetSpec>
      to;
  // The column by which the rows replace those that the target has. May be empty. A target that
  // is appended to refuses a key that it has.
  std::string merge_key;
  Typing typing;
  int splits = 1;
  Allowances allowed;               // Besides those of the settings.
  std::optional<std::string> zone;  // The machine's, if unset.
  Running running;

  // Of an import. An export's is in its LoadSpec.
  Validation validation = Validation::kNone;

  // The last two change nothing: one only plans, and the other also reads every row.
  enum class Mode { kRun, kDryRun, kCheck };
  Mode mode = Mode::kRun;

  // The database's table, on whichever side it is. Empty for a query.
  std::string TableName() const;
  // Null unless it is an incremental import.
  const IncrementalSpec* Incremental() const;
};

}  // namespace ladle
