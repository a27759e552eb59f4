import contextlib
import sqlite3

import pytest
from sample_tables import make_people
from selenium.webdriver import Keys

MARKUP = "<img src=x onerror=document.title=1>"
ENDLESS = "SELECT count(*) FROM big a, big b, big c WHERE a.n + b.n + c.n = -1"


def save_people_job(ladle, sqlite, name="people"):
    flags = [*make_people(sqlite).flags(), "--table", "people", "--delete-target-dir", "-m", 1]
    ladle("job", "--create", name, "--", "import", *flags)


def add_past_runs(ladle, count):
    with contextlib.closing(sqlite3.connect(ladle.home / "ladle.db")) as store, store:
        store.executemany(
            "INSERT INTO runs (job, tool, source, target, started_by, started_at, ended_at, "
            "outcome, rows, error, lock_name) "
            "VALUES ('', 'import', ?, 'there', 'etl', 1000, 2000, ?, 7, ?, '')",
            [
                (f"table_{n}_", *(("failed", f"cause {n}") if n % 1000 == 0 else ("succeeded", "")))
                for n in range(1, count + 1)
            ],
        )


def test_runs_are_paged_and_filtered(console, ladle):
    add_past_runs(ladle, 100_000)
    console.sees("99,900", "#100000", "cause 100000")
    console.click("Older")
    console.sees("#99950", "#99901")
    console.choose("Status", "Failed")
    console.sees("cause 51000")
    assert {run[1] for run in console.rows(".runs", count=50)} == {"Failed"}
    console.fill("Search jobs, places and errors", "TABLE_3000_")
    assert console.rows(".runs", count=1)[0][0].split() == ["import", "#3000", "cause", "3000"]
    console.choose("Kind", "Sqoop 2 jobs")
    console.sees("No run matches")


def test_a_command_line_run_shows_its_progress_and_can_be_stopped(console, ladle, postgres):
    slow = (
        "SELECT n, repeat('x', 50000) AS wide, pg_sleep(0.01)::text AS nap "
        "FROM generate_series(1, 100000) AS n WHERE $CONDITIONS"
    )
    with ladle.start(
        "import", *postgres.flags(), "--query", slow, "--target-dir", "slow", "-m", 1
    ) as process:
        try:
            console.click("import #1")
            console.sees("Running", "Rows read", "Throughput")
            console.wait(lambda: "Peak: 0 " not in console.text())
            console.click("Stop")
            console.sees("Stopped")
            assert process.wait(60) != 0
        finally:
            process.kill()
    assert not ladle.path("slow").exists()


def test_a_saved_job_is_started_and_its_failure_explained(console, ladle, sqlite):
    save_people_job(ladle, sqlite)
    console.click("Jobs")
    console.click("Start people")
    console.sees("Succeeded")
    assert ladle.text("people") == "1,Ann\n2,张伟\n"
    sqlite.execute("DROP TABLE people")
    console.click("Start people")
    console.click("Failed")
    cause = ladle("history").stdout.splitlines()[-1].split("\t")[-1]
    assert "people" in cause
    console.sees(cause, "through the server", "Log")


def test_a_schedule_is_foretold_saved_and_removed(console, server, ladle, sqlite):
    save_people_job(ladle, sqlite)
    console.open("job?kind=saved&name=people")
    console.click("Add a schedule")
    console.fill("Cron expression", "61 * * * *")
    console.wait(lambda: console.script("return document.querySelector('.forecast .cause')"))
    console.fill("Cron expression", "30 4 29 2 *")
    console.fill("Time zone", "Asia/Tokyo")
    console.sees("29 February", "at 04:30")
    console.fill("Retries", "3")
    console.click("Save schedule")
    console.sees("Up to 3 retries", "Asia/Tokyo")
    (job,) = server("GET", "/api/jobs")
    assert (job["schedule"]["cron"], job["schedule"]["retries"]) == ("30 4 29 2 *", 3)
    console.click("Change schedule")
    console.click("Remove")
    console.sees("It runs only when someone starts it")


