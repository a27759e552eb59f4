"""A job's watermark moves with its data, or not at all."""

import contextlib
import os
import sqlite3

import pytest
from ladle_server import wait_for
from shells import run_script
from sqoop2_jobs import reading, table, writing
from sqoop2_rest import inputs_of, path_of
from tcp_proxy import TcpProxy, lose_answer

NEW_FILES = {"incrementalType": "NEW_FILES"}


def numbers(ladle):
    return sorted(map(int, ladle.text("/out").split()))


def put(ladle, name, number, seconds):
    ladle.write(f"/in/{name}", f"{number}\n")
    os.utime(ladle.path(f"/in/{name}"), (seconds, seconds))


def source_table(jobs, database):
    database.execute("CREATE TABLE t (id integer PRIMARY KEY)", "INSERT INTO t VALUES (1), (2)")
    return table(jobs.database(database), "t", checkColumn="id", lastValue=0)


def test_each_new_row_is_read_once(ladle, jobs, either):
    job = jobs(source_table(jobs, either), writing("/out", appendMode=True))
    job.run()
    assert "Nothing is new" in job.run()
    either.insert("t", [(3,)])
    job.run()
    assert (job.value("lastValue"), numbers(ladle)) == ("3", [1, 2, 3])

    job.update(lastValue=2)
    job.run()
    assert numbers(ladle) == [1, 2, 3, 3]


def test_a_failed_load_leaves_the_last_value(jobs, postgres, sqlite):
    postgres.execute("CREATE TABLE u (id numeric CHECK (id < 3))")
    job = jobs(source_table(jobs, sqlite), table(jobs.database(postgres), "u"))
    job.run()
    sqlite.insert("t", [(3,)])
    job.fails()
    assert job.value("lastValue") == "2"
    postgres.execute("ALTER TABLE u DROP CONSTRAINT u_id_check")
    job.run()
    assert postgres.rows("SELECT * FROM u ORDER BY 1") == [(1,), (2,), (3,)]


def test_a_kill_between_the_files_and_the_last_value_repeats_no_row(ladle, jobs, sqlite):
    job = jobs(source_table(jobs, sqlite), writing("/out", appendMode=True), numExtractors=1)
    with contextlib.closing(sqlite3.connect(ladle.home / "ladle.db", timeout=60)) as store:
        store.execute(
            "CREATE TRIGGER stall BEFORE UPDATE OF from_values ON sqoop2_jobs BEGIN "
            "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) "
            "SELECT max(n) FROM r; END"
        )
        process = job.start()
        try:
            wait_for(lambda: list(ladle.path("/out").glob("*.txt")))
        finally:
            process.kill()
            process.communicate()
        store.execute("DROP TRIGGER stall")
    job.update()
    assert "Nothing is new" in job.run()
    assert (job.value("lastValue"), numbers(ladle)) == ("2", [1, 2])


def test_a_kill_as_the_database_commits_is_settled_by_the_next_run(jobs, postgres, sqlite):
    postgres.execute(
        "CREATE TABLE u (id int)",
        "CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS "
        "'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END'",
        "CREATE CONSTRAINT TRIGGER hold AFTER INSERT ON u INITIALLY DEFERRED FOR EACH ROW "
        "EXECUTE FUNCTION hold()",
        "SELECT pg_advisory_lock(1)",
    )
    job = jobs(source_table(jobs, sqlite), table(jobs.database(postgres), "u"))
    process = job.start()
    held = "SELECT pid FROM pg_stat_activity WHERE wait_event = 'advisory' "
    held += "AND datname = current_database()"
    [(backend,)] = wait_for(lambda: postgres.rows(held))
    assert "DRIVER_0002" in job.fails()
    process.kill()
    process.communicate()
    postgres.execute(f"SELECT pg_terminate_backend({backend}, 60000), pg_advisory_unlock(1)")

    job.run()
    assert postgres.rows("SELECT * FROM u ORDER BY 1") == [(1,), (2,)]


def test_a_lost_commit_is_left_to_a_user_who_may_not_create_tables(jobs, database_on, sqlite):
    mysql = database_on("mariadb")
    mysql.execute("CREATE TABLE u (id int)")
    mysql.execute(f"GRANT SELECT, INSERT ON u TO {mysql.name} IDENTIFIED BY 'ladle'")
    try:
        with TcpProxy(mysql.port) as proxy:
            mysql.url = mysql.url.replace(f":{mysql.port}/", f":{proxy.port}/")
            link = jobs.database(mysql, username=mysql.name)
            job = jobs(source_table(jobs, sqlite), table(link, "u"))
            proxy.once(lose_answer, pattern=b"\x03COMMIT")
            assert "unknown" in job.fails()
            assert "if they are, set Last value to 2" in job.fails()
            job.update(lastValue=2)
            assert "Nothing is new" in job.run()
    finally:
        mysql.execute(f"DROP USER {mysql.name}")
    assert mysql.rows("SELECT * FROM u ORDER BY 1") == [(1,), (2,)]


