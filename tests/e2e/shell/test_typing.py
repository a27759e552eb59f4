"""On a terminal."""

from pathlib import Path

import pytest
from ladle_server import wait_for
from shells import (
    ERASE_LINE,
    FROM_HDFS,
    HDFS_LINK,
    JDBC_LINK,
    PROMPT,
    TO_HDFS,
    Shell,
    jdbc_answers,
    job_form,
)


@pytest.fixture
def shell(ladle, server):
    with Shell(ladle, server.port) as started:
        yield started


@pytest.mark.parametrize("kind", ["ladle", "real"])
def test_links_and_jobs_are_edited_from_either_shell(ladle, server, kind):
    with Shell(ladle, server.port, kind) as shell:
        assert "API versions:\n  [v1]" in shell("show version --all")
        assert "Name: throttlingConfig.numExtractors" in shell("show driver")
        assert "2 connector(s) to show" in shell("show connector --all")
        shell.form("create link -c hdfs-connector", HDFS_LINK, {"Name": "a+b é", "URI": "file:///"})
        shell.form("clone link -n 'a+b é'", HDFS_LINK, {"Name": "copy"})
        assert "URI: file:///\n" in shell("show link -n copy")

        form = job_form(FROM_HDFS, TO_HDFS)
        shell.type("create job -f 'a+b é' -t copy\n")
        shell.fill(
            form, {"Name": "j", "Input directory": "/in", "Last imported date": "2016-07-01"}
        )
        shown = shell.fill(form, {"Output directory": "/out"})
        assert "Error message: Can't be null nor empty \nOutput directory" in shown
        shell.expect(PROMPT)
        shell.form("update job -n j", form, {"Name": "j 2%", "Extractors": 3})
        shown = shell("show job -n 'j 2%'")
        for line in ("Extractors: 3", "directory: /in", "date: 2016-07-01T00:00:00.000Z"):
            assert f"{line}\n" in shown
        assert "NEVER_EXECUTED" in shell("status job -n 'j 2%'")
        assert "| Job Name |" in shell("show submission -j 'j 2%'")

        assert shell("disable job -n 'j 2%'") == ""
        assert "DRIVER_0009" in shell("start job -n 'j 2%'")
        assert "JDBCREPO_0021" in shell("delete link -n copy")
        assert "Exception" in shell("create role -r r")
        assert shell("delete job -n 'j 2%'") + shell("delete link -n copy") == ""
        assert "SERVER_0006" in shell("show link -n copy")


def test_a_wrong_answer_is_asked_for_again(shell, postgres):
    shell.form("create link -c hdfs-connector", HDFS_LINK, {"Name": "taken"})
    shell.type("create link -c generic-jdbc-connector\n")
    shell.fill(["Name"], {})
    assert "cannot be null" in shell.fill(["Name"], {"Name": "taken"})
    assert "in use" in shell.fill(
        JDBC_LINK[:6], {"Name": "db", "Password": "ladle"} | {"Fetch Size": "x"}
    )
    assert "not valid integer" in shell.fill(JDBC_LINK[5:], {})

    answers = jdbc_answers(postgres)
    del answers["Password"]
    assert "There are issues with entered data" in shell.fill(JDBC_LINK, answers)
    assert "status OK and name db" in shell.expect(PROMPT)


def test_a_link_that_cannot_connect_says_why(shell, postgres):
    answers = {"Name": "db", **jdbc_answers(postgres), "Connection String": f"{postgres.url}x"}

    shown = shell.form("create link -c generic-jdbc-connector", JDBC_LINK, answers)

    assert shown.count("Warning message: ") == 1
    assert f"{postgres.name}x" in shown.partition("Warning message: ")[2]


def test_an_update_keeps_the_password(shell, postgres):
    answers = {"Name": "db", **jdbc_answers(postgres)}
    shell.form("create link -c generic-jdbc-connector", JDBC_LINK, answers)

    assert "status OK" in shell.form("update link -n db", JDBC_LINK, {"Fetch Size": 5})


@pytest.mark.parametrize("key", ["\x03", "\x04"])
@pytest.mark.parametrize("question", ["Username", "Password"])
def test_ctrl_c_or_ctrl_d_abandons_a_form(shell, key, question):
    shell.type("create link -c generic-jdbc-connector\n")
    shell.fill(JDBC_LINK[: JDBC_LINK.index(question)], {"Name": "db"})
    shell.expect(f"{question}: ")
    state = Path(f"/proc/{shell.terminal.process.pid}/stat")
    wait_for(lambda: ") S " in state.read_text())  # Only a read is ended by the signal.
    shell.type(key)

    assert "Nothing was saved" in shell.expect(PROMPT)
    assert "db" not in shell("show link")


def test_tab_completes_commands_options_and_names(shell):
    shell.form("create link -c hdfs-connector", HDFS_LINK, {"Name": "my é link"})

    assert "1 link(s) to show" in shell("sh\tl\t--n\tm\t")
    shell.type("st\t")
    shell.expect("start  status  stop")
    shell.expect(PROMPT)
    assert "Name: generic-jdbc-connector" in shell(f"{ERASE_LINE}show conn\t-n g\t")


def test_history_lasts_and_holds_no_password(ladle, server, shell):
    shell("show option")
    shell("set truststore --truststore none --truststore-password hidden")
    shell("hidden")
    shell.type("create link -c generic-jdbc-connector\n")
    answers = {"Name": "db", "Driver class": "org.sqlite.JDBC", "Password": "hidden"}
    shell.fill(JDBC_LINK, answers | {"Connection String": "jdbc:sqlite:hidden"})
    shell.expect(PROMPT)
    assert shell.leave() == 0

    assert "hidden" not in (ladle.home / "shell_history").read_text()
    with Shell(ladle, server.port) as again:
        assert "Verbose = false" in again("\x1b[A\x1b[A\x1b[A")
        assert again(":history").startswith("   1  show option\n")
        assert again(":history clear") == ""
