// One SELECT becomes a stack of small ones, in the order in which SQL works: FROM, WHERE, GROUP BY,
// HAVING, windows, the select list, DISTINCT, ORDER BY. Each names what it computes, so DuckDB's
// own rules for names never come into play, and its optimiser folds the stack flat again.
#include "hive/analysis/select.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/ranges.h>

#include "hive/analysis/calls.h"
#include "hive/analysis/expressions.h"
#include "hive/analysis/from.h"
#include "hive/analysis/grouping_sets.h"
#include "hive/analysis/lateral_views.h"
#include "hive/analysis/ordering.h"
#include "hive/analysis/pruning.h"

namespace ladle::hive::analysis {
namespace {

using Form = Node::Form;

bool IsGrouped(Context& context, const Query& query, const Select& select) {
  const auto has = [&](const auto& part) { return HasAggregate(context, part); };
  return !select.group_by.empty() || select.totals != Select::Totals::kNone ||
         (select.having && has(*select.having)) ||
         std::ranges::any_of(select.items, has, &SelectItem::value) ||
         std::ranges::any_of(select.windows, has, &std::pair<std::string, Window>::second) ||
         std::ranges::any_of(query.order_by, has, &SortTerm::value);
}

bool HasWindow(const Node& node) {
  return node.over || std::ranges::any_of(node.operands, HasWindow);
}

// The same query, with the arguments of its table function worked out in a subquery.
Query WithArgumentsBelow(const Query& query) {
  Select below = std::get<Select>(query.body);
  Select above{.distinct = std::exchange(below.distinct, false),
               .items = std::exchange(below.items, {})};
  for (Node& argument : above.items[0].value.operands) {
    if (argument.form == Form::kNumber || argument.form == Form::kString) continue;
    Node name{
        .form = Form::kName, .at = argument.at, .text = fmt::format("_c{}", below.items.size())};
    below.items.push_back({.value = std::move(argument), .aliases = {name.text}});
    argument = std::move(name);
  }
  if (below.items.empty()) below.items.emplace_back();
  above.from.push_back(
      {.at = query.at,
       .source = std::make_shared<const Query>(Query{.at = query.at, .body = std::move(below)})});
  Query outer = query;
  outer.body = std::move(above);
  return outer;
}

bool MakesRows(Context& context, const Select& select) {
  return select.items.size() == 1 &&
         IsCallOfKind(context, select.items[0].value, FunctionKind::kTable);
}

class SelectAnalyser {
 public:
  SelectAnalyser(Context& context, const Query& query, const Scope& outer)
      : context_(context),
        query_(query),
        select_(std::get<Select>(query.body)),
        scope_{.outer = &outer, .items = select_.items},
        group_layer_(context),
        windows_{.named = select_.windows, .layer = Layer(context)},
        item_layer_(context) {}

  Result<Relation> Run(Role role) && {
    const int layers_beside = std::exchange(context_.layers, 0);
    ARROW_RETURN_NOT_OK(ReadRows());
    if (IsGrouped(context_, query_, select_)) {
      ARROW_RETURN_NOT_OK(BindGroupKeys());
    } else if (select_.having) {
      return ErrorAt(select_.having->at, ErrorCode::kOther,
                     "HAVING needs a GROUP BY or an aggregate; use WHERE");
    }
    ARROW_RETURN_NOT_OK(MakesRows(context_, select_) ? BindTableFunction() : BindItems());
    ARROW_ASSIGN_OR_RAISE(const std::string having, BindHaving());
    Place order = PlaceOf("ORDER BY");
    order.aliases = result_.columns;
    order.windows = select_.distinct ? nullptr : &windows_;
    if (select_.distinct) order.grouping = &selected_;
    ARROW_ASSIGN_OR_RAISE(const std::string clauses,
                          OrderAndLimitSql(context_, query_, role, order));
    if (windows_.call_count > 0) ForgetOrigins(result_.columns);
    // A total has NULL for the keys that it leaves out, as if an outer join had made it.
    if (sets_) MarkPadded(result_.columns);
    const bool keeps_order = !grouping_ && !select_.distinct && windows_.call_count == 0;
    result_.is_sorted = Sorts(query_, role) || (rows_.is_sorted && keeps_order);
    if (!keeps_order || result_.is_sorted || select_.from.size() > 1) {
      for (ScopeColumn& column : result_.columns) column.is_constant = false;
    }
    ARROW_RETURN_NOT_OK(AddLayers(context_, query_.at, grouping_ ? 1 : 0, layers_beside));
    result_.sql = Stack(having, clauses);
    return std::move(result_);
  }

