"""A scratch database on each kind of server, reached through that server's own Python client."""

import os
import re
import sqlite3
import uuid

import psycopg
import pymysql
import pytest


def require(name):
    if name in os.environ.get("LADLE_TEST_LEFT_OUT", "").split(","):
        pytest.skip(f"{name} runs under ./dev test --all")


def port_of(server):
    require(server)
    return int(os.environ[f"LADLE_TEST_{server.upper()}_PORT"])


class Database:
    through_odbc = False

    def connect(self):
        """Another connection, in autocommit mode."""
        raise NotImplementedError

    def is_before(self, postgres=(), mysql=()):
        """Whether it is a server that is older than the version given for its kind."""
        return False

    def needs(self, feature, **first_versions):
        if self.is_before(**first_versions):
            pytest.skip(f"{feature} came with {first_versions}")

    def execute(self, *statements):
        for statement in statements:
            self.connection.cursor().execute(statement)

    def insert(self, table, rows):
        marks = ", ".join([self.mark] * len(rows[0]))
        self.execute("BEGIN")
        self.connection.cursor().executemany(f"INSERT INTO {table} VALUES ({marks})", rows)
        self.execute("COMMIT")

    def rows(self, query):
        cursor = self.connection.cursor()
        cursor.execute(query)
        return [tuple(row) for row in cursor.fetchall()]

    def flags(self, parameters=""):
        """Sqoop's flags to connect, with these URL parameters."""
        url = f"{self.url}?{parameters}" if parameters else self.url
        return ["--connect", url, "--username", "ladle", "--password", "ladle"]

    @property
    def side(self):
        """Its URL for `copy` and `verify`, with the login."""
        if self.through_odbc:
            user = "dba" if self.kind == "virtuoso" else "ladle"
            return f"{self.url};UID={user};PWD={user}"
        return self.url.removeprefix("jdbc:").replace("://", "://ladle:ladle@")


class Server(Database):
    mark = "%s"

    def __init__(self, kind):
        self.kind = kind
        self.port = port_of(kind)
        self.name = f"test_{uuid.uuid4().hex[:12]}"
        self.url = f"jdbc:{self.scheme}://127.0.0.1:{self.port}/{self.name}"
        self.administer(f"CREATE DATABASE {self.name} {self.create_options}")
        self.connection = self.connect()

    def connect(self):
        return self.connect_to(self.name)

    def is_before(self, postgres=(), mysql=()):
        [(text,)] = self.rows("SELECT version()")
        version = tuple(map(int, re.search(r"\d+(\.\d+)*", text)[0].split(".")))
        return version < (postgres if self.scheme == "postgresql" else mysql)

    def administer(self, statement):
        with self.connect_to(self.system_database) as connection:
            connection.cursor().execute(statement)

    def drop(self):
        self.connection.close()
        self.administer(f"DROP DATABASE {self.name}")


class Postgres(Server):
    scheme = "postgresql"
    system_database = "postgres"
    create_options = ""

    def drop(self):
        # There is no DROP DATABASE WITH (FORCE) before version 13.
        self.connection.close()
        self.administer(
            f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{self.name}'"
        )
        super().drop()

    def connect_to(self, name):
        address = f"postgresql://ladle:ladle@127.0.0.1:{self.port}/{name}"
        exact = "-c extra_float_digits=3"  # As by default from version 12 on.
        return psycopg.connect(address, autocommit=True, sslmode="disable", options=exact)


class MySql(Server):
    scheme = "mysql"
    system_database = "mysql"
    create_options = "CHARACTER SET utf8mb4"

    def connect_to(self, name):
        login = {"user": "ladle", "password": "ladle", "database": name}
        return pymysql.connect(
            host="127.0.0.1", port=self.port, autocommit=True, ssl_disabled=True, **login
        )


class Sqlite(Database):
    kind = "sqlite"
    mark = "?"

    def __init__(self, path):
        self.path = path
        self.url = f"jdbc:sqlite:{path}"
        self.connection = self.connect()

    def connect(self):
        return sqlite3.connect(self.path, isolation_level=None)

    def flags(self, parameters=""):
        return super().flags(parameters)[:2]

    def drop(self):
        self.connection.close()


def create(kind, folder):
    if kind == "sqlite":
        return Sqlite(folder / "database.db")
    return Postgres(kind) if kind == "postgres" else MySql(kind)
