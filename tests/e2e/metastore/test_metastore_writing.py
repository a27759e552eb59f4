"""What Ladle creates and writes, as real Hive sees it."""

import pytest

FORMATS = ["textfile", "sequencefile", "parquet", "orc", "avro"]
STALE = {"COLUMN_STATS_ACCURATE", "numRows", "rawDataSize", "spark.sql.statistics.numRows"}
# Hive then answers count(*) with this number, and reads no file.
TRUSTED = """set tblproperties ('numRows'='77', 'spark.sql.statistics.numRows'='77',
    'COLUMN_STATS_ACCURATE'='{"BASIC_STATS":"true"}', 'STATS_GENERATED'='TASK')"""


def test_hive_reads_ladles_tables_in_every_format(shared):
    row = "1, 'é', cast(1.5 as decimal(5,2)), date '2020-01-02', array(1, 2)"
    shared(
        "".join(
            f"create table t_{stored} (a int comment 'first', b string, c decimal(5,2), d date, "
            f"e array<int>) partitioned by (k string) stored as {stored}; "
            f"insert into t_{stored} partition (k='a/b: c') select {row}; "
            for stored in FORMATS
        )
    )
    printed = shared.real("".join(f"select * from t_{stored}; " for stored in FORMATS))
    assert printed == ["1\té\t1.50\t2020-01-02\t[1,2]\ta/b: c"] * len(FORMATS)
    assert shared.real("show partitions t_orc") == ["k=a%2Fb%3A c"]


def test_no_statistics_outlive_a_change_of_files(shared, pets, ladle):
    (ladle.folder / "more").write_text("9\x01z\n")
    shared.real("create table pets (id int, name string)")
    assert shared.described("pets")["numRows"] == "0"
    changes = [
        lambda: shared("insert into pets values (7, 'x')"),
        lambda: shared("load data local inpath 'more' into table pets"),
        lambda: pets("import", "--hive-import", "--hive-database", shared.name, "-m", "1"),
        lambda: shared("truncate table pets"),
    ]
    for change, files in zip(changes, [1, 2, 3, 0], strict=True):
        shared.real(f"alter table pets {TRUSTED}")
        change()
        facts = shared.described("pets")
        assert not STALE & facts.keys()
        assert facts["numFiles"] == str(files)


def test_hive_counts_the_rows_of_an_analysed_partition_anew(shared):
    shared("create table t (a int) partitioned by (k int); insert into t values (1, 1), (2, 2)")
    shared.real("analyze table t partition (k) compute statistics for columns")
    assert shared.real("select count(*), max(a) from t where k = 1") == ["1\t1"]
    shared("insert into t partition (k=1) values (5)")
    assert not STALE & shared.described("t partition (k=1)").keys()
    assert shared.described("t partition (k=2)")["numRows"] == "1"
    assert shared.real("select count(*), max(a) from t where k = 1") == ["2\t5"]


def test_what_ladle_does_not_model_survives_a_write(shared):
    shared.real(
        "create table t (a int, b int) skewed by (a) on (1, 2) tblproperties ('mine'='x'); "
        "alter table t set owner role admin"
    )
    before = shared.described("t")
    shared("insert into t values (1, 2)")
    changing = STALE | {"numFiles", "totalSize", "transient_lastDdlTime"}
    after = shared.described("t")
    assert {"Skewed Columns:", "mine"} <= after.keys()
    for key in (before.keys() | after.keys()) - changing:
        assert after[key] == before[key]


def test_sqoops_tools_use_the_metastore(shared, pets, sqlite):
    name = ["--hive-database", shared.name, "--hive-table"]
    hcatalog = ["--hcatalog-database", shared.name, "--hcatalog-table", "h"]
    day = ["--hive-partition-key", "day", "--hive-partition-value", "mon"]
    pets("import", "--hive-import", *name, "t", *day)
    pets("import", "--hive-import", *name, "t", *day, "--hive-overwrite")
    pets("create-hive-table", *name, "empty")
    pets("import", *hcatalog, "--create-hcatalog-table")
    pets("import", *hcatalog, "--drop-and-create-hcatalog-table")
    assert shared.real("show tables") == ["empty", "h", "t"]
    assert shared.real("select * from t") == ["1\ta\\b\tmon", "2\tNULL\tmon"]
    assert shared.real("select * from h") == ["1\ta\\b", "2\tNULL"]

    for source in (hcatalog, ["--export-dir", f"{shared.path}/t/day=mon"]):
        sqlite.execute("DROP TABLE IF EXISTS back", "CREATE TABLE back (id INTEGER, name TEXT)")
        pets("export", *source, table="back")
        assert sorted(sqlite.rows("SELECT * FROM back")) == [(1, "a\\b"), (2, None)]


