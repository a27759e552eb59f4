#include "net/trust_store.h"

#include <arrow/util/base64.h>
#include <openssl/pkcs12.h>
#include <openssl/provider.h>

#include "base/big_endian.h"
#include "base/pinned_path.h"

namespace ladle::net {
namespace {

constexpr std::string_view kPemHead = "-----BEGIN CERTIFICATE-----";

std::string AsPem(std::string_view der) {
  constexpr size_t kBytesInLine = 48;
  std::string pem = fmt::format("{}\n", kPemHead);
  while (!der.empty()) pem += arrow::util::base64_encode(TakeBytes(der, kBytesInLine)) + '\n';
  return pem + "-----END CERTIFICATE-----\n";
}

// Each entry is a certificate, or a key with a chain of them.
Result<std::string> FromJks(std::string_view store) {
  constexpr uint32_t kKey = 1;
  constexpr uint32_t kCertificate = 2;
  constexpr size_t kDateBytes = 8;
  TakeBytes(store, 4);
  const bool names_kinds = TakeBigEndian(store, 4) == 2;
  std::string pem;
  for (uint32_t entries = TakeBigEndian(store, 4); entries > 0; --entries) {
    const uint32_t tag = TakeBigEndian(store, 4);
    if (tag != kKey && tag != kCertificate) return Error("it is damaged");
    TakeArray(store, 2);  // The alias.
    TakeBytes(store, kDateBytes);
    if (tag == kKey) TakeArray(store, 4);
    const uint32_t count = tag == kKey ? TakeBigEndian(store, 4) : 1;
    for (uint32_t i = 0; i < count && !store.empty(); ++i) {
      if (names_kinds) TakeArray(store, 2);
      const std::string_view der = TakeArray(store, 4);
      if (i == 0) pem += AsPem(der);  // Java trusts no more of a chain.
    }
  }
  return pem;
}

Result<std::string> FromPkcs12(std::string_view store, const Secret& password) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(store.data());
  const std::unique_ptr<PKCS12, void (*)(PKCS12*)> parsed(
      d2i_PKCS12(nullptr, &bytes, std::ssize(store)), PKCS12_free);
  if (!parsed) return Error("it is no PEM, PKCS12 or JKS file");
  STACK_OF(X509)* found = nullptr;
  const auto open = [&] {
    return PKCS12_parse(parsed.get(), password.Reveal().c_str(), nullptr, nullptr, &found) == 1;
  };
  // Java 8 encrypts with RC2, which OpenSSL keeps in a plugin.
  if (!open() && !(OSSL_PROVIDER_try_load(nullptr, "legacy", /*retain_fallbacks=*/1) && open())) {
    return Error(
        "its password is wrong or its cipher too old; correct the password, or make it a PEM file "
        "with keytool -list -rfc");
  }
  std::string pem;
  for (int i = 0; i < sk_X509_num(found); ++i) {
    const X509* certificate = sk_X509_value(found, i);
    std::string der(std::max(0, i2d_X509(certificate, nullptr)), '\0');
    auto* out = reinterpret_cast<unsigned char*>(der.data());
    i2d_X509(certificate, &out);
    pem += AsPem(der);
  }
  OSSL_STACK_OF_X509_free(found);
  return pem;
}

Result<std::string> CertificatesIn(const std::string& store, const Secret& password) {
  if (store.starts_with("\xFE\xED\xFE\xED") || store.starts_with("\xCE\xCE\xCE\xCE"))
    return FromJks(store);
  if (store.find(kPemHead) != store.npos) return store;
  return FromPkcs12(store, password);
}

}  // namespace

Result<Trust> ReadTrustStore(const std::filesystem::path& file, const Secret& password) {
  ARROW_ASSIGN_OR_RAISE(const std::string store, At("the trust store", ReadReachableFile(file)));
  const std::string place = "the trust store " + file.native();
  ARROW_ASSIGN_OR_RAISE(std::string certificates, At(place, CertificatesIn(store, password)));
  if (certificates.empty()) return Error("{} has no certificate", place);
  return Trust{std::move(certificates)};
}

}  // namespace ladle::net
