import pytest

MEGABYTE = 1 << 20


class People:
    """Copies from the table t of SQLite."""

    def __init__(self, ladle, hbase, sqlite):
        self.ladle, self.hbase, self.sqlite = ladle, hbase, sqlite
        sqlite.execute("CREATE TABLE t (id TEXT, name TEXT, city TEXT)")

    def command(self, rows, flags, side=None):
        self.sqlite.execute("DELETE FROM t")
        self.sqlite.insert("t", rows)
        return [
            "copy",
            self.sqlite.side,
            side or self.hbase.side(),
            "--table=t",
            "--key=id",
            *flags,
        ]

    def copy(self, rows, *flags, side=None):
        return self.ladle(*self.command(rows, flags, side)).stderr

    def refuse(self, rows, *flags, side=None):
        before = self.hbase.exists() and self.hbase.raw()
        message = self.ladle.fails(*self.command(rows, flags, side))
        assert (self.hbase.exists() and self.hbase.raw()) == before
        return message


@pytest.fixture
def people(ladle, hbase, sqlite):
    return People(ladle, hbase, sqlite)


def test_columns_go_to_their_families_and_come_back(ladle, hbase, sqlite, people):
    rows = [("1", "张伟", ""), ("2", None, "Zoë"), ("3", None, None)]
    families = ["--family", "base=name", "--family", "region=city"]
    people.copy(rows, *families)
    assert hbase.rows() == {
        "1": {"base:name": "张伟", "region:city": ""},
        "2": {"region:city": "Zoë"},
        "3": {"base:id": "3"},
    }
    for table, flags in {"named": families, "found": []}.items():
        ladle("copy", hbase.side(), sqlite.side, "--to-table", table, "--key=id", *flags)
        assert sqlite.rows(f"SELECT * FROM {table} ORDER BY 1") == rows


def test_values_of_every_type_come_back_into_a_table_that_has_it(ladle, hbase, postgres):
    postgres.execute(
        "CREATE TABLE t (a int, b text, flag boolean, d numeric(20,3), n numeric, f float8, "
        "day date, at timestamp, instant timestamptz, clock time, bytes bytea, PRIMARY KEY (a, b))",
        "CREATE TABLE back (LIKE t INCLUDING ALL)",
        "INSERT INTO t VALUES (1, 'x', true, 1.100, 1e40, 1e-7, '0001-01-01', "
        r"'2024-02-29 01:02:03', '2021-11-07 06:30:00.5+00', '23:59:59.5', '\x00ff')",
        "INSERT INTO t (a, b) VALUES (2, '')",
    )
    zone = {"TZ": "America/New_York"}
    ladle("copy", postgres.side, hbase.side(), "--table=t", env=zone)
    cells = hbase.raw()[b"1_x"]
    assert cells[b"cf:bytes"] == b"\x00\xff"
    assert cells[b"cf:at"] == b"2024-02-29 01:02:03"
    assert cells[b"cf:instant"] == b"2021-11-07 06:30:00.5+00:00"

    ladle("verify", postgres.side, hbase.side(), "--table=t", "--key=a,b", env=zone)
    ladle("copy", hbase.side(), postgres.side, "--to-table=back", "--key=a,b", env=zone)
    assert postgres.rows("SELECT * FROM back ORDER BY 1") == postgres.rows("TABLE t ORDER BY 1")


def test_each_mode_treats_the_old_rows_as_it_says(hbase, people):
    hbase.create("f", "other", versions=3)
    people.copy([("1", "a", "x"), ("2", "b", "y")], "--family=f")
    hbase.put({"2": {"other:note": "n", "f:name": "newer"}})
    assert "has rows already" in people.refuse([("3", "c", "z")], "--family=f")
    taken = people.refuse([("3", "c", "z"), ("2", "c", "z")], "--family=f", "--mode=append")
    assert 'has the row key "2" already' in taken
    people.copy([("3", "c", "z"), ("0", "c", "z")], "--family=f", "--mode=append")

    for _ in range(2):
        people.copy([("2", None, "Y")], "--family=f", "--mode=upsert")
        assert list(hbase.rows()) == ["0", "1", "2", "3"]
        assert hbase.rows()["2"] == {"f:city": "Y", "other:note": "n"}
    people.copy([("2", "B", None), ("3", None, None)], "--family=f", "--mode=replace")
    assert hbase.rows() == {"2": {"f:name": "B"}, "3": {"f:id": "3"}}


