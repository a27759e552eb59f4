// Each row's hash is added to one of many sums. Where all the sums agree, so do the rows. Otherwise
// the rows of the sums that differ are read again, sorted and merged.
#include "verify/compare.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>
#include <random>
#include <ranges>

#include <fmt/ranges.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/interrupt.h"
#include "base/strings.h"
#include "engine/sorter.h"
#include "engine/transfer.h"
#include "values/decimal.h"
#include "verify/rows.h"

namespace ladle::verify {
namespace {

constexpr size_t kBuckets = 1 << 14;

using Sums = std::vector<UInt128>;

// Pairs the columns of the two sides. Exact names pair first, and then those in another case.
Result<Both<std::vector<Pick>>> MatchColumns(const Both<Input>& inputs,
                                             const std::vector<std::string>& key,
                                             Comparison& result) {
  const Both<Schema> schemas = {inputs[0].snapshot->schema(), inputs[1].snapshot->schema()};
  for (size_t side = 0; side < 2; ++side) {
    for (const Column& column : schemas[side]) {
      if (std::ranges::count(schemas[side], column.name, &Column::name) == 1) continue;
      return Error("two columns of {} are named {}; rename one, as with AS in a query",
                   kLetters[side], Shown(column.name));
    }
  }
  using Pair = Both<std::optional<size_t>>;
  std::vector<Pair> pairs;
  std::vector<bool> is_taken(schemas[1].size());
  for (size_t i = 0; i < schemas[0].size(); ++i) {
    std::optional<size_t> match = FindColumn(schemas[1], schemas[0][i].name);
    if (match && FindColumn(schemas[0], schemas[1][*match].name) != i) match.reset();
    if (match) is_taken[*match] = true;
    pairs.push_back({i, match});
  }
  for (size_t i = 0; i < is_taken.size(); ++i) {
    if (!is_taken[i]) pairs.push_back({std::nullopt, i});
  }

  std::vector<Pair> compared;
  Schema columns;
  for (const Pair& pair : pairs) {
    const size_t side = pair[0] ? 0 : 1;
    const Column& column = schemas[side][*pair[side]];
    if (!pair[1 - side] && !inputs[1 - side].lacks_empty_columns) {
      result.own_columns[side].push_back(column.name);
      continue;
    }
    compared.push_back(pair);
    columns.push_back(column);
  }

  std::vector<size_t> order;
  const auto place = [&](size_t index) {
    if (std::ranges::count(order, index) == 0) order.push_back(index);
  };
  for (const std::string& name : key) {
    const std::optional<size_t> index = FindColumn(columns, name);
    if (!index) {
      return Error("--key: {} is not a column of both sides; those are {}", Shown(name),
                   fmt::join(columns | std::views::transform(&Column::name), ", "));
    }
    place(*index);
  }
  result.key_columns = order.size();
  for (size_t i = 0; i < columns.size(); ++i) place(i);

  Both<std::vector<Pick>> picks;
  for (const size_t index : order) {
    const Pair& pair = compared[index];
    const auto type = [&](size_t side) {
      return pair[side] ? schemas[side][*pair[side]].type : Type();
    };
    Column& column = result.columns.emplace_back(columns[index]);
    if (column.type.kind == Kind::kString && pair[1]) column.type = type(1);
    for (size_t side = 0; side < 2; ++side) {
      ARROW_RETURN_NOT_OK(
          At("column " + column.name, MakeSpeller(type(side), type(1 - side), TimeZone::Utc())));
      picks[side].push_back({pair[side], type(side), type(1 - side)});
    }
  }
  return picks;
}

// One side's rows.
class SideRows {
 public:
  SideRows(const Input& input, std::vector<Pick> picks, const CompareSpec& spec, uint64_t seed)
      : input_(input),
        picks_(std::move(picks)),
        spec_(spec),
        seed_(seed),
        sorter_(MakeSorter(spec.scratch, spec.memory_bytes, spec.stop)) {}

  int64_t rows() const { return rows_; }
  const Sums& sums() const { return sums_; }

