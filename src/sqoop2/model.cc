#include "sqoop2/model.h"

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <utility>

#include "base/regex.h"
#include "base/secret_names.h"
#include "base/version.h"

namespace ladle::sqoop2 {
namespace {

constexpr std::string_view kRevisionPrefix = "ladle-";

// Each in the order of its enum.
constexpr std::array kInputTypes = {"STRING",   "INTEGER", "LONG", "BOOLEAN",
                                    "DATETIME", "ENUM",    "LIST", "MAP"};
constexpr std::array kFormTypes = {"LINK", "JOB"};
constexpr std::array kSeverities = {"OK", "WARNING", "ERROR"};
constexpr std::array kRunStates = {"BOOTING", "FAILURE_ON_SUBMIT", "RUNNING",       "SUCCEEDED",
                                   "FAILED",  "UNKNOWN",           "NEVER_EXECUTED"};

std::span<const char* const> NamesOf(InputType) { return kInputTypes; }
std::span<const char* const> NamesOf(FormType) { return kFormTypes; }
std::span<const char* const> NamesOf(Severity) { return kSeverities; }
std::span<const char* const> NamesOf(RunState) { return kRunStates; }

std::pair<const char*, const char*> NameAndMeaning(ErrorCode code) {
  switch (code) {
    case ErrorCode::kOther:
      break;
    case ErrorCode::kUnsupportedMethod:
      return {"SERVER_0002", "Unsupported HTTP method"};
    case ErrorCode::kInvalidRequest:
      return {"SERVER_0003", "Invalid HTTP request"};
    case ErrorCode::kNoSuchEntity:
      return {"SERVER_0006", "Entity requested doesn't exist"};
    case ErrorCode::kInvalidJson:
      return {"SERIALIZATION_002", "Invalid JSON"};
    case ErrorCode::kMissingKey:
      return {"SERIALIZATION_003", "Required key field is missing"};
    case ErrorCode::kWrongType:
      return {"SERIALIZATION_004", "Invalid type for key"};
    case ErrorCode::kAlreadyRunning:
      return {"DRIVER_0002", "Given job is already running"};
    case ErrorCode::kNotRunning:
      return {"DRIVER_0003", "Given job is not running"};
    case ErrorCode::kJobDisabled:
      return {"DRIVER_0009", "Job has been disabled. Cannot submit this job."};
    case ErrorCode::kLinkDisabled:
      return {"DRIVER_0010", "Link for this job has been disabled. Cannot submit this job."};
    case ErrorCode::kLinkInUse:
      return {"JDBCREPO_0021", "Given link name is in use"};
    case ErrorCode::kJobInUse:
      return {"JDBCREPO_0022", "Given job id is in use"};
    case ErrorCode::kCannotCreateLink:
      return {"COMMON_0016", "Unable to create new link data"};
    case ErrorCode::kCannotCreateJob:
      return {"COMMON_0023", "Unable to create new job data"};
    case ErrorCode::kInvalidDirectory:
      return {"GENERIC_HDFS_CONNECTOR_0007", "Invalid input/output directory"};
    case ErrorCode::kCannotFetchSchema:
      return {"GENERIC_JDBC_CONNECTOR_0016", "Can't fetch schema"};
    case ErrorCode::kStageNotEmpty:
      return {"GENERIC_JDBC_CONNECTOR_0017", "The stage table is not empty."};
    case ErrorCode::kNotAuthorized:
      return {"AUTH_0014", "Authorization exception"};
  }
  return {"CORE_0000", "The request failed"};
}

struct CodeDetail final : arrow::StatusDetail {
  explicit CodeDetail(ErrorCode of) : code(of) {}
  const char* type_id() const override { return "ladle::sqoop2::ErrorCode"; }
  std::string ToString() const override { return NameAndMeaning(code).first; }

