"""Imports to ORC and exports from it, with pyarrow as the judge and as another writer."""

import datetime
from decimal import Decimal

import pyarrow as pa
import pytest
from pyarrow import orc
from workbench import Bench

COLUMNS = "id INTEGER PRIMARY KEY, Price DECIMAL(9,2), day DATE, seen {timestamp}, note VARCHAR(20)"
SEEN = datetime.datetime(2020, 1, 2, 3, 4, 5, 678901)
ROWS = [
    (1, Decimal("-12.50"), datetime.date(1000, 1, 2), SEEN, "a,b\n张伟"),
    (2, None, None, None, None),
    (3, Decimal("0.00"), datetime.date(9999, 12, 31), SEEN.replace(year=1960), ""),
]


@pytest.fixture
def bench(ladle, sqlite):
    bench = Bench(ladle, sqlite)
    bench.create("id INTEGER PRIMARY KEY, note TEXT")
    return bench


def imported(bench, *flags, **options):
    bench.ladle(*bench.import_command("--as-orcfile", *flags), **options)
    files = bench.ladle.data_files(bench.directory)
    table = pa.concat_tables(orc.ORCFile(file).read() for file in files)
    return table.sort_by(table.column_names[0])


def tuples(table):
    return [tuple(row.values()) for row in table.to_pylist()]


def orc_bytes(columns, **options):
    out = pa.BufferOutputStream()
    orc.write_table(pa.table(columns), out, **options)
    return out.getvalue().to_pybytes()


@pytest.mark.parametrize("kind", ["postgres", "mysql"])
def test_columns_keep_their_types_in_any_zone(ladle, database_on, kind):
    bench = Bench(ladle, database_on(kind))
    bench.create(COLUMNS, ROWS)
    table = imported(bench, env={"TZ": "Asia/Shanghai"})
    assert table.column_names == ["id", "price", "day", "seen", "note"]
    assert table.schema.types[1:4] == [pa.decimal128(9, 2), pa.date32(), pa.timestamp("ns")]
    assert tuples(table) == ROWS

    bench.execute("DELETE FROM t")
    exporting = ["export", *bench.flags, "--table", "t", "--export-dir", bench.directory]
    ladle(*exporting, env={"TZ": "America/Los_Angeles"})
    assert bench.table() == ROWS


def test_types_that_orc_lacks_come_back_whole(ladle, database_on):
    bench = Bench(ladle, database_on("mysql"))
    rows = [(2**64 - 1, datetime.timedelta(hours=-800), Decimal("1" * 50 + ".5"), b"\xff\0")]
    bench.create("id BIGINT UNSIGNED PRIMARY KEY, span TIME, wide DECIMAL(60,1), raw {blob}", rows)
    assert tuples(imported(bench)) == [(2**64 - 1, "-800:00:00", "1" * 50 + ".5", b"\xff\0")]
    bench.execute("DELETE FROM t")
    ladle("export", *bench.flags, "--table", "t", "--export-dir", bench.directory)
    assert bench.table() == rows


def test_the_flags_for_types_apply(ladle, database_on):
    bench = Bench(ladle, database_on("postgres"))
    bench.create("id INTEGER PRIMARY KEY, cash MONEY, seen TIMESTAMPTZ")
    bench.execute("INSERT INTO t VALUES (1, 1.5, '2020-01-02 00:00:00+00')")
    zone = {"TZ": "Asia/Shanghai"}
    seen = datetime.datetime(2020, 1, 2, 8)
    assert imported(bench).schema.types[:2] == [pa.int32(), pa.float64()]
    table = imported(bench, "--native-types", "--map-column-java", "id=String", env=zone)
    assert pa.types.is_decimal(table.schema.types[1])
    assert tuples(table) == [("1", Decimal("1.50"), seen)]


