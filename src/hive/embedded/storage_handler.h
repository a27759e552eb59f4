// The way to the rows of a table that IsInHBase(). This layer knows no connector, so it is handed
// one.
#pragma once

#include <functional>
#include <memory>

#include "base/status.h"
#include "engine/connector.h"
#include "hive/embedded/catalog_context.h"

namespace ladle::hive::embedded {

class StorageHandler {
 public:
  using Take = std::function<Status(const arrow::RecordBatch&)>;

  virtual ~StorageHandler() = default;

  // Whether Ladle can read and write it. Asks no server.
  virtual Status Check(const CatalogContext& context, const Table& table) const = 0;

  // An external table must be there already, and any other must not.
  virtual Status Create(const CatalogContext& context, const Table& table) const = 0;
  // It may be gone already.
  virtual Status Drop(const CatalogContext& context, const Table& table) const = 0;

  // Gives `columns`, which are some of the table's.
  virtual Result<std::unique_ptr<Source>> Read(const CatalogContext& context, const Table& table,
                                               const Schema& columns) const = 0;
  // `produce` gives rows of all the table's columns. They are visible when this returns.
  virtual Status Insert(const CatalogContext& context, const Table& table,
                        const std::function<Status(const Take&)>& produce) const = 0;
};

// For the whole process. It must be set before a statement runs.
void SetHBaseHandler(const StorageHandler& handler);
const StorageHandler& HBaseHandler();

// For the statements that work on such a table too, in place of CheckTable().
Status CheckRows(const CatalogContext& context, const Table& table, Access access);

}  // namespace ladle::hive::embedded
