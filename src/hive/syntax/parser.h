#pragma once

#include <string_view>

#include "base/status.h"
#include "hive/syntax/error.h"
#include "hive/syntax/statement.h"
#include "values/type.h"

namespace ladle::hive {

inline constexpr int kMaxCharLength = 255;
inline constexpr int kMaxVarcharLength = 65535;

// Reads one statement, which may hold comments and end in a semicolon. `start` is where its text
// begins in the script. Every failure has a position and an error number.
Result<Statement> Parse(std::string_view text, Position start = {});

// Reads an expression, such as that of a CHECK.
Result<NodePtr> ParseExpression(std::string_view text);

// Reads a type as CREATE TABLE and ToString(Type) spell it.
Result<Type> ParseType(std::string_view text);

}  // namespace ladle::hive
