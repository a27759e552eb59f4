#include "fs/hadoop_values.h"

#include <array>
#include <charconv>

#include "base/strings.h"

namespace ladle {

namespace {

using namespace std::chrono_literals;
using std::chrono::milliseconds;

// Hadoop takes these as an int, and so their products fit.
Result<int64_t> IntOf(const Properties& settings, std::string_view key, int64_t otherwise) {
  ARROW_ASSIGN_OR_RAISE(const int64_t number, NumberOf(settings, key, otherwise));
  return std::min<int64_t>(number, INT32_MAX);
}

}  // namespace

Result<bool> BooleanOf(const Properties& properties, std::string_view key, bool otherwise) {
  const std::string text = ToLower(Trim(TextOf(properties, key)));
  if (text.empty()) return otherwise;
  if (text == "true" || text == "false") return text == "true";
  return Error("{} is {}; set it to true or false", key, Shown(text));
}

Result<milliseconds> DurationOf(const Properties& properties, std::string_view key,
                                milliseconds otherwise) {
  static constexpr auto kUnits = std::to_array<std::pair<std::string_view, milliseconds>>(
      {{"", 1ms}, {"ms", 1ms}, {"s", 1s}, {"m", 1min}, {"h", 1h}, {"d", 24h}});
  const std::string text = ToLower(Trim(TextOf(properties, key)));
  if (text.empty()) return otherwise;
  // libcurl takes no more than this.
  constexpr milliseconds kLongest(INT32_MAX);
  uint32_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  for (const auto& [name, unit] : kUnits) {
    if (error == std::errc() && name == end) return std::min(count * unit, kLongest);
  }
  return Error("{} is {}; set it to a time such as 500ms or 30s", key, Shown(text));
}

Result<milliseconds> TimeoutOf(const Properties& properties, std::string_view key,
                               milliseconds otherwise) {
  ARROW_ASSIGN_OR_RAISE(const milliseconds chosen, DurationOf(properties, key, otherwise));
  return chosen > 0ms ? chosen : otherwise;
}

Result<milliseconds> FailoverPatience(const Properties& settings) {
  ARROW_ASSIGN_OR_RAISE(const auto tries, IntOf(settings, "dfs.client.failover.max.attempts", 15));
  ARROW_ASSIGN_OR_RAISE(auto pause, IntOf(settings, "dfs.client.failover.sleep.base.millis", 500));
  ARROW_ASSIGN_OR_RAISE(const auto longest,
                        IntOf(settings, "dfs.client.failover.sleep.max.millis", 15'000));
  int64_t rounds = (tries + 1) / 2;
  int64_t total = 0;
  for (; rounds > 0 && pause > 0 && pause < longest; --rounds, pause *= 2) total += pause;
  return milliseconds(total + rounds * std::min(pause, longest));
}

Result<milliseconds> ConnectPatience(const Properties& settings) {
  ARROW_ASSIGN_OR_RAISE(const auto tries, IntOf(settings, "ipc.client.connect.max.retries", 10));
  ARROW_ASSIGN_OR_RAISE(const auto pause,
                        IntOf(settings, "ipc.client.connect.retry.interval", 1000));
  return milliseconds(tries * pause);
}

Result<int> UmaskOf(const Properties& settings) {
  constexpr std::string_view kKey = "fs.permissions.umask-mode";
  const std::string text(Trim(TextOf(settings, kKey, "022")));
  unsigned umask = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), umask, 8);
  if (error == std::errc() && *end == '\0' && umask <= 0777) return static_cast<int>(umask);
  return Error("{} is {}; set it to an octal number such as 022", kKey, Shown(text));
}

}  // namespace ladle
