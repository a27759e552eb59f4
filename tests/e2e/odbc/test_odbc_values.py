import random

import pytest

LONG_TYPES = {
    "sqlite": ("TEXT", "BLOB"),
    "postgres": ("TEXT", "BYTEA"),
    "mysql": ("LONGTEXT", "LONGBLOB"),
    "virtuoso": ("LONG NVARCHAR", "LONG VARBINARY"),
}


def test_values_of_any_length_cross_whole_in_both_directions(bench):
    text, binary = LONG_TYPES[bench.family]
    bench.create(f"id INTEGER PRIMARY KEY, s {text}, b {binary}, later VARCHAR(9)")
    chance = random.Random(4)
    # Around the ends of the pieces in which they are read.
    sizes = [1, *(end + n for end in (1024, 2048, 4096, 8192) for n in (-1, 0, 1)), 300_000]
    lines = ["0,null,null,a"] + [
        f"{size},{''.join(chance.choices(letters, k=size))},{chance.randbytes(size).hex(' ')},z"
        for size, letters in zip(sizes, ["ab", "aé中😀"] * 7, strict=True)
    ]
    bench.export("".join(line + "\n" for line in lines))
    assert bench.imported() == sorted(lines)


def test_rows_that_fill_several_arrays_keep_their_values(bench):
    # Virtuoso's server dies when a VARBINARY is updated to another length.
    blob = "LONG VARBINARY" if bench.family == "virtuoso" else "{blob}"
    bench.create(
        "id INTEGER PRIMARY KEY, s VARCHAR(40), b " + blob + ", n DECIMAL(9,2), m {timestamp}"
    )
    chance = random.Random(5)

    def line(n):
        fields = [
            "".join(chance.choices("aé中😀", k=chance.randrange(10))),
            chance.randbytes(chance.randrange(9)).hex(" "),
            f"{chance.randrange(-9999, 9999)}.{chance.randrange(100):02}",
            f"20{n % 100:02}-01-02 03:04:05.{chance.randrange(10**5):05}1",
        ]
        return ",".join([str(n), *(chance.choice([field] * 4 + ["null"]) for field in fields)])

    for flags in ([], ["--update-key", "id"]):
        lines = [line(n) for n in range(2100)]
        bench.export("".join(line + "\n" for line in lines), *flags)
        assert "matched no row" not in bench.log
        assert bench.imported() == sorted(lines)
    bench.export(f"{line(1)}\n{line(-1)}\n{line(-2)}\n", "--update-key", "id")
    assert "changed nothing: 2" in bench.log


def test_virtuosos_own_types_survive_the_way_in_and_out(on):
    bench = on("virtuoso")
    bench.create(
        "id BIGINT PRIMARY KEY, d DOUBLE PRECISION, f REAL, n DECIMAL(30,2), w NVARCHAR(4), "
        "day DATE, clock TIME, moment DATETIME"
    )
    lines = [
        "-9223372036854775808,-1.7976931348623157E308,1.2345678,-1234567890123456789012345678.50,"
        "é中😀,0001-01-01,00:00:00,1970-01-01 00:00:00.0",
        "0" + ",null" * 7,
        "9223372036854775807,0.30000000000000004,3.0E38,0.01,,"
        "9999-12-31,23:59:59.5,9999-12-31 23:59:59.999999",
    ]
    bench.export("".join(line + "\n" for line in lines))
    assert bench.rows("SELECT id, length(w) FROM t WHERE id < 0") == [(-(2**63), 3)]
    assert bench.imported() == lines
    assert "é中😀" in bench.ladle("eval", *bench.flags, "-e", "SELECT w FROM t").stdout


def test_what_postgresqls_driver_would_change_is_read_exactly(on):
    bench = on("postgres")
    digits = "1234567890" * 5 + ".123456789"
    bench.create(
        "n NUMERIC, moment TIMESTAMPTZ, cash MONEY", [(digits, "2020-01-02 03:04+05", "1234")]
    )
    line = f"{digits},2020-01-01 23:04:00.0,1234.00"
    zone = {"TZ": "Europe/Paris"}
    assert bench.imported("--where", "moment = '2020-01-01 23:04'", env=zone) == [line]
    assert bench.imported("-m1", "--query", "SELECT * FROM t WHERE $CONDITIONS", env=zone) == [line]
    bench.ladle(*bench.export_command(line + "\n"), env=zone)
    assert len(bench.rows("SELECT DISTINCT * FROM t")) == 1
    bench.execute("UPDATE t SET moment = 'infinity'")
    assert '"infinity"' in bench.import_fails()


