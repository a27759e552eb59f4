"""An export of a table's directory goes by the table's definition."""

import pytest


@pytest.fixture(autouse=True)
def _target(sqlite):
    sqlite.execute("CREATE TABLE t (id INTEGER, note TEXT)")


def exporting(sqlite, path, *flags):
    directory = f"/user/hive/warehouse/{path}"
    return ["export", *sqlite.flags(), "--table", "t", "--export-dir", directory, *flags]


@pytest.mark.parametrize(
    "flags", [[], ["--input-fields-terminated-by", r"\001"], ["--null-string", r"\\N"]]
)
def test_nulls_and_delimiters_need_no_flags(hive, ladle, sqlite, flags):
    hive("create table h (id int, note string)")
    hive("insert into h values (1, null), (2, 'null'), (3, ''), (null, 'a,b')")
    ladle(*exporting(sqlite, "h", *flags))
    assert sqlite.rows("SELECT * FROM t") == [(1, None), (2, "null"), (3, ""), (None, "a,b")]


@pytest.mark.parametrize("path", ["h/k=1", "h/*", "h/k=1/000000_0"])
def test_a_partition_is_read_with_its_escapes_and_header(hive, ladle, sqlite, path):
    hive(
        "create table h (id int, note string) partitioned by (k int) "
        r"row format delimited fields terminated by ',' escaped by '\\' null defined as 'NA' "
        "tblproperties ('serialization.escape.crlf'='true', 'skip.header.line.count'='1');"
        r"insert into h values (1, 'a,b\nc', 1), (2, null, 1)"
    )
    ladle(*exporting(sqlite, path))
    assert sqlite.rows("SELECT * FROM t") == [(1, "a,b\nc"), (2, None)]


@pytest.mark.parametrize("line", ["x\x01a\n", "1\x01a\x01b\n"])
def test_what_hive_would_read_as_null_or_drop_is_refused(hive, ladle, sqlite, line):
    hive("create table h (id int, note string)")
    hive.write("h/a", "1\x01a\n" + line)
    assert "h/a line 2" in ladle.fails(*exporting(sqlite, "h"))
    assert sqlite.rows("SELECT * FROM t") == []


@pytest.mark.parametrize(
    ("line", "flags", "note"),
    [
        ("1|a", ["--input-fields-terminated-by", "|"], "a"),
        ("1,-", ["--input-null-string", "-"], None),
        ("1,'a,b'", ["--input-optionally-enclosed-by", "'"], "a,b"),
        (r"1,a\,b", ["--input-escaped-by", "\\"], "a,b"),
    ],
)
def test_flags_that_contradict_the_table_win(hive, ladle, sqlite, line, flags, note):
    hive("create table h (id int, note string) row format delimited fields terminated by ','")
    hive.write("h/a", line + "\n")
    assert "read as the flags say" in ladle(*exporting(sqlite, "h", *flags)).stderr
    assert sqlite.rows("SELECT * FROM t") == [(1, note)]


def test_the_text_null_is_counted(hive, ladle, sqlite):
    hive("create table h as select 1 id, 'null' note union all select 2, null")
    assert "which Sqoop would make NULL: 1" in ladle(*exporting(sqlite, "h")).stderr
    assert set(sqlite.rows("SELECT * FROM t")) == {(1, "null"), (2, None)}


@pytest.mark.parametrize("flags", [[], ["-z"]])
def test_a_table_over_an_imports_directory_changes_no_export(hive, ladle, sqlite, flags):
    rows = [(1, None, b"\x0a"), (2, "a", None)]
    sqlite.execute("ALTER TABLE t ADD bytes BLOB")
    sqlite.insert("t", rows)
    target = ["--target-dir", "/user/hive/warehouse/h"]
    ladle("import", *sqlite.flags(), "--table", "t", "-m1", *target, *flags)
    hive(
        "create external table h (id int, note string, bytes string) "
        "row format delimited fields terminated by ','"
    )
    sqlite.execute("DELETE FROM t")
    ladle(*exporting(sqlite, "h"))
    assert sqlite.rows("SELECT * FROM t") == rows


def test_three_kinds_of_nothing_survive_the_whole_loop(hive, ladle, sqlite, stored):
    rows = [(1, None), (2, "null"), (3, "")]
    sqlite.execute("CREATE TABLE source (id INTEGER PRIMARY KEY, note TEXT)")
    sqlite.insert("source", rows)
    ladle("import", *sqlite.flags(), "--table", "source", "-m1", "--null-string", r"\\N")
    hive(
        "create table raw (id int, note string) row format delimited fields terminated by ',';"
        f"load data inpath 'source' into table raw; create table h {stored} as select * from raw"
    )
    ladle(*exporting(sqlite, "h"))
    assert sqlite.rows("SELECT * FROM t") == rows


def test_an_encloser_strips_no_quotes_that_belong_to_a_value(hive, ladle, sqlite):
    hive("""create table h (id int, note string) row format delimited fields terminated by ',';
        insert into h values (1, 'say "hi"'), (2, '"hi"')""")
    export = exporting(sqlite, "h", "--input-optionally-enclosed-by", '"')
    assert r'line 2: the Hive table has the value "\"hi\""' in ladle.fails(*export)
    ladle(*export, "--allow", "delimiters")
    assert sqlite.rows("SELECT * FROM t") == [(1, 'say "hi"'), (2, "hi")]


def test_what_an_import_enclosed_for_a_reason_is_exported(hive, ladle, sqlite):
    rows = [(1, 'a,"b",c'), (2, '"hi"'), (3, "null"), (4, 'x",y')]
    sqlite.insert("t", rows)
    flags = ["--optionally-enclosed-by", '"']
    target = ["--target-dir", "/user/hive/warehouse/h", "--append"]
    ladle("import", *sqlite.flags(), "--table", "t", "-m1", *target, *flags)
    hive("create external table h (id int, v string) row format delimited fields terminated by ','")
    ladle(*exporting(sqlite, "h", *flags))
    assert sqlite.rows("SELECT * FROM t") == rows * 2
