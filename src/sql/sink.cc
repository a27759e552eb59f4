#include "sql/sink.h"

#include <ranges>
#include <thread>
#include <utility>

#include <arrow/array/util.h>
#include <fmt/ranges.h>

#include "base/interrupt.h"
#include "engine/sieve.h"
#include "sql/chunk_queue.h"
#include "sql/load_plan.h"
#include "sql/lookup.h"
#include "sql/merge.h"
#include "sql/staging_table.h"
#include "values/conversion.h"

namespace ladle {
namespace {

// Enough to keep the server busy while a writer opens its next file.
constexpr size_t kQueueBytes = size_t{8} << 20;
// A line's number has its split above this many bits.
constexpr int kLineBits = 40;

// A loader counts rows over the whole load, which the engine would take for a row of a batch.
Status WithInputRow(const Status& status) {
  const std::optional<int64_t> row = RowOf(status);
  if (!row) return status;
  return Error("row {} of the input: {}", *row + 1, status.message());
}

// One transaction, from its connection to its commit. Destroying it earlier rolls back.
class Load {
 public:
  Load(const LoadSpec& spec, const Rules& rules, const LoadHooks& hooks)
      : spec_(spec), rules_(rules), hooks_(hooks) {}
  ~Load() { abandon_.request_stop(); }

  Status Plan(const Connect& connect, const std::stop_token& stop) {
    const auto link = AbandonOn(stop);
    ARROW_ASSIGN_OR_RAISE(connection_, connect(Purpose::kLoad, abandon_.get_token()));
    ARROW_RETURN_NOT_OK(connection_->UseZone(rules_.zone));
    ARROW_ASSIGN_OR_RAISE(Table table, FindTarget());
    ARROW_ASSIGN_OR_RAISE(plan_, PlanLoad(std::move(table), spec_, rules_));
    if (!spec_.staging) return Status::OK();
    ARROW_ASSIGN_OR_RAISE(staging_,
                          At("--staging-table", StagingTable::Find(*connection_, plan_, spec_)));
    return Status::OK();
  }

  Status Begin(const std::stop_token& stop) {
    const auto link = AbandonOn(stop);
    begun_ = true;
    const size_t guarded = plan_.mode == LoadSpec::Mode::kUpsert ? plan_.key.size() : 0;
    if (!spec_.calls && !hooks_.is_begun_by_find) {
      ARROW_RETURN_NOT_OK(
          connection_->BeginLoad(loaded_table(), std::span(plan_.key).first(guarded)));
    }
    if (hooks_.before) ARROW_RETURN_NOT_OK(hooks_.before(*connection_));
    if (staging_) ARROW_RETURN_NOT_OK(staging_->Clear());
    if (spec_.validation != Validation::kNone && plan_.mode == LoadSpec::Mode::kInsert) {
      ARROW_ASSIGN_OR_RAISE(rows_before_, At("--validate", CountRows(*connection_, plan_.table)));
    }
    ARROW_ASSIGN_OR_RAISE(loader_, StartServersLoader());
    numbers_lines_ = !loader_;
    if (!loader_) {
      ARROW_ASSIGN_OR_RAISE(loader_, StartMerge(*connection_, plan_, rules_));
    }
    sender_ = std::jthread([this] {
      sent_ = Explained(WithInputRow(SendAll()));
      if (!sent_.ok()) queue_.Fail(sent_);
    });
    return Status::OK();
  }

  // Takes the place of Begin(). Rows are then checked, and go nowhere.
  Result<Intention> Rehearse(const std::stop_token& stop) {
    const auto link = AbandonOn(stop);
    begun_ = true;
    Intention intention = {.target = Target(), .columns = plan_.fields};
    std::vector<std::string>& statements = intention.statements;
    ARROW_ASSIGN_OR_RAISE(loader_, StartServersLoader());
    if (!loader_) {
      statements = DescribeMerge(*connection_, plan_, rules_);
      // Only for its encoder, which refuses what that of a temporary table would.
      loader_ = connection_->StartInsert(plan_.table, plan_.columns, rules_).ValueOr(nullptr);
      return intention;
    }
    if (spec_.clear_staging) statements.push_back(staging_->DeleteSql());
    if (statements.emplace_back(loader_->Sql()).empty()) {
      statements.back() = fmt::format(
          "{} VALUES ({})", connection_->dialect().InsertInto(loaded_table(), loaded_columns()),
          fmt::join(std::string(plan_.columns.size(), '?'), ", "));
    }
    if (staging_) statements.insert(statements.end(), {staging_->CopySql(), staging_->DeleteSql()});
    return intention;
  }

