"""Installs, starts and stops the database servers that the tests and benchmarks use.

They listen on loopback, on free ports, with the login ladle / ladle, and keep their data in a
temporary folder. Tests find them through LADLE_TEST_<NAME>_PORT.
"""

import contextlib
import json
import os
import pwd
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from devtools.cluster.daemons import FOLDER_VARIABLE, stop_daemons
from devtools.environment import CACHE, ensure_packages, install_once, locked
from devtools.processes import answers, free_ports, run, succeeds, wait_for_start

PLAIN = ["postgres", "mysql", "mysql_stock"]
NEEDS_SYSTEM_PACKAGES = ["mariadb"]
# These need them too. The first test that uses one installs or starts it.
ON_DEMAND = ["odbc", "virtuoso", "cluster", "chromium"]

POSTGRES = "18"

APT = ["apt-get", "-qq", "-o", "DPkg::Lock::Timeout=300", "-o", "APT::Sandbox::User=root"]

ODBC_DRIVERS = {
    "FreeTDS": "libtdsodbc.so",
    "MariaDB": "libmaodbc.so",
    "PostgreSQL": "psqlodbcw.so",
    "SQLite": "libsqlite3odbc.so",
    "Virtuoso": "virtodbc_r.so",
}

# While `./dev servers` runs, this holds the variables that lead to its servers.
KEPT = CACHE / "servers.json"

MYSQL_LOGIN = """
CREATE USER IF NOT EXISTS ladle@'%' IDENTIFIED BY 'ladle';
GRANT ALL ON *.* TO ladle@'%' WITH GRANT OPTION;
"""

VIRTUOSO_SETTINGS = """
[Database]
DatabaseFile = data.db
TransactionFile = data.trx
[Parameters]
ServerPort = 127.0.0.1:{port}
DisableUnixSocket = 1
CaseMode = 2
CheckpointInterval = 0
"""

type Command = list[str | Path]


@dataclass
class Launch:
    command: Command
    ping: Command
    stop_signal: signal.Signals = signal.SIGKILL
    user: str | None = None


def postgres_programs(version: str = POSTGRES) -> Path:
    # The old builds read the zones from there, but do not ask for them.
    zones = [] if version == POSTGRES else ["tzdata"]
    return ensure_packages("postgres", f"postgresql={version}", *zones) / "bin"


def mysql_programs() -> Path:
    return ensure_packages("mysql", "mysql-server=8.4", "mysql-client=8.4") / "bin"


def install_debian(packages: Sequence[str]) -> None:
    as_root = [] if os.geteuid() == 0 else ["sudo"]
    with locked("apt"):
        run([*as_root, *APT, "update"])
        run([*as_root, *APT, "install", "-y", *packages])


def _unpack_debian(folder: Path, packages: Sequence[str], libraries: Sequence[str]) -> None:
    """Installs only the libraries, so that no system service or file under /etc appears."""
    install_debian(libraries)
    folder.mkdir()
    run([*APT, "download", *packages], folder)
    for package in folder.glob("*.deb"):
        run(["dpkg", "-x", package, folder])
        package.unlink()


def _install_mariadb(folder: Path) -> None:
    packages = ["mariadb-server-core", "mariadb-server", "mariadb-client-core"]
    _unpack_debian(folder, packages, ["libaio-dev", "libnuma1", "liburing2"])


def _install_odbc(folder: Path) -> None:
    drivers = ["libsqliteodbc", "libvirtodbc0", "odbc-mariadb", "odbc-postgresql", "tdsodbc"]
    for_drivers = ["libgnutls30", "libmariadb3", "libodbcinst2", "libpq5", "libsqlite3-0"]
    for_virtuoso = ["libminizip1", "libpcre3", "libreadline8"]
    _unpack_debian(folder, [*drivers, "virtuoso-opensource-7-bin"], for_drivers + for_virtuoso)
    entries = [
        f"[{name}]\nDriver = {next(folder.rglob(file))}\n" for name, file in ODBC_DRIVERS.items()
    ]
    (folder / "odbcinst.ini").write_text("\n".join(entries))


def odbc_folder() -> Path:
    """Holds the drivers and their odbcinst.ini, and Virtuoso."""
    return install_once("odbc", f"debian {ODBC_DRIVERS}", _install_odbc)


