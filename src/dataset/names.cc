#include "dataset/names.h"

#include <algorithm>

#include <unicode/unistr.h>

#include "base/strings.h"

namespace ladle::dataset {
namespace {

std::string Folded(std::string_view name) {
  if (IsAscii(name)) return ToLower(name);
  std::string folded;
  return icu::UnicodeString::fromUTF8(name).foldCase().toUTF8String(folded);
}

std::string Bare(std::string_view name) {
  std::string bare = Folded(name);
  std::erase_if(bare, [](char c) { return c == ' ' || c == '_' || c == '-' || c == '.'; });
  return bare;
}

}  // namespace

std::vector<std::string> NamesOf(const Schema& columns) {
  std::vector<std::string> names(columns.size());
  std::ranges::transform(columns, names.begin(), &Column::name);
  return names;
}

std::optional<size_t> FindName(std::span<const std::string> names, std::string_view name) {
  if (const auto exact = std::ranges::find(names, name); exact != names.end())
    return exact - names.begin();
  for (const auto simplified : {Folded, Bare}) {
    const std::string wanted = simplified(name);
    if (std::ranges::count(names, wanted, simplified) == 1)
      return std::ranges::find(names, wanted, simplified) - names.begin();
  }
  return std::nullopt;
}

}  // namespace ladle::dataset
