"""export --call."""

import datetime
import decimal

import pytest
from workbench import Bench


class Caller(Bench):
    def define(self, parameters, body, name="p"):
        kind = "PROCEDURE"
        if self.family == "postgres":
            body = f"LANGUAGE plpgsql AS $$ BEGIN {body}; END $$"
            if self.database.is_before(postgres=(11,)):
                kind, body = "FUNCTION", f"RETURNS void {body}"
        else:
            body = f"BEGIN {body}; END"
        self.execute(f"CREATE {kind} {name}({parameters}) {body}")

    def export_command(self, files, *flags):
        command = super().export_command(files, *flags)
        at = command.index("--table")
        command[at : at + 2] = [] if "--call" in flags else ["--call", "p"]
        return command


@pytest.fixture(params=["postgres", "mysql", "mariadb"])
def caller(request, ladle, database_on):
    return Caller(ladle, database_on(request.param))


@pytest.fixture
def pairs(caller):
    caller.create("id INT PRIMARY KEY, a INT")
    caller.define("x INT, y SMALLINT", "INSERT INTO t VALUES (x, 2 * y)")
    return caller


def test_each_field_reaches_its_parameter_as_it_is(caller):
    binary = "BYTEA" if caller.family == "postgres" else "BLOB"
    types = ["SMALLINT", "TEXT", "DECIMAL(20,2)", "DOUBLE PRECISION", "DATE", binary, "BOOLEAN"]
    caller.create(", ".join(f"c{i} {kind}" for i, kind in enumerate(types)))
    caller.define(
        ", ".join(f"p{i} {kind}" for i, kind in enumerate(types)),
        "INSERT INTO t VALUES (p0, p1, p2, p3, p4, p5, p6)",
    )
    text = "é😀'); DROP TABLE t; -- \\"
    caller.export(
        f"1,{text},123456789012345678.91,1.0E-300,2020-02-29,00 27 ff,true\n2{',null' * 6}\n",
        "--call",
        "P",
        "--batch",
    )
    exact = decimal.Decimal("123456789012345678.91")
    assert caller.table() == [
        (1, text, exact, 1e-300, datetime.date(2020, 2, 29), b"\0'\xff", True),
        (2, *[None] * 6),
    ]
    assert "Exported 2 records." in caller.log


def test_a_call_that_fails_is_named_and_undoes_the_others(pairs):
    lines = "".join(f"{n},1\n" for n in range(700))
    assert "row 701 of the input" in pairs.export_fails(lines + "5,1\n800,1\n")
    assert 'line 701: column y: "40000"' in pairs.export_fails(lines + "701,40000\n")
    assert "Nothing was changed" in pairs.ladle(*pairs.export_command(lines, "--check")).stdout
    assert pairs.table() == []
    pairs.export(lines, "--columns", "x,y")
    assert pairs.table() == [(n, 2) for n in range(700)]


def test_a_procedure_that_does_not_fit_is_refused(pairs):
    assert 'there is no procedure "q"' in pairs.export_fails("1,1\n", "--call", "q")
    assert "name the parameters in theirs" in pairs.export_fails("1,1\n", "--columns", "y,x")
    pairs.database.needs("a procedure", postgres=(11,))
    pairs.define("x INT, OUT y INT", "INSERT INTO t VALUES (x, 0)", name="q")
    assert "OUT" in pairs.export_fails("1\n", "--call", "q")


def test_a_procedure_cannot_commit_half_of_an_export(caller):
    caller.database.needs("a procedure", postgres=(11,))
    caller.create("id INT PRIMARY KEY, a INT")
    caller.define("x INT", "INSERT INTO t VALUES (x, 0); COMMIT")
    message = caller.export_fails("1\n2\n")
    if caller.family == "mysql":
        assert "--allow partial-load" in message
        caller.export("1\n2\n", "--allow", "partial-load")
        assert caller.table() == [(1, 0), (2, 0)]


def test_a_procedure_may_select_and_use_temporary_tables(ladle, mysql):
    caller = Caller(ladle, mysql)
    caller.create("id INT PRIMARY KEY, a INT")
    caller.define(
        "x INT",
        "CREATE TEMPORARY TABLE IF NOT EXISTS seen (n INT); INSERT INTO seen VALUES (x); "
        "SELECT x; INSERT INTO t SELECT x, COUNT(*) FROM seen",
    )
    assert "row 3 of the input" in caller.export_fails("5\n6\n5\n")
    caller.export("5\n6\n")
    assert caller.table() == [(5, 1), (6, 2)]


def test_a_function_of_postgresql_is_called_in_its_schema(ladle, postgres):
    caller = Caller(ladle, postgres)
    caller.create("id INT, a TEXT")
    caller.execute(
        "CREATE SCHEMA etl",
        "CREATE DOMAIN code AS VARCHAR(3)",
        "CREATE FUNCTION etl.p(INT, code, OUT n INT) LANGUAGE sql AS "
        "'INSERT INTO t VALUES ($1, $2) RETURNING id'",
    )
    caller.export("1,abc\n", "--call", "etl.p")
    assert '"abcd"' in caller.export_fails("2,abcd\n", "--", "--schema", "etl")
    caller.execute("CREATE FUNCTION etl.p(TEXT) RETURNS INT LANGUAGE sql AS 'SELECT 1'")
    assert "several definitions" in caller.export_fails("2,abc\n", "--call", "etl.p")
    assert caller.table() == [(1, "abc")]


def test_sqlite_has_no_procedures(ladle, sqlite):
    assert "export to a --table" in ladle.fails(*Caller(ladle, sqlite).export_command("1\n"))
