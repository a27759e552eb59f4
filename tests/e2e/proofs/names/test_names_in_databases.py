"""Whatever a database takes as the name of a table, a column or a schema, Ladle does too."""

import itertools

import pytest
from proofs.names.odd_names import (
    columns_of,
    create_table,
    draw_names,
    for_each,
    quoted,
    rows_of,
    unlike,
)
from sqoop2_jobs import Jobs, table
from thorough import scale

ROWS = [(1, "a"), (2, "b")]
KINDS = scale(["sqlite", "postgres", "mysql"], ["sqlite", "postgres", "mysql", "mariadb"])


def typed(name):
    """As in Sqoop, a flag's value loses one pair of double quotes."""
    return f'"{name}"'


def is_listable(name):
    """In a flag that takes names with commas between them."""
    return "," not in name and name == name.strip() and name[0] not in '"`['


@pytest.mark.parametrize("kind", KINDS + scale([], ["odbc_postgres", "odbc_mariadb"]))
def test_sqoops_tools_read_and_load_them(ladle, database_on, kind):
    database = database_on(kind)
    database.execute("CREATE TABLE canary (n INT)")
    formats = itertools.cycle(
        ["textfile", "avrodatafile", "parquetfile", "sequencefile", "orcfile"]
    )

    def check(name):
        if not create_table(database, name, name):
            return
        where = [*database.flags(), f"--table={typed(name)}"]
        increment = ["--incremental", "append", f"--check-column={typed(name)}"]
        ladle("fs", "-rm", "-r", "-f", "d")
        ladle("import", *where, "--target-dir", "d", "-m2", f"--as-{next(formats)}", *increment)
        database.execute(f"DELETE FROM {quoted(database, name)}")
        ladle("export", *where, "--export-dir", "d", "--validate")
        database.execute(f"UPDATE {quoted(database, name)} SET v = 'old'")
        key = [f"--update-key={typed(name)}"] if is_listable(name) else []
        ladle("export", *where, "--export-dir", "d", "--update-mode", "allowinsert", *key)
        assert rows_of(database, name) == ROWS
        database.execute(f"DROP TABLE {quoted(database, name)}")

    for_each(draw_names(1), check)
    assert database.rows("SELECT * FROM canary") == []


@pytest.mark.parametrize(("source", "target"), list(itertools.pairwise([*KINDS, KINDS[0]])))
def test_copy_creates_them_or_refuses(ladle, database_on, source, target):
    source, target = database_on(source), database_on(target)
    names = [name for name in unlike(draw_names(2, 12, 60)) if create_table(source, name, name)]
    sides = [source.side, target.side, "--table", "*"]
    log = ladle.run("copy", *sides).stderr
    again = ladle.run("copy", *sides, "--mode", "replace").stderr

    def check(name):
        # If that makes the table, the copy had not, and must have had no way to.
        assert not create_table(target, name, name), log
        try:
            found = rows_of(target, name), columns_of(target, name)
        except target.connection.Error:
            return
        assert found == (ROWS, [name, "v"]), again

    for_each(names, check)


def test_a_schema_can_have_any(ladle, postgres):
    def check(name):
        if len(name.encode()) > 63:
            return
        schema = quoted(postgres, name)
        postgres.execute(f"CREATE SCHEMA {schema}", f"CREATE TABLE {schema}.t AS SELECT 1 AS id")
        flags, extra = [*postgres.flags(), "--table", "t"], ["--", f"--schema={name}"]
        ladle("import", *flags, "--delete-target-dir", *extra)
        ladle("export", *flags, "--export-dir", "t", *extra)
        assert postgres.rows(f"SELECT * FROM {schema}.t") == [(1,), (1,)]

    for_each(draw_names(3), check)


def test_twins_in_letter_case_stay_apart(ladle, postgres, database_on):
    postgres.execute(
        'CREATE TABLE t AS SELECT 1 AS a, 2 AS "A"', 'CREATE TABLE "T" AS SELECT 3 AS a, 4 AS "A"'
    )
    for name, row in {"t": (1, 2), "T": (3, 4)}.items():
        ladle("import", *postgres.flags(), "--table", name, "--columns", "A,a")
        assert ladle.text(name) == f"{row[1]},{row[0]}\n"
        ladle(
            "export", *postgres.flags(), "--table", name, "--export-dir", name, "--columns", "A,a"
        )
        ladle("copy", postgres.side, f"{name}.parquet", "--table", name)
        ladle("copy", f"{name}.parquet", postgres.side, "--to-table", name, "--mode", "append")
        assert rows_of(postgres, name) == [row] * 4
    for side in (database_on("sqlite").side, database_on("mysql").side, "hive:default"):
        ladle.fails("copy", postgres.side, side, "--table", "t")


@pytest.mark.parametrize("target", ["sqlite:to.db", "hive:default"])
def test_twin_tables_do_not_replace_each_other(ladle, postgres, target):
    postgres.execute("CREATE TABLE t AS SELECT 1 AS a", 'CREATE TABLE "T" AS SELECT 2 AS a')
    ladle.fails("copy", postgres.side, target, "--table", "*", "--mode", "replace")


def test_a_job_of_sqoop_2_reads_and_loads_them(server, postgres, sqlite):
    jobs = Jobs(server)
    source, target = jobs.database(postgres), jobs.database(sqlite)

    def check(name):
        if create_table(postgres, name, name) and create_table(sqlite, name, name, rows=()):
            columns = {"columnList": [name, "v"]}
            jobs(
                table(source, name, partitionColumn=name, **columns), table(target, name, **columns)
            ).run()
            assert rows_of(sqlite, name) == ROWS

    for_each(draw_names(4), check)


def test_hbase_has_them_as_columns_and_keys(ladle, sqlite, hbase):
    # What is before a colon would be a family.
    names = list({name.lower(): name for name in draw_names(5, 12, 60) if ":" not in name}.values())
    columns = ", ".join(f"{quoted(sqlite, name)} TEXT" for name in names)
    sqlite.execute(f"CREATE TABLE t (id TEXT PRIMARY KEY, {columns})")
    sqlite.insert("t", [(name, *names) for name in names])
    ladle("copy", sqlite.side, hbase.side(), "--table", "t")
    assert hbase.rows() == {key: {f"cf:{name}": name for name in names} for key in names}
    ladle("verify", sqlite.side, hbase.side(), "--table", "t", "--key", "id")
