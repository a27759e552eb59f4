#include "hive/analysis/analyse.h"

#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/hive/analysis/shop.h"
#include "tests/support/status.h"

namespace ladle::hive {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

class HiveAnalysis : public ::testing::Test {
 protected:
  // The error's number and message.
  std::string Refusal(const std::string& query) {
    const Status status = shop.Analyse(query).status();
    return fmt::format("{} {}", ErrorNumber(status).value_or(0), FailureOf(status));
  }

  Shop shop;
};

TEST_F(HiveAnalysis, NamesAndTypesTheColumns) {
  std::vector<std::string> columns;
  const auto query =
      Must(shop.Analyse("select i.id, size.x, null, count(*) over () `N n` from items i"));
  for (const Column& column : query.columns)
    columns.push_back(column.name + " " + ToString(column.type));
  EXPECT_THAT(columns, ElementsAre("id int", "x int", "_c2 void", "n n bigint"));
}

TEST_F(HiveAnalysis, KeepsUsersNamesOutOfTheSql) {
  EXPECT_THAT(
      Must(shop.Analyse("with `odd\"` as (select 1 `odd'`) select `odd)`.* from `odd\"` `odd)` "
                        "lateral view explode(array(1)) `odd;` as `odd--`"))
          .sql,
      Not(HasSubstr("odd")));
}

TEST_F(HiveAnalysis, OffersTheNearestName) {
  EXPECT_EQ(Refusal("select id,\n  nmae from items"),
            "10004 line 2:3: there is no column \"nmae\"; did you mean \"name\"?");
  EXPECT_EQ(Refusal("select i.tag from items i"),
            "10002 line 1:8: \"i\" has no column \"tag\"; did you mean \"tags\"?");
  EXPECT_EQ(Refusal("select item.* from items"),
            "10009 line 1:8: FROM has no table or alias \"item\"; did you mean \"items\"?");
}

// Hive 3.1.3 refuses each of these too, with the same number.
TEST_F(HiveAnalysis, RefusesWithHivesNumbers) {
  for (const auto& [query, start] : std::vector<std::pair<std::string, std::string>>{
           {"select * from nowhere", "10001 line 1:15:"},
           {"select nothing(1)", "10011 line 1:8:"},
           {"select id x from items where x = 1", "10004 line 1:30:"},
           {"select id x from items group by x", "10004 line 1:33:"},
           {"select id x, x + 1 from items", "10004 line 1:14:"},
           {"select distinct name from items order by id", "10004 line 1:42: with SELECT DISTINCT"},
           {"select s.n from items i left semi join sales s on i.id = s.id", "10004 line 1:8:"},
           {"select * from items, items", "10008 line 1:22:"},
           {"select id from items, sales", "40000 line 1:8: the column \"id\" is ambiguous"},
           {"select size.y from items", "40000 line 1:8:"},
           {"select id, count(*) from items", "10025 line 1:8:"},
           {"select id, count(*) from items group by 1", "10025 line 1:8:"},
           {"select * from items group by id", "10025 line 1:8: \"name\" is not in GROUP BY"},
           {"select id from items where count(*) > 1", "10128 line 1:28:"},
           {"select sum(count(*)) from items", "10128 line 1:12:"},
           {"select id, explode(tags) from items", "10081 line 1:12:"},
           {"select * from items lateral view explode(tags) e as a, b", "10083 line 1:34:"},
           {"select 1 + 2 is null", "10014 line 1:10:"},
           {"select id from items having id > 1", "40000 line 1:32: HAVING needs"},
           {"select 1 union all select 1, 2", "40000 line 1:20: the sides of UNION ALL"},
           {"select 1 n union all select 'a'", "40000 line 1:22: column \"n\""},
           {"select 1 from items where id in (select 1, 2)", "40000 line 1:34: this subquery"},
           {"select rank() from items", "40000 line 1:8: rank() needs an OVER"}}) {
    EXPECT_THAT(Refusal(query), ::testing::StartsWith(start)) << query;
  }
}

TEST_F(HiveAnalysis, RefusesWindowsThatMakeNoSense) {
  EXPECT_THAT(Refusal("select 1 from items where rank() over (order by id) = 1"),
              HasSubstr("cannot stand in WHERE"));
  EXPECT_THAT(Refusal("select sum(id) over w from items window w as (w)"),
              HasSubstr("is not defined"));
  EXPECT_THAT(Refusal("select sum(id) over (range 1 preceding) from items"),
              HasSubstr("exactly one"));
}

TEST_F(HiveAnalysis, AcceptsSomeQueriesThatHiveTripsOver) {
  EXPECT_THAT(shop.Rows("select id % 2 * 10, max(id) from sales s group by s.id % 2"),
              ElementsAre("0\t2", "10\t3"));
  EXPECT_THAT(shop.Rows("select t, n from items i lateral view explode(tags) e as t join visits v "
                        "on i.id = v.id"),
              ElementsAre("x\t10", "y\t10"));
  EXPECT_THAT(shop.Rows("with items as (select name from items) select * from items"),
              ElementsAre("ink", "pen"));
  EXPECT_THAT(shop.Rows("select name, s.n from items i left join (sales s join visits v on s.n = "
                        "v.n and s.id = 1) on i.id = s.id"),
              ElementsAre("ink\tNULL", "pen\t10"));
}

TEST_F(HiveAnalysis, KeepsANulOutOfItsSql) {
  EXPECT_THAT(shop.Rows(R"(select length('\0007\0') from items)"), ElementsAre("3", "3"));
}

TEST_F(HiveAnalysis, EvaluatesEachRandomValueOnce) {
  EXPECT_THAT(shop.Rows("select a = a, a = b from (select rand() a, rand() b) q"),
              ElementsAre("true\tfalse"));
}

TEST_F(HiveAnalysis, KeepsEveryDigitOfValuesOfMixedTypes) {
  EXPECT_THAT(shop.Rows("insert into t values (9007199254740993, null, 1), (1.5D, 'a', 2L)"),
              ElementsAre("1.5\ta\t2", "9007199254740993\tNULL\t1"));
}

TEST_F(HiveAnalysis, LetsDuckDbJoinByHashing) {
  for (const std::string join :
       {"join visits v on s.id = v.id", "full join visits v on s.day = v.day and s.id = v.id",
        "left join visits v on s.id = v.id and s.n < v.n", ", visits v where s.id = v.id",
        "left semi join visits v on s.id <=> v.id", "join items i on s.id = i.name",
        "where id in (select id from visits)",
        "where not exists (select 1 from visits v where v.id = s.id)"}) {
    EXPECT_THAT(
        shop.Plan("select s.n from sales s " + join),
        AllOf(HasSubstr("HASH_JOIN"), Not(HasSubstr("NL_JOIN")), Not(HasSubstr("NESTED_LOOP")),
              Not(HasSubstr("CROSS_PRODUCT")), Not(HasSubstr("CTE"))))
        << join;
  }
}

TEST_F(HiveAnalysis, LetsDuckDbScanOnlyTheColumnsThatAreUsed) {
  EXPECT_THAT(shop.Plan("with w as (select *, rank() over (order by tags[0]) r from items) "
                        "select t from w lateral view explode(tags) e as t where r = 1 order by t"),
              HasSubstr("\"Projections\": \"tags\""));
}

std::string ChainOfQueries(int count, std::string_view step) {
  std::string query = "with q0 as (select id from items)";
  for (int i = 1; i <= count; ++i) {
    query +=
        fmt::format(", q{} as ({})", i, fmt::format(fmt::runtime(step), fmt::format("q{}", i - 1)));
  }
  return query + fmt::format(" select * from q{}", count);
}

TEST_F(HiveAnalysis, RunsWhatIsJustWithinTheLimits) {
  EXPECT_THAT(shop.Rows(ChainOfQueries(98, "select id + 1 id from {} where id > 0")),
              ElementsAre("100", "99"));
  std::string sum = "select id";
  std::string any = "select id from items where id = 0";
  std::string all = "select count(*) from (select id from items";
  for (int i = 0; i < 490; ++i) {
    sum += " + id";
    any += fmt::format(" or id = {} or id = {} or id = {}", i + 2, i + 1000, i + 2000);
    all += " union all select 1";
  }
  EXPECT_THAT(shop.Rows(sum + " from items"), ElementsAre("491", "982"));
  EXPECT_THAT(shop.Rows(any), ElementsAre("2"));
  EXPECT_THAT(shop.Rows(all + ") q"), ElementsAre("492"));
}

TEST_F(HiveAnalysis, RefusesWhatDuckDbWouldPlanForMinutes) {
  for (const auto* step :
       {"select id from {} group by id", "select (select id from {} limit 1) id"}) {
    EXPECT_THAT(Refusal(ChainOfQueries(18, step)), HasSubstr("no failure"));
    EXPECT_THAT(Refusal(ChainOfQueries(19, step)), HasSubstr("more than 18 groupings"));
  }
  std::string joins = "select 1 from items";
  std::string views = joins;
  std::string side_by_side = "select 1";
  for (int i = 0; i <= 100; ++i) {
    joins += fmt::format(" join items i{}", i);
    views += fmt::format(" lateral view explode(tags) e{}", i);
    side_by_side += " + (select count(*) from items)";
  }
  EXPECT_THAT(Refusal(joins), HasSubstr("more than 64 tables"));
  EXPECT_THAT(Refusal(views), HasSubstr("more than 100 lateral views"));
  EXPECT_THAT(Refusal(side_by_side), HasSubstr("no failure"));
}

TEST_F(HiveAnalysis, RefusesWithQueriesThatNestOrMultiplyTooFar) {
  EXPECT_THAT(Refusal(ChainOfQueries(5000, "select * from {}")), HasSubstr("more than 100 deep"));
  EXPECT_THAT(Refusal(ChainOfQueries(40, "select a.id from {0} a, {0} b")),
              HasSubstr("more than 10000 queries"));
  EXPECT_THAT(
      Refusal(ChainOfQueries(50, "select " + std::string(400, '~') + "(select id from {}) id")),
      HasSubstr("more than 500 levels"));
}

}  // namespace
}  // namespace ladle::hive
