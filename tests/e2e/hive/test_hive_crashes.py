"""Each statement is all or nothing, whatever stops it and whatever runs beside it."""

import contextlib
import fcntl
import re
import resource
import signal
import sqlite3
from pathlib import Path

import pytest

ENDLESS = "select sum(hash(a.n, b.n, c.n)) from many a, many b, many c"
CHANGES = {
    "insert overwrite table t values (7, 1), (8, 3)": ["7\t1", "2\t2", "8\t3"],
    "insert into t values (7, 1), (8, 3)": ["1\t1", "7\t1", "2\t2", "8\t3"],
    "load data inpath '/in' overwrite into table t partition (k=3)": ["1\t1", "2\t2", "9\t3"],
}
OLD = ["1\t1", "2\t2"]


@pytest.fixture(autouse=True)
def _tables(hive, ladle):
    ladle.write("/in/a", "9\n")
    hive.write("many/a", "".join(f"{n}\n" for n in range(300_000)))
    hive("create table many (n int); create table t (a bigint) partitioned by (k int)")
    hive("insert into t values (1, 1), (2, 2)")


def kill(process):
    process.kill()
    process.communicate()


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_in_a_long_query_leaves_the_old_rows(hive, ladle, how):
    process = hive.start(f"insert overwrite table t partition (k=1) {ENDLESS}; drop table t")
    hive.wait_until(hive.staged, process)
    process.send_signal(how)
    message = process.communicate(timeout=120)[1]
    if how != signal.SIGKILL:
        assert (process.returncode, "interrupted" in message) == (130, True)
    assert hive("select * from t") == OLD
    assert hive.staged() == list(ladle.home.glob("spill/*/*")) == []


@pytest.mark.parametrize("statement", CHANGES)
def test_a_kill_before_the_commit_leaves_the_old_rows(hive, ladle, statement):
    before = hive.files("/")
    with (ladle.home / "locks/commit").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_SH)
        process = hive.start(statement)
        hive.wait_until(hive.staged, process)
        kill(process)
    assert hive("select * from t") == OLD
    assert (hive.files("/"), hive.staged()) == (before, [])


def test_ctrl_c_in_a_commit_lets_it_finish_and_ends_the_script(hive, ladle):
    with (ladle.home / "locks/commit").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_SH)
        process = hive.start("truncate table t; drop table t")
        waiting = re.compile(rf"-> FLOCK +\w+ +WRITE +{process.pid} ")
        hive.wait_until(lambda: waiting.search(Path("/proc/locks").read_text()), process)
        threads = Path(f"/proc/{process.pid}/task")
        before = len(list(threads.iterdir()))
        process.send_signal(signal.SIGINT)
        # The thread that waits for a signal ends once it has passed one on.
        hive.wait_until(lambda: len(list(threads.iterdir())) < before, process)
    assert "after the statement was complete" in process.communicate()[1]
    assert process.returncode == 130
    assert hive("select count(*) from t") == ["0"]


def kill_before_the_catalog(hive, statement, directory):
    with contextlib.closing(sqlite3.connect(hive.ladle.home / "ladle.db")) as store:
        store.execute(
            "CREATE TRIGGER stall BEFORE INSERT ON hive_partitions BEGIN "
            "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) "
            "SELECT max(n) FROM r; END"
        )
        process = hive.start(statement)
        hive.wait_until((hive.root / directory).exists, process)
        kill(process)
        store.execute("DROP TRIGGER stall")


@pytest.mark.parametrize(("statement", "rows"), CHANGES.items())
def test_a_kill_between_the_files_and_the_catalog_gives_the_new_rows(hive, statement, rows):
    kill_before_the_catalog(hive, statement, "t/k=3")
    assert hive("select * from t") == rows
    assert hive.staged() == []


def test_a_killed_move_is_completed(hive):
    hive("create table u like t")
    kill_before_the_catalog(hive, "alter table u exchange partition (k=1) with table t", "u/k=1")
    assert hive("select * from u; show partitions t") == ["1\t1", "k=2"]
    kill_before_the_catalog(
        hive, "alter table t partition (k=2) rename to partition (k=3)", "t/k=3"
    )
    assert hive("select * from t") == ["2\t3"]
    kill_before_the_catalog(hive, "alter table t rename to v", "v")
    assert hive("select * from v; show tables") == ["2\t3", "many", "u", "v"]


def test_a_killed_concatenation_leaves_the_files(hive, ladle):
    hive("create table o (a int) stored as orc; insert into o values (1); insert into o values (2)")
    before = hive.files("o")
    with (ladle.home / "locks/commit").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_SH)
        process = hive.start("alter table o concatenate")
        hive.wait_until(hive.staged, process)
        kill(process)
    assert (hive("select sum(a) from o"), hive.files("o"), hive.staged()) == (["3"], before, [])


@contextlib.contextmanager
def files_limited_to(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize(
    ("statement", "code"),
    [
        ("insert overwrite table t select n, n div 200000 from many", 2),
        ("create table u stored as parquet as select n from many", 2),
        (
            "load data local inpath 'home/fs/*/*/*/many' into table t partition (k=1)",
            1,
        ),
    ],
)
def test_a_write_that_finds_no_room_changes_nothing(hive, statement, code):
    with files_limited_to(1_000_000):
        assert "cannot write" in hive.fails(statement, code=code)
    assert hive("select * from t; show tables") == [*OLD, "many", "t"]
