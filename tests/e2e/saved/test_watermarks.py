"""A saved job's last value moves with its data, or not at all."""

import contextlib
import sqlite3

import pytest

APPEND = ["--incremental", "append", "--check-column", "id"]


@pytest.fixture
def job(shop):
    """Runs the incremental job j, which has imported ids 1 and 2."""
    ladle = shop.ladle
    ladle("job", "--create", "j", "--", "import", *shop.flags, "--table", "t", "-m1", *APPEND)
    ladle("job", "--exec", "j")
    return lambda *overrides: ladle.run("job", "--exec", "j", "--", *overrides)


def state(ladle, *flags):
    """The last value, and the ids that have been imported."""
    lines = ladle("job", "--show", "j", *flags).stdout.splitlines()
    (last,) = (line.split(" = ")[1] for line in lines if line.startswith("incremental.last.value"))
    return last, "".join(line[0] for line in ladle.text("t").splitlines())


def test_each_run_goes_on_where_the_last_one_ended(shop, job):
    assert state(shop.ladle) == ("2", "12")
    assert "No new rows detected" in job().stderr
    assert state(shop.ladle) == ("2", "12")
    shop.insert("t", [(3, "c")])
    log = job().stderr
    assert "Updated data for job: j" in log
    assert "Consider saving this" not in log
    assert state(shop.ladle) == ("3", "123")


def test_a_failed_run_moves_nothing(shop, job):
    shop.insert("t", [(3, "c"), (4, "x,y")])
    assert job().returncode == 1
    assert state(shop.ladle) == ("2", "12")
    assert job("--escaped-by", "\\").returncode == 0
    assert state(shop.ladle) == ("4", "1234")


@pytest.mark.parametrize("kept", [0, 1])
def test_the_last_value_stays_when_the_top_rows_are_deleted(shop, job, kept):
    shop.execute(f"DELETE FROM t WHERE id > {kept}")
    assert job().returncode == 0
    assert state(shop.ladle) == ("2", "12")


def test_an_override_can_set_the_last_value_but_not_its_column(shop, job):
    assert job("--last-value", "1").returncode == 0
    assert state(shop.ladle) == ("2", "122")
    for flag in ("--table", "--check-column"):
        assert f"keeps the last value of {flag}" in job(flag, "other").stderr


def test_a_dry_run_moves_nothing(shop, job):
    shop.insert("t", [(3, "c")])
    assert job("--dry-run").returncode == 0
    assert state(shop.ladle) == ("2", "12")


def kill_after_the_files(shop, store, *words):
    ladle = shop.ladle
    shop.insert("t", [(3, "c")])
    with contextlib.closing(sqlite3.connect(store / "ladle.db")) as connection:
        connection.execute(
            "CREATE TRIGGER stall BEFORE UPDATE OF last_value ON saved_jobs BEGIN "
            "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) "
            "SELECT max(n) FROM r; END"
        )
        process = ladle.start("job", "--exec", "j", *words)
        shop.wait_until(ladle.path("t/part-m-00001").exists, process)
        process.kill()
        process.communicate()
        connection.execute("DROP TRIGGER stall")


def test_a_kill_between_the_files_and_the_last_value_repeats_no_row(shop, job):
    kill_after_the_files(shop, shop.ladle.home)
    assert job().returncode == 0
    assert state(shop.ladle) == ("3", "123")


def test_another_home_waits_for_a_commit_that_was_cut_off(shop):
    ladle, meta = shop.ladle, ["--meta-connect", "jdbc:hsqldb:mem:jobs"]
    second = ladle.folder / "second"
    for home in (ladle.home, second):
        home.mkdir()
        (home / "settings.toml").write_text(f'[metastores]\n"{meta[1]}" = "{second}"')
    tool = ["import", *shop.flags, "--table", "t", "-m1", *APPEND]
    ladle("job", *meta, "--create", "j", "--", *tool, "--target-dir", f"file:{ladle.path('t')}")
    ladle("job", *meta, "--exec", "j")
    kill_after_the_files(shop, second, *meta)
    elsewhere = {"LADLE_HOME": str(second)}
    assert "a commit was cut off" in ladle.fails("job", "--exec", "j", env=elsewhere)
    ladle("job", "--list")
    ladle("job", "--exec", "j", env=elsewhere)
    assert state(ladle, *meta) == ("3", "123")


def test_a_failed_merge_leaves_the_old_rows_and_the_last_value(shop):
    ladle = shop.ladle
    shop.create("id INT, at DATETIME", [(1, "2020-01-01 00:00:00")], name="u")
    flags = ["--incremental", "lastmodified", "--check-column", "at", "--merge-key", "id"]
    tool = ["import", *shop.flags, "--table", "u", "--target-dir", "t", "-m1", *flags]
    ladle("job", "--create", "j", "--", *tool)
    ladle("job", "--exec", "j")
    before = state(ladle)
    shop.insert("u", [(None, "2021-01-01 00:00:00")])
    ladle.fails("job", "--exec", "j", "--", "--last-value", "2020-06-01 00:00:00")
    assert state(ladle) == before


def test_rows_of_today_wait_until_their_day_is_over(shop):
    ladle = shop.ladle
    shop.create("id INT, day DATE", [(1, "2020-01-01")], name="u")
    shop.execute("INSERT INTO u VALUES (2, date('now', '+1 minute'))")
    flags = [
        "--table",
        "u",
        "--target-dir",
        "t",
        "--incremental",
        "append",
        "--check-column",
        "day",
    ]
    ladle("job", "--create", "j", "--", "import", *shop.flags, *flags)
    ladle("job", "--exec", "j")
    assert state(ladle)[1] == "1"


@pytest.mark.parametrize("mode", ["append", "lastmodified"])
def test_the_next_days_run_takes_all_rows_that_waited(ladle, postgres, mode):
    today = "((now() + '10 minutes') AT TIME ZONE 'Etc/GMT+12')::date"
    postgres.execute("CREATE TABLE t (id INT, day DATE)", "INSERT INTO t VALUES (1, '2020-01-01')")
    flags = ["--table", "t", "-m1", "--incremental", mode, "--check-column", "day", "--append"]
    ladle("job", "--create", "j", "--", "import", *postgres.flags(), *flags)
    for key in (2, 3):
        postgres.execute(f"INSERT INTO t VALUES ({key}, {today})")
        ladle("job", "--exec", "j", env={"TZ": "Etc/GMT+12"})
        assert state(ladle)[1] == "1"
    # That zone is 26 hours ahead.
    for _ in range(2):
        ladle("job", "--exec", "j", env={"TZ": "Etc/GMT-14"})
        assert state(ladle)[1] == "123"
