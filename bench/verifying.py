"""`ladle verify` on two tables that are the same."""

from collections.abc import Callable, Iterator
from functools import partial

from bench import peers
from bench.databases import Database, MySql, Postgres
from bench.measure import Case, Command, Contender, Role, Target, logs
from bench.programs import Programs
from bench.tables import LINEITEM, LINEITEM_TENTH, Table


def _verify(programs: Programs, first: Database, table: Table) -> Case:
    second = Postgres()
    for database in (first, second):
        database.ensure_loaded(table)
    a, b = f"FROM db.{table.name}", f"FROM other.{table.name}"
    statements = [
        first.duckdb_attach(),
        f"ATTACH '{second.url()}' AS other (TYPE postgres)",
        # With equal counts, one direction is enough.
        f"SELECT 'Same: ' || ({b} SELECT count(*)) WHERE NOT EXISTS ({a} EXCEPT ALL {b})",
    ]
    extension = " ".join({f"{first.duckdb_type}_scanner", "postgres_scanner"})
    command: Command = [programs.ladle, "verify", first.url(), second.url(), "--table", table.name]
    return Case(
        [
            Contender("Ladle", Role.LADLE, [command]),
            peers.contender("DuckDB", "run_duckdb", statements=statements, extension=extension),
        ],
        [Target("wall", Role.PEER, 1.0), Target("CPU", Role.PEER, 1.0)],
        lambda: None,
        logs(f"Same: {table.rows}"),
    )


def cases(programs: Programs) -> Iterator[tuple[str, Callable[[], Case]]]:
    for first, table in [(Postgres(), LINEITEM), (MySql(), LINEITEM), (Postgres(), LINEITEM_TENTH)]:
        name = f"verify {first.name} against-postgres {table.name}"
        yield name, partial(_verify, programs, first, table)
