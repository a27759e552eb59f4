#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ladle::sqoop {

// `cipher` is OpenSSL's name for it. `secret` is its key, and then any initial vector. Nothing if
// those are wrong, as far as the padding shows.
std::optional<std::string> Decipher(const std::string& cipher, std::string_view secret,
                                    std::string_view encrypted);

}  // namespace ladle::sqoop
