#include "fs/hadoop_values.h"

#include <array>
#include <charconv>

#include "base/strings.h"

namespace ladle {

using namespace std::chrono_literals;

Result<bool> BooleanOf(const Properties& properties, std::string_view key, bool otherwise) {
  const std::string text = ToLower(Trim(TextOf(properties, key)));
  if (text.empty()) return otherwise;
  if (text == "true" || text == "false") return text == "true";
  return Error("{} is {}; set it to true or false", key, Shown(text));
}

Result<std::chrono::milliseconds> DurationOf(const Properties& properties, std::string_view key,
                                             std::chrono::milliseconds otherwise) {
  static constexpr auto kUnits =
      std::to_array<std::pair<std::string_view, std::chrono::milliseconds>>(
          {{"", 1ms}, {"ms", 1ms}, {"s", 1s}, {"m", 1min}, {"h", 1h}, {"d", 24h}});
  const std::string text = ToLower(Trim(TextOf(properties, key)));
  if (text.empty()) return otherwise;
  // libcurl takes no more than this.
  constexpr std::chrono::milliseconds kLongest(INT32_MAX);
  uint32_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  for (const auto& [name, unit] : kUnits) {
    if (error == std::errc() && name == end) return std::min(count * unit, kLongest);
  }
  return Error("{} is {}; set it to a time such as 500ms or 30s", key, Shown(text));
}

}  // namespace ladle
