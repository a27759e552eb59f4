#pragma once

#include "jobs/tasks/messages.h"
#include "sql/connection.h"

namespace ladle {

// What the coordinator's LoadSpec::before_commit gets in place of a task's connection. It can name
// the transaction, and have statements run last in it.
class LastWords final : public Connection {
 public:
  LastWords(const Dialect& dialect, MayCommit& asked) : dialect_(dialect), asked_(asked) {}

  const Dialect& dialect() const override { return dialect_; }
  bool recalls_commits() const override { return asked_.transaction.has_value(); }
  Result<std::string> NameTransaction() override {
    if (!asked_.transaction) return Fault();
    return *asked_.transaction;
  }
  Result<Rows> Query(const std::string& sql) override {
    asked_.statements.push_back(sql);
    return Rows();
  }

  Status Evaluate(const std::string&, ResultVisitor&) override { return Fault(); }
  Result<std::vector<std::string>> ListTables(const std::string&) override { return Fault(); }
  Result<std::vector<std::string>> ListDatabases() override { return Fault(); }
  Result<std::optional<Table>> DescribeTable(const TableName&) override { return Fault(); }
  Status BeginRead() override { return Fault(); }
  Result<SharedSnapshot> BeginSnapshot(const Table&, int) override { return Fault(); }
  Result<std::vector<SqlColumn>> DescribeQuery(const std::string&) override { return Fault(); }
  Result<std::unique_ptr<RowStream>> Stream(const std::string&, std::span<const SqlColumn>,
                                            const Rules&) override {
    return Fault();
  }
  Status BeginLoad(const Table&, std::span<const SqlColumn>) override { return Fault(); }
  Result<std::unique_ptr<Loader>> StartInsert(const Table&, std::span<const SqlColumn>,
                                              const Rules&) override {
    return Fault();
  }

 private:
  static Status Fault() { return Error("only its task can ask that; this is a fault in Ladle"); }

  const Dialect& dialect_;
  MayCommit& asked_;
};

}  // namespace ladle
