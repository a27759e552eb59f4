#pragma once

namespace ladle {

// Lets HiveQL reach the tables that are STORED BY Hive's handler for HBase.
void HandHBaseToHive();

}  // namespace ladle
