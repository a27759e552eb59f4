#include "sqoop2/translation.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "base/confinement.h"
#include "base/strings.h"
#include "sqoop2/answers.h"

namespace ladle::sqoop2 {
namespace {

// As the command line's. Sqoop's ten are an upper limit, and more than one machine has use for.
constexpr int kDefaultExtractors = 4;

// Hadoop has two names for it, and either must beat both of an earlier layer.
constexpr const char* kDefaultFileSystem = "fs.defaultFS";
constexpr const char* kOldDefaultFileSystem = "fs.default.name";

void Lay(Properties layer, Properties& below) {
  if (auto old = layer.extract(kOldDefaultFileSystem))
    layer.emplace(kDefaultFileSystem, old.mapped());
  for (auto& [name, value] : layer) below[name] = std::move(value);
}

Result<Properties> ReadConfDir(const std::filesystem::path& folder) {
  ARROW_RETURN_NOT_OK(CheckReachable(folder));
  std::error_code error;
  std::set<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (entry.path().native().ends_with("-site.xml")) files.insert(entry.path());
  }
  if (error) return Error("cannot read {}: {}; update the link", folder.native(), error.message());
  Properties site;
  for (const std::filesystem::path& file : files) {
    ARROW_RETURN_NOT_OK(ReadHadoopConfiguration(file, site));
  }
  // Such a caller may have written the files.
  if (CurrentReach() == Reach::kRoots)
    std::erase_if(site, [](const auto& setting) { return HasVariable(setting.second); });
  return site;
}

// Gives a name as the catalog has it. Ladle then quotes it in the database's own way.
class Speller {
 public:
  explicit Speller(const Link& link)
      : url_(ToLower(TextIn(link.forms, jdbc::kUrl))),
        enclose_(TextIn(link.forms, jdbc::kEnclose)) {}

  std::string operator()(const std::string& typed) const {
    if (enclose_.empty() || !Trim(enclose_).empty()) return typed;
    const std::string_view name = Trim(typed);
    const bool is_quoted = name.size() >= 2 && name.front() == name.back() &&
                           (name.front() == '"' || name.front() == '`');
    if (is_quoted) return std::string(name.substr(1, name.size() - 2));
    if (url_.starts_with("jdbc:postgresql:")) return ToLower(name);
    return url_.starts_with("jdbc:oracle:") ? ToUpper(name) : std::string(name);
  }

  ListValue operator()(ListValue names) const {
    for (std::string& name : names) name = (*this)(name);
    return names;
  }

 private:
  std::string url_;
  std::string enclose_;
};

std::string WithSqoop1Placeholder(std::string sql) {
  for (size_t at = 0; (at = sql.find(jdbc::kConditions, at)) != sql.npos;)
    sql.replace(at, jdbc::kConditions.size(), "$CONDITIONS");
  return sql;
}

DatabaseInput DatabaseInputOf(const Link& link, const Forms& forms) {
  const Speller spell(link);
  const auto name = [&](std::string_view input) { return spell(TextIn(forms, input)); };
  ReadSpec read = {.split_by = name(jdbc::kPartitionColumn),
                   .boundary_query = TextIn(forms, jdbc::kBoundaryQuery),
                   .keeps_null_keys = IsOn(forms, jdbc::kNullKeys)};
  if (const std::string sql = TextIn(forms, jdbc::kSql); !sql.empty()) {
    read.input = QueryInput{WithSqoop1Placeholder(sql)};
  } else {
    read.input = TableInput{.table = {name(jdbc::kFromSchema), name(jdbc::kFromTable)},
                            .columns = spell(ListIn(forms, jdbc::kFromColumns))};
  }
  if (!name(jdbc::kCheckColumn).empty()) {
    read.incremental = {.column = name(jdbc::kCheckColumn),
                        .last_value = TextIn(forms, jdbc::kLastValue)};
  }
  return {LoginOf(link), std::move(read)};
}

DatabaseOutput DatabaseOutputOf(const Link& link, const Job& job) {
  const Forms& forms = job.to.forms;
  const Speller spell(link);
  const auto name = [&](std::string_view input) { return spell(TextIn(forms, input)); };
  LoadSpec load = {.table = {name(jdbc::kToSchema), name(jdbc::kToTable)},
                   .columns = spell(ListIn(forms, jdbc::kToColumns))};
  if (const std::string stage = name(jdbc::kStageTable); !stage.empty()) {
    // Sqoop's users qualify it, as Sqoop does not.
    load.staging = {stage.find('.') == stage.npos ? load.table.schema : "", stage};
    load.clear_staging = IsOn(forms, jdbc::kClearStage);
  }
  return {LoginOf(link), std::move(load), job.from.connector == kJdbcConnector};
}

sqoop2_files::Csv CsvOf(const Forms& forms, std::string_view is_overridden,
                        std::string_view marker) {
  if (!IsOn(forms, is_overridden)) return {};
  // Java prints a missing string so.
  return {forms.Get<std::string>(marker).value_or("null")};
}

Result<sqoop2_files::SourceSpec> DirectoryInputOf(const Link& link, const Forms& forms) {
  sqoop2_files::SourceSpec source = {.path = TextIn(forms, hdfs::kInputDirectory),
                                     .csv = CsvOf(forms, hdfs::kFromOverrideNull, hdfs::kFromNull)};
  ARROW_ASSIGN_OR_RAISE(source.configuration, ConfigurationOf(link));
  if (TextIn(forms, hdfs::kIncrementalType) == "NEW_FILES")
    source.new_since = {.newest_millis = forms.Get<int64_t>(hdfs::kLastDate)};
  return source;
}

Result<sqoop2_files::TargetSpec> DirectoryOutputOf(const Forms& forms) {
  using sqoop2_files::Container;
  const std::string format = TextIn(forms, hdfs::kFormat);
  sqoop2_files::TargetSpec target = {.path = TextIn(forms, hdfs::kOutputDirectory),
                                     .container = format == "PARQUET_FILE" ? Container::kParquet
                                                  : format == "SEQUENCE_FILE"
                                                      ? Container::kSequenceFile
                                                      : Container::kText,
                                     .csv = CsvOf(forms, hdfs::kToOverrideNull, hdfs::kToNull),
                                     .append = IsOn(forms, hdfs::kAppend)};
  ARROW_ASSIGN_OR_RAISE(target.codec, CodecIn(forms));
  return target;
}

Status SetInput(const Link& link, const Forms& forms, JobSpec& spec) {
  if (link.connector == kJdbcConnector) {
    spec.from = DatabaseInputOf(link, forms);
  } else {
    ARROW_ASSIGN_OR_RAISE(spec.from, DirectoryInputOf(link, forms));
  }
  return Status::OK();
}

}  // namespace

