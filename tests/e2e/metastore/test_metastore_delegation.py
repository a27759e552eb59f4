"""What Ladle leaves to HiveServer2."""

from real_hive import TRANSACTIONS, server_url

ACID = "stored as orc tblproperties ('transactional'='true')"


def test_statements_beyond_ladle_run_on_the_server(shared, ladle):
    needs_java = "select reflect('java.lang.Integer', 'toHexString', 255)"
    assert "toHexString" in ladle.run("hive", "-e", needs_java).stderr
    shared.set_server()
    script = f"""
        create table t (a int, b array<string>) {ACID};
        insert into t select 1, array('x');
        create view v as select a from t;
        select * from t where a = 1; select * from v where a = 2; drop view v; show tables"""
    assert shared(script) == ['1\t["x"]', "t"]
    assert [name for name in shared.files() if "/delta_" in name]
    assert shared(needs_java) == ["ff"]
    (ladle.folder / "rows").touch()
    assert "leave out LOCAL" in shared.fails("load data local inpath 'rows' into table t")
    hidden = "create temporary table u (a int); insert into u select a from t"
    assert "is transactional" in shared.fails(hidden, code=25)
    assert "HiveServer2 at" in shared.fails("select c from t", code=20)


def test_a_check_sends_nothing_to_the_server_or_the_metastore(shared):
    shared("create table old (a int) partitioned by (k int); alter table old add partition (k=1)")
    shared.set_server()
    script = f"""create table t (a int) {ACID}; select a from t;
        alter table old rename to new; insert overwrite table new partition (k=1) select 1;
        create database {shared.name}_2; create table {shared.name}_2.u like new; drop table new"""
    note, summary = shared(script, "--check")
    assert "would go to HiveServer2" in note
    assert summary.startswith("Nothing to refuse")
    assert shared("show tables; show partitions old") == ["old", "k=1"]


def test_a_transactional_table_is_imported_and_exported_through_the_server(shared, pets, sqlite):
    shared.set_server()
    table = ["--hcatalog-database", shared.name, "--hcatalog-table", "t"]
    day = ["--hcatalog-partition-keys", "day", "--hcatalog-partition-values", "it's"]
    stanza = ["--hcatalog-storage-stanza", f"clustered by (id) into 2 buckets {ACID}"]
    pets("import", *table, *day, "--create-hcatalog-table", *stanza)
    assert "HiveServer2 wrote 2 row(s)" in pets("import", *table, *day)
    assert all(name.startswith("t/day=it%27s/delta_") for name in shared.files())
    sqlite.execute("CREATE TABLE news (id INTEGER PRIMARY KEY, name DATETIME)")
    merging = ["--incremental", "lastmodified", "--check-column", "name", "--merge-key", "id"]
    assert "MERGE" in pets("import", *table, *day, *merging, table="news", fails=True)

    sqlite.execute("CREATE TABLE back (day TEXT, id INTEGER, name TEXT)")
    pets("export", *table, *day, table="back")
    expected = [("it's", 1, "a\\b"), ("it's", 2, None)]
    assert sqlite.rows("SELECT * FROM back ORDER BY id") == sorted(expected * 2, key=lambda r: r[1])


def test_values_of_every_type_survive_the_way_there_and_back(shared, database_on, ladle):
    source = database_on("postgres")
    columns = """k int, b boolean, f real, d float8, n numeric(9,2), s text, y bytea,
        day date, at timestamp"""
    row = r"""7, true, 1.1, 'NaN', -1.5, E'a\n\001é', '\x00ff',
        '2020-01-02', '1999-01-02 03:04:05.678901'"""
    source.execute(
        f"CREATE TABLE t ({columns})",
        "CREATE TABLE back (LIKE t)",
        f"INSERT INTO t VALUES ({row}), ({', '.join(['NULL'] * 9)})",
    )
    shared.real(
        f"{TRANSACTIONS}create table t (b boolean, f float, d double, n decimal(9,2), "
        f"s string, y binary, day date, `at` timestamp) partitioned by (k int) {ACID}"
    )
    flags = [*source.flags(), "--hcatalog-database", shared.name, "--hcatalog-table", "t", "-m1"]
    flags += ["--hs2-url", server_url(shared.server)]
    ladle("import", *flags, "--table", "t")
    ladle("export", *flags, "--table", "back")
    texts = [source.rows(f"SELECT x::text FROM {name} x ORDER BY 1") for name in ("t", "back")]
    assert texts[0] == texts[1]


def test_a_bucketed_text_table_refuses_a_value_that_hive_would_break(shared, pets, sqlite):
    shared.set_server()
    shared("create table pets (id int, name string) clustered by (id) into 2 buckets")
    sqlite.insert("pets", [(3, "two\nlines")])
    assert "two" in pets("import", "--hive-import", "--hive-database", shared.name, fails=True)
    assert shared.files() == []


def test_the_server_of_a_flag_writes_buckets(shared, pets):
    shared.real("create table pets (id int, name string) clustered by (id) into 2 buckets")
    pets("import", "--hive-import", "--hs2-url", server_url(shared.server, shared.name))
    assert shared.files() == ["pets/000000_0", "pets/000001_0"]
    assert shared("select id from pets order by id") == ["1", "2"]
