"""Each type of each database, copied into a table that `copy` creates in each."""

import datetime as dt
import random
from decimal import Decimal

import pytest

# A type, a value as SQL, and that value as every database should print it after the copy.
POSTGRES = [
    ("smallint", "-32768", "-32768"),
    ("integer", "2147483647", "2147483647"),
    ("bigint", "-9223372036854775808", "-9223372036854775808"),
    ("oid", "4294967295", "4294967295"),
    ("real", "1.5", "1.5"),
    ("float8", "0.30000000000000004", "0.30000000000000004"),
    ("numeric(12,2)", "-1234567890.12", "-1234567890.12"),
    ("numeric(38,37)", f"1.{'3' * 37}", f"1.{'3' * 37}"),
    ("numeric(60,10)", f"{'9' * 50}.0123456789", f"{'9' * 50}.0123456789"),
    ("numeric(5,-2)", "1234500", "1234500"),
    ("numeric", f"{'7' * 70}.{'1' * 40}", f"{'7' * 70}.{'1' * 40}"),
    ("money", "12.34", "12.34"),
    ("boolean", "true", "1"),
    ("bit(1)", "B'1'", "1"),
    ("varbit", "B'0101'", "0101"),
    ("char(4)", "'ab'", "ab  "),
    ("varchar(3)", "'张🙂 '", "张🙂 "),
    ("varchar(20000)", "'007'", "007"),
    ("text", "E'a\\tb\\\\N\\n'", "a\tb\\N\n"),
    ("bytea", "'\\x00ff5c'", "00ff5c"),
    ("date", "'0001-01-01'", "0001-01-01"),
    ("time", "'23:59:59.999999'", "23:59:59.999999"),
    ("timetz", "'12:00:00+05:30'", "12:00:00+05:30"),
    ("timestamp", "'9999-12-31 23:59:59.999999'", "9999-12-31 23:59:59.999999"),
    ("timestamptz", "'2050-01-01 02:00:00.5+02'", "2050-01-01 00:00:00.500000"),
    ("interval", "'1 year 2 days 03:00'", "1 year 2 days 03:00:00"),
    ("uuid", f"'{'a' * 32}'", "aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa"),
    ("json", """'{"b":1, "b":1.10}'""", '{"b":1, "b":1.10}'),
    ("jsonb", f"'[{'9' * 30}]'", f"[{'9' * 30}]"),
    ("inet", "'10.0.0.1/8'", "10.0.0.1/8"),
    ("int[]", "'{1,NULL}'", "{1,NULL}"),
    ("int4range", "'[1,5)'", "[1,5)"),
    ("mood", "'glad'", "glad"),
    ("price", "1.25", "1.25"),
]

MYSQL = [
    ("tinyint(1)", "2", "2"),
    ("tinyint unsigned", "255", "255"),
    ("smallint unsigned", "65535", "65535"),
    ("mediumint", "-8388608", "-8388608"),
    ("int unsigned", "4294967295", "4294967295"),
    ("bigint unsigned", "18446744073709551615", "18446744073709551615"),
    ("year", "2155", "2155"),
    ("float", "1.5", "1.5"),
    ("double", "0.30000000000000004", "0.30000000000000004"),
    ("decimal(65,30)", f"{'9' * 35}.{'1' * 30}", f"{'9' * 35}.{'1' * 30}"),
    ("decimal(10,2)", "-0.01", "-0.01"),
    ("char(4)", "'ab'", "ab"),
    ("varchar(5) CHARACTER SET latin1", "'Zoë€'", "Zoë€"),
    ("mediumtext", "'张🙂\\\\'", "张🙂\\"),
    ("enum('a','b')", "'b'", "b"),
    ("set('a','b')", "'a,b'", "a,b"),
    ("binary(3)", "x'00ff'", "00ff00"),
    ("blob", "x'005c'", "005c"),
    ("json", "'[1, 2]'", "[1, 2]"),
    ("date", "'9999-12-31'", "9999-12-31"),
    ("time(6)", "'23:59:59.000001'", "23:59:59.000001"),
    ("datetime(6)", "'1000-01-01 00:00:00.000001'", "1000-01-01 00:00:00.000001"),
    ("timestamp(3) NULL", "FROM_UNIXTIME(86400.125)", "1970-01-02 00:00:00.125000"),
]

SQLITE = [
    ("INTEGER", "9223372036854775807", "9223372036854775807"),
    ("REAL", "0.30000000000000004", "0.30000000000000004"),
    ("DECIMAL(10,2)", "12.34", "12.34"),
    ("NUMERIC", "1.5", "1.5"),
    ("VARCHAR(2)", "'longer'", "longer"),
    ("BLOB", "x'00ff'", "00ff"),
    ("BOOLEAN", "1", "1"),
    ("DATE", "'2020-02-29'", "2020-02-29"),
    ("DATETIME", "'2020-02-29 01:02:03.5'", "2020-02-29 01:02:03.500000"),
    ("", "7", "7"),
]

