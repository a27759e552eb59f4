#include "hive/catalog/storage.h"

#include <algorithm>
#include <array>
#include <ranges>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "files/avro/columns.h"
#include "hive/catalog/serde_properties.h"

namespace ladle::hive {
namespace {

struct Classes {
  std::string_view stored_as;
  std::string_view serde;
  std::string_view input;
  std::string_view output;
};

constexpr Classes kText = {"TEXTFILE", "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
                           "org.apache.hadoop.mapred.TextInputFormat",
                           "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat"};
constexpr Classes kSequence = {"SEQUENCEFILE", kText.serde,
                               "org.apache.hadoop.mapred.SequenceFileInputFormat",
                               "org.apache.hadoop.hive.ql.io.HiveSequenceFileOutputFormat"};
constexpr Classes kParquet = {"PARQUET",
                              "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe",
                              "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
                              "org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat"};
constexpr Classes kAvro = {"AVRO", "org.apache.hadoop.hive.serde2.avro.AvroSerDe",
                           "org.apache.hadoop.hive.ql.io.avro.AvroContainerInputFormat",
                           "org.apache.hadoop.hive.ql.io.avro.AvroContainerOutputFormat"};
constexpr Classes kOrc = {"ORC", "org.apache.hadoop.hive.ql.io.orc.OrcSerde",
                          "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat",
                          "org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat"};
constexpr Classes kRcFile = {"RCFILE",
                             "org.apache.hadoop.hive.serde2.columnar.LazyBinaryColumnarSerDe",
                             "org.apache.hadoop.hive.ql.io.RCFileInputFormat",
                             "org.apache.hadoop.hive.ql.io.RCFileOutputFormat"};
constexpr Classes kJson = {"JSONFILE", "org.apache.hadoop.hive.serde2.JsonSerDe", kText.input,
                           kText.output};
constexpr std::array kAllClasses = {kText, kSequence, kParquet, kAvro, kOrc, kRcFile, kJson};

constexpr std::string_view kColumnarSerde = "org.apache.hadoop.hive.serde2.columnar.ColumnarSerDe";

// Their rows are lines, or the values of a SequenceFile.
constexpr auto kTextSerdes = std::to_array<std::pair<std::string_view, TextSerde>>({
    {kText.serde, TextSerde::kDefault},
    {kJson.serde, TextSerde::kJson},
    {"org.apache.hive.hcatalog.data.JsonSerDe", TextSerde::kJson},
    {"org.openx.data.jsonserde.JsonSerDe", TextSerde::kOpenxJson},
    {"org.apache.hadoop.hive.serde2.OpenCSVSerde", TextSerde::kCsv},
    {"com.bizo.hive.serde.csv.CSVSerde", TextSerde::kCsv},
    {"org.apache.hadoop.hive.serde2.RegexSerDe", TextSerde::kRegex},
    {"org.apache.hadoop.hive.contrib.serde2.RegexSerDe", TextSerde::kContribRegex},
    {"org.apache.hadoop.hive.serde2.MultiDelimitSerDe", TextSerde::kMultiDelimited},
    {"org.apache.hadoop.hive.contrib.serde2.MultiDelimitSerDe", TextSerde::kMultiDelimited},
});

// Classes that Ladle takes for others. All but the first are older names.
constexpr auto kSynonyms = std::to_array<std::pair<std::string_view, std::string_view>>({
    {kLzopInput, kText.input},
    {"org.apache.hadoop.mapred.SequenceFileOutputFormat", kSequence.output},
    {"org.apache.hadoop.hive.ql.io.IgnoreKeyTextOutputFormat", kText.output},
    {"parquet.hive.serde.ParquetHiveSerDe", kParquet.serde},
    {"parquet.hive.DeprecatedParquetInputFormat", kParquet.input},
    {"parquet.hive.DeprecatedParquetOutputFormat", kParquet.output},
    {"parquet.hive.MapredParquetInputFormat", kParquet.input},
    {"parquet.hive.MapredParquetOutputFormat", kParquet.output},
});

std::string_view UsualName(std::string_view name) {
  for (const auto& [synonym, usual] : kSynonyms) {
    if (name == synonym) return usual;
  }
  return name;
}

std::optional<TextSerde> TextSerdeOf(const Storage& storage) {
  for (const auto& [name, kind] : kTextSerdes) {
    if (name == storage.serde) return kind;
  }
  return std::nullopt;
}

std::string StoredAsNames() {
  return fmt::to_string(fmt::join(kAllClasses | std::views::transform(&Classes::stored_as), ", "));
}

// Properties that would change what is read or written, each with the one value that Ladle honours.
constexpr auto kFixedProperties = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"line.delim", "\n"},
    {"textinputformat.record.delimiter", "\n"},
    {"hive.serialization.decode.binary.as.base64", "true"},
    {"immutable", "false"},
});

Result<Format> TextFormat(const Table& table, const Storage& storage) {
  ARROW_ASSIGN_OR_RAISE(
      HiveText text,
      TextFormatOf(TextSerdeOf(storage).value_or(TextSerde::kDefault), table, storage));
  text.in_sequence_file = storage.input_format == kSequence.input;
  const bool is_columnar = storage.input_format == kRcFile.input;
  if ((text.in_sequence_file || is_columnar) && (text.header_lines > 0 || text.footer_lines > 0)) {
    return Error(
        "{} has no lines to skip; leave out skip.header.line.count and skip.footer.line.count",
        is_columnar ? "an RCFile" : "a SequenceFile");
  }
  if (!is_columnar) return text;
  if (!text.encoding.empty())
    return Error("an RCFile holds UTF-8; leave out serialization.encoding");
  return RcFile{.is_binary = storage.serde == kRcFile.serde, .text = std::move(text)};
}

