#include "hive/analysis/calls.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/strings.h"
#include "hive/analysis/expressions.h"
#include "hive/analysis/lateral_views.h"
#include "hive/functions/call.h"
#include "hive/syntax/lexer.h"

namespace ladle::hive::analysis {
namespace {

// Each macro of a chain can call the one before it twice.
constexpr int kMaxMacroCalls = 20000;
constexpr size_t kLongestRepeatedSql = 500;

Result<const CustomFunction*> FindCustom(Context& context, const std::string& name) {
  if (context.macro) {
    const auto callee = context.macro->callees.find(name);
    return callee == context.macro->callees.end() ? nullptr : callee->second.get();
  }
  const std::pair key(context.database(), name);
  auto known = context.custom.find(key);
  if (known == context.custom.end()) {
    ARROW_ASSIGN_OR_RAISE(auto found, context.tables.FindFunction(name, key.first));
    known = context.custom.emplace(key, std::move(found)).first;
  }
  return known->second.get();
}

// Other dialects' functions, whose nearest names in HiveQL do something else, and what to write.
constexpr auto kEquivalents = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"array_agg", "collect_list(x)"},
    {"curdate", "current_date"},
    {"group_concat", "concat_ws(',', collect_list(x))"},
    {"ifnull", "nvl(x, y)"},
    {"len", "length(x)"},
    {"now", "current_timestamp"},
    {"string_agg", "concat_ws(',', collect_list(x))"},
    {"to_char", "date_format(x, pattern)"},
});

Status NoSuchFunction(Context& context, const Node& call, const Status& among_built_ins) {
  std::vector<std::string> custom = context.tables.CustomFunctionNames();
  std::erase(custom, call.text);
  const auto* foreign = std::ranges::find(kEquivalents, call.text,
                                          &std::pair<std::string_view, std::string_view>::first);
  std::string message = among_built_ins.message();
  if (const std::string advice = DidYouMean(call.text, custom); !advice.empty()) {
    message = fmt::format("there is no function {}{}", Shown(call.text), advice);
  } else if (foreign != kEquivalents.end()) {
    message = fmt::format("HiveQL has no function {}; use {}", Shown(call.text), foreign->second);
  } else if (!message.ends_with('?')) {
    message += "; define it with CREATE MACRO, or under [hive-functions] in settings.toml";
  }
  return ErrorAt(call.at, ErrorCode::kNoSuchFunction, message);
}

Result<Columns> BindParameters(Context& context, const Node& call, const CustomFunction& macro,
                               std::vector<Expression> arguments) {
  if (arguments.size() != macro.parameters.size()) {
    return ErrorAt(call.at, ErrorCode::kWrongArgumentCount,
                   fmt::format("the number of arguments of {} must be {}, not {}", call.text,
                               macro.parameters.size(), arguments.size()));
  }
  if (++context.macro_call_count > kMaxMacroCalls) {
    return ErrorAt(call.at, ErrorCode::kOther,
                   fmt::format("the statement has more than {} calls of macros, counting those "
                               "that macros make; store a step in a table",
                               kMaxMacroCalls));
  }
  Columns columns;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Column& parameter = macro.parameters[i];
    if (arguments[i].type != parameter.type) {
      ARROW_ASSIGN_OR_RAISE(
          arguments[i], Located(call.at, At(fmt::format("argument {} of {}", i + 1, call.text),
                                            context.functions.Cast(arguments[i], parameter.type))));
    }
    columns.push_back({.name = parameter.name, .value = std::move(arguments[i])});
  }
  return columns;
}

// Runs `bind` inside the macro. A failure names the statement's own call, and no other on the way.
template <typename BindBody>
auto Inside(Context& context, const Node& call, const CustomFunction& macro, BindBody bind) {
  const CustomFunction* caller = std::exchange(context.macro, &macro);
  auto result = bind();
  context.macro = caller;
  return caller ? result : Located(call.at, At("in the macro " + call.text, std::move(result)));
}

Result<Expression> BindValue(Context& context, const CustomFunction& macro,
                             const Columns& parameters) {
  return Bind(context, std::get<Select>(macro.body->body).items[0].value,
              {.scope = {.columns = parameters}, .clause = "a macro"});
}

// `rows` has the parameters for its columns.
Result<Columns> BindRows(Context& context, const CustomFunction& macro, bool outer,
                         Relation& rows) {
  const auto& select = std::get<Select>(macro.body->body);
  const SelectItem& first = select.items[0];
  if (select.lateral_views.empty()) {
    return Generate(context, {.call = first.value, .outer = outer, .columns = first.aliases},
                    {.columns = rows.columns}, rows.sql);
  }
  if (outer) return Error("LATERAL VIEW OUTER cannot take it, as it has lateral views of its own");
  for (const LateralView& view : select.lateral_views) {
    ARROW_RETURN_NOT_OK(AddLateralView(context, view, {}, rows));
  }
  const Scope scope{.columns = rows.columns};
  const Place place{.scope = scope, .clause = "a macro"};
  if (select.where) {
    ARROW_ASSIGN_OR_RAISE(const std::string where, BindCondition(context, *select.where, place));
    rows.sql = SelectSql({"*"}, rows.sql, " WHERE " + where);
  }
  Layer items(context);
  Columns columns;
  for (const SelectItem& item : select.items) {
    ARROW_ASSIGN_OR_RAISE(const Expression value, Bind(context, item.value, place));
    columns.push_back(
        {.name = item.aliases.empty() ? fmt::format("col{}", columns.size() + 1) : item.aliases[0],
         .value = items.Add(value)});
  }
  rows.sql = items.Extend(std::move(rows.sql));
  return columns;
}

