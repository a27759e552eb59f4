"""Spark's Thrift server, in local mode and with a metastore of its own."""

from dataclasses import dataclass
from pathlib import Path

from devtools.cluster.daemons import Daemon, shared
from devtools.processes import free_ports
from devtools.real_spark import spark_variables

SERVER = "org.apache.spark.sql.hive.thriftserver.HiveThriftServer2"


@dataclass
class SparkThrift:
    url: str
    log: Path


@shared
def spark_thrift(folder: Path) -> SparkThrift:
    """Any user and password will do."""
    env = spark_variables()
    home = Path(env["SPARK_HOME"])
    [port] = free_ports(1)
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": 2,
        "spark.sql.warehouse.dir": f"file://{folder}/warehouse",
        "spark.hadoop.javax.jdo.option.ConnectionURL": "jdbc:derby:memory:metastore;create=true",
        "spark.hadoop.hive.exec.scratchdir": folder / "scratch",
    }
    command: list[str | Path] = [home / "bin" / "spark-submit", "--master", "local[1]"]
    command += ["--driver-java-options", f"-XX:TieredStopAtLevel=1 -Djava.io.tmpdir={folder}"]
    command += [f"--conf={name}={value}" for name, value in settings.items()]
    command += ["--class", SERVER, "spark-internal"]
    for name, value in {"bind.host": "127.0.0.1", "port": port}.items():
        command += ["--hiveconf", f"hive.server2.thrift.{name}={value}"]
    Daemon(folder, "spark", command, [port], env).start()
    return SparkThrift(f"jdbc:hive2://127.0.0.1:{port}", folder / "spark.log")
