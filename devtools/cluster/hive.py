"""Hive 3.1.3: a metastore and HiveServer2, with the warehouse on HDFS."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from devtools.cluster import kerberos
from devtools.cluster.daemons import Daemon, shared
from devtools.cluster.hadoop import QUICK_START, STORE_PASSWORD, java, write_key_store
from devtools.cluster.hdfs import Hdfs, hdfs, secure_hdfs
from devtools.environment import install_once
from devtools.jvm import fetch_jars, java8, write_site
from devtools.processes import free_ports, run

WITH_DEPENDENCIES = [
    # Maven would choose older releases of these.
    "com.google.guava:guava:19.0",
    "com.lmax:disruptor:3.3.6",
    "joda-time:joda-time:2.9.9",
    "org.apache.avro:avro:1.8.2",
    "org.xerial.snappy:snappy-java:1.1.4",
    *(f"org.apache.hive:hive-{name}:3.1.3" for name in ("exec", "service", "cli", "beeline")),
    *(f"org.apache.hadoop:hadoop-{name}:3.1.0" for name in ("common", "client")),
]
ALONE = ["org.apache.hive:hive-contrib:3.1.3", "org.apache.hive.hcatalog:hive-hcatalog-core:3.1.3"]
WITHOUT_GROUPS = ["co.cask.tephra", "org.apache.hadoop", "org.apache.hbase", "org.pentaho"]
LAUNCHER = Path(__file__).with_name("HiveServers.java")
LOGGING = """
appender.stderr.type = Console
appender.stderr.name = stderr
appender.stderr.target = SYSTEM_ERR
rootLogger.level = ${sys:log.level:-OFF}
rootLogger.appenderRef.stderr.ref = stderr
"""
CLIENTS = {
    "beeline": "org.apache.hive.beeline.BeeLine",
    "hive": "org.apache.hadoop.hive.cli.CliDriver",
}


def _classpath(folder: Path) -> list[Path]:
    # hive-exec has its own copies of several libraries, which must win.
    return [folder / "classes", folder / "lib" / "hive-exec-3.1.3.jar", folder / "lib" / "*"]


def _install(folder: Path) -> None:
    fetch_jars(folder, WITH_DEPENDENCIES, ALONE, WITHOUT_GROUPS)
    classes = folder / "classes"
    classes.mkdir()
    for name in ("log4j2", "hive-log4j2", "metastore-log4j2"):
        (classes / f"{name}.properties").write_text(LOGGING)
    jars = ":".join(map(str, _classpath(folder)))
    run([java8() / "bin" / "javac", "-proc:none", "-cp", jars, "-d", classes, LAUNCHER])


def hive_classpath() -> list[Path]:
    recipe = f"{WITH_DEPENDENCIES}{ALONE}{WITHOUT_GROUPS}{LOGGING}{LAUNCHER.read_text()}"
    return _classpath(install_once("hive", recipe, _install))


def _java(conf: Path, storage: Hdfs, options: Sequence[str]) -> list[str]:
    classpath = [conf, storage.conf, *hive_classpath()]
    scratch = f"-Djava.io.tmpdir={conf.parent / 'tmp'}"
    return java(classpath, storage.kdc, ["-Dfile.encoding=UTF-8", scratch, *options])


@dataclass
class Hive:
    conf: Path  # A client's HIVE_CONF_DIR.
    storage: Hdfs
    metastore_port: int
    # Of each HiveServer2, by its transport: binary, tls, http and https. With Kerberos, binary is
    # encrypted, and auth, auth-int and nosasl are less protected.
    ports: Mapping[str, int]

    def command(self, client: str, options: Sequence[str] = QUICK_START) -> list[str]:
        """Hive's own client: beeline or hive."""
        terminal = "-Djline.terminal=jline.UnsupportedTerminal"
        return [*_java(self.conf, self.storage, [terminal, *options]), CLIENTS[client]]


