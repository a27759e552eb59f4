#include <array>
#include <utility>

#include "hive/syntax/grammar.h"

namespace ladle::hive::grammar {
namespace {

using Sort = Constraint::Sort;

constexpr auto kOpenings = std::to_array<std::pair<std::string_view, Sort>>({
    {"primary key", Sort::kPrimaryKey},
    {"foreign key", Sort::kForeignKey},
    {"references", Sort::kForeignKey},
    {"unique", Sort::kUnique},
    {"not null", Sort::kNotNull},
    {"default", Sort::kDefault},
    {"check", Sort::kCheck},
});

std::optional<Sort> ReadOptionalOpening(Cursor& in) {
  for (const auto& [phrase, sort] : kOpenings) {
    if (in.Accept(phrase)) return sort;
  }
  return std::nullopt;
}

void ReadBody(Cursor& in, Constraint& constraint) {
  if (constraint.sort == Sort::kDefault || constraint.sort == Sort::kCheck) {
    const Token& first = in.Peek();
    ReadExpression(in);
    constraint.expression = in.TextFrom(first);
    return;
  }
  const bool is_of_table = constraint.columns.empty();
  if (is_of_table) constraint.columns = ReadNamesInParentheses(in);
  if (constraint.sort != Sort::kForeignKey) return;
  if (is_of_table) in.Expect("references");
  const TableName parent = ReadTableName(in);
  constraint.parent_database = parent.database;
  constraint.parent_table = parent.table;
  constraint.parent_columns = ReadNamesInParentheses(in);
  if (constraint.parent_columns.size() != constraint.columns.size())
    in.Fail(parent.at, "a foreign key must refer to as many columns as it has");
}

}  // namespace

// A column may be named like any of these, and then has a type after it.
bool SeesTableConstraint(const Cursor& in) {
  return in.SeesAny({"primary key", "foreign key", "unique (", "check ("}) ||
         (in.Sees("constraint") &&
          in.SeesAny({"primary key", "foreign key", "unique (", "check"}, 2));
}

std::optional<Constraint> ReadOptionalConstraint(Cursor& in, const std::string& column) {
  const Position at = in.at();
  Constraint constraint;
  if (in.Accept("constraint")) constraint.name = in.Name("a constraint's name");
  const std::optional<Sort> sort = ReadOptionalOpening(in);
  if (!sort || (column.empty() && (sort == Sort::kNotNull || sort == Sort::kDefault))) {
    if (sort || !constraint.name.empty()) in.Fail(at, "expected a key, UNIQUE or CHECK");
    return std::nullopt;
  }
  constraint.sort = *sort;
  if (!column.empty()) constraint.columns = {column};
  ReadBody(in, constraint);
  constraint.is_enforced = in.Accept("enable") || in.Accept("enforced") ||
                           !(in.Accept("disable") || in.Accept("not enforced"));
  in.Refuse({"validate"});
  in.Accept("novalidate");
  constraint.is_relied_on = !in.Accept("norely") && in.Accept("rely");
  if (constraint.is_enforced && constraint.sort <= Sort::kUnique) {
    in.Fail(ErrorAt(at, ErrorCode::kWrongConstraint,
                    "as in Hive, a key or UNIQUE cannot be enforced; add DISABLE NOVALIDATE"));
  }
  return constraint;
}

}  // namespace ladle::hive::grammar
