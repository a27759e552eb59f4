"""Every type on its way to text and Parquet, and back by each way of loading."""

import pytest

SETUP = [
    "CREATE TYPE mood AS ENUM ('sad', 'so so')",
    "CREATE TYPE pair AS (a int, b text)",
    "CREATE DOMAIN price AS numeric(10, 2)",
    "CREATE DOMAIN net AS price CHECK (VALUE <> 13)",
    "CREATE DOMAIN temper AS mood",
]

# For each type, what is stored and what is written. Where Sqoop 1.4.7 can import the value, that is
# what it writes.
BINARY = {
    "boolean": {"t": "true", "f": "false"},
    "smallint": {"-32768": "-32768"},
    "integer": {"2147483647": "2147483647"},
    "bigint": {"-9223372036854775808": "-9223372036854775808"},
    "real": {"1.2345678": "1.2345678", "16777216": "1.6777216E7", "NaN": "NaN", "1e-45": "1.4E-45"},
    "float8": {"1e7": "1.0E7", "-0": "-0.0", "-Infinity": "-Infinity", "5e-324": "4.9E-324"},
    "numeric(10,2)": {"12.5": "12.50", "0": "0.00", "-0.01": "-0.01", "10000": "10000.00"},
    "numeric(38,0)": {"9" * 38: "9" * 38, "-1e37": "-1" + "0" * 37},
    "numeric(38,37)": {"1e-37": "0." + "0" * 36 + "1"},
    "net": {"1.5": "1.50"},
    "char(5)": {"a": "a    "},
    "varchar(3)": {"é中😀": "é中😀"},
    "text": {"": "", r"\. \N": r"\. \N", "a\tb": "a\tb", "x" * 200: "x" * 200},
    "name": {"é": "é"},
    "bytea": {r"\x000aff": "00 0a ff", "": ""},
    "date": {day: day for day in ["0001-01-01", "1582-10-10", "9999-12-31"]},
    "time": {"03:04:05.678": "03:04:05.678", "00:00": "00:00:00"},
    "timestamp": {
        "1969-12-31 23:59:59.999999": "1969-12-31 23:59:59.999999",
        "2021-03-14 02:30": "2021-03-14 02:30:00.0",
    },
    "timestamptz": {"2020-01-02 03:04:05.12+02": "2020-01-02 01:04:05.12"},
}
TEXTUAL = {
    "oid": {"4294967295": "4294967295"},
    "numeric": {"1.500": "1.500", "1e20": "1" + "0" * 20, "NaN": "NaN", "-Infinity": "-Infinity"},
    "numeric(60,10)": {"1e49": "1" + "0" * 49 + "." + "0" * 10},
    "numeric(3,-2)": {"12300": "12300"},
    "numeric(2,5)": {"0.00012": "0.00012"},
    "money": {"12.5": "12.5", "-3": "-3.0", "1234.5": "1234.5"},
    "bit(1)": {"1": "true", "0": "false"},
    "bit(3)": {"101": "101"},
    "varbit": {"": "", "10": "10"},
    '"char"': {"a": "a"},
    "timetz": {"01:04:05+00": "01:04:05"},
    "interval": {"26 hours": "26:00:00", "P1Y-2DT3S": "1 year -2 days +00:00:03"},
    "uuid": {"A0EEBC999C0B4EF8BB6D6BB9BD380A11": "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"},
    "json": {r'{"b":1,  "a":"\n"}': r'{"b":1,  "a":"\n"}'},
    "jsonb": {'{"b":1,"a":2}': '{"a": 2, "b": 1}'},
    "xml": {"<a/>b": "<a/>b"},
    "inet": {"10.0.0.1": "10.0.0.1"},
    "point": {"0.30000000000000004, 2": "(0.30000000000000004,2)"},
    "int[]": {"{1,2,NULL}": "{1,2,NULL}", "[0:0][1:1]={{1}}": "[0:0][1:1]={{1}}"},
    "text[]": {'{"a b",c}': '{"a b",c}'},
    "bytea[]": {"{a}": r'{"\\x61"}'},
    "daterange": {"[2020-01-02,2020-01-03]": "[2020-01-02,2020-01-04)"},
    "mood": {"so so": "so so"},
    "temper": {"sad": "sad"},
    "pair": {"(,)": "(,)", "(1,)": "(1,)"},
}
ALL = BINARY | TEXTUAL
BARS = ["--fields-terminated-by", "|", "--null-string", "NIL", "--null-non-string", "NIL"]
# None of these may change what is read or loaded.
ODD_SETTINGS = [
    "DateStyle = 'German'",
    "IntervalStyle = 'sql_standard'",
    "extra_float_digits = -3",
    "bytea_output = 'escape'",
    "TimeZone = 'Asia/Tokyo'",
    "client_encoding = 'LATIN1'",
    "standard_conforming_strings = off",
    "array_nulls = off",
    "xmloption = 'document'",
]


