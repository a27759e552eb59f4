"""Sqoop 2's REST API: its shapes, its errors, and runs that queue, stop and are killed."""

import json
import random

import pytest
from ladle_server import wait_for
from sqoop2_rest import HDFS, JDBC, Rest, inputs_of, path_of

COUNTERS = "org.apache.sqoop.submission.counter.SqoopCounters"
LOGIN = {"username": "ladle", "password": "ladle"}


@pytest.fixture
def rest(server):
    return Rest(server)


def define_import(rest, sqlite, job="j"):
    sqlite.execute("CREATE TABLE t (n INTEGER PRIMARY KEY)", "INSERT INTO t VALUES (1), (2)")
    rest.create(rest.jdbc_body("db", sqlite.url))
    rest.create(rest.link_body("files", HDFS))
    ends = ("db", {"tableName": "t"}), ("files", {"outputDirectory": "/out"})
    rest.create(rest.job_body(job, *ends))


def define_held_exports(rest, postgres, *jobs):
    """Each inserts one row, and then waits for as long as the test holds its lock."""
    postgres.execute(
        "CREATE TABLE t (n int)",
        "CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS "
        "'BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN NEW; END'",
        "CREATE TRIGGER hold BEFORE INSERT ON t FOR EACH ROW WHEN (NEW.n = 2) "
        "EXECUTE FUNCTION hold()",
        "SELECT pg_advisory_lock(1)",
    )
    rest.server.ladle.write("/in/rows.txt", "1\n2\n")
    rest.create(rest.jdbc_body("db", postgres.url, **LOGIN))
    rest.create(rest.link_body("files", HDFS))
    for job in jobs:
        ends = ("files", {"inputDirectory": "/in"}), ("db", {"tableName": "t"})
        rest.create(rest.job_body(job, *ends))


def wait_until_held(postgres):
    waiting = (
        "SELECT 1 FROM pg_locks JOIN pg_database d ON d.oid = database "
        "WHERE NOT granted AND datname = current_database()"
    )
    wait_for(lambda: postgres.rows(waiting))


def test_answers_have_sqoops_headers_and_paths(server, rest):
    reply = server.call("GET", "/sqoop/version?user.name=someone")
    assert reply.json()["api-versions"] == ["v1"]
    assert reply.headers["Content-Type"] == 'application/json; charset="UTF-8"'
    assert reply.headers["sqoop-error-code"] == "1000"
    assert server.call("OPTIONS", "/sqoop/v1/anything").status == 200
    for path in ("connector/all", "configurable/connector/all/"):
        assert {c["name"] for c in rest("GET", f"/sqoop/v1/{path}")["connectors"]} == {JDBC, HDFS}
    assert rest("GET", "/sqoop/v1/driver/") == rest("GET", "/sqoop/v1/configurable/driver")


def test_a_job_from_creation_to_deletion(ladle, rest, sqlite):
    name = "a b/+%é?"
    define_import(rest, sqlite, name)
    assert rest.status(name)["status"] == "NEVER_EXECUTED"
    assert [k["name"] for k in rest("GET", f"/sqoop/v1/link/all?cname={HDFS}")["links"]] == [
        "files"
    ]
    assert [j["name"] for j in rest("GET", f"/sqoop/v1/job/all?cname={JDBC}")["jobs"]] == [name]
    for kind, which, code in ("job", name, "DRIVER_0009"), ("link", "db", "DRIVER_0010"):
        assert rest("PUT", path_of(kind, which, "disable")) == {}
        assert rest.fails("PUT", path_of("job", name, "start")).startswith(code)
        rest("PUT", path_of(kind, which, "enable"))

    assert rest.run(name)["counters"][COUNTERS] == {"ROWS_READ": 2, "ROWS_WRITTEN": 2}
    assert sorted(ladle.text("/out").split()) == ["1", "2"]
    assert rest.fails("PUT", path_of("job", name, "stop")).startswith("DRIVER_0003")
    refusal = rest.fails("PUT", path_of("job", name, "start"))
    assert refusal.startswith("GENERIC_HDFS_CONNECTOR_0007: Output directory is not empty")

    body = rest("GET", path_of("job", name))
    body["jobs"][0]["name"] = "renamed"
    assert rest("PUT", path_of("job", name), body) == {"validation-result": [{}, {}, {}]}
    runs = rest("GET", "/sqoop/v1/submissions/?jname=renamed")["submissions"]
    assert [(run["job-name"], run["status"]) for run in runs] == [
        ("renamed", "FAILURE_ON_SUBMIT"),
        ("renamed", "SUCCEEDED"),
    ]
    assert rest.fails("DELETE", path_of("link", "db")).startswith("JDBCREPO_0021")
    rest("DELETE", path_of("job", "renamed"))
    rest("DELETE", path_of("link", "db"))
    assert rest("GET", "/sqoop/v1/submissions") == {"submissions": []}