def _make_certificates(folder: Path) -> None:
    """A private authority, ca.pem, and its certificate for the name localhost alone."""
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "30"]
    run([*request, "-subj", "/CN=Ladle tests", "-keyout", "ca.key", "-out", "ca.pem"], folder)
    signed = ["-CA", "ca.pem", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:FALSE"]
    name = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    run([*request, *signed, *name, "-keyout", "server.key", "-out", "server.pem"], folder)


def _postgres(folder: Path, port: int, *extra: str, version: str = POSTGRES) -> Launch:
    programs = postgres_programs(version)
    user = "nobody" if os.geteuid() == 0 else None
    (folder / "password").write_text("ladle")
    key = Path(shutil.copy(folder.parent / "server.key", folder))
    if user:
        for path in (folder, key):
            shutil.chown(path, user)
    layout = ["-D", "data", "-N", "-E", "UTF8", "--locale=C.UTF-8"]
    method = "md5" if float(version) < 10 else "scram-sha-256"
    login = ["-U", "ladle", "-A", method, "--pwfile=password"]
    run([programs / "initdb", *layout, *login], folder, user)
    settings = [
        f"--port={port}",
        "--listen_addresses=127.0.0.1",
        "--unix_socket_directories=",
        "--shared_buffers=2GB",
        "--max_wal_size=8GB",
        "--max_connections=300",
        "--ssl=on",
        f"--ssl_cert_file={folder.parent / 'server.pem'}",
        f"--ssl_key_file={key}",
        *extra,
    ]
    ping: Command = [programs / "pg_isready", "-h", "127.0.0.1", "-p", str(port), "-U", "ladle"]
    return Launch([programs / "postgres", "-D", "data", *settings], ping, signal.SIGQUIT, user)


def _mysql_options(folder: Path) -> list[str]:
    user = pwd.getpwuid(os.geteuid()).pw_name
    return ["--no-defaults", f"--user={user}", f"--datadir={folder / 'data'}", f"--tmpdir={folder}"]


def _mysql_launch(server: Path, folder: Path, port: int, settings: list[str]) -> Launch:
    (folder / "login.sql").write_text(MYSQL_LOGIN)
    address = [f"--port={port}", "--bind-address=127.0.0.1", f"--socket={folder / 'socket'}"]
    common = [f"--init-file={folder / 'login.sql'}", "--innodb-buffer-pool-size=2G"]
    client = ["--no-defaults", "-h127.0.0.1", f"-P{port}", "-uladle", "-pladle", "-eSELECT 1"]
    return Launch(
        [server, *_mysql_options(folder), *address, *common, *settings],
        [mysql_programs() / "mysql", *client],
    )


def _mysql_stock(folder: Path, port: int, *settings: str) -> Launch:
    """MySQL as it comes: `local_infile` is off, and the binary log is on."""
    server = mysql_programs() / "mysqld"
    run([server, *_mysql_options(folder), "--initialize-insecure"])
    return _mysql_launch(server, folder, port, ["--mysqlx=OFF", *settings])


def _mysql(folder: Path, port: int) -> Launch:
    tls = [
        f"--ssl-ca={folder.parent / 'ca.pem'}",
        f"--ssl-cert={folder.parent / 'server.pem'}",
        f"--ssl-key={folder.parent / 'server.key'}",
    ]
    loading = ["--local-infile=1", "--skip-log-bin", "--innodb-redo-log-capacity=2G"]
    return _mysql_stock(folder, port, *tls, *loading)


def _mysql_57(folder: Path, port: int, *settings: str) -> Launch:
    """Without TLS, as this build has none that is still accepted."""
    base = ensure_packages("mysql", "mysql=5.7")
    server, messages = base / "bin" / "mysqld", f"--lc-messages-dir={base / 'share' / 'mysql'}"
    run([server, *_mysql_options(folder), messages, "--initialize-insecure"])
    return _mysql_launch(server, folder, port, [messages, *settings])


def _mariadb(folder: Path, port: int) -> Launch:
    """MariaDB without TLS."""
    base = install_once("mariadb", "debian", _install_mariadb) / "usr"
    layout = [f"--basedir={base}", f"--datadir={folder / 'data'}"]
    plain = ["--skip-test-db", "--skip-name-resolve"]
    run([base / "bin" / "mariadb-install-db", "--no-defaults", *layout, *plain])
    settings = [f"--basedir={base}", "--character-set-server=utf8mb4"]
    return _mysql_launch(base / "sbin" / "mariadbd", folder, port, settings)


def _virtuoso(folder: Path, port: int) -> Launch:
    """Its login is dba / dba."""
    programs = odbc_folder() / "usr" / "bin"
    (folder / "virtuoso.ini").write_text(VIRTUOSO_SETTINGS.format(port=port))
    ping: Command = [programs / "isql-vt", f"127.0.0.1:{port}", "dba", "dba", "exec=SELECT 1"]
    return Launch([programs / "virtuoso-t", "+foreground"], ping)


PREPARE: dict[str, Callable[[Path, int], Launch]] = {
    "postgres": _postgres,
    "mysql": _mysql,
    "mysql_stock": _mysql_stock,
    "mariadb": _mariadb,
    "virtuoso": _virtuoso,
    "refused_postgres": partial(_postgres, version="9.6"),
    # It makes a checkpoint for each database that a test creates or drops.
    "oldest_postgres": lambda folder, port: _postgres(folder, port, "--fsync=off", version="10"),
    "oldest_mysql": _mysql_57,
    "oldest_mysql_stock": lambda folder, port: _mysql_57(folder, port, "--local-infile=0"),
}


class Instance:
    """One server, which can be started again on the same data."""

    def __init__(self, name: str, folder: Path, port: int) -> None:
        folder.mkdir()
        self.folder, self.port, self.launch = folder, port, PREPARE[name](folder, port)

    def start(self) -> None:
        log = self.folder / "log"
        with log.open("w") as output:
            self.process = subprocess.Popen(
                self.launch.command,
                cwd=self.folder,
                user=self.launch.user,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        try:
            wait_for_start(self.process, log, lambda: succeeds(self.launch.ping))
        except BaseException:
            self.crash()
            raise

    def crash(self) -> None:
        self.process.send_signal(self.launch.stop_signal)
        self.process.wait()


def _start(
    name: str, folder: Path, port: int, cleanup: contextlib.ExitStack, *settings: str
) -> Instance:
    instance = Instance(name, folder, port)
    instance.launch.command += settings
    instance.start()
    cleanup.callback(instance.crash)
    return instance


def _servers_folder(cleanup: contextlib.ExitStack) -> Path:
    folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="ladle-servers-")))
    folder.chmod(0o711)
    _make_certificates(folder)
    return folder


