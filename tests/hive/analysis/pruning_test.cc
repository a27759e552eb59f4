#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "tests/hive/analysis/shop.h"

namespace ladle::hive {
namespace {

class HivePruning : public ::testing::Test {
 protected:
  std::string From(const std::string& rest) { return shop_.Partitions("select 1 from " + rest); }

 private:
  Shop shop_;
};

TEST_F(HivePruning, UsesWhatTheConditionSaysOfTheKeys) {
  EXPECT_EQ(From("sales where day = 'a' and n > 0 and hour + 1 = 3"), "sales a2");
  EXPECT_EQ(From("sales where (day = 'b' and n = 1) or hour is null"), "sales b1 c");
  EXPECT_EQ(From("sales where day = 'b' or n = 1"), "sales a1 a2 b1 c");
  EXPECT_EQ(From("sales where hour > rand() + 5"), "sales a1 a2 b1 c");
}

TEST_F(HivePruning, ReachesThroughSubqueriesUnionsGroupsAndLateralViews) {
  EXPECT_EQ(From("(select day d from sales union select day from visits) q where d = 'b'"),
            "sales b1; visits b1 b2");
  EXPECT_EQ(From("(select day, sum(n) from sales group by day) q where day = 'b'"), "sales b1");
  EXPECT_EQ(From("sales lateral view explode(array(1)) e where day = 'b'"), "sales b1");
}

TEST_F(HivePruning, ReachesThroughSetOperationsUsingAndTotals) {
  EXPECT_EQ(From("(select day from sales except select day from visits) q where day = 'b'"),
            "sales b1; visits b1 b2");
  EXPECT_EQ(From("sales left join visits using (day) where day = 'a'"), "sales a1 a2; visits a1");
  const std::string totals = "(select day, sum(n) from sales group by day with rollup) q where ";
  EXPECT_EQ(From(totals + "day = 'b'"), "sales b1");
  EXPECT_EQ(From(totals + "day is null"), "sales a1 a2 b1 c");
}

TEST_F(HivePruning, StopsAtLimitsAndWindows) {
  EXPECT_EQ(From("(select * from sales limit 1) q where day = 'b'"), "sales a1 a2 b1 c");
  EXPECT_EQ(From("(select day, count(*) over () from sales) q where day = 'b'"),
            "sales a1 a2 b1 c");
}

TEST_F(HivePruning, CarriesAFilterAcrossAnEquality) {
  EXPECT_EQ(From("sales s left join visits v on s.day = v.day where s.day = 'a'"),
            "sales a1 a2; visits a1");
  EXPECT_EQ(From("sales s, visits v where s.day = v.day and v.day = 'b'"),
            "sales b1; visits b1 b2");
}

TEST_F(HivePruning, KeepsWhatAnOuterJoinNeeds) {
  const std::string both = " join visits v on s.day = 'a' and v.day = 'a'";
  EXPECT_EQ(From("sales s left" + both), "sales a1 a2 b1 c; visits a1");
  EXPECT_EQ(From("sales s right" + both), "sales a1 a2; visits a1 b1 b2");
  EXPECT_EQ(From("sales s full" + both), "sales a1 a2 b1 c; visits a1 b1 b2");
  const std::string joined = "items i left join visits v on i.id = v.id where ";
  EXPECT_EQ(From(joined + "v.day is null"), "visits a1 b1 b2");
  EXPECT_EQ(From(joined + "nvl(v.day, 'a') = 'a'"), "visits a1 b1 b2");
  EXPECT_EQ(From(joined + "v.day = 'a'"), "visits a1");
}

std::string OneOf(const std::vector<std::string>& choices) { return *rc::gen::elementOf(choices); }

// Over the tables whose one-letter aliases are given.
std::string SomeCondition(const std::string& aliases, int depth = 2) {
  if (depth > 0 && *rc::gen::arbitrary<bool>()) {
    const std::string left = SomeCondition(aliases, depth - 1);
    const std::string right = SomeCondition(aliases, depth - 1);
    return fmt::format(
        fmt::runtime(OneOf({"({} and {})", "({} and {})", "({} or {})", "not ({} or {})"})), left,
        right);
  }
  const std::string test =
      OneOf({"{0}.day = 'a'", "{0}.day <> 'a'", "{0}.day is null", "{0}.hour is null",
             "nvl({0}.hour, 2) = 2", "{0}.day = {1}.day", "{0}.day = {1}.day", "{0}.hour = {1}.id",
             "{0}.id = {1}.id", "{0}.day = nvl({1}.day, 'b')", "{0}.n > 10",
             "1 in ({0}.hour, {1}.hour)", "{0}.hour between 2 and 3"});
  const char first = *rc::gen::elementOf(aliases);
  return fmt::format(fmt::runtime(test), first, *rc::gen::elementOf(aliases));
}

std::string SomeSource() {
  return OneOf(
      {"sales", "visits", "(select * from sales union all select * from visits)",
       "(select min(id) id, sum(n) n, day, hour from sales group by day, hour)",
       "(select s.id, s.n, s.day, v.hour from sales s left join visits v on s.day = v.day)"});
}

RC_GTEST_PROP(HivePruningProperties, NeverChangesTheAnswer, ()) {
  static Shop shop;
  std::string query = "select * from " + SomeSource() + " a";
  for (const std::string aliases : {"ab", "abc"}) {
    const std::string join = OneOf({"inner", "left", "left", "right", "full"});
    const std::string source = SomeSource();
    query += fmt::format(" {} join {} {} on {}", join, source, aliases.back(),
                         SomeCondition(aliases, 1));
  }
  query += " where " + SomeCondition("abc");
  RC_LOG() << query;
  shop.set_prunes(false);
  const auto expected = shop.Rows(query);
  shop.set_prunes(true);
  RC_ASSERT(shop.Rows(query) == expected);
}

}  // namespace
}  // namespace ladle::hive
