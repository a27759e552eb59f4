"""`ladle copy` from a CSV file into a database."""

from collections.abc import Callable, Iterator
from functools import partial

from bench import peers
from bench.databases import Database, MySql, Postgres
from bench.measure import Case, Command, Contender, Role, Target
from bench.programs import Programs
from bench.tables import LINEITEM, LINEITEM_TENTH, Table


def _load(programs: Programs, database: Database, table: Table, is_new: bool) -> Case:
    file = programs.scratch / f"{table.name}.csv"
    if not file.exists():
        names = ["--names", ",".join(table.columns)]
        programs.run([str(programs.ladle), "copy", str(table.text_file()), str(file), *names])
    statement = "CREATE TABLE db.loaded AS" if is_new else "INSERT INTO db.loaded"
    command: Command = [programs.ladle, "copy", file, database.url(), "--table", "loaded"]
    contenders = [
        Contender("Ladle", Role.LADLE, [command]),
        # DuckDB guesses the types from the first rows only.
        peers.contender(
            "DuckDB",
            "run_duckdb",
            statements=[database.duckdb_attach(), f"{statement} FROM '{file}'"],
            extension=f"{database.duckdb_type}_scanner",
        ),
    ]

    def prepare() -> None:
        database.create_empty("loaded", table)
        database.settle("loaded")
        if is_new:
            database.ask("DROP TABLE loaded")

    targets = [Target("wall", Role.PEER, 1.0)]
    return Case(contenders, targets, prepare, lambda *_: database.count("loaded") == table.rows)


def cases(programs: Programs) -> Iterator[tuple[str, Callable[[], Case]]]:
    for database in (Postgres(), MySql()):
        for table in (LINEITEM, LINEITEM_TENTH):
            for state in ("new", "existing"):
                name = f"copy from-csv to-{database.name} {table.name} {state}"
                yield name, partial(_load, programs, database, table, state == "new")
