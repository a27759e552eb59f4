#include "hive/functions/signature.h"

#include <algorithm>
#include <map>
#include <string>

#include "base/strings.h"
#include "hive/functions/casts.h"
#include "hive/syntax/error.h"

namespace ladle::hive {
namespace {

const std::map<std::string, const Signature*>& Table() {
  static const auto table = [] {
    std::map<std::string, const Signature*> by_name;
    for (const Topic& topic : Topics()) {
      for (const Signature& signature : topic.signatures) {
        for (const auto name : SplitOn(signature.names, ' ')) by_name.emplace(name, &signature);
      }
    }
    return by_name;
  }();
  return table;
}

// How a parameter treats an argument of some kind.
struct Treatment {
  bool accepted;
  std::string_view wanted;
  Kind becomes;
};

Treatment TreatmentOf(Takes takes, Kind kind) {
  const auto unless_null = [&](Kind other) { return kind == Kind::kNull ? other : kind; };
  const bool is_string = kind == Kind::kString;
  const bool is_binary = kind == Kind::kBinary;
  const bool is_time = is_string || kind == Kind::kDate || kind == Kind::kTimestamp;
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
  return {true, "of any type", kind};
}

Result<Expression> Fitted(Call& call, size_t index, Takes takes) {
  const Expression& argument = call[index];
  const Kind kind = argument.type.kind;
  const Treatment fit = TreatmentOf(takes, kind);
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
    ARROW_RETURN_NOT_OK(Fit(call, i, parameter.takes));
  }
  return signature.build(call);
}

}  // namespace

const std::vector<Topic>& Topics() {
  static const auto topics = [] {
    std::vector<Topic> all;
    const auto add = [&](std::string_view title, std::initializer_list<Signatures (*)()> families) {
      Signatures& signatures = all.emplace_back(Topic{.title = title}).signatures;
      for (const auto family : families)
        std::ranges::move(family(), std::back_inserter(signatures));
    };
    add("Operators", {ArithmeticSignatures, ComparisonSignatures});
    add("Conditions", {ConditionalSignatures});
    add("Numbers", {RoundingSignatures, MathSignatures, BitSignatures});
    add("Strings", {StringSignatures, WordSignatures, NumberFormatSignatures, PrintfSignatures});
    add("Patterns", {PatternSignatures});
    add("JSON, URLs and XML", {JsonSignatures, UrlSignatures, XpathSignatures});
    add("Bytes, digests and masks", {EncodingSignatures, HashSignatures, MaskSignatures});
    add("Dates and times", {DateSignatures, ZonedTimeSignatures, IntervalSignatures});
    add("Arrays, maps and structs", {CollectionSignatures});
    add("Table functions", {GeneratorSignatures});
    add("Aggregates", {AggregateSignatures, StatisticSignatures, DistributionSignatures});
    add("Window functions", {WindowSignatures});
    add("Other functions", {SessionSignatures, JavaSignatures});
    return all;
  }();
  return topics;
}

std::vector<std::string> DescriptionOf(const Signature& signature, bool extended) {
  std::vector<std::string> lines = {fmt::format("{} - {}", signature.usage, signature.summary)};
  std::erase(lines[0], '`');
  if (!extended) return lines;
  const std::vector<std::string_view> names = SplitOn(signature.names, ' ');
  if (names.size() > 1) lines.push_back(fmt::format("Synonyms: {}", fmt::join(names, ", ")));
  for (size_t i = 0; i < signature.parameters.size(); ++i) {
    const auto [takes, times] = signature.parameters[i];
    const std::string_view note = times == Times::kAtMostOnce ? ", if any" : " and on";
    lines.push_back(fmt::format("Argument {}{}: {}", i + 1, times == Times::kOnce ? "" : note,
                                TreatmentOf(takes, Kind::kNull).wanted));
  }
  lines.emplace_back("Function type:BUILTIN");
  return lines;
}

Status Fit(Call& call, size_t index, Takes takes) {
  return Fitted(call, index, takes).Value(&call[index]);
}

std::vector<std::string> FunctionNames() {
  std::vector<std::string> names;
  for (const auto& [name, signature] : Table()) names.push_back(name);
  return names;
}

Result<const Signature*> FindSignature(std::string_view name) {
  const auto found = Table().find(ToLower(name));
  if (found != Table().end()) return found->second;
  if (const auto reason = WhyLeftOut(ToLower(name))) {
    return Numbered(ErrorCode::kNoSuchFunction,
                    Error("Ladle has no function {}: {}", Shown(name), *reason));
  }
  return Numbered(ErrorCode::kNoSuchFunction, Error("Ladle has no function {}{}", Shown(name),
                                                    DidYouMean(ToLower(name), FunctionNames())));
}

Result<Expression> Resolve(const Signature& signature, Call call) {
  call.name = signature.names.substr(0, signature.names.find(' '));
  Result<Expression> result = Build(signature, call);
  return result.ok() ? std::move(result) : Numbered(ErrorCode::kWrongArguments, result.status());
}

}  // namespace ladle::hive
