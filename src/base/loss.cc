#include "base/loss.h"

#include <algorithm>
#include <array>

#include <fmt/ranges.h>

#include "base/strings.h"

namespace ladle {
namespace {

// In the order of Loss.
constexpr auto kNames = std::to_array<std::string_view>(
    {"delimiters", "null-marker", "field-count", "booleans", "odd-dates", "fractions",
     "invalid-text", "partial-load", "late-rows", "mixed-files", "repeated-hour"});

}  // namespace

std::string_view NameOf(Loss loss) { return kNames[static_cast<size_t>(loss)]; }

Allowances::Allowances(std::initializer_list<Loss> losses) {
  for (const Loss loss : losses) allowed_.set(static_cast<size_t>(loss));
}

Status Allowances::Add(std::string_view names) {
  for (const std::string_view name : SplitOn(names, ',')) {
    const auto* found = std::ranges::find(kNames, ToLower(Trim(name)));
    if (found == kNames.end()) {
      return Error("{} is not a kind of loss; the kinds are {}", Shown(Trim(name)),
                   fmt::join(kNames, ", "));
    }
    allowed_.set(found - kNames.begin());
  }
  return Status::OK();
}

}  // namespace ladle
