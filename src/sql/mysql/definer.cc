#include "sql/mysql/definer.h"

#include <algorithm>

#include "sql/mysql/dialect.h"
#include "sql/mysql/types.h"
#include "values/datetime.h"

namespace ladle::mysql {
namespace {

constexpr int64_t kMostDigits = 65;
constexpr int64_t kMostScale = 30;
constexpr int64_t kBytesPerCharacter = 4;
// Somewhat less than an index and a row may have, and than a page holds of columns that are too
// short to be stored apart.
constexpr int64_t kKeyBytes = 3040;
constexpr int64_t kRowBytes = 64'000;
constexpr int64_t kPageBytes = 7600;
constexpr int64_t kLongestInPage = 255;

// The first of two collations that the server has, as a clause. May be empty.
Result<std::string> Collation(Connection& connection, std::string_view best,
                              std::string_view other) {
  const Dialect& dialect = connection.dialect();
  ARROW_ASSIGN_OR_RAISE(
      const auto names,
      QueryNames(connection,
                 fmt::format("SELECT COLLATION_NAME FROM information_schema.COLLATIONS WHERE "
                             "COLLATION_NAME IN ({0}, {1}) ORDER BY COLLATION_NAME <> {0}",
                             dialect.StringLiteral(best), dialect.StringLiteral(other))));
  return names.empty() ? "" : " COLLATE " + names[0];
}

// The usual collations would take 'a', 'A', 'á' and 'a ' for one key.
Result<std::string> KeyCollation(Connection& connection) {
  ARROW_ASSIGN_OR_RAISE(const std::string exact,
                        Collation(connection, "utf8mb4_0900_bin", "utf8mb4_nopad_bin"));
  return exact.empty() ? " COLLATE utf8mb4_bin" : exact;
}

// A CHAR would drop the spaces at its end, and a BINARY add zeros.
Result<std::string> BytesType(Connection& connection, const WantedColumn& wanted) {
  const Type& type = wanted.column.type;
  const bool is_text = type.kind != Kind::kBinary;
  const int64_t unit = is_text ? kBytesPerCharacter : 1;
  const std::string_view bounded = is_text ? "varchar" : "varbinary";
  if (wanted.key_width > 0) {
    const int64_t most = kKeyBytes / unit / static_cast<int64_t>(wanted.key_width);
    ARROW_ASSIGN_OR_RAISE(const std::string collation, is_text ? KeyCollation(connection) : "");
    return fmt::format("{}({}){}", bounded, type.length > 0 ? std::min(type.length, most) : most,
                       collation);
  }
  const int64_t bytes = type.length * unit;
  const int64_t room = bytes <= kLongestInPage ? kPageBytes : kRowBytes;
  if (bytes > 0 && bytes <= room / static_cast<int64_t>(wanted.table_width))
    return fmt::format("{}({})", bounded, type.length);
  return is_text ? "longtext" : "longblob";
}

// That of another MySQL's column, where every server has it.
Result<std::optional<std::string>> SameType(Connection& connection, const WantedColumn& wanted) {
  const NativeType* native = wanted.origin != nullptr ? NativeOf(*wanted.origin) : nullptr;
  if (native == nullptr || !wanted.is_from_table) return std::nullopt;
  const SqlColumn& origin = *wanted.origin;
  if (native->family == Family::kOpaqueText && origin.declared != "json") return std::nullopt;
  // A key cannot hold the whole of a TEXT or a BLOB.
  const bool is_long = native->family == Family::kText || native->family >= Family::kBinary;
  if (wanted.key_width > 0 && is_long && native->length == 0) return std::nullopt;
  if (origin.collate_clause.empty()) return origin.declared;
  const std::string collation = origin.collate_clause.substr(origin.collate_clause.find(' ') + 1);
  ARROW_ASSIGN_OR_RAISE(std::string clause, Collation(connection, collation, collation));
  if (clause.empty() && wanted.key_width > 0) {
    ARROW_ASSIGN_OR_RAISE(clause, KeyCollation(connection));
  }
  return origin.declared + clause;
}

bool IsTimestamp(const SqlColumn& column) {
  return NativeOf(column) != nullptr && NativeOf(column)->family == Family::kTimestamp;
}

// Unless told otherwise, older servers make a TIMESTAMP NOT NULL, have each update set the first of
// a table, and give the others a default that they then refuse.
Result<std::string> PlainTimestamp(Connection& connection, const std::string& type,
                                   const Column& column) {
  if (column.nullable) return type + " NULL";
  ARROW_ASSIGN_OR_RAISE(
      const Rows is_older,
      connection.Query("SELECT 1 FROM DUAL WHERE NOT @@explicit_defaults_for_timestamp"));
  if (is_older.empty()) return type;
  return fmt::format("{} DEFAULT CURRENT_TIMESTAMP{}", type,
                     type.substr(std::min(type.find('('), type.size())));
}

// Whether the session's clock has shown what that of `zone` has, in each winter and summer.
Result<bool> KeepsClockOf(Connection& connection, TimeZone zone) {
  std::string sql = "SELECT 1 FROM DUAL WHERE TRUE";
  for (int year = 1970; year < 2038; ++year) {
    for (const int month : {1, 7}) {
      const int64_t shown = ToDays({.year = year, .month = month, .day = 15}) * kMicrosPerDay;
      sql += fmt::format(" AND UNIX_TIMESTAMP('{}-{:02}-15') = {}", year, month,
                         zone.ToInstant(shown) / kMicrosPerSecond);
    }
  }
  ARROW_ASSIGN_OR_RAISE(const Rows rows, connection.Query(sql));
  return !rows.empty();
}

class MySqlDefiner final : public Definer {
 public:
  // Rows are stored in their primary key, so adding that would write them all again.
  Abilities abilities() const override {
    return {.has_temporary_tables = true, .loads_in_parallel = true};
  }

