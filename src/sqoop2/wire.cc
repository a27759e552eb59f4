#include "sqoop2/wire.h"

#include <algorithm>
#include <cmath>
#include <type_traits>
#include <utility>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "base/strings.h"
#include "net/http.h"
#include "values/numbers.h"

namespace ladle::sqoop2 {
namespace {

using Json = nlohmann::json;

template <typename T>
constexpr bool kIsList = false;
template <typename T>
constexpr bool kIsList<std::vector<T>> = true;
template <typename T>
concept IsMap = requires { typename T::mapped_type; };
template <typename T>
constexpr bool kIsOptional = false;
template <typename T>
constexpr bool kIsOptional<std::optional<T>> = true;

// One JSON object, which a Describe() either fills or reads. The first fault in reading is kept,
// and what is read after it does not matter.
class Fields {
 public:
  Fields(Json& object, Status* fault) : object_(object), fault_(fault) {}

  bool is_reading() const { return fault_ != nullptr; }
  bool is_empty() const { return object_.empty(); }

  template <typename T>
  void Required(const char* key, T& value) {
    if (!is_reading()) {
      object_[key] = Write(value);
    } else if (const auto found = object_.find(key); found != object_.end()) {
      Read(*found, key, value, fault_);
    } else if (fault_->ok()) {
      *fault_ = Failure(ErrorCode::kMissingKey, fmt::format("Key: {}", key));
    }
  }

  // Always written, since the Java client wants it. When it is missing or null, `value` stays.
  template <typename T>
  void Usual(const char* key, T& value) {
    if (!is_reading() || Has(key)) Required(key, value);
  }

  // Left out when there is none.
  template <typename T>
  void Optional(const char* key, std::optional<T>& value) {
    if (is_reading() || value) Usual(key, value);
  }

  void Refuse(std::string_view key, std::string_view wanted) { Refuse(key, wanted, fault_); }

  template <typename T>
  static Json Write(T& value);
  template <typename T>
  static void Read(Json& json, std::string_view key, T& value, Status* fault);

 private:
  bool Has(const char* key) const { return object_.contains(key) && !object_[key].is_null(); }

  static void Refuse(std::string_view key, std::string_view wanted, Status* fault) {
    if (!fault->ok()) return;
    *fault = Failure(ErrorCode::kWrongType, fmt::format("Key: {} must be {}", key, wanted));
  }

