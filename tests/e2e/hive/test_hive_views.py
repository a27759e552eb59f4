"""Views and temporary tables."""

import pytest


@pytest.fixture(autouse=True)
def _table(hive):
    hive("create database d; create table d.t (a int, b string); insert into d.t values (1, 'x')")


def test_a_view_means_the_same_from_any_database_and_after_new_columns(hive):
    hive("""use d; create view v as select * from t -- all; of them
        ; create view default.w (n comment 'twice', m) comment 'c'
          as with t2 as (select a from t) select t2.a * 2, v.b from t2 join v on v.a = t2.a;
        alter table t add columns (c int)""")
    assert hive("create table t (z int); select * from d.v; select n, m from w") == ["1\tx", "2\tx"]
    assert hive("show views; show views in d like 'v*'; show tables") == ["w", "v", "t", "w"]
    assert hive("describe w")[0].split() == ["n", "int", "twice"]
    text = "\n".join(hive("show create table w"))
    assert hive(f"drop view w; {text}; select n from w") == ["2"]


def test_a_view_is_replaced_altered_renamed_and_dropped(hive):
    hive("create view v as select 1 as a; create view if not exists v as select 2 as a")
    assert hive("select * from v; create or replace view v as select 3, null; select * from v") == [
        "1",
        "3\tNULL",
    ]
    hive("alter view v as select b from d.t; alter view v set tblproperties ('k'='1')")
    assert hive("alter view v rename to d.u; select * from d.u; show tblproperties d.u") == [
        "x",
        "k\t1",
    ]
    assert hive("create table l like d.u; insert into l select * from d.u; select b from l") == [
        "x"
    ]
    assert hive("drop table if exists d.u; drop view d.u; drop view d.u; show tables in d") == ["t"]


@pytest.mark.parametrize(
    ("statement", "code", "reason"),
    [
        ("create view v as select 1", 1, "already exists"),
        ("create view n as select a, a from d.t", 52, "two columns"),
        ("create view n (x, y) as select a from d.t", 64, "names 2 columns"),
        ("create or replace view v as select * from w", 64, "would read itself"),
        ("create or replace view d.t as select 1", 234, "not a view"),
        ("alter table v rename to u", 147, "use ALTER VIEW"),
        ("insert into v values (1)", 106, "is a view"),
        ("drop table v", 1, "Cannot drop a view"),
        ("drop view d.t", 1, "Cannot drop a base table"),
        ("create temporary table m (a int); create view n as select * from m", 64, "temporary"),
    ],
)
def test_a_wrong_view_is_refused_with_hives_code(hive, statement, code, reason):
    hive("create view v as select a from d.t; create view w as select a from v")
    assert reason in hive.fails(statement, code=code)


def test_a_temporary_table_hides_another_until_the_session_ends(hive):
    before = hive.files("/")
    script = """use d; create temporary table t as select a + 1 as n from t;
        insert into t values (5);
        alter table t add columns (m int); select * from t;
        create temporary table u (a int) partitioned by (k int); insert into u values (3, 4);
        alter table u rename to v; select * from v; show tables; drop table t; select * from t"""
    assert hive(script) == ["2\tNULL", "5\tNULL", "3\t4", "t", "v", "1\tx"]
    assert "go with the directory" not in hive.log
    assert (hive("show tables in d"), hive.files("/")) == (["t"], before)


def test_a_temporary_table_is_private_and_gone_after_a_kill(hive, mover):
    before = hive.files("/"), mover.catalog()
    many = "select explode(split(space(1000000), ' '))"
    session = hive.start(f"create temporary table m as {many}; select * from m")
    assert session.stdout.readline() == "\n"
    assert hive("show tables; create temporary table m as select 7; select * from m") == ["7"]
    assert hive.files("/") != before[0]
    session.kill()
    session.communicate()
    assert hive("show tables") == []
    assert (hive.files("/"), mover.catalog()) == before


def test_a_hidden_table_keeps_its_files_until_its_database_goes(hive):
    hive("create table d.m (a int) location '/m'; insert into d.m values (1)")
    hide = "create temporary external table d.m (a int) location '/other';"
    assert "files of d.m" in hive.fails(hide + "insert overwrite directory '/m' select 2")
    hive(hide + "drop database d cascade")
    assert hive.files("/m") == {}
