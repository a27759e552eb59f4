"""Real Hive reads the tables that --evolve has altered, and those with rows set aside."""

import pytest
from bad_rows_file import BadRows
from real_hive import TRANSACTIONS, server_url

ROWS = ["1\ta\\b\tNULL", "2\tNULL\tNULL", "3\tc\tnew"]


def gain(sqlite):
    sqlite.execute(
        "DROP TABLE pets", "CREATE TABLE pets (id INTEGER PRIMARY KEY, note TEXT, name TEXT)"
    )
    sqlite.insert("pets", [(3, "new", "c"), (2**40, "too", "large")])


@pytest.mark.parametrize(
    ("stored", "by_server"),
    [("textfile", False), ("parquet", False), ("orc", False), ("avro", False), ("textfile", True)],
)
def test_old_partitions_read_null_and_show_what_is_added(shared, pets, sqlite, stored, by_server):
    shared(f"create table t (id int, name string) partitioned by (p string) stored as {stored}")
    into = ["--hive-import", "--hive-table", f"{shared.name}.t", "-m", "1"]
    day = ["--hive-partition-key", "p", "--hive-partition-value"]
    pets("import", *into, *day, "a", "--where", "id = 1")
    pets("import", *into, *day, "b", "--where", "id = 2")
    gain(sqlite)
    if by_server:
        into += ["--hs2-url", server_url(shared.server), "--target-dir", f"{shared.path}/work"]
    assert "added: note string" in pets("import", *into, *day, "b", fails=True)

    log = pets("import", *into, *day, "b", "--evolve", "--max-bad-rows", 1)

    assert BadRows(log).rows == [{"id": str(2**40), "note": "too", "name": "large"}]
    assert sorted(shared.real("select id, name, note from t")) == ROWS
    copied = shared.ladle("copy", "hive:", "-", "--table", f"{shared.name}.t", "--columns=note")
    assert sorted(copied.stdout.splitlines()) == ["", "", "new", "note"]


def test_the_server_alters_a_transactional_table(shared, pets, sqlite):
    shared.set_server()
    acid = "stored as orc tblproperties ('transactional'='true')"
    shared.real(f"{TRANSACTIONS}create table t (id int, name string) {acid}")
    gain(sqlite)
    table = ["--hcatalog-database", shared.name, "--hcatalog-table", "t"]

    log = pets("import", *table, "--evolve", "--max-bad-rows", 1)

    assert "gained the column note" in log
    assert len(BadRows(log).rows) == 1
    assert shared.real(f"{TRANSACTIONS}select * from t") == ROWS[2:]
