"""`fs -text`, where Hadoop's own cannot be asked: see test_against_hadoop.py for the rest."""

import datetime
import decimal
import json
import random

import pyarrow
import pyarrow.orc
import pyarrow.parquet
import pytest

from fs import format_samples

ROWS = [{"id": 1, "name": "ann", "price": 1.5}, {"id": 2, "name": None, "price": None}]


@pytest.fixture
def imported(ladle, sqlite):
    """What -text shows of an import with these flags."""
    sqlite.execute(
        "CREATE TABLE t (id INTEGER PRIMARY KEY, name TEXT, price DOUBLE)",
        "INSERT INTO t VALUES (1, 'ann', 1.5), (2, NULL, NULL)",
    )

    def run(*flags):
        ladle("import", "--connect", sqlite.url, "--table", "t", "-m", "1", *flags)
        return ladle("fs", "-text", "t/[!.]*").stdout

    return run


@pytest.mark.parametrize(
    "codec", ["gzip", "deflate", "bzip2", "snappy", "lz4", "zstd", "lzo", "lzop"]
)
def test_text_is_decompressed(imported, codec):
    assert imported("-z", "--compression-codec", codec) == "1,ann,1.5\n2,null,null\n"


@pytest.mark.parametrize("flags", [[], ["-z"]])
def test_an_imported_sequence_file_has_a_key_and_a_record_on_each_line(imported, flags):
    assert imported("--as-sequencefile", *flags) == "0\t1,ann,1.5\n1\t2,null,null\n"


def test_imported_parquet_has_an_object_on_each_line(imported):
    assert list(map(json.loads, imported("--as-parquetfile").splitlines())) == ROWS


@pytest.mark.parametrize("write", [pyarrow.parquet.write_table, pyarrow.orc.write_table])
def test_nested_columns_are_shown_as_json(ladle, write):
    moment = datetime.datetime(2020, 1, 2, 3, 4, 5, 600)
    table = pyarrow.table(
        {
            "list": [[0.1 + 0.2, None, float("nan")], None],
            "map": pyarrow.array([[(7, True)], []], pyarrow.map_(pyarrow.int32(), pyarrow.bool_())),
            "struct": [{"price": decimal.Decimal("1.50"), "at": moment, "raw": b"\xff"}, None],
            "day": [moment.date(), None],
        }
    )
    write(table, ladle.folder / "rows")
    first, second = ladle("fs", "-text", f"file:{ladle.folder}/rows").stdout.splitlines()
    assert json.loads(first, parse_float=str) == {
        "list": ["0.30000000000000004", None, "NaN"],
        "map": {"7": True},
        "struct": {"price": "1.50", "at": "2020-01-02 03:04:05.0006", "raw": "ÿ"},
        "day": "2020-01-02",
    }
    assert second == '{"list":null,"map":{},"struct":null,"day":null}'


def test_a_class_that_only_java_knows_is_refused(ladle):
    ladle.write(
        "f", format_samples.sequence_file("LongWritable", "MapWritable", [(bytes(8), b"x")])
    )
    assert "MapWritable" in ladle.fails("fs", "-text", "f")


def test_a_damaged_file_gives_text_or_an_error_that_names_it(ladle):
    draw = random.Random(3)
    for name, content in format_samples.all_formats().items():
        for number in range(20):
            at = draw.randrange(len(content))
            rest = b"" if number % 4 == 0 else draw.randbytes(1) + content[at + 1 :]
            ladle.write(f"damaged/{number}-{name}", content[:at] + rest)
    errors = ladle.fails("fs", "-text", "damaged/*").splitlines()
    assert len(errors) > 100
    assert [line for line in errors if "/damaged/" not in line] == []