def test_each_new_file_is_read_once_whatever_its_time(ladle, jobs):
    put(ladle, "before", 0, 1000)
    put(ladle, "a", 1, 2000)
    source = reading("/in", **NEW_FILES, lastImportedDate=1_000_000)
    job = jobs(source, writing("/out", appendMode=True))
    job.run()
    assert (job.value("lastImportedDate"), numbers(ladle)) == ("2000000", [1])

    put(ladle, "moved in", 2, 1500)
    put(ladle, "at the same time", 33, 2000)
    ladle.path("/in/a").rename(ladle.path("/in/renamed"))
    job.update()
    job.run()
    assert "Nothing is new" in job.run()
    assert (job.value("lastImportedDate"), numbers(ladle)) == ("2000000", [1, 2, 33])

    job.update(lastImportedDate=1_999_999)
    job.run()
    assert numbers(ladle) == [1, 1, 2, 33, 33]


@pytest.mark.parametrize("kind", ["ladle", "hdfs"])
def test_new_files_go_to_a_table(jobs, folder_on, postgres, kind):
    folder = folder_on(kind)
    postgres.execute("CREATE TABLE u (id int)")
    job = jobs(reading(folder / "in", **NEW_FILES), table(jobs.database(postgres), "u"))
    for number in 1, 2:
        folder.write(f"in/{number}", f"{number}\n")
        job.run()
    assert postgres.rows("SELECT * FROM u ORDER BY 1") == [(1,), (2,)]


def test_a_new_file_is_not_taken_for_a_removed_one_of_its_time_and_size(ladle, jobs):
    put(ladle, "a", 1, 2000)
    job = jobs(reading("/in", **NEW_FILES), writing("/out", appendMode=True))
    job.run()
    put(ladle, "b", 2, 2000)
    ladle.path("/in/a").unlink()
    job.run()
    put(ladle, "restored", 2, 2000)
    ladle.path("/in/restored").replace(ladle.path("/in/b"))
    job.run()
    assert numbers(ladle) == [1, 2]


@pytest.mark.parametrize(("name", "moved"), [("lastValue", "2"), ("lastImportedDate", "2000000")])
def test_a_form_opened_before_a_run_does_not_put_the_watermark_back(
    ladle, jobs, sqlite, name, moved
):
    put(ladle, "a", 1, 1000)
    put(ladle, "b", 2, 2000)
    source = source_table(jobs, sqlite) if name == "lastValue" else reading("/in", **NEW_FILES)
    job = jobs(source, writing("/out", appendMode=True))
    path = path_of("job", job.name)
    form = jobs.rest("GET", path)
    job.run()
    [[complaint]] = jobs.rest("PUT", path, form)["validation-result"][0].values()
    assert complaint["status"] == "ERROR"
    assert f"has moved to {moved} " in complaint["message"]

    inputs_of(form["jobs"][0]["from-config-values"])[name]["value"] = moved
    assert jobs.rest("PUT", path, form)["validation-result"] == [{}] * 3
    job.run()
    assert numbers(ladle) == [1, 2]


def test_a_script_does_not_drop_the_last_date_by_leaving_it_out(ladle, server, jobs):
    put(ladle, "a", 1, 2000)
    job = jobs(reading("/in", **NEW_FILES), writing("/out", appendMode=True))
    job.run()
    update = (
        f"update job -n {job.name} -- --from-fromJobConfig-inputDirectory /in "
        "--from-incremental-incrementalType NEW_FILES --to-toJobConfig-outputDirectory /other"
    )
    date = "--from-incremental-lastImportedDate"
    assert f"Give {date} 2000000" in run_script(ladle, server.port, update).stderr
    assert job.value("lastImportedDate") == "2000000"
    assert "every file would be read again" in str(
        run_script(ladle, server.port, f'{update} {date} ""')
    )
    assert run_script(ladle, server.port, f"{update} {date} 0").returncode == 0
    assert job.value("lastImportedDate") == "0"


@pytest.mark.parametrize("file_format", ["TEXT_FILE", "PARQUET_FILE"])
def test_an_append_refuses_columns_that_have_moved(ladle, jobs, sqlite, file_format):
    sqlite.execute("CREATE TABLE t (id integer, a int, b int)", "INSERT INTO t VALUES (1, 2, 3)")
    source = table(jobs.database(sqlite), "t", checkColumn="id", lastValue=0)
    job = jobs(source, writing("/out", appendMode=True, outputFormat=file_format))
    job.run()
    sqlite.execute(
        "ALTER TABLE t DROP COLUMN a",
        "ALTER TABLE t ADD COLUMN a int",
        "INSERT INTO t VALUES (2, 3, 2)",
    )
    assert "column b has moved; list their columns under Column names" in job.fails()
    assert (job.value("lastValue"), len(ladle.data_files("/out"))) == ("1", 1)
    job.update(columnList="id&a&b")
    job.run()
    assert job.value("lastValue") == "2"
