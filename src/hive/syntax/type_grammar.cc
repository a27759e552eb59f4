#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "base/strings.h"
#include "hive/syntax/grammar.h"
#include "hive/syntax/parser.h"
#include "values/limits.h"

namespace ladle::hive::grammar {
namespace {

constexpr auto kPlainTypes = std::to_array<std::pair<std::string_view, Kind>>({
    {"boolean", Kind::kBoolean},
    {"tinyint", Kind::kInt8},
    {"smallint", Kind::kInt16},
    {"int", Kind::kInt32},
    {"integer", Kind::kInt32},
    {"bigint", Kind::kInt64},
    {"float", Kind::kFloat},
    {"double precision", Kind::kDouble},
    {"double", Kind::kDouble},
    {"string", Kind::kString},
    {"binary", Kind::kBinary},
    {"date", Kind::kDate},
    {"timestamp", Kind::kTimestamp},
});

int ReadSize(Cursor& in, std::string_view what, int least, int most) {
  const Position at = in.at();
  const int64_t size = in.WholeNumber();
  if (size >= least && size <= most) return static_cast<int>(size);
  in.Fail(at, fmt::format("{} must be from {} to {}", what, least, most));
  return least;
}

Type ReadDecimal(Cursor& in) {
  if (!in.Accept("(")) return Type::Decimal(10, 0);
  const int precision = ReadSize(in, "a decimal's precision", 1, kMaxPrecision);
  const int scale = in.Accept(",") ? ReadSize(in, "this decimal's scale", 0, precision) : 0;
  in.Expect(")");
  return Type::Decimal(precision, scale);
}

Type ReadLimitedString(Cursor& in, bool padded) {
  in.Expect("(");
  const int length = ReadSize(in, "the length", 1, padded ? kMaxCharLength : kMaxVarcharLength);
  in.Expect(")");
  return {.kind = Kind::kString, .length = length, .padded = padded};
}

Type ReadMap(Cursor& in) {
  const Position at = in.at();
  Type key = ReadType(in);
  if (IsNested(key.kind)) in.Fail(at, "a map's key cannot be an array, a map or a struct");
  in.Expect(",");
  return Type::Map(std::move(key), ReadType(in));
}

Type ReadStruct(Cursor& in) {
  std::set<std::string> names;
  return Type::Struct(in.List([&](Cursor&) {
    const Position at = in.at();
    // Any word will do: the colon leaves no doubt, and ToString(Type) does not quote it.
    std::string name = in.Sees(Token::Sort::kWord) ? in.Take().text : in.Name("a field's name");
    if (!names.insert(name).second)
      in.Fail(at, fmt::format("two fields are named {}", Shown(name)));
    in.Expect(":");
    Column field{.name = std::move(name), .type = ReadType(in)};
    in.StringAfter("comment");
    return field;
  }));
}

Type ReadNested(Cursor& in) {
  const Position at = in.at();
  const std::string& sort = in.Take().text;
  in.Expect("<");
  Type type = sort == "array" ? Type::List(ReadType(in))
              : sort == "map" ? ReadMap(in)
                              : ReadStruct(in);
  in.Expect(">");
  if (const Status depth = CheckDepth(type); !depth.ok()) in.Fail(at, depth.message());
  return type;
}

}  // namespace

Type ReadType(Cursor& in) {
  const Cursor::Level level(in);
  in.Refuse({"uniontype", "interval", "timestamplocaltz", "timestamp with local time zone"});
  for (const auto& [name, kind] : kPlainTypes) {
    if (in.Accept(name)) return Type::Of(kind);
  }
  if (in.Accept("decimal") || in.Accept("dec") || in.Accept("numeric")) return ReadDecimal(in);
  if (in.Accept("varchar")) return ReadLimitedString(in, false);
  if (in.Accept("char")) return ReadLimitedString(in, true);
  if (in.SeesAny({"array", "map", "struct"})) return ReadNested(in);
  if (in.SeesName()) {
    std::vector<std::string> known = {"decimal", "varchar", "char", "array", "map", "struct"};
    for (const auto& plain : kPlainTypes) known.emplace_back(plain.first);
    const std::string& typed = in.Peek().text;
    in.Fail(in.at(), fmt::format("Hive has no type {}{}", Shown(typed), DidYouMean(typed, known)));
  }
  in.FailExpecting("a type");
  return {};
}

}  // namespace ladle::hive::grammar
