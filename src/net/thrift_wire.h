// Values as messages of Thrift's binary protocol.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/status.h"
#include "net/thrift_value.h"

namespace ladle::thrift {

inline constexpr int kDeepestNesting = 32;

struct Message {
  enum Kind : uint8_t { kCall = 1, kReply, kException };

  Kind kind;
  std::string method;
  int32_t sequence;
  Value body;  // A struct.
};

std::string Encode(const Message& message);

// Calls `receive` for more bytes until it has one message. Refuses one that is nested more deeply
// than kDeepestNesting, or would take more memory than net::kMostMessageBytes.
Result<Message> Decode(const std::function<Result<std::string_view>()>& receive);

}  // namespace ladle::thrift
