// The table of functions. Each family keeps its rows beside the code that they point to.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "hive/functions/call.h"
#include "hive/functions/functions.h"

namespace ladle::hive {

// What an argument may be, and what it has become when the function sees it. A bare NULL will do
// for any of them.
enum class Takes {
  kAny,
  kPrimitive,      // Not an array, a map or a struct.
  kBoolean,        // Nothing converts to it.
  kString,         // A string, varchar or char.
  kStringOrBytes,  // The same, or binary.
  kText,           // Any primitive but binary, as a string.
  kTextOrBytes,    // The same, or binary as it is.
  kInt,            // An int or smaller, as a bigint.
  kBigint,         // Any integer, as a bigint.
  kInteger,        // Any integer, as it is.
  kNumber,         // Any number as it is, or a string as a double.
  kDouble,         // A number or a string, as a double.
  kDate,           // A date, a timestamp or a string, as a date.
  kLeadingDate,    // The same, but a string may have no T before its time.
  kTimestamp,      // The same, as a timestamp.
  kBinary,
  kArray,
  kMap,
};

enum class Times { kOnce, kAtMostOnce, kAnyNumber };

struct Parameter {
  // NOLINTNEXTLINE(google-explicit-constructor): so that a row lists just what it takes.
  Parameter(Takes what, Times how_often = Times::kOnce) : takes(what), times(how_often) {}

  Takes takes;
  Times times;
};

inline Parameter Optional(Takes takes) { return {takes, Times::kAtMostOnce}; }
inline Parameter Repeated(Takes takes) { return {takes, Times::kAnyNumber}; }

struct Signature {
  std::string_view names;  // With spaces between them.
  std::vector<Parameter> parameters;
  Result<Expression> (*build)(Call& call);
  // For DESCRIBE FUNCTION and the manual. The summary has code in backquotes, and no last full
  // stop.
  std::string_view usage;
  std::string_view summary;
  FunctionKind kind = FunctionKind::kScalar;
};

using Signatures = std::vector<Signature>;

Signatures AggregateSignatures();
Signatures ArithmeticSignatures();
Signatures BitSignatures();
Signatures CollectionSignatures();
Signatures ComparisonSignatures();
Signatures ConditionalSignatures();
Signatures DateSignatures();
Signatures DistributionSignatures();
Signatures EncodingSignatures();
Signatures GeneratorSignatures();
Signatures HashSignatures();
Signatures IntervalSignatures();
Signatures JavaSignatures();
Signatures JsonSignatures();
Signatures MaskSignatures();
Signatures MathSignatures();
Signatures NumberFormatSignatures();
Signatures PatternSignatures();
Signatures PrintfSignatures();
Signatures RoundingSignatures();
Signatures SessionSignatures();
Signatures StatisticSignatures();
Signatures StringSignatures();
Signatures UrlSignatures();
Signatures WindowSignatures();
Signatures WordSignatures();
Signatures XpathSignatures();
Signatures ZonedTimeSignatures();

// The functions under one heading of the manual.
struct Topic {
  std::string_view title;
  Signatures signatures;
};

const std::vector<Topic>& Topics();

// What DESCRIBE FUNCTION prints, a line to a row.
std::vector<std::string> DescriptionOf(const Signature& signature, bool extended);

// Why Ladle lacks one of Hive's own functions. Nothing for any other name.
std::optional<std::string_view> WhyLeftOut(std::string_view name);

// By a name in any letter case. The error offers the nearest one.
Result<const Signature*> FindSignature(std::string_view name);

// Checks and converts one argument, for a function that takes several kinds of them.
Status Fit(Call& call, size_t index, Takes takes);

// Checks the number and the types of the arguments, converts them, and builds the expression.
Result<Expression> Resolve(const Signature& signature, Call call);

}  // namespace ladle::hive
