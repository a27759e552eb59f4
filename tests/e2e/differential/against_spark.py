"""Real Spark and Ladle read what the other writes. Only `./dev differential` runs these tests."""

import json
import os
import subprocess
from pathlib import Path

import cluster
from real_hive import SharedDatabase

from devtools.cluster import hive

COLUMNS = "id integer, note text, price decimal(20,2), ratio double precision, ok boolean, day date"
ROWS = [
    ["1", "张伟 😀", "-123456789012345678.90", "1.0E7", "true", "1583-01-02"],
    ["2", None, None, None, None, None],
    ["3", "x", "0.00", "-0.001", "false", "9999-12-31"],
]
# Only containers hold these as Spark prints them.
MORE_COLUMNS = "seen timestamp(6), raw bytea"
MORE = [["2024-02-01 06:30:00.123456", "000AFF"], [None, None], ["1969-07-20 20:17:40", ""]]

IMPORTS = {
    "csv": ["none", "gzip", "deflate", "bzip2", "snappy", "lz4", "zstd"],
    "parquet": ["none", "snappy", "gzip", "zstd"],
    "avro": ["none", "deflate", "bzip2", "snappy", "zstd"],
    "orc": ["none", "deflate", "snappy", "lz4", "zstd"],
}
FLAGS = {
    "csv": [
        *("--columns", ",".join(column.split()[0] for column in COLUMNS.split(", "))),
        *("--null-string", r"\\N", "--null-non-string", r"\\N"),
    ],
    "parquet": ["--as-parquetfile", "--native-types"],
    "avro": ["--as-avrodatafile", "--native-types"],
    "orc": ["--as-orcfile"],
}


def _run_in_spark(script, arguments, folder):
    spark = Path(os.environ["LADLE_TEST_SPARK"])
    variables = {
        "HADOOP_USER_NAME": "hive",
        "JAVA_HOME": str(spark / "lib/jvm"),
        "PATH": f"{spark / 'bin'}:{os.environ['PATH']}",
        "SPARK_LOCAL_IP": "127.0.0.1",
        "TZ": "UTC",
    }
    command = [spark / "bin/python", Path(__file__).with_name(script), *arguments]
    printed = subprocess.check_output(command, cwd=folder, env=os.environ | variables)
    return json.loads(printed.splitlines()[-1])


def _read_by_spark(directories, folder):
    arguments = [os.environ["LADLE_TEST_SPARK_AVRO"], json.dumps(directories)]
    return _run_in_spark("spark_reader.py", arguments, folder)


def test_spark_reads_each_format_and_codec(ladle, postgres, tmp_path):
    whole = [row + more for row, more in zip(ROWS, MORE, strict=True)]
    postgres.execute(f"CREATE TABLE t ({COLUMNS}, {MORE_COLUMNS})")
    postgres.insert("t", [[*row, None if raw is None else rf"\x{raw}"] for *row, raw in whole])
    importing = ["import", *postgres.flags(), "--table", "t", "-m", "2"]

    directories = {}
    for form, codecs in IMPORTS.items():
        for codec in codecs:
            name = f"{form}-{codec}"
            ladle(*importing, "--target-dir", name, "--compression-codec", codec, *FLAGS[form])
            directories[str(ladle.path(name))] = form
    # Hive's Avro keeps only milliseconds.
    for form in ("parquet", "orc"):
        table = f"t_{form} ({COLUMNS.replace('text', 'string')}, seen timestamp, raw binary)"
        ladle("hive", "-e", f"create table {table} stored as {form}")
        ladle(*importing, "--hcatalog-table", f"t_{form}")
        directories[str(ladle.path(f"/user/hive/warehouse/t_{form}"))] = form

    found = _read_by_spark(directories, tmp_path)
    for path, form in directories.items():
        assert found[path] == (ROWS if form == "csv" else whole), path


def test_spark_and_ladle_share_a_metastore(ladle, request):
    server = cluster.service(hive.hive)
    shared = SharedDatabase(ladle, server)
    request.addfinalizer(shared.drop)

    def spark(*statements):
        addresses = [f"thrift://localhost:{server.metastore_port}", server.storage.url]
        arguments = [*addresses, f"use {shared.name}", *statements]
        return _run_in_spark("spark_statements.py", arguments, ladle.folder)

    row = "1 as Id, timestamp '2020-01-02 03:04:05' as at, 'a' as k"
    printed = "1\t2020-01-02 03:04:05\ta"
    shared(
        "create table own (id int, at timestamp) partitioned by (k string) stored as parquet; "
        f"insert into own select {row}; create table plain as select {row}"
    )
    assert [printed, printed] == spark(
        "select * from own union all select * from plain",
        f"create table p using parquet partitioned by (k) as select {row}",
        f"create table o using orc as select {row}",
        f"create table c using csv as select {row}",
        "create table b (id int) using parquet clustered by (id) into 2 buckets",
        "create view v as select id / 2 as half from p",
        "analyze table p compute statistics",
    )
    assert shared("select * from p; select * from o") == [printed, printed]
    assert "only Spark" in shared.fails("select * from c", code=64)
    assert "bucketed by Spark" in shared.fails("insert into b values (1)", code=64)
    assert "Spark's" in shared.fails("select * from v", code=25)

    shared("insert into p select id + 1, at, 'b' from p; insert into o select * from p")
    assert not [line for line in shared("describe formatted p") if "statistics" in line]
    assert spark("select sum(id) from p", "select sum(id) from o") == ["3", "4"]
