#include "cli/beeline/options.h"

#include <algorithm>
#include <array>
#include <variant>

#include "base/strings.h"
#include "hive/syntax/error.h"
#include "values/numbers.h"

namespace ladle::beeline {
namespace {

// In the order of Layout.
constexpr auto kLayouts =
    std::to_array<std::string_view>({"table", "vertical", "csv2", "tsv2", "dsv", "csv", "tsv",
                                     "xmlattr", "xmlelements", "json", "jsonfile"});

// For what changes neither the rows nor what is run.
struct Unneeded {};
// For what Ladle has one way of doing.
struct Only {
  std::string_view value;
};

struct Preference {
  std::string_view name;
  std::variant<Unneeded, Only, bool Preferences::*, int64_t Preferences::*, char Preferences::*,
               Layout Preferences::*>
      target;
  std::string_view help = {};
};

using P = Preferences;
constexpr auto kPreferences = std::to_array<Preference>({
    {"outputformat", &P::layout,
     "table, vertical, csv2, tsv2, dsv, csv, tsv, xmlattr, xmlelements, json or jsonfile"},
    {"delimiterForDSV", &P::dsv_delimiter, "Between the values of dsv"},
    {"showHeader", &P::shows_header, "Print the names of the columns"},
    {"nullemptystring", &P::null_is_empty, "Print nothing for NULL"},
    {"escapeCRLF", &P::escapes_line_breaks, "Print line breaks as \\n and \\r"},
    {"convertBinaryArrayToString", &P::binary_is_text,
     "Print binary values as text, not as numbers"},
    {"headerInterval", &P::header_interval, "Rows of a table between its headers"},
    {"incremental", &P::is_incremental, "Fit a table's columns to some rows at a time, not to all"},
    {"incrementalBufferRows", &P::buffered_rows, "How many that is"},
    {"maxColumnWidth", &P::max_column_width, "The most that a column is padded to"},
    {"truncateTable", &P::truncates_table, "Cut a table's lines"},
    {"maxWidth", &P::max_width, "Where to cut them"},
    {"silent", &P::is_silent, "Leave out the log, counts and timings"},
    {"showElapsedTime", &P::shows_time, "Print timings"},
    {"showDbInPrompt", &P::shows_database, "Name the current database in the prompt"},
    {"force", &P::goes_on_after_failure, "Go on with a file after a failure"},
    {"entireLineAsCommand", &P::line_is_statement, "Do not divide a line at its semicolons"},
    {"delimiter", Only{";"}},
    {"numberFormat", Only{"default"}},
    {"autoCommit", Unneeded()},
    {"autosave", Unneeded()},
    {"color", Unneeded()},
    {"fastConnect", Unneeded()},
    {"historyFile", Unneeded()},
    {"isolation", Unneeded()},
    {"maxHeight", Unneeded()},
    {"maxHistoryRows", Unneeded()},
    {"showNestedErrs", Unneeded()},
    {"showWarnings", Unneeded()},
    {"trimScripts", Unneeded()},
    {"verbose", Unneeded()},
});

struct Assign {
  Preferences& preferences;
  std::string_view value;

