// Values as messages of Thrift's binary protocol.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <string>
#include <string_view>

#include "base/status.h"
#include "base/unaligned.h"
#include "net/thrift_value.h"

namespace ladle::thrift {

inline constexpr int kDeepestNesting = 32;

struct Message {
  enum Kind : uint8_t { kCall = 1, kReply, kException };

  Kind kind;
  std::string method;
  int32_t sequence;
  Value body;  // A struct.
  // More fields of a body that is sent, which are in the wire's form already.
  std::string_view encoded_fields = {};
};

// The bytes of a reply, as they arrive. A failure leaves these calls as an exception, which
// Decode() catches.
class Input {
 public:
  using Receive = std::function<Result<std::string_view>()>;

  explicit Input(const Receive& receive) : receive_(receive) {}

  // At least one byte.
  std::string_view Peek();

  void Read(char* out, size_t size) {
    if (size > unread_.size()) [[unlikely]]
      return ReadAcross(out, size);
    std::copy_n(unread_.begin(), size, out);
    unread_.remove_prefix(size);
  }

  template <typename Integer>
  Integer Take() {
    std::array<char, sizeof(Integer)> bytes;
    Read(bytes.data(), bytes.size());
    return LoadBigEndian<Integer>(bytes.data());
  }

  [[noreturn]] static void Fail(Status failure);

 private:
  void ReadAcross(char* out, size_t size);

  const Receive& receive_;
  std::string_view unread_;
};

// Takes field 0 of a reply, for a caller that has no time to make Values of it.
using ResultReader = std::function<void(Input&)>;

std::string Encode(const Message& message);

// Calls `receive` for more bytes until it has one message. Refuses one that is nested more deeply
// than kDeepestNesting, or would take more memory than net::kMostMessageBytes.
Result<Message> Decode(const Input::Receive& receive, const ResultReader& read_result = {});

}  // namespace ladle::thrift
