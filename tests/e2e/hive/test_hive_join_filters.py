"""Joins whose small side could be used to filter the scan of a Parquet table."""

import pytest

KEPT = "(select * from names where kind = 'a') n"


@pytest.fixture(autouse=True)
def tables(hive):
    hive(
        "create table names (id string) partitioned by (kind string); "
        "insert into names partition (kind = 'a') "
        "select 11 + i from (select posexplode(split(space(19), ' ')) as (i, s)) t; "
        "create table facts stored as parquet as select cast(1 + i % 30 as string) id, i "
        "from (select posexplode(split(space(2999), ' ')) as (i, s)) t"
    )


@pytest.mark.parametrize(
    ("subquery", "rows"),
    [
        ("select id, count(*) i from facts group by id", 20),
        ("select distinct id, 0 i from facts", 20),
        ("select id, i from facts order by i limit 300", 200),
        ("select id, i from facts limit 300", 200),
        ("select id, 0 i from facts intersect select id, 0 from facts where i > 5", 20),
    ],
)
def test_a_subquery_keeps_its_rows(hive, subquery, rows):
    for join in ("join", "left join"):
        query = f"select count(f.i) from {KEPT} {join} ({subquery}) f on n.id = f.id"
        assert hive(query) == [str(rows)]
