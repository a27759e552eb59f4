import pytest
from tcp_proxy import TcpProxy, cut, lose_answer

UPSERT = ["--update-key", "id", "--update-mode", "allowinsert"]


@pytest.mark.parametrize(
    ("declared", "good", "bad", "complaint"),
    [
        ("json", "1", "{", "row 3001 of the input: column c: invalid input syntax for type json"),
        ("int CHECK (c > 0)", "1", "0", "row 3001 of the input: new row"),
        (
            "numeric(3, -1)",
            "10",
            "10000",
            "row 3001 of the input: column c: numeric field overflow",
        ),
        ("varchar(2)[]", "{ab}", "{abc}", "row 3001 of the input: column c: value too long"),
        ("varchar(2)", "ab", "ab  ", "line 3001: column c"),
        ("text", "a", "a\0b", "line 3001: column c"),
        ("oid", "1", "-1", "line 3001: column c"),
        ("date", "2020-01-02", "today", "line 3001: column c"),
        ("timestamp", "2020-01-02", "2020-01-02 03:04:05+08", "line 3001: column c"),
    ],
)
def test_a_bad_value_is_named_by_its_row(pg, declared, good, bad, complaint):
    if "-1" in declared:
        pg.database.needs("a negative scale", postgres=(15,))
    pg.create(f"c {declared}, id int")
    message = pg.ladle.fails(*pg.export_command(f"{good},1\n" * 3000 + f"{bad},1\n{good},1\n"))
    assert complaint in message
    assert pg.rows("SELECT count(*) FROM t") == [(0,)]


@pytest.mark.parametrize("notice", ["NULL", "RAISE NOTICE '%', repeat('x', 9000)"])
def test_a_row_that_is_refused_long_before_the_end_is_named(pg, notice):
    pg.execute(
        "CREATE FUNCTION fits(id int) RETURNS bool LANGUAGE plpgsql AS "
        f"$$ BEGIN IF id % 10 = 0 THEN {notice}; END IF; RETURN id <> 701; END $$"
    )
    pg.create("id int CHECK (fits(id)), s text")
    lines = [f"{n},{'x' * 8000}\n" for n in range(1, 2001)]
    assert "row 701 of the input: new row" in pg.export_fails("".join(lines))
    pg.export("".join(lines[:700] + lines[701:]))
    assert pg.rows("SELECT count(*) FROM t") == [(1999,)]


def test_an_update_without_a_temporary_table_cuts_no_value(pg, user):
    pg.create("id int, c name", [(1, "old")])
    pg.execute(
        f"GRANT SELECT, UPDATE ON t TO {user}",
        f"REVOKE TEMPORARY ON DATABASE {pg.database.name} FROM PUBLIC",
    )
    assert "line 1: column c" in pg.export_fails(f"1,{'é' * 32}\n", "--update-key", "id")


def test_rules_are_followed(pg):
    pg.create("id int, s text")
    pg.execute(
        "CREATE TABLE big (LIKE t)",
        "CREATE RULE r AS ON INSERT TO t WHERE id > 1 DO INSTEAD INSERT INTO big VALUES (new.*)",
    )
    pg.export("1,a\n2,b\n")
    assert (pg.table(), pg.rows("TABLE big")) == ([(1, "a")], [(2, "b")])
    assert "dropped or sent elsewhere: 1" in pg.log


def test_a_trigger_may_fill_in_a_null_and_drop_a_row(pg):
    pg.create("id int, s text NOT NULL")
    pg.execute(
        "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS "
        "$$ BEGIN new.s := 'set'; RETURN CASE WHEN new.id = 1 THEN new END; END $$",
        "CREATE TRIGGER f BEFORE INSERT ON t FOR EACH ROW EXECUTE PROCEDURE f()",
    )
    pg.export("1,null\n2,b\n")
    assert pg.table() == [(1, "set")]
    assert "dropped or sent elsewhere: 1" in pg.log


def test_row_level_security_is_obeyed(pg, user):
    pg.create("id int GENERATED ALWAYS AS IDENTITY, s varchar(2)[]")
    pg.execute(
        f"GRANT INSERT ON t TO {user}",
        "ALTER TABLE t ENABLE ROW LEVEL SECURITY",
        "CREATE POLICY few ON t USING (id < 10)",
    )
    pg.export("7,{a}\n")
    assert pg.table() == [(7, ["a"])]
    assert "among rows 1 to 2 of the input: new row violates" in pg.export_fails("8,{}\n11,{}\n")
    assert "too long" in pg.export_fails("8,{abc}\n")


