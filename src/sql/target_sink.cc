// Chooses how a table is created, added to or replaced, and leaves the rows to another Sink.
#include "sql/target_sink.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include <fmt/ranges.h>

#include "base/strings.h"
#include "engine/drift.h"
#include "sql/evolving_sink.h"
#include "sql/load_plan.h"
#include "sql/lookup.h"
#include "sql/new_table.h"
#include "sql/parallel_sink.h"
#include "sql/shared.h"
#include "sql/sink.h"
#include "sql/unfinished_table.h"
#include "values/rejection.h"

namespace ladle {
namespace {

Result<bool> HasRows(Connection& connection, const std::string& table) {
  ARROW_ASSIGN_OR_RAISE(const Rows rows,
                        connection.Query(fmt::format("SELECT 1 FROM {} {}", table,
                                                     connection.dialect().OneRowAfter(0))));
  return !rows.empty();
}

Status ExecuteAll(Connection& connection, std::span<const std::string> statements) {
  for (const std::string& sql : statements) ARROW_RETURN_NOT_OK(connection.Execute(sql));
  return Status::OK();
}

Result<Table> Describe(Connection& connection, const TableName& name) {
  ARROW_ASSIGN_OR_RAISE(std::optional<Table> table, connection.DescribeTable(name));
  if (!table) return Error("table {} was dropped as it was about to be loaded", name.name);
  return *std::move(table);
}

Status CheckEmpty(Connection& connection, const Table& table) {
  ARROW_ASSIGN_OR_RAISE(const bool has_rows, HasRows(connection, table.sql));
  if (!has_rows) return Status::OK();
  return Error("table {} has rows already; say what to do with --mode append, replace or upsert",
               table.name);
}

Status CheckReplaceable(Connection& connection, const Table& table) {
  if (!table.transactional) {
    return Error(
        "table {} has no transactions, so a copy that fails would lose its rows; drop it first, or "
        "copy to another",
        table.name);
  }
  ARROW_ASSIGN_OR_RAISE(const auto referrers,
                        connection.dialect().definer().Referrers(connection, table));
  for (const std::string& referrer : referrers) {
    ARROW_ASSIGN_OR_RAISE(const bool has_rows, HasRows(connection, referrer));
    if (!has_rows) continue;
    return Error(
        "the rows of {} refer to those of table {}, which so cannot be deleted; use --mode upsert, "
        "or empty that table first",
        referrer, table.name);
  }
  return Status::OK();
}

// For a table whose columns nobody can widen yet.
class AdvisingWriter final : public Writer {
 public:
  AdvisingWriter(std::unique_ptr<Writer> inner, std::string_view advice)
      : inner_(std::move(inner)),
        context_{.advice = [advice](int64_t) { return std::string(advice); }} {}

  Status Write(const arrow::RecordBatch& batch) override {
    return Within(context_, [&] { return inner_->Write(batch); });
  }
  Result<Receipt> Finish() override { return inner_->Finish(); }

 private:
  std::unique_ptr<Writer> inner_;
  RowContext context_;
};

class TargetSink final : public Sink {
 public:
  TargetSink(const Connect& connect, TargetSpec spec, Origin& origin, Rules rules)
      : connect_(connect), spec_(std::move(spec)), origin_(origin), rules_(std::move(rules)) {}

  Result<std::optional<Schema>> DeclaredSchema(std::stop_token stop) override {
    ARROW_RETURN_NOT_OK(LookUp(stop));
    return found_ ? std::optional(SchemaOf(found_->table.columns)) : std::nullopt;
  }

  Result<Stage> Prepare(const Schema& schema, Run& run, std::stop_token stop) override {
    ARROW_RETURN_NOT_OK(LookUp(stop));
    TakeRows(schema);
    is_rehearsal_ = run.is_rehearsal();
    ARROW_RETURN_NOT_OK(found_ ? PlanExisting(stop) : PlanNew(stop));
    ARROW_ASSIGN_OR_RAISE(Stage stage, inner_->Prepare(schema, run, stop));
    if (!is_parallel_) stage.most_writers = kMostLoadThreads;
    Intention& intention = stage.intention;
    if (!intent_.empty()) intention.target = intent_;
    intention.statements.insert(
        intention.statements.begin() + std::ssize(load_.gained) * int{is_rehearsal_},
        before_.begin(), before_.end());
    intention.statements.insert(intention.statements.end(), after_.begin(), after_.end());
    return stage;
  }

