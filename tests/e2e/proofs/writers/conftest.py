import concurrent.futures
import contextlib
import random
import sqlite3
import threading

import psycopg
import pymysql
import pytest
from sample_tables import eventually

MYSQL_CONFLICTS = (1205, 1213)


def is_conflict(error):
    if isinstance(error, pymysql.Error):
        return error.args[0] in MYSQL_CONFLICTS
    return isinstance(error, psycopg.errors.DeadlockDetected | sqlite3.OperationalError)


class Clients:
    """Each has a connection, on which it does its work again and again."""

    def __init__(self, database, works):
        self.commits = 0
        self.done = threading.Event()
        self.pool = concurrent.futures.ThreadPoolExecutor(len(works))
        self.futures = [
            self.pool.submit(self.run, database, work, seed) for seed, work in enumerate(works)
        ]

    def run(self, database, work, seed):
        draw = random.Random(seed)
        with contextlib.closing(database.connect()) as connection:
            cursor = connection.cursor()
            while not self.done.wait(0.005):
                try:
                    cursor.execute("BEGIN IMMEDIATE" if database.kind == "sqlite" else "BEGIN")
                    work(cursor, draw)
                    cursor.execute("ROLLBACK" if draw.random() < 0.1 else "COMMIT")
                    self.commits += 1
                except Exception as error:
                    if not is_conflict(error):
                        raise
                    connection.rollback()

    def wait_for_news(self):
        wanted = self.commits + 5
        eventually(lambda: self.commits > wanted or any(each.done() for each in self.futures))

    def stop(self):
        self.done.set()
        self.pool.shutdown()
        for future in self.futures:
            future.result()


@pytest.fixture
def clients_of(database_on):
    with contextlib.ExitStack() as cleanup:

        def start(database, *works):
            if database.kind == "sqlite":
                database.execute("PRAGMA journal_mode = WAL")
            clients = Clients(database, works)
            cleanup.callback(clients.stop)
            return clients

        yield start
