"""What pyarrow and fastavro read in a file, and whether Ladle read the same."""

import decimal
import io

import fastavro
import pyarrow as pa
import pyarrow.compute
import pyarrow.orc
import pyarrow.parquet
from pyarrow import types

EXACT = decimal.Context(prec=100)
AVRO_TYPES = {
    "null": pa.null(),
    "boolean": pa.bool_(),
    "int": pa.int32(),
    "long": pa.int64(),
    "float": pa.float32(),
    "double": pa.float64(),
    "bytes": pa.binary(),
    "fixed": pa.binary(),
    "string": pa.string(),
    "enum": pa.string(),
    "uuid": pa.uuid(),
    "date": pa.date32(),
    "time-millis": pa.time64("us"),
    "time-micros": pa.time64("us"),
    **{f"timestamp-{unit}": pa.timestamp("us", "UTC") for unit in ("millis", "micros")},
    **{f"local-timestamp-{unit}": pa.timestamp("us") for unit in ("millis", "micros")},
    # fastavro gives these as the numbers that they are stored as.
    "timestamp-nanos": pa.timestamp("ns", "UTC"),
    "local-timestamp-nanos": pa.timestamp("ns"),
}


def _unsnappy(decoder):
    """fastavro has no Snappy of its own. A block starts with its size, and ends with a checksum."""
    block, size = decoder.read_bytes()[:-4], 0
    for i, byte in enumerate(block):
        size |= (byte & 0x7F) << 7 * i
        if byte < 0x80:
            break
    return io.BytesIO(pa.decompress(block, size, "snappy", asbytes=True))


def _unzstd(decoder):
    return io.BytesIO(pa.input_stream(pa.py_buffer(decoder.read_bytes()), "zstd").read())


def _avro_type(schema, named):
    if isinstance(schema, str):
        return AVRO_TYPES.get(schema) or named[schema]
    if isinstance(schema, list):
        (only,) = [branch for branch in schema if branch != "null"] or ["null"]
        return _avro_type(only, named)
    kind = schema.get("logicalType", schema["type"])
    if kind == "decimal":
        wide_enough = pa.decimal128 if schema["precision"] <= 38 else pa.decimal256
        found = wide_enough(schema["precision"], schema.get("scale", 0))
    elif kind == "array":
        found = pa.list_(_avro_type(schema["items"], named))
    elif kind == "map":
        found = pa.map_(pa.string(), _avro_type(schema["values"], named))
    elif kind == "record":
        found = pa.struct({f["name"]: _avro_type(f["type"], named) for f in schema["fields"]})
    else:
        found = _avro_type(kind if kind in AVRO_TYPES else schema["type"], named)
    named[schema.get("name")] = found
    return found


def format_of(path):
    return next(name for name in ("parquet", "orc", "avro") if f".{name}" in path.name)


def read(path):
    if format_of(path) == "parquet":
        return pyarrow.parquet.ParquetFile(path, coerce_int96_timestamp_unit="us").read()
    if format_of(path) == "orc":
        return pyarrow.orc.ORCFile(path).read()
    fastavro._read_py.BLOCK_READERS.update(snappy=_unsnappy, zstandard=_unzstd)
    with path.open("rb") as file:
        reader = fastavro._read_py.reader(file)
        row = _avro_type(fastavro.parse_schema(reader.writer_schema), {})
        return pa.Table.from_pylist(list(reader), pa.schema(row))


def _is_list(type):
    return types.is_list(type) or types.is_large_list(type) or types.is_fixed_size_list(type)


def hive_type(type):
    """None where Hive has no such type."""
    if types.is_dictionary(type):
        return hive_type(type.value_type)
    if type == pa.uuid() or type == pa.json_() or types.is_null(type):
        return "string"
    if types.is_nested(type):
        fields = list(type.field(0).type) if types.is_map(type) else None
        fields = fields or [type.field(i) for i in range(type.num_fields)]
        parts = [hive_type(field.type) for field in fields]
        if None in parts or types.is_union(type) or (types.is_map(type) and "<" in parts[0]):
            return None
        if types.is_struct(type):
            parts = [f"`{field.name}`:{part}" for field, part in zip(fields, parts, strict=True)]
        word = "array" if _is_list(type) else "map" if types.is_map(type) else "struct"
        return f"{word}<{','.join(parts)}>"
    if types.is_decimal(type):
        return f"decimal({type.precision},{type.scale})" if type.precision <= 38 else None
    words = {"uint64": "decimal(20,0)", "int": "bigint", "duration": "bigint", "double": "double"}
    words |= {word: word for word in ("float", "string", "binary", "date", "timestamp")}
    return next(
        (hive for word, hive in (words | {"bool": "boolean"}).items() if word in str(type)), None
    )


def _comparable(array):
    """The same values, in types that do not depend on how a file stores them."""
    type = array.type
    if type == pa.uuid():
        return _comparable(
            pa.array([value and str(value) for value in array.to_pylist()], "string")
        )
    if isinstance(type, pa.BaseExtensionType):
        return _comparable(array.storage)
    if types.is_dictionary(type):
        return _comparable(array.dictionary_decode())
    if types.is_struct(type):
        names = [field.name.lower() for field in type]
        parts = [_comparable(part) for part in array.flatten()]
        return pa.StructArray.from_arrays(parts, names, mask=array.is_null())
    if types.is_nested(type):
        array = array.cast(pa.list_(type.field(0).type))
        return pa.ListArray.from_arrays(
            array.offsets, _comparable(array.values), mask=array.is_null()
        )
    if types.is_timestamp(type) or types.is_time(type):
        if type.unit == "ns":
            array = pyarrow.compute.floor_temporal(array, unit="microsecond")
        micros = pa.time64("us") if types.is_time(type) else pa.timestamp("us", type.tz)
        return array.cast(micros).cast("int64")
    if types.is_date(type):
        return array.cast("date32").cast("int32").cast("int64")
    if types.is_duration(type):
        return array.cast("int64")
    if types.is_integer(type) and type != pa.uint64():
        return array.cast("int64")
    if types.is_floating(type):
        # As text, NaN equals itself and the zeros differ.
        array = array.cast("float64").cast("string")
    if types.is_decimal(type):
        return pa.array(
            [v if v is None else f"{v.normalize(EXACT):f}" for v in array.to_pylist()], "binary"
        )
    if type == pa.uint64():
        array = array.cast("string")
    return array if types.is_boolean(type) else array.cast("binary")


def assert_same(actual, expected):
    assert [name.lower() for name in actual.column_names] == [
        name.lower() for name in expected.column_names
    ]
    assert actual.num_rows == expected.num_rows
    for name, *pair in zip(actual.column_names, actual.columns, expected.columns, strict=True):
        ours, theirs = (_comparable(column.combine_chunks()) for column in pair)
        if not ours.equals(theirs):
            for row, values in enumerate(zip(ours.to_pylist(), theirs.to_pylist(), strict=True)):
                assert values[0] == values[1], f"row {row + 1}, column {name}"
