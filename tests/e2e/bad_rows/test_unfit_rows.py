"""Rows of a database, or of typed files, that a target cannot hold."""

import datetime
import json
import random

import pyarrow
import pyarrow.parquet
import pytest
from bad_rows_file import BadRows

COLUMNS = "id int PRIMARY KEY, name text, day date"
HCATALOG = ["--hcatalog-table", "h"]
# The flags of each import, and those that export its rows again.
ROUTES = {
    "text": (["--delete-target-dir"], ["--export-dir", "t"]),
    "gzip": (["-z"], ["--export-dir", "t"]),
    "sequence": (["--as-sequencefile"], ["--export-dir", "t"]),
    "avro": (["--as-avrodatafile"], ["--export-dir", "t"]),
    "parquet": (["--as-parquetfile", "--delete-target-dir"], ["--export-dir", "t"]),
    "orc": (["--as-orcfile"], ["--export-dir", "t"]),
    "hive": (["--hive-import", "--hive-table", "h", "--create-hive-table"], HCATALOG),
    "overwrite": (["--hive-import", "--hive-table", "h", "--hive-overwrite"], HCATALOG),
    **{
        f"partitioned {stored}": (
            [
                *HCATALOG,
                "--drop-and-create-hcatalog-table",
                "--hcatalog-storage-stanza",
                f"partitioned by (name string) stored as {stored}",
            ],
            HCATALOG,
        )
        for stored in ("rcfile", "textfile")
    },
}


def spoil(postgres, seed, count=4000):
    """Fills t, and gives the ids whose date no file can hold."""
    draw = random.Random(seed)
    spoilt = {0, count - 1, *draw.sample(range(count), 40)}
    postgres.execute(
        f"CREATE TABLE t ({COLUMNS})",
        f"CREATE TABLE back ({COLUMNS})",
        f"""INSERT INTO t SELECT i, 'n' || i % 3, CASE WHEN i IN {tuple(spoilt)} THEN 'infinity'
            ELSE date '2000-01-01' + i END FROM generate_series(0, {count - 1}) i""",
    )
    return spoilt


def rows(database, table, where="true"):
    return database.rows(f"SELECT id, name, day::text FROM {table} WHERE {where} ORDER BY id")


@pytest.mark.parametrize("route", ROUTES)
def test_an_import_and_its_mended_rows_add_up_to_the_table(ladle, postgres, route):
    spoilt = spoil(postgres, route)
    flags, back = ROUTES[route]
    if back == HCATALOG:
        flags = [*flags, "--native-types"]
    command = ["import", *postgres.flags(), "--table", "t", *flags, "--max-bad-rows", len(spoilt)]
    export = ["export", *postgres.flags(), "--table", "back", *back]

    bad = BadRows(ladle(*command, "--validate").stderr)

    assert sorted(int(row["id"]) for row in bad.rows) == sorted(spoilt)
    assert bad.entries[0]["place"] == "row with id = 0"
    assert bad.rows[0] == {"id": "0", "name": "n0", "day": "infinity"}
    ladle(*export)
    assert rows(postgres, "back") == rows(postgres, "t", "isfinite(day)")

    ladle(*command, "--validate", *bad.mend(day="2099-12-31"))
    postgres.execute("TRUNCATE back", "UPDATE t SET day = '2099-12-31' WHERE NOT isfinite(day)")
    ladle(*export)
    assert rows(postgres, "back") == rows(postgres, "t")


@pytest.mark.parametrize("kind", ["sqlite", "mysql", "odbc_mariadb"])
def test_a_new_table_of_another_database_gets_the_rest(ladle, postgres, database_on, kind):
    spoilt = spoil(postgres, kind)
    target = database_on(kind)
    command = ["copy", postgres.side, target.side, "--table", "t", "--max-bad-rows", 99]

    bad = BadRows(ladle(*command).stderr)

    assert {id for (id,) in target.rows("SELECT id FROM t")} == set(range(4000)) - spoilt
    ladle(*command, *bad.mend(day=None))
    assert {id for (id,) in target.rows("SELECT id FROM t WHERE day IS NULL")} == spoilt
    assert target.rows("SELECT count(*) FROM t") == [(4000,)]


