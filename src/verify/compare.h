// Compares the rows of two sources by value, in any order.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/status.h"
#include "engine/connector.h"
#include "values/time_zone.h"

namespace ladle::verify {

template <typename T>
using Both = std::array<T, 2>;

inline constexpr Both<char> kLetters = {'A', 'B'};

struct Input {
  Source* source = nullptr;
  Snapshot* snapshot = nullptr;
  // Whether its splits can be read twice. If not, its rows are kept as they are read.
  bool can_reread = false;
  // Whether a column that has only NULLs does not exist there.
  bool lacks_empty_columns = false;
};

struct CompareSpec {
  std::vector<std::string> key;  // May be empty.
  int readers = 1;               // For each side.
  size_t most_examples = 10;
  TimeZone zone = TimeZone::Local();
  std::filesystem::path scratch;
  size_t memory_bytes = size_t{16} << 20;  // For sorting each side.
  std::stop_token stop;
};

// A row that only one side has, or two that have the same key.
struct Difference {
  using Row = std::vector<std::optional<std::string>>;  // Nothing is NULL.

  Both<std::optional<Row>> rows;
};

struct Comparison {
  Schema columns;  // Those that were compared. The key's come first.
  size_t key_columns = 0;
  Both<std::vector<std::string>> own_columns;  // Those that the other side lacks.

  Both<int64_t> rows = {};
  Both<int64_t> own_rows = {};
  int64_t changed_rows = 0;  // Only a key finds these.
  std::vector<Difference> examples;

  bool IsSame() const {
    return examples.empty() && own_columns[0].empty() && own_columns[1].empty();
  }
};

Result<Comparison> Compare(const Both<Input>& inputs, const CompareSpec& spec);

}  // namespace ladle::verify
