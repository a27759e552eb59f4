"""What --max-bad-rows costs an import, beside the same one without it."""

from collections.abc import Callable, Iterator
from functools import partial

from bench.databases import Postgres
from bench.measure import Case, Contender, Role, Target, logs
from bench.programs import Programs
from bench.tables import ORDERS


def _import(programs: Programs, layout: str) -> Case:
    database = Postgres()
    database.ensure_loaded(ORDERS)
    arguments = ["import", *database.sqoop_flags(), "--table", ORDERS.name, layout]
    arguments += ["--target-dir", programs.folder("out")]
    return Case(
        [
            *programs.for_sqoop([*arguments, "--max-bad-rows", "100"], with_original=False),
            Contender("without", Role.FLOOR, [[programs.ladle, *arguments]]),
        ],
        [Target("CPU", Role.FLOOR, 1.5)],
        partial(programs.remove, "out"),
        logs(f"Retrieved {ORDERS.rows} records"),
    )


def cases(programs: Programs) -> Iterator[tuple[str, Callable[[], Case]]]:
    for form in ("text", "parquet"):
        yield f"long-job --max-bad-rows {form}", partial(_import, programs, f"--as-{form}file")
