#include "hive/catalog/storage.h"

#include <algorithm>
#include <array>
#include <limits>
#include <ranges>

#include <fmt/ranges.h>
#include <simdutf.h>

#include "base/strings.h"
#include "files/avro/columns.h"
#include "values/numbers.h"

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
constexpr std::array kAllClasses = {kText, kSequence, kParquet, kAvro, kOrc};

std::string StoredAsNames() {
  return fmt::to_string(fmt::join(kAllClasses | std::views::transform(&Classes::stored_as), ", "));
}

// Properties that would change what is read or written, each with the one value that Ladle honours.
constexpr auto kFixedProperties = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"line.delim", "\n"},
    {"textinputformat.record.delimiter", "\n"},
    {"serialization.encoding", "UTF-8"},
    {"serialization.last.column.takes.rest", "false"},
    {"hive.lazysimple.extended_boolean_literal", "false"},
    {"hive.serialization.decode.binary.as.base64", "true"},
    {"timestamp.formats", ""},
    {"parquet.column.index.access", "false"},
    {"immutable", "false"},
});

// As in Hive, a table's properties override its SerDe's.
class Lookup {
 public:
  Lookup(const Table& table, const Storage& storage)
      : layers_{&table.properties, &storage.serde_properties} {}

  std::optional<std::string> Find(std::string_view key) const {
    for (const Properties* layer : layers_) {
      if (const auto found = layer->find(std::string(key)); found != layer->end())
        return found->second;
    }
    return std::nullopt;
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

  Result<int> Count(std::string_view key) const {
    const std::string text = Find(key).value_or("0");
    const auto count = ParseInteger(text);
    if (!count || *count < 0 || *count > std::numeric_limits<int>::max()) {
      return Error("the property {} must be a number of lines, not {}", key, Shown(text));
    }
    return static_cast<int>(*count);
  }

 private:
  std::array<const Properties*, 2> layers_;
};

Result<Format> TextFormat(const Lookup& lookup, bool in_sequence_file) {
  HiveText text = {.in_sequence_file = in_sequence_file};
  text.field_delimiter = lookup.Byte("field.delim", lookup.Byte("serialization.format", '\001'));
  // Hive before 3.0 misspelt this key.
  text.collection_delimiter =
      lookup.Byte("collection.delim", lookup.Byte("colelction.delim", '\002'));
  text.map_key_delimiter = lookup.Byte("mapkey.delim", '\003');
  if (lookup.Find("escape.delim")) text.escape = lookup.Byte("escape.delim", '\\');
  text.escape_line_breaks =
      EqualsIgnoringCase(lookup.Find("serialization.escape.crlf").value_or(""), "true");
  text.null_marker = lookup.Find("serialization.null.format").value_or(text.null_marker);
  ARROW_ASSIGN_OR_RAISE(text.header_lines, lookup.Count("skip.header.line.count"));
  ARROW_ASSIGN_OR_RAISE(text.footer_lines, lookup.Count("skip.footer.line.count"));
  if (in_sequence_file && (text.header_lines > 0 || text.footer_lines > 0)) {
    return Error(
        "a SequenceFile has no lines to skip; leave out skip.header.line.count and "
        "skip.footer.line.count");
  }
  return text;
}

Result<Format> AvroFormat(const Table& table) {
  Avro avro = {.schema = table.avro_schema, .hive = true};
  if (avro.schema.empty()) {
    ARROW_ASSIGN_OR_RAISE(avro.schema,
                          avro::HiveSchema(table.database, table.name, SchemaOf(table.columns)));
  }
  return avro;
}

// Hive puts its own in the place of these two.
std::string_view OutputOf(const Storage& storage) {
  const std::string& name = storage.output_format;
  if (name == "org.apache.hadoop.mapred.SequenceFileOutputFormat") return kSequence.output;
  return name == "org.apache.hadoop.hive.ql.io.IgnoreKeyTextOutputFormat" ? kText.output : name;
}

Status CheckClasses(const Storage& storage) {
  const std::string_view input = ReadsOnlyLzop(storage) ? kText.input : storage.input_format;
  const Classes* classes = input == kSequence.input && storage.serde == kSequence.serde
                               ? &kSequence
                               : std::ranges::find(kAllClasses, storage.serde, &Classes::serde);
  if (classes == kAllClasses.end()) {
    return Error("the SerDe {} is not supported; use ROW FORMAT DELIMITED, or STORED AS one of {}",
                 Shown(storage.serde), StoredAsNames());
  }
  if (input == classes->input && OutputOf(storage) == classes->output) return Status::OK();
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

bool IsParquet(const Storage& storage) { return storage.serde == kParquet.serde; }

bool DescribesItself(const Storage& storage) {
  return IsAvro(storage) || storage.serde == kOrc.serde;
}

std::optional<std::string> FindProperty(const Table& table, const Storage& storage,
                                        std::string_view key) {
  return Lookup(table, storage).Find(key);
}

bool HasFlag(const Table& table, const std::string& property) {
  const auto found = table.properties.find(property);
  return found != table.properties.end() && EqualsIgnoringCase(found->second, "true");
}

bool ReadsOnlyLzop(const Storage& storage) { return storage.input_format == kLzopInput; }

Result<Format> FormatOf(const Table& table, const Storage& storage) {
  ARROW_RETURN_NOT_OK(CheckClasses(storage));
  const Lookup lookup(table, storage);
  for (const auto& [key, honoured] : kFixedProperties) {
    if (const auto value = lookup.Find(key); value && !EqualsIgnoringCase(*value, honoured)) {
      return Error("the property {} = {} is not supported; leave it out", key, Shown(*value));
    }
  }
  if (IsParquet(storage)) return Parquet{.hive_timestamps = true, .record_name = "hive_schema"};
  if (storage.serde == kOrc.serde) {
    const std::string by_position = lookup.Find("orc.force.positional.evolution").value_or("");
    return Orc{.hive_table = true, .by_position = EqualsIgnoringCase(by_position, "true")};
  }
  if (IsAvro(storage)) return AvroFormat(table);
  return TextFormat(lookup, storage.input_format == kSequence.input);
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
