#include "cli/sqoop/job_properties.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include <fmt/ranges.h>
#include <unicode/unistr.h>

#include "base/strings.h"
#include "cli/sqoop/text_flags.h"
#include "values/numbers.h"

namespace ladle::sqoop {
namespace {

// A property that holds a flag's value.
struct Valued {
  std::string_view property;
  std::string_view flag;
  std::string_view unset = {};  // What it holds without the flag. Empty if it is then left out.
};

// One value of a property that stands for a flag.
struct Choice {
  std::string_view property;
  std::string_view flag;
  std::string_view value = "true";
  std::string_view unset = "false";
  std::string_view argument = {};  // The flag's.
};

constexpr auto kValued = std::to_array<Valued>({
    {"accumulo.table", "accumulo-table"},
    {"codegen.compile.dir", "bindir"},
    {"codegen.jar.file", "jar-file"},
    {"codegen.java.classname", "class-name"},
    {"codegen.java.packagename", "package-name"},
    {"codegen.output.dir", "outdir", "."},
    {"compression.codec", "compression-codec"},
    {"db.column.list", "columns"},
    {"db.connect.string", "connect"},
    {"db.export.call", "call"},
    {"db.export.staging.table", "staging-table"},
    {"db.password", "password"},
    {"db.password.alias", "password-alias"},
    {"db.password.file", "password-file"},
    {"db.query", "query"},
    {"db.query.boundary", "boundary-query"},
    {"db.split.column", "split-by"},
    {"db.table", "table"},
    {"db.username", "username"},
    {"db.where.clause", "where"},
    {"export.source.dir", "export-dir"},
    {"export.update.col", "update-key"},
    {"hbase.col.family", "column-family"},
    {"hbase.row.key.col", "hbase-row-key"},
    {"hbase.table", "hbase-table"},
    {"hcatalog.database.name", "hcatalog-database"},
    {"hcatalog.partition.keys", "hcatalog-partition-keys"},
    {"hcatalog.partition.values", "hcatalog-partition-values"},
    {"hcatalog.storage.stanza", "hcatalog-storage-stanza"},
    {"hcatalog.table.name", "hcatalog-table"},
    {"hdfs.target.dir", "target-dir"},
    {"hdfs.warehouse.dir", "warehouse-dir"},
    {"hive.database.name", "hive-database"},
    {"hive.delims.replacement", "hive-delims-replacement"},
    {"hive.external.table.dir", "external-table-dir"},
    {"hive.partition.key", "hive-partition-key"},
    {"hive.partition.value", "hive-partition-value"},
    {"hive.table.name", "hive-table"},
    {"import.all_tables.exclude", "exclude-tables"},
    {"import.direct.split.size", "direct-split-size", "0"},
    {"import.max.inline.lob.size", "inline-lob-limit", "16777216"},
    {"incremental.col", "check-column"},
    {"input.null.non-string", "input-null-non-string"},
    {"input.null.string", "input-null-string"},
    {"mapreduce.num.mappers", "num-mappers", "4"},
    {"merge.key.col", "merge-key"},
    {"merge.new.path", "new-data"},
    {"merge.old.path", "onto"},
    {"null.non-string", "null-non-string"},
    {"null.string", "null-string"},
    {"split.limit", "split-limit", "null"},
});

constexpr auto kChoices = std::to_array<Choice>({
    {"db.batch", "batch"},
    {"db.clear.staging.table", "clear-staging-table"},
    {"direct.import", "direct"},
    {"enable.compression", "compress"},
    {"export.new.update", "update-mode", "AllowInsert", "UpdateOnly", "allowinsert"},
    {"hbase.create.table", "hbase-create-table"},
    {"hcatalog.create.table", "create-hcatalog-table"},
    {"hcatalog.drop.and.create.table", "drop-and-create-hcatalog-table"},
    {"hdfs.append.dir", "append"},
    {"hdfs.delete-target.dir", "delete-target-dir"},
    {"hdfs.file.format", "as-parquetfile", "ParquetFile", "TextFile"},
    {"hdfs.file.format", "as-avrodatafile", "AvroDataFile", "TextFile"},
    {"hdfs.file.format", "as-sequencefile", "SequenceFile", "TextFile"},
    {"hdfs.file.format", "as-orcfile", "OrcFile", "TextFile"},
    {"hive.drop.delims", "hive-drop-import-delims"},
    {"hive.fail.table.exists", "create-hive-table"},
    {"hive.import", "hive-import"},
    {"hive.overwrite.table", "hive-overwrite"},
    {"incremental.mode", "incremental", "AppendRows", "None", "append"},
    {"incremental.mode", "incremental", "DateLastModified", "None", "lastmodified"},
    {"relaxed.isolation", "relaxed-isolation"},
    {"reset.onemapper", "autoreset-to-one-mapper"},
    {"verbose", "verbose"},
});

// The starts of those that change no result, or none without a flag that is refused.
constexpr auto kIdle = std::to_array<std::string_view>(
    {"accumulo.", "connection.manager", "customtool.options.jsonmap", "hbase.", "import.fetch.size",
     "jdbc.driver.class", "mainframe.", "mapreduce.job.name", "parquet.configurator.implementation",
     "skip.dist.cache", "sqlconnection.", "sqoop.oracle.escaping.disabled", "sqoop.throwOnError",
     "temporary.dirRoot"});

constexpr std::string_view kLastValue = "incremental.last.value";
constexpr std::string_view kAsks = "db.require.password";
constexpr std::string_view kParameters = "db.connect.params.";
constexpr std::string_view kExtra = "tool.arguments.";
constexpr std::array kMappings = {"java", "hive"};

std::optional<std::string> Take(Properties& properties, std::string_view name) {
  auto node = properties.extract(std::string(name));
  return node ? std::optional(std::move(node.mapped())) : std::nullopt;
}

// Without that start of their names.
Properties TakeAll(Properties& properties, std::string_view start) {
  Properties taken;
  for (const auto& [name, value] : properties) {
    if (name.starts_with(start)) taken[name.substr(start.size())] = value;
  }
  std::erase_if(properties, [&](const auto& entry) { return entry.first.starts_with(start); });
  return taken;
}

// The delimiters for writing or for reading. Sqoop keeps each as a code, where 0 is none.
class Delimiters {
 public:
  Delimiters(bool for_reading, const Properties& flags) : for_reading_(for_reading) {
    if (!for_reading) usual_ = {flags.contains("hive-import") ? 1 : ',', '\n'};
  }

