#include "sql/mysql/dialect.h"

#include <vector>

#include <fmt/ranges.h>

#include "sql/mysql/definer.h"
#include "sql/mysql/types.h"
#include "values/datetime.h"

namespace ladle::mysql {

Dialect::Lexis MySqlDialect::lexis() const {
  return {.backslash_escapes = backslash_escapes_,
          .backticks = true,
          .hash_comments = true,
          .dashes_need_space = true};
}

const Definer& MySqlDialect::definer() const { return TheDefiner(); }

std::string MySqlDialect::Quote(std::string_view name) const { return Enclosed(name, '`'); }

std::string MySqlDialect::StringLiteral(std::string_view text) const {
  // One mode decides what a backslash means, and another makes '' a NULL.
  if (text.empty() || text.find('\\') != std::string_view::npos) {
    return "_utf8mb4 " + BinaryLiteral(text);
  }
  return Enclosed(text, '\'');
}

std::string MySqlDialect::Literal(const SqlColumn& column, std::string_view text) const {
  if (column.type.kind == Kind::kDate || column.type.kind == Kind::kTimestamp) {
    // MySQL refuses to compare with text such as '2020-00-00', but not with that as a number.
    std::string_view rest = text;
    if (const auto date = TakeDate(rest); date && !IsOnCalendar(*date)) {
      std::string number(text);
      std::erase_if(number, [](char c) { return c != '.' && (c < '0' || c > '9'); });
      return number;
    }
  }
  return Dialect::Literal(column, text);
}

// In a UNION a bare one would be text, and MySQL compares a TIME with that letter by letter.
std::string MySqlDialect::LoadLiteral(const SqlColumn& column, std::string_view text) const {
  return (column.type.kind == Kind::kTime ? "TIME " : "") + Literal(column, text);
}

// On MariaDB the UNION of a BIT and a number is text.
std::string MySqlDialect::BesideLiterals(const SqlColumn& column, std::string_view value) const {
  if (NativeOf(column)->family != Family::kBit) return std::string(value);
  return fmt::format("CAST({} AS UNSIGNED)", value);
}

std::string MySqlDialect::UpdateFrom(const Table& table, std::span<const SqlColumn> columns,
                                     std::string_view rows, std::string_view match) const {
  std::vector<std::string> assignments;
  for (const SqlColumn& column : columns) {
    assignments.push_back(fmt::format("t.{0} = r.{0}", Quote(column.name)));
  }
  return fmt::format("UPDATE {} AS t JOIN {} AS r ON {} SET {}", table.sql, rows, match,
                     fmt::join(assignments, ", "));
}

}  // namespace ladle::mysql
