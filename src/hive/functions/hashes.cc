#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include <arrow/util/crc32.h>
#include <openssl/evp.h>

#include "files/writables.h"
#include "hive/functions/encodings.h"
#include "hive/functions/signature.h"
#include "values/datetime.h"
#include "values/interval.h"

namespace ladle::hive {
namespace {

// Java's hash codes, which Hive also puts rows into buckets by.
using Hash = uint32_t;

Hash Fold(uint64_t bits) { return static_cast<Hash>(bits ^ bits >> 32); }

Hash HashBytes(std::string_view bytes, Hash hash) {
  const auto at = [&](size_t i) { return static_cast<Hash>(static_cast<int8_t>(bytes[i])); };
  size_t i = 0;
  // Eight at a time, in lanes: pairs of bytes, and then pairs of pairs.
  for (uint64_t word = 0; i + sizeof(word) <= bytes.size(); i += sizeof(word)) {
    std::memcpy(&word, &bytes[i], sizeof(word));
    if ((word & 0x8080808080808080) != 0) break;  // A lane holds no sign.
    word = 31 * (word & 0x00FF00FF00FF00FF) + (word >> 8 & 0x00FF00FF00FF00FF);
    word = 961 * (word & 0x0000FFFF0000FFFF) + (word >> 16 & 0x0000FFFF0000FFFF);
    constexpr Hash kFourth = 961 * 961;
    hash = kFourth * kFourth * hash + kFourth * static_cast<Hash>(word) +
           static_cast<Hash>(word >> 32);
  }
  for (; i < bytes.size(); ++i) hash = 31 * hash + at(i);
  return hash;
}

Hash HashDecimal(Int128 value, int scale) {
  for (; scale > 0 && value % 10 == 0; --scale) value /= 10;
  const auto magnitude = static_cast<UInt128>(value < 0 ? -value : value);
  Hash hash = 0;
  for (int shift = 96; shift >= 0; shift -= 32) {
    hash = 31 * hash + static_cast<Hash>(magnitude >> shift);
  }
  return 31 * (value < 0 ? -hash : hash) + scale;
}

using Hasher = Hash (*)(const Input& input, size_t row);

Hash HashOf(const Input& input, size_t row);

Hash HashNested(const Input& input, size_t row, Hasher hash_of) {
  const Type& type = input.type();
  Hash hash = 0;
  if (type.kind == Kind::kStruct) {
    for (size_t i = 0; i < type.children.size(); ++i)
      hash = 31 * hash + hash_of(input.child(i), row);
    return hash;
  }
  // Hive takes the plain hash of a map's values, whichever it takes of the keys.
  const auto items = input.Get<Items>(row);
  for (size_t item = items.first; item < items.end(); ++item) {
    const Hash first = hash_of(input.child(0), item);
    hash = type.kind == Kind::kList ? 31 * hash + first
                                    : hash + (first ^ HashOf(input.child(1), item));
  }
  return hash;
}

Hash HashOf(const Input& input, size_t row) {
  if (input.IsNull(row)) return 0;
  const Type& type = input.type();
  if (IsNested(type.kind)) return HashNested(input, row, HashOf);
  switch (type.kind) {
    case Kind::kBoolean:
      return input.Get<bool>(row) ? 1 : 0;
    case Kind::kInt64:
      return Fold(input.Get<int64_t>(row));
    case Kind::kFloat:
      return std::bit_cast<Hash>(input.Get<float>(row));
    case Kind::kDouble:
      return Fold(std::bit_cast<uint64_t>(input.Get<double>(row)));
    case Kind::kDecimal:
      return HashDecimal(input.Get<Int128>(row), type.scale);
    case Kind::kString:
      return HashBytes(input.Get<std::string_view>(row), type.length > 0 ? 1 : 0);
    case Kind::kBinary:
      return HashBytes(input.Get<std::string_view>(row), 1);
    case Kind::kDate:
      return input.Get<int32_t>(row);
    case Kind::kTimestamp: {
      const auto micros = input.Get<int64_t>(row);
      const int64_t seconds = FloorDivide(micros, kMicrosPerSecond);
      return Fold(seconds << 30 | (micros - seconds * kMicrosPerSecond) * 1000);
    }
    case Kind::kTime: {
      const auto count = input.Get<int64_t>(row);
      if (IntervalOf(type) == Interval::kMonths) return static_cast<Hash>(count);
      return (17 * 37 + Fold(count / kMicrosPerSecond)) * 37 +
             static_cast<Hash>(count % kMicrosPerSecond * 1000);
    }
    default:
      return static_cast<Hash>(input.Integer(row));
  }
}

// MurmurHash3 with Hive's seed. Hive widens the last bytes with their signs.
Hash Murmur(std::string_view bytes) {
  const auto scramble = [](Hash word) { return std::rotl(word * 0xCC9E2D51, 15) * 0x1B873593; };
  Hash hash = 104'729;
  size_t at = 0;
  for (Hash word = 0; at + sizeof(word) <= bytes.size(); at += sizeof(word)) {
    std::memcpy(&word, &bytes[at], sizeof(word));
    hash = std::rotl(hash ^ scramble(word), 13) * 5 + 0xE6546B64;
  }
  Hash rest = 0;
  for (size_t i = at; i < bytes.size(); ++i)
    rest ^= static_cast<Hash>(static_cast<int8_t>(bytes[i])) << 8 * (i - at);
  hash ^= scramble(rest) ^ static_cast<Hash>(bytes.size());
  hash = (hash ^ hash >> 16) * 0x85EBCA6B;
  hash = (hash ^ hash >> 13) * 0xC2B2AE35;
  return hash ^ hash >> 16;
}

template <typename T>
Hash MurmurOfBigEndian(T value, size_t size = sizeof(T)) {
  auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(value);
  std::ranges::reverse(bytes);
  return Murmur({bytes.end() - size, bytes.end()});
}

// Of the fewest bytes that hold its digits, without the zeros that end its fraction.
Hash MurmurOfDecimal(Int128 value, int scale) {
  for (; scale > 0 && value % 10 == 0; --scale) value /= 10;
  size_t size = 1;
  while (value >> (8 * size - 1) != value >> 127) ++size;
  return MurmurOfBigEndian(value, size);
}

// Of the bytes of Hive's TimestampWritable.
Hash MurmurOfTimestamp(int64_t micros) {
  const int64_t seconds = FloorDivide(micros, kMicrosPerSecond);
  int64_t reversed = 0;
  for (int64_t nanos = (micros - seconds * kMicrosPerSecond) * 1000, digit = 0; digit < 9;
       ++digit, nanos /= 10) {
    reversed = 10 * reversed + nanos % 10;
  }
  const bool is_far = seconds >> 31 != 0;
  const bool has_more = is_far || reversed != 0;
  const uint32_t first = __builtin_bswap32((seconds & INT32_MAX) | (has_more ? 1U << 31 : 0));
  char bytes[sizeof(first) + 2 * writables::kLongestVint];
  std::memcpy(bytes, &first, sizeof(first));
  char* end = bytes + sizeof(first);
  if (has_more) end = writables::PutVint(end, is_far ? -reversed - 1 : reversed);
  if (is_far) end = writables::PutVint(end, seconds >> 31);
  return Murmur({bytes, end});
}

Hash MurmurOf(const Input& input, size_t row) {
  if (input.IsNull(row)) return 0;
  const Kind kind = input.type().kind;
  if (IsNested(kind)) return HashNested(input, row, MurmurOf);
  if (HasBytes(kind)) return Murmur(input.Get<std::string_view>(row));
  switch (kind) {
    case Kind::kBoolean:
    case Kind::kInt8:
      return HashOf(input, row);
    case Kind::kInt16:
      return MurmurOfBigEndian(input.Get<int16_t>(row));
    case Kind::kInt64:
      return MurmurOfBigEndian(input.Get<int64_t>(row));
    // Hive takes the bits for an integer, and makes a floating-point number of that.
    case Kind::kFloat:
      return MurmurOfBigEndian(static_cast<float>(input.Get<int32_t>(row)));
    case Kind::kDouble:
      return MurmurOfBigEndian(static_cast<double>(input.Get<int64_t>(row)));
    case Kind::kDecimal:
      return MurmurOfDecimal(input.Get<Int128>(row), input.type().scale);
    case Kind::kTimestamp:
      return MurmurOfTimestamp(input.Get<int64_t>(row));
    default:
      return MurmurOfBigEndian(HashOf(input, row));
  }
}

template <Hasher kHashOf>
Result<Expression> JavaHash(Call& call) {
  return call.Compute(Kind::kInt32, [](Inputs inputs, Output& output, size_t rows) {
    for (size_t row = 0; row < rows; ++row) {
      Hash hash = 0;
      for (const Input& input : inputs) hash = 31 * hash + kHashOf(input, row);
      output.Set(row, hash);
    }
    return Status::OK();
  });
}

Result<Expression> Digest(Call& call) { return call.Native(Type::Of(Kind::kString), call.name); }

class Sha2 {
 public:
  explicit Sha2(std::string name) : name_(std::move(name)) {}

