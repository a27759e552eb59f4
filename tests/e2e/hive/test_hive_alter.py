"""ALTER, MSCK, ANALYZE, constraints, and the forms of SHOW that tell of them."""

import shutil

import pytest

OLD = ["1\tx\t1", "2\ty\t2"]


@pytest.fixture(autouse=True)
def _table(hive):
    hive("""create table t (a int, b string) partitioned by (k int);
        insert into t values (1, 'x', 1), (2, 'y', 2)""")


def facts(hive, what):
    rows = [line.split("\t") for line in hive(f"describe formatted {what}")]
    cells = [[cell.strip() for cell in row if cell.strip()] for row in rows]
    return {row[0]: row[1] for row in cells if len(row) > 1}


def test_a_managed_table_takes_its_directory_along(hive):
    hive("create database d; alter table t add partition (k=3) location '/away'")
    hive("insert into t values (3, 'z', 3); alter table t rename to d.u")
    assert sorted(hive.files(".")) == ["d.db/u/k=1/000000_0", "d.db/u/k=2/000000_0"]
    assert hive("select * from d.u; show tables") == [*OLD, "3\tz\t3"]


def test_an_external_table_keeps_its_files(hive):
    before = hive.files("/")
    hive("alter table t set tblproperties ('EXTERNAL'='TRUE'); alter table t rename to u")
    hive("alter table u partition (k=1) rename to partition (k=5)")
    assert hive("select * from u; drop table u") == ["2\ty\t2", "1\tx\t5"]
    assert hive.files("/") == before


def test_partitions_keep_their_columns_unless_it_cascades(hive):
    hive.write("t/k=1/000000_0", "1\1x\0019\n")
    assert hive("alter table t add columns (c int); select c from t") == ["NULL", "NULL"]
    assert hive("insert into t values (3, 'z', 4, 2); select c from t") == ["NULL", "NULL", "4"]
    assert hive("alter table t change c c int cascade; select c from t") == ["9", "NULL", "4"]
    hive("alter table t change column a n string comment 'new' after b")
    assert hive("select b, n from t where k = 1") == ["1\tx"]
    assert "earlier columns" in hive.fails("insert into t values ('p', 'q', 1, 1)", code=2)
    hive("alter table t replace columns (z string); insert overwrite table t values ('p', 1)")
    assert hive("select * from t") == ["p\t1", "2\t2", "3\t2"]


def test_partitions_keep_their_format_until_they_are_overwritten(hive):
    hive("alter table t set fileformat parquet; insert into t values (3, 'z', 1), (4, 'w', 3)")
    hive("insert overwrite table t select * from t where k = 2")
    starts = {name: content[:3] for name, content in hive.files("t").items()}
    assert (starts["k=1/000000_0_copy_1"], starts["k=2/000000_0"]) == (b"3\1z", b"PAR")
    assert hive("select sum(a) from t") == ["10"]


def test_a_partition_gets_a_place_and_a_delimiter_of_its_own(hive, ladle):
    ladle.write("/away/rows", "7,q\n")
    hive("""alter table t partition (k=1) set location '/away';
        alter table t partition (k=1) set serdeproperties ('field.delim'=',');
        alter table t touch partition (k=2)""")
    assert hive("select * from t") == ["7\tq\t1", OLD[1]]
    assert facts(hive, "t partition (k=1)")["Location:"] == "ladle:/away"


def test_partitions_are_renamed_and_exchanged_with_their_directories(hive):
    hive("create table u like t; alter table t partition (k=1) rename to partition (k=7)")
    hive("alter table u exchange partition (k=2) with table t")
    assert sorted(hive.files(".")) == ["t/k=7/000000_0", "u/k=2/000000_0"]
    assert hive("select * from t; select * from u") == ["1\tx\t7", OLD[1]]


