// The options of `copy`, and of the commands that share its sides, in the one table that parsing
// and help both read.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "cli/commands.h"
#include "cli/running_flags.h"
#include "engine/write_mode.h"
#include "fs/hadoop_configuration.h"
#include "jobs/workspace.h"

namespace ladle::copy {

// What was typed, before it is understood. An option that takes no value holds the empty string.
struct Options : RunningFlags {
  using Value = std::optional<std::string>;
  using Values = std::vector<std::string>;  // Of an option that may be repeated.

  Values operands;
  Values tables, families, allow, definitions;
  Value query, columns, where, as_text, to_table, key, mode;
  Values types;
  Value format, from_format, compression, partition_by;
  Value separator, quote, backslashes, skip, header, no_header, names, null, keep_empty_rows;
  Value date_order, decimal_comma;
  Value prompt, from_password_file, to_password_file;
  Values fields, joins, next, sites;
  Value each, empty_pages, ignore_robots, rate, retries, max_pages, max_page_size;
  Value encoding;
  Value parallel, dry_run, check, quiet, help;
  Value to_query, to_where, show;

  // Set by `copy` for each of several tables, whose name is then in `to_table`.
  bool is_one_of_several = false;
};

// What an option can concern, as bits.
enum Uses : unsigned {
  kFromDatabase = 1 << 0,
  kFromHive = 1 << 1,
  kFromHBase = 1 << 2,
  kFromFiles = 1 << 3,
  kToDatabase = 1 << 4,
  kToHive = 1 << 5,
  kToHBase = 1 << 6,
  kToFiles = 1 << 7,
  kAnyCommand = 1 << 8,
  kVerify = 1 << 9,
  kCrawl = 1 << 10,

  kFromTable = kFromDatabase | kFromHive | kFromHBase,
  kFromAny = kFromTable | kFromFiles,
  kToTable = kToDatabase | kToHive | kToHBase,
  kToAny = kToTable | kToFiles,
};

struct Command {
  std::string_view name;
  std::string_view operands;  // "FROM TO"
  std::string_view about;     // For help.
  unsigned uses = 0;          // It takes the options that have one of these.
  int failure_code = 1;
};

// Parses the words, opens the workspace and calls `run`. Prints help or a failure, and gives the
// exit code.
int RunCommand(const Command& command, Arguments words,
               const std::function<Status(const Options&, Workspace&)>& run);

// Refuses an option that was given and has none of `uses`, such as --where for a file.
Status RefuseUnused(const Options& options, unsigned uses);

// As in JobControl, without the operands.
std::map<std::string, std::string> CommandOf(const Options& options);

Result<WriteMode> ModeOf(const Options& options);

// Those of -D.
Result<Properties> DefinitionsOf(const Options& options);

}  // namespace ladle::copy
