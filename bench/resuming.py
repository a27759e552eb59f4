"""How long an import takes that was killed at 90%."""

import contextlib
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from bench import report
from bench.databases import Database, MySql, Postgres
from bench.measure import Case, Command, count_lines, measure
from bench.programs import Programs
from bench.tables import LINEITEM

KILLED_AT = 0.9
MOST_SHARE = 0.2


def _staged_bytes(scratch: Path) -> int:
    with contextlib.suppress(FileNotFoundError):
        return sum(file.stat().st_size for file in scratch.glob(".ladle-staging-*/*part-*"))
    return 0


def _cut_off(programs: Programs, command: Command, whole_bytes: int) -> None:
    programs.remove("out")
    with subprocess.Popen(command, cwd=programs.scratch, stderr=subprocess.DEVNULL) as process:
        while _staged_bytes(programs.scratch) < KILLED_AT * whole_bytes:
            if process.poll() is not None:
                raise RuntimeError("the import ended before it could be killed")
            time.sleep(0.005)
        process.kill()


def _row(programs: Programs, name: str, database: Database) -> str:
    database.ensure_loaded(LINEITEM)
    out = programs.scratch / "out"
    flags = ["--table", LINEITEM.name, "--target-dir", out.as_uri(), "-m", "2", "--resume"]
    text = ["--fields-terminated-by", r"\t"]
    ladle = programs.for_sqoop(["import", *database.sqoop_flags(), *flags, *text], False)
    whole = Case(
        ladle, [], partial(programs.remove, "out"), lambda *_: count_lines(out) == LINEITEM.rows
    )
    whole_seconds = measure(whole, programs.scratch)["Ladle"].wall_seconds
    whole_bytes = sum(file.stat().st_size for file in out.iterdir())
    resumed = replace(
        whole,
        prepare=partial(_cut_off, programs, ladle[0].commands[0], whole_bytes),
        is_done=lambda who, log: "Resumed the run" in log and whole.is_done(who, log),
    )
    costs = measure(resumed, programs.scratch)
    share = costs["Ladle"].wall_seconds / whole_seconds
    verdict = f"wall of the whole import's {whole_seconds:.3g} s {share:.3g} ({MOST_SHARE})"
    if share > MOST_SHARE:
        verdict = f"**{verdict}**"
    return f"{report.row(name, resumed, costs).removesuffix(' |')}{verdict} |"


def rows(programs: Programs) -> Iterator[tuple[str, Callable[[], str]]]:
    for database in (Postgres(), MySql()):
        name = f"long-job --resume {database.name} {LINEITEM.name}"
        yield name, partial(_row, programs, name, database)
