"""Files that real Hive, Spark, pandas and DuckDB write. Only the long form runs these."""

import os
import subprocess
from datetime import date, datetime

import cluster
import pyarrow as pa
import pytest
from proofs.foreign_files import independent
from proofs.foreign_files.readers import READERS, check
from real_hive import ask_hive
from thorough import IS_THOROUGH

from bench import peers
from devtools.cluster import hive
from devtools.real_spark import spark_avro, spark_environment

__test__ = IS_THOROUGH

COMMON = """true AS yes, CAST(-128 AS tinyint) AS tiny, -9223372036854775807 AS big,
    CAST(0.1 AS float) AS f, CAST('NaN' AS double) AS d, CAST('1.5' AS decimal(4,1)) AS small,
    CAST('-123456789012345678.91' AS decimal(20,2)) AS price, '张伟 😀' AS words,
    CAST(NULL AS string) AS absent, CAST('1900-01-01' AS date) AS born,
    CAST('2021-11-07 06:30:00.123' AS timestamp) AS seen"""
HIVEQL = f"""SELECT {COMMON}, unhex('00ff') raw, array(array(1, NULL), array(2)) items,
    map('k', named_struct('a', 1, 'b', array('x'))) named"""
SPARK = """
import sys

import pandas
from pyspark.sql import SparkSession

query, jar = sys.argv[1:]
settings = {"spark.driver.host": "127.0.0.1", "spark.ui.enabled": "false", "spark.jars": jar}
spark = SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()
rows = spark.sql(query)
for form in ["parquet", "orc", "avro"]:
    rows.write.format(form).save(f"files/{form}")
spark.conf.set("spark.sql.parquet.writeLegacyFormat", "true")
spark.conf.set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS")
# libparquet refuses this format's lists of lists.
rows.drop("items").write.option("compression", "lz4").parquet("files/legacy")
spark.conf.set("spark.sql.parquet.outputTimestampType", "INT96")
for what in ["parquet.datetime", "parquet.int96", "avro.datetime"]:
    spark.conf.set(f"spark.sql.{what}RebaseModeInWrite", "LEGACY")
old = spark.sql("SELECT date '0001-01-01' born, timestamp '1500-06-01 01:02:03' seen")
for form in ["parquet", "avro"]:
    old.write.format(form).save(f"old/{form}")

frame = pandas.DataFrame({
    "n": pandas.array([1, None], dtype="Int64"),
    "x": [0.1, float("nan")],
    "kind": pandas.Categorical(["a", None]),
    "seen": pandas.to_datetime(["2021-11-07 06:30:00.123456789", None], utc=True),
    "items": [[1, 2], []],
}, index=pandas.Index(["p", "q"], name="label"))
frame.assign(took=pandas.to_timedelta([1, None], "s")).to_parquet("files/pandas.parquet")
frame.drop(columns="kind").reset_index().to_orc("files/pandas.orc")
"""


def data_files(folder):
    return sorted(path for path in folder.rglob("[!._]*") if path.is_file())


def check_all(ladle, paths, count):
    assert len(paths) == count
    for path in paths:
        for reader in READERS:
            assert check(ladle, reader, path) is None, path


def test_files_of_spark_and_pandas_give_their_values(ladle, tmp_path):
    spark = spark_environment()
    variables = {
        "JAVA_HOME": str(spark / "lib/jvm"),
        "PATH": f"{spark / 'bin'}:{os.environ['PATH']}",
        "SPARK_LOCAL_IP": "127.0.0.1",
        "TZ": "UTC",
    }
    command = [spark / "bin/python", "-c", SPARK, HIVEQL, spark_avro()]
    subprocess.run(command, cwd=tmp_path, env=os.environ | variables, check=True)
    check_all(ladle, data_files(tmp_path / "files"), 6)

    old = pa.table({"born": [date(1, 1, 1)], "seen": [datetime(1500, 6, 1, 1, 2, 3)]})
    parquet, avro = (data_files(tmp_path / "old" / form)[0] for form in ("parquet", "avro"))
    for reader in READERS:
        independent.assert_same(*reader(ladle, parquet, old))
        independent.assert_same(*reader(ladle, avro, old))


def test_files_of_duckdb_give_their_values(ladle, tmp_path):
    rows = f"""SELECT {COMMON}, 18446744073709551615::ubigint AS huge, uuid() AS id,
        'a'::enum('a') AS kind, '{{"a": 1}}'::json AS doc, '01:02:03.5'::time AS clock,
        now() AS instant, [[1, NULL], []] AS items, map {{'k': {{'a': 1}}}} AS pairs,
        '2020-01-02 03:04:05.123456789'::timestamp_ns AS nanos FROM range(3000)"""
    (tmp_path / "files").mkdir()
    peers.ask_duckdb(
        *(
            f"COPY ({rows}) TO '{tmp_path}/files/{version}.parquet' (PARQUET_VERSION {version})"
            for version in ("v1", "v2")
        )
    )
    check_all(ladle, data_files(tmp_path / "files"), 2)


@pytest.mark.parametrize("form", ["parquet", "orc", "avro"])
def test_files_of_hive_give_their_values(ladle, tmp_path, form):
    folder = tmp_path / "files"
    statement = f"INSERT OVERWRITE DIRECTORY 'file:{folder}' STORED AS {form} {HIVEQL}"
    ask_hive(ladle, cluster.service(hive.hive), statement)
    check_all(ladle, [path.rename(tmp_path / f"t.{form}") for path in data_files(folder)], 1)
