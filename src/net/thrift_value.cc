#include "net/thrift_value.h"

#include <algorithm>

namespace ladle::thrift {
namespace {

template <typename Content>
const Content& ContentOr(const Value& value) {
  static const Content kEmpty{};
  const Content* found = std::get_if<Content>(&value.content);
  return found != nullptr ? *found : kEmpty;
}

template <typename Number>
std::vector<Number> NumbersOf(std::span<const Value> items) {
  std::vector<Number> numbers;
  numbers.reserve(items.size());
  for (const Value& item : items) numbers.push_back(ContentOr<Number>(item));
  return numbers;
}

}  // namespace

char* Texts::Add(size_t size) {
  bytes_.resize(bytes_.size() + size);
  ends_.push_back(bytes_.size());
  return bytes_.data() + bytes_.size() - size;
}

int64_t Value::integer() const { return ContentOr<int64_t>(*this); }
double Value::real() const { return ContentOr<double>(*this); }
const std::string& Value::text() const { return ContentOr<std::string>(*this); }
std::span<const Field> Value::fields() const { return ContentOr<std::vector<Field>>(*this); }
std::span<const Value> Value::items() const { return ContentOr<std::vector<Value>>(*this); }
std::span<const int64_t> Value::integers() const { return ContentOr<std::vector<int64_t>>(*this); }
std::span<const double> Value::reals() const { return ContentOr<std::vector<double>>(*this); }
const Texts& Value::texts() const { return ContentOr<Texts>(*this); }

const Value& Value::operator[](int number) const {
  static const Value kAbsent;
  const auto found = std::ranges::find(fields(), number, &Field::number);
  return found == fields().end() ? kAbsent : found->value;
}

Value& Value::Edit(int number) {
  if (type != Type::kStruct) *this = Struct();
  auto& all = std::get<std::vector<Field>>(content);
  const auto found = std::ranges::find(all, number, &Field::number);
  if (found != all.end()) return found->value;
  all.push_back({.number = static_cast<int16_t>(number)});
  return all.back().value;
}

std::vector<std::string> Value::strings() const {
  std::vector<std::string> all;
  all.reserve(texts().size());
  for (size_t i = 0; i < texts().size(); ++i) all.emplace_back(texts()[i]);
  return all;
}

StringPairs Value::string_pairs() const {
  StringPairs pairs;
  const std::span<const Value> all = items();
  for (size_t i = 0; i + 1 < all.size(); i += 2) pairs[all[i].text()] = all[i + 1].text();
  return pairs;
}

Value Bool(bool value) { return {.type = Type::kBool, .content = int64_t{value}}; }
Value I16(int16_t value) { return {.type = Type::kI16, .content = int64_t{value}}; }
Value I32(int32_t value) { return {.type = Type::kI32, .content = int64_t{value}}; }
Value I64(int64_t value) { return {.type = Type::kI64, .content = value}; }

Value String(std::string_view value) {
  return {.type = Type::kString, .content = std::string(value)};
}

Value Struct(std::vector<Field> fields) {
  return {.type = Type::kStruct, .content = std::move(fields)};
}

Value List(Type element_type, std::vector<Value> items) {
  Value list = {.type = Type::kList, .element_type = element_type};
  if (element_type >= Type::kStruct) {
    list.content = std::move(items);
  } else if (element_type == Type::kString) {
    auto& texts = list.content.emplace<Texts>();
    for (const Value& item : items) texts.Add(item.text());
  } else if (element_type == Type::kDouble) {
    list.content = NumbersOf<double>(items);
  } else {
    list.content = NumbersOf<int64_t>(items);
  }
  return list;
}

Value StringList(std::span<const std::string> items) {
  std::vector<Value> values;
  values.reserve(items.size());
  for (const std::string& item : items) values.push_back(String(item));
  return List(Type::kString, std::move(values));
}

Value Map(Type key_type, Type element_type, std::vector<Value> keys_and_values) {
  return {.type = Type::kMap,
          .key_type = key_type,
          .element_type = element_type,
          .content = std::move(keys_and_values)};
}

}  // namespace ladle::thrift
