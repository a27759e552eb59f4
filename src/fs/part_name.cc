#include "fs/part_name.h"

#include "values/numbers.h"

namespace ladle {

std::optional<PartName> PartName::Of(std::string_view name, std::string_view base_name) {
  if (!name.starts_with(base_name)) return std::nullopt;
  const std::string_view stem = name.substr(0, name.find('.', base_name.size()));
  const std::string_view digits = stem.substr(stem.rfind('-') + 1);
  const std::optional<uint64_t> number = ParseUnsigned(digits);
  if (!number || digits.size() < 5 || digits.size() > 9) return std::nullopt;
  return PartName{stem.substr(0, stem.size() - digits.size()), *number, name.substr(stem.size())};
}

bool IsNamedByAMapper(std::string_view name) {
  constexpr std::string_view kMark = "-m-";
  const auto part = PartName::Of(name, name.substr(0, name.rfind(kMark)));
  return part && part->before.ends_with(kMark);
}

}  // namespace ladle
