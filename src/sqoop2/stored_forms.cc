#include "sqoop2/stored_forms.h"

#include <type_traits>

#include <nlohmann/json.hpp>

namespace ladle::sqoop2 {
namespace {

using Json = nlohmann::json;

InputValue ValueOf(const Json& json, InputType type) {
  switch (type) {
    case InputType::kString:
    case InputType::kEnum:
      return json.get<std::string>();
    case InputType::kBoolean:
      return json.get<bool>();
    case InputType::kList:
      return json.get<ListValue>();
    case InputType::kMap:
      return json.get<MapValue>();
    default:
      return json.get<int64_t>();
  }
}

}  // namespace

std::string EncodeValues(const Forms& forms) {
  Json values = Json::object();
  for (const Form& form : forms.forms) {
    for (const Input& input : form.inputs) {
      const auto put = [&]<typename T>(const T& value) {
        if constexpr (!std::is_same_v<T, std::monostate>) values[input.name] = value;
      };
      std::visit(put, input.value);
    }
  }
  return values.dump();
}

Status DecodeValues(std::string_view json, Forms& forms) try {
  const Json values = Json::parse(json);
  for (const auto& [name, value] : values.items()) {
    Input* input = forms.Find(name);
    if (input == nullptr) return Error("it has the unknown input {}; use a later release", name);
    input->value = ValueOf(value, input->type);
  }
  return Status::OK();
} catch (const Json::exception&) {
  return Error("its definition in the store is damaged");
}

}  // namespace ladle::sqoop2
