#pragma once

#include <memory>

#include "net/thrift.h"

namespace ladle::thrift {

// Posts each message to an endpoint that has an HttpRoute. It connects when it first sends.
std::unique_ptr<net::Channel> HttpChannelTo(const Endpoint& endpoint);

}  // namespace ladle::thrift
