"""--hive-import and create-hive-table."""

import contextlib
import fcntl
import gzip
import hashlib
import random
import sqlite3

import pytest

IMPORT = ("--hive-import", "-m1")
PETS = ["1\tRex\t3", "2\tNULL\tNULL"]
DAY = ("--hive-partition-key", "day", "--hive-partition-value")
DEFINE = {"tool": "create-hive-table"}


def test_it_creates_a_table_with_real_nulls_and_adds_to_it(pets, hive):
    pets(*IMPORT)
    assert "INFO hive.HiveImport: Hive import complete." in pets.log
    assert "Wrote 2 row(s) to default.t, at ladle:/user/hive/warehouse/t" in pets.log
    assert hive("select id from t where name is null and age is null") == ["2"]
    pets(*IMPORT)
    text = b"1\x01Rex\x013\n2\x01\\N\x01\\N\n"
    assert hive.files("/") == {
        "user/hive/warehouse/t/part-m-00000": text,
        "user/hive/warehouse/t/part-m-00000_copy_1": text,
    }
    assert "already exists" in pets.fails(*IMPORT, "--create-hive-table")
    pets("--hive-import", "--hive-overwrite", "-z")
    assert sorted(hive.files("t")) == [f"part-m-0000{n}.gz" for n in range(4)]
    assert b"".join(gzip.decompress(data) for _, data in sorted(hive.files("t").items())) == text


@pytest.mark.parametrize(
    "flags",
    [
        ["--hive-table", "Shop.Pets"],
        ["--hive-database", "shop", "--hive-table", "pets"],
        ["--hive-table", "shop.pets", "--query", "SELECT * FROM t WHERE $CONDITIONS"],
    ],
)
def test_naming_the_table(pets, hive, flags):
    assert "Database does not exist: shop" in pets.fails(*IMPORT, *flags)
    hive("create database shop")
    pets(*IMPORT, *flags)
    assert hive("select * from shop.pets") == PETS


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--hive-table", "a.t", "--hive-database", "b"], "is not in the database b"),
        (["--hive-table", ""], "is a variable of the script unset?"),
        (["--hive-table", "a/b"], "is not a valid table name"),
        (["--query", "SELECT 1 WHERE $CONDITIONS"], "needs a --hive-table"),
        (["--hive-partition-key", "day"], "give both"),
        ([*DAY, ""], "the value of day is empty"),
        ([*DAY, "x" * 300], "255 bytes"),
        (["--hive-partition-key", "AGE", "--hive-partition-value", "1"], "cannot be a column"),
        (["--lines-terminated-by", ";"], "drop --lines-terminated-by"),
        (["--fields-terminated-by", "é"], "choose an ASCII character"),
        (["--map-column-hive", "nam=int"], "No column by the name nam"),
        (["--map-column-hive", "name=text"], 'Hive has no type "text"'),
        (["--map-column-hive", "name=int"], 'id = 1: column name: "Rex" is not a number'),
        (["--hcatalog-table", "t"], "cannot be used with --hcatalog-table"),
    ],
)
def test_a_mistake_creates_nothing(pets, flags, message):
    assert message in pets.fails(*IMPORT, *flags)


def test_all_tables_get_one_each(pets, hive, ladle):
    for number in range(6):
        pets.create("id INTEGER PRIMARY KEY", [(number,)], name=f"U{number}")
    command = ["import-all-tables", *pets.flags, "--hive-import"]
    assert "--hive-table" in ladle.fails(*command, "--hive-table", "x")
    ladle(*command, "--warehouse-dir", "/user/hive/warehouse")
    assert hive("show tables") == ["t", *(f"u{number}" for number in range(6))]
    assert hive("select * from t; select * from u5") == [*PETS, "5"]


def test_hives_flags_only_warn_without_it(pets, hive):
    assert pets.imported("--hive-table", "h") == ["1,Rex,3", "2,null,null"]
    assert "--hive-table has no effect without --hive-import" in pets.log
    assert hive("show tables") == []
    assert "needs --hive-import" in pets.fails("--external-table-dir", "/e")


@pytest.mark.parametrize(
    ("flags", "first_line"),
    [
        (["--fields-terminated-by", r"\t"], b"1\tRex\t3"),
        (["--lines-terminated-by", r"\n"], b"1,Rex,3"),
        (["--fields-terminated-by", "7"], b"17Rex73"),
        (["--enclosed-by", '"', "--fields-terminated-by", "e"], b"1eR\\exe3"),
    ],
)
def test_delimiters(pets, hive, flags, first_line):
    pets(*IMPORT, *flags)
    assert hive.files("t")["part-m-00000"].splitlines()[0] == first_line
    assert hive("select * from t") == PETS


