"""Real Hive reads Ladle's files, and Ladle reads real Hive's. Each test starts one JVM."""

import subprocess
import uuid

import cluster

from devtools.cluster import hive as servers

COLUMNS = (
    "id int, yes boolean, big bigint, f float, d double, price decimal(20,2), note string, "
    "code varchar(5), raw binary, day date, `at` timestamp, tags array<string>, "
    "counts map<string,int>, pair struct<a:int,b:string>"
)
LINES = [
    "1|true|-9223372036854775808|1.5|1.0E100|-123456789012345678.91|张伟 😀|abcde|YWI=|2020-01-02|"
    "2020-01-02 03:04:05.678|a,b|k:1|7,x",
    "2" + r"|\N" * 13,
    "3|false|9007199254740993|0.25|-0.5|0.01||é|YQ==|1900-01-01|1969-12-31 23:00:00.5|c|m:2|8,y",
]
ROWS = [
    "1\ttrue\t-9223372036854775808\t1.5\t1.0E100\t-123456789012345678.91\t张伟 😀\tabcde\tab\t"
    '2020-01-02\t2020-01-02 03:04:05.678\t["a","b"]\t{"k":1}\t{"a":7,"b":"x"}',
    "2" + "\tNULL" * 13,
    "3\tfalse\t9007199254740993\t0.25\t-0.5\t0.01\t\té\ta\t"
    '1900-01-01\t1969-12-31 23:00:00.5\t["c"]\t{"m":2}\t{"a":8,"b":"y"}',
]
# Hive's Hadoop has no native library, which other codecs need in text, SequenceFiles and RCFiles.
CODECS = {
    "textfile": ["none", "gzip", "deflate", "bzip2"],
    "sequencefile": ["none", "deflate", "bzip2"],
    "rcfile": ["none", "gzip", "deflate", "bzip2"],
    "avro": ["none", "deflate", "snappy", "bzip2"],
    "orc": ["none", "zlib", "snappy", "lz4"],
    "parquet": ["uncompressed", "snappy", "gzip"],
}

SERDE = "row format serde 'org.apache.hadoop.hive.{}'".format
SERDES = {
    "columnar": SERDE("serde2.columnar.ColumnarSerDe") + " stored as rcfile",
    "json": SERDE("serde2.JsonSerDe"),
    "hcatalog": "row format serde 'org.apache.hive.hcatalog.data.JsonSerDe'",
    "multi": SERDE("contrib.serde2.MultiDelimitSerDe")
    + " with serdeproperties ('field.delim'='||')",
    "chinese": SERDE("serde2.lazy.LazySimpleSerDe")
    + " with serdeproperties ('serialization.encoding'='GB18030')",
}


def table(folder, name, storage, columns=COLUMNS, codec=None):
    properties = ""
    if codec:
        properties = (
            f"tblproperties ('orc.compress'='{codec.upper()}', 'parquet.compression'='{codec}')"
        )
    place = f"location 'file:{folder / name}'"
    return f"create external table {name} ({columns}) {storage} {place} {properties}"


def source(folder):
    (folder / "source").mkdir()
    (folder / "source/part").write_text("".join(f"{line}\n" for line in LINES))
    delimiters = "collection items terminated by ',' map keys terminated by ':'"
    return table(folder, "source", f"row format delimited fields terminated by '|' {delimiters}")


def in_real_hive(folder, statements):
    """The lines that they print, in a database of their own."""
    server = cluster.service(servers.hive)
    name = f"test_{uuid.uuid4().hex[:12]}"
    script = [
        f"create database {name}",
        f"use {name}",
        *statements,
        f"drop database {name} cascade",
    ]
    (folder / "script.hql").write_text("".join(f"{statement};\n" for statement in script))
    login = ["-u", f"jdbc:hive2://localhost:{server.ports['binary']}", "-n", "etl"]
    form = ["--outputformat=tsv2", "--showHeader=false", "--silent=true", "--force=true"]
    result = subprocess.run(
        [*server.command("beeline"), *login, *form, "-f", folder / "script.hql"],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=600,
        check=False,
    )
    assert result.returncode == 0, result.stderr
    assert "Error" not in result.stderr
    return list(filter(str.strip, result.stdout.splitlines()))


