// A path, a file system's URL, or - for standard input or output.
#include "base/strings.h"
#include "cli/copy/side_kinds.h"
#include "cli/sqoop/option_values.h"
#include "files/codec.h"
#include "hive/syntax/parser.h"

namespace ladle::copy {
namespace {

using dataset::FileKind;
using sqoop::NameList;

Result<std::optional<char>> CharacterOf(std::string_view flag, const Options::Value& typed) {
  if (!typed) return std::nullopt;
  if (typed == "\\t" || typed == "tab") return '\t';
  if (typed == "\\001") return '\001';
  if (typed->size() == 1 && IsAscii(*typed) && typed != "\n" && typed != "\r") return typed->at(0);
  return Error("{} takes one ASCII character, or tab", flag);
}

Result<std::optional<char>> SeparatorOf(const Options::Value& typed, const Options::Value& format) {
  if (!typed && dataset::NamesTabs(ToLower(format.value_or("")))) return '\t';
  if (typed == "\"") return Error("the quote cannot be the separator");
  return CharacterOf("--separator", typed);
}

Result<dataset::CsvOptions> CsvOptionsOf(const Options& options, const Options::Value& format) {
  dataset::CsvOptions csv = {.has_backslashes = options.backslashes.has_value(),
                             .null_marker = options.null,
                             .keeps_empty_rows = options.keep_empty_rows.has_value()};
  ARROW_ASSIGN_OR_RAISE(csv.separator, SeparatorOf(options.separator, format));
  csv.quote = dataset::kNoCharacter;
  if (options.quote != "none") {
    ARROW_ASSIGN_OR_RAISE(csv.quote, CharacterOf("--quote", options.quote));
  }
  if (csv.quote && csv.quote == csv.separator) return Error("the quote cannot be the separator");
  if (options.skip) {
    ARROW_ASSIGN_OR_RAISE(csv.skipped_lines, sqoop::WholeNumber("skip", options.skip));
  }
  if (options.header && options.no_header) return Error("keep one of --header and --no-header");
  if (options.header || options.no_header) csv.has_header = options.header.has_value();
  ARROW_ASSIGN_OR_RAISE(csv.names, NameList("names", options.names));
  return csv;
}

Result<dataset::Spelling> SpellingOf(const Options& options) {
  dataset::Spelling spelling = {.decimal_comma = options.decimal_comma.has_value()};
  if (!options.date_order) return spelling;
  const std::string order = ToLower(*options.date_order);
  if (order != "dmy" && order != "mdy") return Error("--date-order is dmy or mdy");
  spelling.date_order =
      order == "dmy" ? dataset::DateOrder::kDayFirst : dataset::DateOrder::kMonthFirst;
  return spelling;
}

Result<Schema> TypesOf(const Options& options) {
  Schema types;
  ARROW_ASSIGN_OR_RAISE(const auto texts, NameList("as-text", options.as_text));
  for (const std::string& name : texts)
    types.push_back({.name = name, .type = Type::Of(Kind::kString)});
  for (const std::string& typed : options.types) {
    const size_t equals = typed.rfind('=');
    const Result<Type> type = hive::ParseType(typed.substr(equals + 1));
    if (equals == typed.npos || !type.ok() || IsNested(type->kind) || type->kind == Kind::kNull) {
      return Error(
          "--type {}: write NAME=TYPE, with a type such as int, bigint, 'decimal(10,2)', double, "
          "boolean, date, timestamp or string",
          typed);
    }
    types.push_back({.name = typed.substr(0, equals), .type = *type});
  }
  return types;
}

// A .txt file may hold any kind of text.
bool SuffixDecides(std::string_view path) {
  return dataset::KindOfFile(path) && dataset::SuffixOfFile(path) != "txt";
}

Result<FileKind> TargetKind(const Side& side, const Options::Value& format) {
  const std::optional<FileKind> suffixed = dataset::KindOfFile(side.text);
  if (!format) {
    if (suffixed || side.text == dataset::kStandardStream) return suffixed.value_or(FileKind::kCsv);
    return Error("{} has no suffix that tells its format; add one, such as .csv, or --format",
                 side.shown);
  }
  ARROW_ASSIGN_OR_RAISE(const FileKind kind, dataset::KindNamed(*format));
  if (!SuffixDecides(side.text) || suffixed == kind) return kind;
  return Error("{} is named as {}, but --format is {}", side.shown, NameOf(*suffixed), *format);
}

Result<Codec> TargetCodec(const dataset::TargetSpec& target, const Options& options) {
  ARROW_ASSIGN_OR_RAISE(const Codec suffixed, CodecOfFile(target.path));
  if (!IsText(target.kind)) {
    if (suffixed == Codec::kNone) return CodecNamed(options.compression.value_or("snappy"));
    return Error("{} is compressed inside; drop {} from the name, and use --compression",
                 NameOf(target.kind), ExtensionOf(suffixed));
  }
  if (!options.compression) return suffixed;
  ARROW_ASSIGN_OR_RAISE(const Codec codec, CodecNamed(*options.compression));
  if (codec == suffixed || !target.names_file) return codec;
  return Error("a file's name tells its compression; end it in .{}{}", SuffixOf(target.kind),
               ExtensionOf(codec));
}

}  // namespace

Status SetFilesSource(const Side& side, const Options& options, JobSpec& job) {
  dataset::SourceSpec source = {.path = side.text, .encoding = options.encoding.value_or("")};
  const Options::Value& format = options.from_format ? options.from_format : options.format;
  if (format) {
    ARROW_ASSIGN_OR_RAISE(source.kind, dataset::KindNamed(*format));
  }
  ARROW_ASSIGN_OR_RAISE(source.columns, NameList("columns", options.columns));
  ARROW_ASSIGN_OR_RAISE(source.csv, CsvOptionsOf(options, format));
  ARROW_ASSIGN_OR_RAISE(source.spelling, SpellingOf(options));
  ARROW_ASSIGN_OR_RAISE(source.types, TypesOf(options));
  job.from = std::move(source);
  return Status::OK();
}

Status SetFilesTarget(const Side& side, const Options& options, JobSpec& job) {
  // Where both sides are files, --format is for the one that needs it: the target, if both do. The
  // options of CSV are then the source's.
  auto* source = std::get_if<dataset::SourceSpec>(&job.from);
  const bool may_be_sources = source != nullptr && !options.from_format;
  const Options::Value format =
      may_be_sources && SuffixDecides(side.text) ? std::nullopt : options.format;
  if (may_be_sources && (format || SuffixDecides(source->path))) {
    source->kind.reset();
    ARROW_ASSIGN_OR_RAISE(source->csv, CsvOptionsOf(options, std::nullopt));
  }

  dataset::TargetSpec target = {.path = side.text,
                                .has_header = source != nullptr || !options.no_header,
                                .keeps_empty_rows = options.keep_empty_rows.has_value()};
  ARROW_ASSIGN_OR_RAISE(target.kind, TargetKind(side, format));
  const bool has_csv_options = source == nullptr && (options.separator || options.no_header);
  if (has_csv_options && target.kind != FileKind::kCsv)
    return Error("--separator and --no-header are for CSV, and the target is not");
  ARROW_ASSIGN_OR_RAISE(const std::optional<char> separator,
                        SeparatorOf(source == nullptr ? options.separator : std::nullopt,
                                    format.value_or(dataset::SuffixOfFile(side.text))));
  target.separator = separator.value_or(',');
  ARROW_ASSIGN_OR_RAISE(target.partition_by, NameList("partition-by", options.partition_by));
  if (side.text == dataset::kStandardStream && (options.partition_by || options.mode))
    return Error("standard output takes neither --partition-by nor --mode");
  ARROW_ASSIGN_OR_RAISE(target.mode, ModeOf(options));
  if (target.mode == WriteMode::kUpsert)
    return Error("files have no keys; use --mode append or replace, or copy to a table");
  if (options.is_one_of_several) target.path += "/" + options.to_table.value_or("");
  target.names_file = !options.is_one_of_several && !options.partition_by &&
                      dataset::KindOfFile(side.text).has_value();
  ARROW_ASSIGN_OR_RAISE(target.codec, TargetCodec(target, options));
  job.to = std::move(target);
  return Status::OK();
}

}  // namespace ladle::copy