def test_bad_input_on_the_last_row_leaves_the_table_as_it_was(hbase, people):
    good = [(str(n), "x" * 1000, "y") for n in range(2500)]
    assert 'several rows have the row key "7"' in people.refuse([*good, ("7", "a", "b")])
    assert not hbase.exists()
    hbase.create("f")
    for row, message in [
        ((None, "a", "b"), "null value for row-key column: id"),
        (("", "a", "b"), "the row key is empty"),
        (("k" * 32_001, "a", "b"), "from 1 to 32000 bytes"),
        (("k", "a" * 10 * MEGABYTE, "b"), "does not fit a cell of 10 MB"),
    ]:
        assert message in people.refuse([*good, row])
    framed = hbase.side("framed")
    assert "frame-mb" in people.refuse([*good, ("k", "a" * 2 * MEGABYTE, "b")], side=framed)
    assert 'has no family "g"' in people.refuse(good[:1], "--family=g")
    assert "the column city is in no family" in people.refuse(good[:1], "--family=f=name")
    assert 'no column "nmae"' in people.refuse(good[:1], "--family=f=nmae")


def test_a_check_counts_what_would_be_refused(ladle, hbase, people):
    rows = [("1", "a", "b"), ("1", "c", "d"), ("", "e", "f"), ("2", "g", "h")]
    result = ladle.run(*people.command(rows, ["--check"]))
    assert "Checked 4 rows, of which 2 would be refused" in result.stdout
    assert "cf:name" in result.stdout
    assert not hbase.exists()


@pytest.mark.parametrize("gateway", ["unframed", "framed"])
def test_the_largest_keys_and_rows_arrive(ladle, hbase, sqlite, people, gateway):
    size = 10 * MEGABYTE - 100 if gateway == "unframed" else 2 * MEGABYTE - 2000
    # Large rows after small ones overflow the page that was asked for.
    rows = [(f"{n:03}", "s", None) for n in range(50)] + [("k" * 32_000, "s", None)]
    rows += [(f"large{n}", "x" * size, None) for n in range(2)]
    people.copy(rows, side=hbase.side(gateway))
    ladle("copy", hbase.side(gateway), sqlite.side, "--to-table=back")
    assert sqlite.rows("SELECT row_key, name, NULL FROM back ORDER BY 1") == rows


def test_regions_are_read_side_by_side_and_each_row_once(ladle, hbase, sqlite, divided):
    rows = {str(n): {"f:a": str(n * n)} for n in range(3000) if str(n)[0] not in "45"}
    hbase.put(rows, divided)
    side = hbase.side(name=divided)
    for table, flags in {"named": ["--family=f=a", "--parallel=2"], "found": []}.items():
        ladle("copy", side, sqlite.side, "--to-table", table, *flags)
        assert {key: {"f:a": a} for key, a in sqlite.rows(f"SELECT * FROM {table}")} == rows
    plan = ladle("copy", side, sqlite.side, "--dry-run").stdout
    assert 'keys from "2" to before "4"' in plan


def test_columns_are_found_in_any_row_and_keep_their_bytes(ladle, hbase, sqlite):
    hbase.create("f", "g")
    hbase.put({f"{n:04}": {"f:a": "1"} for n in range(500)})
    hbase.put({"last": {"g:a": "2", "g:raw": b"\xff", "f:": "bare"}})
    ladle("copy", hbase.side(), sqlite.side, "--to-table=t")
    last = sqlite.rows("""SELECT "f:a", "g:a", raw, "f:" FROM t WHERE row_key = 'last'""")
    assert last == [(None, "2", b"\xff", "bare")]

    other = hbase.prefix + "_copy"
    ladle("copy", hbase.side(), hbase.side(name=other))
    assert hbase.raw(other) == hbase.raw()

    sqlite.execute("CREATE TABLE numbers (row_key INTEGER)")
    flags = ["--to-table=numbers", "--columns=row_key"]
    assert 'row "last"' in ladle.fails("copy", hbase.side(), sqlite.side, *flags)