def test_a_link_is_corrected_kept_secret_and_deleted(console, postgres):
    console.add_database_link("a/b c+%..", postgres)
    console.fill("Connection String", "postgresql:")
    console.click("Save link")
    console.sees("String must start with: jdbc:")
    console.wait(lambda: console.focused() == "Connection String")
    console.fill("Connection String", postgres.url + "_mistyped")
    console.click("Test connection")
    console.sees("does not exist")
    console.fill("Connection String", postgres.url)
    console.click("Save link")

    console.click("a/b c+%..")
    console.fill("Fetch Size", "10")
    assert console.script("return document.querySelector('[type=password]').value") == ""
    console.click("Save link")
    console.click("a/b c+%..")
    console.click("Test connection")
    console.sees("The connection works")
    console.click("Delete")
    console.sees("Delete a/b c+%..?")
    console.click("Delete")
    console.sees("No links yet")


def test_a_job_is_corrected_renamed_disabled_and_deleted(console, server, ladle, sqlite):
    answers = {"Driver class": "org.sqlite.JDBC", "Connection String": make_people(sqlite).url}
    console.add_link("db", "Generic JDBC Connector", answers)
    console.click("Save link")
    console.sees("Saved db")
    console.add_link("lake", "HDFS Connector", {})
    console.click("Save link")
    console.sees("Saved lake")
    console.open("edit-job")
    console.fill("Name", "first")
    console.choose("Link", "db", "From")
    console.choose("Link", "lake", "To")
    console.fill("Output directory", "/a b+c&d")
    console.click("Save job")
    console.sees("Either table name or SQL must be specified")
    console.fill("Table name", "people")
    console.fill("Column names", "name\nid\n")
    console.click("Save job")
    console.click("Edit")
    console.fill("Name", "second")
    console.click("Save job")
    console.click("Start second")
    console.sees("Succeeded", "name, id")
    assert sorted(ladle.text("/a b+c&d").splitlines()) == ["'Ann',1", "'张伟',2"]
    console.click("Disable")
    console.sees("Disabled")
    console.click("Delete")
    console.sees("Delete second?")
    console.click("Delete")
    console.sees("No jobs yet")


def test_markup_in_names_and_data_stays_text(console, ladle, sqlite):
    def shows_text():
        console.sees(MARKUP)
        assert console.script("return document.querySelectorAll('img').length") == 0

    sqlite.execute(f'CREATE TABLE t ("{MARKUP}" TEXT)', f"INSERT INTO t VALUES ('{MARKUP}')")
    ladle("copy", sqlite.side, "--table", "t", f"ladle:/{MARKUP}/t.parquet")
    ladle("job", "--create", MARKUP, "--", "import", *sqlite.flags(), "--table", MARKUP)
    console.click("Jobs")
    console.click(MARKUP)
    console.click(f"Start {MARKUP}")
    console.click(f"{MARKUP} #2")
    console.sees("Failed", "Log")
    shows_text()
    console.add_link(MARKUP, "HDFS Connector", {})
    console.click("Save link")
    console.sees("Saved")
    shows_text()
    console.click("Files")
    console.click(MARKUP)
    console.click("t.parquet")
    assert console.rows() == [[MARKUP]]
    shows_text()
    console.click("Query")
    console.run_query(f"CREATE TABLE t (c string COMMENT '{MARKUP}'); SELECT '{MARKUP}'")
    assert console.rows() == [[MARKUP]]
    console.click("Tables")
    console.sees("default.t")
    shows_text()


def test_the_catalog_leads_to_a_query_that_keeps_all_digits(console, ladle):
    big = "12345678901234567890.123456789012345678"
    ladle(
        "hive",
        "-e",
        "CREATE DATABASE shop; USE shop;"
        "CREATE TABLE cards (id bigint, sum decimal(38,18), note string) PARTITIONED BY (day int);"
        f"INSERT INTO cards PARTITION (day=7) VALUES (9223372036854775807, {big}BD, NULL)",
    )
    console.click("Tables")
    console.sees("default has no tables")
    console.choose("Database", "shop")
    console.sees("shop.cards", "decimal(38,18)", "partition key")
    assert console.lines() == ["day=7"]
    console.click("Query", "shop.cards")
    console.click("Run")
    assert console.rows() == [["9223372036854775807", big, "NULL", "7"]]
    console.run_query("SELECT idd FROM cards")
    console.sees("line 1:8", "did you mean")