  Status Commit(int64_t rows, const std::stop_token& stop) {
    {
      const auto link = AbandonOn(stop);
      queue_.End();
      sender_.join();
      ARROW_RETURN_NOT_OK(sent_);
      if (staging_) ARROW_RETURN_NOT_OK(staging_->Move(rows));
      if (spec_.validation != Validation::kNone) ARROW_RETURN_NOT_OK(CompareCounts(rows));
      if (hooks_.after) ARROW_RETURN_NOT_OK(hooks_.after(*connection_, plan_));
    }
    ARROW_RETURN_NOT_OK(CheckStop(stop));
    if (spec_.before_commit) ARROW_RETURN_NOT_OK(spec_.before_commit(*connection_));
    connection_->Watch({});
    return connection_->Commit();
  }

  // Thread-safe.
  Result<Batch> Fit(const arrow::RecordBatch& batch, std::span<const SqlColumn> targets) const {
    return FitAll(*connection_, batch, targets, rules_);
  }

  // Where the loader puts the rows.
  const Table& loaded_table() const { return staging_ ? staging_->table() : plan_.table; }
  std::span<const SqlColumn> loaded_columns() const {
    return staging_ ? staging_->columns() : plan_.columns;
  }

  const LoadPlan& plan() const { return plan_; }
  bool begun() const { return begun_; }
  bool numbers_lines() const { return numbers_lines_; }
  bool sends() const { return sender_.joinable(); }
  // May be null in a rehearsal.
  std::unique_ptr<Encoder> MakeEncoder() const {
    return loader_ ? loader_->MakeEncoder() : nullptr;
  }
  ChunkQueue& queue() { return queue_; }

 private:
  std::stop_callback<std::function<void()>> AbandonOn(const std::stop_token& stop) {
    return std::stop_callback<std::function<void()>>(stop, [this] { abandon_.request_stop(); });
  }

  Result<Table> FindTarget() {
    if (hooks_.find) return hooks_.find(*connection_);
    if (spec_.calls) return FindProcedure(*connection_, spec_.table, spec_.columns);
    ARROW_ASSIGN_OR_RAISE(FoundTable found, FindTable(*connection_, spec_.table));
    return std::move(found.table);
  }

  // Null if the rows must be merged.
  Result<std::unique_ptr<Loader>> StartServersLoader() {
    if (spec_.calls) return connection_->StartCalls(plan_.table, plan_.columns, rules_);
    if (plan_.mode == LoadSpec::Mode::kInsert) {
      return connection_->StartInsert(loaded_table(), loaded_columns(), rules_);
    }
    return connection_->StartByKey(plan_, rules_);
  }

  std::string Target() const {
    const std::string& name = plan_.table.name;
    if (spec_.calls) return fmt::format("procedure {}, which is called for each row", name);
    if (plan_.mode == LoadSpec::Mode::kInsert) {
      return fmt::format("table {}, to which the rows are added{}", name,
                         staging_ ? " through table " + staging_->table().name : "");
    }
    return fmt::format("table {}, whose rows are updated where they match on {}; other lines {}",
                       name, fmt::join(plan_.key | std::views::transform(&SqlColumn::name), ", "),
                       plan_.mode == LoadSpec::Mode::kUpsert ? "are added" : "change nothing");
  }

  // Sqoop compares with the whole table, so that its inserts pass only if that was empty.
  Status CompareCounts(int64_t rows) {
    ARROW_ASSIGN_OR_RAISE(const int64_t now,
                          At("--validate", CountRows(*connection_, plan_.table)));
    return Validate(
        spec_.validation, now - rows_before_ == rows,
        fmt::format("{} rows were exported, and table {} {} {}", rows, plan_.table.name,
                    plan_.mode == LoadSpec::Mode::kInsert ? "gained" : "has", now - rows_before_),
        *rules_.summary);
  }

