"""What links and jobs may reach: never the server's own files, and by a token only its roots."""

import json
import sqlite3
import uuid

import pytest
from ladle_server import wait_for
from sqoop2_rest import HDFS, Rest, path_of

OWN_FILES = "keeps its own files"
OUTSIDE = "only under the server's roots"


@pytest.fixture
def root(ladle):
    for name in ("root", "private"):
        (ladle.folder / name / "in").mkdir(parents=True)
        (ladle.folder / name / "in" / "rows.txt").write_text(f"{name}\n")
    return ladle.folder / "root"


@pytest.fixture
def owner(server_with, root):
    rest = Rest(server_with("--root", root, env={"PGPASSWORD": "ladle"}))
    rest.create(rest.link_body("local", HDFS, uri="file:///"))
    return rest


@pytest.fixture
def guest(owner):
    return Rest(owner.server, owner.server.token())


def copying(rest, source, target, link="local"):
    name = uuid.uuid4().hex
    ends = (link, {"inputDirectory": source}), (link, {"outputDirectory": target})
    rest.create(rest.job_body(name, *ends))
    return name


def warning_for(rest, url, **values):
    return rest.create(rest.jdbc_body(uuid.uuid4().hex, url, **values))


def test_not_even_the_owner_reaches_the_home(ladle, owner, root):
    home = ladle.home
    (root / "link").symlink_to(home)
    (root / "in" / "store").symlink_to(home / "ladle.db")
    for source in home, root / "link", home / "fs" / "..", root / "in", "/proc/self":
        assert OWN_FILES in owner.run_fails(copying(owner, source, root / "out"))
    assert OWN_FILES in owner.run_fails(
        copying(owner, ladle.folder / "private/in", home / "locks/x")
    )
    assert not (root / "out").exists()
    for path in (
        home / "ladle.db",
        root / "in/store",
        f"file:{home}/fs/../ladle.db",
        "home/ladle.db",
    ):
        assert OWN_FILES in warning_for(owner, f"jdbc:sqlite:{path}")
    assert "refuses" in warning_for(owner, f"jdbc:sqlite:file:{ladle.folder}/%68ome/ladle.db")
    key = f"jdbc:postgresql://127.0.0.1:{owner.server.port}/d?sslkey={home}/ladle.db"
    assert OWN_FILES in warning_for(owner, key)


def test_a_token_reaches_only_the_roots(ladle, owner, guest, root):
    private = ladle.folder / "private"
    guest.run(copying(guest, root / "in", root / "new" / "out"))
    assert [file.read_text() for file in (root / "new" / "out").iterdir()] == ["root\n"]
    (root / "link").symlink_to(private)
    for source in private / "in", root / "link/in", root / "../private/in", ladle.folder:
        assert OUTSIDE in guest.run_fails(copying(guest, source, root / "out"))
    for target in private / "out", root / "link/out", f"{root}2":
        assert OUTSIDE in guest.run_fails(copying(guest, root / "in", target))
    assert OUTSIDE in warning_for(guest, f"jdbc:sqlite:{private}/new.db")
    assert OUTSIDE in warning_for(
        guest, f"jdbc:mysql://127.0.0.1:{guest.server.port}/d?sslCa={private}/ca"
    )
    assert "local files only under" in str(
        guest("POST", "/sqoop/v1/link", guest.link_body("c", HDFS, confDir=private))
    )
    assert [file.name for file in private.iterdir()] == ["in"]
    owner.run(copying(owner, private / "in", private / "out"))


def test_a_run_is_confined_by_whoever_had_a_hand_in_it(ladle, owner, guest, root):
    source, target = ladle.folder / "private" / "in", root / "out"
    assert OUTSIDE in guest.run_fails(copying(owner, source, target))
    assert OUTSIDE in owner.run_fails(copying(guest, source, target))
    owners = copying(owner, source, target)
    guest("PUT", path_of("link", "local"), guest("GET", path_of("link", "local")))
    assert OUTSIDE in owner.run_fails(owners)
    assert not target.exists()


def test_a_tokens_schedule_is_confined(ladle, owner, guest, root):
    job = copying(owner, ladle.folder / "private" / "in", root / "out")
    every_second = {"cron": "* * * * * *", "zone": "UTC"}
    guest("PUT", f"/api/job/schedule?kind=sqoop2&name={job}", every_second)
    assert OUTSIDE in wait_for(lambda: owner.status(job).get("error-summary"))


def test_a_token_can_start_a_saved_job_but_not_beyond_the_roots(ladle, guest, root, postgres):
    postgres.execute("CREATE TABLE t (n INTEGER PRIMARY KEY)", "INSERT INTO t VALUES (1)")
    for name in ("root", "private"):
        target = ["--table", "t", "--target-dir", f"file://{ladle.folder}/{name}/out"]
        ladle("job", "--create", name, "--", "import", *postgres.flags(), *target)
        guest("POST", f"/api/job/start?kind=saved&name={name}")

    def ended():
        history = ladle("history").stdout
        return history if "\tsucceeded\t" in history and "\tfailed\t" in history else None

    assert OUTSIDE in wait_for(ended)
    assert (root / "out" / "_SUCCESS").exists()
    assert not (ladle.folder / "private" / "out").exists()


def test_the_consoles_files_and_queries_are_confined(ladle, owner, guest, root):
    def answer(rest, method, path, body=None):
        return rest.server.call(method, path, body, token=rest.token).text

    for rest, place, expected in [
        (owner, ladle.home / "ladle.db", OWN_FILES),
        (guest, ladle.folder / "private/in/rows.txt", OUTSIDE),
        (guest, root / "in/rows.txt", '"root"'),
    ]:
        assert expected in answer(rest, "GET", f"/api/files/preview?path=file://{place}")
        script = (
            f"CREATE TABLE IF NOT EXISTS t (s STRING); LOAD DATA LOCAL INPATH '{place}' "
            "INTO TABLE t; SELECT * FROM t"
        )
        assert expected in answer(rest, "POST", "/api/hive/query", {"text": script})


