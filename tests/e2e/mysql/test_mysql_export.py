import pytest

UPSERT = ["--update-key", "id", "--update-mode", "allowinsert"]


def export(database, *more, flags=None):
    return ["export", *(flags or database.flags()), "--table", "t", "--export-dir", "in", *more]


@pytest.mark.parametrize(
    ("declared", "good", "bad"),
    [
        ("ENUM('x','y')", "x", "2"),
        ("YEAR", "2020", "20"),
        ("BINARY(2)", "00 01", "0a"),
        ("INT UNSIGNED", "1", "-1"),
        ("VARCHAR(9) CHARSET utf8mb3", "中", "😀"),
        ("VARCHAR(9) CHARSET latin1", "€", "中"),
    ],
)
def test_a_value_that_the_server_would_change_is_refused(ladle, mysql, declared, good, bad):
    mysql.execute(f"CREATE TABLE t (c {declared})")
    ladle.write("in/part", f"{good}\n{bad}\n")
    error = ladle.fails(*export(mysql, flags=mysql.flags("characterEncoding=utf-8")))
    assert f'line 2: column c: "{bad}"' in error
    assert mysql.rows("SELECT * FROM t") == []


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("17,1,a", "Duplicate entry '17'"),
        ("-1,2,a", "foreign key"),
        ("-2,1,a", "positive"),
        ("-1,1," + "a" * 255 + "  ", "column 's'"),
    ],
)
def test_what_only_the_server_sees_names_its_row(ladle, target, line, complaint):
    if complaint == "positive":
        target.needs("CHECK", mysql=(8,))
    target.execute(
        "CREATE TABLE parent (id INT PRIMARY KEY) SELECT 1 AS id",
        "CREATE TABLE t (id INT PRIMARY KEY, p INT, s TINYTEXT, "
        "FOREIGN KEY (p) REFERENCES parent (id), CONSTRAINT positive CHECK (id > -2))",
    )
    lines = [f"{number},1,a" for number in range(9000)]
    lines[8500] = line
    ladle.write("in/part", "\n".join(lines) + "\n")
    error = ladle.fails(*export(target, "-m", 1))
    assert "8501" in error
    assert complaint in error
    assert target.rows("SELECT COUNT(*) FROM t") == [(0,)]


def test_a_lenient_session_is_no_excuse(ladle, target):
    target.execute("CREATE TABLE t (a TEXT, b INT NOT NULL)")
    ladle.write("in/part", "x\\y\n")
    flags = target.flags("sessionVariables=sql_mode='NO_BACKSLASH_ESCAPES,ANSI_QUOTES'")
    assert "'b'" in ladle.fails(*export(target, "--columns", "a", flags=flags))
    ladle.write("in/part", "x\\y,1\n")
    ladle(*export(target, flags=flags))
    assert target.rows("SELECT * FROM t") == [("x\\y", 1)]


def test_declared_scales_round_and_are_counted(ladle, target):
    target.execute("CREATE TABLE t (a DECIMAL(65,2), b DOUBLE(9,2), c DATETIME)")
    ladle.write("in/part", "1.005,1.006,2020-12-31 23:59:59.6\n")
    summary = ladle(*export(target)).stderr
    assert all(f"Column {name}: " in summary for name in "abc")
    assert target.rows("SELECT CONCAT_WS(' ', a, b, c) FROM t") == [
        ("1.01 1.01 2020-12-31 23:59:59",)
    ]


def test_auto_increment_keeps_zero_and_fills_null(ladle, target):
    target.execute("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, s TEXT)")
    ladle.write("in/part", "0,a\nnull,b\n")
    ladle(*export(target))
    assert target.rows("SELECT * FROM t") == [(0, "a"), (1, "b")]


def test_keys_left_to_the_server_have_no_gaps(ladle, target):
    target.execute("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, s TEXT)")
    ladle.write("in/part", "a\n" * 10_000)
    ladle(*export(target, "--columns", "s"))
    assert target.rows("SELECT COUNT(*), MAX(id) FROM t") == [(10_000, 10_000)]


def test_a_default_expression_is_not_a_generated_column(ladle, mysql):
    mysql.needs("an expression as a default", mysql=(8,))
    mysql.execute("CREATE TABLE t (a INT DEFAULT (1 + 1), b INT AS (a * 2) STORED)")
    ladle.write("in/part", "5,0\n")
    ladle(*export(mysql))
    assert mysql.rows("SELECT * FROM t") == [(5, 10)]


