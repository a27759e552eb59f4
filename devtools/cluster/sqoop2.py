"""Apache Sqoop 1.99.7: its shell, its Java client, and its server on local MapReduce."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

from devtools.cluster.daemons import Daemon, shared
from devtools.cluster.hadoop import QUICK_START, java
from devtools.environment import install_once
from devtools.jvm import fetch_jars, java8, write_site
from devtools.processes import free_ports, run, wait_until, web_page

LOGGER = ["ch.qos.reload4j:reload4j:1.2.22", "org.slf4j:slf4j-nop:1.7.36"]
SHELL_JARS = ["org.apache.sqoop:sqoop-shell:1.99.7"]
SERVER_JARS = ["org.apache.sqoop:sqoop-server:1.99.7", "org.apache.hadoop:hadoop-client:2.10.0"]
DRIVERS = ["org.postgresql:postgresql:42.7.4", "com.mysql:mysql-connector-j:8.0.33"]
# Maven cannot find the first, and the second is a driver too old to log in.
UNWANTED_GROUPS = ["jdk.tools", "postgresql"]
LAUNCHER = Path(__file__).with_name("Sqoop2Server.java")


def client_classpath() -> Path:
    """The jars of the shell, which include org.apache.sqoop.client.SqoopClient."""

    def install(folder: Path) -> None:
        fetch_jars(folder, SHELL_JARS, LOGGER, UNWANTED_GROUPS)

    return install_once("sqoop2-shell", f"{SHELL_JARS}{LOGGER}", install) / "lib" / "*"


def shell_command(home: Path) -> list[str]:
    """Add a script, or run it on a terminal. It obeys SQOOP2_HOST and SQOOP2_PORT."""
    # It looks for .sqoop2rc there, and leaves its history and preferences.
    places = [f"-Duser.home={home}", f"-Djava.util.prefs.userRoot={home}"]
    options = [*QUICK_START, "-Dfile.encoding=UTF-8", *places]
    return [*java([client_classpath()], None, options), "org.apache.sqoop.shell.SqoopShell"]


def _install_server(folder: Path) -> None:
    fetch_jars(folder, SERVER_JARS, [*DRIVERS, *LOGGER], UNWANTED_GROUPS)
    lib = folder / "lib"
    for older_than_jettys in lib.glob("servlet-api-*.jar"):
        older_than_jettys.unlink()
    # Local MapReduce keeps the first job's class loaders, which may lack this connector's jars.
    with zipfile.ZipFile(next(lib.glob("sqoop-connector-hdfs-*.jar"))) as connector:
        for name in connector.namelist():
            if name.startswith(("lib/parquet-", "lib/fastutil-")):
                connector.extract(name, folder)
    run([java8() / "bin" / "javac", "-proc:none", "-cp", lib / "*", "-d", folder, LAUNCHER])


def _configure(folder: Path, port: int) -> None:
    sqoop = "org.apache.sqoop"
    settings = {
        "jetty.port": port,
        "log4j.rootLogger": "WARN,out",
        "log4j.appender.out": "org.apache.log4j.ConsoleAppender",
        "log4j.appender.out.layout": "org.apache.log4j.SimpleLayout",
        "repository.provider": f"{sqoop}.repository.JdbcRepositoryProvider",
        "repository.schema.immutable": "false",
        "repository.jdbc.handler": f"{sqoop}.repository.derby.DerbyRepositoryHandler",
        "repository.jdbc.driver": "org.apache.derby.jdbc.EmbeddedDriver",
        "repository.jdbc.url": "jdbc:derby:memory:sqoop;create=true",
        "repository.jdbc.user": "sa",
        "repository.jdbc.transaction.isolation": "READ_COMMITTED",
        "repository.jdbc.maximum.connections": 10,
        "submission.engine": f"{sqoop}.submission.mapreduce.MapreduceSubmissionEngine",
        "submission.engine.mapreduce.configuration.directory": folder,
        "execution.engine": f"{sqoop}.execution.mapreduce.MapreduceExecutionEngine",
    }
    lines = [f"{sqoop}.{name}={value}\n" for name, value in settings.items()]
    (folder / "sqoop.properties").write_text("".join(lines))
    provider = f"sqoop.config.provider={sqoop}.core.PropertiesConfigurationProvider\n"
    (folder / "sqoop_bootstrap.properties").write_text(provider)
    jobs = {
        "mapreduce.jobtracker.address": "local",
        "mapreduce.jobtracker.staging.root.dir": folder / "tmp" / "staging",
        "mapreduce.client.completion.pollinterval": 100,
        "hadoop.tmp.dir": folder / "tmp",
    }
    write_site(folder / "mapred-site.xml", jobs)


@dataclass
class Sqoop2:
    """A start returns only once the run has ended. Only the log tells why one failed."""

    port: int
    log: Path

    @property
    def url(self) -> str:
        return f"http://localhost:{self.port}/sqoop/"


@shared
def sqoop2(folder: Path) -> Sqoop2:
    recipe = f"{SERVER_JARS}{DRIVERS}{LOGGER}{LAUNCHER.read_text()}"
    installed = install_once("sqoop2-server", recipe, _install_server)
    # Its tasks open the connectors' jars by their bare names.
    for jar in (installed / "lib").glob("sqoop-*.jar"):
        (folder / jar.name).symlink_to(jar)
    [port] = free_ports(1)
    _configure(folder, port)
    options = ["-XX:+UseSerialGC", "-Xverify:none", f"-Dsqoop.config.dir={folder}"]
    command = java([folder, installed, installed / "lib" / "*"], None, options)
    Daemon(folder, "sqoop2", [*command, LAUNCHER.stem], [port]).start()
    server = Sqoop2(port, folder / "sqoop2.log")
    wait_until(lambda: web_page(f"{server.url}version") is not None)
    return server
