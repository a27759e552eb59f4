"""Tables over files that something else wrote."""

import datetime
import gzip
import io
import os
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

TABS = r"row format delimited fields terminated by '\t'"
RECORDED = Path(__file__).parent.parent / "parquet/recorded"


def parquet(columns, **options):
    out = io.BytesIO()
    pq.write_table(pa.table(columns), out, **options)
    return out.getvalue()


def test_empty_fields_are_not_read_as_a_csv_reader_would(hive):
    hive.write("t/a", "\t\t7\n")
    assert hive(f"create table t (a string, b int, c int) {TABS}; select * from t") == ["\tNULL\t7"]


def test_bad_fields_and_surplus_ones_are_counted(hive):
    hive.write("t/a", "1\tx\tmore\nnine\ty\n\\N\t\\N\n2.5e\tz\n")
    hive(f"create table t (a int, b string) {TABS}")
    assert hive("select * from t") == ["1\tx", "NULL\ty", "NULL\tNULL", "NULL\tz"]
    column, lines = hive.log.splitlines()
    assert column.startswith("WARNING: Column a: ")
    assert column.endswith(": 2")
    assert lines == "WARNING: Lines whose surplus fields were dropped: 1"


def test_files_are_read_as_people_save_them(hive):
    hive.write("t/a.csv", b"\xef\xbb\xbfid,name\r\n1,Zo\xeb\r\n")
    hive.write("t/b.gz", gzip.compress(b"id,name\n2,b\n") + gzip.compress(b"3,c"))
    for hidden in ["_SUCCESS", ".a.crc", "a.lzo.index"]:
        hive.write(f"t/{hidden}", "not\nrows\n")
    hive.write("t/empty", "")
    assert hive(
        "create table t (id int, name string) row format delimited fields terminated by ',' "
        "tblproperties ('skip.header.line.count'='1'); insert into t values (4, 'd');"
        "select * from t order by id"
    ) == ["1\tZo\udceb", "2\tb", "3\tc", "4\td"]


def test_a_subdirectory_is_never_passed_over(hive):
    hive.write("t/a", "1\n")
    hive.write("t/down/b", "2\n")
    assert "is a directory" in hive.fails("create table t (a int); select count(*) from t")
    assert hive("set mapred.input.dir.recursive=true; select sum(a) from t") == ["3"]


def test_a_large_file_is_read_once_in_pieces(hive):
    rows = 400_000
    hive.write("t/a", "".join(f"{n}\t{n % 1000:060}\n" for n in range(rows)))
    assert hive(
        f"create table t (n int, s string) {TABS};"
        "select count(*), sum(n), count(distinct s) from t; select n from t limit 399998, 5"
    ) == [f"{rows}\t{rows * (rows - 1) // 2}\t1000", "399998", "399999"]


def test_only_the_partitions_that_a_query_needs_are_read(hive, stored):
    hive(f"create table t (a int) partitioned by (k int) {stored}")
    hive("insert into t values (1, 1), (2, 2), (3, 10)")
    hive.write("t/k=2/broken.gz", "neither gzip nor Parquet")
    assert hive("select * from t where k > '2' or k = 1; select * from t where k = 5") == [
        *("1\t1", "3\t10")
    ]
    assert "broken.gz" in hive.fails("select sum(a) from t")


def test_a_missing_directory_has_no_rows(hive, stored):
    assert hive(
        f"create table t (a int) {stored}; dfs -rm -r /user/hive/warehouse/t;"
        "select count(*) from t; insert into t values (1); select count(*) from t"
    )[-2:] == ["0", "1"]


def test_each_parquet_file_is_read_by_its_own_schema(hive):
    point = pa.struct([("Y", pa.int8()), ("other", pa.string()), ("x", pa.int64())])
    hive.write("t/a", parquet({"NAME": ["a"], "id": pa.array([1], pa.uint8()), "more": [0]}))
    hive.write("t/b", parquet({"id": [2**40], "price": [Decimal("1.5")], "name": [b"long"]}))
    hive.write("t/c", parquet({"at": pa.array([[{"Y": 2, "x": 1}, None]], pa.list_(point))}))
    hive.write("t/empty", "")
    assert hive(
        "create table t (id bigint, name varchar(3), price decimal(9,2), "
        "`at` array<struct<x:int,y:int,z:int>>) stored as parquet; select * from t"
    ) == [
        "1\ta\tNULL\tNULL",
        f"{2**40}\tlon\t1.50\tNULL",
        'NULL\tNULL\tNULL\t[{"x":1,"y":2,"z":null},null]',
    ]
    assert "Column price: some files of default.t lack it" in hive.log


def test_a_parquet_value_that_the_table_cannot_hold_is_an_error(hive):
    hive.write("t/a", parquet({"id": [2**40]}))
    assert "does not fit int" in hive.fails(
        "create table t (id int) stored as parquet; from t select *"
    )
    hive.write("u/a", parquet({"id": [[1]]}))
    assert "u/a stores the column id as list" in hive.fails(
        "create table u (id int) stored as parquet; select * from u"
    )


def test_every_row_group_is_read(hive):
    hive.write("t/a", parquet({"n": range(1000)}, row_group_size=7))
    assert hive("create table t (n int) stored as parquet; select sum(n) from t") == ["499500"]


def test_a_filter_finds_the_nan_that_a_row_groups_bounds_leave_out(hive):
    hive.write("t/a", parquet({"d": [1.0, float("nan")]}))
    hive("create table t (d double) stored as parquet")
    assert hive("select d from t where d != 1") == ["NaN"]


