"""Starting and stopping the server, its options, and what it tells a monitor."""

import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from ladle_server import wait_for

from devtools.processes import web_page


@pytest.fixture
def sqoop2_server(ladle):
    ladle("shims", "bin")

    def run(*words):
        command = [ladle.folder / "bin" / "sqoop2-server", *words]
        options = {"env": ladle.environment, "text": True, "timeout": 120}
        return subprocess.check_output(command, **options).splitlines()

    yield run
    run("stop")


def test_start_and_stop_say_what_sqoop_2_says(ladle, sqoop2_server):
    assert sqoop2_server("stop") == ["No Sqoop server is running."]
    *lines, where = sqoop2_server("start", "--port=0")
    assert lines == ["Starting the Sqoop2 server...", "Sqoop2 server started."]
    url = where.split()[-1]
    assert b'"ok"' in web_page(f"{url}health")
    assert sqoop2_server("start", "--port=0") == ["The Sqoop server is already started.", where]
    assert url in ladle("server", "status").stdout
    assert "already running" in ladle.fails("server", "run", "--port=0")

    assert sqoop2_server("stop") == ["Stopping the Sqoop2 server...", "Sqoop2 server stopped."]
    ladle.fails("server", "status", code=3)
    log = ladle.home / "server.log"
    assert f"listens on {url}" in log.read_text()
    assert log.stat().st_mode & 0o077 == 0


def test_a_killed_server_leaves_nothing_in_the_way(ladle, sqoop2_server):
    port = sqoop2_server("start", "--port=0")[-1].rstrip("/").split(":")[-1]
    os.kill(int(ladle("server", "status").stdout.split()[-1].rstrip(".")), signal.SIGKILL)
    wait_for(lambda: ladle.run("server", "status").returncode)
    assert sqoop2_server("stop") == ["No Sqoop server is running."]
    assert sqoop2_server("start", "--port", port)[-1].endswith(f":{port}/")


def test_a_port_is_never_shared(ladle, server):
    other_home = {"LADLE_HOME": str(ladle.folder / "other")}
    error = ladle.fails("server", "start", "--port", server.port, env=other_home)
    assert "Address already in use; choose another with --port" in error


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("run --port 70000", "from 0 to 65535"),
        ("run --port", "from 0 to 65535"),
        ("run --parallel-runs 0", "from 1 to 256"),
        ("run --prot 0", 'unknown setting "prot"'),
        ("run --port 0 --root missing", "cannot find the root missing"),
        ("run --port 0 --tls-key x", "needs both"),
        ("start --port 0 --tls-key /dev/null --tls-certificate /dev/null", "is not a certificate"),
        ("restart", "usage: ladle server"),
        ("token create a/b", "cannot name a token"),
        ("token revoke nobody", "token list"),
    ],
)
def test_bad_options_are_refused(ladle, words, expected):
    assert expected in ladle.fails("server", *words.split())


def test_options_can_be_settings(ladle, sqoop2_server):
    ladle.home.mkdir(exist_ok=True)
    settings = ladle.home / "settings.toml"
    settings.write_text('[server]\nport = 0\nroots = ["relative"]\n')
    assert "line 3: expected a whole path" in ladle.fails("server", "start")
    settings.write_text(f'[server]\nport = 0\nbind = "127.0.0.2"\nroots = ["{ladle.folder}"]\n')
    assert "http://127.0.0.2:" in sqoop2_server("start")[-1]


def test_idle_connections_hold_up_neither_others_nor_a_stop(server):
    def poll(connection):
        connection.request("GET", "/health")
        reply = connection.getresponse()
        reply.read()
        return reply.status, reply.will_close

    connections = [server.connect() for _ in range(100)]
    with ThreadPoolExecutor(50) as pool:
        for _ in range(3):
            assert set(pool.map(poll, connections)) == {(200, False)}
    server.stop()
    assert server.process.returncode == 0
    assert server.log.read_text().endswith(" stopped\n")
    for connection in connections:
        connection.close()


def test_metrics_tell_of_each_job(ladle, server, sqlite):
    sqlite.execute("CREATE TABLE t (n INTEGER PRIMARY KEY)", "INSERT INTO t VALUES (1), (2)")
    ladle("job", "--create", 'a"b', "--", "import", "--connect", sqlite.url, "--table", "t")
    labels = '{kind="saved",name="a\\"b"}'
    ladle("job", "--exec", 'a"b')
    assert f"ladle_job_last_run_rows{labels} 2\n" in server.call("GET", "/metrics").text
    ladle.fails("job", "--exec", 'a"b')
    reply = server.call("GET", "/metrics")
    assert reply.headers["Content-Type"].startswith("text/plain; version=0.0.4")
    samples = dict(line.rsplit(" ", 1) for line in reply.text.splitlines() if line[0] != "#")
    assert samples[f"ladle_job_last_run_succeeded{labels}"] == "0"
    assert samples['ladle_runs{outcome="succeeded"}'] == "1"
    assert samples['ladle_runs{outcome="failed"}'] == "1"
    assert samples['ladle_http_requests_total{status="2xx"}'] == "1"
    assert all(float(value) >= 0 for value in samples.values())
