#include "jobs/hive_definition.h"

#include <algorithm>
#include <cctype>
#include <ctime>
#include <ranges>
#include <utility>

#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include "base/strings.h"
#include "files/java_names.h"
#include "hive/catalog/imported_table.h"
#include "hive/catalog/storage.h"
#include "hive/embedded/evolution.h"
#include "hive/syntax/parser.h"

namespace ladle {
namespace {

using hive::ColumnDefinition;
using hive::CreateTable;
using Manner = HiveOutput::Manner;

constexpr int kUnsignedDigits = 20;

// Money stays the decimal that it is.
Result<Schema> ExactJavaSchema(const Schema& rows, Typing typing) {
  typing.native_types = true;
  return JavaSchema(rows, typing);
}

// The nearest that holds every value.
Type NativeType(const Type& type) {
  switch (type.kind) {
    case Kind::kUInt64:
      return Type::Decimal(kUnsignedDigits, 0);
    case Kind::kDecimal:
      return type;
    case Kind::kNull:
    case Kind::kNumeric:
    case Kind::kTime:
      return Type::Of(Kind::kString);
    case Kind::kInstant:
      return Type::Of(Kind::kTimestamp);
    case Kind::kList:
    case Kind::kMap:
    case Kind::kStruct: {
      Type nested = type;
      for (Column& part : nested.children)
        part = {.name = ToLower(part.name), .type = NativeType(part.type)};
      return nested;
    }
    default:
      return Type::Of(type.kind);
  }
}

Type HCatalogText(const Column& column) {
  const Type& type = column.type;
  const bool is_bounded = type.length > 0 && type.length <= hive::kMaxVarcharLength &&
                          ToLower(column.declared).find("char") != std::string::npos;
  if (!is_bounded) return Type::Of(Kind::kString);
  return {.kind = Kind::kString,
          .length = type.length,
          .padded = type.padded && type.length <= hive::kMaxCharLength};
}

// Sqoop's choice, wherever that holds every value.
Type HiveType(const Column& column, Manner manner, bool native) {
  const Kind kind = column.type.kind;
  const bool is_hcatalog = manner == Manner::kHCatalog;
  if (is_hcatalog && kind == Kind::kString) return HCatalogText(column);
  // Such a table gets the files of a plain import, which have hex pairs.
  if (manner == Manner::kDefinition && kind == Kind::kBinary) return Type::Of(Kind::kString);
  if (native) return NativeType(column.type);
  if (kind == Kind::kInt16 || (kind == Kind::kInt8 && is_hcatalog)) return Type::Of(Kind::kInt32);
  if (kind == Kind::kFloat && !is_hcatalog) return Type::Of(Kind::kDouble);
  return IsTemporal(kind) ? Type::Of(Kind::kString) : NativeType(column.type);
}

// Hive takes a digit for the code of a byte.
Result<std::string> ByteProperty(std::string_view flag, const std::string& character) {
  if (!IsAscii(character)) {
    return Error("Hive cannot use {} for {}; choose an ASCII character", Shown(character), flag);
  }
  return std::isdigit(character[0]) != 0 ? std::to_string(character[0]) : character;
}

Status DeclareText(const HiveOutput& output, hive::StorageClauses& storage) {
  const SqoopText& text = output.text;
  if (text.record_delimiter != "\n") {
    return Error(R"(Hive's lines end at '\n' only; drop --lines-terminated-by)");
  }
  const bool is_text = !std::holds_alternative<SequenceFile>(output.files.format);
  storage.stored_as = is_text ? "textfile" : "sequencefile";
  // As in Sqoop. With another, Hive would read the indexes of these files as rows.
  if (is_text && output.files.codec == Codec::kLzop) storage.input_format = hive::kLzopInput;
  storage.lines_terminated_by = "\n";
  ARROW_ASSIGN_OR_RAISE(storage.fields_terminated_by,
                        ByteProperty("--fields-terminated-by", text.field_delimiter));
  // A table that is only defined gets the files of a plain import, whose backslashes are data.
  const std::string escape =
      text.escape.empty() && output.manner == Manner::kLoad ? "\\" : text.escape;
  if (escape.empty() || escape == text.field_delimiter) return Status::OK();
  ARROW_ASSIGN_OR_RAISE(storage.escaped_by, ByteProperty("--escaped-by", escape));
  storage.serde_properties["serialization.escape.crlf"] = "true";
  return Status::OK();
}

Result<CreateTable> LoadedTable(const HiveOutput& output) {
  const std::time_t now = std::time(nullptr);
  std::tm local = {};
  localtime_r(&now, &local);
  CreateTable table = {
      .comment = fmt::format("{}{:%Y/%m/%d %H:%M:%S}", hive::kImportedComment, local),
      .location = output.location};
  if (std::holds_alternative<Parquet>(output.files.format)) {
    table.storage.stored_as = "parquet";
  } else if (std::holds_alternative<Orc>(output.files.format)) {
    table.storage.stored_as = "orc";
  } else if (std::holds_alternative<Avro>(output.files.format)) {
    table.storage.stored_as = "avro";
  } else {
    ARROW_RETURN_NOT_OK(DeclareText(output, table.storage));
  }
  return table;
}

Result<CreateTable> HCatalogTable(const Schema& rows, const HiveOutput& output, Summary& summary) {
  if (Trim(output.stanza).empty()) {
    const std::string format =
        std::ranges::all_of(rows, hive::embedded::SuitsParquet, &Column::name) ? "Parquet" : "ORC";
    summary.Note(fmt::format("The table is stored as {}, in place of Sqoop's RCFile", format));
    return CreateTable{.storage = {.stored_as = ToLower(format)}};
  }
  ARROW_ASSIGN_OR_RAISE(hive::Statement statement,
                        hive::Parse("CREATE TABLE `t`\n" + output.stanza, {.line = 0}));
  auto& table = std::get<CreateTable>(statement);
  if (!table.columns.empty() || table.like || table.query || !table.name.database.empty()) {
    return Error("it takes only the clauses that follow a table's columns, such as STORED AS");
  }
  return std::move(table);
}

}  // namespace

Result<std::vector<ColumnDefinition>> HiveColumnsFor(const Schema& rows, const HiveOutput& output,
                                                     const Typing& typing) {
  ARROW_ASSIGN_OR_RAISE(const Schema java, ExactJavaSchema(rows, typing));
  // As in Sqoop, such a table has the types and names of the Parquet files of a plain import.
  const bool is_parquet = std::holds_alternative<Parquet>(output.files.format);
  ARROW_ASSIGN_OR_RAISE(const Schema stored, is_parquet ? ParquetSchema(java, typing) : java);
  const bool is_avro = std::holds_alternative<Avro>(output.files.format);
  const bool is_native =
      is_parquet || std::holds_alternative<Orc>(output.files.format) || typing.native_types;
  std::vector<ColumnDefinition> columns;
  for (size_t i = 0; i < stored.size(); ++i) {
    // Avro has Java's rules for names.
    const std::string name = ToLower(is_avro ? SqoopFieldName(stored[i].name) : stored[i].name);
    if (std::ranges::count(columns, name, &ColumnDefinition::name) > 0) {
      return Error("two columns would be named {} in Hive; rename one with AS in a --query", name);
    }
    const Column& column = java[i].type.kind == Kind::kUInt64 ? java[i] : stored[i];
    columns.push_back({.name = name, .type = HiveType(column, output.manner, is_native)});
  }
  for (const auto& [name, type] : output.mapped) {
    const std::optional<size_t> index = FindColumn(rows, name);
    if (!index) {
      return Error("No column by the name {} found; --map-column-hive can name {}", name,
                   fmt::join(rows | std::views::transform(&Column::name), ", "));
    }
    columns[*index].type = type;
  }
  return columns;
}

Result<CreateTable> DefineHiveTable(const Schema& rows, const HiveOutput& output,
                                    const Typing& typing, Summary& summary) {
  const bool is_hcatalog = output.manner == Manner::kHCatalog;
  ARROW_ASSIGN_OR_RAISE(CreateTable table, is_hcatalog ? At("--hcatalog-storage-stanza",
                                                            HCatalogTable(rows, output, summary))
                                                       : LoadedTable(output));
  table.external = output.external;
  ARROW_ASSIGN_OR_RAISE(table.columns, HiveColumnsFor(rows, output, typing));
  std::vector<ColumnDefinition>& keys = table.partition_keys;
  for (const auto& [key, value] : output.table.partition) {
    if (std::ranges::count(keys, key, &ColumnDefinition::name) == 0)
      keys.push_back({.name = key, .type = Type::Of(Kind::kString)});
  }
  for (const ColumnDefinition& key : keys) {
    const auto is_key = [&](const ColumnDefinition& column) { return column.name == key.name; };
    if (std::erase_if(table.columns, is_key) > 0 && !is_hcatalog) {
      return Error("Partition key {} cannot be a column to import; leave it out with --columns",
                   key.name);
    }
  }
  return table;
}

Result<Schema> RouteToHive(const Schema& rows, const Schema& wanted, const Typing& typing) {
  ARROW_ASSIGN_OR_RAISE(Schema java, ExactJavaSchema(rows, typing));
  for (size_t i = 0; i < java.size(); ++i) {
    // A TINYINT(1) need not be a boolean on its way to a number.
    if (java[i].sqoop_kind && IsNumber(wanted[i].type.kind)) java[i] = rows[i];
  }
  return java;
}

}  // namespace ladle
