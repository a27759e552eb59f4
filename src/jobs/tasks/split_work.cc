#include "jobs/tasks/split_work.h"

#include <algorithm>

#include "engine/threads.h"
#include "fs/carried.h"
#include "jobs/tasks/desk.h"

namespace ladle {
namespace {

Status OnlyTheCoordinator() {
  return Error("a task tried to plan or to publish; this is a fault in Ladle");
}

// Both keep the Site that their recipes are in.
class SitedReader final : public Reader {
 public:
  explicit SitedReader(Site site) : site_(std::move(site)) {}

  Status Open(const Parcel& reading, const std::stop_token& stop) {
    return Unwrap<Reading>(reading, site_, stop).Value(&inner_);
  }
  Result<Batch> Next() override { return inner_->Next(); }
  std::string Locate(int64_t row) override { return inner_->Locate(row); }

 private:
  Site site_;
  std::unique_ptr<Reader> inner_;
};

class SitedWriter final : public Writer {
 public:
  SitedWriter(Site site, const Stage& stage) : site_(std::move(site)), stage_(stage) {}

  Status Open(const Parcel& writing, int split, int attempt, const std::stop_token& stop) {
    return Unwrap<Writing>(writing, site_, stage_, split, attempt, stop).Value(&inner_);
  }
  Status Write(const arrow::RecordBatch& batch) override { return inner_->Write(batch); }
  Result<Receipt> Finish() override {
    if (stage_.staging == Stage::Staging::kMingled)
      ARROW_RETURN_NOT_OK(site_.desk->ask(MayFinish()));
    return inner_->Finish();
  }

 private:
  Site site_;
  const Stage& stage_;
  std::unique_ptr<Writer> inner_;
};

// The ends of a transfer, as far as running its splits takes them.
class JoinedEnds final : public Source, public Sink, public Snapshot {
 public:
  JoinedEnds(const SplitWork& work, const Site& site) : work_(work), site_(site) {}

  Result<std::unique_ptr<Reader>> Read(const Split& split, std::stop_token stop) override {
    const auto own = std::ranges::lower_bound(work_.splits, split.index, {}, &Split::index);
    auto reader = std::make_unique<SitedReader>(site_);
    ARROW_RETURN_NOT_OK(reader->Open(work_.readings[own - work_.splits.begin()], stop));
    return reader;
  }

  Result<std::unique_ptr<Writer>> Open(const Stage& stage, int split, int attempt,
                                       std::stop_token stop) override {
    auto writer = std::make_unique<SitedWriter>(site_, stage);
    ARROW_RETURN_NOT_OK(writer->Open(work_.writing, split, attempt, stop));
    return writer;
  }

  const Schema& schema() const override { return work_.stage.schema; }
  Result<std::vector<Split>> Divide(int) override { return OnlyTheCoordinator(); }
  Result<std::unique_ptr<Snapshot>> Pin(const PinRequest&) override { return OnlyTheCoordinator(); }
  Result<Stage> Prepare(const Schema&, Run&, std::stop_token) override {
    return OnlyTheCoordinator();
  }
  Result<std::vector<Step>> Publish(const Stage&, std::span<const Receipt>,
                                    std::stop_token) override {
    return OnlyTheCoordinator();
  }

 private:
  const SplitWork& work_;
  const Site& site_;
};

}  // namespace

Result<SplitWork> SplitWork::For(const PlannedTransfer& plan) {
  SplitWork work = {.stage = plan.stage,
                    .sets_rows_aside = plan.each.on_bad_rows != nullptr,
                    .attempt = plan.each.attempt + 1};
  if (plan.each.summed != nullptr) work.summed = *plan.each.summed;
  ARROW_ASSIGN_OR_RAISE(work.writing, plan.sink.Share(plan.stage));
  return work;
}

Status SplitWork::Add(std::span<const Split> parts, Source& source) {
  splits.push_back(parts.front());
  ARROW_ASSIGN_OR_RAISE(readings.emplace_back(), ShareInTurn(source, parts));
  return Status::OK();
}

Result<SplitWork::Answer> SplitWork::operator()(Desk& desk, const std::stop_token& stop) const {
  SplitOptions each = {.attempt = attempt,
                       .summary = desk.site.summary.get(),
                       .summed = summed ? &*summed : nullptr};
  if (sets_rows_aside) {
    each.on_bad_rows = [&](int split, int64_t rows, size_t bytes) {
      return desk.ask(BadRows{split, rows, bytes}).status();
    };
  }
  JoinedEnds ends(*this, desk.site);
  Result<Answer> receipts = RunOnThreads({.source = ends,
                                          .sink = ends,
                                          .snapshot = ends,
                                          .stage = stage,
                                          .splits = splits,
                                          .most_at_once = most_at_once,
                                          .each = each,
                                          .stop = stop,
                                          .on_rows = [&](int64_t rows) { desk.rows = rows; }});
  // What other threads have said counts only with a receipt, too.
  Receipt dropped;
  Receipt& first = receipts.ok() && !receipts->empty() ? receipts->front() : dropped;
  desk.site.summary->MoveTo(first.notes, first.counts);

  const std::vector<Location> made = TakeMadePlaces();
  const Status kept = receipts.ok() ? desk.ask(MayKeep()).status() : receipts.status();
  if (kept.ok()) return receipts;
  for (const Location& place : made | std::views::reverse) {
    if (!place.Remove().ok()) break;
  }
  return kept;
}

Status AnswerFor(const PlannedTransfer& plan, const Pace& pace, const Question& question) {
  if (const auto* charge = std::get_if<Charge>(&question)) return pace(charge->amount, plan.stop);
  if (const auto* bad = std::get_if<BadRows>(&question))
    return plan.each.on_bad_rows(bad->split, bad->rows, bad->bytes);
  return Status::OK();
}

}  // namespace ladle