def fill(pg, types):
    """Makes t with a column for each type, and gives the lines that its rows should become."""
    if pg.database.is_before(postgres=(15,)):
        # A numeric had no infinity, and no scale outside its digits.
        types = {
            name.replace("(3,-2)", "(5)").replace("(2,5)", "(5,5)"): types[name] for name in types
        }
        if "numeric" in types:
            types["numeric"] = {k: v for k, v in types["numeric"].items() if k != "-Infinity"}
    if "point" in types and pg.database.is_before(postgres=(12,)):
        # Floats were printed with a fixed number of digits.
        types["point"] = {"0.30000000000000004, 2": "(0.300000000000000044,2)"}
    pg.execute(*SETUP, *(f"ALTER DATABASE {pg.database.name} SET {each}" for each in ODD_SETTINGS))
    columns = ", ".join(f"c{number} {name}" for number, name in enumerate(types))
    cells = [[*values.items(), *[(None, "NIL")] * 5][:5] for values in types.values()]
    rows = [[(row, str(row)), *column] for row, column in enumerate(zip(*cells, strict=True))]
    pg.create(f"id int PRIMARY KEY, {columns}", [[stored for stored, _ in row] for row in rows])
    return ["|".join(written for _, written in row) for row in rows]


def contents(pg):
    return pg.rows("SELECT t::text FROM t ORDER BY id")


@pytest.mark.parametrize("source", [[], ["--query", "SELECT * FROM t WHERE $CONDITIONS"]])
def test_every_type_is_written_exactly(pg, source):
    expected = fill(pg, ALL)
    assert pg.imported("-m1", *source, *BARS) == expected


def test_every_type_can_be_read_in_the_servers_words(pg):
    fill(pg, ALL)
    names = [f"c{number}" for number in range(len(ALL))]
    words = ", ".join(f"CASE num_nulls({c}) WHEN 1 THEN 'NIL' ELSE concat({c}) END" for c in names)
    pg.execute("SET TimeZone = 'UTC'")
    expected = [line for (line,) in pg.rows(f"SELECT concat_ws('|', id, {words}) FROM t")]
    mapping = ",".join(f"{name}=String" for name in names)
    assert pg.imported("--map-column-java", mapping, *BARS) == expected


@pytest.mark.parametrize("types", [BINARY, ALL], ids=["binary", "text"])
@pytest.mark.parametrize("form", [BARS, ["--as-parquetfile", "--native-types"]], ids=["text", "pq"])
def test_every_type_comes_back_by_copy(pg, types, form):
    fill(pg, types)
    before = contents(pg)
    pg.ladle(*pg.import_command(*form))
    pg.execute("TRUNCATE t")
    pg.ladle("export", *pg.flags, "--table", "t", "--export-dir", pg.directory, *BARS)
    assert contents(pg) == before


@pytest.mark.parametrize("way", ["view", "on conflict", "temporary table", "literals"])
def test_every_type_comes_back_by_the_other_ways(pg, user, way):
    text = "".join(f"{line}\n" for line in fill(pg, ALL))
    before = contents(pg)
    pg.execute(
        "CREATE VIEW v AS SELECT * FROM t", f"GRANT SELECT, INSERT, UPDATE ON t, v TO {user}"
    )
    if way in ("view", "on conflict"):
        pg.execute("TRUNCATE t")
        pg.export(
            text, *BARS, *(["--table", "v"] if way == "view" else ["--update-mode=allowinsert"])
        )
    else:
        pg.execute("TRUNCATE t", "INSERT INTO t SELECT generate_series(0, 4)")
        if way == "literals":
            pg.execute(f"REVOKE TEMPORARY ON DATABASE {pg.database.name} FROM PUBLIC")
        pg.export(text, *BARS, "--update-key", "id")
    assert contents(pg) == before


@pytest.mark.parametrize(
    ("declared", "value"),
    [
        ("date", "infinity"),
        ("date", "0044-03-15 BC"),
        ("date", "12345-01-01"),
        ("timestamp", "-infinity"),
        ("timestamp", "0044-03-15 12:00:00.5 BC"),
        ("timestamptz", "infinity"),
        ("timestamptz", "0044-03-15 12:00:00+00 BC"),
        ("time", "24:00:00"),
    ],
)
def test_an_odd_date_is_refused_until_it_is_read_as_text_and_can_be_loaded(pg, declared, value):
    pg.create(f"id int PRIMARY KEY, c {declared}", [(7, value)])
    message = pg.import_fails()
    assert "id = 7" in message
    assert "--map-column-java c=String" in message
    assert pg.imported("--map-column-java", "c=String") == [f"7,{value}"]
    pg.export(f"8,{value}\n")
    # Such a column makes it a COPY of text.
    pg.execute("ALTER TABLE t ADD other json")
    pg.export(f"9,{value},1\n")
    assert pg.rows("SELECT count(*), count(DISTINCT c) FROM t") == [(3, 1)]


