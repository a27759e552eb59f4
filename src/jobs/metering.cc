#include "jobs/metering.h"

#include <cmath>
#include <utility>

#include "jobs/run_report.h"

namespace ladle {
namespace {

double Seconds(std::chrono::duration<double> time) { return std::round(time.count() * 1e3) / 1e3; }

std::string Hex(uint64_t checksum) { return fmt::format("{:016x}", checksum); }

void AddChecksums(const Transferred& transferred, Report& transfer) {
  if (transferred.checksums.empty()) return;
  transfer["checksum"] = Hex(transferred.checksums.back());
  for (size_t i = 0; const Column& column : transferred.schema) {
    transfer["columns"].push_back({{"name", column.name},
                                   {"type", TypeName(column)},
                                   {"checksum", Hex(transferred.checksums.at(i++))}});
  }
}

Report WatermarkOf(const JobSpec& spec, const std::optional<Increment>& increment) {
  if (!increment) return nullptr;
  const IncrementalSpec* typed = spec.Incremental();
  const std::optional<std::string> before = typed != nullptr ? typed->last_value : std::nullopt;
  const std::optional<std::string> after =
      increment->has_news && increment->watermark ? increment->watermark : before;
  return {{"column", typed != nullptr ? Report(typed->column) : nullptr},
          {"before", OrNull(before)},
          {"after", OrNull(after)}};
}

}  // namespace

void Metering::Follow(TransferOptions& options) {
  Set(0, 0);
  publishing_since_.reset();
  options.on_begin = [this] {
    if (!moving_since_) moving_since_ = Clock::now();
    if (!meter_.has_begun.exchange(true) && meter_.on_begin) meter_.on_begin();
  };
  options.on_progress = [this, show = options.on_progress](const Progress& progress) {
    Set(progress.rows, progress.estimated_rows.value_or(0));
    if (show) show(progress);
  };
  options.on_publish = [this](int64_t rows) {
    Set(rows, rows);
    publishing_since_ = Clock::now();
    meter_.may_have_published = true;
  };
}

void Metering::Finish(const JobSpec& spec, const Result<JobResult>& result) {
  const Clock::time_point end = Clock::now();
  const Clock::time_point moving = moving_since_.value_or(end);
  const Clock::time_point publishing = publishing_since_.value_or(end);
  const JobResult done = result.ValueOr(JobResult());
  const Transferred& transferred = done.transferred;
  const int64_t rows = done.RowsRead(spec);
  Report transfer = {{"table", OrNull(spec.TableName())},
                     {"directory", done.directory ? Report(done.directory->url) : nullptr},
                     {"outcome", OutcomeOf(result.status())},
                     {"error", OrNull(result.status().message())},
                     {"rows", rows},
                     {"bytes", transferred.bytes},
                     {"bad_rows", transferred.bad_rows},
                     {"bad_rows_file", OrNull(transferred.bad_rows_file)},
                     {"watermark", WatermarkOf(spec, transferred.increment)},
                     {"seconds",
                      {{"planning", Seconds(moving - start_)},
                       {"moving", Seconds(publishing - moving)},
                       {"publishing", Seconds(end - publishing)}}},
                     {"notes", done.summary}};
  AddChecksums(transferred, transfer);
  meter_.rows_published += rows;
  meter_.bytes_published += transferred.bytes;
  const std::scoped_lock lock(meter_.mutex);
  meter_.transfers.push_back(TextOf(transfer, /*indent=*/-1));
}

void Metering::Set(int64_t read, int64_t expected) {
  meter_.rows_read += read - std::exchange(read_, read);
  meter_.rows_expected += expected - std::exchange(expected_, expected);
}

}  // namespace ladle
