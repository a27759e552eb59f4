"""On a real master with two workers. Each application is dear, so each test checks much.

The rest is in against_spark_cluster.py, which `./dev differential` runs.
"""

import contextlib
import json
import threading
import uuid

import pytest
from ladle_server import wait_for
from spark_jobs import family, through
from sqoop2_jobs import Jobs, reading, table
from tcp_proxy import stall

from devtools.cluster import minio
from devtools.processes import free_ports, web_page

LOGIN = ["--username", "ladle", "--password", "ladle"]
ROWS, WRITERS = 40_000, 2
PADDING = "x" * 100


def changes(writer, step):
    """The keys that a writer's transaction updates, deletes and inserts, all over the table."""
    own = [(2 * step + shift) * 7919 % (ROWS // WRITERS) * WRITERS + writer + 1 for shift in (0, 1)]
    return *own, ROWS + step * WRITERS + writer


class Writers:
    """Row -N of the table counts the transactions of writer N - 1."""

    def __init__(self, postgres):
        postgres.execute(
            "CREATE TABLE accounts (id int PRIMARY KEY, step int, note text)",
            f"INSERT INTO accounts SELECT n, 0, '{PADDING}'"
            f" FROM generate_series({-WRITERS}, {ROWS}) n",
            "ANALYZE accounts",
        )
        self.steps, self.stopped = [0] * WRITERS, threading.Event()
        self.threads = [
            threading.Thread(target=self._write, args=(postgres, n)) for n in range(WRITERS)
        ]
        for thread in self.threads:
            thread.start()

    def _write(self, postgres, writer):
        with postgres.connect() as connection:
            while not self.stopped.wait(0.03):
                step = self.steps[writer] + 1
                updated, deleted, inserted = changes(writer, step)
                connection.execute(
                    f"UPDATE accounts SET step = {step} WHERE id IN ({updated}, {-writer - 1});"
                    f"DELETE FROM accounts WHERE id = {deleted};"
                    f"INSERT INTO accounts VALUES ({inserted}, {step}, '{PADDING}')"
                )
                self.steps[writer] = step

    def go_on(self):
        """Returns a count that each has passed, once each has written some more."""
        marks = [step + 3 for step in self.steps]
        wait_for(lambda: all(step > mark for step, mark in zip(self.steps, marks, strict=True)))
        return marks

    @staticmethod
    def lines_after(steps):
        rows = dict.fromkeys(range(-WRITERS, ROWS + 1), 0)
        for writer, count in enumerate(steps):
            for step in range(1, count + 1):
                updated, deleted, inserted = changes(writer, step)
                rows |= {key: step for key in (updated, -writer - 1) if key in rows}
                rows.pop(deleted, None)
                rows[inserted] = step
        return sorted(f"{key},{step},{PADDING}" for key, step in rows.items())


@pytest.fixture
def writers(postgres):
    writers = Writers(postgres)
    yield writers
    writers.stopped.set()
    for thread in writers.threads:
        thread.join()


def test_a_killed_worker_and_cut_connections_leave_just_the_snapshots_rows(
    ladle, spark, postgres, proxy, gate, writers, folder_on
):
    target = folder_on("hdfs")
    before = writers.go_on()
    source = [*through(proxy, postgres), *LOGIN, "--table", "accounts", "-m", 4]
    process = ladle.start("import", *source, "--target-dir", target / "out", *spark.flags)

    # Each worker has two cores, so each is in the middle of two splits.
    gate.wait_until_held(4, process)
    after = writers.go_on()
    spark.servers.workers[0].kill()
    for link in gate.held[:3]:
        link.cut()
    gate.opened.set()
    log = process.communicate(timeout=600)[1]

    assert process.returncode == 0, log
    lines = sorted(target.text("out").splitlines())
    counts = dict(line.split(",")[:2] for line in lines if line.startswith("-"))
    steps = [int(counts[str(-writer - 1)]) for writer in range(WRITERS)]
    assert lines == Writers.lines_after(steps)
    assert all(low < step < high for low, step, high in zip(before, steps, after, strict=True))
    assert target.files() == ["out/_SUCCESS", *(f"out/part-m-0000{n}" for n in range(4))]
    reasons = [attempt["Task End Reason"]["Reason"] for attempt in spark.attempts()]
    assert {"ExecutorLostFailure", "ExceptionFailure"} <= set(reasons)
    assert f"Retrieved {len(lines)} records." in log
    assert "started over" not in log
    assert "org.apache.spark" not in log


def what_others_can_see(spark, process, driver_port):
    """By the place where it was found."""
    seen = {}
    workers = [int(file.read_text()) for file in spark.servers.folder.glob("worker*.pid")]
    for folder in family(process.pid, *workers):
        for name in ("cmdline", "environ"):
            with contextlib.suppress(OSError):
                seen[folder / name] = (folder / name).read_bytes()
    [app] = spark.running()
    pages = [f"{spark.servers.pages}/{page}" for page in ("", "json/", f"app/?appId={app['id']}")]
    driver = f"http://127.0.0.1:{driver_port}"
    pages += [f"{driver}/{page}" for page in ("jobs/", "environment/", "stages/")]
    api = ("environment", "jobs", "stages/0/0?details=true", "executors")
    pages += [f"{driver}/api/v1/applications/{app['id']}/{page}" for page in api]
    seen |= {page: web_page(page) for page in pages}
    assert all(seen[page] for page in pages)
    return seen | files_under(spark.ladle.folder)


def files_under(*folders):
    found = {}
    for file in (file for folder in folders for file in folder.rglob("*")):
        # The large ones are the program and its libraries.
        with contextlib.suppress(OSError):
            if file.is_file() and file.stat().st_size < 4 << 20:
                found[file] = file.read_bytes()
    return found


def test_a_saved_job_outruns_a_stalled_task_and_shows_no_secret(
    ladle, spark, postgres, proxy, orders, login, folder_on, tmp_path_factory
):
    target = folder_on("s3a")
    # It stands before the real one, to learn the key.
    aside = tmp_path_factory.mktemp("aside")
    real = f"{spark.servers.variables['SPARK_HOME']}/bin/spark-submit"
    (aside / "submit").write_text(f'#!/bin/bash\nexec {real} "$@" < <(tee {aside}/orders)\n')
    (aside / "submit").chmod(0o700)
    (aside / "password").write_text("s3cret=pass word")
    [driver_port], own_secret = free_ports(1), uuid.uuid4().hex
    conf = {
        "spark.speculation": True,
        "spark.speculation.quantile": "0.75",
        "spark.speculation.multiplier": "1",
        "spark.speculation.efficiency.enabled": False,
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.scheduler.maxRegisteredResourcesWaitingTime": "600s",
        "spark.ui.enabled": True,
        "spark.ui.port": driver_port,
        "spark.example.password": own_secret,
    }
    spark.configure(conf, master=spark.servers.url, submit=str(aside / "submit"))
    source = [*through(proxy, postgres), *login[2:], "--password-file", f"file:{aside}/password"]
    increment = ["--incremental", "append", "--check-column", "id"]
    job = ["import", *source, "--table", "orders", "-m", 4, "--target-dir", target / "out"]
    ladle("job", "--create", "nightly", "--", *job, *increment)
    seen, looked = {}, threading.Event()

    def look_and_stall(piece):
        try:
            seen.update(what_others_can_see(spark, process, driver_port))
        finally:
            looked.set()
            stall(piece)

    proxy.once(look_and_stall, answers=True, byte=200_000)
    proxy.always(lambda _: looked.wait(), answers=True, byte=300_000)
    process = ladle.start("job", "--exec", "nightly")
    output = "".join(process.communicate(timeout=600))

    assert process.returncode == 0, output
    assert sorted(target.text("out").splitlines()) == orders
    assert "incremental.last.value = 40000" in ladle("job", "--show", "nightly").stdout
    assert any(task["Speculative"] for task in spark.successes())
    assert any(b"spark-task" in text for place, text in seen.items() if "cmdline" in str(place))
    seen |= files_under(ladle.folder, spark.servers.folder) | {"output": output.encode()}
    key = json.loads((aside / "orders").read_text().splitlines()[1])["ticket"]["key"]
    sources = {
        "s3cret": [],
        key: [],
        minio.SECRET_KEY: [ladle.folder / "hadoop-conf" / "core-site.xml"],
        own_secret: [ladle.home / "settings.toml"],
    }
    for secret, places in sources.items():
        assert [place for place, text in seen.items() if secret.encode() in text] == places


def test_one_task_reads_mysql(ladle, spark, database_on, folder_on):
    mysql, target = database_on("mysql"), folder_on("hdfs")
    mysql.execute("CREATE TABLE t (id int PRIMARY KEY, name text)")
    mysql.insert("t", [(n, f"é{n}") for n in range(1000)])

    ladle("import", *mysql.flags(), "--table", "t", "--target-dir", target / "out", *spark.flags)

    assert target.text("out").splitlines() == [f"{n},é{n}" for n in range(1000)]
    assert len(spark.successes()) == 1
    assert [app["state"] for app in spark.applications()] == ["FINISHED"]


def test_one_task_loads_an_existing_table_for_a_job_of_the_server(
    ladle, spark, postgres, folder_on, server_with
):
    source = folder_on("hdfs")
    for part in range(3):
        source.write(f"in/{part}.txt", "".join(f"{part * 100 + n},'é'\n" for n in range(100)))
    postgres.execute("CREATE TABLE t (id int PRIMARY KEY, name text)")
    spark.configure(master=spark.servers.url)
    jobs = Jobs(server_with())
    job = jobs(reading(source / "in"), table(jobs.database(postgres), "t"))

    jobs.rest.start(job.name)
    wait_for(lambda: jobs.rest.status(job.name)["status"] not in ("BOOTING", "RUNNING"), 600)

    assert jobs.rest.status(job.name)["status"] == "SUCCEEDED", jobs.rest.status(job.name)
    assert postgres.rows("SELECT * FROM t ORDER BY id") == [(n, "é") for n in range(300)]
    assert len(spark.successes()) == 1


def test_killing_the_coordinator_ends_the_application(
    ladle, spark, postgres, proxy, gate, orders, folder_on
):
    target = folder_on("hdfs")
    source = [*through(proxy, postgres), *LOGIN, "--table", "orders", "-m", 1]
    process = ladle.start("import", *source, "--target-dir", target / "out", *spark.flags)
    gate.wait_until_held(1, process)
    started = family(process.pid)[1:]

    process.kill()
    process.communicate()

    assert len(spark.applications()) == 1
    assert started
    wait_for(lambda: not any(map(is_running, started)))
    ladle("fs", "-ls", target.url)
    assert not [name for name in target.files() if name.startswith("out/")]


def is_running(process):
    with contextlib.suppress(OSError):
        return bool((process / "cmdline").read_bytes())
    return False
