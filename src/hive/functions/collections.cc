// Arrays, maps and structs.
#include <algorithm>

#include "base/strings.h"
#include "hive/functions/ordered_map.h"
#include "hive/functions/signature.h"
#include "hive/functions/types.h"
#include "hive/syntax/error.h"
#include "query/sql_text.h"

namespace ladle::hive {
namespace {

// The items of an array, or the keys or the values of a map. With no type to go by, Hive takes
// string.
Result<Type> UnifyItems(Call& call, size_t first, size_t step, std::string_view what) {
  const std::vector<Expression*> items = Every(call.arguments, first, step);
  ARROW_ASSIGN_OR_RAISE(Type type, Unify(call.functions, items, what));
  if (type.kind != Kind::kNull) return type;
  for (Expression* item : items) *item = NativeCast(*item, Type::Of(Kind::kString));
  return Type::Of(Kind::kString);
}

Result<Expression> Array(Call& call) {
  ARROW_ASSIGN_OR_RAISE(const Type item, UnifyItems(call, 0, 1, "the array's items"));
  const Type type = Type::List(item);
  return Derived(type,
                 fmt::format("CAST([{}] AS {})", JoinSql(call.arguments), query::SqlType(type)),
                 call.arguments);
}

Status CheckPairs(const Call& call) {
  if (call.size() % 2 == 0) return Status::OK();
  return Error("{} takes its arguments in pairs, and has {}", call.name, call.size());
}

// DuckDB's own refuses a key that comes twice.
Kernel MapKernel() {
  return [keys = std::vector<std::string>(), map = OrderedMap<size_t>()](
             Inputs inputs, Output& output, size_t rows) mutable -> Status {
    keys.resize(inputs.size());
    for (size_t row = 0; row < rows; ++row) {
      map.Clear();
      for (size_t i = 0; i < inputs.size(); i += 2) {
        if (inputs[i].IsNull(row)) return Error("a map's key cannot be NULL; give it one with nvl");
        keys[i].clear();
        inputs[i].AppendKey(row, keys[i]);
        map.Put(keys[i], i);
      }
      size_t item = output.SetItems(row, map.entries().size()).first;
      for (const auto& [key, i] : map.entries()) {
        output.child(0).Copy(item, inputs[i], row);
        output.child(1).Copy(item++, inputs[i + 1], row);
      }
    }
    return Status::OK();
  };
}

Result<Expression> Map(Call& call) {
  ARROW_RETURN_NOT_OK(CheckPairs(call));
  ARROW_ASSIGN_OR_RAISE(const Type key, UnifyItems(call, 0, 2, "the map's keys"));
  ARROW_ASSIGN_OR_RAISE(const Type value, UnifyItems(call, 1, 2, "the map's values"));
  if (IsNested(key.kind)) return call.WrongType(0, "of a primitive type");
  return call.Compute(Type::Map(key, value), MapKernel(), call.FailsUnlessConstant(0));
}

Result<Expression> MakeStruct(std::span<const std::string> names,
                              std::span<const Expression> values) {
  Schema fields;
  std::vector<std::string> parts;
  for (size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty() || !IsUtf8(names[i]) || names[i].find('\0') != std::string::npos) {
      return Error("{} cannot be the name of a field", Shown(names[i]));
    }
    if (FindColumn(fields, names[i])) return Error("two fields are named {}", Shown(names[i]));
    fields.push_back({.name = names[i], .type = values[i].type});
    parts.push_back(query::SqlName(names[i]) + " := " + values[i].sql);
  }
  return Derived(Type::Struct(std::move(fields)),
                 fmt::format("struct_pack({})", fmt::join(parts, ", ")), values);
}

Result<Expression> Struct(Call& call) {
  std::vector<std::string> names;
  while (names.size() < call.size()) names.push_back(fmt::format("col{}", names.size() + 1));
  return MakeStruct(names, call.arguments);
}

Result<Expression> NamedStruct(Call& call) {
  ARROW_RETURN_NOT_OK(CheckPairs(call));
  std::vector<std::string> names;
  std::vector<Expression> values;
  for (size_t i = 0; i < call.size(); i += 2) {
    if (call[i].type.kind != Kind::kString) return call.WrongType(i, "a string");
    ARROW_ASSIGN_OR_RAISE(const std::string name, call.Constant(i));
    names.push_back(ToLower(name));
    values.push_back(call[i + 1]);
  }
  return MakeStruct(names, values);
}

// Converts the second argument to the type of a collection's keys or items, if it widens to that.
Result<Expression> AsMember(Call& call) {
  const Type& member = call[0].type.children[0].type;
  const Type wanted = member.kind == Kind::kString ? Type::Of(Kind::kString) : member;
  const auto common = CommonType(wanted, call[1].type);
  if (!common || ToString(*common) != ToString(wanted)) return call.WrongType(1, ToString(member));
  return call.functions.Cast(call[1], wanted);
}

Result<Expression> Index(Call& call) {
  const Type& type = call[0].type;
  if (type.kind == Kind::kMap) {
    ARROW_ASSIGN_OR_RAISE(call[1], AsMember(call));
    return call.Native(type.children[1].type, "map_extract_value");
  }
  if (type.kind != Kind::kList) return Error("{} cannot take a subscript", ToString(type));
  if (!IsInteger(call[1].type.kind) && call[1].type.kind != Kind::kNull) {
    return Error("an array's subscript must be an integer, not {}", ToString(call[1].type));
  }
  // DuckDB counts from 1, or from the end if negative. It gives NULL for 0, which is what a
  // negative or NULL subscript becomes here.
  return Compose(type.children[0].type,
                 "list_extract({}, least(greatest(CAST({} AS BIGINT), -1), 2147483647) + 1)",
                 {call[0], call[1]});
}

Result<Expression> Size(Call& call) {
  const Kind kind = call[0].type.kind;
  if (kind == Kind::kNull) call[0] = NativeCast(call[0], Type::List(Type()));
  if (kind != Kind::kNull && kind != Kind::kList && kind != Kind::kMap) {
    return call.WrongType(0, "an array or a map");
  }
  return Compose(Type::Of(Kind::kInt32), "CAST(coalesce({}, -1) AS INTEGER)",
                 {call.Native(Type::Of(Kind::kInt64), kind == Kind::kMap ? "cardinality" : "len")});
}

Result<Expression> ArrayContains(Call& call) {
  ARROW_ASSIGN_OR_RAISE(call[1], AsMember(call));
  return Compose(Type::Of(Kind::kBoolean), "coalesce(list_contains({}, {}), FALSE)",
                 {call[0], call[1]});
}

// By the items themselves, or else by those of their fields. Items that tie keep their order.
Kernel SortKernel(std::vector<size_t> fields, bool descends) {
  return EachRow(
      [fields = std::move(fields), descends, keys = std::string(), ends = std::vector<size_t>(),
       order = std::vector<size_t>()](Inputs inputs, size_t row, Output& output) mutable {
        const Input& values = inputs[0].child(0);
        const auto items = inputs[0].Get<Items>(row);
        keys.clear();
        ends.assign(1, 0);
        order.clear();
        for (size_t item = items.first; item < items.end(); ++item) {
          if (fields.empty()) values.AppendKey(item, keys);
          for (const size_t field : fields) values.child(field).AppendKey(item, keys);
          ends.push_back(keys.size());
          order.push_back(order.size());
        }
        const auto key_of = [&](size_t i) {
          return std::string_view(&keys[ends[i]], ends[i + 1] - ends[i]);
        };
        std::ranges::sort(order, [&](size_t a, size_t b) {
          const int difference = key_of(a).compare(key_of(b));
          return difference == 0 ? a < b : (difference < 0) != descends;
        });
        size_t next = output.SetItems(row, items.count).first;
        for (const size_t i : order) output.child(0).Copy(next++, values, items.first + i);
        return Status::OK();
      });
}

Result<Expression> SortArray(Call& call) {
  ARROW_RETURN_NOT_OK(call.functions.SortKey(call[0]));
  return call.Compute(call[0].type, SortKernel({}, /*descends=*/false));
}

Result<Expression> SortArrayBy(Call& call) {
  const Type& item = call[0].type.children[0].type;
  if (item.kind != Kind::kStruct) return call.WrongType(0, "an array of structs");
  std::vector<size_t> fields;
  bool descends = false;
  for (size_t i = 1; i < call.size(); ++i) {
    ARROW_ASSIGN_OR_RAISE(const std::string name, call.Constant(i));
    const bool may_be_order = i > 1 && i + 1 == call.size();
    descends = may_be_order && EqualsIgnoringCase(name, "desc");
    if (descends || (may_be_order && EqualsIgnoringCase(name, "asc"))) break;
    ARROW_ASSIGN_OR_RAISE(const Expression field, call.functions.Field({.type = item}, name));
    ARROW_RETURN_NOT_OK(call.functions.SortKey(field));
    fields.push_back(*FindColumn(item.children, name));
  }
  call.arguments.resize(1);
  return call.Compute(call[0].type, SortKernel(fields, descends),
                      {.variant = fmt::format("{} {}", fields, descends)});
}

Result<Expression> KeysOrValues(Call& call) {
  const Type type = Type::List(call[0].type.children[call.name == "map_keys" ? 0 : 1].type);
  return Compose(type, "coalesce({}, [])", {call.Native(type, call.name)});
}

}  // namespace

