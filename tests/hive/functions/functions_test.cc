// What the files of cases cannot say: INSERT's conversions, zones, stray bytes and large tables.
#include "hive/functions/functions.h"

#include <string>

#include <gmock/gmock.h>

#include "base/strings.h"
#include "tests/hive/cases/samples.h"
#include "tests/support/status.h"

namespace ladle::hive {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;

TEST(HiveFunctions, NameTheArgumentThatIsWrong) {
  Samples samples;
  EXPECT_EQ(samples.Answer("select date_add('2023-01-01', '1')"),
            "error: line 1:8: argument 2 of date_add is string, but must be an int");
  EXPECT_EQ(samples.Answer("select substr('a')"),
            "error: line 1:8: substr takes 2 to 3 arguments, not 1");
  EXPECT_THAT(samples.Answer("select colect_set(id) from staff"),
              EndsWith("did you mean \"collect_set\"?"));
}

TEST(HiveFunctions, SayWhyOneOfHivesIsMissing) {
  Samples samples;
  EXPECT_THAT(samples.Answer("select reflect2('a', 'length')"), HasSubstr("it needs a JVM"));
  EXPECT_THAT(samples.Answer("select reflect('java.lang.System', 'getenv', 'HOME')"),
              HasSubstr("no JVM to call \"java.lang.System.getenv\" with 1 argument;"));
}

TEST(ExplodeJsonArray, GivesEachItemsText) {
  Samples samples;
  EXPECT_EQ(samples.Answer(R"(select explode_json_array(' [{"a": 1.50}, "x\\"y", null, [2]]'))"),
            R"(string = {"a": 1.50} | x"y | NULL | [2])");
  EXPECT_EQ(samples.Answer("select id, item from staff lateral view outer explode_json_array("
                           "case id when 1 then '[7]' when 2 then '[]' when 3 then '' end) e "
                           "where id < 5",
                           /*is_ordered=*/false),
            "int, string = 1, 7 | 2, NULL | 3, NULL | 4, NULL");
  EXPECT_THAT(samples.Answer("select explode_json_array('[1,')"), EndsWith("is not a JSON array"));
}

TEST(Xpath, ReadsNoExternalEntity) {
  const std::string file = std::filesystem::absolute("tests/hive/cases/show_functions.out");
  EXPECT_EQ(
      Samples().Answer(fmt::format(
          R"(select xpath_string('<!DOCTYPE a [<!ENTITY e SYSTEM "file://{}">]><a>x&e;</a>', 'a'))",
          file)),
      "string = x");
}

TEST(HiveFunctions, FillNestedResultsOfManyRows) {
  Samples samples;
  samples.Add("many", "n int, s string",
              "SELECT range, 'Go ' || range || ' times. Stop' FROM range(5000)");
  EXPECT_EQ(samples.Answer("select count(*) from many where sentences(s)[0][1] = string(n) and "
                           "sentences(s)[1][0] = 'Stop'"),
            "bigint = 5000");
  EXPECT_EQ(samples.Answer("select count(*) from (select n, ngrams(sentences(s), 3, 1) g, "
                           "percentile(n, array(0, 1)) p, "
                           "histogram_numeric(n, 2) h from many group by n) t "
                           "where g[0].ngram[1] = string(n) and p[1] = n and h[0].x = n"),
            "bigint = 5000");
}

TEST(CollectSet, KeepsEachValueOnceInTheOrderInWhichItCame) {
  Samples samples;
  samples.Add("many", "g int, n bigint",
              "SELECT range % 3000, range // 3000 * 7 % 40 FROM range(300000)");
  EXPECT_EQ(
      samples.Answer("select count(*), min(size(a)), max(size(a)), min(size(b)), max(size(b)) from "
                     "(select collect_set(n) a, collect_set(concat('a rather long text ', n)) b "
                     "from many group by g) t"),
      "bigint, int, int, int, int = 3000, 40, 40, 40, 40");
  // As in Hive, the order holds only among the rows that one thread reads.
  samples.Add("few", "g int, n bigint", "SELECT range % 30, range // 30 * 7 % 40 FROM range(2000)");
  EXPECT_EQ(samples.Answer("select collect_set(n), count(distinct g), collect_set(string(null)) "
                           "from few where g = 5 and n < 9"),
            "array<bigint>, bigint, array<string> = [0,7,2,4,6,1,8,3,5], 1, []");
}

struct Conversion {
  std::string value;
  std::string type;
  std::string stored;
};

TEST(HiveInsertConversions, FollowHiveWhereNothingIsLost) {
  Samples samples;
  for (const auto& [value, type, stored] :
       std::vector<Conversion>{{"'12'", "tinyint", "12"},
                               {"2.9", "int", "2"},
                               {"'-2.9'", "int", "-2"},
                               {"2.345D", "decimal(4,2)", "2.35"},
                               {"'2023-04-05 06:07:08'", "date", "2023-04-05"},
                               {"'ab  '", "char(2)", "ab"},
                               {"'数据'", "varchar(2)", "数据"},
                               {"true", "string", "TRUE"},
                               {"cast(2.5 as decimal(4,2))", "string", "2.5"},
                               {"''", "int", "NULL"},
                               {"'null'", "date", "NULL"},
                               {R"('\\N')", "boolean", "NULL"},
                               {"'null'", "varchar(4)", "null"},
                               {"null", "array<int>", "NULL"},
                               {"array('1', null)", "array<int>", "[1,null]"},
                               {"map('k', struct(1, 2))", "map<string,struct<a:string,b:double>>",
                                R"({"k":{"a":"1","b":2.0}})"}}) {
    EXPECT_EQ(samples.Stored(value, type), type + " = " + stored);
  }
}

TEST(HiveInsertConversions, RefuseWhatWouldBeCutOrBecomeNull) {
  Samples samples;
  for (const auto& [value, type, shown] :
       std::vector<Conversion>{{"'pear'", "int", "pear"},
                               {"300", "tinyint", "300"},
                               {"5000000000", "int", "5000000000"},
                               {"1e19", "bigint", "1.0E19"},
                               {"double('NaN')", "int", "NaN"},
                               {"1e300", "float", "1.0E300"},
                               {"'1e300'", "float", "1e300"},
                               {"123.456", "decimal(4,2)", "123.456"},
                               {"'abc'", "varchar(2)", "abc"},
                               {"1234", "char(2)", "1234"},
                               {"'soon'", "timestamp", "soon"},
                               {"date '2023-04-05'", "int", "2023-04-05"},
                               {"array('1', 'x')", "array<int>", "x"}}) {
    EXPECT_THAT(samples.Stored(value, type),
                StartsWith("error: column target: \"" + shown + "\" does not fit"));
  }
  EXPECT_EQ(samples.Stored("array(1)", "int"),
            "error: column target: cannot convert array<int> to int");
}

TEST(HiveFunctions, UseTheSessionsZone) {
  Samples samples(Must(TimeZone::Named("Asia/Shanghai")));
  EXPECT_EQ(samples.Answer("select from_unixtime(0), unix_timestamp('1970-01-01 08:00:01'), "
                           "unix_timestamp(date '1970-01-02'), date_format('2023-04-05', 'HH Z')"),
            "string, bigint, bigint, string = 1970-01-01 08:00:00, 1, 57600, 00 +0800");
  EXPECT_EQ(
      samples.Answer("select from_unixtime(unix_timestamp()) = substr(current_timestamp, 1, 19)"),
      "boolean = true");
}

TEST(HiveFunctions, NeverDamageBytesThatAreNotUtf8) {
  Samples samples;
  const std::string odd = "\xff\xfe\xc4\xe3 long enough\xff";
  const std::string with =
      "with t as (select concat('" + odd + "', substr(name, 9)) s, id from staff where id < 3) ";
  for (const std::string query :
       {"select s from t order by s limit 1",
        "select * from (select s from t sort by s desc) q limit 1", "select max(s) from t",
        "select distinct s from t", "select min(a.s) from t a join t b on a.s = b.s",
        "select min(struct(s)).col1 from t", "select max(array(s))[0] from t",
        "select sort_array(collect_list(s))[0] from t",
        "select collect_set(s)[0] from (select s from t sort by id) q",
        "select distinct first_value(s) over (partition by s order by s) from t",
        "select distinct max(s) over (order by id) from t",
        "select distinct v from t lateral view explode(split(s, ',')) e as v",
        "select distinct map_keys(str_to_map(s))[0] from t",
        "select distinct map(s, s)[s] from t where array_contains(array(s), s)",
        "select distinct regexp_replace(lower(trim(s)), '[0-9]', '') from t where s like '%long%'",
        "select distinct string(binary(substr(s, 1))) from t where s like '%l%g%'",
        "select distinct s from t where length(md5(s)) = 32",
        "select distinct x[0] from (select array(s) x from t) q group by x"}) {
    EXPECT_EQ(samples.Answer(with + query), "string = " + odd) << query;
  }
}

// More rows than DuckDB gives to one thread.
TEST(HiveFunctions, CollectInTheOrderOfASortedSubquery) {
  Samples samples;
  samples.Add("many", "n int", "FROM range(400000)");
  EXPECT_EQ(samples.Answer("select count(*) from (select collect_list(-n) a from "
                           "(select n from many distribute by n % 10 sort by n desc) q "
                           "group by n % 10) g where hash(a) = hash(sort_array(a))"),
            "bigint = 10");
}

TEST(HiveFunctions, DrawOneRandomValueForEachUse) {
  Samples samples;
  samples.Add("many", "n int", "FROM range(3000)");
  EXPECT_EQ(samples.Answer(
                "select count(case int(rand() * 2) when 0 then 1 when 1 then 1 end), "
                "sum(int(int(rand() * 2) in (0, 1))), count(distinct rand()) > 2990 from many"),
            "bigint, bigint, boolean = 3000, 3000, true");
}

TEST(HiveFunctions, RefuseToMakeHugeValues) {
  Samples samples;
  for (const std::string call :
       {"repeat('ab', 2000000000)", "space(2000000000)", "lpad('a', 2000000000, 'b')"}) {
    EXPECT_THAT(samples.Answer("select " + call), HasSubstr("more than 1 GB"));
  }
  EXPECT_THAT(samples.Answer("select concat(repeat('a', 40), '!') rlike '^(a+)+$'"),
              HasSubstr("too much work"));
  EXPECT_EQ(samples.Answer(
                "select get_json_object(concat(repeat('[', 100000), repeat(']', 100000)), '$[0]')"),
            "string = NULL");
}

}  // namespace
}  // namespace ladle::hive
