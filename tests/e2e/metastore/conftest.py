import cluster
import pytest
from real_hive import SharedDatabase

from devtools.cluster import hive


@pytest.fixture
def shared(ladle):
    database = SharedDatabase(ladle, cluster.service(hive.hive))
    yield database
    database.drop()


@pytest.fixture
def pets(shared, sqlite):
    """Runs a tool of Sqoop's on the table pets."""
    sqlite.execute("CREATE TABLE pets (id INTEGER PRIMARY KEY, name TEXT)")
    sqlite.insert("pets", [(1, "a\\b"), (2, None)])

    def run(tool, *flags, table="pets", generic=(), fails=False):
        command = [tool, *generic, *sqlite.flags(), "--table", table, *flags]
        return shared.ladle.fails(*command) if fails else shared.ladle(*command).stderr

    return run
