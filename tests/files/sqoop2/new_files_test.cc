#include "files/sqoop2/new_files.h"

#include <algorithm>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace ladle::sqoop2_files {
namespace {

// A file's size tells it from all others, under any name.
RC_GTEST_PROP(KeepNewFiles, GivesEachFileOnceWhateverHappensBetweenRuns, ()) {
  std::vector<Entry> directory;
  std::vector<int> reads;
  Watermark last;
  const auto below = [](size_t end) {
    return *rc::gen::resize(100, rc::gen::inRange<size_t>(0, end));
  };
  for (int run = 0; run < 6; ++run) {
    if (!directory.empty() && below(2) == 0) directory[below(directory.size())].name += "\n \"\xff";
    if (!directory.empty() && below(2) == 0) directory.erase(directory.begin());
    for (size_t more = below(3); more > 0; --more) {
      directory.push_back({.name = std::to_string(reads.size()),
                           .size = std::ssize(reads),
                           .modified_nanos = static_cast<int64_t>(below(3)) * 1'000'000});
      reads.push_back(0);
    }
    std::vector<Entry> files = directory;
    const Watermark next = KeepNewFiles(files, last);
    for (const Entry& file : files) ++reads[file.size];
    if (!files.empty()) last = Watermark::Parse(next.Text());
  }
  RC_ASSERT(std::ranges::count(reads, 1) == std::ssize(reads));
}

}  // namespace
}  // namespace ladle::sqoop2_files
