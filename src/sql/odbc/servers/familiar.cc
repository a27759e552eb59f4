// The servers for which Ladle also has a connector of its own.
#include <algorithm>

#include "base/strings.h"
#include "sql/mysql/dialect.h"
#include "sql/odbc/servers/servers.h"
#include "sql/postgres/dialect.h"
#include "sql/sqlite/definer.h"
#include "sql/sqlite/types.h"
#include "values/decimal.h"

namespace ladle::odbc {
namespace {

// Spells names and values as `Spelling()` does.
template <const Dialect& (*Spelling)()>
class Familiar : public OdbcDialect {
 public:
  using OdbcDialect::OdbcDialect;

  Lexis lexis() const override { return Spelling().lexis(); }
  const Definer& definer() const override { return Spelling().definer(); }
  std::string Quote(std::string_view name) const override { return Spelling().Quote(name); }
  std::string StringLiteral(std::string_view text) const override {
    return Spelling().StringLiteral(text);
  }
  std::string Literal(const SqlColumn& column, std::string_view text) const override {
    return Spelling().Literal(column, text);
  }
  std::string InsertInto(const Table& table, std::span<const SqlColumn> columns) const override {
    return Spelling().InsertInto(table, columns);
  }
  std::string OneRowAfter(int64_t skipped) const override {
    return Spelling().OneRowAfter(skipped);
  }
};

class PostgresDialect final : public Familiar<postgres::TheDialect> {
 public:
  PostgresDialect(const ServerInfo& server, const Wishes& wishes) : Familiar(server, wishes) {
    adjust() = {.encoding = traits().encoding,
                .cancellable = true,
                .updates_in_arrays = true,
                .failure_aborts = true,
                .current_schema = "SELECT current_schema()",
                .databases = "SELECT datname FROM pg_database",
                .attributes = {{"UseDeclareFetch", "1"},
                               {"Fetch", "2048"},
                               // No savepoint around each statement: a snapshot cannot leave one.
                               {"Protocol", "7.4-0"},
                               {"BoolsAsChar", "0"},
                               {"ByteaAsLongVarBinary", "1"},
                               {"LFConversion", "0"},
                               {"UnknownsAsLongVarchar", "1"}}};
  }

  std::vector<std::string> Settings(Purpose purpose) const override {
    const std::string name =
        "SELECT set_config('application_name', 'ladle', false) "
        "WHERE current_setting('application_name') = ''";
    if (purpose != Purpose::kRead && purpose != Purpose::kLoad) return {name};
    return {name, "SET statement_timeout = 0", "SET idle_in_transaction_session_timeout = 0"};
  }

  SqlColumn ColumnOf(const Description& description, Purpose purpose) const override {
    const std::string& name = description.type_name;
    SqlColumn column = OdbcDialect::ColumnOf(description, purpose);
    Type& type = column.type;
    // The driver makes up sizes. Those that a table declares are in the type's full name.
    const bool sized = name.find('(') != std::string::npos;
    if (name.starts_with("numeric"))
      type = sized ? StandardType(description) : Type::Of(Kind::kNumeric);
    if (type.kind == Kind::kString && !sized) type = Type::Of(Kind::kString);
    if (name == "timestamptz" ||
        (name.starts_with("timestamp") && name.ends_with("with time zone"))) {
      type.kind = Kind::kInstant;
    }
    if (IsTemporal(type.kind) && !sized) type = Type::Of(type.kind);
    if (name == "money")
      column = MakeColumn(description, Type::Of(Kind::kNumeric), Encoding::kUtf8);
    if (type.kind != Kind::kString && type.kind != Kind::kBinary) UseText(column);
    column.comparable =
        type.kind != Kind::kString || name.find("char") != name.npos || name == "text";
    return column;
  }

  std::string SelectColumnFacts(const TableName& name) const override {
    return fmt::format(
        "SELECT attname, (COALESCE(to_jsonb(a) ->> 'attgenerated', '') <> '')::int, "
        "(NOT attnotnull)::int, format_type(atttypid, atttypmod), NULL "
        "FROM pg_attribute a WHERE attrelid = {}::regclass AND attnum > 0",
        StringLiteral(Relation(name)));
  }

