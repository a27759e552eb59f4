#include "hive/functions/signature.h"
#include "hive/functions/types.h"

namespace ladle::hive {
namespace {

// Pairs of a condition and its result, and perhaps one more result.
Result<Expression> Branches(Functions& functions, std::vector<Expression> parts) {
  std::vector<Expression*> results = Every(parts, 1, 2);
  const bool has_else = parts.size() % 2 == 1;
  if (has_else) results.push_back(&parts.back());
  ARROW_ASSIGN_OR_RAISE(const Type type, Unify(functions, results, "the results"));
  std::string sql = "(CASE";
  for (size_t i = 0; i + 1 < parts.size(); i += 2) {
    ARROW_ASSIGN_OR_RAISE(const Expression condition, functions.Condition(parts[i]));
    sql += fmt::format(" WHEN {} THEN {}", condition.sql, parts[i + 1].sql);
  }
  if (has_else) sql += " ELSE " + parts.back().sql;
  return Derived(type, sql + " END)", parts);
}

Result<Expression> When(Call& call) { return Branches(call.functions, call.arguments); }

Result<Expression> Case(Call& call) {
  return Once(call[0], [&](const Expression& value) -> Result<Expression> {
    std::vector<Expression> parts(call.arguments.begin() + 1, call.arguments.end());
    for (size_t i = 0; i + 1 < parts.size(); i += 2) {
      ARROW_ASSIGN_OR_RAISE(parts[i], call.functions.Call("=", {value, parts[i]}));
    }
    return Branches(call.functions, std::move(parts));
  });
}

Result<Expression> Coalesce(Call& call) {
  ARROW_ASSIGN_OR_RAISE(const Type type,
                        Unify(call.functions, Every(call.arguments), "the arguments"));
  return call.Native(type, "coalesce");
}

Result<Expression> NullIf(Call& call) {
  return Once(call[0], [&](const Expression& value) -> Result<Expression> {
    ARROW_ASSIGN_OR_RAISE(const Expression equal, call.functions.Call("=", {value, call[1]}));
    return Compose(value.type, "(CASE WHEN {} THEN NULL ELSE {} END)", {equal, value});
  });
}

}  // namespace

Signatures ConditionalSignatures() {
  using enum Takes;
  return {
      {"if",
       {kBoolean, kAny, kAny},
       When,
       "if(condition, a, b)",
       "`a` if the condition is true, else `b`. Only the chosen one is evaluated"},
      {"when",
       {kAny, kAny, Repeated(kAny)},
       When,
       "case when condition then a ... [else b] end",
       "The result of the first condition that is true"},
      {"case",
       {kPrimitive, kAny, kAny, Repeated(kAny)},
       Case,
       "case x when value then a ... [else b] end",
       "The result of the first value that equals `x`"},
      {"coalesce",
       {kAny, Repeated(kAny)},
       Coalesce,
       "coalesce(a, ...)",
       "The first argument that is not NULL"},
      {"nvl", {kAny, kAny}, Coalesce, "nvl(a, b)", "`a`, or `b` if that is NULL"},
      {"nullif",
       {kPrimitive, kPrimitive},
       NullIf,
       "nullif(a, b)",
       "NULL if they are equal, else `a`"},
  };
}

}  // namespace ladle::hive
