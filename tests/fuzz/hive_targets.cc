// HiveQL, and the texts that Hive's catalog and functions take.
#include "base/local_file.h"
#include "cli/hive/script.h"
#include "hive/catalog/hbase_table.h"
#include "hive/catalog/partition_name.h"
#include "hive/catalog/storage.h"
#include "hive/embedded/configuration.h"
#include "hive/syntax/lexer.h"
#include "hive/syntax/parser.h"
#include "hive/syntax/quoting.h"
#include "tests/fuzz/rows.h"
#include "tests/fuzz/target.h"
#include "tests/hive/cases/samples.h"

namespace ladle::fuzz {
namespace {

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long seeds go on in the next line.
const Inputs kQueries = {
    "select i + 1, -b * 2.5BD, case when y > 0 then 'a' else null end from ints where h in (1, 2)",
    "with w as (select s from texts) select upper(s) u, count(*) from w group by upper(s) "
    "having count(*) > 0 order by 2 desc nulls last limit 1, 3",
    "select a.i, sum(b.b) over (partition by a.y order by a.h rows between 1 preceding and "
    "current row), rank() over w from ints a left join ints b on a.i <=> b.i window w as (order "
    "by a.i)",
    "select y, h, grouping__id, max(i) from ints group by y, h grouping sets ((y, h), y, ())",
    "select k, v from texts lateral view outer explode(map('k', array(s))) t as k, v",
    "select * from (select i from ints union all select cast(m as int) from decimals) u "
    "where exists (select 1 from limits l where l.i = u.i) and i not in (select h from ints)",
    "select named_struct('a', array(m)).a[0] is null, date '2020-01-02' + interval '1' day, "
    "extract(year from timestamp '2020-01-02 03:04:05') from decimals tablesample (2 rows)",
    "from reals select distinct round(d, 1) between 0 and 1e3, f rlike '^1' cluster by 1",
};

const Inputs kStatements = {
    R"(create external table if not exists s.`o``k` (id bigint not null comment 'key',
       m map<string,struct<a:decimal(5,1)>>, constraint c primary key (id) disable novalidate)
       partitioned by (day string) clustered by (id) sorted by (id desc) into 4 buckets
       skewed by (id) on (1, 2) row format delimited fields terminated by '\001' escaped by '\\'
       stored as orc location '/d' tblproperties ('a'="\u00e9"); -- so)",
    "from t insert overwrite table a partition (d='x', h) select /*+ mapjoin(t) */ * "
    "insert overwrite local directory '/o' select transform(a) using 'cat' as (b int)",
    "insert into t (a, b) values (1, 'x'), (2Y, null)",
    "alter table t partition (d=1) change column a b varchar(3) after c cascade",
    "alter table t add if not exists partition (d='a') location '/a' partition (d='b')",
    "merge into t using s on t.a = s.a when matched and s.b then update set b = 1 "
    "when not matched then insert values (s.a, 2)",
    "update t set a = a + 1 where b like 'x%'",
    "load data local inpath 'f' overwrite into table t partition (d=1)",
    "create temporary macro m(x int) x * 2",
    "create view v (a comment 'b') as select 1",
    "show partitions t partition (d=1)",
    "describe formatted s.t",
    "explain drop table if exists t purge",
};

Inputs SyntaxSeeds(const ScratchHome&) {
  Inputs seeds = kStatements;
  seeds.insert(seeds.end(), kQueries.begin(), kQueries.end());
  return seeds;
}

Status Syntax(std::string_view input, const ScratchHome&) {
  // Any text stays one string.
  const std::string quoted = hive::QuotedText(input);
  const auto tokens = Must(hive::Tokenize(quoted));
  Require(tokens.size() == 2 && tokens[0].text == input);
  return hive::Parse(input).status();
}

Status Types(std::string_view input, const ScratchHome&) {
  ARROW_ASSIGN_OR_RAISE(const Type type, hive::ParseType(input));
  ToArrow(type);
  Require(Must(hive::ParseType(ToString(type))) == type);
  return Status::OK();
}

// A script has the same statements, whether it comes whole or line by line.
Status Script(std::string_view input, const ScratchHome&) {
  hive_cli::NamesIn(input);
  hive_cli::Script script;
  std::vector<hive_cli::Piece> pieces;
  for (std::string_view rest = WithoutByteOrderMark(input); !rest.empty();) {
    const size_t size = std::min(rest.find('\n'), rest.size() - 1) + 1;
    std::ranges::move(script.Add(rest.substr(0, size)), std::back_inserter(pieces));
    rest.remove_prefix(size);
  }
  if (const auto last = script.Finish()) pieces.push_back(*last);
  constexpr auto kText = &hive_cli::Piece::text;
  Require(std::ranges::equal(pieces, hive_cli::PiecesOf(input), {}, kText, kText));
  return Status::OK();
}

std::pair<std::string_view, std::string_view> TakeSetting(std::string_view& input) {
  const std::string_view line = TakeLine(input);
  const std::string_view name = line.substr(0, line.find('='));
  return {name, line.substr(std::min(name.size() + 1, line.size()))};
}

// Lines of NAME=VALUE, as SET takes them.
Status Variables(std::string_view input, const ScratchHome&) {
  hive::Configuration configuration = Must(hive::Configuration::Load({}));
  for (int line = 0; line < 20 && !input.empty(); ++line) {
    const auto [name, value] = TakeSetting(input);
    ARROW_RETURN_NOT_OK(configuration.Set(name, value));
    ARROW_RETURN_NOT_OK(configuration.Substitute(value));
  }
  configuration.DescribeAll();
  return Status::OK();
}

