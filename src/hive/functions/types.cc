#include "hive/functions/types.h"

#include <algorithm>

namespace ladle::hive {
namespace {

Type CommonNumber(const Type& a, const Type& b) {
  if (IsFloating(a.kind) || IsFloating(b.kind)) {
    return Type::Of(a.kind == Kind::kDouble || b.kind == Kind::kDouble ? Kind::kDouble
                                                                       : Kind::kFloat);
  }
  if (IsInteger(a.kind) && IsInteger(b.kind)) return Type::Of(std::max(a.kind, b.kind));
  const int whole = std::max(WholeDigits(AsDecimal(a)), WholeDigits(AsDecimal(b)));
  const int scale = std::min(std::max(a.scale, b.scale), kMaxPrecision - whole);
  return Type::Decimal(whole + scale, scale);
}

Type CommonString(const Type& a, const Type& b) {
  if (a.length == 0 || b.length == 0 || a.padded != b.padded) return Type::Of(Kind::kString);
  return a.length > b.length ? a : b;
}

std::optional<Type> CommonNested(const Type& a, const Type& b) {
  if (a.kind != b.kind || a.children.size() != b.children.size()) return std::nullopt;
  Type common = a;
  for (size_t i = 0; i < a.children.size(); ++i) {
    const auto child = CommonType(a.children[i].type, b.children[i].type);
    if (!child || a.children[i].name != b.children[i].name) return std::nullopt;
    common.children[i].type = *child;
  }
  return common;
}

}  // namespace

Type AsDecimal(const Type& type) {
  switch (type.kind) {
    case Kind::kInt8:
      return Type::Decimal(3, 0);
    case Kind::kInt16:
      return Type::Decimal(5, 0);
    case Kind::kInt32:
      return Type::Decimal(10, 0);
    case Kind::kInt64:
      return Type::Decimal(19, 0);
    default:
      return type;
  }
}

Type AsBytes(Type type) {
  if (type.kind == Kind::kString) return Type::Of(Kind::kBinary);
  for (Column& child : type.children) child.type = AsBytes(child.type);
  return type;
}

std::optional<Type> CommonType(const Type& a, const Type& b) {
  if (a.kind == Kind::kNull) return b;
  if (b.kind == Kind::kNull) return a;
  if (IsNested(a.kind) || IsNested(b.kind)) return CommonNested(a, b);
  if (IsNumber(a.kind) && IsNumber(b.kind)) return CommonNumber(a, b);
  if (a.kind == Kind::kTime || b.kind == Kind::kTime)
    return a == b ? std::optional(a) : std::nullopt;
  if (a.kind == b.kind) return a.kind == Kind::kString ? CommonString(a, b) : a;
  if (IsTemporal(a.kind) && IsTemporal(b.kind)) return Type::Of(Kind::kTimestamp);
  if (a.kind != Kind::kString && b.kind != Kind::kString) return std::nullopt;
  const Kind other = a.kind == Kind::kString ? b.kind : a.kind;
  if (IsNumber(other) || IsTemporal(other)) return Type::Of(Kind::kString);
  return std::nullopt;
}

Result<Type> UnionType(const Type& a, const Type& b) {
  const bool has_null = a.kind == Kind::kNull || b.kind == Kind::kNull;
  const auto common = CommonType(a, b);
  if (common && (has_null || (a.kind == Kind::kString) == (b.kind == Kind::kString))) {
    return *common;
  }
  return Error("a UNION cannot mix {} with {}; cast one to the other", ToString(a), ToString(b));
}

Result<Type> Unify(Functions& functions, std::span<Expression* const> values,
                   std::string_view what) {
  Type type;
  for (const Expression* value : values) {
    const auto common = CommonType(type, value->type);
    if (!common) {
      return Error("{} mix {} with {}; cast one to the other", what, ToString(type),
                   ToString(value->type));
    }
    type = *common;
  }
  for (Expression* value : values) {
    ARROW_ASSIGN_OR_RAISE(*value, functions.Cast(*value, type));
  }
  return type;
}

std::vector<Expression*> Every(std::span<Expression> values, size_t first, size_t step) {
  std::vector<Expression*> chosen;
  for (size_t i = first; i < values.size(); i += step) chosen.push_back(&values[i]);
  return chosen;
}

}  // namespace ladle::hive