def test_every_other_value_of_a_bad_row_comes_back_exactly(ladle, database_on):
    source, target = database_on("postgres"), database_on("postgres")
    columns = """id smallint, b boolean, f real, d float8, n numeric(30,9), w numeric, s text,
        y bytea, day date, clock time, at timestamp, z timestamptz, j jsonb, u uuid"""
    values = [
        r"""true, 1.1, 1e-310, -123456789012345678901.5, 1e-40, E'"\\\n\001é📀 ', '\x00ff',
        '0044-03-15 BC', '23:59:59.999999', '2024-10-27 02:30:00.000001',
        '2024-10-27 01:30:00+00', '{"a": [1.10]}', gen_random_uuid()""",
        """false, 'NaN', '-Infinity', 'NaN', 'Infinity', '', '', 'infinity', '00:00', '-infinity',
        '0044-03-15 12:00+00 BC', 'null', NULL""",
        ", ".join(["NULL"] * 13),
    ]
    source.execute(f"CREATE TABLE t ({columns.replace('smallint', 'int')})")
    source.execute(*(f"INSERT INTO t VALUES ({99990 + i}, {row})" for i, row in enumerate(values)))
    target.execute(f"CREATE TABLE t ({columns})")
    command = ["copy", source.side, target.side, "--table", "t"]
    berlin = {"TZ": "Europe/Berlin"}

    bad = BadRows(ladle(*command, "--max-bad-rows", 3, env=berlin).stderr)
    target.execute("ALTER TABLE t ALTER id TYPE int")
    ladle(*command, *bad.flags, env=berlin)

    everything = "SELECT t::text FROM t ORDER BY id"
    assert target.rows(everything) == source.rows(everything)


def test_a_value_that_cannot_even_be_read_is_kept_as_it_is_stored(ladle, sqlite):
    sqlite.execute("CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER, day DATE)")
    sqlite.insert("t", [(1, "many", "soon"), (2, 2, None)])

    bad = BadRows(ladle("copy", sqlite.side, "t.csv", "--table=t", "--max-bad-rows=1").stderr)

    assert bad.rows == [{"id": "1", "n": "many", "day": "soon"}]
    assert (ladle.folder / "t.csv").read_text() == "id,n,day\n2,2,\n"


def test_nested_values_survive_the_file(ladle):
    point = pyarrow.struct([("x", pyarrow.int32()), ("tags", pyarrow.list_(pyarrow.string()))])
    table = pyarrow.table(
        {
            "id": [1, 2**40, 3, 2**41],
            "p": pyarrow.array([None, {"x": 1, "tags": ["a", None]}, {"x": 3}, None], point),
            "m": pyarrow.array(
                [[(0, 0.0)], [(7, 1.5), (8, None)], None, []],
                pyarrow.map_(pyarrow.int32(), pyarrow.float64()),
            ),
        }
    )
    pyarrow.parquet.write_table(table, ladle.folder / "in.parquet")
    columns = "id int, p struct<x:int,tags:array<string>>, m map<int,double>"
    ladle("hive", "-e", f"create table h ({columns}) stored as parquet")
    command = ["copy", "in.parquet", "hive:", "--table", "h", "--max-bad-rows", 2]

    bad = BadRows(ladle(*command).stderr)
    bad.rows[0]["id"], bad.rows[1]["id"] = "2", "4"
    ladle(*command, *bad.save())

    assert ladle("hive", "-S", "-e", "select * from h order by id").stdout.splitlines() == [
        "1\tNULL\t{0:0.0}",
        '2\t{"x":1,"tags":["a",null]}\t{7:1.5,8:null}',
        '3\t{"x":3,"tags":null}\tNULL',
        "4\tNULL\t{}",
    ]


def test_a_partition_that_only_a_bad_row_would_have_is_not_made(ladle, sqlite):
    sqlite.execute("CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER, k TEXT)")
    sqlite.insert("t", [(1, 1, "a"), (2, "x", "b"), (3, 3, ""), (4, 4, "a")])
    flags = ["--table=t", "--format=csv", "--partition-by=k", "--max-bad-rows=2"]

    bad = BadRows(ladle("copy", sqlite.side, "out/", *flags).stderr)

    assert [row["id"] for row in bad.rows] == ["2", "3"]
    (file,) = (ladle.folder / "out").glob("k=*/*")
    assert (file.parent.name, file.read_text()) == ("k=a", "id,n\n1,1\n4,4\n")


def test_each_hive_partition_judges_rows_by_its_own_format(ladle, sqlite):
    sqlite.execute("CREATE TABLE t (id INTEGER PRIMARY KEY, name TEXT, k TEXT)")
    sqlite.insert("t", [(1, "a\nb", "orc"), (2, "a\nb", "text"), (3, "c", "text")])
    table = "create table h (id int, name string) partitioned by (k string)"
    older = "alter table h add partition (k='text'); alter table h set fileformat orc"
    ladle("hive", "-e", f"{table}; {older}")

    log = ladle("import", *sqlite.flags(), "--table", "t", *HCATALOG, "--max-bad-rows", 1).stderr

    assert BadRows(log).rows == [{"id": "2", "name": "a\nb", "k": "text"}]
    assert ladle("hive", "-S", "-e", "select id from h order by id").stdout == "1\n3\n"


