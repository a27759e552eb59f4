#pragma once

#include <string>
#include <string_view>

#include "files/format.h"

namespace ladle::serde {

// Whether it is a number, true, false or null.
bool IsJsonAtom(std::string_view token);

// As JSON, what org.openx also reads: single quotes, words without quotes, a comma before a closing
// bracket, control characters in strings, and bytes that are not UTF-8. Other faults stay.
std::string MendJson(std::string_view line);

// The key of a column or a field.
inline const std::string& KeyOf(const JsonRows& json, const std::string& name) {
  const auto mapped = json.keys.find(name);
  return mapped == json.keys.end() ? name : mapped->second;
}

}  // namespace ladle::serde
