// Seeded changes to an input.
#pragma once

#include <random>
#include <string>

namespace ladle::fuzz {

using Random = std::mt19937_64;

// Cuts, drops, copies or overwrites a few bytes, often with a number at the end of its range.
std::string Damaged(std::string input, Random& random);

// Repeats a piece, or nests a pair of brackets, until that takes `bytes`. This finds unbounded
// recursion, which inputs of the usual size are too small for.
std::string Swollen(const std::string& input, size_t bytes, Random& random);

}  // namespace ladle::fuzz
