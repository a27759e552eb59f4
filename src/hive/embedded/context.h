// What every statement works with.
#pragma once

#include <memory>
#include <string>

#include "base/status.h"
#include "hive/embedded/attempt.h"
#include "hive/embedded/catalog_context.h"
#include "hive/embedded/query_rows.h"
#include "hive/embedded/temporary_tables.h"
#include "hive/functions/functions.h"
#include "query/scan.h"

namespace ladle::hive::embedded {

struct Additions;

struct Context : CatalogContext {
  Functions& functions;
  query::Scans& scans;
  Attempt& results;
  TemporaryTables& temporaries;
  Additions& additions;

  // These run DuckDB's SQL. A rehearsal has it bound, and gets no rows.
  Result<std::unique_ptr<QueryRows>> Start(const std::string& sql, const Schema& schema) const {
    return QueryRows::Start(functions.session(),
                            rehearsal == nullptr ? sql : "SELECT * FROM (" + sql + ") LIMIT 0",
                            schema, stop);
  }
  Status ForEachBatch(const std::string& sql, const Schema& schema,
                      const QueryRows::Take& take) const {
    ARROW_ASSIGN_OR_RAISE(const auto rows, Start(sql, schema));
    return rows->ForEach(take);
  }
};

}  // namespace ladle::hive::embedded
