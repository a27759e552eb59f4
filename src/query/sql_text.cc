#include "query/sql_text.h"

#include <algorithm>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "query/function.h"

namespace ladle::query {
namespace {

std::string Quoted(std::string_view text, char quote) {
  std::string quoted(1, quote);
  for (const char c : text) quoted.append(c == quote ? 2 : 1, c);
  return quoted + quote;
}

}  // namespace

std::string SqlName(std::string_view name) {
  std::string quoted = Quoted(name, '"');
  // A NUL would end the statement.
  for (size_t at = 0; (at = quoted.find('\0', at)) != quoted.npos;) quoted.replace(at, 1, "\\0");
  return quoted;
}

std::string SqlString(std::string_view bytes) {
  // DuckDB's parser takes only UTF-8 without NUL. It also turns Unicode's spaces into plain ones
  // wherever it believes them to be outside quotes, so only ASCII is left to it.
  const bool plain = std::ranges::all_of(bytes, [](unsigned char c) { return c > 0 && c < 0x80; });
  if (plain) return Quoted(bytes, '\'');
  std::string hex;
  for (const unsigned char c : bytes) hex += fmt::format("{:02x}", c);
  return fmt::format("{}(unhex('{}'))", kBytesAsText, hex);
}

std::string SqlChoice(std::span<const std::string> texts, std::string_view index_sql) {
  std::string list;
  for (const std::string& text : texts) list += (list.empty() ? "" : ", ") + SqlString(text);
  return fmt::format("([{}]::VARCHAR[])[{} + 1]", list, index_sql);
}

std::string SqlType(const Type& type) {
  const auto child = [&](size_t index) { return SqlType(type.children[index].type); };
  switch (type.kind) {
    case Kind::kBoolean:
      return "BOOLEAN";
    case Kind::kInt8:
      return "TINYINT";
    case Kind::kInt16:
      return "SMALLINT";
    case Kind::kNull:
    case Kind::kInt32:
      return "INTEGER";
    case Kind::kTime:
    case Kind::kInt64:
      return "BIGINT";
    case Kind::kUInt64:
      return "UBIGINT";
    case Kind::kFloat:
      return "FLOAT";
    case Kind::kDouble:
      return "DOUBLE";
    case Kind::kDecimal:
      return fmt::format("DECIMAL({},{})", type.precision, type.scale);
    case Kind::kNumeric:
    case Kind::kString:
      return "VARCHAR";
    case Kind::kBinary:
      return "BLOB";
    case Kind::kDate:
      return "DATE";
    case Kind::kTimestamp:
      return "TIMESTAMP";
    case Kind::kInstant:
      return "TIMESTAMPTZ";
    case Kind::kList:
      return child(0) + "[]";
    case Kind::kMap:
      return fmt::format("MAP({}, {})", child(0), child(1));
    case Kind::kStruct:
      break;
  }
  std::vector<std::string> fields;
  fields.reserve(type.children.size());
  for (const Column& field : type.children) {
    fields.push_back(SqlName(field.name) + " " + SqlType(field.type));
  }
  return fmt::format("STRUCT({})", fmt::join(fields, ", "));
}

}  // namespace ladle::query
