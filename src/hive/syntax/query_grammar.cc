#include <array>
#include <memory>
#include <set>
#include <utility>

#include "base/strings.h"
#include "hive/syntax/grammar.h"
#include "values/limits.h"

namespace ladle::hive::grammar {
namespace {

constexpr size_t kMaxLateralViews = 100;

// A cross join is an inner one, and in Hive may have an ON too.
constexpr auto kJoins = std::to_array<std::pair<std::string_view, JoinKind>>({
    {",", JoinKind::kInner},
    {"join", JoinKind::kInner},
    {"inner join", JoinKind::kInner},
    {"cross join", JoinKind::kInner},
    {"left join", JoinKind::kLeft},
    {"left outer join", JoinKind::kLeft},
    {"right join", JoinKind::kRight},
    {"right outer join", JoinKind::kRight},
    {"full join", JoinKind::kFull},
    {"full outer join", JoinKind::kFull},
    {"left semi join", JoinKind::kLeftSemi},
});

struct SetOperator {
  std::string_view word;
  SetOperation::Operator all;
  SetOperation::Operator distinct;
};

constexpr auto kSetOperators = std::to_array<SetOperator>({
    {"union", SetOperation::Operator::kUnionAll, SetOperation::Operator::kUnion},
    {"intersect", SetOperation::Operator::kIntersectAll, SetOperation::Operator::kIntersect},
    {"except", SetOperation::Operator::kExceptAll, SetOperation::Operator::kExcept},
    {"minus", SetOperation::Operator::kExceptAll, SetOperation::Operator::kExcept},
});

QueryPtr Shared(Query&& query) { return std::make_shared<const Query>(std::move(query)); }

std::string ReadColumnName(Cursor& in) { return in.Name("a column name"); }

std::vector<LateralView> ReadLateralViews(Cursor& in) {
  std::vector<LateralView> views;
  while (in.Accept("lateral view")) {
    if (views.size() == kMaxLateralViews) {
      in.Fail(in.at(),
              fmt::format("a table has more than {} lateral views; store a step in a table",
                          kMaxLateralViews));
    }
    LateralView& view = views.emplace_back();
    view.outer = in.Accept("outer");
    if (!in.Sees("(", 1)) in.FailExpecting("a table function, such as explode()");
    view.call = ReadExpression(in);
    view.alias = in.Name("an alias for the lateral view");
    if (in.Accept("as")) view.columns = in.List(ReadColumnName);
  }
  return views;
}

void ReadValuesTable(Cursor& in, FromItem& item) {
  item.source = Shared(ReadValues(in));
  in.Expect(")");
  item.alias = in.OptionalAlias();
  if (item.alias.empty()) in.FailExpecting("an alias for the rows");
  if (in.Sees("(")) item.columns = ReadNamesInParentheses(in);
}

FromItem ReadFromItem(Cursor& in) {
  const Cursor::Level level(in);
  FromItem item{.at = in.at()};
  if (in.Sees("uniquejoin")) in.Fail(item.at, "UNIQUEJOIN is not supported; use FULL JOIN");
  if (in.Accept("table ( values") || (in.Sees("( values (") && in.Accept("( values"))) {
    ReadValuesTable(in, item);
  } else if (!in.Accept("(")) {
    item.source = ReadTableName(in);
    if (const Position at = in.at(); in.Accept("tablesample")) item.sample = ReadSample(in, at);
    item.alias = in.OptionalAlias();
  } else if (SeesQuery(in)) {
    item.source = Shared(ReadQuery(in));
    in.Expect(")");
    item.alias = in.OptionalAlias();
    if (item.alias.empty()) in.FailExpecting("an alias for the subquery");
  } else {
    item.source = ReadFrom(in);
    in.Expect(")");
  }
  item.lateral_views = ReadLateralViews(in);
  return item;
}

Node ReadSharedColumn(Cursor& in) {
  return {.form = Node::Form::kName, .at = in.at(), .text = ReadColumnName(in)};
}

std::optional<JoinKind> ReadOptionalJoin(Cursor& in) {
  for (const auto& [phrase, kind] : kJoins) {
    if (in.Accept(phrase)) return kind;
  }
  return std::nullopt;
}

SelectItem ReadSelectItem(Cursor& in) {
  SelectItem item{.value = ReadSelectedValue(in)};
  if (item.value.form == Node::Form::kStar) return item;
  if (in.Sees("as (")) {
    in.Take();
    item.aliases = ReadNamesInParentheses(in);
  } else if (std::string alias = in.OptionalAlias(); !alias.empty()) {
    item.aliases.push_back(std::move(alias));
  }
  return item;
}

std::pair<std::string, Window> ReadNamedWindow(Cursor& in) {
  std::string name = in.Name("a name for the window");
  in.Expect("as");
  return {std::move(name), ReadWindow(in)};
}

SelectItem ReadScriptInput(Cursor& in) { return {.value = ReadExpressionOrStar(in)}; }

void ReadSelectList(Cursor& in, Select& select) {
  const Position at = in.at();
  if (in.Accept("map") || in.Accept("reduce")) {
    select.items = in.List(ReadScriptInput);
  } else if (in.Accept("select transform (")) {
    select.items = in.List(ReadScriptInput);
    in.Expect(")");
  } else {
    in.Expect("select");
    select.distinct = in.Accept("distinct");
    if (!select.distinct && !in.SeesAny({",", "from"}, 1)) in.Accept("all");
    select.items = in.List(ReadSelectItem);
    if (const Status count = CheckColumnCount(select.items.size()); !count.ok())
      in.Fail(at, count.message());
    return;
  }
  select.transform = std::make_shared<const Transform>(ReadTransform(in, at));
}

void ReadSelect(Cursor& in, Select& select) {
  if (select.from.empty() && in.Accept("from")) select.from = ReadFrom(in);
  ReadSelectList(in, select);
  if (select.from.empty() && in.Accept("from")) select.from = ReadFrom(in);
  select.lateral_views = ReadLateralViews(in);
  if (in.Accept("where")) select.where = ReadExpression(in);
  if (in.Accept("group by")) ReadGroupBy(in, select);
  if (in.Accept("having")) select.having = ReadExpression(in);
  if (in.Accept("window")) select.windows = in.List(ReadNamedWindow);
}

void ReadOrderAndLimit(Cursor& in, Query& query) {
  query.total_order = in.Accept("order by");
  if (query.total_order) {
    query.order_by = ReadSortTerms(in);
  } else if (in.Accept("cluster by")) {
    query.order_by = Ascending(ReadKeys(in));
  } else {
    if (in.Accept("distribute by")) query.distribute_by = ReadKeys(in);
    if (in.Accept("sort by")) query.order_by = ReadSortTerms(in);
  }
  if (in.Accept("limit")) {
    query.limit = in.WholeNumber();
    if (in.Accept(",")) {
      query.offset = std::exchange(*query.limit, in.WholeNumber());
    } else if (in.Accept("offset")) {
      query.offset = in.WholeNumber();
    }
  }
}

std::optional<SetOperation::Operator> ReadOptionalSetOperator(Cursor& in) {
  for (const auto& [word, all, distinct] : kSetOperators) {
    if (!in.Accept(word)) continue;
    return !in.Accept("distinct") && in.Accept("all") ? all : distinct;
  }
  return std::nullopt;
}

// A query in parentheses becomes a set operation of one operand, so that it can be ordered again.
Query ReadOperand(Cursor& in, From from) {
  Query query{.at = in.at()};
  if (from.empty() && in.Accept("(")) {
    query.body = SetOperation{.operands = {Shared(ReadQuery(in))}};
    in.Expect(")");
  } else {
    ReadSelect(in, query.body.emplace<Select>(Select{.from = std::move(from)}));
  }
  return query;
}

CommonTable ReadCommonTable(Cursor& in) {
  CommonTable table{.at = in.at(), .name = in.Name("a name for the query")};
  in.Expect("as (");
  table.query = Shared(ReadQuery(in));
  in.Expect(")");
  return table;
}

}  // namespace

bool SeesQuery(const Cursor& in, size_t ahead) {
  // ((SELECT ...) + 1) and ((SELECT ...) a JOIN b) hold a query, but are not one.
  for (; in.Sees("(", ahead); ++ahead) {
    const size_t after = ahead + in.Peek(ahead).span + 1;
    if (!in.Sees(Token::Sort::kEnd, after) &&
        !in.SeesAny({")", ";", "union", "intersect", "except", "minus", "order by", "cluster by",
                     "distribute by", "sort by", "limit"},
                    after)) {
      return false;
    }
  }
  if (in.SeesAny({"select", "from", "with"}, ahead)) return true;
  // (MAP a, b USING ...) is a query, and (map(a, b)) a value.
  return in.SeesAny({"map", "reduce"}, ahead) && in.SeesAny({",", ".", "using"}, ahead + 2) &&
         !in.Sees(Token::Sort::kSymbol, ahead + 1);
}

TableName ReadTableName(Cursor& in) {
  TableName name{.at = in.at(), .table = in.Name("a table name")};
  if (in.Accept(".")) {
    name.database = std::exchange(name.table, in.Name("a table name"));
  } else if (const auto parts = SplitOn(name.table, '.'); parts.size() == 2) {
    // SHOW CREATE TABLE prints `database.table`, and Hive reads that back.
    name = {.at = name.at, .database = std::string(parts[0]), .table = std::string(parts[1])};
  }
  return name;
}

std::vector<std::string> ReadNamesInParentheses(Cursor& in) {
  return in.ListInParentheses(ReadColumnName);
}

std::vector<CommonTable> ReadOptionalWith(Cursor& in) {
  if (!in.Accept("with")) return {};
  std::vector<CommonTable> tables = in.List(ReadCommonTable);
  std::set<std::string_view> names;
  for (const CommonTable& table : tables) {
    if (!names.insert(table.name).second) {
      in.Fail(table.at, fmt::format("WITH defines {} twice", Shown(table.name)));
    }
  }
  return tables;
}

From ReadFrom(Cursor& in) {
  From from;
  from.push_back(ReadFromItem(in));
  while (const auto kind = ReadOptionalJoin(in)) {
    FromItem& item = from.emplace_back(ReadFromItem(in));
    item.join = *kind;
    if (in.Accept("on")) {
      item.on = ReadExpression(in);
    } else if (in.Accept("using")) {
      item.using_columns = in.ListInParentheses(ReadSharedColumn);
    }
  }
  return from;
}

Query ReadQuery(Cursor& in) {
  const Cursor::Level level(in);
  return ReadRestOfQuery(in, ReadOptionalWith(in), {});
}

Query ReadRestOfQuery(Cursor& in, std::vector<CommonTable> with, From from) {
  const Position at = in.at();
  SetOperation operation;
  Query query = ReadOperand(in, std::move(from));
  ReadOrderAndLimit(in, query);
  while (const auto op = ReadOptionalSetOperator(in)) {
    operation.operators.push_back(*op);
    operation.operands.push_back(Shared(std::exchange(query, ReadOperand(in, {}))));
    ReadOrderAndLimit(in, query);
  }
  if (!operation.operands.empty()) {
    // The last operand's ORDER BY and LIMIT are those of the whole.
    operation.operands.push_back(Shared({.at = query.at, .body = std::move(query.body)}));
    query.body = std::move(operation);
  }
  query.at = at;
  query.with = std::move(with);
  return query;
}

}  // namespace ladle::hive::grammar
