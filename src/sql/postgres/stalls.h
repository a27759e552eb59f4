#pragma once

#include "sql/postgres/session.h"
#include "sql/stall_watch.h"

namespace ladle::postgres {

// How another connection can see what `session` is doing. Empty behind a pooler, which hides that.
Result<StallWatch::Look> LookFor(Session& session);

}  // namespace ladle::postgres
