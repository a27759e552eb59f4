// Every job is a Source, a Sink, and record batches between them.
//
// The coordinator pins, divides, prepares and publishes. A worker needs only a Split and a Stage to
// return a Receipt, and those three are plain values: no pointers, handles or secrets. Only the
// connector that wrote one of their strings looks inside it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "base/status.h"
#include "engine/run.h"
#include "values/batch.h"
#include "values/type.h"

namespace ladle {

// The rows of one output file.
struct Split {
  int index = 0;
  std::string snapshot;
  std::vector<std::string> ranges;  // With none, the split is empty.
  // Whether, after a failure, reading it again gives the same rows or fails.
  bool is_repeatable = false;
};

// What a Sink will do, in words for a dry run.
struct Intention {
  std::string target;  // "table orders: the rows are inserted"
  // The target's column for each one that is written, if those are not the Stage's.
  Schema columns;
  std::vector<std::string> statements;
};

struct Stage {
  // What becomes of the rows of one attempt at a split.
  enum class Staging {
    kMingled,  // They join those of others, as in a transaction, so there is no second attempt.
    kApart,    // Only those of the receipts are published.
    kLasting,  // And a later process that takes over the Run, and prepares alike, can do that.
  };

  std::string run_id;
  std::string location;
  Schema schema;
  Intention intention = {};
  // How many splits may be written at once, if each writer takes much memory.
  std::optional<int> most_writers = {};
  Staging staging = Staging::kMingled;
  // With kLasting, what shapes the files besides the command and `schema`, such as a table's
  // format.
  std::string layout = {};
  // The engine sets these two.
  int64_t max_bad_rows = 0;
  Schema source_columns = {};  // Those of the batches that writers are given.
};

struct Receipt {
  int split = 0;
  int64_t rows = 0;
  int64_t bytes = 0;
  std::string staged;
  std::vector<uint64_t> checksums = {};  // The engine adds them, if asked. See checksums.h.
  // What the attempt added to the job's summary. The engine holds it back until the end.
  std::vector<std::string> notes = {};
  std::map<std::string, int64_t> counts = {};
  // The rows that the engine set aside, which `rows` does not count: a line for each.
  std::string bad_rows = {};
};

// Tells another process of this program how to do one thing. Unlike those above, it may hold
// secrets. See parcel.h.
struct Parcel {
  std::string kind;
  std::string bytes;
};

// Reads one split, on one thread.
class Reader {
 public:
  virtual ~Reader() = default;

  // Null at the end. Drop each batch before asking for the next, so its buffers are used again.
  virtual Result<Batch> Next() = 0;

  // Names a row of the latest batch for a message: "part-m-00002 line 918", "row with id = 7".
  // That is the batch that Next() was making, if it failed about a row. May be slow.
  virtual std::string Locate(int64_t row) = 0;
};

// Which rows an incremental read takes.
struct Increment {
  // The check column and its bounds, as SQL for the log. A bound may be empty.
  std::string column;
  std::string lower;
  std::string upper;
  // The last value for the next run, if there is one to tell.
  std::optional<std::string> watermark;
  // If not, the job ends here, and neither its target nor the watermark changes.
  bool has_news = true;
  std::string condition = {};  // The SQL that picks the rows.
};

// What a later process needs in order to go on with the splits of a snapshot.
struct Bookmark {
  // Why none can, and what to do. If this is set, the rest is not.
  std::string obstacle;
  // Must be the same then: a line for each file, say, with its name before a tab.
  std::string input = {};
  // What the user must be told if the rest is read at another point in time. May be empty.
  std::string caveat = {};
};

// One point in time, held until destroyed.
class Snapshot {
 public:
  virtual ~Snapshot() = default;

  virtual const Schema& schema() const = 0;

  // Every row is in exactly one split. Their indexes count from 0. A database gives just `wanted`
  // splits, as that is the number of part files; other sources may give more or fewer.
  virtual Result<std::vector<Split>> Divide(int wanted) = 0;

  // How many splits that have ranges can be read at once, if fewer than PinRequest::readers.
  virtual std::optional<int> most_readers() const { return std::nullopt; }

  // Nothing unless the read is incremental.
  virtual std::optional<Increment> increment() const { return std::nullopt; }

  // A guess, for the progress bar.
  virtual std::optional<int64_t> EstimateRows() { return std::nullopt; }

