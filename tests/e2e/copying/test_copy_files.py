"""Files as the sides of a copy: their formats, places and modes."""

import pyarrow.parquet
import pytest

FORMATS = ["csv", "jsonl", "parquet", "orc", "avro"]
ROWS = "id,city\n1,a/b=c\n2,\n3,Zoë\n4,a/b=c\n"


def read(ladle, path, *flags):
    header, *rows = ladle("copy", path, "-", *flags).stdout.splitlines()
    return [header, *sorted(rows)]


def tree(folder):
    return sorted(str(file.relative_to(folder)) for file in folder.rglob("*") if file.is_file())


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_type_comes_back(ladle, postgres, suffix):
    postgres.execute(
        "CREATE TABLE t (id bigint, ok boolean, f float8, d numeric(38,10), n numeric, s text,"
        " b bytea, day date, clock time, wall timestamp, moment timestamptz, j jsonb)",
        "INSERT INTO t VALUES (-9223372036854775808, true, 1e-300, 1.1, 1.100, '', '',"
        " '0001-01-01',"
        " '23:59:59.999999', '9999-12-31 23:59:59.5', '2020-06-01 12:00+05', '{\"a\": [1]}'),"
        " (1, false, 'NaN', -1e27, 'NaN', E'a\"\\n', '\\x00ff', '2024-02-29', '00:00', 'epoch',"
        " 'epoch', '\"x\"')",
        "INSERT INTO t (id) VALUES (2)",
        "CREATE TABLE back (LIKE t)",
    )
    zone = {"TZ": "Asia/Tokyo"}
    ladle("copy", postgres.side, f"t.{suffix}", "--table", "t", env=zone)
    ladle("copy", f"t.{suffix}", postgres.side, "--table", "back", env=zone)
    query = "SELECT x::text FROM {} x ORDER BY id"
    assert postgres.rows(query.format("back")) == postgres.rows(query.format("t"))


def test_csv_tells_null_from_the_empty_string(ladle, sqlite):
    sqlite.execute("CREATE TABLE t (a text, b text)", "INSERT INTO t VALUES ('', NULL)")
    copy = ["copy", sqlite.side, "-", "--table", "t"]
    assert ladle(*copy).stdout == 'a,b\n"",\n'
    assert ladle(*copy, "--no-header", "--separator", ";").stdout == '"";\n'
    sqlite.execute("INSERT INTO t VALUES (NULL, NULL)")
    assert "--keep-empty-rows" in ladle.fails(*copy)


def test_nested_values_of_hive_are_written_as_json(ladle):
    query = "SELECT array(1, NULL) AS a, map('k', named_struct('x', 'y')) AS m"
    printed = ladle("copy", "hive:", "-", "--query", query, "--format", "jsonl").stdout
    assert printed == '{"a":[1,null],"m":{"k":{"x":"y"}}}\n'


@pytest.mark.parametrize("form", FORMATS)
def test_partitions_have_hives_layout_and_read_back(ladle, form):
    copy = ["copy", "-", "out", "--format", form, "--partition-by", "city"]
    ladle(*copy, stdin=ROWS)
    assert tree(ladle.folder / "out") == [
        "_SUCCESS",
        f"city=Zoë/part-00000.{form}",
        f"city=__HIVE_DEFAULT_PARTITION__/part-00000.{form}",
        f"city=a%2Fb%3Dc/part-00000.{form}",
    ]
    assert read(ladle, "out") == ROWS.splitlines()
    ladle(*copy, "--mode", "append", stdin="CITY,id\nZoë,5\n")
    assert read(ladle, "out/city=Z*", "--columns", "city,id") == ["city,id", "Zoë,3", "Zoë,5"]
    assert "--partition-by city" in ladle.fails(*copy[:-2], "--mode", "append", stdin=ROWS)
    assert "as NULL" in ladle.fails(*copy, "--mode", "append", stdin='id,city\n6,""\n')


def test_a_database_is_not_replaced_by_a_file_of_rows(ladle):
    ladle("copy", "-", "sqlite:shop.db", "--to-table", "t", stdin=ROWS)
    copy = ["copy", "sqlite:shop.db", "shop.db", "--table", "t", "--format", "csv"]
    assert "is an SQLite database" in ladle.fails(*copy, "--mode", "replace")
    assert read(ladle, "sqlite:shop.db", "--table", "t") == ROWS.splitlines()


