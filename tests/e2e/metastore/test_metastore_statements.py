"""What Ladle defines and alters in a metastore, real Hive uses; and the other way round."""

import pytest


def test_hive_reads_the_views_of_ladle(shared):
    shared("""create table t (a int, b string); insert into t values (1, 'x');
        create view v as select 0; alter view v as select * from t;
        alter table t add columns (c int);
        create view u (n, m) as with s as (select * from v) select a + 1, b from s;
        alter view u rename to w; create view gone as select 1; drop view gone""")
    queries = f"use default; select * from {shared.name}.v; select n, m from {shared.name}.w"
    assert shared.real(queries) == ["1\tx", "2\tx"]
    assert shared("show views") == shared.real("show views") == ["v", "w"]


def test_hive_follows_each_alteration(shared):
    shared.real("create table t (a int, b string) partitioned by (k int) tblproperties ('old'='1')")
    shared("""insert into t values (1, 'x', 1), (2, 'y', 2); alter table t add columns (c int);
        insert into t values (3, 'z', 4, 2); alter table t set fileformat parquet;
        insert overwrite table t partition (k=1) select a, b, 9 from t where k = 1;
        alter table t rename to u; alter table u change a a bigint comment 'wide' cascade;
        alter table u partition (k=1) rename to partition (k=5);
        create table v like u; alter table v exchange partition (k=2) with table u;
        alter table u set tblproperties ('new'='2'); alter table u unset tblproperties ('old');
        alter table u skewed by (b) on ('x'); analyze table u compute statistics""")
    assert shared.files() == ["u/k=5/000000_0", "v/k=2/000000_0", "v/k=2/000000_0_copy_1"]
    rows = ["1\tx\t9\t5", "2\ty\tNULL\t2", "3\tz\t4\t2"]
    queries = "select * from u; select * from v"
    assert shared.real(queries) == shared(queries) == rows
    assert shared.described("u partition (k=5)")["numRows"] == "1"
    assert shared("show create table u") == shared.real("show create table u")
    assert "incompatible" in shared.fails("alter table v change b b int")
    shared(
        "set hive.metastore.disallow.incompatible.col.type.changes=false; "
        "alter table v change b b int"
    )
    shared(f"alter database {shared.name} set dbproperties ('a'='1')")
    assert shared.real(f"describe database extended {shared.name}")[0].endswith("{a=1}")


def test_constraints_are_shared(shared):
    shared("""create table t (id int not null, n int default 7, s string check (s <> 'no'),
        primary key (id) disable novalidate);
        create table u (id int, foreign key (id) references t (id) disable novalidate,
        unique (id) disable)""")
    described = "".join(shared.real("describe formatted t; describe formatted u"))
    for kind in (
        "Primary Key",
        "Foreign Keys",
        "Unique",
        "Not Null",
        "Default Value:7",
        "(s <> 'no')",
    ):
        assert kind in described
    shared.real("create table h (a int default 5, b int constraint positive check (b > 0))")
    assert "CHECK" in shared.fails("insert into h (b) values (0)", code=2)
    shared("alter table h drop constraint positive; insert into h (b) values (0)")
    assert shared.real("select * from h") == ["5\t0"]


@pytest.mark.parametrize("version", [1, 2])
def test_rows_go_to_the_buckets_that_hive_looks_in(shared, version):
    columns = "id int, s string, l bigint, d date, m decimal(5,2), v varchar(9)"
    layout = f"""clustered by (id, s, l, d, m, v) sorted by (id) into 3 buckets
        tblproperties ('bucketing_version'='{version}')"""
    shared(f"""create table src as select p - 9 as id, concat('é', p) as s, p * 4000000000 as l,
          date_add('2020-01-01', p) as d, p / 4 as m, if(p = 3, null, repeat('x', p % 9)) as v
          from (select posexplode(split(space(19), ' ')) as (p, z)) x;
        create table own ({columns}) {layout}; insert into own select * from src;
        create table hives ({columns}) {layout}""")
    shared.real("insert into hives select * from own")
    for bucket in ("000000_0", "000001_0", "000002_0"):
        texts = [
            shared.ladle("fs", "-cat", f"{shared.path}/{name}/{bucket}").stdout
            for name in ("own", "hives")
        ]
        assert texts[0] == texts[1] != ""
    samples = [f"select id from own tablesample (bucket {n} out of 3)" for n in (1, 2, 3)]
    assert sorted(map(int, shared.real(";".join(samples)))) == list(range(-9, 11))


def test_a_bucket_join_of_hive_finds_every_match(shared):
    layout = "(id int) clustered by (id) sorted by (id) into 4 buckets"
    shared(f"""create table a {layout}; create table b {layout} stored as orc;
        insert into a select p from (select posexplode(split(space(49), ' ')) as (p, z)) x;
        insert into b values (7), (40), (99)""")
    join = """set hive.auto.convert.sortmerge.join=true; set hive.optimize.bucketmapjoin=true;
        set hive.optimize.bucketmapjoin.sortedmerge=true; set hive.auto.convert.join=false;
        {} select a.id from a join b on a.id = b.id"""
    assert "Sorted Merge Bucket Map Join" in "".join(shared.real(join.format("explain")))
    assert sorted(shared.real(join.format(""))) == ["40", "7"]


def test_changed_rows_directories_and_temporary_tables_on_a_cluster(shared):
    shared.real("create table t (a int) partitioned by (k int)")
    shared(f"""create temporary table m as select 1 as a union all select 2;
        insert into t select a, a from m; update t set a = 5 where k = 2; delete from t where a = 1;
        insert overwrite directory '{shared.path}/t/k=3' select max(a) + 1 from m;
        msck repair table t""")
    assert shared.real("select * from t; show tables") == ["5\t2", "3\t3", "t"]
    assert "would remove" in shared.fails(f"insert overwrite directory '{shared.path}' select 1")


def test_readers_and_writers_on_a_cluster_all_succeed(shared, ladle):
    shared(
        "create table t (a int) partitioned by (k int); insert into t values (0, 1), (0, 2), (0, 3)"
    )
    scripts = [
        "insert overwrite table t select a + 1, k from t where k < 3;" * 5,
        "insert overwrite table t partition (k=3) select a + 1 from t where k = 3;" * 5,
        "select count(*), count(distinct a) from t where k < 3;" * 40,
    ]
    processes = [ladle.start(*shared.command(script)) for script in scripts]
    outputs = [process.communicate() for process in processes]
    assert outputs == [("", ""), ("", ""), ("2\t1\n" * 40, "")]
    assert shared("select a from t") == ["5"] * 3
