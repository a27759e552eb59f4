// Written from Oracle's documented behaviour. It has never met a real server.
#include <array>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "sql/odbc/servers/definers.h"
#include "sql/odbc/servers/servers.h"

namespace ladle::odbc {
namespace {

constexpr int kFirstWithOffset = 12;

// Oracle's name, then ICU's. The families with numbers are worked out.
constexpr auto kCharsets = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"AL32UTF8", ""},
    {"UTF8", ""},
    {"US7ASCII", "US-ASCII"},
    {"JA16EUC", "EUC-JP"},
    {"JA16SJIS", "Shift_JIS"},
    {"JA16SJISTILDE", "Shift_JIS"},
    {"TH8TISASCII", "TIS-620"},
    {"ZHS16GBK", "GBK"},
    {"ZHS32GB18030", ""},
    {"ZHT16BIG5", "Big5"},
});

bool IsZoned(const SqlColumn& column) {
  return column.type.kind != Kind::kString && ToUpper(column.declared).ends_with("TIME ZONE");
}

class OracleDialect final : public OdbcDialect {
 public:
  OracleDialect(const ServerInfo& server, const Wishes& wishes) : OdbcDialect(server, wishes) {
    adjust() = {.cancellable = true,
                .declares_exactly = true,
                .updates_in_arrays = true,
                .keeps_nul = true,
                .empty_text_is_null = true,
                .takes_semicolon = false,
                .current_schema = "SELECT SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA') FROM dual",
                // Sqoop asks DBA_USERS, which few may read.
                .databases = "SELECT username FROM all_users"};
  }

  const Definer& definer() const override { return OracleDefiner(); }

  std::string BinaryLiteral(std::string_view bytes) const override {
    return fmt::format("HEXTORAW({})", Dialect::BinaryLiteral(bytes).substr(1));
  }

  // Independent of the session's formats, which a user's own SQL may rely on.
  std::string Literal(const SqlColumn& column, std::string_view text) const override {
    if (!IsTemporal(column.type.kind)) return OdbcDialect::Literal(column, text);
    // A DATE that met a TIMESTAMP would be converted, and lose its index.
    if (EqualsIgnoringCase(column.declared, "DATE")) {
      return fmt::format("TO_DATE({}, 'YYYY-MM-DD HH24:MI:SS')",
                         StringLiteral(text.substr(0, text.find('.'))));
    }
    return fmt::format("TO_TIMESTAMP({}, 'YYYY-MM-DD HH24:MI:SS.FF')", StringLiteral(text));
  }

  std::vector<std::string> Settings(Purpose /*purpose*/) const override {
    return {"ALTER SESSION SET NLS_NUMERIC_CHARACTERS = '.,'",
            "ALTER SESSION SET TIME_ZONE = " + StringLiteral(wishes().session_time_zone)};
  }

  SqlColumn ColumnOf(const Description& description, Purpose purpose) const override {
    const std::string name = ToUpper(description.type_name);
    const auto make = [&](const Type& type) {
      return MakeColumn(description, type, Encoding::kUtf16);
    };
    if (name == "BINARY_FLOAT") return make(Type::Of(Kind::kFloat));
    if (name == "BINARY_DOUBLE") return make(Type::Of(Kind::kDouble));
    if (name == "DATE") return make({.kind = Kind::kTimestamp});
    Type type = StandardType(description);
    if (!IsNumber(type.kind)) {
      SqlColumn column = make(type);
      column.comparable = column.comparable && !IsZoned(column);
      return column;
    }
    // The driver calls a NUMBER with no precision a double, or one of 38 digits and no scale.
    const bool declared = type.kind == Kind::kDecimal && type != Type::Decimal(kMaxPrecision, 0);
    if (!declared) type = Type::Of(Kind::kNumeric);
    // It is printed without its last zeros, as a kNumeric is, and keeps its digits for typed files.
    if (purpose == Purpose::kRead && type.scale > 0) type.kind = Kind::kNumeric;
    SqlColumn column = make(type);
    UseText(column);
    return column;
  }

