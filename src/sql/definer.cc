#include "sql/definer.h"

#include "base/strings.h"
#include "values/numbers.h"

namespace ladle {

const Definer& Dialect::definer() const {
  static const Definer standard;
  return standard;
}

Result<std::string> Definer::TypeFor(Connection& /*connection*/, const WantedColumn& wanted) const {
  constexpr int64_t kLongestKey = 255;
  const Type& type = wanted.column.type;
  const int64_t length = type.length == 0 && wanted.key_width > 0 ? kLongestKey : type.length;
  switch (type.kind) {
    case Kind::kBoolean:
      return "BOOLEAN";
    case Kind::kInt8:
    case Kind::kInt16:
      return "SMALLINT";
    case Kind::kInt32:
      return "INTEGER";
    case Kind::kInt64:
      return "BIGINT";
    case Kind::kUInt64:
      return "NUMERIC(20,0)";
    case Kind::kFloat:
      return "REAL";
    case Kind::kDouble:
      return "DOUBLE PRECISION";
    case Kind::kDecimal:
      return fmt::format("NUMERIC({},{})", type.precision, type.scale);
    case Kind::kBinary:
      return length > 0 ? fmt::format("VARBINARY({})", length) : "BLOB";
    case Kind::kDate:
      return "DATE";
    case Kind::kTime:
      return fmt::format("TIME({})", type.scale);
    case Kind::kTimestamp:
    case Kind::kInstant:
      return fmt::format("TIMESTAMP({})", type.scale);
    default:
      return length > 0 ? fmt::format("VARCHAR({})", length) : "CLOB";
  }
}

std::string Definer::Rename(const Dialect& dialect, const TableName& from,
                            const TableName& to) const {
  return fmt::format("ALTER TABLE {} RENAME TO {}", Qualified(dialect, from),
                     dialect.Quote(to.name));
}

Result<std::vector<std::string>> Definer::Referrers(Connection& /*connection*/,
                                                    const Table& table) const {
  return Error(
      "Ladle cannot tell whether deleting the rows of table {} would delete those of others on "
      "this server; empty it yourself, or use --mode upsert",
      table.name);
}

std::string Qualified(const Dialect& dialect, const TableName& name) {
  return (name.schema.empty() ? "" : dialect.Quote(name.schema) + ".") + dialect.Quote(name.name);
}

Result<std::vector<std::string>> QueryNames(Connection& connection, const std::string& sql) {
  ARROW_ASSIGN_OR_RAISE(const Rows rows, connection.Query(sql));
  std::vector<std::string> names;
  for (const auto& row : rows) names.push_back(row.at(0).value_or(""));
  return names;
}

std::vector<ColumnNames> KeysIn(const Rows& rows) {
  std::vector<ColumnNames> keys;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (i == 0 || rows[i].at(0) != rows[i - 1].at(0)) keys.emplace_back();
    keys.back().push_back(rows[i].at(1).value_or(""));
  }
  return keys;
}

std::optional<Digits> DigitsOf(const Column& column) {
  const Type& type = column.type;
  if (type.precision > 0) return Digits{type.precision, type.scale};
  const std::string_view declared = column.declared;
  const size_t open = declared.find('(');
  if (open == declared.npos) return std::nullopt;
  const auto numbers = SplitOn(declared.substr(open + 1, declared.find(')') - open - 1), ',');
  const auto precision = ParseInteger(Trim(numbers[0]));
  const auto scale = numbers.size() == 2 ? ParseInteger(Trim(numbers[1])) : std::nullopt;
  if (!precision || !scale || *scale < 0 || *scale > *precision) return std::nullopt;
  return Digits{*precision, *scale};
}

}  // namespace ladle
