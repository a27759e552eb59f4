"""TRANSFORM, MAP and REDUCE. The rows that `cat` gives back are those that Hive 3.1.3 gave."""

import signal
import sys

import pytest

PYTHON = sys.executable
SUMS = """#!/bin/sh
awk -F '\\t' 'NR > 1 && $1 != key { print key "\\t" sum; sum = 0 }
              { key = $1; sum += $2 } END { print key "\\t" sum }'
"""


@pytest.fixture(autouse=True)
def pets(hive):
    hive("create table pets (id int, name string, price decimal(5,2))")
    hive.write("pets/rows", "1\x01rex\x012.5\n2\x01\\N\x013\n3\x01rex\x01\\N\n4\x01bo\x011\n")


@pytest.fixture
def many(hive):
    """More rows than the pipes hold."""
    hive("create table many (n int)")
    hive.write("many/rows", "".join(f"{n}\n" for n in range(300_000)))


def test_values_go_with_tabs_and_come_back_as_the_declared_columns(hive):
    query = "select transform(id, name, price) using 'cat' {} from pets where id < 3"
    assert hive(query.format("as (a, b, c, d)")) == ["1\trex\t2.50\tNULL", "2\tNULL\t3.00\tNULL"]
    assert hive(query.format("as a double, b int")) == ["1.0\tNULL", "2.0\tNULL"]
    assert hive(f"select value, key from ({query.format('')}) q") == [
        "rex\t2.50\t1",
        "\\N\t3.00\t2",
    ]


def test_nested_values_go_as_json_unless_a_row_format_says_otherwise(hive):
    values = "select transform(array(1, null), map('k', 2), null)"
    row_format = """row format delimited fields terminated by ',' collection items terminated by '|'
                    map keys terminated by ':' null defined as 'nil'"""
    assert hive(f"{values} using 'cat' as (a, m, n)") == ['[1,null]\t{"k":2}\tNULL']
    assert hive(f"{values} {row_format} using 'cat' as line") == ["1|nil,k:2,nil"]
    back = "as (a array<int>, m map<string,int>, n int)"
    assert hive(f"{values} {row_format} using 'cat' {back} {row_format}") == [
        '[1,null]\t{"k":2}\tNULL'
    ]


def test_a_tab_in_a_value_divides_it_and_is_counted(hive):
    assert hive("select transform('a\\tb', 'c') using 'cat' as (x, y)") == ["a\tb"]
    assert "a tab or a line break divided" in hive.log


def test_reduce_gets_the_rows_of_map_in_their_order(hive, tmp_path):
    (tmp_path / "sums.sh").write_text(SUMS)
    assert hive(f"""
        add file {tmp_path}/sums.sh;
        create table totals (name string, total int);
        from (from pets map name, id using 'cat' as k, v distribute by k sort by k desc) mapped
        insert overwrite table totals reduce k, v using 'sums.sh' as name, total;
        select * from totals""") == ["rex\t4", "bo\t4", "NULL\t2"]


def test_the_program_runs_among_the_added_files_with_the_settings(hive, tmp_path):
    (tmp_path / "words").mkdir()
    (tmp_path / "words" / "greeting").write_text("hello")
    script = "import os; print(open('words/greeting').read(), os.environ['my_name'], input())"
    hive.ladle.write("/scripts/greet.py", script)
    assert hive(f"""
        add files ladle:/scripts/greet.py {tmp_path}/words; set my.name=dear;
        select transform(name) using '{PYTHON} greet.py' as line from pets where id = 1""") == [
        "hello dear rex"
    ]
    assert not list(hive.ladle.home.rglob("transform-*"))
    assert "missing.py" in hive.fails(f"add file {tmp_path}/missing.py")


def test_it_takes_groups_and_can_be_joined_and_ordered(hive):
    assert hive("""
        with counts as (select transform(name, count(*)) using 'tr a-z A-Z' as (name, n int)
                        from pets where name is not null group by name)
        select id, n from pets p join counts c on upper(p.name) = c.name order by id desc""") == [
        "4\t1",
        "3\t2",
        "1\t2",
    ]


def test_no_rows_start_no_program(hive):
    assert hive("select transform(id) using 'echo ran' from pets where id < 0") == []


def test_rows_stream_through_two_programs(hive, many):
    inner = "select transform(n) using 'cat' as (n int) from many"
    outer = f"select transform(n + 1) using 'cat' as (n bigint) from ({inner}) a"
    assert hive(f"select count(*), sum(n) from ({outer}) b") == ["300000\t45000150000"]


def test_either_side_may_stop_early(hive, many):
    assert hive("select transform(n) using 'head -2' as n from many") == ["0", "1"]
    assert hive("select transform(n) using 'yes' as y from many limit 2") == ["y", "y"]


@pytest.mark.parametrize(
    ("value", "command", "message"),
    [
        ("n", 'sh -c "cat; exit 3"', "failed with exit code 3"),
        ("n", 'sh -c "echo why >&2; kill -9 $$"', "why"),
        ("n", "no-such-program", 'cannot run "no-such-program"'),
        ("n * 10000", "cat", "integer overflow"),
    ],
)
def test_a_failure_fails_the_statement_and_changes_nothing(hive, many, value, command, message):
    query = f"select transform({value}) using '{command}' as (n) from many"
    assert message in hive.fails(f"insert overwrite table many {query}", code=2)
    assert message in hive.fails(f"select count(*) from ({query}) q", code=2)


def test_an_interrupt_ends_the_program(hive, tmp_path):
    started = tmp_path / "started"
    process = hive.start(
        f"""select transform(id) using 'sh -c "touch {started}; exec sleep 600"' from pets"""
    )
    hive.wait_until(started.exists, process)
    process.send_signal(signal.SIGTERM)
    assert "interrupted" in process.communicate(timeout=60)[1]
