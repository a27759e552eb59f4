#include "hbase/written_keys.h"

#include <utility>

namespace ladle::hbase {
namespace {

constexpr size_t kSortBytes = size_t{48} << 20;

}  // namespace

void WrittenKeys::Pending::Add(std::string_view key, std::string_view digest) {
  char* out = records_.Extend(SortRecord::kHeaderBytes + key.size() + digest.size());
  std::ranges::copy(digest, SortRecord::Start(out, key, digest.size()));
}

Status WrittenKeys::Keep(Pending& pending) {
  ARROW_ASSIGN_OR_RAISE(const ScratchFile::Block block, file_.Append(pending.records_.view()));
  pending.records_.Truncate(0);
  const std::scoped_lock lock(mutex_);
  blocks_.push_back(block);
  return Status::OK();
}

Result<std::unique_ptr<Sorter>> WrittenKeys::Sorted(const std::stop_token& stop) const {
  std::unique_ptr<Sorter> sorter = MakeSorter(scratch_, kSortBytes, stop);
  for (const auto& [offset, size] : blocks_) {
    ARROW_ASSIGN_OR_RAISE(char* const records, sorter->Reserve(size));
    ARROW_RETURN_NOT_OK(file_.Read(offset, {records, size}));
    for (const char* at = records; at < records + size; at += SortRecord(at).whole().size())
      sorter->Add(SortRecord(at));
  }
  return sorter;
}

Result<bool> KeyMatcher::Has(std::string_view key) {
  while (!std::exchange(has_begun_, true) || (current_ && current_.key() < key)) {
    ARROW_ASSIGN_OR_RAISE(current_, sorted_->Next());
  }
  return current_ && current_.key() == key;
}

}  // namespace ladle::hbase
