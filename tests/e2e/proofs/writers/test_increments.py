"""A series of incremental runs beside busy clients ends equal to the source."""

import threading
import time

import pytest
from thorough import scale

KINDS = scale(["postgres", "mysql"], ["postgres", "mysql", "mariadb", "sqlite", "odbc_postgres"])
KEYS = {"postgres": "SERIAL", "sqlite": "INTEGER"}
CLOCKS = {"postgres": "now()", "sqlite": "strftime('%Y-%m-%d %H:%M:%f', 'now')"}
STAMPS = {"postgres": "TIMESTAMPTZ", "sqlite": "TIMESTAMP"}
APPEND = ["--incremental", "append", "--check-column", "id"]
MERGE = ["--incremental", "lastmodified", "--check-column", "at", "--merge-key", "id"]
JOBS = {
    "append": [*APPEND, "--target-dir", "out"],
    "merge": [*MERGE, "--target-dir", "out"],
    "append to hive": [*APPEND, "--hive-import"],
    "merge into hive": [*MERGE, "--hive-import"],
}


@pytest.mark.parametrize("job", scale(["append", "merge into hive"], JOBS))
@pytest.mark.parametrize("kind", KINDS)
def test_the_runs_end_equal_to_the_source(ladle, database_on, clients_of, kind, job):
    database = database_on(kind)
    key = KEYS.get(database.kind, "INTEGER AUTO_INCREMENT")
    clock = CLOCKS.get(database.kind, "NOW(6)")
    stamp = STAMPS.get(database.kind, "TIMESTAMP(6) NULL")
    database.execute(f"CREATE TABLE t (id {key} PRIMARY KEY, n INTEGER, at {stamp})")
    # On MySQL nothing shows a statement that has its key and has stored no row yet.
    storing = threading.Lock()

    def add(cursor, draw):
        with storing:
            cursor.execute(f"INSERT INTO t (n, at) VALUES ({draw.randrange(1000)}, {clock})")
        time.sleep(draw.uniform(0, 0.1))

    def change(cursor, draw):
        cursor.execute(f"UPDATE t SET n = n + 1, at = {clock} WHERE id = {draw.randrange(30)}")
        time.sleep(draw.uniform(0, 0.1))

    ladle("job", "--create", "j", "--", "import", *database.flags(), "--table", "t", *JOBS[job])
    clients = clients_of(database, add, add, change if "merge" in job else add)
    for _ in range(scale(3, 20)):
        clients.wait_for_news()
        ladle("job", "--exec", "j")
    clients.stop()
    ladle("job", "--exec", "j")

    if "hive" in job:
        lines = ladle("hive", "-e", "SELECT id, n FROM t").stdout.replace("\t", ",")
    else:
        lines = ladle.text("out")
    found = sorted(tuple(map(int, line.split(",")[:2])) for line in lines.splitlines())
    assert found == database.rows("SELECT id, n FROM t ORDER BY id")
