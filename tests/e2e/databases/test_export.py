import pytest


def lines(numbers):
    return "".join(f"{n},v{n}\n" for n in numbers)


@pytest.mark.parametrize("form", ["--as-textfile", "--as-parquetfile"])
def test_extreme_values_survive_the_way_out_and_back(target, form):
    columns = (
        "id BIGINT PRIMARY KEY, d DOUBLE PRECISION, f FLOAT4, n DECIMAL(15,2), s VARCHAR(20), "
        "b {blob}, day DATE, moment {timestamp}, flag BOOLEAN"
    )
    low, high = ("0001-01-01", "1582-10-10 00:00:00"), ("9999-12-31", "9999-12-31 23:59:59.999999")
    rows = [
        (-(2**63), -1.7976931348623157e308, 1.2345678, "-9999999999999.99", "", b"", *low, False),
        (0, *[None] * 8),
        (1, 5e-324, 3e38, "0.01", "null", b"\\", *low, True),
        (2**63 - 1, 0.1 + 0.2, 1e-30, "12.5", "é中😀\t\\'\"\n", b"\0\n\xff", *high, True),
    ]
    target.create(columns, rows, name="original")
    target.create(columns)
    written, read = ["--native-types"], []
    if form == "--as-textfile":
        written = ["--escaped-by", "\\", "--null-string", "\\\\N", "--null-non-string", "\\\\N"]
        read = [flag.replace("--", "--input-") for flag in written]
    target.ladle(*target.import_command("--table", "original", form, *written))
    target.ladle("export", *target.flags, "--table", "t", "--export-dir", target.directory, *read)
    assert target.table() == target.rows("SELECT * FROM original ORDER BY id")


def test_no_rows_change_nothing(target):
    target.create("id INTEGER PRIMARY KEY, s VARCHAR(9)", [(1, "a")])
    for flags in ([], ["--update-key", "id"], ["--update-mode", "allowinsert"]):
        target.export("", *flags)
    assert target.table() == [(1, "a")]


def test_rows_are_loaded_in_file_order_and_other_columns_take_their_defaults(target):
    serial = {
        "sqlite": "INTEGER",
        "postgres": "SERIAL",
        "mysql": "INTEGER AUTO_INCREMENT",
        "virtuoso": "INTEGER IDENTITY",
    }
    target.create(f"id {serial[target.family]} PRIMARY KEY, s VARCHAR(9), n INT, d INT DEFAULT 7")
    files = [lines(range(first, first + 9000)) for first in range(0, 27000, 9000)]
    target.export(files, "--columns", "N,s")
    assert target.rows("SELECT n, s, d FROM t ORDER BY id") == [
        (n, f"v{n}", 7) for n in range(27000)
    ]


def test_names_are_only_names(target):
    name, columns = "a \"b\" `c`.'d'; --", ["select", 'x"`y', "größe ?"]
    a, b, c = map(target.quote, columns)
    target.execute(f"CREATE TABLE {target.quote(name)} ({a} INT, {b} INT PRIMARY KEY, {c} INT)")
    target.export("1,2,3\n", "--table", name)
    target.export("4,2,5\n6,7,8\n", "--table", name, "--update-mode", "allowinsert")
    target.export("6,7,9\n", "--table", name, "--update-key", "select")
    assert target.rows(f"SELECT * FROM {target.quote(name)} ORDER BY 1") == [(4, 2, 5), (6, 7, 9)]


@pytest.mark.parametrize(
    ("bad_line", "complaint"),
    [
        ("zz,x\n", 'part-m-00001 line 5050: column id: "zz"'),
        ("99999,null\n", "part-m-00001 line 5050: column s: NULL"),
        ("5,again\n", "unique|duplicate"),
        ("-1,x\n", "positive|check constraint violated"),
    ],
    ids=["unparsable", "null", "duplicate", "check"],
)
def test_one_bad_line_loads_nothing(target, bad_line, complaint):
    if "positive" in complaint:
        target.database.needs("CHECK", mysql=(8,))
    target.create(
        "id INTEGER PRIMARY KEY, s VARCHAR(9) NOT NULL, CONSTRAINT positive CHECK (id >= 0)",
        [(0, "old")],
    )
    files = [lines(range(1, 10001)), lines(range(10001, 15050)) + bad_line, lines([20000])]
    message = target.export_fails(files).lower()
    assert any(words.lower() in message for words in complaint.split("|")), message


