"""--merge-key, and the merge tool."""

import random
import re
import shutil
from pathlib import Path

import pytest

MERGE = ["--incremental", "lastmodified", "--check-column", "at", "--merge-key", "id"]
AGAIN = [*MERGE, "--last-value", "2021-01-01"]
THEN = "2020-01-01 00:00:00"
LATER = "2022-01-01 00:00:00"
FORMS = [
    ["--as-textfile"],
    ["--as-parquetfile"],
    ["-z"],
    ["--as-avrodatafile"],
    ["--as-sequencefile"],
    ["--as-orcfile"],
    ["--as-parquetfile", "--native-types"],
    ["--as-avrodatafile", "--native-types"],
]


@pytest.fixture
def pets(bench):
    bench.create("id INT, name TEXT, at DATETIME", [(1, "Rex", THEN), (2, "Tom", THEN)])
    return bench


def exported(bench, directory):
    bench.execute("DROP TABLE IF EXISTS back", "CREATE TABLE back AS SELECT * FROM t LIMIT 0")
    bench.ladle("export", *bench.flags, "--table", "back", "--export-dir", directory)
    return bench.rows("SELECT * FROM back ORDER BY id")


def test_new_rows_win_in_one_file_in_the_order_of_the_keys_bytes(any_database):
    bench = any_database
    bench.create("id INT, name VARCHAR(9), at {timestamp}", [(1, "a", THEN), (2, "b", THEN)])
    bench.pull(*MERGE)
    bench.execute(f"UPDATE t SET name = 'B', at = '{LATER}' WHERE id = 2")
    bench.insert("t", [(10, None, LATER)])
    assert bench.pull(*AGAIN)
    assert bench.names() == ["_SUCCESS", "part-r-00000"]
    assert bench.ladle.text("out") == f"1,a,{THEN}.0\n10,null,{LATER}.0\n2,B,{LATER}.0\n"
    assert "Retrieved 2 records." in bench.log


@pytest.mark.parametrize("form", FORMS, ids=" ".join)
def test_every_type_survives_both_kinds_of_merge_in_every_format(pg, form):
    pg.create(
        'id INT, at TIMESTAMP, "a b" SMALLINT, f REAL, d FLOAT8, n NUMERIC(9,3), u NUMERIC, '
        "yes BOOLEAN, day DATE, clock TIME, z TIMESTAMPTZ, c CHAR(4), s TEXT, raw BYTEA"
    )
    values = (
        "-7, 1.1, 1e-300, 1.5, 2.50, true, '1969-12-31', '23:59:59', now()::date, 'c', 'é', 'xy'"
    )
    pg.execute(f"INSERT INTO t SELECT n, '{THEN}', {values} FROM generate_series(1, 3) n")
    pg.execute(f"INSERT INTO t VALUES (4, '{THEN}')")
    pg.pull(*MERGE, *form)
    shutil.copytree(pg.ladle.path("out"), pg.ladle.path("old"))
    pg.execute(f"UPDATE t SET at = '{LATER}', s = 'new' WHERE id = 2")
    pg.execute(f"INSERT INTO t VALUES (5, '{LATER}')")
    pg.pull(*AGAIN, *form)
    assert exported(pg, "out") == pg.rows("SELECT * FROM t ORDER BY id")

    new = ["--table", "t", "--target-dir", "new", "--where", f"at = '{LATER}'", "--bindir", "."]
    pg.ladle("import", *pg.flags, *new, *form)
    merge(pg.ladle, "--jar-file", "t.jar", "--class-name", "t")
    assert exported(pg, "both") == pg.rows("SELECT * FROM t ORDER BY id")


def test_late_rows_and_rows_with_no_stamp_are_merged_too(pets):
    pets.pull(*MERGE)
    pets.insert("t", [(3, "late", "2020-12-31 23:00:00"), (4, "no", "2020-12-31 22:59:59")])
    pets.insert("t", [(5, "none", None)])
    pets.pull(*AGAIN)
    assert pets.ids() == [1, 2, 3, 5]


def test_a_key_that_is_not_unique_is_refused(pets):
    pets.pull(*MERGE)
    pets.insert("t", [(3, "a", LATER), (3, "b", LATER)])
    assert "table t has two rows with id = 3" in pets.refused(*AGAIN)
    pets.execute("DELETE FROM t WHERE id = 3")
    pets.ladle.write("out/more", f"1,Max,{THEN}.0\n")
    assert "ladle:/user/etl/out has two rows with id = 1" in pets.refused(*AGAIN)