def test_a_child_may_come_before_its_parent_and_a_deferred_check_still_counts(pg):
    pg.create("id int PRIMARY KEY, parent int REFERENCES t DEFERRABLE INITIALLY DEFERRED")
    pg.export("1,2\n2,null\n")
    assert "Key (parent)=(9) is not present" in pg.export_fails("3,9\n")


@pytest.mark.parametrize(
    "shape",
    [
        ["CREATE TABLE t (id int PRIMARY KEY DEFERRABLE, s text)"],
        ["CREATE TABLE t (id int NOT NULL, s text)", "CREATE UNIQUE INDEX ON t (id) INCLUDE (s)"],
        ["CREATE TABLE t (id int NOT NULL, s text)", "CREATE UNIQUE INDEX ON t (id) WHERE id > 5"],
        ["CREATE TABLE t (id int, s text, PRIMARY KEY (id, s))"],
        [
            "CREATE TABLE t (id int PRIMARY KEY, s text) PARTITION BY LIST (id)",
            "CREATE TABLE part PARTITION OF t DEFAULT",
        ],
        ["CREATE TABLE base (id int PRIMARY KEY, s text)", "CREATE VIEW t AS TABLE base"],
    ],
    ids=["deferrable", "covering", "partial", "wider", "partitioned", "view"],
)
def test_an_upsert_works_whatever_the_index(pg, shape):
    if "INCLUDE" in shape[-1] or "PARTITION" in shape[-1]:
        pg.database.needs("such an index", postgres=(11,))
    pg.execute(*shape, "INSERT INTO t VALUES (1, 'old')")
    pg.export("1,a\n2,b\n1,c\n", *UPSERT)
    assert pg.table() == [(1, "c"), (2, "b")]


def test_an_upsert_finds_the_rows_of_children(pg):
    pg.create("id int PRIMARY KEY, s text")
    pg.execute("CREATE TABLE child () INHERITS (t)", "INSERT INTO child VALUES (1, 'old')")
    pg.export("1,a\n", *UPSERT)
    assert pg.table() == [(1, "a")]


def test_an_upsert_of_some_columns_leaves_the_others_alone(pg):
    pg.create("id int PRIMARY KEY, s text, needed int NOT NULL", [(1, "old", 5)])
    pg.export("1,a\n", *UPSERT, "--columns", "id,s")
    assert pg.table() == [(1, "a", 5)]


@pytest.mark.parametrize("index", ["", "PRIMARY KEY"])
def test_an_upsert_waits_for_a_writer_of_the_same_key(pg, index):
    pg.create(f"id int {index}, s text")
    pg.execute(
        f"ALTER DATABASE {pg.database.name} SET default_transaction_isolation = 'serializable'"
    )
    with pg.database.connect() as rival, rival.transaction():
        rival.execute("INSERT INTO t VALUES (1, 'rival')")
        process = pg.ladle.start(*pg.export_command("1,a\n", *UPSERT))
        pg.wait_for_lock(process)
    assert process.wait(timeout=60) == 0
    assert pg.table() == [(1, "a")]


def test_a_column_that_changes_its_type_as_the_load_begins_gets_the_right_value(pg):
    pg.create("id int, n int")
    with pg.database.connect() as rival, rival.transaction():
        rival.execute("LOCK t IN SHARE MODE")
        process = pg.ladle.start(*pg.export_command("1,7\n"))
        pg.wait_for_lock(process)
        rival.execute("ALTER TABLE t ALTER n TYPE real")
    assert "started over" in process.communicate(timeout=60)[1]
    assert pg.table() == [(1, 7.0)]


@pytest.mark.parametrize("delivered", [True, False])
def test_a_lost_commit_loads_the_rows_just_once(pg, delivered):
    pg.create("id int, s text")
    pg.flags = pg.database.flags("sslmode=disable")
    with TcpProxy(pg.database.port) as proxy:
        fault = proxy.once(lose_answer if delivered else cut, pattern=b"COMMIT\0")
        pg.flags[1] = pg.flags[1].replace(f":{pg.database.port}/", f":{proxy.port}/")
        pg.export("1,a\n")
    assert fault.struck.is_set()
    assert pg.table() == [(1, "a")]
    assert ("nothing was committed" in pg.log) != delivered