TYPES = {"postgres": POSTGRES, "mysql": MYSQL, "mariadb": MYSQL, "sqlite": SQLITE}


def fill(database):
    types = TYPES[database.kind]
    if database.kind == "postgres":
        database.execute("CREATE TYPE mood AS ENUM ('glad')", "CREATE DOMAIN price numeric(5,2)")
    if database.is_before(postgres=(15,)):
        types = [row for row in types if row[0] != "numeric(5,-2)"]
    columns = ", ".join(f"c{n} {kind}" for n, (kind, _, _) in enumerate(types))
    database.execute(
        f"CREATE TABLE every (id INTEGER PRIMARY KEY, {columns})",
        f"INSERT INTO every VALUES (1, {', '.join(value for _, value, _ in types)})",
        "INSERT INTO every (id) VALUES (2)",
    )
    return types


def printed(value):
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, dt.datetime) and value.tzinfo:
        value = value.astimezone(dt.UTC).replace(tzinfo=None)
    if isinstance(value, Decimal):
        return f"{value:f}"
    return str(int(value) if isinstance(value, bool) else value)


def declared(database):
    if database.kind == "postgres":
        query = "SELECT format_type(atttypid, atttypmod) FROM pg_attribute WHERE attnum > 0"
        return database.rows(f"{query} AND attrelid = 'every'::regclass ORDER BY attnum")
    return [row[:5] for row in database.rows("SHOW FULL COLUMNS FROM every")]


@pytest.mark.parametrize("target", ["postgres", "mysql", "mariadb", "sqlite"])
def test_every_type_keeps_its_value(ladle, database, database_on, target):
    types = fill(database)
    if target == database.kind == "postgres":
        pytest.skip("it keeps its types, as the next test shows")
    target = database_on(target)
    ladle("copy", database.side, target.side, "--table", "every", "--to-table", "copied")
    if target.kind in ("mysql", "mariadb"):
        target.execute("SET time_zone = '+00:00'")
    full, empty = target.rows("SELECT * FROM copied ORDER BY id")
    assert empty == (2, *[None] * len(types))
    for (kind, _, expected), value in zip(types, full[1:], strict=True):
        # SQLite's times are text, with no zeros at the end.
        is_time = target.kind == "sqlite" and "time" in kind.lower()
        assert printed(value) in (expected, expected.rstrip("0") if is_time else expected), kind


@pytest.mark.parametrize("kind", ["postgres", "mysql", "mariadb"])
def test_the_same_kind_of_server_gets_the_same_types(ladle, database_on, kind):
    source, target = database_on(kind), database_on(kind)
    fill(source)
    if kind == "postgres":
        target.execute("CREATE DOMAIN price numeric(5,2)")
    else:
        source.execute("ALTER TABLE every ADD (b BIT(9), p POINT, z INT(5) ZEROFILL)")
        source.execute("UPDATE every SET b = 300, p = POINT(1, 2), z = 7")
    ladle("copy", source.side, target.side, "--table", "every")
    assert declared(target) == [("text",) if row == ("mood",) else row for row in declared(source)]
    query = f"SELECT {'every::text' if kind == 'postgres' else '*'} FROM every ORDER BY id"
    assert target.rows(query) == source.rows(query)


def test_a_point_in_time_stays_itself_whatever_the_zones(ladle, mysql, postgres):
    # The same clock time in Berlin, an hour apart.
    seconds = [1635640200, 1635643800]
    mysql.execute("CREATE TABLE t (at TIMESTAMP NULL)", "SET time_zone = '+00:00'")
    mysql.execute(*(f"INSERT INTO t VALUES (FROM_UNIXTIME({n}))" for n in seconds))
    zoned = f"{mysql.side}?sessionVariables=time_zone='+08:00'"
    berlin = {"TZ": "Europe/Berlin"}
    ladle("copy", zoned, postgres.side, "--table", "t", env=berlin)
    ladle("copy", postgres.side, zoned, "--table", "t", "--mode", "replace", env=berlin)
    expected = [(n,) for n in seconds]
    assert postgres.rows("SELECT extract(epoch FROM at) FROM t ORDER BY 1") == expected
    assert mysql.rows("SELECT UNIX_TIMESTAMP(at) FROM t ORDER BY 1") == expected