  Result<std::unique_ptr<Writer>> Open(const Stage& stage, int split, int attempt,
                                       std::stop_token stop) override {
    ARROW_ASSIGN_OR_RAISE(auto writer, inner_->Open(stage, split, attempt, std::move(stop)));
    if (found_) return writer;
    return std::make_unique<AdvisingWriter>(
        std::move(writer),
        origin_.columns.empty()
            ? "the table is new; to choose its columns, create it first"
            : "the table is new; to choose its columns, create it first, or use --as-text");
  }

  Result<Parcel> Share(const Stage& /*stage*/) override {
    if (!is_parallel_ || found_)
      return Status::NotImplemented("one transaction must fill its table");
    ARROW_ASSIGN_OR_RAISE(const auto connection, connect_(Purpose::kLoad, {}));
    ARROW_ASSIGN_OR_RAISE(const Table table, Describe(*connection, aside_));
    if (!table.transactional) return Status::NotImplemented("its table has no transactions");
    ARROW_ASSIGN_OR_RAISE(Parcel database, connection->ShareLogin());
    return Wrap<Writing>(Recipe{std::move(database), spec_.name, aside_, *new_table_, rules_,
                                origin_.columns.size(), origin_.is_verbatim});
  }

  Result<std::vector<Step>> Publish(const Stage& stage, std::span<const Receipt> receipts,
                                    std::stop_token stop) override {
    ARROW_ASSIGN_OR_RAISE(std::vector<Step> steps, inner_->Publish(stage, receipts, stop));
    if (unfinished_) ARROW_RETURN_NOT_OK(unfinished_->Finish(spec_.before_commit, stop));
    if (!found_) rules_.summary->Note(fmt::format("Created table {}.", spec_.name.name));
    return steps;
  }

 private:
  // Loads each split into the table of LoadAside(), in a transaction of its own.
  struct Recipe {
    Parcel database;
    TableName name;
    TableName aside;
    NewTable new_table;
    Rules rules;
    size_t origin_columns = 0;
    bool is_verbatim = false;

    Result<std::unique_ptr<Writer>> operator()(Site& site, const Stage& stage, int split,
                                               int attempt, const std::stop_token& stop) const {
      ARROW_ASSIGN_OR_RAISE(std::shared_ptr<Database> reached, Unwrap<Opening>(database, site));
      const auto& connect = site.Keep<Connect>([reached](Purpose, std::stop_token token) {
        return reached->ConnectToLoad(std::move(token));
      });
      auto& origin = site.Keep<Origin>(
          Origin{.columns = std::vector<SqlColumn>(origin_columns), .is_verbatim = is_verbatim});
      auto& sink = site.Keep<TargetSink>(connect, TargetSpec{.name = name}, origin, rules);
      sink.TakeRows(stage.schema);
      sink.new_table_ = new_table;
      sink.inner_ = MakeParallelSink(connect, sink.load_, rules, sink.FinderOf(aside), origin,
                                     /*commits_at_end=*/true);
      return sink.Open(stage, split, attempt, stop);
    }
  };

  void TakeRows(const Schema& schema) {
    rows_ = schema;
    load_.table = spec_.name;
    for (const Column& column : rows_) load_.columns.push_back(column.name);
  }

  std::function<Result<Table>(Connection&)> FinderOf(const TableName& name) const {
    return [this, name](Connection& connection) -> Result<Table> {
      ARROW_ASSIGN_OR_RAISE(Table table, Describe(connection, name));
      return Adapted(connection, std::move(table));
    };
  }

  Status LookUp(const std::stop_token& stop) {
    if (connection_) return Status::OK();
    ARROW_ASSIGN_OR_RAISE(connection_, connect_(Purpose::kLoad, stop));
    ARROW_RETURN_NOT_OK(connection_->UseZone(rules_.zone));
    return FindTableIfAny(*connection_, spec_.name).Value(&found_);
  }

  const Definer& definer() const { return connection_->dialect().definer(); }

  // Has the table's columns take the rows.
  Result<Table> Adapted(Connection& connection, Table table) const {
    if (new_table_) ARROW_RETURN_NOT_OK(new_table_->Confirm(table));
    table.name = spec_.name.name;
    Schema rows = rows_;
    std::ranges::stable_partition(
        rows, [](const Column& column) { return column.type.kind == Kind::kInstant; });
    for (const Column& given : rows) {
      if (is_rehearsal_ && FindColumn(load_.gained, given.name)) continue;
      ARROW_ASSIGN_OR_RAISE(const size_t index,
                            ColumnIndex(table.columns, given.name, "table " + table.name));
      ARROW_RETURN_NOT_OK(connection.dialect().definer().Adapt(connection, table.columns[index],
                                                               given, rules_.zone));
    }
    return table;
  }