  Status FromProperties(Properties& properties, Properties& flags) const {
    const bool required = Take(properties, PropertyOf("enclose.required")) == "true";
    Codes codes = usual_;
    for (size_t i = 0; i < codes.size(); ++i) {
      const std::optional<std::string> text = Take(properties, PropertyOf(kParts[i]));
      if (text) codes[i] = ParseInteger(*text).value_or(-1);
      if (codes[i] < 0) return Error("{} is not a character's code", PropertyOf(kParts[i]));
    }
    for (size_t i = 0; i < codes.size() && codes != usual_; ++i) {
      if (codes[i] != 0 || usual_[i] != 0)
        flags[FlagOf(i, required)] = fmt::format("\\0x{:02X}", codes[i]);
    }
    return Status::OK();
  }

  void ToProperties(Properties& flags, Properties& properties) const {
    const bool required = flags.contains(FlagOf(kEncloser, true));
    properties[PropertyOf("enclose.required")] = required ? "true" : "false";
    Codes codes = usual_;
    bool any = false;
    for (size_t i = 0; i < codes.size(); ++i) {
      const std::optional<std::string> typed = Take(flags, FlagOf(i, required));
      if (!typed) continue;
      // With any of these flags, an import into Hive goes back to commas.
      if (!std::exchange(any, true) && !for_reading_) codes[0] = ',';
      codes[i] = icu::UnicodeString::fromUTF8(ParseCharacter(*typed).ValueOr("")).char32At(0);
    }
    for (size_t i = 0; i < codes.size(); ++i)
      properties[PropertyOf(kParts[i])] = std::to_string(codes[i]);
  }

 private:
  using Codes = std::array<int64_t, 4>;
  static constexpr std::array kParts = {"field", "record", "escape", "enclose"};
  static constexpr size_t kEncloser = 3;

  std::string PropertyOf(std::string_view part) const {
    return fmt::format("codegen.{}.delimiters.{}", for_reading_ ? "input" : "output", part);
  }

