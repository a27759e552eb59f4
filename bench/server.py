"""The server: its start, a job through it, and status calls under load. Each case makes its row."""

import asyncio
import contextlib
import json
import os
import sqlite3
import statistics
import subprocess
import threading
import time
import urllib.request
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from bench import report
from bench.databases import Postgres
from bench.measure import Case, Contender, Cost, Role, Target, logs, measure
from bench.programs import Programs
from bench.tables import ORDERS
from devtools.cluster.sqoop2 import sqoop2

STARTS = 9
RUNS = 5
CLIENTS = 50
POLL_SECONDS = 0.1
LOAD_SECONDS = 15.0
PAST_RUNS = 100_000
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass(frozen=True)
class Server:
    url: str  # Of Sqoop's API.
    process: int

    def call(self, method: str, job: str, action: str) -> str:
        """Returns the state of the job's latest run."""
        request = urllib.request.Request(f"{self.url}v1/job/{job}/{action}", method=method)
        with DIRECT.open(request) as reply:
            return str(json.load(reply)["submissions"][0]["status"])

    def run(self, job: str) -> None:
        state = self.call("PUT", job, "start")
        while state in ("BOOTING", "RUNNING"):
            time.sleep(0.02)
            state = self.call("GET", job, "status")
        if state != "SUCCEEDED":
            raise RuntimeError(f"{job} ended as {state}")

    def cpu_seconds(self) -> float:
        """With that of its children that have ended."""
        fields = Path(f"/proc/{self.process}/stat").read_text().rpartition(")")[2].split()
        return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self, field: str) -> float:
        status = Path(f"/proc/{self.process}/status").read_text()
        return int(status.partition(f"{field}:")[2].split()[0]) / 1024


