"""What `copy` does to a target that is missing, and to one that exists."""

import signal

import pytest
from sample_tables import eventually, make_many, make_people, people, tables

BOTH = [(1, "Ann"), (2, "张伟")]


@pytest.fixture(
    params=[
        "sqlite",
        "postgres",
        "mysql",
        "mariadb",
        "odbc_sqlite",
        "odbc_postgres",
        "odbc_mariadb",
    ]
)
def target(request, database_on):
    return database_on(request.param)


@pytest.fixture
def source(database_on):
    return database_on("postgres")


def test_a_missing_table_is_created_with_its_keys_and_not_null(ladle, source, target):
    target.needs("a collation that heeds spaces at the end", mysql=(8,))
    source.execute(
        "CREATE TABLE people (id INT PRIMARY KEY, name TEXT NOT NULL, mail TEXT UNIQUE)",
        "INSERT INTO people VALUES (1, 'Ann', 'a'), (2, '张伟', 'A'), (3, '', 'a ')",
    )
    result = ladle("copy", source.side, target.side, "--table", "people")
    assert "Copied 3 rows" in result.stderr
    assert people(target) == [*BOTH, (3, "")]
    assert tables(target) == ["people"]
    for row in ["1, 'x', 'x'", "4, NULL, 'x'", "4, 'x', 'a'"]:
        with pytest.raises(Exception, match=r"(?i)unique|duplicate|null"):
            target.execute(f"INSERT INTO people VALUES ({row})")


def test_each_mode_treats_the_rows_that_exist_as_it_says(ladle, source, target):
    make_people(source)
    make_people(target, [(2, "old"), (9, "kept")])
    copy = ["copy", source.side, target.side, "--table", "people"]
    assert "--mode append, replace or upsert" in ladle.fails(*copy)
    assert "--update-" not in ladle.fails(*copy, "--mode", "append")
    assert people(target) == [(2, "old"), (9, "kept")]
    ladle(*copy, "--mode", "append", "--where", "id = 1")
    assert people(target) == [(1, "Ann"), (2, "old"), (9, "kept")]
    ladle(*copy, "--mode", "upsert")
    assert people(target) == [*BOTH, (9, "kept")]
    ladle(*copy, "--mode", "replace")
    assert people(target) == BOTH
    assert tables(target) == ["people"]


def test_a_failure_leaves_no_new_table_and_an_old_one_as_it_was(ladle, source, target):
    query = "SELECT n AS id, 'x' AS name FROM generate_series(1, 3000) n UNION ALL SELECT 7, 'y'"
    copy = ["copy", source.side, target.side, "--query", query, "--to-table", "people"]
    ladle.fails(*copy, "--key", "id")
    assert tables(target) == []
    make_people(target)
    ladle.fails(*copy, "--mode", "replace")
    assert people(target) == BOTH
    assert tables(target) == ["people"]


def test_an_upsert_that_creates_its_table_keeps_the_last_of_equal_keys(ladle, source, target):
    query = "SELECT * FROM (VALUES (1, 'first'), (1, 'last')) AS v(id, name)"
    copy = ["copy", source.side, target.side, "--query", query, "--to-table", "people"]
    assert "needs a --key" in ladle.fails(*copy, "--mode", "upsert")
    ladle(*copy, "--mode", "upsert", "--key", "ID")
    assert people(target) == [(1, "last")]


def test_a_rehearsal_shows_the_definition_and_creates_nothing(ladle, source, target):
    make_people(source)
    copy = ["copy", source.side, target.side, "--table", "people"]
    assert "CREATE TABLE" in ladle(*copy, "--dry-run").stdout
    assert "Checked 2 rows, of which none" in ladle(*copy, "--check").stdout
    assert tables(target) == []
    assert "copy" not in ladle("history").stdout


