#include "hive/embedded/storage_handler.h"

#include <atomic>

#include "hive/catalog/hbase_table.h"

namespace ladle::hive::embedded {
namespace {

std::atomic<const StorageHandler*> hbase_handler;

}  // namespace

void SetHBaseHandler(const StorageHandler& handler) { hbase_handler = &handler; }

const StorageHandler& HBaseHandler() { return *hbase_handler.load(); }

Status CheckRows(const CatalogContext& context, const Table& table, Access access) {
  if (!IsInHBase(table)) return context.CheckTable(table, access);
  if (access == Access::kAlter && table.external) return Status::OK();
  return context.Beyond(HBaseHandler().Check(context, table));
}

}  // namespace ladle::hive::embedded
