// An Avro schema, parsed.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"

namespace ladle::avro {

enum class Base : uint8_t {
  kNull,
  kBoolean,
  kInt,
  kLong,
  kFloat,
  kDouble,
  kBytes,
  kString,
  kFixed,
  kEnum,
  kArray,
  kMap,
  kRecord,
  kUnion,  // Of more than one type besides null.
};

// As the specification asks, one that is unknown or does not suit its base type counts as none.
enum class Logical : uint8_t {
  kNone,
  kDecimal,
  kDate,
  kTimeMillis,
  kTimeMicros,
  kTimestampMillis,
  kTimestampMicros,
  kLocalTimestampMillis,
  kLocalTimestampMicros,
  kTimestampNanos,
  kLocalTimestampNanos,
  kChar,  // These two are Hive's.
  kVarchar,
};

struct Node;

// A record's field; or, with no name, an array's items, a map's values or a union's branch.
struct Part {
  std::string name;
  std::shared_ptr<const Node> node;
  std::vector<std::string> aliases;
  std::string doc;
  std::string sql_type;  // In Sqoop's schemas: the column's number in java.sql.Types.
  std::optional<std::string> default_json;
};

struct Node {
  static constexpr int kNoTag = -1;

  Base base = Base::kNull;
  Logical logical = Logical::kNone;
  // A union of one type and null is that type's node, with the bytes that announce each branch.
  int value_tag = kNoTag;
  int null_tag = kNoTag;
  int precision = 0;
  int scale = 0;
  int64_t size = 0;  // The bytes of a fixed; the most characters of a char or varchar.
  std::vector<Part> parts;
  std::vector<std::string> symbols;
  std::string name;  // Of a record, an enum or a fixed, with its namespace.
};

inline bool HasNanos(const Node& node) {
  return node.logical == Logical::kTimestampNanos || node.logical == Logical::kLocalTimestampNanos;
}

// What a union calls it.
std::string_view NameOf(const Node& node);

// The schema of a file or table, which must be a record. Refuses a type that contains itself.
Result<std::shared_ptr<const Node>> ParseSchema(std::string_view json);

// The field's default value as a file would hold it.
Result<std::string> EncodeDefault(const Part& field);

}  // namespace ladle::avro
