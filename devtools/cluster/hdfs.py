"""HDFS with one DataNode: plain, as an HA pair, and with Kerberos."""

import json
import shutil
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from devtools.cluster import kerberos
from devtools.cluster.daemons import Daemon, shared
from devtools.cluster.hadoop import STORE_PASSWORD, hadoop_command, write_key_store
from devtools.jvm import write_site
from devtools.processes import free_ports, run, wait_until, web_page

NAMESERVICE = "pair"

type Settings = dict[str, object]


@dataclass
class Hdfs:
    """The user hdfs can do anything. Anyone can write in /tmp, and etl in /user/etl."""

    conf: Path  # A client's HADOOP_CONF_DIR.
    url: str
    web_url: str
    # The ports of each are those of RPC and of HTTP.
    name_nodes: list[Daemon]
    data_node: Daemon
    kdc: kerberos.Kdc | None

    def command(self, tool: str) -> list[str]:
        """Hadoop's own client: fs, dfsadmin or haadmin."""
        return hadoop_command(tool, self.conf, self.kdc)

    def admin(self, tool: str, *arguments: str) -> str:
        """Runs Hadoop's own client as the user hdfs."""
        cache = self.conf.parent / "hdfs.ticket"
        login = self.kdc.kinit(cache, "hdfs") if self.kdc else {"HADOOP_USER_NAME": "hdfs"}
        return run([*self.command(tool), *arguments], env={"LC_ALL": "C.UTF-8", **login})

    def state(self, index: int) -> Mapping[str, object]:
        """A NameNode's tag.HAState, NumLiveDataNodes and more. Without Kerberos only."""
        port = self.name_nodes[index].ports[1]
        query = "qry=Hadoop:service=NameNode,name=*Stat*"
        page = web_page(f"http://127.0.0.1:{port}/jmx?{query}")
        beans = json.loads(page)["beans"] if page else []
        facts = {name: value for bean in beans for name, value in bean.items()}
        # The metric of this name lags ten seconds behind a failover.
        return facts | {"tag.HAState": facts.get("State")}

    def start(self) -> None:
        """Starts whatever is not running. Of a pair, the first is made active if neither is."""
        with ThreadPoolExecutor() as pool:
            list(pool.map(Daemon.start, [*self.name_nodes, self.data_node]))
        if self.kdc:
            self.admin("dfsadmin", "-safemode", "wait")
            return
        nodes = range(len(self.name_nodes))
        wait_until(lambda: all(self.state(node).get("FSState") == "Operational" for node in nodes))
        if all(self.state(node)["tag.HAState"] != "active" for node in nodes):
            self.admin("haadmin", "-transitionToActive", "nn0")


def _kerberos_settings(kdc: kerberos.Kdc, conf: Path) -> tuple[Settings, Settings]:
    write_key_store(conf / "server.p12")
    store = {"location": conf / "server.p12", "type": "pkcs12", "password": STORE_PASSWORD}
    write_site(conf / "ssl-server.xml", {f"ssl.server.keystore.{k}": v for k, v in store.items()})
    core: Settings = {
        "hadoop.security.authentication": "kerberos",
        "hadoop.rpc.protection": "privacy",
        "hadoop.http.authentication.type": "kerberos",
        "hadoop.http.authentication.kerberos.principal": f"HTTP/localhost@{kerberos.REALM}",
        "hadoop.http.authentication.kerberos.keytab": kdc.keytab(),
    }
    site: Settings = {
        "dfs.block.access.token.enable": "true",
        "dfs.data.transfer.protection": "privacy",
        "dfs.encrypt.data.transfer.cipher.suites": "AES/CTR/NoPadding",
        "dfs.http.policy": "HTTPS_ONLY",
    }
    for node in ("namenode", "datanode"):
        site[f"dfs.{node}.kerberos.principal"] = f"hdfs/localhost@{kerberos.REALM}"
        site[f"dfs.{node}.keytab.file"] = kdc.keytab()
    return core, site


def _pair_settings(folder: Path) -> Settings:
    (folder / "edits").mkdir()
    provider = "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider"
    return {
        "dfs.nameservices": NAMESERVICE,
        f"dfs.ha.namenodes.{NAMESERVICE}": "nn0,nn1",
        f"dfs.client.failover.proxy.provider.{NAMESERVICE}": provider,
        "dfs.namenode.shared.edits.dir": f"file://{folder}/edits",
    }