@pytest.mark.parametrize("value", ["CAST('838:00:00' AS TIME)", "zero"])
def test_what_the_target_cannot_hold_is_refused_with_a_remedy_that_works(
    ladle, mysql, postgres, value
):
    mysql.execute(
        "SET sql_mode = ''",
        "CREATE TABLE t (id INT PRIMARY KEY, zero DATE)",
        "INSERT INTO t VALUES (5, '0000-00-00')",
        f"CREATE TABLE u (PRIMARY KEY (id)) AS SELECT id, {value} AS odd FROM t",
    )
    copy = ["copy", mysql.side, postgres.side, "--table", "u"]
    error = ladle.fails(*copy)
    assert "row with id = 5: column odd" in error
    assert "--as-text" in error
    ladle(*copy, "--as-text", "odd")
    assert postgres.rows("SELECT odd FROM u") in ([("838:00:00",)], [("0000-00-00",)])


def test_a_name_that_the_server_would_cut_is_refused(ladle, sqlite, postgres):
    query = f"SELECT 1 AS {'n' * 64}"
    error = ladle.fails("copy", sqlite.side, postgres.side, "--query", query, "--to-table", "t")
    assert "would change the name" in error


@pytest.mark.parametrize("seed", range(3))
def test_a_table_of_any_width_and_names_can_be_created_in_mysql(ladle, postgres, mysql, seed):
    draw = random.Random(seed)
    lengths = [draw.choice([1, 63, 64, 255, 5000]) for _ in range(draw.choice([3, 30, 120]))]
    columns = ", ".join(f'"a`""; {n}" varchar({size})' for n, size in enumerate(lengths))
    postgres.execute(f'CREATE TABLE "Order Items" ({columns}, PRIMARY KEY ("a`""; 0"))')
    row = tuple("🙂" * min(size, 100) for size in lengths)
    postgres.insert('"Order Items"', [row])
    ladle("copy", postgres.side, mysql.side, "--table", "Order Items")
    assert mysql.rows("SELECT * FROM `Order Items`") == [row]


@pytest.mark.parametrize("scale", range(5))
def test_decimals_of_any_size_reach_postgresql_exactly(ladle, mysql, postgres, scale):
    draw = random.Random(scale)
    numbers = [draw.randrange(-(10**digits), 10**digits) for digits in range(29) for _ in range(9)]
    rows = [(n, Decimal(number).scaleb(-scale)) for n, number in enumerate(numbers)]
    mysql.execute(f"CREATE TABLE t (id INT, x DECIMAL(38,{scale}))")
    mysql.insert("t", rows)
    ladle("copy", mysql.side, postgres.side, "--table", "t")
    assert postgres.rows("SELECT * FROM t ORDER BY id") == rows


def test_rows_that_pass_between_two_postgresqls_unread_arrive_whole(ladle, postgres, database_on):
    target = database_on("postgres")
    postgres.execute(
        "CREATE TABLE t AS SELECT n, n / 7.0 x, CASE n WHEN 9 THEN repeat('张', 900000) END s,"
        " 'infinity'::date AS d FROM generate_series(1, 40000) n"
    )
    digest = "SELECT md5(string_agg(t::text, '' ORDER BY n)) FROM t"
    copy = ["copy", postgres.side, target.side, "--table", "t", "--mode", "replace"]
    ladle(*copy)
    assert target.rows(digest) == postgres.rows(digest)
    target.execute("ALTER TABLE t ADD CHECK (n < 50000)")
    postgres.execute("INSERT INTO t VALUES (50000)")
    assert "50000" in ladle.fails(*copy)
    assert target.rows("SELECT count(*) FROM t") == [(40000,)]


def test_a_querys_types_of_no_length_get_none(ladle, postgres):
    query = "SELECT 'ab'::bpchar AS c, B'01' || B'1' AS v, B'01' AS b, NULL AS n, (1, 2) AS r"
    ladle("copy", postgres.side, postgres.side, "--query", query, "--to-table", "t")
    assert postgres.rows("SELECT * FROM t") == [("ab", "011", "01", None, "(1,2)")]


def test_a_copied_timestamp_does_not_change_by_itself(ladle, mysql):
    required = "NOT NULL DEFAULT '2020-01-02 03:04:05'"
    mysql.execute(
        f"CREATE TABLE t (id INT PRIMARY KEY, a TIMESTAMP {required}, b TIMESTAMP(3) {required})",
        "INSERT INTO t (id) VALUES (1)",
    )
    ladle("copy", mysql.side, mysql.side, "--table", "t", "--to-table", "u")
    mysql.execute("UPDATE u SET id = 2")
    assert mysql.rows("SELECT a, b FROM u") == mysql.rows("SELECT a, b FROM t")
