#include "jobs/tasks/stand_ins.h"

#include "jobs/tasks/desk.h"
#include "sql/postgres/types.h"

namespace ladle {

// Each errand has a token of its own.
static void Carry(Archive& /*archive*/, std::stop_token& /*stop*/) {}

// Only PostgreSQL's are read here and written by a task.
static void Carry(Archive& archive, SqlColumn& column) {
  std::optional<postgres::NativeType> native;
  if (const auto* own = std::any_cast<postgres::NativeType>(&column.native)) native = *own;
  CarryAll(archive, static_cast<Column&>(column), column.generated, column.comparable,
           column.as_text, column.collate_clause, native);
  if (archive.is_unpacking() && native) column.native = *native;
}

namespace {

using Nothing = std::monostate;

Status NotHere() { return Error("only a task can move these rows; this is a fault in Ladle"); }

struct PinSource {
  struct Answer {
    Schema schema;
    std::string name;
    std::optional<int> most_readers;
    std::optional<Increment> increment;
    std::optional<int64_t> estimated_rows;
  };

  Parcel making;
  PinRequest request;

  Result<Answer> operator()(Desk& desk, const std::stop_token& stop) {
    Site site = desk.site;
    desk.snapshot.reset();
    ARROW_ASSIGN_OR_RAISE(desk.source, Unwrap<MakingSource>(making, site));
    request.stop = stop;
    request.for_tasks = false;
    ARROW_ASSIGN_OR_RAISE(desk.snapshot, desk.source->Pin(request));
    Snapshot& pinned = *desk.snapshot;
    return Answer{pinned.schema(), pinned.Name(), pinned.most_readers(), pinned.increment(),
                  pinned.EstimateRows()};
  }
};

struct DivideSnapshot {
  using Answer = std::vector<Split>;
  int wanted = 1;

  Result<Answer> operator()(Desk& desk, const std::stop_token& /*stop*/) const {
    return desk.snapshot->Divide(wanted);
  }
};

struct CountSnapshot {
  using Answer = std::optional<int64_t>;

  Result<Answer> operator()(Desk& desk, const std::stop_token& /*stop*/) const {
    return desk.snapshot->CountRows();
  }
};

struct LetGo {
  using Answer = Nothing;
  bool is_sink = false;

  Result<Answer> operator()(Desk& desk, const std::stop_token& /*stop*/) const {
    is_sink ? desk.sink.reset() : desk.snapshot.reset();
    return Answer();
  }
};

struct LodgedReading {
  Split split;

  Result<std::unique_ptr<Reader>> operator()(Site& site, const std::stop_token& stop) const {
    return site.desk->source->Read(split, stop);
  }
};

class SnapshotStandIn final : public Snapshot {
 public:
  SnapshotStandIn(Lodger& lodger, PinSource::Answer pinned)
      : lodger_(lodger), pinned_(std::move(pinned)) {}
  ~SnapshotStandIn() override { std::ignore = lodger_.Do(LetGo{.is_sink = false}); }

  const Schema& schema() const override { return pinned_.schema; }
  std::string Name() const override { return pinned_.name; }
  std::optional<int> most_readers() const override { return pinned_.most_readers; }
  std::optional<Increment> increment() const override { return pinned_.increment; }
  std::optional<int64_t> EstimateRows() override { return pinned_.estimated_rows; }
  Result<std::optional<int64_t>> CountRows() override { return lodger_.Do(CountSnapshot()); }
  Result<std::vector<Split>> Divide(int wanted) override {
    return lodger_.Do(DivideSnapshot{wanted});
  }
  Bookmark Mark() const override { return {.obstacle = "one Spark task reads all of its source"}; }

 private:
  Lodger& lodger_;
  PinSource::Answer pinned_;
};

class SourceStandIn final : public Source {
 public:
  SourceStandIn(Lodger& lodger, Result<Parcel> making)
      : lodger_(lodger), making_(std::move(making)) {}

  Result<std::unique_ptr<Snapshot>> Pin(const PinRequest& request) override {
    ARROW_RETURN_NOT_OK(making_);
    ARROW_ASSIGN_OR_RAISE(auto pinned, lodger_.Do(PinSource{*making_, request}));
    return std::make_unique<SnapshotStandIn>(lodger_, std::move(pinned));
  }
  Result<std::unique_ptr<Reader>> Read(const Split&, std::stop_token) override { return NotHere(); }
  Result<Parcel> Share(const Split& split) override { return Wrap<Reading>(LodgedReading{split}); }

 private:
  Lodger& lodger_;
  Result<Parcel> making_;
};

struct MakeSink {
  using Answer = Nothing;
  Parcel making;

  Result<Answer> operator()(Desk& desk, const std::stop_token& /*stop*/) const {
    Site site = desk.site;
    ARROW_ASSIGN_OR_RAISE(desk.sink, Unwrap<MakingSink>(making, site));
    return Answer();
  }
};

struct DeclareSink {
  using Answer = std::optional<Schema>;

