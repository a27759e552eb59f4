// UPDATE, DELETE and MERGE. One query finds the partitions that have a row to change, and a second
// writes just those anew.
#include <algorithm>
#include <memory>
#include <set>
#include <utility>

#include <fmt/ranges.h>

#include "hive/catalog/hbase_table.h"
#include "hive/embedded/constraints.h"
#include "hive/embedded/insert.h"
#include "hive/embedded/kept_rows.h"
#include "hive/embedded/statements.h"
#include "hive/embedded/touched_partitions.h"
#include "hive/syntax/query.h"

namespace ladle::hive::embedded {
namespace {

using Clause = ChangeRows::Clause;
using Verb = Clause::Verb;
using Form = Node::Form;

// Names that the lexer cannot give. The databases are those of the two ways to read the target, and
// of a source that is kept.
constexpr auto kRowNumber = "ROW";
constexpr auto kIsThere = "THERE";
constexpr auto kNumbered = "NUMBERED";
constexpr auto kTouched = "TOUCHED";
constexpr auto kKept = "KEPT";

// Gives the target a column that numbers its rows, or else only its partitions that are touched.
// Those are known late, so they are left to a WITH around the query.
class Target final : public TableScans {
 public:
  Target(const Context& context, const Table& table, TableScans& others, const KeptRows* source)
      : TableScans(context), table_(table), others_(others), source_(source) {}

  Result<TableShape> Find(const TableName& name) override {
    if (name.database == kKept) return TableShape{kKept, name.table, source_->columns(), {}};
    if (name.database != kNumbered && name.database != kTouched) return others_.Find(name);
    ARROW_ASSIGN_OR_RAISE(TableShape shape, Shape());
    shape.database = name.database;
    if (name.database == kNumbered)
      shape.columns.insert(shape.columns.begin(),
                           {.name = kRowNumber, .type = Type::Of(Kind::kInt64)});
    return shape;
  }

  Result<std::string> Scan(const TableShape& shape, const std::string& condition) override {
    if (shape.database == kKept) return source_->Select();
    if (shape.database == kTouched) return "SELECT * FROM touched";
    if (shape.database == kNumbered || shape.database + "." + shape.name == table_.FullName())
      conditions_.push_back(fmt::format("({})", condition.empty() ? "true" : condition));
    if (shape.database != kNumbered) return others_.Scan(shape, condition);
    ARROW_ASSIGN_OR_RAISE(const std::string rows, Rows(condition));
    return fmt::format("SELECT row_number() OVER (), * FROM ({})", rows);
  }

  Result<CustomFunctionPtr> FindFunction(const std::string& name,
                                         const std::string& database) override {
    is_random_ |= name == "rand" || name == "uuid";
    return TableScans::FindFunction(name, database);
  }

  Result<std::string> ScanOutput(const ScriptRun& script) override {
    is_random_ = true;
    return others_.ScanOutput(script);
  }

  // If the queries so far may find other rows each time, a condition for all the partitions that
  // they could find them in.
  std::optional<std::string> RandomReach() const {
    if (!is_random_ || conditions_.empty()) return std::nullopt;
    return fmt::format("({})", fmt::join(conditions_, " OR "));
  }

  Result<std::string> Rows(const std::string& condition) {
    ARROW_ASSIGN_OR_RAISE(const TableShape shape, Shape());
    return others_.Scan(shape, condition);
  }

 private:
  Result<TableShape> Shape() {
    return others_.Find({.database = table_.database, .table = table_.name});
  }

  const Table& table_;
  TableScans& others_;
  const KeptRows* source_;
  bool is_random_ = false;
  std::vector<std::string> conditions_;
};

Node Call(Position at, std::string name, std::vector<Node> operands) {
  return {.form = Form::kCall, .at = at, .text = std::move(name), .operands = std::move(operands)};
}

Node Boolean(Position at, bool value) {
  return {.form = Form::kBoolean, .at = at, .text = value ? "true" : "false"};
}

Node ColumnOf(Position at, const std::string& alias, const std::string& name) {
  return {.form = Form::kField,
          .at = at,
          .text = name,
          .operands = {{.form = Form::kName, .at = at, .text = alias}}};
}

class Planner {
 public:
  Planner(const Context& context, const ChangeRows& statement, const Table& table,
          TableScans& tables, const KeptRows* source = nullptr)
      : context_(context),
        statement_(statement),
        table_(table),
        target_(context, table, tables, source) {}

  // For each partition with a row that matches: the text of its keys, whether a row is to change,
  // and the most matches that one has. Empty if the statement only inserts.
  Result<std::string> Survey();
  // The rows that the touched partitions are left with.
  Result<WritePlan> Remaining();
  // Nothing if the statement does not insert.
  Result<std::optional<WritePlan>> Inserted();

