// From liborc's vectors to columns.
#pragma once

#include <functional>
#include <optional>

#include <orc/Type.hh>

#include "base/status.h"
#include "values/batch.h"
#include "values/rules.h"

namespace ladle::orc_file {

// Hive 0.11's decimals declare no scale, and are read with this one.
inline constexpr int kUndeclaredScale = 18;

// For one thread. It throws if the vector makes no sense.
using Decoder = std::function<Result<ColumnData>(const orc::ColumnVectorBatch&)>;

struct Reading {
  Rules rules;
  // As a query reads: long text is cut, and nothing is asked of values that keep their type.
  bool as_hive = false;
  // Whether the days before 1582-10-15 were counted on the Julian calendar.
  bool julian = false;
};

// Gives values of the target's type. A struct's fields are found by name, or else are NULL.
Result<Decoder> MakeDecoder(const orc::Type& stored, const Column& target, const Reading& reading);

// Gives a NULL for each row of any vector.
Decoder AllNull(const Type& type);

// The type that holds every value of a flat column.
std::optional<Type> FlatTypeOf(const orc::Type& stored);

// The same for any column.
std::optional<Type> TypeOf(const orc::Type& stored);

// The names of a struct's fields, as columns.
Schema FieldsOf(const orc::Type& stored);

}  // namespace ladle::orc_file
