"""Queries over Hive tables of JSON and of CSV, beside DuckDB on the same files."""

from collections.abc import Callable, Iterator
from functools import partial

from bench import peers
from bench.measure import Case, Role, Target
from bench.programs import Programs
from bench.tables import LINEITEM, LINEITEM_TENTH, Table

SERDES = {
    "json": "org.apache.hive.hcatalog.data.JsonSerDe",
    "csv": "org.apache.hadoop.hive.serde2.OpenCSVSerde",
}
# The query reads every column as a string, since OpenCSVSerde has no other type.
QUERY = (
    "SELECT l_returnflag, count(*), sum(CAST(l_linenumber AS bigint)), max(l_shipdate), "
    "sum(length(l_comment)) FROM {} GROUP BY l_returnflag ORDER BY l_returnflag"
)


def _query(programs: Programs, form: str, table: Table) -> Case:
    name = f"{table.name}_{form}"
    folder = programs.scratch / name
    file = folder / "rows"
    if not file.exists():
        folder.mkdir(exist_ok=True)
        rows = f"FROM read_csv('{table.text_file()}', header = false, names = {[*table.columns]})"
        layout = "FORMAT json" if form == "json" else "HEADER false, FORCE_QUOTE *"
        peers.ask_duckdb(f"COPY ({rows}) TO '{file}' ({layout})")

    definition = (
        f"CREATE EXTERNAL TABLE {name} ({', '.join(f'{c} string' for c in table.columns)}) "
        f"ROW FORMAT SERDE '{SERDES[form]}' LOCATION '{folder.as_uri()}'"
    )
    for contender in programs.for_hive(f"DROP TABLE IF EXISTS {name}; {definition}"):
        programs.run(contender.commands[0])

    layout = "format = 'newline_delimited'" if form == "json" else "header = false"
    columns = dict.fromkeys(table.columns, "VARCHAR")
    query = QUERY.format(
        f"read_{form}('{file}', {layout}, auto_detect = false, columns = {columns})"
    )
    answer = peers.ask_duckdb(query)
    contenders = [
        *programs.for_hive(QUERY.format(name)),
        peers.contender("DuckDB", "run_duckdb", statements=[query]),
    ]
    targets = [Target("wall", Role.PEER, 1.0)]
    return Case(contenders, targets, lambda: None, lambda _, printed: printed.endswith(answer))


def cases(programs: Programs) -> Iterator[tuple[str, Callable[[], Case]]]:
    for form in SERDES:
        for table in (LINEITEM, LINEITEM_TENTH):
            yield f"hive {form} {table.name}", partial(_query, programs, form, table)
