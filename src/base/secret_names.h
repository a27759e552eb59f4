#pragma once

#include <string_view>

namespace ladle {

// Whether a flag, a property or a connection's parameter of this name holds a secret.
bool IsSecretName(std::string_view name);

}  // namespace ladle
