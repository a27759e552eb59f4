#pragma once

#include "sql/definer.h"

namespace ladle::sqlite {

// It asks only through SQL, and so serves a connection through ODBC too.
const Definer& TheDefiner();

}  // namespace ladle::sqlite
