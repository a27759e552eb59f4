// Sqoop 2's things, as plain values. A connector declares forms made of inputs. A link fills a
// connector's link forms. A job joins two links, and fills their job forms and the driver's. A
// submission is one run of a job. Times are milliseconds since 1970.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/status.h"

namespace ladle::sqoop2 {

// The id of what has not been saved.
constexpr int64_t kNoId = -1;

enum class InputType { kString, kInteger, kLong, kBoolean, kDateTime, kEnum, kList, kMap };

using ListValue = std::vector<std::string>;
using MapValue = std::map<std::string, std::string>;
// Null; text, or the name of a choice; an integer of either width, or a time; and so on.
using InputValue = std::variant<std::monostate, std::string, int64_t, bool, ListValue, MapValue>;

// Only a description: clients never run one.
struct Validator {
  std::string class_name;
  std::string argument;

  bool operator==(const Validator&) const = default;
};

struct Input {
  int64_t id = kNoId;
  std::string name;  // With its form's, as in "linkConfig.uri".
  InputType type = InputType::kString;
  bool sensitive = false;
  int64_t size = -1;                 // Of a kString, in characters. -1 for any.
  std::vector<std::string> choices;  // Of a kEnum.
  std::string sensitive_pattern;     // Of a kMap: a regular expression for the keys of secrets.
  std::string editable = "ANY";
  std::string overrides;
  std::vector<Validator> validators;
  InputValue value;

  bool is_null() const { return std::holds_alternative<std::monostate>(value); }
  bool operator==(const Input&) const = default;
};

enum class FormType { kLink, kJob };

// What Sqoop calls a config.
struct Form {
  int64_t id = kNoId;
  std::string name;
  FormType type = FormType::kJob;
  std::vector<Input> inputs;
  std::vector<Validator> validators;

  bool operator==(const Form&) const = default;
};

struct Forms {
  std::vector<Form> forms;
  std::vector<Validator> validators;

  const Input* Find(std::string_view input) const;
  Input* Find(std::string_view input);

  // Nothing if it is null, or there is no such input. `T` is one of InputValue's.
  template <typename T>
  std::optional<T> Get(std::string_view input) const {
    const Input* found = Find(input);
    const T* value = found != nullptr ? std::get_if<T>(&found->value) : nullptr;
    return value != nullptr ? std::optional<T>(*value) : std::nullopt;
  }

  bool operator==(const Forms&) const = default;
};

// Whether this entry of a kMap holds a secret, by the input's pattern or by the look of its key.
bool IsSecretEntry(const Input& map, std::string_view key);

// As a server answers: sensitive inputs are null, and the secret entries of maps are blank.
Forms WithoutSecrets(Forms forms);

// `declared` with the values of `posted`, so that a caller has no say in what is sensitive.
// Nothing unless both have the same forms and inputs in order, with the same sizes and choices.
std::optional<Forms> WithValuesOf(Forms declared, const Forms& posted);

// Holds NAME.label and NAME.help for each form and input.
using Resources = std::map<std::string, std::string, std::less<>>;

struct Connector {
  int64_t id = kNoId;
  std::string name;
  std::string class_name;
  std::string version;
  Forms link_forms;
  // Nothing for a direction that it lacks.
  std::optional<Forms> from_forms;
  std::optional<Forms> to_forms;
  Resources resources;

  bool operator==(const Connector&) const = default;
};

struct Driver {
  int64_t id = kNoId;
  std::string version = "1";
  Forms forms;
  Resources resources;

  bool operator==(const Driver&) const = default;
};

struct Audit {
  std::optional<std::string> creation_user;
  int64_t creation_date = 0;
  std::optional<std::string> update_user;
  int64_t update_date = 0;

  bool operator==(const Audit&) const = default;
};

struct Link {
  int64_t id = kNoId;
  std::string name;
  bool enabled = true;
  Audit audit;
  std::string connector;
  Forms forms;

  bool operator==(const Link&) const = default;
};

struct JobEnd {
  std::string link;
  std::string connector;
  Forms forms;

  bool operator==(const JobEnd&) const = default;
};

struct Job {
  int64_t id = kNoId;
  std::string name;
  bool enabled = true;
  Audit audit;
  JobEnd from;
  JobEnd to;
  Forms driver;

  bool operator==(const Job&) const = default;
};

// In rising order. A kWarning is saved, and a kError is not.
enum class Severity { kOk, kWarning, kError };

struct Complaint {
  Severity severity = Severity::kError;
  std::string message;

  bool operator==(const Complaint&) const = default;
};

// About one Forms, by the name of a form or an input. The stock shell shows only an input's.
using Complaints = std::map<std::string, std::vector<Complaint>, std::less<>>;

struct Validation {
  std::vector<Complaints> parts;    // One for a link. For a job: FROM, TO and the driver.
  std::optional<std::string> name;  // Of what was created.