def test_the_wrong_bounds_in_sqoops_parquet_hide_no_row(hive):
    # Sqoop 1.4.7 imported ann, éva and zoe, and recorded that they run from éva to zoe.
    hive.write("t/a", (RECORDED / "sqoop_accents.parquet").read_bytes())
    hive("create table t (id int, name string) stored as parquet")
    assert hive("select id from t where name = 'ann'") == ["1"]
    assert hive("select id from t where name > 'zz'") == ["2"]
    assert hive("select a.id from t a join t b on a.name = b.name where b.id = 1") == ["1"]


def test_a_session_forgets_a_parquet_file_that_another_just_like_it_replaced(hive, ladle):
    statements = "create table t (n bigint) stored as parquet;"
    for n in [1, 2]:
        ladle.write(f"/in{n}/same", parquet({"n": [n]}))
        os.utime(ladle.path(f"/in{n}/same"), (10**9, 10**9))
        statements += f"load data inpath '/in{n}' overwrite into table t; select * from t;"
    assert hive(statements) == ["1", "2"]


def test_parquet_paths_and_names_mean_nothing_special(hive, ladle):
    ladle.write("/a[1]*/k=9/x", parquet({"file_index": [5], "filename": ["f"]}))
    ladle.write("/a1/k=9/x", parquet({"file_index": [6], "filename": ["g"]}))
    ladle.write("/it's é?/x", parquet({"file_index": [0], "filename": ["h"]}))
    assert hive(
        "create external table t (file_index int, filename string) partitioned by (k int) "
        "stored as parquet; alter table t add partition (k=1) location '/a[1]*/k=9' "
        'partition (k=2) location "/it\'s é?"; select * from t'
    ) == ["5\tf\t1", "0\th\t2"]


@pytest.mark.parametrize("zone", ["UTC", "America/Los_Angeles"])
def test_hives_shifted_times_are_read_by_the_writers_zone(hive, zone):
    """Hive 3.1.3 wrote the file in Asia/Shanghai."""
    hive.write("t/000000_0", (RECORDED / "hive.parquet").read_bytes())
    assert hive(
        "create table t (id int, `at` timestamp) stored as parquet;"
        "insert into t values (4, '2024-02-01 06:30:00');"
        "select * from t where `at` between '2024-02-01 06:00:00' and '2024-02-01 07:00:00'",
        env={"TZ": zone},
    ) == [
        "1\t2024-02-01 06:30:00.123456",
        "3\t2024-02-01 06:30:00.123456",
        "4\t2024-02-01 06:30:00",
    ]


def test_an_instant_is_shown_in_the_sessions_zone(hive):
    noon = datetime.datetime(2020, 1, 2, 12)
    kinds = {"a": pa.timestamp("ms", "UTC"), "b": pa.timestamp("ns"), "c": pa.timestamp("us")}
    hive.write("t/a", parquet({name: pa.array([noon], kind) for name, kind in kinds.items()}))
    assert hive(
        "create table t (a timestamp, b timestamp, c date) stored as parquet; select * from t",
        env={"TZ": "Asia/Shanghai"},
    ) == ["2020-01-02 20:00:00\t2020-01-02 12:00:00\t2020-01-02"]


def test_sqoops_parquet_reads_as_real_types(hive):
    hive.write("t/a.parquet", (RECORDED / "sqoop.parquet").read_bytes())
    assert hive(
        "create table t (id int, price decimal(9,2), day date, `at` timestamp) stored as parquet;"
        "select * from t where id = 1"
    ) == ["1\t-12.50\t2020-01-02\t2020-01-02 03:04:05.678"]


@pytest.mark.parametrize(
    ("asked", "written"),
    [("gzip", "GZIP"), ("SNAPPY", "SNAPPY"), ("zstd", "ZSTD"), ("lzo", "SNAPPY")],
)
def test_parquet_is_compressed_as_the_table_asks(hive, asked, written):
    properties = f"tblproperties ('parquet.compression'='{asked}')"
    hive(f"create table t stored as parquet {properties} as select 1 a")
    file = pq.ParquetFile(hive.root / "t/000000_0")
    assert file.metadata.row_group(0).column(0).compression == written
    assert file.read().to_pylist() == [{"a": 1}]
    assert ("LZO" in hive.log) == (asked == "lzo")


@pytest.mark.parametrize("more", ["1", "array(1)"])
def test_parquet_tells_hive_not_to_shift_its_times(hive, more):
    """Without the note, Hive 3.1.3 in Asia/Shanghai showed them eight hours late."""
    create = f"create table t stored as parquet as select timestamp '2020-01-02 03:00:00' a, {more}"
    hive(create, env={"TZ": "Asia/Shanghai"})
    file = pq.ParquetFile(hive.root / "t/000000_0")
    assert file.metadata.metadata[b"writer.time.zone"] == b"UTC"
    assert file.read()["a"].to_pylist() == [datetime.datetime(2020, 1, 2, 3)]


def test_hives_nested_parquet_is_read(hive):
    """Hive 3.1.3 wrote the file in Asia/Shanghai, and printed the same."""
    hive.write("t/000000_0", (RECORDED / "hive_nested.parquet").read_bytes())
    assert hive(
        "create table t (j char(3), p map<string,array<int>>, q struct<x:int,y:timestamp>, "
        "s array<struct<z:string>>) stored as parquet; select * from t"
    ) == ['a  \t{"k":[1,2]}\t{"x":1,"y":"2020-01-01 00:00:00"}\t[{"z":"1"}]']
