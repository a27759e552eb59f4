"""--evolve, for the tables of the embedded catalog."""

import pytest

STORAGES = [
    "stored as textfile",
    "stored as sequencefile",
    "stored as rcfile",
    "stored as avro",
    "stored as parquet",
    "stored as orc",
    "row format serde 'org.apache.hive.hcatalog.data.JsonSerDe'",
]
MERGING = ["--hive-import", "--incremental", "lastmodified", "--check-column", "seen"]


def reshape(mover, columns, rows):
    mover.database.execute("DROP TABLE IF EXISTS t", f"CREATE TABLE t ({columns})")
    mover.database.insert("t", rows)


def gain(mover):
    reshape(mover, "id INTEGER PRIMARY KEY, Note TEXT, name TEXT, age INT", [(3, "new", "Bo", 5)])


@pytest.mark.parametrize("storage", STORAGES)
def test_a_column_gained_in_the_middle_is_null_in_the_older_rows(pets, hive, storage):
    hive(f"create table t (id int, name string, age int) partitioned by (p string) {storage}")
    into = ["--hive-import", "-m", "1", "--hive-partition-key", "p", "--hive-partition-value"]
    pets(*into, "a", "--where", "id = 1")
    pets(*into, "b", "--where", "id = 2")
    gain(pets)

    pets(*into, "b", "--evolve")
    assert "default.t gained the column note" in pets.log
    pets(*into, "c", "--evolve")

    assert "gained" not in pets.log
    rows = [(1, "Rex", 3, None, "a"), (2, None, None, None, "b")]
    rows += [(3, "Bo", 5, "new", p) for p in "bc"]
    lines = ["\t".join("NULL" if value is None else str(value) for value in row) for row in rows]
    assert hive("select * from t order by id, p") == lines
    pets.database.execute("CREATE TABLE back (id INT, name TEXT, age INT, note TEXT, p TEXT)")
    pets("--table", "back", "--hcatalog-table", "t", tool="export")
    assert pets.database.rows("SELECT * FROM back ORDER BY id, p") == rows


@pytest.mark.parametrize("route", [["--hive-import"], ["--hcatalog-table", "t"]])
def test_without_the_flag_the_difference_is_shown(pets, hive, route):
    pets("--hive-import")
    gain(pets)
    assert "(added: note string); --evolve adds" in pets.fails(*route)
    alter = pets.ladle(*pets.command("import", *route, "--evolve", "--dry-run")).stdout
    assert "ALTER TABLE `default`.`t` ADD COLUMNS (`note` string)\n" in alter
    assert pets.types() == "id bigint, name string, age bigint"


def test_a_lost_or_renamed_column_is_never_guessed_at(pets):
    pets("--hive-import")
    reshape(pets, "id INTEGER PRIMARY KEY, title TEXT, age TEXT", [(3, "Bo", "5")])
    difference = "added: title string; missing: name string; retyped: age from bigint to string"
    for route in (["--hive-import"], ["--hcatalog-table", "t"]):
        assert difference in pets.fails(*route, "--evolve")
    assert "missing: name" in pets.fails("--hive-import", "--evolve", "--columns", "id,age")
    pets("--hive-import")  # By position, as in Sqoop.


def test_a_failed_import_adds_no_column(pets):
    pets("--hive-import")
    reshape(pets, "id INTEGER PRIMARY KEY, name TEXT, age INT, n INT", [(3, "Bo", 5, "x")])
    assert "column n" in pets.fails("--hive-import", "--evolve")


@pytest.mark.parametrize("layout", ["--as-textfile", "--as-parquetfile", "--as-avrodatafile"])
def test_a_merge_gives_the_older_rows_null(mover, hive, layout):
    seen = "2020-01-01 00:00:00"
    reshape(mover, "id INTEGER PRIMARY KEY, seen DATETIME", [(1, seen), (2, seen)])
    mover(*MERGING, "--merge-key", "id", layout)
    columns = 'id INTEGER PRIMARY KEY, "a note" TEXT, seen DATETIME'
    reshape(mover, columns, [(3, "three", seen)])
    mover(*MERGING, "--append", layout, "--evolve")
    reshape(mover, f"n INT, {columns}", [(7, 2, "two", seen)])

    mover(*MERGING, "--merge-key", "id", layout, "--evolve")

    rows = [line.split("\t") for line in hive("select * from t order by id")]
    assert [row[2:] for row in rows] == [["NULL", "NULL"], ["two", "7"], ["three", "NULL"]]


def test_a_cut_line_of_an_evolved_table_is_still_refused(pets, hive):
    pets("--hive-import")
    gain(pets)
    pets("--hive-import", "--evolve")
    hive.write("t/more", "4\1a\1\\N\1x\n5\1b\1\\N\1y\n6\1c\1\\N\n")
    assert "more line 3" in hive.ladle.fails("copy", "hive:", "out.csv", "--table", "t")


def test_copy_adds_the_new_columns_of_a_file(hive, ladle):
    hive("create table t (id int, name string) stored as orc; insert into t values (1, 'a')")
    (ladle.folder / "in.csv").write_text("born,id,name\n2020-01-31,1,b\n")
    ladle("copy", "in.csv", "hive:", "--table=t", "--mode=upsert", "--key=id", "--evolve")
    assert hive("select *, year(born) from t") == ["1\tb\t2020-01-31\t2020"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("alter table t change age age string", "the partition p=a"),
        (
            "alter table t set serdeproperties ('serialization.last.column.takes.rest'='true')",
            "rest",
        ),
    ],
)
def test_a_table_whose_old_rows_would_change_is_refused(pets, hive, change, words):
    table = "create table t (id int, name string, age int) partitioned by (p string)"
    hive(f"{table}; alter table t add partition (p='a'); {change}")
    gain(pets)
    into = ["--hive-import", "--hive-partition-key", "p", "--hive-partition-value", "b"]
    assert words in pets.fails(*into, "--evolve")


def test_a_directory_has_no_columns_to_add(pets):
    assert "only a directory" in pets.fails("--evolve")