  Json& object_;
  Status* fault_;  // Null while writing.
};

std::string TextOf(const InputValue& value) {
  if (const auto* number = std::get_if<int64_t>(&value)) return std::to_string(*number);
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  if (const auto* text = std::get_if<std::string>(&value)) return FormEncode(*text);
  ListValue items = std::get<ListValue>(value);
  for (std::string& item : items) item = FormEncode(item);
  return fmt::to_string(fmt::join(items, "&"));
}

std::optional<ListValue> ListFrom(std::string_view text) {
  ListValue items;
  if (text.empty()) return items;
  for (const std::string_view encoded : SplitOn(text, '&')) {
    auto item = FormDecode(encoded);
    if (!item) return std::nullopt;
    items.push_back(std::move(*item));
  }
  return items;
}

std::optional<InputValue> ValueFrom(const Input& input, const std::string& text) {
  if (input.type == InputType::kString) return FormDecode(text);
  if (input.type == InputType::kList) return ListFrom(text);
  if (text.empty()) return InputValue();
  if (input.type == InputType::kEnum) {
    if (std::ranges::find(input.choices, text) == input.choices.end()) return std::nullopt;
    return text;
  }
  if (input.type == InputType::kBoolean) {
    if (EqualsIgnoringCase(text, "true")) return true;
    if (EqualsIgnoringCase(text, "false")) return false;
    return std::nullopt;
  }
  const auto number = ParseInteger(text);
  if (number && input.type == InputType::kInteger && !std::in_range<int32_t>(*number)) return {};
  return number;
}

std::string Wanted(const Input& input) {
  switch (input.type) {
    case InputType::kEnum:
      return fmt::format("one of {}", fmt::join(input.choices, ", "));
    case InputType::kBoolean:
      return R"("true" or "false")";
    case InputType::kInteger:
      return "the digits of a 32-bit integer";
    case InputType::kLong:
      return "the digits of a 64-bit integer";
    case InputType::kDateTime:
      return "the digits of the milliseconds since 1970";
    default:
      return "form-encoded, with %25 for a %";
  }
}

void DescribeValue(Fields& fields, Input& input) {
  if (input.type == InputType::kMap) {
    std::optional<MapValue> entries;
    if (auto* held = std::get_if<MapValue>(&input.value)) entries = *held;
    fields.Optional("value", entries);
    if (entries) input.value = std::move(*entries);
    return;
  }
  std::optional<std::string> text;
  if (!input.is_null()) text = TextOf(input.value);
  fields.Optional("value", text);
  if (!fields.is_reading() || !text) return;
  if (auto value = ValueFrom(input, *text)) {
    input.value = std::move(*value);
  } else {
    fields.Refuse(fmt::format("value of {}", Shown(input.name)), Wanted(input));
  }
}

void Describe(Fields& fields, Validator& validator) {
  fields.Required("validator-class", validator.class_name);
  fields.Usual("validator-str-arg", validator.argument);
}

void Describe(Fields& fields, Input& input) {
  fields.Usual("id", input.id);
  fields.Required("name", input.name);
  fields.Required("type", input.type);
  fields.Usual("sensitive", input.sensitive);
  fields.Usual("editable", input.editable);
  fields.Usual("overrides", input.overrides);
  fields.Usual("validators", input.validators);
  if (input.type == InputType::kString) fields.Required("size", input.size);
  if (input.type == InputType::kMap) fields.Usual("sensitive-pattern", input.sensitive_pattern);
  if (input.type == InputType::kEnum) {
    std::string joined = fmt::to_string(fmt::join(input.choices, ","));
    fields.Required("values", joined);
    const auto choices = SplitOn(joined, ',');
    input.choices.assign(choices.begin(), choices.end());
  }
  DescribeValue(fields, input);
}

void Describe(Fields& fields, Form& form) {
  fields.Usual("id", form.id);
  fields.Required("name", form.name);
  fields.Required("type", form.type);
  fields.Required("inputs", form.inputs);
  fields.Usual("validators", form.validators);
}

void Describe(Fields& fields, Forms& forms) {
  fields.Required("configs", forms.forms);
  fields.Usual("validators", forms.validators);
}

struct Directions {
  std::optional<Forms>& from;
  std::optional<Forms>& to;
};

void Describe(Fields& fields, Directions& directions) {
  fields.Optional("FROM", directions.from);
  fields.Optional("TO", directions.to);
}

void Describe(Fields& fields, Connector& connector) {
  fields.Required("id", connector.id);
  fields.Required("name", connector.name);
  fields.Required("class", connector.class_name);
  fields.Required("version", connector.version);
  fields.Required("link-config", connector.link_forms);
  Directions directions = {connector.from_forms, connector.to_forms};
  fields.Required("job-config", directions);
  fields.Usual("all-config-resources", connector.resources);
}

void Describe(Fields& fields, Driver& driver) {
  fields.Required("id", driver.id);
  fields.Required("version", driver.version);
  fields.Required("job-config", driver.forms);
  fields.Usual("all-config-resources", driver.resources);
}

template <typename Saved>
void DescribeSaved(Fields& fields, Saved& saved) {
  fields.Usual("id", saved.id);
  fields.Required("name", saved.name);
  fields.Usual("enabled", saved.enabled);
  fields.Usual("creation-user", saved.audit.creation_user);
  fields.Usual("creation-date", saved.audit.creation_date);
  fields.Usual("update-user", saved.audit.update_user);
  fields.Usual("update-date", saved.audit.update_date);
}

void Describe(Fields& fields, Link& link) {
  DescribeSaved(fields, link);
  fields.Required("connector-name", link.connector);
  fields.Required("link-config-values", link.forms);
}

void Describe(Fields& fields, Job& job) {
  DescribeSaved(fields, job);
  fields.Required("from-link-name", job.from.link);
  fields.Required("to-link-name", job.to.link);
  fields.Required("from-connector-name", job.from.connector);
  fields.Required("to-connector-name", job.to.connector);
  fields.Required("from-config-values", job.from.forms);
  fields.Required("to-config-values", job.to.forms);
  fields.Required("driver-config-values", job.driver);
}

void Describe(Fields& fields, Complaint& complaint) {
  fields.Required("status", complaint.severity);
  fields.Usual("message", complaint.message);
}

void Describe(Fields& fields, Validation& validation) {
  fields.Required("validation-result", validation.parts);
  fields.Optional("name", validation.name);
}

void Describe(Fields& fields, SchemaColumn& column) {
  fields.Required("name", column.name);
  fields.Required("type", column.type);
  fields.Usual("nullable", column.nullable);
  const std::string& type = column.type;
  if (type == "TEXT" || type == "BINARY" || type == "BLOB") {
    fields.Usual("charSize", column.char_size);
  }
  if (type.ends_with("_POINT")) fields.Usual("byteSize", column.byte_size);
  if (type == "FIXED_POINT") fields.Usual("signed", column.is_signed);
  if (type == "DECIMAL") {
    fields.Optional("precision", column.precision);
    fields.Optional("scale", column.scale);
  }
  if (type.ends_with("TIME")) fields.Usual("fraction", column.has_fraction);
  if (type == "DATE_TIME") fields.Usual("timezone", column.has_timezone);
  if (type == "UNKNOWN") fields.Usual("jdbc-type", column.jdbc_type);
}

void Describe(Fields& fields, WireSchema& schema) {
  if (fields.is_reading() ? fields.is_empty() : schema == WireSchema()) return;
  fields.Required("name", schema.name);
  fields.Usual("created", schema.created);
  fields.Optional("note", schema.note);
  fields.Required("columns", schema.columns);
}

void Describe(Fields& fields, Submission& submission) {
  fields.Required("job-name", submission.job);
  fields.Required("status", submission.state);
  fields.Usual("progress", submission.progress);
  fields.Optional("creation-user", submission.creation_user);
  fields.Optional("creation-date", submission.creation_date);
  // Misspelt on purpose: that is what the Java client looks for.
  fields.Optional("last-udpate-user", submission.update_user);
  fields.Optional("last-update-date", submission.update_date);
  fields.Optional("external-id", submission.external_id);
  fields.Optional("external-link", submission.external_link);
  fields.Optional("error-summary", submission.error_summary);
  fields.Optional("error-details", submission.error_details);
  fields.Optional("counters", submission.counters);
  fields.Optional("from-schema", submission.from_schema);
  fields.Optional("to-schema", submission.to_schema);
}

void Describe(Fields& fields, VersionInfo& version) {
  fields.Required("build-version", version.version);
  fields.Required("source-revision", version.revision);
  fields.Required("build-date", version.build_date);
  fields.Required("user", version.user);
  fields.Usual("source-url", version.source_url);
  fields.Required("api-versions", version.api_versions);
}

void Describe(Fields& fields, StackFrame& frame) {
  fields.Usual("class", frame.class_name);
  fields.Usual("method", frame.method);
  fields.Usual("file", frame.file);
  fields.Usual("line", frame.line);
}

void Describe(Fields& fields, Exception& exception) {
  fields.Required("class", exception.class_name);
  if (fields.is_reading() || !exception.code.empty()) {
    fields.Usual("error-code", exception.code);
    fields.Usual("error-code-message", exception.code_message);
  }
  fields.Usual("message", exception.message);
  fields.Usual("stack-trace", exception.stack);
}

// A body that is a list under one key.
template <typename T>
struct Listing {
  const char* key;
  std::vector<T> items;
};

template <typename T>
void Describe(Fields& fields, Listing<T>& listing) {
  fields.Required(listing.key, listing.items);
}

template <typename T>
Json Fields::Write(T& value) {
  if constexpr (kIsOptional<T>) {
    return value ? Write(*value) : Json();
  } else if constexpr (std::is_enum_v<T>) {
    return NameOf(value);
  } else if constexpr (std::is_same_v<T, double>) {
    return std::isfinite(value) ? value : -1.0;
  } else if constexpr (std::is_integral_v<T> || std::is_same_v<T, std::string>) {
    return value;
  } else if constexpr (kIsList<T>) {
    Json list = Json::array();
    for (auto& item : value) list.push_back(Write(item));
    return list;
  } else {
    Json object = Json::object();
    if constexpr (IsMap<T>) {
      for (auto& [key, item] : value) object[key] = Write(item);
    } else {
      Fields fields(object, nullptr);
      Describe(fields, value);
    }
    return object;
  }
}

template <typename T>
void Fields::Read(Json& json, std::string_view key, T& value, Status* fault) {
  if (!fault->ok()) return;
  if constexpr (kIsOptional<T>) {
    if (!json.is_null()) Read(json, key, value.emplace(), fault);
  } else if constexpr (std::is_enum_v<T>) {
    const auto named = Named<T>(json.is_string() ? json.get<std::string>() : "");
    if (!named) return Refuse(key, fmt::format("a name such as {}", NameOf(T{})), fault);
    value = *named;
  } else if constexpr (std::is_same_v<T, double>) {
    if (!json.is_number()) return Refuse(key, "a number", fault);
    json.get_to(value);
  } else if constexpr (std::is_same_v<T, bool>) {
    if (!json.is_boolean()) return Refuse(key, "true or false", fault);
    json.get_to(value);
  } else if constexpr (std::is_same_v<T, int64_t>) {
    const bool is_huge = json.is_number_unsigned() && !std::in_range<T>(json.get<uint64_t>());
    if (!json.is_number_integer() || is_huge) return Refuse(key, "a 64-bit integer", fault);
    json.get_to(value);
  } else if constexpr (std::is_same_v<T, std::string>) {
    if (!json.is_string()) return Refuse(key, "a string", fault);
    json.get_to(value);
  } else if constexpr (kIsList<T>) {
    if (!json.is_array()) return Refuse(key, "a list", fault);
    for (Json& item : json) {
      if (fault->ok()) Read(item, key, value.emplace_back(), fault);
    }
  } else if (!json.is_object()) {
    Refuse(key, "an object", fault);
  } else if constexpr (IsMap<T>) {
    for (auto& [name, item] : json.get_ref<Json::object_t&>()) {
      auto& entry = value[name];
      if (!item.is_null()) Read(item, Shown(name), entry, fault);
    }
  } else {
    Fields fields(json, fault);
    Describe(fields, value);
  }
}

std::string Dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

template <typename T>
std::string WriteBody(T value) {
  return Dump(Fields::Write(value));
}

Result<Json> Parse(std::string_view body) {
  try {
    return Json::parse(body);
  } catch (const Json::parse_error& error) {
    // The library's own words would quote the body, which may hold a password.
    return Failure(ErrorCode::kInvalidJson,
                   fmt::format("the body stops being JSON at byte {}", error.byte));
  } catch (const Json::out_of_range&) {
    return Failure(ErrorCode::kInvalidJson, "the body holds a number that is too large");
  }
}

template <typename T>
Result<T> ReadBody(std::string_view body, T value = {}) {
  ARROW_ASSIGN_OR_RAISE(Json json, Parse(body));
  Status fault;
  Fields::Read(json, "the body", value, &fault);
  ARROW_RETURN_NOT_OK(fault);
  return value;
}

template <typename T>
Listing<T> ListingOf(const char* key, std::span<const T> items) {
  return {key, {items.begin(), items.end()}};
}

template <typename T>
Result<std::vector<T>> ReadListing(std::string_view body, const char* key) {
  ARROW_ASSIGN_OR_RAISE(Listing<T> listing, ReadBody(body, Listing<T>{key, {}}));
  return std::move(listing.items);
}

}  // namespace

std::string FormEncode(std::string_view text) {
  std::string encoded = PercentEncode(text, " *");
  std::ranges::replace(encoded, ' ', '+');
  return encoded;
}

std::optional<std::string> FormDecode(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace(spaced, '+', ' ');
  return PercentDecode(spaced);
}

std::string WriteLinks(std::span<const Link> links, Secrets secrets) {
  Listing<Link> listing = ListingOf("links", links);
  if (secrets == Secrets::kWithheld) {
    for (Link& link : listing.items) link.forms = WithoutSecrets(std::move(link.forms));
  }
  return WriteBody(std::move(listing));
}

std::string WriteJobs(std::span<const Job> jobs, Secrets secrets) {
  Listing<Job> listing = ListingOf("jobs", jobs);
  if (secrets == Secrets::kWithheld) {
    for (Job& job : listing.items) {
      for (Forms* forms : {&job.from.forms, &job.to.forms, &job.driver}) {
        *forms = WithoutSecrets(std::move(*forms));
      }
    }
  }
  return WriteBody(std::move(listing));
}

std::string WriteConnectors(std::span<const Connector> connectors) {
  return WriteBody(ListingOf("connectors", connectors));
}

std::string WriteDriver(const Driver& driver) { return WriteBody(driver); }

std::string WriteValidation(const Validation& validation) { return WriteBody(validation); }

std::string WriteSubmissions(std::span<const Submission> submissions) {
  return WriteBody(ListingOf("submissions", submissions));
}

std::string WriteVersion(const VersionInfo& version) { return WriteBody(version); }

std::string WriteExceptions(std::span<const Exception> chain) {
  Json body;
  Json* place = &body;
  for (Exception exception : chain) {
    if (place->is_object()) place = &(*place)["cause"];
    *place = Fields::Write(exception);
  }
  return Dump(body);
}

Result<std::vector<Link>> ReadLinks(std::string_view body) {
  return ReadListing<Link>(body, "links");
}

Result<std::vector<Job>> ReadJobs(std::string_view body) { return ReadListing<Job>(body, "jobs"); }

Result<std::vector<Connector>> ReadConnectors(std::string_view body) {
  return ReadListing<Connector>(body, "connectors");
}

Result<Driver> ReadDriver(std::string_view body) { return ReadBody<Driver>(body); }

Result<Validation> ReadValidation(std::string_view body) { return ReadBody<Validation>(body); }

Result<std::vector<Submission>> ReadSubmissions(std::string_view body) {
  return ReadListing<Submission>(body, "submissions");
}

Result<VersionInfo> ReadVersion(std::string_view body) { return ReadBody<VersionInfo>(body); }

Result<std::vector<Exception>> ReadExceptions(std::string_view body) {
  ARROW_ASSIGN_OR_RAISE(Json json, Parse(body));
  std::vector<Exception> chain;
  Status fault;
  for (Json* place = &json; chain.empty() || !place->is_null(); place = &(*place)["cause"]) {
    Fields::Read(*place, "cause", chain.emplace_back(), &fault);
    ARROW_RETURN_NOT_OK(fault);
  }
  return chain;
}

}  // namespace ladle::sqoop2
