#include "sql/odbc/servers/definers.h"

#include <algorithm>
#include <array>

#include "sql/odbc/types.h"

namespace ladle::odbc {
namespace {

struct Spelling {
  Kind kind;
  std::string_view type;  // Any {} is for the digits of a second.
};

// For text or bytes.
struct Sized {
  std::string_view bounded;
  int64_t longest = 0;
  std::string_view unbounded;
};

struct Server {
  Definer::Abilities abilities;
  std::span<const Spelling> spellings;  // Where they are not the standard's.
  Sized text;
  Sized bytes;
  int64_t units_per_character = 1;
  std::string_view exact_collation;  // For a key.
  std::string_view rename;           // With the old name and the new.
  std::string_view referrers;        // With the table's name, as a literal of its SQL.
};

class ServerDefiner final : public Definer {
 public:
  explicit ServerDefiner(const Server& server) : server_(server) {}

  Abilities abilities() const override { return server_.abilities; }

  Status Complete(Connection& /*connection*/, const Table& /*table*/,
                  Origin& origin) const override {
    for (SqlColumn& column : origin.columns)
      column.nullable = NativeOf(column).description.nullable;
    return Status::OK();
  }

  Result<std::string> TypeFor(Connection& connection, const WantedColumn& wanted) const override {
    constexpr int64_t kKeyUnits = 440;
    const Type& type = wanted.column.type;
    const auto spelling = std::ranges::find(server_.spellings, type.kind, &Spelling::kind);
    if (spelling != server_.spellings.end())
      return fmt::format(fmt::runtime(spelling->type), type.scale);
    if (!HasBytes(type.kind) && type.kind != Kind::kNull)
      return Definer::TypeFor(connection, wanted);

    const bool is_text = type.kind != Kind::kBinary;
    const Sized& sized = is_text ? server_.text : server_.bytes;
    int64_t length = type.length * (is_text ? server_.units_per_character : 1);
    if (wanted.key_width > 0) {
      const int64_t most = kKeyUnits / static_cast<int64_t>(wanted.key_width);
      length = length > 0 ? std::min(length, most) : most;
    }
    if (length == 0 || length > sized.longest) return std::string(sized.unbounded);
    return fmt::format("{}({}){}", sized.bounded, length,
                       is_text && wanted.key_width > 0 ? server_.exact_collation : "");
  }

  std::string Rename(const Dialect& dialect, const TableName& from,
                     const TableName& to) const override {
    if (server_.rename.empty()) return Definer::Rename(dialect, from, to);
    return fmt::format(fmt::runtime(server_.rename), Qualified(dialect, from),
                       Qualified(dialect, to));
  }

  Result<std::vector<std::string>> Referrers(Connection& connection,
                                             const Table& table) const override {
    return QueryNames(connection, fmt::format(fmt::runtime(server_.referrers),
                                              connection.dialect().StringLiteral(table.sql)));
  }

 private:
  Server server_;
};

}  // namespace

const Definer& OracleDefiner() {
  static constexpr auto kSpellings = std::to_array<Spelling>({
      {Kind::kBoolean, "NUMBER(1)"},
      {Kind::kInt8, "NUMBER(3)"},
      {Kind::kInt16, "NUMBER(5)"},
      {Kind::kInt32, "NUMBER(10)"},
      {Kind::kInt64, "NUMBER(19)"},
      {Kind::kFloat, "BINARY_FLOAT"},
      {Kind::kDouble, "BINARY_DOUBLE"},
      {Kind::kTime, "VARCHAR2(20)"},
      {Kind::kInstant, "TIMESTAMP({}) WITH TIME ZONE"},
  });
  static const ServerDefiner definer({
      .spellings = kSpellings,
      .text = {"NVARCHAR2", 2000, "NCLOB"},
      .bytes = {"RAW", 2000, "BLOB"},
      .units_per_character = 2,
      .referrers =
          R"(SELECT DISTINCT '"' || c.owner || '"."' || c.table_name || '"' FROM all_constraints c )"
          R"(JOIN all_constraints p ON p.owner = c.r_owner AND p.constraint_name = c.r_constraint_name )"
          R"(WHERE c.delete_rule <> 'NO ACTION' AND c.table_name <> p.table_name )"
          R"(AND INSTR({}, '"' || p.table_name || '"') > 0)",
  });
  return definer;
}

const Definer& SqlServerDefiner() {
  static constexpr auto kSpellings = std::to_array<Spelling>({
      {Kind::kBoolean, "BIT"},
      {Kind::kTimestamp, "DATETIME2({})"},
      {Kind::kInstant, "DATETIMEOFFSET({})"},
  });
  static const ServerDefiner definer({
      .abilities = {.undoes_create = true},
      .spellings = kSpellings,
      .text = {"NVARCHAR", 4000, "NVARCHAR(MAX)"},
      .bytes = {"VARBINARY", 8000, "VARBINARY(MAX)"},
      .units_per_character = 2,
      .exact_collation = " COLLATE Latin1_General_100_BIN2",
      .referrers =
          "SELECT DISTINCT QUOTENAME(OBJECT_SCHEMA_NAME(parent_object_id)) + '.' + "
          "QUOTENAME(OBJECT_NAME(parent_object_id)) FROM sys.foreign_keys WHERE "
          "referenced_object_id = OBJECT_ID({}) AND parent_object_id <> referenced_object_id",
  });
  return definer;
}

const Definer& VirtuosoDefiner() {
  // Its TIMESTAMP is a row's version.
  static constexpr auto kSpellings = std::to_array<Spelling>({
      {Kind::kBoolean, "SMALLINT"},
      {Kind::kTime, "TIME"},
      {Kind::kTimestamp, "DATETIME"},
      {Kind::kInstant, "DATETIME"},
  });
  static const ServerDefiner definer({
      .spellings = kSpellings,
      .text = {"NVARCHAR", 440, "LONG NVARCHAR"},
      .bytes = {"VARBINARY", 440, "LONG VARBINARY"},
      .rename = "ALTER TABLE {} RENAME {}",
      .referrers =
          R"(SELECT DISTINCT '"' || replace(FK_TABLE, '.', '"."') || '"' FROM DB.DBA.SYS_FOREIGN_KEYS )"
          R"(WHERE FK_TABLE <> PK_TABLE AND strstr(upper({}), upper('"' || name_part(PK_TABLE, 2) || '"')) IS NOT NULL)",
  });
  return definer;
}

}  // namespace ladle::odbc
