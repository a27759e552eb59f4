#include "files/text/syntax.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/strings.h"

namespace ladle::text {
namespace {

// Hive's, after the three that a table declares.
constexpr std::string_view kDeepSeparators = "\004\005\006\007\010";
constexpr std::string_view kExtendedSeparators =
    "\013\016\017\020\021\022\023\024\025\026\027\030\031\032\034\035";

bool IsLineBreak(std::string_view character) { return character == "\n" || character == "\r"; }

bool UsesLineBreakInRecords(const Syntax& syntax) {
  return IsLineBreak(syntax.field_delimiter) || IsLineBreak(syntax.encloser) ||
         IsLineBreak(syntax.escape);
}

Status CheckDistinct(const Syntax& syntax) {
  const auto jobs = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"field delimiter", syntax.field_delimiter},
      {"line delimiter", syntax.record_delimiter},
      {"encloser", syntax.encloser},
      {"escape", syntax.escape},
  });
  for (const auto* job = jobs.begin(); job != jobs.end(); ++job) {
    for (const auto* other = job + 1; other != jobs.end(); ++other) {
      if (!job->second.empty() && job->second == other->second) {
        return Error("{} cannot be both the {} and the {}; choose another character for one",
                     Shown(job->second), job->first, other->first);
      }
    }
  }
  return Status::OK();
}

size_t SeparatorsNeeded(const Type& type) {
  size_t deepest = 0;
  for (const Column& child : type.children) {
    deepest = std::max(deepest, SeparatorsNeeded(child.type));
  }
  return deepest + (IsNested(type.kind) ? 1 : 0) + (type.kind == Kind::kMap ? 1 : 0);
}

}  // namespace

Result<Syntax> Syntax::Of(const SqoopText& format) {
  Syntax syntax{format.field_delimiter, format.record_delimiter, format.encloser, format.escape};
  if (format.dump == SqoopText::Dump::kPostgres && syntax.encloser.empty()) syntax.encloser = "\"";
  // That is a way to ask for doubled enclosers, which are what we use when there is no escape.
  if (syntax.escape == syntax.encloser) syntax.escape.clear();
  ARROW_RETURN_NOT_OK(CheckDistinct(syntax));
  if (!UsesLineBreakInRecords(syntax)) {
    syntax.lines = syntax.record_delimiter == "\n" ? Lines::kLfOrCrLf : Lines::kSkipped;
  }
  return syntax;
}

Result<Syntax> Syntax::Of(const HiveText& format) {
  Syntax syntax{.field_delimiter = std::string(1, format.field_delimiter),
                .record_delimiter = "\n",
                .lines = Lines::kHadoop};
  if (format.escape) syntax.escape = *format.escape;
  // Hive takes FIELDS TERMINATED BY '\n' to mean that each line is one field.
  if (IsLineBreak(syntax.field_delimiter)) syntax.field_delimiter = "\n";
  if (IsLineBreak(syntax.escape) || syntax.escape == syntax.field_delimiter) {
    return Error("{} cannot be both a delimiter and the escape; choose another ESCAPED BY",
                 Shown(syntax.escape));
  }
  return syntax;
}

Result<Syntax> Syntax::Of(const Sqoop2Text& format) {
  if (format.is_lines) return Syntax{"\n", "\n", "", "", Lines::kHadoop, /*is_sqoop2=*/true};
  return Syntax{",", "\n", "'", "\\", Lines::kHadoop, /*is_sqoop2=*/true};
}

std::optional<std::string> DeclaredMarker(const SqoopText& format, const Column& column) {
  const auto& marker =
      column.type.kind == Kind::kString ? format.null_string : format.null_non_string;
  return format.dump == SqoopText::Dump::kPostgres ? marker.value_or("") : marker;
}

std::string MarkerOf(const SqoopText& format, const Column& column) {
  return DeclaredMarker(format, column)
      .value_or(format.dump == SqoopText::Dump::kMySql ? "NULL" : "null");
}

Status CheckFlat(const Column& column) {
  if (!IsNested(column.type.kind)) return Status::OK();
  return Error("column {} is {}, which delimited text cannot hold; leave it out, or use Parquet",
               column.name, TypeName(column));
}

std::string SeparatorsOf(const HiveText& format) {
  return std::string{format.field_delimiter, format.collection_delimiter, format.map_key_delimiter}
      .append(kDeepSeparators)
      .append(format.extended_nesting ? kExtendedSeparators : "");
}

Status CheckNesting(const Column& column, const HiveText& format) {
  const size_t levels = SeparatorsOf(format).size() - 1;
  if (SeparatorsNeeded(column.type) <= levels) return Status::OK();
  return Error(
      "column {} is nested deeper than the {} levels of Hive's text, of which a map takes "
      "two; {}store it as Parquet",
      column.name, levels,
      format.extended_nesting ? "" : "set 'hive.serialization.extend.nesting.levels'='true', or ");
}

}  // namespace ladle::text