  Target& target() { return target_; }

 private:
  const Clause* Find(Verb verb) const {
    const auto found = std::ranges::find(statement_.clauses, verb, &Clause::verb);
    return found == statement_.clauses.end() ? nullptr : &*found;
  }
  Node Own(const std::string& column) const { return ColumnOf(at_, statement_.alias, column); }
  Node ConditionOf(const Clause& clause) const {
    return clause.condition ? *clause.condition : Boolean(clause.at, true);
  }
  FromItem TargetItem(const std::string& database) const {
    return {.at = at_, .source = TableName{at_, database, table_.name}, .alias = statement_.alias};
  }
  Destination Whole() const {
    return {.table = table_, .keys = KeyValues(table_.partition_keys.size())};
  }

  FromItem MarkedSource() const;
  Result<std::vector<Node>> ValuesOf(const Clause& clause,
                                     const std::vector<std::string>& names) const;
  Result<Node> Outcome(const FromItem* source) const;
  Result<AnalysedQuery> Select(std::vector<Node> items, From from, std::optional<Node> where = {});

  const Context& context_;
  const ChangeRows& statement_;
  const Table& table_;
  Position at_ = statement_.name.at;
  Target target_;
};

Result<AnalysedQuery> Planner::Select(std::vector<Node> items, From from,
                                      std::optional<Node> where) {
  hive::Select select = {.from = std::move(from), .where = std::move(where)};
  for (Node& item : items) select.items.push_back({.value = std::move(item)});
  return Analyse({.at = at_, .body = std::move(select)}, target_, context_.functions);
}

// The source, with a column that tells whether an outer join has found a row of it.
FromItem Planner::MarkedSource() const {
  FromItem inner = *statement_.source;
  FromItem outer = {.at = inner.at,
                    .alias = inner.alias,
                    .join = JoinKind::kLeft,
                    .on = std::exchange(inner.on, {})};
  if (const auto* name = std::get_if<TableName>(&inner.source); name && outer.alias.empty())
    outer.alias = name->table;
  hive::Select select = {.items = {{.value = {.form = Form::kStar, .at = outer.at}},
                                   {.value = Boolean(outer.at, true), .aliases = {kIsThere}}},
                         .from = {std::move(inner)}};
  outer.source = std::make_shared<const Query>(Query{.at = outer.at, .body = std::move(select)});
  return outer;
}

Result<std::vector<Node>> Planner::ValuesOf(const Clause& clause,
                                            const std::vector<std::string>& names) const {
  std::vector<Node> values;
  for (NodePtr value : clause.values) {
    if (value == nullptr) {
      ARROW_ASSIGN_OR_RAISE(
          value, DefaultNode(table_, values.size() < names.size() ? names[values.size()] : ""));
    }
    values.push_back(*value);
  }
  return values;
}

// NULL for a row that stays as it is. Otherwise a struct of whether it goes, and its new values.
// Being one CASE, it tests each condition once, and works out values only where they are wanted.
Result<Node> Planner::Outcome(const FromItem* source) const {
  const Clause* update = Find(Verb::kUpdate);
  std::vector<Node> values;
  if (update != nullptr) {
    ARROW_ASSIGN_OR_RAISE(values, ValuesOf(*update, update->columns));
  }
  const Node null = {.form = Form::kNull, .at = at_};
  std::vector<Node> cases;
  if (source != nullptr)
    cases = {Call(at_, "isnull", {ColumnOf(at_, source->alias, kIsThere)}), null};
  for (const Clause& clause : statement_.clauses) {
    if (clause.verb == Verb::kInsert) continue;
    const bool deletes = clause.verb == Verb::kDelete;
    std::vector<Node> fields = {Boolean(at_, deletes)};
    for (const Node& value : values) fields.push_back(deletes ? null : value);
    cases.push_back(ConditionOf(clause));
    cases.push_back(Call(clause.at, "struct", std::move(fields)));
  }
  return Call(at_, "when", std::move(cases));
}

Result<std::string> Planner::Survey() {
  std::vector<Node> conditions;
  for (const Clause& clause : statement_.clauses) {
    if (clause.verb != Verb::kInsert) conditions.push_back(ConditionOf(clause));
  }
  if (conditions.empty()) return "";
  Node changes = conditions.size() == 1 ? conditions[0] : Call(at_, "or", conditions);
  const bool merges = statement_.source != nullptr;
  std::vector<Node> items = {merges ? Own(kRowNumber) : Boolean(at_, true),
                             merges ? changes : Boolean(at_, true)};
  for (const Field& key : table_.partition_keys) items.push_back(Own(key.name));
  ARROW_ASSIGN_OR_RAISE(const AnalysedQuery query,
                        merges ? Select(items, {TargetItem(kNumbered), *statement_.source})
                               : Select(items, {TargetItem(table_.database)}, changes));
  ARROW_ASSIGN_OR_RAISE(
      const Expression is_changed,
      context_.functions.Condition({.type = query.columns[1].type, .sql = OutputName(1)}));
  std::string texts;
  std::string keys;
  for (size_t i = 2; i < items.size(); ++i) {
    ARROW_ASSIGN_OR_RAISE(const Expression text,
                          KeyText(context_, {.type = query.columns[i].type, .sql = OutputName(i)},
                                  table_.partition_keys[i - 2]));
    texts += text.sql + ", ";
    keys += OutputName(i) + ", ";
  }
  return fmt::format(
      "SELECT {0}coalesce(bool_or(changes), false), coalesce(max(matches), 0) FROM "
      "(SELECT {1}bool_or({2}) AS changes, {3} AS matches FROM ({4}) GROUP BY {1}{5}) GROUP BY ALL",
      texts, keys, is_changed.sql, merges ? "count(*)" : "1::BIGINT", query.sql, OutputName(0));
}

Result<WritePlan> Planner::Remaining() {
  From from = {TargetItem(kTouched)};
  if (statement_.source != nullptr) from.push_back(MarkedSource());
  const std::vector<Field> fields = FieldsToFill(table_, Whole().keys);
  std::vector<Node> items;
  items.reserve(fields.size() + 1);
  for (const Field& field : fields) items.push_back(Own(field.name));
  ARROW_ASSIGN_OR_RAISE(items.emplace_back(), Outcome(from.size() > 1 ? &from[1] : nullptr));
  ARROW_ASSIGN_OR_RAISE(AnalysedQuery query, Select(std::move(items), std::move(from)));

  Functions& functions = context_.functions;
  const Expression outcome = {.type = query.columns.back().type, .sql = OutputName(fields.size())};
  std::vector<std::string> values;
  while (values.size() < fields.size()) values.push_back(OutputName(values.size()));
  const Clause* update = Find(Verb::kUpdate);
  for (size_t i = 0; update != nullptr && i < update->columns.size(); ++i) {
    const std::string& name = update->columns[i];
    const Result<size_t> index = IndexOfColumn(table_, name);
    if (!index.ok()) return ErrorAt(update->at, ErrorCode::kNoSuchColumn, index.status().message());
    if (std::ranges::count(update->columns, name) > 1)
      return ErrorAt(update->at, ErrorCode::kDuplicateColumn, name + " is set twice");
    ARROW_ASSIGN_OR_RAISE(const Expression given,
                          functions.Field(outcome, fmt::format("col{}", i + 2)));
    ARROW_ASSIGN_OR_RAISE(const Expression stored,
                          functions.Assign(given, {.name = name, .type = fields[*index].type}));
    values[*index] = fmt::format("CASE WHEN {0} IS NULL THEN {1} ELSE {2} END AS {1}", outcome.sql,
                                 OutputName(*index), stored.sql);
  }
  ARROW_ASSIGN_OR_RAISE(const Expression goes, functions.Field(outcome, "col1"));
  query.columns.pop_back();
  query.sql = fmt::format("SELECT {} FROM ({}) WHERE {} IS NOT TRUE", fmt::join(values, ", "),
                          query.sql, goes.sql);
  return PlanWrite(context_, Whole(), query);
}

Result<std::optional<WritePlan>> Planner::Inserted() {
  const Clause* insert = Find(Verb::kInsert);
  if (insert == nullptr) return std::nullopt;
  Destination destination = Whole();
  destination.columns = insert->columns;
  ARROW_ASSIGN_OR_RAISE(
      std::vector<Node> values,
      ValuesOf(*insert, insert->columns.empty() ? NamesOf(table_.columns) : insert->columns));
  From from = {*statement_.source, TargetItem(kNumbered)};
  from[1].join = JoinKind::kLeft;
  from[1].on = std::exchange(from[0].on, {});
  Node where = Call(at_, "and", {Call(at_, "isnull", {Own(kRowNumber)}), ConditionOf(*insert)});
  ARROW_ASSIGN_OR_RAISE(const AnalysedQuery query,
                        Select(std::move(values), std::move(from), std::move(where)));
  return PlanWrite(context_, std::move(destination), query);
}

struct Plans {
  std::string survey;
  std::optional<std::string> random_reach;
  std::optional<WritePlan> remaining;
  std::optional<WritePlan> inserted;
};

Result<Plans> PlanAll(Planner& planner) {
  Plans plans;
  ARROW_ASSIGN_OR_RAISE(plans.survey, planner.Survey());
  plans.random_reach = planner.target().RandomReach();
  if (!plans.survey.empty()) ARROW_RETURN_NOT_OK(planner.Remaining().Value(&plans.remaining));
  ARROW_ASSIGN_OR_RAISE(plans.inserted, planner.Inserted());
  return plans;
}

// A MERGE reads its source up to three times, and only a table's files are sure to give the same
// rows each time. Any other source is kept, and `statement` is changed to read that.
Result<std::optional<KeptRows>> KeepSource(const Context& context, ChangeRows& statement,
                                           TableScans& tables) {
  if (statement.source == nullptr) return std::nullopt;
  FromItem inner = *statement.source;
  FromItem kept = {.at = inner.at, .alias = inner.alias, .on = std::exchange(inner.on, {})};
  if (const auto* name = std::get_if<TableName>(&inner.source)) {
    ARROW_ASSIGN_OR_RAISE(const std::optional<Table> table, context.FindTable(*name));
    if (!table || !(table->view || IsInHBase(*table) || inner.sample)) return std::nullopt;
    if (kept.alias.empty()) kept.alias = name->table;
  }
  kept.source = TableName{kept.at, kKept, kept.alias};
  hive::Select select = {.items = {{.value = {.form = Form::kStar, .at = kept.at}}},
                         .from = {std::move(inner)}};
  ARROW_ASSIGN_OR_RAISE(AnalysedQuery query, Analyse({.at = kept.at, .body = std::move(select)},
                                                     tables, context.functions));
  statement.source = std::make_shared<const FromItem>(std::move(kept));
  return std::optional<KeptRows>(std::in_place, context, std::move(query));
}

Status Apply(const Context& context, const Table& table, Plans plans, Target& target,
             Change& change) {
  ARROW_ASSIGN_OR_RAISE(const auto touched, FindTouched(context, table, plans.survey));
  if (touched.empty() && !plans.random_reach)
    return plans.inserted ? Write(context, *plans.inserted, change) : Status::OK();
  WritePlan& plan = *plans.remaining;
  ARROW_ASSIGN_OR_RAISE(std::string condition, ConditionFor(context, table, touched));
  // The survey's own draw must not count, or a row would have to be drawn twice.
  if (plans.random_reach && !table.partition_keys.empty()) condition = *plans.random_reach;
  ARROW_ASSIGN_OR_RAISE(const auto names, PartitionsWhere(context, table, condition));
  ARROW_RETURN_NOT_OK(CheckTouched(context, table, names, plan.sql));
  ARROW_ASSIGN_OR_RAISE(plan.destination.spellings, SpellingsOf(context, table, names));
  plan.destination.replaced = {names.begin(), names.end()};
  if (table.partition_keys.empty()) plan.destination.replaced = {""};
  ARROW_ASSIGN_OR_RAISE(const std::string rows, target.Rows(condition));
  plan.sql = WithTouched(rows, plan.sql);
  if (plans.inserted) plan.sql += " UNION ALL " + plans.inserted->sql;
  return Write(context, plan, change);
}

}  // namespace

Result<std::vector<std::string>> QueriesOf(const Context& context, const ChangeRows& statement,
                                           TableScans& tables) {
  ARROW_ASSIGN_OR_RAISE(const Table table, TableToFill(context, statement.name));
  Planner planner(context, statement, table, tables);
  ARROW_ASSIGN_OR_RAISE(const Plans plans, PlanAll(planner));
  std::vector<std::string> queries;
  if (plans.remaining) queries.push_back(plans.survey);
  if (plans.inserted) queries.push_back(plans.inserted->sql);
  return queries;
}

Status Execute(Context& context, const ChangeRows& statement) {
  ARROW_ASSIGN_OR_RAISE(const auto change, Change::ToTable(context, statement.name));
  ARROW_ASSIGN_OR_RAISE(const Table table, TableToFill(context, statement.name));
  TableScans tables(context);
  ARROW_ASSIGN_OR_RAISE(auto no_commits, HoldCommits(context.journal));
  ChangeRows planned = statement;
  ARROW_ASSIGN_OR_RAISE(std::optional<KeptRows> source, KeepSource(context, planned, tables));
  Planner planner(context, planned, table, tables, source ? &*source : nullptr);
  ARROW_ASSIGN_OR_RAISE(Plans plans, PlanAll(planner));
  no_commits.reset();
  Status applied = source ? source->Fill() : Status::OK();
  if (applied.ok()) applied = Apply(context, table, std::move(plans), planner.target(), *change);
  ARROW_RETURN_NOT_OK(Numbered(ErrorCode::kFailedJob, tables.Vouch(applied)));
  return change->Commit();
}

}  // namespace ladle::hive::embedded
