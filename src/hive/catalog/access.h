// A metastore also has tables that Ladle would misread or miswrite. These checks keep it off them.
#pragma once

#include <string_view>

#include "base/status.h"
#include "hive/catalog/table.h"

namespace ladle::hive {

enum class Access {
  kRead,
  kWrite,
  kInsert,  // Writing by a statement, which also fills buckets and heeds constraints.
  kAlter,   // Adding partitions; and dropping or emptying them, or the table.
};

// A failure that NeedsServer() knows. `reason` says what Ladle lacks.
Status LeaveToServer(std::string_view reason);

// Whether HiveServer2 can do what failed. Nothing has been changed yet.
bool NeedsServer(const Status& failure);

bool IsTransactional(const Table& table);

// Refuses any view.
Status CheckAccess(const Table& table, Access access);

// Not even HiveServer2 can give or take the values of a type that Ladle lacks.
Status CheckTransferable(const Table& table, const Field& field);

Status CheckReadable(const Table& table, const Partition& partition);

// Whether rows in the table's layout can join those of a partition, or replace them.
Status CheckWritable(const Table& table, const Partition& partition, bool overwrite);

}  // namespace ladle::hive
