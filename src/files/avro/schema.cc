#include "files/avro/schema.h"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include <nlohmann/json.hpp>

#include "base/local_file.h"
#include "base/strings.h"
#include "files/avro/encoding.h"

namespace ladle::avro {
namespace {

using nlohmann::json;

constexpr int kMostJsonDepth = 200;
constexpr int kMostDepth = 64;
// A named type counts each time that it is used, as it then becomes columns of its own.
constexpr int64_t kMostNodes = 200'000;

// In the order of Base.
constexpr auto kPrimitives = std::to_array<std::string_view>(
    {"null", "boolean", "int", "long", "float", "double", "bytes", "string"});

struct LogicalName {
  std::string_view name;
  Base base;
  Logical logical;
};

constexpr auto kLogicalNames = std::to_array<LogicalName>({
    {"decimal", Base::kBytes, Logical::kDecimal},
    {"decimal", Base::kFixed, Logical::kDecimal},
    {"date", Base::kInt, Logical::kDate},
    {"time-millis", Base::kInt, Logical::kTimeMillis},
    {"time-micros", Base::kLong, Logical::kTimeMicros},
    {"timestamp-millis", Base::kLong, Logical::kTimestampMillis},
    {"timestamp-micros", Base::kLong, Logical::kTimestampMicros},
    {"local-timestamp-millis", Base::kLong, Logical::kLocalTimestampMillis},
    {"local-timestamp-micros", Base::kLong, Logical::kLocalTimestampMicros},
    {"timestamp-nanos", Base::kLong, Logical::kTimestampNanos},
    {"local-timestamp-nanos", Base::kLong, Logical::kLocalTimestampNanos},
    {"char", Base::kString, Logical::kChar},
    {"varchar", Base::kString, Logical::kVarchar},
});

// Null if there is none.
const json& Member(const json& object, const char* key) {
  static const json none;
  const auto found = object.find(key);
  return found == object.end() ? none : *found;
}

std::string TextOf(const json& value) { return value.is_string() ? value.get<std::string>() : ""; }

std::vector<std::string> TextsOf(const json& list) {
  std::vector<std::string> texts;
  if (list.is_array()) std::ranges::transform(list, std::back_inserter(texts), TextOf);
  return texts;
}

// -1 unless it is a small whole number.
int CountOf(const json& value) {
  const bool fits = value.is_number_unsigned() &&
                    value.get<uint64_t>() <= uint64_t{std::numeric_limits<int>::max()};
  return fits ? value.get<int>() : -1;
}

void AddLogicalType(const json& type, Node& node) {
  const std::string name = TextOf(Member(type, "logicalType"));
  const auto* known = std::ranges::find_if(kLogicalNames, [&](const LogicalName& logical) {
    return logical.name == name && logical.base == node.base;
  });
  if (known == kLogicalNames.end()) return;
  if (known->logical == Logical::kDecimal) {
    node.precision = CountOf(Member(type, "precision"));
    node.scale = type.contains("scale") ? CountOf(type["scale"]) : 0;
    if (node.precision < 1 || node.scale < 0 || node.scale > node.precision) return;
  } else if (node.base == Base::kString) {
    node.size = CountOf(Member(type, "maxLength"));
    if (node.size < 1) return;
  }
  node.logical = known->logical;
}

class Parser {
 public:
  Result<Node> Parse(const json& type, const std::string& space) {
    ++depth_;
    ARROW_RETURN_NOT_OK(Count(1, 0));
    Result<Node> node = type.is_string()   ? ParseName(TextOf(type), space)
                        : type.is_array()  ? ParseUnion(type, space)
                        : type.is_object() ? ParseObject(type, space)
                                           : Error("{} is not a type", Shown(type.dump()));
    --depth_;
    return node;
  }

 private:
  struct Named {
    std::optional<Node> node;  // Unset while its definition is being read.
    int64_t nodes = 0;
    int depth = 0;
  };

  Status Count(int64_t nodes, int depth) {
    nodes_ += nodes;
    deepest_ = std::max(deepest_, depth_ + depth);
    if (deepest_ > kMostDepth) return Error("it is nested deeper than {} levels", kMostDepth);
    return nodes_ > kMostNodes ? Error("it has more than {} parts", kMostNodes) : Status::OK();
  }

  static std::string FullName(const std::string& name, const std::string& space) {
    return name.find('.') != name.npos || space.empty() ? name : space + "." + name;
  }

  Result<Node> ParseName(const std::string& name, const std::string& space) {
    if (const auto* found = std::ranges::find(kPrimitives, name); found != kPrimitives.end()) {
      return Node{.base = static_cast<Base>(found - kPrimitives.begin())};
    }
    auto named = named_.find(FullName(name, space));
    if (named == named_.end()) named = named_.find(name);
    if (named == named_.end()) return Error("the type {} is not defined", Shown(name));
    if (!named->second.node) return Error("the type {} contains itself, as no column can", name);
    ARROW_RETURN_NOT_OK(Count(named->second.nodes, named->second.depth));
    return *named->second.node;
  }

