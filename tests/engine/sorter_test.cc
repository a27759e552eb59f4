#include "engine/sorter.h"

#include <algorithm>

#include <rapidcheck/gtest.h>

#include "tests/support/home.h"

namespace ladle {
namespace {

using Records = std::vector<std::pair<std::string, std::string>>;

Result<Records> Sorted(const Records& records, const std::filesystem::path& scratch,
                       size_t memory_bytes) {
  const auto sorter = MakeSorter(scratch, memory_bytes, {});
  for (const auto& [key, value] : records) {
    ARROW_ASSIGN_OR_RAISE(char* out,
                          sorter->Reserve(SortRecord::kHeaderBytes + key.size() + value.size()));
    std::ranges::copy(value, SortRecord::Start(out, key, value.size()));
    sorter->Add(SortRecord(out));
  }
  Records sorted;
  while (true) {
    ARROW_ASSIGN_OR_RAISE(const SortRecord record, sorter->Next());
    if (!record) return sorted;
    sorted.emplace_back(record.key(), record.value());
  }
}

bool IsSortingOf(const Records& sorted, const Records& records) {
  return std::ranges::is_sorted(sorted, {}, &Records::value_type::first) &&
         std::ranges::is_permutation(sorted, records);
}

RC_GTEST_PROP(Sorter, OrdersByBytesInAnyAmountOfMemory, (Records records)) {
  const std::string start = *rc::gen::element<std::string>("", "1234567", "12345678");
  for (auto& [key, value] : records) key.insert(0, start);
  const ScratchHome home;
  RC_ASSERT(IsSortingOf(Must(Sorted(records, home.folder(), *rc::gen::inRange(1, 2000))), records));
  RC_ASSERT(std::filesystem::is_empty(home.folder()));
}

TEST(Sorter, TakesManyRunsAndRecordsLargerThanItsBuffers) {
  Records records;
  for (int i = 0; i < 500; ++i)
    records.emplace_back(std::to_string(i * 7919 % 500),
                         std::string(i % 100 == 0 ? 600'000 : 9, 'v'));
  const ScratchHome home;
  EXPECT_TRUE(IsSortingOf(Must(Sorted(records, home.folder(), 1)), records));
}

TEST(Sorter, TakesBackRoomWhoseRecordsWereNotAdded) {
  const ScratchHome home;
  const auto sorter = MakeSorter(home.folder(), 1 << 20, {});
  constexpr size_t kBytes = 300'000;
  for (int i = 0; i < 1000; ++i) std::fill_n(Must(sorter->Reserve(kBytes)), kBytes, 'x');
  EXPECT_FALSE(Must(sorter->Next()));
}

TEST(Sorter, NeedsItsDirectoryOnlyToSpill) {
  const ScratchHome home;
  const Records records = {{"b", ""}, {"a", ""}};
  EXPECT_TRUE(Sorted(records, home.folder() / "none", 1000).ok());
  EXPECT_THAT(FailureOf(Sorted(records, home.folder() / "none", 1)),
              testing::HasSubstr("cannot sort in"));
}

}  // namespace
}  // namespace ladle