def test_hbase_gets_no_key_of_a_bad_row(ladle, sqlite, hbase):
    sqlite.execute("CREATE TABLE t (n TEXT, k TEXT PRIMARY KEY)")
    sqlite.insert("t", [("1", "a"), ("2", "")])
    command = ["copy", sqlite.side, hbase.side(), "--table", "t", "--max-bad-rows", 1]

    bad = BadRows(ladle(*command).stderr)

    assert list(hbase.rows()) == ["a"]
    ladle(*command, *bad.mend(k="b"))
    assert {key: list(cells.values()) for key, cells in hbase.rows().items()} == {
        "a": ["1"],
        "b": ["2"],
    }


@pytest.mark.parametrize("into_hive", [False, True])
def test_a_bad_new_row_leaves_the_old_one_until_it_is_mended(ladle, postgres, into_hive):
    postgres.execute("CREATE TABLE t (id int, name text, at timestamp)")
    then = datetime.datetime(2020, 1, 1)
    postgres.insert("t", [(1, "old", then), (2, "old", then)])
    if into_hive:
        ladle("hive", "-e", "create table t (id int, name string, `at` string)")
    flags = ["--incremental", "lastmodified", "--check-column", "at", "--merge-key", "id", "-m", 1]
    flags += ["--table", "t", "--max-bad-rows", 2, *["--hive-import"] * into_hive]
    ladle("job", "--create", "j", "--", "import", *postgres.flags(), *flags)
    ladle("job", "--exec", "j")
    postgres.execute(
        r"UPDATE t SET name = CASE id WHEN 1 THEN E'a\nb' ELSE 'new' END, at = now()",
        "INSERT INTO t VALUES (NULL, 'keyless', now())",
    )

    def held():
        text = ladle.text("/user/hive/warehouse/t" if into_hive else "t").replace("\1", ",")
        return [line.split(",")[1] for line in text.splitlines()]

    log = ladle("job", "--exec", "j").stderr

    assert held() == ["old", "new"]
    assert "the old one stays" in log
    bad = BadRows(log)
    assert [(row["id"], row["name"]) for row in bad.rows] == [("1", "a\nb"), (None, "keyless")]
    shown = ladle("job", "--show", "j").stdout
    bad.rows[0]["name"], bad.rows[1]["id"] = "a b", "3"
    ladle("job", "--exec", "j", "--", *bad.save())
    assert held() == ["a b", "new", "keyless"]
    assert ladle("job", "--show", "j").stdout == shown


def test_merge_sets_aside_new_lines_but_never_old_ones(ladle, sqlite):
    sqlite.execute("CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER)")
    ladle("codegen", *sqlite.flags(), "--table", "t", "--bindir", ".")
    ladle.write("old/part-m-00000", "1,1\n2,2\n")
    ladle.write("new/part-m-00000", "1,x\n2,20\n")

    def merge(onto, new, target):
        places = ["--onto", onto, "--new-data", new, "--target-dir", target]
        record = ["--jar-file", "t.jar", "--class-name", "t", "--merge-key", "id"]
        return ["merge", *places, *record, "--max-bad-rows", 5]

    assert "new/part-m-00000 line 1" in ladle.fails(*merge("new", "old", "a"))
    bad = BadRows(ladle(*merge("old", "new", "a")).stderr)
    assert ladle.text("a") == "1,1\n2,20\n"
    ladle(*merge("a", "new", "b"), *bad.mend(n="10"))
    assert ladle.text("b") == "1,10\n2,20\n"


def test_a_rounded_value_is_counted_once_and_the_report_has_the_bad_rows(ladle, postgres):
    postgres.execute(
        "CREATE TABLE t (id int, n numeric(9,3))",
        "CREATE TABLE u (id int, n numeric(3,1))",
        "INSERT INTO t VALUES (1, 1.25), (2, 999), (3, 3)",
    )
    flags = ["--table=t", "--to-table=u", "--max-bad-rows=1", "--report=report.json"]

    log = ladle("copy", postgres.side, postgres.side, *flags).stderr

    assert "rounded to numeric(3,1): 1\n" in log
    (told,) = json.loads((ladle.folder / "report.json").read_text())["transfers"]
    assert (told["rows"], told["bad_rows"]) == (2, 1)
    assert told["bad_rows_file"] == str(BadRows(log).path)
