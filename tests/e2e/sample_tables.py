"""Small tables for the tests of `copy`, and ways to look at them."""

import time


def tables(database):
    if database.kind == "sqlite":
        query = "SELECT name FROM sqlite_master WHERE type = 'table'"
    else:
        here = "current_schema()" if database.kind == "postgres" else "DATABASE()"
        query = f"SELECT table_name FROM information_schema.tables WHERE table_schema = {here}"
    return sorted(name for (name,) in database.rows(query))


def make_people(database, rows=((1, "Ann"), (2, "张伟"))):
    database.execute("CREATE TABLE people (id INTEGER PRIMARY KEY, name VARCHAR(20) NOT NULL)")
    if rows:
        database.insert("people", rows)
    return database


def people(database, table="people"):
    return database.rows(f"SELECT id, name FROM {table} ORDER BY id")


def make_many(postgres, rows=50_000):
    postgres.execute(
        "CREATE TABLE many (id INTEGER PRIMARY KEY, name TEXT NOT NULL)",
        f"INSERT INTO many SELECT n, md5(n::text) FROM generate_series(1, {rows}) AS n",
    )


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
