"""hive --check."""

import contextlib
import random
import sqlite3
from pathlib import Path

import pytest


def state(ladle):
    """The catalog, and every file and directory but the store's own."""
    with contextlib.closing(sqlite3.connect(ladle.home / "ladle.db")) as store:
        rows = list(store.iterdump())
    own = ("home/ladle.db", "home/locks", "home/spill")
    paths = [p for p in ladle.folder.rglob("*") if not any(name in str(p) for name in own)]
    return rows, {p: p.is_file() and p.read_bytes() for p in paths}


@pytest.fixture
def check(hive, ladle):
    hive(
        "create table orders (id int, total double) partitioned by (day string);"
        "insert into orders partition (day='1') values (1, 2.5);"
        "create table notes as select 'a' as text"
    )

    def run(script, *flags, code=1):
        (ladle.folder / "a.hql").write_text(script)
        before = state(ladle)
        result = ladle.run("hive", "--check", *flags, "-f", "a.hql")
        assert result.returncode == code, result.stdout + result.stderr
        assert state(ladle) == before
        return result.stdout.splitlines()

    return run


def places(lines):
    return [line.split(": ")[0] for line in lines[:-1]]


def test_a_sound_script_is_accepted_and_nothing_runs(check, ladle):
    ladle.write("/in/rows", "1\n")
    script = """
        create database shop; use shop;
        create table a (id int, s string) partitioned by (day string) stored as orc;
        create table b (id int) clustered by (id) into 2 buckets;
        load data local inpath 'not-yet' into table a partition (day='${day}');
        load data inpath '/in/rows' overwrite into table default.notes;
        insert overwrite table a partition (day) select id, 'x', day from default.orders;
        insert into b select id from a;
        alter table a add columns (n int) cascade;
        alter table a partition (day='7') rename to partition (day='8');
        update a set n = 1 where id = 1; delete from default.orders;
        create temporary table t as select id, n from a;
        create view v as select n from a; select * from v join t on v.n = t.n;
        create temporary macro twice(x int) x * 2;
        create function shout as 'never.Called';
        select twice(id), assert_true(id = 0) from default.orders;
        add file a.hql; select transform(id) using 'touch ran' from default.orders;
        insert overwrite local directory 'out' select * from v;
        explain select * from v; analyze table a compute statistics; msck repair table a;
        use default; truncate table orders;
        alter table orders drop partition (day='1'); alter table orders add partition (day='1');
        drop table notes; create table notes as select 1 as n;
        drop table orders; alter table notes rename to orders; select n from orders;
        drop database shop cascade; create database shop; create table shop.a (x int);
        dfs -rm -r /user/hive; !touch ran; quit; selec 1"""
    assert check(script, "--hivevar", "day=2", code=0) == ["Nothing to refuse in 39 statement(s)"]


def test_every_fault_is_listed_at_its_place(check, ladle):
    faults = [
        ("selec 1", 1, "no statement begins"),
        ("select totl from orders", 8, 'did you mean "total"'),
        ("select * from ordrs", 15, "Table not found"),
        ("select lenght('a')", 8, "length"),
        ("select f(1)", 8, "Java class"),
        ("select size(id) from orders", 8, "size"),
        ("insert into notes select 1, 2", 1, "needs 1 columns"),
        ("create table t (a int) row format serde 'x.Y'", 1, "x.Y"),
        ("create table notes (a int)", 1, "already exists"),
        ("alter table orders add partition (day='1')", 1, "already exists"),
        ("set hive.default.nulls.last=true", 1, "not supported"),
        ("select '${day}' -- ${fine}\t", 9, "--hivevar day=VALUE"),
        ("dfs -lss /", 1, "Unknown command"),
        ("source missing.hql", 1, "missing.hql"),
        ("source a.hql", 1, "sources itself"),
    ]
    (ladle.folder / "init.hql").write_text("create temporary function f as 'a.B';\n use nowhere")
    lines = check("use default;" + "".join(f"\n{text}\n;" for text, *_ in faults), "-i", "init.hql")
    wanted = [f"a.hql:{2 * i + 2}:{column}" for i, (_, column, _) in enumerate(faults)]
    assert places(lines) == ["init.hql:2:2", *wanted]
    for line, (*_, reason) in zip(lines[1:-1], faults, strict=True):
        assert reason in line


