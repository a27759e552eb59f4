"""The oldest servers that Ladle takes, and those before. `./dev test --oldest` tests far more."""

import contextlib

import databases
import pytest
from thorough import scale
from workbench import Bench

from devtools import servers


@pytest.fixture
def bench_on(ladle, monkeypatch):
    """Starts a server of its own."""
    with contextlib.ExitStack() as cleanup:

        def start(kind, name, *settings):
            databases.require(kind)
            server = cleanup.enter_context(servers.private(name, *settings))
            monkeypatch.setenv(servers.port_variable(kind), str(server.port))
            database = databases.create(kind, None)
            cleanup.callback(database.connection.close)
            return Bench(ladle, database)

        yield start


@pytest.mark.parametrize("kind", ["postgres", "mysql"])
def test_the_oldest_server_is_loaded_changed_read_and_copied(ladle, bench_on, kind):
    bench = bench_on(kind, f"oldest_{kind}")
    assert bench.database.is_before(postgres=(11,), mysql=(8,))
    bench.create("id INTEGER PRIMARY KEY, name VARCHAR(20), seen {timestamp}")
    lines = [f"{id},é{id},2020-01-02 03:04:05.6" for id in range(3000)]
    bench.export("\n".join(lines[:2000]).replace("é1", "old") + "\n")
    bench.export("\n".join(lines) + "\n", "--update-key", "id", "--update-mode", "allowinsert")
    assert bench.imported("-m", 3) == sorted(lines)
    assert bench.part_sizes() == [1000] * 3

    side = bench.database.side
    ladle("copy", side, side, "--table", "t", "--to-table", "u")
    assert bench.rows("SELECT * FROM u ORDER BY 1") == bench.table()


def test_an_older_mysql_is_refused(ladle, bench_on):
    # None can be installed, but MariaDB takes any number for its own.
    bench = bench_on("mariadb", "mariadb", "--version=5.6.51")
    message = ladle.fails("list-tables", *bench.flags)
    assert "version is 5.6.51, and Ladle needs MySQL 5.7 or MariaDB 10.2, or later" in message


@pytest.mark.skipif(scale(True, False), reason="it installs one more server")
def test_an_older_postgresql_is_refused(ladle, bench_on):
    bench = bench_on("postgres", "refused_postgres")
    assert "PostgreSQL 9.6, and Ladle needs 10 or later" in ladle.fails("list-tables", *bench.flags)