@pytest.mark.parametrize("more", [[], ["--append"], ["--hive-import"], ["--as-parquetfile"]])
def test_the_first_run_checks_its_key_too(pets, more):
    assert 'no column "di"' in pets.refused(*MERGE[:-1], "di", *more)
    pets.insert("t", [(None, "Max", THEN)])
    assert "column id: NULL cannot be the key" in pets.refused(*MERGE, *more)
    pets.execute("UPDATE t SET id = 1 WHERE id IS NULL")
    assert "table t has two rows with id = 1" in pets.refused(*MERGE, *more)
    checked = pets.ladle.run(*pets.command(*MERGE, *more, "--check"))
    assert checked.returncode == 1
    assert "two rows with id = 1" in checked.stdout + checked.stderr


def test_the_first_run_finds_a_key_in_two_of_its_parts(pg):
    pg.create("id TEXT, at TIMESTAMP")
    pg.execute(f"INSERT INTO t SELECT 'k' || n, '{THEN}' FROM generate_series(1, 40000) n")
    pg.insert("t", [("k\n1", THEN)])
    assert 'two rows with id = "k1"' in pg.refused(*MERGE, "--hive-drop-import-delims")
    pg.pull(*MERGE, "--hive-delims-replacement", "_")
    assert pg.names() == ["_SUCCESS", *(f"part-m-0000{n}" for n in range(4))]
    assert len(pg.lines()) == 40001


def test_a_null_key_is_refused(pets):
    pets.pull(*MERGE)
    pets.insert("t", [(None, "a", LATER)])
    assert "column id: NULL cannot be the key" in pets.refused(*AGAIN)
    assert "no column" in pets.refused(*AGAIN, "--columns", "name")


@pytest.mark.parametrize("form", FORMS[:6], ids=" ".join)
def test_changed_columns_are_refused_by_name(pets, form):
    pets.pull(*MERGE, *form)
    pets.pull(*AGAIN, *form)
    pets.execute("ALTER TABLE t RENAME name TO owner")
    assert "column owner is new" in pets.refused(*AGAIN, *form, "--allow", "mixed-files")
    assert "column name is gone" in pets.refused(*AGAIN, *form, "--columns", "id,at")


def test_with_append_a_key_never_appears_twice(pets):
    pets.pull(*MERGE, "--append")
    pets.insert("t", [(3, "Max", LATER)])
    pets.pull(*AGAIN, "--append")
    assert pets.ids() == [1, 2, 3]
    pets.execute(f"UPDATE t SET at = '{LATER}' WHERE id = 1")
    assert "has a row with id = 1 already" in pets.refused(*AGAIN, "--append")


def test_null_markers_need_no_input_flags(pets):
    markers = ["--null-string", r"\\N", "--null-non-string", r"\\N"]
    pets.insert("t", [(3, "null", None), (4, None, THEN)])
    pets.pull(*MERGE, *markers, "-m1")
    before = pets.lines()
    pets.execute("DELETE FROM t")
    pets.pull(*AGAIN, *markers)
    assert pets.lines() == before


def test_old_text_keeps_its_bytes(pg):
    pg.create("id INT, f REAL, n NUMERIC(3,1), s VARCHAR(1), z TIMESTAMPTZ, at TIMESTAMP")
    line = f"1,9.9847299E10,1234.567,\\N,2020-03-29 02:30:00.0,{THEN}.0\n"
    pg.ladle.write("out/part-m-00000", line)
    pg.pull(*AGAIN, env={"TZ": "Europe/Berlin"})
    assert pg.ladle.text("out") == line


@pytest.mark.parametrize("allowed", [[], ["--allow", "delimiters,field-count"]])
def test_an_old_row_with_a_delimiter_in_a_value_is_not_cut(pets, allowed):
    pets.ladle.write("out/part-m-00000", f"1,a,{THEN}.0\n2,a,{THEN}.0,b\n")
    assert "part-m-00000 line 2" in pets.refused(*AGAIN, *allowed)


