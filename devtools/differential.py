"""Runs the tests that need real Sqoop or Spark, or real Hive for long."""

import os
import subprocess

from devtools import servers
from devtools.build import build
from devtools.environment import ROOT
from devtools.real_spark import spark_avro, spark_environment
from devtools.real_sqoop import sqoop_programs

FOLDER = ROOT / "tests" / "e2e" / "differential"
SPARK_SERVER = FOLDER.parent / "beeline" / "against_spark_server.py"
SPARK_CLUSTER = FOLDER.parent / "spark" / "against_spark_cluster.py"
WAREHOUSE = FOLDER.parent / "warehouse" / "against_hive.py"
RECORDED_SEEDS = 60


def _passes(options: list[str], **settings: str) -> bool:
    settings["LADLE_TEST_SQOOP"] = str(sqoop_programs())
    settings["LADLE_TEST_PROGRAM"] = str(build("release", "ladle") / "ladle")
    command = ["pytest", str(FOLDER / "against_sqoop.py"), *options]
    with servers.running(servers.PLAIN) as variables:
        environment = {**os.environ, **variables, **settings}
        return subprocess.call(command, cwd=ROOT, env=environment) == 0


def compare(seeds: int, chosen: str) -> bool:
    others = [
        str(FOLDER / "against_spark.py"),
        str(FOLDER / "against_sqoop2.py"),
        str(FOLDER / "against_sqoop2_files.py"),
        str(SPARK_SERVER),
        str(SPARK_CLUSTER),
        str(WAREHOUSE),
    ]
    return _passes(
        [*others, "--numprocesses=auto", "-k", chosen],
        LADLE_TEST_SEEDS=str(seeds),
        LADLE_TEST_SPARK=str(spark_environment()),
        LADLE_TEST_SPARK_AVRO=str(spark_avro()),
    )


def record() -> bool:
    recording = FOLDER / "recorded.jsonl"
    recording.write_text("")
    return _passes(
        [str(WAREHOUSE), "-k", "writes_sqoops_files or same_rows_in_hive"],
        LADLE_TEST_SEEDS=str(RECORDED_SEEDS),
        LADLE_TEST_RECORDING=str(recording),
    )