  Status operator()(Unneeded /*none*/) const { return Status::OK(); }
  Status operator()(Only only) const {
    return value == only.value ? Status::OK() : Error("Ladle supports only {}", Shown(only.value));
  }
  Status operator()(bool P::* field) const {
    constexpr auto kWords =
        std::to_array<std::string_view>({"false", "true", "0", "1", "off", "on", "no", "yes"});
    const auto* found = std::ranges::find(kWords, ToLower(value));
    if (found == kWords.end()) return Error("expected true or false, not {}", Shown(value));
    preferences.*field = (found - kWords.begin()) % 2 == 1;
    return Status::OK();
  }
  Status operator()(int64_t P::* field) const {
    const int64_t number = ParseInteger(value).value_or(-1);
    if (number < 0) return Error("expected a number, not {}", Shown(value));
    preferences.*field = number;
    return Status::OK();
  }
  Status operator()(char P::* field) const {
    if (value.size() != 1)
      return Error("expected one ASCII character, not {}; in bash, a tab is $'\\t'", Shown(value));
    preferences.*field = value[0];
    return Status::OK();
  }
  Status operator()(Layout P::* field) const {
    const auto* found = std::ranges::find(kLayouts, ToLower(value));
    if (found == kLayouts.end())
      return Error("there is no format {}; choose from {}", Shown(value),
                   fmt::join(kLayouts, ", "));
    preferences.*field = static_cast<Layout>(found - kLayouts.begin());
    return Status::OK();
  }
};

using Value = const std::string&;

template <auto kField>
Status Keep(Options& options, Value value) {
  options.*kField = value;
  return Status::OK();
}

template <auto kField>
Status Append(Options& options, Value value) {
  (options.*kField).push_back(value);
  return Status::OK();
}

Status Define(Options& options, const std::string& prefix, Value assignment) {
  const size_t equals = assignment.find('=');
  if (equals == 0 || equals == assignment.npos) return Error("write NAME=VALUE");
  options.settings[prefix + assignment.substr(0, equals)] = assignment.substr(equals + 1);
  return Status::OK();
}

struct Flag {
  std::string_view name;
  std::string_view value;
  Status (*apply)(Options&, Value);
  std::string_view help = {};
};

constexpr auto kFlags = std::to_array<Flag>({
    {"-u", "URL", Keep<&Options::url>,
     "jdbc:hive2://HOST:PORT/DATABASE; with no host, Ladle's own engine"},
    {"-c", "NAME", Keep<&Options::url_name>, "A URL of beeline-site.xml"},
    {"-n", "USER", Keep<&Options::user>, "Log in by this name"},
    {"-p", "[PASSWORD]",
     [](Options& options, Value password) {
       options.password = Secret(password);
       return Status::OK();
     },
     "With this password; with none, ask for it"},
    {"-w", "FILE", Keep<&Options::password_file>, "With the password in this file"},
    {"--password-file", "FILE", Keep<&Options::password_file>},
    {"-a", "KIND", Keep<&Options::authentication>},
    {"-d", "CLASS", [](Options&, Value) { return Status::OK(); }},
    {"-e", "SQL", Append<&Options::commands>, "Run these statements"},
    {"-f", "FILE", Keep<&Options::file>, "Run the statements of a file"},
    {"-i", "FILE", Append<&Options::init_files>, "Run a file first"},
    {"--hiveconf", "NAME=VALUE",
     [](Options& options, Value value) { return Define(options, "", value); }, "Give a setting"},
    {"--hivevar", "NAME=VALUE",
     [](Options& options, Value value) { return Define(options, "hivevar:", value); },
     "Give ${NAME} a value"},
    {"--allow", "KIND", [](Options& options, Value kinds) { return options.allowed.Add(kinds); },
     "Accept a kind of loss that Ladle would refuse"},
});

// With its value, if that is part of the word, as in -nUSER and --hivevar=NAME=VALUE.
std::pair<const Flag*, std::optional<std::string>> FindFlag(std::string word) {
  if (word.starts_with("-hive")) word.insert(0, "-");
  const size_t end = word.starts_with("--") ? word.find('=') : 2;
  const auto* flag = std::ranges::find(kFlags, word.substr(0, end), &Flag::name);
  if (flag == kFlags.end()) return {};
  if (end >= word.size()) return {flag, std::nullopt};
  return {flag, word.substr(end == 2 ? end : end + 1)};
}

// Beeline takes this from a property of its JVM.
bool JavaOptionsAskForQuotes() {
  return std::ranges::any_of(std::array{"HADOOP_CLIENT_OPTS", "HADOOP_OPTS"}, [](const char* name) {
    return EnvironmentVariable(name).value_or("").find("-Ddisable.quoting.for.sv=false") !=
           std::string::npos;
  });
}

}  // namespace

Status Preferences::Set(std::string_view name, std::string_view value) {
  std::vector<std::string> known;
  for (const Preference& preference : kPreferences) {
    if (EqualsIgnoringCase(preference.name, name))
      return At(preference.name, std::visit(Assign{*this, value}, preference.target));
    known.emplace_back(preference.name);
  }
  return Error("Unrecognized option: {}{}", name, hive::DidYouMean(name, known));
}

Result<Options> ParseOptions(Arguments words) {
  Options options = {.preferences = {.quotes_values = JavaOptionsAskForQuotes()}};
  for (size_t next = 0; next < words.size();) {
    const std::string& word = words[next++];
    auto [flag, value] = FindFlag(word);
    const size_t equals = std::min(word.find('='), word.size());
    if (word == "-h" || word == "--help") {
      options.help = true;
    } else if (word == "--version") {
      options.version = true;
    } else if (word == "-p" &&
               (next == words.size() || words[next].starts_with("--") ||
                (words[next].size() == 2 && FindFlag(words[next]).first != nullptr))) {
      options.asks_for_password = true;
    } else if (flag != nullptr) {
      if (!value && next == words.size()) return Error("Missing argument for option: {}", word);
      ARROW_RETURN_NOT_OK(At(flag->name, flag->apply(options, value ? *value : words[next++])));
    } else if (word.starts_with("--")) {
      ARROW_RETURN_NOT_OK(options.preferences.Set(
          word.substr(2, equals - 2), equals == word.size() ? "true" : word.substr(equals + 1)));
    } else if (word.starts_with('-')) {
      return Error("Unrecognized option: {}", word.substr(0, 2));
    } else {
      // It may be a password.
      return Error(
          "argument {} follows no option; put a URL in quotes after -u, and statements after -e",
          next);
    }
  }
  if (!options.commands.empty() && options.file)
    return Error("The '-e' and '-f' options cannot be specified simultaneously");
  return options;
}

std::string Usage() {
  std::string usage =
      "usage: beeline [OPTIONS]\n\nRuns HiveQL on a HiveServer2. Without -e or -f, it reads "
      "standard input.\n\n";
  const auto add = [&](const std::string& form, std::string_view help) {
    if (!help.empty()) usage += fmt::format("  {:<32}{}\n", form, help);
  };
  for (const Flag& flag : kFlags) add(fmt::format("{} {}", flag.name, flag.value), flag.help);
  usage +=
      "\nEach of these takes =VALUE, by default true. At the prompt, write !set NAME VALUE.\n\n";
  for (const Preference& one : kPreferences) add(fmt::format("--{}", one.name), one.help);
  return usage;
}

}  // namespace ladle::beeline
