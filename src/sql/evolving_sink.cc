#include "sql/evolving_sink.h"

#include <algorithm>
#include <utility>

#include "engine/drift.h"
#include "engine/matching_sink.h"
#include "sql/load_plan.h"
#include "sql/lookup.h"
#include "sql/new_table.h"

namespace ladle {
namespace {

class EvolvingSink final : public Sink {
 public:
  EvolvingSink(const Connect& connect, LoadSpec spec, Rules rules, Evolving evolving)
      : connect_(connect),
        spec_(std::move(spec)),
        rules_(std::move(rules)),
        evolving_(std::move(evolving)),
        old_(spec_) {
    for (Column& column : spec_.gained) {
      column.nullable = true;
      names_.push_back(column.name);
      std::erase(old_.columns, column.name);
    }
    for (SqlColumn& column : evolving_.origin.columns) column.nullable = true;
  }

  Result<std::optional<Schema>> DeclaredSchema(std::stop_token stop) override {
    ARROW_ASSIGN_OR_RAISE(const auto old,
                          MakeSqlSink(connect_, old_, rules_)->DeclaredSchema(stop));
    return AmongOld(*old, spec_.gained);
  }

  Result<Stage> Prepare(const Schema& schema, Run& run, std::stop_token stop) override {
    LoadHooks hooks = evolving_.hooks;
    if (!run.is_rehearsal()) {
      hooks.find = std::bind_front(&EvolvingSink::Alter, this);
      hooks.is_begun_by_find = true;
      inner_ = MakeSqlSink(connect_, spec_, rules_, std::move(hooks));
      return inner_->Prepare(schema, run, stop);
    }
    hooks.find = [this](Connection& connection) -> Result<Table> {
      ARROW_ASSIGN_OR_RAISE(FoundTable found, Plan(connection));
      return Adapted(connection, std::move(found.table));
    };
    inner_ = MatchByName(
        [this, hooks](const auto&) { return MakeSqlSink(connect_, old_, rules_, hooks); },
        old_.columns, rules_.summary);
    ARROW_ASSIGN_OR_RAISE(Stage stage, inner_->Prepare(schema, run, stop));
    stage.intention.columns = AmongOld(stage.intention.columns, added_->Declared());
    // The load's own SQL would lack the new columns.
    stage.intention.statements = statements_;
    return stage;
  }

  Result<std::unique_ptr<Writer>> Open(const Stage& stage, int split, int attempt,
                                       std::stop_token stop) override {
    return inner_->Open(stage, split, attempt, std::move(stop));
  }

  Result<std::vector<Step>> Publish(const Stage& stage, std::span<const Receipt> receipts,
                                    std::stop_token stop) override {
    ARROW_ASSIGN_OR_RAISE(auto steps, inner_->Publish(stage, receipts, std::move(stop)));
    if (is_undone_) NoteGained(names_, table_, *rules_.summary);
    return steps;
  }

 private:
  // In the order of the rows' columns.
  Schema AmongOld(const Schema& old, const Schema& gained) const {
    Schema all;
    for (size_t next = 0; const std::string& name : spec_.columns) {
      const size_t index = std::ranges::find(names_, name) - names_.begin();
      all.push_back(index < names_.size() ? gained[index] : old.at(next++));
    }
    return all;
  }

  Result<Table> Adapted(Connection& connection, Table table) const {
    return evolving_.adapt ? evolving_.adapt(connection, std::move(table)) : std::move(table);
  }

  Result<FoundTable> Plan(Connection& connection) {
    ARROW_ASSIGN_OR_RAISE(FoundTable found, FindTable(connection, spec_.table));
    // What would refuse the load must do so before the table changes.
    ARROW_RETURN_NOT_OK(PlanLoad(found.table, old_, rules_));
    ARROW_ASSIGN_OR_RAISE(added_, NewTable::For(connection, found.name, spec_.gained,
                                                evolving_.origin, {}, *rules_.summary));
    statements_ = added_->Additions(connection.dialect(), found.table);
    table_ = "table " + found.table.name;
    return found;
  }

  // Leaves the load's transaction begun.
  Result<Table> Alter(Connection& connection) {
    ARROW_ASSIGN_OR_RAISE(const FoundTable found, Plan(connection));
    is_undone_ = connection.dialect().definer().abilities().undoes_create;
    // The lock that altering takes keeps out other writers, as BeginLoad() would for an upsert.
    if (is_undone_) ARROW_RETURN_NOT_OK(connection.Begin());
    for (size_t i = 0; i < statements_.size(); ++i) {
      ARROW_RETURN_NOT_OK(At("--evolve", connection.Execute(statements_[i])));
      if (!is_undone_) NoteGainedAhead({&names_[i], 1}, table_, *rules_.summary);
    }
    ARROW_ASSIGN_OR_RAISE(FoundTable altered, FindTable(connection, found.name));
    const std::vector<SqlColumn>& columns = altered.table.columns;
    Table gained;
    gained.columns.assign(columns.end() - std::min(std::ssize(columns), std::ssize(names_)),
                          columns.end());
    ARROW_RETURN_NOT_OK(added_->Confirm(gained));
    ARROW_ASSIGN_OR_RAISE(loaded_, Adapted(connection, std::move(altered.table)));
    if (is_undone_) return loaded_;
    ARROW_ASSIGN_OR_RAISE(const LoadPlan plan, PlanLoad(loaded_, spec_, rules_));
    if (plan.mode == LoadSpec::Mode::kUpsert) key_ = plan.key;
    ARROW_RETURN_NOT_OK(connection.BeginLoad(loaded_, key_));
    return loaded_;
  }

  const Connect& connect_;
  LoadSpec spec_;
  Rules rules_;
  Evolving evolving_;
  LoadSpec old_;  // Without the new columns.
  ColumnNames names_;
  std::optional<NewTable> added_;
  std::vector<std::string> statements_;
  std::string table_;
  bool is_undone_ = false;  // By a failure.
  // The connection may keep these.
  Table loaded_;
  std::vector<SqlColumn> key_;
  std::unique_ptr<Sink> inner_;
};

}  // namespace

std::unique_ptr<Sink> MakeEvolvingSink(const Connect& connect, LoadSpec spec, Rules rules,
                                       Evolving evolving) {
  return std::make_unique<EvolvingSink>(connect, std::move(spec), std::move(rules),
                                        std::move(evolving));
}

}  // namespace ladle