  Result<std::string_view> operator()(std::string_view bytes) {
    if (context_ == nullptr) {
      context_.reset(EVP_MD_CTX_new(), EVP_MD_CTX_free);
      kind_.reset(EVP_MD_fetch(nullptr, name_.c_str(), nullptr), EVP_MD_free);
    }
    unsigned char digest[EVP_MAX_MD_SIZE];
    unsigned size = 0;
    if (EVP_DigestInit_ex2(context_.get(), kind_.get(), nullptr) != 1 ||
        EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()) != 1 ||
        EVP_DigestFinal_ex(context_.get(), digest, &size) != 1) {
      return Error("OpenSSL cannot compute {}", name_);
    }
    return ToHex({reinterpret_cast<const char*>(digest), size}, kLowerHexDigits, out_);
  }

 private:
  std::string name_;
  // Each thread's copy makes its own.
  std::shared_ptr<EVP_MD_CTX> context_;
  std::shared_ptr<EVP_MD> kind_;
  std::string out_;
};

Result<Expression> Sha2Digest(Call& call) {
  ARROW_ASSIGN_OR_RAISE(std::string bits, call.Constant(1));
  call.arguments.pop_back();
  if (bits == "0") bits = "256";
  if (bits != "1" && bits != "224" && bits != "256" && bits != "384" && bits != "512") {
    return Derived(Type::Of(Kind::kString), "CAST(NULL AS VARCHAR)", call.arguments);
  }
  return call.Compute(Kind::kString, RowByRow(Sha2("SHA" + bits)), {.variant = bits});
}

int64_t Crc32(std::string_view bytes) {
  return arrow::internal::crc32(0, bytes.data(), bytes.size());
}

}  // namespace

Signatures HashSignatures() {
  using enum Takes;
  return {
      {"hash",
       {Repeated(kAny)},
       JavaHash<HashOf>,
       "hash(a, ...)",
       "Hive's hash code, an int; 0 for NULL"},
      {"md5", {kTextOrBytes}, Digest, "md5(s)", "The MD5 digest, in hexadecimal"},
      {"sha1 sha", {kTextOrBytes}, Digest, "sha1(s)", "The SHA-1 digest, in hexadecimal"},
      {"sha2",
       {kStringOrBytes, kBigint},
       Sha2Digest,
       "sha2(s, bits)",
       "The SHA-2 digest of 224, 256 (or 0), 384 or 512 bits, in hexadecimal; SHA-1 for 1, and "
       "NULL for any other size"},
      {"crc32", {kTextOrBytes}, Computed<Kind::kInt64, Crc32>, "crc32(s)", "The CRC-32 checksum"},
      {"murmur_hash",
       {Repeated(kAny)},
       JavaHash<MurmurOf>,
       "murmur_hash(a, ...)",
       "The hash by which Hive 3 puts rows into buckets"},
  };
}

}  // namespace ladle::hive
