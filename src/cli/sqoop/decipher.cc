#include "cli/sqoop/decipher.h"

#include <memory>

#include <openssl/evp.h>

namespace ladle::sqoop {

std::optional<std::string> Decipher(const std::string& cipher, std::string_view secret,
                                    std::string_view encrypted) {
  const EVP_CIPHER* kind = EVP_get_cipherbyname(cipher.c_str());
  if (kind == nullptr) return std::nullopt;
  const int key_bytes = EVP_CIPHER_get_key_length(kind);
  if (std::ssize(secret) != key_bytes + EVP_CIPHER_get_iv_length(kind)) return std::nullopt;
  const std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> context(EVP_CIPHER_CTX_new(),
                                                                           EVP_CIPHER_CTX_free);
  std::string plain(encrypted.size() + EVP_MAX_BLOCK_LENGTH, '\0');
  const auto* key = reinterpret_cast<const unsigned char*>(secret.data());
  const auto* in = reinterpret_cast<const unsigned char*>(encrypted.data());
  auto* out = reinterpret_cast<unsigned char*>(plain.data());
  int size = 0;
  int rest = 0;
  if (EVP_DecryptInit(context.get(), kind, key, key + key_bytes) != 1 ||
      EVP_DecryptUpdate(context.get(), out, &size, in, static_cast<int>(encrypted.size())) != 1 ||
      EVP_DecryptFinal(context.get(), out + size, &rest) != 1) {
    return std::nullopt;
  }
  return plain.substr(0, size + rest);
}

}  // namespace ladle::sqoop