def test_the_last_timestamps_are_refused_rather_than_wrapped_around(pg):
    pg.create("id int PRIMARY KEY, c timestamp", [(7, "294276-12-31")])
    assert "id = 7" in pg.import_fails("--allow", "odd-dates")
    assert pg.imported("--map-column-java", "c=String") == ["7,294276-12-31 00:00:00"]


def test_nan_in_a_numeric_with_a_scale_is_kept_in_text(pg):
    pg.create("id int, c numeric(10, 2)", [(1, "NaN")])
    assert pg.imported() == ["1,NaN"]
    assert "NaN" in pg.import_fails("--as-parquetfile", "--native-types")
    pg.export("2,NaN\n")
    assert pg.rows("SELECT c::text FROM t") == [("NaN",), ("NaN",)]


def test_money_that_a_double_cannot_hold_is_not_rounded(pg):
    pg.create("id int, c money", [(1, "92233720368547758.07")])
    assert "c=java.math.BigDecimal" in pg.import_fails()
    assert pg.imported("--map-column-java", "c=java.math.BigDecimal") == ["1,92233720368547758.07"]


@pytest.mark.parametrize(
    ("zone", "local"),
    [("America/New_York", "2020-07-01 08:00:00"), ("CST-8", "2020-07-01 20:00:00")],
)
def test_instants_and_the_users_sql_follow_the_jobs_zone(pg, zone, local):
    pg.create("id int, at timestamptz", [(1, "2020-07-01 12:00+00"), (2, "2020-07-01 13:00+00")])
    assert pg.imported("--where", f"at = '{local}'", env={"TZ": zone}) == [f"1,{local}.0"]
    pg.ladle(*pg.export_command(f"3,{local}\n"), env={"TZ": zone})
    assert pg.rows("SELECT id FROM t WHERE at = '2020-07-01 12:00+00'") == [(1,), (3,)]


def test_a_time_with_a_zone_is_moved_to_the_jobs_clock(pg):
    pg.create("id int, at timetz", [(1, "03:04:05+02")])
    assert pg.imported(env={"TZ": "Asia/Tokyo"}) == ["1,10:04:05"]
    pg.ladle(*pg.export_command("2,10:04:05\n"), env={"TZ": "Asia/Tokyo"})
    assert pg.rows("SELECT at::text FROM t WHERE id = 2") == [("10:04:05+09",)]
    pg.execute("UPDATE t SET at = '24:00+00'")
    assert "--map-column-java at=String" in pg.import_fails()


def recreate(pg, encoding):
    database = pg.database
    database.drop()
    database.administer(
        f"CREATE DATABASE {database.name} TEMPLATE template0 ENCODING {encoding} "
        "LC_COLLATE 'C' LC_CTYPE 'C'"
    )
    database.connection = database.connect()
    pg.execute("SET client_encoding = 'UTF8'", "CREATE TABLE t (id int PRIMARY KEY, s text)")


def test_bytes_in_sql_ascii_are_checked_and_named_by_their_row(pg):
    recreate(pg, "SQL_ASCII")
    pg.export("1,é\n")
    assert pg.imported() == ["1,é"]
    pg.execute(r"INSERT INTO t VALUES (2, E'a\xe9')")
    assert "row with id = 2: column s" in pg.import_fails()
    assert pg.imported("--allow", "invalid-text") == ["1,é", "2,a\ufffd"]


def test_another_encoding_is_converted_and_never_gets_a_question_mark(pg):
    recreate(pg, "LATIN1")
    pg.export("1,é\n")
    assert pg.imported() == ["1,é"]
    assert "row 2 of the input: column s" in pg.export_fails("2,a\n3,中\n")


def test_instants_that_a_wall_clock_cannot_tell_apart_are_counted(pg):
    hours = [(hour, f"2021-11-07 0{hour}:30+00") for hour in (5, 6, 7)]
    pg.create("id int, at timestamptz", hours)
    lines = pg.imported("--allow", "repeated-hour", env={"TZ": "America/New_York"})
    assert [line[13:18] for line in lines] == ["01:30", "01:30", "02:30"]
    assert "read back as the earlier one (TZ=UTC keeps them): 1" in pg.log
    pg.imported()
    assert "earlier one" not in pg.log
