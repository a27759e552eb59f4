#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>

#include "base/status.h"
#include "base/summary.h"
#include "engine/connector.h"
#include "engine/findings.h"
#include "engine/run.h"

namespace ladle {

class Resumption;

struct Progress {
  int64_t rows = 0;
  std::optional<int64_t> estimated_rows;
};

// The steps that keep a watermark. They are committed together with the Sink's, and after them.
using SaveWatermark = std::function<Result<std::vector<Step>>(const std::string& watermark)>;

// How to make one attempt at a split.
struct SplitOptions {
  int attempt = 0;
  std::stop_token stop = {};
  std::function<void(int64_t rows)> on_rows = [](int64_t) {};  // Gets the size of each batch.
  Findings* findings = nullptr;                                // Those of a check.
  // That of the connectors' Rules. What the attempt adds to it goes into the receipt instead.
  const Summary* summary = nullptr;
  // Gets what the attempt has set aside so far, and fails if all splits together have too much.
  std::function<Status(int split, int64_t rows, size_t bytes)> on_bad_rows = {};
  const Schema* summed = nullptr;  // The Source's columns, if the receipt is to have checksums.
};

// A transfer that is about to read its first row.
struct PlannedTransfer {
  Source& source;
  Sink& sink;
  Snapshot& snapshot;
  const Stage& stage;
  // Those that are still to do, in order. In a resumed job some indexes are missing.
  std::span<const Split> splits;
  int most_at_once = 1;
  // What each attempt's options start from. A split's attempts are numbered on from `each.attempt`.
  SplitOptions each;
  std::stop_token stop;
  // To be called a few times a second on the caller's thread, with the rows of the attempts that
  // have succeeded or are at work.
  std::function<void(int64_t rows)> on_rows;
  // To be called once for each split, on any thread, as soon as its receipt is settled. May be
  // slow.
  std::function<void(const Receipt&)> on_receipt = [](const Receipt&) {};
};

// Gives a receipt for each of the plan's splits, in their order. After a transient failure the job
// starts over.
using RunSplits = std::function<Result<std::vector<Receipt>>(const PlannedTransfer&)>;

struct TransferOptions {
  // How many splits to ask for, and the most to run at once.
  int splits = 1;
  // Called a few times a second, on the caller's thread. May be empty.
  std::function<void(const Progress&)> on_progress;
  std::stop_token stop;
  SaveWatermark save_watermark;  // May be empty.
  // Gets the number of rows that are staged, and can stop them from being published. May be empty.
  std::function<Status(Snapshot&, int64_t rows)> validate = {};
  // Called before the first row is read; and with the number of rows, before anything is published.
  std::function<void()> on_begin = [] {};
  std::function<void(int64_t rows)> on_publish = [](int64_t) {};
  // That of the connectors' Rules. May be null if no split is ever done twice.
  Summary* summary = nullptr;
  bool takes_checksums = false;
  RunSplits run_splits = {};  // If empty, threads of this process do it.
  int64_t max_bad_rows = 0;
  // Makes the receipts' bad rows durable, before anything is published, and says where they are.
  std::function<Result<std::string>(const Schema&, std::span<const Receipt>)> keep_bad_rows = {};
  Resumption* resumption = nullptr;  // May be null.
  bool for_tasks = false;            // As in PinRequest.
};

struct Transferred {
  int64_t rows = 0;
  int64_t bytes = 0;
  Schema schema;  // The Source's.
  std::optional<Increment> increment;
  std::vector<uint64_t> checksums = {};  // If they were asked for. See checksums.h.
  int64_t bad_rows = 0;                  // They were set aside, and are not among `rows`.
  std::string bad_rows_file = {};

  bool was_done = false;  // By the run that was to be resumed.

  // Whether that is so, or an incremental read found nothing. The Sink was then not used.
  bool was_skipped() const { return was_done || (increment && !increment->has_news); }
};

// Moves every row of `source` into `sink`, or none.
Result<Transferred> Transfer(Source& source, Sink& sink, Run& run, const TransferOptions& options);

// Puts the place of its row before a failure that is about one of `reader`'s latest batch.
Status Located(Reader& reader, const Status& status);

// What a transfer would do.
struct Rehearsal {
  std::string source;
  Schema columns;
  std::optional<int64_t> estimated_rows;
  std::vector<std::vector<std::string>> splits;  // As Snapshot::Describe().
  Intention intention;                           // With its columns.
  std::optional<Increment> increment;

  // The rest is set only if the rows were read.
  std::optional<int64_t> rows;
  int64_t refused_rows = 0;
  int64_t max_bad_rows = 0;  // So many of them would be set aside.
  std::vector<Finding> findings;
  Status stopped;  // Why not all were read.
};

// Does all that Transfer() does up to the first row, or with `read_rows` up to publishing. It then
// goes on past the values that Transfer() would refuse. `run` must be a rehearsal.
Result<Rehearsal> Rehearse(Source& source, Sink& sink, Run& run, const TransferOptions& options,
                           bool read_rows);

// All that a worker does.
Result<Receipt> RunSplit(Source& source, Sink& sink, const Split& split, const Stage& stage,
                         const SplitOptions& options);

}  // namespace ladle
