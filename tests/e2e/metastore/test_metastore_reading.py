"""What real Hive creates, as Ladle sees it."""

from real_hive import TRANSACTIONS

NEEDS_SERVER = 10265 % 256
ODD_SERDE = "org.apache.hadoop.hive.serde2.lazybinary.LazyBinarySerDe"


def test_each_partition_is_read_in_its_own_format_and_place(shared):
    formats = ["textfile", "sequencefile", "parquet", "orc", "avro"]
    shared("create table seed as select 1 as a, 'é' as b, timestamp '2020-01-02 03:04:05' as c")
    shared.real(
        "create table t (a int, b string, c timestamp) partitioned by (k string); "
        + "".join(f"create table {stored}_t like seed stored as {stored}; " for stored in formats)
        + "from seed "
        + " ".join(f"insert into {stored}_t select *" for stored in formats)
        + "; "
        + "".join(
            f"alter table t add partition (k='{stored}') location '{shared.path}/{stored}_t'; "
            f"alter table t partition (k='{stored}') set fileformat {stored}; "
            for stored in formats
        )
    )
    expected = [f"1\té\t2020-01-02 03:04:05\t{stored}" for stored in sorted(formats)]
    assert shared("select * from t order by k") == expected


def test_a_partition_keeps_the_columns_that_it_had(shared, pets, sqlite):
    shared("create table t (id int) partitioned by (k int)")
    shared.put("t/k=1/rows", "007\x01surplus\n")
    shared.real("alter table t add partition (k=1); alter table t add columns (name string)")
    sqlite.execute("CREATE TABLE back (id INTEGER, name TEXT)")
    shared.put("t/k=2/rows", "8\n")
    shared.real("alter table t replace columns (id string, name string)")
    shared("alter table t add partition (k=2)")
    rows = ["7\tNULL\t1", "8\tNULL\t2"]
    assert shared("select * from t order by k") == shared.real("select * from t") == rows
    assert "earlier columns" in shared.fails(
        "insert into t partition (k=1) values ('a', 'b')", code=2
    )
    shared("insert overwrite table t partition (k=1) values ('a', 'b')")
    assert shared.real("select * from t where k = 1") == ["a\tb\t1"]


def test_views_are_expanded(shared):
    shared("create table t (a int) partitioned by (k int); insert into t values (1, 1), (2, 2)")
    shared.real(
        "create view v (x, y) as select a + 1, k from t where a > 0; "
        "create view w as select v.*, t.a from v join t on v.y = t.k; "
        "create view odd as select reflect('java.util.Objects', 'toString', a) as r from t"
    )
    assert shared(f"use default; select * from {shared.name}.w where y = 2") == ["3\t2\t2"]
    assert "VIRTUAL_VIEW" in "".join(shared("describe formatted v"))
    assert "cannot be expanded" in shared.fails("select * from odd", code=NEEDS_SERVER)
    assert "is a view" in shared.fails("insert into v values (1, 2)", code=106)


def test_tables_beyond_ladle_are_described_but_never_misread(shared, pets):
    shared.real(
        f"{TRANSACTIONS}"
        "create table acid (id int, name string) stored as orc "
        "tblproperties ('transactional'='true'); "
        "create table adding (id int) tblproperties ('transactional'='true', "
        "'transactional_properties'='insert_only'); "
        f"create table odd (id string) row format serde '{ODD_SERDE}'; "
        "create table unions (id uniontype<int,string>); "
        "create table handled (id int) stored by "
        "'org.apache.hadoop.hive.ql.metadata.DefaultStorageHandler'; "
        "create table buckets (id int) clustered by (id) sorted by (id) into 4 buckets; "
        "create table strict (id int not null enable)"
    )
    reasons = {
        "acid": "is transactional",
        "adding": "is transactional",
        "odd": "LazyBinarySerDe",
        "unions": "uniontype",
        "handled": "storage handler",
    }
    for table, reason in reasons.items():
        message = shared.fails(f"select count(*) from {table}", code=NEEDS_SERVER)
        assert reason in message
        assert "[hive-servers]" in message
        assert shared(f"describe {table}")[0].startswith("id ")
        assert reason in shared.fails(f"insert into {table} select 1", code=NEEDS_SERVER)
    for table, reason in {"buckets": "is bucketed", "strict": "NOT NULL"}.items():
        assert reason in pets(
            "import", "--hive-import", "--hive-table", f"{shared.name}.{table}", fails=True
        )
    assert shared("select count(*) from buckets") == ["0"]
    assert "[Order(col:id, order:1)]" in "".join(shared("describe formatted buckets"))
    hcatalog = ["--hcatalog-database", shared.name, "--hcatalog-table", "acid"]
    for tool in ("import", "export"):
        assert "is transactional" in pets(tool, *hcatalog, fails=True)
    shared.put("adding/delta_0000001_0000001_0000/000000_0", "7\n")
    by_glob = ["--columns", "id", "--export-dir", f"{shared.path}/adding/*"]
    assert "the transactional table" in pets("export", *by_glob, fails=True)
    shared.put("loose/delta_20240501/rows", "7\n")
    pets("export", "--columns", "id", "--export-dir", f"{shared.path}/loose/*")


def test_a_table_that_hive_would_make_transactional_is_not_made_plain(shared):
    setting = ["--hiveconf", "hive.create.as.insert.only=true"]
    assert "transactional" in shared.fails("create table t (a int)", *setting, code=NEEDS_SERVER)
    assert shared("create external table t (a int); show tables", *setting) == ["t"]


def test_a_renamed_column_of_orc_reads_as_it_does_in_hive(shared):
    shared("""create table t (a int, b string) stored as orc; insert into t values (1, 'x');
        alter table t change b c string""")
    assert shared("select * from t") == shared.real("select * from t") == ["1\tNULL"]


def test_greatest_and_least_treat_text_that_is_no_number_as_hive_does(shared):
    shared("create table t as select 'pear' s")
    query = "select greatest(10, s), least(s, 10), least(10, s), least(3, s, 10) from t"
    assert shared(query) == shared.real(query)