def _server_settings(transport: str, port: int) -> str:
    is_http = transport.startswith("http")
    own = {
        "transport.mode": "http" if is_http else "binary",
        "thrift.http.port" if is_http else "thrift.port": port,
        "use.SSL": str(transport in ("tls", "https")).lower(),
        **({"thrift.sasl.qop": transport} if transport.startswith("auth") else {}),
        **({"authentication": "NOSASL"} if transport == "nosasl" else {}),
    }
    return ",".join(f"hive.server2.{name}={value}" for name, value in own.items())


def _kerberos_settings(kdc: kerberos.Kdc) -> dict[str, object]:
    return {
        "hive.metastore.sasl.enabled": "true",
        "hive.metastore.kerberos.principal": f"hive/_HOST@{kerberos.REALM}",
        "hive.metastore.kerberos.keytab.file": kdc.keytab(),
        "hive.server2.authentication": "KERBEROS",
        "hive.server2.authentication.kerberos.principal": f"hive/localhost@{kerberos.REALM}",
        "hive.server2.authentication.kerberos.keytab": kdc.keytab(),
        "hive.server2.authentication.spnego.principal": f"HTTP/localhost@{kerberos.REALM}",
        "hive.server2.authentication.spnego.keytab": kdc.keytab(),
        "hive.server2.thrift.sasl.qop": "auth-conf",
        # Hadoop's job client asks for tokens in this name, though no job leaves the JVM.
        "yarn.resourcemanager.principal": f"hive/localhost@{kerberos.REALM}",
    }


def _start(folder: Path, storage: Hdfs, transports: Sequence[str]) -> Hive:
    metastore, *ports = free_ports(1 + len(transports))
    (folder / "tmp").mkdir()
    write_key_store(folder / "server.p12")
    client: dict[str, object] = {
        "hive.metastore.uris": f"thrift://localhost:{metastore}",
        **(_kerberos_settings(storage.kdc) if storage.kdc else {}),
    }
    server = client | {
        "javax.jdo.option.ConnectionURL": "jdbc:derby:memory:metastore;create=true",
        "datanucleus.schema.autoCreateAll": "true",
        "hive.metastore.schema.verification": "false",
        "hive.metastore.port": metastore,
        "hive.metastore.connect.retries": 300,
        "hive.metastore.event.db.notification.api.auth": "false",
        "hive.server2.enable.doAs": "false",
        "hive.server2.thrift.bind.host": "localhost",
        "hive.server2.webui.port": 0,
        "hive.server2.keystore.path": folder / "server.p12",
        "hive.server2.keystore.password": STORE_PASSWORD,
        "hive.exec.scratchdir": "/tmp/hive",
        # Jobs run inside the server, and are noticed as soon as they end.
        "mapreduce.framework.name": "local",
        "mapreduce.jobtracker.staging.root.dir": folder / "tmp" / "staging",
        "mapreduce.task.io.sort.mb": 16,
        "hive.exec.submit.local.task.via.child": "false",
        "hive.exec.counters.pull.interval": 50,
        # Merging them fails some inserts in this release.
        "hive.stats.column.autogather": "false",
        # A larger file would need DistCp.
        "hive.exec.copyfile.maxsize": 10**12,
    }
    if storage.kdc:
        server["hive.metastore.kerberos.principal"] = f"hive/localhost@{kerberos.REALM}"
    write_site(folder / "conf" / "hive-site.xml", client)
    write_site(folder / "server" / "hive-site.xml", server)
    command = _java(folder / "server", storage, [*QUICK_START, "-Dlog.level=WARN"])
    command += ["HiveServers", *map(_server_settings, transports, ports)]
    # With Kerberos, Hive would take the name for that of a proxy user.
    env = {} if storage.kdc else {"HADOOP_USER_NAME": "hive"}
    Daemon(folder, "hive", command, [metastore, *ports], env).start()
    return Hive(folder / "conf", storage, metastore, dict(zip(transports, ports, strict=True)))


@shared
def hive(folder: Path) -> Hive:
    """Any user and password will do."""
    return _start(folder, hdfs(), ["binary", "tls", "http", "https"])


@shared
def secure_hive(folder: Path) -> Hive:
    """Give it no query that groups or sorts: without Hadoop's native library, that spins."""
    # They all learn a user's name in the way of the last.
    return _start(folder, secure_hdfs(), ["nosasl", "auth", "auth-int", "binary", "http"])
