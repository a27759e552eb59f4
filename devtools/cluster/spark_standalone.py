"""Spark's standalone cluster: a master, and two workers of two cores each."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from devtools.cluster.daemons import Daemon, shared
from devtools.processes import free_ports, wait_until, web_page
from devtools.real_spark import spark_variables

# Spark speculates only on another host, which it tells by the name.
WORKER_HOSTS = ["127.0.0.1", "localhost"]
QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


@dataclass
class SparkCluster:
    folder: Path
    master: Daemon
    workers: list[Daemon]
    variables: dict[str, str]  # What a client needs to find and run spark-submit.

    @property
    def url(self) -> str:
        return f"spark://127.0.0.1:{self.master.ports[0]}"

    @property
    def pages(self) -> str:
        return f"http://127.0.0.1:{self.master.ports[1]}"

    def state(self) -> Any:
        return json.loads(web_page(f"{self.pages}/json/") or "{}")

    def start(self) -> None:
        """Starts whatever is not running."""
        for daemon in [self.master, *self.workers]:
            daemon.start()
        wait_until(lambda: self.state().get("aliveworkers") == len(self.workers))


@shared
def spark_cluster(folder: Path) -> SparkCluster:
    variables = spark_variables()
    home = Path(variables["SPARK_HOME"])
    conf = folder / "conf"
    conf.mkdir()

    def daemon(name: str, role: str, host: str, *arguments: str | Path) -> Daemon:
        ports = free_ports(2)
        (folder / name).mkdir()
        command: list[str | Path] = [Path(variables["JAVA_HOME"], "bin", "java"), "-Xmx256m"]
        command += [*QUICK_JVM.split(), "-cp", home / "jars" / "*"]
        command += ["-Dspark.master.rest.enabled=false", f"org.apache.spark.deploy.{role}"]
        command += ["--host", host, "--port", str(ports[0]), "--webui-port", str(ports[1])]
        # Nothing here leads to Ladle, its settings or Python.
        env = {key: variables[key] for key in ("JAVA_HOME", "SPARK_HOME", "SPARK_LOCAL_IP")} | {
            "SPARK_CONF_DIR": str(conf),
            "SPARK_LOCAL_DIRS": str(folder / name),
            "SPARK_SCALA_VERSION": "2.13",
            "TMPDIR": str(folder / name),
            "TZ": "Pacific/Chatham",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        return Daemon(folder, name, [*command, *arguments], ports, env)

    master = daemon("master", "master.Master", "127.0.0.1")
    cluster = SparkCluster(folder, master, [], variables)
    for number, host in enumerate(WORKER_HOSTS):
        name = f"worker{number}"
        resources = ["--cores", "2", "--memory", "4g", "--work-dir", str(folder / name / "work")]
        cluster.workers.append(daemon(name, "worker.Worker", host, *resources, cluster.url))
    cluster.start()
    return cluster
