#pragma once

#include <memory>
#include <string>

#include "base/secret.h"
#include "net/channel.h"

namespace ladle::net {

// Who may vouch for a server.
struct Trust {
  std::string certificates;  // In PEM. If there are none, the system's authorities.
};

// The server's certificate must be trusted, and be for `host`.
Result<std::unique_ptr<Channel>> StartTls(std::unique_ptr<Channel> channel, const std::string& host,
                                          const Trust& trust, const Patience& patience);

enum class End { kClient, kServer };

// A random key for StartKeyedTls(), as printable text.
Result<Secret> NewTlsKey();

// TLS 1.3 with no certificates: each end proves that it has `key`.
Result<std::unique_ptr<Channel>> StartKeyedTls(std::unique_ptr<Channel> channel, End end,
                                               const Secret& key, const Patience& patience);

}  // namespace ladle::net
