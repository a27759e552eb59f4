// The connectors that work, the driver, and the forms that they declare.
#pragma once

#include <span>
#include <string_view>

#include "base/status.h"
#include "sqoop2/model.h"

namespace ladle::sqoop2 {

inline constexpr std::string_view kJdbcConnector = "generic-jdbc-connector";
inline constexpr std::string_view kHdfsConnector = "hdfs-connector";

// Every value is null. Besides a label and help, some inputs have NAME.example in the resources.
std::span<const Connector> Connectors();
const Driver& TheDriver();

// Never null. Fails with kNoSuchEntity.
Result<const Connector*> FindConnector(std::string_view name);

// With empty forms, to be filled in.
Result<Link> NewLink(std::string_view connector);
Result<Job> NewJob(const Link& from, const Link& to);

// The names of the inputs.

namespace jdbc {
inline constexpr std::string_view kDriver = "linkConfig.jdbcDriver";
inline constexpr std::string_view kUrl = "linkConfig.connectionString";
inline constexpr std::string_view kUser = "linkConfig.username";
inline constexpr std::string_view kPassword = "linkConfig.password";
inline constexpr std::string_view kFetchSize = "linkConfig.fetchSize";
inline constexpr std::string_view kProperties = "linkConfig.jdbcProperties";
inline constexpr std::string_view kEnclose = "dialect.identifierEnclose";
inline constexpr std::string_view kFromSchema = "fromJobConfig.schemaName";
inline constexpr std::string_view kFromTable = "fromJobConfig.tableName";
inline constexpr std::string_view kSql = "fromJobConfig.sql";
inline constexpr std::string_view kFromColumns = "fromJobConfig.columnList";
inline constexpr std::string_view kPartitionColumn = "fromJobConfig.partitionColumn";
inline constexpr std::string_view kNullKeys = "fromJobConfig.allowNullValueInPartitionColumn";
inline constexpr std::string_view kBoundaryQuery = "fromJobConfig.boundaryQuery";
inline constexpr std::string_view kCheckColumn = "incrementalRead.checkColumn";
inline constexpr std::string_view kLastValue = "incrementalRead.lastValue";
inline constexpr std::string_view kToSchema = "toJobConfig.schemaName";
inline constexpr std::string_view kToTable = "toJobConfig.tableName";
inline constexpr std::string_view kToColumns = "toJobConfig.columnList";
inline constexpr std::string_view kStageTable = "toJobConfig.stageTableName";
inline constexpr std::string_view kClearStage = "toJobConfig.shouldClearStageTable";

// What a job's SQL must hold.
inline constexpr std::string_view kConditions = "${CONDITIONS}";
}  // namespace jdbc

namespace hdfs {
inline constexpr std::string_view kUri = "linkConfig.uri";
inline constexpr std::string_view kConfDir = "linkConfig.confDir";
inline constexpr std::string_view kOverrides = "linkConfig.configOverrides";
inline constexpr std::string_view kInputDirectory = "fromJobConfig.inputDirectory";
inline constexpr std::string_view kFromOverrideNull = "fromJobConfig.overrideNullValue";
inline constexpr std::string_view kFromNull = "fromJobConfig.nullValue";
inline constexpr std::string_view kIncrementalType = "incremental.incrementalType";
inline constexpr std::string_view kLastDate = "incremental.lastImportedDate";
inline constexpr std::string_view kToOverrideNull = "toJobConfig.overrideNullValue";
inline constexpr std::string_view kToNull = "toJobConfig.nullValue";
inline constexpr std::string_view kFormat = "toJobConfig.outputFormat";
inline constexpr std::string_view kCompression = "toJobConfig.compression";
inline constexpr std::string_view kCustomCodec = "toJobConfig.customCompression";
inline constexpr std::string_view kOutputDirectory = "toJobConfig.outputDirectory";
inline constexpr std::string_view kAppend = "toJobConfig.appendMode";
}  // namespace hdfs

inline constexpr std::string_view kExtractors = "throttlingConfig.numExtractors";
inline constexpr std::string_view kLoaders = "throttlingConfig.numLoaders";
inline constexpr std::string_view kExtraJars = "jarConfig.extraJars";

}  // namespace ladle::sqoop2
