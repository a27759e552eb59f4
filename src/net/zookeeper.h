// As much of ZooKeeper's protocol as it takes to find the servers that have registered there.
#pragma once

#include <string>
#include <vector>

#include "net/channel.h"

namespace ladle::net {

// The data of each child of `path`, which anyone must be allowed to read.
Result<std::vector<std::string>> ReadZooKeeperChildren(const std::string& host, int port,
                                                       const std::string& path,
                                                       const Patience& patience);

}  // namespace ladle::net