def test_the_modes_work_on_any_file_system(ladle, anywhere):
    for target, flags in [(anywhere / "a.csv.gz", []), (anywhere / "d", ["--format", "parquet"])]:
        copy = ["copy", "-", target, *flags]
        ladle(*copy, stdin="a,b\n1,x\n")
        assert "--mode append or replace" in ladle.fails(*copy, stdin="a,b\n2,y\n")
        ladle(*copy, "--mode", "append", stdin="B,A\ny,2\n")
        assert read(ladle, target) == ["a,b", "1,x", "2,y"]
        ladle(*copy, "--mode", "replace", stdin="c\n3\n")
        assert read(ladle, target) == ["c", "3"]
    ladle("copy", "-", anywhere / "p", "--format", "orc", "--partition-by", "city", stdin=ROWS)
    assert read(ladle, anywhere / "p") == ROWS.splitlines()


@pytest.mark.parametrize("target", ["out.csv", "out"])
@pytest.mark.parametrize("mode", ["append", "replace"])
def test_a_failure_leaves_the_target_as_it_was(ladle, target, mode):
    copy = ["copy", "-", target, "--format", "csv"]
    ladle(*copy, stdin=ROWS)
    assert "line 3" in ladle.fails(*copy, "--mode", mode, stdin="id,city\n5,x\n6\n")
    ladle(*copy, "--mode", mode, "--check", stdin=ROWS)
    assert read(ladle, target) == ROWS.splitlines()
    assert not list(ladle.folder.rglob(".ladle-staging*"))


def test_an_append_follows_the_old_file(ladle):
    file = ladle.folder / "out.csv"
    file.write_bytes(b"city;id\r\nOslo;0")
    file.chmod(0o600)
    ladle("copy", "-", file, "--mode", "append", stdin="id,city\n1,a;b\n")
    assert file.read_bytes() == b'city;id\r\nOslo;0\r\n"a;b";1\r\n'
    assert file.stat().st_mode & 0o777 == 0o600
    assert "has the columns" in ladle.fails("copy", "-", file, "--mode", "append", stdin="id\n1\n")


@pytest.mark.parametrize("name", ["notes.txt", "part-list.csv", "orders/part-00000.csv"])
def test_replace_never_removes_unrelated_files(ladle, name):
    file = ladle.folder / "out" / name
    file.parent.mkdir(parents=True)
    file.write_text("mine")
    assert name in ladle.fails(
        "copy", "-", "out", "--format", "csv", "--mode", "replace", stdin=ROWS
    )
    assert file.read_text() == "mine"


def test_files_of_one_source_must_agree(ladle):
    (ladle.folder / "a.csv").write_text("id,city\n1,x\n")
    (ladle.folder / "b.csv").write_text("CITY;ID;more\ny;2;z\n")
    assert "lacks the column more" in ladle.fails("copy", "*.csv", "-")
    assert read(ladle, "*.csv", "--columns", "id,city") == ["id,city", "1,x", "2,y"]
    for name, values in [("a", [1]), ("b", [1.5])]:
        table = pyarrow.table({"n": values, "nested": [[1]]})
        pyarrow.parquet.write_table(table, ladle.folder / f"{name}.parquet")
    assert "is bigint in" in ladle.fails("copy", "*.parquet", "-")
    assert read(ladle, "b.parquet") == ["n,nested", "1.5,[1]"]
    assert read(ladle, "b.parquet", "--columns", "n") == ["n", "1.5"]


def test_several_tables_get_a_directory_each(ladle, sqlite):
    sqlite.execute("CREATE TABLE a (n int)", "CREATE TABLE b (m int)", "INSERT INTO a VALUES (1)")
    ladle("copy", sqlite.side, "out", "--table", "*", "--format", "csv")
    assert (read(ladle, "out/a"), read(ladle, "out/b")) == (["n", "1"], ["m"])


@pytest.mark.parametrize(
    "words",
    [
        "in/*.csv in/all.csv --mode replace",
        "in in --mode append --format csv",
        "in/a.csv link/a.csv --mode append",
    ],
)
def test_a_copy_does_not_read_its_own_output(ladle, words):
    (ladle.folder / "in").mkdir()
    (ladle.folder / "link").symlink_to("in")
    files = [ladle.folder / "in" / name for name in ("a.csv", "all.csv")]
    for file in files:
        file.write_text("id\n1\n")
    assert "its rows would repeat" in ladle.fails("copy", *words.split())
    ladle("copy", "in/a.csv", "in/a.csv", "--mode", "replace")
    assert [file.read_text() for file in sorted(files[0].parent.iterdir())] == ["id\n1\n"] * 2


def test_replace_spares_a_file_that_holds_no_rows(ladle):
    (ladle.folder / "a.csv").write_text("id\n1\n")
    replace = ["copy", "a.csv", "target", "--mode", "replace", "--format"]
    (ladle.folder / "target").write_bytes(b"PK\3\4\0\0")
    assert "is no file of rows" in ladle.fails(*replace, "csv")
    (ladle.folder / "target").write_bytes(b"old\n")
    for kind in ("parquet", "csv"):
        ladle(*replace, kind)
    assert (ladle.folder / "target").read_text() == "id\n1\n"
