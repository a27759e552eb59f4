#include "hive/analysis/grouping_sets.h"

#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/ranges.h>

#include "hive/functions/literals.h"

namespace ladle::hive::analysis {
namespace {

// grouping__id is a bigint.
constexpr size_t kMaxKeys = 63;
// DuckDB keeps a hash table for each set.
constexpr size_t kMaxCubeKeys = 12;
constexpr size_t kMaxSets = size_t{1} << kMaxCubeKeys;

// Of two that are alike Hive means the last.
std::optional<size_t> FindKey(std::span<const Node* const> keys, const Node& node,
                              const Scope& scope) {
  for (size_t i = keys.size(); i-- > 0;) {
    if (SameExpression(node, *keys[i], scope)) return i;
  }
  return std::nullopt;
}

Status TooLarge(Position at) {
  return ErrorAt(
      at, ErrorCode::kOther,
      fmt::format("GROUP BY can have {} grouping sets over {} keys, and so a CUBE of {}; "
                  "divide it with UNION ALL",
                  kMaxSets, kMaxKeys, kMaxCubeKeys));
}

Status NotAKey(const Node& node) {
  return ErrorAt(node.at, ErrorCode::kNotInGroupBy, "grouping() takes only keys of GROUP BY");
}

Expression BitsOf(const std::vector<std::string>& columns) {
  if (columns.empty()) return BigintLiteral(0);
  return {.type = Type::Of(Kind::kInt64),
          .sql = fmt::format("GROUPING({})", fmt::join(columns, ", "))};
}

}  // namespace

Result<GroupingSets> GroupingSets::Of(const Select& select, std::vector<const Node*> keys,
                                      const Scope& scope, Position at) {
  const bool is_cube = select.totals == Select::Totals::kCube;
  if (keys.size() > (is_cube ? kMaxCubeKeys : kMaxKeys) || select.grouping_sets.size() > kMaxSets) {
    return TooLarge(at);
  }
  GroupingSets result;
  for (uint64_t set = 0; is_cube && set < uint64_t{1} << keys.size(); ++set) {
    result.sets_.insert(set);
  }
  for (size_t count = 0; select.totals == Select::Totals::kRollup && count <= keys.size();
       ++count) {
    result.sets_.insert((uint64_t{1} << count) - 1);
  }
  for (const std::vector<Node>& members : select.grouping_sets) {
    uint64_t set = 0;
    for (const Node& member : members) {
      const size_t index = FindKey(keys, member, scope).value_or(keys.size());
      if (index == keys.size()) {
        if (!select.group_by.empty()) {
          return ErrorAt(member.at, ErrorCode::kSetNotInGroupBy,
                         "this part of a grouping set is not in GROUP BY; add it there");
        }
        if (index == kMaxKeys) return TooLarge(at);
        keys.push_back(&member);
      }
      set |= uint64_t{1} << index;
    }
    result.sets_.insert(set);
  }
  result.keys_ = std::move(keys);
  return result;
}

Status GroupingSets::BindKeys(Context& context, const Place& place, std::string& rows_sql,
                              Grouping& grouping) {
  Layer computed(context);
  uint64_t used = 0;
  for (const uint64_t set : sets_) used |= set;
  for (size_t i = 0; i < keys_.size(); ++i) {
    const Node& key = *keys_[i];
    ARROW_ASSIGN_OR_RAISE(Expression value, Bind(context, key, place));
    const bool is_named = FindKey(keys_, key, place.scope) == i && !value.is_constant;
    const ScopeColumn* column = is_named ? LocalColumn(key, place.scope) : nullptr;
    if (column) {
      grouping.columns.push_back(*column);
    } else {
      value = computed.AddAnew(value);
      if (is_named) grouping.expressions.emplace_back(&key, value);
    }
    grouping.aggregates->Keep(value);
    columns_.push_back(value.sql);
  }
  // DuckDB knows only the keys that some set has. So one more set has all, and HAVING drops it.
  has_idle_keys_ = used + 1 != uint64_t{1} << keys_.size();
  rows_sql = computed.Extend(std::move(rows_sql));
  grouping.sets = this;
  return Status::OK();
}

std::string GroupingSets::ClauseSql() const {
  std::vector<std::string> sets;
  for (const uint64_t set : sets_) {
    std::vector<std::string_view> members;
    for (size_t i = 0; i < columns_.size(); ++i) {
      if ((set >> i & 1) != 0) members.push_back(columns_[i]);
    }
    sets.push_back(fmt::format("({})", fmt::join(members, ", ")));
  }
  if (has_idle_keys_) sets.push_back(fmt::format("({})", fmt::join(columns_, ", ")));
  return fmt::format(" GROUP BY GROUPING SETS ({}){}", fmt::join(sets, ", "),
                     has_idle_keys_ ? " HAVING " + Id().sql + " <> 0" : "");
}

Result<Expression> GroupingSets::Absent(std::span<const Node> keys, const Scope& scope) const {
  std::vector<std::string> columns;
  for (const Node& key : keys) {
    const auto index = FindKey(keys_, key, scope);
    if (!index) return NotAKey(key);
    columns.push_back(columns_[*index]);
  }
  return BitsOf(columns);
}

Expression GroupingSets::Id() const { return BitsOf(columns_); }

Result<Expression> BindGrouping(const Node& node, const Place& place) {
  const bool is_id = node.form == Node::Form::kName;
  const Grouping* grouping = place.grouping;
  if (!grouping || !grouping->aggregates || (is_id && !grouping->sets)) {
    return ErrorAt(
        node.at, ErrorCode::kNotInGroupBy,
        fmt::format("{} needs GROUPING SETS, ROLLUP or CUBE, and cannot stand before them",
                    is_id ? "grouping__id" : "grouping()"));
  }
  if (is_id) return grouping->aggregates->Add(grouping->sets->Id());
  if (node.operands.empty() || node.operands.size() > kMaxKeys || node.distinct || node.over) {
    return NotAKey(node);
  }
  if (grouping->sets) {
    ARROW_ASSIGN_OR_RAISE(const Expression bits,
                          grouping->sets->Absent(node.operands, place.scope));
    return grouping->aggregates->Add(bits);
  }
  for (const Node& key : node.operands) {
    const ScopeColumn* column = LocalColumn(key, place.scope);
    const auto is_column = [&](const ScopeColumn& each) {
      return column && each.value.sql == column->value.sql;
    };
    const auto is_expression = [&](const auto& each) {
      return SameExpression(key, *each.first, place.scope);
    };
    if (std::ranges::none_of(grouping->columns, is_column) &&
        std::ranges::none_of(grouping->expressions, is_expression)) {
      return NotAKey(key);
    }
  }
  return BigintLiteral(0);
}

}  // namespace ladle::hive::analysis
