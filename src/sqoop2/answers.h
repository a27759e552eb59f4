// What a filled form means, where validation and translation must agree.
#pragma once

#include <string>
#include <string_view>

#include "base/status.h"
#include "files/format.h"
#include "sqoop2/connectors.h"
#include "sqoop2/model.h"

namespace ladle::sqoop2 {

// Each takes null for its empty value.
inline std::string TextIn(const Forms& forms, std::string_view input) {
  return forms.Get<std::string>(input).value_or("");
}
inline ListValue ListIn(const Forms& forms, std::string_view input) {
  return forms.Get<ListValue>(input).value_or(ListValue());
}
inline MapValue MapIn(const Forms& forms, std::string_view input) {
  return forms.Get<MapValue>(input).value_or(MapValue());
}
inline bool IsOn(const Forms& forms, std::string_view input) {
  return forms.Get<bool>(input).value_or(false);
}

// Of the TO forms of an HDFS link.
Result<Codec> CodecIn(const Forms& to);

// Whether the value of one of Hadoop's settings has a variable other than ${user.name}. That could
// bring the server's environment, or a secret setting, into an address or a message.
bool HasVariable(std::string_view value);

}  // namespace ladle::sqoop2
