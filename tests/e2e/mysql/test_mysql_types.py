import random
import struct

import pyarrow.parquet
import pytest

TABS = ["--fields-terminated-by", "\\t", "-m", "1"]
WIDE = "9" * 35 + "." + "9" * 30

# A type, a value in SQL, and its text. That is what real Sqoop 1.4.7 writes with Connector/J 8,
# except where a comment says otherwise.
VALUES = [
    ("TINYINT", "-128", "-128"),
    ("TINYINT UNSIGNED", "255", "255"),
    ("TINYINT(1)", "1", "true"),
    ("TINYINT(1) UNSIGNED", "2", "2"),
    ("SMALLINT UNSIGNED", "65535", "65535"),
    ("MEDIUMINT", "-8388608", "-8388608"),
    ("MEDIUMINT UNSIGNED", "16777215", "16777215"),
    ("INT UNSIGNED", "4294967295", "4294967295"),
    ("INT(5) ZEROFILL", "42", "42"),
    ("BIGINT", "-9223372036854775808", "-9223372036854775808"),
    ("BIGINT UNSIGNED", "9007199254740993", "9007199254740993"),
    ("BIT(1)", "0", "false"),
    ("BIT(8)", "1", "true"),
    ("DECIMAL(10,2)", "12.5", "12.50"),
    ("DECIMAL(30,10)", "-0.0000001", "-0.0000001000"),
    ("DECIMAL(6,2) ZEROFILL", "1.5", "1.50"),
    ("DECIMAL(65,30)", WIDE, WIDE),
    ("FLOAT", "0.0001", "1.0E-4"),
    ("FLOAT", "1.2345678", "1.2345678"),  # Sqoop has only six digits of these two.
    ("FLOAT", "3.4028234e38", "3.4028235E38"),
    ("FLOAT(7,2)", "1.5", "1.5"),
    ("DOUBLE", "1e7", "1.0E7"),
    ("DOUBLE(10,2)", "1.14", "1.14"),
    ("YEAR", "2020", "2020"),
    ("YEAR", "0", "0"),
    ("DATE", "'0001-01-01'", "0001-01-01"),
    ("DATE", "'1582-10-10'", "1582-10-10"),  # Sqoop fails.
    ("DATETIME", "'2021-03-14 02:30:00'", "2021-03-14 02:30:00.0"),
    ("DATETIME(6)", "'9999-12-31 23:59:59.12'", "9999-12-31 23:59:59.12"),
    ("TIMESTAMP(3) NULL", "'2020-01-02 03:04:05.678'", "2020-01-02 03:04:05.678"),
    ("TIME", "'00:00:00'", "00:00:00"),
    ("TIME", "'-838:59:59'", "-838:59:59"),  # Sqoop fails.
    ("TIME(3)", "'-00:00:00.678'", "-00:00:00.678"),  # Sqoop drops the fraction.
    ("CHAR(5)", "'a '", "a"),
    ("VARCHAR(9)", "''", ""),
    ("VARCHAR(9)", "'NULL'", "NULL"),
    ("TEXT", "'é中😀\\\\'", "é中😀\\"),
    ("TEXT CHARSET latin1", "'é€'", "é€"),
    ("VARCHAR(9) CHARSET gbk", "'中乗'", "中乗"),  # The last byte is a backslash's.
    ("VARCHAR(9) CHARSET utf16", "'a😀'", "a😀"),
    ("ENUM('x','2','é')", "'é'", "é"),
    ("ENUM('2','1')", "'1'", "1"),
    ("SET('x','y')", "'x,y'", "x,y"),
    ("JSON", """'{"a": [1, 2.5], "b": "é"}'""", '{"a": [1, 2.5], "b": "é"}'),
    ("BINARY(3)", "x'0a'", "0a 00 00"),
    ("VARBINARY(9)", "x''", ""),
    ("BLOB", "x'005c4e09ff'", "00 5c 4e 09 ff"),
    ("GEOMETRY", "POINT(0, 2)", "00 00 00 00 01 01 00 00 00" + " 00" * 15 + " 40"),
]


def create_every_type(database):
    columns = ", ".join(f"c{i} {declared}" for i, (declared, _, _) in enumerate(VALUES))
    database.execute(
        f"CREATE TABLE t (id INT PRIMARY KEY, {columns})",
        f"INSERT INTO t VALUES (1, {', '.join(value for _, value, _ in VALUES)})",
        "INSERT INTO t (id) VALUES (2)",
        "CREATE TABLE copy LIKE t",
    )


