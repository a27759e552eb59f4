// What differs among the servers that ODBC reaches. Nothing here talks to one.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sql/connection.h"
#include "sql/dialect.h"
#include "sql/odbc/address.h"
#include "sql/odbc/types.h"

namespace ladle::odbc {

// What a driver says of itself and its server.
struct ServerInfo {
  std::string name;
  int version = 0;  // The major one.
  std::string quote = "\"";
  SQLUSMALLINT identifier_case = SQL_IC_SENSITIVE;
  SQLUINTEGER isolations = 0;  // A bit for each SQL_TXN_ level.
  bool has_wide_types = true;
};

struct Traits {
  Encoding encoding = Encoding::kUtf16;
  bool cancellable = false;  // As in Session. Many drivers crash, or only pretend.
  // Whether a described length or scale is really the column's, and no guess of the driver's.
  bool declares_exactly = false;
  bool takes_arrays = true;
  // Whether an array of updates is applied in order, and the rows that it found can be added up.
  bool updates_in_arrays = false;
  bool keeps_nul = false;  // Whether text may hold a NUL character.
  bool schemas_are_catalogs = false;
  bool empty_text_is_null = false;
  bool takes_semicolon = true;  // After a statement.
  bool failure_aborts = false;  // Whether a failed statement spoils its transaction.
  std::string listed_types = "TABLE";
  // Queries. Without the second, the driver is asked for its catalogs.
  std::string current_schema;
  std::string databases;
  // What the driver needs in order to be exact and to stream. They beat the user's.
  std::vector<std::pair<std::string, std::string>> attributes;
};

// How one connection sees one point in time.
struct Reading {
  SQLUINTEGER isolation = 0;
  std::vector<std::string> settings;    // Before the transaction.
  std::vector<std::string> statements;  // At its start.
  bool begins_itself = false;  // By those statements, while the driver stays in autocommit.
  // Whether later statements see what the first saw, and their rows can be stepped through.
  bool divisible = false;
  std::string caveat;  // For the summary.
};

// How more connections come to see the same.
struct Sharing {
  std::string token_query;
  bool first_joins_too = false;
  std::string need;  // For the summary, if it fails.
};

// How to learn that no open transaction is writing some rows.
struct Waiting {
  std::string setting;
  std::string statement;  // Succeeds once there is none, and gives up after about a second.
  std::string busy;       // What it then fails with, for Session::FailedWith().
};

// Some of a load's columns, by what an update or upsert does with them.
struct KeyedColumns {
  std::vector<SqlColumn> key;
  std::vector<SqlColumn> updated;
  std::vector<SqlColumn> inserted;
};

// This class assumes only what ODBC itself specifies.
class OdbcDialect : public Dialect {
 public:
  OdbcDialect(ServerInfo server, Wishes wishes);

  const Traits& traits() const { return traits_; }
  const ServerInfo& server() const { return server_; }

  std::string Quote(std::string_view name) const override;
  std::string Literal(const SqlColumn& column, std::string_view text) const override;
  std::string OneRowAfter(int64_t skipped) const override;

  bool inserts_in_arrays() const { return traits_.takes_arrays && wishes_.arrays.value_or(true); }
  bool updates_in_arrays() const { return traits_.updates_in_arrays && inserts_in_arrays(); }

  // What the server makes of a name without quotes.
  std::string Folded(std::string_view name) const;
  // How statements name a table.
  virtual std::string Relation(const TableName& name) const;

  // Statements for a new connection.
  virtual std::vector<std::string> Settings(Purpose /*purpose*/) const { return {}; }
  // A statement for each, where a time with no offset in a user's SQL must be of the job's zone.
  virtual std::string SetZone(const std::string& /*name*/) const { return ""; }

  // Describing.

  virtual SqlColumn ColumnOf(const Description& description, Purpose purpose) const;
  // A query for what ODBC does not tell of a table, with a row for each column: its name, whether
  // it is generated and whether it takes NULL (1 or 0), and NULL or its full type and its
  // Charset().
  virtual std::string SelectColumnFacts(const TableName& /*name*/) const { return ""; }
  virtual std::string Charset(const std::string& fact) const { return fact; }
  // A query that gives a row if the table has no transactions.
  virtual std::string SelectUntransactional(const TableName& /*name*/) const { return ""; }

  // Reading.

  // What to select for `value`, which has the column's type, if the driver would change it.
  virtual std::string Exactly(const SqlColumn& /*column*/, const std::string& value) const {
    return value;
  }
  // A query whose answer HowToRead() needs.
  virtual std::string SelectIsolation() const { return ""; }
  virtual Reading HowToRead(const Rows& answer) const;
  // Keeps a table from being altered or swapped until the transaction ends.
  virtual std::string Hold(const Table& table) const;
  virtual std::optional<Sharing> HowToShare() const { return std::nullopt; }
  virtual std::vector<std::string> Join(const std::string& /*token*/) const { return {}; }
  virtual std::optional<Waiting> HowToWait(const OpenRows& /*rows*/) const { return std::nullopt; }
  // A query that gives a row, with the reason, if SelectNow() is not the time for this column.
  virtual std::string SelectOtherClock(const SqlColumn& /*column*/) const { return ""; }

  // Loading. Each statement's parameters are in the order of the columns that it is given.

  // For the start of an upsert by a key that no index keeps unique, to keep other writers out.
  // Without one the transaction is serializable.
  virtual std::string LockOutWriters(const Table& /*table*/) const { return ""; }
  // What must run before rows are inserted into `columns`.
  virtual std::string BeforeInsert(const Table& /*table*/,
                                   std::span<const SqlColumn> /*columns*/) const {
    return "";
  }
  std::string Insert(const Table& table, std::span<const SqlColumn> columns) const;
  std::string Call(const Table& procedure, std::span<const SqlColumn> columns) const;
  // Updates the rows with a key, or selects them if there is nothing to update. The key is last.
  std::string Match(const Table& table, const KeyedColumns& parts) const;
  // The server's own upsert of one row.
  virtual std::optional<std::string> Merge(const Table& /*table*/,
                                           std::span<const SqlColumn> /*columns*/,
                                           const KeyedColumns& /*parts*/) const {
    return std::nullopt;
  }

 protected:
  // "a = ?, b = ?" for the pattern "{0} = {1}".
  std::string Each(std::span<const SqlColumn> columns, std::string_view pattern,
                   std::string_view separator = ", ") const;
  // What follows the source of a MERGE of r into t.
  std::string MergeActions(const KeyedColumns& parts) const;

  Traits& adjust() { return traits_; }
  const Wishes& wishes() const { return wishes_; }

 private:
  ServerInfo server_;
  Wishes wishes_;
  Traits traits_;
};

// The dialect for a server, by its name.
std::unique_ptr<OdbcDialect> ChooseDialect(const ServerInfo& server, const Wishes& wishes);

}  // namespace ladle::odbc
