"""A large value, a wide table and many files take every route, under a cap on memory."""

import hashlib
from random import Random

import pytest
from proofs.limits.capped import run_capped
from thorough import scale

VALUE_BYTES = scale(2_000_000, 100_000_000)
COLUMNS = 1000
FILES = scale(1500, 100_000)
FORMS = ["textfile", "avrodatafile", "sequencefile", "parquetfile", "orcfile"]
SUFFIXES = ["csv", "jsonl", "parquet", "orc", "avro"]
STORAGE = ["TEXTFILE", "SEQUENCEFILE", "RCFILE", "AVRO", "ORC", "PARQUET"]


def succeed(ladle, *arguments):
    code, errors = run_capped(ladle, *arguments)
    assert code == 0, errors[-2000:]
    return (ladle.folder / "capped.out").read_text()


def commands_of(route, database, request):
    """From the table `sent` to the table `back`."""

    def sqoop(tool, table, *flags):
        return [tool, *database.flags(), "--table", table, "-m", "1", *flags]

    def copies(side, out=(), back=()):
        return [
            ["copy", database.side, side, "--table", "sent", *out],
            ["copy", side, database.side, "--to-table", "back", *back],
        ]

    if route in FORMS:
        return [
            sqoop("import", "sent", f"--as-{route}"),
            sqoop("export", "back", "--export-dir", "sent"),
        ]
    if route in SUFFIXES:
        return copies(f"t.{route}")
    if route in STORAGE:
        return [
            sqoop("import", "sent", "--hive-import"),
            ["hive", "-e", f"CREATE TABLE t STORED AS {route} AS SELECT * FROM sent"],
            ["hive", "-e", "CREATE TABLE u AS SELECT * FROM t"],
            sqoop("export", "back", "--hcatalog-table", "u"),
        ]
    if route == "hbase":
        return copies(request.getfixturevalue("hbase").side(), ["--key", "id"], ["--key", "id"])
    other = request.getfixturevalue("database_on")(route)
    return copies(other.side, back=["--table", "sent"])


def travel(ladle, database, route, request):
    for command in commands_of(route, database, request):
        succeed(ladle, *command)
    succeed(ladle, "verify", database.side, database.side, "--table", "sent", "--to-table", "back")


# The test servers of HBase and MySQL take no more than 10 MB and 64 MB.
@pytest.mark.parametrize("route", scale(["csv", "ORC"], [*FORMS, *SUFFIXES, *STORAGE, "postgres"]))
def test_a_large_value_comes_back(ladle, sqlite, route, request):
    text, raw = Random(1).randbytes(VALUE_BYTES // 2).hex(), Random(2).randbytes(VALUE_BYTES)
    # Text holds bytes in three times their size.
    rows = [(1, "a", b"b"), (2, text, None), (3, None, raw), (4, "c", b"d")]
    for table in ("sent", "back"):
        sqlite.execute(f"CREATE TABLE {table} (id INTEGER PRIMARY KEY, words TEXT, raw BLOB)")
    sqlite.insert("sent", rows)
    travel(ladle, sqlite, route, request)

    def digest(rows):
        return [
            [hashlib.sha1(v).digest() if isinstance(v, bytes) else hash(v) for v in r] for r in rows
        ]

    assert digest(sqlite.rows("SELECT * FROM back ORDER BY id")) == digest(rows)


ALL_ROUTES = [*FORMS, *SUFFIXES, *STORAGE, "postgres", "mysql", "hbase"]


@pytest.mark.parametrize("route", scale(["parquetfile", "jsonl"], ALL_ROUTES))
def test_a_thousand_columns_come_back(ladle, sqlite, route, request):
    # MySQL has no room for more than about 200 texts in a row.
    types = [
        "TEXT" if i % 20 == 0 else "BOOLEAN" if i % 2 else "INTEGER" for i in range(COLUMNS - 1)
    ]
    columns = ", ".join(f"c{i} {type}" for i, type in enumerate(types))
    value = {"TEXT": "v{}".format, "BOOLEAN": lambda n: n % 3 % 2, "INTEGER": int}
    rows = [
        (row, *(value[type](row * COLUMNS + i) for i, type in enumerate(types)))
        for row in range(scale(20, 300))
    ]
    for table in ("sent", "back"):
        sqlite.execute(f"CREATE TABLE {table} (id INTEGER PRIMARY KEY, {columns})")
    sqlite.insert("sent", rows)
    travel(ladle, sqlite, route, request)
    assert sqlite.rows("SELECT * FROM back ORDER BY id") == rows


@pytest.mark.parametrize("suffix", scale(["csv", "parquet"], ["csv", "parquet", "orc", "avro"]))
def test_more_files_than_can_be_open_are_all_read(ladle, sqlite, suffix):
    folder = ladle.folder / "many"
    folder.mkdir()
    # Each file is one of a few, under a name of its own.
    for number in range(10):
        ladle("copy", "-", f"{number}.{suffix}", "--from-format", "csv", stdin=f"n\n{number}\n")
    for number in range(FILES):
        (folder / f"part-{number:06}.{suffix}").hardlink_to(
            ladle.folder / f"{number % 10}.{suffix}"
        )
    expected = [(FILES, FILES * 45 // 10)]

    succeed(ladle, "copy", folder, sqlite.side, "--to-table", "copied")
    assert sqlite.rows("SELECT count(*), sum(n) FROM copied") == expected
    sqlite.execute("CREATE TABLE exported (n INTEGER)")
    storage = f"STORED AS {suffix} LOCATION 'file:{folder}'"
    source = ["--export-dir", f"file:{folder}"]
    if suffix == "csv":
        storage = f"LOCATION 'file:{folder}' TBLPROPERTIES ('skip.header.line.count'='1')"
        source = ["--hcatalog-table", "t"]
    script = f"CREATE EXTERNAL TABLE t (n bigint) {storage}; SELECT count(*), sum(n) FROM t"
    assert succeed(ladle, "hive", "-e", script) == "{}\t{}\n".format(*expected[0])
    succeed(ladle, "export", *sqlite.flags(), "--table", "exported", *source)
    assert sqlite.rows("SELECT count(*), sum(n) FROM exported") == expected


def test_many_files_are_written_listed_and_removed(ladle):
    rows = ladle.folder / "rows.csv"
    rows.write_text("".join(f"{i},{i}\n" for i in range(FILES)))
    names = ["--names", "k,v"]
    out = ladle.path("parts")
    succeed(ladle, "fs", "-mkdir", "-p", "/user/etl")
    succeed(
        ladle, "copy", rows, out, "--format", "csv", "--partition-by", "k", "--no-header", *names
    )
    assert succeed(ladle, "fs", "-ls", "parts/*/*.csv").count("\n") == FILES
    table = "CREATE EXTERNAL TABLE t (v int) PARTITIONED BY (k int) LOCATION '/user/etl/parts'"
    script = f"{table}; MSCK REPAIR TABLE t; SELECT count(*) FROM t WHERE k = v"
    assert succeed(ladle, "hive", "-S", "-e", script).splitlines()[-1] == str(FILES)
    succeed(ladle, "fs", "-rm", "-r", "-skipTrash", "parts")
    assert not out.exists()