@contextlib.contextmanager
def _serving(programs: Programs) -> Iterator[Server]:
    """In a home of its own."""
    programs.remove("server-home")
    environment = os.environ | {"LADLE_HOME": str(programs.scratch / "server-home")}
    command: list[str | Path] = [programs.ladle, "server", "run", "--port", "0"]
    with subprocess.Popen(
        command, env=environment, text=True, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        try:
            url = next(line for line in process.stdout or () if "console is at" in line).split()[-1]
            yield Server(f"{url}sqoop/", process.pid)
        finally:
            process.terminate()


def _define(programs: Programs, server: Server, *jobs: str) -> None:
    """Each job imports the orders into a folder of its name."""
    database = Postgres()
    database.ensure_loaded(ORDERS)
    link, url = "--link-linkConfig-", database.sqoop_flags()[1]
    lines = [
        f"set server --url {server.url}",
        f"create link -c hdfs-connector -- --name files {link}uri file:///"
        f" {link}confDir {programs.scratch}",
        f"create link -c generic-jdbc-connector -- --name db {link}jdbcDriver org.postgresql.Driver"
        f" {link}connectionString {url} {link}username ladle {link}password ladle",
        *(
            f"create job -f db -t files -- --name {job}"
            f" --from-fromJobConfig-tableName {ORDERS.name}"
            " --to-toJobConfig-outputFormat TEXT_FILE --to-toJobConfig-compression NONE"
            f" --to-toJobConfig-outputDirectory {programs.scratch / job}"
            " --driver-throttlingConfig-numExtractors 2"
            for job in jobs
        ),
    ]
    script = programs.scratch / "jobs.sqoop"
    script.write_text("\n".join(lines))
    programs.run([programs.ladle, "shell", script])


def _verdict(what: str, value: float, most: float) -> str:
    text = f"{what} {value:.3g} ({most:g})"
    return text if value <= most else f"**{text}**"


def _row(name: str, *verdicts: str) -> str:
    return f"| {name} {'| ' * len(report.COLUMNS)}| {', '.join(verdicts)} |"


def _start(programs: Programs, name: str) -> str:
    seconds, megabytes = [], []
    for _ in range(STARTS):
        started = time.perf_counter()
        with _serving(programs) as server:
            DIRECT.open(f"{server.url}v1/connector/all").close()
            seconds.append(time.perf_counter() - started)
            megabytes.append(server.megabytes("VmRSS"))
    ready = _verdict("seconds to the first answer", statistics.median(seconds), 0.5)
    return _row(name, ready, _verdict("idle MB", max(megabytes), 100))


def _cost_of_job(programs: Programs, server: Server, runs: int) -> Cost:
    _define(programs, server, "orders")
    costs = []
    for _ in range(runs):
        programs.remove("orders")
        started, cpu = time.perf_counter(), server.cpu_seconds()
        server.run("orders")
        wall = time.perf_counter() - started
        files = (programs.scratch / "orders").glob("*.txt")
        if sum(file.read_bytes().count(b"\n") for file in files) != ORDERS.rows:
            raise RuntimeError("the job got a wrong result")
        costs.append(Cost(wall, server.cpu_seconds() - cpu, server.megabytes("VmHWM")))
    return sorted(costs, key=lambda cost: cost.wall_seconds)[runs // 2]


def _job(programs: Programs, name: str) -> str:
    """The floor is Ladle's own command line. The memory is the server's, without its run."""
    with _serving(programs) as server:
        costs = {"Ladle": _cost_of_job(programs, server, RUNS)}
    arguments = ["import", *Postgres().sqoop_flags(), "--table", ORDERS.name, "-m", "2"]
    command: list[str | Path] = [programs.ladle, *arguments, "--target-dir", programs.folder("out")]
    contenders = [Contender("command line", Role.FLOOR, [command])]
    targets = [Target("wall", Role.FLOOR, 1.1), Target("CPU", Role.ORIGINAL, 0.1)]
    case = Case(
        contenders, targets, partial(programs.remove, "out"), logs(f"Retrieved {ORDERS.rows}")
    )
    costs |= measure(case, programs.scratch)
    contenders.append(Contender("Ladle", Role.LADLE, []))
    if programs.sqoop is not None:
        real = sqoop2()
        process = int(real.log.with_suffix(".pid").read_text())
        costs["Sqoop 2"] = _cost_of_job(programs, Server(real.url, process), 1)
        for thing in ("job/orders", "link/db", "link/files"):  # That server may stay up.
            DIRECT.open(urllib.request.Request(f"{real.url}v1/{thing}", method="DELETE")).close()
        contenders.append(Contender("Sqoop 2", Role.ORIGINAL, []))
    return report.row(name, case, costs)


async def _poll(server: Server, client: int, seconds: list[float]) -> None:
    reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(server.url).port)
    request = f"GET /sqoop/v1/job/{'ab'[client % 2]}/status HTTP/1.1\r\nHost: localhost\r\n\r\n"
    end = time.perf_counter() + LOAD_SECONDS
    await asyncio.sleep(POLL_SECONDS * client / CLIENTS)
    while (asked := time.perf_counter()) < end:
        writer.write(request.encode())
        head = await reader.readuntil(b"\r\n\r\n")
        await reader.readexactly(int(head.partition(b"Content-Length:")[2].split()[0]))
        if not head.startswith(b"HTTP/1.1 200"):
            raise RuntimeError("a status call failed")
        seconds.append(time.perf_counter() - asked)
        await asyncio.sleep(POLL_SECONDS)
    writer.close()


def _status(programs: Programs, name: str) -> str:
    seconds: list[float] = []
    is_over = threading.Event()

    def keep_running(job: str) -> None:
        while not is_over.is_set():
            programs.remove(job)
            server.run(job)

    async def load() -> None:
        jobs = asyncio.gather(*(asyncio.to_thread(keep_running, job) for job in "ab"))
        try:
            await asyncio.gather(*(_poll(server, client, seconds) for client in range(CLIENTS)))
        finally:
            is_over.set()
            await jobs

    with _serving(programs) as server:
        _define(programs, server, "a", "b")
        file = programs.scratch / "server-home" / "ladle.db"
        with contextlib.closing(sqlite3.connect(file)) as store, store:
            store.execute(
                "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT ?) "
                "INSERT INTO runs (sqoop2_job_id, job, tool, source, target, started_by, outcome, "
                "lock_name) SELECT id, name, 'sqoop2', '', '', '', 'succeeded', '' "
                "FROM n, sqoop2_jobs",
                [PAST_RUNS // 2],
            )
        asyncio.run(load())
    slow = statistics.quantiles(seconds, n=100)[-1] * 1000
    return _row(name, _verdict(f"ms at the 99th percentile of {len(seconds)} calls", slow, 50))


def rows(programs: Programs) -> Iterator[tuple[str, Callable[[], str]]]:
    for word, row in {"start": _start, "job": _job, "status": _status}.items():
        yield f"server {word}", partial(row, programs, f"server {word}")
