#include "sql/mysql/security.h"

#include <filesystem>
#include <string>

#include <dlfcn.h>
#include <errmsg.h>
#include <ma_pvio.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include "net/authorities.h"
#include "sql/mysql/server_key.h"

namespace ladle::mysql {
namespace {

constexpr const char* kOptionsKey = "ladle.tls";
constexpr size_t kReadAheadBytes = size_t{256} * 1024;
// The usual three of TLS 1.3, with the one first that costs both ends least.
constexpr const char* kCiphers =
    "TLS_AES_128_GCM_SHA256:TLS_AES_256_GCM_SHA384:TLS_CHACHA20_POLY1305_SHA256";

// The library's own idea of this folder was fixed where it was built.
const std::string& PluginFolder() {
  static const std::string folder = [] {
    Dl_info library{};
    dladdr(mysql_get_client_info(), &library);
    return (std::filesystem::canonical(library.dli_fname).parent_path() / "plugin").string();
  }();
  return folder;
}

const char* CertificateProblem(const SSL* ssl, TlsMode mode, const char* host) {
  if (mode < TlsMode::kVerifyCa) return nullptr;
  X509* certificate = SSL_get0_peer_certificate(ssl);
  if (certificate == nullptr) return "the server has no certificate";
  if (const long result = SSL_get_verify_result(ssl); result != X509_V_OK) {
    return X509_verify_cert_error_string(result);
  }
  if (mode == TlsMode::kVerifyIdentity && X509_check_host(certificate, host, 0, 0, nullptr) != 1 &&
      X509_check_ip_asc(certificate, host, 0) != 1) {
    return "the certificate is for another host";
  }
  return nullptr;
}

// How the library's MARIADB_TLS starts. Its ma_tls.h includes a header that is not installed.
struct LibraryTls {
  void* data;
  void* io;
  SSL* ssl;
};

// In place of the library's check, which trusts anyone on a loopback address, and can neither
// require TLS without verifying nor verify an authority without the host's name.
int CheckServer(LibraryTls* tls, unsigned /*flags*/) {
  SSL* ssl = tls->ssl;
  auto* handle = static_cast<MYSQL*>(SSL_get_app_data(ssl));
  const TlsOptions* options = nullptr;
  mysql_get_optionv(handle, MARIADB_OPT_USERDATA, const_cast<char*>(kOptionsKey), &options);
  if (const char* problem = CertificateProblem(ssl, options->mode, handle->host)) {
    handle->net.tls_verify_status = MARIADB_TLS_VERIFY_ERROR;
    handle->methods->set_error(handle, CR_SSL_CONNECTION_ERROR, "HY000", "%s", problem);
    return 1;
  }
  handle->net.tls_verify_status = MARIADB_TLS_VERIFY_OK;
  handle->net.last_errno = 0;

  // Otherwise each record of 16 KB costs two system calls.
  SSL_set_read_ahead(ssl, 1);
  SSL_set_default_read_buffer_len(ssl, kReadAheadBytes);
  SSL_free_buffers(ssl);
  return 0;
}

void AskForTls(MYSQL* handle, const TlsOptions& tls) {
  const my_bool wanted = tls.mode >= TlsMode::kPreferred ? 1 : 0;
  // Only the option to verify keeps the library from falling back to plain text.
  const my_bool required = tls.mode >= TlsMode::kRequired ? 1 : 0;
  mysql_optionsv(handle, MYSQL_OPT_SSL_ENFORCE, &wanted);
  mysql_optionsv(handle, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &required);
  if (wanted == 0) return;

  mysql_optionsv(handle, MYSQL_OPT_SSL_CIPHER, kCiphers);
  mysql_optionsv(handle, MARIADB_OPT_USERDATA, kOptionsKey, &tls);
  mysql_optionsv(handle, MARIADB_OPT_TLS_VERIFICATION_CALLBACK, &CheckServer);
  if (tls.mode < TlsMode::kVerifyCa) {
    // Given no authorities, the library would take longer to parse the system's than to connect.
    mysql_optionsv(handle, MYSQL_OPT_SSL_CAPATH, "/dev/null");
  } else {
    const std::string ca_file = tls.ca_file.empty() ? TrustedAuthoritiesFile() : tls.ca_file;
    mysql_optionsv(handle, MYSQL_OPT_SSL_CA, ca_file.c_str());
  }
  if (!tls.client_file.empty()) mysql_optionsv(handle, MYSQL_OPT_SSL_CERT, tls.client_file.c_str());
  if (!tls.versions.empty()) mysql_optionsv(handle, MARIADB_OPT_TLS_VERSION, tls.versions.c_str());
}

}  // namespace

void Secure(MYSQL* handle, const Options& options) {
  AskForTls(handle, options.tls);
  mysql_optionsv(handle, MYSQL_PLUGIN_DIR, PluginFolder().c_str());

  std::string methods =
      "caching_sha2_password,client_ed25519,mysql_native_password,parsec,sha256_password";
  if (options.tls.mode >= TlsMode::kRequired) methods += ",dialog,mysql_clear_password";
  mysql_optionsv(handle, MARIADB_OPT_RESTRICTED_AUTH, methods.c_str());
  GuardServerKey(handle, options);
}

bool TlsWantsToWrite(const MYSQL* handle) {
  const MARIADB_PVIO* io = handle->net.pvio;
  const auto* tls = io != nullptr ? static_cast<const LibraryTls*>(io->ctls) : nullptr;
  return tls != nullptr && tls->ssl != nullptr && SSL_want_write(tls->ssl);
}

Status SecurityFailure(MYSQL* handle) {
  if (mysql_errno(handle) != CR_SSL_CONNECTION_ERROR) return Status::OK();
  if ((handle->server_capabilities & CLIENT_SSL) == 0) {
    return Error("the URL requires TLS, which the server does not offer; set it up on the server");
  }
  if (handle->net.tls_verify_status == MARIADB_TLS_VERIFY_ERROR) {
    return Error(
        "the server's TLS certificate is not trusted ({}); connect by a name that it holds, and "
        "give its authority with trustCertificateKeyStoreUrl=file:CA.pem",
        mysql_error(handle));
  }
  return Error("{}; if the server has only old versions of TLS, useSSL=false connects without",
               mysql_error(handle));
}

}  // namespace ladle::mysql
