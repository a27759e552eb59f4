"""Files that pyarrow and fastavro write, in each of their settings."""

import json
import uuid
from datetime import UTC, date, datetime, time
from decimal import Decimal

import fastavro
import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet
import pytest
from proofs.foreign_files import independent
from proofs.foreign_files.readers import READERS, by_copy, check

NAN = float("nan")
MOMENTS = [datetime(1969, 12, 31, 23, 59, 58, 999_000), datetime(2021, 11, 7, 6, 30)]
PAIR = pa.struct({"n": pa.int32(), "tags": pa.list_(pa.string())})
# ORC has these too.
COMMON = {
    "yes": (pa.bool_(), [True, False]),
    "tiny": (pa.int8(), [-128, 127]),
    "small": (pa.int16(), [-32768, 32767]),
    "usual": (pa.int32(), [-(2**31), 2**31 - 1]),
    "big": (pa.int64(), [-(2**63), 2**63 - 1]),
    "single": (pa.float32(), [0.1, NAN, -0.0]),
    "wide": (pa.float64(), [5e-324, float("-inf"), NAN]),
    "price": (pa.decimal128(9, 2), [Decimal("-9999999.99"), Decimal("0.01")]),
    "total": (pa.decimal128(38, 10), [Decimal("9" * 28 + "." + "9" * 10), Decimal("-1E-10")]),
    "words": (pa.string(), ["", "张伟 😀\0", "x" * 300]),
    "raw": (pa.binary(), [b"", b"\xff\0\\x"]),
    "day": (pa.date32(), [date(1, 1, 1), date(1582, 10, 10), date(9999, 12, 31)]),
    "seen": (pa.timestamp("us"), MOMENTS),
    "instant": (pa.timestamp("ms", "Asia/Kathmandu"), MOMENTS),
    "items": (pa.list_(pa.list_(pa.int64())), [[], [None, [], [1, None]]]),
    "pair": (PAIR, [{"n": None, "tags": ["a", None]}, {"n": 1, "tags": None}]),
    "named": (pa.map_(pa.string(), PAIR), [[], [("k", None), ("", {"n": 2, "tags": []})]]),
}
PARQUET = COMMON | {
    "nothing": (pa.null(), [None]),
    **{f"u{bits}": (f"uint{bits}", [0, 2**bits - 1]) for bits in (8, 16, 32, 64)},
    "half": (pa.float16(), [65504.0, -0.5]),
    "huge": (pa.decimal256(50, 2), [Decimal("-" + "9" * 48 + ".99")]),
    "fixed": (pa.binary(3), [b"\0\1\xff"]),
    "large": (pa.large_string(), ["a"]),
    "category": (pa.dictionary(pa.int8(), pa.string()), ["red", "green"]),
    "id": (pa.uuid(), [uuid.UUID(int=2**127 + 10).bytes]),
    "document": (pa.json_(), ['{"a": 1}']),
    "clock": (pa.time32("ms"), [time(23, 59, 59, 999_000)]),
    "fine_clock": (pa.time64("ns"), [time(0, 0, 0, 1)]),
    "nanos": (pa.timestamp("ns"), [1_600_000_000_123_456_000, -1_000, -1_500, 1_999]),
    "vector": (pa.large_list(pa.float32()), [[0.5, 1.5]]),
}
PARQUET_SETTINGS = [
    *({"compression": codec} for codec in ("none", "snappy", "gzip", "brotli", "lz4", "zstd")),
    {"data_page_version": "2.0", "use_dictionary": False, "write_page_checksum": True},
    {"row_group_size": 7, "data_page_size": 1, "write_batch_size": 2, "write_page_index": True},
    {"use_deprecated_int96_timestamps": True, "use_compliant_nested_type": False},
    {"use_dictionary": False, "use_byte_stream_split": ["usual", "half"]},
    {"store_decimal_as_integer": True, "write_statistics": False},
    {
        "use_dictionary": False,
        "column_encoding": {
            "yes": "RLE",
            **dict.fromkeys(["usual", "big", "seen"], "DELTA_BINARY_PACKED"),
            **dict.fromkeys(["single", "wide"], "BYTE_STREAM_SPLIT"),
            **dict.fromkeys(["words", "total"], "DELTA_BYTE_ARRAY"),
            "raw": "DELTA_LENGTH_BYTE_ARRAY",
        },
    },
]
ORC_SETTINGS = [
    *({"compression": codec} for codec in ("uncompressed", "snappy", "zlib", "lz4", "zstd")),
    {"file_version": "0.11", "dictionary_key_size_threshold": 1.0},
    {"stripe_size": 1, "batch_size": 7, "row_index_stride": 3, "bloom_filter_columns": [4]},
]


def logical(base, meaning, **more):
    return {"type": base, "logicalType": meaning, **more}


