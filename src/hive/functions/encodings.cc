#include "hive/functions/encodings.h"

#include <array>

#include <openssl/err.h>
#include <openssl/evp.h>
#include <simdutf.h>

#include "base/charsets.h"
#include "base/strings.h"
#include "hive/functions/signature.h"

namespace ladle::hive {
namespace {

using Text = std::string_view;
using MaybeText = std::optional<Text>;

// The value of each byte that is a digit in one of two alphabets, and -1 for the others.
constexpr std::array<int8_t, 256> DigitValues(Text one, Text other) {
  std::array<int8_t, 256> values{};
  values.fill(-1);
  for (size_t i = 0; i < one.size(); ++i) {
    values[static_cast<uint8_t>(one[i])] = static_cast<int8_t>(i);
  }
  for (size_t i = 0; i < other.size(); ++i) {
    values[static_cast<uint8_t>(other[i])] = static_cast<int8_t>(one.size() - other.size() + i);
  }
  return values;
}

Result<Expression> Unhex(Call& call) {
  const auto decode = [out = std::string()](Text text) mutable -> MaybeText {
    static constexpr auto kValues = DigitValues(kUpperHexDigits, "abcdef");
    const size_t odd = text.size() % 2;  // As if a zero came first.
    out.resize(text.size() / 2 + odd);
    int all = 0;
    for (size_t i = 0; i < out.size(); ++i) {
      const int high = i < odd ? 0 : int{kValues[static_cast<uint8_t>(text[2 * i - odd])]};
      const int byte = high * 16 | kValues[static_cast<uint8_t>(text[2 * i + 1 - odd])];
      out[i] = static_cast<char>(byte);
      all |= byte;
    }
    return all < 0 ? MaybeText() : out;
  };
  return call.Compute(Kind::kBinary, RowByRow(decode));
}

Result<Expression> Base64(Call& call) {
  return call.Compute(Kind::kString, RowByRow([out = std::string()](Text bytes) mutable {
                        out.resize(simdutf::base64_length_from_binary(bytes.size()));
                        simdutf::binary_to_base64(bytes.data(), bytes.size(), out.data());
                        return Text(out);
                      }));
}

// It takes both alphabets, passes over any other character, and stops at the first =.
Result<Expression> Unbase64(Call& call) {
  const auto decode = [out = std::string()](Text text) mutable {
    static constexpr auto kValues =
        DigitValues("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", "-_");
    out.resize(text.size());
    char* end = out.data();
    uint32_t bits = 0;
    int count = 0;
    for (const uint8_t c : text.substr(0, text.find('='))) {
      if (kValues[c] < 0) continue;
      bits = bits << 6 | kValues[c];
      count += 6;
      if (count >= 8) *end++ = static_cast<char>(bits >> (count -= 8));
    }
    return Text(out.data(), end);
  };
  return call.Compute(Kind::kBinary, RowByRow(decode));
}

Result<Expression> Recode(Call& call) {
  ARROW_RETURN_NOT_OK(LastCompiled<Charset>::For(call[1]));
  const bool encodes = call.name == "encode";
  if (encodes && call[1].constant && NamesUtf8(call[1].constant->c_str())) {
    return Compose(Type::Of(Kind::kBinary), "encode({})", {call[0]});
  }
  const auto recode = [encodes, last = LastCompiled<Charset>()](Text from,
                                                                Text name) mutable -> Result<Text> {
    ARROW_ASSIGN_OR_RAISE(Charset * charset, last.Get(name));
    if (const MaybeText to = encodes ? charset->Encode(from) : charset->Decode(from)) return *to;
    return Error("{} is not text of the character set {}", Shown(from), Shown(name));
  };
  return call.Compute(encodes ? Kind::kBinary : Kind::kString, RowByRow(recode),
                      {.has_effects = true});
}

// Java's default: each block on its own, and PKCS #5 padding.
class Aes {
 public:
  explicit Aes(bool encrypts) : encrypts_(encrypts) {}