@pytest.mark.parametrize(
    "flags", [[], ["--fields-terminated-by", ","], ["--mysql-delimiters"], ["--as-parquetfile"]]
)
def test_any_text_survives_the_table_and_an_export(mover, hive, flags):
    pieces = [*"\n\r\x01\x02,'\"\\nN é😀", r"\N", "null"]
    choose = random.Random(1)
    notes = [None, *("".join(choose.choices(pieces, k=choose.randrange(4))) for _ in range(400))]
    mover.create("id INTEGER PRIMARY KEY, note TEXT", enumerate(notes))
    mover("--hive-import", *flags)
    assert hive("select md5(note) from t order by id") == [
        "NULL" if note is None else hashlib.md5(note.encode()).hexdigest() for note in notes
    ]
    mover.execute("DELETE FROM t")
    hive.write("t/_SUCCESS", "")
    mover("--export-dir", "/user/hive/warehouse/t", tool="export")
    assert mover.table() == list(enumerate(notes))


@pytest.mark.parametrize(
    ("flag", "magic", "input_format"),
    [
        ("--as-avrodatafile", b"Obj", "AvroContainerInputFormat"),
        ("--as-sequencefile", b"SEQ", "SequenceFileInputFormat"),
        ("--as-orcfile", b"ORC", "OrcInputFormat"),
        ("--compression-codec=lzop", b"\x89LZ", "DeprecatedLzoTextInputFormat"),
    ],
)
def test_a_table_of_each_format(mover, hive, ladle, flag, magic, input_format):
    rows = [(1, "a\n\x01\\", 1.25, "2020-01-02 03:04:05.123456"), (2, None, None, None)]
    mover.create('id INTEGER PRIMARY KEY, "a note" TEXT, price DECIMAL(5,2), at DATETIME', rows)
    mover(*IMPORT, flag, "-z")
    assert [data[:3] for data in hive.files("t").values()] == [magic]
    assert input_format in "".join(hive("describe formatted t"))
    assert hive("select price, at from t") == ["1.25\t2020-01-02 03:04:05.123456", "NULL\tNULL"]
    mover.execute("DELETE FROM t")
    mover("--export-dir", "/user/hive/warehouse/t", tool="export")
    assert mover.table() == rows
    assert list(ladle.folder.glob("*.avsc")) == []


def test_the_flags_for_line_breaks(mover, hive):
    mover.create("id INT, note TEXT", [(1, "a\r\nb\x01c")])
    hive("create table t (id int, note string)")
    assert "or add --hive-drop-import-delims" in mover.fails(*IMPORT)
    mover(*IMPORT, "--hive-drop-import-delims")
    mover(*IMPORT, "--hive-delims-replacement", "_")
    assert hive("select note from t") == ["abc", "a__b_c"]


def test_a_null_marker_is_written_as_given(mover, hive):
    rows = [(1, None, None, None), (2, "a\\b\n", 5, "2020-01-02")]
    mover.create("id INT, note TEXT, n INT, day DATE", rows)
    markers = ["--null-string", "none", "--null-non-string", "?"]
    mover(*IMPORT, *markers)
    assert hive.files("t")["part-m-00000"].startswith(b"1\x01none\x01?\x01?\n")
    assert hive("select * from t where id = 1") == ["1\tnone\tNULL\t?"]
    mover.execute("DELETE FROM t")
    mover("--export-dir", "/user/hive/warehouse/t", *markers, tool="export")
    assert mover.table() == rows


@pytest.mark.parametrize(
    "storage",
    ["row format delimited fields terminated by '|' null defined as ''", "stored as parquet"],
)
def test_a_table_that_exists_governs(pets, hive, storage):
    hive(f"create table t (pet decimal(3,1), name varchar(3), age string) {storage}")
    pets(*IMPORT, "--fields-terminated-by", ",", "--null-string", r"\\N")
    assert hive("select * from t") == ["1.0\tRex\t3", "2.0\tNULL\tNULL"]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ("(id int, name string)", "but default.t has id, name;"),
        ("(id int, age string, name string)", "but default.t has id, age, name;"),
        ("(id int, name varchar(2), age int)", 'column name: "Rex" does not fit varchar(2)'),
        ("(id int, name array<string>, age int)", "no import can fill"),
        ("(id int, name string, age int) partitioned by (k int)", "is partitioned by k"),
    ],
)
def test_rows_that_do_not_suit_a_table_leave_its_old_ones(pets, hive, columns, message):
    hive(f"create table t {columns}")
    hive.write("t/old", "7\n")
    assert message in pets.fails(*IMPORT, "--hive-overwrite")


