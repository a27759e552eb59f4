#pragma once

#include "sql/mysql/session.h"
#include "sql/stall_watch.h"

namespace ladle::mysql {

// How another connection can see what `session` is doing. Empty behind a pooler, which hides that.
Result<StallWatch::Look> LookFor(Session& session);

}  // namespace ladle::mysql
