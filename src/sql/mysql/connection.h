#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sql/connection.h"
#include "sql/mysql/catalog.h"
#include "sql/mysql/dialect.h"
#include "sql/mysql/options.h"
#include "sql/mysql/session.h"

namespace ladle::mysql {

class MySqlConnection final : public Connection {
 public:
  // Takes the first of `endpoints` that lets it in.
  static Result<std::unique_ptr<MySqlConnection>> Open(std::shared_ptr<const Options> options,
                                                       std::span<const Endpoint> endpoints,
                                                       Purpose purpose, std::stop_token stop);

  Result<Parcel> ShareLogin() override;
  const Dialect& dialect() const override { return dialect_; }
  Result<Rows> Query(const std::string& sql) override;
  Status ExecuteScript(std::span<const std::string> statements) override;
  Status Evaluate(const std::string& sql, ResultVisitor& visitor) override;
  Result<std::vector<std::string>> ListTables(const std::string& schema) override;
  Result<std::vector<std::string>> ListDatabases() override;
  Result<std::vector<std::string>> ListSchemas() override;
  Result<std::optional<Table>> DescribeTable(const TableName& name) override;

  Result<bool> IsReplica() override;
  Result<std::optional<std::string>> AwaitWriters(const OpenRows& rows, Summary& summary) override;
  Status BeginRead() override;
  Result<SharedSnapshot> BeginSnapshot(const Table& table, int others) override;
  Result<std::vector<SqlColumn>> DescribeQuery(const std::string& query) override;
  std::string ReadExpression(const SqlColumn& column) const override;
  std::string DumpExpression(SqlColumn& column, const DumpSpec& dump) const override;
  Result<std::unique_ptr<RowStream>> Stream(const std::string& select,
                                            std::span<const SqlColumn> columns,
                                            const Rules& rules) override;

  Result<SharedSnapshot> BeginSnapshotOfAll(std::span<const TableName> tables, int others) override;
  Result<SharedSnapshot> Survey(const Table& table) override;
  Status EndTurn(const Status& outcome) override;

  Status BeginLoad(const Table& table, std::span<const SqlColumn> key) override;
  Result<ColumnData> Fit(ColumnData data, const SqlColumn& column,
                         const Rules& rules) const override;
  Result<std::unique_ptr<Loader>> StartInsert(const Table& table,
                                              std::span<const SqlColumn> columns,
                                              const Rules& rules) override;
  Result<std::unique_ptr<Loader>> StartByKey(const LoadPlan& plan, const Rules& rules) override;
  Result<std::optional<Table>> DescribeProcedure(const TableName& name) override;
  Result<std::unique_ptr<Loader>> StartCalls(const Table& procedure,
                                             std::span<const SqlColumn> columns,
                                             const Rules& rules) override;
  Status Commit() override;

 private:
  MySqlConnection(std::shared_ptr<const Options> options, Purpose purpose);

  Status LogIn(const Endpoint& endpoint);
  Status Configure();
  Status ConvertText(bool to_utf8);
  Result<bool> IsSmall(const Table& table);
  // `tables` are SQL.
  Result<SharedSnapshot> OpenUnderLock(std::span<const std::string> tables, int others);

  std::shared_ptr<const Options> options_;
  Purpose purpose_;
  Session session_;
  Catalog catalog_;
  MySqlDialect dialect_;
  bool converts_text_ = true;
  std::string xa_name_;  // Of the transaction, as SQL, if it is an XA one.
};

}  // namespace ladle::mysql