def test_sql_cannot_open_another_file(ladle, guest, root):
    connection = sqlite3.connect(root / "data.db")
    connection.execute("CREATE TABLE t (n INTEGER PRIMARY KEY)")
    connection.close()
    assert warning_for(guest, f"jdbc:sqlite:{root}/data.db") == ""
    guest.create(guest.jdbc_body("db", f"jdbc:sqlite:{root}/data.db"))
    source = {"tableName": "t", "boundaryQuery": "ATTACH 'home/ladle.db' AS store"}
    guest.create(guest.job_body("j", ("db", source), ("local", {"outputDirectory": root / "out"})))
    assert "such as ATTACH" in guest.run_fails("j")


def test_a_token_does_not_log_in_as_the_owner(owner, guest, postgres):
    assert warning_for(owner, postgres.url, username="ladle") == ""
    assert "for a password" in warning_for(guest, postgres.url, username="ladle")
    assert warning_for(guest, postgres.url, username="ladle", password="ladle") == ""


def test_no_link_loads_a_library(owner, root):
    url = f"jdbc:sqlserver://127.0.0.1:{owner.server.port};odbcDriver={root}/driver.so"
    assert "ODBC drivers by path" in warning_for(owner, url)


def confined(ladle, root, is_owner):
    """The environment of a child of the server, such as the one that runs the console's queries."""
    limits = {"home": str(ladle.home), "hidden": [], "roots": [str(root)], "owner": is_owner}
    return {"LADLE_CONFINEMENT": json.dumps(limits), "HIDDEN": "hunter2"}


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("!touch made", "refuses ! and other programs"),
        ("source private/in/rows.txt", "refuses source"),
        ("SELECT '${env:HIDDEN}'", "refuses ${env:}"),
        ("SET hivevar:e=env; SELECT '${${hivevar:e}:HIDDEN}'", "refuses ${env:}"),
        ("SET env:HIDDEN; SELECT nothing", "undefined"),
        ("SET fs.defaultFS=file://${env.HIDDEN}; dfs -ls /", "has no host"),
        ("SET a.password=x; SELECT '${hiveconf:a.password}'", "of a secret"),
        ("dfs -cat file://HOME/ladle.db", OWN_FILES),
        ("dfs -get /user home/settings.toml", OWN_FILES),
        ("dfs -mv file://HOME file://HOME.moved", "own files"),
        ("CREATE EXTERNAL TABLE t (s STRING) LOCATION 'file://HOME'; SELECT * FROM t", OWN_FILES),
        (
            "CREATE TABLE t (s STRING); LOAD DATA LOCAL INPATH 'home/ladle.d*' INTO TABLE t",
            OWN_FILES,
        ),
    ],
)
def test_hiveql_gets_no_shell_and_no_secret(ladle, root, script, expected):
    script = script.replace("HOME", str(ladle.home))
    result = ladle.run("hive", "-e", script, env=confined(ladle, root, is_owner=True))
    assert result.returncode != 0
    assert expected in result.stdout + result.stderr
    assert "hunter2" not in result.stdout + result.stderr
    assert not (ladle.folder / "made").exists()
    assert not (ladle.home / "settings.toml").exists()


def test_hiveql_of_a_token_works_within_the_roots(ladle, root):
    env = confined(ladle, root, is_owner=False)
    load = "CREATE TABLE IF NOT EXISTS t (s STRING); LOAD DATA LOCAL INPATH '{}/in' INTO TABLE t"
    assert ladle("hive", "-e", f"{load.format(root)}; SELECT * FROM t", env=env).stdout == "root\n"
    ladle(
        "hive", "-e", f"CREATE TABLE theirs (s STRING) LOCATION 'file://{ladle.folder}/private/in'"
    )
    for script in load.format("private"), "SELECT * FROM theirs", "DROP TABLE theirs":
        assert OUTSIDE in ladle.run("hive", "-e", script, env=env).stderr
    assert ladle("hive", "-e", "SELECT * FROM theirs").stdout == "private\n"


def test_a_file_of_bad_rows_is_confined(ladle, root, sqlite):
    (root / "in.csv").write_text("n\n1\nx\n")
    command = ["copy", root / "in.csv", root / "out.jsonl", "--type=n=int", "--max-bad-rows=1"]
    env = confined(ladle, root, is_owner=False)
    for flag in ("--bad-rows-file", "--load-bad-rows"):
        assert OUTSIDE in ladle.fails(*command, flag, ladle.folder / "private/in/rows.txt", env=env)
        assert OWN_FILES in ladle.fails(*command, flag, ladle.home / "settings.toml", env=env)
    assert f"{ladle.home}/bad-rows/" in ladle(*command, env=env).stderr


def test_a_saved_jobs_odbc_string_and_sql_are_confined_too(ladle, root, sqlite):
    def refusal(url, sql="SELECT 1"):
        env = confined(ladle, root, is_owner=True)
        return ladle.fails("eval", "--connect", url, "-e", sql, env=env)

    sqlite.execute("CREATE TABLE t (n INTEGER)")
    assert "such as ATTACH" in refusal(sqlite.url, "ATTACH 'home/ladle.db' AS store")
    assert "such as ATTACH" in refusal(sqlite.url, "VACUUM INTO 'home/settings.toml'")
    assert "drivers by path" in refusal(f"odbc:Driver={root}/driver.so")
    assert "ODBC attributes" in refusal(f"odbc:FileDSN={root}/file.dsn")
