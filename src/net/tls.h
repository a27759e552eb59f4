#pragma once

#include <memory>
#include <string>

#include "net/channel.h"

namespace ladle::net {

// Who may vouch for a server.
struct Trust {
  std::string certificates;  // In PEM. If there are none, the system's authorities.
};

// The server's certificate must be trusted, and be for `host`.
Result<std::unique_ptr<Channel>> StartTls(std::unique_ptr<Channel> channel, const std::string& host,
                                          const Trust& trust, const Patience& patience);

}  // namespace ladle::net
