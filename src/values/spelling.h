// Gives each value the one text that it shares with all equal values of another column, and with no
// others. docs/verify.md says which are equal.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "values/batch.h"
#include "values/time_zone.h"
#include "values/type.h"

namespace ladle {

// A cell whose data() is null stands for NULL.
using Cells = std::span<const std::string_view>;

// For one thread.
class Speller {
 public:
  virtual ~Speller() = default;

  // One for each row, valid as long as `column` and until the next call.
  virtual Cells Spell(const arrow::ArrayData& column) = 0;
};

// For values of the type `own`, which are compared with those of `other`.
Result<std::unique_ptr<Speller>> MakeSpeller(const Type& own, const Type& other,
                                             const TimeZone& zone);

using Spellers = std::vector<std::unique_ptr<Speller>>;

// One for each column, which is compared with its own type. Instants are spelt in UTC.
Result<Spellers> MakeSpellers(const Schema& schema);

}  // namespace ladle
