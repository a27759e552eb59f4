#include "cli/sqoop/hive_flags.h"

#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "cli/sqoop/directory_flags.h"
#include "cli/sqoop/log.h"
#include "cli/sqoop/option_values.h"
#include "cli/sqoop/text_flags.h"
#include "hive/syntax/parser.h"

namespace ladle::sqoop {
namespace {

using Creation = HiveOutput::Creation;
using Manner = HiveOutput::Manner;
using Field = Options::Value Options::*;

// The name of the first of these flags that was given.
std::optional<std::string_view> FirstGiven(const Options& options,
                                           std::initializer_list<Field> fields) {
  for (const Field field : fields) {
    if (options.*field) return std::ranges::find(Flags(), field, &Flag::field)->name;
  }
  return std::nullopt;
}

void WarnIfGiven(const Options& options, std::initializer_list<Field> fields,
                 std::string_view needed) {
  if (const auto flag = FirstGiven(options, fields)) {
    Log(Level::kWarning, "tool.BaseSqoopTool",
        fmt::format("As in Sqoop, --{} has no effect without --{}.", *flag, needed));
  }
}

// Hive's names have no case, and scripts put them in back quotes.
std::string HiveName(std::string_view typed) {
  std::string name = ToLower(Trim(typed));
  std::erase(name, '`');
  return name;
}

Result<std::vector<std::pair<std::string, std::string>>> PartitionOf(const Options& options) {
  std::vector<std::pair<std::string, std::string>> partition;
  if (options.hive_partition_key.has_value() != options.hive_partition_value.has_value()) {
    return Error("--hive-partition-key and --hive-partition-value go together; give both");
  }
  if (options.hcatalog_table &&
      (options.hcatalog_partition_keys || options.hcatalog_partition_values)) {
    const std::string keys_text = options.hcatalog_partition_keys.value_or("");
    const std::string values_text = options.hcatalog_partition_values.value_or("");
    const auto keys = SplitOn(keys_text, ',');
    const auto values = SplitOn(values_text, ',');
    if (keys.size() != values.size() || keys_text.empty() || !options.hcatalog_partition_values) {
      return Error(
          "--hcatalog-partition-values must have one value for each of the "
          "--hcatalog-partition-keys");
    }
    for (size_t i = 0; i < keys.size(); ++i)
      partition.emplace_back(HiveName(keys[i]), Trim(values[i]));
  } else if (options.hive_partition_key) {
    partition.emplace_back(HiveName(*options.hive_partition_key), *options.hive_partition_value);
  }
  for (const auto& [key, value] : partition) {
    if (key.empty() || key.find(',') != key.npos || !IsUtf8(key))
      return Error("{} is not the name of a partition key", Shown(key));
    if (std::ranges::count(partition, key, &std::pair<std::string, std::string>::first) > 1)
      return Error("the partition key {} is given twice", key);
  }
  return partition;
}

// `typed` may be DATABASE.TABLE.
Result<HiveTable> TableOf(const Options& options, std::string_view typed,
                          const Options::Value& database) {
  HiveTable table = {.database = HiveName(database.value_or("default")), .name = HiveName(typed)};
  if (const size_t dot = table.name.find('.'); dot != std::string::npos) {
    const std::string own = table.name.substr(0, dot);
    if (database && own != table.database) {
      return Error("the Hive table {} is not in the database {}; name one database", table.name,
                   table.database);
    }
    table.database = own;
    table.name.erase(0, dot + 1);
  }
  if (table.name.empty() || table.database.empty()) {
    return Error(
        "the name of the Hive table or its database is empty; is a variable of the script unset?");
  }
  ARROW_ASSIGN_OR_RAISE(table.partition, PartitionOf(options));
  for (const auto& [key, value] : options.properties) {
    if (key.starts_with("hive.") || key.starts_with("metastore.") ||
        key == "javax.jdo.option.ConnectionURL" || key == "parquet.compression" ||
        key.starts_with("orc."))
      table.settings.emplace(key, value);
  }
  return table;
}

// Sqoop needs the comma of DECIMAL(10,2) written as %2C. Here it may also stand as it is.
Result<std::vector<std::pair<std::string, Type>>> MappedTypes(const Options& options) {
  ARROW_ASSIGN_OR_RAISE(const auto pieces, NameList("map-column-hive", options.map_column_hive));
  std::vector<std::pair<std::string, Type>> mapped;
  for (auto piece = pieces.begin(); piece != pieces.end();) {
    std::string mapping = *piece++;
    while (piece != pieces.end() && piece->find('=') == piece->npos) mapping += "," + *piece++;
    const size_t equals = mapping.rfind('=');
    if (equals == mapping.npos)
      return Error("Malformed mapping {}; write COLUMN=TYPE", Shown(mapping));
    const auto decoded = [](std::string_view text) { return PercentDecodeIfEncoded(Trim(text)); };
    const std::string name = decoded(std::string_view(mapping).substr(0, equals));
    ARROW_ASSIGN_OR_RAISE(Type type, At("--map-column-hive " + Shown(mapping),
                                        hive::ParseType(decoded(mapping.substr(equals + 1)))));
    for (const auto& [earlier_name, earlier_type] : mapped) {
      if (earlier_name == name && earlier_type != type)
        return Error("--map-column-hive gives {} two types; keep one", name);
    }
    mapped.emplace_back(name, std::move(type));
  }
  return mapped;
}

Result<SqoopText> TableText(const Options& options) {
  ARROW_ASSIGN_OR_RAISE(SqoopText text, OutputText(options));
  if (!GivesDelimiters(options)) text.field_delimiter = "\001";
  if (!text.encloser.empty()) {
    Log(Level::kWarning, "hive.TableDefWriter",
        "A Hive table has no encloser, and would show one as part of the values. None is used.");
  }
  return text;
}

Status CheckServerFlags(const Options& options) {
  const auto flag =
      FirstGiven(options, {&Options::hs2_user, &Options::hs2_password, &Options::hs2_keytab});
  if (flag && !options.hs2_url) return Error("--{} needs --hs2-url", *flag);
  if (options.hs2_keytab && !options.hs2_user)
    return Error("--hs2-keytab needs --hs2-user, which names the principal");
  return Status::OK();
}

std::optional<HiveServer> ServerOf(const Options& options) {
  if (!options.hs2_url) return std::nullopt;
  return HiveServer{.url = Secret(*options.hs2_url),
                    .user = options.hs2_user.value_or(""),
                    .password = Secret(options.hs2_password.value_or("")),
                    .keytab = options.hs2_keytab};
}

// All that --hive-import and create-hive-table share.
Result<HiveOutput> NamedOutput(const Options& options, Manner manner) {
  if (!options.hive_table && !options.table) return Error("a --query needs a --hive-table");
  std::string name = options.hive_table ? *options.hive_table : *options.table;
  // The database's own schema.
  if (!options.hive_table && options.hive_database) name.erase(0, name.rfind('.') + 1);
  HiveOutput output = {
      .manner = manner,
      .creation = options.create_hive_table ? Creation::kOnly : Creation::kIfMissing,
      .external = options.external_table_dir.has_value(),
      .location = options.external_table_dir};
  ARROW_ASSIGN_OR_RAISE(output.table, TableOf(options, name, options.hive_database));
  ARROW_RETURN_NOT_OK(CheckServerFlags(options));
  output.server = ServerOf(options);
  if (output.server)
    output.server->chooses_database = !options.hive_database && name.find('.') == name.npos;
  ARROW_ASSIGN_OR_RAISE(output.mapped, MappedTypes(options));
  if (!options.as_parquetfile && !options.as_orcfile && !options.as_avrodatafile) {
    ARROW_ASSIGN_OR_RAISE(output.text, TableText(options));
  }
  return output;
}

Result<HiveOutput> HCatalogOutput(const Options& options) {
  HiveOutput output = {.server = ServerOf(options),
                       .manner = Manner::kHCatalog,
                       .creation = options.create_hcatalog_table            ? Creation::kOnly
                                   : options.drop_and_create_hcatalog_table ? Creation::kAnew
                                                                            : Creation::kNever,
                       .external = options.hcatalog_external_table.has_value(),
                       .stanza = options.hcatalog_storage_stanza.value_or("")};
  ARROW_ASSIGN_OR_RAISE(output.table,
                        TableOf(options, *options.hcatalog_table, options.hcatalog_database));
  ARROW_ASSIGN_OR_RAISE(output.mapped, MappedTypes(options));
  ARROW_ASSIGN_OR_RAISE(const SqoopText text, OutputText(options));
  output.text.hive_delimiter_replacement = text.hive_delimiter_replacement;
  return output;
}

}  // namespace

Status CheckHiveFlags(const Options& options) {
  if (!options.hive_import) {
    if (options.external_table_dir) return Error("--external-table-dir needs --hive-import");
    if (options.hs2_url && !options.hcatalog_table)
      return Error("--hs2-url needs --hive-import or --hcatalog-table");
    ARROW_RETURN_NOT_OK(CheckServerFlags(options));
    WarnIfGiven(options,
                {&Options::hive_overwrite, &Options::hive_table, &Options::hive_database,
                 &Options::create_hive_table},
                "hive-import");
  }
  if (!UsesHive(options)) {
    WarnIfGiven(
        options,
        {&Options::hive_partition_key, &Options::hive_partition_value, &Options::map_column_hive},
        "hive-import or --hcatalog-table");
  }
  if (!options.hcatalog_table) {
    WarnIfGiven(options,
                {&Options::hcatalog_database, &Options::create_hcatalog_table,
                 &Options::drop_and_create_hcatalog_table, &Options::hcatalog_storage_stanza,
                 &Options::hcatalog_external_table, &Options::hcatalog_partition_keys,
                 &Options::hcatalog_partition_values},
                "hcatalog-table");
    return Status::OK();
  }
  if (options.create_hcatalog_table && options.drop_and_create_hcatalog_table) {
    return Error(
        "--create-hcatalog-table conflicts with --drop-and-create-hcatalog-table; keep one");
  }
  if (const auto flag =
          FirstGiven(options, {&Options::hive_import, &Options::target_dir, &Options::warehouse_dir,
                               &Options::export_dir, &Options::as_orcfile, &Options::as_parquetfile,
                               &Options::as_avrodatafile, &Options::as_sequencefile})) {
    return Error(
        "--{} cannot be used with --hcatalog-table, whose table says where and how its rows are "
        "stored",
        *flag);
  }
  return Status::OK();
}

Result<HiveOutput> HiveOutputOf(const Options& options) {
  ARROW_ASSIGN_OR_RAISE(HiveOutput output, options.hive_import ? NamedOutput(options, Manner::kLoad)
                                                               : HCatalogOutput(options));
  Options for_files = options;
  if (options.hcatalog_table || (options.query && !options.target_dir)) for_files.target_dir = "";
  if (options.target_dir == "")
    return Error("--target-dir is empty; is a variable of the script unset?");
  ARROW_ASSIGN_OR_RAISE(output.files, DirectoryOf(for_files));
  output.is_uncompressed = options.compression_codec && output.files.codec == Codec::kNone;
  output.overwrite = options.hive_import && options.hive_overwrite;
  return output;
}

Result<HiveOutput> HiveDefinitionOf(const Options& options) {
  // It fills no partition, so it needs no value.
  Options with_value = options;
  if (options.hive_partition_key) with_value.hive_partition_value = "";
  return NamedOutput(with_value, Manner::kDefinition);
}

Result<HiveInput> HiveInputOf(const Options& options) {
  HiveInput input = {.server = ServerOf(options)};
  ARROW_ASSIGN_OR_RAISE(input.table,
                        TableOf(options, *options.hcatalog_table, options.hcatalog_database));
  return input;
}

}  // namespace ladle::sqoop
