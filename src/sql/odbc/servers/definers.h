// How the servers that only ODBC reaches define tables.
#pragma once

#include "sql/definer.h"

namespace ladle::odbc {

const Definer& OracleDefiner();
const Definer& SqlServerDefiner();
const Definer& VirtuosoDefiner();

}  // namespace ladle::odbc
