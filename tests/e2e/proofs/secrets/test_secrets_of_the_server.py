"""Links and tokens: no reply, log, store or child process shows theirs."""

from urllib.parse import quote

import pytest
from ladle_server import wait_for
from proofs.secrets.planted import CLOSED, PLAIN, arguments_of, awkward, leaks_in
from sqoop2_rest import HDFS, Rest, path_of

PAGES = ["/sqoop/v1/link/all", "/sqoop/v1/job/all", "/sqoop/v1/submissions", "/metrics"]
PAGES += ["/api/jobs", "/api/runs"]


@pytest.fixture
def rest(watch, server):
    """Each reply goes to the watch."""
    call = server.call

    def watched(method, path, *arguments, **options):
        reply = call(method, path, *arguments, **options)
        watch.note(f"{method} {path[:30]}", f"{reply.headers}{reply.text}")
        return reply

    server.call = watched
    rest = Rest(server)
    rest.create(rest.link_body("files", HDFS))
    yield rest
    for page in PAGES:
        server.call("GET", page)
    for run in server("GET", "/api/runs")["runs"]:
        server("GET", f"/api/runs/{run['id']}")
    script = watch.file("show link --all\nshow job --all\nshow submission --detail")
    watch("shell", script, env={"SQOOP2_PORT": str(server.port)}, succeeds=True)


def try_link(rest, body, source):
    """Tests it, saves it, browses it and runs a job from it, as far as that goes."""
    server, name = rest.server, body["links"][0]["name"]
    server.call("POST", "/api/link/test", body)
    if "name" not in server.call("POST", "/sqoop/v1/link/", body).json():
        return None
    for page in ("link/tables?", "files?path=/&"):
        server.call("GET", f"/api/{page}link={name}")
    job = rest.job_body(name, (name, source), ("files", {"outputDirectory": f"/{name}"}))
    server.call("POST", "/api/link/preview", job)
    rest.create(job)
    server.call("PUT", path_of("job", name, "start"))
    return rest.wait(name)["status"]


def test_a_link_to_a_database_shows_none(rest, account_on):
    password = awkward(1)
    database, user = account_on("postgres", password)
    encoded = quote(password, safe="")
    links = [
        (database.url, {"username": user, "password": password}, True),
        (f"{database.url}?user={user}&password={encoded}", {}, True),
        (database.url.replace("://", f"://{user}:{encoded}@"), {}, True),
        (database.url, {"username": user, "jdbcProperties": {"password": password}}, True),
        (database.url, {"username": "nobody", "password": password}, False),
        (f"{database.url}?user={user}&pasword={encoded}", {}, False),
        (database.url, {"username": user, "jdbcProperties": {"pasword": password}}, False),
        (database.url, {"username": user, "jdbcProperties": {"kennwort": password}}, False),
        (f"jdbc:postgresql://{CLOSED}/db;password={PLAIN}", {}, False),
    ]
    for number, (url, values, works) in enumerate(links):
        status = try_link(rest, rest.jdbc_body(f"l{number}", url, **values), {"tableName": "t"})
        assert (status == "SUCCEEDED") == works, number


def test_a_link_to_files_shows_none(rest, folder_on):
    bucket = folder_on("s3a")
    keys = bucket.server.settings | {"fs.s3a.secret.key": PLAIN, "fs.s3a.retry.limit": "0"}
    for number, values in enumerate(
        [
            {"uri": bucket.url, "configOverrides": keys},
            {"uri": bucket.url.replace("://", f"://localhost:{PLAIN}@"), "configOverrides": keys},
        ]
    ):
        body = rest.link_body(f"l{number}", HDFS, **values)
        assert try_link(rest, body, {"inputDirectory": "/in"}) != "SUCCEEDED"
    text = str(rest.link_body("cut", HDFS, configOverrides=keys)).replace("'", '"')
    for body in (text, text[: text.index(PLAIN) + len(PLAIN)]):
        assert rest.server.call("POST", "/sqoop/v1/link/", body).status == 500


def test_a_scripts_password_is_not_echoed(watch, rest):
    link = "create link -c generic-jdbc-connector -- --name l --link-linkConfig-"
    for options in (
        f"password {PLAIN}",
        f"pasword {PLAIN}",
        f"password={PLAIN}",
        f"connectionString jdbc:mysql://localhost:{PLAIN}@{CLOSED}/db",
        f"connectionString jdbc:mysql://{CLOSED}/db?pw={PLAIN}",
        f"jdbcProperties a=b&password={PLAIN}",
        f"password '{PLAIN}",
    ):
        script = watch.file(link + options)
        watch("shell", script, env={"SQOOP2_PORT": str(rest.server.port)}, succeeds=False)


def test_a_run_has_no_password_or_token_in_its_arguments(watch, rest, account_on):
    database, user = account_on("postgres", PLAIN)
    server, token = rest.server, rest.server.token()
    guest = Rest(server, token)
    guest.create(guest.jdbc_body("db", f"{database.url}?user={user}&password={PLAIN}"))
    ends = ("db", {"tableName": "t"}), ("files", {"outputDirectory": "/out"})
    guest.create(guest.job_body("j", *ends))
    watch(
        "job",
        "--create",
        "saved",
        "--",
        "import",
        *database.flags()[:2],
        "--username",
        user,
        "--password",
        PLAIN,
        "--table",
        "t",
        succeeds=True,
    )
    database.execute("BEGIN", "LOCK TABLE t")
    guest("POST", "/api/job/start?kind=saved&name=saved")
    wait_for(
        lambda: database.rows(
            "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = 't'::regclass"
        )
    )
    seen = arguments_of(server.process.pid)
    database.execute("COMMIT")
    assert b"saved" in seen
    watch.note("ps", seen)
    guest.run("j")
    for path in (f"/{token}/sqoop/v1/link/none", f"/{token}x/sqoop/version", f"/sqoop/{token}"):
        server.call("DELETE", path)
    for env in ({"LADLE_TOKEN": token}, {"SQOOP2_WEBAPP": f"{token}/sqoop"}):
        script = watch.file(
            f"set server -w {token}/sqoop\nshow server --all\nstatus job -n j\nshow link -n none"
        )
        watch("shell", script, env=env | {"SQOOP2_PORT": str(server.port)}, succeeds=False)
    shown = {name[:8]: content for name, content in watch.shown.items()}
    assert leaks_in(shown | {"log": server.log.read_text()}, [token[-12:]]) == []
