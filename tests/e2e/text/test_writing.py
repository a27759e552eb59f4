"""An import writes text that reads back as it was, or writes nothing."""

import pytest
from workbench import Bench

HIVE_NULLS = ["--null-string", r"\\N", "--null-non-string", r"\\N"]
QUOTED = ["--optionally-enclosed-by", '"']
ESCAPED = ["--escaped-by", r"\\"]


@pytest.mark.parametrize(
    ("note", "flags", "problem"),
    [
        ("a,b", [], "contains the field delimiter"),
        ("a\nb", [], "contains a line break"),
        ("a\rb", [], "contains a line break"),
        ("a;b", ["--lines-terminated-by", ";"], "contains the line delimiter"),
        ("a|b", ["--fields-terminated-by", "|", "--hive-drop-import-delims"], "field delimiter"),
    ],
)
def test_a_delimiter_in_a_value_is_refused_with_remedies_that_work(
    bench, written, loaded, note, flags, problem
):
    rows = [(1, "fine", 1), (42, note, 2)]
    bench.insert("t", rows)
    message = bench.import_fails(*flags)
    for part in ("id = 42", "column note", problem, "--allow delimiters"):
        assert part in message
    delimiters = flags[:2]
    for remedy in (QUOTED, ESCAPED):
        assert remedy[0] in message
        assert loaded(written(rows, *flags, *remedy), *delimiters, *remedy) == rows


def test_a_line_break_in_a_clob_never_makes_another_row(bench):
    bench.create("id INT, body CLOB", [(1, "a\nb")], name="u")
    assert "contains a line break" in bench.import_fails("--table", "u")
    assert bench.imported("--table", "u", "--hive-drop-import-delims") == ["1,ab"]


def test_an_allowed_delimiter_is_counted(bench, written):
    assert (
        written([(1, "a,b", 1), (2, "c\nd", 2)], "--allow", "delimiters") == "1,a,b,1\n2,c\nd,2\n"
    )
    assert "let through by --allow delimiters: 2" in bench.log


def test_text_that_equals_the_null_marker_is_refused_or_quoted(bench, written, loaded):
    rows = [(1, "null", 1), (2, None, None)]
    bench.insert("t", rows)
    for flags in ([], ESCAPED, ["--enclosed-by", '"']):
        message = bench.import_fails(*flags)
        assert 'column note: "null" would read back as NULL' in message
        assert "--null-string" in message
    assert written(rows, *QUOTED) == '1,"null",1\n2,null,null\n'
    assert loaded('1,"null",1\n2,null,null\n', *QUOTED) == rows
    assert written(rows, "--allow", "null-marker") == "1,null,1\n2,null,null\n"


def test_a_number_that_equals_the_null_marker_is_refused(bench):
    bench.insert("t", [(1, "a", -1)])
    assert 'column n: "-1" would read back as NULL' in bench.import_fails("--null-non-string", "-1")


@pytest.mark.parametrize(
    ("flags", "text"),
    [
        (QUOTED, '1,"""a""",1\n2,"b"",""c",2\n'),
        ([*QUOTED, "--escaped-by", '"'], '1,"""a""",1\n2,"b"",""c",2\n'),
        (["--enclosed-by", '"'], '"1","""a""","1"\n"2","b"",""c","2"\n'),
    ],
)
def test_enclosers_in_values_are_doubled_where_there_is_no_other_escape(
    written, loaded, flags, text
):
    rows = [(1, '"a"', 1), (2, 'b","c', 2)]
    assert written(rows, *flags) == text
    assert loaded(text, *flags) == rows


def test_the_null_marker_is_not_escaped(written, loaded):
    rows = [(1, None, None), (2, "N", 2)]
    assert written(rows, *ESCAPED, *HIVE_NULLS) == "1,\\N,\\N\n2,N,2\n"
    assert loaded("1,\\N,\\N\n2,N,2\n", *ESCAPED, *HIVE_NULLS) == rows


@pytest.mark.parametrize("flags", [[], QUOTED, ESCAPED, ["--enclosed-by", '"'], ["-z"]])
def test_three_kinds_of_nothing_stay_apart(bench, flags):
    rows = [(1, None, None), (2, "null", 0), (3, "", 0)]
    bench.insert("t", rows)
    bench.ladle(*bench.import_command(*HIVE_NULLS, *flags))
    bench.execute("DELETE FROM t")
    source = ["--table", "t", "--export-dir", bench.directory]
    bench.ladle("export", *bench.flags, *source, *HIVE_NULLS, *(f for f in flags if f != "-z"))
    assert bench.table() == rows


def test_times_keep_every_digit(ladle, postgres):
    bench = Bench(ladle, postgres)
    bench.create("clock TIME, at TIMESTAMP", [("03:04:05.678901", "2020-01-02 03:04:05.123456")])
    assert bench.imported() == ["03:04:05.678901,2020-01-02 03:04:05.123456"]


def test_unsigned_bigints_are_exact_or_refused(ladle, mysql, sqlite):
    rows = [(1, 9007199254740993), (2, 18446744073709551615)]
    text = "1,9007199254740993\n2,18446744073709551615\n"
    bench = Bench(ladle, mysql)
    bench.create("id INT PRIMARY KEY, big BIGINT UNSIGNED", rows)
    assert bench.imported() == text.splitlines()
    bench.execute("DELETE FROM t")
    bench.export(text)
    assert bench.table() == rows

    signed = Bench(ladle, sqlite)
    signed.create("id INTEGER, big BIGINT")
    assert 'column big: "18446744073709551615" does not fit' in signed.export_fails(text)


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--fields-terminated-by", "~~"], "is not one character"),
        (["--fields-terminated-by", r"\x01"], "Cannot understand character argument"),
        (["--lines-terminated-by", r"\r\n"], "Cannot understand character argument"),
        (["--escaped-by", ""], "Character argument expected"),
        (["--escaped-by", ","], "cannot be both the field delimiter and the escape"),
        (["--hive-drop-import-delims", "--hive-delims-replacement", " "], "conflicts"),
        (["--null-string", "a,b"], "choose another --null-string"),
    ],
)
def test_flags_that_make_no_format_are_refused(bench, flags, complaint):
    bench.insert("t", [(1, None, 1)])
    assert complaint in bench.import_fails(*flags)
