#include "cli/sqoop/hive_script.h"

#include <vector>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "cli/sqoop/directory_flags.h"
#include "cli/sqoop/hive_flags.h"
#include "hive/catalog/storage.h"
#include "jobs/hive_definition.h"

namespace ladle::sqoop {
namespace {

std::string Name(std::string_view name) {
  std::string quoted = "`";
  for (const char c : name) quoted.append(c == '`' ? 2 : 1, c);
  return quoted + "`";
}

// Hive's shell cuts at semicolons and replaces variables before it parses, so both are escaped.
std::string Literal(std::string_view text) {
  std::string quoted = "'";
  for (const unsigned char c : text) {
    const bool is_plain = c >= ' ' && c != '\'' && c != '\\' && c != ';' && c != '$';
    quoted += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("\\{:03o}", c);
  }
  return quoted + "'";
}

// Sqoop writes each as its code. Hive takes digits for a code in decimal.
std::string Delimiter(std::string_view text) {
  return text.size() == 1 ? fmt::format("'\\{:03o}'", static_cast<int>(text[0])) : Literal(text);
}

std::string Columns(const std::vector<hive::ColumnDefinition>& columns) {
  std::vector<std::string> each;
  each.reserve(columns.size());
  for (const auto& column : columns)
    each.push_back(Name(column.name) + " " + ToUpper(ToString(column.type)));
  return fmt::to_string(fmt::join(each, ", "));
}

Result<std::string> StorageOf(const hive::StorageClauses& storage) {
  std::string text;
  if (storage.fields_terminated_by)
    text +=
        " ROW FORMAT DELIMITED FIELDS TERMINATED BY " + Delimiter(*storage.fields_terminated_by);
  if (storage.escaped_by) text += " ESCAPED BY " + Delimiter(*storage.escaped_by);
  if (storage.lines_terminated_by)
    text += " LINES TERMINATED BY " + Delimiter(*storage.lines_terminated_by);
  const std::string format = storage.stored_as.value_or("textfile");
  if (!storage.input_format) return text + " STORED AS " + ToUpper(format);
  ARROW_ASSIGN_OR_RAISE(const hive::Storage classes, hive::StoredAs(format));
  return fmt::format("{} STORED AS INPUTFORMAT {} OUTPUTFORMAT {}", text,
                     Literal(*storage.input_format), Literal(classes.output_format));
}

}  // namespace

Result<std::string> HiveScript(const Schema& columns, const Typing& typing,
                               const Options& options) {
  ARROW_ASSIGN_OR_RAISE(HiveOutput output, HiveDefinitionOf(options));
  Options for_files = options;
  for_files.target_dir = "unused";
  ARROW_ASSIGN_OR_RAISE(output.files, DirectoryOf(for_files));
  Summary unused;
  ARROW_ASSIGN_OR_RAISE(const hive::CreateTable table,
                        DefineHiveTable(columns, output, typing, unused));
  // With no database named, it goes into the one that the script is run in.
  const bool has_database = options.hive_database || output.table.database != "default";
  std::string script =
      fmt::format("CREATE {}TABLE {}{}{} ( {}) COMMENT {}", table.external ? "EXTERNAL " : "",
                  options.create_hive_table ? "" : "IF NOT EXISTS ",
                  has_database ? Name(output.table.database) + "." : "", Name(output.table.name),
                  Columns(table.columns), Literal(table.comment.value_or("")));
  if (!table.partition_keys.empty())
    script += fmt::format(" PARTITIONED BY ({})", Columns(table.partition_keys));
  ARROW_ASSIGN_OR_RAISE(const std::string storage, StorageOf(table.storage));
  script += storage;
  if (table.location) script += " LOCATION " + Literal(*table.location);
  // ROW FORMAT DELIMITED takes no properties, and the SerDe sees the table's too.
  std::vector<std::string> properties;
  for (const auto& [name, value] : table.storage.serde_properties)
    properties.push_back(Literal(name) + "=" + Literal(value));
  if (!properties.empty())
    script += fmt::format(" TBLPROPERTIES ({})", fmt::join(properties, ", "));
  return script + ";\n";
}

}  // namespace ladle::sqoop
