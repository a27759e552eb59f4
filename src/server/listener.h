// Speaks HTTP and TLS, with a thread for each connection.
#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>

#include "base/server_settings.h"
#include "base/status.h"
#include "server/http.h"

namespace ladle::server {

inline constexpr int kMaxConnections = 512;

// A request whose body has not been read, so that a stranger's never is.
struct Arrival {
  std::string method;
  std::string target;
  std::map<std::string, std::string> headers;
  std::string client;          // Its address.
  bool is_from_owner = false;  // On loopback, from a process of this one's user.
  // CapacityError for one past kMaxBodyBytes.
  std::function<Result<std::string>()> read_body;
  std::function<bool()> is_abandoned;
};

class Listener {
 public:
  using Responder = std::function<Response(Arrival)>;

  // Clients can connect when this returns, and wait for Serve().
  static Result<std::unique_ptr<Listener>> Bind(const ServerSettings& settings);

  virtual ~Listener() = default;

  // Such as http://127.0.0.1:12000/
  virtual std::string url() const = 0;

  // Returns when it has been asked to stop and every call has ended.
  virtual Status Serve(const Responder& respond, std::stop_token stop) = 0;
};

}  // namespace ladle::server
