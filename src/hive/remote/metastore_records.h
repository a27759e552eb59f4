// Between the metastore's records and the catalog's terms.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "fs/file_systems.h"
#include "hive/catalog/table.h"
#include "net/thrift_value.h"

namespace ladle::hive::records {

// The numbers of the fields, as in hive_metastore.thrift.
namespace database {
enum : uint8_t { kName = 1, kComment, kLocation, kParameters, kOwner = 6, kOwnerType };
}
namespace table {
enum : uint8_t {
  kName = 1,
  kDatabase,
  kOwner,
  kCreated,
  kStorage = 7,
  kKeys,
  kParameters,
  kOriginalText,
  kExpandedText,
  kType
};
}
namespace partition {
enum : uint8_t { kValues = 1, kDatabase, kTable, kCreated, kStorage = 6, kParameters };
}
namespace function {
enum : uint8_t { kName = 1, kDatabase, kClass, kOwner, kOwnerType, kCreated, kType, kResources };
}
namespace storage {
enum : uint8_t {
  kColumns = 1,
  kLocation,
  kInput,
  kOutput,
  kBucketCount = 6,
  kSerde,
  kBucketColumns,
  kOrder,
  kParameters,
  kSkew,
  kHasSkewDirectories
};
}

// Locations come out as `file_systems` spells them, so that they can be compared with its URLs.
Database ToDatabase(const thrift::Value& record, const FileSystems& file_systems);
Table ToTable(const thrift::Value& record, const FileSystems& file_systems);
Partition ToPartition(const thrift::Value& record, const Table& table,
                      const FileSystems& file_systems);
StoredFunction ToFunction(const thrift::Value& record);

std::vector<Field> ToFields(const thrift::Value& list);
std::string NameOfPartition(const thrift::Value& record, std::span<const Field> keys);

// For what is to be created. To alter something, change the record that the metastore gave, which
// has much more.
thrift::Value RecordOf(const Database& database);
thrift::Value RecordOf(const Table& table);
thrift::Value RecordOf(const StoredFunction& function);
// Only its storage and its parameters.
thrift::Value RecordOf(const Table& table, const Partition& partition);

// As the detail of a step holds a record.
nlohmann::json Pack(thrift::Value record);
Result<thrift::Value> Unpack(const nlohmann::json& packed);

}  // namespace ladle::hive::records