  // A TIMESTAMP is a point in time. The session keeps its zone, for the sake of the user's SQL.
  std::optional<std::string> ReadFaithfully(SqlColumn& column, bool is_of_table) const override {
    if (!is_of_table || column.as_text || !IsTimestamp(column)) return std::nullopt;
    column.type.kind = Kind::kInstant;
    return fmt::format(
        "IF(UNIX_TIMESTAMP({0}) > 0, CAST(TIMESTAMP '1970-01-01 00:00:00' + "
        "INTERVAL UNIX_TIMESTAMP({0}) SECOND AS DATETIME({1})), {0})",
        MySqlDialect().Quote(column.name), column.type.scale);
  }

  Status Complete(Connection& connection, const Table& table, Origin& origin) const override {
    enum { kName, kType, kCollation, kNull };
    ARROW_ASSIGN_OR_RAISE(const Rows columns,
                          connection.Query("SHOW FULL COLUMNS FROM " + table.sql));
    for (const auto& row : columns) {
      const auto column = std::ranges::find(origin.columns, *row[kName], &SqlColumn::name);
      if (column == origin.columns.end()) continue;
      column->nullable = row[kNull] == "YES";
      if (row[kCollation]) column->collate_clause = "COLLATE " + *row[kCollation];
    }
    enum { kNotUnique = 1, kIndex = 2, kColumn = 4, kPrefix = 7 };
    ARROW_ASSIGN_OR_RAISE(const Rows parts, connection.Query("SHOW INDEX FROM " + table.sql));
    Rows unique;
    for (const auto& part : parts) {
      // A key on the start of a column has no name for it, and so is left out.
      if (part[kNotUnique] == "0" && part[kIndex] != "PRIMARY")
        unique.push_back({part[kIndex], part[kPrefix] ? Cell() : part[kColumn]});
    }
    origin.unique_keys = KeysIn(unique);
    return Status::OK();
  }

