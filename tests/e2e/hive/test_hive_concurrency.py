"""Several processes at work on one table."""

import os

import pytest


@pytest.fixture(autouse=True)
def _table(hive):
    hive("create table t (a int) partitioned by (k int); insert into t values (0, 1), (0, 2)")


def finish(processes):
    assert [(p.communicate()[1], p.returncode) for p in processes] == [("", 0)] * len(processes)


def held_writer(hive, ladle, target, row):
    """Starts an INSERT whose one row comes when the result is written to and closed."""
    gate = ladle.folder / f"gate-{row[0]}"
    os.mkfifo(gate)
    columns = "a" if "=" in target else "a, k"
    process = hive.start(
        f"insert overwrite table t partition ({target}) select transform(1) "
        f"using 'cat {gate}' as {columns}"
    )
    pipe = gate.open("w")  # It opens once the statement runs.
    pipe.write(row + "\n")
    return process, pipe


def test_writers_of_different_partitions_run_side_by_side(hive, ladle):
    held = [held_writer(hive, ladle, "k=1", "5"), held_writer(hive, ladle, "k", "6\t3")]
    ladle.write("/in/rows", "8\n")
    hive(
        "insert overwrite table t values (7, 2); load data inpath '/in' into table t "
        "partition (k=4)"
    )
    assert hive("select a from t") == ["0", "7", "8"]
    for _, pipe in held:
        pipe.close()
    finish([process for process, _ in held])
    assert hive("select * from t") == ["5\t1", "7\t2", "6\t3", "8\t4"]


def test_writers_of_one_partition_lose_no_update(hive):
    steps = [
        "insert overwrite table t partition (k=1) select a + 1 from t where k = 1;",
        "insert overwrite table t select a + 1, k from v;",
        "update t set a = a + 1 where k = 1;",
        "insert into t values (1, 2);",
        "insert into t partition (k=2) values (1);",
        "from v insert into t partition (k=2) select 1 insert overwrite table t select a + 1, k;",
    ]
    hive("create view v as select * from t where k = 1")
    finish([hive.start(step * 4) for step in steps])
    assert hive("select sum(a), count(*) from t group by k order by k") == ["16\t1", "12\t13"]


def test_a_query_goes_on_with_the_rows_that_it_began_with(hive, stored):
    many = "select 1 from (select explode(split(space(400000), ' '))) s"
    hive(f"create table u (a int) partitioned by (k int) {stored}")
    hive(";".join(f"insert into u partition (k={k}) {many}" for k in range(6)))
    reader = hive.start("select a from u")
    first = reader.stdout.readline()
    hive("insert overwrite table u values (2, 4), (2, 5); alter table u rename to v; drop table v")
    is_whole = first + reader.stdout.read() == "1\n" * 6 * 400001
    finish([reader])
    assert is_whole
