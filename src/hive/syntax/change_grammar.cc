// UPDATE, DELETE and MERGE.
#include <algorithm>
#include <memory>
#include <utility>

#include "hive/syntax/grammar.h"

namespace ladle::hive::grammar {
namespace {

using Clause = ChangeRows::Clause;
using Verb = Clause::Verb;

NodePtr ReadShared(Cursor& in) { return std::make_shared<const Node>(ReadExpression(in)); }

NodePtr ReadValue(Cursor& in) {
  return !in.Sees(".", 1) && in.Accept("default") ? nullptr : ReadShared(in);
}

ChangeRows ReadTarget(Cursor& in) {
  ChangeRows change{.name = ReadTableName(in)};
  if (!in.Sees("set")) change.alias = in.OptionalAlias();
  if (change.alias.empty()) change.alias = change.name.table;
  return change;
}

void ReadAssignments(Cursor& in, const std::string& alias, Clause& clause) {
  in.Expect("set");
  do {
    if (in.Peek().text == alias && in.Sees(".", 1)) {
      in.Take();
      in.Take();
    }
    clause.columns.push_back(in.Name("a column name"));
    in.Expect("=");
    clause.values.push_back(ReadValue(in));
  } while (in.Accept(","));
}

Clause ReadWhen(Cursor& in, const std::string& alias) {
  Clause clause{.at = in.at()};
  in.Expect("when");
  const bool is_matched = !in.Accept("not");
  in.Expect("matched");
  if (in.Accept("and")) clause.condition = ReadShared(in);
  in.Expect("then");
  if (!is_matched) {
    clause.verb = Verb::kInsert;
    in.Expect("insert");
    if (in.Sees("(")) clause.columns = ReadNamesInParentheses(in);
    in.Expect("values");
    clause.values = in.ListInParentheses(ReadValue);
  } else if (in.Accept("delete")) {
    clause.verb = Verb::kDelete;
  } else {
    if (!in.Accept("update")) in.FailExpecting("UPDATE or DELETE");
    ReadAssignments(in, alias, clause);
  }
  return clause;
}

}  // namespace

ChangeRows ReadUpdate(Cursor& in) {
  ChangeRows change = ReadTarget(in);
  Clause& clause = change.clauses.emplace_back(Clause{.at = in.at()});
  ReadAssignments(in, change.alias, clause);
  if (in.Accept("where")) clause.condition = ReadShared(in);
  return change;
}

ChangeRows ReadDelete(Cursor& in) {
  in.Expect("from");
  ChangeRows change = ReadTarget(in);
  Clause& clause = change.clauses.emplace_back(Clause{.at = in.at(), .verb = Verb::kDelete});
  if (in.Accept("where")) clause.condition = ReadShared(in);
  return change;
}

ChangeRows ReadMerge(Cursor& in) {
  in.Expect("into");
  ChangeRows change = ReadTarget(in);
  in.Expect("using");
  From source = ReadFrom(in);
  if (source.size() > 1) in.Fail(source[1].at, "MERGE takes one source; join in a subquery");
  in.Expect("on");
  source[0].on = ReadExpression(in);
  change.source = std::make_shared<const FromItem>(std::move(source[0]));
  do {
    Clause clause = ReadWhen(in, change.alias);
    if (std::ranges::count(change.clauses, clause.verb, &Clause::verb) > 0)
      in.Fail(clause.at, "MERGE takes at most one UPDATE, one DELETE and one INSERT");
    change.clauses.push_back(std::move(clause));
  } while (in.Sees("when"));
  return change;
}

}  // namespace ladle::hive::grammar
