#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/status.h"
#include "files/format.h"
#include "files/text/sqoop2_text.h"
#include "values/type.h"

namespace ladle::text {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// What decides where records and fields end, in either dialect.
struct Syntax {
  enum class Lines {
    kExact,  // Only the record delimiter ends a record.
    kLfOrCrLf,
    // A line end just after another record delimiter belongs to it, since Sqoop reads by lines.
    kSkipped,
    kHadoop,  // LF, CRLF and CR all end a record, even after an escape.
  };

  // Each is one character. An empty encloser or escape is none.
  std::string field_delimiter;
  std::string record_delimiter;
  std::string encloser;
  std::string escape;
  Lines lines = Lines::kExact;
  bool is_sqoop2 = false;  // Then a user can change none of it.

  // These refuse a character that has two jobs.
  static Result<Syntax> Of(const SqoopText& format);
  static Result<Syntax> Of(const HiveText& format);
  static Result<Syntax> Of(const Sqoop2Text& format);

  // Whether the start of a record can be found from any byte of the file.
  bool CanCutAnywhere() const {
    return lines == Lines::kHadoop ||
           (encloser.empty() && escape.empty() && record_delimiter.size() == 1);
  }
};

// What a flag says that NULL is. For PostgreSQL's dump, no flag says as much as an empty one.
std::optional<std::string> DeclaredMarker(const SqoopText& format, const Column& column);

// That, or else what the format has for NULL.
std::string MarkerOf(const SqoopText& format, const Column& column);

inline const std::optional<std::string>& DeclaredMarker(const HiveText& format,
                                                        const Column& column) {
  const bool was_text = column.sqoop_kind.value_or(column.type.kind) == Kind::kString;
  return was_text ? format.null_string : format.null_non_string;
}

// Refuses a nested column, which Sqoop's text has no form for.
Status CheckFlat(const Column& column);

// The separators of a table: between fields first, and then for each depth of nested value.
std::string SeparatorsOf(const HiveText& format);

// Refuses a column that has more levels than there are separators.
Status CheckNesting(const Column& column, const HiveText& format);

}  // namespace ladle::text
