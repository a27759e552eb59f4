#include "sql/postgres/substitute.h"

#include <fmt/ranges.h>

#include "sql/postgres/dialect.h"

namespace ladle::postgres {
namespace {

// Gives a row if the table has nothing but what LIKE and its indexes' definitions carry over, and
// nothing else knows it: no view, grant, trigger, sequence, foreign key, policy or publication.
constexpr std::string_view kPlainSql = R"(
SELECT nspname, relname, (SELECT array_agg(indexrelid ORDER BY indexrelid)::text
                          FROM pg_index WHERE indrelid = c.oid) AS indexes
FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
WHERE c.oid = {0} AND relkind = 'r' AND relpersistence = 'p' AND relacl IS NULL
  AND pg_get_userbyid(relowner) = current_user AND has_schema_privilege(n.oid, 'CREATE')
  AND NOT (relhastriggers OR relhasrules OR relhassubclass OR relrowsecurity OR relforcerowsecurity)
  AND reloptions IS NULL AND reltablespace = 0 AND relreplident = 'd' AND relam IN (0, 2)
  AND current_setting('default_tablespace') = ''
  AND NOT EXISTS (SELECT FROM pg_class t WHERE t.oid = c.reltoastrelid AND t.reloptions IS NOT NULL)
  AND NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0
    AND (attacl IS NOT NULL OR attoptions IS NOT NULL OR attstattarget >= 0))
  AND NOT EXISTS (SELECT FROM pg_constraint WHERE conrelid = c.oid
    AND (contype NOT IN ('p', 'u', 'c', 'n') OR NOT convalidated OR condeferrable))
  AND NOT EXISTS (SELECT FROM pg_index JOIN pg_class i ON i.oid = indexrelid WHERE indrelid = c.oid
    AND (indisclustered OR NOT indisvalid OR i.reloptions IS NOT NULL OR i.reltablespace <> 0))
  AND NOT EXISTS (SELECT FROM pg_depend d WHERE refclassid = 'pg_class'::regclass
    AND refobjid = c.oid AND objid NOT IN (
      SELECT oid FROM pg_constraint WHERE conrelid = c.oid
      UNION ALL SELECT oid FROM pg_attrdef WHERE adrelid = c.oid
      UNION ALL SELECT indexrelid FROM pg_index WHERE indrelid = c.oid
      UNION ALL VALUES (c.oid), (c.reltype), (c.reltoastrelid)))
  AND NOT EXISTS (SELECT FROM pg_depend WHERE refclassid = 'pg_type'::regclass AND deptype <> 'i'
    AND refobjid IN (SELECT oid FROM pg_type WHERE c.reltype IN (oid, typelem)))
  AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid
    AND objsubid = 0 AND refclassid <> 'pg_namespace'::regclass)
  AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_attrdef'::regclass AND deptype = 'n'
    AND refclassid = 'pg_class'::regclass AND refobjid <> c.oid
    AND objid IN (SELECT oid FROM pg_attrdef WHERE adrelid = c.oid))
  AND NOT EXISTS (SELECT FROM pg_description WHERE objsubid = 0 AND objoid IN (
    SELECT indexrelid FROM pg_index WHERE indrelid = c.oid
    UNION ALL SELECT oid FROM pg_constraint WHERE conrelid = c.oid UNION ALL SELECT c.oid))
  AND NOT EXISTS (SELECT FROM pg_seclabel WHERE objoid = c.oid)
  AND NOT EXISTS (SELECT FROM pg_default_acl
    WHERE defaclrole = relowner AND defaclnamespace IN (0, n.oid))
  AND NOT EXISTS (SELECT FROM pg_publication_tables WHERE schemaname = nspname AND tablename = relname)
  AND NOT EXISTS (SELECT FROM pg_subscription_rel WHERE srrelid = c.oid))";

// Dropping it would wait for them, and this job's own reader may be one.
constexpr std::string_view kUnusedSql = R"(
  AND NOT EXISTS (SELECT FROM pg_locks l LEFT JOIN pg_stat_activity a USING (pid)
    WHERE relation = c.oid AND pid IS DISTINCT FROM pg_backend_pid()
      AND (usename IS NOT NULL OR pid IS NULL)))";

// Each index's name; and its constraint, or else its kind and what follows its table's name.
constexpr std::string_view kIndexesSql = R"(
SELECT i.relname, pg_get_constraintdef(k.oid), kind, substr(pg_get_indexdef(indexrelid),
  length(format('CREATE %s %I ON %I.%I ', kind, i.relname, nspname, c.relname)) + 1)
FROM pg_index JOIN pg_class i ON i.oid = indexrelid JOIN pg_class c ON c.oid = indrelid
JOIN pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN pg_constraint k ON conindid = indexrelid AND conrelid = indrelid,
LATERAL (SELECT CASE WHEN indisunique THEN 'UNIQUE INDEX' ELSE 'INDEX' END AS kind) AS kinds
WHERE indrelid = {} ORDER BY indexrelid)";

}  // namespace

Result<std::optional<Blueprint>> Substitute(Connection& connection, const std::string& oid,
                                            const std::string& name) {
  const std::string plain = fmt::format(kPlainSql, oid);
  ARROW_ASSIGN_OR_RAISE(const Rows found, connection.Query(plain + std::string(kUnusedSql)));
  if (found.empty()) return std::nullopt;
  const TableName old = {*found[0][0], *found[0][1]};
  const Dialect& dialect = TheDialect();
  const std::string old_sql = Qualified(dialect, old);
  const std::string new_sql = Qualified(dialect, {old.schema, name});
  Blueprint blueprint = {
      .name = {old.schema, name},
      .hold = fmt::format("LOCK {} IN SHARE ROW EXCLUSIVE MODE", old_sql),
      .create = fmt::format("CREATE TABLE {} (LIKE {} INCLUDING ALL EXCLUDING INDEXES)", new_sql,
                            old_sql)};

  std::vector<std::string>& finish = blueprint.finish;
  std::vector<std::string> renames;
  ARROW_ASSIGN_OR_RAISE(const Rows indexes, connection.Query(fmt::format(kIndexesSql, oid)));
  for (const auto& index : indexes) {
    const std::string meanwhile = fmt::format("{}_{}", name, renames.size());
    finish.push_back(
        index[1] ? fmt::format("ALTER TABLE {} ADD CONSTRAINT {} {}", new_sql, meanwhile, *index[1])
                 : fmt::format("CREATE {} {} ON {} {}", *index[2], meanwhile, new_sql, *index[3]));
    renames.push_back(fmt::format("ALTER INDEX {} RENAME TO {}",
                                  Qualified(dialect, {old.schema, meanwhile}), Quoted(*index[0])));
  }
  // The lock does not keep out a grant or a view. The job starts over after this error.
  finish.push_back(
      "DO " +
      Literal(fmt::format(
          "BEGIN IF NOT EXISTS (SELECT FROM ({}) AS plain WHERE coalesce(indexes, '') = {}) THEN "
          "RAISE 'the table was changed while it was being replaced' USING ERRCODE = '40P01'; END "
          "IF; END",
          plain, Literal(found[0][2].value_or("")))));
  finish.push_back("DROP TABLE " + old_sql);
  finish.push_back(dialect.definer().Rename(dialect, blueprint.name, old));
  finish.insert(finish.end(), renames.begin(), renames.end());
  return blueprint;
}

}  // namespace ladle::postgres
