"""Sqoop's other tools and modes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from bench.databases import Database, MySql, Postgres
from bench.measure import Case, Contender, Role, Target, count_lines, logs
from bench.programs import Programs
from bench.tables import ORDERS
from devtools import servers

TENTH_OF_SQOOP = Target("CPU", Role.ORIGINAL, 0.1)
SMALL_TABLES = 200
CHANGED = "id % 100 = 0"


def _orders(tool: str) -> list[str]:
    database = Postgres()
    database.ensure_loaded(ORDERS)
    return [tool, *database.sqoop_flags(), "--table", ORDERS.name]


def _into(programs: Programs, folder: str) -> list[str]:
    return [*_orders("import"), "-m", "2", "--target-dir", programs.folder(folder)]


def _import(programs: Programs, flags: list[str], sign: str, with_original: bool = True) -> Case:
    contenders = programs.for_sqoop([*_into(programs, "out"), *flags], with_original)
    return Case(contenders, [TENTH_OF_SQOOP], partial(programs.remove, "out"), logs(sign))


def _into_hive(programs: Programs, flags: list[str]) -> Case:
    """Real Sqoop would need a Hive beside it."""
    return Case(
        programs.for_sqoop([*_orders("import"), "-m", "2", *flags], with_original=False),
        [],
        lambda: programs.run([programs.ladle, "hive", "-e", f"DROP TABLE IF EXISTS {ORDERS.name}"]),
        logs(f"Retrieved {ORDERS.rows} records."),
    )


def _through_odbc(programs: Programs) -> Case:
    """Sqoop reads the same table through JDBC."""
    usual = _import(programs, [], f"Retrieved {ORDERS.rows} records.")
    database = Postgres()
    driver = next(servers.odbc_folder().rglob(servers.ODBC_DRIVERS["PostgreSQL"]))
    url = f"odbc:Driver={driver};Server=127.0.0.1;Port={database.port};Database={database.database}"
    arguments = [url if word.startswith("jdbc:") else word for word in _into(programs, "out")]
    ladle = programs.for_sqoop(arguments, with_original=False)
    return replace(usual, contenders=[*ladle, *usual.contenders[1:]])


def _merge(programs: Programs) -> Case:
    for folder, flags in (("old", []), ("new", ["--where", CHANGED])):
        programs.remove(folder)
        programs.run([programs.ladle, *_into(programs, folder), *flags])
    contenders = []
    for contender in programs.for_sqoop([]):
        program, generated = contender.commands[0][0], programs.scratch / contender.name
        programs.run([program, *_orders("codegen"), "--bindir", generated])
        command = [
            *(program, "merge", "--merge-key", "id", "--target-dir", programs.folder("out")),
            *("--onto", programs.folder("old"), "--new-data", programs.folder("new")),
            *("--class-name", ORDERS.name, "--jar-file", generated / f"{ORDERS.name}.jar"),
        ]
        contenders.append(Contender(contender.name, contender.role, [command]))
    return Case(
        contenders,
        [Target("wall", Role.ORIGINAL, 0.1), TENTH_OF_SQOOP],
        partial(programs.remove, "out"),
        lambda *_: count_lines(programs.scratch / "out") == ORDERS.rows,
    )


def _saved_job(programs: Programs) -> Case:
    """The run of a nightly job that finds 1% of new rows. Real Sqoop would ask for the password."""
    fresh = ORDERS.rows // 100
    bounds = ["--check-column", "id", "--last-value", str(ORDERS.rows - fresh)]
    creation = [*_into(programs, "out"), "--incremental", "append", *bounds]

    def prepare() -> None:
        programs.remove("out")
        programs.run([programs.ladle, "job", "--delete", "nightly"])
        programs.run([programs.ladle, "job", "--create", "nightly", "--", *creation])

    contenders = programs.for_sqoop(["job", "--exec", "nightly"], with_original=False)
    return Case(contenders, [], prepare, logs(f"Retrieved {fresh} records."))


def _staged_export(programs: Programs) -> Case:
    database = Postgres()
    programs.remove("old")
    programs.run([programs.ladle, *_into(programs, "old")])
    arguments = [
        *("export", *database.sqoop_flags(), "--table", "exported", "-m", "2"),
        *("--export-dir", programs.folder("old"), "--staging-table", "staged"),
    ]

    def prepare() -> None:
        for name in ("exported", "staged"):
            database.create_empty(name, ORDERS)

    return Case(
        programs.for_sqoop(arguments),
        [TENTH_OF_SQOOP],
        prepare,
        lambda *_: database.count("exported") == ORDERS.rows,
    )


def _all_tables(programs: Programs, database: Database) -> Case:
    database.ask(f"DROP DATABASE IF EXISTS {database.database}", inside=False)
    database.ask(f"CREATE DATABASE {database.database}", inside=False)
    rows = ", ".join(f"({n}, 'name {n}', {n}.25, '2024-03-01')" for n in range(100))
    for n in range(SMALL_TABLES):
        columns = "id INTEGER PRIMARY KEY, name VARCHAR(20), amount DECIMAL(9,2), day DATE"
        database.ask(f"CREATE TABLE t{n} ({columns}); INSERT INTO t{n} VALUES {rows}")
    arguments = [
        *("import-all-tables", *database.sqoop_flags(), "-m", "1"),
        *("--warehouse-dir", programs.folder("out")),
    ]

    def is_done(who: Contender, _: str) -> bool:
        folders = (programs.scratch / "out").glob("t*")
        return who.role == Role.FLOOR or sum(map(count_lines, folders)) == SMALL_TABLES * 100

    dump = Contender("dump", Role.FLOOR, [database.dump_command()])
    return Case(
        # Sqoop takes minutes, so one database will do.
        [*programs.for_sqoop(arguments, isinstance(database, Postgres)), dump],
        [Target("wall", Role.FLOOR, 2), TENTH_OF_SQOOP],
        partial(programs.remove, "out"),
        is_done,
    )


def cases(programs: Programs) -> Iterator[tuple[str, Callable[[], Case]]]:
    everything = f"Retrieved {ORDERS.rows} records."
    append = ["--incremental", "append", "--check-column", "id", "--last-value", "0"]
    hcatalog = ["--hcatalog-table", ORDERS.name, "--create-hcatalog-table"]
    yield "tool merge", partial(_merge, programs)
    for database in (Postgres("small_tables"), MySql(database="small_tables")):
        yield f"tool import-all-tables {database.name}", partial(_all_tables, programs, database)
    yield "tool --incremental append", partial(_import, programs, append, everything)
    yield "tool odbc import", partial(_through_odbc, programs)
    yield "tool --validate", partial(_import, programs, ["--validate"], "successfully validated")
    yield "tool --check", partial(_import, programs, ["--check"], str(ORDERS.rows), False)
    yield "tool job --exec", partial(_saved_job, programs)
    yield "tool --hive-import", partial(_into_hive, programs, ["--hive-import"])
    yield (
        "tool --hcatalog-table orc",
        partial(_into_hive, programs, [*hcatalog, "--hcatalog-storage-stanza", "stored as orc"]),
    )
    yield "tool --staging-table", partial(_staged_export, programs)