@pytest.mark.parametrize(
    ("name", "line", "problem"),
    [
        ("part", "2\ta\tnull", "1 field for 3 columns"),
        ("part", "2,a,2020-02-30 00:00:00", "is not on the calendar"),
        ("day=1/part", "2,a,null", "is a directory"),
    ],
)
def test_a_merge_suggests_no_flag_that_it_would_not_heed(pets, name, line, problem):
    pets.ladle.write(f"out/{name}", f"1,a,null\n{line}\n")
    pets.ladle.write("new/part", "")
    tool = pets.ladle.fails(*merge_command(*codegen(pets), old="out"))
    for message in (pets.refused(*AGAIN), tool):
        assert problem in message
        assert not re.search("--allow|--input-|recursive", message)


def test_sqoops_parquet_of_another_zone_keeps_its_dates_or_is_refused(pg):
    """Sqoop 1.4.7 wrote the file in Asia/Shanghai, from the table's first two rows."""
    pg.create("id INT PRIMARY KEY, day DATE, at TIMESTAMP, z TIMESTAMPTZ, price NUMERIC(9,2)")
    pg.execute(
        "INSERT INTO t VALUES (1, '2020-01-02', '2020-01-02 03:04:05.678', "
        f"'2020-01-02 03:04:05+00', 1.5), (2, '2020-01-03', '{LATER}', NULL, NULL)"
    )
    file = Path(__file__).parent.parent / "parquet/recorded/sqoop_shanghai.parquet"
    ladle = pg.ladle
    ladle.environment["TZ"] = "Asia/Shanghai"
    for directory in ("out", "new", "/user/hive/warehouse/t"):
        ladle.write(f"{directory}/a.parquet", file.read_bytes())
    columns = "id int, day bigint, `at` bigint, z bigint, price string"
    ladle("hive", "-e", f"create table t ({columns}) stored as parquet")
    assert "on the clock of its machine" in pg.refused(*AGAIN, "--hive-import")
    assert "on the clock of its machine" in ladle.fails(*merge_command(old="out"))
    pg.pull(*AGAIN, "--as-parquetfile")
    assert exported(pg, "out") == pg.rows("SELECT * FROM t ORDER BY id")


def test_a_key_is_matched_as_it_is_written(bench):
    bench.create("id TEXT, at DATETIME", [("a\nb", THEN)])
    bench.pull(*MERGE, "--hive-drop-import-delims")
    bench.execute(f"UPDATE t SET at = '{LATER}'")
    bench.pull(*AGAIN, "--hive-drop-import-delims")
    assert bench.lines() == [f"ab,{LATER}.0"]


@pytest.mark.parametrize("form", FORMS[1:6], ids=" ".join)
@pytest.mark.parametrize("kept", [0, 30])
def test_a_file_that_was_cut_short_is_refused(pets, form, kept):
    pets.pull(*MERGE, *form, "-m1")
    (file,) = pets.ladle.data_files("out")
    file.write_bytes(file.read_bytes()[:kept])
    assert file.name in pets.refused(*AGAIN, *form)


def test_files_that_arrive_during_a_merge_are_not_lost(pg):
    pg.create("id INT, at TIMESTAMP", [(1, THEN), (2, LATER)])
    pg.ladle.write("out/part-m-00000", f"1,{THEN}.0\n")
    pg.execute("SELECT pg_advisory_lock(1)")
    held = ["--where", "pg_advisory_xact_lock_shared(1) IS NOT NULL", "-m1"]
    process = pg.ladle.start(*pg.command(*AGAIN, *held))
    waiting = "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'advisory' AND datname = "
    pg.wait_until(lambda: pg.rows(waiting + "current_database()"), process)
    pg.ladle.write("out/part-m-00001", f"3,{THEN}.0\n")
    pg.execute("SELECT pg_advisory_unlock(1)")
    assert "started over" in process.communicate()[1]
    assert pg.ids() == [1, 2, 3]


def merge_command(*flags, old="old", new="new"):
    return [
        "merge",
        "--onto",
        old,
        "--new-data",
        new,
        "--target-dir",
        "both",
        "--merge-key",
        "id",
        *flags,
    ]


def merge(ladle, *flags, **paths):
    return ladle(*merge_command(*flags, **paths))


def codegen(bench, *flags):
    log = bench.ladle("codegen", *bench.flags, "--table", "t", *flags).stderr
    assert "needs no generated Java" in log
    return ["--class-name", "t", "--jar-file", re.search("Writing jar file: (.*)", log)[1]]