@pytest.mark.parametrize(
    ("statement", "code", "reason"),
    [
        ("alter table t rename to u", 1, "already exists"),
        ("alter table t rename to taken", 1, "already exists"),
        ("alter table t rename to n", 1, "files of default.inside"),
        ("alter table t add columns (k int)", 1, "already has"),
        ("alter table t change aa c int", 1, 'did you mean "a"'),
        ("alter table t clustered by (k) into 2 buckets", 1, "partition key"),
        ("alter table t unset tblproperties ('no')", 231, "IF EXISTS"),
        ("alter table t set serde 'org.example.None'", 1, "not supported"),
        ("alter table t partition (k=9) set fileformat orc", 22, "not found"),
        ("alter table t partition (k=1) set tblproperties ('a'='b')", 64, "whole table"),
        ("alter table t partition (k=1) rename to partition (k=2)", 1, "already exists"),
        ("alter table u exchange partition (k=1) with table t", 1, "same columns"),
        ("alter table t concatenate", 1, "INSERT OVERWRITE"),
        ("alter table t add constraint c check (z > 0)", 86, "in a constraint"),
        ("create table c (a int primary key)", 86, "DISABLE"),
        ("create index i on table t (z) as 'compact'", 20, "no column z"),
    ],
)
def test_a_refused_change_leaves_the_catalog(hive, mover, statement, code, reason):
    hive(
        "create table u (z int); create external table inside (z int) "
        "location '/user/hive/warehouse/t/in'"
    )
    hive.write("taken/file", "")
    before = mover.catalog()
    assert reason in hive.fails(statement, code=code)
    assert mover.catalog() == before


def test_msck_reports_adds_and_drops(hive):
    hive.write("t/k=3/rows", "3\1z\n")
    shutil.rmtree(hive.root / "t/k=1")
    assert hive("msck table t") == [
        "Partitions not in metastore:\tt:k=3",
        "Partitions missing from filesystem:\tt:k=1",
    ]
    assert hive("msck repair table t drop partitions; show partitions t") == ["k=2"]
    assert hive("alter table t recover partitions; show partitions t") == ["k=2", "k=3"]
    (hive.root / "t/k=2").rename(hive.root / "t/k=4")
    assert hive("msck repair table t sync partitions; show partitions t") == ["k=3", "k=4"]


def test_counts_last_until_the_rows_change(hive):
    hive("create table u stored as orc as select a from t; insert into u values (3)")
    hive(
        "analyze table t partition (k) compute statistics; "
        "analyze table u compute statistics for columns a"
    )
    assert facts(hive, "t partition (k=1)")["numRows"] == "1"
    assert (facts(hive, "u")["numRows"], facts(hive, "u")["numFiles"]) == ("3", "2")
    hive("insert into t values (3, 'z', 1); alter table u concatenate")
    assert "numRows" not in facts(hive, "t partition (k=1)") | facts(hive, "u")
    assert (list(hive.files("u")), hive("select * from u")) == (["000000_0"], ["1", "2", "3"])


def test_new_rows_are_held_to_constraints(hive, ladle):
    hive("""create table c (id int not null, n int default 7,
        s string constraint short check (length(s) < 3),
        primary key (id) disable novalidate rely, foreign key (n) references t (a) disable);
        insert into c (id) values (1); insert into c values (2, default, 'ab'), (3, null, null);
        insert into c select if(a = 2, 4, null), 0, b from t where a = 2""")
    assert hive("select id, n from c") == ["1\t7", "2\t7", "3\tNULL", "4\t0"]
    assert "NOT NULL" in hive.fails("insert into c (n) values (1)", code=2)
    assert "CHECK" in hive.fails("update c set s = 'long'", code=2)
    ladle.write("/in/rows", "\\N\n")
    assert "NOT NULL" in hive.fails("load data inpath '/in' into table c", code=2)
    assert facts(hive, "c")["Column Names:"] == "id"
    hive("alter table c drop constraint short; update c set s = 'long'")


