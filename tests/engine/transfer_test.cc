#include "engine/transfer.h"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <numeric>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "engine/failures.h"
#include "tests/support/home.h"
#include "tests/support/status.h"
#include "values/rules.h"

namespace ladle {
namespace {

using testing::HasSubstr;

const Schema kSchema = {{.name = "n", .type = Type::Of(Kind::kInt32)}};

using Hook = std::function<Status(int split, const std::stop_token&)>;

Status WaitForStop(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait(lock, stop, [] { return false; });
  return Status::Cancelled("interrupted");
}

// Split i has rows[i] rows, one to a batch. The hooks run before each batch is read and written.
struct Script {
  std::vector<int> rows = {2, 2, 2};
  std::optional<int> most_readers;
  std::optional<int> most_writers;
  Hook on_read = [](int, const std::stop_token&) { return Status::OK(); };
  Hook on_write = on_read;
  int rows_dropped = 0;
  bool is_repeatable = false;
  Stage::Staging staging = Stage::Staging::kApart;
  std::optional<Increment> increment;
  std::vector<Step> steps;

  std::atomic<int> readers = 0;
  std::atomic<bool> too_many_readers = false;
  std::optional<std::vector<Receipt>> published;
};

class ScriptedReader final : public Reader {
 public:
  ScriptedReader(Script& script, int split, std::stop_token stop)
      : script_(script), split_(split), stop_(std::move(stop)) {
    if (++script_.readers >
        std::min(script_.most_readers.value_or(1000), script_.most_writers.value_or(1000)))
      script_.too_many_readers = true;
  }
  ~ScriptedReader() override { --script_.readers; }

  Result<Batch> Next() override {
    ARROW_RETURN_NOT_OK(script_.on_read(split_, stop_));
    if (read_++ == script_.rows[split_]) return nullptr;
    builder_.Start(1);
    builder_[0].Set(0, read_);
    return builder_.Finish(1);
  }
  std::string Locate(int64_t row) override {
    return fmt::format("split {} line {}", split_, read_ + row);
  }

 private:
  Script& script_;
  int split_;
  std::stop_token stop_;
  int read_ = 0;
  BatchBuilder builder_{kSchema};
};

struct ScriptedSnapshot final : Snapshot {
  explicit ScriptedSnapshot(Script& given) : script(given) {}

  const Schema& schema() const override { return kSchema; }
  std::optional<int> most_readers() const override { return script.most_readers; }
  std::optional<Increment> increment() const override { return script.increment; }
  std::optional<int64_t> EstimateRows() override { return 77; }
  Result<std::vector<Split>> Divide(int /*wanted*/) override {
    std::vector<Split> splits(script.rows.size());
    for (int i = 0; Split& split : splits)
      split = {.index = i++, .is_repeatable = script.is_repeatable};
    return splits;
  }

  Script& script;
};

struct CountingWriter final : Writer {
  Status Write(const arrow::RecordBatch& batch) override {
    rows += batch.num_rows();
    return hook();
  }
  Result<Receipt> Finish() override { return Receipt{.rows = rows, .bytes = rows * 10}; }

  std::function<Status()> hook;
  int64_t rows = 0;
};

struct Job final : Script, Source, Sink {
  Result<std::unique_ptr<Snapshot>> Pin(const PinRequest& /*request*/) override {
    return std::make_unique<ScriptedSnapshot>(*this);
  }
  Result<std::unique_ptr<Reader>> Read(const Split& split, std::stop_token stop) override {
    return std::make_unique<ScriptedReader>(*this, split.index, stop);
  }
  Result<Stage> Prepare(const Schema& /*schema*/, Run& /*run*/, std::stop_token /*stop*/) override {
    return Stage{.most_writers = most_writers, .staging = staging};
  }
  Result<std::unique_ptr<Writer>> Open(const Stage& /*stage*/, int split, int /*attempt*/,
                                       std::stop_token stop) override {
    auto writer = std::make_unique<CountingWriter>();
    writer->hook = [this, split, stop] { return on_write(split, stop); };
    writer->rows = -rows_dropped;
    return writer;
  }
  Result<std::vector<Step>> Publish(const Stage& /*stage*/, std::span<const Receipt> receipts,
                                    std::stop_token /*stop*/) override {
    published.emplace(receipts.begin(), receipts.end());
    return steps;
  }

  Result<Transferred> Make(const TransferOptions& options = {.splits = 3}) {
    Run run(journal);
    return Transfer(*this, *this, run, options);
  }

