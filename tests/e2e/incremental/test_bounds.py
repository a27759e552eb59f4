"""Which rows an incremental import takes, and the last value that it prints."""

import datetime

import pytest

BY_ID = ["--incremental", "append", "--check-column", "id"]
BY_TIME = ["--incremental", "lastmodified", "--check-column", "at"]
NOW = {"sqlite": "CURRENT_TIMESTAMP", "postgres": "LOCALTIMESTAMP", "mysql": "NOW()"}


def test_append_takes_each_row_once_and_logs_as_sqoop_does(any_database):
    bench = any_database
    bench.create("id BIGINT PRIMARY KEY, v INT", [(1, 1), (2, 2)])
    assert bench.pull(*BY_ID) == "2"
    bench.insert("t", [(3, 3), (2**53 + 1, 4)])
    last = bench.pull(*BY_ID, "--last-value", "2")
    said = [
        line.split("ImportTool: ")[1] for line in bench.log.splitlines() if "ImportTool" in line
    ]
    assert said == [
        f"Incremental import based on column {bench.quote('id')}",
        "Lower bound value: 2",
        "Upper bound value: 9007199254740993",
        "Incremental import complete! To run another incremental import of all data following "
        "this import, supply the following arguments:",
        " --incremental append",
        "  --check-column id",
        "  --last-value 9007199254740993",
        "(Consider saving this with 'sqoop job --create')",
    ]
    assert "Retrieved 2 records." in bench.log

    before = bench.files()
    assert bench.pull(*BY_ID, "--last-value", last) is None
    assert "No new rows detected since last import." in bench.log
    assert bench.files() == before
    assert bench.ids() == [1, 2, 3, 2**53 + 1]


def test_the_last_value_never_moves_back(any_database):
    bench = any_database
    bench.create("id INT, v INT", [(5, 5)])
    assert bench.pull(*BY_ID, "--last-value", "9") == "9"
    assert "Every id is below the last value" in bench.log
    bench.execute("DELETE FROM t")
    assert bench.pull(*BY_ID, "--last-value", "9") == "9"
    assert not bench.ladle.path("out").exists()


def test_what_an_empty_table_prints_starts_from_the_beginning(bench):
    bench.create("id INT, v INT")
    last = bench.pull(*BY_ID)
    assert bench.lines() == []
    bench.insert("t", [(-1, 1), (2, 2)])
    assert bench.pull(*BY_ID, "--last-value", last) == "2"
    assert bench.ids() == [-1, 2]


def test_where_narrows_the_bound_too(any_database):
    any_database.create("id INT, v INT", [(1, 1), (2, 2), (3, 1), (4, 3)])
    assert any_database.pull(*BY_ID, "--last-value", "1", "--where", "v = 1 OR v = 2 -- x") == "3"
    assert any_database.ids() == [2, 3]


def test_a_querys_check_column_may_be_in_two_tables(any_database):
    any_database.create("id INT, v INT", [(1, 1), (2, 1), (3, 2)])
    query = (
        "SELECT a.id, b.v FROM t a JOIN t b ON a.v = b.id WHERE a.v = 1 OR a.v = 2 AND $CONDITIONS"
    )
    assert any_database.pull(*BY_ID, "--query", query, "-m1", "--last-value", "1") == "3"
    assert any_database.lines() == ["2,1", "3,1"]


@pytest.mark.parametrize(
    ("kind", "values", "printed"),
    [
        ("DECIMAL(20,2)", ["1.25", "10.75"], "1.25"),
        ("FLOAT", ["1.1", "2.2"], None),
        ("DATE", ["2020-01-31", "2020-02-01"], "2020-01-31"),
        (
            "{timestamp}",
            ["2020-01-02 03:04:05", "2020-01-02 03:04:05.000001"],
            "2020-01-02 03:04:05.0",
        ),
    ],
)
def test_append_by_other_types(any_database, kind, values, printed):
    bench = any_database
    flags = ["--incremental", "append", "--check-column", "c", "-m1"]
    bench.create(f"id INT, c {kind}", [(1, values[0])])
    last = bench.pull(*flags)
    assert (bench.ids(), last) == ([1], printed or last)
    bench.insert("t", [(2, values[1])])
    assert bench.pull(*flags, "--last-value", bench.pull(*flags, "--last-value", last)) is None
    assert bench.ids() == [1, 2]


def test_rows_of_the_same_second_are_taken_at_once_and_only_once(any_database):
    bench = any_database
    # Each run waits for a second to end, so MariaDB alone stands for append.
    mode = "append" if bench.database.kind == "mariadb" else "lastmodified"
    bench.create(f"id INT, at {'TIMESTAMP(0)' if bench.family == 'postgres' else 'DATETIME'}")
    last = "0"
    for key in (1, 2):
        bench.execute(f"INSERT INTO t VALUES ({key}, {NOW[bench.family]})")
        last = bench.pull(
            "--incremental", mode, "--check-column", "at", "--append", "--last-value", last
        )
        assert bench.ids() == list(range(1, key + 1))


