"""Installs Apache Spark, to read Ladle's files with and to run its tasks."""

import subprocess
from pathlib import Path

from devtools.environment import ensure_packages, install_once
from devtools.jvm import maven

VERSION = "4.1.1"


def spark_environment() -> Path:
    """The prefix of an environment whose Python has pyspark."""
    return ensure_packages("spark", f"pyspark={VERSION}", "python=3.12", "openjdk=17")


def spark_variables() -> dict[str, str]:
    """What spark-submit needs in its environment."""
    prefix = spark_environment()
    return {
        "JAVA_HOME": str(prefix / "lib" / "jvm"),
        "SPARK_HOME": str(next(prefix.glob("lib/python3*/site-packages/pyspark"))),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "PYSPARK_DRIVER_PYTHON": str(prefix / "bin" / "python"),
    }


def _jar(name: str, artifact: str, version: str) -> Path:
    def install(folder: Path) -> None:
        wanted = [f"-Dartifact={artifact}:{version}", f"-DoutputDirectory={folder}"]
        subprocess.run([*maven(), *wanted, "dependency:copy"], check=True)

    return next(install_once(name, version, install).glob("*.jar"))


def spark_avro() -> Path:
    """The jar with which Spark reads Avro."""
    return _jar("spark-avro", "org.apache.spark:spark-avro_2.13", VERSION)


def postgres_driver() -> Path:
    return _jar("postgres-driver", "org.postgresql:postgresql", "42.7.4")
