#include "sqoop2/validation.h"

#include "tests/sqoop2/filled.h"

namespace ladle::sqoop2 {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

// One line for each complaint under an input.
std::string Lines(const Validation& validation) {
  std::string lines;
  for (const Complaints& part : validation.parts) {
    for (const auto& [name, complaints] : part) {
      for (const Complaint& complaint : complaints) {
        if (name.find('.') != name.npos)
          lines += fmt::format("{} {}\n", NameOf(complaint.severity), complaint.message);
      }
    }
  }
  return lines;
}

std::string OfJdbc(Values values) {
  return Lines(ValidateAndConnect(LinkWith(kJdbcConnector, values)));
}
std::string OfHdfs(Values values) {
  return Lines(ValidateAndConnect(LinkWith(kHdfsConnector, values)));
}
std::string OfImport(Values values) {
  return Lines(Validate(JobWith(kJdbcConnector, kHdfsConnector, values)));
}
std::string OfExport(Values values) {
  return Lines(Validate(JobWith(kHdfsConnector, kJdbcConnector, values)));
}

TEST(Sqoop2Validation, AMistypedUrlExplainsItself) {
  EXPECT_THAT(OfJdbc({{jdbc::kUrl, "postgresql://127.0.0.1:1/db"}}),
              StartsWith("ERROR String must start with: jdbc:; write it as"));
  EXPECT_THAT(
      OfJdbc({{jdbc::kUrl, "jdbc:postgres://127.0.0.1:1/db?password=s3cret"}}),
      AllOf(StartsWith("WARNING Can't connect to the database with given credentials: No suitable"),
            HasSubstr("jdbc:postgresql:"), Not(HasSubstr("s3cret"))));
  EXPECT_THAT(OfJdbc({{jdbc::kUrl, "jdbc:mysql:/127.0.0.1:1/db"}}),
              HasSubstr("has no // before the host"));
  EXPECT_THAT(OfJdbc({}), AllOf(StartsWith("WARNING Can't connect"), HasSubstr("127.0.0.1")));
}

TEST(Sqoop2Validation, RefusesALinkThatCannotWork) {
  EXPECT_EQ(OfJdbc({{jdbc::kDriver, {}}}), "ERROR Can't be null nor empty\n");
  EXPECT_EQ(OfJdbc({{jdbc::kDriver, "org.postgresql.driver"}}),
            "ERROR Class not found; did you mean org.postgresql.Driver?\n");
  EXPECT_EQ(OfJdbc({{jdbc::kFetchSize, -1}}),
            "ERROR Integer must be in interval: [0,2147483647]\n");
  EXPECT_THAT(OfJdbc({{jdbc::kEnclose, "'"}}), StartsWith("ERROR Names cannot be enclosed"));
  EXPECT_THAT(OfJdbc({{jdbc::kUser, "\xff"}}), StartsWith("ERROR The value must be UTF-8"));
  EXPECT_EQ(OfJdbc({{jdbc::kUser, true}}), "ERROR The value must be of type STRING\n");

  EXPECT_EQ(OfHdfs({{hdfs::kUri, "hdfs://localhost:1"}, {hdfs::kConfDir, "/"}}), "");
  EXPECT_THAT(OfHdfs({{hdfs::kUri, "localhost:1"}}), StartsWith("ERROR Invalid URIlocalhost:1. "));
  EXPECT_THAT(OfHdfs({{hdfs::kUri, "hfds://localhost:1"}}),
              StartsWith("WARNING There is no hfds:"));
  EXPECT_THAT(OfHdfs({{hdfs::kConfDir, "/no/such"}}), StartsWith("ERROR Directory doesn't exists"));
  for (const char* value : {"${env.HOME}", "${user.name}${fs.s3a.secret.key}"})
    EXPECT_THAT(OfHdfs({{hdfs::kOverrides, MapValue{{"a", value}}}}),
                StartsWith("ERROR a would read"));
}

TEST(Sqoop2Validation, HoldsAJobToSqoopsRules) {
  EXPECT_EQ(OfImport({}) + OfExport({}), "");
  EXPECT_EQ(OfImport({{jdbc::kFromTable, {}}}),
            "ERROR Either table name or SQL must be specified\n");
  EXPECT_THAT(OfImport({{jdbc::kSql, "SELECT 1"}}),
              StartsWith("ERROR String must contain substring: ${CONDITIONS}"));
  EXPECT_EQ(OfImport({{jdbc::kSql, "${CONDITIONS}"},
                      {jdbc::kFromSchema, "s"},
                      {jdbc::kFromColumns, ListValue{"a"}}}),
            "ERROR Can't use sql import and specify columnList at the same time\n"
            "ERROR Partition column is required on query based import\n"
            "ERROR Both schema name and SQL cannot be specified\n"
            "ERROR Both table name and SQL cannot be specified\n");
  EXPECT_THAT(OfImport({{jdbc::kCheckColumn, "id"}}), StartsWith("ERROR Last value is required"));
  EXPECT_THAT(OfImport({{jdbc::kLastValue, "1"}}), StartsWith("ERROR Last value can't be filled"));
  EXPECT_EQ(OfImport({{hdfs::kCompression, "CUSTOM"}}),
            "ERROR Custom compression field is blank.\n");
  EXPECT_THAT(OfImport({{hdfs::kCompression, "GZIP"}, {hdfs::kCustomCodec, "x"}}),
              HasSubstr("should be blank as GZIP is"));
  EXPECT_THAT(OfExport({{jdbc::kClearStage, false}}), StartsWith("ERROR Should Clear stage table"));
  EXPECT_EQ(OfExport({{hdfs::kInputDirectory, ""}}), "ERROR Can't be null nor empty\n");
}

TEST(Sqoop2Validation, RefusesWhatARunCouldNotHonour) {
  EXPECT_THAT(OfImport({{hdfs::kFormat, "PARQUET_FILE"}, {hdfs::kCompression, "BZIP2"}}),
              StartsWith("ERROR Parquet cannot"));
  EXPECT_THAT(OfImport({{hdfs::kCompression, "CUSTOM"}, {hdfs::kCustomCodec, "my.Own"}}),
              StartsWith("ERROR "));
  EXPECT_THAT(OfImport({{hdfs::kFormat, "ORC"}}), StartsWith("ERROR Choose one of TEXT_FILE"));
  EXPECT_THAT(OfImport({{hdfs::kToOverrideNull, true}, {hdfs::kToNull, "a,b"}}),
              StartsWith("ERROR A comma"));
  EXPECT_THAT(OfImport({{hdfs::kOutputDirectory, "s3a://key:secret@b/x"}}),
              StartsWith("ERROR A path cannot hold"));
  EXPECT_THAT(OfImport({{kExtractors, 0}}), StartsWith("ERROR Integer must be in interval: [1,"));
  EXPECT_THAT(OfImport({{kExtraJars, ListValue{"a.jar"}}}), StartsWith("WARNING "));
}

}  // namespace
}  // namespace ladle::sqoop2