  // Going on would take a savepoint for each row, and which rows stay would depend on their order.
  Status Explained(const Status& failure) const {
    if (!rules_.sets_rows_aside || !failure.IsInvalid() || IsTransient(failure)) return failure;
    const Status told = failure.WithMessage(
        failure.message(), " (--max-bad-rows cannot set aside what only the server refuses)");
    return plan_.table.transactional ? RolledBack(told) : told;
  }

  Status SendAll() {
    while (true) {
      ARROW_ASSIGN_OR_RAISE(const std::optional<Chunk> chunk, queue_.Pop(abandon_.get_token()));
      if (!chunk) return loader_->Finish();
      ARROW_RETURN_NOT_OK(loader_->Send(*chunk));
    }
  }

  const LoadSpec& spec_;
  const Rules& rules_;
  const LoadHooks& hooks_;
  std::stop_source abandon_;
  LoadPlan plan_;
  std::unique_ptr<Connection> connection_;
  std::optional<StagingTable> staging_;
  std::unique_ptr<Loader> loader_;
  int64_t rows_before_ = 0;
  bool begun_ = false;
  bool numbers_lines_ = false;
  ChunkQueue queue_{kQueueBytes};
  Status sent_;
  std::jthread sender_;
};

// Brings rows to the columns of one table.
struct Leg {
  Conversion conversion;
  std::span<const SqlColumn> columns;
};

class SqlWriter final : public Writer {
 public:
  SqlWriter(Load& load, std::vector<Leg> legs, int split, bool sends, std::stop_token stop)
      : load_(load),
        sent_(load.plan().sent.begin(), load.plan().sent.end()),
        legs_(std::move(legs)),
        encoder_(load.MakeEncoder()),
        receipt_{.split = split},
        sends_(sends),
        stop_(std::move(stop)) {}

  Status Write(const arrow::RecordBatch& batch) override {
    if (batch.num_rows() == 0) return Status::OK();
    ARROW_ASSIGN_OR_RAISE(Batch rows, batch.SelectColumns(sent_));
    for (auto& [conversion, columns] : legs_) {
      ARROW_ASSIGN_OR_RAISE(rows, conversion.Apply(*rows));
      ARROW_ASSIGN_OR_RAISE(rows, load_.Fit(*rows, columns));
    }
    if (load_.numbers_lines()) {
      ARROW_ASSIGN_OR_RAISE(rows,
                            rows->AddColumn(rows->num_columns(), "", Lines(batch.num_rows())));
    }
    Chunk chunk{.rows = batch.num_rows()};
    if (encoder_) ARROW_RETURN_NOT_OK(encoder_->Encode(*rows, chunk.bytes));
    receipt_.rows += chunk.rows;
    receipt_.bytes += static_cast<int64_t>(chunk.bytes.size());
    if (!sends_) return Status::OK();
    return load_.queue().Push(receipt_.split, std::move(chunk), stop_);
  }

  Result<Receipt> Finish() override {
    load_.queue().EndSplit(receipt_.split);
    return receipt_;
  }

 private:
  std::shared_ptr<arrow::Array> Lines(int64_t rows) {
    const int64_t first = (int64_t{receipt_.split} << kLineBits) + receipt_.rows;
    lines_.Start(rows);
    for (int64_t row = 0; row < rows; ++row) lines_.Set(row, first + row);
    return arrow::MakeArray(lines_.Finish(rows));
  }

  Load& load_;
  std::vector<int> sent_;
  std::vector<Leg> legs_;
  std::unique_ptr<Encoder> encoder_;
  ColumnBuilder lines_{Type::Of(Kind::kInt64)};
  Receipt receipt_;
  bool sends_;
  std::stop_token stop_;
};

class SqlSink final : public Sink {
 public:
  SqlSink(const Connect& connect, LoadSpec spec, Rules rules, LoadHooks hooks)
      : connect_(connect),
        spec_(std::move(spec)),
        rules_(std::move(rules)),
        hooks_(std::move(hooks)) {}

