"""Measures the chosen cases, and prints each as it ends."""

import os
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from bench import (
    bad_rows,
    cluster,
    copying,
    crawling,
    csv_files,
    formats,
    functions,
    hbase,
    large_queries,
    queries,
    rates,
    report,
    resuming,
    serdes,
    server,
    spark,
    tools,
    tpch,
    transfers,
    verifying,
)
from bench.measure import Case, measure
from bench.programs import Programs


def _row(name: str, make_case: Callable[[], Case], scratch: Path) -> str:
    case = make_case()
    return report.row(name, case, measure(case, scratch))


def run_benchmarks(
    ladle: Path, words: Sequence[str], sqoop: Path | None, hive: Path | None
) -> bool:
    # Sqoop writes Parquet only under a directory whose name is an identifier.
    with tempfile.TemporaryDirectory(prefix="ladle_bench_") as folder:
        scratch = Path(folder)
        os.environ["LADLE_HOME"] = str(scratch / "home")
        programs = Programs(ladle, sqoop, hive and hive.absolute(), scratch)
        groups = (
            queries,
            serdes,
            functions,
            tpch,
            large_queries,
            transfers,
            copying,
            formats,
            tools,
            cluster,
            crawling,
            verifying,
            hbase,
            csv_files,
            bad_rows,
        )
        cases = (
            {
                name: partial(_row, name, case, scratch)
                for group in groups
                for name, case in group.cases(programs)
            }
            | dict(server.rows(programs))
            | dict(spark.rows(programs))
            | dict(rates.rows(programs))
            | dict(resuming.rows(programs))
        )
        chosen = [name for name in cases if set(words) <= set(name.split())]
        if not chosen:
            print("No case has all those words. The cases:", *cases, sep="\n  ", file=sys.stderr)
            return False
        print(report.header())
        for name in chosen:
            print(cases[name](), flush=True)
    return True
