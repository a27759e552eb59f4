"""INSERT OVERWRITE DIRECTORY."""

import pyarrow.parquet as pq
import pytest


@pytest.fixture(autouse=True)
def _table(hive):
    hive("create table t (a int, b string); insert into t values (1, 'x'), (2, null)")


def test_a_directory_gets_hives_text_in_place_of_all_that_it_held(hive, ladle):
    ladle.write("/out/old/file", "old")
    hive("insert overwrite directory '/out' select a, b, array(a, 7), null from t")
    assert hive.files("/out") == {"000000_0": b"1\1x\0011\0027\1\\N\n2\1\\N\0012\0027\1\\N\n"}


def test_one_pass_fills_directories_and_tables(hive, ladle):
    hive("""from t
        insert overwrite local directory 'out/csv' row format delimited fields terminated by ','
          null defined as '' select *
        insert overwrite directory 'typed' stored as parquet select a where a > 1
        insert into t select a + 2, b""")
    assert (ladle.folder / "out/csv/000000_0").read_text() == "1,x\n2,\n"
    assert pq.read_table(ladle.path("typed/000000_0")).to_pydict() == {"_col0": [2]}
    assert hive("select sum(a) from t") == ["10"]


def test_a_failing_branch_leaves_every_directory(hive, ladle):
    ladle.write("/out/file", "old")
    first = "from t insert overwrite directory '/out' select a "
    hive.fails(first + "insert into t select a + 2147483647, b", code=2)
    assert "inside it" in hive.fails(first + "insert overwrite directory '/out/in' select a")


def test_the_directory_of_an_external_table_can_be_filled_from_itself(hive):
    hive("create external table e (a int) location '/e'")
    hive("insert overwrite directory '/e' select a from t")
    hive("insert overwrite directory '/e' select a * 2 from e")
    assert hive("select * from e") == ["2", "4"]


@pytest.mark.parametrize(
    ("target", "reason"),
    [
        ("directory '/'", "root"),
        ("directory ''", "is empty"),
        ("directory '/out/${day}'", "has no value"),
        ("directory '/user/etl'", "home directory"),
        ("directory '/user/hive/warehouse'", "would remove"),
        ("directory '/user/hive/warehouse/t'", "files of default.t"),
        ("directory '/user/hive/warehouse/t/000000_0'", "is a file"),
        ("directory '/data'", "files of default.e"),
        ("local directory 'me'", "home directory"),
        ("local directory 'link'", "home directory"),
        ("local directory '.'", "Ladle's own files"),
        ("local directory 'home/locks'", "Ladle's own files"),
        ("local directory 'home/fs/user/hive/warehouse/t'", "Ladle's own files"),
    ],
)
def test_what_no_script_can_want_to_lose_is_refused(hive, ladle, target, reason):
    (ladle.folder / "me").mkdir()
    (ladle.folder / "me/letter").touch()
    (ladle.folder / "link").symlink_to("me")
    hive("create external table e (a int) location '/data/e'")
    statement = f"insert overwrite {target} select a from t"
    assert reason in hive.fails(statement, env={"HOME": str(ladle.folder / "me")})
    assert (ladle.folder / "me/letter").exists()
