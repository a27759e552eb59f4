#include "hive/catalog/partition_name.h"

#include <fmt/format.h>

#include "base/strings.h"

namespace ladle::hive {
namespace {

void AppendEscaped(std::string_view text, std::string& out) {
  constexpr std::string_view kEscaped = "\"#%'*/:=?\\{[]^\x7F";
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < ' ' || kEscaped.find(c) != kEscaped.npos) {
      out += fmt::format("%{:02X}", static_cast<int>(c));
    } else {
      out += c;
    }
  }
}

}  // namespace

std::string PartitionName(std::span<const Field> keys, std::span<const std::string> values) {
  std::string name;
  for (size_t i = 0; i < keys.size(); ++i) {
    if (i > 0) name += '/';
    AppendEscaped(keys[i].name, name);
    name += '=';
    AppendEscaped(values[i].empty() ? kDefaultPartition : values[i], name);
  }
  return name;
}

std::vector<std::string> PartitionValues(std::string_view name) {
  std::vector<std::string> values;
  for (const std::string_view level : SplitOn(name, '/')) {
    const std::string_view value = level.substr(level.find('=') + 1);
    values.push_back(PercentDecodeIfEncoded(value));
  }
  return values;
}

}  // namespace ladle::hive