def test_partitions(pets, hive):
    pets(*IMPORT, *DAY, "a/b'")
    pets(*IMPORT, *DAY, "2")
    pets(*IMPORT, *DAY, "2", "--hive-overwrite", "--where", "id = 1")
    assert hive("select day, id from t order by 1, 2") == ["2\t1", "a/b'\t1", "a/b'\t2"]
    assert "not a partition key" in pets.fails(
        *IMPORT, "--hive-partition-key", "k", "--hive-partition-value", "1"
    )


def test_a_partition_keeps_its_own_place_and_its_keys_type(pets, hive):
    hive(
        "create table t (id int, name string, age int) partitioned by (day int);"
        "alter table t add partition (day=1) location '/elsewhere'"
    )
    pets(*IMPORT, *DAY, "01")
    assert list(hive.files("/")) == ["elsewhere/part-m-00000"]
    assert "does not fit the partition key day" in pets.fails(*IMPORT, *DAY, "x")


def test_the_target_directory(pets, hive, ladle):
    ladle.write("/way/old", "x")
    pets(*IMPORT, "--target-dir", "/way", "--delete-target-dir")
    assert not ladle.path("/way").exists()
    own = ["--warehouse-dir", "/user/hive/warehouse"]
    assert "already exists" in pets.fails(*IMPORT, *own)
    pets(*IMPORT, *own, "--delete-target-dir")
    pets(*IMPORT, "--hive-table", "u", "--target-dir", "/user/hive", "--delete-target-dir")
    assert hive("select * from t; select * from u") == PETS * 2


def test_an_external_table_outlives_its_definition(pets, hive):
    pets(*IMPORT, "--external-table-dir", "/data/pets", "--target-dir", "/data/pets")
    assert hive("select * from t; drop table t") == PETS
    assert list(hive.files("/")) == ["data/pets/part-m-00000"]


def test_hives_settings_count(pets, hive, ladle):
    ladle("import", "-Dhive.metastore.warehouse.dir=/w", *pets.command("import", *IMPORT)[1:])
    assert list(hive.files("/")) == ["w/t/part-m-00000"]
    other = ["import", "-Djavax.jdo.option.ConnectionURL=jdbc:sqlite:x"]
    assert "names a metastore" in ladle.fails(*other, *pets.command("import", *IMPORT)[1:])


MYSQL_COLUMNS = (
    "yes TINYINT(1), tiny TINYINT, octet TINYINT UNSIGNED, big BIGINT UNSIGNED, f FLOAT, "
    "price DECIMAL(19,2), wide DECIMAL(40,0), day DATE, at DATETIME(3), raw VARBINARY(9)"
)
WIDE = "1" * 40
MYSQL_ROW = (
    *(1, -5, 200, 2**64 - 1, 1.1, "12345678901234567.89", WIDE),
    *("2020-01-02", "2020-01-02 03:04:05", b"ab"),
)


@pytest.mark.parametrize(
    ("flags", "types", "times"),
    [
        ([], "tinyint int double decimal(19,2) string string", "2020-01-02\t2020-01-02 03:04:05.0"),
        (
            ["--as-parquetfile"],
            "int int float string bigint bigint",
            "1577923200000\t1577934245000",
        ),
        (
            ["--native-types"],
            "tinyint smallint float decimal(19,2) date timestamp",
            "2020-01-02\t2020-01-02 03:04:05",
        ),
    ],
)
def test_the_types_hold_every_value(mover_on, hive, flags, types, times):
    mysql = mover_on("mysql")
    mysql.create(MYSQL_COLUMNS, [MYSQL_ROW])
    mysql(*IMPORT, *flags)
    assert mysql.types() == (
        "yes boolean, tiny {}, octet {}, big decimal(20,0), f {}, price {}, wide string, day {}, "
        "at {}, raw binary"
    ).format(*types.split())
    assert hive("select * from t") == [
        f"true\t-5\t200\t{2**64 - 1}\t1.1\t12345678901234567.89\t{WIDE}\t{times}\tab"
    ]


def test_mapped_types(mover_on, hive):
    mysql = mover_on("mysql")
    mysql.create("yes TINYINT(1), a DOUBLE, b DOUBLE, raw BLOB", [(2, 1.5, 2.5, b"\xff\n")])
    assert "is neither true (1) nor false (0)" in mysql.fails(*IMPORT)
    mysql(*IMPORT, "--map-column-hive", "yes=INT,A=DECIMAL(5, 2),b=decimal(4%2C1),raw=string")
    assert hive("select * from t") == ["2\t1.50\t2.5\tff 0a"]


def test_a_number_that_hive_would_read_as_null_is_refused(mover_on, hive):
    postgres = mover_on("postgres")
    postgres.create("n NUMERIC(5,2), free NUMERIC", [("NaN", "1e-50")])
    assert 'column n: "NaN"' in postgres.fails(*IMPORT)
    postgres(*IMPORT, "--map-column-java", "n=String")
    assert hive("select * from t") == [f"NaN\t0.{'0' * 49}1"]


