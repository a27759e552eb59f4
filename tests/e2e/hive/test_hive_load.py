"""LOAD DATA."""

import pytest


@pytest.fixture(autouse=True)
def _table(hive):
    hive("create table t (a int); insert into t values (0)")


def test_local_files_are_copied_and_keep_their_names(hive, ladle):
    (ladle.folder / "a.txt").write_text("1\n")
    hive("load data local inpath 'a.txt' into table t; load data local inpath '*.txt' into table t")
    assert hive.files("t") == {"000000_0": b"0\n", "a.txt": b"1\n", "a_copy_1.txt": b"1\n"}
    hive(f"load data local inpath '{ladle.folder}/a.txt' overwrite into table t")
    assert hive.files("t") == {"a.txt": b"1\n"}
    assert (ladle.folder / "a.txt").exists()


def test_other_files_are_moved(hive, ladle):
    ladle.write("/in/1/part", "1\n")
    ladle.write("/in/2/part", "2\n")
    (ladle.folder / "own").write_text("3\n")
    hive("load data inpath '/in/*' into table t")
    hive(f"load data inpath 'file://{ladle.folder}/own' into table t")
    assert set(hive.files("t")) == {"000000_0", "own", "part", "part_copy_1"}
    assert hive("select sum(a) from t") == ["6"]
    assert hive.files("/in") == {}
    assert not (ladle.folder / "own").exists()


def test_overwrite_takes_the_directory_of_an_import_along(hive, ladle):
    ladle.write("/in/part-m-00000", "1\n")
    ladle.write("/in/_SUCCESS", "")
    assert hive("load data inpath '/in' overwrite into table t; select * from t") == ["1"]
    assert not ladle.path("/in").exists()
    ladle.write("/in/part-m-00000", "2\n")
    ladle.write("/in/_notes", "mine")
    hive("load data inpath '/in' overwrite into table t")
    assert hive.files("/in") == {"_notes": b"mine"}


def test_a_parquet_import_can_be_loaded_night_after_night(hive, ladle, sqlite):
    sqlite.execute("CREATE TABLE s (a TEXT)", "INSERT INTO s VALUES ('x')")
    hive("create table p (a string) stored as parquet")
    for _ in range(2):
        ladle("import", *sqlite.flags(), "--table", "s", "-m", "1", "--as-parquetfile")
        # Real Sqoop leaves this too.
        ladle.write("s/.signals/unbounded", "")
        assert hive("load data inpath 's' overwrite into table p; select * from p") == ["x"]


def test_a_table_loaded_from_itself_keeps_its_rows(hive):
    for path in ["/user/hive/warehouse/t", f"file://{hive.root}/t"]:
        assert hive(f"load data inpath '{path}' overwrite into table t; select * from t") == ["0"]


def test_a_partition_is_created(hive, ladle):
    ladle.write("/in/a", "1\n")
    hive("create table p (a int) partitioned by (date string, hour int)")
    assert "PARTITION (date=..., hour=...)" in hive.fails(
        "load data inpath '/in' into table p", code=64
    )
    hive("load data inpath '/in' into table p partition (date='20150828', hour=18)")
    assert hive.files("p") == {"date=20150828/hour=18/a": b"1\n"}
    assert hive("select * from p where date='20150828'and hour=18") == ["1\t20150828\t18"]


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("/missing", "does not exist"),
        ("/empty", "No files matching"),
        ("/empty/_SUCCESS", "because of its name"),
        ("/deep", "is a directory"),
        ("/user/hive/warehouse/p", "is Parquet, but default.t is stored as text"),
    ],
)
def test_what_cannot_be_loaded_leaves_the_table_alone(hive, ladle, path, words):
    ladle.write("/empty/_SUCCESS", "")
    ladle.write("/deep/down/a", "1\n")
    hive("create table p stored as parquet as select 1")
    assert words in hive.fails(f"load data inpath '{path}' overwrite into table t", code=64)


def test_text_is_not_loaded_into_parquet(hive):
    hive("create table p (a int) stored as parquet")
    assert "is text" in hive.fails(
        "load data inpath '/user/hive/warehouse/t' into table p", code=64
    )