  ErrorCode code;
};

bool IsSameInput(const Input& a, const Input& b) {
  return a.name == b.name && a.type == b.type && a.size == b.size && a.choices == b.choices;
}

bool IsSameForm(const Form& a, const Form& b) {
  return a.name == b.name && std::ranges::equal(a.inputs, b.inputs, IsSameInput);
}

}  // namespace

const Input* Forms::Find(std::string_view input) const {
  for (const Form& form : forms) {
    const auto found = std::ranges::find(form.inputs, input, &Input::name);
    if (found != form.inputs.end()) return &*found;
  }
  return nullptr;
}

Input* Forms::Find(std::string_view input) {
  return const_cast<Input*>(std::as_const(*this).Find(input));
}

bool IsSecretEntry(const Input& map, std::string_view key) {
  if (IsSecretName(key)) return true;
  if (map.sensitive_pattern.empty()) return false;
  auto whole = Regex::Compile(fmt::format("\\A(?:{})\\z", map.sensitive_pattern));
  if (!whole.ok()) return true;
  whole->Start(key);
  return whole->Find().ValueOr(true);
}

Forms WithoutSecrets(Forms forms) {
  for (Form& form : forms.forms) {
    for (Input& input : form.inputs) {
      if (input.sensitive) input.value = {};
      auto* entries = std::get_if<MapValue>(&input.value);
      if (entries == nullptr) continue;
      for (auto& [key, value] : *entries) {
        if (IsSecretEntry(input, key)) value.clear();
      }
    }
  }
  return forms;
}

std::optional<Forms> WithValuesOf(Forms declared, const Forms& posted) {
  if (!std::ranges::equal(declared.forms, posted.forms, IsSameForm)) return std::nullopt;
  for (Form& form : declared.forms) {
    for (Input& input : form.inputs) input.value = posted.Find(input.name)->value;
  }
  return declared;
}

Severity Validation::severity() const {
  Severity worst = Severity::kOk;
  for (const Complaints& part : parts) {
    for (const auto& [about, complaints] : part) {
      for (const Complaint& complaint : complaints) worst = std::max(worst, complaint.severity);
    }
  }
  return worst;
}

bool IsRunning(RunState state) {
  return state == RunState::kBooting || state == RunState::kRunning;
}

bool IsFailure(RunState state) {
  return state == RunState::kFailed || state == RunState::kFailureOnSubmit ||
         state == RunState::kUnknown;
}

VersionInfo OwnVersion() {
  return {.version = "1.99.7",
          .revision = fmt::format("{}{}", kRevisionPrefix, Version()),
          .build_date = "an unrecorded date",
          .user = "ladle",
          .api_versions = {"v1"}};
}

bool IsLadle(const VersionInfo& server) { return server.revision.starts_with(kRevisionPrefix); }

std::string_view NameOf(InputType type) { return kInputTypes[static_cast<size_t>(type)]; }
std::string_view NameOf(FormType type) { return kFormTypes[static_cast<size_t>(type)]; }
std::string_view NameOf(Severity severity) { return kSeverities[static_cast<size_t>(severity)]; }
std::string_view NameOf(RunState state) { return kRunStates[static_cast<size_t>(state)]; }

template <typename Enum>
std::optional<Enum> Named(std::string_view name) {
  const auto names = NamesOf(Enum{});
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

template std::optional<InputType> Named(std::string_view);
template std::optional<FormType> Named(std::string_view);
template std::optional<Severity> Named(std::string_view);
template std::optional<RunState> Named(std::string_view);

Status Failure(ErrorCode code, std::string message) {
  return {arrow::StatusCode::Invalid, std::move(message), std::make_shared<CodeDetail>(code)};
}

ErrorCode CodeOf(const Status& failure) {
  const auto* detail = dynamic_cast<const CodeDetail*>(failure.detail().get());
  return detail != nullptr ? detail->code : ErrorCode::kOther;
}

std::string Exception::ToString() const {
  if (code.empty()) return message;
  return fmt::format("{}:{}{}{}", code, code_message, message.empty() ? "" : " - ", message);
}

Exception ExceptionOf(const Status& failure) {
  const auto [name, meaning] = NameAndMeaning(CodeOf(failure));
  return {.code = name, .code_message = meaning, .message = failure.message()};
}

}  // namespace ladle::sqoop2