  Result<std::optional<Schema>> DeclaredSchema(std::stop_token stop) override {
    ARROW_RETURN_NOT_OK(PlanFreshLoad(stop));
    return load_->plan().fields;
  }

  Result<Stage> Prepare(const Schema& schema, Run& run, std::stop_token stop) override {
    ARROW_RETURN_NOT_OK(PlanFreshLoad(stop));
    const LoadPlan& plan = load_->plan();
    if (schema.size() != plan.fields.size()) {
      return Error("the rows have {} columns, and table {} takes {}; name theirs with --columns",
                   schema.size(), plan.table.name, plan.fields.size());
    }
    ARROW_RETURN_NOT_OK(MakeLegs(schema));
    Stage stage = {.run_id = run.id(), .location = plan.table.name, .schema = schema};
    ARROW_RETURN_NOT_OK(run.is_rehearsal() ? load_->Rehearse(stop).Value(&stage.intention)
                                           : load_->Begin(stop));
    return stage;
  }

  Result<std::unique_ptr<Writer>> Open(const Stage& stage, int split, int attempt,
                                       std::stop_token stop) override {
    if (attempt > 0) return Error("part of a load cannot be sent again; start the job again");
    ARROW_ASSIGN_OR_RAISE(std::vector<Leg> legs, MakeLegs(stage.schema));
    return std::make_unique<SqlWriter>(*load_, std::move(legs), split,
                                       load_->sends() && attempt != kTrial, std::move(stop));
  }

  Result<std::vector<Step>> Publish(const Stage& /*stage*/, std::span<const Receipt> receipts,
                                    std::stop_token stop) override {
    const std::unique_ptr<Load> load = std::move(load_);
    if (!load->sends()) return Error("a rehearsal tried to commit; this is a fault in Ladle");
    int64_t rows = 0;
    for (const Receipt& receipt : receipts) rows += receipt.rows;
    ARROW_RETURN_NOT_OK(load->Commit(rows, stop));
    return std::vector<Step>();
  }

 private:
  // A job that starts over must not add to the transaction of its failed try.
  Status PlanFreshLoad(const std::stop_token& stop) {
    if (load_ && !load_->begun()) return Status::OK();
    load_.reset();
    auto load = std::make_unique<Load>(spec_, rules_, hooks_);
    ARROW_RETURN_NOT_OK(load->Plan(connect_, stop));
    load_ = std::move(load);
    return Status::OK();
  }

  // The target's columns judge a value first, even if it goes there through a staging table.
  Result<std::vector<Leg>> MakeLegs(const Schema& schema) const {
    Schema from;
    for (const size_t index : load_->plan().sent) from.push_back(schema[index]);
    std::vector<std::span<const SqlColumn>> stops = {load_->plan().columns};
    if (spec_.staging) stops.push_back(load_->loaded_columns());
    std::vector<Leg> legs;
    for (const std::span<const SqlColumn> columns : stops) {
      ARROW_ASSIGN_OR_RAISE(Conversion conversion,
                            Conversion::Make(from, SchemaOf(columns), rules_));
      legs.push_back({std::move(conversion), columns});
      from = SchemaOf(columns);
    }
    return legs;
  }

  const Connect& connect_;
  LoadSpec spec_;
  Rules rules_;
  LoadHooks hooks_;
  std::unique_ptr<Load> load_;
};

}  // namespace

std::unique_ptr<Sink> MakeSqlSink(const Connect& connect, LoadSpec spec, Rules rules,
                                  LoadHooks hooks) {
  return std::make_unique<SqlSink>(connect, std::move(spec), std::move(rules), std::move(hooks));
}

Result<Batch> FitAll(const Connection& connection, const arrow::RecordBatch& batch,
                     std::span<const SqlColumn> targets, const Rules& rules) {
  std::vector<ColumnData> columns = batch.column_data();
  for (size_t i = 0; i < columns.size(); ++i) {
    ARROW_ASSIGN_OR_RAISE(columns[i], connection.Fit(columns[i], targets[i], rules));
  }
  return arrow::RecordBatch::Make(batch.schema(), batch.num_rows(), std::move(columns));
}

}  // namespace ladle
