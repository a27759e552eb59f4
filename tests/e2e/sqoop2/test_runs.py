"""One job, started by the server, a schedule and the command line."""

import signal

import pytest
from ladle_server import wait_for
from sqoop2_jobs import Jobs, reading, table, writing
from sqoop2_rest import path_of

EACH_SECOND = {"cron": "* * * * * *", "zone": "UTC"}
RELEASE = "SELECT pg_advisory_unlock(1)"


def held_job(jobs, postgres):
    """Its runs last until RELEASE."""
    postgres.execute(
        "SELECT pg_advisory_lock(1)",
        "CREATE VIEW held AS SELECT pg_advisory_xact_lock_shared(1)::text AS nothing",
    )
    return jobs(table(jobs.database(postgres), "held"), writing("/held"))


def files_job(jobs):
    jobs.ladle.write("/in/a", "1\n")
    return jobs(reading("/in"), writing("/out", appendMode=True))


def test_a_refused_second_start_does_not_hide_the_run(jobs, postgres):
    job = held_job(jobs, postgres)
    started = jobs.rest.start(job.name)
    wait_for(lambda: jobs.rest.status(job.name)["status"] == "RUNNING")
    assert "DRIVER_0002" in job.fails()
    assert jobs.rest.status(job.name)["external-id"] == started["external-id"]
    postgres.execute(RELEASE)
    assert jobs.rest.wait(job.name)["status"] == "SUCCEEDED"


def test_a_queued_run_that_is_overtaken_can_still_be_stopped(server_with, postgres):
    jobs = Jobs(server_with("--parallel-runs", 1))
    jobs.rest.start(held_job(jobs, postgres).name)
    job = files_job(jobs)
    jobs.rest.start(job.name)
    job.run()
    assert jobs.rest.status(job.name)["status"] == "BOOTING"
    [stopped] = jobs.rest("PUT", path_of("job", job.name, "stop"))["submissions"]
    assert stopped["error-summary"] == "stopped before it began"


def test_the_shell_waits_for_its_own_run_and_not_the_next(ladle, server, jobs, postgres):
    job = held_job(jobs, postgres)
    (ladle.folder / "script").write_text(f"start job -n {job.name} -s\n")
    shell = ladle.start("shell", "script", env={"SQOOP2_PORT": str(server.port)})
    wait_for(lambda: jobs.rest.status(job.name)["status"] == "RUNNING")
    shell.send_signal(signal.SIGSTOP)
    try:
        postgres.execute(RELEASE)
        jobs.rest.wait(job.name)
        assert "not empty" in jobs.rest.run_fails(job.name)
    finally:
        shell.send_signal(signal.SIGCONT)
    assert "Job executed successfully" in shell.communicate(timeout=120)[0]


def test_the_times_of_a_disabled_job_pass_with_no_run(server, jobs):
    disabled, witness = files_job(jobs), jobs(reading("/in"), writing("/other", appendMode=True))

    def page(job):
        return server("GET", f"/api/job?kind=sqoop2&name={job.name}")

    jobs.rest("PUT", path_of("job", disabled.name, "disable"))
    for job in disabled, witness:
        server("PUT", f"/api/job/schedule?kind=sqoop2&name={job.name}", EACH_SECOND)
    wait_for(lambda: len(page(witness)["runs"]) > 1)
    assert page(disabled)["runs"] == []
    assert "next" not in page(disabled)["schedule"]
    jobs.rest("PUT", path_of("job", disabled.name, "enable"))
    wait_for(lambda: page(disabled)["runs"])


@pytest.mark.parametrize("kind", ["postgres", "mysql", "sqlite"])
def test_a_key_that_exists_gets_a_remedy_that_a_job_can_follow(ladle, jobs, database_on, kind):
    database = database_on(kind)
    database.execute("CREATE TABLE t (id integer PRIMARY KEY)", "INSERT INTO t VALUES (1)")
    ladle.write("/in/a", "1\n")
    assert "--" not in jobs(reading("/in"), table(jobs.database(database), "t")).fails()
