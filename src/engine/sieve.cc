#include "engine/sieve.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "base/strings.h"
#include "engine/bad_row.h"
#include "values/rejection.h"

namespace ladle {
namespace {

using Group = Rejections::Group;

// They stay in memory until the job ends.
constexpr size_t kMostBytes = size_t{256} << 20;

thread_local Sieve* unclaimed = nullptr;

Status CheckLimits(int64_t rows, size_t bytes, int64_t most) {
  if (rows > most) {
    return Error("more than {} row{} bad, the limit of --max-bad-rows; --check counts them all",
                 most, most == 1 ? " is" : "s are");
  }
  if (bytes <= kMostBytes) return Status::OK();
  return Error("the bad rows take more than the limit of {} MB; --check tells what is wrong",
               kMostBytes >> 20);
}

// What is wrong with one row.
struct Faults {
  const Group* first = nullptr;
  std::vector<const Group*> unread;
};

// Calls `work`, and gives what it rejected.
template <typename Work>
Result<std::vector<Group>> Rejected(Work work) {
  Rejections rejections(Rejections::Grouping::kNone);
  ARROW_RETURN_NOT_OK(work());
  return rejections.Take();
}

}  // namespace

class Sieve::Sifted final : public Reader {
 public:
  Sifted(Sieve& sieve, std::unique_ptr<Reader> reader, Schema columns, Prepare prepare)
      : sieve_(sieve),
        reader_(std::move(reader)),
        columns_(std::move(columns)),
        prepare_(std::move(prepare)) {}

  Result<Batch> Next() override {
    while (true) {
      kept_.clear();
      Batch batch;
      ARROW_ASSIGN_OR_RAISE(const auto unread,
                            Rejected([&] { return reader_->Next().Value(&batch); }));
      if (batch == nullptr) return unread.empty() ? Result<Batch>(nullptr) : unread[0].first;
      ARROW_ASSIGN_OR_RAISE(const auto unfit, Rejected([&] { return Try(batch); }));
      if (unread.empty() && unfit.empty()) return batch;

      std::map<int64_t, Faults> bad;
      for (const std::vector<Group>* groups : {&unread, &unfit}) {
        for (const Group& group : *groups) {
          const int64_t row = RowOf(group.first).value_or(-1);
          if (row < 0 || row >= batch->num_rows()) return group.first.WithDetail(nullptr);
          Faults& faults = bad[row];
          if (faults.first == nullptr) faults.first = &group;
          if (groups == &unread) faults.unread.push_back(&group);
        }
      }
      for (const auto& [row, faults] : bad) ARROW_RETURN_NOT_OK(SetAside(*batch, row, faults));
      if (std::ssize(bad) < batch->num_rows()) return Without(*batch, bad);
    }
  }

  std::string Locate(int64_t row) override {
    return reader_->Locate(kept_.empty() ? row : kept_[row]);
  }

 private:
  Status Try(Batch batch) {
    // The real writer will count its roundings again.
    const Summary::Diversion unheard(sieve_.options_.summary);
    if (prepare_) {
      ARROW_ASSIGN_OR_RAISE(batch, prepare_(std::move(batch)));
    }
    return sieve_.trial_->Write(*batch);
  }

  Status SetAside(const arrow::RecordBatch& batch, int64_t row, const Faults& faults) {
    const std::string place = reader_->Locate(row);
    const std::string& reason = faults.first->first.message();
    if (!AppendBadRow({columns_, batch, row, place, reason, faults.unread}, sieve_.lines_)) {
      return Error("{}: {} (the row cannot be set aside, as a part of it could not be read)", place,
                   reason);
    }
    ++sieve_.rows_;
    const Status told = sieve_.Tell();
    return told.ok() ? told : Error("{}. The last was {}: {}", told.message(), place, reason);
  }

  Result<Batch> Without(const arrow::RecordBatch& batch, const std::map<int64_t, Faults>& bad) {
    arrow::RecordBatchVector runs;
    const auto keep = [&](int64_t begin, int64_t end) {
      if (begin < end) runs.push_back(batch.Slice(begin, end - begin));
      for (int64_t row = begin; row < end; ++row) kept_.push_back(row);
    };
    int64_t begin = 0;
    for (const auto& [row, faults] : bad) keep(std::exchange(begin, row + 1), row);
    keep(begin, batch.num_rows());
    return arrow::ConcatenateRecordBatches(runs);
  }

  Sieve& sieve_;
  std::unique_ptr<Reader> reader_;
  Schema columns_;
  Prepare prepare_;
  std::vector<int64_t> kept_;  // The reader's row for each of the latest batch. Empty for all.
};

Sieve::Sieve(std::unique_ptr<Writer> trial, const Stage& stage, int split,
             const SplitOptions& options)
    : trial_(std::move(trial)), stage_(stage), split_(split), options_(options) {
  unclaimed = this;
}

Sieve::~Sieve() { unclaimed = nullptr; }

Sieve* Sieve::Claim() { return std::exchange(unclaimed, nullptr); }

Result<std::unique_ptr<Reader>> Sieve::Sift(std::unique_ptr<Reader> reader, const Schema& columns,
                                            Prepare prepare) {
  for (const Column& column : columns) {
    if (std::ranges::count(columns, column.name, &Column::name) == 1) continue;
    return Error("two columns are named {}, and bad rows are kept by name; rename one with AS",
                 Shown(column.name));
  }
  // Gives back those of an attempt that failed.
  std::ignore = Tell();
  return std::make_unique<Sifted>(*this, std::move(reader), columns, std::move(prepare));
}

Status Sieve::Tell() const {
  return options_.on_bad_rows ? options_.on_bad_rows(split_, rows_, lines_.size())
                              : CheckLimits(rows_, lines_.size(), stage_.max_bad_rows);
}

std::function<Status(int, int64_t, size_t)> LimitBadRows(int64_t most) {
  struct Totals {
    std::mutex mutex;
    std::map<int, std::pair<int64_t, size_t>> splits;
    int64_t rows = 0;
    size_t bytes = 0;
  };
  return [most, totals = std::make_shared<Totals>()](int split, int64_t rows, size_t bytes) {
    const std::scoped_lock lock(totals->mutex);
    const auto [old_rows, old_bytes] = std::exchange(totals->splits[split], {rows, bytes});
    totals->rows += rows - old_rows;
    totals->bytes = totals->bytes - old_bytes + bytes;
    return CheckLimits(totals->rows, totals->bytes, most);
  };
}

Result<int64_t> CountBadRows(std::span<const Receipt> receipts, int64_t most) {
  int64_t rows = 0;
  size_t bytes = 0;
  for (const Receipt& receipt : receipts) {
    rows += std::ranges::count(receipt.bad_rows, '\n');
    bytes += receipt.bad_rows.size();
  }
  ARROW_RETURN_NOT_OK(CheckLimits(rows, bytes, most));
  return rows;
}

}  // namespace ladle