  // One transaction, on the connection that looked the table up unless that has other work.
  void LoadInOrder(LoadHooks hooks) {
    hand_over_ = [this](Purpose purpose,
                        std::stop_token stop) -> Result<std::unique_ptr<Connection>> {
      if (!connection_) return connect_(purpose, std::move(stop));
      connection_->Watch(std::move(stop));
      return std::move(connection_);
    };
    if (spec_.before_commit && !unfinished_)
      load_.before_commit = [this](Connection& /*connection*/) { return spec_.before_commit(); };
    if (load_.gained.empty()) {
      inner_ = MakeSqlSink(hand_over_, load_, rules_, std::move(hooks));
      return;
    }
    inner_ = MakeEvolvingSink(
        hand_over_, load_, rules_,
        {gained_origin_, std::bind_front(&TargetSink::Adapted, this), std::move(hooks)});
  }

  // Fills a table of another name, which then takes the target's.
  Status LoadAside(Blueprint blueprint, const std::stop_token& stop) {
    is_parallel_ = definer().abilities().loads_in_parallel && !is_rehearsal_ &&
                   load_.mode == LoadSpec::Mode::kInsert;
    aside_ = blueprint.name;
    LoadHooks hooks = {.find = FinderOf(aside_)};
    ARROW_ASSIGN_OR_RAISE(unfinished_, UnfinishedTable::Create(connect_, std::move(connection_),
                                                               std::move(blueprint), stop));
    if (is_parallel_) {
      inner_ = MakeParallelSink(connect_, load_, rules_, std::move(hooks.find), origin_);
    } else {
      LoadInOrder(std::move(hooks));
    }
    return Status::OK();
  }

  // Creates the table in the transaction that fills it.
  void LoadInPlace(const Blueprint& blueprint) {
    const auto create = [this, blueprint](Connection& connection) -> Result<Table> {
      ARROW_RETURN_NOT_OK(connection.Begin());
      ARROW_RETURN_NOT_OK(connection.Execute(blueprint.create));
      ARROW_ASSIGN_OR_RAISE(Table table, Describe(connection, blueprint.name));
      table.transactional = true;  // The catalog says nothing of a temporary one.
      return Adapted(connection, std::move(table));
    };
    LoadInOrder({.find = create,
                 .is_begun_by_find = true,
                 .after = [this](Connection& connection, const LoadPlan& /*plan*/) {
                   return ExecuteAll(connection, after_);
                 }});
  }

  Status PlanNew(const std::stop_token& stop) {
    ARROW_ASSIGN_OR_RAISE(new_table_, NewTable::For(*connection_, WithSchema(spec_.name), rows_,
                                                    origin_, spec_.key, *rules_.summary));
    if (spec_.mode == WriteMode::kUpsert && new_table_->primary_key().empty())
      return Error("--mode upsert needs a --key, as the source has no primary key");
    // The source's own key cannot repeat.
    const bool merges =
        spec_.mode == WriteMode::kUpsert && new_table_->primary_key() != origin_.primary_key;
    if (merges) load_.mode = LoadSpec::Mode::kUpsert;
    intent_ = fmt::format("table {}, which is created", spec_.name.name);

    const Dialect& dialect = connection_->dialect();
    NewTable::Manner manner = {.name = new_table_->name(), .needs_keys = merges};
    Blueprint blueprint = new_table_->Plan(dialect, manner);
    before_ = {blueprint.create};
    after_ = blueprint.finish;
    const Definer::Abilities can = definer().abilities();
    const bool is_serial = !can.loads_in_parallel || spec_.writers == 1 || merges || is_rehearsal_;
    if (can.undoes_create && is_serial) {
      LoadInPlace(blueprint);
    } else if (can.has_temporary_tables && is_rehearsal_) {
      manner.is_temporary = true;
      LoadInPlace(new_table_->Plan(dialect, manner));
    } else {
      manner.name.name = UnfinishedTable::NewName();
      return LoadAside(new_table_->Plan(dialect, manner), stop);
    }
    return Status::OK();
  }