Result<Format> AvroFormat(const Table& table) {
  Avro avro = {.schema = table.avro_schema, .hive = true};
  if (avro.schema.empty()) {
    ARROW_ASSIGN_OR_RAISE(avro.schema,
                          avro::HiveSchema(table.database, table.name, SchemaOf(table.columns)));
  }
  return avro;
}

const Classes* ClassesOf(const Storage& storage) {
  if (TextSerdeOf(storage)) return storage.input_format == kSequence.input ? &kSequence : &kText;
  if (storage.serde == kColumnarSerde) return &kRcFile;
  const auto* found = std::ranges::find(kAllClasses, UsualName(storage.serde), &Classes::serde);
  return found == kAllClasses.end() ? nullptr : found;
}

Status NoSuchSerde(const std::string& serde) {
  std::vector<std::string> known = {std::string(kColumnarSerde)};
  for (const auto& [name, kind] : kTextSerdes) known.emplace_back(name);
  for (const Classes& classes : kAllClasses) known.emplace_back(classes.serde);
  const std::optional<std::string> nearest = Nearest(serde, known);
  return Error("the SerDe {} is not supported; use {}ROW FORMAT DELIMITED, or STORED AS one of {}",
               Shown(serde), nearest ? *nearest + ", " : "", StoredAsNames());
}

Status CheckClasses(const Storage& storage) {
  const Classes* classes = ClassesOf(storage);
  if (classes == nullptr) return NoSuchSerde(storage.serde);
  const std::string_view input = UsualName(storage.input_format);
  if (input == classes->input && UsualName(storage.output_format) == classes->output)
    return Status::OK();
  const bool is_input = input != classes->input;
  return Error("the format class {} is not supported with this SerDe; use {}",
               Shown(is_input ? input : storage.output_format),
               is_input ? classes->input : classes->output);
}

}  // namespace

Result<Storage> StoredAs(std::string_view name) {
  const std::string typed = ToUpper(name);
  for (const Classes& classes : kAllClasses) {
    if (typed != classes.stored_as && typed != fmt::format("{}FILE", classes.stored_as)) continue;
    return Storage{.serde = std::string(classes.serde),
                   .input_format = std::string(classes.input),
                   .output_format = std::string(classes.output)};
  }
  return Error("STORED AS {} is not supported; use one of {}", typed, StoredAsNames());
}

bool IsAvro(const Storage& storage) { return storage.serde == kAvro.serde; }

bool IsParquet(const Storage& storage) { return UsualName(storage.serde) == kParquet.serde; }

bool HoldsOnlyStrings(const Storage& storage) { return TextSerdeOf(storage) == TextSerde::kCsv; }

bool DescribesItself(const Storage& storage) {
  return IsAvro(storage) || storage.serde == kOrc.serde;
}

std::optional<std::string> FindProperty(const Table& table, const Storage& storage,
                                        std::string_view key) {
  for (const Properties* layer : {&table.properties, &storage.serde_properties}) {
    if (const auto found = layer->find(std::string(key)); found != layer->end())
      return found->second;
  }
  return std::nullopt;
}

bool IsSet(const Table& table, const Storage& storage, std::string_view key) {
  return EqualsIgnoringCase(FindProperty(table, storage, key).value_or(""), "true");
}

bool HasFlag(const Table& table, const std::string& property) {
  const auto found = table.properties.find(property);
  return found != table.properties.end() && EqualsIgnoringCase(found->second, "true");
}

bool ReadsOnlyLzop(const Storage& storage) { return storage.input_format == kLzopInput; }

Result<Format> FormatOf(const Table& table, const Storage& storage) {
  ARROW_RETURN_NOT_OK(CheckClasses(storage));
  for (const auto& [key, honoured] : kFixedProperties) {
    const std::optional<std::string> value = FindProperty(table, storage, key);
    if (value && !EqualsIgnoringCase(*value, honoured)) {
      return Error("the property {} = {} is not supported; leave it out", key, Shown(*value));
    }
  }
  if (IsParquet(storage)) {
    return Parquet{.hive_timestamps = true,
                   .record_name = "hive_schema",
                   .by_position = IsSet(table, storage, "parquet.column.index.access")};
  }
  if (storage.serde == kOrc.serde) {
    return Orc{.hive_table = true,
               .by_position = IsSet(table, storage, "orc.force.positional.evolution")};
  }
  if (IsAvro(storage)) return AvroFormat(table);
  return TextFormat(table, storage);
}

Result<std::optional<Format>> FindFormat(Catalog& catalog, const Location& path) {
  ARROW_ASSIGN_OR_RAISE(const auto info, path.Stat());
  const std::string directory = info.is_file() ? path.Parent().url : path.url;
  ARROW_ASSIGN_OR_RAISE(const auto tenants, catalog.TenantsOf(directory));
  std::optional<Format> agreed;
  for (const Tenant& tenant : tenants) {
    if (tenant.location != directory) continue;
    ARROW_ASSIGN_OR_RAISE(const auto table, catalog.FindTable(tenant.database, tenant.table));
    if (!table) continue;
    ARROW_ASSIGN_OR_RAISE(const auto partitions,
                          catalog.FindPartitions(*table, {&tenant.partition, 1}));
    const Storage& storage = partitions.empty() ? table->storage : partitions[0].storage;
    if (storage.location != directory) continue;
    Result<Format> format = FormatOf(*table, storage);
    if (!format.ok() || (agreed && *agreed != *format)) return std::nullopt;
    agreed = *std::move(format);
  }
  return agreed;
}

}  // namespace ladle::hive
