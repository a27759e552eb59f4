#include "sqoop2/validation.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <limits>
#include <utility>

#include <fmt/ranges.h>

#include "base/confinement.h"
#include "base/strings.h"
#include "files/codec.h"
#include "fs/remote.h"
#include "fs/url.h"
#include "jobs/secrets.h"
#include "sqoop2/answers.h"
#include "sqoop2/link_probe.h"

namespace ladle::sqoop2 {
namespace {

constexpr int64_t kMostWorkers = 1000;

constexpr auto kDriverClasses = std::to_array<std::string_view>({
    "org.postgresql.Driver",
    "com.mysql.jdbc.Driver",
    "com.mysql.cj.jdbc.Driver",
    "org.mariadb.jdbc.Driver",
    "org.sqlite.JDBC",
    "oracle.jdbc.OracleDriver",
    "oracle.jdbc.driver.OracleDriver",
    "com.microsoft.sqlserver.jdbc.SQLServerDriver",
    "net.sourceforge.jtds.jdbc.Driver",
});

bool Contains(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

// Every piece of text in a value.
std::vector<std::string> TextsOf(const InputValue& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return {*text};
  if (const auto* list = std::get_if<ListValue>(&value)) return *list;
  std::vector<std::string> texts;
  if (const auto* map = std::get_if<MapValue>(&value)) {
    for (const auto& [key, entry] : *map) texts.insert(texts.end(), {key, entry});
  }
  return texts;
}

bool HasItsType(const Input& input) {
  switch (input.type) {
    case InputType::kString:
    case InputType::kEnum:
      return std::holds_alternative<std::string>(input.value);
    case InputType::kBoolean:
      return std::holds_alternative<bool>(input.value);
    case InputType::kList:
      return std::holds_alternative<ListValue>(input.value);
    case InputType::kMap:
      return std::holds_alternative<MapValue>(input.value);
    default:
      return std::holds_alternative<int64_t>(input.value);
  }
}

// Gathers the complaints about one Forms.
class Review {
 public:
  explicit Review(const Forms& forms) : forms_(forms) {
    for (const Form& form : forms.forms) {
      for (const Input& input : form.inputs) CheckValue(input);
    }
  }

  const Forms& forms() const { return forms_; }
  std::string Text(std::string_view input) const { return TextIn(forms_, input); }
  bool Has(std::string_view input) const { return !Text(input).empty(); }
  bool IsClean() const { return complaints_.empty(); }

  void Refuse(std::string_view input, std::string message) {
    complaints_[std::string(input)].push_back({Severity::kError, std::move(message)});
  }
  void Warn(std::string_view input, std::string message) {
    complaints_[std::string(input)].push_back({Severity::kWarning, std::move(message)});
  }
  // For a rule of the whole form. The stock shell shows it only under an input.
  void RefuseForm(std::string_view input, const std::string& message) {
    Refuse(input.substr(0, input.find('.')), message);
    Refuse(input, message);
  }

  void Require(std::string_view input) {
    if (!Has(input)) Refuse(input, "Can't be null nor empty");
  }
  void Bound(std::string_view input, int64_t least, int64_t most) {
    const int64_t number = forms_.Get<int64_t>(input).value_or(least);
    if (number < least || number > most)
      Refuse(input, fmt::format("Integer must be in interval: [{},{}]", least, most));
  }

  Complaints Take() { return std::move(complaints_); }

 private:
  void CheckValue(const Input& input) {
    if (input.is_null()) return;
    if (!HasItsType(input))
      return Refuse(input.name, fmt::format("The value must be of type {}", NameOf(input.type)));
    if (input.type == InputType::kEnum && std::ranges::count(input.choices, Text(input.name)) == 0)
      return Refuse(input.name, fmt::format("Choose one of {}", fmt::join(input.choices, ", ")));
    const auto is_text = [](const std::string& text) {
      return IsUtf8(text) && text.find('\0') == text.npos;
    };
    if (!std::ranges::all_of(TextsOf(input.value), is_text))
      Refuse(input.name, "The value must be UTF-8 text, with no NUL character");
  }

  const Forms& forms_;
  Complaints complaints_;
};

void CheckNotMasked(Review& review, std::string_view input) {
  for (const std::string& text : TextsOf(review.forms().Find(input)->value)) {
    if (!Contains(text, kMask)) continue;
    return review.Refuse(input,
                         fmt::format("{} stands for a password, which is kept only while the "
                                     "link's address stays the same; type it in its place",
                                     kMask));
  }
}

void CheckDriverClass(Review& review) {
  const std::string typed(Trim(review.Text(jdbc::kDriver)));
  if (typed.empty() || std::ranges::count(kDriverClasses, typed) > 0) return;
  const std::vector<std::string> known(kDriverClasses.begin(), kDriverClasses.end());
  const std::optional<std::string> nearest = Nearest(typed, known);
  review.Refuse(jdbc::kDriver, nearest
                                   ? fmt::format("Class not found; did you mean {}?", *nearest)
                                   : fmt::format("Class not found; use one of {}, or an odbc: URL",
                                                 fmt::join(known, ", ")));
}

void CheckJdbcLink(Review& review) {
  const std::string url = review.Text(jdbc::kUrl);
  review.Require(jdbc::kDriver);
  if (!url.starts_with("odbc:")) CheckDriverClass(review);
  if (!url.starts_with("jdbc:") && !url.starts_with("odbc:")) {
    review.Refuse(jdbc::kUrl,
                  "String must start with: jdbc:; write it as jdbc:postgresql://HOST:PORT/DATABASE "
                  "or jdbc:mysql://HOST:PORT/DATABASE");
  }
  CheckNotMasked(review, jdbc::kUrl);
  CheckNotMasked(review, jdbc::kProperties);
  review.Bound(jdbc::kFetchSize, 0, std::numeric_limits<int32_t>::max());
  const std::string enclose(Trim(review.Text(jdbc::kEnclose)));
  if (!enclose.empty() && enclose != "\"" && enclose != "`") {
    review.Refuse(jdbc::kEnclose,
                  "Names cannot be enclosed in that; leave it empty for the database's own quotes, "
                  "or type a space for none");
  }
}

void CheckUri(Review& review) {
  const std::string uri = review.Text(hdfs::kUri);
  if (uri.empty()) return;
  const Url url = Url::Parse(uri);
  if (url.scheme.empty() || !Contains(uri, ":/") ||
      uri.find_first_of(" \t\"<>\\^`{|}") != uri.npos) {
    review.RefuseForm(hdfs::kUri,
                      fmt::format("Invalid URI{}. URI must either be null or a valid URI. Write it "
                                  "as hdfs://HOST:PORT, s3a://BUCKET, file:/// or ladle:/",
                                  WithoutPasswords(uri)));
  } else if (!IsRemoteScheme(url.scheme) && url.scheme != "file" && url.scheme != "ladle") {
    review.Warn(hdfs::kUri, fmt::format("There is no {}: file system; use hdfs:, webhdfs:, s3a:, "
                                        "file: or ladle:, or map the address in settings.toml",
                                        url.scheme));
  }
}

void CheckConfDir(Review& review) {
  const std::filesystem::path folder = Trim(review.Text(hdfs::kConfDir));
  if (folder.empty()) return;
  std::error_code unreadable;
  if (const Status reachable = CheckReachable(folder); !reachable.ok()) {
    review.Refuse(hdfs::kConfDir, reachable.message());
  } else if (!std::filesystem::exists(folder, unreadable)) {
    review.Refuse(hdfs::kConfDir,
                  "Directory doesn't exists on Sqoop 2 server machine; name the one that has "
                  "core-site.xml, or leave it empty");
  } else if (!std::filesystem::is_directory(folder, unreadable)) {
    review.Refuse(hdfs::kConfDir, "Path is not a valid directory; name the one that holds it");
  }
}

void CheckHdfsLink(Review& review) {
  CheckConfDir(review);
  CheckNotMasked(review, hdfs::kUri);
  CheckNotMasked(review, hdfs::kOverrides);
  for (const auto& [key, value] : MapIn(review.forms(), hdfs::kOverrides)) {
    if (!HasVariable(value)) continue;
    review.Refuse(hdfs::kOverrides,
                  fmt::format("{} would read the server's own settings; write its value out", key));
  }
  if (review.IsClean()) CheckUri(review);
}

void CheckTableOrSql(Review& review) {
  const bool has_table = review.Has(jdbc::kFromTable);
  if (!review.Has(jdbc::kSql)) {
    if (!has_table)
      review.RefuseForm(jdbc::kFromTable, "Either table name or SQL must be specified");
    return;
  }
  if (has_table) review.RefuseForm(jdbc::kSql, "Both table name and SQL cannot be specified");
  if (review.Has(jdbc::kFromSchema))
    review.RefuseForm(jdbc::kFromSchema, "Both schema name and SQL cannot be specified");
  if (!review.Has(jdbc::kPartitionColumn))
    review.RefuseForm(jdbc::kPartitionColumn, "Partition column is required on query based import");
  if (!ListIn(review.forms(), jdbc::kFromColumns).empty()) {
    review.RefuseForm(jdbc::kFromColumns,
                      "Can't use sql import and specify columnList at the same time");
  }
}

void CheckJdbcFrom(Review& review) {
  if (review.Has(jdbc::kSql) && !Contains(review.Text(jdbc::kSql), jdbc::kConditions)) {
    review.Refuse(jdbc::kSql, fmt::format("String must contain substring: {0}; add WHERE {0}",
                                          jdbc::kConditions));
  }
  if (review.IsClean()) CheckTableOrSql(review);
  if (!review.Has(jdbc::kCheckColumn)) {
    if (review.Has(jdbc::kLastValue))
      review.RefuseForm(jdbc::kLastValue, "Last value can't be filled without check column.");
    return;
  }
  if (!review.Has(jdbc::kLastValue)) {
    review.RefuseForm(jdbc::kLastValue,
                      "Last value is required during incremental read; for all rows, write null");
  }
  if (Contains(review.Text(jdbc::kBoundaryQuery), "?")) {
    review.Refuse(jdbc::kBoundaryQuery,
                  "A boundary query takes no parameters; leave it empty, as the check column "
                  "already bounds the rows");
  }
}

void CheckJdbcTo(Review& review) {
  review.Require(jdbc::kToTable);
  if (review.IsClean() && !review.Has(jdbc::kStageTable) &&
      review.forms().Get<bool>(jdbc::kClearStage)) {
    review.RefuseForm(jdbc::kClearStage,
                      "Should Clear stage table cannot be specified without specifying the name of "
                      "the stage table.");
  }
}

// Unlike a link, a job keeps nothing secret.
void CheckDirectory(Review& review, std::string_view input) {
  review.Require(input);
  if (MaskedFlag(input, review.Text(input)) != review.Text(input))
    review.Refuse(input, "A path cannot hold a password; put it in the link's additional configs");
}

void CheckNullValue(Review& review, std::string_view is_overridden, std::string_view input) {
  const std::string marker = review.Text(input);
  if (!IsOn(review.forms(), is_overridden)) return;
  if (marker.find_first_of(",'\r\n") == marker.npos && !marker.ends_with('\\')) return;
  review.Refuse(input,
                "A comma, a quote, a line break or a backslash at the end would not read back as "
                "one field; choose another null value");
}

void CheckHdfsFrom(Review& review) {
  CheckDirectory(review, hdfs::kInputDirectory);
  CheckNullValue(review, hdfs::kFromOverrideNull, hdfs::kFromNull);
}

void CheckCodec(Review& review) {
  const std::string choice = review.Text(hdfs::kCompression);
  const bool has_custom = !Trim(review.Text(hdfs::kCustomCodec)).empty();
  if (choice == "CUSTOM" && !has_custom)
    return review.RefuseForm(hdfs::kCustomCodec, "Custom compression field is blank.");
  if (choice != "CUSTOM" && has_custom) {
    return review.RefuseForm(
        hdfs::kCustomCodec,
        fmt::format("Custom compression codec should be blank as {} is being used",
                    choice.empty() ? "NONE" : choice));
  }
  const Result<Codec> codec = CodecIn(review.forms());
  if (!codec.ok()) return review.Refuse(hdfs::kCustomCodec, codec.status().message());
  if (review.Text(hdfs::kFormat) == "PARQUET_FILE" &&
      (*codec == Codec::kBzip2 || *codec == Codec::kLzo || *codec == Codec::kLzop)) {
    review.Refuse(hdfs::kCompression,
                  fmt::format("Parquet cannot be written with {}; choose SNAPPY, GZIP, LZ4 or NONE",
                              NameOf(*codec)));
  }
}

void CheckHdfsTo(Review& review) {
  CheckDirectory(review, hdfs::kOutputDirectory);
  CheckNullValue(review, hdfs::kToOverrideNull, hdfs::kToNull);
  if (review.IsClean()) CheckCodec(review);
}

void CheckDriver(Review& review) {
  review.Bound(kExtractors, 1, kMostWorkers);
  review.Bound(kLoaders, 0, kMostWorkers);
  if (!ListIn(review.forms(), kExtraJars).empty())
    review.Warn(kExtraJars, "Ladle runs no Java, so these are not used");
}

Complaints Reviewed(const Forms& forms, void (*check)(Review&)) {
  Review review(forms);
  check(review);
  return review.Take();
}

}  // namespace

Validation Validate(const Link& whole) {
  return {.parts = {Reviewed(whole.forms,
                             whole.connector == kJdbcConnector ? CheckJdbcLink : CheckHdfsLink)}};
}

Validation Validate(const Job& job) {
  return {.parts = {Reviewed(job.from.forms,
                             job.from.connector == kJdbcConnector ? CheckJdbcFrom : CheckHdfsFrom),
                    Reviewed(job.to.forms,
                             job.to.connector == kJdbcConnector ? CheckJdbcTo : CheckHdfsTo),
                    Reviewed(job.driver, CheckDriver)}};
}

Validation ValidateAndConnect(const Link& whole) {
  Validation validation = Validate(whole);
  if (whole.connector != kJdbcConnector || validation.severity() == Severity::kError)
    return validation;
  const Status reached = ListSchemas(whole).status();
  if (reached.ok()) return validation;
  const Complaint warning = {
      Severity::kWarning,
      fmt::format("Can't connect to the database with given credentials: {}", reached.message())};
  validation.parts[0][whole.forms.forms[0].name].push_back(warning);
  validation.parts[0][std::string(jdbc::kUrl)].push_back(warning);
  return validation;
}

Status FirstError(const Link& whole) {
  ARROW_ASSIGN_OR_RAISE(const Connector* connector, FindConnector(whole.connector));
  const Validation validation = Validate(whole);
  for (const auto& [name, complaints] : validation.parts[0]) {
    const auto error = std::ranges::find(complaints, Severity::kError, &Complaint::severity);
    if (error != complaints.end())
      return Error("{}: {}", connector->resources.at(name + ".label"), error->message);
  }
  return Status::OK();
}

}  // namespace ladle::sqoop2
