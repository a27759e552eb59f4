// The values of forms, as the store keeps them: a JSON object with each input that is not null.
#pragma once

#include <string>
#include <string_view>

#include "base/status.h"
#include "sqoop2/model.h"

namespace ladle::sqoop2 {

// The forms have been validated.
std::string EncodeValues(const Forms& forms);

// Sets the inputs that `json` has.
Status DecodeValues(std::string_view json, Forms& forms);

}  // namespace ladle::sqoop2