def test_a_query_is_limited_and_can_be_cancelled(console):
    console.click("Query")
    console.sees("Shows up to 1,000 rows")
    console.run_query(
        "CREATE TABLE big AS SELECT n FROM (SELECT 1) t "
        "LATERAL VIEW posexplode(split(space(20000), ' ')) v AS n, s; SELECT * FROM big"
    )
    console.sees("The first 1,000 rows; there are more")
    console.run_query(ENDLESS)
    console.click("Cancel")
    console.wait(lambda: "cancelled" in console.text().lower())


def test_the_keyboard_alone_starts_and_schedules_a_job(console, ladle, sqlite):
    def tab_to(name):
        console.wait(lambda: console.press(Keys.TAB) or console.focused() == name)

    save_people_job(ladle, sqlite)
    for name in ("Jobs", "people", "Start people", "Add a schedule"):
        tab_to(name)
        console.press(Keys.ENTER)
    console.sees("Cron expression")
    console.press(Keys.ESCAPE)
    console.wait(lambda: console.focused() == "Add a schedule")
    console.press(Keys.SPACE)
    tab_to("Cron expression")
    console.press("0 0 1 1 *", Keys.ENTER)
    console.sees("Change schedule", "1 January", "Succeeded")
    console.open("query")
    console.wait(lambda: console.focused() == "HiveQL")
    console.press("SELECT 6 * 7", Keys.CONTROL, Keys.ENTER)
    assert console.rows() == [["42"]]


def test_no_page_overflows_a_narrow_window(console, ladle, sqlite):
    long = "a_name_that_goes_on_" * 5
    save_people_job(ladle, sqlite, long)
    ladle("job", "--exec", long)
    ladle.write(f"/{long}/{long}", "x" * 500)
    ladle("hive", "-e", f"CREATE TABLE {long} ({long} map<string,array<decimal(38,18)>>)")
    console.resize(340, 640)
    console.add_link(long, "HDFS Connector", {})
    console.click("Save link")
    for page, text in {
        "links": "The default file system",
        "runs": "Succeeded",
        "run?id=1": "Rows written",
        "jobs": "Last run",
        f"job?kind=saved&name={long}": "Latest runs",
        "edit-link": "Driver class",
        "edit-job": "Extractors",
        f"files?path=/{long}": "1 entry",
        f"files?path=/{long}/{long}": "1 line",
        "tables": "Managed table",
        "query": "Results appear here",
    }.items():
        console.open(page)
        console.sees(text)
        assert console.script("return document.documentElement.scrollWidth") <= 340, page


@pytest.mark.parametrize("system", ["light", "dark"])
def test_the_theme_follows_the_system_until_it_is_switched(console, system):
    def is_dark():
        colour = console.script("return getComputedStyle(document.body).backgroundColor")
        return int(colour.removeprefix("rgb(").split(",")[0]) < 128

    features = [{"name": "prefers-color-scheme", "value": system}]
    console.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
    assert is_dark() == (system == "dark")
    console.click("Light or dark")
    console.driver.refresh()
    assert is_dark() != (system == "dark")
    console.click("Light or dark")
    assert is_dark() == (system == "dark")


def test_a_token_signs_in_until_it_is_revoked(console, server, ladle):
    token = server.token("guest")
    # The browser's user owns the server, so only a stale token makes it ask.
    console.script("sessionStorage.setItem('ladle.token', 'stale')")
    console.driver.refresh()
    console.fill("Token", "mistyped")
    console.press(Keys.ENTER)
    console.sees("not this server's token")
    console.fill("Token", token)
    console.click("Sign in")
    console.sees("token:guest", "Nothing has run yet")
    ladle("server", "token", "revoke", "guest")
    console.sees("Sign in")


def test_a_server_that_has_gone_is_said_to_have(console, server):
    console.sees("Nothing has run yet")
    server.stop()
    console.click("Jobs")
    console.sees("The server does not answer", "Try again")