@contextlib.contextmanager
def private(name: str, *settings: str) -> Iterator[Instance]:
    """A server for a test that has to stop it."""
    with contextlib.ExitStack() as cleanup:
        yield _start(name, _servers_folder(cleanup) / name, free_ports(1)[0], cleanup, *settings)


def port_variable(name: str) -> str:
    return f"LADLE_TEST_{name.upper()}_PORT"


@contextlib.contextmanager
def _started(names: Sequence[str]) -> Iterator[dict[str, str]]:
    with contextlib.ExitStack() as cleanup:
        folder = _servers_folder(cleanup)
        ports = dict(zip(names, free_ports(len(names)), strict=True))
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda name: _start(name, folder / name, ports[name], cleanup), names))
        variables = {port_variable(name): str(port) for name, port in ports.items()}
        cleanup.callback(stop_daemons, folder)
        yield {**variables, "LADLE_TEST_CA": str(folder / "ca.pem"), FOLDER_VARIABLE: str(folder)}


@contextlib.contextmanager
def running(names: Sequence[str]) -> Iterator[dict[str, str]]:
    """Yields the variables that lead to the servers: those of `./dev servers`, or new ones."""
    kept = json.loads(KEPT.read_text()) if KEPT.exists() else {}
    if all(answers(int(kept.get(port_variable(name), 0))) for name in names):
        yield {
            key: kept[key] for key in [*map(port_variable, names), "LADLE_TEST_CA", FOLDER_VARIABLE]
        }
    else:
        with _started(names) as variables:
            yield variables


@contextlib.contextmanager
def oldest() -> Iterator[dict[str, str]]:
    """The same variables as for PLAIN, leading to the oldest versions that Ladle takes."""
    with _started([f"oldest_{name}" for name in PLAIN]) as variables:
        yield {key.replace("_OLDEST_", "_"): value for key, value in variables.items()}


def keep_running(names: Sequence[str]) -> None:
    with _started(names) as variables:
        KEPT.write_text(json.dumps(variables))
        try:
            print(
                "\n".join(f"export {key}={value}" for key, value in variables.items()), flush=True
            )
            print("`./dev test` now uses these servers. Ctrl-C stops them.", file=sys.stderr)
            signal.pause()
        finally:
            KEPT.unlink()