def test_bad_requests_get_sqoops_errors(server, rest):
    good = rest.link_body("l", HDFS)
    rest.create(good)
    formless = good["links"][0] | {
        "name": "m",
        "link-config-values": {"configs": [], "validators": []},
    }
    for method, path, body, expected in [
        ("POST", "link", '{"links": [hunter2', "SERIALIZATION_002: the body is not JSON"),
        ("POST", "link", "[" * 100_000, "SERIALIZATION_002: the body is nested more than 32"),
        ("POST", "link", " " * 2_000_000, "SERVER_0003: the body is larger than the limit"),
        ("POST", "link", iter([b" " * 2_000_000]), "SERVER_0003: the body is larger"),
        ("POST", "link", {}, "SERIALIZATION_003"),
        ("POST", "link", {"links": 1}, "SERIALIZATION_004"),
        ("POST", "link", {"links": []}, "SERVER_0003: The list has 0 entries"),
        ("POST", "link", {"links": [formless]}, "SERVER_0003: Detected incorrect link config"),
        ("POST", "link", good, "COMMON_0016"),
        ("GET", "link/none", None, "SERVER_0006: Invalid link name: none doesn't exist"),
        ("GET", "job/none/status", None, "SERVER_0006: Job: none doesn't exist"),
        ("GET", "submissions?jname=none", None, "SERVER_0006"),
        ("GET", "link/all?cname=none", None, "SERVER_0006: Connector: none doesn't exist"),
        ("GET", "links", None, "SERVER_0003: the server has no GET"),
        ("GET", "authorization/roles", None, "AUTH_0014: Ladle has no roles"),
        ("POST", "authorization/roles/create", {}, "AUTH_0014"),
        ("PUT", "authorization/privileges/grant", {}, "AUTH_0014"),
        ("DELETE", "authorization/roles/r", None, "AUTH_0014"),
    ]:
        error = rest.fails(method, f"/sqoop/v1/{path}", body)
        assert error.startswith(expected)
        assert "hunter2" not in error
    reply = server.call("DELETE", "/sqoop/version")
    assert (reply.status, reply.json()["error-code"]) == (405, "SERVER_0002")
    assert len(rest("GET", "/sqoop/v1/link/all")["links"]) == 1


def test_a_long_body_may_be_labelled_as_a_form(server, rest):
    body = rest.link_body("l", HDFS, configOverrides={f"key.{n}": "a&b" * 30 for n in range(200)})
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    assert server("POST", "/sqoop/v1/link/", body, headers=headers)["name"] == "l"


def test_damaged_bodies_are_answered(server, rest):
    body = json.dumps(rest.link_body("l", HDFS, uri="ladle:/", configOverrides={"a": "b"})).encode()
    draw = random.Random(7)
    for _ in range(200):
        at = draw.randrange(len(body))
        piece = draw.choice([b"", b"\xff", b"null", b"-1e999", b"{}", b'"', b"%", b"\\ud800"])
        reply = server.call("POST", "/sqoop/v1/link", body[:at] + piece + body[at + 2 :])
        assert reply.json().keys() & {"validation-result", "error-code"}
        assert "fault" not in reply.text


def test_no_reply_or_log_holds_a_password(ladle, server, rest, postgres):
    secrets = {
        "username": "ladle",
        "password": "hunter2",
        "jdbcProperties": {"sslpassword": "hunter3"},
    }
    warning = rest.create(rest.jdbc_body("db", f"{postgres.url}?password=hunter4", **secrets))
    assert "Can't connect to the database" in warning
    rest.create(rest.link_body("files", HDFS, configOverrides={"fs.s3a.secret.key": "hunter5"}))
    rest.create(
        rest.job_body("j", ("db", {"tableName": "t"}), ("files", {"outputDirectory": "/o"}))
    )
    links = rest("GET", "/sqoop/v1/link/all")
    assert "value" not in inputs_of(links["links"][0]["link-config-values"])["password"]
    seen = [warning, links, rest.run_fails("j"), rest("GET", "/sqoop/v1/submissions")]
    seen += [server.log.read_text(), *(file.read_bytes() for file in ladle.home.glob("ladle.db*"))]
    assert "hunter" not in str(seen)


def test_runs_queue_beyond_the_limit_and_can_be_stopped(server_with, postgres):
    rest = Rest(server_with("--parallel-runs", 1))
    define_held_exports(rest, postgres, "first", "second")
    rest.start("first")
    wait_until_held(postgres)
    wait_for(lambda: rest.status("first")["status"] == "RUNNING")
    assert rest.fails("PUT", path_of("job", "first", "start")).startswith("DRIVER_0002")
    assert rest.fails("DELETE", path_of("job", "first")).startswith("JDBCREPO_0022")
    assert rest.start("second")["status"] == "BOOTING"

    rest("PUT", path_of("job", "first", "stop"))
    assert rest.wait("first")["status"] == "FAILED"
    postgres.execute("SELECT pg_advisory_unlock(1)")
    assert rest.wait("second")["status"] == "SUCCEEDED"
    assert postgres.rows("SELECT n FROM t ORDER BY n") == [(1,), (2,)]


@pytest.mark.parametrize("end", ["kill", "terminate"])
def test_a_run_that_its_server_leaves_is_failed_and_changes_nothing(server_with, postgres, end):
    rest = Rest(server_with("--parallel-runs", 1))
    define_held_exports(rest, postgres, "held", "queued")
    before = [rest("GET", f"/sqoop/v1/{kind}/all") for kind in ("link", "job")]
    rest.start("held")
    rest.start("queued")
    wait_until_held(postgres)
    getattr(rest.server.process, end)()
    rest.server.process.communicate(timeout=120)

    rest = Rest(server_with())
    assert [rest("GET", f"/sqoop/v1/{kind}/all") for kind in ("link", "job")] == before
    for job in ("held", "queued"):
        assert rest.wait(job)["status"] == "FAILED"
        assert rest.status(job)["error-summary"]
    postgres.execute("SELECT pg_advisory_unlock(1)")
    rest.run("held")
    assert postgres.rows("SELECT n FROM t ORDER BY n") == [(1,), (2,)]
