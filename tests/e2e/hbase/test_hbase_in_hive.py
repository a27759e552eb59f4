"""Tables that are STORED BY the HBase handler."""

import struct

import pytest

HANDLER = "stored by 'org.apache.hadoop.hive.hbase.HBaseStorageHandler'"


@pytest.fixture
def hive(ladle, settled):
    return lambda statements: ladle("hive", "-S", "-e", statements).stdout.splitlines()


def definition(columns, mapping, table):
    return (
        f"table t ({columns}) {HANDLER} "
        f"with serdeproperties ('hbase.columns.mapping' = '{mapping}') "
        f"tblproperties ('hbase.table.name' = '{table}')"
    )


def test_a_managed_table_is_created_filled_and_dropped_in_hbase(ladle, hbase, sqlite, hive):
    columns = "id int, name string, at timestamp, raw binary, n bigint, tags map<string,double>"
    hive("create " + definition(columns, ":key,f:name,f:at,f:raw,f:n#b,g:", hbase.name))
    hive(
        "insert into t select 1, '张伟', '2024-01-02 03:04:05', binary('hi'), -2, map('a', 1.5);"
        "insert overwrite table t select id + 1, 'Zoë', null, null, null, map('b', 2.0) from t"
    )
    assert hbase.raw() == {
        b"1": {
            b"f:name": "张伟".encode(),
            b"f:at": b"2024-01-02 03:04:05",
            b"f:raw": b"aGk=",
            b"f:n": struct.pack(">q", -2),
            b"g:a": b"1.5",
        },
        b"2": {b"f:name": "Zoë".encode(), b"g:b": b"2.0"},
    }
    assert hive("select * from t; select id from t where n is null") == [
        '1\t张伟\t2024-01-02 03:04:05\thi\t-2\t{"a":1.5}',
        '2\tZoë\tNULL\tNULL\tNULL\t{"b":2.0}',
        "2",
    ]
    ladle("copy", "hive:default.t", sqlite.side, "--columns=n,id")
    assert sqlite.rows("SELECT * FROM t") == [(-2, 1), (None, 2)]

    before = hbase.raw()
    repeated = "insert into t (id, name) values (3, 'a'), (3, 'b')"
    assert 'the row key "3"' in ladle.run("hive", "-e", repeated).stderr
    assert "is in HBase" in ladle.run("hive", "-e", "truncate table t").stderr
    assert hbase.raw() == before
    hive("insert into t (id, name) values (3, 'a'), (3, 'a')")
    assert hbase.raw()[b"3"] == {b"f:name": b"a"}
    hive("drop table t")
    assert not hbase.exists()


def test_an_external_table_reads_all_regions_and_leaves_them(ladle, hbase, hive, divided):
    hbase.put({str(n): {"f:v": str(n), "f:tag_a": "x"} for n in range(1000)}, divided)
    hbase.put({"odd": {"f:v": "seven"}}, divided)
    columns = "id string, v int, tags map<string,string>"
    hive("create external " + definition(columns, "f:v,f:tag_.*", divided))
    totals = hive("select count(*), count(v), sum(v), sum(size(tags)) from t")
    assert totals == ["1001\t1000\t499500\t1000"]
    hive("drop table t")
    assert len(hbase.raw(divided)) == 1001


def test_a_definition_that_cannot_work_creates_nothing(ladle, hbase, hive):
    for start, mapping, table, message in [
        ("create", ":key,f:v", "divided", "use CREATE EXTERNAL TABLE"),
        ("create external", ":key,f:v", hbase.name, "HBase has no table"),
        ("create external", ":key,g:v", "divided", 'has no family "g"'),
        ("create", ":key,f:v,f:w", hbase.name, "it has 3 entries"),
        ("create", ":key,f:", hbase.name, "a family a map"),
    ]:
        statement = f"{start} {definition('id int, v int', mapping, table)}"
        assert message in ladle.run("hive", "-e", statement).stderr
    assert hive("show tables") == []
    assert not hbase.exists()
