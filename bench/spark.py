"""Imports on a Spark cluster: beside Spark's own JDBC reader, and with very many splits."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from bench import report
from bench.cluster import Place, place_on
from bench.databases import Postgres
from bench.measure import Case, Command, Contender, Cost, Role, Target
from bench.programs import Programs
from bench.tables import LINEITEM
from devtools.cluster.spark_standalone import spark_cluster
from devtools.processes import run, wait_until
from devtools.real_spark import postgres_driver

# Less would measure little but the start of the JVMs.
COPIES = 4
TABLE = f"lineitem_{COPIES}_times"
KEY = "l_orderkey"
TASKS = 4
MANY_SPLITS = 10_000


def _cpu_seconds(pid: int | str, of_children: bool) -> float:
    """A child counts, with its own, once it has been waited for."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[13:15] if of_children else fields[11:13])) / os.sysconf("SC_CLK_TCK")


def _executors_cpu_seconds() -> float:
    workers = [file.read_text() for file in spark_cluster().folder.glob("worker*.pid")]
    children = [file for pid in workers for file in Path(f"/proc/{pid}/task").glob("*/children")]
    wait_until(lambda: not any(file.exists() and file.read_text() for file in children))
    return sum(_cpu_seconds(pid, of_children=True) for pid in workers)


def _run(command: Command) -> tuple[Cost, float]:
    """What the command's own process took, and the CPU time of the executors and their children."""
    before = _executors_cpu_seconds()
    started, peak_kilobytes = time.perf_counter(), 0
    with tempfile.TemporaryFile("w+") as log:
        environment = os.environ | spark_cluster().variables
        process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        while not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT | os.WNOHANG):
            peak = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2].split()
            peak_kilobytes = int(peak[0]) if peak else peak_kilobytes
            time.sleep(0.05)
        own_seconds = _cpu_seconds(process.pid, of_children=False)
        cost = Cost(time.perf_counter() - started, own_seconds, peak_kilobytes / 1024)
        if process.wait() != 0:
            log.seek(0)
            raise RuntimeError(log.read()[-3000:])
    return cost, _executors_cpu_seconds() - before


def _import(place: Place, table: str, splits: int, *flags: str) -> Command:
    source = [*Postgres().sqoop_flags(), "--table", table, "--split-by", KEY, "-m", str(splits)]
    target = ["--target-dir", f"{place.url}/out", "--as-parquetfile", *flags]
    return [*place.ladle, "import", *source, *target, "--spark-master", spark_cluster().url]


def _check_rows(place: Place, expected: int) -> None:
    count = f"""drop table if exists counted;
        create external table counted ({KEY} bigint) stored as parquet location '{place.url}/out';
        select count({KEY}) from counted"""
    if int(run([*place.ladle, "hive", "-e", count])) != expected:
        raise RuntimeError("the files have another number of rows than the table")
    place.empty()


def _beside_jdbc(programs: Programs, name: str) -> str:
    """The CPU time is the executors'. The memory is the coordinator's, or the driver's."""
    database, cluster, place = Postgres(), spark_cluster(), place_on(programs, "hdfs")
    database.ensure_loaded(LINEITEM)
    if not database.ask(f"SELECT to_regclass('{TABLE}')").strip():
        step = int(database.ask(f"SELECT max({KEY}) FROM {LINEITEM.name}"))
        others = ", ".join(column for column in LINEITEM.columns if column != KEY)
        copies = [
            f"SELECT {KEY} + {n * step} AS {KEY}, {others} FROM {LINEITEM.name}"
            for n in range(COPIES)
        ]
        database.ask(f"CREATE UNLOGGED TABLE {TABLE} AS {' UNION ALL '.join(copies)}")
        database.ask(f"CREATE INDEX ON {TABLE} ({KEY})")
        database.settle(TABLE)
    submit: list[str | Path] = [Path(cluster.variables["SPARK_HOME"], "bin", "spark-submit")]
    submit += [
        "--master",
        cluster.url,
        "--jars",
        postgres_driver(),
        "--conf=spark.ui.enabled=false",
    ]
    submit += [Path(__file__).with_name("spark_jdbc.py"), f"{database.sqoop_flags()[1]}&user=ladle"]
    submit += [TABLE, KEY, database.ask(f"SELECT max({KEY}) FROM {TABLE}").strip(), str(TASKS)]
    contenders = [
        Contender(
            "Ladle", Role.LADLE, [_import(place, TABLE, TASKS, "--compression-codec=snappy")]
        ),
        Contender("Spark's JDBC", Role.PEER, [[*submit, f"{place.url}/out"]]),
    ]
    # The first job on a cluster also packs and unpacks the program.
    _run(_import(place, TABLE, TASKS, "--where", "false"))
    place.empty()
    costs = {}
    for contender in contenders:
        own, executors_seconds = _run(contender.commands[0])
        _check_rows(place, COPIES * LINEITEM.rows)
        costs[contender.name] = Cost(own.wall_seconds, executors_seconds, own.peak_megabytes)
    targets = [Target("CPU", Role.PEER, 0.2), Target("wall", Role.PEER, 0.5)]
    return report.row(name, Case(contenders, targets, place.empty, lambda *_: True), costs)


def _many_splits(programs: Programs, name: str) -> str:
    """A few tasks take them in turn. The CPU time and the memory are the coordinator's."""
    place = place_on(programs, "hdfs")
    database = Postgres()
    database.ensure_loaded(LINEITEM)
    keys = int(database.ask(f"SELECT max({KEY}) - min({KEY}) + 1 FROM {LINEITEM.name}"))
    width = -(-keys // MANY_SPLITS)
    command = _import(place, LINEITEM.name, TASKS, "--split-limit", str(width))
    ladle = Contender("Ladle", Role.LADLE, [command])
    cost, _ = _run(command)
    if run([*place.ladle, "fs", "-ls", f"{place.url}/out"]).count("/part-") != MANY_SPLITS:
        raise RuntimeError("the job had another number of splits")
    _check_rows(place, LINEITEM.rows)
    return report.row(name, Case([ladle], [], place.empty, lambda *_: True), {"Ladle": cost})


def rows(programs: Programs) -> Iterator[tuple[str, Callable[[], str]]]:
    for name, row in {"spark import": _beside_jdbc, "spark splits": _many_splits}.items():
        yield name, partial(row, programs, name)
