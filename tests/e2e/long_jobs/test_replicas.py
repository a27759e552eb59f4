"""Imports from real replicas, by a user who has only SELECT."""

import contextlib
import re
import shutil
import threading
import time

import databases
import pytest
from tcp_proxy import TcpProxy
from workbench import Bench

from devtools import servers
from devtools.processes import run


def await_true(condition):
    while not condition():
        time.sleep(0.01)


@contextlib.contextmanager
def database_at(kind, port):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(servers.port_variable(kind), str(port))
        database = databases.create(kind, None)
    yield database
    database.drop()


class Pair(Bench):
    """Statements go to the primary, and imports read the replica."""

    def __init__(self, ladle, primary, port):
        super().__init__(ladle, primary)
        self.replica = type(primary).__new__(type(primary))
        self.replica.port = self.port = port
        self.replica.connection = self.replica.connect_to(primary.system_database)
        self.flags = self.flags_at(port)

    def flags_at(self, port, parameters=""):
        url = self.database.url.replace(f":{self.database.port}/", f":{port}/")
        return ["--connect", url + parameters, "--username", "reader", "--password", "reader"]

    def pull(self, *flags, wait=60):
        patience = ["-D", f"ladle.incremental.wait.seconds={wait}"]
        return ["import", *patience, *self.flags, "--table", "t", "--target-dir", "out", *flags]

    def ids(self, directory="out"):
        return sorted(int(line.split(",")[0]) for line in self.ladle.text(directory).splitlines())


class Standby(Pair):
    def catch_up(self):
        ((end,),) = self.rows("SELECT pg_current_wal_flush_lsn()::text")
        await_true(lambda: self.replica.rows(f"SELECT pg_last_wal_replay_lsn() >= '{end}'")[0][0])

    @contextlib.contextmanager
    def lagging(self):
        self.replica.execute("SELECT pg_wal_replay_pause()")
        state = "SELECT pg_get_wal_replay_pause_state()"
        await_true(lambda: self.replica.rows(state) == [("paused",)])
        try:
            yield
        finally:
            self.replica.execute("SELECT pg_wal_replay_resume()")
        self.catch_up()


class Replica(Pair):
    def catch_up(self):
        file, position, *_ = self.rows("SHOW BINARY LOG STATUS")[0]
        assert self.replica.rows(f"SELECT SOURCE_POS_WAIT('{file}', {position})") != [(None,)]

    @contextlib.contextmanager
    def lagging(self):
        self.replica.execute("STOP REPLICA SQL_THREAD")
        try:
            yield
        finally:
            self.replica.execute("START REPLICA SQL_THREAD")
        self.catch_up()


@contextlib.contextmanager
def standby_of(ladle):
    with (
        servers.private("postgres") as primary,
        servers.private("postgres") as standby,
        database_at("postgres", primary.port) as database,
    ):
        database.execute(
            "CREATE USER reader PASSWORD 'reader'",
            "ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO reader",
            "ALTER SYSTEM SET max_standby_streaming_delay = '1s'",
        )
        standby.crash()
        shutil.rmtree(standby.folder / "data")
        source = f"postgresql://ladle:ladle@127.0.0.1:{primary.port}"
        backup = [servers.postgres_programs() / "pg_basebackup", "-d", source, "-D", "data"]
        run([*backup, "-RN", "-c", "fast"], standby.folder, standby.launch.user)
        standby.start()
        yield Standby(ladle, database, standby.port)


@contextlib.contextmanager
def replica_of(ladle):
    port = databases.port_of("mysql_stock")
    with servers.private("mysql_stock") as server, database_at("mysql_stock", port) as database:
        pair = Replica(ladle, database, server.port)
        file, position, *_ = database.rows("SHOW BINARY LOG STATUS")[0]
        pair.replica.execute(
            f"CREATE DATABASE {database.name}",
            "CREATE USER reader IDENTIFIED BY 'reader'",
            f"GRANT SELECT ON {database.name}.* TO reader",
            f"SET GLOBAL server_id = {server.port}, GLOBAL super_read_only = ON",
            f"CHANGE REPLICATION FILTER REPLICATE_WILD_DO_TABLE = ('{database.name}.%')",
            f"CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_PORT = {port}, "
            "SOURCE_USER = 'ladle', SOURCE_PASSWORD = 'ladle', GET_SOURCE_PUBLIC_KEY = 1, "
            f"SOURCE_LOG_FILE = '{file}', SOURCE_LOG_POS = {position}",
            "START REPLICA",
        )
        yield pair