def test_lastmodified_takes_from_the_last_value_until_now(any_database):
    bench = any_database
    stamps = ["2020-01-01 09:59:59.999999", "2020-01-01 10:00:00", "9000-01-01 00:00:00", None]
    bench.create("id INT, at {timestamp}", list(enumerate(stamps)))
    last = bench.pull(*BY_TIME, "--last-value", "'2020-01-01 10:00:00.0'")
    assert bench.ids() == [1]
    assert "Lower bound value: '2020-01-01 10:00:00.0'" in bench.log
    assert f"Upper bound value: '{last}'" in bench.log
    assert "_SUCCESS" in bench.names()
    assert "--merge-key or --append is required" in bench.refused(*BY_TIME, "--last-value", last)
    assert bench.pull(*BY_TIME, "--append", "--last-value", "9000-01-01") == "9000-01-01"
    assert bench.ids() == [1]


@pytest.mark.parametrize("mode", ["append", "lastmodified"])
def test_the_first_run_takes_rows_with_no_value(any_database, mode):
    flags = ["--incremental", mode, "--check-column", "at", "--append"]
    any_database.create("id INT, at {timestamp}", [(1, None), (2, "2020-01-01 00:00:00")])
    last = any_database.pull(*flags)
    any_database.pull(*flags, "--last-value", last)
    assert any_database.ids() == [1, 2]


def test_sqlites_times_are_compared_by_meaning(bench):
    stamps = ["2020-01-02T03:00:00", "2020-01-02 04:00:00.000", "2020-01-02 05:00:00"]
    bench.create("id INT, at DATETIME", list(enumerate(stamps)))
    flags = ["--incremental", "append", "--check-column", "at", "--last-value", "2020-01-02 04:00"]
    assert bench.pull(*flags) == "2020-01-02 05:00:00.0"
    assert bench.ids() == [2]


def test_a_time_that_the_clocks_show_twice_keeps_its_offset(pg):
    flags = ["--incremental", "append", "--check-column", "at", "--allow", "repeated-hour"]
    berlin = {"TZ": "Europe/Berlin"}
    pg.create("id INT, at TIMESTAMPTZ", [(1, "2020-07-01 00:00+00")])
    last = pg.pull(*flags, env=berlin)
    assert last == "2020-07-01 02:00:00.0"
    for key, stamp in [(2, "2020-10-25 00:30+00"), (3, "2020-10-25 01:15+00")]:
        pg.insert("t", [(key, stamp)])
        last = pg.pull(*flags, "--last-value", last, env=berlin)
    assert last == "2020-10-25 02:15:00.0+01:00"
    assert pg.ids() == [1, 2, 3]


def test_a_run_by_hand_takes_todays_dates_and_says_that_they_may_grow(bench):
    tomorrow = str(datetime.datetime.now(datetime.UTC).date() + datetime.timedelta(days=1))
    bench.create("id INT, at DATE", [(1, tomorrow)])
    assert bench.pull("--incremental", "append", "--check-column", "at") == tomorrow
    assert "today's rows may still grow" in bench.log
    assert bench.ids() == [1]


def test_a_merge_reads_the_last_values_day_again(any_database):
    bench = any_database
    bench.create("id INT, at DATE")
    last = "2020-01-01"
    for key in (1, 2):
        bench.execute(f"INSERT INTO t VALUES ({key}, CURRENT_DATE)")
        last = bench.pull(*BY_TIME, "--merge-key", "id", "--last-value", last)
        assert bench.ids() == list(range(1, key + 1))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--incremental Append --check-column id", "Unknown incremental import mode"),
        ("--incremental append", "the check column must be specified"),
        ("--check-column id", "You must specify an incremental import mode"),
        ("--append --delete-target-dir", "can not be used together"),
        ("--incremental lastmodified --check-column at --delete-target-dir", "with incremental"),
        ("--incremental append --check-column name", "Character column (name) can not be used"),
        ("--incremental lastmodified --check-column id", "neither timestamp nor date"),
        ("--incremental append --check-column none", "--check-column"),
        ("--incremental append --check-column id --last-value=", "--last-value is empty"),
        ("--incremental append --check-column id --last-value 1;2", "is no value of column id"),
        ("--incremental append --check-column at --last-value 2020-02-30", "no value of column at"),
    ],
)
def test_wrong_flags(bench, flags, message):
    bench.create("id INT, name TEXT, at DATETIME", [(1, "a", None)])
    assert message in bench.refused(*flags.split())


def test_a_greatest_value_that_nothing_can_follow_is_refused(pg):
    pg.create("id INT, at DATE", [(1, "infinity")])
    assert '"infinity"' in pg.refused("--incremental", "append", "--check-column", "at")