  Status Sum(std::stop_source& stop) {
    ARROW_ASSIGN_OR_RAISE(splits_, input_.snapshot->Divide(spec_.readers));
    is_wanted_.assign(kBuckets, !input_.can_reread);
    return ReadAll(stop);
  }

  // Next() then gives the rows of these buckets, in order.
  Status Collect(std::vector<bool> buckets, std::stop_source& stop) {
    is_wanted_ = std::move(buckets);
    if (!input_.can_reread) return Status::OK();
    const Sums first = sums_;
    ARROW_RETURN_NOT_OK(ReadAll(stop));
    if (sums_ == first) return Status::OK();
    return Error("its rows changed while they were compared; verify again when it is at rest");
  }

  Result<SortRecord> Next() {
    while (true) {
      ARROW_RETURN_NOT_OK(CheckStop(spec_.stop));
      ARROW_ASSIGN_OR_RAISE(const SortRecord record, sorter_->Next());
      if (!record || is_wanted_[Hash(record.key()) % kBuckets]) return record;
    }
  }

 private:
  UInt128 Hash(std::string_view row) const {
    const XXH128_hash_t hash = XXH3_128bits_withSeed(row.data(), row.size(), seed_);
    return UInt128{hash.high64} << 64 | hash.low64;
  }

  Status ReadAll(std::stop_source& stop) {
    sums_.assign(kBuckets, 0);
    rows_ = 0;
    next_split_ = 0;
    std::vector<std::future<Status>> readers(
        std::clamp(input_.snapshot->most_readers().value_or(spec_.readers), 1, spec_.readers));
    for (auto& reader : readers) {
      reader = std::async(std::launch::async, [&] {
        const Status status = ReadSplits(stop.get_token());
        if (!status.ok()) stop.request_stop();
        return status;
      });
    }
    Status outcome;
    for (auto& reader : readers) {
      const Status status = reader.get();
      if (outcome.ok() || (outcome.IsCancelled() && !status.ok())) outcome = status;
    }
    return outcome;
  }

  Status ReadSplits(const std::stop_token& stop) try {
    ARROW_ASSIGN_OR_RAISE(RowEncoder encoder, RowEncoder::Make(picks_, spec_.zone));
    Sums sums(kBuckets);
    for (size_t index = next_split_++; index < splits_.size(); index = next_split_++) {
      ARROW_ASSIGN_OR_RAISE(const auto reader, input_.source->Read(splits_[index], stop));
      while (true) {
        ARROW_RETURN_NOT_OK(CheckStop(stop));
        const Result<Batch> batch = reader->Next();
        ARROW_RETURN_NOT_OK(Located(*reader, batch.status()));
        if (*batch == nullptr) break;
        ARROW_RETURN_NOT_OK(Add(**batch, encoder, sums));
      }
    }
    const std::scoped_lock lock(mutex_);
    std::ranges::transform(sums_, sums, sums_.begin(), std::plus());
    return Status::OK();
  } catch (const std::exception& error) {
    return Status::UnknownError(error.what());
  }

  Status Add(const arrow::RecordBatch& batch, RowEncoder& encoder, Sums& sums) {
    encoder.Start(batch);
    std::unique_lock lock(mutex_, std::defer_lock);
    for (int64_t row = 0; row < batch.num_rows(); ++row) {
      const std::string_view bytes = encoder.Row(row);
      const UInt128 hash = Hash(bytes);
      // No number of copies of an odd number adds up to nothing.
      sums[hash % kBuckets] += hash | 1;
      if (!is_wanted_[hash % kBuckets]) continue;
      if (!lock) lock.lock();
      ARROW_ASSIGN_OR_RAISE(char* out, sorter_->Reserve(SortRecord::kHeaderBytes + bytes.size()));
      SortRecord::Start(out, bytes, /*value_bytes=*/0);
      sorter_->Add(SortRecord(out));
    }
    rows_ += batch.num_rows();
    return Status::OK();
  }