INSTANTS = [moment.replace(tzinfo=UTC) for moment in MOMENTS]
AVRO = {
    **{name: (kind, COMMON[name][1]) for name, kind in [("yes", "boolean"), ("usual", "int")]},
    **{name: (kind, COMMON[name][1]) for name, kind in [("big", "long"), ("single", "float")]},
    **{name: (kind, COMMON[name][1]) for name, kind in [("words", "string"), ("raw", "bytes")]},
    "color": ({"type": "enum", "name": "Color", "symbols": ["red", "green"]}, ["green"]),
    "again": ("Color", ["red"]),
    "fixed": ({"type": "fixed", "name": "Three", "size": 3}, [b"\0\1\xff"]),
    "total": (logical("bytes", "decimal", precision=38, scale=10), COMMON["total"][1]),
    "price": (
        logical("fixed", "decimal", precision=9, scale=2, name="P", size=4),
        COMMON["price"][1],
    ),
    "huge": (logical("bytes", "decimal", precision=50, scale=2), PARQUET["huge"][1]),
    "id": (logical("string", "uuid"), [uuid.UUID(int=2**127 + 10)]),
    "day": (logical("int", "date"), COMMON["day"][1]),
    "clock": (logical("int", "time-millis"), PARQUET["clock"][1]),
    "millis": (logical("long", "timestamp-millis"), INSTANTS),
    "micros": (logical("long", "timestamp-micros"), INSTANTS),
    "nanos": (logical("long", "timestamp-nanos"), PARQUET["nanos"][1]),
    "seen": (logical("long", "local-timestamp-micros"), MOMENTS),
    "items": ({"type": "array", "items": ["null", "long"]}, [[], [1, None]]),
    "counts": ({"type": "map", "values": "double"}, [{}, {"": 0.5, "k": -1.0}]),
    "pair": (
        {"type": "record", "name": "Pair", "fields": [{"name": "n", "type": "int"}]},
        [{"n": 1}],
    ),
}


def cells(values):
    return ([*values, None] * 20)[:20]


def table_of(columns):
    return pa.table(
        {name: pa.array(cells(values), type) for name, (type, values) in columns.items()}
    )


def write_avro(path, columns, **settings):
    fields = [{"name": name, "type": [type, "null"]} for name, (type, _) in columns.items()]
    rows = zip(*(cells(values) for _, values in columns.values()), strict=True)
    records = [dict(zip(columns, row, strict=True)) for row in rows]
    with path.open("wb") as file:
        fastavro.writer(
            file, {"type": "record", "name": "r", "fields": fields}, records, **settings
        )


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("settings", PARQUET_SETTINGS, ids=lambda each: str(each)[:40])
def test_parquet_gives_its_values(ladle, tmp_path, reader, settings):
    pyarrow.parquet.write_table(table_of(PARQUET), tmp_path / "t.parquet", **settings)
    assert check(ladle, reader, tmp_path / "t.parquet") is None


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("settings", ORC_SETTINGS, ids=lambda each: str(each)[:40])
def test_orc_gives_its_values(ladle, tmp_path, reader, settings):
    pyarrow.orc.write_table(table_of(COMMON), tmp_path / "t.orc", **settings)
    assert check(ladle, reader, tmp_path / "t.orc") is None


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("codec", ["null", "deflate", "bzip2"])
def test_avro_gives_its_values(ladle, tmp_path, reader, codec):
    write_avro(tmp_path / "t.avro", AVRO, codec=codec, sync_interval=500)
    assert check(ladle, reader, tmp_path / "t.avro") is None


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("form", ["parquet", "int96", "avro"])
def test_the_old_dates_of_spark_2_keep_their_names(ladle, tmp_path, reader, form):
    # Java's calendar has 0001-01-01 two days earlier, and 1582-10-04 ten days later.
    days = [(1, 1, 1), (1582, 10, 4), (1582, 10, 15)]
    stored = [-719_164, -141_428, -141_427]
    micros = [day * 86_400_000_000 for day in stored]
    notes = {"org.apache.spark.version": "2.4.8"}
    path = tmp_path / f"t.{form}".replace("int96", "parquet")
    if form == "avro":
        columns = {"day": (AVRO["day"][0], stored), "seen": (AVRO["micros"][0], micros)}
        write_avro(path, columns, metadata=notes)
    else:
        table = table_of(
            {"day": (pa.date32(), stored), "seen": (pa.timestamp("us", "UTC"), micros)}
        )
        table = table.replace_schema_metadata(notes)
        pyarrow.parquet.write_table(table, path, use_deprecated_int96_timestamps=form == "int96")
    expected = {
        "day": (pa.date32(), [date(*day) for day in days]),
        "seen": (pa.timestamp("us"), [datetime(*day) for day in days]),
    }
    independent.assert_same(*reader(ladle, path, table_of(expected)))


def test_nested_columns_go_into_a_database_as_json(ladle, postgres, tmp_path):
    columns = {name: PARQUET[name] for name in ("id", "items", "pair")}
    table = table_of(columns)
    pyarrow.parquet.write_table(table, tmp_path / "t.parquet")
    ladle("copy", "t.parquet", postgres.side, "--parallel", "1")
    ladle("verify", "t.parquet", postgres.side)
    rows = postgres.rows("SELECT id::uuid, items::json, pair::json FROM t")
    assert json.dumps(rows, default=str) == json.dumps(
        [list(row.values()) for row in table.to_pylist()], default=str
    )


def test_orc_without_names_is_copied_by_its_numbered_columns(ladle, tmp_path):
    pyarrow.orc.write_table(pa.table({"_col0": [1], "_col1": ["a"]}), tmp_path / "t.orc")
    assert check(ladle, by_copy, tmp_path / "t.orc") is None
    assert ladle("copy", "t.orc", "-", "--columns", "_col1").stdout == "_col1\na\n"


def test_a_union_is_named_and_can_be_left_out(ladle, tmp_path):
    schema = {"type": "record", "name": "r"}
    schema["fields"] = [{"name": "n", "type": "int"}, {"name": "u", "type": ["int", "string"]}]
    with (tmp_path / "t.avro").open("wb") as file:
        fastavro.writer(file, schema, [{"n": 1, "u": "a"}])
    assert "column u is a union of several types" in ladle.fails("copy", "t.avro", "-")
    assert ladle("copy", "t.avro", "-", "--columns", "n").stdout == "n\n1\n"
