#pragma once

#include <string_view>

namespace ladle {

// Whether a flag, a property or a connection's parameter of this name holds a secret.
bool IsSecretName(std::string_view name);

// For a connection's parameter, where any name that is not known may be a slip for "password".
bool MayBeSecretParameter(std::string_view name, std::string_view value);

}  // namespace ladle
