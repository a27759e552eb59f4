// How a database defines tables: what `copy` needs to create one like another, and to empty one.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "sql/connection.h"
#include "sql/origin.h"

namespace ladle {

// One column of a new table.
struct WantedColumn {
  const Column& column;
  // Where it comes from, if that is a database and its type was kept. Otherwise null.
  const SqlColumn* origin = nullptr;
  bool is_from_table = false;
  size_t table_width = 0;
  size_t key_width = 0;  // Of the widest key that it is in, or 0.
};

// The SQL that makes a table and puts it in place.
struct Blueprint {
  TableName name;    // Under which it is filled.
  std::string hold;  // Comes first, in the transaction of `finish`. May be empty.
  std::string create;
  std::vector<std::string> finish;  // Once it has its rows.
};

// The SQL by which a server itself drops a table, once the session that guards it has ended.
struct Guard {
  std::string take;                         // In a transaction.
  std::vector<std::string> await_and_drop;  // A script for another session.
  std::string select_if_free;               // Gives a row if no session guards the table.
};

// This class is the standard's way. Thread-safe.
class Definer {
 public:
  struct Abilities {
    bool undoes_create = false;  // Whether ROLLBACK does.
    bool has_temporary_tables = false;
    bool loads_in_parallel = false;
    bool adds_keys_sooner_afterwards = false;
  };

  virtual ~Definer() = default;

  virtual Abilities abilities() const { return {}; }

  // Reading.

  // Changes a column to its true type, where Sqoop takes it for another. Gives what to select
  // for it, if that is then not the usual. Only a table's column can be selected otherwise.
  virtual std::optional<std::string> ReadFaithfully(SqlColumn& /*column*/,
                                                    bool /*is_of_table*/) const {
    return std::nullopt;
  }

  // Adds to an origin that has all the columns of `table` what a reader is not told: NOT NULL,
  // collations and unique keys.
  virtual Status Complete(Connection& /*connection*/, const Table& /*table*/,
                          Origin& /*origin*/) const {
    return Status::OK();
  }

  // Creating.

  // A type that holds each of the column's values exactly, or else refuses it.
  virtual Result<std::string> TypeFor(Connection& connection, const WantedColumn& wanted) const;
  virtual std::string NotNull(const TableName& /*table*/, const Column& /*column*/) const {
    return "NOT NULL";
  }
  // What follows the columns, with a space before it.
  virtual std::string_view TableOptions() const { return ""; }
  virtual std::string Rename(const Dialect& dialect, const TableName& from,
                             const TableName& to) const;
  virtual std::optional<Guard> GuardOf(const TableName& /*table*/) const { return std::nullopt; }

  // Loading.

  // Has a described column take `given` values exactly, where its usual type would not. Instants
  // come first. Other times are on the clock of `zone`.
  virtual Status Adapt(Connection& /*connection*/, SqlColumn& /*column*/, const Column& /*given*/,
                       const TimeZone& /*zone*/) const {
    return Status::OK();
  }

  // A table called `name` that can take the place of `old`, if nothing would tell the two apart.
  virtual Result<std::optional<Blueprint>> Substitute(Connection& /*connection*/,
                                                      const Table& /*old*/,
                                                      const std::string& /*name*/) const {
    return std::nullopt;
  }

  // The other tables, as SQL, whose rows would hinder or follow the deleting of all of `table`'s.
  // Fails if not all can be deleted.
  virtual Result<std::vector<std::string>> Referrers(Connection& connection,
                                                     const Table& table) const;
  // Delete them, in a transaction, and keep out others who would do the same.
  virtual std::vector<std::string> DeleteAll(const Table& table) const {
    return {"DELETE FROM " + table.sql};
  }

  // Waits, in a transaction, for others who are filling the empty `table`, and has them wait for
  // this one. It takes no right beyond SELECT.
  virtual std::vector<std::string> TakeTurnToFill(const Table& /*table*/) const { return {}; }

  // Moves the generators of `columns` past the values that were loaded, where the server does not.
  virtual Status AdvanceSequences(Connection& /*connection*/, const Table& /*table*/,
                                  std::span<const SqlColumn> /*columns*/,
                                  Summary& /*summary*/) const {
    return Status::OK();
  }
};

// Quoted, and qualified if it has a schema.
std::string Qualified(const Dialect& dialect, const TableName& name);

// The first value of each row.
Result<std::vector<std::string>> QueryNames(Connection& connection, const std::string& sql);

// `rows` have the name of a key and one of its columns, in the keys' order and then the columns'.
std::vector<ColumnNames> KeysIn(const Rows& rows);

// The digits that a kNumeric's declaration has, if it has any.
struct Digits {
  int64_t precision = 0;
  int64_t scale = 0;
};
std::optional<Digits> DigitsOf(const Column& column);

}  // namespace ladle
