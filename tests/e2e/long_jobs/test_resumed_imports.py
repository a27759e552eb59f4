import json
import signal

import pytest
from bad_rows_file import BadRows
from tcp_proxy import cut

KEYS = list(range(1, 8001))


def keys(job, directory="out"):
    return [line[0] for line in job.lines(directory)]


def test_each_key_is_taken_once_at_one_of_two_points_in_time(job):
    job.fill()
    job.killed(job.command("--resume"))
    assert not job.ladle.path("out").exists()
    job.execute("UPDATE t SET v = 'new'", "INSERT INTO t VALUES (9000, 'new')")
    log = job.ladle(*job.command("--resume")).stderr
    assert "which had done 5 of 8 splits. The result joins two points in time." in log
    assert "Retrieved 8001 records." in log
    assert keys(job) == [*KEYS, 9000]
    assert [value for _, value in job.lines()].count("old") == 5000
    assert not job.staging()
    assert job.ladle("resumable").stdout.count("\n") == 1


@pytest.mark.parametrize("form", ["--as-textfile", "--as-parquetfile"])
def test_it_resumes_on_any_file_system(pg, anywhere, form):
    pg.fill()
    command = pg.command("--resume", form, "--report", "r.json", target=anywhere / "new/out")

    def checksum():
        return json.loads((pg.ladle.folder / "r.json").read_text())["transfers"][0]["checksum"]

    pg.killed(command)
    # Neither another job nor a look at the place loses anything. This one makes the parent.
    pg.ladle(*pg.command(form, "--report", "r.json", target=anywhere / "new/whole"))
    whole = checksum()
    pg.ladle("fs", "-ls", "-R", anywhere.url)
    assert "5 of 8 splits." in pg.ladle(*command).stderr
    assert checksum() == whole
    assert len([name for name in anywhere.files("new/out") if name.startswith("part-")]) == 8
    assert not [name for name in anywhere.files() if ".ladle-staging" in name]
    if form == "--as-textfile":
        assert anywhere.text("new/out") == anywhere.text("new/whole")
    else:
        pg.ladle("verify", anywhere / "new/out", anywhere / "new/whole")


def test_it_resumes_more_than_once_and_after_an_interrupt(pg):
    pg.fill()
    command = pg.command("--resume")
    pg.killed(command, after=2)
    process = pg.stalled(command, after=3, receipts=5)
    process.send_signal(signal.SIGINT)
    assert "5 of 8 splits are kept" in process.communicate()[1]
    pg.mend()
    assert "joins two or more points in time" in pg.ladle(*command).stderr
    assert keys(pg) == KEYS


def test_a_job_that_starts_over_goes_on_from_its_receipts(pg):
    pg.fill()
    for skip in (2, 4, 6, 8):
        pg.proxy.once(lambda _: pg.proxy.cut_all(), pattern=pg.range_query, skip=skip)
    assert "joins two or more" in pg.ladle(*pg.command("--resume", "-m", 1)).stderr
    assert keys(pg) == KEYS


@pytest.mark.parametrize("kind", ["sqlite", "postgres", "mysql"])
def test_keys_that_are_null_or_beyond_the_bounds_come_once(job_on, kind):
    job = job_on(kind)
    job.fill(key="")
    job.execute("INSERT INTO t VALUES (NULL, 'old')", "UPDATE t SET v = 'a,b' WHERE id = 7999")
    command = job.command("--resume", "--split-by", "id", "-m", 1)
    assert "4 of 5 splits are kept" in job.ladle.fails(*command)
    job.execute("UPDATE t SET v = 'new'", "INSERT INTO t VALUES (9000, 'new')")
    assert "it is no primary key" in job.ladle(*command).stderr
    assert keys(job) == [-99, *KEYS, 9000]


def test_the_primary_key_divides_whatever_split_by_says(pg):
    pg.fill()
    pg.execute("ALTER TABLE t ADD k INT", "UPDATE t SET k = id")
    command = pg.command("--resume", "--split-by", "k")
    pg.killed(command)
    pg.execute("UPDATE t SET k = 8001 - id")
    assert "Each value of id" in pg.ladle(*command).stderr
    assert keys(pg) == KEYS


@pytest.mark.parametrize(
    ("key", "flags", "reason"),
    [
        ("", [], "table t has no key to divide it by"),
        ("PRIMARY KEY", ["--split-by", "k", "--split-limit", 4000], "whose k changes would come"),
        (
            "PRIMARY KEY",
            ["--incremental", "append", "--check-column", "id", "--merge-key", "id"],
            "a merge must see all keys",
        ),
    ],
)
def test_a_job_that_cannot_be_resumed_says_so_first(pg, key, flags, reason):
    pg.fill(key=key)
    pg.execute("ALTER TABLE t ADD k INT", "UPDATE t SET k = id")
    log = pg.ladle(*pg.command("--resume", *flags)).stderr
    assert log.index(reason) < log.index("completed successfully")
    assert keys(pg) == KEYS


