#include "sql/parallel_sink.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "sql/load_plan.h"
#include "sql/sink.h"
#include "values/conversion.h"

namespace ladle {
namespace {

// Undoing a large transaction takes longer than making it, and the table could not be dropped
// until then.
constexpr int64_t kBytesPerCommit = int64_t{64} << 20;

using Find = std::function<Result<Table>(Connection&)>;

// A connection, and the table as it described it.
struct Lane {
  std::unique_ptr<Connection> connection;
  LoadPlan plan;
};

class ParallelSink final : public Sink {
 public:
  ParallelSink(const Connect& connect, LoadSpec spec, Rules rules, Find find, Origin& origin,
               bool commits_at_end)
      : connect_(connect),
        spec_(std::move(spec)),
        rules_(std::move(rules)),
        find_(std::move(find)),
        origin_(origin),
        commits_at_end_(commits_at_end) {}

  Result<Stage> Prepare(const Schema& schema, Run& run, std::stop_token stop) override {
    ARROW_ASSIGN_OR_RAISE(std::unique_ptr<Lane> lane, Borrow(stop));
    ARROW_RETURN_NOT_OK(ConversionFor(schema, lane->plan));
    origin_.is_verbatim = origin_.may_be_verbatim &&
                          std::ranges::equal(origin_.columns, lane->plan.columns,
                                             [&](const SqlColumn& from, const SqlColumn& to) {
                                               return lane->connection->TakesVerbatim(from, to);
                                             });
    GiveBack(std::move(lane));
    return Stage{.run_id = run.id(), .location = spec_.table.name, .schema = schema};
  }

  Result<std::unique_ptr<Writer>> Open(const Stage& stage, int split, int attempt,
                                       std::stop_token stop) override;

  Result<std::vector<Step>> Publish(const Stage& /*stage*/, std::span<const Receipt> /*receipts*/,
                                    std::stop_token /*stop*/) override {
    idle_.clear();
    return std::vector<Step>();
  }

  Result<Conversion> ConversionFor(const Schema& rows, const LoadPlan& plan) const {
    Schema sent;
    for (const size_t index : plan.sent) sent.push_back(rows[index]);
    return Conversion::Make(sent, SchemaOf(plan.columns), rules_);
  }

  Result<std::unique_ptr<Lane>> Borrow(const std::stop_token& stop) {
    if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
      std::unique_ptr<Lane> lane = std::move(idle_.back());
      idle_.pop_back();
      lane->connection->Watch(stop);
      return lane;
    }
    auto lane = std::make_unique<Lane>();
    ARROW_ASSIGN_OR_RAISE(lane->connection, connect_(Purpose::kLoad, stop));
    ARROW_RETURN_NOT_OK(lane->connection->UseZone(rules_.zone));
    ARROW_ASSIGN_OR_RAISE(Table table, find_(*lane->connection));
    ARROW_ASSIGN_OR_RAISE(lane->plan, PlanLoad(std::move(table), spec_, rules_));
    return lane;
  }

  void GiveBack(std::unique_ptr<Lane> lane) {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(lane));
  }

  const Rules& rules() const { return rules_; }
  bool commits_at_end() const { return commits_at_end_; }
  bool is_verbatim() const { return origin_.is_verbatim; }

 private:
  const Connect& connect_;
  LoadSpec spec_;
  Rules rules_;
  Find find_;
  Origin& origin_;
  bool commits_at_end_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Lane>> idle_;
};

class LaneWriter final : public Writer {
 public:
  LaneWriter(ParallelSink& sink, const Schema& rows, int split, bool is_trial, std::stop_token stop)
      : sink_(sink),
        rows_(rows),
        is_trial_(is_trial),
        receipt_{.split = split},
        stop_(std::move(stop)) {}

  // A trial's connection has done nothing.
  ~LaneWriter() override {
    if (!is_trial_ || !lane_) return;
    encoder_.reset();
    loader_.reset();
    sink_.GiveBack(std::move(lane_));
  }

