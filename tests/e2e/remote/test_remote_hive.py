"""The embedded engine, with its tables on HDFS and S3."""

import json

import cluster
import pytest


@pytest.mark.parametrize("stored", ["TEXTFILE", "PARQUET", "ORC"])
def test_partitions_are_written_replaced_and_dropped(hive, remote, stored):
    rows = "SELECT * FROM t ORDER BY n;"
    assert hive(f"""
        CREATE TABLE t (n INT) PARTITIONED BY (day STRING) STORED AS {stored};
        INSERT INTO t PARTITION (day) VALUES (1, 'a'), (2, 'b:*'), (3, 'c');
        INSERT INTO t PARTITION (day) VALUES (4, 'a');
        INSERT OVERWRITE TABLE t PARTITION (day) SELECT n + 10, day FROM t WHERE day > 'a';
        {rows}
        ALTER TABLE t DROP PARTITION (day = 'c');
        TRUNCATE TABLE t PARTITION (day = 'a');
        {rows}
    """) == ["1\ta", "4\ta", "12\tb:*", "13\tc", "12\tb:*"]
    assert remote.files() == ["t/day=b%3A%2A/000000_0"]
    hive("DROP TABLE t")
    assert remote.files() == []


def test_ladles_own_catalog_does_not_take_over_a_clusters_tables(ladle, hive, remote, table):
    files = ["shop.db/orders/000000_0", "t/000000_0"]
    for name in files:
        remote.write(name, "1\n")
    into_hive = ["--table", "t", "--hive-import", "--hive-overwrite"]
    for command in (
        hive.command("CREATE TABLE t (n INT); DROP TABLE t"),
        hive.command("CREATE DATABASE IF NOT EXISTS shop; DROP DATABASE shop CASCADE"),
        ["import", f"-Dhive.metastore.warehouse.dir={remote.url}", *table.flags(), *into_hive],
    ):
        assert "set HIVE_CONF_DIR" in ladle.run(*command).stderr
    assert remote.files() == files
    assert hive(f"CREATE TABLE t (n INT) LOCATION '{remote / 't'}'; SELECT * FROM t") == ["1"]


def test_many_partitions_are_written_and_read(hive, remote):
    values = ", ".join(f"({number}, {number})" for number in range(20))
    assert hive(f"""
        CREATE TABLE t (n INT) PARTITIONED BY (k INT) STORED AS PARQUET;
        INSERT INTO t PARTITION (k) VALUES {values};
        INSERT INTO t PARTITION (k) SELECT * FROM t;
        CREATE TABLE sums AS SELECT count(*), sum(n - k) FROM t;
        SELECT * FROM sums;
    """) == ["40\t0"]
    assert len(remote.files("t")) == 40


def test_a_statement_that_fails_leaves_the_table_whole(ladle, hive, remote):
    hive("CREATE TABLE t (n INT); INSERT INTO t VALUES (1), (2147483647)")
    before = remote.files()
    failed = ladle.run(*hive.command("INSERT OVERWRITE TABLE t SELECT n + 1 FROM t"))
    assert "overflow" in failed.stderr
    assert remote.files() == before
    assert hive("SELECT count(*) FROM t") == ["2"]


def test_load_data_moves_files_within_and_between_file_systems(ladle, hive, remote):
    remote.write("in/rows", "1\n")
    remote.write("whole/rows", "4\n")
    remote.write("whole/_SUCCESS", "")
    remote.write("down/rows", "5\n")
    ladle.write("/up/rows", "2\n")
    (ladle.folder / "rows").write_text("3\n")
    assert hive(f"""
        CREATE TABLE t (n INT);
        LOAD DATA INPATH '{remote / "in"}' INTO TABLE t;
        LOAD DATA INPATH 'ladle:/up/rows' INTO TABLE t;
        LOAD DATA LOCAL INPATH 'rows' INTO TABLE t;
        SELECT sum(n) FROM t;
        LOAD DATA INPATH '{remote / "whole"}' OVERWRITE INTO TABLE t;
        LOAD DATA INPATH '{remote / "t/rows"}' OVERWRITE INTO TABLE t;
        CREATE TABLE here (n INT) LOCATION 'ladle:/here';
        LOAD DATA INPATH '{remote / "down/rows"}' INTO TABLE here;
        SELECT * FROM t JOIN here;
    """) == ["6", "4\t5"]
    assert remote.files() == ["t/rows"]
    assert not ladle.path("/up/rows").exists()
    assert (ladle.folder / "rows").exists()


