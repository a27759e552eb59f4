"""HttpFS, the gateway that speaks WebHDFS, in front of the plain HDFS."""

from pathlib import Path

from devtools.cluster.daemons import Daemon, shared
from devtools.cluster.hadoop import QUICK_START, hadoop_command
from devtools.cluster.hdfs import hdfs
from devtools.environment import install_once
from devtools.jvm import fetch_jars, write_site
from devtools.processes import free_ports, wait_until, web_page

JARS = [
    "org.apache.hadoop:hadoop-hdfs-httpfs:3.3.6",
    "com.googlecode.json-simple:json-simple:1.1.1",
]


@shared
def httpfs(folder: Path) -> str:
    """Returns its webhdfs: URL."""
    jars = install_once("httpfs", str(JARS), lambda place: fetch_jars(place, [], alone=JARS))
    [port] = free_ports(1)
    settings = {
        "httpfs.http.hostname": "127.0.0.1",
        "httpfs.http.port": port,
        "hadoop.tmp.dir": folder,
        "httpfs.hadoop.config.dir": hdfs().conf,
        "hadoop.http.authentication.signature.secret.file": folder / "secret",
    }
    write_site(folder / "httpfs-site.xml", settings)
    (folder / "secret").write_text("ladle")
    # It insists on this folder, which Maven's jar leaves out.
    (folder / "webapps" / "static").mkdir(parents=True)
    places = [f"-Dhttpfs.{name}.dir={folder}" for name in ("home", "config", "log", "temp")]
    command = hadoop_command("httpfs", folder, None, QUICK_START + places)
    command[command.index("-cp") + 1] += f":{jars}/lib/*"
    # HDFS lets this user act for others.
    Daemon(folder, "httpfs", command, [port], {"HADOOP_USER_NAME": "hive"}).start()
    root = f"http://localhost:{port}/webhdfs/v1/?op=GETFILESTATUS&user.name=etl"
    wait_until(lambda: web_page(root) is not None)
    return f"webhdfs://localhost:{port}"
