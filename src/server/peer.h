// Who is at the other end of a connection.
#pragma once

#include <optional>
#include <string>

#include <sys/types.h>

namespace ladle::server {

struct SocketAddress {
  std::string host;  // In digits.
  int port = 0;
};

// These are false for anything but an IPv4 or IPv6 address in digits.
bool IsIpAddress(const std::string& host);
bool IsLoopbackAddress(const std::string& host);

// The user whose process holds the client's socket. Nothing unless both ends are on loopback and
// the client still has it open.
std::optional<uid_t> UserOfClient(const SocketAddress& client, const SocketAddress& server);

}  // namespace ladle::server