def test_an_index_changes_nothing(hive):
    script = """create index i on table t (a) as 'compact' with deferred rebuild;
        alter index i on t rebuild; show index on t; drop index if exists i on t; select * from t"""
    assert hive(script) == OLD
    assert "No index is kept" in hive.log


# The layouts below are those that Hive 3.1.3 printed for the same statements.
def test_show_create_table_is_hives_and_can_be_run(hive):
    hive(r"""create external table s (id int comment 'the id', m map<string,int>) comment 'it\'s'
        partitioned by (day string) clustered by (id) sorted by (id desc) into 4 buckets
        skewed by (id) on (1, 2) row format delimited fields terminated by '\t'
        tblproperties ('k'='v;')""")
    lines = hive("show create table default.s")
    assert lines == [
        "CREATE EXTERNAL TABLE `default.s`(",
        "  `id` int COMMENT 'the id', ",
        "  `m` map<string,int>)",
        r"COMMENT 'it\'s'",
        "PARTITIONED BY ( ",
        "  `day` string)",
        "CLUSTERED BY ( ",
        "  id) ",
        "SORTED BY ( ",
        "  id DESC) ",
        "INTO 4 BUCKETS",
        "SKEWED BY (id)",
        "  ON (('1'),('2'))",
        "ROW FORMAT SERDE ",
        "  'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe' ",
        "WITH SERDEPROPERTIES ( ",
        r"  'field.delim'='\t', ",
        r"  'serialization.format'='\t') ",
        "STORED AS INPUTFORMAT ",
        "  'org.apache.hadoop.mapred.TextInputFormat' ",
        "OUTPUTFORMAT ",
        "  'org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat'",
        "LOCATION",
        "  'ladle:/user/hive/warehouse/s'",
        "TBLPROPERTIES (",
        "  'bucketing_version'='2', ",
        r"  'k'='v\;')",
    ]
    text = "\n".join(lines)
    assert hive(f"drop table s; {text}; show create table default.s") == lines


def test_the_small_forms_of_show_and_describe(hive):
    assert hive("show columns in t like 'k|a'") == ["a".ljust(20), "k".ljust(20)]
    assert hive("describe t b") == [f"{'b':20}\t{'string':20}\t{'from deserializer':20}"]
    assert hive("show tblproperties t('z')") == ["Table default.t does not have property: z\t "]
    assert hive("show table extended like 't' partition (k=2)")[5:10] == [
        "columns:struct columns { i32 a, string b}",
        "partitioned:true",
        "partitionColumns:struct partition_columns { i32 k}",
        "totalNumberFiles:1",
        "totalFileSize:4",
    ]
    hive("""create database d; alter database d set dbproperties ('b'='2', 'a'='1');
        alter database d set owner role ops; alter database d set location '/new'""")
    assert hive("describe database extended d") == ["d\t\tladle:/new\tops\tROLE\t{a=1, b=2}"]
    assert hive("show create database d")[1:3] == ["LOCATION", "  'ladle:/new'"]


def test_explain_tells_what_is_read_and_written_and_runs_nothing(hive):
    before = hive.files("/")
    assert hive(
        "explain insert overwrite table t partition (k=3) select a, '' from (select * "
        "from t) s where k = 2"
    ) == [
        "Reads default.t, at ladle:/user/hive/warehouse/t",
        "  columns: 1 of 2: a",
        "  partitions: 1 of 2: k=2",
        "  files: 1, of 4 bytes in all",
        "Overwrites default.t, partition k=3",
    ]
    assert hive("explain select max(b) as m from t where a > 0")[1::3] == [
        "  columns: 2 of 2: a, b",
        "Gives m string",
    ]
    assert hive("explain delete from t where k = 1")[-1].startswith("Rewrites each partition")
    assert hive("explain drop table t") == ["The statement runs no query"]
    hive.fails("explain select z from t", code=20)
    assert hive.files("/") == before
