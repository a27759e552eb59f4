"""Installs Apache Spark, to read Ladle's files with."""

import subprocess
from pathlib import Path

from devtools.environment import ensure_packages, install_once
from devtools.jvm import maven

VERSION = "4.1.1"


def spark_environment() -> Path:
    """The prefix of an environment whose Python has pyspark."""
    return ensure_packages("spark", f"pyspark={VERSION}", "python=3.12", "openjdk=17")


def spark_avro() -> Path:
    """The jar with which Spark reads Avro."""

    def install(folder: Path) -> None:
        artifact = f"-Dartifact=org.apache.spark:spark-avro_2.13:{VERSION}"
        command = [*maven(), artifact, f"-DoutputDirectory={folder}", "dependency:copy"]
        subprocess.run(command, check=True)

    return next(install_once("spark-avro", VERSION, install).glob("*.jar"))