  Status AddPart(const json& type, const std::string& space, Node& parent, Part part = {}) {
    ARROW_ASSIGN_OR_RAISE(Node node, Parse(type, space));
    part.node = std::make_shared<const Node>(std::move(node));
    parent.parts.push_back(std::move(part));
    return Status::OK();
  }

  Result<Node> ParseUnion(const json& branches, const std::string& space) {
    Node all = {.base = Base::kUnion};
    for (const json& branch : branches) {
      if (branch.is_array()) return Error("a union holds another");
      ARROW_RETURN_NOT_OK(AddPart(branch, space, all));
    }
    const size_t count = all.parts.size();
    if (count == 0) return Error("a union is empty");
    const auto is_null = [&](size_t i) { return all.parts[i].node->base == Base::kNull; };
    if (count > 2 || (count == 2 && is_null(0) == is_null(1))) return all;
    const int branch = count == 2 && is_null(0) ? 1 : 0;
    Node node = *all.parts[branch].node;
    node.value_tag = 2 * branch;
    if (count == 2) node.null_tag = 2 - node.value_tag;
    return node;
  }

  Status AddFields(const json& fields, const std::string& space, Node& record) {
    if (!fields.is_array()) return Error("a record has no list of fields");
    std::set<std::string> names;
    for (const json& field : fields) {
      const std::string name = TextOf(Member(field, "name"));
      if (name.empty()) return Error("a field has no name");
      if (!names.insert(name).second) return Error("two fields are named {}", name);
      Part part = {.name = name,
                   .aliases = TextsOf(Member(field, "aliases")),
                   .doc = TextOf(Member(field, "doc")),
                   .sql_type = TextOf(Member(field, "sqlType"))};
      if (field.contains("default")) part.default_json = field["default"].dump();
      ARROW_RETURN_NOT_OK(
          At("field " + name, AddPart(Member(field, "type"), space, record, std::move(part))));
    }
    return Status::OK();
  }

  Result<Node> ParseNamed(const json& type, Base base, const std::string& outer_space) {
    const std::string name =
        FullName(TextOf(Member(type, "name")),
                 Member(type, "namespace").is_string() ? TextOf(type["namespace"]) : outer_space);
    Named& named = named_[name] = {};
    const int64_t nodes_before = nodes_;
    const int deepest_before = std::exchange(deepest_, depth_);
    Node node = {.base = base, .name = name};
    if (base == Base::kRecord) {
      const size_t dot = name.rfind('.');
      ARROW_RETURN_NOT_OK(
          AddFields(Member(type, "fields"), name.substr(0, dot == name.npos ? 0 : dot), node));
    } else if (base == Base::kEnum) {
      node.symbols = TextsOf(Member(type, "symbols"));
    } else {
      node.size = CountOf(Member(type, "size"));
      if (node.size < 0) return Error("the fixed type {} has no size", name);
      AddLogicalType(type, node);
    }
    named = {node, nodes_ - nodes_before + std::ssize(node.symbols), deepest_ - depth_};
    deepest_ = std::max(deepest_, deepest_before);
    return node;
  }

  Result<Node> ParseObject(const json& type, const std::string& space) {
    const std::string name = TextOf(Member(type, "type"));
    if (name == "record" || name == "error") return ParseNamed(type, Base::kRecord, space);
    if (name == "enum") return ParseNamed(type, Base::kEnum, space);
    if (name == "fixed") return ParseNamed(type, Base::kFixed, space);
    if (name == "array" || name == "map") {
      Node node = {.base = name == "map" ? Base::kMap : Base::kArray};
      ARROW_RETURN_NOT_OK(AddPart(Member(type, name == "map" ? "values" : "items"), space, node));
      return node;
    }
    ARROW_ASSIGN_OR_RAISE(Node node, ParseName(name, space));
    AddLogicalType(type, node);
    return node;
  }

