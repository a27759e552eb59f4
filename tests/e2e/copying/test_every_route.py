"""Every kind of source is copied to every kind of target, and read there by another client."""

import csv
import io
import json
import re
from datetime import date, datetime
from decimal import Decimal
from itertools import chain

import databases
import fastavro
import pyarrow.orc
import pyarrow.parquet
import pytest

# Each column's type in PostgreSQL, and how to read it where a side has it as text.
COLUMNS = {
    "id": ("int PRIMARY KEY", int),
    "big": ("bigint", int),
    "price": ("numeric(30,6)", lambda value: Decimal(str(value))),
    "ratio": ("float8", float),
    "flag": ("boolean", lambda value: {"true": 1, "false": 0, "1": 1, "0": 0}.get(value, value)),
    "code": ("varchar(20)", str),
    "words": ("text", str),
    "day": ("date", lambda value: date.fromisoformat(str(value))),
    "seen": ("timestamp", lambda value: datetime.fromisoformat(str(value))),
}
VALUES = {
    "id": [1, 2, 3, 4, 5, 6],
    "big": [2**63 - 1, -(2**63), 2**53 + 1, 0, -1, None],
    "price": [Decimal(text) for text in ["9" * 24 + ".999999", "-0.000001", "1.1", "0", "100"]],
    "ratio": [0.1, 1.7976931348623157e308, 5e-324, 1e23, -1 / 3, None],
    "flag": [True, False, True, False, True, None],
    "code": ["007", "1.10", "6011000990139424123", "1e3", "-0", None],
    "words": ["", 'a,"b"\r\n\t\\N\\\x01 ', "null", " 张伟 Zoë 😀", "NULL" + "x" * 70_000, None],
    "day": [date(1, 1, 1), date(9999, 12, 31), date(1582, 10, 10), date(1969, 12, 31)],
    "seen": [
        datetime(1969, 12, 31, 23, 59, 58, 999_999),
        datetime(2020, 2, 29),
        # pyarrow reads no wider years from ORC.
        datetime(2261, 12, 31, 23, 59, 59, 1),
        datetime(1700, 6, 1, 1, 2, 3, 400_000),
    ],
}
ROWS = list(zip(*[(values + [None] * 2)[:6] for values in VALUES.values()], strict=True))


class Table:
    def __init__(self, database):
        self.database, self.side = database, database.side
        self.as_source, self.as_target = {"--table": "t"}, {"--to-table": "t"}

    def read(self):
        rows = self.database.rows(f"SELECT {', '.join(COLUMNS)} FROM t")
        return [dict(zip(COLUMNS, row, strict=True)) for row in rows]


class Hive:
    def __init__(self, ladle, name):
        self.as_source = self.as_target = {}
        self.side, self.folder = f"hive:{name}.t", ladle.folder / name / "t"
        # The default file system may have become HDFS.
        ladle("hive", "-e", f"CREATE DATABASE {name} LOCATION 'file:{self.folder.parent}'")

    def read(self):
        return [
            row for file in self.folder.glob("[!._]*") for row in read_parquet(file.read_bytes())
        ]


class HBase:
    def __init__(self, tables, name):
        self.tables, self.name = tables, f"{tables.prefix}_{name}"
        self.side = tables.side(name=self.name)
        self.as_source, self.as_target = {"--key": "id"}, {"--key": "id", "--family": "f"}

    def read(self):
        return [
            {"id": key} | {cell.removeprefix("f:"): value for cell, value in cells.items()}
            for key, cells in self.tables.rows(self.name).items()
        ]


def read_csv(content):
    """Python's reader cannot tell "" from nothing, which is NULL."""
    text = io.StringIO(re.sub(r',""(?=[,\r\n])', ",EMPTY", content.decode()), newline="")
    return [
        {name: {"": None, "EMPTY": ""}.get(value, value) for name, value in row.items()}
        for row in csv.DictReader(text)
    ]


def read_parquet(content):
    file = pyarrow.parquet.ParquetFile(io.BytesIO(content), coerce_int96_timestamp_unit="us")
    return file.read().to_pylist()


# Each format's file system, and its reader.
FORMATS = {
    "csv": ("file", read_csv),
    "jsonl": ("s3a", lambda data: [json.loads(x, parse_float=Decimal) for x in data.splitlines()]),
    "parquet": ("hdfs", read_parquet),
    "orc": ("s3a", lambda data: pyarrow.orc.ORCFile(io.BytesIO(data)).read().to_pylist()),
    "avro": ("hdfs", lambda data: list(fastavro.reader(io.BytesIO(data)))),
}


class File:
    def __init__(self, folder, name, reader):
        self.as_source = self.as_target = {}
        self.side = folder / name
        self.read = lambda: reader(folder.read(name))


KINDS = ["postgres", "mysql", "sqlite", "odbc_postgres", "hive", "hbase", *FORMATS]


@pytest.fixture
def place_on(request, ladle, database_on, folder_on, tmp_path):
    def create(kind, name):
        if kind == "hive":
            return Hive(ladle, name)
        if kind == "hbase":
            return HBase(request.getfixturevalue("hbase"), name)
        if kind in FORMATS:
            file_system, reader = FORMATS[kind]
            return File(folder_on(file_system), f"{name}.{kind}", reader)
        if kind == "sqlite":
            return Table(databases.Sqlite(tmp_path / f"{name}.db"))
        return Table(database_on(kind))

    return create


def typed(row):
    assert set(row) <= set(COLUMNS), row
    return tuple(
        None if row.get(name) is None else parse(row[name]) for name, (_, parse) in COLUMNS.items()
    )


def copy_and_verify(ladle, source, target):
    flags = source.as_source | target.as_target
    arguments = [source.side, target.side, *chain(*flags.items())]
    # fastavro has no Snappy of its own.
    codec = ["--compression", "deflate"] if target.side.endswith(".avro") else []
    ladle("copy", *arguments, *codec)
    assert sorted(map(typed, target.read())) == ROWS, target.side
    result = ladle.run("verify", *arguments)
    assert result.stdout + result.stderr == "Same: 6 rows, 9 columns.\n", target.side


@pytest.mark.parametrize("kind", KINDS)
def test_a_source_reaches_every_target_unchanged(ladle, postgres, place_on, kind):
    definitions = ", ".join(f"{name} {declared}" for name, (declared, _) in COLUMNS.items())
    postgres.execute(f"CREATE TABLE t ({definitions})")
    postgres.insert("t", ROWS)
    source = place_on(kind, "origin")
    copy_and_verify(ladle, Table(postgres), source)
    for target in KINDS:
        copy_and_verify(ladle, source, place_on(target, "copied"))

    postgres.execute("UPDATE t SET big = big - 1 WHERE id = 3")
    flags = ["--table", "t", "--key", "id"]
    assert ladle.run("verify", postgres.side, source.side, *flags).stdout.splitlines()[:2] == [
        "Row with id = 3:",
        "  big: 9007199254740992 in A, 9007199254740993 in B",
    ]
