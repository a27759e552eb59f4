// Lets a request in or refuses it, and hands it to its route.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "base/settings.h"
#include "server/access.h"
#include "server/http.h"
#include "server/listener.h"
#include "server/monitoring.h"

namespace ladle::server {

// Thread-safe. What it is given by reference must outlive it.
class Dispatcher {
 public:
  Dispatcher(const Settings& settings, std::string owner, Routes routes, Runner& runner,
             Traffic& traffic)
      : settings_(settings),
        owner_(std::move(owner)),
        routes_(std::move(routes)),
        runner_(runner),
        traffic_(traffic) {}

  Response Respond(Arrival arrival);

 private:
  // Sets `caller` once it is known.
  Result<Response> Admit(const Arrival& arrival, Request& request, std::string& caller);
  Result<std::shared_ptr<Store>> BorrowStore();

  const Settings& settings_;
  const std::string owner_;
  const Routes routes_;
  Runner& runner_;
  Traffic& traffic_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Store>> idle_stores_;
};

}  // namespace ladle::server