  std::map<std::string, Named> named_;
  int64_t nodes_ = 0;
  int depth_ = 0;
  int deepest_ = 0;
};

// In JSON, each byte is the character of that number.
std::string BytesOf(std::string_view utf8) {
  std::string bytes;
  for (size_t i = 0; i < utf8.size(); ++i) {
    const bool is_pair = (utf8[i] & 0x80) != 0 && i + 1 < utf8.size();
    bytes += is_pair ? static_cast<char>(utf8[i] << 6 | (utf8[i + 1] & 0x3F)) : utf8[i];
    if (is_pair) ++i;
  }
  return bytes;
}

template <typename T>
void AppendFloating(std::string& out, T value) {
  out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

bool Fits(const json& integer, Base base) {
  if (integer.is_number_unsigned() && !std::in_range<int64_t>(integer.get<uint64_t>()))
    return false;
  return base == Base::kLong || std::in_range<int32_t>(integer.get<int64_t>());
}

// False if the value does not suit the type, or once `values_left` is spent. The defaults within a
// default multiply.
bool AppendValue(std::string& out, const Node& node, const json& value, int64_t& values_left) {
  if (--values_left < 0) return false;
  if (value.is_null() && node.null_tag != Node::kNoTag) {
    out += static_cast<char>(node.null_tag);
    return true;
  }
  if (node.value_tag != Node::kNoTag) out += static_cast<char>(node.value_tag);
  switch (node.base) {
    case Base::kBoolean:
      out += static_cast<char>(value == true);
      return value.is_boolean();
    case Base::kInt:
    case Base::kLong:
      if (!value.is_number_integer()) return false;
      AppendLong(out, value.get<int64_t>());
      return Fits(value, node.base);
    case Base::kFloat:
    case Base::kDouble:
      if (!value.is_number()) return false;
      node.base == Base::kFloat ? AppendFloating(out, value.get<float>())
                                : AppendFloating(out, value.get<double>());
      return true;
    case Base::kString:
    case Base::kBytes:
      AppendBytes(out, node.base == Base::kString ? TextOf(value) : BytesOf(TextOf(value)));
      return value.is_string();
    case Base::kFixed:
      out += BytesOf(TextOf(value));
      return std::ssize(BytesOf(TextOf(value))) == node.size;
    case Base::kEnum:
      AppendLong(out, std::ranges::find(node.symbols, TextOf(value)) - node.symbols.begin());
      return std::ranges::count(node.symbols, TextOf(value)) > 0;
    case Base::kArray:
    case Base::kMap:
      if (node.base == Base::kMap ? !value.is_object() : !value.is_array()) return false;
      for (const auto& item : value.items()) {
        AppendLong(out, 1);
        if (node.base == Base::kMap) AppendBytes(out, item.key());
        if (!AppendValue(out, *node.parts[0].node, item.value(), values_left)) return false;
      }
      AppendLong(out, 0);
      return true;
    case Base::kRecord:
      return value.is_object() && std::ranges::all_of(node.parts, [&](const Part& field) {
               return AppendValue(out, *field.node,
                                  value.contains(field.name)
                                      ? value[field.name]
                                      : json::parse(field.default_json.value_or("null")),
                                  values_left);
             });
    default:
      return node.base == Base::kNull && value.is_null();
  }
}

}  // namespace

std::string_view NameOf(const Node& node) {
  if (node.base <= Base::kString) return kPrimitives[static_cast<size_t>(node.base)];
  if (node.base == Base::kArray) return "array";
  if (node.base == Base::kMap) return "map";
  return node.name;
}

Result<std::shared_ptr<const Node>> ParseSchema(std::string_view text) {
  bool is_too_deep = false;
  const auto keep = [&](int depth, json::parse_event_t /*event*/, json& /*value*/) {
    is_too_deep |= depth > kMostJsonDepth;
    return !is_too_deep;
  };
  json parsed;
  try {
    parsed = json::parse(WithoutByteOrderMark(text), keep, true, /*ignore_comments=*/true);
  } catch (const json::exception& failure) {
    const std::string_view words = failure.what();
    return Error("the Avro schema is not JSON: {}", Shown(words.substr(words.find(' ') + 1)));
  }
  if (is_too_deep) return Error("the Avro schema is nested deeper than {} levels", kMostDepth);
  ARROW_ASSIGN_OR_RAISE(Node root, At("the Avro schema", Parser().Parse(parsed, "")));
  if (root.base != Base::kRecord || root.value_tag != Node::kNoTag || root.parts.empty()) {
    return Error("the Avro schema is not a record with fields, so it describes no rows");
  }
  return std::make_shared<const Node>(std::move(root));
}

Result<std::string> EncodeDefault(const Part& field) {
  // Avro asks for a default here too, but a value that may be NULL and is not there is NULL.
  if (!field.default_json && field.node->null_tag == Node::kNoTag) {
    return Error("the file has no field {}, and the schema gives it no default; add one",
                 field.name);
  }
  const std::string text = field.default_json.value_or("null");
  std::string encoded;
  int64_t values_left = kMostNodes;
  if (AppendValue(encoded, *field.node, json::parse(text), values_left)) return encoded;
  if (values_left < 0)
    return Error("the default of the field {} has more than {} values", field.name, kMostNodes);
  return Error("the default {} does not suit the type of the field {}", Shown(text), field.name);
}

}  // namespace ladle::avro