@pytest.mark.parametrize(
    "script",
    [
        "create table t as select nope(1) as a;\ncreate view v as select a from t; select * from v",
        "create table t (a itn);\ninsert into t values (1); alter table t rename to u; desc u",
        "alter table notes add colums (a int);\nselect a from notes; insert into notes select 1, 2",
        "create database d locaton '/d';\nuse d; create table t (a int); select a from t",
        "use shpo;\nselect * from items; create table notes (a int)",
        "use ${db};\ncreate table notes (a int); select * from items",
        "set orc.compress=x; create table t (a int) partitioned by (k int) stored as orc;"
        "insert into t values (1, 2);\nselect 1",
        "drop tabel notes;\nselect 1",
        "select * from orders limit ${n};\nselect 1",
        "create temporary macro m(a int) b;\nselect m(1)",
    ],
)
def test_one_fault_is_one_finding(check, script):
    assert [place.split(":")[1] for place in places(check(script))] == ["1"]


def test_the_columns_of_a_refused_table_still_count(check):
    lines = check("create table t (a int) stored as nope;\nselect a from t;\nselect b from t")
    assert [place.split(":")[1] for place in places(lines)] == ["1", "3"]


def test_each_file_is_a_session_over_the_tables_of_those_before(check, ladle):
    first = "create table t (a int); create temporary table u (a int); source inner.hql"
    (ladle.folder / "first.hql").write_text(first)
    (ladle.folder / "inner.hql").write_text("select a from u;\nselect b from u")
    lines = check("select a from t;\nselect a from u", "-f", "first.hql")
    assert places(lines) == ["inner.hql:2:8", "a.hql:2:15"]
    assert ladle.run("hive", "--check", "-e", "select x").stdout.startswith("-e:1:8: ")
    assert ladle.run("hive", "--check", stdin="select x").stdout.startswith("-:1:8: ")
    ladle.fails("hive", "--check", "-f", "missing.hql", code=3)


def test_a_whole_warehouse_is_checked_before_it_exists(ladle):
    example = Path(__file__).parents[3] / "examples/warehouse"
    layers = ["dim", "dwd", "dws", "ads"]
    scripts = [f"tables/{name}" for name in ["ods", *layers]]
    scripts += [f"loads/{name}" for name in ["first_day", *layers]]
    flags = [word for name in scripts for word in ("-f", example / f"{name}.hql")]
    result = ladle.run("hive", "--check", "--hivevar", "day=2024-03-01", *flags)
    assert result.stdout.startswith("Nothing to refuse"), result.stdout
    assert ladle("hive", "-e", "show databases").stdout == "default\n"


@pytest.mark.parametrize("seed", range(3))
def test_the_first_finding_is_where_a_run_fails(ladle, seed):
    forms = [
        "create table {a} (x int) partitioned by (k int)",
        "create table if not exists {a} (x int) partitioned by (k int)",
        "drop table {a}",
        "alter table {a} rename to {b}",
        "alter table {a} add partition (k={k})",
        "alter table {a} drop partition (k={k})",
        "alter table {a} add columns (y int)",
        "insert into {a} partition (k={k}) values (1)",
        "insert into {a} partition (k={k}) values (1, 2)",
        "select y from {a}",
    ]
    draw = random.Random(seed)
    ladle("hive", "-e", forms[0].format(a="a") + ";" + forms[4].format(a="a", k=0))
    for _ in range(6):
        lines = [
            draw.choice(forms).format(
                a=draw.choice("aab"), b=draw.choice("ab"), k=draw.randrange(2)
            )
            for _ in range(6)
        ]
        found = places(ladle.run("hive", "--check", "-e", ";\n".join(lines)).stdout.splitlines())
        succeeded = ladle.run("hive", "-e", ";\n".join(lines)).stderr.count("OK\n")
        assert succeeded == (int(found[0].split(":")[1]) - 1 if found else 6), lines
