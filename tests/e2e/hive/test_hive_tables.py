"""CREATE, DROP, ALTER, SHOW and DESCRIBE. Layouts are those that Hive 3.1.3 printed."""

import pytest


def test_databases_and_tables_are_directories_in_hives_layout(hive):
    hive("create database Shop; create table shop.Orders (id int); create table t (id int)")
    assert (hive.root / "shop.db/orders").is_dir()
    assert (hive.root / "t").is_dir()
    assert hive("show databases; show tables; use shop; show tables") == [
        *("default", "shop", "t", "orders")
    ]
    assert hive("show tables in shop 'x|ORD*'; show databases like 'sh.p'") == ["orders", "shop"]
    assert hive("describe database shop") == [
        "shop\t\tladle:/user/hive/warehouse/shop.db\tetl\tUSER\t"
    ]


def test_what_exists_is_kept(hive):
    hive("create database d; create table t (a int); insert into t values (1)")
    assert "Table default.t already exists" in hive.fails("create table t (b string)")
    assert "Database d already exists" in hive.fails("create database d")
    hive("create database if not exists d; create table if not exists t as select 2")
    assert hive("select * from t") == ["1"]


@pytest.mark.parametrize(
    ("statement", "code", "words"),
    [
        ("create table `a/../b` (a int)", 1, "not a valid table name"),
        ("create database `..`", 1, "not a valid database name"),
        ("create table nowhere.t (a int)", 88, "Database does not exist: nowhere"),
        ("create table t", 59, "needs a list of columns"),
        ("create table t (a int) stored as kudu", 1, "STORED AS KUDU is not supported"),
        ("create table t (a int) row format serde 'my.SerDe'", 1, "my.SerDe"),
        ("create table t (a int) row format delimited lines terminated by ';'", 64, "LINES"),
        ("create table t (a int) partitioned by (k array<int>)", 64, "cannot be array<int>"),
        ("create table t (a int) location 'ftp://master/t'", 1, "no ftp: file system"),
        ("create table t (a int) location ''", 1, "the path is empty"),
        ("create table t as select null", 64, "NULL of no type"),
        ("create table t as select 1 a, 2 a", 52, "two columns are named a"),
        ("create table t as select named_struct('a`b', 1)", 64, "plainer names"),
        ("create table t (s struct<`a``b`:int>)", 64, "plainer names"),
        ("create table t partitioned by (k int) as select 1", 64, "cannot make partitions"),
        ("create materialized view v as select 1", 64, "not supported yet"),
    ],
)
def test_a_table_that_cannot_work_is_refused(hive, statement, code, words):
    assert words in hive.fails(statement, code=code)
    assert hive("show tables") == []


def test_like_copies_the_layout_and_not_the_rows(hive):
    hive(
        "create table a (x int, y string) partitioned by (k int) "
        "row format delimited fields terminated by ',' "
        "tblproperties ('serialization.null.format'='-', 'skip.header.line.count'='1');"
        "insert into a values (1, 'a', 1); create table b like a; insert into b values (2, null, 5)"
    )
    assert hive.files("b") == {"k=5/000000_0": b"2,-\n"}


def test_dropping_removes_only_a_managed_tables_files(hive, ladle):
    hive(
        "create table m (a int) location '/data/m'; insert into m values (1);"
        "create external table e (a int) location '/data/e'; insert into e values (2);"
        "create table p (a int) partitioned by (k int);"
        "alter table p add partition (k=1) location '/data/p1'; insert into p values (3, 1)"
    )
    assert "non-managed" in hive.fails("truncate table e", code=162)
    assert hive("drop table m; drop table e; drop table p; drop table missing; show tables") == []
    assert hive.files("/") == {"data/e/000000_0": b"2\n"}
    assert not ladle.path("/data/m").exists()


@pytest.mark.parametrize(
    ("owner", "drop"),
    [("", "database d cascade"), ("create table m (a int) location '/d/e'", "table m")],
)
def test_a_drop_names_the_external_table_whose_files_go_too(hive, owner, drop):
    hive("create database d location '/d'; create table d.own (a int)")
    hive(f"create external table d.e (a int); insert into d.e values (1); {owner}")
    hive(f"drop {drop}")
    assert hive.files("/") == {}
    assert hive.log.count("WARNING") == 1
    assert "the files of the external table d.e go with the directory" in hive.log


def test_no_statement_removes_the_files_of_another_table(hive):
    hive(
        "create table outside (a int) location '/data';"
        "create external table inside (a int) location '/data/in'; insert into inside values (1)"
    )
    assert "default.inside" in hive.fails("insert overwrite table outside select 2", code=2)
    assert "default.inside" in hive.fails("truncate table outside")
    assert hive("drop table outside; select * from inside") == ["1"]
    assert "Kept ladle:/data" in hive.log
    assert hive("create table r (a int) location '/'; drop table r; select * from inside") == ["1"]