  // How many rows there are, found out without the splits. No reader may be at work. Nothing if
  // only reading them can tell.
  virtual Result<std::optional<int64_t>> CountRows() { return std::nullopt; }

  // In place of Divide(), for a job that is to lose little if it is cut off.
  virtual Result<std::vector<Split>> DivideFinely(int readers) { return Divide(readers); }

  virtual Bookmark Mark() const { return {.obstacle = "its source cannot be read in pieces"}; }

  // In place of Divide(): makes the splits of an earlier process its own.
  virtual void Adopt(std::span<Split> /*splits*/) {}

  // For a dry run: "table orders"; and the SQL, or the piece of a file, of each range of a split.
  virtual std::string Name() const { return "the source"; }
  virtual std::vector<std::string> Describe(const Split& split) const { return split.ranges; }
};

struct PinRequest {
  // The most splits that will be read at once.
  int readers = 1;
  // What a Source with no schema of its own, such as text files, takes its columns from.
  std::optional<Schema> sink_schema;
  std::stop_token stop;
  // Whether to prefer splits that a later snapshot can adopt, though others may be faster.
  bool for_resuming = false;
  // That of the run which is resumed, whose bounds hold again.
  std::optional<Increment> increment = {};
  // Whether other processes will do the reading, so that little need be held here.
  bool for_tasks = false;
};

class Source {
 public:
  virtual ~Source() = default;

  virtual Result<std::unique_ptr<Snapshot>> Pin(const PinRequest& request) = 0;

  // Thread-safe. Fails if the split's snapshot is gone; it never reads newer rows instead.
  // A reader that is waiting for a server gives up soon after `stop` is requested.
  virtual Result<std::unique_ptr<Reader>> Read(const Split& split, std::stop_token stop) = 0;

  // How a task does the same: a parcel of Reading. Thread-safe. NotImplemented says why none can.
  virtual Result<Parcel> Share(const Split& /*split*/) {
    return Status::NotImplemented("only this machine can read its source");
  }
};

// One attempt at one split, on one thread. Destroying it before Finish() abandons the attempt.
class Writer {
 public:
  virtual ~Writer() = default;

  // Does not keep the batch's buffers. Refuses values through Reject() of values/rejection.h.
  virtual Status Write(const arrow::RecordBatch& batch) = 0;

  // How much has gone to its file so far. Only a writer of text tells.
  virtual Result<int64_t> BytesWritten() const { return 0; }

  // The rows are now staged, and still invisible.
  virtual Result<Receipt> Finish() = 0;
};

// In place of an attempt's number, asks for a Writer that refuses just what the others would, as
// each row comes, and keeps nothing. It waits for no other, and is never finished.
inline constexpr int kTrial = -1;

// Serves one run. Whatever it staged and did not publish is undone by its destructor, or by the
// steps that it gave to Run::CleanUpWith().
class Sink {
 public:
  virtual ~Sink() = default;

  // The columns of a target that exists already, in the order that rows should have.
  virtual Result<std::optional<Schema>> DeclaredSchema(std::stop_token /*stop*/) {
    return std::nullopt;
  }

  // Refuses a schema or a target that cannot work. Leaves the target's data alone.
  virtual Result<Stage> Prepare(const Schema& schema, Run& run, std::stop_token stop) = 0;

  // Thread-safe. Splits are opened in the order of their indexes, so a writer may wait for those
  // before it. Attempts never share output.
  virtual Result<std::unique_ptr<Writer>> Open(const Stage& stage, int split, int attempt,
                                               std::stop_token stop) = 0;

  // How a task does the same: a parcel of Writing. Its attempts count from 1, and may run at once
  // or outlive the run. NotImplemented says why none can.
  virtual Result<Parcel> Share(const Stage& /*stage*/) {
    return Status::NotImplemented("only this machine can write its target");
  }

  // With Staging::kLasting, the URLs of the files and directories that publishing it will need.
  virtual std::vector<std::string> StagedFiles(const Receipt& /*receipt*/) const { return {}; }

  // Takes one receipt for each split, in order. Returns the steps that make just that data
  // visible, for the caller to commit together with its own. A database, which has a commit of its
  // own, sends it here and returns none.
  virtual Result<std::vector<Step>> Publish(const Stage& stage, std::span<const Receipt> receipts,
                                            std::stop_token stop) = 0;
};

}  // namespace ladle