def _start(folder: Path, name_nodes: int = 1, kdc: kerberos.Kdc | None = None) -> Hdfs:
    conf = folder / "conf"
    conf.mkdir()
    transfer, data_web, data_rpc, *ports = free_ports(3 + 2 * name_nodes)
    http = "https" if kdc else "http"
    core, site = _kerberos_settings(kdc, conf) if kdc else ({}, {})
    site |= _pair_settings(folder) if name_nodes > 1 else {}
    env = {"HADOOP_USER_NAME": "hdfs"}
    nodes = []
    for index in range(name_nodes):
        rpc, web = ports[2 * index : 2 * index + 2]
        suffix = f".{NAMESERVICE}.nn{index}" if name_nodes > 1 else ""
        site[f"dfs.namenode.rpc-address{suffix}"] = f"localhost:{rpc}"
        site[f"dfs.namenode.{http}-address{suffix}"] = f"localhost:{web}"
        own = [f"-Ddfs.namenode.name.dir=file://{folder}/name{index}"]
        own += [f"-Ddfs.ha.namenode.id=nn{index}"] if suffix else []
        command = [*hadoop_command("namenode", conf, kdc), *own]
        nodes.append(Daemon(folder, f"namenode{index}", command, [rpc, web], env))
    url, web_url = (
        (NAMESERVICE, NAMESERVICE) if name_nodes > 1 else map("localhost:{}".format, ports)
    )
    core |= {
        "fs.defaultFS": f"hdfs://{url}",
        "hadoop.tmp.dir": folder / "tmp",
        "hadoop.proxyuser.hive.hosts": "*",
        "hadoop.proxyuser.hive.groups": "*",
        "hadoop.proxyuser.hive.users": "*",
        # No user has to exist on this machine.
        "hadoop.security.group.mapping": "org.apache.hadoop.security.NullGroupsMapping",
        "hadoop.user.group.static.mapping.overrides": "hdfs=supergroup;hive=supergroup;etl=etl",
    }
    site |= {
        "dfs.replication": 1,
        "dfs.heartbeat.interval": 1,
        "dfs.datanode.data.dir": f"file://{folder}/data",
        "dfs.datanode.hostname": "localhost",
        "dfs.datanode.address": f"127.0.0.1:{transfer}",
        f"dfs.datanode.{http}.address": f"127.0.0.1:{data_web}",
        "dfs.datanode.ipc.address": f"127.0.0.1:{data_rpc}",
        "dfs.namenode.safemode.extension": 0,
        "dfs.namenode.safemode.min.datanodes": 1,
        "dfs.namenode.fs-limits.min-block-size": 512,
        "dfs.namenode.edits.noeditlogchannelflush": "true",
    }
    write_site(conf / "core-site.xml", core)
    write_site(conf / "hdfs-site.xml", site)

    run([*nodes[0].command, "-format", "-force"], folder, env=env)
    for index in range(1, name_nodes):
        shutil.copytree(folder / "name0", folder / f"name{index}")
    # It alone moves enough bytes to need the JVM's best compiler.
    command = hadoop_command("datanode", conf, kdc, ["-XX:+UseSerialGC"])
    data_node = Daemon(folder, "datanode", command, [transfer, data_web, data_rpc], env)
    scheme = "swebhdfs" if kdc else "webhdfs"
    cluster = Hdfs(conf, f"hdfs://{url}", f"{scheme}://{web_url}", nodes, data_node, kdc)
    cluster.start()
    cluster.admin("fs", "-mkdir", "-p", "/tmp", "/user/etl", "/user/hive/warehouse")
    cluster.admin("fs", "-chmod", "1777", "/tmp", "/user/hive/warehouse")
    cluster.admin("fs", "-chown", "etl:etl", "/user/etl")
    return cluster


@shared
def hdfs(folder: Path) -> Hdfs:
    return _start(folder)


@shared
def hdfs_pair(folder: Path) -> Hdfs:
    """For tests that break it, one at a time: see `alone_with`."""
    return _start(folder, name_nodes=2)


@shared
def secure_hdfs(folder: Path) -> Hdfs:
    """With encrypted RPC and data transfer, and HTTPS only."""
    return _start(folder, kdc=kerberos.kdc())
