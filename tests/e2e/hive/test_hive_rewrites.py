"""A statement that writes rows anew destroys nothing that a query does not show."""

import pytest

COMMAS = "row format delimited fields terminated by ','"
CSV = "row format serde 'org.apache.hadoop.hive.serde2.OpenCSVSerde'"
OPENX = "row format serde 'org.openx.data.jsonserde.JsonSerDe'"
CHANGE = "delete from t where id = 1"


def skipping(part):
    return f"{COMMAS} tblproperties ('skip.{part}.line.count'='1')"


@pytest.mark.parametrize(
    ("kind", "clauses", "rows", "reason", "allowance"),
    [
        ("int", COMMAS, "1,1\n2,n/a", '"n/a" in the column v', None),
        ("int", COMMAS, "1,1\n2,1.5", "fraction of 1.5", None),
        ("int", COMMAS, "1,1\n2,2,more", "more fields", "field-count"),
        ("varchar(2)", COMMAS, "1,a\n2,abc", "longer than", None),
        ("binary", COMMAS, "1,\n2,0a ff", "Base64", None),
        ("date", COMMAS, "1,\n2,2020-02-30", "calendar", "odd-dates"),
        ("date", COMMAS, "1,\n2,2020-02-03 10:00:00", "time of day", None),
        ("timestamp", COMMAS, "1,\n2,2020-02-03 10:00:00.123456789", "nanoseconds", "fractions"),
        ("struct<a:int>", COMMAS, "1,1\n2,1\0022", "more fields", "field-count"),
        ("map<int,int>", COMMAS, "1,\n2,1\0031\0021\0032", "repeated key", None),
        ("int", skipping("header"), "Key,Euros\n1,1\n2,2", "Euros", "field-count"),
        ("int", skipping("footer"), "1,1\n2,2\nsum,3", "sum,3", "field-count"),
        ("string", CSV, "1,a\n2,c:\\dir", "escapes nothing", None),
        ("int", "stored as jsonfile", '{"id":1}\n{"id":2,"w":3}', 'key "w"', "field-count"),
        ("int", OPENX, '{"id":1}\n{"id":2}\nnoise', "not JSON", None),
    ],
)
def test_text_keeps_what_a_query_passes_over(hive, kind, clauses, rows, reason, allowance):
    hive.write("t/rows", rows + "\n")
    message = hive.fails(f"create table t (id int, v {kind}) {clauses}; {CHANGE}", code=2)
    assert "t/rows" in message
    assert reason in message
    assert ("--allow" in message) == bool(allowance)
    if allowance:
        assert hive(f"{CHANGE}; select id from t", "--allow", allowance) == ["2"]
        assert f"--allow {allowance}: 1" in hive.log


def test_what_loses_nothing_is_not_refused(hive):
    hive.write("t/k=1/rows", '"ID","V"\n1,1.0\n2,\n3\n4,null\n')
    hive.write("t/k=2/rows", "id,v\n5,n/a\n")
    hive(f"create table t (id int, v int) partitioned by (k int) {skipping('header')}")
    hive("""msck repair table t; alter table t change v v bigint; update t set v = 7 where id = 2;
        delete from t where id = 3; delete from t where k = 2""")
    assert hive("select id, v from t") == ["1\t1", "2\t7", "4\tNULL"]


@pytest.mark.parametrize("form", ["orc", "parquet", "avro", "rcfile"])
def test_files_keep_the_columns_that_their_table_has_dropped(hive, form):
    hive(f"""create table t (id int, v struct<a:int,b:int>, w int) stored as {form};
        insert into t select 1, named_struct('a', 1, 'b', 2), 3;
        insert into t select 2, named_struct('a', 4, 'b', 5), 6;
        alter table t replace columns (id int, v struct<a:int,b:int>)""")
    assert "--allow field-count" in hive.fails(CHANGE, code=2)
    assert "--allow field-count" in hive.fails("alter table t concatenate")
    if form != "rcfile":
        hive("alter table t replace columns (id int, v struct<a:int>, w int)")
        assert "the field b" in hive.fails(CHANGE, code=2)
    hive("alter table t replace columns (id int, v struct<a:int,b:int>, w int)")
    assert hive(f"alter table t concatenate; {CHANGE}; select v.b, w from t") == ["5\t6"]