  std::string FlagOf(size_t part, bool required) const {
    constexpr std::array kFlags = {"fields-terminated", "lines-terminated", "escaped", "enclosed"};
    return fmt::format("{}{}{}-by", for_reading_ ? "input-" : "",
                       part == kEncloser && !required ? "optionally-" : "", kFlags[part]);
  }

  bool for_reading_;
  Codes usual_ = {};
};

void TakeFlags(Properties& properties, Properties& flags) {
  for (const Valued& row : kValued) {
    const std::optional<std::string> value = Take(properties, row.property);
    if (value && (row.unset.empty() || *value != row.unset)) flags.emplace(row.flag, *value);
  }
  for (const Choice& row : kChoices) {
    const auto found = properties.find(row.property);
    if (found == properties.end()) continue;
    if (found->second == row.value) flags.emplace(row.flag, row.argument);
    if (found->second == row.value || found->second == row.unset) properties.erase(found);
  }
  for (const char* language : kMappings) {
    std::vector<std::string> pairs;
    for (const auto& [column, type] : TakeAll(properties, fmt::format("map.column.{}.", language)))
      pairs.push_back(fmt::format("{}={}", column, type));
    if (!pairs.empty())
      flags[fmt::format("map-column-{}", language)] = fmt::format("{}", fmt::join(pairs, ","));
  }
}

}  // namespace

Result<SavedJob> JobOfProperties(const std::string& name, const SqoopJob& stored) {
  const auto tool = stored.schema.find("sqoop.tool");
  if (tool == stored.schema.end()) return Error("Sqoop has stored no tool for it");
  Properties rest = stored.options;
  SavedJob job = {.name = name,
                  .tool = tool->second,
                  .properties = stored.config,
                  .connection_parameters = TakeAll(rest, kParameters),
                  .asks_for_password = Take(rest, kAsks) == "true",
                  .last_value = Take(rest, kLastValue)};
  std::erase_if(job.properties,
                [](const auto& entry) { return entry.first.starts_with("sqoop.metastore."); });
  for (size_t i = 0; const auto word = Take(rest, fmt::format("{}{}", kExtra, i)); ++i) {
    if (*word != "--") job.extra.push_back(*word);
  }
  TakeFlags(rest, job.flags);
  // Sqoop adds these itself.
  if (Take(rest, "codegen.auto.compile.dir") != "false") job.flags.erase("bindir");
  if (job.flags.contains("incremental") && job.flags["incremental"] == "append")
    job.flags.erase("append");
  if (job.flags.contains("compression-codec")) job.flags.erase("compress");
  for (const bool for_reading : {false, true}) {
    ARROW_RETURN_NOT_OK(Delimiters(for_reading, job.flags).FromProperties(rest, job.flags));
  }
  for (const auto& [property, value] : rest) {
    const auto starts = [&](std::string_view start) { return property.starts_with(start); };
    if (value != "false" && std::ranges::none_of(kIdle, starts))
      return Error("Ladle does not know what its property {} does", property);
  }
  return job;
}

Properties PropertiesOfJob(const SavedJob& job) {
  Properties rest = job.flags;
  Properties properties = {{std::string(kAsks), job.asks_for_password ? "true" : "false"}};
  if (job.last_value) properties.emplace(kLastValue, *job.last_value);
  for (const bool for_reading : {false, true})
    Delimiters(for_reading, job.flags).ToProperties(rest, properties);
  for (const Valued& row : kValued) {
    const std::optional<std::string> value = Take(rest, row.flag);
    if (value || !row.unset.empty())
      properties.emplace(row.property, value.value_or(std::string(row.unset)));
  }
  for (const Choice& row : kChoices) {
    const auto found = rest.find(row.flag);
    if (found == rest.end() || !EqualsIgnoringCase(found->second, row.argument)) continue;
    properties.emplace(row.property, row.value);
    rest.erase(found);
  }
  for (const Choice& row : kChoices) properties.emplace(row.property, row.unset);
  for (const auto& [name, value] : job.connection_parameters)
    properties[fmt::format("{}{}", kParameters, name)] = value;
  for (size_t i = 0; i < job.extra.size(); ++i)
    properties[fmt::format("{}{}", kExtra, i)] = job.extra[i];
  for (const auto& [flag, value] : rest)
    properties["ladle." + flag] = value.empty() ? "true" : value;
  for (const auto& [name, value] : job.properties) properties["ladle.D." + name] = value;
  return properties;
}

}  // namespace ladle::sqoop