def test_a_database_with_tables_needs_cascade(hive):
    hive("create database d; create table d.t as select 1")
    assert "add CASCADE" in hive.fails("drop database d")
    assert "default" in hive.fails("drop database default cascade")
    assert hive("drop database d cascade; drop database if exists d; show databases") == ["default"]
    assert not (hive.root / "d.db").exists()
    assert hive("create database d; show tables in d") == []


def test_partitions_are_added_shown_and_dropped(hive):
    hive.write("t/own/a", "7\n")
    hive(
        "create table t (a int) partitioned by (day string, hour int);"
        "alter table t add partition (hour='09', day='a/b') partition (day='c', hour=10) "
        "location 'own' partition (day='c', hour=2)"
    )
    assert hive("show partitions t") == ["day=a%2Fb/hour=9", "day=c/hour=10", "day=c/hour=2"]
    assert hive("show partitions t partition (hour=09); select * from t") == [
        *("day=a%2Fb/hour=9", "7\tc\t10")
    ]
    assert "already exists" in hive.fails("alter table t add partition (day='c', hour=2)")
    assert "does not fit" in hive.fails("alter table t add partition (day='c', hour='x')", code=8)
    assert "every key" in hive.fails("alter table t add partition (day='c')", code=64)
    assert "is empty" in hive.fails("alter table t drop partition (day='')", code=64)
    assert hive("alter table t drop partition (hour<10); show partitions t") == ["day=c/hour=10"]
    assert [entry.name for entry in (hive.root / "t").iterdir()] == ["own"]


def test_a_bare_number_names_a_partition_by_its_value(hive):
    hive("create table t (a int) partitioned by (k string)")
    for typed in ["05", "'06'", "2020.10", "00", "100", "10.0", "0.50"]:
        hive(f"alter table t add partition (k={typed})")
    names = ["0", "0.5", "06", "10", "100", "2020.1", "5"]
    assert hive("show partitions t") == [f"k={name}" for name in names]
    assert hive("insert into t partition (k=05) select 1; select a from t where k='5'") == ["1"]


def test_truncate_keeps_the_partitions(hive):
    hive("create table t (a int) partitioned by (k int); insert into t values (1, 1), (2, 2)")
    assert hive("truncate table t partition (k=1); select * from t") == ["2\t2"]
    assert hive("truncate table t; select * from t; show partitions t") == ["k=1", "k=2"]
    hive.fails("truncate table t partition (k=3)", code=22)


def test_describe_has_hives_layout(hive):
    hive(
        "create external table t (id int comment 'the id', m decimal(10,2)) "
        r"partitioned by (dt string) row format delimited fields terminated by '\t' location '/x'"
    )
    key = "dt                  \tstring              \t                    "
    assert hive("describe t") == [
        "id                  \tint                 \tthe id              ",
        "m                   \tdecimal(10,2)       \t                    ",
        key,
        "\t \t ",
        "# Partition Information\t \t ",
        "# col_name            \tdata_type           \tcomment             ",
        key,
    ]
    assert {
        "Location:           \tladle:/x            \t ",
        "Table Type:         \tEXTERNAL_TABLE      \t ",
        "\tfield.delim         \t\\t                  ",
    } < set(hive("describe formatted t"))
    assert "location:ladle:/x, " in hive("describe extended t")[-1]


def test_an_unknown_name_gets_the_nearest(hive):
    hive("create database shop; create table orders (a int)")
    assert 'did you mean "orders"' in hive.fails("select * from order_s", code=17)
    assert 'did you mean "orders"' in hive.fails("describe ordres", code=17)
    assert 'did you mean "shop"' in hive.fails("use shpo", code=88)


def test_an_immutable_table_is_refused_rather_than_left_open_to_inserts(hive):
    assert "immutable" in hive.fails("create table t (a int) tblproperties ('immutable'='true')")


def test_repair_adds_the_partitions_whose_directories_are_there(hive):
    hive("create table t (a int) partitioned by (d string, h int)")
    hive.write("t/d=a%2Fb/H=1/rows", "1\n")
    hive.write("t/_hidden/rows", "2\n")
    assert hive("msck repair table t; msck repair table t; select * from t") == ["1\ta/b\t1"]
    hive.write("t/d=c/stray/rows", "3\n")
    assert "is not named h=VALUE" in hive.fails("msck repair table t")
    skipping = "set hive.msck.path.validation=skip; msck repair table t; show partitions t"
    assert hive(skipping) == ["d=a%2Fb/h=1"]
