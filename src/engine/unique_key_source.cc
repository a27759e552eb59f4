#include "engine/unique_key_source.h"

#include <mutex>
#include <utility>

#include "engine/merge_key.h"
#include "engine/parcel.h"
#include "engine/sorter.h"

namespace ladle {
namespace {

// The keys of all splits. Thread-safe.
class KeySet {
 public:
  KeySet(const MergeSpec& spec, Column key, std::stop_token stop)
      : spec_(spec),
        key_(std::move(key)),
        // Unlike a merge, this shares the job's memory with several writers.
        sorter_(MakeSorter(spec.scratch, spec.memory_bytes / 2, std::move(stop))) {}

  KeyPrinter MakePrinter() const { return {key_, spec_.key_break_replacement}; }
  const Column& key() const { return key_; }
  size_t open_splits() const { return open_splits_; }
  void ExpectSplits(size_t count) { open_splits_ = count; }

  Status Add(const ColumnView& column, std::span<const std::string_view> keys) {
    size_t bytes = 0;
    for (const std::string_view key : keys) bytes += SortRecord::kHeaderBytes + key.size();
    const std::scoped_lock lock(mutex_);
    ARROW_ASSIGN_OR_RAISE(char* out, sorter_->Reserve(bytes));
    for (int64_t row = 0; const std::string_view key : keys) {
      const SortRecord record(out);
      out = SortRecord::Start(out, key, /*value_bytes=*/0);
      // Only a check gets this far with a row that has no key.
      if (!column.IsNull(row++)) sorter_->Add(record);
    }
    return Status::OK();
  }

  Status EndSplit() {
    const std::scoped_lock lock(mutex_);
    if (--open_splits_ > 0) return Status::OK();
    std::optional<std::string> previous;
    while (true) {
      ARROW_ASSIGN_OR_RAISE(const SortRecord record, sorter_->Next());
      if (!record) return Status::OK();
      if (previous == record.key()) return RepeatedKey(spec_.new_name, key_, record.key());
      previous = record.key();
    }
  }

 private:
  MergeSpec spec_;
  Column key_;
  std::mutex mutex_;
  std::unique_ptr<Sorter> sorter_;
  size_t open_splits_ = 0;
};

class NotingReader final : public Reader {
 public:
  NotingReader(std::unique_ptr<Reader> inner, int key, KeySet& keys)
      : inner_(std::move(inner)), key_(key), keys_(keys), printer_(keys.MakePrinter()) {}

  Result<Batch> Next() override {
    ARROW_ASSIGN_OR_RAISE(Batch batch, inner_->Next());
    if (batch == nullptr) {
      ARROW_RETURN_NOT_OK(keys_.EndSplit());
      return batch;
    }
    const ColumnView column(*batch->column_data(key_));
    ARROW_ASSIGN_OR_RAISE(const auto texts, printer_.Print(column));
    ARROW_RETURN_NOT_OK(keys_.Add(column, texts));
    return batch;
  }

  std::string Locate(int64_t row) override { return inner_->Locate(row); }

 private:
  std::unique_ptr<Reader> inner_;
  int key_;
  KeySet& keys_;
  KeyPrinter printer_;
};

class CountingSnapshot final : public Snapshot {
 public:
  CountingSnapshot(std::unique_ptr<Snapshot> inner, KeySet& keys)
      : inner_(std::move(inner)), keys_(keys) {}

  Result<std::vector<Split>> Divide(int wanted) override {
    ARROW_ASSIGN_OR_RAISE(std::vector<Split> splits, inner_->Divide(wanted));
    keys_.ExpectSplits(splits.size());
    // The keys of a failed attempt would seem to be there twice.
    for (Split& split : splits) split.is_repeatable = false;
    return splits;
  }

  const Schema& schema() const override { return inner_->schema(); }
  std::optional<int> most_readers() const override { return inner_->most_readers(); }
  std::optional<Increment> increment() const override { return inner_->increment(); }
  std::optional<int64_t> EstimateRows() override { return inner_->EstimateRows(); }
  std::string Name() const override { return inner_->Name(); }
  std::vector<std::string> Describe(const Split& split) const override {
    return inner_->Describe(split);
  }

 private:
  std::unique_ptr<Snapshot> inner_;
  KeySet& keys_;
};

// One task reads all the splits, and does nothing else.
struct NotingReading {
  Parcel inner;
  std::string new_name;
  std::optional<std::string> key_break_replacement;
  int key = 0;
  Column column;
  size_t splits = 0;

  Result<std::unique_ptr<Reader>> operator()(Site& site, const std::stop_token& stop) const {
    std::call_once(site.common->is_made, [&] {
      const MergeSpec spec = {.new_name = new_name,
                              .scratch = site.scratch,
                              .key_break_replacement = key_break_replacement};
      const auto keys = std::make_shared<KeySet>(spec, column, stop);
      keys->ExpectSplits(splits);
      site.common->value = keys;
    });
    ARROW_ASSIGN_OR_RAISE(auto reader, Unwrap<Reading>(inner, site, stop));
    return std::make_unique<NotingReader>(std::move(reader), key,
                                          *static_cast<KeySet*>(site.common->value.get()));
  }
};

class UniqueKeySource final : public Source {
 public:
  UniqueKeySource(std::unique_ptr<Source> inner, MergeSpec spec)
      : inner_(std::move(inner)), spec_(std::move(spec)) {}

  Result<std::unique_ptr<Snapshot>> Pin(const PinRequest& request) override {
    ARROW_ASSIGN_OR_RAISE(auto snapshot, inner_->Pin(request));
    ARROW_ASSIGN_OR_RAISE(key_, FindMergeKey(snapshot->schema(), spec_.key));
    keys_ = std::make_unique<KeySet>(spec_, snapshot->schema()[key_], request.stop);
    return std::make_unique<CountingSnapshot>(std::move(snapshot), *keys_);
  }

  Result<std::unique_ptr<Reader>> Read(const Split& split, std::stop_token stop) override {
    ARROW_ASSIGN_OR_RAISE(auto reader, inner_->Read(split, std::move(stop)));
    return std::make_unique<NotingReader>(std::move(reader), static_cast<int>(key_), *keys_);
  }

  Result<Parcel> Share(const Split& split) override {
    ARROW_ASSIGN_OR_RAISE(Parcel inner, inner_->Share(split));
    return Wrap<Reading>(NotingReading{std::move(inner), spec_.new_name,
                                       spec_.key_break_replacement, static_cast<int>(key_),
                                       keys_->key(), keys_->open_splits()});
  }

 private:
  std::unique_ptr<Source> inner_;
  MergeSpec spec_;
  size_t key_ = 0;
  std::unique_ptr<KeySet> keys_;
};

}  // namespace

std::unique_ptr<Source> MakeUniqueKeySource(std::unique_ptr<Source> newer, MergeSpec spec) {
  return std::make_unique<UniqueKeySource>(std::move(newer), std::move(spec));
}

}  // namespace ladle
