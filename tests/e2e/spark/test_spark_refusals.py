"""What needs no Java."""

import pytest
from ladle_server import wait_for
from spark_jobs import write_settings
from sqoop2_jobs import Jobs, table, writing

from devtools.processes import free_ports


@pytest.fixture
def target(folder_on):
    return folder_on("s3a")


@pytest.fixture
def job(postgres, target):
    postgres.execute("CREATE TABLE t AS SELECT 1 AS id")
    return ["import", *postgres.flags(), "--table", "t", "-m", 1, "--target-dir", target / "out"]


def submit_in(folder, script):
    folder.mkdir(parents=True)
    (folder / "spark-submit").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "spark-submit").chmod(0o755)
    return folder


@pytest.fixture
def nowhere(ladle):
    """The URL of a master that is down."""
    ladle.environment["SPARK_HOME"] = str(submit_in(ladle.folder / "spark/bin", "exit 7").parent)
    return f"spark://127.0.0.1:{free_ports(1)[0]}"


def test_no_spark_submit_names_where_it_is_looked_for(ladle, job, target):
    message = ladle.fails(*job, "--spark-master", "yarn", env={"PATH": str(ladle.folder)})

    assert "cannot find spark-submit; put it on the PATH, set SPARK_HOME" in message
    assert target.files() == []


def test_a_master_that_is_down_is_refused_even_in_a_dry_run(ladle, job, nowhere):
    for flags in ([], ["--dry-run"]):
        message = ladle.fails(*job, "--spark-master", nowhere, *flags)
        assert f"cannot reach the Spark master {nowhere}" in message


@pytest.mark.parametrize(
    "url", ["", "127.0.0.1:7077", "spark://127.0.0.1", "spark://", "--help", "spark://a:hush@b:1"]
)
def test_what_is_no_master_is_refused_unseen(ladle, job, nowhere, url):
    message = ladle.fails(*job, f"--spark-master={url}")

    assert "write spark://HOST:PORT" in message
    assert "hush" not in message


def test_the_setting_holds_until_a_job_turns_it_off(ladle, job, nowhere, target):
    write_settings(ladle, spark={"master": nowhere})

    assert "cannot reach the Spark master" in ladle.fails(*job)
    assert target.files() == []
    ladle(*job, "--spark-master", "none")
    assert target.text("out") == "1\n"


def test_what_workers_cannot_share_is_refused_by_the_flag_and_run_here_by_the_setting(
    ladle, postgres, job, nowhere
):
    local = [*job[:-1], "out"]
    assert "workers" in ladle.fails(*local, "--spark-master", "yarn")

    write_settings(ladle, spark={"master": nowhere})
    assert "ran here and not on Spark" in ladle(*local).stderr
    assert ladle.text("out") == "1\n"


def test_spark_submit_gets_the_settings_and_its_failure_is_told(ladle, job):
    script = """echo "$@ $LADLE_PASSWORD" >"$HOME/arguments"; echo noise
      echo 'Exception in thread "main" the cause' >&2; echo '  at the stack' >&2; exit 3"""
    submit = submit_in(ladle.folder / "own", script) / "spark-submit"
    conf = {"spark.yarn.queue": "etl", "spark.authenticate.secret": "hush"}
    write_settings(ladle, spark={"submit": str(submit)}, spark_conf=conf)

    message = ladle.fails(*job, "--spark-master", "yarn", env={"LADLE_PASSWORD": "hush"})

    assert 'exit code 3: Exception in thread "main" the cause' in message
    assert "noise" not in message
    assert "noise" in (ladle.home / "spark" / "failed.log").read_text()
    arguments = (ladle.folder / "arguments").read_text()
    assert arguments.startswith("--master yarn --deploy-mode client")
    assert "--conf spark.yarn.queue=etl" in arguments
    assert "hush" not in arguments


@pytest.mark.parametrize(
    ("section", "remedy"),
    [
        ('[spark]\n"spark.cores.max" = 4', "go under [spark-conf]"),
        ("[spark]\nport = 70000", "port = N"),
        ("[spark-conf]\nspark.cores.max = 4", "in quotes"),
        ('[spark-conf]\n"spark.master" = "yarn"', "goes under [spark]"),
    ],
)
def test_a_wrong_setting_names_its_line(ladle, section, remedy):
    ladle.home.mkdir()
    (ladle.home / "settings.toml").write_text(section)

    message = ladle.fails("job", "--list")

    assert "line 2" in message
    assert remedy in message


def test_a_job_of_the_server_cannot_choose_its_master(ladle, job, nowhere, server):
    ladle("job", "--create", "j", "--", *job, "--spark-master", "yarn")

    server("POST", "/api/job/start?kind=saved&name=j")

    wait_for(lambda: "the server refuses a --spark-master" in ladle("runs", "show", 1).stdout)


def test_a_job_of_sqoop_2_can_be_excepted(ladle, postgres, job, target, nowhere, server):
    jobs = Jobs(server)
    saved = jobs(table(jobs.database(postgres), "t", partitionColumn="id"), writing(target / "out"))

    write_settings(ladle, spark={"master": nowhere, "except-jobs": ["another"]})
    assert "cannot reach the Spark master" in saved.fails()
    write_settings(ladle, spark={"master": nowhere, "except-jobs": [saved.name]})
    saved.run()
    assert target.text("out") == "1\n"
