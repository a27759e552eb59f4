"""An answer depends neither on how its tables are stored, nor on DuckDB's optimizer."""

import datetime
import os
import random
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from devtools import hive_queries

ROWS = """
create table source (id int, k int, v int, s string, ts timestamp);
insert into source values
  (1, 1, 10, 'a long name, first', '2020-06-15 12:00:00'), (2, 1, 20, 'middle', null),
  (3, 2, null, 'z long name, last', '2020-06-15 00:00:00'), (4, 2, 5, 'middle', null),
  (5, 3, null, 'middle', null);
"""

# Each is a query that DuckDB 1.5.1 misanswers unless Ladle guards it, and the right rows.
FAULTS = {
    "bounds of long strings": (
        "select min(s), max(s) from t",
        ["a long name, first\tz long name, last"],
    ),
    "frame without an order": (
        "select count(*) over (partition by k rows between current row and current row) from t",
        ["1"] * 5,
    ),
    "first value without keys": (
        "select first_value(id) over (rows between current row and current row) from t",
        ["1", "2", "3", "4", "5"],
    ),
    "key that is repeated": (
        "select count(*) over (partition by k, k), count(*) over (partition by k, id) from t",
        ["1\t1", *["2\t1"] * 4],
    ),
    "correlated inequality with null": (
        "select id, exists (select 1 from t b where b.k = a.k and b.v <> a.v) from t a",
        ["1\ttrue", "2\ttrue", "3\tfalse", "4\tfalse", "5\tfalse"],
    ),
    "equal or both null": (
        "select id from t where not (v = k or (v is null and k is null))",
        ["1", "2", "4"],
    ),
    "floor of a null time": (
        "select id from t where floor(ts to day) <> timestamp '2020-06-15 12:00:00'",
        ["1", "3"],
    ),
}


@pytest.mark.parametrize("table", ["source", "arrow"])
def test_the_known_faults_of_duckdb_do_not_show(hive, table):
    hive(f"{ROWS} create table t stored as parquet as select * from source")
    (written,) = (hive.root / "t").iterdir()
    # Arrow marks its bounds as exact.
    write_parquet(hive, "arrow/rows", pq.read_table(written), row_group_size=2)
    hive(f"create table arrow like t; drop table t; alter table {table} rename to t")
    given = answers(hive, "", [query for query, _ in FAULTS.values()])
    assert dict(zip(FAULTS, given, strict=True)) == {
        name: rows for name, (_, rows) in FAULTS.items()
    }


def answers(hive, preamble, queries):
    """The sorted rows of each query, from one process."""
    script = hive.ladle.folder / "queries.hql"
    script.write_text(preamble + "".join(f"{query};\nselect '----';\n" for query in queries))
    result = hive.ladle.run("hive", "-S", "-f", script)
    parts = result.stdout.split("----\n")[:-1]
    assert result.returncode == 0, f"{preamble} {queries[len(parts)]}\n{result.stderr}"
    return [sorted(part.splitlines()) for part in parts]


def decimals(*texts):
    return [Decimal(text) for text in texts]


