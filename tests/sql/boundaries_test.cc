#include "sql/boundaries.h"

#include <gmock/gmock.h>

#include "sql/lookup.h"
#include "sql/sqlite/connection.h"
#include "tests/support/status.h"

namespace ladle {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::Ge;
using testing::Le;
using testing::SizeIs;

constexpr int kRows = 60'000;

// How many rows are in each of four pieces of a table whose keys are `expression` of 1 to kRows.
std::vector<int> PieceSizes(std::string_view type, std::string_view expression,
                            const std::string& filter = "") {
  const auto connection =
      Must(sqlite::OpenConnection({.path = ":memory:"}, Purpose::kEvaluate, {}));
  Must(connection->Execute(fmt::format("CREATE TABLE t (k {} PRIMARY KEY)", type)));
  Must(connection->Execute(
      fmt::format("WITH n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n LIMIT {}) "
                  "INSERT INTO t SELECT {} FROM n",
                  kRows, expression)));
  Table table = Must(FindTable(*connection, {.name = "t"})).table;
  table.estimated_rows = kRows;
  const auto boundaries = Must(
      ChooseBoundaries(*connection, table, {table.columns, true}, filter, 4, *Rules().summary));
  std::vector<int> sizes;
  for (const std::string& range : KeyRanges(connection->dialect(), table.columns, boundaries)) {
    const std::string where = Where(ladle::AllOf(std::array{filter, range}));
    sizes.push_back(std::stoi(*Must(connection->Query("SELECT COUNT(*) FROM t" + where))[0][0]));
  }
  return sizes;
}

auto AreFourOfAbout(int size) { return AllOf(SizeIs(4), Each(AllOf(Ge(size - 2), Le(size + 2)))); }

TEST(ChooseBoundaries, CutsEvenKeysEvenly) {
  EXPECT_THAT(PieceSizes("INTEGER", "i * 7 - 1000"), AreFourOfAbout(kRows / 4));
}

TEST(ChooseBoundaries, CutsSkewedKeysEvenly) {
  for (const char* skewed : {"i * i * i", "iif(i = 1, -9e18, i)",
                             // Sparse and regular at every probe, with most rows in between.
                             "iif(i <= 10000, i * 1000000, 1000000000 + i)"}) {
    EXPECT_THAT(PieceSizes("INTEGER", skewed), AreFourOfAbout(kRows / 4)) << skewed;
  }
}

TEST(ChooseBoundaries, CutsTextByItsCollation) {
  EXPECT_THAT(PieceSizes("TEXT COLLATE NOCASE", "char(65 + i % 26 + i % 3 / 2 * 32) || i"),
              AreFourOfAbout(kRows / 4));
}

TEST(ChooseBoundaries, CutsOnlyTheRowsThatAreWanted) {
  EXPECT_THAT(PieceSizes("INTEGER", "i", "k > 40000"), AreFourOfAbout(5000));
  EXPECT_THAT(PieceSizes("TEXT", "100000 + i", "k > '140000'"), AreFourOfAbout(5000));
  EXPECT_THAT(PieceSizes("INTEGER", "i", "k < 0"), ElementsAre(0));
}

}  // namespace
}  // namespace ladle
