// HiveQL for another program to run.
#pragma once

#include <string>
#include <string_view>

namespace ladle::hive {

std::string QuotedName(std::string_view name);

// Hive's shell cuts at semicolons and replaces variables before it parses, so both are escaped.
std::string QuotedText(std::string_view text);

}  // namespace ladle::hive
