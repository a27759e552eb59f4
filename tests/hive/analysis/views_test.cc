#include <string>

#include <gmock/gmock.h>

#include "tests/hive/analysis/shop.h"

namespace ladle::hive {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class HiveViews : public ::testing::Test {
 protected:
  std::string Refusal(const std::string& query) { return shop.Analyse(query).status().message(); }

  Shop shop;
};

TEST_F(HiveViews, NameTheirColumnsAndPruneThroughEachOther) {
  shop.AddView("daily", {"d", "total"}, "select day, sum(n) from sales group by day");
  shop.AddView("large", {"on_day"},
               "with w as (select * from daily) select d from w where total > 10");
  EXPECT_THAT(shop.Rows("select large.on_day from large"), ElementsAre("b"));
  EXPECT_EQ(shop.Partitions("select * from large where on_day = 'a'"), "sales a1 a2");
}

TEST_F(HiveViews, SeeTheirOwnDatabaseAndNothingOfTheStatement) {
  shop.AddView("source", {"n"}, "select 'default'");
  shop.AddView("other.source", {"n"}, "select 'other'");
  shop.AddView("other.v", {"n"}, "select n from source");
  EXPECT_THAT(shop.Rows("select * from other.v, source"), ElementsAre("other\tdefault"));
  EXPECT_THAT(shop.Rows("with source as (select 'with' n) select * from other.v"),
              ElementsAre("other"));
}

TEST_F(HiveViews, FailWhereTheStatementNamesThem) {
  shop.AddView("broken", {"n"}, "select nme from items");
  shop.AddView("v", {"n"}, "select * from broken");
  const Status failure = shop.Analyse("select 1\nfrom v").status();
  EXPECT_EQ(failure.message(),
            "line 2:6: the view default.broken cannot be expanded (line 1:8: there is no column "
            "\"nme\"; did you mean \"name\"?)");
  EXPECT_EQ(ErrorNumber(failure), 10004);
}

TEST_F(HiveViews, CannotReferToThemselves) {
  shop.AddView("a", {"n"}, "select * from b");
  shop.AddView("b", {"n"}, "select (select n from a)");
  EXPECT_THAT(Refusal("select * from a"), HasSubstr("refers to itself: a -> b -> a"));
}

TEST_F(HiveViews, CannotNestOrMultiplyTooFar) {
  shop.AddView("deep0", {"n"}, "select 1");
  shop.AddView("wide0", {"n"}, "select 1");
  for (int i = 0; i < 200; ++i) {
    shop.AddView(fmt::format("deep{}", i + 1), {"n"}, fmt::format("select n from deep{}", i));
    shop.AddView(fmt::format("wide{}", i + 1), {"n"},
                 fmt::format("select a.n from wide{0} a, wide{0} b", i));
  }
  EXPECT_THAT(shop.Rows("select * from deep90"), ElementsAre("1"));
  EXPECT_THAT(Refusal("select * from deep200"), HasSubstr("more than 100 deep"));
  EXPECT_THAT(Refusal("select * from wide40"), HasSubstr("more than 10000 queries"));
}

}  // namespace
}  // namespace ladle::hive
