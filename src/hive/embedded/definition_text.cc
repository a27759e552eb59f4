#include "hive/embedded/definition_text.h"

#include <string_view>
#include <vector>

#include <fmt/ranges.h>

#include "hive/catalog/statistics.h"
#include "hive/syntax/quoting.h"

namespace ladle::hive::embedded {
namespace {

std::string Quoted(std::string_view text) {
  constexpr std::string_view kSpecial = "';\\\t\n\r\b";
  std::string quoted = "'";
  for (const char c : text) {
    const size_t index = kSpecial.find(c);
    quoted += index == kSpecial.npos ? std::string(1, c) : std::string{'\\', "';\\tnrb"[index]};
  }
  return quoted + "'";
}

std::string Indented(const std::vector<std::string>& items) {
  return fmt::format("\n  {})", fmt::join(items, ", \n  "));
}

std::string Listed(const std::vector<Field>& fields) {
  std::vector<std::string> items;
  items.reserve(fields.size());
  for (const Field& field : fields) {
    items.push_back(fmt::format("{} {}{}", QuotedName(field.name), field.TypeText(),
                                field.comment.empty() ? "" : " COMMENT " + Quoted(field.comment)));
  }
  return Indented(items);
}

std::string Listed(const Properties& properties) {
  std::vector<std::string> items;
  for (const auto& [key, value] : properties) items.push_back(Quoted(key) + "=" + Quoted(value));
  return Indented(items);
}

std::string LayoutText(const Table& table) {
  std::string text;
  if (const Buckets& buckets = table.storage.buckets; buckets.count > 0) {
    text += fmt::format("\nCLUSTERED BY ( {} ", Indented(buckets.columns));
    std::vector<std::string> order;
    order.reserve(buckets.order.size());
    for (const auto& [name, ascends] : buckets.order)
      order.push_back(name + (ascends ? " ASC" : " DESC"));
    if (!order.empty()) text += fmt::format("\nSORTED BY ( {} ", Indented(order));
    text += fmt::format("\nINTO {} BUCKETS", buckets.count);
  }
  if (table.skew.columns.empty()) return text;
  std::vector<std::string> rows;
  for (std::vector<std::string> values : table.skew.values) {
    for (std::string& value : values) value = Quoted(value);
    rows.push_back(fmt::format("({})", fmt::join(values, ",")));
  }
  return fmt::format("{}\nSKEWED BY ({})\n  ON ({}){}", text, fmt::join(table.skew.columns, ","),
                     fmt::join(rows, ","),
                     table.has_skew_directories ? "\n  STORED AS DIRECTORIES" : "");
}

std::string StorageText(const Table& table) {
  const Storage& storage = table.storage;
  std::string text = fmt::format("\nROW FORMAT SERDE \n  {} ", Quoted(storage.serde));
  const auto handler = table.properties.find("storage_handler");
  if (handler != table.properties.end()) {
    return fmt::format("{}\nSTORED BY \n  {} \nWITH SERDEPROPERTIES ( {}", text,
                       Quoted(handler->second), Listed(storage.serde_properties));
  }
  Properties properties = storage.serde_properties;
  if (properties.try_emplace("serialization.format", "1").first->second == "1")
    properties.erase("serialization.format");
  if (!properties.empty()) text += fmt::format("\nWITH SERDEPROPERTIES ( {} ", Listed(properties));
  return fmt::format("{}\nSTORED AS INPUTFORMAT \n  {} \nOUTPUTFORMAT \n  {}\nLOCATION\n  {}", text,
                     Quoted(storage.input_format), Quoted(storage.output_format),
                     Quoted(storage.location));
}

}  // namespace

std::string DefinitionText(const Database& database) {
  std::string text = "CREATE DATABASE " + QuotedName(database.name);
  if (!database.comment.empty()) text += "\nCOMMENT\n  " + Quoted(database.comment);
  text += "\nLOCATION\n  " + Quoted(database.location);
  return database.properties.empty() ? text
                                     : text + "\nWITH DBPROPERTIES (" + Listed(database.properties);
}

std::string DefinitionText(const Table& table, const std::string& name) {
  if (table.view)
    return fmt::format("CREATE VIEW {} AS {}", QuotedName(name), table.view->expanded);
  std::string text =
      fmt::format("CREATE {}{}TABLE {}({}", table.is_temporary ? "TEMPORARY " : "",
                  table.external ? "EXTERNAL " : "", QuotedName(name), Listed(table.columns));
  Properties properties = table.properties;
  if (const auto comment = properties.extract("comment"))
    text += "\nCOMMENT " + Quoted(comment.mapped());
  if (!table.partition_keys.empty()) text += "\nPARTITIONED BY ( " + Listed(table.partition_keys);
  text += LayoutText(table) + StorageText(table);
  DropStatistics(properties);
  for (const char* said : {"EXTERNAL", "SORTBUCKETCOLSPREFIX", "storage_handler"})
    properties.erase(said);
  return properties.empty() ? text : text + "\nTBLPROPERTIES (" + Listed(properties);
}

}  // namespace ladle::hive::embedded
