"""Run by `./dev differential`, which installs Spark."""

import signal
import uuid

import pytest
from spark_jobs import write_settings

from devtools.cluster import spark
from devtools.processes import wait_until


@pytest.fixture
def url():
    return spark.spark_thrift().url


def test_runs_statements_and_reads_each_type(scratch):
    lines = scratch(
        "create table t (a int, d decimal(5,2), t timestamp, l array<string>, b boolean);"
        "insert into t values (${n}, 1.5, timestamp'2020-01-02 03:04:05', array('x'), null);"
        "select * from t",
        "--hivevar",
        "n=7",
    )

    assert lines == ['7\t1.50\t2020-01-02 03:04:05.0\t["x"]\tNULL']
    assert scratch("select id from range(50000)") == [str(n) for n in range(50_000)]


def test_a_failure_has_no_stack_trace(beeline):
    assert "TABLE_OR_VIEW_NOT_FOUND" in beeline.fails("select * from nowhere")
    assert "at org.apache" not in beeline.fails("select raise_error('no') from range(2)")


def test_a_signal_frees_the_servers_one_core(ladle, beeline):
    log = spark.spark_thrift().log
    mark = uuid.uuid4().hex
    endless = f"select max(hash(id, '{mark}')) from range(1000000000000000)"
    process = ladle.start("beeline", "-u", beeline.url, "-e", endless)
    wait_until(lambda: "Running task" in log.read_text().partition(mark)[2])
    process.send_signal(signal.SIGINT)
    process.communicate()

    assert process.returncode == 130
    assert beeline("select count(*) from range(3)") == ["3"]


def test_the_settings_send_hives_statements_there(ladle, scratch):
    write_settings(ladle, hive_servers={"hive": scratch.url})
    script = "set my.own=7; set my.own; create table t as select id from range(3); select * from t"

    assert ladle("hive", "-e", script).stdout.split() == ["my.own=7", "0", "1", "2"]
    assert scratch("select count(*) from t") == ["3"]