@pytest.mark.parametrize("remote", cluster.REMOTE_KINDS, indirect=True)
def test_a_table_is_imported_and_exported(ladle, table, hive, remote):
    warehouse = f"-Dhive.metastore.warehouse.dir={remote.url}"
    for flags in ([], ["--hive-overwrite"]):
        partition = ["--hive-partition-key", "day", "--hive-partition-value", "a"]
        ladle(
            "import", warehouse, *table.flags(), "--table", "t", "--hive-import", *partition, *flags
        )
    assert hive("SELECT day, count(*) FROM t GROUP BY day") == ["a\t10"]
    assert len(remote.files("t/day=a")) == 4
    ladle("export", *table.flags(), "--table", "back", "--hcatalog-table", "t")
    assert table.rows("SELECT * FROM back") == table.rows("SELECT * FROM t")


def test_scripts_and_schemas_are_read_from_the_server(ladle, hive, remote):
    fields = [{"name": "n", "type": "int"}]
    remote.write("t.avsc", json.dumps({"type": "record", "name": "t", "fields": fields}))
    remote.write("script.hql", "INSERT INTO t VALUES (7); SELECT n FROM t;")
    hive(f"CREATE TABLE t STORED AS AVRO TBLPROPERTIES ('avro.schema.url'='{remote / 't.avsc'}')")
    assert ladle("hive", "-f", remote / "script.hql").stdout == "7\n"


@pytest.mark.parametrize("remote", ["hdfs"], indirect=True)
def test_an_overwritten_table_keeps_who_may_read_it(hive, remote):
    hive("CREATE TABLE t (n INT)")
    remote.call("PUT", "t", "SETOWNER", user="hdfs", group="supergroup")
    remote.call("PUT", "t", "SETPERMISSION", permission=750)
    remote.call("PUT", "t", "MODIFYACLENTRIES", aclspec="user:ann:r-x,default:user:ann:r-x")
    before = json.loads(remote.call("GET", "t", "GETACLSTATUS"))
    hive("INSERT OVERWRITE TABLE t VALUES (1)")
    assert json.loads(remote.call("GET", "t", "GETACLSTATUS")) == before
    assert b"user:ann:r-x" in remote.call("GET", "t/000000_0", "GETACLSTATUS")


@pytest.mark.parametrize("remote", ["s3a"], indirect=True)
def test_a_script_can_set_what_the_file_system_needs(ladle, remote):
    settings = remote.server.settings
    cluster.configure(ladle, {"fs.s3a.secret.key": "wrong"})
    script = f"""
        SET fs.s3a.secret.key={settings["fs.s3a.secret.key"]};
        CREATE TABLE t (n INT) LOCATION '{remote / "t"}';
        INSERT INTO t VALUES (7);
        dfs -cat {remote / "t/*"};
    """
    assert ladle("hive", "-e", script).stdout == "7\n"


@pytest.mark.parametrize("remote", ["hdfs"], indirect=True)
def test_a_table_keeps_files_that_are_loaded_under_another_address(hive, remote):
    alias = remote.server.web_url + remote.path
    assert hive(f"""
        CREATE TABLE t AS SELECT 7;
        LOAD DATA INPATH '{alias}/t' OVERWRITE INTO TABLE t;
        SELECT * FROM t;
    """) == ["7"]
