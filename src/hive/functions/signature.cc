#include "hive/functions/signature.h"

#include <algorithm>
#include <map>
#include <string>

#include "base/strings.h"
#include "hive/functions/casts.h"
#include "hive/syntax/error.h"

namespace ladle::hive {
namespace {

const std::map<std::string, Signature>& Table() {
  static const auto table = [] {
    std::map<std::string, Signature> by_name;
    for (const auto family :
         {AggregateSignatures, ArithmeticSignatures, CollectionSignatures, ComparisonSignatures,
          ConditionalSignatures, DateSignatures, GeneratorSignatures, HashSignatures,
          JsonSignatures, MathSignatures, PatternSignatures, RoundingSignatures, StringSignatures,
          WindowSignatures, ZonedTimeSignatures}) {
      for (const Signature& signature : family()) {
        for (const auto name : SplitOn(signature.names, ' ')) by_name.emplace(name, signature);
      }
    }
    return by_name;
  }();
  return table;
}

// How a parameter treats an argument of some kind.
struct Fit {
  bool accepted;
  std::string_view wanted;
  Kind becomes;
};

Fit FitOf(Takes takes, Kind kind) {
  const auto unless_null = [&](Kind other) { return kind == Kind::kNull ? other : kind; };
  const bool is_string = kind == Kind::kString;
  const bool is_binary = kind == Kind::kBinary;
  const bool is_time = is_string || IsTemporal(kind);
  switch (takes) {
    case Takes::kAny:
      break;
    case Takes::kPrimitive:
      return {!IsNested(kind), "of a primitive type", kind};
    case Takes::kBoolean:
      return {kind == Kind::kBoolean, "a boolean", Kind::kBoolean};
    case Takes::kString:
      return {is_string, "a string", Kind::kString};
    case Takes::kStringOrBytes:
      return {is_string || is_binary, "a string or binary", unless_null(Kind::kString)};
    case Takes::kText:
      return {!IsNested(kind) && !is_binary, "a string, a number or a date", Kind::kString};
    case Takes::kTextOrBytes:
      return {!IsNested(kind), "of a primitive type", is_binary ? kind : Kind::kString};
    case Takes::kInt:
      return {IsInteger(kind) && kind <= Kind::kInt32, "an int", Kind::kInt64};
    case Takes::kBigint:
      return {IsInteger(kind), "an integer", Kind::kInt64};
    case Takes::kInteger:
      return {IsInteger(kind), "an integer", unless_null(Kind::kInt32)};
    case Takes::kNumber:
      return {IsNumber(kind) || is_string, "a number", is_string ? Kind::kDouble : kind};
    case Takes::kDouble:
      return {IsNumber(kind) || is_string, "a number", Kind::kDouble};
    case Takes::kDate:
    case Takes::kLeadingDate:
      return {is_time, "a date, a timestamp or a string", Kind::kDate};
    case Takes::kTimestamp:
      return {is_time, "a timestamp, a date or a string", Kind::kTimestamp};
    case Takes::kBinary:
      return {is_binary, "binary", Kind::kBinary};
    case Takes::kArray:
      return {kind == Kind::kList, "an array", Kind::kList};
    case Takes::kMap:
      return {kind == Kind::kMap, "a map", Kind::kMap};
  }
  return {true, "", kind};
}

Result<Expression> Fitted(Call& call, size_t index, Takes takes) {
  const Expression& argument = call[index];
  const Kind kind = argument.type.kind;
  const Fit fit = FitOf(takes, kind);
  if (!fit.accepted && kind != Kind::kNull) return call.WrongType(index, fit.wanted);
  if (fit.becomes == kind) return argument;
  const Type text = Type::Of(Kind::kString);
  if (takes == Takes::kArray) return NativeCast(argument, Type::List(text));
  if (takes == Takes::kMap) return NativeCast(argument, Type::Map(text, text));
  if (takes == Takes::kLeadingDate && kind == Kind::kString)
    return LeadingDate(call.functions, argument);
  return call.functions.Cast(argument, Type::Of(fit.becomes));
}

Status CheckCount(const Signature& signature, const Call& call) {
  const auto& parameters = signature.parameters;
  const size_t least = std::ranges::count(parameters, Times::kOnce, &Parameter::times);
  const size_t most = parameters.size();
  const bool repeats = most > 0 && parameters.back().times == Times::kAnyNumber;
  if (call.size() >= least && (repeats || call.size() <= most)) return Status::OK();
  std::string count = fmt::format("{} to {}", least, most);
  if (least == most) count = fmt::to_string(least);
  if (repeats) count = fmt::format("{} or more", least);
  return Error("{} takes {} argument{}, not {}", call.name, count, count == "1" ? "" : "s",
               call.size());
}

Result<Expression> Build(const Signature& signature, Call& call) {
  ARROW_RETURN_NOT_OK(CheckCount(signature, call));
  for (size_t i = 0; i < call.size(); ++i) {
    const Parameter& parameter = signature.parameters[std::min(i, signature.parameters.size() - 1)];
    ARROW_ASSIGN_OR_RAISE(call[i], Fitted(call, i, parameter.takes));
  }
  return signature.build(call);
}

}  // namespace

std::vector<std::string> FunctionNames() {
  std::vector<std::string> names;
  for (const auto& [name, signature] : Table()) names.push_back(name);
  return names;
}

Result<const Signature*> FindSignature(std::string_view name) {
  const auto found = Table().find(ToLower(name));
  if (found != Table().end()) return &found->second;
  return Numbered(ErrorCode::kNoSuchFunction, Error("Ladle has no function {}{}", Shown(name),
                                                    DidYouMean(ToLower(name), FunctionNames())));
}

Result<Expression> Resolve(const Signature& signature, Call call) {
  call.name = signature.names.substr(0, signature.names.find(' '));
  Result<Expression> result = Build(signature, call);
  return result.ok() ? std::move(result) : Numbered(ErrorCode::kWrongArguments, result.status());
}

}  // namespace ladle::hive
