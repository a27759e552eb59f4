"""The command `verify`. tests/verify has which values are equal."""

import pytest
from sample_tables import make_many, make_people


def differences(ladle, *arguments):
    result = ladle.run("verify", *arguments)
    assert result.returncode == 1, result.stderr
    return result.stdout.splitlines()


def test_it_shows_the_rows_and_columns_that_differ(ladle, postgres, sqlite):
    postgres.execute(
        "CREATE TABLE t (id int, name text, price numeric(6,2))",
        "INSERT INTO t VALUES (10, 'Ann', 1.50), (9, '张伟', 2), (3, '', NULL)",
    )
    sqlite.execute(
        "CREATE TABLE t (PRICE REAL, Name TEXT, id INTEGER)",
        "INSERT INTO t VALUES (NULL, '', 3), (2, '张伟', 9), (1.5, 'Ann', 10)",
    )
    sides = [postgres.side, sqlite.side, "--table", "t"]
    assert ladle("verify", *sides).stdout == "Same: 3 rows, 3 columns.\n"

    sqlite.execute(
        "UPDATE t SET name = NULL, price = 0 WHERE id = 3",
        "UPDATE t SET id = 11 WHERE id = 10",
        "INSERT INTO t VALUES (2, '张伟', 9)",
    )
    assert differences(ladle, *sides, "--key", "ID") == [
        "Row with id = 3:",
        '  name: "" in A, NULL in B',
        "  price: NULL in A, 0 in B",
        'Only in B: id = 9, name = "张伟", price = 2',
        'Only in A: id = 10, name = "Ann", price = 1.5',
        'Only in B: id = 11, name = "Ann", price = 1.5',
        "Different: A has 3 rows and B has 4; 1 changed, 1 only in A, 2 only in B.",
    ]
    assert differences(ladle, *sides, "--show", "1") == [
        "Only in B: id = 3, name = NULL, price = 0",
        "Different: A has 3 rows and B has 4; 2 only in A, 3 only in B.",
    ]
    ladle("verify", *sides, "--where", "id = 10", "--to-where", "id = 11", "--columns", "name")
    query = "SELECT 11 AS id"
    ladle("verify", *sides[:2], "--query", query, "--to-query", "SELECT max(id) AS id FROM t")


def test_a_column_of_one_side_is_a_difference(ladle, sqlite):
    make_people(sqlite).execute("CREATE TABLE more AS SELECT *, NULL AS age FROM people")
    sides = [sqlite.side, sqlite.side, "--table", "people", "--to-table", "more"]
    assert differences(ladle, *sides)[0] == 'Only in B: column "age"'
    ladle("verify", *sides, "--columns", "id,name")


@pytest.mark.parametrize("kind", ["postgres", "mysql", "sqlite", "odbc_mariadb"])
def test_one_row_among_many_is_found_on_a_second_reading(ladle, postgres, database_on, kind):
    make_many(postgres)
    database = database_on(kind)
    ladle("copy", postgres.side, database.side, "--table", "many")
    sides = [database.side, "sqlite:copy.db", "--table", "many"]
    ladle("copy", *sides)
    ladle("verify", *sides)
    database.execute("DELETE FROM many WHERE id = 777")
    first, last = differences(ladle, *sides)
    assert first.startswith("Only in B: id = 777,")
    assert last.endswith("0 only in A, 1 only in B.")


def test_a_value_that_is_rounded_as_it_is_read_is_not_called_the_same(ladle, sqlite):
    for table, value in [("a", 1.231), ("b", 1.232)]:
        sqlite.execute(f"CREATE TABLE {table} (n DECIMAL(5,2))")
        sqlite.insert(table, [(value,)])
    sides = [sqlite.side, sqlite.side, "--table", "a", "--to-table", "b"]
    assert "one may be hidden" in ladle.fails("verify", *sides, code=2)
    assert differences(ladle, *sides, "--as-text", "n")[0] == 'Only in A: n = "1.231"'


def test_arrays_maps_and_structs_are_compared_by_their_values(ladle):
    def select(items="1, NULL", entries="'a', 1, 'b', 2", fields="'x', 1, 'y', 'z'"):
        return f"SELECT array({items}) a, map({entries}) m, named_struct({fields}) s"

    sides = ["hive:", "hive:", "--query", select(), "--to-query"]
    ladle("verify", *sides, select("1.0, NULL", "'b', 2, 'a', 1", "'Y', 'z', 'x', 1"))
    for other in [select("NULL, 1"), select(entries="'a', 2, 'b', 1"), select(fields="'x', 1")]:
        differences(ladle, *sides, other)