def test_an_engine_without_transactions_needs_an_allowance(ladle, mysql):
    mysql.execute("CREATE TABLE t (a INT) ENGINE = MyISAM")
    ladle.write("in/part", "1\n")
    assert "--allow partial-load" in ladle.fails(*export(mysql))
    ladle(*export(mysql, "--allow", "partial-load"))
    assert mysql.rows("SELECT * FROM t") == [(1,)]


def test_a_view_is_loaded_if_its_table_has_transactions(ladle, target, user_of):
    target.execute("CREATE TABLE base (a INT PRIMARY KEY)", "CREATE VIEW t AS SELECT a FROM base")
    flags = user_of(target, "SELECT, INSERT", on="t")
    ladle.write("in/part", "1\n2\n1\n")
    assert "Duplicate entry" in ladle.fails(*export(target, flags=flags))
    ladle.write("in/part", "1\n2\n")
    ladle(*export(target, flags=flags))
    assert target.rows("SELECT * FROM base") == [(1,), (2,)]
    target.execute("ALTER TABLE base ENGINE = MyISAM")
    assert "--allow partial-load" in ladle.fails(*export(target, flags=flags))


def test_a_boolean_column_takes_other_numbers_only_if_told(ladle, target):
    target.execute("CREATE TABLE t (a TINYINT(1), b BIT(8))")
    ladle.write("in/part", "true,0\nfalse,1\n")
    ladle(*export(target))
    ladle.write("in/part", "-2,48\n")
    assert "--map-column-java a=Integer" in ladle.fails(*export(target))
    ladle(*export(target, "--map-column-java", "a=Integer,b=Integer"))
    assert target.rows("SELECT a, b + 0 FROM t") == [(1, 0), (0, 1), (-2, 48)]


def test_times_keep_their_wall_clock_both_ways(ladle, target):
    target.execute("CREATE TABLE t (a DATETIME, b TIMESTAMP NULL)", "SET time_zone = '+08:00'")
    moments = ["2024-01-15 09:00:00", "2024-07-15 09:00:00", "2021-03-14 02:30:00"]
    text = "".join(f"{moment}.0,{moment}.0\n" for moment in moments)
    ladle.write("in/part", text)
    # To Java, CST is Chicago. To a server in China it is its own zone.
    flags = target.flags("serverTimezone=CST&sessionVariables=time_zone='%2B08:00'")
    ladle(*export(target, flags=flags), env={"TZ": "America/New_York"})
    assert target.rows("SELECT CONCAT(a), CONCAT(b) FROM t") == [(m, m) for m in moments]
    ladle("import", *flags, "--table", "t", "-m1", env={"TZ": "Asia/Shanghai"})
    assert ladle.text("t") == text


def test_a_four_byte_character_is_stored_whole_whatever_encoding_is_named(ladle, target):
    target.execute("CREATE TABLE t (s TEXT)")
    ladle.write("in/part", "😀\n")
    ladle(*export(target, flags=target.flags("useUnicode=true&characterEncoding=utf-8")))
    assert target.rows("SELECT * FROM t") == [("😀",)]


def test_a_load_over_tls_goes_on_after_the_socket_was_full(ladle, database_on, wait_until):
    mysql = database_on("mysql")
    mysql.execute("CREATE TABLE t (id INT PRIMARY KEY, s LONGTEXT)")
    ladle.write("in/part", "1,a\n2,b\n3," + "c" * 12_000_000 + "\n")
    with mysql.connect() as rival:
        cursor = rival.cursor()
        cursor.execute("SET SESSION TRANSACTION ISOLATION LEVEL READ UNCOMMITTED")
        rival.begin()
        cursor.execute("INSERT INTO t VALUES (2, '')")
        job = ladle.start(*export(mysql, flags=mysql.flags("socketTimeout=60000")))
        wait_until(lambda: cursor.execute("SELECT 1 FROM t WHERE id = 1"))
        rival.rollback()
    assert job.wait() == 0, job.stderr.read()
    assert mysql.rows("SELECT LENGTH(s) FROM t") == [(1,), (1,), (12_000_000,)]


def test_a_value_larger_than_a_packet_is_carried_or_refused(ladle, database_on):
    mariadb = database_on("mariadb")
    mariadb.execute("CREATE TABLE t (s LONGTEXT)")
    line = "a" * (mariadb.rows("SELECT @@max_allowed_packet")[0][0] + 1000) + "\n"
    ladle.write("in/part", line)
    without = mariadb.flags("allowLoadLocalInfile=false")
    assert "max_allowed_packet" in ladle.fails(*export(mariadb, flags=without))
    ladle(*export(mariadb))
    ladle("import", *mariadb.flags(), "--table", "t", "-m", 1)
    assert ladle.text("t") == line


