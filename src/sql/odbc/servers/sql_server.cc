// Written from Microsoft's documented behaviour. It has never met a real server.
#include <algorithm>

#include "base/strings.h"
#include "sql/odbc/servers/definers.h"
#include "sql/odbc/servers/servers.h"

namespace ladle::odbc {
namespace {

// The codes that its drivers add to ODBC's.
constexpr SQLSMALLINT kUserDefined = -151;
constexpr SQLSMALLINT kTime2 = -154;
constexpr SQLSMALLINT kTimestampOffset = -155;

constexpr int64_t kLongestWideParameter = 4000;

class SqlServerDialect final : public OdbcDialect {
 public:
  SqlServerDialect(const ServerInfo& server, const Wishes& wishes) : OdbcDialect(server, wishes) {
    adjust() = {.cancellable = true,
                .declares_exactly = true,
                .updates_in_arrays = true,
                .keeps_nul = true,
                .listed_types = "TABLE,VIEW",
                .current_schema = "SELECT SCHEMA_NAME()",
                .databases = "SELECT name FROM sys.databases"};
  }

  const Definer& definer() const override { return SqlServerDefiner(); }

  Lexis lexis() const override { return {.brackets = true, .nested_comments = true}; }

  std::string Quote(std::string_view name) const override {
    return "[" + Enclosed(name, ']').substr(1);
  }

  std::string StringLiteral(std::string_view text) const override {
    return "N" + Enclosed(text, '\'');
  }

  std::string BinaryLiteral(std::string_view bytes) const override {
    const std::string standard = Dialect::BinaryLiteral(bytes);
    return "0x" + standard.substr(2, standard.size() - 3);
  }

  // Only the newer types read this form alike in every language.
  std::string Literal(const SqlColumn& column, std::string_view text) const override {
    const Kind kind = column.type.kind;
    if (kind == Kind::kBoolean) return text == "true" || text == "1" ? "1" : "0";
    if (!IsTemporal(kind)) return OdbcDialect::Literal(column, text);
    const std::string exact = fmt::format("CAST({} AS {})", StringLiteral(text),
                                          kind == Kind::kTime ? "time" : "datetime2");
    // A datetime that prints as .003 is not equal to that datetime2.
    return EqualsIgnoringCase(column.declared, "datetime") ? "CAST(" + exact + " AS datetime)"
                                                           : exact;
  }

  std::string Relation(const TableName& name) const override {
    const std::string& hints = wishes().table_hints;
    return OdbcDialect::Relation(name) + (hints.empty() ? "" : " WITH (" + hints + ")");
  }

  // A server's defaults could otherwise cut long values, hide counts, or go on after an error.
  std::vector<std::string> Settings(Purpose purpose) const override {
    std::string settings = "SET TEXTSIZE 2147483647";
    if (purpose == Purpose::kLoad)
      settings += "; SET XACT_ABORT, ANSI_WARNINGS ON; SET NOCOUNT OFF";
    return {settings};
  }

  SqlColumn ColumnOf(const Description& given, Purpose /*purpose*/) const override {
    Description description = given;
    if (given.sql_type == kTime2) description.sql_type = SQL_TYPE_TIME;
    if (given.sql_type == kUserDefined) description.sql_type = SQL_LONGVARBINARY;
    if (given.sql_type == kTimestampOffset) description.sql_type = SQL_VARCHAR;
    // Of 0 to 255, whatever the driver says.
    if (given.sql_type == SQL_TINYINT) description.is_unsigned = true;
    SqlColumn column = MakeColumn(description, StandardType(description), Encoding::kUtf16);
    if (column.type.kind == Kind::kTime) UseText(column);
    if (column.type.kind == Kind::kString) {
      // Narrow text would pass through the database's code page, which may not be the column's.
      Description& parameter = NativeOf(column).description;
      const bool is_long = NativeOf(column).most_bytes == 0 || given.size > kLongestWideParameter;
      parameter.sql_type = is_long ? SQL_WLONGVARCHAR : SQL_WVARCHAR;
    }
    return column;
  }

  // 189 is rowversion.
  std::string SelectColumnFacts(const TableName& name) const override {
    return fmt::format(
        "SELECT name, CASE WHEN is_computed = 1 OR system_type_id = 189 THEN 1 ELSE 0 END, "
        "CAST(is_nullable AS int), NULL, "
        "CASE WHEN TYPE_NAME(system_type_id) IN ('char', 'varchar', 'text') "
        "THEN CAST(COLLATIONPROPERTY(collation_name, 'CodePage') AS int) END "
        "FROM sys.columns WHERE object_id = OBJECT_ID({})",
        StringLiteral(OdbcDialect::Relation(name)));
  }

  std::string Charset(const std::string& fact) const override {
    return fact == "65001" ? "" : "windows-" + fact;
  }

  std::string SelectIsolation() const override {
    return "SELECT snapshot_isolation_state, CAST(is_read_committed_snapshot_on AS int) "
           "FROM sys.databases WHERE name = DB_NAME()";
  }

  // Never divided: with one connection to read, ranges would only add work for the server.
  Reading HowToRead(const Rows& answer) const override {
    const auto is_on = [&](size_t i) { return !answer.empty() && answer[0].at(i) == "1"; };
    if (!wishes().table_hints.empty()) {
      return {.caveat =
                  "Whether the rows are those of one point in time depends on --table-hints."};
    }
    if (is_on(0)) return {.settings = {"SET TRANSACTION ISOLATION LEVEL SNAPSHOT"}};
    if (is_on(1)) return {.caveat = "Each table or query was read at a point in time of its own."};
    Reading reading = OdbcDialect::HowToRead(answer);
    reading.caveat +=
        " With ALLOW_SNAPSHOT_ISOLATION on, the database gives one point in time "
        "and nobody waits.";
    return reading;
  }

  std::optional<Waiting> HowToWait(const OpenRows& rows) const override {
    if (rows.table == nullptr) return std::nullopt;
    return Waiting{
        .setting = "SET LOCK_TIMEOUT 1000",
        .statement = fmt::format("SELECT COUNT_BIG(*) FROM {} WITH (READCOMMITTEDLOCK) WHERE {}",
                                 WithoutHints(*rows.table), rows.condition),
        .busy = "1222"};
  }

  // As on other servers, the rows give the values of an identity column that they have.
  std::string BeforeInsert(const Table& table, std::span<const SqlColumn> columns) const override {
    const bool identity = std::ranges::any_of(columns, [](const SqlColumn& column) {
      return NativeOf(column).description.auto_increment;
    });
    return identity ? fmt::format("SET IDENTITY_INSERT {} ON", WithoutHints(table)) : "";
  }

  std::optional<std::string> Merge(const Table& table, std::span<const SqlColumn> columns,
                                   const KeyedColumns& parts) const override {
    const std::string& hints = wishes().table_hints;
    return fmt::format("MERGE INTO {}{} AS t USING (VALUES ({})) AS r ({}) {};", table.sql,
                       hints.empty() ? " WITH (HOLDLOCK)" : "", Each(columns, "?"),
                       QuoteAll(columns), MergeActions(parts));
  }

 private:
  // Hints hold no bracket.
  static std::string WithoutHints(const Table& table) {
    return table.sql.substr(0, table.sql.rfind(']') + 1);
  }
};

}  // namespace

std::unique_ptr<OdbcDialect> MakeSqlServer(const ServerInfo& server, const Wishes& wishes) {
  return std::make_unique<SqlServerDialect>(server, wishes);
}

}  // namespace ladle::odbc