  MaybeText operator()(Text from, Text key) {
    if (key.size() != 16 && key.size() != 24 && key.size() != 32) return std::nullopt;
    if (from.empty() && !encrypts_) return from;
    const EVP_CIPHER* cipher = nullptr;  // Without one, OpenSSL keeps it and the key.
    if (context_ == nullptr) context_.reset(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
    if (key != key_) {
      key_ = key;
      cipher = EVP_get_cipherbyname(fmt::format("AES-{}-ECB", 8 * key.size()).c_str());
    }
    out_.resize(from.size() + EVP_MAX_BLOCK_LENGTH);
    auto* out = reinterpret_cast<unsigned char*>(out_.data());
    int most = 0;
    int rest = 0;
    const bool is_done =
        EVP_CipherInit_ex(context_.get(), cipher, nullptr, cipher ? Bytes(key) : nullptr, nullptr,
                          encrypts_ ? 1 : 0) == 1 &&
        EVP_CipherUpdate(context_.get(), out, &most, Bytes(from), static_cast<int>(from.size())) ==
            1 &&
        EVP_CipherFinal_ex(context_.get(), out + most, &rest) == 1;
    if (is_done) return Text(out_.data(), most + rest);
    ERR_clear_error();  // Or a TLS connection on this thread would take it for its own.
    return std::nullopt;
  }

 private:
  static const unsigned char* Bytes(Text text) {
    return reinterpret_cast<const unsigned char*>(text.data());
  }

  bool encrypts_;
  std::shared_ptr<EVP_CIPHER_CTX> context_;  // Each thread's copy makes its own.
  std::string key_;
  std::string out_;
};

Result<Expression> Cipher(Call& call) {
  return call.Compute(Kind::kBinary, RowByRow(Aes(call.name == "aes_encrypt")));
}

}  // namespace

Text ToHex(Text bytes, Text digits, std::string& out) {
  out.resize(2 * bytes.size());
  char* next = out.data();
  for (const uint8_t byte : bytes) {
    *next++ = digits[byte >> 4];
    *next++ = digits[byte & 15];
  }
  return out;
}

Result<Charset> Charset::Compile(Text name) {
  const std::string terminated(name);
  Charset charset;
  if (!name.empty())
    charset.converter_.reset(OpenStrictDecoder(terminated.c_str()).orphan(), ucnv_close);
  if (charset.converter_ == nullptr) return Error("there is no character set {}", Shown(name));
  UErrorCode error = U_ZERO_ERROR;
  ucnv_setFromUCallBack(charset.converter_.get(), UCNV_FROM_U_CALLBACK_STOP, nullptr, nullptr,
                        nullptr, &error);
  charset.is_utf8_ = NamesUtf8(terminated.c_str());
  charset.is_utf16_ = ucnv_compareNames(terminated.c_str(), "UTF-16") == 0;
  return charset;
}

MaybeText Charset::Convert(Text from, bool encodes) {
  constexpr size_t kMostGrowth = 4;
  if (std::ssize(from) > kLongestResultBytes / 4) return std::nullopt;
  out_.resize(kMostGrowth * (from.size() + 2));
  const auto room = static_cast<int32_t>(out_.size());
  const auto size = static_cast<int32_t>(from.size());
  const char* const source = from.begin();
  UErrorCode error = U_ZERO_ERROR;
  const int32_t made = encodes ? ucnv_fromAlgorithmic(converter_.get(), UCNV_UTF8, out_.data(),
                                                      room, source, size, &error)
                               : ucnv_toAlgorithmic(UCNV_UTF8, converter_.get(), out_.data(), room,
                                                    source, size, &error);
  return U_FAILURE(error) ? MaybeText() : Text(out_.data(), made);
}

MaybeText Charset::Encode(Text utf8) {
  if (is_utf8_ || utf8.empty()) return utf8;
  const MaybeText bytes = Convert(utf8, /*encodes=*/true);
  // ICU writes the machine's byte order after the mark, and Java the other one.
  if (bytes && is_utf16_ && bytes->starts_with('\xFF')) {
    for (size_t i = 0; i + 1 < bytes->size(); i += 2) std::swap(out_[i], out_[i + 1]);
  }
  return bytes;
}

MaybeText Charset::Decode(Text bytes) {
  if (is_utf8_ || bytes.empty()) return IsUtf8(bytes) ? bytes : MaybeText();
  return Convert(bytes, /*encodes=*/false);
}

Text Charset::DecodeLeniently(Text bytes) {
  if (const MaybeText text = Decode(bytes)) return *text;
  UErrorCode error = U_ZERO_ERROR;
  ucnv_setToUCallBack(converter_.get(), UCNV_TO_U_CALLBACK_SUBSTITUTE, nullptr, nullptr, nullptr,
                      &error);
  const Text text = Convert(bytes, /*encodes=*/false).value_or("");
  ucnv_setToUCallBack(converter_.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &error);
  return text;
}

Signatures EncodingSignatures() {
  using enum Takes;
  return {
      {"unhex",
       {kText},
       Unhex,
       "unhex(s)",
       "The bytes that hexadecimal digits spell; NULL if there is another character"},
      {"base64", {kBinary}, Base64, "base64(bytes)", "In Base64, on one line"},
      {"unbase64",
       {kText},
       Unbase64,
       "unbase64(s)",
       "The bytes that Base64 spells, in either alphabet"},
      {"encode",
       {kString, kString},
       Recode,
       "encode(s, charset)",
       "The bytes in a character set such as `'GBK'`. A character that it lacks is an error"},
      {"decode",
       {kBinary, kString},
       Recode,
       "decode(bytes, charset)",
       "The text that bytes spell. Bytes that spell none are an error"},
      {"aes_encrypt",
       {kStringOrBytes, kStringOrBytes},
       Cipher,
       "aes_encrypt(s, key)",
       "AES in ECB mode with PKCS #5 padding. NULL unless the key has 16, 24 or 32 bytes"},
      {"aes_decrypt",
       {kBinary, kStringOrBytes},
       Cipher,
       "aes_decrypt(bytes, key)",
       "Undoes `aes_encrypt`; NULL if the padding shows that the key is wrong"},
  };
}

}  // namespace ladle::hive
