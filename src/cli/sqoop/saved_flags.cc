#include "cli/sqoop/saved_flags.h"

#include <algorithm>
#include <array>

#include "base/strings.h"
#include "cli/sqoop/arguments.h"
#include "cli/sqoop/export_flags.h"
#include "cli/sqoop/import_flags.h"
#include "cli/sqoop/log.h"
#include "cli/sqoop/login_flags.h"
#include "cli/sqoop/option_values.h"
#include "jobs/secrets.h"

namespace ladle::sqoop {
namespace {

constexpr std::string_view kLogger = "tool.JobTool";
constexpr std::string_view kRecordPassword = "sqoop.metastore.client.record.password";

// Flags that answer one question. Where an override gives one, the job's own are dropped.
constexpr auto kRivals = std::to_array<std::string_view>({
    "password P password-file password-alias",
    "as-textfile as-sequencefile as-avrodatafile as-parquetfile as-orcfile",
    "enclosed-by optionally-enclosed-by",
    "input-enclosed-by input-optionally-enclosed-by",
    "hive-drop-import-delims hive-delims-replacement",
});

bool GivesPassword(const Options& options) {
  return options.password || options.prompt || options.password_file || options.password_alias;
}

Result<Options> OptionsOf(const SavedJob& job) {
  ARROW_ASSIGN_OR_RAISE(const Tool* tool, ToolOfJob(job.tool));
  Options options = {.properties = job.properties,
                     .connection_parameters = job.connection_parameters,
                     .extra = job.extra};
  for (const auto& [name, value] : job.flags) {
    ARROW_RETURN_NOT_OK(SetFlag(name, value, tool->flags, options));
  }
  if (job.last_value && job.flags.contains("incremental")) {
    ARROW_RETURN_NOT_OK(SetFlag("last-value", *job.last_value, tool->flags, options));
  }
  return options;
}

// Sqoop keeps one only when told to, as it keeps it in clear.
Status SettlePassword(Options& options, SavedJob& job) {
  const Options::Value record = Property(options, {kRecordPassword});
  if (options.prompt && IsOn(record, false)) {
    ARROW_ASSIGN_OR_RAISE(const Secret typed, AskForPassword());
    options.password = typed.Reveal();
    options.prompt.reset();
  }
  if (options.prompt || (options.password && !IsOn(record, true))) {
    job.asks_for_password = true;
    options.prompt.reset();
    options.password.reset();
  }
  const std::string url = options.connect.value_or("");
  job.asks_for_password |= options.username && !GivesPassword(options) &&
                           WithoutPasswords(url) == url &&
                           !job.connection_parameters.contains("password");
  return Status::OK();
}

// The last value is one of a certain column, and would skip or repeat the rows of another.
Status CheckSameColumn(const SavedJob& job, const Properties& overrides) {
  if (!job.flags.contains("incremental") && !overrides.contains("incremental")) return Status::OK();
  for (const char* name : {"table", "check-column"}) {
    if (job.flags.contains(name) && overrides.contains(name) &&
        !EqualsIgnoringCase(job.flags.at(name), overrides.at(name))) {
      return Error("job {} keeps the last value of --{} {}; create another job for {}", job.name,
                   name, job.flags.at(name), Shown(overrides.at(name)));
    }
  }
  return Status::OK();
}

void Override(SavedJob& job, Properties flags) {
  for (const std::string_view group : kRivals) {
    const std::vector<std::string_view> rivals = SplitOn(group, ' ');
    if (std::ranges::none_of(rivals, [&](auto name) { return flags.contains(name); })) continue;
    for (const std::string_view name : rivals) job.flags.erase(std::string(name));
  }
  if (flags.contains("allow") && job.flags.contains("allow"))
    flags["allow"] += "," + job.flags["allow"];
  if (flags.contains("last-value")) job.last_value.reset();
  flags.merge(job.flags);
  job.flags = std::move(flags);
}

Properties FirstOf(std::initializer_list<Properties> layers) {
  Properties merged;
  for (const Properties& layer : layers) merged.insert(layer.begin(), layer.end());
  return merged;
}

}  // namespace

Result<const Tool*> ToolOfJob(std::string_view name) {
  ARROW_ASSIGN_OR_RAISE(const Tool* tool, ToolNamed(name));
  if (tool->run == nullptr || tool->run == Job) return Error("a job cannot run the tool {}", name);
  return tool;
}

Result<SavedJob> JobToSave(const Options& command) {
  if (command.extra.empty()) {
    return Error("No tool specified; write --create NAME -- import FLAGS, with a space after --");
  }
  ARROW_ASSIGN_OR_RAISE(const Tool* tool, ToolOfJob(command.extra[0]));
  ARROW_ASSIGN_OR_RAISE(Options options,
                        ParseArguments(std::span(command.extra).subspan(1), tool->flags));
  if (options.help) return Error("--help cannot be saved; run sqoop help {}", tool->name);
  options.properties = FirstOf({options.typed_properties, command.properties});
  SavedJob job = {.name = *command.create,
                  .tool = std::string(tool->name),
                  .properties = FirstOf({options.typed_properties, command.typed_properties}),
                  .extra = options.extra};
  std::erase_if(job.properties,
                [](const auto& entry) { return entry.first.starts_with("sqoop.metastore."); });
  // As in Sqoop, the job does not depend on the file, nor on the folder that it is run from.
  if (const Options::Value file = std::exchange(options.connection_param_file, std::nullopt)) {
    ARROW_ASSIGN_OR_RAISE(job.connection_parameters, ReadParameters(*file));
  }
  ARROW_RETURN_NOT_OK(SettlePassword(options, job));
  job.flags = FlagsOf(options);
  if (job.flags.contains("incremental") && job.flags.contains("last-value")) {
    job.last_value = job.flags.extract("last-value").mapped();
  }
  return job;
}

Status CheckJob(const SavedJob& job) {
  ARROW_ASSIGN_OR_RAISE(const Options options, OptionsOf(job));
  ARROW_ASSIGN_OR_RAISE(const Tool* tool, ToolOfJob(job.tool));
  if ((tool->flags & kAllTools) != 0) ARROW_RETURN_NOT_OK(CheckLogin(options));
  if (tool->run == Import) return ImportJob(options).status();
  if (tool->run == ImportAllTables) return JobOfAnyTable(options).status();
  return tool->run == Export ? ExportJob(options).status() : Status::OK();
}

Status CheckEarlierRows(const SavedJob& job, FileSystems file_systems) {
  if (!job.last_value || !job.flags.contains("incremental")) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(const Options options, OptionsOf(job));
  ARROW_ASSIGN_OR_RAISE(const JobSpec spec, ImportJob(options));
  const auto warn = [&](const std::string& advice) {
    Log(Level::kWarning, kLogger,
        fmt::format("Job {} imports only the rows after {}. {}", job.name, *job.last_value,
                    advice));
    return Status::OK();
  };
  if (options.hbase_table) return Status::OK();
  const auto* output = std::get_if<DirectoryOutput>(&spec.to);
  if (output == nullptr) return warn("See that Ladle's Hive has its table, with the earlier ones.");
  file_systems.Configure(job.properties);
  const Result<Location> found = file_systems.Resolve(output->path);
  const Result<Entry> entry = found.ok() ? found->Stat() : found.status();
  if (!entry.ok()) return warn("Its directory cannot be reached: " + entry.status().message());
  if (entry->exists()) return Status::OK();
  const Location& directory = *found;
  if (spec.merge_key.empty() || output->append)
    return warn(fmt::format("{} does not exist, so it will lack the earlier ones.", directory.url));
  return Error(
      "it merges onto {}, which does not exist, so the rows before {} would be missing; copy that "
      "directory there, or set HADOOP_CONF_DIR to reach it, and adopt again",
      directory.url, *job.last_value);
}

Result<Options> OptionsToRun(const SavedJob& job, const Options& command) {
  ARROW_ASSIGN_OR_RAISE(const Tool* tool, ToolOfJob(job.tool));
  std::vector<std::string> words = command.extra;
  if (!words.empty() && words[0].starts_with("--schema")) words.insert(words.begin(), "--");
  ARROW_ASSIGN_OR_RAISE(const Options overrides, ParseArguments(words, tool->flags));
  if (overrides.help) return Error("--help is no override; run sqoop help {}", tool->name);
  const Properties flags = FlagsOf(overrides);
  ARROW_RETURN_NOT_OK(CheckSameColumn(job, flags));

  SavedJob changed = job;
  Override(changed, flags);
  changed.properties = FirstOf(
      {overrides.typed_properties, command.typed_properties, job.properties, command.properties});
  if (!overrides.extra.empty()) changed.extra = overrides.extra;
  if (overrides.connection_param_file) changed.connection_parameters.clear();
  ARROW_ASSIGN_OR_RAISE(Options options, OptionsOf(changed));
  if (command.verbose) options.verbose = "";
  if (job.asks_for_password && !GivesPassword(options) && !EnvironmentVariable("LADLE_PASSWORD")) {
    if (CanAskForPassword()) {
      options.prompt = "";
    } else {
      Log(Level::kWarning, kLogger,
          "The job has no password, and there is no terminal to ask on. If it needs one, set "
          "LADLE_PASSWORD or add -- --password-file PATH.");
    }
  }
  return options;
}

}  // namespace ladle::sqoop
