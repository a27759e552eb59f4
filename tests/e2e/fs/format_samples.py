"""Small files in the formats that -text decodes, made without Ladle."""

import bz2
import gzip
import io
import struct
import zlib

import fastavro

LINES = "1,ann\n2,张伟\n".encode()

AVRO_SCHEMA = {
    "type": "record",
    "name": "Row",
    "namespace": "shop",
    "fields": [
        {"name": "id", "type": ["null", "long"]},
        {"name": "text", "type": ["string", "null"]},
        {"name": "flag", "type": "boolean"},
        {"name": "small", "type": "float"},
        {"name": "large", "type": "double"},
        {"name": "raw", "type": "bytes"},
        {"name": "day", "type": {"type": "int", "logicalType": "date"}},
        {"name": "tags", "type": {"type": "map", "values": {"type": "array", "items": "int"}}},
        {
            "name": "any",
            "type": [
                "null",
                {"type": "enum", "name": "Size", "symbols": ["S", "L"]},
                {"type": "fixed", "name": "other.Pair", "size": 2},
                {"type": "array", "items": "null"},
                {"type": "record", "name": "Inner", "fields": [{"name": "n", "type": "int"}]},
            ],
        },
        {"name": "again", "type": ["null", "Inner"]},
    ],
}
AVRO_ROWS = [
    (1, 'a"\\/\n\x1f\x7fé😀', True, 1.1, 1e7, b"\0a\xff", 1, {"k": [1, 2]}, "L", {"n": 1}),
    (None, None, False, float("nan"), float("-inf"), b"", -1, {}, b"xy", None),
    (-(2**63), "", False, 0.0, 0.001, b"", 0, {"": []}, [None], None),
    (0, "", False, 0.0, 0.0, b"", 0, {}, {"n": 2}, None),
    (0, "", False, 0.0, 0.0, b"", 0, {}, None, None),
]


def avro(codec):
    names = [field["name"] for field in AVRO_SCHEMA["fields"]]
    file = io.BytesIO()
    rows = [dict(zip(names, row, strict=True)) for row in AVRO_ROWS]
    fastavro.writer(file, AVRO_SCHEMA, rows, codec=codec, sync_interval=40)
    return file.getvalue()


def text(value):
    """Hadoop's Text, of under 128 bytes."""
    return bytes([len(value.encode())]) + value.encode()


def sequence_file(key_class, value_class, pairs, packing=None):
    """`packing` is "record" or "block"."""
    marker = bytes(range(16))
    file = b"SEQ\6" + b"".join(
        text(f"org.apache.hadoop.io.{name}") for name in (key_class, value_class)
    )
    file += bytes([packing is not None, packing == "block"])
    file += text("org.apache.hadoop.io.compress.DefaultCodec") if packing else b""
    file += bytes(4) + marker
    if packing == "block":
        file += b"\xff" * 4 + marker + bytes([len(pairs)])
        for column in zip(*pairs, strict=True):
            for part in (bytes(map(len, column)), b"".join(column)):
                file += bytes([len(zlib.compress(part))]) + zlib.compress(part)
        return file
    for key, plain in pairs:
        value = zlib.compress(plain) if packing else plain
        file += struct.pack(">ii", len(key + value), len(key)) + key + value
    return file


def all_formats():
    numbered = [(struct.pack(">q", n), text(f"row {n} é")) for n in (0, -7)]
    return {
        "lines.gz": gzip.compress(LINES),
        "lines-gzip-unnamed": gzip.compress(LINES),
        "lines.bz2": bz2.compress(LINES),
        "lines.deflate": zlib.compress(LINES),
        "plain.avro": avro("null"),
        "packed.avro": avro("deflate"),
        "seq": sequence_file("LongWritable", "Text", numbered),
        "seq-record": sequence_file("LongWritable", "Text", numbered, "record"),
        "seq-block": sequence_file("LongWritable", "Text", numbered, "block"),
        "seq-bytes": sequence_file(
            "BytesWritable", "BytesWritable", [(bytes(4), b"\0\0\0\2\1\xff")]
        ),
        "seq-null": sequence_file("NullWritable", "IntWritable", [(b"", struct.pack(">i", -2))]),
        "seq-real": sequence_file(
            "FloatWritable", "DoubleWritable", [(struct.pack(">f", 1.1), struct.pack(">d", 1e-4))]
        ),
        "seq-small": sequence_file("BooleanWritable", "VLongWritable", [(b"\1", b"\x8e\1\0")]),
        "seq-tiny": sequence_file("ByteWritable", "ShortWritable", [(b"\xff", b"\1\0")]),
    }
