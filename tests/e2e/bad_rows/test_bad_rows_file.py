"""Where the file goes, and what is made of one that was mended wrongly."""

import stat

import pytest
from bad_rows_file import BadRows


@pytest.fixture
def command(sqlite):
    sqlite.execute("CREATE TABLE t (id INTEGER PRIMARY KEY, name TEXT)")
    sqlite.insert("t", [(1, "a"), (2, "b,c")])
    return ["import", *sqlite.flags(), "--table", "t", "--delete-target-dir", "--max-bad-rows", 1]


def test_the_usual_file_is_private_and_in_the_home(ladle, command):
    path = BadRows(ladle(*command).stderr).path
    assert path.parent == ladle.home / "bad-rows"
    assert path.name.startswith("t-")
    assert [stat.S_IMODE(p.stat().st_mode) for p in (path, path.parent)] == [0o600, 0o700]


def test_a_named_file_never_replaces_an_earlier_one(ladle, command):
    paths = [BadRows(ladle(*command, "--bad-rows-file", "it's/b.json").stderr).path for _ in "12"]
    assert paths == [ladle.folder / "it's" / name for name in ("b.json", "b-2.json")]
    assert BadRows(ladle(*command, "--bad-rows-file", "it's").stderr).path.name.startswith("t-")


def test_without_bad_rows_there_is_no_file(ladle, command):
    assert "aside" not in ladle(*command, "--where", "id = 1", "--bad-rows-file", "bad").stderr
    assert not (ladle.folder / "bad").exists()


def test_a_place_that_cannot_keep_the_rows_is_refused_before_any_work(ladle, command):
    ladle.write("t/old", "kept")
    (ladle.folder / "link").symlink_to(ladle.path("t"))
    (ladle.folder / "plain").touch()
    in_hive = ladle.path("/user/hive/warehouse/t/bad")
    for flags, words in [
        (["link/bad"], "would be taken for rows"),
        ([in_hive, "--hive-import"], "would be taken for rows"),
        (["/dev/null"], "no plain file"),
        (["plain/bad"], "cannot write in"),
    ]:
        assert words in ladle.fails(*command, "--bad-rows-file", *flags)
    assert ladle.text("t") == "kept"


def test_a_watermark_never_passes_rows_that_could_not_be_kept(ladle, command):
    command.remove("--delete-target-dir")
    ladle("job", "--create", "j", "--", *command, "--incremental", "append", "--check-column", "id")
    (ladle.home / "bad-rows").touch()

    assert "cannot create" in ladle.fails("job", "--exec", "j")

    assert not ladle.path("t").exists()
    (ladle.home / "bad-rows").unlink()
    assert BadRows(ladle("job", "--exec", "j").stderr).rows == [{"id": "2", "name": "b,c"}]
    assert "aside" not in ladle("job", "--exec", "j").stderr


def test_each_of_all_tables_has_a_file_of_its_own(ladle, command, sqlite):
    sqlite.execute("CREATE TABLE u AS SELECT * FROM t")
    flags = ["--max-bad-rows", 1, "--bad-rows-file", "bad/", "-m", 1]
    log = ladle("import-all-tables", *sqlite.flags(), *flags).stderr
    assert sorted(file.name[0] for file in (ladle.folder / "bad").iterdir()) == ["t", "u"]
    again = ladle.fails("import-all-tables", *sqlite.flags(), *flags, *BadRows(log).flags)
    assert "one table" in again


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('{"row": {"id": "2", "name": "b"}', "line 2: the line is not one JSON object"),
        ('{"row": {"id": "2"}}', "lacks the column name"),
        ('{"row": {"id": "2", "name": "b", "nome": 1}}', 'no column "nome"'),
        ('{"row": {"id": "2", "name": "b", "name": "c"}}', "twice"),
        (r'{"row": {"id": "2", "name": "\q"}}', "is not a string of JSON"),
        ('{"place": "somewhere"}', 'has no "row"'),
        (None, 'does not start with the line of "columns"'),
    ],
)
def test_a_slip_in_mending_is_named_and_loads_nothing(ladle, command, line, words):
    bad = BadRows(ladle(*command).stderr)
    bad.path.write_text(f"{bad.heading}\n{line}\n" if line else '{"row": {"id": 2, "name": "b"}}')
    assert words in ladle.fails(*command, *bad.flags)
    assert ladle.text("t") == "1,a\n"