def exact_rows(database, table):
    columns = [f"c{i} + 0e0" if v[0] == "FLOAT" else f"c{i}" for i, v in enumerate(VALUES)]
    return database.rows(f"SELECT {', '.join(columns)} FROM {table} ORDER BY id")


@pytest.mark.parametrize(
    "what", [["--table", "t"], ["--query", "SELECT * FROM t WHERE $CONDITIONS ORDER BY id"]]
)
def test_every_type_is_written_as_sqoop_writes_it(ladle, mysql, what):
    create_every_type(mysql)
    flags = mysql.flags("serverTimezone=GMT%2B8")
    ladle("import", *flags, *what, "--target-dir", "t", *TABS, env={"TZ": "America/New_York"})
    assert [line.split("\t") for line in ladle.text("t").splitlines()] == [
        ["1", *(text for _, _, text in VALUES)],
        ["2", *["null"] * len(VALUES)],
    ]


# Parquet has only times of day.
DURATIONS = [f"c{i}=String" for i, value in enumerate(VALUES) if value[1].startswith("'-")]
PARQUET = ["--as-parquetfile", "--native-types", "--map-column-java", ",".join(DURATIONS)]


@pytest.mark.parametrize("form", [TABS, PARQUET], ids=["text", "parquet"])
def test_every_type_comes_back_the_same(ladle, target, form):
    create_every_type(target)
    ladle("import", *target.flags(), "--table", "t", *form)
    delimiters = TABS if form == TABS else []
    ladle("export", *target.flags(), "--table", "copy", "--export-dir", "t", *delimiters)
    assert exact_rows(target, "copy") == exact_rows(target, "t")


@pytest.mark.parametrize("rights", ["ALL", "SELECT, INSERT, UPDATE"])
@pytest.mark.parametrize("mode", ["updateonly", "allowinsert"])
def test_every_type_survives_an_update(ladle, mysql, user_of, rights, mode):
    create_every_type(mysql)
    mysql.execute("ALTER TABLE copy ADD UNIQUE (c0)", "INSERT INTO copy (id) VALUES (1), (2)")
    ladle("import", *mysql.flags(), "--table", "t", *TABS)
    update = ["--update-key", "id", "--update-mode", mode]
    ladle("export", *user_of(mysql, rights), "--table", "copy", "--export-dir", "t", *update, *TABS)
    assert exact_rows(mysql, "copy") == exact_rows(mysql, "t")


@pytest.mark.parametrize("other", ["TEXT", "BLOB"])
@pytest.mark.parametrize("charset", ["utf8mb4", "gb18030"])
def test_any_text_comes_back_the_same(ladle, target, charset, other):
    generator = random.Random(2)
    pieces = ["\\", "N", "\t", "\n", "\r", "\0", "\x1a", '"', "'", " ", "NULL", "é", "乗", "😀"]
    texts = ["".join(generator.choices(pieces, k=generator.randrange(5))) for _ in range(2000)]
    texts = ["\ufeffa", None, *texts]
    # MariaDB has no gb18030.
    charset = "utf16" if (target.kind, charset) == ("mariadb", "gb18030") else charset
    target.execute(
        f"CREATE TABLE t (s TEXT CHARSET {charset}, b {other}, id INT PRIMARY KEY)",
        "CREATE TABLE copy LIKE t",
    )
    target.insert("t", [(text, text, n) for n, text in enumerate(texts)])
    ladle("import", *target.flags(), "--table", "t", "--as-parquetfile", "-m", 1)
    ladle("export", *target.flags(), "--table", "copy", "--export-dir", "t")
    assert target.rows("SELECT * FROM copy") == target.rows("SELECT * FROM t")


def test_a_float_keeps_every_bit(ladle, mysql):
    generator = random.Random(1)
    bits = [struct.pack("<I", generator.randrange(0x00800000, 0x7F800000)) for _ in range(500)]
    floats = [struct.unpack("<f", one)[0] for one in bits]
    mysql.execute("CREATE TABLE t (id INT PRIMARY KEY, f FLOAT)")
    mysql.insert("t", list(enumerate(floats)))
    query = "SELECT f, f FROM t WHERE $CONDITIONS ORDER BY id DESC"
    ladle("import", *mysql.flags(), "--query", query, "--target-dir", "t", "-m", 1)
    read = [struct.pack("<f", float(line.split(",")[1])) for line in ladle.text("t").split()]
    assert read == bits[::-1]