Status CheckShape(const Query& body) {
  const auto* select = std::get_if<Select>(&body.body);
  const bool is_plain = select && body.with.empty() && body.order_by.empty() && !body.limit &&
                        body.distribute_by.empty() && select->from.empty() && !select->distinct &&
                        !select->transform && select->group_by.empty() && !select->having &&
                        select->totals == Select::Totals::kNone;
  if (is_plain && (!select->lateral_views.empty() || (select->items.size() == 1 && !select->where)))
    return Status::OK();
  return ErrorAt(body.at, ErrorCode::kOther,
                 "a macro is one value, or a select list with lateral views and perhaps a WHERE");
}

}  // namespace

Result<Callee> FindCallee(Context& context, const Node& call) {
  ARROW_ASSIGN_OR_RAISE(const CustomFunction* custom,
                        Located(call.at, FindCustom(context, call.text), ErrorCode::kOther));
  if (custom && custom->built_in.empty()) {
    return Callee{.kind = custom->makes_rows ? FunctionKind::kTable : FunctionKind::kScalar,
                  .macro = custom};
  }
  const std::string& name = custom ? custom->built_in : call.text;
  const Result<FunctionKind> kind = KindOfFunction(name);
  if (!kind.ok()) return NoSuchFunction(context, call, kind.status());
  return Callee{.kind = *kind, .name = name};
}

bool IsCallOfKind(Context& context, const Node& node, FunctionKind kind) {
  if (node.form != Node::Form::kCall || node.text == "grouping") return false;
  const Result<Callee> callee = FindCallee(context, node);
  return callee.ok() && callee->kind == kind;
}

Result<Expression> ExpandMacro(Context& context, const Node& call, const CustomFunction& macro,
                               std::vector<Expression> arguments) {
  ARROW_ASSIGN_OR_RAISE(Columns parameters,
                        BindParameters(context, call, macro, std::move(arguments)));
  const Node& body = std::get<Select>(macro.body->body).items[0].value;
  // A lambda holds an argument that must not be repeated, though it can hold no subquery.
  const bool has_subquery = std::ranges::any_of(
      parameters, [](const ScopeColumn& each) { return each.value.has_subquery; });
  std::vector<std::pair<Expression, Expression>> held;
  for (ScopeColumn& parameter : parameters) {
    const Expression& value = parameter.value;
    const bool is_long = value.sql.size() > kLongestRepeatedSql && !value.constant && !has_subquery;
    if ((!value.is_random && !is_long) || CountUses(body, parameter.name) < 2) continue;
    const Expression name = context.NewColumn(value.type);
    held.emplace_back(name, std::exchange(parameter.value, name));
  }
  ARROW_ASSIGN_OR_RAISE(Expression value, Inside(context, call, macro, [&] {
                          return BindValue(context, macro, parameters);
                        }));
  for (const auto& [name, argument] : held) {
    value = Compose(value.type, "list_extract(list_transform([{}], lambda {}: {}), 1)",
                    {argument, name, value});
  }
  return value;
}

Result<Columns> ExpandTableMacro(Context& context, const LateralView& view,
                                 const CustomFunction& macro, std::vector<Expression> arguments,
                                 std::string& rows_sql) {
  if (++context.expression_depth > kMaxDepth) return TooDeep(view.call.at);
  Relation rows;
  ARROW_ASSIGN_OR_RAISE(rows.columns,
                        BindParameters(context, view.call, macro, std::move(arguments)));
  Layer computed(context);
  for (ScopeColumn& parameter : rows.columns) {
    if (!parameter.value.is_constant) parameter.value = computed.Add(parameter.value);
  }
  rows.sql = computed.Extend(std::move(rows_sql));
  auto columns =
      Inside(context, view.call, macro, [&] { return BindRows(context, macro, view.outer, rows); });
  --context.expression_depth;
  rows_sql = std::move(rows.sql);
  return columns;
}

}  // namespace ladle::hive::analysis

namespace ladle::hive {

Result<CustomFunctionPtr> DefineMacro(Schema parameters, const Node& body, Tables& tables,
                                      Functions& functions) {
  CustomFunction macro{.parameters = std::move(parameters), .body = body.query};
  if (body.form != Node::Form::kScalarQuery) {
    macro.body = std::make_shared<const Query>(
        Query{.at = body.at, .body = Select{.items = {{.value = body}}}});
  }
  ARROW_RETURN_NOT_OK(analysis::CheckShape(*macro.body));
  const auto& select = std::get<Select>(macro.body->body);
  analysis::Context context{.tables = tables, .functions = functions};
  macro.makes_rows = !select.lateral_views.empty() ||
                     IsCallOfKind(context, select.items[0].value, FunctionKind::kTable);
  analysis::Relation rows;
  for (const Column& parameter : macro.parameters) {
    rows.columns.push_back({.name = parameter.name, .value = context.NewColumn(parameter.type)});
  }
  ARROW_RETURN_NOT_OK(macro.makes_rows
                          ? analysis::BindRows(context, macro, false, rows).status()
                          : analysis::BindValue(context, macro, rows.columns).status());
  for (const auto& [key, callee] : context.custom) {
    if (callee) macro.callees.emplace(key.second, callee);
  }
  return std::make_shared<const CustomFunction>(std::move(macro));
}

}  // namespace ladle::hive
