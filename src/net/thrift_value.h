// Any value of Thrift, as a tree. Only method names, field numbers and types reach the wire, so no
// code is generated: a caller builds and reads structs by the numbers in the service's IDL. A value
// keeps all that was received, known or not, and so can be changed and sent back.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace ladle::thrift {

// Numbered as on the wire.
enum class Type : int8_t {
  kAbsent = 0,
  kBool = 2,
  kByte = 3,
  kDouble = 4,
  kI16 = 6,
  kI32 = 8,
  kI64 = 10,
  kString = 11,  // Binary too.
  kStruct = 12,
  kMap = 13,
  kSet = 14,
  kList = 15,
};

// Strings laid end to end.
class Texts {
 public:
  size_t size() const { return ends_.size(); }
  std::string_view operator[](size_t index) const {
    const size_t begin = index == 0 ? 0 : ends_[index - 1];
    return std::string_view(bytes_).substr(begin, ends_[index] - begin);
  }
  // Adds one of that size, and returns where to write it.
  char* Add(size_t size);
  void Add(std::string_view text) { text.copy(Add(text.size()), text.size()); }
  // About how much memory they take.
  size_t bytes() const { return bytes_.size() + ends_.size() * sizeof(size_t); }

 private:
  std::string bytes_;
  std::vector<size_t> ends_;
};

struct Field;
using StringPairs = std::map<std::string, std::string, std::less<>>;

// Reading never fails: what is absent, or is of another type, reads as zero or empty.
struct Value {
  Type type = Type::kAbsent;
  Type key_type = Type::kAbsent;      // Of a map.
  Type element_type = Type::kAbsent;  // Of a map, a set or a list.
  // A list or a set of scalars has one of the last three. Other ones have Values, as has a map:
  // its keys and values in turn.
  std::variant<int64_t, double, std::string, std::vector<Field>, std::vector<Value>,
               std::vector<int64_t>, std::vector<double>, Texts>
      content;

  bool present() const { return type != Type::kAbsent; }

  int64_t integer() const;  // Of any width, or a bool.
  double real() const;
  const std::string& text() const;

  // Of a struct.
  const Value& operator[](int number) const;
  std::span<const Field> fields() const;
  // The field, to assign to. It is added if need be. An absent field is not sent.
  Value& Edit(int number);

  // Of a list or a set.
  std::span<const Value> items() const;
  std::span<const int64_t> integers() const;
  std::span<const double> reals() const;
  const Texts& texts() const;
  std::vector<std::string> strings() const;

  // Of a map of strings to strings.
  StringPairs string_pairs() const;
};

struct Field {
  int16_t number;
  Value value;
};

Value Bool(bool value);
Value I16(int16_t value);
Value I32(int32_t value);
Value I64(int64_t value);
Value String(std::string_view value);
Value Struct(std::vector<Field> fields = {});
Value List(Type element_type, std::vector<Value> items);
Value StringList(std::span<const std::string> items);
Value Map(Type key_type, Type element_type, std::vector<Value> keys_and_values);

// `pairs` is any range of pairs of strings.
template <typename Pairs = StringPairs>
Value StringMap(const Pairs& pairs) {
  std::vector<Value> items;
  for (const auto& [key, value] : pairs) {
    items.push_back(String(key));
    items.push_back(String(value));
  }
  return Map(Type::kString, Type::kString, std::move(items));
}

}  // namespace ladle::thrift