def test_digits_finer_than_a_microsecond_are_refused_kept_or_allowed_to_go(on):
    bench = on("sqlite")
    bench.create("id INTEGER PRIMARY KEY, m DATETIME", [(7, "2020-01-02 03:04:05.1234567")])
    assert "row with id = 7: column m" in bench.import_fails()
    assert bench.imported("--map-column-java", "m=String") == ["7,2020-01-02 03:04:05.1234567"]
    assert bench.imported("--allow", "fractions") == ["7,2020-01-02 03:04:05.123456"]


def test_a_value_longer_than_the_driver_declared_is_read_whole(standard):
    standard.create("id INTEGER, s TEXT", [(1, "a"), (2, "é" * 5000)])
    guessing = "LadleDialect=standard;TextAsLongVarchar=0;MaxVarcharSize=10"
    standard.flags = standard.database.flags(guessing)
    assert standard.imported() == ["1,a", "2," + "é" * 5000]
    assert "longer value than its driver declared" in standard.log


def test_the_standard_dialect_exports_and_imports(standard):
    standard.create(
        'id BIGINT, "Größe" VARCHAR(9), n DECIMAL(9,2), d FLOAT8, day DATE, m TIMESTAMP(6), b BYTEA'
    )
    first = "1,é中😀,-12.50,0.30000000000000004,0001-01-01,9999-12-31 23:59:59.999999,00 ff"
    nulls = "2" + ",null" * 6
    standard.export("1" + ",null" * 6 + "\n")
    standard.export(f"{first}\n{nulls}\n", "--update-key", "id", "--update-mode", "allowinsert")
    assert standard.imported("--split-by", "id") == [first, nulls]
    assert "cannot share a snapshot" in standard.log
    assert "serializable transaction, for which" in standard.log
    assert standard.imported(
        "--split-by", "day", "--boundary-query", "SELECT MIN(day), MAX(day) FROM t"
    ) == [first]
    assert "were left out" in standard.log
    standard.imported("--relaxed-isolation", "--", "--schema", "public")
    assert "may not be those of one point in time" in standard.log
    assert standard.ladle("list-tables", *standard.flags).stdout == "t\n"


@pytest.mark.parametrize("kind", ["mariadb", "virtuoso"])
def test_one_connection_is_explained(on, kind):
    bench = on(kind)
    bench.create("id INTEGER PRIMARY KEY", [(n,) for n in range(8)])
    assert len(bench.imported()) == 8
    assert "read on one connection: Ladle cannot share a snapshot" in bench.log


def test_a_failure_is_placed_in_its_array_or_without_arrays_at_its_row(on):
    bench = on("postgres")
    bench.create("id INTEGER PRIMARY KEY, n INTEGER")
    assert "one of rows 1 to 3 of the input" in bench.export_fails("1,0\n1,0\n2,0\n")
    for attribute in ("LadleArrays=no", "LadleDialect=standard"):
        bench.flags = bench.database.flags(attribute)
        assert "row 2 of the input" in bench.export_fails("1,0\n1,0\n2,0\n")
    bench.flags = bench.database.flags("LadleDialect=standard;LadleArrays=yes")
    assert "one of rows 1 to 3 of the input" in bench.export_fails("1,0\n1,0\n2,0\n")


def test_a_table_without_transactions_is_refused_or_explained(on):
    bench = on("mariadb")
    bench.create("id INTEGER PRIMARY KEY", [(1,)], options="ENGINE=MyISAM")
    assert "--allow partial-load" in bench.ladle.fails(*bench.export_command("2\n"))
    assert bench.imported() == ["1"]
    assert "may not be those of one point in time" in bench.log