@pytest.fixture(params=["ALL", "SELECT, INSERT, UPDATE"])
def writer(request, mysql, user_of):
    return user_of(mysql, request.param)


def test_an_upsert_does_not_change_a_row_through_another_index(ladle, mysql, writer):
    mysql.execute("CREATE TABLE t (id INT PRIMARY KEY, code CHAR(1) UNIQUE, n INT)")
    mysql.execute("INSERT INTO t VALUES (1, 'x', 0)")
    ladle.write("in/part", "2,x,5\n")
    assert "Duplicate entry" in ladle.fails(*export(mysql, *UPSERT, flags=writer))
    assert mysql.rows("SELECT * FROM t") == [(1, "x", 0)]


@pytest.mark.parametrize("index", [", PRIMARY KEY (id)", ", KEY (id)", ""])
def test_the_collation_decides_which_keys_repeat(ladle, mysql, writer, index):
    mysql.execute(f"CREATE TABLE t (id VARCHAR(9) COLLATE utf8mb4_unicode_ci, n INT{index})")
    mysql.execute("INSERT INTO t VALUES ('a', 0), ('c', 0)")
    ladle.write("in/part", "A,1\nb,2\nB,3\ná,4\n")
    ladle(*export(mysql, *UPSERT, flags=writer))
    assert mysql.rows("SELECT LOWER(id), n FROM t ORDER BY id") == [("a", 4), ("b", 3), ("c", 0)]


def test_an_upsert_needs_no_value_for_a_column_that_it_keeps(ladle, mysql, writer):
    mysql.execute("CREATE TABLE t (id INT PRIMARY KEY, a INT NOT NULL, n INT)")
    mysql.execute("INSERT INTO t VALUES (1, 7, 0)")
    ladle.write("in/part", "1,5\n")
    ladle(*export(mysql, *UPSERT, "--columns", "id,n", flags=writer))
    assert mysql.rows("SELECT * FROM t") == [(1, 7, 5)]


def test_an_upsert_of_keys_alone_adds_the_missing(ladle, target):
    target.execute("CREATE TABLE t (a INT, b INT, PRIMARY KEY (a, b)) SELECT 1 AS a, 1 AS b")
    ladle.write("in/part", "1,1\n1,2\n")
    ladle(*export(target, "--update-mode", "allowinsert"))
    assert target.rows("SELECT * FROM t") == [(1, 1), (1, 2)]


def test_an_update_checks_values_as_an_insert_does(ladle, mysql, writer):
    mysql.execute("CREATE TABLE t (id INT PRIMARY KEY, y YEAR, s TINYTEXT) SELECT 1 AS id")
    for line in ("1,20,a", "1,2020," + "a" * 255 + "  "):
        ladle.write("in/part", line + "\n")
        ladle.fails(*export(mysql, "--update-key", "id", flags=writer))
    assert mysql.rows("SELECT id, y, s FROM t") == [(1, None, None)]


@pytest.mark.parametrize(
    "index", ["PRIMARY KEY (id, tag)", "serial INT AUTO_INCREMENT PRIMARY KEY, UNIQUE (tag, id)"]
)
def test_a_part_of_a_unique_key_stands_for_all_of_it(ladle, target, index):
    target.execute(
        f"CREATE TABLE t (id INT, tag VARCHAR(5), n INT, {index})",
        "INSERT INTO t (id, tag, n) VALUES (1, 'a', 0), (1, 'b', 0)",
    )
    ladle.write("in/a", "1,b,1\n1,c,2\n1,d,3\n")
    log = ladle(*export(target, "--columns", "id,tag,n", *UPSERT)).stderr
    assert "matched on the unique key" in log
    rows = target.rows("SELECT tag, n FROM t ORDER BY tag")
    assert rows == [("a", 0), ("b", 1), ("c", 2), ("d", 3)]


def test_a_part_of_one_of_two_unique_keys_is_refused(ladle, target):
    target.execute("CREATE TABLE t (id INT, tag VARCHAR(5), n INT UNIQUE, PRIMARY KEY (id, tag))")
    ladle.write("in/a", "1,b,1\n1,c,2\n")
    assert "write --update-key id,tag" in ladle.fails(*export(target, *UPSERT))
    assert target.rows("SELECT * FROM t") == []
