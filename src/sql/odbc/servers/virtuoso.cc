#include "sql/odbc/servers/definers.h"
#include "sql/odbc/servers/servers.h"

namespace ladle::odbc {
namespace {

class VirtuosoDialect final : public OdbcDialect {
 public:
  VirtuosoDialect(const ServerInfo& server, const Wishes& wishes) : OdbcDialect(server, wishes) {
    // Its driver's wide characters have four bytes, where unixODBC's have two.
    adjust() = {.encoding = Encoding::kUtf8AndUtf32,
                .declares_exactly = true,
                .keeps_nul = true,
                .takes_semicolon = false,
                .current_schema = "SELECT user"};
  }

  const Definer& definer() const override { return VirtuosoDefiner(); }

  Lexis lexis() const override { return {.backslash_escapes = true}; }

  std::string StringLiteral(std::string_view text) const override {
    const std::string doubled = Enclosed(text, '\\');
    return Enclosed(std::string_view(doubled).substr(1, doubled.size() - 2), '\'');
  }

  SqlColumn ColumnOf(const Description& given, Purpose purpose) const override {
    Description description = given;
    // The driver calls every integer 32 bits wide, and says that no time has a fraction.
    if (given.sql_type == SQL_INTEGER && (given.type_name == "BIGINT" || given.size == 0)) {
      description.sql_type = SQL_BIGINT;
    }
    if (given.sql_type == SQL_TYPE_TIME || given.sql_type == SQL_TYPE_TIMESTAMP) {
      description.digits = kMaxFractionDigits;
    }
    SqlColumn column = OdbcDialect::ColumnOf(description, purpose);
    const Kind kind = column.type.kind;
    if (IsTemporal(kind)) UseText(column);
    // The driver takes a parameter's bytes for a value of the column's own type, unless it is told
    // to parse them. It cannot parse a time, nor a 64-bit integer as such.
    Native& native = NativeOf(column);
    if (kind == Kind::kTime) {
      native.marker = "CAST(CAST(? AS VARCHAR) AS TIME)";
    } else if (IsInteger(kind) || IsTemporal(kind)) {
      native.description.sql_type = IsInteger(kind) ? SQLSMALLINT{SQL_DECIMAL} : given.sql_type;
    }
    // It steps through an array by that size, and not by the buffer's.
    native.sized_by_room = FixedBytes(native.form) == 0;
    return column;
  }
};

}  // namespace

std::unique_ptr<OdbcDialect> MakeVirtuoso(const ServerInfo& server, const Wishes& wishes) {
  return std::make_unique<VirtuosoDialect>(server, wishes);
}

}  // namespace ladle::odbc