  Input input_;
  std::vector<Pick> picks_;
  const CompareSpec& spec_;
  uint64_t seed_;
  std::vector<Split> splits_;
  std::vector<bool> is_wanted_;  // For each bucket, whether its rows are sorted.
  std::atomic<size_t> next_split_ = 0;
  std::atomic<int64_t> rows_ = 0;
  std::mutex mutex_;
  Sums sums_;
  std::unique_ptr<Sorter> sorter_;
};

// Takes, in order, the rows that the other side lacks, and pairs those that share a key.
class Leftovers {
 public:
  Leftovers(Comparison& result, size_t most_examples)
      : result_(result), most_examples_(most_examples) {}

  void Add(size_t side, std::string_view row) {
    std::string_view rest = row;
    for (size_t i = 0; i < result_.key_columns; ++i) TakeCell(rest);
    const std::string_view key = row.substr(0, row.size() - rest.size());
    if (!key.empty() && waiting_side_ == 1 - side && key == waiting_key_) {
      --result_.own_rows[1 - side];
      ++result_.changed_rows;
      waiting_side_.reset();
    } else {
      ++result_.own_rows[side];
      waiting_side_ = side;
      waiting_key_ = key;
      is_example_ = result_.examples.size() < most_examples_;
      if (is_example_) result_.examples.emplace_back();
    }
    if (!is_example_) return;
    Difference::Row& cells = result_.examples.back().rows[side].emplace();
    while (!row.empty()) cells.emplace_back(TakeCell(row));
  }

 private:
  Comparison& result_;
  size_t most_examples_;
  std::optional<size_t> waiting_side_;  // Of the latest row, if it is not paired.
  std::string waiting_key_;
  bool is_example_ = false;
};

Status Merge(Both<SideRows>& sides, Leftovers leftovers) {
  Both<SortRecord> rows;
  const auto advance = [&](size_t side) { return sides[side].Next().Value(&rows[side]); };
  ARROW_RETURN_NOT_OK(advance(0) & advance(1));
  while (rows[0] || rows[1]) {
    if (rows[0] && rows[1] && rows[0].key() == rows[1].key()) {
      ARROW_RETURN_NOT_OK(advance(0) & advance(1));
      continue;
    }
    const size_t side = !rows[1] || (rows[0] && rows[0].key() < rows[1].key()) ? 0 : 1;
    leftovers.Add(side, rows[side].key());
    ARROW_RETURN_NOT_OK(advance(side));
  }
  return Status::OK();
}

// A side that fails stops the other.
template <typename Work>
Status OnBoth(Both<SideRows>& sides, const Work& work) {
  const auto run = [&](size_t side) {
    return At(std::string(1, kLetters[side]), work(sides[side]));
  };
  std::future<Status> later = std::async(std::launch::async, run, 1);
  const Status first = run(0);
  const Status second = later.get();
  return first.ok() || (first.IsCancelled() && !second.ok()) ? second : first;
}

}  // namespace

Result<Comparison> Compare(const Both<Input>& inputs, const CompareSpec& spec) {
  Comparison result;
  ARROW_ASSIGN_OR_RAISE(const auto picks, MatchColumns(inputs, spec.key, result));
  // So that no two tables always collide.
  std::random_device random;
  const uint64_t seed = uint64_t{random()} << 32 | random();
  Both<SideRows> sides = {SideRows(inputs[0], picks[0], spec, seed),
                          SideRows(inputs[1], picks[1], spec, seed)};
  std::stop_source stop;
  const std::stop_callback forward(spec.stop, [&] { stop.request_stop(); });
  ARROW_RETURN_NOT_OK(OnBoth(sides, [&](SideRows& side) { return side.Sum(stop); }));
  result.rows = {sides[0].rows(), sides[1].rows()};
  if (sides[0].sums() == sides[1].sums()) return result;

  std::vector<bool> differing(kBuckets);
  for (size_t i = 0; i < kBuckets; ++i) differing[i] = sides[0].sums()[i] != sides[1].sums()[i];
  ARROW_RETURN_NOT_OK(OnBoth(sides, [&](SideRows& side) { return side.Collect(differing, stop); }));
  ARROW_RETURN_NOT_OK(Merge(sides, Leftovers(result, std::max<size_t>(spec.most_examples, 1))));
  return result;
}

}  // namespace ladle::verify
