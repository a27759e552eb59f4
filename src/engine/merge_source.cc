#include "engine/merge_source.h"

#include <algorithm>
#include <array>
#include <future>
#include <iterator>
#include <numeric>
#include <ranges>
#include <span>
#include <utility>

#include <arrow/array/util.h>
#include <fmt/ranges.h>

#include "base/interrupt.h"
#include "engine/merge_key.h"
#include "engine/packed_rows.h"
#include "engine/parcel.h"
#include "engine/sieve.h"
#include "engine/sorter.h"
#include "engine/transfer.h"
#include "values/conversion.h"

namespace ladle {
namespace {

// A record's value starts with its side, and its packed row follows.
enum Side : char { kOld, kNew };

Side SideOf(SortRecord record) { return static_cast<Side>(record.value()[0]); }

std::string NamesOf(const Schema& columns) {
  return fmt::to_string(fmt::join(columns | std::views::transform(&Column::name), ", "));
}

// What a merge's snapshot and its reader share.
struct Merge {
  MergeSpec spec;
  Rules rules;
  std::array<std::unique_ptr<Source>, 2> sources;
  std::array<std::unique_ptr<Snapshot>, 2> snapshots;  // Each is dropped once it has been read.
  // What the new rows are converted to in turn, under their own names. The old rows have the last.
  std::vector<Schema> stages;
  MergeSpec::Fit fit;
  Schema schema;
  size_t key = 0;

  const Column& key_column() const { return stages.back()[key]; }
  std::span<const Column> Gained() const { return std::span(schema).last(fit.gained); }

  const std::string& NameOf(Side side) const {
    return side == kOld ? spec.old_name : spec.new_name;
  }
};

// Gives the rows of one side to the sorter.
class SideLoader {
 public:
  SideLoader(const Merge& merge, Side side, Sorter& sorter)
      : merge_(merge),
        keys_(merge.key_column(), merge.spec.key_break_replacement),
        side_(side),
        keeps_rows_(side == kNew || !merge.spec.only_adds),
        sorter_(sorter) {}

  // Gives the number of rows. `sieve` may be null.
  Result<int64_t> Load(Snapshot& snapshot, Sieve* sieve, const std::stop_token& stop) {
    Schema old = snapshot.schema();
    std::ranges::copy(merge_.Gained(), std::back_inserter(old));
    const Schema* from = side_ == kNew ? &merge_.fit.schema : &old;
    for (const Schema& to :
         std::span(merge_.stages).last(side_ == kNew ? merge_.stages.size() : 1)) {
      ARROW_ASSIGN_OR_RAISE(conversions_.emplace_back(),
                            Conversion::Make(*from, to, merge_.rules, Conversion::kChangedColumns));
      from = &to;
    }
    int64_t rows = 0;
    ARROW_ASSIGN_OR_RAISE(const std::vector<Split> splits, snapshot.Divide(1));
    for (const Split& split : splits) {
      ARROW_ASSIGN_OR_RAISE(auto reader, merge_.sources[side_]->Read(split, stop));
      if (sieve != nullptr) {
        ARROW_ASSIGN_OR_RAISE(reader, sieve->Sift(std::move(reader), snapshot.schema(),
                                                  std::bind_front(&SideLoader::Try, this)));
      }
      while (true) {
        ARROW_RETURN_NOT_OK(CheckStop(stop));
        const Result<Batch> next = reader->Next();
        ARROW_RETURN_NOT_OK(Located(*reader, next.status()));
        if (*next == nullptr) break;
        ARROW_RETURN_NOT_OK(Located(*reader, ConvertAndAdd(*next)));
        SplitCheck::EndBatch(*reader);
        rows += (*next)->num_rows();
      }
    }
    return rows;
  }

 private:
  Result<Batch> Convert(Batch batch) {
    if (side_ == kNew && merge_.fit.apply) {
      ARROW_ASSIGN_OR_RAISE(batch, merge_.fit.apply(*batch));
    }
    for (const Column& column : side_ == kOld ? merge_.Gained() : std::span<const Column>()) {
      ARROW_ASSIGN_OR_RAISE(const auto nulls,
                            arrow::MakeArrayOfNull(ToArrow(column.type), batch->num_rows()));
      ARROW_ASSIGN_OR_RAISE(batch, batch->AddColumn(batch->num_columns(), column.name, nulls));
    }
    for (Conversion& conversion : conversions_) {
      ARROW_ASSIGN_OR_RAISE(batch, conversion.Apply(*batch));
    }
    return batch;
  }

  Status ConvertAndAdd(Batch batch) {
    ARROW_ASSIGN_OR_RAISE(batch, Convert(std::move(batch)));
    return Add(*batch);
  }