def test_computed_columns_have_their_values(ladle, mysql):
    mysql.execute(
        "CREATE TABLE t (g TINYINT, n INT, d DOUBLE(10,2), b BIT(1), s VARCHAR(5), day DATE)",
        "INSERT INTO t VALUES (1, 2, 1.14, 1, 'é', '2020-01-02'), (1, 5, 2.2, 0, 'b', NULL)",
    )
    query = (
        "SELECT g, COUNT(*), SUM(n), AVG(n), SUM(d), MAX(b), NULL, g > 0, MIN(day), "
        "YEAR(MIN(day)), GROUP_CONCAT(s ORDER BY n SEPARATOR '+'), IF(g, 1.5, 2.25), 1 / 3, "
        "-g * 1000, 1e0 / 3 FROM t WHERE $CONDITIONS GROUP BY g ORDER BY 2"
    )
    ladle("import", *mysql.flags(), "--query", query, "--target-dir", "t", "-m", 1)
    assert ladle.text("t") == (
        "1,2,7,3.5000,3.34,true,null,1,2020-01-02,2020,é+b,1.50,0.3333,-1000,0.3333333333333333\n"
    )


def test_a_computed_bit_field_is_not_guessed(ladle, mysql):
    mysql.execute("CREATE TABLE t (b BIT(8))", "INSERT INTO t VALUES (1)")
    query = ["--query", "SELECT IFNULL(b, b) FROM t WHERE $CONDITIONS", "--target-dir", "t"]
    assert "CAST(... AS UNSIGNED)" in ladle.fails("import", *mysql.flags(), *query, "-m", 1)


@pytest.mark.parametrize(
    ("declared", "number"), [("TINYINT(1)", 2), ("TINYINT(1)", -2), ("BIT(8)", 48)]
)
def test_a_number_is_not_taken_for_a_boolean(ladle, mysql, declared, number):
    mysql.execute(f"CREATE TABLE t (id INT PRIMARY KEY, c {declared})")
    mysql.execute(f"INSERT INTO t VALUES (1, 0), (7, {number})")
    command = ["import", *mysql.flags(), "--table", "t", "-m", 1]
    error = ladle.fails(*command)
    assert "id = 7" in error
    assert "--map-column-java c=Integer" in error
    ladle(*command, "--map-column-java", "c=Integer")
    assert ladle.text("t") == f"1,0\n7,{number}\n"


def test_tinyint1_can_be_a_number_throughout(ladle, mysql):
    mysql.execute("CREATE TABLE t (c TINYINT(1))", "INSERT INTO t VALUES (1), (-2)")
    ladle("import", *mysql.flags("tinyInt1isBit=false"), "--table", "t", "-m", 1)
    assert ladle.text("t") == "1\n-2\n"


def test_the_largest_unsigned_integer_is_exact_or_refused(ladle, mysql):
    mysql.execute("CREATE TABLE t (c BIGINT UNSIGNED)", f"INSERT INTO t VALUES ({2**64 - 1})")
    command = ["import", *mysql.flags(), "--table", "t", "-m", 1, "--delete-target-dir"]
    ladle(*command)
    assert ladle.text("t") == f"{2**64 - 1}\n"
    assert "column c" in ladle.fails(*command, "--as-parquetfile")
    ladle(*command, "--as-parquetfile", "--native-types")
    assert pyarrow.parquet.read_table(ladle.data_files("t")[0])["c"].to_pylist() == [2**64 - 1]


@pytest.mark.parametrize("form", ["avrodata", "sequence", "orc", "parquet"])
def test_unsigned_integers_never_pass_through_a_double(ladle, database_on, form):
    mysql = database_on("mysql")
    rows = [(2**53 + 1,), (2**64 - 1,)]
    mysql.execute("CREATE TABLE t (c BIGINT UNSIGNED)")
    mysql.insert("t", rows)
    table = [*mysql.flags(), "--table", "t", "-m", 1]
    command = ["import", *table, f"--as-{form}file"]
    if form != "orc":
        assert f'column c: "{2**64 - 1}"' in ladle.fails(*command)
    ladle(*command, "--map-column-java", "c=java.math.BigDecimal")
    ladle(*command, "--hive-import")
    assert ladle("hive", "-e", "select * from t").stdout == "".join(f"{c}\n" for (c,) in rows)
    mysql.execute("DELETE FROM t")
    ladle("export", *table, "--export-dir", "t")
    assert mysql.rows("SELECT * FROM t ORDER BY c") == rows


