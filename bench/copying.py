"""`ladle copy` from one database to another."""

from collections.abc import Callable, Iterator
from functools import partial

from bench import peers
from bench.databases import Database, MySql, Postgres
from bench.measure import Case, Contender, Role, Target
from bench.programs import Programs
from bench.tables import LINEITEM, LINEITEM_TENTH, Table


def _copy(programs: Programs, source: Database, table: Table, mode: str) -> Case:
    source.ensure_loaded(table)
    target = Postgres("bench_copies")
    flags = ["--table", table.name, "--to-table", "copied", "--mode", mode, "--parallel", "2"]
    # Ladle's table has the source's key, and the peers' get theirs afterwards.
    add_key = f"ALTER TABLE copied ADD PRIMARY KEY ({', '.join(table.key)})"
    statements = [
        source.duckdb_attach(),
        f"ATTACH '{target.url()}' AS target (TYPE postgres)",
        f"CREATE OR REPLACE TABLE target.copied AS FROM db.{table.name}",
        f"CALL postgres_execute('target', '{add_key}')",
    ]
    extension = " ".join({f"{source.duckdb_type}_scanner", "postgres_scanner"})
    work = {"source": source.url(), "target": target.url(), "table": table.name, "into": "copied"}
    # When it replaces a table, it builds that one's key itself.
    after_apitap = target.client(add_key) if mode == "create" else []
    contenders = [
        Contender(
            "Ladle", Role.LADLE, [[programs.ladle, "copy", source.url(), target.url(), *flags]]
        ),
        peers.contender("DuckDB", "run_duckdb", statements=statements, extension=extension),
        peers.contender("apitap", "run_apitap_transfer", then=after_apitap, **work),
    ]

    def prepare() -> None:
        target.create_empty("copied", table)
        target.settle("copied")
        if mode == "create":
            target.ask("DROP TABLE copied")

    return Case(
        contenders,
        [Target("wall", Role.PEER, 1.0), Target("CPU", Role.PEER, 1.0)],
        prepare,
        lambda *_: target.count("copied") == table.rows,
    )


def cases(programs: Programs) -> Iterator[tuple[str, Callable[[], Case]]]:
    for source in (MySql(), Postgres()):
        for table, mode in [
            (LINEITEM, "create"),
            (LINEITEM, "replace"),
            (LINEITEM_TENTH, "create"),
        ]:
            name = f"copy from-{source.name} to-postgres {table.name} {mode}"
            yield name, partial(_copy, programs, source, table, mode)