def test_a_check_lists_what_a_new_table_would_refuse(ladle, source, mysql):
    query = "SELECT n, 'NaN'::float8 AS x FROM generate_series(1, 3) n"
    result = ladle.run(
        "copy", source.side, mysql.side, "--query", query, "--to-table", "t", "--check"
    )
    assert result.returncode == 1
    assert "column x: 3 values" in result.stdout


def test_columns_match_by_name_and_the_rest_take_their_defaults(ladle, source, database):
    serial = {"postgres": "SERIAL", "sqlite": "INTEGER"}.get(database.kind, "INT AUTO_INCREMENT")
    database.execute(
        f"CREATE TABLE people (name TEXT, mood VARCHAR(9) DEFAULT 'calm', id {serial} PRIMARY KEY)"
    )
    copy = ["copy", source.side, database.side, "--to-table", "people", "--mode", "append"]
    ladle(*copy, "--query", """SELECT 41 AS "ID", 'Ann' AS "Name" """)
    ladle(*copy, "--query", "SELECT 'Bo' AS name")
    rows = database.rows("SELECT id, name, mood FROM people ORDER BY id")
    assert rows == [(41, "Ann", "calm"), (42, "Bo", "calm")]
    assert 'did you mean "name"?' in ladle.fails(*copy, "--query", "SELECT 'Cy' AS nme")


def test_a_refused_value_is_named_by_key_and_column(ladle, source, mysql):
    make_people(source)
    mysql.execute("CREATE TABLE people (id INT, name VARCHAR(2))")
    error = ladle.fails("copy", source.side, mysql.side, "--table", "people")
    assert 'row with id = 1: column name: "Ann" does not fit varchar(2)' in error


def test_replacing_keeps_views_and_triggers_working(ladle, source, database):
    make_people(source)
    make_people(database, [(9, "old")])
    database.execute("CREATE VIEW names AS SELECT * FROM people", "CREATE TABLE seen (id INT)")
    body = "INSERT INTO seen VALUES (NEW.id);"
    if database.kind == "postgres":
        database.execute(
            "CREATE FUNCTION see() RETURNS trigger LANGUAGE plpgsql "
            f"AS 'BEGIN {body} RETURN NEW; END'"
        )
    action = "EXECUTE PROCEDURE see()" if database.kind == "postgres" else f"BEGIN {body} END"
    database.execute(f"CREATE TRIGGER see AFTER INSERT ON people FOR EACH ROW {action}")
    ladle("copy", source.side, database.side, "--table", "people", "--mode", "replace")
    assert people(database, "names") == BOTH
    assert database.rows("SELECT id FROM seen ORDER BY id") == [(1,), (2,)]


def test_replacing_never_deletes_another_tables_rows(ladle, source, database):
    make_people(source)
    make_people(database)
    database.execute(
        "CREATE TABLE pets (who INT, FOREIGN KEY (who) REFERENCES people (id) ON DELETE CASCADE)",
        "INSERT INTO pets VALUES (1)",
    )
    error = ladle.fails(
        "copy", source.side, database.side, "--table", "people", "--mode", "replace"
    )
    assert "pets" in error
    assert database.rows("SELECT * FROM pets") == [(1,)]


def test_replacing_refuses_a_table_that_could_not_be_put_back(ladle, source, mysql):
    make_people(source)
    make_people(mysql).execute("ALTER TABLE people ENGINE = MyISAM")
    flags = ["--table", "people", "--mode", "replace", "--allow", "partial-load"]
    assert "would lose its rows" in ladle.fails("copy", source.side, mysql.side, *flags)


