"""Nothing lands outside its target, or in a file that readers pass over."""

import csv
import io
import os

import pytest
from proofs.names.odd_names import (
    accepts,
    all_names,
    create_table,
    draw_names,
    for_each,
    hive_string,
    quoted,
    unlike,
)

# Deep enough that no name could climb out of the scratch folder, even if it were let.
DEEP = "1/2/3/4"


def is_file_name(name):
    return "/" not in name and name not in (".", "..") and len(name.encode()) < 200


def names_for(folder, names):
    """Those that its file system can hold."""
    is_hdfs = "hdfs" in folder.url.partition(":")[0]
    return [name for name in names if is_file_name(name) and not (is_hdfs and ":" in name)]


def rows_under(folder, top):
    """Each file's text, of those that a reader of `top` at any depth would read."""
    outside = [file for file in folder.files() if not file.startswith(f"{top}/")]
    assert outside == []
    return [folder.read(f"{top}/{file}").decode() for file in folder.files(top)]


def test_a_tables_name_keeps_to_its_directory(ladle, sqlite, anywhere):
    names = [name for name in draw_names(6, 6, 30) if create_table(sqlite, name, "id", [(7, "x")])]
    ladle.run("import-all-tables", *sqlite.flags(), "-m1", "--warehouse-dir", anywhere / DEEP)
    written = rows_under(anywhere, DEEP).count("7,x\n")
    parents = {os.path.dirname(file) for file in anywhere.files(DEEP)}
    assert parents == set(names_for(anywhere, names))
    assert written == len(parents)


def test_one_table_keeps_to_its_directory_too(ladle, sqlite, folder_on):
    folder = folder_on("file")
    out = ["--outdir", folder.path / DEEP, "--bindir", folder.path / DEEP]

    def check(name):
        if not create_table(sqlite, name, "id"):
            return
        folder.write(f"{DEEP}/other/rows", "kept")
        flags = [*sqlite.flags(), f"--table={name}", *out]
        accepts(
            ladle,
            "import",
            *flags,
            "--warehouse-dir",
            folder / DEEP,
            "--delete-target-dir",
            "--as-avrodatafile",
        )
        accepts(ladle, "codegen", *flags, "--hive-import")
        assert [file for file in folder.files() if not file.startswith(DEEP)] == []
        assert folder.files(f"{DEEP}/other") == ["rows"]

    for_each(draw_names(7), check)


def test_copy_gives_each_table_a_directory_that_readers_find(ladle, sqlite, folder_on):
    folder = folder_on("file")
    names = [
        name
        for name in unlike(draw_names(8, 12, 60))
        if create_table(sqlite, name, "id", [(7, "x")])
    ]
    log = ladle.run("copy", sqlite.side, folder / DEEP, "--table", "*", "--format", "csv").stderr
    written = rows_under(folder, DEEP).count("id,v\n7,x\n")
    parents = {os.path.dirname(file) for file in folder.files(DEEP)}
    assert len(parents) == written > len(names) / 2, log
    assert parents <= set(names)
    for_each(parents, lambda name: ladle("copy", folder / f"{DEEP}/{name}", "-"))


def test_files_are_put_listed_read_and_fetched(ladle, anywhere):
    names = names_for(anywhere, all_names())
    (ladle.folder / "in").mkdir()
    for name in names:
        (ladle.folder / "in" / name).write_bytes(name.encode())
    ladle("fs", "-put", "in", anywhere / "put")
    ladle("fs", "-cp", anywhere / "put", anywhere / "copied")
    ladle("fs", "-mv", anywhere / "copied", anywhere / "moved")
    ladle("fs", "-rm", "-r", anywhere / "put")
    assert anywhere.files() == sorted(f"moved/{name}" for name in names)
    ladle("fs", "-get", anywhere / "moved", "out")
    fetched = {file.name: file.read_bytes().decode() for file in (ladle.folder / "out").iterdir()}
    assert fetched == {name: name for name in names}


def test_a_directory_is_written_and_read_by_its_name(ladle, sqlite, anywhere):
    create_table(sqlite, "t", "id")
    anywhere.write("sibling/rows", "9,z\n")

    def check(name):
        flags = [*sqlite.flags(), "--table", "t"]
        if accepts(ladle, "import", *flags, "-m1", "--target-dir", anywhere / name):
            assert anywhere.text(name) == "1,a\n2,b\n"
            sqlite.execute("DELETE FROM t")
            ladle("export", *flags, "--export-dir", anywhere / name)
            assert sqlite.rows("SELECT * FROM t") == [(1, "a"), (2, "b")]
        else:
            assert ":" in name

    names = [name for name in draw_names(9) if is_file_name(name)]
    for_each(names if anywhere.url.startswith("file") else names[::3], check)


@pytest.mark.parametrize("name", ["_x", ".x", "../x", "a/b", "", "a b*"])
def test_a_base_name_hides_no_rows(ladle, sqlite, name):
    create_table(sqlite, "t", "id")
    flags = [f"-Dmapreduce.output.basename={name}", *sqlite.flags(), "--table", "t", "-m1"]
    if accepts(ladle, "import", *flags):
        assert ladle.text("t") == "1,a\n2,b\n"
    assert [file.name for file in ladle.path("").iterdir()] in ([], ["t"])


def test_a_file_is_loaded_where_queries_see_it(ladle):
    (ladle.folder / "in").mkdir()

    def check(name):
        (ladle.folder / "in" / name).write_text("7\n")
        load = f"load data local inpath {hive_string(f'in/{name}')} overwrite into table t"
        if accepts(ladle, "hive", "-e", f"create table if not exists t (id int); {load}"):
            seen = ladle.run("hive", "-S", "-e", "select * from t")
            assert seen.stdout == "7\n" or seen.returncode != 0
        (ladle.folder / "in" / name).unlink()

    for_each([*filter(is_file_name, draw_names(10)), "_x", "x.lzo.index"], check)


def test_copy_partitions_by_any_key_and_value(ladle, sqlite, anywhere):
    values = [name for name in all_names() if len(name.encode()) < 80]
    key = "a'b\"c/../d=%41*é"
    sqlite.execute(f"CREATE TABLE t (id INT, {quoted(sqlite, key)} TEXT)")
    sqlite.insert("t", list(enumerate(values)))
    table = ["--table", "t"]
    ladle("copy", sqlite.side, anywhere / DEEP, *table, "--format", "csv", "--partition-by", key)
    assert len(rows_under(anywhere, DEEP)) == len(values) + 1
    ladle("copy", anywhere / DEEP, "back.csv")
    text = (ladle.folder / "back.csv").read_bytes().decode()
    header, *rows = csv.reader(io.StringIO(text, newline=""))
    assert (header, {int(n): value for n, value in rows}) == (["id", key], dict(enumerate(values)))
