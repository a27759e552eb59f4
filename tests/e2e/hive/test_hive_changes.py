"""UPDATE, DELETE and MERGE, and buckets."""

import random
import sqlite3

import pytest


@pytest.fixture
def table(hive, stored):
    hive(f"""create table t (id int, v string) partitioned by (k int) {stored}
        tblproperties ('transactional'='true');
        insert into t values (1, 'a', 1), (2, 'b', 1), (3, 'c', 2), (4, null, 3), (5, 'e', null)""")


def identities(hive):
    return {f.parent.name: f.stat().st_ino for f in (hive.root / "t").glob("*/000000_0")}


def test_only_the_partitions_that_change_are_written(hive, table):
    before = identities(hive)
    hive("update t set v = concat(v, '!'), id = id * 1000000000 where v = 'b' or v = 'none'")
    hive("delete from t where id in (select 3); delete from t where k is null")
    hive("update t set v = 'never' where id < 0")
    assert hive("select * from t") == ["1\ta\t1", "2000000000\tb!\t1", "4\tNULL\t3"]
    after = identities(hive)
    assert (after["k=3"] == before["k=3"], after["k=1"] == before["k=1"]) == (True, False)
    assert len(hive("show partitions t")) == 4


def test_merge_updates_deletes_and_inserts(hive, table):
    hive("""create table s (id int, v string, k int);
        insert into s values (1, 'new', 1), (2, null, 1), (6, 'f', 1), (7, 'g', 3),
          (8, 'h', 9), (9, null, 9);
        merge into t x using s on x.id = s.id
        when matched and s.v is null then delete
        when matched then update set v = s.v
        when not matched and s.v is not null then insert values (s.id, s.v, s.k)""")
    assert hive(
        "select concat_ws('', collect_list(concat(id, nvl(v, '-'), nvl(k, 0)))) "
        "from (select * from t order by id limit 99) s"
    ) == ["1new13c24-35e06f17g38h9"]


@pytest.mark.parametrize(
    ("statement", "code", "reason"),
    [
        (
            "merge into t using (select 1 id union all select 1) s on t.id = s.id "
            "when matched then delete",
            2,
            "Cardinality Violation",
        ),
        ("update t set k = 2", 20, "partition key"),
        ("update t set v = 'a', v = 'b'", 52, "twice"),
        ("update t set id = 'x' where id = 2", 2, '"x"'),
        ("delete from t where nope = 1", 20, "line 1:21"),
    ],
)
def test_a_failing_change_leaves_the_rows(hive, statement, code, reason):
    hive(
        "create table t (id int, v string) partitioned by (k int); "
        "insert into t values (1, 'a', 1), (2, 'b', 2)"
    )
    assert reason in hive.fails(statement, code=code)


def test_a_partition_whose_name_has_idle_zeros_changes_too(hive):
    hive.write("t/k=02/rows", "1\n2\n")
    hive("create table t (id int) partitioned by (k int); msck repair table t")
    assert hive("delete from t where id = 1; select * from t") == ["2\t2"]
    assert (hive("show partitions t"), hive.files("t")) == (["k=02"], {"k=02/000000_0": b"2\n"})
    hive("insert into t values (3, 2)")
    assert "k=02 and k=2" in hive.fails("delete from t where id = 3", code=2)


@pytest.mark.parametrize(
    "layout", [", k int)", ") partitioned by (k int) clustered by (id) into 3 buckets"]
)
def test_seeded_changes_agree_with_sqlite(hive, layout):
    draw = random.Random(8)
    rows = ", ".join(f"({i}, {draw.choice(['null', i % 5])}, {i % 4})" for i in range(60))
    statements = [f"insert into t values {rows}"]
    for _ in range(12):
        test = f"{draw.choice(['v', 'k', 'id % 7'])} {draw.choice('=<>')} {draw.randrange(4)}"
        verb = draw.choice(
            ["update t set v = v + k", "update t set v = id, id = v", "delete from t"]
        )
        statements.append(f"{verb} where {test} and id % 3 = {draw.randrange(3)}")
    peer = sqlite3.connect(":memory:")
    peer.executescript(";".join(["create table t (id, v, k)", *statements]))
    expected = [
        "\t".join(map(str, row)).replace("None", "NULL") for row in peer.execute("select * from t")
    ]
    peer.close()
    script = ";".join([f"create table t (id int, v int{layout}", *statements, "select * from t"])
    assert sorted(hive(script)) == sorted(expected)


def test_an_import_does_not_break_buckets(hive, pets):
    hive("create table t (id int, name string, age int) clustered by (id) into 2 buckets")
    assert "INSERT from another table" in pets.fails("--hive-import")


def test_each_bucket_is_a_sorted_file_even_if_it_is_empty(hive, ladle):
    hive("""create table b (id int, v string) partitioned by (k int)
        clustered by (id) sorted by (v desc) into 4 buckets tblproperties ('bucketing_version'='1');
        insert into b values (1, 'a', 1), (-1, 'b', 2), (5, 'c', 1), (null, 'd', 1)""")
    filled = {
        "k=1/000000_0": b"\\N\1d\n",
        "k=1/000001_0": b"5\1c\n1\1a\n",
        "k=2/000003_0": b"-1\1b\n",
    }
    assert hive.files("b") == {f"k={k}/00000{n}_0": b"" for k in (1, 2) for n in range(4)} | filled
    ladle.write("/in/rows", "6\1e\n")
    hive("load data inpath '/in' overwrite into table b partition (k=2)")
    assert (hive.files("b")["k=2/000002_0"], len(hive.files("b")), hive.files("/in")) == (
        b"6\1e\n",
        8,
        {},
    )