def test_the_tool_tells_the_sides_apart_whatever_their_names(pets):
    pets.ladle.write("t_old/part-m-00000", "1\told\tnull\n2\told\tnull\n")
    pets.ladle.write("t/part-m-00000", "2\tnew\tnull\n")
    merge(pets.ladle, *codegen(pets, "--fields-terminated-by", r"\t"), old="t_old", new="t")
    assert pets.names("both") == ["_SUCCESS", "part-r-00000"]
    assert pets.ladle.text("both") == "1\told\tnull\n2\tnew\tnull\n"


def test_the_tool_merges_more_than_it_holds_in_memory(bench):
    bench.create("id INT, v TEXT")
    keys = list(range(70_000))
    random.Random(1).shuffle(keys)
    old = {str(key): "o" * 1000 for key in keys}
    new = {str(key * 2): "new" for key in keys[:700]}
    for name, rows in [("old", old), ("new", new)]:
        bench.ladle.write(f"{name}/part", "".join(f"{key},{v}\n" for key, v in rows.items()))
    merge(bench.ladle, *codegen(bench))
    expected = [f"{key},{v}" for key, v in sorted((old | new).items())]
    assert bench.ladle.text("both").splitlines() == expected


@pytest.mark.parametrize("form", ["--as-parquetfile", "--as-avrodatafile", "--as-orcfile"])
def test_the_tool_needs_no_jar_for_files_that_name_their_columns(pets, form):
    for name, flags in [("old", []), ("new", ["--where", "id = 1"]), ("less", ["--columns", "id"])]:
        pets.ladle("import", *pets.flags, "--table", "t", "--target-dir", name, form, *flags)
    assert "column name is" in pets.ladle.fails(*merge_command(new="less"))
    assert "column name is" in pets.ladle.fails(*merge_command(old="less"))
    merge(pets.ladle, "--class-name", "t", "--jar-file", "none.jar")
    pets.create("id INT, name TEXT, at DATETIME", name="back")
    pets.ladle("export", *pets.flags, "--table", "back", "--export-dir", "both")
    assert pets.rows("SELECT * FROM back") == pets.table()


def test_a_wrong_merge(pets):
    ladle = pets.ladle
    ladle.write("old/part", "1,a,null\n")
    assert "Input path does not exist" in ladle.fails(*merge_command())
    ladle.write("new/part", "1,a\n")
    assert "run sqoop codegen" in ladle.fails(*merge_command("--class-name", "t"))
    assert "new/part line 1" in ladle.fails(*merge_command(*codegen(pets)))
    assert "Must set the old dataset path" in ladle.fails("merge", "--new-data", "new")
    assert pets.names("") == ["new", "old"]
    ladle.write("both/part", "")
    assert "already exists; remove it" in ladle.fails(*merge_command(*codegen(pets), new="old"))


@pytest.mark.parametrize("form", FORMS[:2], ids=" ".join)
def test_a_dry_run_and_a_check_change_nothing(pets, form):
    pets.pull(*MERGE, *form)
    pets.insert("t", [(3, "a", LATER), (3, "b", LATER)])
    before = pets.files()
    plan = pets.ladle(*pets.command(*AGAIN, *form, "--dry-run")).stdout
    assert "table t, merged onto ladle:/user/etl/out by id" in plan
    checked = pets.ladle.run(*pets.command(*AGAIN, *form, "--check"))
    assert checked.returncode == 1
    assert "two rows with id = 3" in checked.stdout + checked.stderr
    assert pets.files() == before


@pytest.mark.parametrize("text", [[], ["--mysql-delimiters"]], ids=["plain", "enclosed"])
def test_a_merge_keeps_the_forms_of_direct(server, text):
    rows = [(key, "a b", None, True, 1.5, THEN) for key in (1, 2)]
    server.create("id INT, s TEXT, n INT, yes BOOLEAN, f FLOAT, at {timestamp}", rows)
    flags = ["--direct", "-m1", *text]
    server.pull(*MERGE, *flags)
    server.execute(f"UPDATE t SET at = '{LATER}' WHERE id = 2")
    server.pull(*AGAIN, *flags)
    server.ladle("import", *server.flags, "--table", "t", "--target-dir", "whole", *flags)
    assert server.lines() == sorted(server.ladle.text("whole").splitlines())