Result<Expression> Functions::Field(const Expression& value, std::string_view name) {
  const Type& type = value.type;
  if (type.kind == Kind::kList && type.children[0].type.kind == Kind::kStruct) {
    return MapItems(value, [&](const Expression& item) { return Field(item, name); });
  }
  if (type.kind != Kind::kStruct) return Error("{} has no fields", ToString(type));
  if (const auto index = FindColumn(type.children, name)) {
    return Derived(type.children[*index].type,
                   fmt::format("struct_extract_at({}, {})", value.sql, *index + 1), {&value, 1});
  }
  std::vector<std::string> names;
  names.reserve(type.children.size());
  for (const Column& field : type.children) names.push_back(field.name);
  return Error("{} has no field {}{}", ToString(type), Shown(name), DidYouMean(name, names));
}

Signatures CollectionSignatures() {
  using enum Takes;
  return {
      {"array", {Repeated(kAny)}, Array, "array(a, ...)", "An array of the arguments"},
      {"map",
       {Repeated(kAny)},
       Map,
       "map(key, value, ...)",
       "A map. Of equal keys the last wins, and a NULL key is an error"},
      {"struct",
       {kAny, Repeated(kAny)},
       Struct,
       "struct(a, ...)",
       "A struct with the fields `col1`, `col2` and so on"},
      {"named_struct",
       {kString, kAny, Repeated(kAny)},
       NamedStruct,
       "named_struct(name, value, ...)",
       "A struct with those fields"},
      {"index",
       {kAny, kPrimitive},
       Index,
       "index(x, key)",
       "Usually written as `x[key]`. An array's first item is `x[0]`. What is not there is NULL"},
      {"size", {kAny}, Size, "size(x)", "The number of an array's or a map's items; -1 for NULL"},
      {"array_contains",
       {kArray, kAny},
       ArrayContains,
       "array_contains(array, item)",
       "Whether the item is there; false for NULL"},
      {"sort_array",
       {kArray},
       SortArray,
       "sort_array(array)",
       "In ascending order, with NULL first"},
      {"sort_array_by",
       {kArray, kString, Repeated(kString)},
       SortArrayBy,
       "sort_array_by(array, field, ...[, 'DESC'])",
       "An array of structs in the order of those fields"},
      {"map_keys", {kMap}, KeysOrValues, "map_keys(map)", "An array of the keys; empty for NULL"},
      {"map_values",
       {kMap},
       KeysOrValues,
       "map_values(map)",
       "An array of the values; empty for NULL"},
  };
}

}  // namespace ladle::hive
