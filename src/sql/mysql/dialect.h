#pragma once

#include "sql/dialect.h"

namespace ladle::mysql {

// What it writes means the same under every sql_mode.
class MySqlDialect final : public Dialect {
 public:
  // Whether the user's own SQL has backslash escapes.
  explicit MySqlDialect(bool backslash_escapes = true) : backslash_escapes_(backslash_escapes) {}

  Lexis lexis() const override;
  const Definer& definer() const override;
  std::string Quote(std::string_view name) const override;
  std::string StringLiteral(std::string_view text) const override;
  std::string Literal(const SqlColumn& column, std::string_view text) const override;
  std::string LoadLiteral(const SqlColumn& column, std::string_view text) const override;
  std::string BesideLiterals(const SqlColumn& column, std::string_view value) const override;
  std::string UpdateFrom(const Table& table, std::span<const SqlColumn> columns,
                         std::string_view rows, std::string_view match) const override;
  std::string SelectNow() const override { return "SELECT NOW(6)"; }

 private:
  bool backslash_escapes_;
};

}  // namespace ladle::mysql