@pytest.mark.parametrize(
    ("change", "is_swapped"),
    [
        ('CREATE UNIQUE INDEX "by USING name" ON people (lower(name)) WHERE id > 0', True),
        ("ALTER TABLE people ADD UNIQUE (name), ADD n INT DEFAULT 3 CHECK (n > 0)", True),
        ("COMMENT ON COLUMN people.name IS 'in full'", True),
        ("COMMENT ON TABLE people IS 'all'", False),
        ("GRANT SELECT ON people TO PUBLIC", False),
        ("GRANT SELECT (id) ON people TO PUBLIC", False),
        ("ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO PUBLIC", False),
        ("ALTER TABLE people ADD n SERIAL", False),
        ("ALTER TABLE people SET (fillfactor = 50)", False),
        ("CREATE TABLE lists (members people[])", False),
    ],
)
def test_replacing_keeps_all_of_a_postgresql_definition(
    ladle, source, postgres, change, is_swapped
):
    make_people(source)
    make_people(postgres, [(9, "old")]).execute(change)
    queries = [
        "SELECT indexdef FROM pg_indexes WHERE tablename = 'people'",
        "SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = {0}",
        "SELECT relacl::text, reloptions, obj_description(oid) FROM pg_class WHERE oid = {0}",
        "SELECT attname, attacl::text, atthasdef, col_description(attrelid, attnum) "
        "FROM pg_attribute WHERE attrelid = {0}",
    ]

    def definition():
        return [sorted(postgres.rows(query.format("'people'::regclass"))) for query in queries]

    before, oid = definition(), postgres.rows("SELECT 'people'::regclass::oid")
    ladle("copy", source.side, postgres.side, "--table", "people", "--mode", "replace")
    assert people(postgres) == BOTH
    assert definition() == before
    assert (postgres.rows("SELECT 'people'::regclass::oid") != oid) == is_swapped


def test_a_table_that_is_copied_onto_itself_is_not_lost(ladle, source, database):
    make_many(source)
    ladle("copy", source.side, database.side, "--table", "many")
    copy = ["copy", database.side, database.side, "--table", "many"]
    ladle.fails(*copy)
    for flags in (["--mode", "replace"], ["--mode", "upsert"], ["--to-table", "more"]):
        ladle(*copy, *flags)
    expected = source.rows("SELECT * FROM many ORDER BY id")
    assert people(database, "many") == people(database, "more") == expected


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_copy_that_is_killed_leaves_nothing_behind(ladle, source, database, how):
    source.execute("SELECT pg_advisory_lock(1)")
    query = "SELECT n, CASE n WHEN 200000 THEN pg_advisory_lock(1)::text END AS x"
    query += " FROM generate_series(1, 200000) n"
    copy = ladle.start("copy", source.side, database.side, "--query", query, "--to-table", "t")
    waiting = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database()"
    eventually(lambda: source.rows(f"{waiting} AND wait_event = 'advisory'"))
    # SQLite keeps readers out once a writer's pages have outgrown its cache.
    if database.kind != "sqlite":
        assert "t" not in tables(database)
    copy.send_signal(how)
    copy.communicate()
    eventually(lambda: tables(database) == [])


@pytest.mark.parametrize("kind", ["postgres", "mysql"])
def test_what_a_crashed_server_left_goes_with_the_next_copy(ladle, source, database_on, kind):
    target = database_on(kind)
    target.execute("CREATE TABLE ladle_unfinished_0123456789ab (n INT)")
    ladle("copy", make_people(source).side, target.side, "--table", "people")
    assert tables(target) == ["people"]


def test_a_new_sqlite_file_stays_only_after_success(ladle, source):
    copy = ["copy", make_people(source).side, "sqlite:new.db", "--table", "people"]
    ladle(*copy, "--dry-run")
    ladle.fails(*copy, "--where", "1 / (id - 2) = 0")
    assert not list(ladle.folder.glob("new.db*"))
    ladle(*copy)
    assert (ladle.folder / "new.db").exists()


def test_virtuoso_gets_a_table_and_has_it_replaced(ladle, source, sqlite, database_on):
    target = database_on("odbc_virtuoso")
    copy = ["copy", make_people(source).side, target.side, "--table", "people"]
    ladle(*copy, "--where", "id = 1")
    ladle(*copy, "--mode", "replace")
    ladle("copy", target.side, sqlite.side, "--table", "people")
    assert people(sqlite) == BOTH
