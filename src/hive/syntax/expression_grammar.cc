#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "hive/syntax/grammar.h"

namespace ladle::hive::grammar {
namespace {

using Form = Node::Form;
using Sort = Token::Sort;

// Loosest first. Unlike in standard SQL, IS binds tighter than any binary operator.
enum Precedence {
  kOr,
  kAnd,
  kNot,
  kEquality,
  kComparison,
  kBitOr,
  kBitAnd,
  kConcatenation,
  kSum,
  kProduct,
  kBitXor,
  kIs,
  kSign,
};

struct Operator {
  std::string_view phrase;
  Precedence precedence;
  std::string_view function;
  bool negated = false;
};

// All that can follow a value.
constexpr auto kOperators = std::to_array<Operator>({
    {"or", kOr, "or"},
    {"and", kAnd, "and"},
    {"=", kEquality, "="},
    {"==", kEquality, "="},
    {"<>", kEquality, "<>"},
    {"!=", kEquality, "<>"},
    {"<=>", kEquality, "<=>"},
    {"is not distinct from", kEquality, "<=>"},
    {"is distinct from", kEquality, "<=>", true},
    {"<", kComparison, "<"},
    {"<=", kComparison, "<="},
    {">", kComparison, ">"},
    {">=", kComparison, ">="},
    {"like", kComparison, "like"},
    {"not like", kComparison, "like", true},
    {"rlike", kComparison, "rlike"},
    {"not rlike", kComparison, "rlike", true},
    {"regexp", kComparison, "rlike"},
    {"not regexp", kComparison, "rlike", true},
    {"in", kComparison, "in"},
    {"not in", kComparison, "in", true},
    {"between", kComparison, "between"},
    {"not between", kComparison, "between", true},
    {"|", kBitOr, "|"},
    {"&", kBitAnd, "&"},
    {"||", kConcatenation, "||"},
    {"+", kSum, "+"},
    {"-", kSum, "-"},
    {"*", kProduct, "*"},
    {"/", kProduct, "/"},
    {"%", kProduct, "%"},
    {"div", kProduct, "div"},
    {"^", kBitXor, "^"},
    {"is null", kIs, "isnull"},
    {"is not null", kIs, "isnotnull"},
    {"is true", kIs, "istrue"},
    {"is not true", kIs, "isnottrue"},
    {"is false", kIs, "isfalse"},
    {"is not false", kIs, "isnotfalse"},
});

Node ReadAbove(Cursor& in, int least);

Node Leaf(Form form, Position at, std::string text = "") {
  return {.form = form, .at = at, .text = std::move(text)};
}

// Keeps the height true, since a chain of operators grows a tree without any recursion here.
void Raise(Cursor& in, Node& node, int above) {
  node.height = std::max(node.height, above + 1);
  in.tallest() = std::max(in.tallest(), node.height);
  if (node.height > kMaxDepth) in.Fail(TooDeep(in.at()));
}

void Add(Cursor& in, Node& parent, Node&& operand) {
  Raise(in, parent, operand.height);
  parent.operands.push_back(std::move(operand));
}

// Puts a new node in the place of `node`, which becomes its first operand.
void Wrap(Cursor& in, Node& node, Form form, Position at, std::string_view text) {
  Node operand = std::exchange(node, Leaf(form, at, std::string(text)));
  Add(in, node, std::move(operand));
}

// Reads a query or a window that hangs below `parent`.
template <typename Part>
std::shared_ptr<const Part> ReadBelow(Cursor& in, Node& parent, Part (*read)(Cursor&)) {
  const int outside = std::exchange(in.tallest(), 0);
  auto part = std::make_shared<const Part>(read(in));
  Raise(in, parent, std::exchange(in.tallest(), outside));
  return part;
}

void ReadSubquery(Cursor& in, Node& parent) {
  in.Expect("(");
  parent.query = ReadBelow(in, parent, ReadQuery);
  in.Expect(")");
}

// Reads up to and including the closing parenthesis.
void ReadOperands(Cursor& in, Node& parent) {
  do {
    Add(in, parent, ReadExpressionOrStar(in));
  } while (in.Accept(","));
  in.Expect(")");
}

Node ReadCase(Cursor& in, Position at) {
  Node node = Leaf(Form::kCall, at, in.Sees("when") ? "when" : "case");
  if (!in.Sees("when")) Add(in, node, ReadExpression(in));
  do {
    in.Expect("when");
    Add(in, node, ReadExpression(in));
    in.Expect("then");
    Add(in, node, ReadExpression(in));
  } while (in.Sees("when"));
  if (in.Accept("else")) Add(in, node, ReadExpression(in));
  in.Expect("end");
  return node;
}

void SetType(Node& cast, Type type) {
  cast.text = ToString(type);
  cast.type = std::make_shared<const Type>(std::move(type));
}

// CAST(x AS int), or int(x).
Node ReadCast(Cursor& in, Position at) {
  Node node = Leaf(Form::kCast, at);
  const bool by_keyword = in.Accept("cast");
  if (!by_keyword) SetType(node, ReadType(in));
  in.Expect("(");
  Add(in, node, ReadExpression(in));
  if (by_keyword) {
    in.Expect("as");
    SetType(node, ReadType(in));
  }
  in.Expect(")");
  return node;
}

// Hive has a function for each unit.
Node ReadExtract(Cursor& in, Position at) {
  if (!in.SeesAny(
          {"year", "quarter", "month", "week", "day", "dayofweek", "hour", "minute", "second"})) {
    in.FailExpecting("a unit of time, such as YEAR");
  }
  Node node = Leaf(Form::kCall, at, in.Take().text);
  if (node.text == "week") node.text = "weekofyear";
  in.Expect("from");
  Add(in, node, ReadExpression(in));
  in.Expect(")");
  return node;
}

Node ReadFloor(Cursor& in, Position at) {
  Node node = Leaf(Form::kCall, at, "floor");
  Add(in, node, ReadExpression(in));
  while (in.Accept(",")) Add(in, node, ReadExpression(in));
  if (in.Accept("to")) {
    if (!in.SeesAny({"year", "quarter", "month", "week", "day", "hour", "minute", "second"})) {
      in.FailExpecting("a unit of time, such as MONTH");
    }
    node.text += "_" + in.Take().text;
  }
  in.Expect(")");
  return node;
}

Node ReadCall(Cursor& in, Position at) {
  Node node = Leaf(Form::kCall, at, in.Take().text);
  if (in.Accept(".")) node.text += "." + in.Name("a function");
  in.Expect("(");
  node.distinct = in.Accept("distinct");
  if (!node.distinct && !in.SeesAny({",", ")"}, 1)) in.Accept("all");
  if (!in.Accept(")")) ReadOperands(in, node);
  if (in.Accept("over")) node.over = ReadBelow(in, node, ReadWindow);
  return node;
}

Node ReadParenthesised(Cursor& in, Position at) {
  if (SeesQuery(in, 1)) {
    Node node = Leaf(Form::kScalarQuery, at);
    ReadSubquery(in, node);
    return node;
  }
  in.Expect("(");
  Node node = ReadExpression(in);
  if (in.Accept(",")) {
    Wrap(in, node, Form::kCall, at, "struct");
    ReadOperands(in, node);
  } else {
    in.Expect(")");
  }
  return node;
}

bool SeesLiteral(const Cursor& in, size_t ahead) {
  return in.Sees(Sort::kNumber, ahead) || in.Sees(Sort::kString, ahead);
}

bool SeesUnit(const Cursor& in, size_t ahead) {
  return in.Sees(Sort::kWord, ahead) &&
         in.SeesAny({"year", "years", "month", "months", "day", "days", "hour", "hours", "minute",
                     "minutes", "second", "seconds"},
                    ahead);
}

// Hive also takes 3 days and (3) days, without the keyword.
bool SeesInterval(const Cursor& in) {
  if (in.Sees("interval")) {
    return SeesLiteral(in, 1) || in.Sees("(", 1) ||
           (in.SeesAny({"-", "+"}, 1) && SeesLiteral(in, 2) && SeesUnit(in, 3));
  }
  if (in.Sees("(")) return SeesLiteral(in, 1) && in.Sees(")", 2) && SeesUnit(in, 3);
  return SeesLiteral(in, 0) && SeesUnit(in, 1);
}

Node ReadAmount(Cursor& in) {
  const Position at = in.at();
  if (in.Sees(Sort::kString)) return Leaf(Form::kString, at, in.String());
  if (in.Accept("(")) {
    Node amount = ReadExpression(in);
    in.Expect(")");
    return amount;
  }
  in.Accept("+");
  const std::string sign = in.Accept("-") ? "-" : "";
  if (!in.Sees(Sort::kNumber)) in.FailExpecting("a number");
  return Leaf(Form::kNumber, at, sign + in.Take().text);
}

Node ReadInterval(Cursor& in, Position at) {
  Node node = Leaf(Form::kInterval, at);
  in.Accept("interval");
  Add(in, node, ReadAmount(in));
  if (!SeesUnit(in, 0)) in.FailExpecting("a unit of time, such as DAY");
  node.text = in.Take().text;
  if (node.text.ends_with('s')) node.text.pop_back();
  if (node.text == "year" && in.Accept("to month")) node.text += " to month";
  if (node.text == "day" && in.Accept("to second")) node.text += " to second";
  return node;
}

Node ReadAtom(Cursor& in) {
  const Position at = in.at();
  if (SeesInterval(in)) return ReadInterval(in, at);
  if (in.Sees(Sort::kNumber)) return Leaf(Form::kNumber, at, in.Take().text);
  if (in.Sees(Sort::kString)) return Leaf(Form::kString, at, in.String());
  if (in.Sees("(")) return ReadParenthesised(in, at);
  if (in.Accept("null")) return Leaf(Form::kNull, at);
  if (in.SeesAny({"true", "false"})) return Leaf(Form::kBoolean, at, in.Take().text);
  if (in.Sees(Sort::kString, 1)) {
    if (in.Accept("date")) return Leaf(Form::kDate, at, in.String());
    if (in.Accept("timestamp")) return Leaf(Form::kTimestamp, at, in.String());
  }
  if (in.Accept("case")) return ReadCase(in, at);
  if (in.Sees("(", 1)) {
    if (in.SeesAny({"cast", "boolean", "tinyint", "smallint", "int", "bigint", "float", "double",
                    "string", "binary", "date", "timestamp"})) {
      return ReadCast(in, at);
    }
    if (in.Accept("extract (")) return ReadExtract(in, at);
    if (in.Accept("floor (")) return ReadFloor(in, at);
    if (in.Accept("exists")) {
      Node node = Leaf(Form::kExists, at);
      ReadSubquery(in, node);
      return node;
    }
    if (in.Sees("transform")) in.Fail(at, "TRANSFORM must be all that its SELECT list holds");
    if (in.SeesName()) return ReadCall(in, at);
  }
  if (in.SeesAny({"current_date", "current_timestamp"}))
    return Leaf(Form::kCall, at, in.Take().text);
  if (in.Sees(".", 1) && in.Sees("(", 3) && in.SeesName()) return ReadCall(in, at);
  return Leaf(Form::kName, at, in.Name("a value"));
}

// An atom with its subscripts and fields.
Node ReadPostfixed(Cursor& in) {
  Node node = ReadAtom(in);
  while (true) {
    const Position at = in.at();
    if (in.Accept("[")) {
      Wrap(in, node, Form::kCall, at, "index");
      Add(in, node, ReadExpression(in));
      in.Expect("]");
    } else if (in.Accept(".")) {
      // After a dot even a reserved word can only be a name.
      Wrap(in, node, Form::kField, node.at,
           in.Sees(Sort::kWord) ? in.Take().text : in.Name("a column or a field"));
    } else {
      return node;
    }
  }
}

Node ReadPrefixed(Cursor& in) {
  if (!in.SeesAny({"not", "!", "-", "+", "~"})) return ReadPostfixed(in);
  const Token& sign = in.Take();
  const bool is_not = sign.text == "not" || sign.text == "!";
  Node node = ReadAbove(in, is_not ? kNot : kSign);
  Wrap(in, node, Form::kCall, sign.at, is_not ? "not" : sign.text);
  return node;
}

// x LIKE ANY (a, b) is x LIKE a OR x LIKE b. Hive has a function for it, and one for ALL.
void ReadPatterns(Cursor& in, Node& node) {
  node.text += in.Take().text;
  in.Expect("(");
  ReadOperands(in, node);
}

// Reads what follows an operator into `node`, which has its first operand.
void ReadRightSide(Cursor& in, const Operator& op, Node& node) {
  if (op.precedence == kIs) return;
  if (op.function == "in" && SeesQuery(in, 1)) {
    node.form = Form::kInQuery;
    return ReadSubquery(in, node);
  }
  if (op.function == "in") {
    in.Expect("(");
    return ReadOperands(in, node);
  }
  if (op.function == "like" && in.SeesAny({"any (", "all ("})) return ReadPatterns(in, node);
  // Scripts are generated with thousands of these in a row, so they make one flat node.
  const bool is_flat =
      op.precedence == kOr || op.precedence == kAnd || op.precedence == kConcatenation;
  do {
    Add(in, node, ReadAbove(in, op.precedence + 1));
  } while (is_flat && in.Accept(op.phrase));
  if (op.function == "between") {
    in.Expect("and");
    Add(in, node, ReadAbove(in, op.precedence + 1));
  }
}

// An expression whose operators all have at least the given precedence.
Node ReadAbove(Cursor& in, int least) {
  const Cursor::Level level(in);
  Node node = ReadPrefixed(in);
  while (true) {
    const auto* op = std::ranges::find_if(
        kOperators, [&](const Operator& each) { return in.Sees(each.phrase); });
    if (op == kOperators.end() || op->precedence < least) return node;
    const Position at = in.at();
    in.Accept(op->phrase);
    Wrap(in, node, Form::kCall, at, op->function);
    ReadRightSide(in, *op, node);
    if (op->negated) Wrap(in, node, Form::kCall, at, "not");
  }
}

SortTerm ReadSortTerm(Cursor& in) {
  SortTerm term{.value = ReadExpression(in)};
  term.descending = !in.Accept("asc") && in.Accept("desc");
  // Hive takes NULL for the least value.
  term.nulls_first = in.Accept("nulls first") || (!in.Accept("nulls last") && !term.descending);
  return term;
}

// Whether the parenthesis ahead holds a list, or a value with its direction.
bool SeesListInParentheses(const Cursor& in) {
  if (!in.Sees("(") || SeesQuery(in, 1)) return false;
  const size_t end = in.Peek().span;
  if (in.SeesAny({",", "in", "not", "=", "asc", "desc"}, end + 1)) return false;
  for (size_t i = 1; i < end; i += in.Peek(i).span + 1) {
    if (in.SeesAny({",", "asc )", "desc )", "nulls first", "nulls last"}, i)) return true;
  }
  return false;
}

}  // namespace

Node ReadExpression(Cursor& in) { return ReadAbove(in, kOr); }

Node ReadExpressionOrStar(Cursor& in) {
  const Position at = in.at();
  if (in.Accept("*")) return Leaf(Form::kStar, at);
  if (!in.SeesName() || !in.Sees(". *", 1)) return ReadExpression(in);
  Node star = Leaf(Form::kStar, at, in.Take().text);
  in.Expect(". *");
  return star;
}

Node ReadSelectedValue(Cursor& in) {
  // Hive 3 takes SELECT '2020' year for an interval, but to older scripts that is an alias.
  const bool has_alias =
      SeesLiteral(in, 0) && SeesUnit(in, 1) &&
      (in.Sees(Sort::kEnd, 2) || in.SeesAny({",", ")", ";", "from", "union"}, 2));
  return has_alias ? ReadAmount(in) : ReadExpressionOrStar(in);
}

std::vector<Node> ReadKeys(Cursor& in) {
  return SeesListInParentheses(in) ? in.ListInParentheses(ReadExpression) : in.List(ReadExpression);
}

std::vector<SortTerm> ReadSortTerms(Cursor& in) {
  return SeesListInParentheses(in) ? in.ListInParentheses(ReadSortTerm) : in.List(ReadSortTerm);
}

std::vector<SortTerm> Ascending(const std::vector<Node>& keys) {
  std::vector<SortTerm> terms;
  terms.reserve(keys.size());
  for (const Node& key : keys) terms.push_back({.value = key});
  return terms;
}

}  // namespace ladle::hive::grammar
