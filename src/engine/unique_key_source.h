#pragma once

#include <memory>

#include "engine/connector.h"
#include "engine/merge_source.h"

namespace ladle {

// For a merge with no old rows. Gives the rows and the splits of `newer` as they are, and refuses
// the keys that a later merge would. The reader that ends last finds a key that is repeated.
std::unique_ptr<Source> MakeUniqueKeySource(std::unique_ptr<Source> newer, MergeSpec spec);

}  // namespace ladle
