// What is wrong with a filled form. Each message starts with Sqoop 2's words, where it has any.
#pragma once

#include "sqoop2/model.h"

namespace ladle::sqoop2 {

// These take forms as the connectors declare them, and connect to nothing.
Validation Validate(const Link& whole);
Validation Validate(const Job& job);

// Also warns if the link's database cannot be reached.
Validation ValidateAndConnect(const Link& whole);

// The first error, after its input's label. OK if there is none.
Status FirstError(const Link& whole);

}  // namespace ladle::sqoop2