def test_a_plain_import_into_a_tables_directory_keeps_its_escapes(shared, pets):
    pets("import", "--hive-import", "--hive-database", shared.name)
    directory = ["--target-dir", f"{shared.path}/pets", "--delete-target-dir"]
    pets("import", *directory, "--fields-terminated-by", r"\001")
    assert shared.real("select * from pets") == ["1\ta\\b", "2\tNULL"]


def test_partitions_are_added_read_and_dropped_in_batches(shared):
    small = ["--hiveconf", "hive.metastore.batch.retrieve.max=3"]
    rows = ", ".join(f"({k}, {k})" for k in range(10))
    shared("create table t (a int) partitioned by (k int)")
    shared(f"insert into t values {rows}; insert into t values {rows}, (10, 10)", *small)
    assert shared("select count(*), sum(a) from t", *small) == ["21\t100"]
    shared("alter table t drop partition (k < 8)", *small)
    assert shared.real("show partitions t") == ["k=10", "k=8", "k=9"]
    assert {name.split("/")[1] for name in shared.files()} == {"k=10", "k=8", "k=9"}
    shared.put("t/k=3/rows", "3\n")
    shared("msck repair table t")
    assert shared.real("select * from t where k = 3") == ["3\t3"]


@pytest.mark.parametrize("most_tables", [300, 1])
def test_a_drop_spares_another_tables_directory(shared, most_tables):
    shared(
        f"create table outside (a int); insert into outside values (1); "
        f"create table inside (a int) location '{shared.path}/outside/x/inside'; "
        "insert into inside values (2); create table lone as select 3"
    )
    size = ["--hiveconf", f"hive.metastore.batch.retrieve.max={most_tables}"]
    assert "would also remove" in shared.fails("truncate table outside", *size)
    shared("drop table outside; drop table lone", *size)
    assert f"holds the files of {shared.name}.inside" in shared.log
    assert shared.real("show tables; select * from inside") == ["inside", "2"]
    assert not [name for name in shared.files() if name.startswith("lone")]


def test_a_refusal_is_foreseen_and_publishes_nothing(shared):
    shared("create table p (a int) partitioned by (k1 string, k2 string, k3 string, k4 string)")
    long = "repeat('x', 200)"
    assert "too long" in shared.fails(
        f"insert into p select 1, {long}, {long}, {long}, {long}", code=1
    )
    stranger = {"HADOOP_USER_NAME": "stranger"}
    assert "ermission" in shared.fails("create table u (a int)", env=stranger)
    assert "embedded file system" in shared.fails("create table u (a int) location 'ladle:/u'")
    assert shared("show tables; show partitions p") == ["p"]


@pytest.mark.parametrize(
    ("above", "own"), [("755", "777"), ("777", "755"), ("1777", "777")], ids=str
)
def test_a_user_who_cannot_remove_the_files_drops_nothing(shared, ladle, above, own):
    shared("create table t (a int) partitioned by (k int); insert into t values (1, 1)")
    stranger = {"HADOOP_USER_NAME": "stranger"}
    for statement, path in [
        ("alter table t drop partition (k = 1)", f"{shared.path}/t/k=1"),
        ("drop table t", f"{shared.path}/t"),
    ]:
        ladle("fs", "-chmod", above, path.rsplit("/", 1)[0])
        ladle("fs", "-chmod", own, path)
        assert "Permission denied" in shared.fails(statement, env=stranger)
        assert shared("select * from t") == ["1\t1"]
    # A superuser needs no permission.
    shared("drop table t", env={"HADOOP_USER_NAME": "hdfs"})
    assert ladle("fs", "-ls", shared.path).stdout == ""


def test_hive_reads_a_copied_spreadsheet_whose_names_have_spaces(ladle, shared):
    (ladle.folder / "t.csv").write_text("First Name,Price (EUR)\nAnn,1.10\n")
    for command in ("copy", "verify"):
        ladle(command, "t.csv", f"hive:{shared.name}")
    assert shared.real("select * from t") == ["Ann\t1.10"]
