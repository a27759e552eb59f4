#include "net/authorities.h"

#include <algorithm>
#include <array>

#include <unistd.h>

#include "base/strings.h"

namespace ladle {

std::string TrustedAuthoritiesFile() {
  if (auto chosen = EnvironmentVariable("SSL_CERT_FILE")) return *std::move(chosen);
  // Debian, Red Hat, SUSE and Alpine.
  static constexpr std::array kBundles = {"/etc/ssl/certs/ca-certificates.crt",
                                          "/etc/pki/tls/certs/ca-bundle.crt",
                                          "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"};
  const auto* found =
      std::ranges::find_if(kBundles, [](const char* file) { return access(file, R_OK) == 0; });
  return found != kBundles.end() ? *found : kBundles.front();
}

}  // namespace ladle
