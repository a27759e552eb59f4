"""What an earlier release stored opens whole.

Each folder of released/ is a dump of a home in which that release made a partitioned table, and
saved and ran a job with a password. From format 2 on there are also a view, a macro, a table with
buckets and constraints, a token, and a Sqoop 2 job that has run and has a schedule.
From format 3 on, there is a failed import with one split kept for --resume.
"""

import contextlib
import json
import sqlite3
from pathlib import Path

import pytest

RELEASED = sorted(Path(__file__).with_name("released").iterdir())
since_format_2 = pytest.mark.parametrize("old_home", RELEASED[1:], indirect=True)
since_format_3 = pytest.mark.parametrize("old_home", RELEASED[2:], indirect=True)


@pytest.fixture(autouse=True, params=RELEASED, ids=lambda folder: folder.name)
def old_home(request, ladle):
    ladle.write("/user/hive/warehouse/shop.db/visits/day=2024-03-01/000000_0", "x,1.50,p\x02q\n")
    ladle.write("t/part-m-00000", "1,a\n2,b\n")
    with contextlib.closing(sqlite3.connect(ladle.home / "ladle.db")) as store:
        store.executescript((request.param / "store.sql").read_text())
    key = ladle.home / "secret.key"
    key.write_bytes((request.param / "made-up.key").read_bytes())
    key.chmod(0o600)
    return request.param


def test_the_catalog_keeps_its_tables(ladle):
    printed = ladle("hive", "-e", "select * from shop.visits; describe shop.visits").stdout
    assert printed.startswith('x\t1.50\t["p","q"]\t2024-03-01\n')
    assert "where" in printed


@pytest.fixture
def third_row(ladle):
    with contextlib.closing(sqlite3.connect(ladle.folder / "shop.db")) as shop:
        shop.executescript(
            "CREATE TABLE t (id integer PRIMARY KEY, note text);"
            "INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')"
        )


def test_a_saved_job_goes_on_from_its_last_value(ladle, third_row):
    ladle("job", "--exec", "nightly")
    assert ladle.text("t") == "1,a\n2,b\n3,c\n"


def test_the_history_keeps_its_runs(ladle):
    assert "\tsucceeded\t2\t8\tnightly\timport\t" in ladle("history").stdout


@since_format_2
def test_the_catalog_keeps_its_views_macros_buckets_and_defaults(ladle):
    script = (
        "select twice(price) from prices; insert into people (id) values (1); from people select *"
    )
    assert ladle("hive", "--database", "shop", "-e", script).stdout == "3.00\n1\tnone\n"
    assert len(list(ladle.path("/user/hive/warehouse/shop.db/people").glob("0*"))) == 2


@since_format_2
def test_the_server_keeps_its_tokens_jobs_and_schedules(ladle, old_home, third_row, server_with):
    server = server_with()
    token = (old_home / "made-up.token").read_text().strip()
    job = server("GET", "/api/job?kind=sqoop2&name=newer", token=token)
    assert (job["schedule"]["cron"], job["schedule"]["retries"]) == ("30 2 * * *", 3)
    assert [(run["outcome"], run["rows"]) for run in job["runs"]] == [("succeeded", 2)]
    ladle("server", "exec", "newer")
    assert [file.read_text() for file in ladle.path("/newer").iterdir()] == ["3,'c'\n"]


@since_format_3
def test_a_run_keeps_its_transfers(ladle):
    (transfer,) = json.loads(ladle("runs", "1", "--json").stdout)["transfers"]
    assert transfer["watermark"] == {"column": "id", "before": None, "after": "2"}


@since_format_3
def test_what_was_kept_for_resuming_is_listed_and_can_be_discarded(ladle):
    with contextlib.closing(sqlite3.connect(ladle.home / "ladle.db")) as store, store:
        store.execute("UPDATE resumable SET touched_at = unixepoch()")  # Or it is too old.
    assert "ladle:/user/etl/long" in ladle("resumable").stdout
    ladle("resumable", "--discard")
    assert "long" not in ladle("resumable").stdout
