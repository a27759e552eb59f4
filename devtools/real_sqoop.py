"""Installs Apache Sqoop 1.4.7 on Hadoop's local job runner, to compare Ladle with."""

import shlex
import subprocess
from pathlib import Path

from devtools import servers
from devtools.environment import install_once
from devtools.jvm import fetch_jars, java8, write_site

JAVA_SOURCES = sorted(Path(__file__).with_name("java").glob("*.java"))

WITH_DEPENDENCIES = [
    "org.apache.avro:avro:1.8.1",
    *(
        f"org.apache.hadoop:hadoop-{name}:3.3.6"
        for name in ("common", "hdfs", "hdfs-client", "mapreduce-client-jobclient")
    ),
]
# These would bring other releases of what Hadoop has.
ALONE = [
    "org.apache.sqoop:sqoop:1.4.7:hadoop260",
    "org.apache.avro:avro-mapred:1.8.1:hadoop2",
    *(
        f"org.kitesdk:kite-{name}:1.1.0"
        for name in ("data-core", "data-mapreduce", "hadoop-compatibility")
    ),
    *(
        f"com.twitter:parquet-{name}:1.6.0"
        for name in ("avro", "column", "common", "encoding", "hadoop", "jackson")
    ),
    "com.twitter:parquet-format:2.2.0-rc1",
    "com.mysql:mysql-connector-j:8.0.33",
    "org.postgresql:postgresql:42.7.4",
    "commons-lang:commons-lang:2.6",
    "hsqldb:hsqldb:1.8.0.10",
    "net.sf.opencsv:opencsv:2.3",
    "org.apache.commons:commons-jexl:2.1.1",
    "org.json:json:20090211",
    "org.lz4:lz4-java:1.7.1",
]

JOB_SETTINGS = {
    "mapreduce.framework.name": "threaded",
    "mapreduce.local.map.tasks.maximum": 2,
    # By default the client sleeps for seconds before it notices that a job has ended.
    "mapreduce.client.completion.pollinterval": 50,
    "mapreduce.client.progressmonitor.pollinterval": 50,
}
LOGGING = """
log4j.rootLogger=INFO,stderr
log4j.appender.stderr=org.apache.log4j.ConsoleAppender
log4j.appender.stderr.target=System.err
log4j.appender.stderr.layout=org.apache.log4j.SimpleLayout
"""


def _configure(conf: Path) -> None:
    services = conf / "META-INF" / "services"
    services.mkdir(parents=True)
    provider = "org.apache.hadoop.mapreduce.protocol.ClientProtocolProvider"
    (services / provider).write_text("ThreadedJobs\n")
    write_site(conf / "mapred-site.xml", JOB_SETTINGS)
    (conf / "log4j.properties").write_text(LOGGING)


def _write_launcher(java: Path, folder: Path, name: str, main_class: str) -> None:
    # `--direct` runs the databases' own clients.
    clients = f"{servers.postgres_programs()}:{servers.mysql_programs()}"
    variables = {
        "CLASSPATH": f"{folder}/conf:{folder}/lib/*",
        "HADOOP_MAPRED_HOME": str(folder),
        "SQOOP_CONF_DIR": f"{folder}/conf",
        "SQOOP_HOME": str(folder),
        "LC_ALL": "C.UTF-8",
    }
    exports = " ".join(shlex.quote(f"{name}={value}") for name, value in variables.items())
    (folder / name).write_text(
        f'#!/bin/sh\nexport {exports} PATH={shlex.quote(clients)}:"$PATH"\n'
        f'exec {shlex.quote(f"{java}/bin/java")} -Xmx1g {main_class} "$@"\n'
    )
    (folder / name).chmod(0o755)


def _install(folder: Path) -> None:
    java = java8()
    _configure(folder / "conf")
    fetch_jars(folder, WITH_DEPENDENCIES, ALONE)
    compiler = [str(java / "bin" / "javac"), "-proc:none", "-cp", f"{folder}/lib/*"]
    subprocess.run([*compiler, "-d", folder / "conf", *JAVA_SOURCES], check=True)
    _write_launcher(java, folder, "sqoop", "org.apache.sqoop.Sqoop")
    _write_launcher(java, folder, "resident-sqoop", "ResidentSqoop")


def sqoop_programs() -> Path:
    """The folder that holds `sqoop` and `resident-sqoop`. Their bare paths are local."""
    recipe = "".join(file.read_text() for file in [Path(__file__), *JAVA_SOURCES])
    return install_once("sqoop", recipe, _install)