@pytest.mark.parametrize(
    ("declared", "field"),
    [
        ("BOOLEAN", b"Y"),
        ("DATE", b"2020-02-30"),
        ("{timestamp}", b"2020-01-02 25:00:00"),
        ("VARCHAR(9)", b"caf\xe9"),
    ],
)
def test_a_field_that_is_no_value_of_its_column_is_not_bent_into_one(target, declared, field):
    target.create(f"id INTEGER, c {declared}")
    assert "line 2: column c" in target.export_fails(b"1,null\n2," + field + b"\n")


def test_a_time_past_the_end_of_the_day_is_kept_or_refused(target):
    target.create("id INTEGER, c TIME")
    if target.family == "mysql" and not target.database.through_odbc:
        target.export("1,25:00:00\n")
        assert target.imported() == ["1,25:00:00"]
    else:
        assert "line 1: column c" in target.export_fails("1,25:00:00\n")


def test_a_nul_character_is_kept_or_refused_and_no_bytes_are_not_null(target):
    target.create("s VARCHAR(9), b {blob}")
    if target.family == "postgres":
        assert "NUL character" in target.export_fails("a\0b,\n")
    text = "ab" if target.family == "postgres" else "a\0b"
    target.export(f"{text},\n")
    assert target.table() == [(text, b"")]


def test_a_row_without_its_parent_loads_nothing(target):
    target.create("id INTEGER PRIMARY KEY", [(1,)], name="parent")
    target.create("id INTEGER, parent INTEGER, FOREIGN KEY (parent) REFERENCES parent (id)")
    assert "foreign key" in target.export_fails("1,1\n2,2\n").lower()


def test_a_number_is_rounded_to_its_columns_scale_but_never_cut(target):
    target.create("id INTEGER, n DECIMAL(5,2)")
    assert 'column n: "1000.00"' in target.export_fails("1,1000.00\n")
    assert 'column id: "1.5"' in target.export_fails("1.5,1\n")
    target.export("1,1.005\n")
    assert float(target.table()[0][1]) == 1.01
    assert "Column n:" in target.log


def test_a_generated_column_is_computed_whether_or_not_the_file_has_it(target):
    target.database.needs("a generated column", postgres=(12,))
    target.create("id INTEGER PRIMARY KEY, twice INT GENERATED ALWAYS AS (n * 2) STORED, n INT")
    target.export("1,0,10\n")
    assert "Column twice is generated" in target.log
    target.export("2,20\n", "--columns", "id,n")
    target.export("2,null,21\n3,null,30\n", "--update-mode", "allowinsert")
    assert target.table() == [(1, 20, 10), (2, 42, 21), (3, 60, 30)]


def test_wrong_names_are_refused(target):
    target.create("id INTEGER, price INTEGER")
    assert 'no table "nothing"' in target.export_fails("1,2\n", "--table", "nothing")
    assert 'did you mean "price"?' in target.export_fails("1,2\n", "--columns", "id,prise")
    assert "named twice" in target.export_fails("1,2\n", "--columns", "id,ID")
    assert 'no column "code"' in target.export_fails("1,2\n", "--update-key", "code")
    assert "--columns" in target.export_fails("1\n", "--columns", "price", "--update-key", "id")


def test_insert_and_select_are_the_only_rights_needed(target, restrict):
    target.create("id INTEGER PRIMARY KEY, s VARCHAR(9)")
    restrict(target, "SELECT, INSERT")
    target.export("1,a\n")
    assert target.table() == [(1, "a")]
