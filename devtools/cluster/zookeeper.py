"""The ZooKeeper that comes with Hadoop."""

from dataclasses import dataclass
from pathlib import Path

from devtools.cluster.daemons import Daemon, shared
from devtools.cluster.hadoop import hadoop_command
from devtools.processes import free_ports


@dataclass
class ZooKeeper:
    folder: Path
    address: str

    def command(self) -> list[str]:
        """Its own client, which reads commands from standard input."""
        return [*hadoop_command("zkcli", self.folder), "-server", self.address]


@shared
def zookeeper(folder: Path) -> ZooKeeper:
    [port] = free_ports(1)
    settings = {
        "dataDir": folder,
        "clientPortAddress": "127.0.0.1",
        "clientPort": port,
        "admin.enableServer": "false",
    }
    (folder / "zoo.cfg").write_text("".join(f"{k}={v}\n" for k, v in settings.items()))
    Daemon(folder, "zookeeper", [*hadoop_command("zookeeper", folder), "zoo.cfg"], [port]).start()
    return ZooKeeper(folder, f"127.0.0.1:{port}")