 private:
  Place PlaceOf(std::string_view clause) const {
    return {.scope = scope_, .clause = clause, .grouping = grouping_ ? &*grouping_ : nullptr};
  }

  Status ReadRows() {
    ARROW_ASSIGN_OR_RAISE(rows_, AnalyseFrom(context_, select_.from, *scope_.outer));
    for (const LateralView& view : select_.lateral_views) {
      ARROW_RETURN_NOT_OK(AddLateralView(context_, view, *scope_.outer, rows_));
    }
    scope_.columns = rows_.columns;
    if (!select_.where) return Status::OK();
    ARROW_ASSIGN_OR_RAISE(const std::string where,
                          BindCondition(context_, *select_.where, PlaceOf("WHERE")));
    rows_.sql = SelectSql({"*"}, rows_.sql, " WHERE " + where);
    ShareOrigins(*select_.where, rows_.columns, rows_.columns);
    return Prune(context_, *select_.where, rows_.columns);
  }

  // Hive's GROUP BY never knows the aliases of the select list, and positions only on request.
  Result<std::vector<const Node*>> GroupKeys() const {
    std::vector<const Node*> keys;
    for (const Node& key : select_.group_by) {
      const auto position = context_.settings.group_by_positions ? PositionOf(key) : std::nullopt;
      if (position && (*position < 1 || *position > select_.items.size())) {
        return ErrorAt(key.at, ErrorCode::kOther,
                       fmt::format("GROUP BY has the position {}, but the select list ends at {}",
                                   *position, select_.items.size()));
      }
      keys.push_back(position ? &select_.items[*position - 1].value : &key);
    }
    return keys;
  }

  Status BindGroupKeys() {
    Grouping grouping{.aggregates = &group_layer_};
    if (rows_.is_sorted) {
      // DuckDB groups on many threads. It drops this column if no aggregate uses it.
      Layer numbered(context_);
      grouping.order_sql = numbered.Add({.sql = "row_number() OVER ()"}).sql;
      rows_.sql = numbered.Extend(std::move(rows_.sql));
    }
    ARROW_ASSIGN_OR_RAISE(const std::vector<const Node*> keys, GroupKeys());
    if (select_.totals != Select::Totals::kNone) {
      ARROW_ASSIGN_OR_RAISE(sets_, GroupingSets::Of(select_, keys, scope_, query_.at));
      ARROW_RETURN_NOT_OK(sets_->BindKeys(context_, PlaceOf("GROUP BY"), rows_.sql, grouping));
      grouping_ = std::move(grouping);
      return Status::OK();
    }
    for (const Node* key : keys) {
      ARROW_ASSIGN_OR_RAISE(const Expression value, Bind(context_, *key, PlaceOf("GROUP BY")));
      if (const ScopeColumn* column = LocalColumn(*key, scope_)) {
        group_layer_.Keep(value);
        grouping.columns.push_back(*column);
      } else if (Expression held = group_layer_.Add(value); !value.is_constant) {
        grouping.expressions.emplace_back(key, std::move(held));
      }
    }
    key_count_ = group_layer_.items().size();
    grouping_ = std::move(grouping);
    return Status::OK();
  }

  Status BindTableFunction() {
    const SelectItem& item = select_.items[0];
    const size_t count = rows_.columns.size();
    ARROW_RETURN_NOT_OK(AddLateralView(context_, {.call = item.value, .columns = item.aliases},
                                       *scope_.outer, rows_));
    scope_.columns = std::span(rows_.columns).first(count);
    for (const ScopeColumn& column : std::span(rows_.columns).subspan(count))
      Output(column, column.name);
    return Status::OK();
  }

  Status BindItems() {
    Place place = PlaceOf("SELECT");
    place.windows = &windows_;
    for (size_t i = 0; i < select_.items.size(); ++i) {
      const SelectItem& item = select_.items[i];
      const bool is_pattern = context_.settings.names_are_patterns && context_.open_views.empty() &&
                              IsPattern(item.value);
      if (item.value.form != Form::kStar && !is_pattern) {
        ARROW_RETURN_NOT_OK(BindItem(item, i, place));
        continue;
      }
      ARROW_ASSIGN_OR_RAISE(const Columns columns, BindStar(item.value, place));
      for (const ScopeColumn& column : columns) {
        selected_.columns.push_back(column);
        Output(column,
               column.qualifier.empty() ? column.name : column.qualifier + "." + column.name);
      }
    }
    return Status::OK();
  }

