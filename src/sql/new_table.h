// The definition of a table that is to hold some rows.
#pragma once

#include <string>
#include <vector>

#include "base/status.h"
#include "sql/definer.h"

namespace ladle {

class NewTable {
 public:
  // `key`, unless it is empty, is the primary key in place of the origin's.
  static Result<NewTable> For(Connection& connection, TableName name, const Schema& rows,
                              const Origin& origin, const ColumnNames& key, Summary& summary);

  const TableName& name() const { return name_; }
  const ColumnNames& primary_key() const { return primary_key_; }

  struct Manner {
    TableName name;  // Under which it is filled.
    bool is_temporary = false;
    bool needs_keys = false;  // While it is filled.
  };
  Blueprint Plan(const Dialect& dialect, const Manner& manner) const;

  // In place of that: the SQL that adds each of its columns to `table`.
  std::vector<std::string> Additions(const Dialect& dialect, const Table& table) const;
  // Its columns, as they are to be declared.
  Schema Declared() const;

  // Takes the table as its server describes it. Fails unless that would keep every name and digit.
  Status Confirm(Table& created) const;

 private:
  friend struct Members;

  TableName name_;
  Schema columns_;  // As in the rows, but for `nullable`.
  std::vector<std::string> types_;
  ColumnNames primary_key_;
  std::vector<ColumnNames> unique_keys_;
};

}  // namespace ladle
