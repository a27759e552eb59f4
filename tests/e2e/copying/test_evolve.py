"""--evolve, for the tables of a database."""

import datetime
import decimal

import pyarrow
import pyarrow.parquet
import pytest

KINDS = ["sqlite", "postgres", "mysql", "mariadb", "odbc_postgres", "odbc_mariadb"]


@pytest.fixture(params=KINDS)
def target(request, database_on):
    database = database_on(request.param)
    database.execute(
        "CREATE TABLE t (id INTEGER PRIMARY KEY, name VARCHAR(9))",
        "INSERT INTO t VALUES (1, 'one')",
    )
    return database


def copy(ladle, target, text, *flags):
    (ladle.folder / "in.csv").write_text(text)
    return ["copy", "in.csv", target.side, "--table", "t", *flags]


def rows(database):
    return database.rows("SELECT * FROM t ORDER BY id")


@pytest.mark.parametrize("mode", ["append", "upsert", "replace"])
def test_copy_adds_the_new_columns_at_the_end(ladle, target, mode):
    command = copy(ladle, target, "id,a note,name,n\n2,new,two,7\n", "--mode", mode)
    assert "(added: a note string, n bigint); --evolve adds" in ladle.fails(*command)
    assert ladle(*command, "--evolve", "--check").stdout.count("ALTER TABLE") == 2
    assert rows(target) == [(1, "one")]

    assert "table t gained the column" in ladle(*command, "--evolve").stderr

    old = [] if mode == "replace" else [(1, "one", None, None)]
    assert rows(target) == [*old, (2, "two", "new", 7)]


def test_a_failed_job_leaves_no_column_or_says_which(ladle, target):
    command = copy(ladle, target, "id,name,n\n2,much too long,7\n1,one,1\n", "--mode=append")

    error = ladle.fails(*command, "--evolve")

    if target.kind in ("mysql", "mariadb"):
        assert "table t gained the column n. That stays" in error
        assert rows(target) == [(1, "one", None)]
    else:
        assert "gained" not in error
        assert rows(target) == [(1, "one")]


def test_a_renamed_column_or_a_wrong_mode_changes_nothing(ladle, target):
    renamed = copy(ladle, target, "id,title\n2,two\n", "--mode=append", "--evolve")
    assert "added: title string; missing: name" in ladle.fails(*renamed)
    assert "has rows already" in ladle.fails(*copy(ladle, target, "id,name,n\n2,b,7\n", "--evolve"))
    assert rows(target) == [(1, "one")]


@pytest.mark.parametrize("kind", ["postgres", "mysql"])
def test_a_new_column_keeps_its_type_but_takes_null(ladle, database_on, kind):
    source, target = database_on(kind), database_on(kind)
    source.execute(
        "CREATE TABLE t (id int, price decimal(7,2) NOT NULL, seen timestamp NOT NULL)",
        "INSERT INTO t VALUES (2, 1.5, '2020-01-31 12:00:00')",
    )
    target.execute("CREATE TABLE t (id int)", "INSERT INTO t VALUES (1)")

    ladle("copy", source.side, target.side, "--table=t", "--mode=append", "--evolve")

    new = (2, decimal.Decimal("1.50"), datetime.datetime(2020, 1, 31, 12))
    assert str(rows(target)) == str([(1, None, None), new])


def test_an_export_adds_the_fields_that_it_would_pass_over(ladle, target):
    ladle.write("in/empty", "")
    table = pyarrow.table({"n": [7, 8], "id": [1, 2], "name": ["uno", "two"]})
    pyarrow.parquet.write_table(table, ladle.path("in/a.parquet"))
    command = ["export", *target.flags(), "--table", "t", "--export-dir", "in", "--evolve"]
    command += ["--update-key", "id", "--update-mode", "allowinsert"]
    assert "ALTER TABLE" in ladle(*command, "--dry-run").stdout

    ladle(*command)

    assert rows(target) == [(1, "uno", 7), (2, "two", 8)]


def test_an_export_evolves_by_a_hive_table_but_not_by_text(ladle, sqlite):
    sqlite.execute("CREATE TABLE t (id INTEGER)")
    ladle(
        "hive", "-e", "create table h (a string, b int, id int); insert into h values ('x', 2, 1)"
    )
    command = ["export", *sqlite.flags(), "--table", "t", "--evolve"]
    assert "does not name" in ladle.fails(*command, "--export-dir", "/user/hive/warehouse/h")

    ladle(*command, "--hcatalog-table", "h", "--columns", "b,id")

    assert rows(sqlite) == [(1, 2)]
