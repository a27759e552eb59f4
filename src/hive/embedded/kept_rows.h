#pragma once

#include <memory>
#include <string>

#include "base/status.h"
#include "hive/analysis/analyse.h"
#include "hive/embedded/context.h"

namespace ladle::hive::embedded {

// The result of a query that is run once, and kept on disk for others to read. A second run could
// give other rows: by rand(), a LIMIT, a tie in row_number(), a program, or a table in HBase.
class KeptRows {
 public:
  KeptRows(const Context& context, AnalysedQuery query);

  const Schema& columns() const { return query_.columns; }
  // SQL for the rows, which must not run before Fill().
  Result<std::string> Select() const;
  Status Fill();

 private:
  struct Store;
  class StoreReader;

  const Context& context_;
  AnalysedQuery query_;
  std::shared_ptr<Store> store_;
};

}  // namespace ladle::hive::embedded
