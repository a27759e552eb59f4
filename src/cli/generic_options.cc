#include "cli/generic_options.h"

#include <algorithm>
#include <array>

#include "base/strings.h"

namespace ladle {
namespace {

std::string_view NameOfOption(std::string_view word) {
  return word.starts_with('-') ? word.substr(word.starts_with("--") ? 2 : 1) : "";
}

}  // namespace

bool IsGenericOption(std::string_view word) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"conf", "fs", "jt", "files", "libjars", "archives", "tokenCacheFile"});
  const std::string_view name = NameOfOption(word);
  return name.starts_with('D') || std::ranges::count(kNames, name) > 0;
}

Result<Properties> TakeGenericOptions(Arguments& words) {
  Properties from_files;
  Properties defined;
  while (!words.empty() && IsGenericOption(words.front())) {
    const std::string_view name = NameOfOption(words.front());
    const bool joined = name.starts_with('D') && name.size() > 1;
    if (!joined && words.size() < 2) return Error("Missing argument for option: {}", name);
    const std::string_view value = joined ? Trim(name.substr(1)) : words[1];
    words = words.subspan(joined ? 1 : 2);
    if (name == "conf") ARROW_RETURN_NOT_OK(ReadHadoopConfiguration(value, from_files));
    if (name == "fs") defined.try_emplace("fs.defaultFS", value);
    if (const size_t equals = value.find('='); name.starts_with('D') && equals != value.npos) {
      defined[std::string(value.substr(0, equals))] = value.substr(equals + 1);
    }
  }
  defined.merge(from_files);
  return defined;
}

}  // namespace ladle
