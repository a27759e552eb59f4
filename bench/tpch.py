"""The 22 queries of TPC-H at scale 1, in HiveQL. DuckDB's extension supplies their text."""

import math
import re
import subprocess
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

from bench import peers
from bench.measure import Case, Contender, Role, Target
from bench.programs import Programs
from devtools.environment import install_once
from devtools.real_spark import spark_environment

TABLES = ["lineitem", "orders", "partsupp", "part", "customer", "supplier", "nation", "region"]
STORAGE = {"parquet": "STORED AS PARQUET", "text": "ROW FORMAT DELIMITED FIELDS TERMINATED BY '|'"}
# What Hive spells otherwise.
REWRITES = [
    (r"substring\((\w+) FROM (\d+) FOR (\d+)\)", r"substring(\1, \2, \3)"),
    (r"count\(o_orderkey\)", "count(o_orderkey) AS c_count"),
    (r"AS c_orders \([^)]*\)", "AS c_orders"),
    (r"GROUP BY supplier_no", "GROUP BY l_suppkey"),
]


@cache
def queries() -> list[str]:
    listing = peers.ask_duckdb("SELECT query FROM tpch_queries()", extension="tpch")
    text = " ".join(listing.split())
    for pattern, spelling in REWRITES:
        text = re.sub(pattern, spelling, text)
    return [query.strip() for query in text.split(";") if query.strip()]


def _generate(folder: Path) -> None:
    subprocess.run(
        [peers.programs() / "tpchgen-cli", "parquet", "--scale-factor=1", f"--output-dir={folder}"],
        check=True,
    )
    for table in TABLES:
        for form in ("parquet", "text"):
            (folder / form / table).mkdir(parents=True)
        file = (folder / f"{table}.parquet").rename(folder / "parquet" / table / "rows")
        layout = "FORMAT csv, DELIMITER '|', HEADER false, QUOTE ''"
        peers.ask_duckdb(
            "SET preserve_insertion_order = true",
            f"COPY (FROM read_parquet('{file}')) TO '{folder}/text/{table}/rows' ({layout})",
        )


def folder_of(form: str, table: str) -> Path:
    return install_once("bench-tpch", "scale 1", _generate) / form / table


@cache
def columns(table: str) -> dict[str, str]:
    described = peers.ask_duckdb(
        f"DESCRIBE FROM read_parquet('{folder_of('parquet', table)}/rows')"
    )
    return {name: kind for name, kind, *_ in (row.split("\t") for row in described.splitlines())}


def hive_columns(table: str) -> str:
    declared = ", ".join(f"{name} {kind}" for name, kind in columns(table).items())
    return declared.replace("VARCHAR", "STRING")


def hive_tables(form: str) -> str:
    """Makes the database tpch_FORM."""
    return f"CREATE DATABASE IF NOT EXISTS tpch_{form};" + "".join(
        f"CREATE EXTERNAL TABLE IF NOT EXISTS tpch_{form}.{table} ({hive_columns(table)}) "
        f"{STORAGE[form]} LOCATION '{folder_of(form, table).as_uri()}';"
        for table in TABLES
    )


def duckdb_views(form: str) -> list[str]:
    layout = "delim = '|', header = false, quote = '', auto_detect = false"
    reader = {
        "parquet": "read_parquet('{0}/rows')",
        "text": "read_csv('{0}/rows', " + layout + ", columns = {1})",
    }[form]
    return [
        f"CREATE VIEW {table} AS FROM {reader.format(folder_of(form, table), columns(table))}"
        for table in TABLES
    ]


def _same_field(ours: str, theirs: str) -> bool:
    try:
        # Hive's quotients have few digits, and DuckDB's are doubles.
        return math.isclose(float(ours), float(theirs), rel_tol=1e-9, abs_tol=1e-6)
    except ValueError:
        return ours == theirs


def _ends_with(answer: str, _: Contender, printed: str) -> bool:
    theirs = re.split(r"[\t\n]", answer)
    ours = re.split(r"[\t\n]", printed)[-len(theirs) :]
    return len(ours) == len(theirs) and all(map(_same_field, ours, theirs))


def _spark() -> Contender:
    prefix = spark_environment()
    tables = {table: folder_of("parquet", table) for table in TABLES}
    command = peers.command("run_spark", prefix / "bin", tables=tables, queries=queries())
    return Contender("Spark", Role.PEER, [command])


def _case(programs: Programs, form: str, against: str, targets: list[Target]) -> Case:
    # Hive would refuse some comma joins, and its map joins need a cluster's launcher.
    settings = "SET hive.strict.checks.cartesian.product=false; SET hive.auto.convert.join=false"
    script = "; ".join([settings, f"USE tpch_{form}", *queries()])
    # Hive 3.1.3 fails on the generator's Parquet.
    count = 2 if form == "text" else 1
    for contender in programs.for_hive(hive_tables(form))[:count]:
        programs.run(contender.commands[0])
    duckdb = peers.contender("DuckDB", "run_duckdb", statements=[*duckdb_views(form), *queries()])
    contenders = [*programs.for_hive(script)[:count], _spark() if against == "Spark" else duckdb]
    answer = peers.ask_duckdb(*duckdb_views("parquet"), *queries())
    return Case(contenders, targets, lambda: None, partial(_ends_with, answer))


def cases(programs: Programs) -> Iterator[tuple[str, Callable[[], Case]]]:
    beside_hive = Target("wall", Role.ORIGINAL, 0.05)
    for form, against, targets in [
        ("parquet", "DuckDB", [Target("wall", Role.PEER, 1.2)]),
        ("text", "DuckDB", [Target("wall", Role.PEER, 1 / 1.5), beside_hive]),
        ("parquet", "Spark", [Target("wall", Role.PEER, 0.2)]),
    ]:
        name = f"hive tpch {form} beside-{against.lower()}"
        yield name, partial(_case, programs, form, against, targets)