  Journal journal;
};

RC_GTEST_PROP(Transfer, PublishesOneReceiptForEachSplitInOrder, ()) {
  Job job;
  job.rows = *rc::gen::container<std::vector<int>>(rc::gen::inRange(0, 5));
  const int threads = *rc::gen::inRange(1, 6);
  job.most_readers = *rc::gen::inRange(1, threads + 1);
  job.most_writers = *rc::gen::inRange(1, threads + 1);
  const Transferred transferred = Must(job.Make({.splits = threads}));
  RC_ASSERT(transferred.rows == std::reduce(job.rows.begin(), job.rows.end()));
  RC_ASSERT(transferred.bytes == transferred.rows * 10);
  RC_ASSERT(!job.too_many_readers.load());
  RC_ASSERT(job.published->size() == job.rows.size());
  for (int i = 0; i < std::ssize(job.rows); ++i) {
    RC_ASSERT((*job.published)[i].split == i);
    RC_ASSERT((*job.published)[i].rows == job.rows[i]);
  }
}

TEST(Transfer, AFailingSplitStopsTheOthersAndIsTheOneReported) {
  Job job;
  job.on_read = [](int split, const std::stop_token& stop) {
    return split == 2 ? Transient(Error("deadlock")) : WaitForStop(stop);
  };
  const Status status = job.Make().status();
  EXPECT_EQ(FailureOf(status), "deadlock");
  EXPECT_TRUE(IsTransient(status));
  EXPECT_FALSE(job.published);
}

TEST(Transfer, DoesASplitAgainAndCountsItOnce) {
  Job job;
  job.is_repeatable = true;
  Summary summary;
  int writes = 0;
  job.on_write = [&](int /*split*/, const std::stop_token&) {
    summary.Count("Written", 1);
    return ++writes == 2 ? Transient(Error("cut")) : Status::OK();
  };
  int64_t shown = 0;
  const auto on_progress = [&](const Progress& progress) { shown = progress.rows; };
  EXPECT_EQ(Must(job.Make({.on_progress = on_progress, .summary = &summary})).rows, 6);
  EXPECT_EQ(shown, 6);
  EXPECT_THAT(summary.TakeLines(), testing::ElementsAre(HasSubstr("Split 0 failed"), "Written: 6"));
}

TEST(Transfer, DoesNoSplitAgainThatCouldNotComeOutRight) {
  const auto reads_until = [](const Status& failure, Stage::Staging staging) {
    Job job;
    job.is_repeatable = true;
    job.staging = staging;
    int reads = 0;
    job.on_read = [&](int /*split*/, const std::stop_token&) {
      ++reads;
      return failure;
    };
    EXPECT_EQ(FailureOf(job.Make({})), "cut");
    return reads;
  };
  EXPECT_EQ(reads_until(Transient(Error("cut")), Stage::Staging::kApart), 4);
  EXPECT_EQ(reads_until(Transient(Error("cut")), Stage::Staging::kMingled), 1);
  EXPECT_EQ(reads_until(SnapshotIsGone(Error("cut")), Stage::Staging::kApart), 1);
  EXPECT_EQ(reads_until(Error("cut"), Stage::Staging::kApart), 1);
}

TEST(Transfer, AsksTheReaderWhereARefusedRowCameFrom) {
  Job job;
  job.on_write = [](int split, const std::stop_token&) {
    return split != 1 ? Status::OK() : Refuse({.column = "n", .value = "1", .problem = "is odd"});
  };
  EXPECT_EQ(FailureOf(job.Make()), "split 1 line 1: column n: \"1\" is odd");
  EXPECT_FALSE(job.published);
}

TEST(Transfer, RefusesAReceiptForFewerRowsThanWereRead) {
  Job job;
  job.rows_dropped = 1;
  EXPECT_THAT(FailureOf(job.Make()), HasSubstr("read 2 rows but staged 1"));
  EXPECT_FALSE(job.published);
}

TEST(Transfer, TurnsAWorkersExceptionIntoAFailure) {
  Job job;
  job.on_read = [](int, const std::stop_token&) -> Status { throw std::bad_alloc(); };
  EXPECT_EQ(FailureOf(job.Make()), "out of memory");
  job.on_read = [](int, const std::stop_token&) -> Status { throw std::length_error("too long"); };
  EXPECT_EQ(FailureOf(job.Make()), "too long");
  EXPECT_FALSE(job.published);
}

TEST(Transfer, ReportsProgressWhileItWaitsAndCanBeStopped) {
  Job job;
  job.on_read = [](int split, const std::stop_token& stop) {
    return split == 0 ? Status::OK() : WaitForStop(stop);
  };
  const std::stop_source stop;
  const auto on_progress = [&](const Progress& progress) {
    EXPECT_EQ(progress.estimated_rows, 77);
    if (progress.rows == 2) stop.request_stop();
  };
  EXPECT_TRUE(job.Make({3, on_progress, stop.get_token(), nullptr}).status().IsCancelled());
  EXPECT_FALSE(job.published);
}

class Watermark : public testing::Test {
 protected:
  Watermark() {
    std::filesystem::create_directory(scratch_.home());
    store_ = Must(Store::Open(scratch_.home()));
    job_.journal.store = store_.get();
    job_.journal.handlers["note"] = {
        [](const nlohmann::json& text) { return text == "bad" ? Error("refused") : Status::OK(); },
        [this](const nlohmann::json& text) {
          applied_.push_back(text);
          return Status::OK();
        }};
    job_.steps = {{"note", "rows"}};
  }

  Result<Transferred> Make(const Increment& increment) {
    job_.increment = increment;
    return job_.Make({.save_watermark = [](const std::string& watermark) {
      return std::vector<Step>{{"note", watermark}};
    }});
  }

  ScratchHome scratch_;
  std::unique_ptr<Store> store_;
  Job job_;
  std::vector<std::string> applied_;
};

TEST_F(Watermark, FollowsTheRowsInTheirCommit) {
  EXPECT_EQ(Must(Make({.watermark = "7"})).increment->watermark, "7");
  EXPECT_THAT(applied_, testing::ElementsAre("rows", "7"));
}

TEST_F(Watermark, MovesWithTheRowsOrNotAtAll) {
  EXPECT_EQ(FailureOf(Make({.watermark = "bad"})), "refused");
  job_.steps = {{"note", "bad"}};
  EXPECT_EQ(FailureOf(Make({.watermark = "7"})), "refused");
  EXPECT_THAT(applied_, testing::IsEmpty());
}

TEST_F(Watermark, StaysAndLeavesTheSinkAloneWhenNothingIsNew) {
  EXPECT_TRUE(Must(Make({.watermark = "7", .has_news = false})).was_skipped());
  EXPECT_FALSE(job_.published);
  EXPECT_THAT(applied_, testing::IsEmpty());
}

}  // namespace
}  // namespace ladle
