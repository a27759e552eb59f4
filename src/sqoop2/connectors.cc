#include "sqoop2/connectors.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>
#include <vector>

#include <fmt/ranges.h>

#include "base/strings.h"

namespace ladle::sqoop2 {
namespace {

using enum InputType;

// The names, types, sizes, choices and labels are Sqoop's: its client and scripts depend on them.
struct Row {
  std::string_view name;  // Without a dot, it begins a form.
  std::string_view label;
  std::string_view help;
  InputType type = kString;
  int64_t size = -1;
  std::string_view example = {};
  std::string_view validators = {};  // Each is CLASS or CLASS:ARGUMENT, with spaces between.
  std::string_view choices = {};     // With commas between.
  bool is_secret = false;            // For a map: whether some entries are.
};

constexpr std::string_view kSecretKeys = "(?i)(.*(password|key|secret).*)";

// clang-format off
constexpr auto kJdbcLink = std::to_array<Row>({
  {"linkConfig", "Database connection", "Where the database is, and how to log in."},
  {jdbc::kDriver, "Driver class", "The class of the database's JDBC driver. Ladle has its own drivers, and chooses one by the URL.", kString, 128, "org.postgresql.Driver", "NotEmpty ClassAvailable"},
  {jdbc::kUrl, "Connection String", "The JDBC URL of the database.", kString, 2000, "jdbc:postgresql://localhost:5432/shop", "StartsWith:jdbc:"},
  {jdbc::kUser, "Username", "Whom to log in as.", kString, 40},
  {.name = jdbc::kPassword, .label = "Password", .help = "Stored encrypted and never shown. An update that leaves it out keeps it, unless the address or the user changes.", .size = 40, .is_secret = true},
  {jdbc::kFetchSize, "Fetch Size", "Not needed: rows are always streamed.", kInteger, -1, "", "InRange:0,2147483647"},
  {jdbc::kProperties, "Connection Properties", "More of the driver's parameters. They beat those of the URL.", kMap, -1, "sslmode=require"},
  {"dialect", "SQL Dialect", "How names are spelt in SQL."},
  {jdbc::kEnclose, "Identifier enclose", "Leave it empty for the database's own quotes. A space means that names are as in SQL without quotes.", kString, 5},
});

constexpr auto kJdbcFrom = std::to_array<Row>({
  {"fromJobConfig", "Database source", "The table or the query to read."},
  {jdbc::kFromSchema, "Schema name", "The table's schema, if that is not the connection's own.", kString, 50, "public"},
  {jdbc::kFromTable, "Table name", "The table or view to read. Leave it empty to give SQL.", kString, 50, "products"},
  {jdbc::kSql, "SQL statement", "A query to read in place of a table. It must have ${CONDITIONS} where a condition can stand.", kString, 2000, "SELECT id, name FROM products WHERE ${CONDITIONS}", "NullOrContains:${CONDITIONS}"},
  {jdbc::kFromColumns, "Column names", "The table's columns to read, in order. None means all.", kList},
  {jdbc::kPartitionColumn, "Partition column", "Divides a table that has no better way, and is what a boundary query bounds. SQL needs one.", kString, 50, "id"},
  {jdbc::kNullKeys, "Partition column nullable", "Whether rows with NULL in that column are read despite a boundary query. Without one they always are.", kBoolean},
  {jdbc::kBoundaryQuery, "Boundary query", "Gives one row with the lowest and the highest value of that column to read.", kString, 50, "SELECT 1, 1000"},
  {"incrementalRead", "Incremental read", "Reads only the rows that have come since the last run."},
  {jdbc::kCheckColumn, "Check column", "A number, date or timestamp that grows with each new row.", kString, 50, "id"},
  {jdbc::kLastValue, "Last value", "Rows above this value are read, and each run that succeeds moves it on. For all rows, write null.", kString, -1, "0"},
});

constexpr auto kJdbcTo = std::to_array<Row>({
  {"toJobConfig", "Database target", "The table to add the rows to, in one transaction."},
  {jdbc::kToSchema, "Schema name", "The schema of the table and the staging table, if that is not the connection's own.", kString, 50, "public"},
  {jdbc::kToTable, "Table name", "A table that exists.", kString, 2000, "products", "NotEmpty"},
  {jdbc::kToColumns, "Column names", "The columns to fill, in the order of the files' fields. None means all.", kList},
  {jdbc::kStageTable, "Staging table", "An empty table that the rows pass through. A load is all or nothing without one too.", kString, 2000},
  {jdbc::kClearStage, "Clear stage table", "Whether to delete the rows that the staging table has.", kBoolean},
});

constexpr auto kHdfsLink = std::to_array<Row>({
  {"linkConfig", "HDFS cluster", "The file system: HDFS, WebHDFS, S3, this machine's or Ladle's embedded one."},
  {hdfs::kUri, "URI", "Where bare paths lead. Leave it empty for the default of the configuration.", kString, 255, "hdfs://localhost:9000"},
  {hdfs::kConfDir, "Conf directory", "A directory on the server's machine with Hadoop's *-site.xml files.", kString, 255, "/etc/hadoop/conf", "DirectoryExistsValidator"},
  {.name = hdfs::kOverrides, .label = "Additional configs:", .help = "Hadoop's settings, which beat those of the files. Secret ones are stored encrypted and never shown.", .type = kMap, .example = "dfs.replication=2", .is_secret = true},
});

constexpr auto kHdfsFrom = std::to_array<Row>({
  {"fromJobConfig", "Input configuration", "The directory to read."},
  {hdfs::kInputDirectory, "Input directory", "Each file in it may be text, a SequenceFile or Parquet. Subdirectories are not read.", kString, 255, "/data/products", "NotEmpty"},
  {hdfs::kFromOverrideNull, "Override null value", "Whether the files write null otherwise than as NULL.", kBoolean},
  {hdfs::kFromNull, "Null value", "What they then have for it, without quotes.", kString, 255, "\\N"},
  {"incremental", "Incremental import", "Reads only the files that have come since the last run."},
  {hdfs::kIncrementalType, "Incremental type", "NEW_FILES reads each file once.", kEnum, -1, "", "", "NONE,NEW_FILES"},
  {hdfs::kLastDate, "Last imported date", "Files that were changed later are read, and each run that succeeds moves it on. Leave it empty for all files.", kDateTime},
});

constexpr auto kHdfsTo = std::to_array<Row>({
  {"toJobConfig", "Target configuration", "The directory to write, and the format of its files."},
  {hdfs::kToOverrideNull, "Override null value", "Whether to write null otherwise than as NULL.", kBoolean},
  {hdfs::kToNull, "Null value", "What to write for it then, without quotes.", kString, 255, "\\N"},
  {hdfs::kFormat, "File format", "Text, if none is chosen.", kEnum, -1, "", "", "TEXT_FILE,SEQUENCE_FILE,PARQUET_FILE"},
  {hdfs::kCompression, "Compression codec", "DEFAULT is DEFLATE. Parquet has neither BZIP2 nor LZO.", kEnum, -1, "", "", "NONE,DEFAULT,DEFLATE,GZIP,BZIP2,LZO,LZ4,SNAPPY,CUSTOM"},
  {hdfs::kCustomCodec, "Custom codec", "For CUSTOM, the class of one of Hadoop's codecs.", kString, 255, "org.apache.hadoop.io.compress.ZStandardCodec"},
  {hdfs::kOutputDirectory, "Output directory", "It must be missing or empty, unless the job appends.", kString, 255, "/data/products", "NotEmpty"},
  {hdfs::kAppend, "Append mode", "Whether the files join those that are there.", kBoolean},
});

constexpr auto kDriverRows = std::to_array<Row>({
  {"throttlingConfig", "Throttling resources", "How much is done at once."},
  {kExtractors, "Extractors", "The most readers at once, and the number of files if Loaders is empty.", kInteger, -1, "4"},
  {kLoaders, "Loaders", "The number of files to write. A table is always loaded on one connection.", kInteger},
  {"jarConfig", "Classpath configuration", "Only for Sqoop's sake."},
  {kExtraJars, "Extra mapper jars", "Not used, as Ladle runs no Java.", kList},
});
// clang-format on

Input InputOf(const Row& row) {
  Input input = {.name = std::string(row.name), .type = row.type, .size = row.size};
  input.sensitive = row.is_secret && row.type != kMap;
  if (row.is_secret && row.type == kMap) input.sensitive_pattern = kSecretKeys;
  for (const std::string_view choice : SplitOn(row.choices, ',')) {
    if (!choice.empty()) input.choices.emplace_back(choice);
  }
  for (const std::string_view validator : SplitOn(row.validators, ' ')) {
    if (validator.empty()) continue;
    const std::string_view name = validator.substr(0, validator.find(':'));
    input.validators.push_back(
        {fmt::format("org.apache.sqoop.validation.validators.{}", name),
         std::string(validator.substr(std::min(name.size() + 1, validator.size())))});
  }
  return input;
}

struct Declarations {
  Declarations() {
    Add(kJdbcConnector, "jdbc.GenericJdbcConnector", "Generic JDBC Connector", kJdbcLink, kJdbcFrom,
        kJdbcTo);
    Add(kHdfsConnector, "hdfs.HdfsConnector", "HDFS Connector", kHdfsLink, kHdfsFrom, kHdfsTo);
    driver.id = std::ssize(connectors) + 1;
    driver.forms = FormsOf(kDriverRows, FormType::kJob, driver.resources);
  }

