"""While clients move money, change keys and hold transactions open, each read has the same total.

Money moves within and between two tables, so only both together keep it.
"""

import contextlib
import shutil
import sqlite3
import time

import pyarrow.parquet
import pytest
from thorough import scale

ACCOUNTS = scale(3000, 20_000)  # MySQL reads up to 1,000 rows on one connection.
BALANCE = 100
KINDS = ["postgres", "mysql", "mariadb", "sqlite", "odbc_postgres", "odbc_mariadb", "odbc_sqlite"]


def pay(cursor, draw, tables=("accounts", "accounts"), pause=0):
    amount = draw.randint(1, 50)
    owners = sorted(draw.sample(range(ACCOUNTS), 2))
    for table, owner, change in zip(tables, owners, (-amount, amount), strict=True):
        cursor.execute(f"UPDATE {table} SET balance = balance + {change} WHERE owner = {owner}")
        time.sleep(pause)


def pay_slowly(cursor, draw):
    pay(cursor, draw, pause=0.05)


def save(cursor, draw):
    pay(cursor, draw, ("accounts", "savings"))


def change_key(cursor, draw):
    """To the far end of the keys, or past it."""
    owner = draw.randrange(ACCOUNTS)
    key = draw.randint(-2, 2) * ACCOUNTS + owner
    cursor.execute(f"UPDATE accounts SET id = {key} WHERE owner = {owner}")


def open_bank(database):
    for table in ("accounts", "savings"):
        database.execute(
            f"CREATE TABLE {table} (id INTEGER PRIMARY KEY, owner INTEGER UNIQUE, balance INTEGER)"
        )
        database.insert(table, [(owner, owner, BALANCE) for owner in range(ACCOUNTS)])


def rows_of(text, separator=","):
    return [tuple(map(int, line.split(separator))) for line in text.splitlines()]


def importing(*flags):
    def read(ladle, database):
        source = [] if "--query" in flags else ["--table", "accounts"]
        ladle(
            "import",
            *database.flags(),
            *source,
            "--target-dir",
            "out",
            "--delete-target-dir",
            *flags,
        )
        if "--as-parquetfile" not in flags:
            return rows_of(ladle.text("out"))
        parts = map(pyarrow.parquet.read_table, ladle.data_files("out"))
        return [tuple(row.values()) for part in parts for row in part.to_pylist()]

    return read


def into_hive(ladle, database):
    ladle("import", *database.flags(), "--table", "accounts", "--hive-import", "--hive-overwrite")
    return rows_of(ladle("hive", "-e", "SELECT * FROM accounts").stdout, "\t")


def copied(ladle, database, *tables):
    flags = ["--table", ",".join(tables), "--mode", "replace"]
    ladle("copy", database.side, "sqlite:copy.db", *flags)
    with contextlib.closing(sqlite3.connect(ladle.folder / "copy.db")) as copy:
        return [row for table in tables for row in copy.execute(f"SELECT * FROM {table}")]


def all_tables(ladle, database):
    shutil.rmtree(ladle.path("all"), ignore_errors=True)
    ladle("import-all-tables", *database.flags(), "--warehouse-dir", "all")
    return rows_of(ladle.text("all/accounts") + ladle.text("all/savings"))


ONE_TABLE = {
    "text": importing(),
    "by a changing column": importing("--split-by", "balance", "-m", 7),
    "parquet": importing("--as-parquetfile", "--split-by", "id"),
    "query": importing("--query", "SELECT * FROM accounts WHERE $CONDITIONS", "--split-by", "id"),
    "resumable": importing("--resume"),
    "hive": into_hive,
    "copy": lambda ladle, database: copied(ladle, database, "accounts"),
}
BOTH_TABLES = {
    "import-all-tables": all_tables,
    "copy": lambda ladle, database: copied(ladle, database, "accounts", "savings"),
}


def check_reads(ladle, database, clients, routes, tables):
    states = set()
    reads = [*routes.items()] * scale(1, 10)
    for route, read in reads:
        clients.wait_for_news()
        rows = read(ladle, database)
        assert sorted(owner for _, owner, _ in rows) == sorted([*range(ACCOUNTS)] * tables), route
        assert sum(balance for _, _, balance in rows) == tables * ACCOUNTS * BALANCE, route
        states.add(hash(frozenset(rows)))
    assert len(states) > len(reads) // 2, "the clients were not at work"


@pytest.mark.parametrize("kind", scale(KINDS[:2], KINDS))
def test_a_table_is_read_at_one_moment(ladle, database_on, clients_of, kind):
    database = database_on(kind)
    open_bank(database)
    clients = clients_of(database, pay, pay_slowly, change_key)
    check_reads(ladle, database, clients, ONE_TABLE, tables=1)


@pytest.mark.parametrize("kind", scale(KINDS[:2], KINDS))
def test_several_tables_are_read_at_one_moment(ladle, database_on, clients_of, kind):
    database = database_on(kind)
    open_bank(database)
    clients = clients_of(database, save, pay_slowly, change_key)
    check_reads(ladle, database, clients, BOTH_TABLES, tables=2)
