// A connection as bytes in each direction. TLS and SASL are each a Channel on top of another.
#pragma once

#include <chrono>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/status.h"

namespace ladle::net {

// The most that one message may take, on the wire or in memory.
inline constexpr size_t kMostMessageBytes = size_t{128} << 20;

struct Patience {
  std::chrono::milliseconds silence;  // How long the server may neither send nor take a byte.
  std::stop_token stop;
};

// For one thread at a time, and of no use after a failure. Failures do not name the server.
class Channel {
 public:
  virtual ~Channel() = default;
  virtual Status Send(std::string_view message, const Patience& patience) = 0;
  // At least one byte, which lasts until the next call. The end of the connection is a failure.
  virtual Result<std::string_view> Receive(const Patience& patience) = 0;
};

// A TCP connection to the first of the host's addresses that answers.
Result<std::unique_ptr<Channel>> Dial(const std::string& host, int port, const Patience& patience);

// Takes over a socket that was accepted, and does not block.
Result<std::unique_ptr<Channel>> Adopt(int socket);

Status MessageTooLarge();

// The failure for a server whose reply starts with `bytes`, which is not the protocol `expected`.
Status OtherProtocol(std::string_view expected, std::string_view bytes);

}  // namespace ladle::net
