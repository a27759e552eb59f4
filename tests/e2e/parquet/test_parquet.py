"""Imports to Parquet and exports from it, with pyarrow as the judge and as another writer."""

import datetime
import uuid
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

COLUMNS = "id INTEGER PRIMARY KEY, price DECIMAL(9,2), day DATE, seen {timestamp}, note VARCHAR(20)"
SEEN = datetime.datetime(2020, 1, 2, 3, 4, 5, 678000)
ROWS = [
    (1, Decimal("-12.50"), datetime.date(2020, 1, 2), SEEN, "a,b\n张伟"),
    (2, None, None, None, None),
    (3, Decimal("0.00"), datetime.date(9999, 12, 31), datetime.datetime(1969, 12, 31, 23), ""),
]


@pytest.fixture(params=["postgres", "mysql"])
def orders(request, database_on):
    database = database_on(request.param)
    columns = COLUMNS.format(timestamp="DATETIME(6)" if request.param == "mysql" else "TIMESTAMP")
    database.execute(f"CREATE TABLE orders ({columns})", f"CREATE TABLE copy ({columns})")
    database.insert("orders", ROWS)
    return database


def importing(database, *flags, table="t"):
    target = ["--target-dir", "out", "--as-parquetfile"]
    return ["import", *database.flags(), "--table", table, *target, *flags]


def exporting(database, *flags, table="t"):
    return ["export", *database.flags(), "--table", table, "--export-dir", "out", *flags]


def read(ladle):
    """The imported files as one table, in the order of its first column."""
    rows = pa.concat_tables(pq.ParquetFile(file).read() for file in ladle.data_files("out"))
    rows.validate(full=True)
    return rows.sort_by(rows.column_names[0])


def tuples(table):
    return [tuple(row.values()) for row in table.to_pylist()]


def write(ladle, columns, **options):
    ladle.path("out").mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns), ladle.path("out/part.parquet"), **options)


@pytest.mark.parametrize("zone", ["UTC", "Asia/Shanghai", "America/Los_Angeles"])
def test_sqoops_types_are_strings_and_milliseconds_in_any_zone(ladle, orders, zone):
    ladle(*importing(orders, table="orders"), env={"TZ": zone})
    table = read(ladle)
    assert table.schema.types == [pa.int32(), pa.string(), pa.int64(), pa.int64(), pa.string()]
    assert tuples(table) == [
        (1, "-12.50", 1577923200000, 1577934245678, "a,b\n张伟"),
        (2, None, None, None, None),
        (3, "0.00", 253402214400000, -3600000, ""),
    ]
    ladle(*exporting(orders, table="copy"), env={"TZ": zone})
    assert orders.rows("SELECT * FROM copy ORDER BY id") == ROWS


def test_native_types_are_real_decimals_and_dates(ladle, orders):
    ladle(*importing(orders, "--native-types", table="orders"), env={"TZ": "Asia/Shanghai"})
    table = read(ladle)
    assert table.schema.types[1:4] == [pa.decimal128(9, 2), pa.date32(), pa.timestamp("us")]
    assert tuples(table) == ROWS
    ladle(*exporting(orders, table="copy"))
    assert orders.rows("SELECT * FROM copy ORDER BY id") == ROWS


@pytest.mark.parametrize(
    ("kind", "value"),
    [("TIME", datetime.time(3, 4, 5, 123456)), ("TIMESTAMP", SEEN.replace(microsecond=123456))],
)
def test_microseconds_are_kept_or_refused(ladle, postgres, kind, value):
    postgres.execute(f"CREATE TABLE t (id INT PRIMARY KEY, at {kind})")
    postgres.insert("t", [(7, value)])
    error = ladle.fails(*importing(postgres))
    assert all(part in error for part in ("column at", ".123456", "--native-types"))
    assert not ladle.path("out").exists()
    ladle(*importing(postgres, "--native-types"))
    assert tuples(read(ladle)) == [(7, value)]