  // NULL is left to the server, since a trigger often fills in the key.
  std::string SelectColumnFacts(const TableName& name) const override {
    return fmt::format(
        "SELECT column_name, CASE virtual_column WHEN 'YES' THEN 1 ELSE 0 END, 1, "
        "data_type, "
        "CASE WHEN data_type IN ('CHAR', 'VARCHAR2', 'CLOB', 'LONG') THEN (SELECT value FROM "
        "nls_database_parameters WHERE parameter = 'NLS_CHARACTERSET') END "
        "FROM all_tab_cols WHERE owner = {} AND table_name = {}",
        StringLiteral(name.schema), StringLiteral(name.name));
  }

  std::string Charset(const std::string& fact) const override {
    for (const auto& [own, known] : kCharsets) {
      if (fact == own) return std::string(known);
    }
    if (const size_t at = fact.find("MSWIN"); at != fact.npos)
      return "windows-" + fact.substr(at + 5);
    if (const size_t at = fact.find("8859P"); at != fact.npos)
      return "ISO-8859-" + fact.substr(at + 5);
    return fact;
  }

  // As in Sqoop, a zoned value is read as a time in the session's zone.
  std::string Exactly(const SqlColumn& column, const std::string& value) const override {
    return IsZoned(column) ? fmt::format("CAST({} AT LOCAL AS TIMESTAMP(9))", value) : value;
  }

  Reading HowToRead(const Rows& /*answer*/) const override {
    return {.statements = {"SET TRANSACTION READ ONLY"},
            .divisible = server().version >= kFirstWithOffset};
  }

  std::optional<Sharing> HowToShare() const override {
    return Sharing{
        .token_query = "SELECT TO_CHAR(DBMS_FLASHBACK.GET_SYSTEM_CHANGE_NUMBER) FROM dual",
        .first_joins_too = true,
        .need = "the right to execute DBMS_FLASHBACK"};
  }

  std::vector<std::string> Join(const std::string& token) const override {
    return {fmt::format("BEGIN DBMS_FLASHBACK.ENABLE_AT_SYSTEM_CHANGE_NUMBER({}); END;",
                        StringLiteral(token))};
  }

  std::string SelectNow() const override {
    return "SELECT TO_CHAR(SYSDATE, 'YYYY-MM-DD HH24:MI:SS') FROM dual";
  }

  std::string SelectOtherClock(const SqlColumn& column) const override {
    if (!IsZoned(column)) return "";
    return "SELECT 'it is read in another zone than that of the server''s clock; give that zone "
           "with -D oracle.sessionTimeZone' FROM dual WHERE ABS(SYSDATE - CURRENT_DATE) > 0.001";
  }

  // Readers see no trace of open transactions, and only this lock waits for them.
  std::optional<Waiting> HowToWait(const OpenRows& rows) const override {
    if (rows.table == nullptr) return std::nullopt;
    return Waiting{.statement = fmt::format("LOCK TABLE {} IN SHARE MODE WAIT 1", rows.relation),
                   .busy = "54"};
  }

  std::string LockOutWriters(const Table& table) const override {
    return fmt::format("LOCK TABLE {} IN SHARE ROW EXCLUSIVE MODE", table.sql);
  }

  std::optional<std::string> Merge(const Table& table, std::span<const SqlColumn> columns,
                                   const KeyedColumns& parts) const override {
    // A long value can be bound only where it is stored.
    for (const SqlColumn& column : columns) {
      if (NativeOf(column).most_bytes == 0) return std::nullopt;
    }
    return fmt::format("MERGE INTO {} t USING (SELECT {} FROM dual) r {}", table.sql,
                       Each(columns, "? AS {0}"), MergeActions(parts));
  }
};

}  // namespace

std::unique_ptr<OdbcDialect> MakeOracle(const ServerInfo& server, const Wishes& wishes) {
  ServerInfo known = server;
  known.identifier_case = SQL_IC_UPPER;
  return std::make_unique<OracleDialect>(known, wishes);
}

}  // namespace ladle::odbc
