"""Scripts, resource files and pipes."""

import os
import signal
import ssl
import struct
import subprocess
from pathlib import Path

import pytest
from shells import jdbc_options, run_script

from devtools.processes import free_ports

LINK = "create link -c hdfs-connector -- --name files\n"
JOB = (
    "create job -f files -t files -- --name j "
    "--from-fromJobConfig-inputDirectory /in --to-toJobConfig-outputDirectory /out"
)
TO_TABLE = (
    "create job -f files -t db -- --name j "
    "--from-fromJobConfig-inputDirectory /in --to-toJobConfig-tableName t\n"
)


@pytest.fixture
def script(ladle, server):
    return lambda text: run_script(ladle, server.port, text)


@pytest.fixture
def loading(ladle, script, postgres):
    """The job j, from /in to the table t."""
    postgres.execute("CREATE TABLE t (n integer CHECK (n > 0))")
    link = f"create link -c generic-jdbc-connector -- --name db {jdbc_options(postgres)}\n"
    assert "--link-linkConfig-password ********\n" in script(LINK + link + TO_TABLE).stdout


def test_a_script_echoes_its_commands_and_goes_on_after_help(ladle):
    (ladle.folder / ".sqoop2rc").write_text("set option -n poll-timeout -v 20000\n")

    result = run_script(ladle, 1, "\ufeff# A note\r\n\r\nhelp start\r\n\\sh option\r\n:x\nbogus")

    assert result.returncode == 0
    assert result.stdout.startswith(
        "Loading resource file .sqoop2rc\nsqoop:000> set option -n poll-timeout -v 20000\n"
        "Poll timeout option has been changed to 20,000\n===> OK\nResource file loaded.\n"
    )
    assert "start job -n|--name NAME [-s|--synchronous]" in result.stdout
    assert result.stdout.endswith("Verbose = false\nPoll-timeout = 20000\n===> OK\nsqoop:000> :x\n")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("shwo link", "Unknown command: shwo; is it show?"),
        ("start", "Usage: start [job]"),
        ("show links", 'The specified function "links" is not recognized.'),
        ("start job", "Invalid command invocation: Missing required option: n"),
        ("show link -z", "Invalid command invocation: Unknown option encountered: -z"),
        ("set option -n quiet -v 1", "Unknown option quiet."),
        ("set option -n poll-timeout -v soon", "milliseconds"),
        ("set server --port 99999", "from 1 to 65535"),
        ("set server --url localhost", "http://HOST:PORT/WEBAPP"),
        ("set truststore --truststore none", "Failed to set the truststore"),
    ],
)
def test_a_mistake_stops_a_script_and_fails_it(ladle, line, message):
    result = run_script(ladle, 1, f"show option\n{line}\nshow server\n")

    assert result.returncode == 1
    assert message in result.stderr
    assert "Stopped at line 2 of script.sqoop" in result.stderr
    assert "Server host" not in result.stdout


def test_a_script_does_not_run_after_a_broken_resource_file(ladle):
    (ladle.folder / ".sqoop2rc").write_text("set server --prot 12001\n")

    result = run_script(ladle, 1, "show server")

    assert (result.returncode, "Server host" in result.stdout) == (1, False)


def test_a_server_that_is_not_running_gets_a_remedy(ladle):
    [port] = free_ports(1)

    result = run_script(ladle, port, "show link")

    assert result.returncode == 1
    assert f"http://localhost:{port}/sqoop/, start one with 'sqoop2-server start'" in result.stderr


def test_a_refused_form_fails_with_its_reasons(script):
    result = script(LINK + "create job -f files -t files -- --name j")

    assert result.returncode == 1
    assert "fromJobConfig.inputDirectory: Error message: Can't be null nor empty" in result.stderr


def test_a_link_that_is_saved_with_a_warning_says_so(script, postgres):
    options = jdbc_options(postgres).replace("jdbc:postgresql:", "jdbc:postgres:")

    result = script(f"create link -c generic-jdbc-connector -- --name db {options}\nshow option")

    assert "must start with one of" in result.stdout
    assert "===> WARNING\n" in result.stdout
    assert result.stdout.endswith("===> OK\n")


def test_a_boolean_flag_is_true_and_a_clone_copies(script):
    made = script(f"{LINK}{JOB} --to-toJobConfig-appendMode\nclone job -n j -- --name k")
    assert made.returncode == 0, made.stderr

    assert "Append mode: true\n" in script("show job -n k").stdout


