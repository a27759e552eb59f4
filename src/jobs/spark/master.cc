#include "jobs/spark/master.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <string>

#include "base/strings.h"
#include "net/channel.h"
#include "values/numbers.h"

namespace ladle::spark {
namespace {

constexpr std::string_view kStandalone = "spark://";
constexpr std::chrono::seconds kLongestDial(5);

// It does not show the URL, which might be a database's with its password.
Status NoMaster() {
  return Error(
      "that is no URL of a Spark master; write spark://HOST:PORT, yarn, k8s://https://HOST:PORT or "
      "local[N], or none to run without Spark");
}

}  // namespace

std::vector<std::string_view> StandaloneMasters(std::string_view url) {
  if (!url.starts_with(kStandalone)) return {};
  return SplitOn(url.substr(kStandalone.size()), ',');
}

Status CheckMaster(std::string_view url, const std::stop_token& stop) {
  constexpr std::array kStarts = {"spark://", "k8s://", "local["};
  const auto starts = [&](const char* start) { return url.starts_with(start); };
  if (url.find('@') != url.npos ||
      (url != "yarn" && url != "local" && std::ranges::none_of(kStarts, starts)))
    return NoMaster();
  Status failure;
  for (const std::string_view master : StandaloneMasters(url)) {
    const size_t colon = master.rfind(':');
    const int64_t port = ParseInteger(master.substr(colon + 1)).value_or(0);
    if (colon == 0 || colon == master.npos || port <= 0 || port > UINT16_MAX) return NoMaster();
    std::string host(master.substr(0, colon));
    std::erase_if(host, [](char letter) { return letter == '[' || letter == ']'; });
    failure = net::Dial(host, static_cast<int>(port), {kLongestDial, stop}).status();
    if (failure.ok() || failure.IsCancelled()) return failure;
  }
  if (failure.ok()) return failure;
  return Error("cannot reach the Spark master {}: {}; check the URL, and that the master runs", url,
               failure.message());
}

}  // namespace ladle::spark
