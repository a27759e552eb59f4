"""In Ladle's own catalog, in a real metastore, and in the HiveQL that goes to HiveServer2."""

import itertools

import cluster
import pytest
from proofs.names.odd_names import (
    accepts,
    all_names,
    backquoted,
    columns_of,
    create_table,
    draw_names,
    for_each,
    hive_string,
    rows_of,
)
from real_hive import SharedDatabase, server_url
from thorough import IS_THOROUGH, scale

from devtools.cluster import hive

VALUES = [name for name in all_names() if len(name.encode()) < 80]


def hexed(texts):
    return sorted(text.encode().hex().upper() for text in texts)


@pytest.fixture
def shared(ladle):
    database = SharedDatabase(ladle, cluster.service(hive.hive))
    yield database
    database.drop()


def ask(ladle, statements):
    return ladle("hive", "-S", "-e", statements).stdout.splitlines()


def test_databases_tables_and_keys_keep_their_rows_or_are_refused(ladle):
    numbers = itertools.count()

    def check(name):
        odd, plain = backquoted(name), f"t{next(numbers)}"
        for create, table in {
            f"create database {odd}; create table {odd}.t (a int, k int)": f"{odd}.t",
            f"create table {odd} (a int, k int)": odd,
            f"create table {plain} (a int) partitioned by ({odd} int)": plain,
        }.items():
            made = ladle.run("hive", "-e", create)
            assert 0 <= made.returncode < 128, made
            if made.returncode == 0:
                statements = f"insert into {table} values (1, 2); select * from {table}"
                assert ask(ladle, f"{statements}; drop table {table}") == ["1\t2"]

    ladle.write("/user/hive/up/rows", "kept")
    for_each([*draw_names(11), "_x"], check)
    assert [file.name for file in ladle.path("/").rglob("*") if file.is_file()] == ["rows"]


def test_columns_keep_their_values_in_every_format_or_are_refused(ladle):
    formats = itertools.cycle(["parquet", "orc", "textfile", "avro", "rcfile", "jsonfile"])

    def check(name):
        odd = backquoted(name)
        create = f"create table t ({odd} int, s struct<f:int>) stored as {next(formats)}"
        fill = "insert into t select 1, named_struct('f', 2)"
        made = ladle.run("hive", "-e", f"drop table if exists t; {create}; {fill}")
        assert 0 <= made.returncode < 128, made
        if made.returncode == 0:
            change = f"update t set {odd} = {odd} + 4; create or replace view v as select * from t"
            assert ask(ladle, f"{change}; select {odd}, s.f from v") == ["5\t2"]

    for_each(draw_names(12, 4), check)


@pytest.mark.parametrize(
    "how", [["--hive-import"], ["--create-hcatalog-table", "--hcatalog-table", "h"]]
)
def test_an_import_keeps_a_columns_values_or_refuses(ladle, sqlite, how):
    def check(name):
        sqlite.execute("DROP TABLE IF EXISTS h", "DROP TABLE IF EXISTS back")
        create_table(sqlite, "h", name)
        if accepts(ladle, "import", *sqlite.flags(), "--table", "h", *how):
            ladle("copy", "hive:default.h", sqlite.side, "--to-table", "back")
            ask(ladle, "drop table h")
            assert rows_of(sqlite, "back") == rows_of(sqlite, "h")
            assert columns_of(sqlite, "back")[1] == "v"

    for_each(draw_names(13), check)


def fill_partitions(ladle, sqlite, run, values, *flags):
    sqlite.execute("CREATE TABLE t (id INT PRIMARY KEY, k TEXT)")
    sqlite.insert("t", list(enumerate(values)))
    run("create table t (id int) partitioned by (k string) stored as parquet")
    ladle("import", *sqlite.flags(), "--table", "t", "-m1", "--hcatalog-table", "t", *flags)
    assert sorted(run("select hex(k) from t")) == hexed(values)


def test_any_value_names_a_partition(ladle, sqlite):
    fill_partitions(ladle, sqlite, lambda statements: ask(ladle, statements), VALUES)
    assert sorted(ask(ladle, "update t set id = -id; select hex(k) from t")) == hexed(VALUES)
    found = """create external table u like t location '/user/hive/warehouse/t';
        msck repair table u; select hex(k) from u"""
    assert sorted(ask(ladle, found)) == hexed(VALUES)
    drops = ", ".join(f"partition (k={hive_string(value)})" for value in VALUES[::2])
    left = ask(ladle, f"drop table u; alter table t drop {drops}; select hex(k) from t")
    assert sorted(left) == hexed(VALUES[1::2])
    assert len(list(ladle.path("/user/hive/warehouse/t").iterdir())) == len(left)


def test_real_hive_finds_the_same_partitions(ladle, sqlite, shared):
    # The test metastore's database, like MySQL, takes trailing spaces for none.
    values = list({value.rstrip(): value for value in VALUES[: scale(12, 120)]}.values())
    fill_partitions(ladle, sqlite, shared, values, "--hcatalog-database", shared.name)
    assert sorted(shared.real("select hex(k) from t")) == hexed(values)
    shared(f"alter table t drop partition (k={hive_string(values[0])})")
    assert sorted(shared.real("select hex(k) from t")) == hexed(values[1:])


@pytest.mark.parametrize("through_server", [False, True])
def test_real_hive_reads_what_an_import_accepted(ladle, sqlite, shared, through_server):
    shared("create table canary (n int)")
    server = ["--hs2-url", server_url(shared.server), "--hs2-user", "hive"] * through_server
    numbers = itertools.count()

    def check(name):
        for column, value in ((name, "plain"), ("id", name)):
            table = f"t{next(numbers)}"
            create_table(sqlite, table, column)
            flags = ["--table", table, "-m1", "--target-dir", f"{shared.path}/passing", *server]
            flags += ["--hive-import", "--hive-database", shared.name]
            flags += ["--hive-partition-key", "k", f'--hive-partition-value="{value}"']
            if accepts(ladle, "import", *sqlite.flags(), *flags):
                lines = shared.real(f"select hex(k), t.* from {table} t")
                rows = [
                    line.split("\t")[:3] for line in lines if line.startswith(hexed([value])[0])
                ]
                assert rows == [[*hexed([value]), "1", "a"], [*hexed([value]), "2", "b"]], lines

    names = draw_names(14, 0, 6)
    for_each(names[:: 2 if through_server else 1] if IS_THOROUGH else names[:2], check)
    assert shared("select * from canary") == []