def test_an_update_names_what_it_empties(script):
    script(LINK.strip() + " --link-linkConfig-uri file:///")

    result = script(
        "update link -n files -- --link-linkConfig-configOverrides a=b&c=d\nshow link -a"
    )

    assert "--link-linkConfig-uri was not given, so it is now empty" in result.stderr
    assert "URI: \n" in result.stdout
    assert "      a = b\n      c = d\n" in result.stdout


@pytest.mark.usefixtures("loading")
def test_a_failed_run_fails_the_script_that_waits_for_it(ladle, script):
    ladle.write("/in/a", "-1\n")

    result = script("start job -n j -s\nshow option")

    assert result.returncode == 1
    assert ": FAILED \nException: " in result.stdout
    assert "Verbose" not in result.stdout
    assert script("status job -n j").returncode == 0


@pytest.mark.usefixtures("loading")
def test_ctrl_c_ends_the_wait_and_stop_ends_the_run(ladle, server, script, postgres):
    ladle.write("/in/a", "1\n")
    postgres.execute(
        "CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS "
        "'BEGIN PERFORM pg_sleep(300); RETURN NEW; END'",
        "CREATE TRIGGER hold BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION hold()",
    )
    (ladle.folder / "wait.sqoop").write_text("set option -n poll-timeout -v 20\nstart job -n j -s")
    waiting = ladle.start("shell", "wait.sqoop", env={"SQOOP2_PORT": str(server.port)})
    assert any(": RUNNING  - " in line for line in waiting.stdout)

    waiting.send_signal(signal.SIGINT)

    waiting.communicate()
    assert waiting.returncode != 0
    assert ": RUNNING" in script("status job -n j").stdout
    assert script("stop job -n j").returncode == 0


def test_a_pipe_answers_the_questions(ladle, server):
    typed = "delete link -n files\ncreate link -c hdfs-connector\nfiles\n\n\na.secret = hidden\n\n"

    result = ladle.run("shell", stdin=f"{typed}show link\n", env={"SQOOP2_PORT": str(server.port)})

    assert result.returncode == 1
    assert "| files | hdfs-connector | true    |" in result.stdout
    assert "hidden" not in result.stdout


def test_answers_in_a_pipe_are_never_taken_for_commands(ladle, server):
    typed = "create link -c jdbc-connector\ndb\nhidden\n"

    result = ladle.run("shell", stdin=typed, env={"SQOOP2_PORT": str(server.port)})

    assert result.returncode == 1
    assert "hidden" not in result.stdout + result.stderr


def test_a_token_goes_over_tls(ladle, server_with):
    authority = Path(os.environ["LADLE_TEST_CA"])
    certificate, key = authority.with_name("server.pem"), authority.with_name("server.key")
    server = server_with("--tls-certificate", certificate, "--tls-key", key)
    (ladle.folder / "token").write_text(server.token("ann") + "\n")
    https = f"set server --url https://localhost:{server.port}/sqoop\n"
    trusting = f"{https}set truststore --truststore {authority}\n{LINK}show link --all"

    assert "set truststore" in run_script(ladle, 1, f"{https}show link").stderr
    wrong = run_script(ladle, 1, trusting, env={"LADLE_TOKEN": "ladle_wrong"})
    assert "does not know this token" in wrong.stderr
    assert "Created by token:ann" in run_script(ladle, 1, trusting, "--token-file", "token").stdout


@pytest.mark.parametrize("kind", ["JKS", "PKCS12"])
def test_javas_trust_stores_are_read(ladle, server_with, kind):
    authority = Path(os.environ["LADLE_TEST_CA"])
    certificate, key = authority.with_name("server.pem"), authority.with_name("server.key")
    server = server_with("--tls-certificate", certificate, "--tls-key", key)
    assert "set server --tls" in run_script(ladle, server.port, "show link").stderr

    store = ladle.folder / "store"
    if kind == "JKS":
        der = ssl.PEM_cert_to_DER_cert(authority.read_text())
        entry = struct.pack(">IH2sQH5sI", 2, 2, b"ca", 0, 5, b"X.509", len(der)) + der
        store.write_bytes(struct.pack(">III", 0xFEEDFEED, 2, 1) + entry)
    else:
        export = ["openssl", "pkcs12", "-export", "-nokeys", "-passout", "pass:s3 cret"]
        subprocess.run([*export, "-in", authority, "-out", store], check=True)
    trust = 'set truststore --truststore store --truststore-password-generator "echo s3 cret"'
    result = run_script(ladle, server.port, f"set server --tls\n{trust}\nshow link")
    assert result.returncode == 0, result.stderr
    assert "cret" not in result.stdout
