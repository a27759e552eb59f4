#include "fs/s3/upload.h"

#include <deque>
#include <istream>

#include <rapidcheck/gtest.h>

#include "tests/support/status.h"

namespace ladle::s3 {
namespace {

TEST(PartBytes, StayWithinTheLimitsAndHoldFiveTerabytes) {
  int64_t total = 0;
  for (int number = 1; number <= kMostParts; ++number) total += PartBytes(number);
  EXPECT_EQ(PartBytes(1), kSmallestPartBytes);
  EXPECT_LE(PartBytes(kMostParts), kLargestPartBytes);
  EXPECT_GE(total, 5'000'000'000'000);
}

RC_GTEST_PROP(Spool, GivesBackItsBytesHoweverLittleMemoryIsLeft, ()) {
  // The memory is 160 blocks, and each of these takes one.
  std::deque<Spool> others(*rc::gen::element(0, 158, 159, 160));
  for (Spool& other : others) Must(other.Append("x"));

  Spool spool;
  std::string bytes;
  for (int pieces = *rc::gen::inRange(0, 5); pieces > 0; --pieces) {
    const std::string piece(*rc::gen::element(0, 1, 100'003, 256 << 10), 'a' + pieces);
    Must(spool.Append(piece));
    bytes += piece;
  }
  const auto stream = spool.Open();
  RC_ASSERT(stream->seekg(0, std::ios::end).tellg() == std::ssize(bytes));
  const size_t offset = *rc::gen::inRange<size_t>(0, bytes.size() + 1);
  std::string read(bytes.size() + 1, '\0');
  read.resize(stream->seekg(offset).read(read.data(), std::ssize(read)).gcount());
  RC_ASSERT(read.compare(bytes.substr(offset)) == 0);
}

}  // namespace
}  // namespace ladle::s3
