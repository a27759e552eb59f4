#include "cli/copy/options.h"

#include <algorithm>
#include <array>
#include <variant>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "cli/copy/wording.h"
#include "hive/syntax/error.h"

namespace ladle::copy {
namespace {

using O = Options;

// As a shell reports a program that Ctrl-C ended.
constexpr int kInterrupted = 130;

struct Option {
  std::string_view name;
  std::string_view value;  // What help calls the value. Empty if it takes none.
  unsigned uses = 0;
  std::variant<O::Value O::*, O::Values O::*> field;
  std::string_view help;
};

// clang-format off
constexpr auto kOptions = std::to_array<Option>({
  {"--each", "XPATH", kCrawl, &O::each, "The elements of which each is a row"},
  {"--field", "NAME=XPATH", kCrawl, &O::fields, "A column, found from such an element"},
  {"--join", "NAME=SEPARATOR", kCrawl, &O::joins, "Join the matches of that field"},
  {"--next", "XPATH", kCrawl, &O::next, "The links to follow"},
  {"--empty-pages", "", kCrawl, &O::empty_pages, "Accept a page with neither a record nor a link"},
  {"--site", "HOST", kCrawl, &O::sites, "Follow links and redirects to this site too"},
  {"--ignore-robots", "", kCrawl, &O::ignore_robots, "Do not obey robots.txt"},
  {"--rate", "N", kCrawl, &O::rate, "The most requests a second (2), or unlimited"},
  {"--retries", "N", kCrawl, &O::retries, "How often a failing page is tried again (5)"},
  {"--max-pages", "N", kCrawl, &O::max_pages, "Refuse a crawl of more pages (100000)"},
  {"--max-page-size", "MB", kCrawl, &O::max_page_size, "Refuse a larger page (10)"},

  {"--table", "NAME", kFromTable | kToTable, &O::tables, "The table; or several, with commas, * or ?"},
  {"--query", "SQL", kFromDatabase | kFromHive, &O::query, "Read the rows of a query"},
  {"--columns", "A,B", kFromAny, &O::columns, "Read only these columns"},
  {"--where", "SQL", kFromDatabase | kFromHive, &O::where, "Read only the rows that match"},
  {"--as-text", "A,B", kFromDatabase | kFromFiles, &O::as_text, "Read these columns as text, as the source spells them"},

  {"--to-table", "NAME", kToTable | kVerify, &O::to_table, "The second side's table, if its name differs"},
  {"--mode", "MODE", kToAny, &O::mode, "create (the default), append, replace or upsert"},
  {"--key", "A,B", kToTable | kFromHBase | kVerify, &O::key, "The columns that identify a row"},
  {"--family", "NAME[=A,B]", kFromHBase | kToHBase, &O::families, "HBase's family for these columns, or for the rest"},

  {"--format", "FORMAT", kFromFiles | kToFiles, &O::format, "csv, tsv, jsonl, parquet, orc or avro, where no suffix tells"},
  {"--from-format", "FORMAT", kFromFiles, &O::from_format, "The source's, where both sides need one"},
  {"--compression", "CODEC", kToFiles, &O::compression, "gzip, zstd, snappy, none, ..."},
  {"--partition-by", "A,B", kToFiles, &O::partition_by, "Write a key=value directory for each value"},
  {"--encoding", "NAME", kFromFiles | kCrawl, &O::encoding, "The character set, such as GBK"},
  {"--separator", "CHARACTER", kFromFiles | kToFiles, &O::separator, "What divides the fields of CSV"},
  {"--quote", "CHARACTER", kFromFiles, &O::quote, "What encloses its values, or none"},
  {"--backslashes", "", kFromFiles, &O::backslashes, "A backslash escapes a quote inside quotes"},
  {"--skip", "N", kFromFiles, &O::skip, "Pass over the first N lines"},
  {"--header", "", kFromFiles, &O::header, "There is a header, though it looks like a row"},
  {"--no-header", "", kFromFiles | kToFiles, &O::no_header, "There is no header"},
  {"--names", "A,B", kFromFiles, &O::names, "The names of all the fields"},
  {"--null", "TEXT", kFromFiles, &O::null, "What stands for NULL, besides an empty field"},
  {"--keep-empty-rows", "", kFromFiles | kToFiles, &O::keep_empty_rows, "A line of bare separators is a row of NULLs"},
  {"--date-order", "ORDER", kFromFiles, &O::date_order, "dmy or mdy, for dates such as 01/02/2024"},
  {"--decimal-comma", "", kFromFiles, &O::decimal_comma, "Numbers are written as 12,5"},
  {"--type", "NAME=TYPE", kFromFiles, &O::types, "The type of a column of text, such as 'decimal(10,2)'"},

  {"-P", "", kFromDatabase | kToDatabase, &O::prompt, "Ask for each password that a URL lacks"},
  {"--from-password-file", "FILE", kFromDatabase, &O::from_password_file, "Read the first side's password from a file"},
  {"--to-password-file", "FILE", kToDatabase | kVerify, &O::to_password_file, "Read the second side's password from a file"},
  {"-D", "KEY=VALUE", kAnyCommand, &O::definitions, "A setting of Hadoop or Hive"},

  {"--to-query", "SQL", kVerify, &O::to_query, "As --query, for the second side"},
  {"--to-where", "SQL", kVerify, &O::to_where, "As --where, for the second side"},
  {"--show", "N", kVerify, &O::show, "The most differing rows to print (10)"},

  {"--spark-master", "URL", kToAny, &O::spark_master, "Run the splits on this Spark cluster"},
  {"--resume", "", kToAny, &O::resume, "Go on from where the same command was cut off"},
  {"--max-rate", "RATE", kToAny, &O::max_rate, "The most rows a second, or bytes, as in 20MB"},
  {"--max-bad-rows", "N", kToAny, &O::max_bad_rows, "Set up to N rows aside that do not parse or fit (0)"},
  {"--bad-rows-file", "FILE", kToAny, &O::bad_rows_file, "Where those go"},
  {"--load-bad-rows", "FILE", kToAny, &O::load_bad_rows, "Add the mended rows of such a file, in place of the source's"},
  {"--evolve", "", kToDatabase | kToHive, &O::evolve, "Add the source's new columns to the target"},
  {"--report", "FILE", kToAny, &O::report, "Write the outcome, counts, checksums and timings as JSON"},

  {"--parallel", "N", kFromAny, &O::parallel, "The most readers at once (4)"},
  {"--allow", "KIND", kAnyCommand, &O::allow, "Accept a kind of loss that Ladle would refuse"},
  {"--dry-run", "", kToAny, &O::dry_run, "Show the plan, and change nothing"},
  {"--check", "", kToAny, &O::check, "Also read every row, and list what would be refused"},
  {"--quiet", "", kToAny, &O::quiet, "Show no progress and no summary"},
  {"--help", "", kAnyCommand, &O::help, "Print this"},
});
// clang-format on

constexpr auto kModes = std::to_array<std::pair<std::string_view, WriteMode>>({
    {"create", WriteMode::kCreate},
    {"append", WriteMode::kAppend},
    {"replace", WriteMode::kReplace},
    {"upsert", WriteMode::kUpsert},
});

bool HasUse(const Option& option, unsigned uses) {
  return (option.uses & (uses | kAnyCommand)) != 0;
}

bool IsGiven(const Option& option, const Options& options) {
  const auto* single = std::get_if<0>(&option.field);
  return single != nullptr ? (options.**single).has_value()
                           : !(options.*std::get<1>(option.field)).empty();
}

Result<const Option*> FindOption(std::string_view name, unsigned uses) {
  std::vector<std::string> known;
  for (const Option& option : kOptions) {
    if (!HasUse(option, uses)) continue;
    if (option.name == name) return &option;
    known.emplace_back(option.name);
  }
  // One letter may have a password stuck to it, and so may the word.
  constexpr std::string_view kWord = "password";
  if (const size_t at = name.find(kWord); at != name.npos) name = name.substr(0, at + kWord.size());
  if (!name.starts_with("--")) name = name.substr(0, 2);
  return Error("there is no option {}{}", name, hive::DidYouMean(name, known));
}

Status Set(const Option& option, std::string value, Options& options) {
  if (const auto* repeated = std::get_if<1>(&option.field)) {
    (options.**repeated).push_back(std::move(value));
  } else if (IsGiven(option, options)) {
    return Error("{} is given twice; keep one", option.name);
  } else {
    options.*std::get<0>(option.field) = std::move(value);
  }
  return Status::OK();
}

Result<Options> Parse(Arguments words, unsigned uses) {
  Options options;
  for (size_t next = 0; next < words.size();) {
    const std::string& word = words[next++];
    if (!word.starts_with('-') || word == "-") {
      options.operands.push_back(word);
      continue;
    }
    const size_t end = word.starts_with("-D") ? 2 : word.find('=');
    ARROW_ASSIGN_OR_RAISE(const Option* option, FindOption(word.substr(0, end), uses));
    std::string value;
    if (end < word.size()) {
      if (option->value.empty()) return Error("{} takes no value", option->name);
      value = word.substr(word[end] == '=' ? end + 1 : end);
    } else if (!option->value.empty()) {
      if (next == words.size()) return Error("{} needs a value, {}", option->name, option->value);
      value = words[next++];
    }
    // An unset variable of a script must not widen what is copied.
    if (!option->value.empty() && value.empty()) return Error("{} is empty", option->name);
    ARROW_RETURN_NOT_OK(Set(*option, std::move(value), options));
  }
  return options;
}

void PrintHelp(const Command& command) {
  fmt::println("usage: ladle {} {} [OPTION]...\n\n{}\n", command.name, command.operands,
               command.about);
  for (const Option& option : kOptions) {
    if (HasUse(option, command.uses))
      fmt::println("  {:<28}{}", fmt::format("{} {}", option.name, option.value), option.help);
  }
}

Status ParseAndRun(const Command& command, Arguments words,
                   const std::function<Status(const Options&, Workspace&)>& run) {
  ARROW_ASSIGN_OR_RAISE(const Options options, Parse(words, command.uses));
  if (options.help) {
    PrintHelp(command);
    return Status::OK();
  }
  // The words are not shown, as any of them may hold a password.
  if (options.operands.size() != SplitOn(command.operands, ' ').size()) {
    return Error("it takes {} and options; see ladle {} --help", command.operands, command.name);
  }
  ARROW_ASSIGN_OR_RAISE(const Properties properties, DefinitionsOf(options));
  ARROW_ASSIGN_OR_RAISE(const auto workspace, Workspace::Open());
  workspace->file_systems.Configure(properties);
  return run(options, *workspace);
}

}  // namespace

int RunCommand(const Command& command, Arguments words,
               const std::function<Status(const Options&, Workspace&)>& run) {
  const Status status = ParseAndRun(command, words, run);
  if (status.ok()) return 0;
  fmt::println(stderr, "ladle {}: {}", command.name, Reworded(status.message()));
  return status.IsCancelled() ? kInterrupted : command.failure_code;
}

std::map<std::string, std::string> CommandOf(const Options& options) {
  std::map<std::string, std::string> command = {{"the command", "copy"}};
  for (const Option& option : kOptions) {
    if (!IsGiven(option, options) || option.name == "-D") continue;
    const auto* single = std::get_if<0>(&option.field);
    command[std::string(option.name)] = single != nullptr
                                            ? *(options.**single)
                                            : fmt::format("{}", options.*std::get<1>(option.field));
  }
  for (const auto& [name, value] : DefinitionsOf(options).ValueOr(Properties()))
    command["-D " + name] = value;
  return command;
}

Status RefuseUnused(const Options& options, unsigned uses) {
  for (const Option& option : kOptions) {
    if (IsGiven(option, options) && !HasUse(option, uses))
      return Error("{} means nothing to this source and this target; drop it", option.name);
  }
  return Status::OK();
}

Result<WriteMode> ModeOf(const Options& options) {
  for (const auto& [name, mode] : kModes) {
    if (EqualsIgnoringCase(name, options.mode.value_or("create"))) return mode;
  }
  return Error("--mode {} is none of create, append, replace and upsert", Shown(*options.mode));
}

Result<Properties> DefinitionsOf(const Options& options) {
  Properties properties;
  for (const std::string& definition : options.definitions) {
    const size_t equals = definition.find('=');
    if (equals == 0 || equals == definition.npos) return Error("write -D KEY=VALUE");
    properties[definition.substr(0, equals)] = definition.substr(equals + 1);
  }
  return properties;
}

}  // namespace ladle::copy