def test_real_hive_reads_each_format_and_codec(hive, mover, tmp_path):
    writing, reading, expected = [source(tmp_path)], [], []
    for form, codecs in CODECS.items():
        for codec in codecs:
            name = f"{form}_{codec}"
            is_columnar = form in ("orc", "parquet")
            create = table(tmp_path, name, f"stored as {form}", codec=is_columnar and codec)
            if not is_columnar:
                setting = (
                    "avro.output.codec" if form == "avro" else "mapred.output.compression.codec"
                )
                writing.append(f"set hive.exec.compress.output={codec != 'none'}")
                writing.append(f"set {setting}={codec}")
            writing += [create, f"insert into {name} select * from source"]
            reading += [create, f"select '{name}', * from {name}"]
            expected += [f"{name}\t{row}" for row in ROWS]
    writing.append("set hive.exec.compress.output=false")
    for name, storage in SERDES.items():
        writing += [table(tmp_path, name, storage), f"insert into {name} select * from source"]
        reading += [table(tmp_path, name, storage), f"select '{name}', * from {name}"]
        expected += [f"{name}\t{row}" for row in ROWS]
    csv = table(tmp_path, "csv", SERDE("serde2.OpenCSVSerde"), "a string, b string")
    writing += [csv, r"""insert into csv values ('"\\,', '')"""]
    reading += [csv, "select hex(a), length(b) from csv"]
    expected.append("225C2C\t0")
    hive(";".join(writing))

    mover.create("id INT, note TEXT, day DATE", [(1, "a\\b\n\x01c", "2020-01-02"), (2, None, None)])
    for form in ("parquet", "avrodata"):
        mover("-m1", "--target-dir", f"file:{tmp_path / form}", f"--as-{form}file")
    mover("-m1", "--hive-import", "--external-table-dir", f"file:{tmp_path / 'escaped'}")
    columns = "id int, note string, day bigint"
    reading += [
        table(tmp_path, "parquet", "stored as parquet", columns),
        f"create external table avrodata stored as avro location 'file:{tmp_path}/avrodata' "
        f"tblproperties ('avro.schema.url'='file:{tmp_path}/t.avsc')",
        table(
            tmp_path,
            "escaped",
            r"row format delimited fields terminated by '\001' escaped by '\\'",
            columns.replace("bigint", "string"),
        )
        + "tblproperties ('serialization.escape.crlf'='true')",
    ]
    for name, day in [
        ("parquet", 1577923200000),
        ("avrodata", 1577923200000),
        ("escaped", "2020-01-02"),
    ]:
        reading.append(f"select id, hex(note), day from {name}")
        expected += [f"1\t615C620A0163\t{day}", "2\tNULL\tNULL"]
    assert in_real_hive(tmp_path, reading) == expected


def test_what_real_hive_writes_is_read(hive, tmp_path):
    codecs = {form: [None] for form in CODECS} | {
        "orc": ["zlib", "snappy", "lz4", "lzo"],
        "parquet": ["snappy", "gzip"],
    }
    tables = {
        f"{form}_{codec}": table(tmp_path, f"{form}_{codec}", f"stored as {form}", codec=codec)
        for form in codecs
        for codec in codecs[form]
    } | {name: table(tmp_path, name, storage) for name, storage in SERDES.items()}
    # One job writes them all, and no other gathers statistics or small files.
    settings = ["exec.compress.output=true", "stats.autogather=false", "merge.mapfiles=false"]
    inserts = " ".join(f"insert into {name} select *" for name in tables)
    in_real_hive(
        tmp_path,
        [
            *(f"set hive.{setting}" for setting in settings),
            source(tmp_path),
            *tables.values(),
            f"from source {inserts}",
        ],
    )
    # That SerDe writes bytes as they are, and reads them as Base64.
    multi = hive(f"{tables.pop('multi')}; select id, note, tags, counts, pair from multi")
    assert multi == ["\t".join(row.split("\t")[i] for i in (0, 6, 11, 12, 13)) for row in ROWS]
    for name, create in tables.items():
        assert hive(f"{create}; select * from {name}") == ROWS, name