  Result<Answer> operator()(Desk& desk, const std::stop_token& stop) const {
    return desk.sink->DeclaredSchema(stop);
  }
};

struct PrepareSink {
  struct Answer {
    Stage stage;
    bool is_verbatim = false;
  };

  Schema schema;
  std::optional<Origin> origin;

  Result<Answer> operator()(Desk& desk, const std::stop_token& stop) {
    if (origin) desk.origin.may_be_verbatim = origin->may_be_verbatim;
    if (origin && desk.origin.columns.empty()) desk.origin = *std::move(origin);
    ARROW_ASSIGN_OR_RAISE(Stage stage,
                          desk.sink->Prepare(schema, desk.run.emplace(desk.journal), stop));
    return Answer{std::move(stage), desk.origin.is_verbatim};
  }
};

struct PublishSink {
  using Answer = Nothing;
  Stage stage;
  std::vector<Receipt> receipts;

  Result<Answer> operator()(Desk& desk, const std::stop_token& stop) const {
    ARROW_ASSIGN_OR_RAISE(const std::vector<Step> steps, desk.sink->Publish(stage, receipts, stop));
    if (!steps.empty()) return Error("a task has steps to commit; this is a fault in Ladle");
    return Answer();
  }
};

struct LodgedWriting {
  Result<std::unique_ptr<Writer>> operator()(Site& site, const Stage& stage, int split, int attempt,
                                             const std::stop_token& stop) const {
    // No other task writes to it, so its attempts count from 0.
    return site.desk->sink->Open(stage, split, attempt == kTrial ? kTrial : attempt - 1, stop);
  }
};

class SinkStandIn final : public Sink {
 public:
  SinkStandIn(Lodger& lodger, Result<Parcel> making, SinkHooks hooks)
      : lodger_(lodger), making_(std::move(making)), hooks_(std::move(hooks)) {}
  // The task undoes what it has staged before the cluster can end it.
  ~SinkStandIn() override {
    if (is_made_) std::ignore = lodger_.Do(LetGo{.is_sink = true});
  }

  Result<std::optional<Schema>> DeclaredSchema(std::stop_token /*stop*/) override {
    ARROW_RETURN_NOT_OK(Make());
    return lodger_.Do(DeclareSink());
  }

  Result<Stage> Prepare(const Schema& schema, Run& /*run*/, std::stop_token /*stop*/) override {
    ARROW_RETURN_NOT_OK(Make());
    PrepareSink errand = {.schema = schema};
    if (hooks_.origin != nullptr) errand.origin = *hooks_.origin;
    ARROW_ASSIGN_OR_RAISE(auto prepared, lodger_.Do(std::move(errand)));
    if (hooks_.origin != nullptr) hooks_.origin->is_verbatim = prepared.is_verbatim;
    return std::move(prepared.stage);
  }

  Result<std::unique_ptr<Writer>> Open(const Stage&, int, int, std::stop_token) override {
    return NotHere();
  }
  Result<Parcel> Share(const Stage& /*stage*/) override { return Wrap<Writing>(LodgedWriting()); }

  // This errand is the leave to commit, and only one attempt at the task ever gets it.
  Result<std::vector<Step>> Publish(const Stage& stage, std::span<const Receipt> receipts,
                                    std::stop_token stop) override {
    ARROW_RETURN_NOT_OK(CheckStop(stop));
    bool may_have_committed = !hooks_.asks_first;
    const auto answering = [&](Question& question) {
      auto* asked = std::get_if<MayCommit>(&question);
      if (asked == nullptr) return Status::OK();
      ARROW_RETURN_NOT_OK(hooks_.before_commit(*asked));
      may_have_committed = true;
      return Status::OK();
    };
    const Status published =
        lodger_
            .Do(PublishSink{stage, {receipts.begin(), receipts.end()}}, answering,
                /*commits=*/true)
            .status();
    if (lodger_.is_lost() && may_have_committed) {
      return Status::IOError("the task was lost as it committed, so ", stage.location,
                             " may or may not have the rows; look before you run this again");
    }
    ARROW_RETURN_NOT_OK(published);
    return std::vector<Step>();
  }

 private:
  Status Make() {
    if (is_made_) return Status::OK();
    ARROW_RETURN_NOT_OK(making_);
    ARROW_RETURN_NOT_OK(lodger_.Do(MakeSink{*making_}));
    is_made_ = true;
    return Status::OK();
  }

  Lodger& lodger_;
  Result<Parcel> making_;
  SinkHooks hooks_;
  bool is_made_ = false;
};

}  // namespace

std::unique_ptr<Source> StandInSource(Lodger& lodger, Result<Parcel> making) {
  return std::make_unique<SourceStandIn>(lodger, std::move(making));
}

std::unique_ptr<Sink> StandInSink(Lodger& lodger, Result<Parcel> making, SinkHooks hooks) {
  return std::make_unique<SinkStandIn>(lodger, std::move(making), std::move(hooks));
}

}  // namespace ladle
