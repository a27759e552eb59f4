"""`hive = URL` under [hive-servers]."""

import pytest
from spark_jobs import write_settings


@pytest.fixture(autouse=True)
def _sent_to_server(ladle, scratch):
    write_settings(ladle, hive_servers={"hive": scratch.url})


def test_a_script_runs_in_one_session_of_the_server(ladle, scratch):
    script = """create table kept (a int); create temporary table passing (a int);
        set hive.cli.print.header=true; select ${n} + 1 as answer, null as nothing;
        set hive.cli.print.header=false; set my.own=7; set my.own; set my.other;
        select ${hiveconf:my.own}; show tables"""

    output = ladle("hive", "--hivevar", "n=41", "--hiveconf", "my.other=8", "-e", script).stdout

    rows = ["answer\tnothing", "42\tNULL", "my.own=7", "my.other=8", "7", "kept", "passing"]
    assert output.splitlines() == rows
    assert scratch("show tables") == ["kept"]
    assert ladle("hive", "--embedded", "-e", "show tables").stdout == ""


def test_a_failure_stops_the_script_with_hives_exit_code(ladle, scratch):
    message = ladle.fails("hive", "-e", "select * from nowhere; create table t (a int)", code=17)

    assert "Table not found" in message
    assert scratch("show tables") == []


def test_local_files_are_not_taken_for_the_servers(ladle):
    message = ladle.fails("hive", "-e", "load data local inpath 'rows' into table t")

    assert "cannot reach this machine's files" in message