def test_unsigned_bigints_are_exact_or_refused(ladle, mysql):
    rows = [(1, 9007199254740993), (2, 18446744073709551615)]
    mysql.execute("CREATE TABLE t (id INT PRIMARY KEY, big BIGINT UNSIGNED)")
    mysql.insert("t", rows)
    assert 'column big: "18446744073709551615"' in ladle.fails(*importing(mysql))
    ladle(*importing(mysql, "--native-types"))
    assert tuples(read(ladle)) == rows
    mysql.execute("DELETE FROM t")
    ladle(*exporting(mysql))
    assert mysql.rows("SELECT * FROM t ORDER BY id") == rows


@pytest.mark.parametrize(
    ("server", "kind", "value"),
    [
        ("postgres", "DATE", "infinity"),
        ("postgres", "NUMERIC(5,2)", "NaN"),
        ("mysql", "TIME", "-838:59:59"),
    ],
)
def test_an_odd_value_is_refused_with_a_remedy_that_works(ladle, database_on, server, kind, value):
    database = database_on(server)
    database.execute(
        f"CREATE TABLE t (id INT PRIMARY KEY, v {kind})", f"INSERT INTO t VALUES (1, '{value}')"
    )
    error = ladle.fails(*importing(database, "--native-types"))
    assert f'column v: "{value}"' in error
    assert "--map-column-java v=String" in error
    ladle(*importing(database, "--native-types", "--map-column-java", "v=String"))
    assert tuples(read(ladle)) == [(1, value)]


def test_fields_get_sqoops_names_and_are_found_again(ladle, sqlite):
    sqlite.execute('CREATE TABLE t (_id INTEGER PRIMARY KEY, "first name" TEXT, class TEXT)')
    sqlite.insert("t", [(1, "a", "b")])
    ladle(*importing(sqlite))
    assert read(ladle).column_names == ["__id", "firstname", "_class"]
    sqlite.execute("DELETE FROM t")
    ladle(*exporting(sqlite))
    assert sqlite.rows("SELECT * FROM t") == [(1, "a", "b")]


@pytest.mark.parametrize(
    ("flags", "codec"),
    [
        ([], "SNAPPY"),
        *((["--compression-codec", name], name.upper()) for name in ("gzip", "zstd", "lz4")),
        *((["--compression-codec", name], "SNAPPY") for name in ("lzo", "lzop")),
    ],
)
def test_codecs(ladle, sqlite, flags, codec):
    sqlite.execute("CREATE TABLE t (id INTEGER PRIMARY KEY)", "INSERT INTO t VALUES (1)")
    ladle(*importing(sqlite, "-m", "1", *flags))
    [file] = ladle.data_files("out")
    assert pq.read_metadata(file).row_group(0).column(0).compression == codec
    assert tuples(read(ladle)) == [(1,)]


def test_an_empty_table_keeps_its_columns(ladle, sqlite):
    sqlite.execute("CREATE TABLE t (id INTEGER PRIMARY KEY, note TEXT)")
    ladle(*importing(sqlite))
    assert read(ladle).to_pydict() == {"id": [], "note": []}
    ladle(*exporting(sqlite))


def test_exports_every_row_group_of_another_writers_file(ladle, postgres):
    postgres.execute("CREATE TABLE t (id BIGINT, tag TEXT, at TIMESTAMP, key UUID)")
    last = datetime.datetime(9999, 12, 31, 23, 59, 59, 999999)
    rows = [(i, f"tag{i % 3}", last, uuid.UUID(int=i)) for i in range(5000)]
    ids, tags, times, keys = zip(*rows, strict=True)
    columns = {
        "Unwanted": [[i] for i in ids],
        "KEY": pa.array([key.bytes for key in keys], pa.uuid()),
        "Tag": pa.array(tags, pa.dictionary(pa.int8(), pa.string())),
        "ID": pa.array(ids, pa.uint16()),
        "at": times,
    }
    options = {"row_group_size": 70, "use_deprecated_int96_timestamps": True}
    write(ladle, columns, compression="zstd", **options)
    ladle(*exporting(postgres), env={"TZ": "Asia/Shanghai"})
    assert postgres.rows("SELECT * FROM t ORDER BY id") == rows


