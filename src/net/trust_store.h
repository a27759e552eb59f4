#pragma once

#include <filesystem>

#include "base/secret.h"
#include "base/status.h"
#include "net/tls.h"

namespace ladle::net {

// The certificates in a PEM, PKCS12 or JKS file. Only PKCS12 needs the password.
Result<Trust> ReadTrustStore(const std::filesystem::path& file, const Secret& password);

}  // namespace ladle::net