  Result<Batch> Try(Batch batch) {
    ARROW_ASSIGN_OR_RAISE(batch, Convert(std::move(batch)));
    ARROW_RETURN_NOT_OK(keys_.Print(ColumnView(*batch->column_data()[merge_.key])));
    return batch;
  }

  Status Add(const arrow::RecordBatch& batch) {
    const ColumnView key_column(*batch.column_data(static_cast<int>(merge_.key)));
    ARROW_ASSIGN_OR_RAISE(const auto keys, keys_.Print(key_column));
    sizes_.assign(keys.size(), sizeof(Side));
    if (keeps_rows_) AddPackedSizes(merge_.schema, batch, sizes_);
    size_t bytes = std::reduce(sizes_.begin(), sizes_.end());
    for (const std::string_view key : keys) bytes += SortRecord::kHeaderBytes + key.size();

    ARROW_ASSIGN_OR_RAISE(char* out, sorter_.Reserve(bytes));
    rows_.resize(keys.size());
    for (size_t row = 0; row < keys.size(); ++row) {
      char* const value = SortRecord::Start(out, keys[row], sizes_[row]);
      // Only a check gets this far with a row that has no key.
      if (!key_column.IsNull(static_cast<int64_t>(row))) sorter_.Add(SortRecord(out));
      *value = side_;
      rows_[row] = value + sizeof(Side);
      out = value + sizes_[row];
    }
    if (keeps_rows_) PackRows(merge_.schema, batch, rows_);
    return Status::OK();
  }

  const Merge& merge_;
  KeyPrinter keys_;
  Side side_;
  bool keeps_rows_;
  Sorter& sorter_;
  std::vector<Conversion> conversions_;
  // Of the latest batch.
  std::vector<size_t> sizes_;
  std::vector<char*> rows_;
};

// The records that make one batch.
struct Portion {
  explicit Portion(const Schema& schema) : builder(schema) {}

  SortRecord At(size_t row) const { return SortRecord(&records[starts[row]]); }

  std::string records;
  std::vector<size_t> starts;
  std::vector<const char*> rows;
  BatchBuilder builder;
};

// Another thread makes the next batch while the Sink writes the latest.
class MergeReader final : public Reader {
 public:
  MergeReader(const Merge& merge, std::unique_ptr<Sorter> sorter, SortRecord first)
      : merge_(merge),
        sorter_(std::move(sorter)),
        next_(first),
        most_rows_(BatchRows(merge.schema)),
        latest_(merge.schema),
        coming_(merge.schema) {
    StartBatch();
  }

  Result<Batch> Next() override {
    if (!batch_.valid()) return nullptr;
    ARROW_ASSIGN_OR_RAISE(Batch batch, batch_.get());
    std::swap(latest_, coming_);
    if (batch != nullptr) StartBatch();
    return batch;
  }

  std::string Locate(int64_t row) override {
    const SortRecord record = latest_.At(row);
    return fmt::format("row with {} in {}", KeyOf(record), merge_.NameOf(SideOf(record)));
  }

 private:
  void StartBatch() {
    batch_ = std::async(std::launch::async, [this] { return MakeBatch(); });
  }

  Result<Batch> MakeBatch() {
    auto& [records, starts, rows, builder] = coming_;
    records.clear();
    starts.clear();
    while (next_ && starts.size() < most_rows_ && records.size() < kBatchBytes) {
      ARROW_RETURN_NOT_OK(TakeKey(records, starts));
    }
    if (starts.empty()) return nullptr;
    rows.resize(starts.size());
    for (size_t row = 0; row < rows.size(); ++row)
      rows[row] = coming_.At(row).value().data() + sizeof(Side);
    return UnpackRows(merge_.schema, rows, builder);
  }

  std::string KeyOf(SortRecord record) const {
    return KeyPhrase(merge_.key_column(), record.key());
  }

  // Takes all the records of the next key, and keeps the one that wins.
  Status TakeKey(std::string& records, std::vector<size_t>& starts) {
    const size_t start = records.size();
    std::array<bool, 2> seen = {};
    do {
      const Side side = SideOf(next_);
      if (std::exchange(seen[side], true))
        return RepeatedKey(merge_.NameOf(side), merge_.key_column(), next_.key());
      if (side == kNew || !seen[kNew]) records.erase(start).append(next_.whole());
      ARROW_ASSIGN_OR_RAISE(next_, sorter_->Next());
    } while (next_ && next_.key() == SortRecord(&records[start]).key());

    if (!merge_.spec.only_adds || !seen[kOld]) {
      starts.push_back(start);
    } else if (seen[kNew]) {
      return Error(
          "{} has a row with {} already; merge with --incremental lastmodified and no --append, or "
          "drop --merge-key to keep both",
          merge_.spec.old_name, KeyOf(SortRecord(&records[start])));
    } else {
      records.erase(start);
    }
    return Status::OK();
  }