  void Add(std::string_view name, std::string_view class_name, std::string_view title,
           std::span<const Row> link, std::span<const Row> from, std::span<const Row> to) {
    Connector connector = {.id = std::ssize(connectors) + 1,
                           .name = std::string(name),
                           .class_name = fmt::format("org.apache.sqoop.connector.{}", class_name),
                           .version = OwnVersion().version};
    connector.resources["connector.name"] = title;
    connector.link_forms = FormsOf(link, FormType::kLink, connector.resources);
    connector.from_forms = FormsOf(from, FormType::kJob, connector.resources);
    connector.to_forms = FormsOf(to, FormType::kJob, connector.resources);
    connectors.push_back(std::move(connector));
  }

  Forms FormsOf(std::span<const Row> rows, FormType type, Resources& resources) {
    Forms forms;
    for (const Row& row : rows) {
      resources[fmt::format("{}.label", row.name)] = row.label;
      resources[fmt::format("{}.help", row.name)] = row.help;
      if (!row.example.empty()) resources[fmt::format("{}.example", row.name)] = row.example;
      if (row.name.find('.') == row.name.npos) {
        forms.forms.push_back({.id = ++last_form, .name = std::string(row.name), .type = type});
      } else {
        forms.forms.back().inputs.emplace_back(InputOf(row)).id = ++last_input;
      }
    }
    return forms;
  }