// Lines of NAME=VALUE, as a metastore has them for a table.
Status TableProperties(std::string_view input, const ScratchHome&) {
  hive::Table table = {.storage = Must(hive::StoredAs("textfile"))};
  for (const Column& column : SchemaNamed("a:string,b:string,c:map<string,string>"))
    table.columns.push_back({.name = column.name, .type = column.type});
  hive::PartitionValues(input);
  table.storage.serde = TakeLine(input);
  while (!input.empty()) table.properties.emplace(TakeSetting(input));
  if (table.storage.serde.empty()) return hive::MappingOf(table).status();
  return hive::FormatOf(table, table.storage).status();
}

// The tables are in memory, and no program can run there.
Status Answer(const std::string& query) {
  static hive::Samples samples;
  const std::string answer = samples.Answer(query);
  return answer.starts_with("error: ") ? Error("{}", answer) : Status::OK();
}

Status Query(std::string_view input, const ScratchHome&) {
  ARROW_ASSIGN_OR_RAISE(const hive::Statement statement, hive::Parse(input));
  if (!std::holds_alternative<hive::SelectRows>(statement)) return Error("that is no query");
  return Answer(std::string(input));
}

struct Call {
  std::string_view expression;  // Of two strings.
  std::string_view example;     // A line for the first, and the rest for the second.
};

// The functions that parse an argument.
constexpr auto kCalls = std::to_array<Call>({
    {"get_json_object({1}, {0})",
     "$.a[*].b[0]\n{\"a\":[{\"b\":[1.5e3,\"\\u00e9\"]},{\"b\":null}]}"},
    {"json_tuple({1}, {0}, 'b')", "a\n{\"a\":{\"c\":[true]},\"b\":\"x\\n\"}"},
    {"parse_url({1}, {0}), parse_url({1}, 'QUERY', {0})",
     "HOST\nhttp://u@localhost:1/p?HOST=1&k#f"},
    {"xpath({1}, {0}), xpath_double({1}, {0})", "a/b[@c='1']/text()\n<a><b c='1'>2</b></a>"},
    {"printf({0}, {1}, 12, 1.5D)", "%-5.2s|%,08d|%10.3e|%1$S%%%n\ntext"},
    {"format_number(1234.5D, {0})", "#,##0.00;(#)\n"},
    {"regexp_replace({1}, '(a)(?<n>b)?', {0}), {1} like {0}", "$1\\$${n}%_\nab"},
    {"date_format({1}, {0}), unix_timestamp({1}, {0})", "yyyy-MM-dd HH\n2020-01-02 03:04:05"},
    {"from_utc_timestamp({1}, {0}), to_utc_timestamp({1}, {0})",
     "GMT+08:00\n2020-01-02 03:04:05.678"},
    {"trunc({1}, {0}), next_day({1}, {0}), months_between({0}, {1}), datediff({0}, {1})",
     "MM\n2020-01-31"},
    {"cast({0} as decimal(38,9)), cast({0} as bigint), cast({0} as float), cast({1} as timestamp), "
     "cast({1} as date), conv({0}, 10, -36)",
     "-12.5e3\n2020-01-02T03:04:05.678"},
    {"interval_day_time({0}), interval_year_month({1})", "-1 02:03:04.5\n1-2"},
    {"unbase64({0}), unhex({0}), decode(cast({1} as binary), 'UTF-16'), encode({1}, 'ISO-8859-1')",
     "QUJD\néé"},
    {"str_to_map({1}, ',', {0}), sentences({1}), soundex({1}), initcap({1}), translate({1}, {0}, "
     "'é'), mask({1})",
     ":\na:1,b. Two words!"},
    {"reflect('java.net.URLDecoder', 'decode', {1}, {0})", "UTF-8\na+%C3%A9"},
});

Inputs CallSeeds(const ScratchHome&) {
  Inputs seeds;
  for (const Call& call : kCalls) seeds.push_back(Choosing(seeds.size(), call.example));
  return seeds;
}

Status Function(std::string_view input, const ScratchHome&) {
  const Call& call = TakeChoice(input, kCalls);
  const std::string first = hive::QuotedText(TakeLine(input));
  const std::string rest = hive::QuotedText(input);
  return Answer("select " + fmt::format(fmt::runtime(call.expression), first, rest));
}

}  // namespace

Targets HiveTargets() {
  return {
      {"hive_syntax", SyntaxSeeds, Syntax},
      {"hive_types",
       Written({"map<varchar(3),array<struct<a:decimal(9,2),b:timestamp>>>", "double precision"}),
       Types},
      {"hive_scripts",
       Written(
           {"set a=b;\n-- c;\nselect ';', \"\\\";\", `a;` /* ;\n */ from t;\n!ls 'x;\ndfs -ls"}),
       Script},
      {"hive_variables",
       Written({"hivevar:a=b\nhivevar:b=${a}\nx=${hivevar:${a}} ${system:user.name} ${c\n"
                "hive.exec.max.dynamic.partitions=10\nhive.cli.print.header=true"}),
       Variables},
      {"hive_properties",
       Written({"org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe\nfield.delim=9\nescape.delim=\\"
                "\nskip.header.line.count=1\nserialization.encoding=GBK\n"
                "timestamp.formats=yyyy-MM-dd'T'HH,millis",
                "org.openx.data.jsonserde.JsonSerDe\nmapping.a=x\ncase.insensitive=false",
                "\nhbase.columns.mapping=:key,f:q#b,g:p.*#s:s\nhbase.table.name=t"}),
       TableProperties},
      {"hive_queries", Written(kQueries), Query},
      {"hive_functions", CallSeeds, Function}};
}

}  // namespace ladle::fuzz
// NOLINTEND(bugprone-suspicious-missing-comma)
