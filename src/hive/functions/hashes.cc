#include <bit>

#include "hive/functions/signature.h"
#include "values/datetime.h"

namespace ladle::hive {
namespace {

// Java's hash codes, which Hive also puts rows into buckets by.
using Hash = uint32_t;

Hash Fold(uint64_t bits) { return static_cast<Hash>(bits ^ bits >> 32); }

Hash HashBytes(std::string_view bytes, Hash hash) {
  for (const char byte : bytes) hash = 31 * hash + static_cast<Hash>(static_cast<int8_t>(byte));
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

Hash HashOf(const Input& input, size_t row);

Hash HashNested(const Input& input, size_t row) {
  const Type& type = input.type();
  Hash hash = 0;
  if (type.kind == Kind::kStruct) {
    for (size_t i = 0; i < type.children.size(); ++i)
      hash = 31 * hash + HashOf(input.child(i), row);
    return hash;
  }
  const auto items = input.Get<Items>(row);
  for (size_t item = items.first; item < items.end(); ++item) {
    const Hash first = HashOf(input.child(0), item);
    hash = type.kind == Kind::kList ? 31 * hash + first
                                    : hash + (first ^ HashOf(input.child(1), item));
  }
  return hash;
}

Hash HashOf(const Input& input, size_t row) {
  if (input.IsNull(row)) return 0;
  const Type& type = input.type();
  if (IsNested(type.kind)) return HashNested(input, row);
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
    default:
      return static_cast<Hash>(input.Integer(row));
  }
}

Result<Expression> JavaHash(Call& call) {
  return call.Compute(Kind::kInt32, [](Inputs inputs, Output& output, size_t rows) {
    for (size_t row = 0; row < rows; ++row) {
      Hash hash = 0;
      for (const Input& input : inputs) hash = 31 * hash + HashOf(input, row);
      output.Set(row, hash);
    }
    return Status::OK();
  });
}

Result<Expression> Digest(Call& call) { return call.Native(Type::Of(Kind::kString), call.name); }

}  // namespace

Signatures HashSignatures() {
  using enum Takes;
  return {
      {"hash", {Repeated(kAny)}, JavaHash, "hash(a, ...)", "Hive's hash code, an int; 0 for NULL"},
      {"md5", {kTextOrBytes}, Digest, "md5(s)", "The MD5 digest, in hexadecimal"},
      {"sha1 sha", {kTextOrBytes}, Digest, "sha1(s)", "The SHA-1 digest, in hexadecimal"},
  };
}

}  // namespace ladle::hive
