"""HiveQL over more than fits in memory, and over very many partitions."""

from collections.abc import Callable, Iterator
from functools import partial

from bench import tpch
from bench.measure import Case, Contender, Role, Target, logs
from bench.programs import Programs

MEMORY_MEGABYTES = 256
# Of lineitem, which makes 3 GB of text.
COPIES = 4
ROWS = COPIES * 6_001_215

SPILLS = {
    "sort": "CREATE TABLE result STORED AS PARQUET AS SELECT * FROM big ORDER BY l_comment",
    "join": "CREATE TABLE result STORED AS PARQUET AS SELECT a.*, b.l_comment AS other FROM big a "
    "JOIN big b ON a.n = b.n AND a.l_orderkey = b.l_orderkey AND a.l_linenumber = b.l_linenumber",
    "partitions": "CREATE TABLE result LIKE by_month; INSERT INTO result "
    "SELECT {names}, date_format(l_shipdate, 'yyyy-MM') FROM big",
}


def _hive(programs: Programs, script: str) -> Contender:
    return programs.for_hive(script)[0]


def _spill(programs: Programs, statement: str) -> Case:
    place = tpch.folder_of("text", "lineitem").as_uri()
    columns = tpch.hive_columns("lineitem")
    script = (
        f"CREATE EXTERNAL TABLE IF NOT EXISTS big ({columns}) PARTITIONED BY (n int) "
        f"{tpch.STORAGE['text']}; "
        f"CREATE TABLE IF NOT EXISTS by_month ({columns}) PARTITIONED BY (month string) "
        "STORED AS PARQUET; ALTER TABLE big ADD IF NOT EXISTS "
    ) + " ".join(f"PARTITION (n = {n}) LOCATION '{place}'" for n in range(COPIES))
    programs.run(_hive(programs, script).commands[0])
    statement = statement.format(names=", ".join(tpch.columns("lineitem")))
    return Case(
        [_hive(programs, f"SET ladle.query.memory.mb={MEMORY_MEGABYTES}; {statement}")],
        [],
        lambda: programs.run(_hive(programs, "DROP TABLE IF EXISTS result").commands[0]),
        logs(f"Wrote {ROWS} row(s)"),
    )


def _one_partition(programs: Programs) -> Case:
    commands = []
    for count in (10_000, 10):
        script = (
            f"CREATE TABLE of_{count} (v int) PARTITIONED BY (k int); INSERT INTO of_{count} "
            f"SELECT i, i FROM (SELECT posexplode(split(space({count - 1}), ' ')) AS (i, s)) n"
        )
        programs.run(_hive(programs, script).commands[0])
        commands.append(_hive(programs, f"SELECT sum(v) FROM of_{count} WHERE k = 7").commands)
    return Case(
        [Contender("Ladle", Role.LADLE, commands[0]), Contender("ten", Role.FLOOR, commands[1])],
        [Target("wall", Role.FLOOR, 1.1)],
        lambda: None,
        lambda contender, printed: contender.role == Role.FLOOR or printed.endswith("\n7\n"),
    )


def cases(programs: Programs) -> Iterator[tuple[str, Callable[[], Case]]]:
    yield "hive one-of-10000 partitions", partial(_one_partition, programs)
    for name, statement in SPILLS.items():
        yield f"hive spill {name}", partial(_spill, programs, statement)