@pytest.mark.parametrize(
    ("value", "complaint"),
    [("1969-12-31 23:59:59.5", "last second of 1969"), ("infinity", "odd-dates")],
)
def test_a_time_that_orc_would_change_is_refused(ladle, database_on, value, complaint):
    bench = Bench(ladle, database_on("postgres"))
    bench.create("id INTEGER PRIMARY KEY, seen TIMESTAMP", [(7, value)])
    message = bench.import_fails("--as-orcfile")
    assert complaint in message
    assert "id = 7" in message
    assert tuples(imported(bench, "--map-column-java", "seen=String")) == [(7, value)]


@pytest.mark.parametrize(
    ("asked", "written"),
    [
        (None, "SNAPPY"),
        ("none", "UNCOMPRESSED"),
        ("zlib", "ZLIB"),
        ("org.apache.hadoop.io.compress.GzipCodec", "ZLIB"),
        ("zstd", "ZSTD"),
        ("lz4", "LZ4"),
        ("lzop", "SNAPPY"),
    ],
)
def test_codecs(bench, asked, written):
    rows = [(i, f"note {i}") for i in range(20_000)]
    bench.insert("t", rows)
    flags = ["--compression-codec", asked] if asked else []
    assert tuples(imported(bench, "-m", "1", *flags)) == rows
    (file,) = bench.ladle.data_files(bench.directory)
    assert file.name == "part-m-00000.orc"
    assert orc.ORCFile(file).compression == written


def test_what_cannot_be_written_is_refused(bench):
    assert "no codec bzip2" in bench.import_fails("--as-orcfile", "--compression-codec", "bzip2")
    twice = ["--query", 'SELECT id, note AS "ID" FROM t WHERE $CONDITIONS', "-m", "1"]
    assert "ID" in bench.import_fails("--as-orcfile", *twice)


def test_no_rows_are_files_with_a_schema(bench):
    assert imported(bench).column_names == ["id", "note"]
    bench.ladle("export", *bench.flags, "--table", "t", "--export-dir", bench.directory)
    assert bench.table() == []


def test_every_stripe_is_exported(bench):
    rows = [(i, f"note {i % 7}") for i in range(30_000)]
    columns = {"NOTE": [note for _, note in rows], "other": [[1]] * len(rows), "Id": range(30_000)}
    data = orc_bytes(columns, stripe_size=1024, dictionary_key_size_threshold=1.0)
    assert orc.ORCFile(pa.BufferReader(data)).nstripes > 3
    bench.export(data)
    assert bench.table() == rows


def test_columns_without_names_go_by_position_in_each_file(bench):
    bench.export([orc_bytes({"_col0": [1], "_col1": ["a"]}), orc_bytes({"note": ["b"], "id": [2]})])
    bench.export(orc_bytes({"_col0": ["c"], "_col1": [3]}), "--columns", "note,id")
    assert bench.table() == [(1, "a"), (2, "b"), (3, "c")]


WHOLE = orc_bytes({"id": range(500), "note": ["note"] * 500}, compression="zlib")
ACID = ["operation", "originalTransaction", "bucket", "rowId", "currentTransaction", "row"]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        pytest.param(WHOLE[:-1], "cut short", id="last byte"),
        pytest.param(WHOLE[: len(WHOLE) // 2], "cut short", id="half"),
        pytest.param(WHOLE[:20] + WHOLE[60:], "cut short", id="middle"),
        pytest.param(orc_bytes({"id": [1], "notes": [""]}), "no field for the column note"),
        pytest.param(orc_bytes({"_col0": [1]}), "with no names"),
        pytest.param(orc_bytes({"id": [1], "note": [["a"]]}), "stored as array<string>"),
        pytest.param(orc_bytes({"id": ["1", "x"], "note": ["", ""]}), "row 2"),
        pytest.param(orc_bytes({name: [1] for name in ACID}), "transactional"),
        pytest.param(b"1,a\n", "is text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_and_nothing_is_loaded(bench, content, complaint):
    message = bench.export_fails([orc_bytes({"id": [-1], "note": ["a"]}), content])
    assert "part-m-00001" in message
    assert complaint in message
