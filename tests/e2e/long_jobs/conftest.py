import contextlib
import sqlite3

import pytest
from tcp_proxy import TcpProxy, stall
from workbench import Bench

ROWS = 8000
MYSQL_PLAIN = "useSSL=false&allowPublicKeyRetrieval=true"


class LongJob(Bench):
    """Table t, whose import with --resume has eight splits, behind a proxy."""

    def __init__(self, ladle, database, proxy=None):
        super().__init__(ladle, database)
        self.proxy = proxy
        self.range_query = b"COPY (SELECT" if self.family == "postgres" else b"SELECT `id`, `v`"
        if proxy:
            plain = "sslmode=disable" if self.family == "postgres" else MYSQL_PLAIN
            self.url = database.url.replace(f":{database.port}/", f":{proxy.port}/")
            self.flags = ["--connect", f"{self.url}?{plain}", *database.flags()[2:]]

    def fill(self, name="t", key="PRIMARY KEY", rows=ROWS):
        digits = " UNION ALL ".join(f"SELECT {digit} AS d" for digit in range(10))
        number = " + ".join(f"d{place}.d * {10**place}" for place in range(4))
        tables = ", ".join(f"({digits}) AS d{place}" for place in range(4))
        self.create(f"id INT {key}, v VARCHAR(40)", name=name)
        self.execute(
            f"INSERT INTO {name} SELECT {number} + 1, 'old' FROM {tables} "
            f"WHERE {number} < {rows} ORDER BY 1"
        )

    def command(self, *flags, target="out"):
        usual = [
            word for pair in (("--table", "t"), ("-m", 2)) if pair[0] not in flags for word in pair
        ]
        return ["import", *self.flags, "--target-dir", target, *usual, *flags]

    def receipts(self):
        if not (self.ladle.home / "ladle.db").exists():
            return 0
        with contextlib.suppress(sqlite3.OperationalError), self.store() as store:
            return store.execute("SELECT count(*) FROM resumable_receipts").fetchone()[0]
        return 0

    def store(self):
        connection = sqlite3.connect(self.ladle.home / "ladle.db", isolation_level=None)
        return contextlib.closing(connection)

    def stalled(self, command, after, receipts=None):
        """Starts a command, whose readers hang once they have asked for so many ranges."""
        fault = self.proxy.always(stall, pattern=self.range_query, skip=after)
        process = self.ladle.start(*command)
        wanted = after if receipts is None else receipts
        self.wait_until(lambda: fault.struck.is_set() and self.receipts() == wanted, process)
        self.stall = fault
        return process

    def killed(self, command, after=5, receipts=None):
        process = self.stalled(command, after, receipts)
        process.kill()
        process.communicate()
        self.mend()

    def mend(self):
        self.proxy.faults.clear()
        # Their transactions would hold the table.
        for link in self.proxy.links:
            with contextlib.suppress(OSError, AttributeError):
                link.server.shutdown(2)

    def lines(self, directory="out"):
        lines = [line.split(",") for line in self.ladle.text(directory).splitlines()]
        return sorted((int(key) if key != "null" else -99, *rest) for key, *rest in lines)

    def staging(self):
        return list(self.ladle.folder.rglob(".ladle-staging-*"))


@pytest.fixture
def job_on(ladle, database_on):
    with contextlib.ExitStack() as cleanup:

        def create(kind):
            database = database_on(kind)
            proxy = None if kind == "sqlite" else cleanup.enter_context(TcpProxy(database.port))
            return LongJob(ladle, database, proxy)

        yield create


@pytest.fixture
def pg(job_on):
    return job_on("postgres")


@pytest.fixture(params=["postgres", "mysql", "mariadb"])
def job(request, job_on):
    return job_on(request.param)
