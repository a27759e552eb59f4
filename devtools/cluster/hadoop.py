"""Hadoop 3.3.6's jars, and its own clients."""

import os
from collections.abc import Sequence
from pathlib import Path

from devtools.cluster.daemons import servers_folder
from devtools.cluster.kerberos import Kdc
from devtools.environment import install_once
from devtools.jvm import fetch_jars, java8
from devtools.processes import run

JARS = [
    *(f"org.apache.hadoop:hadoop-{name}:3.3.6" for name in ("common", "hdfs", "hdfs-client")),
    "org.lz4:lz4-java:1.7.1",
]
LOGGING = """
log4j.rootLogger=WARN,stderr
log4j.appender.stderr=org.apache.log4j.ConsoleAppender
log4j.appender.stderr.target=System.err
log4j.appender.stderr.layout=org.apache.log4j.SimpleLayout
log4j.logger.org.apache.hadoop.util.NativeCodeLoader=ERROR
log4j.logger.org.apache.hadoop.fs.TrashPolicyDefault=INFO
"""
TOOLS = {
    "fs": "org.apache.hadoop.fs.FsShell",
    "dfsadmin": "org.apache.hadoop.hdfs.tools.DFSAdmin",
    "haadmin": "org.apache.hadoop.hdfs.tools.DFSHAAdmin",
    "httpfs": "org.apache.hadoop.fs.http.server.HttpFSServerWebServer",
    "namenode": "org.apache.hadoop.hdfs.server.namenode.NameNode",
    "datanode": "org.apache.hadoop.hdfs.server.datanode.DataNode",
    "zookeeper": "org.apache.zookeeper.server.ZooKeeperServerMain",
    "zkcli": "org.apache.zookeeper.ZooKeeperMain",
}
# These halve the CPU that a JVM takes to start, and slow down a long job.
QUICK_START = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xverify:none"]
STORE_PASSWORD = "ladle-store"


def _install(folder: Path) -> None:
    fetch_jars(folder, JARS)
    # The daemons insist on these folders, which Maven's jars leave out.
    for name in ("hdfs", "datanode", "static"):
        (folder / "classes" / "webapps" / name).mkdir(parents=True)
    (folder / "classes" / "log4j.properties").write_text(LOGGING)


def java(classpath: Sequence[str | Path], kdc: Kdc | None, options: Sequence[str]) -> list[str]:
    usual = [
        "-Xmx1g",
        "-Djava.net.preferIPv4Stack=true",
        "-cp",
        os.pathsep.join(map(str, classpath)),
    ]
    kerberos = [f"-Djava.security.krb5.conf={kdc.settings}"] if kdc else []
    return [str(java8() / "bin" / "java"), *usual, *kerberos, *options]


def _jars() -> Path:
    return install_once("hadoop", f"{JARS}{LOGGING}", _install)


def hadoop_command(
    tool: str, conf: Path, kdc: Kdc | None = None, options: Sequence[str] = QUICK_START
) -> list[str]:
    folder = _jars()
    return [*java([conf, folder / "classes", folder / "lib" / "*"], kdc, options), TOOLS[tool]]


def resident_shell_command(conf: Path) -> list[str]:
    """Many commands of `hadoop fs` for the price of one JVM; its source says how to give them."""
    source = Path(__file__).with_name("ResidentShell.java")
    jars = _jars() / "lib" / "*"

    def install(folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        run([java8() / "bin" / "javac", "-proc:none", "-cp", jars, "-d", folder, source])

    compiled = install_once("resident-shell", source.read_text(), install)
    return [*java([conf, compiled, _jars() / "classes", jars], None, QUICK_START), source.stem]


def write_key_store(file: Path) -> None:
    """The certificate for localhost, as Java's servers take it."""
    key = ["-in", "server.pem", "-inkey", "server.key", "-passout", f"pass:{STORE_PASSWORD}"]
    run(["openssl", "pkcs12", "-export", *key, "-out", file], servers_folder())