def test_a_partition_keeps_the_values_of_its_own_columns(hive):
    hive("""create table t (id int, v string) partitioned by (k int);
        insert into t values (1, '1', 1), (2, 'two', 1); alter table t change v v int""")
    assert "the column v as string" in hive.fails(CHANGE, code=2)


def test_a_load_into_buckets_removes_no_file_that_it_cannot_wholly_read(hive, ladle):
    ladle.write("/in/rows", "1\nx\n")
    hive("create table t (id int) clustered by (id) into 2 buckets")
    assert '"x"' in hive.fails("load data inpath '/in' into table t", code=2)


def test_a_row_is_drawn_only_once(hive):
    """With a draw to find its partition and another for itself, 225 rows would be left."""
    hive("""create table t (id int) partitioned by (k int);
        insert into t select n, n from (select posexplode(split(space(300), ' ')) as (n, v)) s""")
    kept = (hive.root / "t/k=300/000000_0").stat().st_ino
    (left,) = hive("delete from t where k < 300 and rand(8) < 0.5; select count(*) from t")
    assert 110 < int(left) < 190
    assert (hive.root / "t/k=300/000000_0").stat().st_ino == kept


def test_a_partition_goes_to_no_table_that_would_skip_its_rows(hive):
    hive(f"""create table t (id int) partitioned by (k int) {COMMAS}; insert into t values (1, 1);
        create table u (id int) partitioned by (k int) {skipping("header")}""")
    assert "another way" in hive.fails("alter table u exchange partition (k=1) with table t")


@pytest.mark.parametrize("source", ["({}) drawn", "drawn"])
def test_a_merge_draws_its_source_once(hive, source):
    """Row n is in the target if n is even. Each draw takes n and its neighbour, or neither."""
    drawn = """select explode(array(2 * id, 2 * id + 1)) as id
        from (select id, rand() r from s order by r limit 100) d"""
    hive(f"""create table s as
        select n id from (select posexplode(split(space(199), ' ')) as (n, v)) x;
        create table t (id int, hit int) partitioned by (k int);
        insert into t select 2 * id, 0, id % 50 from s; create view drawn as {drawn}""")
    hive(f"""merge into t using {source.format(drawn)} on t.id = drawn.id
        when matched then update set hit = 1
        when not matched then insert values (drawn.id, 1, 0)""")
    hits = {int(line) for line in hive("select id from t where hit = 1")}
    assert (len(hits), hits) == (200, {number ^ 1 for number in hits})


def test_a_merges_source_keeps_every_kind_of_value(hive):
    values = "decode(unhex('c3a9'), 'UTF-8'), unhex('ff00'), array(map('k', 1.50)), null"
    hive(f"""create table t (id int, s string, b binary, n array<map<string,decimal(3,2)>>, z date);
        merge into t using (select 1 id, {values}) s on t.id = s.id
        when not matched then insert values (s.id, s.`_c1`, s.`_c2`, s.`_c3`, s.`_c4`)""")
    assert hive("select s, hex(b), n, z from t") == ['é\tFF00\t[{"k":1.5}]\tNULL']


@pytest.mark.parametrize(
    ("keys", "place"), [(", k int)", "t"), (") partitioned by (k int)", "t/k=1")]
)
@pytest.mark.parametrize(
    "statement", [CHANGE, "update t set id = 3", "alter table t {} concatenate"]
)
def test_hidden_files_outlast_a_rewrite(hive, keys, place, statement):
    hive(f"""create table t (id int{keys} stored as orc;
        insert into t values (1, 1); insert into t values (2, 1)""")
    kept = {"_SUCCESS": b"", "_lob/a/b.lob": b"large", ".notes": b"mine"}
    for name, content in (kept | {".000000_0.crc": b"stale"}).items():
        hive.write(f"{place}/{name}", content)
    hive(statement.format("partition (k=1)" if "=" in place else ""))
    files = hive.files(place)
    assert (files.pop("000000_0")[:3], files) == (b"ORC", kept)
