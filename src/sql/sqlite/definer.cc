#include "sql/sqlite/definer.h"

#include <algorithm>

#include "sql/sqlite/catalog.h"

namespace ladle::sqlite {
namespace {

// Its numbers are doubles, or 64-bit integers.
constexpr int kDigitsOfReal = 15;
constexpr int kDigitsOfInteger = 18;

std::string NameOf(const Connection& connection, const Table& table) {
  return connection.dialect().StringLiteral(table.name);
}

class SqliteDefiner final : public Definer {
 public:
  Abilities abilities() const override { return {.undoes_create = true}; }

  Status Complete(Connection& connection, const Table& table, Origin& origin) const override {
    const std::string name = NameOf(connection, table);
    ARROW_ASSIGN_OR_RAISE(
        const auto required,
        QueryNames(
            connection,
            fmt::format(R"(SELECT name FROM pragma_table_xinfo({}) WHERE "notnull")", name)));
    for (SqlColumn& column : origin.columns)
      column.nullable = std::ranges::count(required, column.name) == 0;
    ARROW_ASSIGN_OR_RAISE(
        const Rows keys,
        connection.Query(fmt::format(
            "SELECT k.name, c.name FROM pragma_index_list({}) AS k, pragma_index_info(k.name) AS c "
            "WHERE k.origin = 'u' ORDER BY k.name, c.seqno",
            name)));
    origin.unique_keys = KeysIn(keys);
    return Status::OK();
  }

  Result<std::string> TypeFor(Connection& /*connection*/,
                              const WantedColumn& wanted) const override {
    const Type& type = wanted.column.type;
    const bool is_from_sqlite =
        wanted.origin != nullptr && std::any_cast<Storage>(&wanted.origin->native) != nullptr;
    switch (type.kind) {
      case Kind::kBoolean:
        return "BOOLEAN";
      case Kind::kInt8:
      case Kind::kInt16:
      case Kind::kInt32:
      case Kind::kInt64:
        return "INTEGER";
      case Kind::kFloat:
      case Kind::kDouble:
        return "REAL";
      case Kind::kDecimal:
        if (type.precision > (type.scale == 0 ? kDigitsOfInteger : kDigitsOfReal) &&
            !is_from_sqlite)
          return "TEXT";
        return fmt::format("DECIMAL({},{})", type.precision, type.scale);
      case Kind::kNumeric:
        return is_from_sqlite ? "NUMERIC" : "TEXT";
      case Kind::kBinary:
        return "BLOB";
      case Kind::kDate:
        return "DATE";
      case Kind::kTime:
        return "TIME";
      case Kind::kTimestamp:
      case Kind::kInstant:
        return "TIMESTAMP";
      default:
        return "TEXT";
    }
  }

  // Any other key is checked as the load commits.
  Result<std::vector<std::string>> Referrers(Connection& connection,
                                             const Table& table) const override {
    ARROW_ASSIGN_OR_RAISE(
        std::vector<std::string> names,
        QueryNames(connection,
                   fmt::format("SELECT DISTINCT t.name FROM sqlite_master AS t, "
                               "pragma_foreign_key_list(t.name) AS k WHERE t.type = 'table' AND "
                               "k.\"table\" = {0} COLLATE NOCASE AND t.name <> {0} COLLATE NOCASE "
                               "AND k.on_delete NOT IN ('NO ACTION', 'RESTRICT')",
                               NameOf(connection, table))));
    for (std::string& name : names) name = connection.dialect().Quote(name);
    return names;
  }
};

}  // namespace

const Definer& TheDefiner() {
  static const SqliteDefiner definer;
  return definer;
}

}  // namespace ladle::sqlite
