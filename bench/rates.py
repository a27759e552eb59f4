"""How well --max-rate holds."""

from collections.abc import Callable, Iterator
from functools import partial

from bench import report
from bench.databases import Postgres
from bench.measure import Case, count_lines, measure
from bench.programs import Programs
from bench.tables import ORDERS

MOST_DEVIATION = 0.1


def _row(programs: Programs, name: str, rate: str, per_second: float, in_bytes: bool) -> str:
    database = Postgres()
    database.ensure_loaded(ORDERS)
    flags = ["--table", ORDERS.name, "--target-dir", programs.folder("out"), "--max-rate", rate]
    out = programs.scratch / "out"
    case = Case(
        programs.for_sqoop(["import", *database.sqoop_flags(), *flags], with_original=False),
        [],
        partial(programs.remove, "out"),
        lambda *_: count_lines(out) == ORDERS.rows,
    )
    costs = measure(case, programs.scratch)
    amount = sum(file.stat().st_size for file in out.iterdir()) if in_bytes else ORDERS.rows
    share = amount / costs["Ladle"].wall_seconds / per_second
    verdict = f"of the rate {share:.3g} (1 ± {MOST_DEVIATION})"
    if abs(share - 1) > MOST_DEVIATION:
        verdict = f"**{verdict}**"
    return f"{report.row(name, case, costs).removesuffix(' |')}{verdict} |"


def rows(programs: Programs) -> Iterator[tuple[str, Callable[[], str]]]:
    for rate, per_second, in_bytes in (("500000", 5e5, False), ("40MB", 40e6, True)):
        name = f"long-job --max-rate {rate}"
        yield name, partial(_row, programs, name, rate, per_second, in_bytes)