def reads_tables(pair):
    pair.create("id INT PRIMARY KEY, v TEXT", [(key, "v" * 99) for key in range(1, 3001)])
    pair.catch_up()
    everything = list(range(1, 3001))
    pair.ladle("import-all-tables", *pair.flags, "--warehouse-dir", "all", "--resume")
    pair.ladle(*pair.pull("--incremental", "append", "--check-column", "id"))
    assert pair.ids("all/t") == pair.ids() == everything
    assert len(pair.imported("--validate")) == 3000
    assert len(pair.imported("--query", "SELECT * FROM t WHERE $CONDITIONS", "-m", 1)) == 3000


def loses_no_rows_to_lag(pair):
    for number, flags in enumerate([["--append"], ["--merge-key", "id"]]):
        pair.execute("DROP TABLE IF EXISTS t")
        stamp = "TIMESTAMP(0)" if pair.family == "postgres" else "DATETIME"
        pair.create(f"id INT PRIMARY KEY, at {stamp}")
        ago = (
            "now() - interval '{} minute'"
            if pair.family == "postgres"
            else "now() - interval {} minute"
        )
        pair.execute(f"INSERT INTO t VALUES (1, {ago.format(200)}), (2, {ago.format(190)})")
        pair.catch_up()
        increment = ["--incremental", "lastmodified", "--check-column", "at", *flags]
        pair.ladle("job", "--create", number, "--", *pair.pull(*increment))
        with pair.lagging():
            # As if the replica were three hours behind, and had stopped within a second.
            pair.execute(
                "INSERT INTO t SELECT 3, at FROM t WHERE id = 2",
                f"INSERT INTO t VALUES (4, {ago.format(180)})",
            )
            pair.ladle("job", "--exec", number)
        pair.ladle("job", "--exec", number)
        pair.ladle("job", "--exec", number)
        assert pair.ids() == [1, 2, 3, 4]
        pair.ladle("fs", "-rm", "-r", "out")


def waits_for_the_primary(pair):
    pair.create("id SERIAL PRIMARY KEY")
    append = ["--incremental", "append", "--check-column", "id"]
    with pair.database.connect() as first, pair.database.connect() as second:
        # The one that stays open has the later transaction id, and the lower key.
        first.execute("BEGIN; SELECT txid_current()")
        second.execute("BEGIN; INSERT INTO t DEFAULT VALUES")
        first.execute("INSERT INTO t DEFAULT VALUES; COMMIT")
        pair.catch_up()
        assert "still open on the primary" in pair.ladle.fails(*pair.pull(*append, wait=0))
        second.execute("COMMIT")
    pair.ladle(*pair.pull(*append))
    assert pair.ids() == [1, 2]


def says_what_it_cannot_see(pair):
    pair.create("id INT PRIMARY KEY", [(1,)])
    pair.catch_up()
    log = pair.ladle(*pair.pull("--incremental", "append", "--check-column", "id")).stderr
    assert "cannot see the transactions that are open on its source" in log


def outlasts_a_conflict_with_recovery(pair):
    pair.create("id INT PRIMARY KEY, v TEXT", [(key, "old" * 33) for key in range(1, 3001)])
    pair.catch_up()
    once, replayed = threading.Lock(), threading.Event()
    waiting = "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'RecoveryConflictSnapshot'"

    def remove_old_rows(_):
        if once.acquire(blocking=False):
            pair.execute(
                "DELETE FROM t WHERE id = 3000", "VACUUM (TRUNCATE off) t", "SELECT txid_current()"
            )
            await_true(lambda: pair.replica.rows(waiting))

    # Only the exporter is listed for cancelling, and by then it has nothing more to say.
    def read_late(piece):
        if piece.link is proxy.links[1] and not replayed.is_set():
            pair.catch_up()
            replayed.set()

    with TcpProxy(pair.port) as proxy:
        proxy.once(remove_old_rows, pattern=b"SET TRANSACTION SNAPSHOT")
        proxy.always(read_late, pattern=b"COPY (")
        pair.flags, flags = pair.flags_at(proxy.port, "?sslmode=disable"), pair.flags
        lines = pair.imported("-m", 2)
        pair.flags = flags
    assert re.search("started over: .*hot_standby_feedback", pair.log)
    assert lines == sorted(f"{key},{'old' * 33}" for key in range(1, 3000))


def check(pair, *promises):
    """The servers are slow to set up, so one test has all their promises."""
    for promise in promises:
        promise(pair)
        pair.execute("DROP TABLE t")
        shutil.rmtree(pair.ladle.home)


def test_a_postgres_standby_gives_every_row(ladle):
    with standby_of(ladle) as pair:
        check(
            pair,
            reads_tables,
            loses_no_rows_to_lag,
            waits_for_the_primary,
            outlasts_a_conflict_with_recovery,
        )


def test_a_mysql_replica_gives_every_row(ladle):
    with replica_of(ladle) as pair:
        check(pair, reads_tables, loses_no_rows_to_lag, says_what_it_cannot_see)