  // In the number of an unnamed item, Hive counts a * before it as one item.
  Status BindItem(const SelectItem& item, size_t number, const Place& place) {
    const Node& node = item.value;
    const int window_calls = windows_.call_count;
    ARROW_ASSIGN_OR_RAISE(const Expression value, Bind(context_, node, place));
    if (item.aliases.size() > 1) {
      return ErrorAt(node.at, ErrorCode::kOther, "only a table function can have several aliases");
    }
    const ScopeColumn* source = LocalColumn(node, scope_);
    ScopeColumn column =
        source ? *source
               : ScopeColumn{.value = item_layer_.Add(value), .is_constant = value.is_constant};
    if (source) {
      selected_.columns.push_back(*source);
    } else if (!value.is_constant) {
      selected_.expressions.emplace_back(&node, column.value);
    }
    const bool has_name = node.form == Form::kName || node.form == Form::kField;
    column.name = !item.aliases.empty() ? item.aliases[0]
                  : has_name            ? node.text
                                        : fmt::format("_c{}", number);
    if (!item.aliases.empty() && windows_.call_count == window_calls) {
      having_aliases_.push_back({.name = column.name, .value = value});
    }
    const bool is_qualified = source && node.form == Form::kField && item.aliases.empty();
    Output(column, is_qualified ? column.qualifier + "." + column.name : column.name);
    return Status::OK();
  }

  void Output(const ScopeColumn& column, std::string header) {
    ScopeColumn& output = result_.columns.emplace_back(column);
    output.naming = Naming::kAny;
    output.file_of.reset();
    result_.headers.push_back(std::move(header));
  }

  Result<std::string> BindHaving() {
    if (!select_.having) return "";
    // Here, unlike in ORDER BY, a key of the group hides an alias.
    std::erase_if(having_aliases_, [&](const ScopeColumn& alias) {
      return std::ranges::count(grouping_->columns, alias.name, &ScopeColumn::name) > 0;
    });
    Place place = PlaceOf("HAVING");
    place.aliases = having_aliases_;
    return BindCondition(context_, *select_.having, place);
  }

  std::string Stack(const std::string& having, std::string_view clauses) {
    std::string sql = std::move(rows_.sql);
    if (sets_) {
      if (group_layer_.items().empty()) group_layer_.Add({.sql = "count(*)"});
      sql = SelectSql(group_layer_.items(), sql, sets_->ClauseSql());
    } else if (grouping_) {
      std::vector<size_t> positions(key_count_);
      std::iota(positions.begin(), positions.end(), 1);
      sql = SelectSql(
          group_layer_.items(), sql,
          positions.empty() ? "" : fmt::format(" GROUP BY {}", fmt::join(positions, ", ")));
    }
    if (!having.empty()) sql = SelectSql({"*"}, sql, " WHERE " + having);
    sql = item_layer_.Extend(windows_.layer.Extend(std::move(sql)));
    const std::vector<std::string> names = SqlOf(result_.columns);
    if (select_.distinct)
      sql = fmt::format("(SELECT DISTINCT {} FROM {})", fmt::join(names, ", "), sql);
    return SelectSql(names, sql, clauses);
  }

  Context& context_;
  const Query& query_;
  const Select& select_;
  Relation rows_;  // Those that pass WHERE.
  Scope scope_;
  Layer group_layer_;  // Its keys, and then its aggregates.
  size_t key_count_ = 0;
  std::optional<GroupingSets> sets_;
  std::optional<Grouping> grouping_;
  Columns having_aliases_;
  Windows windows_;
  Layer item_layer_;
  Grouping selected_;  // What DISTINCT leaves for ORDER BY to see.
  Relation result_;
};

}  // namespace

Result<Relation> AnalyseSelect(Context& context, const Query& query, const Scope& outer,
                               Role role) {
  const auto& select = std::get<Select>(query.body);
  if (MakesRows(context, select)) {
    const Node& call = select.items[0].value;
    const bool needs_subquery = !select.group_by.empty() || select.having ||
                                select.totals != Select::Totals::kNone ||
                                HasAggregate(context, call) || HasWindow(call);
    if (needs_subquery && !call.over) {
      return SelectAnalyser(context, WithArgumentsBelow(query), outer).Run(role);
    }
    if (IsGrouped(context, query, select)) {
      return ErrorAt(call.at, ErrorCode::kMisplacedTableFunction,
                     fmt::format("{}() cannot be grouped; call it in a subquery", call.text));
    }
  }
  return SelectAnalyser(context, query, outer).Run(role);
}

}  // namespace ladle::hive::analysis
