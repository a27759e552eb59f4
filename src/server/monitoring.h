// /health, and /metrics for Prometheus.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "server/http.h"

namespace ladle::server {

struct Traffic {
  std::array<std::atomic<int64_t>, 6> answers = {};  // By the first digit of the status.

  void Count(int status) { ++answers.at(status / 100); }
};

// `traffic` must outlive them.
Routes MonitoringRoutes(const Traffic& traffic);

}  // namespace ladle::server
