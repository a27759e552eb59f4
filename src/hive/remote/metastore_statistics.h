// Hive answers count(*) from statistics, and Spark plans by them, so none may outlive the files
// that it was taken from. The metastore itself counts the files and their bytes anew.
#pragma once

#include <span>
#include <string>

#include "base/status.h"
#include "hive/remote/metastore_client.h"

namespace ladle::hive {

enum class Files {
  kAboutToChange,
  kAddedTo,
  kReplaced,  // All that a partition now holds has the table's columns.
};

// Both take the table's record. The first always alters it, and so fails without permission.
Status ForgetStatistics(const MetastoreClient& client, thrift::Value table, Files files);
Status ForgetStatistics(const MetastoreClient& client, const thrift::Value& table,
                        std::span<const std::string> partitions, Files files);

}  // namespace ladle::hive
