#include "sql/postgres/dialect.h"

#include <fmt/ranges.h>

#include "sql/postgres/definer.h"
#include "sql/postgres/types.h"

namespace ladle::postgres {
namespace {

class PostgresDialect final : public Dialect {
 public:
  Lexis lexis() const override {
    return {.escape_strings = true, .dollar_quotes = true, .nested_comments = true};
  }

  const Definer& definer() const override { return TheDefiner(); }

  // E'' means the same whatever standard_conforming_strings is.
  std::string StringLiteral(std::string_view text) const override {
    if (text.find('\\') == std::string_view::npos) return Enclosed(text, '\'');
    const std::string doubled = Enclosed(text, '\\');
    return "E" + Enclosed(std::string_view(doubled).substr(1, doubled.size() - 2), '\'');
  }

  std::string BinaryLiteral(std::string_view bytes) const override {
    const auto* first = reinterpret_cast<const uint8_t*>(bytes.data());
    return fmt::format("E'\\\\x{:02x}'", fmt::join(first, first + bytes.size(), ""));
  }

  // A literal in quotes takes the type of what it meets. A bare 1.1 would not equal a real.
  std::string Literal(const SqlColumn& column, std::string_view text) const override {
    const Kind kind = column.type.kind;
    const bool quoted = IsFloating(kind) || kind == Kind::kBoolean;
    return quoted ? StringLiteral(text) : Dialect::Literal(column, text);
  }

  std::string LoadLiteral(const SqlColumn& column, std::string_view text) const override {
    if (column.type.kind == Kind::kBoolean) return text == "true" ? "'1'" : "'0'";
    switch (NativeOf(column).id) {
      case TypeId::kOid:
        return fmt::format("({})::bigint::oid", text);
      case TypeId::kMoney:
        return fmt::format("({})::numeric::money", text);
      case TypeId::kTimestampTz:
        return fmt::format("'{}{}'", text, text.ends_with("infinity") ? "" : "+00");
      case TypeId::kTimeTz:
        // The date chooses the zone's offset, and is then dropped.
        return fmt::format("'1970-01-01 {}'", text);
      default:
        return Literal(column, text);
    }
  }

  // A standby has no row that is later than what it has replayed.
  std::string SelectNow() const override {
    return "SELECT LEAST(CURRENT_TIMESTAMP, "
           "CASE WHEN pg_is_in_recovery() THEN pg_last_xact_replay_timestamp() END)";
  }
  int clock_digits() const override { return kMaxFractionDigits; }

  // As in COPY, the rows give the values of identity columns too.
  std::string InsertInto(const Table& table, std::span<const SqlColumn> columns) const override {
    return Dialect::InsertInto(table, columns) + " OVERRIDING SYSTEM VALUE";
  }
};

}  // namespace

const Dialect& TheDialect() {
  static const PostgresDialect dialect;
  return dialect;
}

}  // namespace ladle::postgres
