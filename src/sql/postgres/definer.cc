#include "sql/postgres/definer.h"

#include <algorithm>

#include "sql/postgres/dialect.h"
#include "sql/postgres/substitute.h"
#include "sql/postgres/types.h"

namespace ladle::postgres {
namespace {

constexpr size_t kNameBytes = 63;
constexpr int64_t kLongestVarchar = 10'485'760;
constexpr int64_t kMostDigits = 1000;

// What holds for a parent's rows need not hold for those of its children.
constexpr std::string_view kConstrained =
    "(SELECT relkind = 'p' OR NOT relhassubclass FROM pg_class WHERE oid = {0})";

constexpr std::string_view kUniqueKeysSql = R"(
SELECT k.oid, attname FROM pg_constraint k, unnest(conkey) WITH ORDINALITY AS part(number, place),
  pg_attribute
WHERE conrelid = {0} AND contype = 'u' AND attrelid = conrelid AND attnum = number AND {1}
ORDER BY k.oid, place)";

constexpr std::string_view kReferrersSql = R"(
WITH RECURSIVE family(oid) AS (
  SELECT {0}::oid UNION SELECT inhrelid FROM family JOIN pg_inherits ON inhparent = family.oid)
SELECT DISTINCT conrelid::regclass::text FROM pg_constraint
WHERE confrelid IN (TABLE family) AND conrelid NOT IN (TABLE family)
  AND (confdeltype <> 'a' OR NOT condeferrable))";

// The rising sequence of each column that owns one, or has one for its default.
constexpr std::string_view kSequencesSql = R"(
SELECT attname, seqrelid::regclass::text, seqmax,
  (has_sequence_privilege(seqrelid, 'UPDATE') AND has_sequence_privilege(seqrelid, 'SELECT')
   AND has_column_privilege(attrelid, attnum, 'SELECT'))::int
FROM pg_attribute JOIN pg_sequence ON seqincrement > 0 AND seqrelid IN (
  SELECT objid FROM pg_depend WHERE classid = 'pg_class'::regclass
    AND refclassid = classid AND refobjid = attrelid AND refobjsubid = attnum
  UNION ALL SELECT refobjid FROM pg_attrdef d JOIN pg_depend ON objid = d.oid
  WHERE classid = 'pg_attrdef'::regclass AND adrelid = attrelid AND adnum = attnum)
WHERE attrelid = {})";

std::string OidOf(const Table& table) {
  constexpr std::string_view kOnly = "ONLY ";
  return Literal(table.sql.substr(table.sql.starts_with(kOnly) ? kOnly.size() : 0)) + "::regclass";
}

// Null unless this connector described the column.
const NativeType* OwnType(const SqlColumn* column) {
  return column != nullptr ? std::any_cast<NativeType>(&column->native) : nullptr;
}

bool IsTimeWithZone(const SqlColumn& column) {
  return OwnType(&column) != nullptr && NativeOf(column).id == TypeId::kTimeTz;
}

class PostgresDefiner final : public Definer {
 public:
  Abilities abilities() const override {
    return {.undoes_create = true, .loads_in_parallel = true, .adds_keys_sooner_afterwards = true};
  }

  // Only its text has its offset.
  std::optional<std::string> ReadFaithfully(SqlColumn& column,
                                            bool /*is_of_table*/) const override {
    if (IsTimeWithZone(column)) ReadAsText(column);
    return std::nullopt;
  }

  Status Complete(Connection& connection, const Table& table, Origin& origin) const override {
    const std::string oid = OidOf(table);
    const std::string constrained = fmt::format(kConstrained, oid);
    ARROW_ASSIGN_OR_RAISE(const Rows is_constrained,
                          connection.Query("SELECT 1 WHERE " + constrained));
    if (is_constrained.empty()) origin.primary_key.clear();
    ARROW_ASSIGN_OR_RAISE(
        const auto required,
        QueryNames(
            connection,
            fmt::format("SELECT attname FROM pg_attribute WHERE attrelid = {} AND attnotnull",
                        oid)));
    for (SqlColumn& column : origin.columns)
      column.nullable = std::ranges::count(required, column.name) == 0;
    ARROW_ASSIGN_OR_RAISE(const Rows keys,
                          connection.Query(fmt::format(kUniqueKeysSql, oid, constrained)));
    origin.unique_keys = KeysIn(keys);
    return Status::OK();
  }

  Result<std::string> TypeFor(Connection& connection, const WantedColumn& wanted) const override {
    ARROW_ASSIGN_OR_RAISE(const std::optional<std::string> same, SameType(connection, wanted));
    if (same) return *same;
    const Type& type = wanted.column.type;
    switch (type.kind) {
      case Kind::kNumeric: {
        const std::optional<Digits> digits = DigitsOf(wanted.column);
        if (!digits || digits->precision > kMostDigits) return "numeric";
        return fmt::format("numeric({},{})", digits->precision, digits->scale);
      }
      case Kind::kNull:
      case Kind::kString:
        // A jsonb would be written anew, and a char(n) padded.
        if (wanted.origin != nullptr && wanted.origin->declared == "json" && wanted.key_width == 0)
          return "json";
        if (type.length == 0 || type.length > kLongestVarchar) return "text";
        return fmt::format("varchar({})", type.length);
      case Kind::kBinary:
        return "bytea";
      case Kind::kInstant:
        return fmt::format("timestamptz({})", type.scale);
      default:
        return Definer::TypeFor(connection, wanted);
    }
  }

