#include "sql/postgres/checks.h"

#include <algorithm>
#include <utility>

#include "sql/postgres/types.h"
#include "values/datetime.h"
#include "values/outcome.h"
#include "values/printer.h"
#include "values/rejection.h"

namespace ladle::postgres {
namespace {

// `judge(row)` gives the Outcome of a value that is not NULL.
template <typename Judge>
Status JudgeAll(const SqlColumn& column, const ColumnView& values, const Rules& rules,
                Judge judge) {
  Tally tally(column, rules);
  for (int64_t row = 0; row < values.rows(); ++row) {
    const Outcome outcome = values.IsNull(row) ? Outcome::kExact : judge(row);
    if (outcome != Outcome::kExact && !tally.Accept(outcome)) {
      ARROW_RETURN_NOT_OK(tally.Reject(outcome, row, ValueText(column.type, values, row)));
    }
  }
  tally.Report();
  return Status::OK();
}

Status RefuseNul(const SqlColumn& column, const ColumnView& values) {
  if (values.AllBytes().find('\0') == std::string_view::npos) return Status::OK();
  for (int64_t row = 0; row < values.rows(); ++row) {
    if (values.IsNull(row) || values.Bytes(row).find('\0') == std::string_view::npos) continue;
    ARROW_RETURN_NOT_OK(
        Reject({.row = row,
                .column = column.name,
                .value = values.Bytes(row),
                .problem = "has a NUL character, which PostgreSQL cannot store as text",
                .remedy = "remove it, or use a bytea column"}));
  }
  return Status::OK();
}

// `number` is a kNumeric. The server rounds it, and refuses it if it is then too large.
Outcome AtScale(std::string_view number, int scale) {
  const auto point = static_cast<int64_t>(std::min(number.find('.'), number.size()));
  const int64_t first_dropped = std::max<int64_t>(point + scale + (scale >= 0 ? 1 : 0), 0);
  const bool exact = number.find_first_of("123456789", first_dropped) == std::string_view::npos;
  return exact ? Outcome::kExact : Outcome::kRounded;
}

}  // namespace

Status CheckLimits(const SqlColumn& column, const ColumnView& values, const Rules& rules) {
  const NativeType& native = NativeOf(column);
  const auto require = [&](auto fits) {
    return JudgeAll(column, values, rules, [&](int64_t row) {
      return fits(row) ? Outcome::kExact : Outcome::kOutOfRange;
    });
  };
  if (column.type.kind == Kind::kString) ARROW_RETURN_NOT_OK(RefuseNul(column, values));
  switch (native.id) {
    case TypeId::kOid:  // The server would wrap a negative one around.
      return require(
          [&](int64_t row) { return std::in_range<uint32_t>(values.Get<int64_t>(row)); });
    case TypeId::kName:  // It would cut these, whose length is in bytes.
    case TypeId::kChar:
      return require([&](int64_t row) {
        return std::cmp_less_equal(values.Bytes(row).size(), column.type.length);
      });
    case TypeId::kTime:
    case TypeId::kTimeTz:
      if (column.as_text) return Status::OK();
      return require([&](int64_t row) {
        return values.Get<int64_t>(row) >= 0 && values.Get<int64_t>(row) <= kMicrosPerDay;
      });
    case TypeId::kNumeric:
      if (column.type.kind != Kind::kNumeric || native.modifier < 0) return Status::OK();
      return JudgeAll(column, values, rules, [&, scale = DeclaredScale(native)](int64_t row) {
        return AtScale(values.Bytes(row), scale);
      });
    default:
      return Status::OK();
  }
}

}  // namespace ladle::postgres