@pytest.mark.parametrize(
    ("writer", "zone", "times"),
    [
        ("sqoop", "UTC", [SEEN, datetime.datetime(1969, 12, 31, 23)]),
        # Its files name no zone, so they are taken to be from this machine.
        ("sqoop", "Asia/Shanghai", [SEEN.replace(hour=11), datetime.datetime(1970, 1, 1, 7)]),
        ("hive", "America/Los_Angeles", [datetime.datetime(2024, 2, 1, 6, 30, 0, 123456)] * 2),
    ],
)
def test_exports_the_files_of_sqoop_and_hive(ladle, postgres, writer, zone, times):
    """They were written by Sqoop 1.4.7 in UTC, and by Hive 3.1.3 in Asia/Shanghai."""
    ladle.write("out/000000_0", (Path(__file__).parent / f"recorded/{writer}.parquet").read_bytes())
    postgres.execute(
        "CREATE TABLE t (id INT, note TEXT, price NUMERIC(9,2), ok BOOLEAN, day DATE, "
        "at TIMESTAMP, big BIGINT, bin BYTEA)"
    )
    ladle(*exporting(postgres), env={"TZ": zone})
    assert postgres.rows("SELECT * FROM t ORDER BY id") == [
        (1, "张伟 😀", Decimal("-12.50"), True, SEEN.date(), times[0], 2**53 + 1, b"\0\n\xff"),
        (2, *[None] * 7),
        (3, "", Decimal("0.00"), False, datetime.date.max, times[1], -1, b"A"),
    ]


def test_a_changed_byte_in_an_imported_file_is_noticed(ladle, sqlite):
    sqlite.execute("CREATE TABLE t (note TEXT)", "INSERT INTO t VALUES ('pay 100')")
    ladle(*importing(sqlite, "-m", "1"))
    [file] = ladle.data_files("out")
    file.write_bytes(file.read_bytes().replace(b"pay 100", b"pay 900"))
    assert f"{file.name} cannot be read as Parquet" in ladle.fails(*exporting(sqlite))
    assert sqlite.rows("SELECT * FROM t") == [("pay 100",)]


def test_a_failed_export_names_the_place_and_loads_nothing(ladle, postgres):
    postgres.execute("CREATE TABLE t (id SMALLINT, note TEXT)")
    write(ladle, {"id": [1, 2, 3, 70000]}, row_group_size=2)
    assert "part.parquet: no field for the column note" in ladle.fails(*exporting(postgres))
    error = ladle.fails(*exporting(postgres, "--columns", "id"))
    assert "part.parquet row 4" in error
    assert 'column id: "70000" does not fit' in error

    file = ladle.path("out/part.parquet")
    whole = file.read_bytes()
    for size in (len(whole) - 20, 5, 4, 2, 0):
        file.write_bytes(whole[:size])
        error = ladle.fails(*exporting(postgres, "--columns", "id"))
        assert "part.parquet" in error
        assert "cut short" in error
    assert postgres.rows("SELECT * FROM t") == []


def test_a_codec_that_parquet_lacks_is_refused(ladle, sqlite):
    sqlite.execute("CREATE TABLE t (id INTEGER PRIMARY KEY)")
    assert "no codec bzip2" in ladle.fails(*importing(sqlite, "--compression-codec", "bzip2"))


@pytest.mark.parametrize("version", [1, 2])
def test_lzo_pages_are_read(ladle, sqlite, version):
    """parquet-mr 1.10 wrote the files, with each version of page and aircompressor's LZO codec."""
    whole = (Path(__file__).parent / f"recorded/lzo{version}.parquet").read_bytes()
    rows = [(n, f"note {n % 7}" if n % 5 else None) for n in range(300)]
    sqlite.execute("CREATE TABLE t (id INTEGER, note TEXT)")
    ladle.write("out/000000_0", whole[:4] + whole[4:60].replace(b"\0\0\0", b"\0\1\0") + whole[60:])
    assert "out/000000_0 cannot be read as Parquet" in ladle.fails(*exporting(sqlite))
    ladle.write("out/000000_0", whole)
    ladle(*exporting(sqlite))
    assert sqlite.rows("SELECT * FROM t") == rows
    script = (
        "create external table t (id int, note string) stored as parquet location '/user/etl/out' "
        "tblproperties ('parquet.compression'='lzo'); insert into t values (0, 'snappy');"
        "select count(*), sum(id), count(note) from t"
    )
    assert ladle("hive", "-e", script).stdout == "301\t44850\t241\n"
