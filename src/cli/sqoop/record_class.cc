#include "cli/sqoop/record_class.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include <nlohmann/json.hpp>

#include "base/local_file.h"
#include "cli/sqoop/java_class.h"
#include "cli/sqoop/log.h"
#include "cli/sqoop/text_flags.h"
#include "jobs/known_columns.h"

namespace ladle::sqoop {
namespace {

using Json = nlohmann::json;
using O = Options;

constexpr int kVersion = 1;
constexpr const char* kVersionKey = "ladle_record_class";
constexpr std::string_view kLogger = "tool.CodeGenTool";

constexpr std::array kBuiltIn = {&O::fields_terminated_by,
                                 &O::lines_terminated_by,
                                 &O::enclosed_by,
                                 &O::optionally_enclosed_by,
                                 &O::escaped_by,
                                 &O::mysql_delimiters,
                                 &O::null_string,
                                 &O::null_non_string,
                                 &O::hive_drop_import_delims,
                                 &O::hive_delims_replacement,
                                 &O::input_fields_terminated_by,
                                 &O::input_lines_terminated_by,
                                 &O::input_enclosed_by,
                                 &O::input_optionally_enclosed_by,
                                 &O::input_escaped_by,
                                 &O::input_null_string,
                                 &O::input_null_non_string,
                                 &O::map_column_java};

bool IsBuiltIn(const Flag& flag) { return std::ranges::count(kBuiltIn, flag.field) != 0; }

Result<RecordClass> ParseOwn(std::string_view text) {
  Json file = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!file.is_object() || !file.contains(kVersionKey)) return Error("codegen did not write it");
  if (file[kVersionKey] != kVersion) return Error("another release of Ladle wrote it");
  const std::optional<Schema> columns = ColumnsFromJson(file["columns"]);
  Json& flags = file["flags"];
  if (!columns || !flags.is_object() || !std::ranges::all_of(flags, &Json::is_string))
    return Error("it is damaged");
  RecordClass record = {.columns = *columns};
  for (const Flag& flag : Flags()) {
    if (IsBuiltIn(flag) && flags.contains(flag.name))
      record.flags.*flag.field = flags[flag.name].get<std::string>();
  }
  return record;
}

}  // namespace

std::string RecordClassText(const Schema& columns, const Options& options) {
  Json flags = Json::object();
  for (const Flag& flag : Flags()) {
    if (IsBuiltIn(flag) && options.*flag.field) flags[flag.name] = *(options.*flag.field);
  }
  if (options.hive_import && !GivesDelimiters(options)) flags["fields-terminated-by"] = "\\001";
  const Json file = {
      {kVersionKey, kVersion}, {"columns", ColumnsToJson(columns)}, {"flags", flags}};
  return file.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

Result<Schema> ApplyJarFile(Options& options) {
  if (!options.jar_file) {
    if (options.class_name)
      Log(Level::kInfo, kLogger, "Ladle needs no generated Java: --class-name is only a name.");
    return Schema();
  }
  if (!options.class_name)
    return Error("Jar specified with --jar-file, but no class specified with --class-name");
  const std::string& path = *options.jar_file;
  if (std::error_code ignored; !std::filesystem::exists(path, ignored)) {
    // A merge asks for the file itself, if it finds that it needs one.
    const bool has_no_use_for_it =
        options.onto || options.as_parquetfile || options.as_avrodatafile || options.as_orcfile;
    if (!has_no_use_for_it && !GivesDelimiters(options) && !options.input_fields_terminated_by) {
      return Error(
          "--jar-file {} does not exist, so its delimiters are unknown; make it with sqoop "
          "codegen, "
          "give them as flags, or drop --jar-file for the default ones",
          path);
    }
    Log(Level::kWarning, kLogger,
        fmt::format("Ladle needs no generated Java, and goes on without {}, which does not exist. "
                    "Any delimiters that it was made with must be given as flags.",
                    path));
    return Schema();
  }
  ARROW_ASSIGN_OR_RAISE(const std::string bytes, ReadSmallFile(path));
  Result<RecordClass> record =
      IsJar(bytes) ? ReadJavaClass(bytes, *options.class_name) : ParseOwn(bytes);
  if (!record.ok()) {
    return Error("--jar-file {}: {}; make it again with sqoop codegen", path,
                 record.status().message());
  }
  // A compiled class does not tell which of its types were asked for.
  if (IsJar(bytes)) record->flags.map_column_java = options.map_column_java;
  const Options typed = options;
  for (const auto field : kBuiltIn) options.*field = record->flags.*field;
  Log(Level::kInfo, kLogger,
      fmt::format("Ladle runs no Java from {}, and takes only its columns, delimiters and null "
                  "strings.",
                  path));
  const bool gave_any =
      std::ranges::any_of(kBuiltIn, [&](auto field) { return (typed.*field).has_value(); });
  if (gave_any &&
      (OutputText(typed) != OutputText(options) || InputText(typed) != InputText(options)))
    Log(Level::kWarning, kLogger,
        "As in Sqoop, those beat the flags of this command, which differ.");
  return std::move(record->columns);
}

}  // namespace ladle::sqoop
