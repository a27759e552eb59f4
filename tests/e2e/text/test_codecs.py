"""Compressed text, with Python's and pyarrow's codecs as the judges."""

import bz2
import gzip
import struct
import zlib
from functools import partial
from pathlib import Path

import pyarrow as pa
import pytest

ROWS = [(i, f"note {i} é", i * 3) for i in range(30_000)]
TEXT = "".join(f"{key},{note},{n}\n" for key, note, n in ROWS).encode()
HADOOP_BUFFER_BYTES = 256 * 1024


def blocks(codec, data):
    """Hadoop's framing: the plain size, the compressed size, and the compressed bytes."""
    packed = pa.compress(data, codec, asbytes=True)
    return struct.pack(">II", len(data), len(packed)) + packed


def from_blocks(codec, data):
    text = b""
    while data:
        plain, packed = struct.unpack_from(">II", data)
        assert max(plain, packed) <= HADOOP_BUFFER_BYTES
        text += pa.decompress(data[8 : 8 + packed], plain, codec, asbytes=True)
        data = data[8 + packed :]
    return text


snappy_blocks = partial(blocks, "snappy")

PACK = {
    ".gz": gzip.compress,
    ".deflate": zlib.compress,
    ".bz2": bz2.compress,
    ".zst": partial(pa.compress, codec="zstd", asbytes=True),
    ".snappy": snappy_blocks,
    ".lz4": partial(blocks, "lz4_raw"),
}
UNPACK = {
    ".gz": gzip.decompress,
    ".deflate": zlib.decompress,
    ".bz2": bz2.decompress,
    ".zst": lambda data: pa.CompressedInputStream(pa.BufferReader(data), "zstd").read(),
    ".snappy": partial(from_blocks, "snappy"),
    ".lz4": partial(from_blocks, "lz4_raw"),
}


def exporting(bench, directory):
    return ["export", *bench.flags, "--table", "t", "--export-dir", directory]


@pytest.mark.parametrize(
    ("flags", "extension"),
    [
        (["-z"], ".gz"),
        (["--compress", "--compression-codec", "org.apache.hadoop.io.compress.GzipCodec"], ".gz"),
        (["--compression-codec", "SNAPPY"], ".snappy"),
        (["-z", "--compression-codec", "org.apache.hadoop.io.compress.SnappyCodec"], ".snappy"),
        (["--compression-codec", "default"], ".deflate"),
        (["--compression-codec", "org.apache.hadoop.io.compress.DeflateCodec"], ".deflate"),
        (["--compression-codec", "bzip2"], ".bz2"),
        (["--compression-codec", "org.apache.hadoop.io.compress.ZStandardCodec"], ".zst"),
        (["--compression-codec", "lz4"], ".lz4"),
    ],
)
def test_an_import_is_compressed_and_named_as_by_sqoop(bench, flags, extension):
    bench.insert("t", ROWS)
    bench.ladle(*bench.import_command("-m", "2", *flags))
    files = sorted(bench.ladle.path(bench.directory).iterdir())
    names = ["_SUCCESS", f"part-m-00000{extension}", f"part-m-00001{extension}"]
    assert [file.name for file in files] == names
    text = b"".join(UNPACK[extension](file.read_bytes()) for file in files[1:])
    assert sorted(text.splitlines()) == sorted(TEXT.splitlines())

    bench.execute("DELETE FROM t")
    bench.ladle(*exporting(bench, bench.directory))
    assert bench.table() == ROWS


@pytest.mark.parametrize(
    ("codec", "size"), [("gzip", 20), ("deflate", 8), ("bzip2", 14), ("snappy", 4), ("lz4", 4)]
)
def test_a_file_without_rows_has_sqoops_size(bench, codec, size):
    bench.ladle(*bench.import_command("-m", "1", "--compression-codec", codec))
    assert [file.stat().st_size for file in bench.ladle.data_files(bench.directory)] == [size]
    assert "Exported 0 records" in bench.ladle(*exporting(bench, bench.directory)).stderr


