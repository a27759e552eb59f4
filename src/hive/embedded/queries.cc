// SELECT.
#include "hive/analysis/analyse.h"
#include "hive/embedded/statements.h"
#include "hive/embedded/table_scans.h"

namespace ladle::hive::embedded {
Status Execute(Context& context, const SelectRows& statement) {
  TableScans tables(context);
  ARROW_ASSIGN_OR_RAISE(auto no_commits, HoldCommits(context.journal));
  ARROW_ASSIGN_OR_RAISE(AnalysedQuery query, Analyse(*statement.query, tables, context.functions));
  no_commits.reset();

  const bool qualified = context.configuration.Flag("hive.resultset.use.unique.column.names");
  for (size_t i = 0; qualified && i < query.columns.size(); ++i) {
    query.columns[i].name = query.headers[i];
  }
  ARROW_RETURN_NOT_OK(context.results.Start(query.columns, query.constants));
  return tables.Vouch(context.ForEachBatch(
      query.sql, query.columns,
      [&](const arrow::RecordBatch& batch) { return context.results.Write(batch); }));
}

}  // namespace ladle::hive::embedded