  const Merge& merge_;
  std::unique_ptr<Sorter> sorter_;
  SortRecord next_;
  size_t most_rows_;
  Portion latest_;
  Portion coming_;
  std::future<Result<Batch>> batch_;  // Last, so that it ends before the rest is destroyed.
};

class MergeSnapshot final : public Snapshot {
 public:
  explicit MergeSnapshot(Merge& merge)
      : merge_(merge), increment_(merge.snapshots[kNew]->increment()) {}
  ~MergeSnapshot() override { merge_.snapshots = {}; }

  const Schema& schema() const override { return merge_.schema; }
  std::optional<Increment> increment() const override { return increment_; }

  Result<std::vector<Split>> Divide(int /*wanted*/) override {
    return std::vector<Split>{{.ranges = {"all"}}};
  }

  std::string Name() const override {
    const MergeSpec& spec = merge_.spec;
    return fmt::format("{}, {} {} by {}", spec.new_name,
                       spec.only_adds ? "checked against" : "merged onto", spec.old_name, spec.key);
  }

  std::vector<std::string> Describe(const Split& /*split*/) const override {
    std::vector<std::string> ranges;
    for (const Side side : {kNew, kOld}) {
      Snapshot& snapshot = *merge_.snapshots[side];
      for (const Split& split : snapshot.Divide(1).ValueOr(std::vector<Split>()))
        std::ranges::move(snapshot.Describe(split), std::back_inserter(ranges));
    }
    return ranges;
  }

  std::optional<int64_t> EstimateRows() override {
    return merge_.snapshots[merge_.spec.only_adds ? kNew : kOld]->EstimateRows();
  }

 private:
  Merge& merge_;
  std::optional<Increment> increment_;
};

class MergeSource final : public Source {
 public:
  explicit MergeSource(Merge merge) : merge_(std::move(merge)) {}

  Result<std::unique_ptr<Snapshot>> Pin(const PinRequest& request) override {
    ARROW_RETURN_NOT_OK(PinSide(kNew, merge_.spec.new_columns, request.stop));
    auto snapshot = std::make_unique<MergeSnapshot>(merge_);
    const Schema& fresh = merge_.snapshots[kNew]->schema();
    if (merge_.spec.new_schema != nullptr) *merge_.spec.new_schema = fresh;
    ARROW_ASSIGN_OR_RAISE(
        merge_.fit, merge_.spec.fit ? merge_.spec.fit(fresh) : MergeSpec::Fit{.schema = fresh});
    ARROW_RETURN_NOT_OK(ChooseColumns(
        merge_.fit.schema, merge_.fit.declared ? merge_.fit.declared : request.sink_schema));
    ARROW_RETURN_NOT_OK(PinSide(kOld, OldColumns(), request.stop));
    return snapshot;
  }

  Result<std::unique_ptr<Reader>> Read(const Split& /*split*/, std::stop_token stop) override {
    auto sorter = MakeSorter(merge_.spec.scratch, merge_.spec.memory_bytes, stop);
    Sieve* const sieve = Sieve::Claim();
    // A database's snapshot is let go first.
    for (const Side side : {kNew, kOld}) {
      const std::unique_ptr<Snapshot> snapshot = std::move(merge_.snapshots[side]);
      if (snapshot == nullptr) return Error("the merge's snapshot is gone; start the job again");
      ARROW_ASSIGN_OR_RAISE(
          const int64_t rows,
          SideLoader(merge_, side, *sorter).Load(*snapshot, side == kNew ? sieve : nullptr, stop));
      if (side == kNew && merge_.spec.new_rows != nullptr) *merge_.spec.new_rows = rows;
    }
    ARROW_ASSIGN_OR_RAISE(const SortRecord first, sorter->Next());
    return std::make_unique<MergeReader>(merge_, std::move(sorter), first);
  }

  Result<Parcel> Share(const Split& /*split*/) override {
    const MergeSpec& spec = merge_.spec;
    Recipe recipe = {spec.old_name, spec.new_name, spec.key_break_replacement, spec.only_adds,
                     merge_.rules,  merge_.stages, merge_.fit.schema,          merge_.fit.gained,
                     merge_.schema, merge_.key};
    if (merge_.fit.apply) ARROW_RETURN_NOT_OK(merge_.fit.share().Value(&recipe.fit));
    for (const Side side : {kOld, kNew}) {
      Snapshot& snapshot = *merge_.snapshots[side];
      ARROW_ASSIGN_OR_RAISE(const std::vector<Split> splits, snapshot.Divide(1));
      ARROW_ASSIGN_OR_RAISE(Parcel reading, ShareInTurn(*merge_.sources[side], splits));
      recipe.sides.push_back({snapshot.schema(), std::move(reading)});
    }
    return Wrap<Reading>(recipe);
  }

