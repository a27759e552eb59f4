#include "hive/catalog/creation_text.h"

#include <vector>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "hive/catalog/storage.h"
#include "hive/syntax/quoting.h"

namespace ladle::hive {
namespace {

// Sqoop writes each as its code. Hive takes digits for a code in decimal.
std::string Delimiter(std::string_view text) {
  return text.size() == 1 ? fmt::format("'\\{:03o}'", static_cast<int>(text[0])) : QuotedText(text);
}

std::string Columns(const std::vector<ColumnDefinition>& columns) {
  std::vector<std::string> each;
  each.reserve(columns.size());
  for (const auto& column : columns)
    each.push_back(QuotedName(column.name) + " " + ToUpper(ToString(column.type)));
  return fmt::to_string(fmt::join(each, ", "));
}

Result<std::string> StorageOf(const StorageClauses& storage) {
  std::string text;
  if (storage.fields_terminated_by)
    text +=
        " ROW FORMAT DELIMITED FIELDS TERMINATED BY " + Delimiter(*storage.fields_terminated_by);
  if (storage.escaped_by) text += " ESCAPED BY " + Delimiter(*storage.escaped_by);
  if (storage.lines_terminated_by)
    text += " LINES TERMINATED BY " + Delimiter(*storage.lines_terminated_by);
  const std::string format = storage.stored_as.value_or("textfile");
  if (!storage.input_format) return text + " STORED AS " + ToUpper(format);
  ARROW_ASSIGN_OR_RAISE(const Storage classes, StoredAs(format));
  return fmt::format("{} STORED AS INPUTFORMAT {} OUTPUTFORMAT {}", text,
                     QuotedText(*storage.input_format), QuotedText(classes.output_format));
}

}  // namespace

Result<std::string> CreationText(const CreateTable& table, const std::string& stanza) {
  const TableName& name = table.name;
  std::string text = fmt::format("CREATE {}TABLE {}{}{} ( {})", table.external ? "EXTERNAL " : "",
                                 table.if_not_exists ? "IF NOT EXISTS " : "",
                                 name.database.empty() ? "" : QuotedName(name.database) + ".",
                                 QuotedName(name.table), Columns(table.columns));
  if (table.comment) text += " COMMENT " + QuotedText(*table.comment);
  if (!table.partition_keys.empty())
    text += fmt::format(" PARTITIONED BY ({})", Columns(table.partition_keys));
  if (!Trim(stanza).empty()) return text + " " + stanza;
  ARROW_ASSIGN_OR_RAISE(const std::string storage, StorageOf(table.storage));
  text += storage;
  if (table.location) text += " LOCATION " + QuotedText(*table.location);
  // ROW FORMAT DELIMITED takes no properties, and the SerDe sees the table's too.
  std::vector<std::string> properties;
  for (const auto& [key, value] : table.storage.serde_properties)
    properties.push_back(QuotedText(key) + "=" + QuotedText(value));
  if (!properties.empty()) text += fmt::format(" TBLPROPERTIES ({})", fmt::join(properties, ", "));
  return text;
}

}  // namespace ladle::hive
