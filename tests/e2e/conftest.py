import contextlib
import uuid

import cluster
import databases
import hbase_tables
import odbc_databases
import pytest
from ladle_server import Server
from program import Ladle


@pytest.fixture
def ladle(tmp_path):
    return Ladle(tmp_path)


@pytest.fixture
def server_with(ladle):
    """Starts Ladle's server in the home of `ladle`, with the flags that it is given."""
    with contextlib.ExitStack() as cleanup:

        def start(*flags, env=None):
            server = Server(ladle, *flags, env=env)
            cleanup.callback(lambda: server.process.poll() is not None or server.stop())
            return server

        yield start


@pytest.fixture
def server(server_with):
    return server_with()


@pytest.fixture
def database_on(tmp_path):
    """Makes a scratch database of a kind: postgres, mysql, mariadb, sqlite, odbc_sqlite, ..."""
    with contextlib.ExitStack() as cleanup:

        def create(kind):
            maker = odbc_databases if kind.startswith("odbc_") else databases
            database = maker.create(kind, tmp_path)
            cleanup.callback(database.drop)
            return database

        yield create


@pytest.fixture
def postgres(database_on):
    return database_on("postgres")


@pytest.fixture
def sqlite(database_on):
    return database_on("sqlite")


@pytest.fixture(params=["mysql", "mariadb"])
def mysql(request, database_on):
    return database_on(request.param)


@pytest.fixture(params=["sqlite", "postgres", "mysql", "mariadb"])
def database(request, database_on):
    return database_on(request.param)


@pytest.fixture
def hbase():
    """Drops the tables that have its prefix in their names."""
    tables = hbase_tables.Tables()
    yield tables
    tables.drop()


@pytest.fixture
def login(postgres):
    """The other flags of a user whose password is "s3cret=pass word"."""
    user = f"user_{uuid.uuid4().hex[:12]}"
    postgres.execute(
        f"CREATE USER {user} SUPERUSER PASSWORD 's3cret=pass word'", "CREATE TABLE seen ()"
    )
    yield ["--connect", postgres.url, "--username", user]
    postgres.execute(f"DROP USER {user}")


@pytest.fixture
def folder_on(ladle):
    """Makes a scratch folder on a kind of file system, and leads `ladle` to that file system."""
    with contextlib.ExitStack() as cleanup:

        def create(kind):
            folder = cluster.scratch_folder(kind, ladle)
            cleanup.callback(folder.remove)
            return folder

        yield create


@pytest.fixture(params=cluster.REMOTE_KINDS)
def remote(request, folder_on):
    return folder_on(request.param)


@pytest.fixture(params=cluster.LOCAL_KINDS + cluster.REMOTE_KINDS)
def anywhere(request, folder_on):
    return folder_on(request.param)
