"""The command line of `copy`: its options, passwords, several tables, and Hive."""

from pathlib import Path

import pytest
from sample_tables import eventually, make_many, make_people, people, tables
from terminal import Terminal

BOTH = [(1, "Ann"), (2, "张伟")]


def without_password(database):
    return database.side.replace(":ladle@", "@")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "either one --table or a --query"),
        (["--tabel", "t"], 'did you mean "--table"?'),
        (["--table"], "--table needs a value"),
        (["--table", "people", "--where", ""], "--where is empty"),
        (["--table", "people", "--mode", "merge"], "none of create, append"),
        (["--table", "people", "--parallel", "0"], "from 1 to"),
        (["--table", "peple"], 'did you mean "people"?'),
        (["--table", "x*"], 'no table matches "x*"'),
        (["--table", "p*", "--to-table", "t"], "are for one table"),
        (["--table", "people", "--key", "no"], '--key: the rows have no column "no"'),
        (["--query", "SELECT 1"], "--to-table"),
        (["--query", "SELECT 1", "--where", "1"], "write them into the --query"),
        (["--query", "SELECT 1 a, 2 a", "--to-table", "t"], 'two columns are named "a"'),
        (["--table", "people", "third"], "it takes FROM TO"),
    ],
)
def test_a_wrong_command_says_what_to_change(ladle, sqlite, flags, message):
    assert message in ladle.fails("copy", make_people(sqlite).side, "sqlite:to.db", *flags)
    assert not (ladle.folder / "to.db").exists()


def test_an_option_that_neither_side_heeds_is_refused(ladle):
    error = ladle.fails("copy", "hive:", "sqlite:to.db", "--table", "t", "--as-text", "a")
    assert "--as-text means nothing" in error


def test_each_side_takes_its_password_from_the_usual_places(ladle, postgres, mysql):
    make_people(postgres)
    copy = ["copy", without_password(postgres), without_password(mysql), "--table", "people"]
    copy += ["--mode", "replace"]
    ladle.fails(*copy)
    ladle(*copy, env={"PGPASSWORD": "ladle", "MYSQL_PWD": "ladle"})
    ladle(*copy, env={"LADLE_PASSWORD": "ladle"})
    own = {"LADLE_FROM_PASSWORD": "ladle", "LADLE_TO_PASSWORD": "ladle"}
    ladle(*copy, env=own | {"LADLE_PASSWORD": "wrong"})
    (ladle.folder / "secret").write_text("ladle\n")
    ladle(*copy, "--from-password-file", "secret", "--to-password-file", "secret")
    (ladle.folder / ".my.cnf").write_text('[client]\npassword = "ladle"\n[mysql]\npassword=no\n')
    (ladle.folder / ".pgpass").write_text("*:*:*:ladle:ladle\n")
    (ladle.folder / ".pgpass").chmod(0o600)
    ladle(*copy)
    assert people(mysql) == BOTH


def test_a_password_is_asked_for_once_and_not_echoed(ladle, postgres):
    make_people(postgres).execute("CREATE TABLE pets (n INT)")
    sides = [without_password(postgres), "sqlite:to.db"]
    terminal = Terminal(ladle, "copy", *sides, "--table", "*", "-P")
    terminal.wait_for("Password for postgresql://")
    terminal.type("ladle\n")
    terminal.wait_for("Copied 0 rows")
    assert terminal.finish()[0] == 0


def test_a_password_in_a_url_shows_nowhere(ladle, postgres, login):
    url = postgres.side.replace("ladle:ladle", f"{login[3]}:s3cret=pass%20word")
    postgres.execute("SELECT pg_advisory_lock(2)")
    query = "SELECT pg_advisory_lock(2)::text AS x"
    copy = ladle.start("copy", url, "sqlite:to.db", "--query", query, "--to-table", "t")
    eventually(
        lambda: postgres.rows(f"SELECT 1 FROM pg_stat_activity WHERE usename = '{login[3]}'")
    )
    shown = Path(f"/proc/{copy.pid}/cmdline").read_text()
    postgres.execute("SELECT pg_advisory_unlock(2)")
    shown += "".join(copy.communicate())
    shown += ladle.fails("copy", "sqlite:to.db", f"{url}x", "--table", "t")
    shown += ladle.fails("copy", "sqlite:to.db", f"x{url}", "--table", "t")
    history = ladle("history").stdout
    assert "succeeded\t1\t" in history
    assert "s3cret" not in shown + history


def test_several_tables_are_chosen_by_names_and_patterns(ladle, database, database_on):
    target = database_on("postgres")
    make_people(database)
    database.execute(*(f"CREATE TABLE {name} (n INT)" for name in ("log_1", "log_2", "other")))
    target.execute("CREATE TABLE log_1 AS SELECT 1 AS n")
    error = ladle.fails("copy", database.side, target.side, "--table", "log_?,people")
    assert "1 of 3 tables failed, and are as they were: log_1" in error
    assert tables(target) == ["log_1", "log_2", "people"]
    assert people(target) == BOTH


