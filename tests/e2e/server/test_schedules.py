import contextlib
import itertools
import sqlite3

import pytest
from ladle_server import wait_for

LEAP_DAY = "0 0 29 2 *"
JOB = "/api/job?kind=saved&name=nightly"
SCHEDULE = "/api/job/schedule?kind=saved&name=nightly"


@pytest.fixture(autouse=True)
def nightly(ladle, sqlite):
    flags = ["--table", "t", "--target-dir", "t", "--incremental", "append", "--check-column", "id"]
    ladle("job", "--create", "nightly", "--", "import", *sqlite.flags(), *flags)


def fill(sqlite):
    sqlite.execute("CREATE TABLE t (id integer PRIMARY KEY)", "INSERT INTO t VALUES (1), (2)")


def ask_store(ladle, statement):
    with contextlib.closing(sqlite3.connect(ladle.home / "ladle.db", timeout=60)) as store, store:
        return store.execute(statement).fetchall()


def miss_many_times(ladle):
    ask_store(ladle, "UPDATE schedules SET next_at = 1")


def runs_once_settled(ladle, server):
    """Oldest first."""
    settled = "SELECT 1 FROM schedules WHERE next_at > 1 AND run_id = 0"
    wait_for(lambda: ask_store(ladle, settled))
    return server("GET", JOB)["runs"][::-1]


def test_a_job_runs_at_its_times_and_never_twice_at_once(ladle, sqlite, server):
    fill(sqlite)
    server("PUT", SCHEDULE, {"cron": "* * * * * *", "zone": "Asia/Shanghai"})

    def ended():
        runs = [run for run in server("GET", JOB)["runs"] if run["outcome"] == "succeeded"]
        return len(runs) > 1 and runs[::-1]

    runs = wait_for(ended)
    assert [(run["started_from"], run["rows"]) for run in runs[:2]] == [
        ("schedule", 2),
        ("schedule", 0),
    ]
    for run, following in itertools.pairwise(runs):
        assert run["started"] + run["millis"] <= following["started"]
    assert ladle.text("t") == "1\n2\n"


@pytest.mark.parametrize("catches_up", [True, False])
def test_times_missed_while_the_server_was_down(ladle, sqlite, server_with, catches_up):
    fill(sqlite)
    server = server_with()
    server("PUT", SCHEDULE, {"cron": LEAP_DAY, "zone": "UTC", "catches_up": catches_up})
    server.process.kill()
    server.process.communicate()
    miss_many_times(ladle)
    runs = runs_once_settled(ladle, server_with())
    assert [run["outcome"] for run in runs] == ["succeeded"] * catches_up


def test_a_failing_run_is_retried_as_often_as_asked(ladle, server):
    server(
        "PUT", SCHEDULE, {"cron": LEAP_DAY, "zone": "UTC", "retries": 2, "retry_delay_seconds": 0}
    )
    miss_many_times(ladle)
    runs = runs_once_settled(ladle, server)
    assert [run["outcome"] for run in runs] == ["failed"] * 3
    assert " t" in runs[0]["cause"]


def test_a_retry_outlasts_a_restart_and_ends_with_success(ladle, sqlite, server_with):
    server = server_with()
    retries = {"retries": 5, "retry_delay_seconds": 3600}
    server("PUT", SCHEDULE, {"cron": LEAP_DAY, "zone": "UTC", **retries})
    miss_many_times(ladle)
    wait_for(lambda: "retry" in server("GET", JOB)["schedule"])
    server.stop()
    fill(sqlite)
    ask_store(ladle, "UPDATE schedules SET retry_at = retry_at - 3600")
    runs = runs_once_settled(ladle, server_with())
    assert [run["outcome"] for run in runs] == ["failed", "succeeded"]


def test_a_run_that_cannot_begin_says_why(ladle, server):
    ask_store(ladle, "UPDATE saved_jobs SET definition = '{}'")
    server("POST", "/api/job/start?kind=saved&name=nightly")
    run = wait_for(lambda: server("GET", "/api/runs?outcome=failed")["runs"])[0]
    assert "the definition of job nightly is damaged" in run["cause"]


def test_a_schedule_goes_with_its_job(ladle, server):
    server("PUT", SCHEDULE, {"cron": LEAP_DAY, "zone": "UTC"})
    ladle("job", "--delete", "nightly")
    assert ask_store(ladle, "SELECT * FROM schedules") == []
