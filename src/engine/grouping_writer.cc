#include "engine/grouping_writer.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <utility>

#include <arrow/util/endian.h>

#include "base/interrupt.h"
#include "engine/packed_rows.h"
#include "engine/sorter.h"

namespace ladle {
namespace {

constexpr size_t kBudgetBytes = size_t{64} << 20;
constexpr size_t kLeastBytes = size_t{1} << 20;

class GroupingWriter final : public Writer {
 public:
  GroupingWriter(Grouping& grouping, std::unique_ptr<Writer> inner, const std::stop_token& stop)
      : grouping_(grouping),
        inner_(std::move(inner)),
        stop_(stop),
        sorter_(MakeSorter(grouping.scratch, std::max(kBudgetBytes / grouping.writers, kLeastBytes),
                           stop)) {}

  Status Write(const arrow::RecordBatch& batch) override {
    const size_t count = batch.num_rows();
    sizes_.assign(count, 0);
    AddPackedSizes(grouping_.schema, batch, sizes_);
    ARROW_ASSIGN_OR_RAISE(char* out,
                          sorter_->Reserve(std::reduce(sizes_.begin(), sizes_.end()) +
                                           count * (SortRecord::kHeaderBytes + sizeof(uint64_t))));
    std::vector<ColumnView> keys;
    for (size_t i = grouping_.first_key; i < grouping_.schema.size(); ++i)
      keys.emplace_back(*batch.column_data()[i]);
    std::vector<char*> rows(count);
    for (size_t row = 0; row < count; ++row) {
      // With the row's number no two are equal, and the sorter need not look at the records.
      const uint64_t order =
          arrow::bit_util::ToBigEndian(NumberOf(keys, static_cast<int64_t>(row)) << 32 | rows_++);
      rows[row] = SortRecord::Start(out, {reinterpret_cast<const char*>(&order), sizeof(order)},
                                    sizes_[row]);
      sorter_->Add(SortRecord(out));
      out = rows[row] + sizes_[row];
    }
    PackRows(grouping_.schema, batch, rows);
    return grouping_.check_count(numbers_.size());
  }

  Result<Receipt> Finish() override {
    grouping_.turns.acquire();
    const std::unique_ptr<Grouping, void (*)(Grouping*)> turn(
        &grouping_, [](Grouping* grouping) { grouping->turns.release(); });
    ARROW_RETURN_NOT_OK(Drain());
    return inner_->Finish();
  }

 private:
  uint64_t NumberOf(std::span<const ColumnView> keys, int64_t row) {
    name_.clear();
    for (const ColumnView& key : keys) name_.append(key.Bytes(row)).push_back('\0');
    return numbers_.try_emplace(name_, numbers_.size()).first->second;
  }

  Status Drain() {
    const size_t most_rows = BatchRows(grouping_.schema);
    BatchBuilder builder(grouping_.schema);
    std::string packed;
    std::vector<const char*> rows;
    while (true) {
      ARROW_RETURN_NOT_OK(CheckStop(stop_));
      packed.clear();
      sizes_.clear();
      while (sizes_.size() < most_rows && packed.size() < kBatchBytes) {
        ARROW_ASSIGN_OR_RAISE(const SortRecord record, sorter_->Next());
        if (!record) break;
        packed += record.value();
        sizes_.push_back(record.value().size());
      }
      if (sizes_.empty()) return Status::OK();
      rows.clear();
      for (const char* next = packed.data(); const size_t size : sizes_)
        rows.push_back(std::exchange(next, next + size));
      ARROW_RETURN_NOT_OK(inner_->Write(*UnpackRows(grouping_.schema, rows, builder)));
    }
  }

  Grouping& grouping_;
  std::unique_ptr<Writer> inner_;
  std::stop_token stop_;
  std::unique_ptr<Sorter> sorter_;
  std::unordered_map<std::string, uint64_t> numbers_;  // Of the groups, as they turned up.
  uint32_t rows_ = 0;
  std::string name_;
  std::vector<size_t> sizes_;
};

}  // namespace

std::unique_ptr<Writer> GroupByKeys(Grouping& grouping, std::unique_ptr<Writer> inner,
                                    const std::stop_token& stop) {
  return std::make_unique<GroupingWriter>(grouping, std::move(inner), stop);
}

}  // namespace ladle
