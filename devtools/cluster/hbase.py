"""HBase 2.4.17 on local files, with its Thrift 1 gateways."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from devtools.cluster import kerberos
from devtools.cluster.daemons import Daemon, shared
from devtools.cluster.hadoop import LOGGING, java
from devtools.environment import install_once
from devtools.jvm import fetch_jars, java8, write_site
from devtools.processes import free_ports, run

JARS = ["org.apache.hbase:hbase-thrift:2.4.17", "org.slf4j:slf4j-reload4j:1.7.33"]
HAPPYBASE = ["happybase==1.2.0", "setuptools<81"]
LAUNCHER = Path(__file__).with_name("HBaseServers.java")
PRINCIPAL = f"hbase/localhost@{kerberos.REALM}"
GATEWAYS: Mapping[str, Mapping[str, object]] = {
    "unframed": {},
    "framed": {"regionserver.thrift.framed": "true"},
    "nonblocking": {"regionserver.thrift.server.type": "hsha"},
    "compact": {"regionserver.thrift.compact": "true"},
    "http": {"regionserver.thrift.http": "true"},
    # It soon forgets a scanner, and drops a connection that is idle.
    "impatient": {"client.scanner.timeout.period": 700, "thrift.server.socket.read.timeout": 700},
}


def _install(folder: Path) -> None:
    fetch_jars(folder, JARS)
    classes = folder / "classes"
    classes.mkdir()
    (classes / "log4j.properties").write_text(LOGGING)
    run([java8() / "bin" / "javac", "-proc:none", "-cp", folder / "lib/*", "-d", classes, LAUNCHER])


def happybase_folder() -> Path:
    """For sys.path. conda-forge has no happybase for the toolchain's Python."""

    def install(folder: Path) -> None:
        run([sys.executable, "-m", "pip", "install", "--quiet", "--target", folder, *HAPPYBASE])

    return install_once("happybase", f"{HAPPYBASE}{sys.version}", install)


@dataclass
class HBase:
    ports: Mapping[str, int]  # Of each gateway.
    site: Mapping[str, object]

    def url(self, gateway: str = "unframed") -> str:
        return f"hbase://localhost:{self.ports[gateway]}"


def _start(
    folder: Path,
    site: Mapping[str, object],
    gateways: Mapping[str, Mapping[str, object]],
    kdc: kerberos.Kdc | None = None,
) -> HBase:
    """With a `kdc`, only the gateways."""
    write_site(folder / "conf" / "hbase-site.xml", {f"hbase.{name}": site[name] for name in site})
    jars = install_once("hbase", f"{JARS}{LOGGING}{LAUNCHER.read_text()}", _install)
    # The optimising compiler stays on, for the benchmark's sake.
    options = ["-XX:+UseSerialGC", "-Xverify:none", f"-Djava.io.tmpdir={folder}"]
    command = java([folder / "conf", jars / "classes", jars / "lib" / "*"], kdc, options)
    command += [LAUNCHER.stem] if kdc else [LAUNCHER.stem, "master"]
    ports = dict(zip(gateways, free_ports(len(gateways)), strict=True))
    for gateway, own in gateways.items():
        settings = {"regionserver.thrift.port": ports[gateway], **own}
        command.append(",".join(f"hbase.{name}={value}" for name, value in settings.items()))
    Daemon(folder, "hbase", command, list(ports.values())).start()
    return HBase(ports, site)


@shared
def hbase(folder: Path) -> HBase:
    """It has the namespace `space`, and the table `divided`: five regions of the family f."""
    zookeeper, master, region_server = free_ports(3)
    site = {
        "tmp.dir": folder / "data",
        "unsafe.stream.capability.enforce": "false",
        "zookeeper.quorum": "127.0.0.1",
        "zookeeper.property.clientPort": zookeeper,
        "master.hostname": "localhost",
        "master.ipc.address": "127.0.0.1",
        "master.port": master,
        "master.info.port": -1,
        "unsafe.regionserver.hostname": "localhost",
        "regionserver.ipc.address": "127.0.0.1",
        "regionserver.port": region_server,
        "regionserver.info.port": -1,
        "localcluster.assign.random.ports": "false",
        "regionserver.thrift.ipaddress": "127.0.0.1",
        "thrift.info.port": -1,
        # Creating and dropping a table are mostly waits.
        "client.pause": 20,
        "client.retries.number": 30,
        "procedure.remote.dispatcher.delay.msec": 5,
        "assignment.dispatch.wait.msec": 5,
    }
    return _start(folder, site, GATEWAYS)


@shared
def secure_hbase(folder: Path) -> HBase:
    """A gateway to the tables of hbase(), with Kerberos and encryption."""
    kdc = kerberos.kdc()
    kdc.add(PRINCIPAL, folder / "hbase.keytab")
    write_site(folder / "conf" / "core-site.xml", {"hadoop.security.authentication": "kerberos"})
    site = {
        **hbase().site,
        "security.authentication": "kerberos",
        "master.kerberos.principal": PRINCIPAL,
        "regionserver.kerberos.principal": PRINCIPAL,
        "ipc.client.fallback-to-simple-auth-allowed": "true",
        "thrift.kerberos.principal": PRINCIPAL,
        "thrift.keytab.file": folder / "hbase.keytab",
        "thrift.security.qop": "privacy",
    }
    return _start(folder, site, {"unframed": {}}, kdc)