def test_several_tables_each_get_a_verdict(ladle, postgres, sqlite):
    make_people(postgres).execute("CREATE TABLE pets AS SELECT * FROM people")
    sides = [postgres.side, sqlite.side, "--table", "p*"]
    ladle("copy", *sides)
    ladle("verify", *sides)
    sqlite.execute("DELETE FROM people")
    assert differences(ladle, *sides)[-1] == "pets: Same: 2 rows, 2 columns."
    sqlite.execute("DROP TABLE pets")
    assert "1 of 2 tables could not be compared" in ladle.fails("verify", *sides, code=2)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--to-table", "peple"], "B: "),
        (["--key", "no"], '--key: "no" is not a column of both sides'),
        (["--allow", "fractions"], "could hide a difference"),
        (["--mode", "append"], "there is no option --mode"),
        (["--show", "0"], "--show must be a number"),
        (["--to-query", "SELECT 1 a, 2 a"], 'two columns of B are named "a"'),
    ],
)
def test_an_error_is_not_a_difference(ladle, sqlite, flags, message):
    sides = [make_people(sqlite).side, sqlite.side, "--table", "people"]
    assert message in ladle.fails("verify", *sides, *flags, code=2)


def test_text_is_not_rounded_to_the_other_sides_types(ladle, postgres):
    postgres.execute(
        "CREATE TABLE t (n int, price numeric(4,2), raw bytea, day date)",
        r"INSERT INTO t VALUES (7, 1.1, '\x00ff', '2024-02-01')",
    )
    sides = [postgres.side, "t.csv", "--table", "t", "--key", "raw"]
    file = ladle.folder / "t.csv"
    file.write_text("N,price,raw,day\n7.0,1.100,00 ff,2024-02-01\n")
    ladle("verify", *sides)
    ladle("verify", "-", postgres.side, "--table", "t", stdin=file.read_text())
    file.write_text("n,price,raw,day\n7,1.1,00 ff,01/02/2024\n")
    ladle("verify", *sides, "--date-order", "dmy")
    file.write_text("n,price,raw,day\n007,1.104,00 ff,2024-02-01\n")
    assert differences(ladle, *sides)[1:3] == [
        "  n: 7 in A, 007 in B",
        "  price: 1.1 in A, 1.104 in B",
    ]


def test_two_texts_are_compared_as_text(ladle):
    for name, price in [("a", "1.10"), ("b", "1.1")]:
        (ladle.folder / f"{name}.csv").write_text(f"price,day\n{price},01/02/2024\n")
    ladle("verify", "a.csv", "a.csv")
    differences(ladle, "a.csv", "b.csv")


def test_an_imports_text_takes_the_names_of_the_other_side(ladle, sqlite):
    make_people(sqlite).execute("CREATE TABLE t AS SELECT *, nullif(id, 1) + 0 AS n FROM people")
    ladle("import", *sqlite.flags(), "--table", "t", "--target-dir", "t", "-m", "1")
    ladle(
        "verify", sqlite.side, "ladle:/user/etl/t", "--table", "t", "--no-header", "--null", "null"
    )


@pytest.mark.parametrize("flags", [[], ["--date-order", "dmy"]])
def test_a_spreadsheets_dates_and_names_verify_as_they_were_copied(ladle, postgres, flags):
    postgres.execute("CREATE TABLE t (zip_code int, order_date date)")
    file = ladle.folder / "t.csv"
    rows = "Zip Code,Order Date\n1,31/01/2024\n{}\n".format
    file.write_text(rows("2,01/02/2024"))
    ladle("copy", file, postgres.side, *flags)
    ladle("verify", file, postgres.side, *flags)
    ladle("verify", postgres.side, file, "--table", "t", *flags)
    for changed in ("2,02/01/2024", "2,01/02/2024 10:00", "02,01/02/2024"):
        file.write_text(rows(changed))
        assert "1 only in A" in differences(ladle, file, postgres.side, *flags)[-1]


def test_the_options_for_csv_leave_a_side_of_parquet_alone(ladle):
    (ladle.folder / "t.csv").write_bytes("name;day\n张伟;01/02/2024\n".encode("gbk"))
    for command in ("copy", "verify"):
        ladle(command, "t.csv", "t.parquet", "--encoding", "GBK", "--date-order", "dmy")
