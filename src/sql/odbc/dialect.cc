#include "sql/odbc/dialect.h"

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "sql/odbc/servers/servers.h"

namespace ladle::odbc {

OdbcDialect::OdbcDialect(ServerInfo server, Wishes wishes)
    : server_(std::move(server)), wishes_(std::move(wishes)) {
  if (!server_.has_wide_types) traits_.encoding = Encoding::kUtf8;
}

std::string OdbcDialect::Quote(std::string_view name) const {
  // A space is ODBC's way to say that there are no quotes. A name must still stay a name.
  const bool plain = std::ranges::all_of(
      name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c >= 0x80; });
  if (server_.quote == " " && plain) return std::string(name);
  return Enclosed(name, server_.quote == "`" ? '`' : '"');
}

std::string OdbcDialect::Literal(const SqlColumn& column, std::string_view text) const {
  const Kind kind = column.type.kind;
  if (kind == Kind::kDate) return fmt::format("{{d {}}}", StringLiteral(text));
  if (kind == Kind::kTime) return fmt::format("{{t {}}}", StringLiteral(text));
  if (kind == Kind::kTimestamp) return fmt::format("{{ts {}}}", StringLiteral(text));
  return Dialect::Literal(column, text);
}

std::string OdbcDialect::OneRowAfter(int64_t skipped) const {
  // Only the question whether there is any row skips none, and every server can answer that.
  if (skipped == 0) return "HAVING COUNT(*) > 0";
  return fmt::format("OFFSET {} ROWS FETCH NEXT 1 ROWS ONLY", skipped);
}

std::string OdbcDialect::Folded(std::string_view name) const {
  if (server_.identifier_case == SQL_IC_UPPER) return ToUpper(name);
  return server_.identifier_case == SQL_IC_LOWER ? ToLower(name) : std::string(name);
}

std::string OdbcDialect::Relation(const TableName& name) const {
  return (name.schema.empty() ? "" : Quote(name.schema) + ".") + Quote(name.name);
}

SqlColumn OdbcDialect::ColumnOf(const Description& description, Purpose purpose) const {
  Type type = StandardType(description);
  if (purpose == Purpose::kRead && !traits_.declares_exactly) {
    type = Type::Of(type.kind == Kind::kDecimal ? Kind::kNumeric : type.kind);
  }
  return MakeColumn(description, std::move(type), traits_.encoding);
}

Reading OdbcDialect::HowToRead(const Rows& /*answer*/) const {
  if ((server_.isolations & SQL_TXN_SERIALIZABLE) != 0 && !wishes_.relaxed_isolation) {
    return {.isolation = SQL_TXN_SERIALIZABLE,
            .caveat =
                "The rows were read in a serializable transaction, for which other writers "
                "may have had to wait; --relaxed-isolation reads without one."};
  }
  return {.caveat =
              "The rows may not be those of one point in time, as they were not read in a "
              "serializable transaction."};
}

std::string OdbcDialect::Hold(const Table& table) const {
  return fmt::format("SELECT 1 FROM {} WHERE 1 = 0", table.sql);
}

std::string OdbcDialect::Each(std::span<const SqlColumn> columns, std::string_view pattern,
                              std::string_view separator) const {
  std::vector<std::string> pieces;
  for (const SqlColumn& column : columns) {
    pieces.push_back(
        fmt::format(fmt::runtime(pattern), Quote(column.name), NativeOf(column).marker));
  }
  return fmt::to_string(fmt::join(pieces, separator));
}

std::string OdbcDialect::Insert(const Table& table, std::span<const SqlColumn> columns) const {
  return fmt::format("{} VALUES ({})", InsertInto(table, columns), Each(columns, "{1}"));
}

std::string OdbcDialect::Call(const Table& procedure, std::span<const SqlColumn> columns) const {
  return fmt::format("{{call {}({})}}", procedure.sql, Each(columns, "{1}"));
}

std::string OdbcDialect::Match(const Table& table, const KeyedColumns& parts) const {
  const std::string found = Each(parts.key, "{0} = {1}", " AND ");
  if (parts.updated.empty()) return fmt::format("SELECT 1 FROM {} WHERE {}", table.sql, found);
  return fmt::format("UPDATE {} SET {} WHERE {}", table.sql, Each(parts.updated, "{0} = {1}"),
                     found);
}

std::string OdbcDialect::MergeActions(const KeyedColumns& parts) const {
  const std::string update = parts.updated.empty() ? ""
                                                   : " WHEN MATCHED THEN UPDATE SET " +
                                                         Each(parts.updated, "t.{0} = r.{0}");
  return fmt::format("ON ({}){} WHEN NOT MATCHED THEN INSERT ({}) VALUES ({})",
                     Each(parts.key, "t.{0} = r.{0}", " AND "), update, QuoteAll(parts.inserted),
                     Each(parts.inserted, "r.{0}"));
}

std::unique_ptr<OdbcDialect> ChooseDialect(const ServerInfo& server, const Wishes& wishes) {
  constexpr auto kServers = std::to_array<std::pair<std::string_view, decltype(&MakeOracle)>>({
      {"mariadb", MakeMySql},
      {"microsoft sql server", MakeSqlServer},
      {"mysql", MakeMySql},
      {"openlink virtuoso", MakeVirtuoso},
      {"oracle", MakeOracle},
      {"postgresql", MakePostgres},
      {"sqlite", MakeSqlite},
  });
  for (const auto& [name, make] : kServers) {
    if (!wishes.standard_dialect && EqualsIgnoringCase(server.name, name)) {
      return make(server, wishes);
    }
  }
  // Some drivers mishandle arrays without a word, and this may be one.
  Wishes wary = wishes;
  wary.arrays = wishes.arrays.value_or(false);
  return std::make_unique<OdbcDialect>(server, wary);
}

}  // namespace ladle::odbc
