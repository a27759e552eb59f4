#pragma once

#include <string>

namespace ladle {

// The PEM file of the certificate authorities that this machine trusts: SSL_CERT_FILE, or the
// system's. Hand it to every library that checks a certificate, since their own defaults lie in
// the folder where they were built.
std::string TrustedAuthoritiesFile();

}  // namespace ladle