  Status SettleColumns() {
    const Table& table = found_->table;
    Schema columns;
    for (const SqlColumn& column : table.columns) {
      if (!column.generated || FindColumn(rows_, column.name)) columns.push_back(column);
    }
    const Drift drift(rows_, columns);
    ColumnNames present = load_.columns;
    if (spec_.evolves) {
      ARROW_RETURN_NOT_OK(drift.CheckEvolvable("table " + table.name, /*needs_all=*/false));
      gained_origin_.is_table = origin_.is_table;
      for (const size_t index : drift.added()) {
        load_.gained.push_back(rows_[index]);
        std::erase(present, rows_[index].name);
        if (origin_.columns.size() == rows_.size())
          gained_origin_.columns.push_back(origin_.columns[index]);
      }
    }
    const Status status = ColumnIndexes(table, present).status();
    if (status.ok()) return At("--key", ColumnIndexes(table, spec_.key)).status();
    return drift.Explain(Error("{}{} Choose the columns with --columns, or change the table",
                               status.message(), status.message().ends_with('?') ? "" : "."));
  }

  Status ChooseUpsertKey() {
    const Table& table = found_->table;
    load_.mode = LoadSpec::Mode::kUpsert;
    load_.key = spec_.key;
    if (load_.key.empty()) {
      for (const size_t index : table.primary_key) load_.key.push_back(table.columns[index].name);
    }
    if (load_.key.empty())
      return Error("--mode upsert needs a --key, as table {} has no primary key", table.name);
    for (const std::string& name : load_.key) {
      if (FindColumn(rows_, name)) continue;
      return Error("the rows lack the key's column {}; copy it too, or name another --key", name);
    }
    return Status::OK();
  }

  Status PlanExisting(const std::stop_token& stop) {
    const Table& table = found_->table;
    ARROW_RETURN_NOT_OK(SettleColumns());
    if (spec_.mode == WriteMode::kCreate) ARROW_RETURN_NOT_OK(CheckEmpty(*connection_, table));
    if (spec_.mode == WriteMode::kUpsert) ARROW_RETURN_NOT_OK(ChooseUpsertKey());
    if (spec_.mode == WriteMode::kReplace) {
      intent_ = fmt::format("table {}, whose rows are replaced", table.name);
      ARROW_ASSIGN_OR_RAISE(std::optional<Blueprint> substitute,
                            definer().Substitute(*connection_, table, UnfinishedTable::NewName()));
      if (substitute && spec_.writers > 1 && load_.gained.empty()) {
        if (!is_rehearsal_) return LoadAside(*std::move(substitute), stop);
        intent_ += " by way of a new table like it";
      } else {
        ARROW_RETURN_NOT_OK(CheckReplaceable(*connection_, table));
        before_ = definer().DeleteAll(table);
      }
    }
    LoadInOrder(
        {.find = [this](Connection& connection) { return Adapted(connection, found_->table); },
         .before =
             [this](Connection& connection) {
               ARROW_RETURN_NOT_OK(ExecuteAll(connection, before_));
               if (spec_.mode != WriteMode::kCreate) return Status::OK();
               const Table& empty = found_->table;
               ARROW_RETURN_NOT_OK(
                   ExecuteAll(connection, connection.dialect().definer().TakeTurnToFill(empty)));
               return CheckEmpty(connection, empty);
             },
         .after =
             [this](Connection& connection, const LoadPlan& plan) {
               return connection.dialect().definer().AdvanceSequences(
                   connection, plan.table, plan.columns, *rules_.summary);
             }});
    return Status::OK();
  }

  const Connect& connect_;
  TargetSpec spec_;
  Origin& origin_;
  Rules rules_;
  std::unique_ptr<Connection> connection_;  // Until it is handed on.
  std::optional<FoundTable> found_;
  std::optional<NewTable> new_table_;
  TableName aside_;
  Schema rows_;
  LoadSpec load_;
  Origin gained_origin_;
  bool is_rehearsal_ = false;
  bool is_parallel_ = false;
  std::string intent_;
  // The SQL before the rows and after them, as it is if one transaction does all.
  std::vector<std::string> before_;
  std::vector<std::string> after_;
  Connect hand_over_;
  std::unique_ptr<UnfinishedTable> unfinished_;
  std::unique_ptr<Sink> inner_;
};

}  // namespace

std::unique_ptr<Sink> MakeTargetSink(const Connect& connect, TargetSpec spec, Origin& origin,
                                     Rules rules) {
  return std::make_unique<TargetSink>(connect, std::move(spec), origin, std::move(rules));
}

}  // namespace ladle
