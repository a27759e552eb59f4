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

Result<Expression> Elt(Call& call) {
  ARROW_ASSIGN_OR_RAISE(const Expression place,
                        call.functions.Cast(call[0], Type::Of(Kind::kInt32)));
  std::string sql = "(CASE " + place.sql;
  for (size_t i = 1; i < call.size(); ++i) sql += fmt::format(" WHEN {} THEN {}", i, call[i].sql);
  return Derived(Type::Of(Kind::kString), sql + " END)", call.arguments);
}

// To Hive, values of two types are never equal here.
Result<Expression> FieldPlace(Call& call) {
  return Once(call[0], [&](const Expression& value) {
    std::string sql = "(CASE WHEN " + value.sql + " IS NULL THEN 0";
    for (size_t i = 1; i < call.size(); ++i) {
      const Type& type = call[i].type;
      const bool is_alike = type.kind == value.type.kind && type.padded == value.type.padded &&
                            (type.length == 0) == (value.type.length == 0);
      if (!is_alike) continue;
      sql += fmt::format(" WHEN {} = {} THEN {}", value.sql, call[i].sql, i);
    }
    return Derived(Type::Of(Kind::kInt32), sql + " ELSE 0 END)", call.arguments);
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
      {"elt",
       {kPrimitive, kText, Repeated(kText)},
       Elt,
       "elt(n, a, ...)",
       "The `n`th of the others, as a string"},
      {"field",
       {kPrimitive, kPrimitive, Repeated(kPrimitive)},
       FieldPlace,
       "field(x, a, ...)",
       "The place of the first of the others that equals `x` and has its type, or 0"},
  };
}

}  // namespace ladle::hive
