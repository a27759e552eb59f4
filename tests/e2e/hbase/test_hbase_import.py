"""Sqoop's flags."""

import pytest

ADD_KEY = "-Dsqoop.hbase.add.row.key=true"


@pytest.fixture
def command(hbase, postgres, settled):
    def build(*flags):
        properties = [flag for flag in flags if flag.startswith("-D")]
        source = [] if "--query" in flags else ["--table", "t"]
        target = ["--hbase-table", hbase.name, "--column-family", "f"]
        return [
            "import",
            *properties,
            *postgres.flags(),
            *source,
            *target,
            *flags[len(properties) :],
        ]

    return build


def test_cells_hold_the_texts_of_sqoops_files(ladle, hbase, postgres, command):
    postgres.execute(
        'CREATE TABLE t (id int PRIMARY KEY, "Odd Name" text, flag boolean, d numeric(6,2), '
        "f float8, at timestamp, instant timestamptz, bytes bytea, nothing text)",
        r"INSERT INTO t VALUES (1, E'a,\n张', true, 12.5, 1e7, '2024-01-02 03:04:05', "
        r"'2024-01-02 03:04:05+00', '\xdeadbeef', NULL)",
    )
    assert "add --hbase-create-table" in ladle.fails(*command())
    log = ladle(*command("--hbase-create-table"), env={"TZ": "Asia/Shanghai"}).stderr
    assert "Retrieved 1 records." in log
    assert hbase.rows() == {
        "1": {
            "f:Odd Name": "a,\n张",
            "f:flag": "true",
            "f:d": "12.50",
            "f:f": "1.0E7",
            "f:at": "2024-01-02 03:04:05.0",
            "f:instant": "2024-01-02 11:04:05.0",
            "f:bytes": "de ad be ef",
        }
    }


def test_a_bulk_load_never_deletes_the_directory_of_the_tables_name(
    ladle, hbase, postgres, command
):
    postgres.execute("CREATE TABLE t (id int PRIMARY KEY, v text)", "INSERT INTO t VALUES (1, 'a')")
    ladle.write("t/part-m-00000", "precious\n")
    assert "as puts" in ladle(*command("--hbase-bulkload", "--hbase-create-table")).stderr
    assert ladle.text("t") == "precious\n"
    assert hbase.rows() == {"1": {"f:v": "a"}}


def test_rows_never_overwrite_each_other(ladle, hbase, postgres, command):
    hbase.create("f")
    postgres.execute("CREATE TABLE t (a text, b text, v int, PRIMARY KEY (a, b))")
    postgres.insert("t", [("a", "b", 1), ("a", "b_c", 2), ("a_b", "c", 3)])
    for flags, key in [((), "a_b_c"), (("--split-by", "a"), "a")]:
        message = ladle.fails(*command("-m", "1", *flags))
        assert f'several rows have the row key "{key}"' in message
        assert "--hbase-row-key" in message
        assert hbase.rows() == {}

    ladle(*command("-m", "1", "--where", "v < 3"))
    assert hbase.rows() == {"a_b": {"f:v": "1"}, "a_b_c": {"f:v": "2"}}
    query = ["--query", "SELECT * FROM t WHERE v = 3 AND $CONDITIONS", "-m", "1"]
    assert "Could not determine the row-key column" in ladle.fails(*command(*query))
    ladle(*command(*query, "--hbase-row-key", "v,b"))
    assert hbase.rows()["3_c"] == {"f:a": "a_b"}


def test_a_null_removes_all_versions_and_no_row_vanishes(ladle, hbase, postgres, command):
    hbase.create("f", versions=3)
    for value in ("oldest", "older"):
        hbase.put({"1": {"f:v": value}})
    postgres.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v text)", "INSERT INTO t VALUES (1, NULL)"
    )
    assert "-D sqoop.hbase.add.row.key=true" in ladle.fails(*command())
    ladle(*command(ADD_KEY, "--hbase-null-incremental-mode", "ignore"))
    assert hbase.rows() == {"1": {"f:id": "1", "f:v": "older"}}
    ladle(*command(ADD_KEY))
    assert hbase.rows() == {"1": {"f:id": "1"}}


def test_large_objects_are_stored(ladle, hbase, database_on, settled):
    mysql = database_on("mysql")
    mysql.execute("CREATE TABLE t (id int PRIMARY KEY, words LONGTEXT, bytes LONGBLOB)")
    mysql.insert("t", [(1, "é" * 100_000, b"\x01\xff" * 50_000)])
    target = ["--hbase-table", hbase.name, "--column-family", "f", "--hbase-create-table"]
    ladle("import", *mysql.flags(), "--table", "t", *target, "--inline-lob-limit", "10")
    assert hbase.rows() == {
        "1": {"f:words": "é" * 100_000, "f:bytes": " ".join(["01 ff"] * 50_000)}
    }


def test_a_saved_job_puts_only_the_new_rows(ladle, hbase, sqlite, settled):
    sqlite.execute(
        "CREATE TABLE t (id INTEGER PRIMARY KEY, v TEXT)", "INSERT INTO t VALUES (1, 'a')"
    )
    target = ["--hbase-table", hbase.name, "--column-family", "f", "--hbase-create-table"]
    increment = ["--incremental", "append", "--check-column", "id"]
    ladle("job", "--create", "j", "--", "import", *sqlite.flags(), "--table=t", *target, *increment)
    ladle("job", "--exec", "j")
    sqlite.execute("UPDATE t SET v = 'changed'", "INSERT INTO t VALUES (2, 'b')")
    ladle("job", "--exec", "j")
    assert hbase.rows() == {"1": {"f:v": "a"}, "2": {"f:v": "b"}}


def test_flags_that_contradict_hbase_are_refused(ladle, sqlite):
    start = ["import", *sqlite.flags(), "--table", "t", "--hbase-table", "t"]
    assert "must be set together" in ladle.fails(*start)
    everything = ["import-all-tables", *sqlite.flags(), "--hbase-table=t", "--column-family=f"]
    assert "one by one" in ladle.fails(*everything)
    for flag in ("--as-avrodatafile", "--direct", "--hive-import"):
        assert "HBase" in ladle.fails(*start, "--column-family", "f", flag)
