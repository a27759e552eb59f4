"""Run by `./dev differential`, since each test starts an application."""

import os
import re
import shutil
import signal
import socket
from pathlib import Path

import pyarrow.parquet
import pytest
from program import PROGRAM
from spark_jobs import through
from tcp_proxy import stall
from terminal import Terminal

from devtools.package import package
from devtools.processes import free_ports, run

LOGIN = ["--username", "ladle", "--password", "ladle"]


@pytest.fixture
def target(folder_on):
    return folder_on("hdfs")


@pytest.fixture
def job(postgres, proxy, orders, target):
    source = [*through(proxy, postgres), *LOGIN, "--table", "orders", "-m", "1"]
    return ["import", *source, "--target-dir", target / "out"]


def workers_with(spark, program, script):
    """Puts a script in the place of one of the workers' programs."""
    folder = spark.ladle.folder / "bin"
    folder.mkdir()
    (folder / program).write_text(f"#!/bin/sh\n{script}\n")
    (folder / program).chmod(0o755)
    path = f"{folder}:{os.defpath}"
    spark.configure({"spark.executorEnv.PATH": path, "spark.executorEnv.TMPDIR": str(folder)})


def test_ctrl_c_stops_the_tasks_and_leaves_nothing(ladle, spark, job, gate, target):
    process = ladle.start(*job, *spark.flags, start_new_session=True)
    gate.wait_until_held(1, process)

    os.killpg(process.pid, signal.SIGINT)
    log = process.communicate(timeout=600)[1]

    assert process.returncode == 130, log
    assert "Spark" not in log.splitlines()[-1]
    assert len(spark.applications()) == 1
    assert target.files() == []


def test_the_bar_shows_the_tasks_rows(ladle, spark, job, proxy):
    proxy.once(stall, answers=True, byte=3_000_000)
    terminal = Terminal(ladle, *job, *spark.flags)

    while not re.search(rb"[1-9][\d,]* rows, ", terminal.screen):
        terminal.screen = b""
        terminal.wait_for(" a second")
    terminal.type("\x03")
    terminal.wait_for("interrupted")

    assert terminal.finish()[0] == 130


def test_a_refused_value_is_named_as_it_is_without_spark(ladle, spark, job, postgres, target):
    postgres.execute("UPDATE orders SET note = 'a,b' WHERE id = 777")

    here, there = (ladle.fails(*job, *flags).splitlines()[-1] for flags in ([], spark.flags))

    assert "777" in here
    assert there.partition("ERROR")[2] == here.partition("ERROR")[2]
    assert target.files() == []


def test_all_tables_share_one_application(ladle, spark, postgres, orders, target):
    for name in "abc":
        postgres.execute(f"CREATE TABLE {name} AS SELECT '{name}' AS name")

    flags = ["--warehouse-dir", target.url, "-m", 2, "--autoreset-to-one-mapper", *spark.flags]
    ladle("import-all-tables", *postgres.flags(), *flags)

    assert [target.text(name) for name in "abc"] == ["a\n", "b\n", "c\n"]
    assert sorted(target.text("orders").splitlines()) == orders
    assert len(spark.applications()) == 1


def test_the_installed_archive_ships_itself(ladle, spark, job, target, tmp_path):
    shutil.unpack_archive(package(Path(PROGRAM), tmp_path, 1), tmp_path / "a b", filter="data")
    [program] = tmp_path.glob("a b/*/bin/ladle")
    (ladle.home / "spark").unlink()
    spark.configure({"spark.executorEnv.TMPDIR": str(tmp_path)})

    run([program, *job, "--as-parquetfile", *spark.flags], env=ladle.environment)

    [name] = [name for name in target.files() if name.endswith(".parquet")]
    assert pyarrow.parquet.read_table(pyarrow.BufferReader(target.read(name))).num_rows == 40_000
    [shipped] = tmp_path.glob(f"ladle-{os.getuid()}/*/bin/ladle")
    assert shipped.read_bytes() == program.read_bytes()


def test_sparks_local_mode_runs_the_tasks_here(ladle, spark, job, orders, target):
    ladle(*job, "--spark-master", "local[1]", env={"TMPDIR": str(ladle.folder)})

    assert sorted(target.text("out").splitlines()) == orders
    assert len(spark.successes()) == 1


def test_names_a_worker_of_another_architecture(ladle, spark, job, target):
    workers_with(spark, "uname", "echo riscv64")

    message = ladle.fails(*job, *spark.flags)

    assert "is not an x86_64 machine" in message
    assert "the worker 127.0.0.1" in message or "the worker localhost" in message
    assert target.files() == []


def test_names_a_worker_that_cannot_unpack(ladle, spark, job):
    workers_with(spark, "tar", "exit 2")

    assert "cannot unpack Ladle" in ladle.fails(*job, *spark.flags)


def test_names_the_port_that_workers_cannot_reach(ladle, spark, job):
    # As behind a firewall, the port that a task calls is closed.
    [port, closed] = free_ports(2)
    workers_with(spark, "sh", f'sed "s/: {port},/: {closed},/" | /bin/sh "$@"')
    settings = ladle.home / "settings.toml"
    settings.write_text(settings.read_text().replace("[spark]", f"[spark]\nport = {port}"))

    assert f"cannot reach this machine at localhost:{port}" in ladle.fails(*job, *spark.flags)


def test_gives_up_on_workers_that_never_come(ladle, spark, job):
    spark.configure({"spark.executor.memory": "100g"}, wait_seconds=20)

    assert "for 20 s; check that" in ladle.fails(*job, *spark.flags)


def test_tells_the_masters_web_page_from_the_master(ladle, spark, job):
    url = spark.servers.pages.replace("http", "spark")

    assert "does not answer as a master does" in ladle.fails(*job, "--spark-master", url)


def test_a_port_that_is_taken_is_refused(ladle, spark, job):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        spark.configure(port=taken.getsockname()[1])

        assert "Address already in use; change port" in ladle.fails(*job, *spark.flags)


def test_a_setting_that_spark_refuses_is_named(ladle, spark, job):
    spark.configure({"spark.executor.memory": "1m"})

    assert "memory" in ladle.fails(*job, *spark.flags).splitlines()[-1]