 private:
  struct Recipe {
    std::string old_name;
    std::string new_name;
    std::optional<std::string> key_break_replacement;
    bool only_adds = false;
    Rules rules;
    std::vector<Schema> stages;
    Schema fitted;
    size_t gained = 0;
    Schema schema;
    size_t key = 0;
    std::optional<Parcel> fit = {};
    std::vector<std::pair<Schema, Parcel>> sides = {};

    Result<std::unique_ptr<Reader>> operator()(Site& site, const std::stop_token& stop) const {
      std::optional<int64_t> new_rows;
      Merge merge = {.spec = {.old_name = old_name,
                              .new_name = new_name,
                              .scratch = site.scratch,
                              .key_break_replacement = key_break_replacement,
                              .only_adds = only_adds,
                              .new_rows = &new_rows},
                     .rules = rules,
                     .stages = stages,
                     .fit = {.schema = fitted, .gained = gained},
                     .schema = schema,
                     .key = key};
      if (fit)
        ARROW_RETURN_NOT_OK(Unwrap<MergeSpec::Fit::Making>(*fit, site).Value(&merge.fit.apply));
      for (const Side side : {kOld, kNew}) {
        merge.sources[side] = SourceOf(sides[side].second, sides[side].first, site);
        ARROW_ASSIGN_OR_RAISE(merge.snapshots[side], merge.sources[side]->Pin({}));
      }
      ARROW_ASSIGN_OR_RAISE(auto reader, site.Keep<MergeSource>(std::move(merge)).Read({}, stop));
      ARROW_RETURN_NOT_OK(site.on_merged(new_rows.value_or(0)));
      return reader;
    }
  };

  Status PinSide(Side side, std::optional<Schema> columns, const std::stop_token& stop) {
    return merge_.sources[side]
        ->Pin({.sink_schema = std::move(columns), .stop = stop})
        .Value(&merge_.snapshots[side]);
  }

  Schema OldColumns() const {
    Schema columns = merge_.schema;
    columns.resize(columns.size() - merge_.fit.gained);
    if (!merge_.spec.ends_in_millis) return columns;
    const Schema& before = *(merge_.stages.end() - 2);
    for (size_t i = 0; i < columns.size(); ++i) {
      if (IsTemporal(before[i].type.kind) && columns[i].type.kind == Kind::kInt64)
        columns[i] = {.name = columns[i].name, .type = Type::Of(before[i].type.kind)};
    }
    return columns;
  }

  Status AddStage(Schema stage, const Schema& fresh) {
    if (stage.size() != fresh.size()) {
      return Error("{} has the columns {}, but {} has {}", merge_.spec.new_name, NamesOf(fresh),
                   merge_.spec.old_name, NamesOf(stage));
    }
    merge_.schema = stage;
    // Messages use the names that the user knows.
    for (size_t i = 0; i < stage.size(); ++i) stage[i].name = fresh[i].name;
    merge_.stages.push_back(std::move(stage));
    return Status::OK();
  }

  Status ChooseColumns(const Schema& fresh, const std::optional<Schema>& declared) {
    ARROW_ASSIGN_OR_RAISE(merge_.key, FindMergeKey(fresh, merge_.spec.key));
    merge_.stages.clear();
    ARROW_RETURN_NOT_OK(AddStage(fresh, fresh));
    for (const Retype& retype : merge_.spec.retypes) {
      ARROW_ASSIGN_OR_RAISE(Schema stage, retype(merge_.schema));
      ARROW_RETURN_NOT_OK(AddStage(std::move(stage), fresh));
    }
    if (declared) ARROW_RETURN_NOT_OK(AddStage(*declared, fresh));
    for (const Column& column : merge_.schema) {
      if (IsNested(column.type.kind) || column.type.kind == Kind::kNull) {
        return Error("column {} is {}, which cannot be merged", column.name, TypeName(column));
      }
    }
    return Status::OK();
  }

  Merge merge_;
};

}  // namespace

std::unique_ptr<Source> MakeMergeSource(std::unique_ptr<Source> older,
                                        std::unique_ptr<Source> newer, MergeSpec spec,
                                        Rules rules) {
  return std::make_unique<MergeSource>(Merge{.spec = std::move(spec),
                                             .rules = std::move(rules),
                                             .sources = {std::move(older), std::move(newer)}});
}

}  // namespace ladle