@pytest.mark.parametrize("extension", PACK)
def test_every_member_of_a_file_is_read(bench, extension):
    # Members end in the middle of lines, and of characters.
    members = [PACK[extension](TEXT[at : at + 9973]) for at in range(0, len(TEXT), 9973)]
    bench.ladle.write(f"in/joined{extension}", b"".join(members))
    bench.ladle(*exporting(bench, "in"))
    assert bench.table() == ROWS


def test_reads_the_snappy_of_sqoop(bench):
    """Recorded from Sqoop 1.4.7 on Hadoop 3.3.6."""
    bench.create(", ".join(f"c{i} TEXT" for i in range(11)), name="wide")
    bench.ladle.write("in/a.snappy", (Path(__file__).parent / "recorded.snappy").read_bytes())
    bench.ladle("export", *bench.flags, "--table", "wide", "--export-dir", "in")
    rows = [("1", "张伟 😀", "00 0a ff"), ("2", None, None), ("3", "", "41")]
    assert bench.rows("SELECT c0, c1, c10 FROM wide") == rows


def test_each_file_has_its_own_codec(bench):
    bench.ladle.write("in/a", "1,a,1\n")
    bench.ladle.write("in/b.gz", gzip.compress(b"2,b,2\n"))
    bench.ladle.write("in/c.snappy", snappy_blocks(b"3,c,3\n"))
    bench.ladle(*exporting(bench, "in"))
    assert bench.table() == [(1, "a", 1), (2, "b", 2), (3, "c", 3)]


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        pytest.param("a.gz", gzip.compress(TEXT)[:-4], "cut short", id="gzip without its end"),
        pytest.param("a.gz", gzip.compress(TEXT)[:50_000], "cut short", id="half of gzip"),
        pytest.param("a.gz", b"", "cut short", id="nothing of gzip"),
        pytest.param("a.gz", gzip.compress(TEXT)[:-8] + bytes(8), "damaged", id="wrong checksum"),
        pytest.param("a.gz", TEXT, "misnamed", id="text named gzip"),
        pytest.param("a", gzip.compress(TEXT), "ends in .gz", id="gzip named text"),
        pytest.param("a.snappy", snappy_blocks(TEXT)[:-1], "cut short", id="cut snappy"),
        pytest.param("a.snappy", TEXT, "misnamed", id="text named snappy"),
        pytest.param("a.bz2", bz2.compress(TEXT)[:-1], "cut short", id="cut bzip2"),
        pytest.param("a.lz4", pa.compress(TEXT, "lz4", asbytes=True), "own frames", id="lz4's own"),
        pytest.param("a", bz2.compress(TEXT), "ends in .bz2", id="bzip2 named text"),
        pytest.param("a", PACK[".zst"](TEXT), "ends in .zst", id="zstd named text"),
        pytest.param("a.xz", b"\xfd7zXZ", "cannot read .xz", id="another codec"),
    ],
)
def test_a_file_that_is_not_whole_is_named_and_nothing_is_loaded(bench, name, content, complaint):
    bench.ladle.write("in/0", "-1,fine,1\n")
    bench.ladle.write(f"in/{name}", content)
    message = bench.ladle.fails(*exporting(bench, "in"))
    assert f"/in/{name}" in message
    assert complaint in message
    assert bench.table() == []


def test_hadoops_property_alone_gives_deflate(bench):
    tool, *flags = bench.import_command("-m", "1")
    bench.ladle(tool, "-D", "mapreduce.output.fileoutputformat.compress=true", *flags)
    assert [file.name for file in bench.ladle.data_files(bench.directory)] == [
        "part-m-00000.deflate"
    ]


def test_another_codec_is_refused(bench):
    assert '"xz" is not one of the codecs' in bench.import_fails("--compression-codec", "xz")
    message = bench.import_fails("--as-parquetfile", "--compression-codec", "bzip2")
    assert "Parquet has no codec bzip2" in message