  // From version 18 it has a name, which would be made from the one that the table is filled under.
  std::string NotNull(const TableName& table, const Column& column) const override {
    const std::string name = fmt::format("{}_{}_not_null", table.name, column.name);
    return name.size() > kNameBytes ? "NOT NULL"
                                    : fmt::format("CONSTRAINT {} NOT NULL", Quoted(name));
  }

  // A message to a client that is gone would end the statement.
  std::optional<Guard> GuardOf(const TableName& table) const override {
    const std::string lock = fmt::format("advisory_xact_lock(hashtext({}))", Literal(table.name));
    return Guard{
        .take = "SELECT pg_" + lock,
        .await_and_drop =
            {"DO " + Literal(fmt::format(
                         "BEGIN SET LOCAL client_min_messages = error; "
                         "PERFORM set_config(name, '0', true) FROM pg_settings "
                         "WHERE name IN ('lock_timeout', 'client_connection_check_interval'); "
                         "PERFORM pg_{}; DROP TABLE IF EXISTS {}; END",
                         lock, Qualified(TheDialect(), table)))},
        .select_if_free = "SELECT 1 WHERE pg_try_" + lock};
  }

  Status Adapt(Connection& /*connection*/, SqlColumn& column, const Column& given,
               const TimeZone& /*zone*/) const override {
    if (IsTimeWithZone(column) && given.type.kind == Kind::kString) ReadAsText(column);
    return Status::OK();
  }

  Result<std::optional<Blueprint>> Substitute(Connection& connection, const Table& old,
                                              const std::string& name) const override {
    return postgres::Substitute(connection, OidOf(old), name);
  }

  Result<std::vector<std::string>> Referrers(Connection& connection,
                                             const Table& table) const override {
    ARROW_ASSIGN_OR_RAISE(
        const Rows hides,
        connection.Query(fmt::format("SELECT 1 WHERE row_security_active({})", OidOf(table))));
    if (hides.empty()) return QueryNames(connection, fmt::format(kReferrersSql, OidOf(table)));
    return Error(
        "row-level security may hide rows of table {} from this user, and those would stay; log in "
        "as its owner",
        table.name);
  }

  // TRUNCATE would keep readers out, fire no trigger, and show older snapshots an empty table.
  std::vector<std::string> DeleteAll(const Table& table) const override {
    return {fmt::format("LOCK {} IN SHARE ROW EXCLUSIVE MODE", table.sql),
            "SET CONSTRAINTS ALL DEFERRED", "DELETE FROM " + table.sql};
  }

  std::vector<std::string> TakeTurnToFill(const Table& table) const override {
    return {
        fmt::format("SELECT pg_advisory_xact_lock(hashtext('ladle'), {}::oid::int)", OidOf(table))};
  }

  Status AdvanceSequences(Connection& connection, const Table& table,
                          std::span<const SqlColumn> columns, Summary& summary) const override {
    enum { kColumn, kSequence, kHighest, kMayAdvance };
    ARROW_ASSIGN_OR_RAISE(const Rows rows,
                          connection.Query(fmt::format(kSequencesSql, OidOf(table))));
    for (const auto& row : rows) {
      const auto column = std::ranges::find(columns, *row[kColumn], &SqlColumn::name);
      if (column == columns.end() || !IsInteger(column->type.kind)) continue;
      if (row[kMayAdvance] != "1") {
        summary.Note(fmt::format(
            "This user may not move sequence {} past the copied values of {}; have setval() do so.",
            *row[kSequence], column->name));
        continue;
      }
      ARROW_RETURN_NOT_OK(connection.Execute(
          fmt::format("SELECT setval({}, top) FROM (SELECT max({}) AS top FROM {}) AS loaded, {} "
                      "WHERE top BETWEEN last_value AND {}",
                      Literal(*row[kSequence]), Quoted(column->name), table.sql, *row[kSequence],
                      *row[kHighest])));
    }
    return Status::OK();
  }

 private:
  // That of another PostgreSQL's column, if this one has it.
  static Result<std::optional<std::string>> SameType(Connection& connection,
                                                     const WantedColumn& wanted) {
    if (OwnType(wanted.origin) == nullptr) return std::nullopt;
    const SqlColumn& origin = *wanted.origin;
    // These are how a query calls such a type of any length, and would declare one of length 1.
    const std::string element = origin.declared.substr(0, origin.declared.find('['));
    if (element == "character" || element == "bit") return std::nullopt;
    // A collation's clause ends in its name.
    const std::string collation = origin.collate_clause.substr(origin.collate_clause.find(' ') + 1);
    ARROW_ASSIGN_OR_RAISE(
        const auto clauses,
        QueryNames(
            connection,
            fmt::format("SELECT (SELECT ' COLLATE ' || {0} FROM pg_collation WHERE "
                        "collnamespace::regnamespace || '.' || quote_ident(collname) = {0} "
                        "AND collencoding IN (-1, pg_char_to_encoding(getdatabaseencoding())) "
                        "LIMIT 1) FROM pg_type WHERE oid = to_regtype({1}) AND typtype <> 'p'",
                        Literal(collation), Literal(origin.declared))));
    if (clauses.empty()) return std::nullopt;
    return origin.declared + clauses[0];
  }
};

}  // namespace

const Definer& TheDefiner() {
  static const PostgresDefiner definer;
  return definer;
}

}  // namespace ladle::postgres
