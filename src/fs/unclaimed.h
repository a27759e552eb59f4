// The steps of a remote commit that no claim covers, such as the move of a renamed table.
#pragma once

#include <span>

#include "fs/file_step.h"

namespace ladle {

// The steps, with what they find now.
Result<nlohmann::json> RecordUnclaimed(std::span<const FileStep> steps);

// Nothing has kept others away since the record, so what they have changed is left alone.
Status FinishUnclaimed(const nlohmann::json& record, const Resolver& resolve);

}  // namespace ladle
