"""Sqoop 1.99.7's own shell, and so its Java client, against the server."""

import subprocess

import pytest
from databases import require
from sqoop2_jobs import Jobs, reading, writing

from devtools.cluster.sqoop2 import shell_command


@pytest.fixture
def stock_shell(ladle, server):
    require("cluster")

    def run(*lines, webapp="sqoop"):
        script = ladle.folder / "script.sqoop"
        script.write_text("\n".join(lines))
        address = {"HOST": "127.0.0.1", "PORT": str(server.port), "WEBAPP": webapp}
        return subprocess.run(
            [*shell_command(ladle.folder), script],
            env={f"SQOOP2_{name}": value for name, value in address.items()},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
            check=False,
        ).stdout

    return run


def test_it_defines_and_runs_a_job_with_a_token(ladle, server, stock_shell):
    ladle.write("/in/rows.txt", "1,'a'\n2,'b'\n")
    printed = stock_shell(
        "show version --all",
        "show connector --all",
        "show driver",
        "create link -c hdfs-connector -- --name 'my files'",
        "create job -f 'my files' -t 'my files' -- --name j --from-fromJobConfig-inputDirectory /in"
        " --to-toJobConfig-outputDirectory /out",
        "status job -n j",
        "set option --name poll-timeout --value 50",
        "start job -n j -s",
        "status job -n j",
        "show submission --detail",
        "show job --all",
        "disable link -n 'my files'",
        "show link",
        "delete job -n j",
        "create role -r admins",
        webapp=f"{server.token('ann')}/sqoop",
    )
    for expected in (
        "2 connector(s) to show",
        "NEVER_EXECUTED",
        "ROWS_WRITTEN: 2",
        "Job executed successfully",
        "Created by token:ann",
        "| my files | hdfs-connector | false",
        "Ladle has no roles",
    ):
        assert expected in printed
    assert ladle.text("/out") == "1,'a'\n2,'b'\n"


def test_it_shows_why_it_is_not_let_in(stock_shell):
    assert "the token is wrong" in stock_shell("show link", webapp="ladle_0/sqoop")


def test_its_update_cannot_empty_the_last_imported_date(ladle, server, stock_shell):
    ladle.write("/in/rows.txt", "1\n")
    job = Jobs(server)(reading("/in", incrementalType="NEW_FILES"), writing("/out"))
    job.run()
    date = job.value("lastImportedDate")
    printed = stock_shell(
        f"update job -n {job.name} -- --name {job.name} --from-fromJobConfig-inputDirectory /in"
        " --from-incremental-incrementalType NEW_FILES --to-toJobConfig-outputDirectory /other"
    )
    assert "every file would be read again" in printed
    assert job.value("lastImportedDate") == date
