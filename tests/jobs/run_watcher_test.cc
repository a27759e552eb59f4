#include "jobs/run_watcher.h"

#include <rapidcheck/gtest.h>

namespace ladle {
namespace {

RC_GTEST_PROP(Samples, AreFewEvenlySpreadAndEndWithTheLatest, ()) {
  const int64_t count = *rc::gen::resize(100, rc::gen::inRange<int64_t>(3, 5000));
  Samples samples;
  for (int64_t time = 0; time < count; ++time) samples.Add({time, 0});
  const auto& kept = samples.kept();
  RC_ASSERT(kept.size() <= Samples::kMost);
  RC_ASSERT(std::ssize(kept) >= std::min<int64_t>(count, Samples::kMost / 2));
  RC_ASSERT(kept.back()[0] == count - 1);
  for (int64_t i = 0; i + 1 < std::ssize(kept); ++i) RC_ASSERT(kept[i][0] == i * kept[1][0]);
}

}  // namespace
}  // namespace ladle