  Result<std::string> TypeFor(Connection& connection, const WantedColumn& wanted) const override {
    ARROW_ASSIGN_OR_RAISE(const std::optional<std::string> same, SameType(connection, wanted));
    if (same && IsTimestamp(*wanted.origin))
      return PlainTimestamp(connection, *same, wanted.column);
    if (same) return *same;
    const Type& type = wanted.column.type;
    switch (type.kind) {
      case Kind::kInt8:
        return "tinyint";
      case Kind::kUInt64:
        return "bigint unsigned";
      case Kind::kFloat:
        return "float";
      case Kind::kDecimal:
      case Kind::kNumeric: {
        const std::optional<Digits> digits = DigitsOf(wanted.column);
        if (!digits || digits->precision > kMostDigits || digits->scale > kMostScale)
          return BytesType(connection, wanted);
        return fmt::format("decimal({},{})", digits->precision, digits->scale);
      }
      case Kind::kNull:
      case Kind::kString:
      case Kind::kBinary:
        return BytesType(connection, wanted);
      case Kind::kTimestamp:
      case Kind::kInstant:  // A TIMESTAMP ends in 2038.
        return fmt::format("datetime({})", type.scale);
      default:
        return Definer::TypeFor(connection, wanted);
    }
  }

  std::string_view TableOptions() const override {
    return " ENGINE=InnoDB DEFAULT CHARSET=utf8mb4";
  }

  std::string Rename(const Dialect& dialect, const TableName& from,
                     const TableName& to) const override {
    return fmt::format("RENAME TABLE {} TO {}", Qualified(dialect, from), Qualified(dialect, to));
  }

  // Two that both find it empty deadlock, and one of them starts over.
  std::vector<std::string> TakeTurnToFill(const Table& table) const override {
    return {fmt::format("SELECT 1 FROM {} LIMIT 1 LOCK IN SHARE MODE", table.sql)};
  }

  std::optional<Guard> GuardOf(const TableName& table) const override {
    const MySqlDialect dialect;
    const std::string lock = dialect.StringLiteral(table.name);
    return Guard{.take = fmt::format("DO GET_LOCK({}, 0)", lock),
                 .await_and_drop = {fmt::format("DO GET_LOCK({}, 31536000)", lock),
                                    "DROP TABLE IF EXISTS " + Qualified(dialect, table)},
                 .select_if_free = fmt::format("SELECT 1 FROM DUAL WHERE IS_FREE_LOCK({})", lock)};
  }

  // Only UTC can name each point in time.
  Status Adapt(Connection& connection, SqlColumn& column, const Column& given,
               const TimeZone& zone) const override {
    if (!IsTimestamp(column)) return Status::OK();
    if (given.type.kind != Kind::kInstant) {
      // Where it can, the session keeps its zone, for the sake of defaults and triggers.
      ARROW_ASSIGN_OR_RAISE(const bool agrees, KeepsClockOf(connection, zone));
      if (agrees) return Status::OK();
    }
    column.type.kind = Kind::kInstant;
    return connection.Execute("SET time_zone = '+00:00'");
  }

  Result<std::vector<std::string>> Referrers(Connection& connection,
                                             const Table& table) const override {
    // A name as Table::sql has it, with its database and without.
    const auto quoted = [](std::string_view name) {
      return fmt::format("CONCAT('`', REPLACE({}, '`', '``'), '`')", name);
    };
    return QueryNames(
        connection,
        fmt::format(
            "SELECT DISTINCT CONCAT({0}, '.', {1}) FROM information_schema.KEY_COLUMN_USAGE "
            "WHERE (CONCAT({2}, '.', {3}) = {4} OR REFERENCED_TABLE_SCHEMA = DATABASE() AND "
            "{3} = {4}) AND NOT (TABLE_SCHEMA = REFERENCED_TABLE_SCHEMA AND "
            "TABLE_NAME = REFERENCED_TABLE_NAME)",
            quoted("TABLE_SCHEMA"), quoted("TABLE_NAME"), quoted("REFERENCED_TABLE_SCHEMA"),
            quoted("REFERENCED_TABLE_NAME"), connection.dialect().StringLiteral(table.sql)));
  }
};

}  // namespace

const Definer& TheDefiner() {
  static const MySqlDefiner definer;
  return definer;
}

}  // namespace ladle::mysql
