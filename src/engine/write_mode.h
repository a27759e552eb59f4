#pragma once

namespace ladle {

// What `copy` does about the rows that a target has. Each mode creates a target that is missing.
enum class WriteMode {
  kCreate,  // Refuses a target that has any.
  kAppend,
  kReplace,
  kUpsert,
};

}  // namespace ladle
