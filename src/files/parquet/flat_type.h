#pragma once

#include <optional>

#include <arrow/type_fwd.h>

#include "values/type.h"

namespace ladle {

bool IsUuid(const arrow::DataType& type);

// The type that holds every value of a column of StoredSchema(). Nothing for a nested one.
std::optional<Type> FlatTypeOf(const arrow::DataType& type);

// The same for any part of StoredSchema(). `int96` is the kind that such timestamps get.
std::optional<Type> TypeOf(const arrow::DataType& type, Kind int96 = Kind::kTimestamp);

}  // namespace ladle