def test_zero_dates_are_null_and_counted(ladle, mysql):
    mysql.execute(
        "SET sql_mode = ''",
        "CREATE TABLE t (d DATE NOT NULL, s TIMESTAMP NOT NULL DEFAULT 0, t TIME, u TIME)",
        "INSERT INTO t VALUES (0, 0, 0, '-838:59:59')",
    )
    table = ["--table", "t", "-m", 1, "--delete-target-dir"]
    assert "zero dates read as NULL: 1" in ladle("import", *mysql.flags(), *table).stderr
    assert ladle.text("t") == "null,null,00:00:00,-838:59:59\n"
    for form in ([], ["--native-types"]):
        ladle("import", *mysql.flags(), *table, "--columns", "d,s,t", "--as-parquetfile", *form)
        assert pyarrow.parquet.read_table(ladle.data_files("t")[0])["d"].to_pylist() == [None]
    refusing = mysql.flags("zeroDateTimeBehavior=exception")
    assert "is a zero date" in ladle.fails("import", *refusing, *table)


def test_a_partly_zero_date_is_refused_unless_read_as_text(ladle, mysql):
    mysql.execute(
        "SET sql_mode = ''",
        "CREATE TABLE t (d DATE, s DATETIME(3), z INT(5) ZEROFILL)",
        "INSERT INTO t VALUES ('2020-00-00', '0000-00-00', 42)",
    )
    command = ["import", *mysql.flags(), "--table", "t", "-m", 1]
    error = ladle.fails(*command)
    assert "2020-00-00" in error
    assert "--map-column-java d=String" in error
    ladle(*command, "--map-column-java", "d=String,s=String,z=String")
    assert ladle.text("t") == "2020-00-00,0000-00-00 00:00:00.000,00042\n"


def test_invisible_columns_are_read(ladle, mysql):
    mysql.needs("INVISIBLE", mysql=(8,))
    mysql.execute("CREATE TABLE t (a INT INVISIBLE, b INT)", "INSERT INTO t (a, b) VALUES (1, 2)")
    ladle("import", *mysql.flags(), "--table", "t", "-m", 1)
    assert ladle.text("t") == "1,2\n"


def test_every_character_set_reads_as_the_server_converts_it(ladle, mysql):
    sets = [row[0] for row in mysql.rows("SHOW CHARACTER SET") if row[0] != "binary"]
    sample = "".join(map(chr, [*range(0x20, 0x500), *range(0x500, 0xD800, 23), 0x301C, 0x1F600]))
    mysql.execute(
        "SET sql_mode = ''",
        f"CREATE TABLE t ({', '.join(f'c_{name} TEXT CHARSET {name}' for name in sets)})",
    )
    mysql.insert("t", [[sample] * len(sets)])
    ladle("import", *mysql.flags(), "--table", "t", *TABS)
    read = ladle.text("t").removesuffix("\n").split("\t")
    expected = mysql.rows("SELECT * FROM t")[0]
    assert [name for name, a, b in zip(sets, read, expected, strict=True) if a != b] == []


def test_a_collation_newer_than_the_library_is_read(ladle, database_on):
    mysql = database_on("mysql")
    mysql.needs("this collation", mysql=(8,))
    mysql.execute("CREATE TABLE t (c TEXT COLLATE utf8mb4_bg_0900_ai_ci) SELECT 'я' AS c")
    ladle("import", *mysql.flags(), "--table", "t", "-m", 1)
    assert ladle.text("t") == "я\n"


def test_a_character_with_no_unicode_form_is_refused(ladle, mysql):
    mysql.execute(
        "CREATE TABLE t (c TEXT CHARSET gbk, id INT PRIMARY KEY)",
        "INSERT INTO t VALUES ('a', 1), (x'AAA162', 2)",
    )
    command = ["import", *mysql.flags(), "--table", "t", "-m", 1]
    error = ladle.fails(*command)
    assert "id = 2" in error
    assert "is not valid gbk text" in error
    ladle(*command, "--allow", "invalid-text")
    assert ladle.text("t") == "a,1\n\ufffdb,2\n"


def test_types_of_mariadb_alone_come_back_the_same(ladle, database_on):
    mariadb = database_on("mariadb")
    line = "123e4567-e89b-12d3-a456-426655440000,2001:db8::1,ff,é\n"
    mariadb.execute(
        "CREATE TABLE t (u UUID, a INET6, b BLOB, c TEXT COLLATE utf8mb4_uca1400_ai_ci)"
    )
    ladle.write("in/part", line)
    flags = ["--connect", mariadb.url.replace("mysql", "mariadb"), *mariadb.flags()[2:]]
    ladle("export", *flags, "--table", "t", "--export-dir", "in")
    ladle("import", *flags, "--table", "t", "-m", 1)
    assert ladle.text("t") == line