def test_a_dry_run_and_a_check_change_nothing(pets, hive, ladle):
    plan = ladle(*pets.command("import", *IMPORT, *DAY, "1", "--dry-run")).stdout
    assert 'warehouse/t, partition day = "1": it is created' in plan
    assert hive("show tables") == []
    hive("create table t (id int, name varchar(2)) partitioned by (age int)")
    checked = ladle.run(*pets.command("import", "--hcatalog-table", "t", "--check"))
    assert (checked.returncode, "does not fit varchar(2)" in checked.stdout) == (1, True)
    assert (hive("show partitions t"), hive.files("/"), hive.staged()) == ([], {}, [])


def test_a_kill_before_the_commit_leaves_no_table(pets, hive, ladle):
    hive("create database shop")
    with (ladle.home / "locks/commit").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_SH)
        process = ladle.start(*pets.command("import", *IMPORT))
        hive.wait_until(hive.staged, process)
        process.kill()
        process.communicate()
    assert (hive("show tables"), hive.files("/"), hive.staged()) == ([], {}, [])


def test_a_kill_between_the_files_and_the_catalog_gives_the_whole_table(pets, hive, ladle):
    hive("create database shop")
    with contextlib.closing(sqlite3.connect(ladle.home / "ladle.db")) as store:
        store.execute(
            "CREATE TRIGGER stall BEFORE INSERT ON hive_tables BEGIN "
            "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) "
            "SELECT max(n) FROM r; END"
        )
        process = ladle.start(*pets.command("import", *IMPORT, *DAY, "1"))
        hive.wait_until((hive.root / "t/day=1").exists, process)
        process.kill()
        process.communicate()
        store.execute("DROP TRIGGER stall")
    assert hive("select id, name, age from t where day = 1") == PETS


@pytest.mark.parametrize("path", [r"c:\new", r"c:\New", "c:\\"])
def test_an_imported_table_is_not_loaded_with_bare_backslashes(mover, hive, ladle, path):
    mover.create("id INTEGER PRIMARY KEY, path TEXT", [(1, "a")])
    mover("--hive-import")
    ladle.write("null", "2\x01\\N\n")
    hive("load data inpath 'null' into table t")
    ladle.write("bare", f"3\x01{path}")
    assert (
        "take for an escape"
        in ladle.run("hive", "-e", "load data inpath 'bare' into table t").stderr
    )
    assert hive("select id, path is null from t order by id") == ["1\tfalse", "2\ttrue"]


def test_create_hive_table_suits_the_files_of_a_plain_import(mover, hive):
    mover.create("id INTEGER PRIMARY KEY, path TEXT, raw BLOB", [(1, r"c:\new", b"\x00")])
    mover("--fields-terminated-by", ",", "--hive-partition-key", "day", **DEFINE)
    assert mover.types() == "id bigint, path string, raw string, day string"
    assert (hive.files("/"), hive("show partitions t")) == ({}, [])
    mover()
    hive("load data inpath 't' into table t partition (day='1')")
    mover("--map-column-hive", "id=string", **DEFINE)
    assert hive("select id + 1, path, raw from t") == ["2\tc:\\new\t00"]
    assert "already exists" in mover.fails("--create-hive-table", **DEFINE)
    assert "none" in mover.fails("--table", "none", **DEFINE)


@pytest.mark.parametrize(
    "flags", [["--mysql-delimiters"], ["--optionally-enclosed-by", '"'], ["--enclosed-by", '"']]
)
def test_the_flags_of_an_import_export_its_table_unchanged(mover, flags):
    rows = [(1, "a\\b"), (2, '"q"'), (3, "x\ny"), (4, None)]
    mover.create("id INTEGER PRIMARY KEY, note TEXT", rows)
    mover("--hive-import", *flags)
    mover.execute("DELETE FROM t")
    mover("--export-dir", "/user/hive/warehouse/t", *flags, tool="export")
    assert mover.rows("SELECT * FROM t ORDER BY id") == rows


def test_a_plain_import_gets_the_escapes_of_a_table_like_an_imported_one(mover, hive):
    mover.create("id INTEGER PRIMARY KEY, note TEXT", [(1, "a\\b"), (2, None)])
    mover("--hive-import", "--fields-terminated-by", ",")
    hive("create table u like t")
    mover("--target-dir", "/user/hive/warehouse/u", "--delete-target-dir")
    assert hive("select * from u order by id") == ["1\ta\\b", "2\tNULL"]


def test_the_history_names_the_table_that_takes_its_sources_name(pets, ladle):
    pets("--hive-import")
    names, run = (line.split("\t") for line in ladle("history").stdout.splitlines())
    assert run[names.index("target")] == "t"
