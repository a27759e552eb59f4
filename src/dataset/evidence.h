// What the values of a column of text say of its type. A guess never changes a value.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>

#include "base/status.h"
#include "dataset/cells.h"
#include "dataset/spec.h"
#include "values/type.h"

namespace ladle {
struct Members;
}

namespace ladle::dataset {

// Which types are worth a guess. A target that is text would only spell the values anew.
enum class Guess { kNothing, kNumbers, kAll };

class Evidence {
 public:
  Evidence() = default;
  // Of a column that `is_dated`, only the order of day and month is in question.
  explicit Evidence(Guess guess, Spelling spelling, bool is_dated = false)
      : guess_(guess), spelling_(spelling), is_dated_(is_dated) {}

  // `lines` has one for each cell, or none. An empty string may be how NULL is written.
  void Add(const CellColumn& column, std::string_view url, std::span<const int64_t> lines,
           bool empty_is_null);
  // That of later values.
  void Add(const Evidence& other);

  // The type that every value survives, with no name.
  Column Conclusion() const;
  // For the summary, where the conclusion may come as a surprise. Otherwise empty.
  std::string Remark(std::string_view column) const;
  bool LeadsToTheSame(const Evidence& other) const;
  // Fails if some date's day and month cannot be told apart.
  Result<DateOrder> Order(std::string_view column) const;

 private:
  friend struct ladle::Members;

  // As bits.
  enum Shape : unsigned {
    kText = 1 << 0,
    kInteger = 1 << 1,
    kFraction = 1 << 2,  // Also an integer that is too large for 64 bits.
    kExponent = 1 << 3,
    kBoolean = 1 << 4,
    kDate = 1 << 5,
    kTime = 1 << 6,
    kTimestamp = 1 << 7,
    kInstant = 1 << 8,
    kNested = 1 << 9,
    kLookalike = 1 << 10,  // Text, though a person would take it for a number or a date.
  };

  Shape ShapeOf(std::string_view text, Form form);
  Shape NumberShape(std::string_view text, bool is_json);
  Shape MomentShape(std::string_view text);
  Type NumberType() const;

  Guess guess_ = Guess::kNothing;
  Spelling spelling_;
  bool is_dated_ = false;
  unsigned shapes_ = 0;
  size_t whole_digits_ = 0;
  size_t least_scale_ = std::numeric_limits<size_t>::max();
  size_t most_scale_ = 0;
  bool has_day_first_ = false;
  bool has_month_first_ = false;
  // The first date whose day and month differ and could be either, and where it is.
  std::string doubt_;
  std::string doubt_place_;
  // The first value that can only be text, with its place.
  std::string obstacle_;
  int texts_ = 0;
};

// Whether it is a number or a date, in any spelling.
bool LooksLikeValue(std::string_view text);

}  // namespace ladle::dataset
