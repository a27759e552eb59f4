import signal
import subprocess
from pathlib import Path

import pytest
from terminal import Terminal

from devtools.jvm import write_site

PLAINLY = ["--silent=true", "--showHeader=false", "--outputformat=tsv2"]
OWN = ["beeline", "-u", "jdbc:hive2://", *PLAINLY]
FAILING = "select 1;\nselect nothing; select 2;\nselect 3"
# A job that is still asleep when the test is over, unless it is cancelled.
ENDLESS = "select max(reflect('java.lang.Thread', 'sleep', cast(n * 0 + 20 as bigint))) from ({}) t"
MANY = "select posexplode(split(space(30000), ' ')) as (n, s)"


def test_exit_codes_are_those_of_beeline(ladle):
    (ladle.folder / "s.hql").write_text(FAILING)

    def outcome(*flags, **options):
        result = ladle.run(*OWN, *flags, **options)
        return result.returncode, result.stdout.split()

    assert outcome("-f", "s.hql") == (2, ["1"])
    assert outcome("-f", "s.hql", "--force=true") == (0, ["1", "3"])
    assert outcome("-e", FAILING, "-e", "select 4") == (1, ["1", "4"])
    assert outcome("--force=true", stdin=FAILING) == (0, ["1", "3"])
    assert outcome(stdin=FAILING) == (2, ["1", "3"])  # Beeline has 0.
    assert outcome("-f", "missing.hql") == (2, [])
    assert outcome("-i", "s.hql", "-e", "select 4") == (2, ["1"])


def test_a_script_with_no_session_fails_even_if_forced(ladle):
    (ladle.folder / "s.hql").write_text("select 1;")

    assert "No current connection" in ladle.fails("beeline", "--force", "-f", "s.hql", code=2)
    assert "No current connection" in ladle.fails("beeline", stdin="select 1;", code=2)


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--outputformat=yaml", "choose from table"),
        ("--showHeadr=false", 'did you mean "showHeader"'),
        ("--delimiterForDSV=||", "one ASCII character"),
        ("--numberFormat=#.00", 'only "default"'),
        ("--silent=maybe", "true or false"),
        ("stray", "follows no option"),
    ],
)
def test_refuses_an_option_that_it_cannot_honour(ladle, flag, message):
    assert message in ladle.fails(*OWN, "-e", "select 1", flag)


def test_variables_reach_statements_files_and_programs(ladle, beeline_on, url):
    (ladle.folder / "7.hql").write_text("# a comment\nselect '${hiveconf:c}', '${u}';")
    script = "set hivevar:n=7;\nsource ${n}.hql;\n!run ${n}.hql\n!sh echo ${v}"

    for each in (url, "jdbc:hive2://"):
        lines = beeline_on(f"{each}/default?c=see#u=you")(script, "--hivevar", "v=vee")
        assert lines == ["see\tyou", "see\tyou", "vee"]


def test_a_failure_is_the_servers_own_line_and_its_log_is_shown(ladle, beeline, url):
    assert beeline.fails("select * from nowhere").endswith("'nowhere' (state=42S02,code=10001)")
    assert "absent does not exist" in ladle.fails("beeline", "-u", f"{url}/absent", "-e", "set a")
    log = ladle.fails(
        "beeline", "-u", url, "-e", f"select max(printf(concat('%', s, '!'), n)) from ({MANY}) t"
    )
    assert "Hive-on-MR is deprecated" in log
    assert "Execution Error, return code 2" in log
    assert "\tat " not in log


def test_the_default_url_comes_from_beeline_site_and_a_host_can_be_mapped(ladle, url):
    urls = {"default": "main", "main": url, "old": "jdbc:hive2://MASTER:10000/shop;ssl=true"}
    site = {f"beeline.hs2.jdbc.url.{name}": value for name, value in urls.items()}
    write_site(ladle.folder / ".beeline" / "beeline-site.xml", site)
    ladle(*OWN, "-e", "create database shop; create table shop.own (a int)")
    (ladle.home / "settings.toml").write_text('[hive-servers]\n"jdbc:hive2://master" = "ladle:"')

    assert ladle("beeline", *PLAINLY, "-e", "select version()").stdout.startswith("3.1.3 r")
    assert ladle("beeline", *PLAINLY, "-c", "old", "-e", "show tables").stdout == "own\n"
    assert "no beeline.hs2.jdbc.url.new" in ladle.fails("beeline", "-c", "new")


def test_the_shim_hides_passwords_from_other_users_and_from_the_log(ladle, url):
    ladle("shims", ".")
    login = ["-u", f"{url}/;user=etl;password=hush1", "-p", "hush2", "-phush3"]
    with subprocess.Popen(
        [ladle.folder / "beeline", *login],
        env=ladle.environment,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        log = process.stderr.readline()
        arguments = Path(f"/proc/{process.pid}/cmdline").read_bytes()
        log += process.communicate(b"select 1;")[1]

    assert b"-u\0jdbc:" in arguments
    assert b"1 row selected" in log
    assert b"hush" not in arguments + log


def test_the_prompt_connects_survives_ctrl_c_and_remembers_no_password(ladle, url):
    terminal = Terminal(ladle, "beeline", "--outputformat=csv2")
    terminal.wait_for("beeline> ")
    terminal.type(f"!connect {url} etl hush\n")
    terminal.wait_for(f"0: {url}> ")
    terminal.type("set hivevar:x=40;\nselect\n")
    terminal.wait_for(". . . ")
    terminal.type(f"1000 + 1; {ENDLESS.format(MANY)};\n")
    terminal.wait_for("Hive-on-MR")
    terminal.type("\x03")
    terminal.wait_for("Error: interrupted")
    terminal.screen = terminal.screen.split(b"interrupted")[1]
    terminal.wait_for(f"0: {url}> ")
    terminal.type("select ${x} + 2 as `the answer`;\n")
    terminal.wait_for("the answer\r\n42")
    terminal.type("!quit\n")
    terminal.wait_for("Closing")

    assert terminal.finish()[0] == 0
    history = (ladle.home / "beeline_history").read_text()
    assert "answer" in history
    assert "hush" not in history


def test_a_signal_cancels_the_statement_on_the_server(ladle, scratch):
    statement = f"create table t as {ENDLESS.format(MANY)}"
    process = ladle.start("beeline", "-u", scratch.url, "-e", statement, "-e", "select 1")
    assert any("Hive-on-MR" in line for line in process.stderr)
    process.send_signal(signal.SIGINT)

    assert process.communicate()[0] == ""
    assert process.returncode == 130
    assert scratch("show tables") == []
