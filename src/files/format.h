// How rows are laid out in files.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace ladle {

// kLzo is Hadoop's .lzo_deflate, and kLzop its .lzo.
enum class Codec { kNone, kGzip, kDeflate, kBzip2, kSnappy, kLz4, kZstd, kLzo, kLzop };

// Sqoop's text. Each delimiter is one character, as UTF-8; an empty encloser or escape is none.
struct SqoopText {
  std::string field_delimiter = ",";
  std::string record_delimiter = "\n";
  std::string encloser;
  bool enclose_all = false;
  std::string escape;
  // For kString columns, and for all others. Unset means "null"; and on reading, that nobody has
  // said what a field of \N is, so that one is refused.
  std::optional<std::string> null_string;
  std::optional<std::string> null_non_string;
  // On writing, what stands in for each \n, \r and \001 of a kString column.
  std::optional<std::string> hive_delimiter_replacement;

  // Under --direct, whose dump this is. That changes what unset markers and enclosers mean, and
  // some forms of value; see text/dump_forms.h.
  enum class Dump { kNone, kMySql, kPostgres };
  Dump dump = Dump::kNone;
  // On writing a dump: encloses every value, but not NULL, nor MySQL's numbers.
  bool enclose_values = false;

  bool operator==(const SqoopText& other) const = default;
};

// What a row of Hive's text is, if not fields between single bytes. See docs/serdes.md.
struct JsonRows {
  // The one of org.openx, which alone has the other members.
  bool is_openx = false;
  bool ignores_malformed = false;
  bool ignores_case = true;
  bool dots_in_keys = false;
  bool explicit_null = false;
  std::map<std::string, std::string> keys;  // By the name of a column or field.

  bool operator==(const JsonRows& other) const = default;
};

// Each is one character, as UTF-8.
struct CsvRows {
  std::string separator = ",";
  std::string quote = "\"";
  std::string escape = "\\";
  bool doubles_quotes = true;  // On writing. Otherwise they are escaped.

  bool operator==(const CsvRows& other) const = default;
};

struct RegexRows {
  std::string pattern;  // Java's.
  bool ignores_case = false;
  // The one of hive-contrib, which takes only strings, and can write by `output_format`.
  bool is_contrib = false;
  std::string output_format;

  bool operator==(const RegexRows& other) const = default;
};

struct MultiDelimitedRows {
  std::string delimiter;

  bool operator==(const MultiDelimitedRows& other) const = default;
};

// The text of a Hive table.
struct HiveText {
  char field_delimiter = '\001';
  char collection_delimiter = '\002';
  char map_key_delimiter = '\003';
  std::optional<char> escape;
  bool escape_line_breaks = false;
  std::string null_marker = "\\N";
  // What Sqoop's flags put for NULL in a column that was text, and in any other. A query knows
  // only `null_marker`. A reader that is given these takes them for NULL as well.
  std::optional<std::string> null_string;
  std::optional<std::string> null_non_string;
  int header_lines = 0;
  int footer_lines = 0;
  // On reading: refuse a field that does not parse and a line with another number of fields, as an
  // export must. Otherwise these give NULL as in Hive, and are counted.
  bool strict = false;
  // Whether each row is a value of a SequenceFile, and not a line.
  bool in_sequence_file = false;
  // Nothing is Hive's default SerDe.
  std::variant<std::monostate, JsonRows, CsvRows, RegexRows, MultiDelimitedRows> serde = {};
  std::string encoding = {};                        // Empty for UTF-8.
  std::vector<std::string> timestamp_formats = {};  // Joda's patterns, or "millis".
  bool last_column_takes_rest = false;
  bool extended_booleans = false;  // Whether t, f, 1 and 0 are read.
  bool extended_nesting = false;

  bool operator==(const HiveText& other) const = default;
};

struct Parquet {
  // On writing, whether timestamps are INT96, the only form that Hive 3 reads as its own.
  bool hive_timestamps = false;
  // On writing, the name of the schema's root.
  std::string record_name = "schema";
  // On reading, whether a Hive table's columns are matched by position.
  bool by_position = false;
  // On writing, if not empty: dates and times become Java's milliseconds on this zone's clock.
  std::string millis_zone = {};

  bool operator==(const Parquet& other) const = default;
};

struct Avro {
  // As JSON. A writer's columns fill its fields in order, and a reader resolves each file's own
  // schema against it. With none, a reader matches columns by name, and a writer makes Sqoop's.
  std::string schema;
  // Whether the files are a Hive table's.
  bool hive = false;

  // What Sqoop's schema is made from.
  struct Import {
    std::string class_name;  // With any package.
    std::string table;       // Empty for a query.
    // Whether decimals get their logical type; and also dates and times.
    bool native_decimals = false;
    bool native_types = false;

    bool operator==(const Import& other) const = default;
  };
  Import import;
  // On writing, the zone on whose clock Sqoop's milliseconds count. Empty is UTC.
  std::string millis_zone = {};

  bool operator==(const Avro& other) const = default;
};

// The records of the class that Sqoop generates for a table.
struct SequenceFile {
  std::string class_name;

  bool operator==(const SequenceFile& other) const = default;
};

struct Orc {
  // Whether the files are a Hive table's. They then keep char(n) and varchar(n); and on reading, a
  // column that a file lacks is NULL and text that is too long is cut.
  bool hive_table = false;
  // On reading, whether columns are matched by position even in a file that names them.
  bool by_position = false;

  bool operator==(const Orc& other) const = default;
};

struct RcFile {
  // Whether the values are LazyBinaryColumnarSerDe's. Otherwise they are `text`.
  bool is_binary = true;
  HiveText text;

  bool operator==(const RcFile& other) const = default;
};

using Format = std::variant<SqoopText, HiveText, Parquet, Avro, SequenceFile, Orc, RcFile>;

}  // namespace ladle
