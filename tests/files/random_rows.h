// Seeded columns of Hive's types.
#pragma once

#include <cstdint>
#include <random>

#include "values/batch.h"
#include "values/type.h"

namespace ladle {

using Random = std::mt19937_64;

// Nested at most `depth` deep.
Type RandomType(Random& random, int depth);

// With NULLs at every level.
Batch RandomBatch(Random& random, const Schema& schema, int64_t rows);

}  // namespace ladle
