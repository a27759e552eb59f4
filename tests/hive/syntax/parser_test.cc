#include "hive/syntax/parser.h"

#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "base/strings.h"
#include "hive/syntax/query.h"
#include "tests/support/status.h"

namespace ladle::hive {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;

template <typename T>
T Parsed(std::string_view text) {
  return std::get<T>(Must(Parse(text)));
}

std::string Repeated(std::string_view text, int count) {
  std::string out;
  while (count-- > 0) out += text;
  return out;
}

TEST(HiveParser, ReadsEveryClauseOfCreateTable) {
  const auto table = Parsed<CreateTable>(R"(
    CREATE EXTERNAL TABLE IF NOT EXISTS Shop.Orders (Id bigint COMMENT 'key', date string)
    COMMENT 'all' PARTITIONED BY (day string, hour int)
    ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t' ESCAPED BY '\\'
      COLLECTION ITEMS TERMINATED BY ',' MAP KEYS TERMINATED BY ':' LINES TERMINATED BY '\n'
      NULL DEFINED AS ''
    STORED AS TEXTFILE LOCATION '/data' TBLPROPERTIES ('a'='1', "b"="2");)");
  EXPECT_TRUE(table.external && table.if_not_exists);
  EXPECT_EQ(table.name.database + "." + table.name.table, "shop.orders");
  EXPECT_EQ(table.columns[0].comment, "key");
  EXPECT_EQ(table.columns[1].name, "date");
  EXPECT_EQ(table.partition_keys[1].type.kind, Kind::kInt32);
  EXPECT_EQ(table.storage.fields_terminated_by, "\t");
  EXPECT_EQ(table.storage.escaped_by, "\\");
  EXPECT_EQ(table.storage.keys_terminated_by, ":");
  EXPECT_EQ(table.storage.null_defined_as, "");
  EXPECT_EQ(table.storage.stored_as, "textfile");
  EXPECT_EQ(table.location, "/data");
  EXPECT_THAT(table.properties, ElementsAre(Pair("a", "1"), Pair("b", "2")));
}

TEST(HiveParser, ReadsOtherWaysToCreateATable) {
  EXPECT_EQ(Parsed<CreateTable>("create table a like `d.b` location '/x'").like->database, "d");
  EXPECT_NE(Parsed<CreateTable>("create table a stored as parquet as select 1").query, nullptr);
  const auto table = Parsed<CreateTable>(
      "create table a (b int) row format serde 's' with serdeproperties ('k'='v') "
      "stored as inputformat 'i' outputformat 'o'");
  EXPECT_EQ(table.storage.serde, "s");
  EXPECT_EQ(table.storage.output_format, "o");
}

TEST(HiveParser, RefusesARepeatedColumn) {
  EXPECT_EQ(ErrorNumber(Parse("create table t (a int, A int)").status()), 10036);
  EXPECT_EQ(ErrorNumber(Parse("create table t (a int) partitioned by (a int)").status()), 10035);
}

TEST(HiveParser, ReadsBackTheTypesThatItPrints) {
  for (const std::string text : {"tinyint", "decimal(38,18)", "varchar(3)", "char(255)",
                                 "timestamp", "map<string,array<struct<from:int,b:binary>>>"}) {
    EXPECT_EQ(ToString(Must(ParseType(text))), text);
  }
  EXPECT_EQ(ToString(Must(ParseType("DOUBLE PRECISION"))), "double");
  EXPECT_THAT(FailureOf(ParseType("decimal(2,3)")), HasSubstr("from 0 to 2"));
  EXPECT_THAT(FailureOf(ParseType("strng")), HasSubstr("did you mean \"string\"?"));
}

TEST(HiveParser, ReadsPartitions) {
  const auto load = Parsed<LoadData>(
      "load data local inpath 'f' overwrite into table t partition (date='x', hour=-18L)");
  EXPECT_TRUE(load.local && load.overwrite);
  EXPECT_EQ(load.partition[1].value, "-18");
  const auto add = Parsed<AddPartitions>(
      "alter table t add if not exists partition (a=1) location '/x' partition (a=2)");
  EXPECT_EQ(add.partitions[0].location, "/x");
  EXPECT_EQ(add.partitions[1].spec[0].value, "2");
  const auto drop = Parsed<DropPartitions>("alter table t drop partition (a<1), partition (a!=2)");
  EXPECT_EQ(drop.partitions[0][0].comparison, "<");
  EXPECT_EQ(drop.partitions[1][0].comparison, "<>");
}

TEST(HiveParser, GivesEachBranchOfAnInsertTheSharedClauses) {
  const auto insert = Parsed<Insert>(
      "with w as (select 1 a) from w insert overwrite table x partition (p='1', q) select a, a "
      "insert into y (c) select a where a > 0");
  ASSERT_EQ(insert.branches.size(), 2);
  EXPECT_TRUE(insert.branches[0].overwrite);
  EXPECT_EQ(insert.branches[0].partition[1].value, std::nullopt);
  EXPECT_THAT(insert.branches[1].columns, ElementsAre("c"));
  for (const auto& branch : insert.branches) {
    EXPECT_EQ(branch.query->with.size(), 1);
    EXPECT_EQ(std::get<Select>(branch.query->body).from.size(), 1);
  }
  EXPECT_THAT(FailureOf(Parse("insert into t values (1), (1, 2)")), HasSubstr("this one has 2"));
}

TEST(HiveParser, ReadsTheSmallStatements) {
  EXPECT_EQ(Parsed<CreateDatabase>("create schema if not exists d location '/d'").location, "/d");
  EXPECT_TRUE(Parsed<DropDatabase>("drop database if exists d cascade").cascade);
  EXPECT_TRUE(Parsed<DropTable>("drop table if exists t purge").if_exists);
  EXPECT_EQ(Parsed<Use>("use default").database, "default");
  EXPECT_EQ(Parsed<Truncate>("truncate table t partition (a=1)").partition.size(), 1);
  EXPECT_EQ(Parsed<ShowDatabases>("show databases like 'a*'").pattern, "a*");
  EXPECT_EQ(Parsed<ShowTables>("show tables in d 'a*'").database, "d");
  EXPECT_EQ(Parsed<ShowPartitions>("show partitions d.t").name.table, "t");
  EXPECT_EQ(Parsed<DescribeTable>("desc formatted t").detail, DescribeTable::Detail::kFormatted);
}

TEST(HiveParser, KeepsTheTextOfAViewAndOfAConstraint) {
  EXPECT_EQ(Parsed<CreateView>("create view v as Select 'a;' /* b */ c -- d\n;").text,
            "Select 'a;' /* b */ c");
  const auto table = Parsed<CreateTable>(
      "create table t (check int default -1 comment 'c', check (check > 0) disable)");
  EXPECT_EQ(table.constraints[0].expression, "-1");
  EXPECT_EQ(table.constraints[1].expression, "(check > 0)");
  EXPECT_FALSE(table.constraints[1].is_enforced);
}

TEST(HiveParser, NamesWhatIsNotBuilt) {
  for (const auto& [text, name] : std::vector<std::pair<std::string, std::string>>{
           {"create materialized view v as select 1", "CREATE MATERIALIZED VIEW"},
           {"alter table t archive partition (a=1)", "ARCHIVE"}}) {
    EXPECT_THAT(FailureOf(Parse(text)), HasSubstr(": " + name + " is not supported yet"));
  }
}

TEST(HiveParser, RefusesEveryKindOfDeepNesting) {
  constexpr int kCount = 20000;
  for (const std::string& text :
       {"select " + Repeated("(", kCount), "select " + Repeated("not ", kCount) + "a",
        "select " + Repeated("- ", kCount) + "a", "select a" + Repeated("+a", kCount),
        "select a" + Repeated(".a", kCount), "select a" + Repeated(" is null", kCount),
        "select " + Repeated("a[", kCount), "select " + Repeated("case when ", kCount),
        "select * from " + Repeated("(select * from ", kCount),
        "create table t (a " + Repeated("array<", kCount),
        Repeated("select (", 9) + "select 1" + Repeated(")" + Repeated("+1", 400), 9)}) {
    EXPECT_THAT(FailureOf(Parse(text)), HasSubstr("nests more than 500 levels"))
        << text.substr(0, 30);
  }
}

TEST(HiveParser, TakesLongFlatLists) {
  Must(Parse("select a" + Repeated(" or a and a", 5000) + ", a" + Repeated("||a", 5000)));
  Must(Parse("select 1" + Repeated(" union all select (select 1)", 2000)));
}

// Damaged statements get further into the grammar than random ones would.
RC_GTEST_PROP(HiveParser, AnswersAnyTokensWithATreeOrANumberedError, ()) {
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): the statements are longer than a line.
  static const std::vector<std::string_view> statements = {
      "with w as ( select * from d . t ) from w a lateral view outer explode ( a . b [ 0 ] ) e as "
      "x "
      ", y left outer join ( select 1 ) b on not a <=> - 1.5 insert overwrite table t partition ( "
      "p "
      "= 'x' , q ) select distinct count ( * ) over ( partition by a order by b desc nulls last "
      "rows between 1 preceding and current row ) where a in ( select 1 ) group by ( a , b ) "
      "having exists ( select 1 ) union all ( select 2 ) sort by a limit 1 , 2",
      "create external table if not exists t ( a map < string , struct < b : decimal ( 5 , 2 ) > > "
      "comment 'c' ) partitioned by ( p int ) row format delimited fields terminated by '\\t' "
      "stored as parquet tblproperties ( 'a' = 'b' )",
      "insert into t ( a ) values ( case a when 1 then cast ( `b` as char ( 1 ) ) else date 'x' "
      "end )",
      "explain merge into t x using s on x . a = s . a when matched and b then update set x . b = "
      "default "
      "when matched then delete when not matched then insert ( a ) values ( 1 )",
      "create temporary table t ( a int not null disable , b int default 1 , constraint c foreign "
      "key ( a ) "
      "references u ( a ) disable ) clustered by ( a ) sorted by ( b desc ) into 2 buckets skewed "
      "by ( a , b ) on ( ( 1 , 2 ) )",
      "create or replace view v ( a comment 'c' ) as select * from t",
      "alter table t partition ( p = 1 ) change column a b int check ( b > 0 ) after c cascade",
      "alter table t drop if exists partition ( a < 1 ) , partition ( b = true ) ;"};
  // NOLINTEND(bugprone-suspicious-missing-comma)
  const auto all = SplitOn(*rc::gen::elementOf(statements), ' ');
  std::vector<std::string_view> words = all;
  for (int round = 0; round < 20; ++round) {
    const auto place =
        words.begin() + *rc::gen::resize(100, rc::gen::inRange<size_t>(0, words.size()));
    const std::string_view word = *rc::gen::elementOf(all);
    if (*rc::gen::arbitrary<bool>()) {
      words.insert(place, word);
    } else {
      *place = round % 2 == 0 ? word : "";
    }
    const auto statement = Parse(fmt::to_string(fmt::join(words, " ")));
    RC_ASSERT(statement.ok() || ErrorNumber(statement.status()).has_value());
  }
}

RC_GTEST_PROP(HiveParser, AnswersAnyBytesWithATreeOrANumberedError, (const std::string& bytes)) {
  for (const std::string start : {"", "select '\\", "select `", "select 1"}) {
    const auto statement = Parse(start + bytes + "'");
    RC_ASSERT(statement.ok() || ErrorNumber(statement.status()).has_value());
  }
}

}  // namespace
}  // namespace ladle::hive