  // The driver turns infinity into the year 9999, and drops a zone's offset.
  std::string Exactly(const SqlColumn& column, const std::string& value) const override {
    if (column.declared == "money") return value + "::numeric";
    return IsTemporal(column.type.kind) || column.as_text ? value + "::text" : value;
  }

  Reading HowToRead(const Rows& /*answer*/) const override {
    return {.statements = {std::string(kBegin)}, .divisible = true};
  }

  // Only LOCK waits before the snapshot is taken.
  std::string Hold(const Table& table) const override {
    return fmt::format("LOCK {} IN ACCESS SHARE MODE", table.sql);
  }

  std::optional<Sharing> HowToShare() const override {
    return Sharing{.token_query = "SELECT pg_export_snapshot()", .need = "an exported snapshot"};
  }

  // A lock would be queued behind any ALTER that is itself waiting for the first connection.
  std::vector<std::string> Join(const std::string& token) const override {
    return {std::string(kBegin), "SET TRANSACTION SNAPSHOT " + StringLiteral(token),
            "SET LOCAL lock_timeout = '1s'"};
  }

  // In the form that the server takes an offset for, which is POSIX's, east is negative.
  std::string SetZone(const std::string& name) const override {
    std::string known = name;
    if (name.starts_with("GMT+") || name.starts_with("GMT-")) known[3] = name[3] == '+' ? '-' : '+';
    return "SET TimeZone = " + StringLiteral(known);
  }

  std::optional<Waiting> HowToWait(const OpenRows& rows) const override {
    if (rows.table == nullptr) return std::nullopt;
    return Waiting{.setting = "SET lock_timeout = '1s'",
                   .statement = fmt::format("LOCK {} IN SHARE MODE", rows.relation),
                   .busy = "55P03"};
  }

  std::string LockOutWriters(const Table& table) const override {
    return fmt::format("LOCK {} IN SHARE ROW EXCLUSIVE MODE", table.sql);
  }

 private:
  static constexpr std::string_view kBegin =
      "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY";
};

const Dialect& MySqlSpelling() {
  static const mysql::MySqlDialect dialect;
  return dialect;
}

class MySqlDialect final : public Familiar<MySqlSpelling> {
 public:
  MySqlDialect(const ServerInfo& server, const Wishes& wishes) : Familiar(server, wishes) {
    adjust() = {.encoding = Encoding::kUtf8,
                .declares_exactly = true,
                .updates_in_arrays = true,
                .keeps_nul = true,
                .schemas_are_catalogs = true,
                .listed_types = "TABLE,VIEW",
                .current_schema = "SELECT DATABASE()",
                .databases = "SELECT schema_name FROM information_schema.schemata",
                // The bits count the rows that were found, and stream results where the driver can.
                .attributes = {{"CHARSET", "utf8mb4"}, {"OPTION", "3145730"}}};
  }

  std::vector<std::string> Settings(Purpose purpose) const override {
    if (purpose == Purpose::kLoad) return {"SET sql_mode = 'STRICT_ALL_TABLES'"};
    if (purpose != Purpose::kRead) return {};
    return {"SET sql_select_limit = 18446744073709551615, net_write_timeout = 86400"};
  }

  SqlColumn ColumnOf(const Description& description, Purpose purpose) const override {
    SqlColumn column = OdbcDialect::ColumnOf(description, purpose);
    const std::string name = ToLower(description.type_name);
    if (name == "tinyint(1)") column.sqoop_kind = Kind::kBoolean;
    // Each sorts otherwise than it compares.
    column.comparable = column.comparable && !name.starts_with("enum") &&
                        !name.starts_with("set") && !name.starts_with("timestamp");
    if (IsTemporal(column.type.kind)) UseText(column);
    return column;
  }

  std::string SelectColumnFacts(const TableName& name) const override {
    return fmt::format(
        "SELECT column_name, extra REGEXP '(STORED|VIRTUAL) GENERATED', "
        "is_nullable = 'YES' OR extra LIKE '%auto_increment%', column_type, NULL "
        "FROM information_schema.columns WHERE {}",
        Named(name));
  }

