// The functions that need an OVER clause.
#include "hive/functions/signature.h"

namespace ladle::hive {
namespace {

Expression Windowed(const Call& call, Type type, std::string_view modifier = "") {
  return {.type = std::move(type),
          .sql = fmt::format("{}({}{}){}", call.name, JoinSql(call.arguments), modifier,
                             call.over_sql)};
}

Result<Expression> Place(Call& call) {
  return NativeCast(Windowed(call, Type::Of(Kind::kInt64)), Type::Of(Kind::kInt32));
}

Result<Expression> Share(Call& call) { return Windowed(call, Type::Of(Kind::kDouble)); }

Result<Expression> Ntile(Call& call) {
  ARROW_RETURN_NOT_OK(call.RequireAtLeast(0, 1));
  return Place(call);
}

Result<Expression> Neighbour(Call& call) {
  if (call.size() > 1) ARROW_RETURN_NOT_OK(call.RequireAtLeast(1, 0));
  if (call.size() > 2) {
    ARROW_ASSIGN_OR_RAISE(call[2], call.functions.Cast(call[2], call[0].type));
  }
  return Windowed(call, call[0].type);
}

Result<Expression> EndOfFrame(Call& call) {
  bool skips_nulls = false;
  if (call.size() > 1) {
    ARROW_ASSIGN_OR_RAISE(const std::string text, call.Constant(1));
    skips_nulls = text == "TRUE";
    call.arguments.pop_back();
  }
  if (call.name == "first_value" && !skips_nulls) {
    // DuckDB's first_value ignores the frame of a window that has no keys.
    return Expression{.type = call[0].type,
                      .sql = fmt::format("nth_value({}, 1){}", call[0].sql, call.over_sql)};
  }
  return Windowed(call, call[0].type, skips_nulls ? " IGNORE NULLS" : "");
}

}  // namespace

Signatures WindowSignatures() {
  using enum Takes;
  constexpr FunctionKind kWindow = FunctionKind::kWindow;
  return {
      {"row_number",
       {},
       Place,
       "row_number()",
       "The row's place in its partition, from 1",
       kWindow},
      {"rank", {}, Place, "rank()", "The place, which ties share, with a gap after them", kWindow},
      {"dense_rank",
       {},
       Place,
       "dense_rank()",
       "The place, which ties share, with no gaps",
       kWindow},
      {"ntile", {kInt}, Ntile, "ntile(n)", "Which of `n` even groups the row is in", kWindow},
      {"percent_rank", {}, Share, "percent_rank()", "The rank, scaled to run from 0 to 1", kWindow},
      {"cume_dist", {}, Share, "cume_dist()", "The share of the rows that come no later", kWindow},
      {"lag",
       {kAny, Optional(kInt), Optional(kAny)},
       Neighbour,
       "lag(x[, rows[, default]])",
       "The value in an earlier row",
       kWindow},
      {"lead",
       {kAny, Optional(kInt), Optional(kAny)},
       Neighbour,
       "lead(x[, rows[, default]])",
       "The value in a later row",
       kWindow},
      {"first_value",
       {kAny, Optional(kBoolean)},
       EndOfFrame,
       "first_value(x[, skip_nulls])",
       "The value in the frame's first row",
       kWindow},
      {"last_value",
       {kAny, Optional(kBoolean)},
       EndOfFrame,
       "last_value(x[, skip_nulls])",
       "The value in the frame's last row",
       kWindow},
  };
}

}  // namespace ladle::hive
