"""The --hcatalog-* flags."""

import random
import resource

import pytest

H = ("--hcatalog-table", "h")
CREATE = (*H, "--create-hcatalog-table")
ANEW = (*H, "--drop-and-create-hcatalog-table")
STANZA = "--hcatalog-storage-stanza"
EXPORT = {"tool": "export"}


def fixed(keys, values):
    return "--hcatalog-partition-keys", keys, "--hcatalog-partition-values", values


def test_columns_match_by_name(pets, hive, stored):
    hive(f"create database d; create table d.h (age int, more date, name string, id int) {stored}")
    pets(*H, "--hcatalog-database", "D", "--null-string", "none")
    assert hive("select * from d.h order by id") == ["3\tNULL\tRex\t1", "NULL\tNULL\tNULL\t2"]
    pets.create("NAME TEXT, Id INT", name="u")
    pets("--table", "u", "--hcatalog-table", "d.h", **EXPORT)
    assert pets.rows("SELECT * FROM u ORDER BY 2") == [("Rex", 1), (None, 2)]


@pytest.mark.parametrize("tool", ["import", "export"])
def test_what_hive_lacks_is_an_error(pets, hive, tool):
    assert "Table not found 'h'" in pets.fails(*H, tool=tool)
    hive("create table h (id int, name string)")
    assert "default.h has no column age" in pets.fails(*H, tool=tool)
    columns = ("--columns", "id,name")
    assert "is not partitioned" in pets.fails(*H, *columns, *fixed("k", "1"), tool=tool)
    pets(*H, *columns, tool=tool)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--target-dir", "d"], "--target-dir cannot be used with --hcatalog-table"),
        (["--drop-and-create-hcatalog-table"], "keep one"),
        (fixed("a,b", "1"), "one value for each"),
        (fixed("a,A", "1,2"), "given twice"),
        (fixed("age", "3"), 'id = 2: column age: NULL is not "3"'),
        ([STANZA, "stored as kudu"], "KUDU is not supported"),
        ([STANZA, "stored parquet"], "--hcatalog-storage-stanza: line 1:8"),
        ([STANZA, "as select 1"], "only the clauses that follow"),
        ([STANZA, "; drop table t"], "--hcatalog-storage-stanza: "),
        ([STANZA, "partitioned by (k string)"], "the partition key k of default.h is not among"),
        ([STANZA, "partitioned by (age double)"], "these tools take strings"),
    ],
)
def test_a_mistake_creates_nothing(pets, flags, message):
    assert message in pets.fails(*CREATE, *flags)


def test_a_created_table_keeps_decimals_and_lengths(mover_on, hive):
    mysql = mover_on("mysql")
    mysql.create(
        "Tiny TINYINT, f FLOAT, price DECIMAL(19,2), c CHAR(3), v VARCHAR(9), x TEXT, day DATE",
        [(1, 1.1, "12345678901234567.89", "a", "b\n", "c", "2020-01-02")],
    )
    rows = mysql.table()
    mysql(*CREATE)
    assert mysql.types("h") == (
        "tiny int, f float, price decimal(19,2), c char(3), v varchar(9), x string, day string"
    )
    assert hive("select price from h") == ["12345678901234567.89"]
    assert "already exists" in mysql.fails(*CREATE)
    mysql.execute("DELETE FROM t")
    mysql(*H, **EXPORT)
    assert mysql.table() == rows


def test_drop_and_create_replaces_only_on_success(pets, hive):
    hive(
        "create table h (old int) partitioned by (k string); insert into h values (1, 'a');"
        "alter table h add partition (k='b') location '/far'; insert into h values (2, 'b')"
    )
    pets.fails(*ANEW, "--where", "nonsense")
    pets.fails(*ANEW, "--map-column-hive", "name=int")
    pets(*ANEW, *fixed("k", "b"), "-m1", STANZA, "row format delimited fields terminated by '|'")
    assert hive.files("/") == {"user/hive/warehouse/h/k=b/part-m-00000": b"1|Rex|3\n2|\\N|\\N\n"}
    assert hive("show partitions h; select count(*) from h") == ["k=b", "2"]
    pets(*ANEW, "-m1", "--hcatalog-external-table", STANZA, "stored as parquet location '/e'")
    assert hive("select id from h; drop table h") == ["1", "2"]
    assert [name.split("/")[0] for name in hive.files("/")] == ["e"]


@pytest.mark.parametrize(
    ("declared", "value", "hive_type", "read"),
    [
        ("TEXT", "5", "int", "5"),
        ("BOOLEAN", 1, "int", "1"),
        ("INT", 1, "boolean", "true"),
        ("DATE", "2020-01-02", "timestamp", "2020-01-02 00:00:00"),
        ("DATE", "2020-01-02", "bigint", "1577923200000"),
    ],
)
def test_an_import_converts(mover, hive, declared, value, hive_type, read):
    mover.create(f"v {declared}", [(value,)])
    hive(f"create table h (v {hive_type})")
    mover(*H)
    assert hive("select * from h") == [read]


