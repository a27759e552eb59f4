"""Puts and scans through the Thrift gateway, against happybase's batches."""

import sqlite3
from collections.abc import Callable, Iterator
from functools import partial

from bench import peers
from bench.measure import Case, Contender, Role, Target, logs
from bench.programs import Programs
from devtools.cluster.hbase import hbase
from devtools.processes import run

ROWS = 200_000
COLUMNS = [f"c{number}" for number in range(10)]
TABLE = "bench"
TARGETS = [Target("wall", Role.PEER, 0.5), Target("CPU", Role.PEER, 0.1)]


def _put_command(programs: Programs) -> list[str]:
    file = programs.scratch / "hbase.db"
    if not file.exists():
        with sqlite3.connect(file) as database:
            columns = ", ".join(f"{name} TEXT" for name in COLUMNS)
            database.execute(f"CREATE TABLE {TABLE} (id INTEGER PRIMARY KEY, {columns})")
            rows = ([n, *(f"{name} of row {n}" for name in COLUMNS)] for n in range(ROWS))
            database.executemany(f"INSERT INTO {TABLE} VALUES (?{', ?' * len(COLUMNS)})", rows)
    return [str(programs.ladle), "copy", f"sqlite:{file}", hbase().url(), "--table", TABLE]


def _renew(programs: Programs) -> None:
    command = [str(programs.ladle), "hbase", "--connect", hbase().url()]
    if TABLE in run([*command, "list"]).split():
        run([*command, "disable", TABLE])
        run([*command, "drop", TABLE])
    run([*command, "create", TABLE, "cf"])


def _put(programs: Programs) -> Case:
    ladle = Contender("Ladle", Role.LADLE, [_put_command(programs)])
    place = {"port": hbase().ports["unframed"], "table": TABLE}
    peer = peers.contender(
        "happybase", "happybase_put", **place, file=programs.scratch / "hbase.db"
    )
    return Case([ladle, peer], TARGETS, partial(_renew, programs), logs(f"Copied {ROWS} rows"))


def _scan(programs: Programs) -> Case:
    _renew(programs)
    programs.run(_put_command(programs))
    copy = [
        str(programs.ladle),
        "copy",
        f"{hbase().url()}/{TABLE}",
        "scanned.csv",
        "--mode=replace",
    ]
    place = {"port": hbase().ports["unframed"], "table": TABLE}
    contenders = [
        Contender("Ladle", Role.LADLE, [copy]),
        peers.contender("happybase", "happybase_scan", **place),
    ]
    return Case(contenders, TARGETS, lambda: None, logs(f"Copied {ROWS} rows"))


def cases(programs: Programs) -> Iterator[tuple[str, Callable[[], Case]]]:
    yield "hbase put", partial(_put, programs)
    yield "hbase scan", partial(_scan, programs)
