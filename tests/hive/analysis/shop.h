// A few small tables to analyse and run queries against.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "hive/analysis/analyse.h"
#include "hive/functions/functions.h"
#include "query/session.h"

namespace ladle::hive {

// sales and visits both have (id int, n int), and are partitioned by (day string, hour int).
// items has (id int, name string, tags array<string>, size struct<x:int>).
class Shop final : public Tables {
 public:
  Shop();

  Result<TableShape> Find(const TableName& name) override;
  Result<std::string> Scan(const TableShape& table, const std::string& condition) override;

  Result<AnalysedQuery> Analyse(const std::string& hiveql);
  // The printed rows, sorted.
  std::vector<std::string> Rows(const std::string& hiveql);
  // For each scan in turn, the partitions that it reads, as in "sales a1 a2; visits b1".
  std::string Partitions(const std::string& hiveql);
  // DuckDB's physical plan.
  std::string Plan(const std::string& hiveql);

  // Its name may have a database. Its columns have no types.
  void AddView(const std::string& name, const std::vector<std::string>& columns,
               const std::string& query);

  void set_prunes(bool prunes) { prunes_ = prunes; }

 private:
  std::vector<std::string> Run(const std::string& sql, const Schema& schema);

  query::Session session_;
  Functions functions_;
  bool prunes_ = true;
  std::map<std::string, TableShape> views_;
  std::vector<std::pair<std::string, std::string>> scans_;  // Each one's table and SQL.
};

}  // namespace ladle::hive