# For each type of Hive's: Arrow's, and the values to draw from.
INTS = [-7, 0, 1, 2, 3, 10, 20, 30, 100]
WORDS = ["", "10", "ann", "b", "Bob", "éva", "banana, a long one", "banana, a longer one"]
DAYS = [datetime.datetime.fromisoformat(f"{year}-01-01") for year in (1969, 1970, 2020, 2021, 9999)]
POINT = pa.struct({"x": pa.int32(), "y": pa.string()})
TYPES = {
    "boolean": (pa.bool_(), [True, False]),
    "tinyint": (pa.int8(), INTS),
    "smallint": (pa.int16(), INTS),
    "int": (pa.int32(), INTS),
    "bigint": (pa.int64(), [*INTS[:4], 4, 2**31 - 1, 2**53 + 1, 2**63 - 1, -(2**63)]),
    "double": (pa.float64(), [-1, 0, 1.5, 2.5, 4, 100.25]),
    "decimal(7,2)": (pa.decimal128(7, 2), decimals("-12.35", "0", "0.5", "2.5", "100.5", "200")),
    "decimal(5,3)": (pa.decimal128(5, 3), decimals("-4.5", "0", "0.125", "2.5", "99.999")),
    "string": (pa.string(), WORDS),
    "date": (pa.date32(), [day.date() for day in DAYS]),
    "timestamp": (pa.timestamp("us"), DAYS),
    "array<int>": (pa.list_(pa.int32()), [[3, 1], [None, 2], [20]]),
    "array<string>": (pa.list_(pa.string()), [["b", "ann"], ["b"], ["10", None]]),
    "map<string,int>": (pa.map_(pa.string(), pa.int32()), [{"k": 1}, {"l": 2}, {"k": None}]),
    "struct<x:int,y:string>": (POINT, [{"x": 1, "y": word} for word in [*WORDS[:4], None]]),
}
# The columns that the drawn queries read. The last is the partition key, where there is one.
TABLES = {
    "staff": "id int, name string, pay decimal(7,2), score double, hired date, team int",
    "teams": "title string, code string, team int",
    "ints": "h smallint, i int, b bigint, y tinyint",
    "limits": "y tinyint, h smallint, i int, b bigint",
    "decimals": "m decimal(7,2), n decimal(5,3), b bigint, i int",
    "reals": "d double, unread int",
    "texts": "s string, unread int",
    "times": "ts timestamp, dt date",
    "chars": "s string, t boolean",
    "nests": "a array<int>, t array<string>, m map<string,int>, r struct<x:int,y:string>, id int",
}


def draw_column(chance, kind, count):
    """Some have no NULL, few values or an order, since statistics then say the most."""
    arrow_type, values = TYPES[kind]
    pool = chance.sample(values, chance.randint(2, len(values))) + [None] * chance.randint(0, 1)
    drawn = chance.choices(pool, k=count)
    return pa.array(sorted(drawn, key=pool.index) if chance.random() < 0.5 else drawn, arrow_type)


def store_three_ways(hive, chance):
    """Only a table of one file gives the optimizer statistics; all give them to their scans."""
    script = "set hive.exec.dynamic.partition.mode=nonstrict;"
    script += "create database one_file; create database partitioned;"
    for name, columns in TABLES.items():
        count = chance.randint(12, 40)
        pairs = [column.split() for column in columns.split(", ")]
        rows = pa.table({column: draw_column(chance, kind, count) for column, kind in pairs})
        write_parquet(hive, f"one_file.db/{name}/rows", rows, row_group_size=5)
        others, key = columns.rsplit(", ", 1)
        script += f"""
            create table one_file.{name} ({columns}) stored as parquet;
            create table {name} as select * from one_file.{name};
            create table partitioned.{name} ({others}) partitioned by ({key}) stored as parquet;
            insert into partitioned.{name} partition ({pairs[-1][0]}) select * from {name};"""
    hive(script)


def write_parquet(hive, path, rows, **options):
    (hive.root / path).parent.mkdir(parents=True)
    pq.write_table(rows, hive.root / path, **options)


@pytest.mark.parametrize("seed", range(int(os.environ.get("LADLE_TEST_SEEDS", "2"))))
def test_drawn_queries_have_one_answer(hive, seed):
    store_three_ways(hive, random.Random(seed))
    queries = hive_queries.cases(seed, 75).splitlines()
    expected = answers(hive, "set ladle.query.optimize=false;", queries)
    assert sum(map(bool, expected)) > len(queries) / 2
    for database in ("default", "one_file", "partitioned"):
        given = answers(hive, f"use {database};", queries)
        for query, rows, right in zip(queries, given, expected, strict=True):
            assert rows == right, f"in {database}: {query}"
