#pragma once

#include <span>
#include <string>
#include <string_view>

#include "sql/table.h"

namespace ladle {

class Definer;

// How a database spells SQL. This class is the standard's way; a connector overrides what differs.
// Thread-safe.
class Dialect {
 public:
  // What can hide a semicolon or $CONDITIONS in a user's SQL, besides '', "", -- and /* */.
  struct Lexis {
    bool backslash_escapes = false;  // In '' and "".
    bool escape_strings = false;     // E'', with backslash escapes.
    bool dollar_quotes = false;      // $tag$ ... $tag$
    bool backticks = false;
    bool brackets = false;  // [name]
    bool hash_comments = false;
    bool dashes_need_space = false;  // 1--1 is a subtraction.
    bool nested_comments = false;
  };

  virtual ~Dialect() = default;

  virtual Lexis lexis() const { return {}; }

  // How it defines tables.
  virtual const Definer& definer() const;

  virtual std::string Quote(std::string_view name) const;
  virtual std::string StringLiteral(std::string_view text) const;
  virtual std::string BinaryLiteral(std::string_view bytes) const;

  // A value to compare with `column` or to store in it. `text` is as Connection::Query() or
  // ValueText() gives it, except that a kBinary is its bytes. Here numbers and booleans are bare,
  // and all else is one of the two literals above.
  virtual std::string Literal(const SqlColumn& column, std::string_view text) const;

  // The same for a value that is loaded. A kInstant is then in UTC, and does not say so.
  virtual std::string LoadLiteral(const SqlColumn& column, std::string_view text) const {
    return Literal(column, text);
  }

  // `value`, which has the column's type, in a form whose UNION with such literals keeps them.
  virtual std::string BesideLiterals(const SqlColumn& /*column*/, std::string_view value) const {
    return std::string(value);
  }

  // "a", "b"
  std::string QuoteAll(std::span<const SqlColumn> columns) const;

  // What stands before the SELECT or VALUES of an insert.
  virtual std::string InsertInto(const Table& table, std::span<const SqlColumn> columns) const;

  // Sets `columns` of `table`, which is called t, to the columns of the same names in `rows`, a
  // relation that is called r, where `match` holds.
  virtual std::string UpdateFrom(const Table& table, std::span<const SqlColumn> columns,
                                 std::string_view rows, std::string_view match) const;

  // What follows FROM to give those of `rows`, as r, for which `match` holds with no row t of
  // `table`. It requires `key`, among others, to be equal.
  virtual std::string Unmatched(const Table& table, const SqlColumn& key, std::string_view rows,
                                std::string_view match) const;

  // A SELECT of the server's date and time; and the digits of a second that the times which its
  // users take from it can be counted on to have.
  virtual std::string SelectNow() const { return "SELECT CURRENT_TIMESTAMP"; }
  virtual int clock_digits() const { return 0; }

  // `value`, which has the column's type, in a form that is ordered as its meaning is.
  virtual std::string InOrder(const SqlColumn& /*column*/, std::string_view value) const {
    return std::string(value);
  }

  // What ends a SELECT that gives only the row after the first `skipped`.
  virtual std::string OneRowAfter(int64_t skipped) const;
};

// `text` between two `mark`s, with each of its own doubled.
std::string Enclosed(std::string_view text, char mark);

}  // namespace ladle
