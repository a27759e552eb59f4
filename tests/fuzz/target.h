// A parser, and inputs to start from. `./dev fuzz` and the quick tests both run these.
#pragma once

#include <functional>
#include <iterator>
#include <source_location>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/home.h"

namespace ladle::fuzz {

using Inputs = std::vector<std::string>;

struct Target {
  std::string name;
  // The parser takes each of them.
  std::function<Inputs(const ScratchHome&)> seeds;
  // Gives the parser's verdict, and throws if that has broken a promise. It touches no file outside
  // the scratch folder, opens no connection and starts no program.
  std::function<Status(std::string_view input, const ScratchHome&)> run;
};

using Targets = std::vector<Target>;

const Targets& AllTargets();

// Its parts.
Targets FileTargets();
Targets ValueTargets();
Targets WireTargets();
Targets HiveTargets();
Targets CommandTargets();
Targets StoredTargets();
Targets WebTargets();
Targets JobTargets();

// Runs it on a copy that has no byte to spare, so that a sanitizer sees any read past the end.
Status Try(const Target& target, std::string_view input, const ScratchHome& scratch);

void Require(bool holds, std::source_location place = std::source_location::current());

// For seeds that need no making.
std::function<Inputs(const ScratchHome&)> Written(Inputs seeds);

// An input's first bytes choose among the ways to read the rest.
uint8_t TakeByte(std::string_view& input);

template <typename Choices>
const auto& TakeChoice(std::string_view& input, const Choices& choices) {
  return choices[TakeByte(input) % std::size(choices)];
}

inline std::string Choosing(size_t index, std::string_view rest) {
  return static_cast<char>(index) + std::string(rest);
}

// Takes a line feed too, if there is one.
std::string_view TakeLine(std::string_view& input);

}  // namespace ladle::fuzz
