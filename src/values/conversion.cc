#include "values/conversion.h"

#include <utility>

#include <arrow/array.h>
#include <arrow/array/util.h>

#include "values/constraints.h"
#include "values/datetime.h"
#include "values/numbers.h"
#include "values/outcome.h"
#include "values/parser.h"
#include "values/printer.h"
#include "values/rejection.h"
#include "values/storage.h"

namespace ladle {
namespace {

using Step = std::function<Result<ColumnData>(const ColumnData&)>;
using Steps = std::vector<Step>;

// One column on its way. Each function below takes it a step nearer to `to`.
struct Route {
  Type from;
  Column to;
  Rules rules;
};

// `convert(view, row, builder)` sets each row that is not NULL, and returns its Outcome.
template <typename Convert>
Step EachValue(const Route& route, const Type& result, Convert convert) {
  return [route, convert,
          builder = ColumnBuilder(result)](const ColumnData& data) mutable -> Result<ColumnData> {
    const ColumnView view(*data);
    Tally tally(route.to, route.rules);
    builder.Start(view.rows());
    for (int64_t row = 0; row < view.rows(); ++row) {
      if (view.IsNull(row)) {
        builder.SetNull(row);
      } else if (const Outcome outcome = convert(view, row, builder);
                 outcome != Outcome::kExact && !tally.Accept(outcome)) {
        ARROW_RETURN_NOT_OK(tally.Reject(outcome, row, ValueText(route.from, view, row)));
        builder.SetNull(row);
      }
    }
    tally.Report();
    return builder.Finish(view.rows());
  };
}

// `convert(value, result)` returns the Outcome.
template <typename From, typename To, typename Convert>
Step Map(const Route& route, const Type& result, Convert convert) {
  return EachValue(route, result,
                   [convert](const ColumnView& view, int64_t row, ColumnBuilder& out) mutable {
                     To value = {};
                     const Outcome outcome = convert(view.Get<From>(row), value);
                     out.Set(row, value);
                     return outcome;
                   });
}

// For types that are stored alike.
Step Relabel(const Type& type) {
  return [arrow_type = ToArrow(type)](const ColumnData& data) -> Result<ColumnData> {
    ColumnData copy = data->Copy();
    copy->type = arrow_type;
    return copy;
  };
}

Step Constraints(const Column& column, const Rules& rules) {
  return [column, rules](const ColumnData& data) { return Constrain(data, column, rules); };
}

Step AllNull(const Type& type) {
  return [arrow_type = ToArrow(type)](const ColumnData& data) -> Result<ColumnData> {
    ARROW_ASSIGN_OR_RAISE(const auto nulls, arrow::MakeArrayOfNull(arrow_type, data->length));
    return nulls->data();
  };
}

Step Printing(const Route& route) {
  return [from = route.from, builder = ColumnBuilder(Type::Of(Kind::kString)),
          cells = std::vector<std::string_view>()](
             const ColumnData& data) mutable -> Result<ColumnData> {
    const ColumnView view(*data);
    builder.Start(view.rows());
    cells.resize(view.rows());
    PrintColumn(builder.ReserveBytes(0, view.rows() * kPrintRoom), from, view, cells);
    for (int64_t row = 0; const std::string_view cell : cells) {
      cell.data() == nullptr ? builder.SetNull(row) : builder.EndBytes(row, cell.end());
      ++row;
    }
    return builder.Finish(view.rows());
  };
}

Step Parsing(const Route& route) {
  return [parser = ColumnParser(route.to, route.rules),
          fields = std::vector<std::string_view>()](const ColumnData& data) mutable {
    const ColumnView view(*data);
    fields.assign(view.rows(), {});
    for (int64_t row = 0; row < view.rows(); ++row) {
      if (!view.IsNull(row)) fields[row] = view.Bytes(row).empty() ? "" : view.Bytes(row);
    }
    return parser.Parse(fields);
  };
}

template <Kind kFrom>
Step FromInteger(const Route& route) {
  using From = Storage<kFrom>;
  if (route.to.type.kind == Kind::kBoolean) {
    return EachValue(
        route, route.to.type, [](const ColumnView& view, int64_t row, ColumnBuilder& out) {
          const auto value = view.Get<From>(row);
          // MySQL's JDBC driver reads -1 as true, and other negative numbers as false.
          out.SetBoolean(row, std::cmp_greater_equal(value, -1) && value != 0);
          return value == 0 || value == 1 ? Outcome::kExact : Outcome::kNumberForBoolean;
        });
  }
  return VisitInteger(route.to.type.kind, [&]<Kind kTo>() {
    using To = Storage<kTo>;
    return Map<From, To>(route, route.to.type, [](From value, To& result) {
      result = static_cast<To>(value);  // NOLINT(bugprone-signed-char-misuse): it is a number.
      return std::in_range<To>(value) ? Outcome::kExact : Outcome::kOutOfRange;
    });
  });
}

Step BooleanToInteger(const Route& route) {
  return EachValue(route, Type::Of(Kind::kInt8),
                   [](const ColumnView& view, int64_t row, ColumnBuilder& out) {
                     out.Set<int8_t>(row, view.Boolean(row) ? 1 : 0);
                     return Outcome::kExact;
                   });
}

Step Rescaling(const Route& route) {
  return Map<Int128, Int128>(
      route, route.to.type,
      [from = route.from.scale, to = route.to.type.scale](Int128 value, Int128& result) {
        result = value;
        if (value == kDecimalNaN) return Outcome::kExact;  // The column's constraints judge it.
        const Scaled scaled = Rescale(value, from, to);
        result = scaled.value;
        if (!scaled.ok()) return Outcome::kOutOfRange;
        return scaled.outcome == Scaled::kRounded ? Outcome::kRounded : Outcome::kExact;
      });
}

Step CuttingFractions(const Route& route) {
  const auto unit = static_cast<int64_t>(kPowersOfTen[kMaxFractionDigits - route.to.type.scale]);
  const bool is_span = route.from.kind == Kind::kTime;
  return Map<int64_t, int64_t>(route, route.to.type, [=](int64_t value, int64_t& result) {
    result = value;
    if (is_span || IsOrdinaryTimestamp(value))
      result = (is_span ? value / unit : FloorDivide(value, unit)) * unit;
    return result == value ? Outcome::kExact : Outcome::kCut;
  });
}

Step ChangingZone(const Route& route, const Type& result_type) {
  if (result_type.kind == Kind::kInstant) {
    return Map<int64_t, int64_t>(
        route, result_type, [zone = route.rules.zone](int64_t shown, int64_t& instant) mutable {
          return ToInstant(shown, zone, instant);
        });
  }
  return Map<int64_t, int64_t>(route, result_type,
                               [zone = route.rules.zone](int64_t instant, int64_t& shown) mutable {
                                 return ToWallClock(instant, zone, shown);
                               });
}

// A date or a wall-clock time counts as UTC, so that the number does not depend on the machine.
Step ToMillis(const Route& route) {
  if (route.from.kind == Kind::kDate) {
    return Map<int32_t, int64_t>(route, route.to.type, [](int32_t days, int64_t& millis) {
      millis = days * (kMicrosPerDay / 1000);
      return Outcome::kExact;
    });
  }
  return Map<int64_t, int64_t>(route, route.to.type, [](int64_t micros, int64_t& millis) {
    millis = FloorDivide(micros, 1000);
    return micros % 1000 == 0 ? Outcome::kExact : Outcome::kFinerThanMillis;
  });
}

Step FromMillis(const Route& route, const Type& result_type) {
  if (result_type.kind != Kind::kDate) {
    return Map<int64_t, int64_t>(route, result_type, [](int64_t millis, int64_t& micros) {
      return __builtin_mul_overflow(millis, 1000, &micros) ? Outcome::kOutOfRange : Outcome::kExact;
    });
  }
  return Map<int64_t, int32_t>(
      route, result_type, [zone = route.rules.zone](int64_t millis, int32_t& days) mutable {
        int64_t micros = 0;
        if (__builtin_mul_overflow(millis, 1000, &micros)) return Outcome::kOutOfRange;
        // Real Sqoop writes midnight of its machine's zone.
        if (micros % kMicrosPerDay != 0) micros = zone.ToWallClock(micros);
        days = static_cast<int32_t>(micros / kMicrosPerDay);
        return micros % kMicrosPerDay == 0 ? Outcome::kExact : Outcome::kHasTimeOfDay;
      });
}

// Part by part. Nothing unless each has a way, and a struct has the same fields in any order.
std::optional<Step> ConvertingParts(const Route& route) {
  const Type& target = route.to.type;
  // Arrow keeps a map as a list of structs.
  const auto parts_of = [](const Type& type) {
    return type.kind == Kind::kMap ? Schema{{.type = Type::Struct(type.children)}} : type.children;
  };
  const Schema from = parts_of(route.from);
  const Schema to = parts_of(target);
  if (from.size() != to.size()) return std::nullopt;
  std::vector<std::pair<size_t, Conversion>> parts;
  for (const Column& part : to) {
    const std::optional<size_t> index = FindColumn(from, part.name);
    if (!index) return std::nullopt;
    Result<Conversion> conversion =
        Conversion::Make({from[*index]}, {{.name = route.to.name, .type = part.type}}, route.rules,
                         Conversion::kChangedColumns);
    if (!conversion.ok()) return std::nullopt;
    parts.emplace_back(*index, *std::move(conversion));
  }
  return [parts, kind = target.kind,
          arrow_type = ToArrow(target)](const ColumnData& data) mutable -> Result<ColumnData> {
    ColumnData result = data->Copy();
    result->type = arrow_type;
    const RowContext rows = {[&](int64_t row) { return RowOfPart(*data, kind, row); }};
    for (size_t i = 0; i < parts.size(); ++i) {
      const ColumnData& child = data->child_data[parts[i].first];
      const Batch batch = arrow::RecordBatch::Make(arrow::schema({arrow::field("", child->type)}),
                                                   child->length, arrow::ArrayDataVector{child});
      ARROW_ASSIGN_OR_RAISE(const Batch converted,
                            Within(rows, [&] { return parts[i].second.Apply(*batch); }));
      result->child_data[i] = converted->column_data(0);
    }
    return result;
  };
}

// Adds the next step, and returns the type that it gives. Nothing if there is no way.
std::optional<Type> AddStep(const Route& route, Steps& steps) {
  const Type& target = route.to.type;
  const Kind from = route.from.kind;
  const Kind to = target.kind;
  const auto add = [&](Step step, const Type& result) {
    steps.push_back(std::move(step));
    return result;
  };
  const Type text = Type::Of(Kind::kString);

  if (from == Kind::kNull) return add(AllNull(target), target);
  if (IsNested(from) && from == to) {
    std::optional<Step> step = ConvertingParts(route);
    return step ? std::optional(add(std::move(*step), target)) : std::nullopt;
  }
  if (IsNested(from) || IsNested(to) || to == Kind::kNull) return std::nullopt;
  if (from == to) {
    if (from == Kind::kDecimal && route.from.scale != target.scale)
      return add(Rescaling(route), target);
    if (IsTemporal(from) && route.from.scale > target.scale)
      return add(CuttingFractions(route), target);
    return add(Relabel(target), target);
  }
  if (from == Kind::kBinary || to == Kind::kBinary) {
    if (from != Kind::kString && to != Kind::kString) return std::nullopt;
    return add(Relabel(target), target);
  }
  if (HasBytes(from)) return add(to == Kind::kString ? Relabel(target) : Parsing(route), target);
  if (IsInteger(from) && (IsInteger(to) || to == Kind::kBoolean)) {
    return add(VisitInteger(from, [&]<Kind kFrom>() { return FromInteger<kFrom>(route); }), target);
  }
  if (from == Kind::kBoolean && IsNumber(to))
    return add(BooleanToInteger(route), Type::Of(Kind::kInt8));
  if (from == Kind::kInt64 && IsTemporal(to))
    return add(FromMillis(route, Type::Of(to)), Type::Of(to));
  if (IsTemporal(from) && to == Kind::kInt64) {
    steps.push_back(Constraints({.name = route.to.name, .type = route.from}, route.rules));
    return add(ToMillis(route), target);
  }
  if (to != Kind::kString &&
      (IsTemporal(from) != IsTemporal(to) || from == Kind::kTime || to == Kind::kTime)) {
    return std::nullopt;
  }
  if (from == Kind::kInstant || (from == Kind::kTimestamp && to == Kind::kInstant)) {
    const Type other = {.kind = from == Kind::kInstant ? Kind::kTimestamp : Kind::kInstant,
                        .scale = route.from.scale};
    return add(ChangingZone(route, other), other);
  }
  // The rarer pairs meet in text, and so follow the parser's rules.
  return add(Printing(route), text);
}

}  // namespace

Result<Conversion> Conversion::Make(const Schema& from, const Schema& to, const Rules& rules,
                                    Scope scope) {
  if (from.size() != to.size()) {
    return Error("the rows have {} columns, and the target has {}", from.size(), to.size());
  }
  Conversion conversion;
  conversion.arrow_schema_ = ToArrow(to);
  for (size_t i = 0; i < to.size(); ++i) {
    Steps& steps = conversion.steps_.emplace_back();
    for (Route route{from[i].type, to[i], rules}; route.from != to[i].type;) {
      std::optional<Type> next = AddStep(route, steps);
      if (!next) {
        return Error("column {}: {} cannot be converted to {}", to[i].name, TypeName(from[i]),
                     TypeName(to[i]));
      }
      route.from = std::move(*next);
    }
    if (scope == kAllColumns || !steps.empty()) steps.push_back(Constraints(to[i], rules));
  }
  return conversion;
}

Result<Batch> Conversion::Apply(const arrow::RecordBatch& batch) {
  std::vector<ColumnData> columns = batch.column_data();
  for (size_t i = 0; i < columns.size(); ++i) {
    for (Step& step : steps_[i]) {
      ARROW_ASSIGN_OR_RAISE(columns[i], step(columns[i]));
    }
  }
  return arrow::RecordBatch::Make(arrow_schema_, batch.num_rows(), std::move(columns));
}

}  // namespace ladle