  std::vector<Connector> connectors;
  Driver driver;
  int64_t last_form = 0;
  int64_t last_input = 0;
};

const Declarations& Declared() {
  static const Declarations declarations;
  return declarations;
}

}  // namespace

std::span<const Connector> Connectors() { return Declared().connectors; }

const Driver& TheDriver() { return Declared().driver; }

Result<const Connector*> FindConnector(std::string_view name) {
  const auto found = std::ranges::find(Connectors(), name, &Connector::name);
  if (found != Connectors().end()) return &*found;
  return Failure(
      ErrorCode::kNoSuchEntity,
      fmt::format("Connector: {} doesn't exist; use {}", name,
                  fmt::join(Connectors() | std::views::transform(&Connector::name), " or ")));
}

Result<Link> NewLink(std::string_view connector) {
  ARROW_ASSIGN_OR_RAISE(const Connector* found, FindConnector(connector));
  return Link{.connector = found->name, .forms = found->link_forms};
}

Result<Job> NewJob(const Link& from, const Link& to) {
  ARROW_ASSIGN_OR_RAISE(const Connector* source, FindConnector(from.connector));
  ARROW_ASSIGN_OR_RAISE(const Connector* target, FindConnector(to.connector));
  return Job{.from = {from.name, from.connector, *source->from_forms},
             .to = {to.name, to.connector, *target->to_forms},
             .driver = TheDriver().forms};
}

}  // namespace ladle::sqoop2
