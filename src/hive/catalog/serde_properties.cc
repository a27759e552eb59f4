#include "hive/catalog/serde_properties.h"

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include <simdutf.h>

#include "base/characters.h"
#include "base/charsets.h"
#include "base/strings.h"
#include "files/serde/rows.h"
#include "hive/catalog/storage.h"
#include "values/numbers.h"

namespace ladle::hive {
namespace {

struct Lookup {
  const Table& table;
  const Storage& storage;

  std::optional<std::string> Find(std::string_view key) const {
    return FindProperty(table, storage, key);
  }

  bool Flag(std::string_view key, std::string otherwise = "false") const {
    return EqualsIgnoringCase(Find(key).value_or(std::move(otherwise)), "true");
  }

  // Hive's rule: a number is the byte's code; of any other text only the low byte of its first
  // character counts.
  char Byte(std::string_view key, char otherwise) const {
    const std::string text = Find(key).value_or("");
    if (const auto code = ParseInteger(text); code && *code >= -128 && *code <= 127) {
      return static_cast<char>(*code);
    }
    std::u16string units(text.size(), u'\0');
    const size_t count = simdutf::convert_utf8_to_utf16(text.data(), text.size(), units.data());
    return count == 0 ? otherwise : static_cast<char>(units[0] & 0xFF);
  }

  Result<std::string> Character(std::string_view key, std::string otherwise) const {
    const std::string text = Find(key).value_or(std::move(otherwise));
    if (text.empty() || text[0] == '\n' || text[0] == '\r')
      return Error("the property {} must be a character of a line, not {}", key, Shown(text));
    return std::string(FirstCharacters(text, 1));
  }

  Result<int> Count(std::string_view key) const {
    const std::string text = Find(key).value_or("0");
    const auto count = ParseInteger(text);
    if (!count || *count < 0 || *count > std::numeric_limits<int>::max()) {
      return Error("the property {} must be a number of lines, not {}", key, Shown(text));
    }
    return static_cast<int>(*count);
  }

  // Between commas, but for those after a backslash.
  std::vector<std::string> List(std::string_view key) const {
    const std::string text = Find(key).value_or("");
    std::vector<std::string> items(1);
    for (size_t i = 0; i < text.size(); ++i) {
      if (text[i] == ',') {
        items.emplace_back();
      } else {
        items.back() += text[i] == '\\' && text[i + 1] == ',' ? text[++i] : text[i];
      }
    }
    std::erase(items, "");
    return items;
  }
};

HiveText DelimitedText(const Lookup& lookup) {
  HiveText text;
  text.field_delimiter = lookup.Byte("field.delim", lookup.Byte("serialization.format", '\001'));
  // Hive before 3.0 misspelt this key.
  text.collection_delimiter =
      lookup.Byte("collection.delim", lookup.Byte("colelction.delim", '\002'));
  text.map_key_delimiter = lookup.Byte("mapkey.delim", '\003');
  if (lookup.Find("escape.delim")) text.escape = lookup.Byte("escape.delim", '\\');
  text.escape_line_breaks = lookup.Flag("serialization.escape.crlf");
  text.null_marker = lookup.Find("serialization.null.format").value_or(text.null_marker);
  text.timestamp_formats = lookup.List("timestamp.formats");
  text.last_column_takes_rest = lookup.Flag("serialization.last.column.takes.rest");
  text.extended_booleans = lookup.Flag("hive.lazysimple.extended_boolean_literal");
  text.extended_nesting = lookup.Flag("hive.serialization.extend.nesting.levels") ||
                          lookup.Flag("hive.serialization.extend.additional.nesting.levels");
  return text;
}

HiveText MultiDelimitedText(const Lookup& lookup) {
  HiveText text = DelimitedText(lookup);
  text.serde = MultiDelimitedRows{lookup.Find("field.delim").value_or("")};
  text.field_delimiter = HiveText().field_delimiter;
  return text;
}

JsonRows OpenxRows(const Lookup& lookup) {
  JsonRows json = {.is_openx = true,
                   .ignores_malformed = lookup.Flag("ignore.malformed.json"),
                   .ignores_case = lookup.Flag("case.insensitive", "true"),
                   .dots_in_keys = lookup.Flag("dots.in.keys"),
                   .explicit_null = lookup.Flag("explicit.null")};
  constexpr std::string_view kPrefix = "mapping.";
  for (const Properties* layer : {&lookup.storage.serde_properties, &lookup.table.properties}) {
    for (const auto& [key, value] : *layer) {
      if (key.starts_with(kPrefix)) json.keys[ToLower(key.substr(kPrefix.size()))] = value;
    }
  }
  return json;
}

Result<HiveText> CsvText(const Lookup& lookup) {
  CsvRows csv;
  ARROW_ASSIGN_OR_RAISE(csv.separator, lookup.Character("separatorChar", csv.separator));
  ARROW_ASSIGN_OR_RAISE(csv.quote, lookup.Character("quoteChar", csv.quote));
  // To Hive, a double quote here means that none was given.
  ARROW_ASSIGN_OR_RAISE(const std::string escape, lookup.Character("escapeChar", "\""));
  csv.doubles_quotes = escape == "\"";
  if (!csv.doubles_quotes) csv.escape = escape;
  return HiveText{.field_delimiter = csv.separator[0], .serde = csv};
}

Result<HiveText> RegexText(const Lookup& lookup, bool is_contrib) {
  for (const Field& column : lookup.table.columns) {
    if (!is_contrib || column.type == Type::Of(Kind::kString)) continue;
    return Error(
        "the column {} is {}, and this RegexSerDe takes only strings; use "
        "org.apache.hadoop.hive.serde2.RegexSerDe",
        column.name, column.TypeText());
  }
  return HiveText{
      .serde = RegexRows{
          .pattern = lookup.Find("input.regex").value_or(""),
          .ignores_case = lookup.Flag("input.regex.case.insensitive"),
          .is_contrib = is_contrib,
          .output_format = is_contrib ? lookup.Find("output.format.string").value_or("") : ""}};
}

Result<HiveText> RowsOf(TextSerde kind, const Lookup& lookup) {
  switch (kind) {
    case TextSerde::kJson:
    case TextSerde::kOpenxJson:
      return HiveText{.serde = kind == TextSerde::kJson ? JsonRows() : OpenxRows(lookup),
                      .timestamp_formats = lookup.List("timestamp.formats")};
    case TextSerde::kCsv:
      return CsvText(lookup);
    case TextSerde::kRegex:
    case TextSerde::kContribRegex:
      return RegexText(lookup, kind == TextSerde::kContribRegex);
    case TextSerde::kMultiDelimited:
      return MultiDelimitedText(lookup);
    default:
      return DelimitedText(lookup);
  }
}

}  // namespace

Result<HiveText> TextFormatOf(TextSerde kind, const Table& table, const Storage& storage) {
  const Lookup lookup = {table, storage};
  ARROW_ASSIGN_OR_RAISE(HiveText text, RowsOf(kind, lookup));
  ARROW_ASSIGN_OR_RAISE(text.header_lines, lookup.Count("skip.header.line.count"));
  ARROW_ASSIGN_OR_RAISE(text.footer_lines, lookup.Count("skip.footer.line.count"));
  text.encoding = ToUpper(lookup.Find("serialization.encoding").value_or(""));
  if (NamesUtf8(text.encoding.c_str())) text.encoding.clear();
  if (!serde::IsPlainlyDelimited(text) || !text.timestamp_formats.empty())
    ARROW_RETURN_NOT_OK(serde::CheckTable(text, SchemaOf(table.columns)));
  return text;
}

}  // namespace ladle::hive