def test_a_saved_job_keeps_the_bound_of_the_first_run(pg):
    pg.fill()
    pg.execute("ALTER TABLE t ADD at TIMESTAMP DEFAULT '2020-01-01'")
    increment = ["--incremental", "lastmodified", "--check-column", "at", "--append"]
    pg.ladle("job", "--create", "j", "--", *pg.command(*increment, "-m", 1))
    run = ["job", "--exec", "j", "--", "--resume"]
    pg.killed(run)
    # One is in a split that is done, and the other is not.
    pg.execute("UPDATE t SET v = 'new', at = now() WHERE id IN (1, 8000)")
    assert "5 of 8 splits" in pg.ladle(*run).stderr
    assert keys(pg) == KEYS[:-1]
    pg.ladle(*run)
    assert [key for key, value, _ in pg.lines() if value == "new"] == [1, 8000]


def test_an_append_prints_the_last_value_of_the_first_run(pg):
    pg.fill()
    command = pg.command("--resume", "--incremental", "append", "--check-column", "id")
    pg.killed(command)
    pg.execute("INSERT INTO t VALUES (9000, 'new')")
    # Another job may add to the directory meanwhile.
    pg.fill("other", rows=1)
    pg.ladle(*pg.command("--append", "--table", "other"))
    assert "--last-value 8000" in pg.ladle(*command).stderr
    assert keys(pg) == [1, *KEYS]


def test_an_import_into_hive_resumes_unless_the_table_has_changed(pg):
    pg.fill()
    pg.ladle("hive", "-e", "CREATE TABLE t (id int, v string)")
    command = pg.command("--resume", "--hive-import")
    pg.killed(command)
    pg.ladle("hive", "-e", "ALTER TABLE t SET FILEFORMAT ORC")
    assert "the target's format has changed" in pg.ladle.fails(*command)
    pg.ladle("hive", "-e", "ALTER TABLE t SET FILEFORMAT TEXTFILE")
    assert "5 of 8 splits" in pg.ladle(*command).stderr
    counts = pg.ladle("hive", "-e", "SELECT count(*), count(DISTINCT id) FROM t").stdout
    assert counts.split() == ["8000", "8000"]
    assert not pg.staging()


def test_all_tables_go_on_without_those_that_were_published(pg):
    pg.fill()
    pg.fill("u", rows=1)
    pg.execute("UPDATE t SET v = 'a,b' WHERE id = 8000")
    command = ["import-all-tables", *pg.flags, "--resume", "--append", "-m", 1]
    assert "1 of 2 tables failed" in pg.ladle.fails(*command)
    pg.execute("UPDATE t SET v = 'new'")
    log = pg.ladle(*command).stderr
    assert "7 of 8 splits" in log
    assert "Nothing was left to resume" in log
    assert (keys(pg, "t"), keys(pg, "u")) == (KEYS, [1])
    # That was the end of it.
    pg.ladle(*command)
    assert keys(pg, "u") == [1, 1]


def test_a_change_is_refused_and_loses_nothing(pg):
    pg.fill()
    command = pg.command("--resume")
    pg.killed(command)
    assert "--where is new" in pg.ladle.fails(*command, "--where", "id > 5")
    assert "the time zone has changed" in pg.ladle.fails(*command, env={"TZ": "Asia/Tokyo"})
    for change, undo, words in [
        ("ADD w INT", "DROP w", "the list of columns has changed"),
        ("DROP CONSTRAINT t_pkey", "ADD PRIMARY KEY (id)", "has no key"),
    ]:
        pg.execute(f"ALTER TABLE t {change}")
        assert words in pg.ladle.fails(*command)
        pg.execute(f"ALTER TABLE t {undo}")
    with pg.store() as store:
        (release,) = store.execute("SELECT release FROM resumable").fetchone()
        store.execute("UPDATE resumable SET release = '99.0'")
        assert "Ladle 99.0 began the run" in pg.ladle.fails(*command)
        store.execute("UPDATE resumable SET release = ?", [release])
    assert "5 of 8 splits" in pg.ladle(*command, "--max-rate", "1000000").stderr
    assert keys(pg) == KEYS


def test_the_password_may_change_and_is_not_kept(pg, login):
    pg.fill()
    user = login[-1]

    def command(password):
        url = f"{pg.url}?sslmode=disable&user={user}&password={password}"
        return ["import", "--connect", url, "--table", "t", "--target-dir", "out", "--resume"]

    pg.execute(f"ALTER USER {user} PASSWORD 'first-secret'")
    pg.killed(command("first-secret"))
    for file in pg.ladle.home.glob("ladle.db*"):
        assert b"first-secret" not in file.read_bytes()
    pg.execute(f"ALTER USER {user} PASSWORD 'second-secret'")
    assert "5 of 8 splits" in pg.ladle(*command("second-secret")).stderr


def test_staged_files_that_are_not_whole_are_made_again(pg):
    pg.fill()
    pg.killed(pg.command("--resume"))
    files = sorted(file for file in pg.staging()[0].iterdir() if file.is_file())
    done = [file for file in files if file.stat().st_size > 0]
    done[0].unlink()
    done[1].write_bytes(done[1].read_bytes()[:100])
    done[2].write_bytes(done[2].read_bytes().replace(b"old", b"bad"))
    log = pg.ladle(*pg.command("--resume")).stderr
    assert "2 of 8 splits. The files of 3 more were gone or changed." in log
    assert pg.lines() == [(key, "old") for key in KEYS]