  Severity severity() const;
  bool operator==(const Validation&) const = default;
};

struct SchemaColumn {
  std::string name;
  std::string type;  // Sqoop's name, such as TEXT, FIXED_POINT or DATE_TIME.
  bool nullable = true;
  // Each of these goes on the wire only for the types that it concerns.
  std::optional<int64_t> char_size;  // TEXT, BINARY, BLOB
  int64_t byte_size = 0;             // FIXED_POINT, FLOATING_POINT
  bool is_signed = true;             // FIXED_POINT
  std::optional<int64_t> precision;  // DECIMAL
  std::optional<int64_t> scale;      // DECIMAL
  bool has_fraction = true;          // TIME, DATE_TIME
  bool has_timezone = false;         // DATE_TIME
  int64_t jdbc_type = 0;             // UNKNOWN

  bool operator==(const SchemaColumn&) const = default;
};

// One with no name and no columns is that of an end which has none, such as a directory.
struct WireSchema {
  std::string name;
  int64_t created = 0;
  std::optional<std::string> note;
  std::vector<SchemaColumn> columns;

  bool operator==(const WireSchema&) const = default;
};

enum class RunState {
  kBooting,
  kFailureOnSubmit,
  kRunning,
  kSucceeded,
  kFailed,
  kUnknown,
  kNeverExecuted,
};

bool IsRunning(RunState state);
bool IsFailure(RunState state);

// By group, and then by name.
using Counters = std::map<std::string, std::map<std::string, int64_t>>;
// The group of ROWS_READ and ROWS_WRITTEN.
constexpr const char* kSqoopCounters = "org.apache.sqoop.submission.counter.SqoopCounters";

struct Submission {
  std::string job;
  RunState state = RunState::kNeverExecuted;
  double progress = -1;  // From 0 to 1 while it runs, if that is known.
  std::optional<std::string> creation_user;
  std::optional<int64_t> creation_date;
  std::optional<std::string> update_user;
  std::optional<int64_t> update_date;
  std::optional<std::string> external_id;
  std::optional<std::string> external_link;
  std::optional<std::string> error_summary;
  std::optional<std::string> error_details;
  std::optional<Counters> counters;
  std::optional<WireSchema> from_schema;
  std::optional<WireSchema> to_schema;

  bool operator==(const Submission&) const = default;
};

struct VersionInfo {
  std::string version;
  std::string revision;
  std::string build_date;
  std::string user;
  std::string source_url;
  std::vector<std::string> api_versions;

  bool operator==(const VersionInfo&) const = default;
};

// The release of Sqoop 2 that Ladle stands in for, with Ladle's own as the revision.
VersionInfo OwnVersion();
bool IsLadle(const VersionInfo& server);

// The names that the wire and the shell use, such as DATETIME, LINK, WARNING and NEVER_EXECUTED.
std::string_view NameOf(InputType type);
std::string_view NameOf(FormType type);
std::string_view NameOf(Severity severity);
std::string_view NameOf(RunState state);
// For those four enums.
template <typename Enum>
std::optional<Enum> Named(std::string_view name);

enum class ErrorCode {
  kOther,              // CORE_0000
  kUnsupportedMethod,  // SERVER_0002
  kInvalidRequest,     // SERVER_0003
  kNoSuchEntity,       // SERVER_0006
  kInvalidJson,        // SERIALIZATION_002
  kMissingKey,         // SERIALIZATION_003
  kWrongType,          // SERIALIZATION_004
  kAlreadyRunning,     // DRIVER_0002
  kNotRunning,         // DRIVER_0003
  kJobDisabled,        // DRIVER_0009
  kLinkDisabled,       // DRIVER_0010
  kLinkInUse,          // JDBCREPO_0021
  kJobInUse,           // JDBCREPO_0022
  kCannotCreateLink,   // COMMON_0016
  kCannotCreateJob,    // COMMON_0023
  kInvalidDirectory,   // GENERIC_HDFS_CONNECTOR_0007
  kCannotFetchSchema,  // GENERIC_JDBC_CONNECTOR_0016
  kStageNotEmpty,      // GENERIC_JDBC_CONNECTOR_0017
  kNotAuthorized,      // AUTH_0014
};

// A failure that knows its code. The code survives At().
Status Failure(ErrorCode code, std::string message);
// kOther for a failure that has none.
ErrorCode CodeOf(const Status& failure);

struct StackFrame {
  std::string class_name;
  std::string method;
  std::string file;
  int64_t line = 0;

  bool operator==(const StackFrame&) const = default;
};

// A failure as it travels.
struct Exception {
  std::string class_name = "org.apache.sqoop.common.SqoopException";
  std::string code;          // Empty for an exception that is not Sqoop's.
  std::string code_message;  // What the code means.
  std::string message;
  std::vector<StackFrame> stack;

  // "CODE:What it means - message", as Sqoop's users see it.
  std::string ToString() const;
  bool operator==(const Exception&) const = default;
};

Exception ExceptionOf(const Status& failure);

}  // namespace ladle::sqoop2
