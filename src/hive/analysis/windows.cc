#include "hive/analysis/windows.h"

#include <algorithm>
#include <cstdlib>

#include <fmt/ranges.h>

#include "base/strings.h"

namespace ladle::hive::analysis {
namespace {

// Fills in what `window` leaves to the named windows that it builds on.
Result<Window> Completed(Window window, const Windows& windows) {
  for (size_t steps = 0; !window.base.empty(); ++steps) {
    const auto named =
        std::ranges::find(windows.named, window.base, &std::pair<std::string, Window>::first);
    if (named == windows.named.end() || steps == windows.named.size()) {
      std::vector<std::string> known;
      for (const auto& [name, definition] : windows.named) {
        if (name != window.base) known.push_back(name);
      }
      return ErrorAt(window.at, ErrorCode::kOther,
                     fmt::format("the window {} is not defined{}", Shown(window.base),
                                 DidYouMean(window.base, known)));
    }
    const Window& base = named->second;
    if (window.partition_by.empty()) window.partition_by = base.partition_by;
    if (window.order_by.empty()) window.order_by = base.order_by;
    if (!window.frame) window.frame = base.frame;
    window.base = base.base;
  }
  return window;
}

bool HasRangeDistance(const Window& window) {
  return window.frame && window.frame->by_range &&
         (window.frame->start.value_or(0) != 0 || window.frame->end.value_or(0) != 0);
}

// DuckDB adds the distance in the key's own type, so the key becomes one that cannot overflow.
Result<Expression> RangeKey(const Window& window, Expression key) {
  const Kind kind = key.type.kind;
  if (kind == Kind::kDate) key.sql += " - DATE '1970-01-01'";
  if (kind == Kind::kTimestamp) key.sql = fmt::format("epoch_us({})", key.sql);
  if (IsInteger(kind) || kind == Kind::kDate || kind == Kind::kTimestamp) {
    key.sql = fmt::format("CAST({} AS HUGEINT)", key.sql);
  } else if (!IsNumber(kind)) {
    return ErrorAt(window.at, ErrorCode::kOther,
                   "RANGE with a distance needs ORDER BY on a number, a date or a timestamp; "
                   "cast the value, or use ROWS");
  }
  return key;
}

// Between timestamps a distance is in seconds, and their key in microseconds.
std::string BoundSql(Frame::Bound bound, std::string_view outward, bool in_seconds) {
  if (!bound) return fmt::format("UNBOUNDED {}", outward);
  if (*bound == 0) return "CURRENT ROW";
  return fmt::format("{}{} {}", std::abs(*bound), in_seconds ? "000000" : "",
                     *bound < 0 ? "PRECEDING" : "FOLLOWING");
}

Result<std::string> FrameSql(const Window& window, std::span<const Kind> order_kinds) {
  const Frame& frame = *window.frame;
  if (HasRangeDistance(window) && order_kinds.size() != 1) {
    return ErrorAt(window.at, ErrorCode::kOther,
                   "RANGE with a distance needs ORDER BY on exactly one value");
  }
  const bool in_seconds = HasRangeDistance(window) && order_kinds[0] == Kind::kTimestamp;
  return fmt::format(" {} BETWEEN {} AND {}", frame.by_range ? "RANGE" : "ROWS",
                     BoundSql(frame.start, "PRECEDING", in_seconds),
                     BoundSql(frame.end, "FOLLOWING", in_seconds));
}

Result<std::string> WindowSql(Context& context, const Window& window, const Place& place) {
  std::vector<std::string> partition;
  for (const Node& key : window.partition_by) {
    ARROW_ASSIGN_OR_RAISE(const Expression value, Bind(context, key, place));
    if (value.is_constant) continue;
    ARROW_ASSIGN_OR_RAISE(std::string sql,
                          Located(key.at, context.functions.SortKey(value), ErrorCode::kOther));
    // DuckDB would take (a, a) for the same partitions as another window's (a, b).
    if (std::ranges::count(partition, sql) == 0) partition.push_back(std::move(sql));
  }
  std::vector<std::string> order;
  std::vector<Kind> order_kinds;
  for (const SortTerm& term : window.order_by) {
    ARROW_ASSIGN_OR_RAISE(Expression value, Bind(context, term.value, place));
    if (value.is_constant) continue;
    if (HasRangeDistance(window)) {
      ARROW_ASSIGN_OR_RAISE(value, RangeKey(window, std::move(value)));
    }
    ARROW_ASSIGN_OR_RAISE(order.emplace_back(), SortSql(context, term, value));
    order_kinds.push_back(value.type.kind);
  }
  std::string sql;
  if (!partition.empty()) sql += fmt::format("PARTITION BY {}", fmt::join(partition, ", "));
  if (!order.empty()) sql += fmt::format(" ORDER BY {}", fmt::join(order, ", "));
  if (!window.frame) return sql;
  ARROW_ASSIGN_OR_RAISE(const std::string frame, FrameSql(window, order_kinds));
  return sql + frame;
}

}  // namespace

Result<Expression> BindWindowCall(Context& context, const Node& call, std::string_view name,
                                  const Place& place) {
  if (!place.windows) {
    return ErrorAt(call.at, ErrorCode::kOther,
                   fmt::format("{}() with OVER cannot stand in {}; select it in a subquery",
                               call.text, place.clause));
  }
  const Place inside{.scope = place.scope, .clause = "a window", .grouping = place.grouping};
  ARROW_ASSIGN_OR_RAISE(auto arguments, BindArguments(context, call, inside));
  ARROW_ASSIGN_OR_RAISE(const Window window, Completed(*call.over, *place.windows));
  ARROW_ASSIGN_OR_RAISE(const std::string sql, WindowSql(context, window, inside));
  ARROW_ASSIGN_OR_RAISE(
      const Expression value,
      Located(call.at, context.functions.Window(name, std::move(arguments), call.distinct, sql)));
  ++place.windows->call_count;
  return place.windows->layer.Add(value);
}

}  // namespace ladle::hive::analysis