  Status Write(const arrow::RecordBatch& batch) override {
    if (batch.num_rows() == 0) return Status::OK();
    if (!loader_) ARROW_RETURN_NOT_OK(Begin());
    chunk_.rows = batch.num_rows();
    chunk_.bytes.clear();
    ARROW_RETURN_NOT_OK(Encode(batch));
    if (is_trial_) return Status::OK();
    ARROW_RETURN_NOT_OK(Placed(loader_->Send(chunk_)));
    receipt_.rows += chunk_.rows;
    receipt_.bytes += std::ssize(chunk_.bytes);
    if (sink_.commits_at_end()) return Status::OK();
    return receipt_.bytes - committed_.bytes < kBytesPerCommit ? Status::OK() : Commit();
  }

  Result<Receipt> Finish() override {
    if (loader_) ARROW_RETURN_NOT_OK(Commit());
    if (lane_) sink_.GiveBack(std::move(lane_));
    return receipt_;
  }

 private:
  Status Encode(const arrow::RecordBatch& batch) {
    if (sink_.is_verbatim()) {
      chunk_.bytes = ColumnView(*batch.column_data(0)).AllBytes();
      return Status::OK();
    }
    const LoadPlan& plan = lane_->plan;
    ARROW_ASSIGN_OR_RAISE(Batch rows, batch.SelectColumns({plan.sent.begin(), plan.sent.end()}));
    ARROW_ASSIGN_OR_RAISE(rows, conversion_.Apply(*rows));
    ARROW_ASSIGN_OR_RAISE(rows, FitAll(*lane_->connection, *rows, plan.columns, sink_.rules()));
    return encoder_->Encode(*rows, chunk_.bytes);
  }

  Status Begin() {
    if (!lane_) {
      ARROW_ASSIGN_OR_RAISE(lane_, sink_.Borrow(stop_));
      ARROW_ASSIGN_OR_RAISE(conversion_, sink_.ConversionFor(rows_, lane_->plan));
    }
    const LoadPlan& plan = lane_->plan;
    if (!is_trial_) ARROW_RETURN_NOT_OK(lane_->connection->BeginLoad(plan.table, {}));
    ARROW_ASSIGN_OR_RAISE(loader_,
                          lane_->connection->StartInsert(plan.table, plan.columns, sink_.rules()));
    encoder_ = loader_->MakeEncoder();
    return Status::OK();
  }

  Status Commit() {
    ARROW_RETURN_NOT_OK(Placed(loader_->Finish()));
    encoder_.reset();
    loader_.reset();
    committed_ = receipt_;
    return lane_->connection->Commit();
  }

  // A loader counts its own rows, and may fail for one of an earlier batch.
  Status Placed(const Status& status) const {
    const std::optional<int64_t> row = RowOf(status);
    if (!row) return status;
    const int64_t in_split = committed_.rows + *row;
    if (in_split >= receipt_.rows) return AboutRow(in_split - receipt_.rows, status);
    return Error("row {} of {}: {}", in_split + 1,
                 receipt_.split == 0 ? "the input" : fmt::format("split {}", receipt_.split),
                 status.message());
  }

  ParallelSink& sink_;
  const Schema& rows_;
  bool is_trial_;
  Receipt receipt_;
  Receipt committed_;
  std::stop_token stop_;
  std::unique_ptr<Lane> lane_;
  Conversion conversion_;
  std::unique_ptr<Loader> loader_;
  std::unique_ptr<Encoder> encoder_;
  Chunk chunk_;
};

Result<std::unique_ptr<Writer>> ParallelSink::Open(const Stage& stage, int split, int attempt,
                                                   std::stop_token stop) {
  if (attempt > 0 && !commits_at_end_)
    return Error("part of a load cannot be sent again; start the job again");
  return std::make_unique<LaneWriter>(*this, stage.schema, split, attempt == kTrial,
                                      std::move(stop));
}

}  // namespace

std::unique_ptr<Sink> MakeParallelSink(const Connect& connect, LoadSpec spec, Rules rules,
                                       Find find, Origin& origin, bool commits_at_end) {
  return std::make_unique<ParallelSink>(connect, std::move(spec), std::move(rules), std::move(find),
                                        origin, commits_at_end);
}

}  // namespace ladle
