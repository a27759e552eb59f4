"""The benchmark measures how well the rate holds."""

import json
import signal

import pytest
from sample_tables import eventually, make_many


@pytest.mark.parametrize("rate", ["50000", "2MB"])
def test_a_limit_changes_no_row(ladle, postgres, database_on, rate):
    make_many(postgres, 5000)
    target = database_on("postgres")
    ladle("copy", postgres.side, target.side, "--table", "many", "--max-rate", rate)
    assert target.rows("TABLE many ORDER BY id") == postgres.rows("TABLE many ORDER BY id")


@pytest.mark.parametrize("tool", [["import", "--table", "many"], ["import-all-tables"]])
def test_a_job_that_is_held_back_obeys_ctrl_c(ladle, postgres, tool):
    make_many(postgres, 5000)
    run = ladle.start(*tool, *postgres.flags(), "--max-rate", "1")
    eventually(lambda: list(ladle.path("").rglob(".ladle-staging-*")) or run.poll() is not None)
    run.send_signal(signal.SIGINT)
    run.communicate()
    assert json.loads(ladle("runs", "last", "--json").stdout)["outcome"] == "interrupted"
    assert not ladle.path("many").exists()


def test_what_is_no_rate_is_refused(ladle, sqlite):
    error = ladle.fails("import", *sqlite.flags(), "--table", "t", "--max-rate", "10M")
    assert '--max-rate: "10M" is no rate' in error