Login LoginOf(const Link& link) {
  Login login = {.url = Secret(TextIn(link.forms, jdbc::kUrl))};
  if (std::string user = TextIn(link.forms, jdbc::kUser); !user.empty())
    login.user = std::move(user);
  if (std::string password = TextIn(link.forms, jdbc::kPassword); !password.empty())
    login.password = Secret(std::move(password));
  for (const auto& [name, value] : MapIn(link.forms, jdbc::kProperties))
    login.parameters.emplace_back(name, Secret(value));
  return login;
}

Result<Properties> ConfigurationOf(const Link& link) {
  Properties configuration;
  if (const std::string folder(Trim(TextIn(link.forms, hdfs::kConfDir))); !folder.empty()) {
    ARROW_ASSIGN_OR_RAISE(Properties site, At("Conf directory", ReadConfDir(folder)));
    Lay(std::move(site), configuration);
  }
  if (std::string uri = TextIn(link.forms, hdfs::kUri); !uri.empty())
    configuration[kDefaultFileSystem] = std::move(uri);
  const MapValue overrides = MapIn(link.forms, hdfs::kOverrides);
  Lay({overrides.begin(), overrides.end()}, configuration);
  return configuration;
}

Result<JobSpec> SpecOf(const Job& job, const Link& from, const Link& to) {
  const std::optional<int64_t> extractors = job.driver.Get<int64_t>(kExtractors);
  const auto loaders = static_cast<int>(job.driver.Get<int64_t>(kLoaders).value_or(0));
  JobSpec spec = {.splits = static_cast<int>(extractors.value_or(kDefaultExtractors))};
  ARROW_RETURN_NOT_OK(SetInput(from, job.from.forms, spec));
  if (to.connector == kJdbcConnector) {
    spec.to = DatabaseOutputOf(to, job);
    return spec;
  }
  ARROW_ASSIGN_OR_RAISE(sqoop2_files::TargetSpec target, DirectoryOutputOf(job.to.forms));
  target.keeps_empty_files = extractors || loaders > 0;
  target.most_writers = spec.splits;
  if (loaders > 0) spec.splits = loaders;
  if (auto* source = std::get_if<sqoop2_files::SourceSpec>(&spec.from)) {
    source->may_give_lines = target.container != sqoop2_files::Container::kParquet &&
                             source->csv.null_marker == target.csv.null_marker;
  }
  spec.to = std::move(target);
  return spec;
}

Result<JobSpec> PreviewSpecOf(const Link& link, const Forms& forms) {
  const bool is_jdbc = link.connector == kJdbcConnector;
  if (is_jdbc && TextIn(forms, jdbc::kFromTable).empty() == TextIn(forms, jdbc::kSql).empty())
    return Error("give either a table's name or SQL");
  if (!is_jdbc && TextIn(forms, hdfs::kInputDirectory).empty())
    return Error("give the input directory");
  JobSpec spec;
  ARROW_RETURN_NOT_OK(SetInput(link, forms, spec));
  if (is_jdbc) {
    std::get<DatabaseInput>(spec.from).read.incremental.reset();
  } else {
    std::get<sqoop2_files::SourceSpec>(spec.from).new_since.reset();
  }
  return spec;
}

}  // namespace ladle::sqoop2