def test_two_resumes_at_once_do_not_mix(pg):
    pg.fill()
    command = pg.command("--resume", "--append")
    for after, receipts in [(2, 2), (1, 3)]:
        first = pg.stalled(command, after, receipts)
        assert "another command is writing" in pg.ladle.fails(*command)
        pg.ladle("resumable", "--discard")
        first.kill()
        first.communicate()
        pg.mend()
    assert "3 of 8 splits" in pg.ladle(*command).stderr
    assert keys(pg) == KEYS


@pytest.mark.parametrize("way", ["rerun", "by hand", "age"])
def test_what_is_kept_is_discarded(pg, way):
    pg.fill()
    pg.killed(pg.command("--resume"))
    run_id, _, done, target = pg.ladle("resumable").stdout.splitlines()[1].split("\t")
    assert (done, target) == ("5/8", "ladle:/user/etl/out")
    assert pg.staging()
    if way == "rerun":
        assert "those are discarded" in pg.ladle(*pg.command("--where", "id > 0")).stderr
        assert keys(pg) == KEYS
    elif way == "by hand":
        assert "nothing is kept of a run" in pg.ladle.fails("resumable", "--discard", "f00")
        pg.ladle("resumable", "--discard", run_id)
    else:
        with pg.store() as store:
            store.execute("UPDATE resumable SET touched_at = touched_at - 7 * 86400")
        pg.ladle("fs", "-ls", "/")
    assert not pg.staging()
    assert pg.ladle("resumable").stdout.count("\n") == 1


def test_a_dry_run_shows_the_key_ranges_and_leaves_what_is_kept(pg):
    pg.fill()
    pg.killed(pg.command("--resume"))
    assert pg.ladle(*pg.command("--resume", "--dry-run")).stdout.count('"id" <') >= 7
    pg.ladle(*pg.command("--dry-run"))
    assert pg.receipts() == 5


def test_a_killed_load_starts_over(job):
    job.create("id INT, v VARCHAR(40)")
    command = job.export_command("".join(f"{key},a\n" for key in KEYS), "--resume")
    started = []
    job.proxy.once(lambda piece: (started[0].kill(), cut(piece)), byte=30_000)
    started.append(job.ladle.start(*command))
    started[0].communicate()
    assert started[0].returncode == -signal.SIGKILL
    assert "starts over, since a load that is cut off is rolled back" in job.ladle(*command).stderr
    assert [key for key, _ in job.table()] == KEYS
    assert "would load again" in job.ladle.fails(*command, "--allow", "partial-load")


def test_a_load_that_was_killed_as_it_committed_is_not_repeated(pg):
    pg.create("id INT, v VARCHAR(40)")
    command = pg.export_command("1,a\n", "--resume")
    started = []
    pg.proxy.once(lambda _: started[0].kill(), pattern=b"COMMIT\0")
    started.append(pg.ladle.start(*command))
    started[0].communicate()
    assert "has all of its rows or none" in pg.ladle.fails(*command)
    assert len(pg.table()) <= 1


def test_a_load_whose_commit_was_refused_can_be_run_again(pg):
    pg.create("id INT UNIQUE DEFERRABLE INITIALLY DEFERRED, v TEXT")
    command = pg.export_command("1,a\n1,b\nx,c\n", "--resume", "--max-bad-rows", 1)
    assert "duplicate key" in pg.ladle.fails(*command)
    assert not list(pg.ladle.home.glob("bad-rows/*"))
    pg.ladle.write("in1/part-m-00000", "1,a\n")
    pg.ladle(*command)
    assert pg.table() == [(1, "a")]


def test_bad_rows_count_over_all_runs_and_their_limit_can_be_raised(pg):
    pg.fill()
    pg.execute("UPDATE t SET v = 'a,b' WHERE id % 1000 = 7")
    command = pg.command("--resume", "-m", 1, "--max-bad-rows")
    for limit in (5, 5, 2):
        assert "5 of 8 splits are kept" in pg.ladle.fails(*command, limit)
    log = pg.ladle(*command, 8).stderr
    assert "5 of 8 splits" in log
    assert sorted(keys(pg) + [int(row["id"]) for row in BadRows(log).rows]) == KEYS


@pytest.mark.parametrize("replaces", [True, False])
def test_a_table_that_always_fails_leaves_the_others_up_to_date(ladle, sqlite, replaces):
    sqlite.execute("CREATE TABLE bad AS SELECT 'a,b' AS v", "CREATE TABLE good AS SELECT 1 AS n")
    command = ["import-all-tables", *sqlite.flags(), "--resume"]
    command += ["--delete-target-dir"] if replaces else []
    ladle.fails(*command)
    sqlite.execute("UPDATE good SET n = 2")
    if not replaces:
        ladle("fs", "-rm", "-r", "good")
    ladle.fails(*command)
    assert ladle.text("good") == "2\n"