def test_several_tables_are_read_as_of_one_moment(ladle, postgres, database_on):
    target = database_on("postgres")
    for database in (postgres, target):
        database.execute("CREATE SCHEMA s", "CREATE TABLE s.a (n INT)", "CREATE TABLE s.b (n INT)")
    target.execute("BEGIN", "LOCK s.a")
    copy = ladle.start("copy", postgres.side, f"{target.side}?currentSchema=s", "--table", "s.*")
    eventually(
        lambda: target.rows(
            "SELECT 1 FROM pg_locks WHERE relation = 's.a'::regclass AND NOT granted"
        )
    )
    postgres.execute("INSERT INTO s.b VALUES (1)")
    target.execute("COMMIT")
    assert copy.wait() == 0
    assert copy.communicate()[1].count("Copied 0 rows") == 2


def test_a_table_is_read_in_parallel_without_being_asked(ladle, postgres, mysql):
    make_many(postgres)
    ladle("copy", postgres.side, mysql.side, "--table", "many")
    plan = ladle("copy", mysql.side, "sqlite:to.db", "--table", "many", "--dry-run").stdout
    assert plan.count("SELECT `id`, `name` FROM `many` WHERE") == 4
    assert people(mysql, "many") == people(postgres, "many")


def test_hive_takes_each_mode(ladle, sqlite):
    def rows():
        return ladle("hive", "-e", "SELECT * FROM shop.people ORDER BY id, name").stdout

    ladle("hive", "-e", "CREATE DATABASE shop")
    copy = ["copy", make_people(sqlite).side, "hive:shop", "--table", "people"]
    ladle(*copy, "--where", "id = 1")
    assert "has rows already" in ladle.fails(*copy)
    ladle(*copy, "--mode", "append", "--columns", "ID", "--where", "id = 2")
    assert rows() == "1\tAnn\n2\tNULL\n"
    ladle(*copy, "--mode", "upsert", "--key", "id", "--where", "id = 2")
    assert rows() == "1\tAnn\n2\t张伟\n"
    ladle(*copy, "--mode", "replace", "--where", "id = 2")
    ladle("copy", "hive:shop.people", "hive:shop.people", "--mode", "replace")
    assert rows() == "2\t张伟\n"


def test_hive_gets_true_types_and_gives_its_own_columns(ladle, mysql, postgres):
    mysql.execute(
        "CREATE TABLE t (id INT, flag TINYINT(1), price DECIMAL(6,2), day DATE, at DATETIME(6))",
        "INSERT INTO t VALUES (1, 2, 1.10, '2020-02-29', '2020-02-29 01:02:03.000004')",
        "INSERT INTO t (id) VALUES (2)",
    )
    ladle("copy", mysql.side, "hive:", "--table", "t")
    ladle("copy", "hive:", postgres.side, "--table", "t")
    assert postgres.rows("SELECT * FROM t ORDER BY id") == mysql.rows("SELECT * FROM t ORDER BY id")
    copy = ["copy", "hive:default", postgres.side, "--to-table", "t", "--mode", "replace"]
    ladle(*copy, "--table", "t", "--columns", "flag,id")
    assert postgres.rows("SELECT id, flag, day FROM t ORDER BY id")[0] == (1, 2, None)
    ladle(*copy, "--table", "t", "--where", "price IS NULL")
    assert postgres.rows("SELECT id FROM t") == [(2,)]
    ladle(*copy, "--query", "SELECT sum(id) AS id FROM t")
    assert postgres.rows("SELECT id FROM t") == [(3,)]
    assert "must be a SELECT" in ladle.fails(*copy, "--query", "DROP TABLE t")
    assert "nope" in ladle.fails(*copy, "--query", "SELECT nope FROM t")


@pytest.mark.parametrize(
    "side",
    [
        "postgresql//etl:s3cret@127.0.0.1/shop",
        "postgresql+psycopg2://etl:s3cret@127.0.0.1/shop",
        " mysql://etl:s3cret@127.0.0.1/shop",
        "etl:s3cret@127.0.0.1/shop",
        "host=127.0.0.1 password=s3cret",
    ],
)
def test_a_mistyped_url_is_not_taken_for_a_path(ladle, side):
    (ladle.folder / "a.csv").write_text("id\n1\n")
    for sides in (["a.csv", side], [side, "-"]):
        error = ladle.fails("copy", *sides, "--format", "csv")
        assert "looks like a database" in error
        assert "s3cret" not in error + ladle("history").stdout
    ladle("copy", "a.csv", "./a:b@c.csv")


def test_files_whose_names_differ_after_a_dot_do_not_share_a_table(ladle, sqlite):
    for name in ("sales.CSV", "sales.2024.csv"):
        (ladle.folder / name).write_text(f"file\n{name}\n")
    ladle("copy", "sales.CSV", sqlite.side)
    assert "--to-table" in ladle.fails("copy", "sales.2024.csv", sqlite.side, "--mode", "replace")
    assert sqlite.rows("SELECT * FROM sales") == [("sales.CSV",)]