  std::string SelectUntransactional(const TableName& name) const override {
    return "SELECT 1 FROM information_schema.tables JOIN information_schema.engines "
           "USING (engine) WHERE transactions <> 'YES' AND " +
           Named(name);
  }

  Reading HowToRead(const Rows& /*answer*/) const override {
    return {.settings = {"SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"},
            .divisible = true,
            .caveat =
                "The ODBC driver may have held a whole result in memory; a jdbc:mysql: URL "
                "never does."};
  }

  std::optional<Waiting> HowToWait(const OpenRows& rows) const override {
    if (rows.table == nullptr) return std::nullopt;
    return Waiting{.setting = "SET innodb_lock_wait_timeout = 1",
                   .statement = fmt::format("SELECT COUNT(*) FROM {} WHERE {} LOCK IN SHARE MODE",
                                            rows.relation, rows.condition),
                   .busy = "1205"};
  }

 private:
  std::string Named(const TableName& name) const {
    return fmt::format("table_schema = {} AND table_name = {}", StringLiteral(name.schema),
                       StringLiteral(name.name));
  }
};

const Dialect& StandardSpelling() {
  static const Dialect dialect;
  return dialect;
}

class SqliteDialect final : public Familiar<StandardSpelling> {
 public:
  SqliteDialect(const ServerInfo& server, const Wishes& wishes) : Familiar(server, wishes) {
    // The driver gives all the blobs of an array the length of the first.
    adjust() = {.encoding = Encoding::kUtf8,
                .takes_arrays = false,
                .keeps_nul = true,
                .databases = "SELECT name FROM pragma_database_list",
                .attributes = {{"StepAPI", "1"}, {"NoTXN", "0"}}};
  }

  const Definer& definer() const override { return sqlite::TheDefiner(); }

  Lexis lexis() const override { return {.backticks = true, .brackets = true}; }

  std::vector<std::string> Settings(Purpose purpose) const override {
    if (purpose == Purpose::kLoad) return {"PRAGMA foreign_keys = ON"};
    return {fmt::format("PRAGMA query_only = {}", purpose == Purpose::kRead)};
  }

  // The driver calls every expression a varchar, and to SQLite no number equals a text.
  std::string Literal(const SqlColumn& column, std::string_view text) const override {
    const bool number = column.declared == "varchar" && ToPlainNumber(text) == text;
    return number ? std::string(text) : Familiar::Literal(column, text);
  }

  // Any column can hold anything, of any length, so the parser judges each value's text.
  SqlColumn ColumnOf(const Description& description, Purpose /*purpose*/) const override {
    const Type type = sqlite::DeclaredType(description.type_name).value_or(Type::Of(Kind::kString));
    SqlColumn column = MakeColumn(description, type, Encoding::kUtf8);
    if (type.kind != Kind::kBinary) UseText(column);
    NativeOf(column).most_bytes = 0;
    column.comparable = true;
    return column;
  }

  std::string SelectColumnFacts(const TableName& name) const override {
    return fmt::format(
        "SELECT name, hidden IN (2, 3), NOT \"notnull\", type, NULL FROM pragma_table_xinfo({})",
        StringLiteral(name.name));
  }

  // The driver prints a double with only 15 digits.
  std::string Exactly(const SqlColumn& column, const std::string& value) const override {
    if (column.type.kind == Kind::kBinary) return value;
    return fmt::format("CASE typeof({0}) WHEN 'real' THEN quote({0}) ELSE {0} END", value);
  }

  // The driver holds a whole result in memory if it knows of a transaction.
  Reading HowToRead(const Rows& /*answer*/) const override {
    return {.statements = {"BEGIN"}, .begins_itself = true, .divisible = true};
  }
};

}  // namespace

std::unique_ptr<OdbcDialect> MakeMySql(const ServerInfo& server, const Wishes& wishes) {
  return std::make_unique<MySqlDialect>(server, wishes);
}

std::unique_ptr<OdbcDialect> MakePostgres(const ServerInfo& server, const Wishes& wishes) {
  return std::make_unique<PostgresDialect>(server, wishes);
}

std::unique_ptr<OdbcDialect> MakeSqlite(const ServerInfo& server, const Wishes& wishes) {
  return std::make_unique<SqliteDialect>(server, wishes);
}

}  // namespace ladle::odbc