@pytest.mark.parametrize(
    ("declared", "value", "hive_type"), [("INT", 300, "tinyint"), ("TEXT", "long", "varchar(3)")]
)
def test_an_import_refuses_what_does_not_fit(mover, hive, declared, value, hive_type):
    mover.create(f"v {declared}", [(value,)])
    hive(f"create table h (v {hive_type})")
    assert f'column v: "{value}" does not fit {hive_type}' in mover.fails(*H)


def test_an_export_converts_or_fails(mover_on, hive, stored):
    postgres = mover_on("postgres")
    postgres.create("i INT, d FLOAT8, v VARCHAR(30), at TIMESTAMP, yes BOOLEAN")
    hive(
        "create table h (i decimal(5,1), d decimal(5,1), v timestamp, at string, yes string) "
        f"{stored}; insert into h values "
        "(7, 1.5, '2020-01-02 03:04:05', '2020-01-02 03:04:05.123456000', '1')"
    )
    postgres(*H, **EXPORT)
    rows = [('(7,1.5,"2020-01-02 03:04:05.0","2020-01-02 03:04:05.123456",t)',)]
    assert postgres.rows("SELECT t::text FROM t") == rows
    hive("create table fine as select '2020-01-02 03:04:05.1234567' as `at`")
    postgres("--hcatalog-table", "fine", "--columns", "at", **EXPORT)
    assert "Column at: values cut" in postgres.log
    cut = "DELETE FROM t WHERE i IS NULL RETURNING at::text"
    assert postgres.rows(cut) == [("2020-01-02 03:04:05.123456",)]
    hive("insert into h (i) values (7.5)")
    assert 'column i: "7.5" has a fraction' in postgres.fails(*H, **EXPORT)
    assert postgres.rows("SELECT t::text FROM t") == rows


def test_an_export_refuses_a_field_only_if_it_needs_it(mover, hive):
    mover.create("a INT, b INT")
    hive("create table h (a int, b int)")
    hive.write("h/f", "1\x01x\n")
    assert "h/f line 1" in mover.fails(*H, **EXPORT)
    mover(*H, "--columns", "a", **EXPORT)
    assert mover.table() == [(1, None)]


def test_static_and_dynamic_partitions_there_and_back(mover, hive, stored):
    rows = [(1, "a/b", 7), (2, None, 7), (3, "a/b", None), (4, "a/b", 7)]
    mover.create("id INTEGER PRIMARY KEY, kind TEXT, n INT", rows)
    hive(f"create table h (id int) partitioned by (kind string, load date, n int) {stored}")
    mover(*H, *fixed("load", "2020-01-02"))
    mover(*H, "--hive-partition-key", "load", "--hive-partition-value", "2020-01-03")
    null = "__HIVE_DEFAULT_PARTITION__"
    assert hive("show partitions h partition (load='2020-01-02')") == [
        f"kind={null}/load=2020-01-02/n=7",
        "kind=a%2Fb/load=2020-01-02/n=7",
        f"kind=a%2Fb/load=2020-01-02/n={null}",
    ]
    for flags, exported in [
        (fixed("load", "2020-01-03"), rows),
        (fixed("n,load", "07,2020-01-02"), [row for row in rows if row[2] == 7]),
        (fixed("n", "8"), []),
    ]:
        mover.execute("DELETE FROM t")
        mover(*H, *flags, **EXPORT)
        assert mover.table() == exported


def test_an_export_of_keys_alone(mover, hive, stored):
    mover.create("k TEXT")
    hive(f"create table h (a int) partitioned by (k string) {stored}")
    hive("insert into h values (1, 'x'), (2, 'x')")
    mover(*H, **EXPORT)
    assert mover.rows("SELECT * FROM t") == [("x",), ("x",)]


def test_an_empty_key_would_become_null(mover, hive):
    mover.create("id INTEGER PRIMARY KEY, k TEXT", [(1, "")])
    flags = (*CREATE, STANZA, "partitioned by (k string)")
    assert "--allow null-marker" in mover.fails(*flags)
    mover(*flags, "--allow", "null-marker")
    assert hive("show partitions h") == ["k=__HIVE_DEFAULT_PARTITION__"]


def test_shuffled_rows_give_one_file_a_partition_with_few_open(mover, hive, ladle):
    choose = random.Random(2)
    rows = [(n, choose.randrange(150), choose.choice([None, "", str(n)])) for n in range(20_000)]
    mover.create("id INTEGER PRIMARY KEY, k INT, note TEXT", rows)
    command = mover.command("import", *CREATE, "-m1", STANZA, "partitioned by (k int)")
    limited = ["import", "-Dhive.exec.max.dynamic.partitions=149", *command[1:]]
    assert "more than 149 partitions" in ladle.fails(*limited)
    process = ladle.start(
        *command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))
    )
    assert "150 partitions of default.h" in process.communicate()[1]
    assert sorted(hive.files("h")) == sorted(f"k={k}/part-m-00000" for k in range(150))
    mover.execute("DELETE FROM t")
    mover(*H, **EXPORT)
    assert mover.table() == rows
