#include "hive/analysis/scope.h"

#include <algorithm>
#include <cctype>

#include <fmt/ranges.h>

#include "base/regex.h"
#include "base/strings.h"

namespace ladle::hive::analysis {
namespace {

using Form = Node::Form;

bool HasAlias(const Scope& scope, std::string_view alias) {
  return std::ranges::find(scope.columns, alias, &ScopeColumn::qualifier) != scope.columns.end();
}

bool HasColumn(const Scope& scope, std::string_view name) {
  return std::ranges::find(scope.columns, name, &ScopeColumn::name) != scope.columns.end();
}

// An empty qualifier matches any.
bool AnswersTo(const ScopeColumn& column, std::string_view qualifier) {
  if (!qualifier.empty()) return column.qualifier == qualifier && column.naming != Naming::kMerged;
  return column.naming != Naming::kQualified && column.naming != Naming::kQualifiedStar;
}

bool IsInStar(const ScopeColumn& column, std::string_view qualifier) {
  if (column.naming == Naming::kNoStar || column.naming == Naming::kQualified) return false;
  return qualifier.empty() ? column.naming != Naming::kQualifiedStar
                           : column.qualifier == qualifier;
}

Result<const ScopeColumn*> FindInScope(const Node& node, std::string_view qualifier,
                                       const Scope& scope) {
  const ScopeColumn* found = nullptr;
  for (const ScopeColumn& column : scope.columns) {
    if (column.name != node.text || !AnswersTo(column, qualifier)) continue;
    if (found && found->value.sql != column.value.sql) {
      const std::string remedy = found->qualifier == column.qualifier
                                     ? "two columns have that name; give them different aliases"
                                     : fmt::format("write {1}.{0} or {2}.{0}", node.text,
                                                   found->qualifier, column.qualifier);
      return ErrorAt(node.at, ErrorCode::kOther,
                     fmt::format("the column {} is ambiguous: {}", Shown(node.text), remedy));
    }
    found = &column;
  }
  return found;
}

Status UnknownColumnOfTable(const Node& field, const std::string& qualifier, const Scope& scope) {
  std::vector<std::string> known;
  for (const ScopeColumn& column : scope.columns) {
    if (column.qualifier == qualifier) known.push_back(column.name);
  }
  return ErrorAt(field.at, ErrorCode::kNoSuchField,
                 fmt::format("{} has no column {}{}", Shown(qualifier), Shown(field.text),
                             DidYouMean(field.text, known)));
}

}  // namespace

Result<const ScopeColumn*> FindColumn(const Node& node, const Scope& scope) {
  const bool qualified = node.form == Form::kField && node.operands[0].form == Form::kName;
  if (!qualified && node.form != Form::kName) return nullptr;
  for (const Scope* level = &scope; level; level = level->outer) {
    if (!qualified) {
      if (HasColumn(*level, node.text)) return FindInScope(node, "", *level);
      continue;
    }
    // In a.b, Hive takes a for a table's alias if it can, and only then for a struct.
    const std::string& prefix = node.operands[0].text;
    if (HasAlias(*level, prefix)) {
      ARROW_ASSIGN_OR_RAISE(const ScopeColumn* column, FindInScope(node, prefix, *level));
      if (!column) return UnknownColumnOfTable(node, prefix, *level);
      return column;
    }
    if (HasColumn(*level, prefix)) break;
  }
  return nullptr;
}

const ScopeColumn* LocalColumn(const Node& node, const Scope& scope) {
  return FindColumn(node, {.columns = scope.columns}).ValueOr(nullptr);
}

Status UnknownColumn(const Node& name, const Scope& scope) {
  const auto fail = [&](std::string_view reason) {
    return ErrorAt(name.at, ErrorCode::kNoSuchColumn,
                   fmt::format("there is no column {}{}", Shown(name.text), reason));
  };
  if (name.text == "block__offset__inside__file" || name.text == "row__id" ||
      name.text == "row__offset__inside__block") {
    return fail("; Ladle does not track where in its file a row is, so use row_number()");
  }
  if (IsPattern(name) && name.text.find_first_of("*+?|") != std::string::npos) {
    return fail("; to select columns by a pattern, SET hive.support.quoted.identifiers=none");
  }
  std::vector<std::string> known;
  for (const Scope* level = &scope; level; level = level->outer) {
    for (const SelectItem& item : level->items) {
      if (std::ranges::count(item.aliases, name.text) == 0 || CountUses(item.value, name.text) > 0)
        continue;
      return fail(
          "; only HAVING and ORDER BY see the select list's aliases, so repeat the expression");
    }
    for (const ScopeColumn& column : level->columns) {
      known.push_back(column.name);
      if (column.qualifier != name.text) known.push_back(column.qualifier);
    }
  }
  return fail(DidYouMean(name.text, known));
}

Status UnknownQualifier(const Node& name, const Scope& scope) {
  std::vector<std::string> aliases;
  std::vector<std::string> known;
  for (const Scope* level = &scope; level; level = level->outer) {
    for (const ScopeColumn& column : level->columns) {
      if (IsNested(column.value.type.kind)) known.push_back(column.name);
      if (column.qualifier.empty() || std::ranges::count(aliases, column.qualifier) > 0) continue;
      aliases.push_back(column.qualifier);
      known.push_back(column.qualifier);
    }
  }
  std::string advice = DidYouMean(name.text, known);
  if (advice.empty() && !aliases.empty())
    advice = fmt::format("; FROM gives {}", fmt::join(aliases, ", "));
  return ErrorAt(
      name.at, ErrorCode::kNoSuchColumn,
      fmt::format("there is no table, alias or column {} here{}", Shown(name.text), advice));
}

int CountUses(const Node& node, const std::string& name) {
  int count = node.form == Node::Form::kName && node.text == name ? 1 : 0;
  for (const Node& operand : node.operands) count += CountUses(operand, name);
  return count;
}

Result<Columns> ExpandStar(const Node& star, const Scope& scope) {
  Columns columns;
  std::vector<std::string> aliases;
  for (const ScopeColumn& column : scope.columns) {
    if (IsInStar(column, star.text)) {
      columns.push_back(column);
    } else if (column.qualifier != star.text) {
      aliases.push_back(column.qualifier);
    }
  }
  if (!columns.empty()) return columns;
  if (star.text.empty()) return ErrorAt(star.at, ErrorCode::kOther, "* needs a FROM");
  return ErrorAt(star.at, ErrorCode::kNoSuchAlias,
                 fmt::format("FROM has no table or alias {}{}", Shown(star.text),
                             DidYouMean(star.text, aliases)));
}

bool IsPattern(const Node& node) {
  const bool qualified = node.form == Form::kField && node.operands[0].form == Form::kName;
  return (qualified || node.form == Form::kName) &&
         std::ranges::any_of(node.text,
                             [](unsigned char c) { return !std::isalnum(c) && c != '_'; });
}

Result<Columns> ExpandPattern(const Node& pattern, const Scope& scope) {
  const Node star{.at = pattern.at,
                  .text = pattern.operands.empty() ? "" : pattern.operands[0].text};
  ARROW_ASSIGN_OR_RAISE(Columns columns, ExpandStar(star, scope));
  auto regex = Regex::Compile(pattern.text);
  if (regex.ok()) regex = Regex::Compile("\\A(?:" + pattern.text + ")\\z");
  if (!regex.ok()) return ErrorAt(pattern.at, ErrorCode::kOther, regex.status().message());
  Columns matching;
  for (ScopeColumn& column : columns) {
    regex->Start(column.name);
    ARROW_ASSIGN_OR_RAISE(const bool matches, regex->Find());
    if (matches) matching.push_back(std::move(column));
  }
  if (!matching.empty()) return matching;
  return ErrorAt(pattern.at, ErrorCode::kNoSuchColumn,
                 fmt::format("no column matches {}", Shown(pattern.text)));
}

bool SameExpression(const Node& a, const Node& b, const Scope& scope) {
  if (a.text != b.text) return false;
  const ScopeColumn* first = LocalColumn(a, scope);
  const ScopeColumn* second = LocalColumn(b, scope);
  if (first || second) return first && second && first->value.sql == second->value.sql;
  return a.form == b.form && a.distinct == b.distinct && a.over == b.over && a.query == b.query &&
         std::ranges::equal(a.operands, b.operands, [&](const Node& x, const Node& y) {
           return SameExpression(x, y, scope);
         });
}

}  // namespace ladle::hive::analysis
