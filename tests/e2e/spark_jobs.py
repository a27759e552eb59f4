"""Leads Ladle to the test cluster of Spark, and looks at what Spark then does."""

import contextlib
import json
import shutil
import threading
from pathlib import Path

import cluster
from ladle_server import wait_for

from devtools.cluster.daemons import alone_with
from devtools.cluster.spark_standalone import spark_cluster


def write_settings(ladle, **sections):
    """A section's name has _ for -."""
    lines = []
    for name, section in sections.items():
        lines.append(f"[{name.replace('_', '-')}]")
        lines += [f"{json.dumps(key)} = {json.dumps(value)}" for key, value in section.items()]
    ladle.home.mkdir(exist_ok=True)
    (ladle.home / "settings.toml").write_text("\n".join(lines) + "\n")


class Spark:
    def __init__(self, ladle, servers):
        self.ladle, self.servers = ladle, servers
        self.flags = ["--spark-master", servers.url]
        self.events = ladle.folder / "events"
        self.events.mkdir()
        self.earlier = {app["id"] for app in servers.state()["completedapps"]}
        ladle.environment |= servers.variables | {"SPARK_LOCAL_DIRS": str(ladle.folder)}
        self.configure()
        # So that the program is packed once for all tests.
        (servers.folder / "packed").mkdir(exist_ok=True)
        (ladle.home / "spark").symlink_to(servers.folder / "packed")

    def configure(self, conf=None, **own):
        """`conf` has Spark's settings, and `own` those of [spark]."""
        usual = {
            "spark.ui.enabled": False,
            "spark.eventLog.enabled": True,
            "spark.eventLog.compress": False,
            "spark.eventLog.dir": self.events.as_uri(),
        }
        own = {name.replace("_", "-"): value for name, value in own.items()}
        write_settings(self.ladle, spark=own, spark_conf=usual | (conf or {}))

    def running(self):
        return self.servers.state()["activeapps"]

    def applications(self):
        """Those of this test, once they have ended."""
        wait_for(lambda: not self.running())
        ended = self.servers.state()["completedapps"]
        return [app for app in ended if app["id"] not in self.earlier]

    def attempts(self):
        """What the event log says of each attempt at a task that has ended."""
        lines = [line for log in self.events.rglob("events_*") for line in log.open()]
        return [json.loads(line) for line in lines if '"SparkListenerTaskEnd"' in line]

    def successes(self):
        ended = self.attempts()
        return [one["Task Info"] for one in ended if one["Task End Reason"]["Reason"] == "Success"]


@contextlib.contextmanager
def spark_for(ladle):
    """Tests take turns, since they count on all the cores, and kill workers."""
    servers = cluster.service(spark_cluster)
    with alone_with("spark"):
        servers.start()
        spark = Spark(ladle, servers)
        yield spark
        spark.applications()
        for folder in servers.folder.glob("worker*/work/app-*"):
            shutil.rmtree(folder, ignore_errors=True)


class Gate:
    """An action for a TcpProxy: it holds connections until it is opened."""

    def __init__(self):
        self.held, self.opened = [], threading.Event()

    def __call__(self, piece):
        if not self.opened.is_set():
            self.held.append(piece.link)
            self.opened.wait()

    def wait_until_held(self, count, process):
        wait_for(lambda: len(self.held) >= count or process.poll() is not None, seconds=600)
        assert process.poll() is None, process.stderr.read()


def through(proxy, database):
    """The --connect of a database behind a proxy."""
    return ["--connect", database.url.replace(str(database.port), str(proxy.port), 1)]


def family(*ancestors):
    """The folders in /proc of those processes and all that they have started."""
    found = [Path(f"/proc/{pid}") for pid in ancestors]
    for process in found:
        for listing in process.glob("task/*/children"):
            with contextlib.suppress(OSError):
                found += [Path(f"/proc/{pid}") for pid in listing.read_text().split()]
    return found
